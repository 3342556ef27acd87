"""The three forms that make papers: a new build, late students, and a resit."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import flask

from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.notices import some
from quizgen.exam.people.columns import counts_rows
from quizgen.exam.people.recognising import newcomers
from quizgen.exam.people.sheet import squashed
from quizgen.exam.plan import fresh_seed
from quizgen.model.exam import Exam, Seat
from quizgen.model.record import INDEX, Record
from quizgen.studio import exam_file
from quizgen.studio.confinement import check_exam_file
from quizgen.studio.outputs import needed_build, output_page
from quizgen.studio.pages import done, seen, shown_revisions
from quizgen.studio.phrasing import sentence, without_paths
from quizgen.studio.printing import languages, products, roster, running, shelving
from quizgen.studio.printing.clean_copy import keep_clean_copy, keep_languages
from quizgen.studio.printing.comparing import is_as_built
from quizgen.studio.printing.needs import needs_in
from quizgen.studio.printing.step import blueprint, form_address
from quizgen.studio.problems import FieldError
from quizgen.studio.tables import safe_stem
from quizgen.studio.workspace import chosen_build, workspace
from quizgen.writers.formats import FOR_STUDENTS


@blueprint.get("/new")
def new() -> str:
    folder = chosen_build()
    try:
        plan = exam_file.current().plan
    except QuizgenError as error:
        return output_page("printing/unready.html", folder=folder, problem=sentence(error))
    if not plan.exam.slots:
        return output_page("printing/unready.html", folder=folder, problem="")
    values = _form_values("new", plan.exam, [])
    values["untranslated"] = languages.untranslated(exam_file.current(), values["students"])
    name = shelving.free_name(safe_stem(plan.exam.sheet.title.lower(), "exam")).name
    needs = needs_in(plan, values["students"])
    return output_page(
        "printing/new.html", folder=folder, plan=plan, needs=needs, name=name, shelved=shelving.shelved(), **values
    )


@blueprint.get("/late")
def late() -> str:
    folder, record = _built()
    seated = _named_seats(record)
    values = _form_values("late", record.exam, seated)
    reading = values["reading"]
    problem = ""
    try:
        new_students = newcomers(reading.file.path, reading.seats, seated) if reading else []
    except QuizgenError as error:
        new_students = []
        problem = without_paths(error)
    plan = exam_file.current().plan if is_as_built(folder, record) else None
    values |= {"students": new_students, "students_by_name": _by_name(new_students), "plan": plan, "problem": problem}
    needs = needs_in(plan, [*seated, *new_students]) if plan else []
    return output_page("printing/late.html", folder=folder, needs=needs, **values)


@blueprint.get("/resit")
def resit() -> str:
    folder, record = _built()
    name = shelving.free_name(f"{safe_stem(folder.name, 'exam')}-resit").name
    values = _form_values("resit", record.exam, [])
    return output_page("printing/resit.html", folder=folder, name=name, **values)


@blueprint.post("/choices")
def save_choices() -> flask.Response:
    exam, seated = _exam_and_seated()
    path = keep_clean_copy(_settled_reading(exam, seated), exam)
    return done(f"Saved as {path.name}", form_address(roster=workspace().name_of(path)))


@blueprint.post("/languages")
def set_languages() -> flask.Response:
    exam, seated = _exam_and_seated()
    reading = _settled_reading(exam, seated)
    asked = languages.asked_languages(exam, reading.seats)
    seats = languages.with_languages(reading.seats, languages.other_languages_of(seated) | asked)
    names = some([seat.name for seat in seats if seat.who in asked])
    path = keep_languages(reading, exam, seats, f"Language for {names}")
    return done(f"Saved in {path.name}", form_address(roster=workspace().name_of(path)))


@blueprint.post("/new")
def build() -> flask.Response:
    with workspace().history.lock:
        workspace().check_unchanged(shown_revisions())
        plan = check_exam_file(workspace())
        arguments = {"exam": workspace().exam_file, "formats": chosen_formats(), **_papers(plan.exam, [])}
        return running.start_new(_new_folder(), arguments)


@blueprint.post("/late")
def add_papers() -> flask.Response:
    with workspace().history.lock:
        workspace().check_unchanged(shown_revisions())
        folder, record = _built()
        arguments = _papers(record.exam, _named_seats(record))
        if is_as_built(folder, record):  # or else the record alone decides
            check_exam_file(workspace())
            arguments["exam"] = workspace().exam_file
        if "repeats" in flask.request.form:
            arguments["allow_repeats"] = True
        return running.start_adding(f"Add papers to {folder.name}", folder, arguments)


@blueprint.post("/resit")
def build_resit() -> flask.Response:
    with workspace().history.lock:
        workspace().check_unchanged(shown_revisions())
        folder, record = _built()
        form = flask.request.form
        arguments = {"resit": folder, "formats": chosen_formats(), "allow_repeats": "repeats" in form}
        arguments |= _papers(record.exam, [])
        arguments["seed"] = fresh_seed()  # with the exam file's, two resits of one exam would be the same
        if "front" in form:
            check_exam_file(workspace())
            arguments["exam"] = workspace().exam_file
        return running.start_new(_new_folder(), arguments)


def chosen_formats() -> list[str]:
    ticked = flask.request.form.getlist("formats")
    if formats := [product.format for product in products.PRODUCTS if product.format in ticked]:
        return formats
    raise FieldError("formats", "Tick at least one thing to make.")


def _built() -> tuple[Path, Record]:
    folder = needed_build()
    seen([folder / INDEX])
    return folder, Record.open(folder)


def _exam_and_seated() -> tuple[Exam, list[Seat]]:
    """Of the form that sent this request."""
    workspace().check_unchanged(shown_revisions())
    form = flask.request.args.get("form")
    if form == "new":
        return exam_file.current().plan.exam, []
    _, record = _built()
    return record.exam, _named_seats(record) if form == "late" else []


def _named_seats(record: Record) -> list[Seat]:
    return [listed.seat for listed in record.index.papers if listed.seat.student_id]


def _form_values(form: str, exam: Exam, seated: list[Seat]) -> dict[str, Any]:
    """A resit is for a few, so the whole class's list is not taken unasked."""
    path = roster.chosen_table(has_default=form != "resit")
    reading = roster.read_chosen(path, exam, seated) if path else None
    students = reading.seats if reading else []
    choices: dict[str, Any] = {"form": form, "roster": workspace().name_of(path) if path else ""}
    if reading:
        choices |= {"id": reading.file.id_column, "name": reading.file.name_columns, "encoding": reading.file.encoding}
    lacks_languages = exam.other_languages and reading and reading.roster and not reading.roster.languages.has_column
    return {
        "exam": exam,
        "tables": roster.tables(),
        "encodings": roster.ENCODINGS,
        "reading": reading,
        "students": students,
        "students_by_name": _by_name(students),
        "ids_count_rows": len(students) > 1 and counts_rows([seat.student_id for seat in students]),
        "chosen_before": languages.chosen_before(exam, students) if lacks_languages else [],
        "choices": choices,
        "products": [each for each in products.PRODUCTS if form == "new" or each.format not in FOR_STUDENTS],
        "usual": products.USUAL,
    }


def _by_name(seats: list[Seat]) -> list[Seat]:
    return sorted(seats, key=lambda seat: squashed(seat.name))


def _papers(exam: Exam, seated: list[Seat]) -> dict[str, Any]:
    """The arguments that say whom the papers are for."""
    if not flask.request.args.get("roster"):
        return {"versions": _count("versions", 1)}
    reading = _settled_reading(exam, seated)
    file = reading.file
    spares = _count("spares", 0)
    if not spares and not newcomers(file.path, reading.seats, seated):
        raise FieldError("spares", "Everyone on this list has a paper already. Choose a newer list, or add spares.")
    if reading.has_choices:
        with suppress(QuizgenError):  # the build itself needs no copy
            keep_clean_copy(reading, exam)
    settings = {"id_column": file.id_column, "name_columns": file.name_columns, "encoding": file.encoding}
    return {"roster": file.path, "spares": spares, **settings}


def _settled_reading(exam: Exam, seated: list[Seat]) -> roster.Reading:
    path = roster.chosen_table(has_default=False)
    if path is None:
        raise QuizgenError("That class list is no longer there. Choose another.")
    reading = roster.read_chosen(path, exam, seated)
    if reading.problem:
        raise QuizgenError(reading.problem)
    return reading


def _count(field: str, fewest: int) -> int:
    typed = flask.request.form.get(field, "").strip() or "0"
    if not typed.isdecimal() or len(typed) > 9 or not fewest <= int(typed) <= limits.MAX_PAPERS:
        raise FieldError(field, f"Give a whole number from {fewest} to {limits.MAX_PAPERS:,}.")
    return int(typed)


def _new_folder() -> Path:
    """Always a new one, so that no build replaces another."""
    stem = safe_stem(flask.request.form.get("folder", ""), "")
    if not stem:
        raise FieldError("folder", "Give it a name with some letters, such as midterm.")
    folder = shelving.free_name(stem)
    if folder.name != stem:
        raise FieldError("folder", f"There is a build of this name already. Choose another, such as {folder.name}.")
    return folder

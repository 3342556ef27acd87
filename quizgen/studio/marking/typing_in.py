"""Type in the answers on a paper, or correct them."""

import flask

from quizgen.exam.people.sheet import squashed
from quizgen.grading.responses import FEEDBACK
from quizgen.model.answers import Unreadable
from quizgen.model.results import NO_ANSWER
from quizgen.studio.marking.desk import Desk, cell_from, editing, open_desk
from quizgen.studio.marking.edits import check_field, was_edited
from quizgen.studio.marking.scripts import UNTYPED, Script
from quizgen.studio.marking.step import address, blueprint, marking_page, named_script, named_student
from quizgen.studio.marking.students import checked_student, give_to, new_script
from quizgen.studio.marking.typed_parts import TypedPart
from quizgen.studio.marking.wording import sentence
from quizgen.studio.pages import done
from quizgen.studio.problems import Conflict, FieldError

_MOST_LISTED = 40


@blueprint.get("/type")
def typing() -> str:
    """The search for a paper; the question of who used a copy of one; or a student's answers."""
    desk = open_desk()
    arguments = flask.request.args
    if "version" in arguments:
        return _answers_page(desk, desk.script(named_script()))
    if listed := desk.marker.register.find_paper(arguments.get("paper", "")):
        return marking_page("copy.html", desk, listed=listed)
    query = arguments.get("q", "")
    found = _found(desk, query)
    if "all" not in arguments and not query:
        found.sort(key=lambda script: script.has_closed_answers and not script.is_partly_typed)
    return marking_page(
        "finding.html",
        desk,
        query=query,
        found=found if "all" in arguments else found[:_MOST_LISTED],
        total=len(found),
        unnamed=[listed for listed in desk.record.index.papers if not listed.seat.student_id],
    )


@blueprint.post("/type/find")
def open_paper() -> flask.Response:
    """Only a search that fits one paper opens it."""
    desk = open_desk()
    query = flask.request.form.get("q", "").strip()
    listed = desk.marker.register.find_paper(query)
    if listed and not listed.seat.student_id:
        return done("", address("typing", paper=listed.code))
    found = _found(desk, query) if query else []
    # Someone who sat a spare paper also has the blank row of their own.
    if len({script.student for script in found}) == 1:
        found = [script for script in found if script.is_answered] or found
    if len(found) > 1:
        raise FieldError("q", f"{len(found)} papers fit. Type more, or choose one below.")
    if not found:
        raise FieldError("q", "No paper fits. Type a name, an ID or the version code at the foot of the paper.")
    return done("", _paper_address(found[0]))


@blueprint.post("/type/copy")
def add_copy() -> flask.Response:
    form = flask.request.form
    code = flask.request.args.get("paper", "")
    with editing(f"Add a student on {code[:20]}", shown_at=address("typing", paper=code)) as desk:
        try:
            listed = desk.marker.register.paper(code)
        except Unreadable as error:
            raise Conflict(sentence(str(error))) from error
        student = checked_student(desk, listed, form.get("id", ""), "id", "exception" in form)
        script = new_script(desk, listed, student, "id")
    return done(f"{script.who} is on {script.code}", address("typing", script.key))


@blueprint.post("/type")
def save_answers() -> flask.Response:
    """All of the form or none of it, so that a refused answer stays in view until it is mended."""
    form = flask.request.form
    edited = [field for field in form if field.startswith(("part-", FEEDBACK)) and was_edited(field)]
    shown_at = address("typing", named_script(), field=next(iter(edited), None))
    with editing(f"Type answers of {named_student()}", shown_at=shown_at, by_cell=True) as desk:
        script = desk.script(named_script())
        was_blank = not script.has_closed_answers
        for column in script.columns:
            part = TypedPart(desk, script, column)
            if part.field in edited:
                check_field(part.field, part.shown)
                desk.enter(script, column, form[part.field], part.field)
        if FEEDBACK in edited:
            check_field(FEEDBACK, script.row.cells.get(FEEDBACK, ""))
            script.row.cells[FEEDBACK] = cell_from(form[FEEDBACK], FEEDBACK)
        _fill_blanks(script, was_blank, is_finished="finish" in form)
    if "finish" not in form:
        return done("Saved")
    said = f"{script.who}: saved" if script.is_answered else f"Nothing was typed, so {script.who} counts as absent"
    return done(said, address("typing"))


@blueprint.post("/type/student")
def change_student() -> flask.Response:
    form = flask.request.form
    named = named_script()
    with editing(f"Change the student on {named.version[:20]}", shown_at=address("typing", named)) as desk:
        script = desk.script(named)
        student = checked_student(desk, script.listed, form.get("id", ""), "id", "exception" in form)
        script = give_to(desk, script, student, "id")
    return done(f"These answers are now {script.who}’s", address("typing", script.key))


@blueprint.post("/type/clear")
def clear_answers() -> flask.Response:
    with editing(f"Remove the answers of {named_student()}", shown_at=address("typing", named_script())) as desk:
        script = desk.script(named_script())
        script.row.cells.update(dict.fromkeys([*desk.table.parts, *desk.table.feedback], ""))
        script.row.cells["student"] = script.listed.seat.student_id
        key = desk.marker.register.key
        ledger = desk.shelf.ledger()
    if ledger and any(key(entry.student) == key(script.student) for entry in ledger.entries):
        return done(f"Removed here, but the result that {script.who} was graded with still counts", address("typing"))
    return done(f"{script.who} counts as absent", address("typing"))


def _paper_address(script: Script) -> str:
    """An unused copy first needs its student."""
    if script.student or script.is_answered:
        return address("typing", script.key)
    return address("typing", paper=script.code)


def _answers_page(desk: Desk, script: Script) -> str:
    """The focus goes to the field that the address names, or else to where typing was broken off."""
    parts = [TypedPart(desk, script, column) for column in script.columns]
    resumed = next((part for part in parts if part.cell == UNTYPED), parts[0])
    return marking_page(
        "typing.html",
        desk,
        script=script,
        parts=parts,
        focused=flask.request.args.get("field", resumed.field),
        problems={name: sentence(what) for name, what in desk.marker.problems(script.row)},
        scanned=len(desk.pages_of(script)),
    )


def _found(desk: Desk, query: str) -> list[Script]:
    """A whole ID finds only its student, even if it is part of a longer one."""
    key = desk.marker.register.key
    in_use = [script for script in desk.scripts if script.student or script.is_answered]
    if exact := [script for script in in_use if script.student and key(script.student) == key(query.strip())]:
        return exact
    words = [squashed(word) for word in query.split()]
    return [
        script
        for script in in_use
        if all(any(word in squashed(text) for text in (script.name, script.student, script.code)) for word in words)
    ]


def _fill_blanks(script: Script, was_blank: bool, is_finished: bool) -> None:
    cells = script.row.cells
    names = [column.name for column in script.closed]
    if all(cells[name] in ("", UNTYPED) for name in names):
        cells.update(dict.fromkeys(names, ""))
    elif is_finished:
        cells.update({name: NO_ANSWER for name in names if cells[name] in ("", UNTYPED)})
    elif was_blank:
        cells.update({name: UNTYPED for name in names if not cells[name]})

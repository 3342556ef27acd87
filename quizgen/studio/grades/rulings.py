"""Void, accept, give part marks, set one student's points, and take any of it back."""

from collections.abc import Mapping
from typing import Any

import flask

from quizgen.errors import QuizgenError
from quizgen.grading.marking import Marker
from quizgen.grading.responses import plain_heading
from quizgen.model.answers import Open, Unreadable
from quizgen.model.results import part_in, question_in
from quizgen.studio.grades.grading_file import as_written, ruling
from quizgen.studio.grades.in_force import in_force
from quizgen.studio.grades.standing import Standing
from quizgen.studio.grades.step import blueprint, current_standing, grades_page, number_in
from quizgen.studio.outputs import address
from quizgen.studio.pages import done
from quizgen.studio.phrasing import sentence, without_paths
from quizgen.studio.problems import Conflict, FieldError
from quizgen.studio.toml_text import TomlText

# Two entries that agree in these are about the same thing, and the later takes the earlier's place.
_SUBJECT = ("question", "version", "wording", "answer", "name", "student")


@blueprint.get("/rulings")
def rulings() -> str:
    standing = current_standing()
    values: dict[str, Any] = {"entries": [], "file": None, "problem": ""}
    try:
        values["file"] = as_written(standing.folder)
        values["entries"] = list(in_force(values["file"], standing))
        columns = sorted(standing.marker.columns, key=lambda column: int(question_in(column.item)))
        names = [name for column in columns for name in (question_in(column.item), part_in(column.item), column.item)]
        values["voidable"] = list(dict.fromkeys(names))
        values["closed"] = [column.item for column in columns if not isinstance(column.answer, Open)]
    except QuizgenError as error:
        values["problem"] = without_paths(error)
    return grades_page("rulings.html", standing, **values)


@blueprint.post("/void")
def void() -> flask.Response:
    standing = current_standing()
    item = _typed("question", "Choose a question.")
    entry = _target(standing.marker, item, _typed("version"))
    if wording := _typed("wording", "Copy a few words of that wording." if "by_wording" in flask.request.form else ""):
        entry["wording"] = wording
    is_given = "full_points" in flask.request.form
    if is_given:
        entry["full_points"] = True
    with ruling(f"Full points for question {item}" if is_given else f"Void question {item}", standing) as text:
        _enter(text, "void", entry)
    return _to_the_rulings(standing, item)


@blueprint.post("/accept")
def accept() -> flask.Response:
    """From the analysis comes `only` one answer, or the answer as each paper on which it was `given` spells it."""
    standing = current_standing()
    marker = standing.marker
    item = _typed("question", "Choose a part.")
    form = flask.request.form
    parts = [column.part for columns in marker.parts.values() for column in columns if column.item == item]
    if "only" in form:
        answers = [_paper_and_answer(form["only"])]
    elif "given" in form and any(part != parts[0] for part in parts):
        answers = list(map(_paper_and_answer, form.getlist("given")))
    else:
        answers = [(_typed("version"), _typed("answer", "Give the answer."))]
    award = _award(is_needed="part_marks" in form) if "full" not in form else {}
    with ruling(f"{'Part marks' if 'points' in award else 'Accept an answer'} in {item}", standing) as text:
        for version, answer in answers:
            _enter(text, "accept", _target(marker, item, version) | {"answer": answer} | award)
    return _to_the_rulings(standing, item)


@blueprint.post("/slip")
def slip() -> flask.Response:
    standing = current_standing()
    item = _typed("question", "Choose a part.")
    full = _typed("full")
    award = {"points": number_in(full, "points")} if full else _award(is_needed=True)
    with ruling(f"{'Accept an answer' if full else 'Part marks'} in {item}", standing) as text:
        _enter(text, "slip", {"question": item, "name": _typed("name", "Choose a slip.")} | award)
    return _to_the_rulings(standing, item)


@blueprint.post("/adjust")
def adjust() -> flask.Response:
    standing = current_standing()
    student = _typed("student")
    if student not in standing.history.latest:
        raise Conflict("This student no longer has a result.")
    entry = {"student": student, "question": _typed("question", "Choose a part."), **_award(is_needed=True)}
    entry["reason"] = _typed("reason", "Say why. It is kept in the history, and the student does not see it.")
    with ruling(f"Points of {standing.name_of(student) or student} for {entry['question']}", standing) as text:
        _enter(text, "adjust", entry)
    return done()


@blueprint.post("/rulings/remove")
def remove() -> flask.Response:
    standing = current_standing()
    entries = {f"{each.kind} {each.index}": each for each in in_force(as_written(standing.folder), standing)}
    entry = entries.get(_typed("entry"))
    if entry is None:
        raise Conflict("That ruling is no longer there.")
    with ruling(f"Remove “{entry.title}”", standing, only_removes=True) as text:
        if entry.kind == "allow":
            allowed = as_written(standing.folder).allow
            text.set(("allow",), allowed[: entry.index] + allowed[entry.index + 1 :] or None)
        else:
            text.remove((entry.kind, entry.index))
    return done("Removed")


def _typed(field: str, if_empty: str = "") -> str:
    text = flask.request.form.get(field, "").strip()
    if if_empty and not text:
        raise FieldError(field, if_empty)
    return text


def _paper_and_answer(value: str) -> tuple[str, str]:
    """Without a version code before the colon, it is for every paper."""
    version, _, answer = value.partition(":")
    return version, answer


def _award(is_needed: bool) -> dict[str, Any]:
    award: dict[str, Any] = {}
    if is_needed or _typed("points"):
        award["points"] = number_in(_typed("points"), "points")
    if _typed("comment"):
        award["comment"] = _typed("comment")
    return award


def _target(marker: Marker, item: str, version: str) -> dict[str, Any]:
    """The studio numbers questions as the exam does. Beside a version, the file numbers them as that paper does."""
    if not version:
        return {"question": item}
    try:
        code = marker.register.paper(version).code
    except Unreadable as error:
        raise FieldError("version", sentence(f"{error}.")) from error
    number = question_in(item)
    printed = [column.question for column in marker.parts[code] if question_in(column.item) == number]
    if not printed:
        raise FieldError("question", "There is no such question.")
    return {"question": f"{printed[0]}{item.removeprefix(number)}", "version": code}


def _enter(text: TomlText, kind: str, entry: Mapping[str, Any]) -> None:
    subjects = [_subject(each) for each in text.get((kind,), [])]
    if _subject(entry) in subjects:
        place = kind, subjects.index(_subject(entry))
        comment = text.get((*place, "comment"))
        text.update(place, {"comment": comment, **entry} if comment else entry)
    else:
        text.insert((kind, len(subjects)), entry)


def _subject(entry: Mapping[str, Any]) -> list[str]:
    return [plain_heading(str(entry["question"])), *(str(entry.get(key, "")) for key in _SUBJECT[1:])]


def _to_the_rulings(standing: Standing, item: str) -> flask.Response:
    """Where its effect will be in view."""
    return done("Saved", address("grades.rulings", standing.folder, after=question_in(item)))

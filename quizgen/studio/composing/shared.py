"""What the pages of the Exam step have in common, and the page for an exam file that was broken by hand."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import flask

from quizgen.errors import QuizgenError
from quizgen.exam.file.source import Place, SourceError
from quizgen.exam.notices import counted
from quizgen.model.serial import digest
from quizgen.studio import exam_file
from quizgen.studio.composing import ordering
from quizgen.studio.composing.totals import totals_of
from quizgen.studio.exam_file import Loaded
from quizgen.studio.pages import changing, done, page
from quizgen.studio.phrasing import sentence
from quizgen.studio.problems import Conflict
from quizgen.studio.toml_text import TomlText
from quizgen.studio.workspace import workspace

blueprint = flask.Blueprint("composing", __name__, url_prefix="/exam")

_FILE_AND_LINE = re.compile(r"(?P<file>exam\.toml|[^:,]+\.po)(?:, line (?P<line>\d+))?")
_TYPE_FILE_AND_LINE = re.compile(r"(?P<file>[^:]+?\.py)(?:, line (?P<line>\d+))?: ")
_INSTALLED_TYPE = "The installed type "
_QUOTED_AROUND = 2
_LONGEST_LINE = 200


def link(**arguments: Any) -> str:
    return flask.url_for("composing.index", **arguments)


def asked_number(name: str, default: int) -> int:
    """From the address."""
    number = flask.request.args.get(name, default, int)
    return number if 0 < number < 10**9 else default


def exam_page(template: str, exam: Loaded, **values: Any) -> str:
    version = digest(exam.text, str(exam.stamps)).hex()[:12]
    values |= {"exam": exam, "version": version, "totals": totals_of(exam.plan)}
    return page(template, [workspace().exam_file], counted=counted, sentence=sentence, **values)


def shows_an_exam(view: Callable[[Loaded], str]) -> Callable[[], str]:
    """The view gets the exam. If that has a mistake, the page says where."""

    @wraps(view)
    def checked() -> str:
        try:
            exam = exam_file.current()
        except QuizgenError as error:
            return _broken_page(error)
        return view(exam)

    return checked


def _broken_page(error: QuizgenError) -> str:
    """A broken type stops the exam file from loading, but the fault is in the type's own file."""
    problem = sentence(error.problem) if isinstance(error, SourceError) else ""
    if problem.startswith(_INSTALLED_TYPE):
        return page("composing/broken.html", [workspace().exam_file], message=problem, name="", culprit=_culprit(error))
    in_a_type = _TYPE_FILE_AND_LINE.match(problem)
    if in_a_type and not _is_in_the_folder(in_a_type["file"]):
        in_a_type = None
    message = problem if in_a_type else sentence(error)
    found = in_a_type or _FILE_AND_LINE.match(message)
    path = workspace().inside(found["file"]) if found else workspace().exam_file
    line = int(found["line"] or 0) if found else 0
    values = {"message": message, "name": workspace().name_of(path), "line": line, "culprit": _culprit(error)}
    shared_code = path.parent.glob("*.py") if in_a_type else ()
    watched = [workspace().exam_file, path, *shared_code]
    return page("composing/broken.html", watched, quoted=_lines_around(path, line), **values)


def _is_in_the_folder(name: str) -> bool:
    try:
        return workspace().inside(name).is_file()
    except (QuizgenError, OSError):
        return False


def _lines_around(path: Path, line: int) -> list[tuple[int, str]]:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n") if line else []
    numbered = enumerate(lines, start=1)
    return [(number, text[:_LONGEST_LINE]) for number, text in numbered if abs(number - line) <= _QUOTED_AROUND]


def _culprit(error: QuizgenError) -> Place:
    """The entry or the setting that the exam could do without, if there is one."""
    place = error.place if isinstance(error, SourceError) else ()
    if "question" in place:
        end = place.index("question") + 2
        return place[:end] if len(place) >= end else ()
    return place if place[:1] not in [("section",), ("format",), ("seed",)] else ()


@blueprint.post("/repair")
def repair() -> flask.Response:
    """Removes what the page blamed. It is not checked, since the file may have a second mistake."""
    with changing("Remove the mistake", workspace().exam_file):
        try:
            exam_file.current()
            place: Place = ()
        except QuizgenError as error:
            place = _culprit(error)
        if not place:
            raise Conflict("That mistake is no longer there.")
        file = TomlText(exam_file.current_text())
        if "question" in place:
            file.remove(place)
            ordering.drop_if_empty(file, int(place[1]) + 1 if place[0] == "section" else 0)
        else:
            file.set(place, None)
        exam_file.save(file.text)
    return done("Removed. Undo brings it back.")

"""Grade, and show the results."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median
from typing import Any

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.exam.folder import GRADED
from quizgen.exam.people.sheet import squashed
from quizgen.grading.feedback import feedback_file
from quizgen.grading.ledger import Entry, Ledger
from quizgen.grading.rulings.rubric import item_in_words
from quizgen.grading.scan.readings import Scans
from quizgen.model.serial import to_json
from quizgen.studio import history
from quizgen.studio.grades.missing import missing_in
from quizgen.studio.grades.running import start_grading
from quizgen.studio.grades.standing import Line
from quizgen.studio.grades.step import blueprint, current_standing, grades_page
from quizgen.studio.outputs import address
from quizgen.studio.pages import done, shown_revisions
from quizgen.studio.phrasing import without_paths
from quizgen.studio.problems import Conflict
from quizgen.studio.workspace import workspace

_MOST_GRADES_LISTED = 25
_RULINGS = {
    "void": "void",
    "credited": "full points for any answer",
    "accepted_later": "accepted",
    "part_marks": "points for this answer",
    "followed": "follow-through",
    "adjusted": "set by you",
}


@blueprint.get("/")
def index() -> str:
    standing = current_standing()
    values: dict[str, Any] = {"missing": None, "problem": ""}
    try:
        values["missing"] = missing_in(standing)
    except QuizgenError as error:
        values["problem"] = without_paths(error)
    if standing.ledger and standing.lines:
        values |= _summary(standing.lines)
    return grades_page("results.html", standing, **values)


def _summary(lines: list[Line]) -> dict[str, Any]:
    percents = [line.now.percent for line in lines]
    tenths = Counter(min(max(int(percent // 10), 0), 9) for percent in percents)
    ranked = sorted(lines, key=lambda line: -line.now.percent)
    grades = Counter(line.now.grade for line in ranked if line.now.grade)
    by_name = sorted(lines, key=lambda line: (squashed(line.name), line.student))
    return {
        "lines": ranked if flask.request.args.get("order") == "points" else by_name,
        "mean": fmean(percents),
        "median": median(percents),
        "tenths": [tenths[tenth] for tenth in range(10)],
        "has_grades": bool(grades),
        "grades": grades if len(grades) <= _MOST_GRADES_LISTED else {},
    }


@blueprint.get("/student")
def student() -> str:
    standing = current_standing()
    who = flask.request.args.get("id", "")
    entries = [entry for entry in standing.ledger.entries if entry.student == who] if standing.ledger else []
    if not entries:
        flask.abort(404, "This student has no result.")
    marker = standing.marker
    [result] = marker.mark_entries(entries)
    changes = [change for change in standing.history.changes if change.student == who]
    sheet = feedback_file(result)
    feedback = sheet if (standing.folder / sheet).is_file() else ""
    values: dict[str, Any] = {"columns": marker.parts[result.code], "feedback": feedback, "rulings": _RULINGS}
    values |= {"item_in_words": item_in_words, "has_scans": _has_scans(standing.folder, result.code)}
    return grades_page("student.html", standing, result=result, changes=changes, **values)


def _has_scans(folder: Path, code: str) -> bool:
    """A damaged list of the scans is for Mark to report."""
    with suppress(QuizgenError):
        return any(page.code == code for page in Scans.open(folder).pages.values())
    return False


@blueprint.post("/grade")
def grade() -> flask.Response:
    """It changes no answer and no ruling, so there is nothing to undo."""
    with workspace().history.lock:
        folder = current_standing().folder
        start_grading(folder)
    return done("Grading", address("grades.index", folder))


@blueprint.post("/afresh")
def grade_afresh() -> flask.Response:
    """Drop the results that the response file no longer has."""
    with workspace().history.lock:
        workspace().check_unchanged(shown_revisions())
        standing = current_standing()
        folder = standing.folder
        entries = standing.ledger.entries if standing.ledger else ()
        start_grading(folder, "Grade afresh", replace=True)
        workspace().history.add(history.Step("Grade afresh", lambda: _bring_back(folder, entries)))
    return done("Grading afresh")


def _bring_back(folder: Path, entries: tuple[Entry, ...]) -> None:
    ledger = Ledger.open(folder)
    if ledger is None:
        raise Conflict(f"{GRADED} is no longer there, so nothing was undone.")
    restored = {entry.student: entry for entry in [*ledger.entries, *entries]}
    # Without its stamps it counts as out of date, even if the grading fails.
    history.write(folder / GRADED, to_json(attrs.evolve(ledger, entries=tuple(restored.values()), inputs={})))
    start_grading(folder, "Undo")

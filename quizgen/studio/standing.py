"""What the first page says: the ready-made exams, or how far the folder has come."""

import tomllib
from functools import cache
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam import scaffolding
from quizgen.exam.folder import GRADED, is_unfilled
from quizgen.exam.notices import counted
from quizgen.model.record import Record
from quizgen.studio.catalogue import browsing
from quizgen.studio.composing.controls import listed
from quizgen.studio.exam_file import Loaded
from quizgen.studio.exam_tables import tables_by_group
from quizgen.studio.grades.standing import Standing
from quizgen.studio.printing.comparing import is_as_built
from quizgen.writers.tables import RESPONSES

_PICTURES = 3


@attrs.frozen
class ReadyMade:
    name: str
    title: str
    course: str
    duration: str
    questions: int
    pictured: list[str]


@attrs.frozen
class Stage:
    """`step` names the blueprint that `action` leads to."""

    name: str
    state: str
    step: str
    action: str
    is_done: bool = False


@cache
def ready_made() -> list[ReadyMade]:
    """The shortest first."""
    figures = {summary["id"] for summary in browsing.summaries(()) if summary["style"] == "figure"}
    exams = []
    for name in scaffolding.ready_made():
        data = tomllib.loads(scaffolding.starter_text(name))
        tables = [table for group in tables_by_group(data) for table in group]
        named = [type_id for table in tables for type_id in listed(table.get("type") or table.get("from"))]
        pictured = [type_id for type_id in named if type_id in figures]
        pictured = pictured[:: max(1, len(pictured) // _PICTURES)][:_PICTURES]
        questions = sum(table.get("pick") or table.get("count", 1) for table in tables)
        exams.append(ReadyMade(name, data["title"], data["course"], data["duration"], questions, pictured))
    return sorted(exams, key=lambda exam: exam.questions)


def stages(exam: Loaded | None, has_exam_file: bool, build: Path | None) -> list[Stage]:
    """Without an `exam`, the file is missing or has a mistake."""
    return [_composing(exam, has_exam_file), _printing(exam, build), _marking(build), _grading(build)]


def _composing(exam: Loaded | None, has_exam_file: bool) -> Stage:
    if not has_exam_file:
        return Stage("Compose", "The papers here were made without an exam file.", "catalogue", "Begin another", True)
    if exam is None:
        return Stage("Compose", "The exam file has a mistake.", "composing", "See what is wrong")
    if not exam.plan.exam.slots:
        return Stage("Compose", "The exam has no questions yet.", "catalogue", "Choose questions")
    state = f"The exam has {counted(len(exam.plan.exam.slots), 'question')}. Look at a sample paper before you print."
    return Stage("Compose", state, "composing", "Open the exam", True)


def _printing(exam: Loaded | None, build: Path | None) -> Stage:
    if build is None:
        return Stage("Print", "Add your class list, and get a paper for each student.", "printing", "Make the papers")
    try:
        record = Record.open(build)
    except QuizgenError:
        return Stage("Print", f"The papers in “{build.name}” cannot be opened.", "printing", "See what is wrong")
    state = f"{counted(len(record.index.papers), 'paper')} made."
    if exam and not is_as_built(build, record):
        state += " The exam has changed since, and they do not have those changes."
        return Stage("Print", state, "printing", "Open the papers", _has_answers(build))
    return Stage("Print", state, "printing", "Open the papers", True)


def _marking(build: Path | None) -> Stage:
    if build and _has_answers(build):
        return Stage("Mark", "Answers have come in.", "marking", "Go on marking", _is_graded(build))
    return Stage("Mark", "After the exam, drop in the scans or type in the answers.", "marking", "Start marking")


def _grading(build: Path | None) -> Stage:
    if build is None or not _is_graded(build):
        return Stage("Grades", "See how each question did, and download the gradebook.", "grades", "Grade the exam")
    try:
        changes = Standing.of(build).outdated_by
    except QuizgenError:
        return Stage("Grades", "The grades cannot be opened.", "grades", "See what is wrong")
    if changes:
        state = f"The grades are out of date. Changed since they were made: the {'; the '.join(changes)}."
        return Stage("Grades", state, "grades", "Grade again")
    return Stage("Grades", "The exam has been graded.", "grades", "See the grades", True)


def _has_answers(build: Path) -> bool:
    responses = build / RESPONSES
    return _is_graded(build) or (responses.is_file() and not is_unfilled(responses))


def _is_graded(build: Path) -> bool:
    return (build / GRADED).exists()

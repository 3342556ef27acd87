"""From a response file to grades, gradebook uploads, feedback and the analysis."""

from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.folder import staging
from quizgen.exam.workers import Progress, Workers
from quizgen.grading import rulings
from quizgen.grading.gradebooks import grade_files
from quizgen.grading.identify import Register
from quizgen.grading.marking import Marker
from quizgen.grading.report import analysis_html
from quizgen.grading.responses import read_responses
from quizgen.grading.statistics import analyse
from quizgen.model.exam import Seat
from quizgen.model.record import Listed, Record
from quizgen.model.results import Result, columns
from quizgen.writers.files import File
from quizgen.writers.names import paper_name
from quizgen.writers.pdf.feedback import feedback_pdf
from quizgen.writers.tables import RESPONSES


@attrs.frozen
class Graded:
    results: list[Result]
    absent: list[Seat]


def grade(
    folder: str | Path,
    responses: str | Path | None = None,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Grade the exam in `folder`, as `quizgen grade` does, and return the path of grades.csv."""
    grade_exam(Path(folder), Path(responses) if responses else None, Workers(jobs, progress))
    return Path(folder, "grades.csv")


def grade_exam(folder: Path, responses: Path | None, workers: Workers) -> Graded:
    record = Record.open(folder)
    exam, register, first = record.exam, Register(record.index), next(record.papers())
    if not responses and (others := sorted(folder.glob("responses.xls*"))):
        raise QuizgenError(
            f"{folder} holds both {RESPONSES} and {others[0].name}. Name the one to grade after the folder."
        )
    with staging(folder) as stage:
        table = read_responses(responses or folder / RESPONSES, columns(first))
        parts = {paper.code: columns(paper) for paper in record.papers()}
        decided = rulings.read_rulings(folder / rulings.NAME, register, parts)
        results = Marker(register, parts, exam.sheet.scoring, decided).mark(table)
        absent = register.absent(result.student for result in results)

        titles = {str(slot + 1): question.title for slot, question in zip(first.slots, first.questions, strict=True)}
        analysis = analyse(results, parts, exam.sheet.scoring.floor == "question")
        stage.write(grade_files(exam.sheet.title, results))
        stage.write([("analysis.html", analysis_html(exam, titles, analysis, len(absent)))])
        if not (folder / rulings.NAME).exists():
            stage.write([(rulings.NAME, rulings.TEMPLATE.encode())])
        jobs = [(record.unlisted(), register.paper(result.code), result) for result in results]
        stage.write(workers.map("Writing feedback", _feedback, jobs, len(jobs) * len(exam.slots)))
        stale = [old for old in folder.glob("feedback/*.pdf") if not (stage.root / "feedback" / old.name).exists()]
        stage.merge()
        for old in stale:
            old.unlink()
    return Graded(results, absent)


def _feedback(record: Record, listed: Listed, result: Result) -> File:
    name = paper_name(result.student, result.code)
    return f"feedback/{name}.pdf", feedback_pdf(record.exam, record.paper(listed), result)

"""From a response file to grades, gradebook uploads, feedback and the analysis."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.folder import GRADED, Staging, changing
from quizgen.exam.notices import log
from quizgen.exam.people.report import report_encoding
from quizgen.exam.seating import report_unprintable
from quizgen.exam.workers import Progress, Workers
from quizgen.grading import combining, ledger, rulings
from quizgen.grading.combining import Batch
from quizgen.grading.gradebooks import GRADES, grade_files
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry, Ledger
from quizgen.grading.marking import Marker
from quizgen.grading.recovering import recover_entries
from quizgen.grading.report import analysis_html
from quizgen.grading.responses import read_responses
from quizgen.grading.statistics import analyse
from quizgen.model.exam import Seat
from quizgen.model.record import Listed, Record
from quizgen.model.results import Result, columns
from quizgen.model.serial import to_json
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
    replace: bool = False,
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Grade the exam in `folder`, as `quizgen grade` does, and return the path of grades.csv."""
    path = Path(responses) if responses else None
    grade_exam(Path(folder), path, Workers(jobs, progress), replace, encoding)
    return Path(folder, GRADES)


def grade_exam(
    folder: Path, responses: Path | None, workers: Workers, replace: bool = False, encoding: str | None = None
) -> Graded:
    with changing(folder) as (stage, record):
        register = Register(record.index)
        parts = {paper.code: columns(paper) for paper in record.papers()}
        decided = rulings.read_rulings(folder / rulings.NAME, register, parts)
        marker = Marker(register, parts, record.exam.sheet.scoring, decided)

        stored = _stored(folder, replace)
        batch = _read_batch(folder, responses, encoding, marker, is_needed=replace or not stored)
        combined = combining.combine([] if replace else _earlier(folder, stored, batch, marker), batch, register)
        results = marker.mark_entries(combined.entries)
        graded = Graded(results, register.absent(result.student for result in results))

        _write_outputs(stage, record, marker, graded, workers)
        _write_ledger(stage, combined.entries, results)
        copy = _copy_edited_grades(stage, stored)
        stage.merge(obsolete=_obsolete_feedback(stage, register))
    combining.report(combined, batch, register)
    report_unprintable(record.exam, [result.student for result in results])
    if copy:
        log.warning(f"{GRADES} had been edited, and is written afresh. The edited file is now {folder / copy}.")
    return graded


def _stored(folder: Path, replace: bool) -> Ledger | None:
    if replace:
        with suppress(QuizgenError):  # starting afresh is also the way past a damaged file
            return Ledger.open(folder)
        return None
    return Ledger.open(folder)


def _read_batch(folder: Path, named: Path | None, encoding: str | None, marker: Marker, is_needed: bool) -> Batch:
    """Unless answers are needed, the folder's own file may be blank or gone: the earlier ones are graded again."""
    if not named and (others := sorted([*folder.glob("responses.xls*"), *folder.glob("responses.ods")])):
        raise QuizgenError(
            f"{folder} holds both {RESPONSES} and {others[0].name}. Name the one to grade after the folder."
        )
    path = named or folder / RESPONSES
    source = ledger.source_name(folder, path)
    if not (named or is_needed or path.exists()):
        return Batch(source, [], set(), was_named=False)
    table = read_responses(path, marker.columns, encoding)
    report_encoding(table.sheet, (cell for row in table.rows for cell in row.cells.values()))
    if table.sheet.lost_formats:
        log.warning(
            f"{path} is an .xls file, where 50% is read as 0.5 and an error such as #N/A as no answer. "
            "If it has such cells, save it as .xlsx and grade that."
        )
    entries = marker.mark(table, source)
    if not entries and (named or is_needed):
        raise QuizgenError(f"{path} holds no answers. Fill it in, or name the file that has them.")
    blank = {marker.register.key(row.cells["student"]) for row in table.rows if not marker.is_answered(row)}
    return Batch(source, entries, blank, was_named=bool(named))


def _earlier(folder: Path, stored: Ledger | None, batch: Batch, marker: Marker) -> Sequence[Entry]:
    if stored:
        return stored.entries
    if not (folder / GRADES).exists():
        return []
    return recover_entries(folder, marker, {marker.register.key(entry.student) for entry in batch.entries})


def _write_outputs(stage: Staging, record: Record, marker: Marker, graded: Graded, workers: Workers) -> None:
    exam = record.exam
    first = next(record.papers())
    titles = {str(slot + 1): question.title for slot, question in zip(first.slots, first.questions, strict=True)}
    analysis = analyse(graded.results, marker.parts, exam.sheet.scoring.floor == "question")
    stage.write(grade_files(exam.sheet.title, graded.results))
    stage.write([("analysis.html", analysis_html(exam, titles, analysis, len(graded.absent)))])
    if not (stage.folder / rulings.NAME).exists():
        stage.write([(rulings.NAME, rulings.TEMPLATE.encode())])
    jobs = [(record.unlisted(), marker.register.paper(result.code), result) for result in graded.results]
    stage.write(workers.map("Writing feedback", _feedback, jobs, len(jobs) * len(exam.slots)))


def _feedback(record: Record, listed: Listed, result: Result) -> File:
    name = paper_name(result.student, result.code)
    return f"feedback/{name}.pdf", feedback_pdf(record.exam, record.paper(listed), result)


def _write_ledger(stage: Staging, entries: Sequence[Entry], results: Sequence[Result]) -> None:
    current = (attrs.evolve(entry, points=result.points) for entry, result in zip(entries, results, strict=True))
    stage.write([(GRADED, to_json(Ledger(ledger.FORMAT, _hash(stage.root / GRADES), tuple(current))))])


def _copy_edited_grades(stage: Staging, stored: Ledger | None) -> str:
    """Save what the instructor has typed into grades.csv, if anything, and return the copy's name."""
    grades = stage.folder / GRADES
    if not stored or not grades.is_file() or _hash(grades) == stored.grades_hash:
        return ""
    names = (f"grades-edited-{number}.csv" for number in count(1))
    name = next(name for name in names if not (stage.folder / name).exists())
    stage.write([(name, grades.read_bytes())])
    return name


def _obsolete_feedback(stage: Staging, register: Register) -> list[Path]:
    """Feedback for results that are gone. Its names end in a version code, unlike the instructor's own files."""
    endings = tuple(f"-{listed.code}.pdf" for listed in register.papers.values())
    ours = [path for path in stage.folder.glob("feedback/*.pdf") if path.name.endswith(endings)]
    return [path for path in ours if not (stage.root / "feedback" / path.name).exists()]


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

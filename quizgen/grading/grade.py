"""From a response file to grades, gradebook uploads, feedback and the analysis."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.folder import GRADED, Staging, changing
from quizgen.exam.notices import log, some
from quizgen.exam.people.report import report_unprintable
from quizgen.exam.workers import Progress, Workers
from quizgen.grading import combining, ledger, returning
from quizgen.grading.analysis import report
from quizgen.grading.analysis.findings import analyse
from quizgen.grading.combining import Batch
from quizgen.grading.feedback import write_feedback
from quizgen.grading.gradebooks import GRADES, grade_files
from quizgen.grading.history import History
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry, Ledger
from quizgen.grading.marking import Marker
from quizgen.grading.merging.origins import Origins
from quizgen.grading.overruled import report_overruled
from quizgen.grading.recovering import recover_entries
from quizgen.grading.responses import read_responses, report_reading
from quizgen.grading.returning import Worksheet
from quizgen.grading.rulings import schema
from quizgen.model.exam import Exam, Seat
from quizgen.model.record import Record
from quizgen.model.results import Result
from quizgen.model.serial import to_json
from quizgen.render.fonts import Typeface
from quizgen.writers.tables import RESPONSES


@attrs.frozen
class Graded:
    """`uploads_grades` says whether the gradebook files hold grades in place of points."""

    results: list[Result]
    absent: list[Seat]
    uploads_grades: bool


def grade(
    folder: str | Path,
    responses: str | Path | None = None,
    *,
    replace: bool = False,
    encoding: str | None = None,
    moodle_worksheet: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Grade the exam in `folder`, as `quizgen grade` does, and return the path of grades.csv."""
    path = Path(responses) if responses else None
    worksheet = Path(moodle_worksheet) if moodle_worksheet else None
    grade_exam(Path(folder), path, Workers(jobs, progress), replace, encoding, worksheet)
    return Path(folder, GRADES)


def grade_exam(
    folder: Path,
    responses: Path | None,
    workers: Workers,
    replace: bool = False,
    encoding: str | None = None,
    moodle_worksheet: Path | None = None,
    puts_off_feedback: bool = False,
) -> Graded:
    """If it `puts_off_feedback`, sheets that are out of date are only removed, and the next run writes them."""
    with changing(folder) as (stage, record):
        stored = _stored(folder, replace)
        inputs = _stamps(folder, responses, stored)
        marker = Marker.of(record, folder)
        register = marker.register
        batch = _read_batch(folder, responses, encoding, marker, is_needed=replace or not stored)
        combined = combining.combine([] if replace else _earlier(folder, stored, batch, marker), batch, register)
        results = marker.mark_entries(combined.entries)
        marker.check_adjustments(results)
        students = [result.student for result in results]
        graded = Graded(results, register.absent(students), marker.rulings.scale.is_uploaded)
        earlier = History.open(folder, marker.columns)
        history = earlier.after(list(zip(combined.entries, results, strict=True)), register, Origins.open(folder))
        matches = _moodle_matches(stage, moodle_worksheet, students)

        _write_outputs(stage, record, marker, graded)
        typesetters = None if puts_off_feedback else workers
        seals = write_feedback(stage, record, results, stored.seals if stored else {}, typesetters)
        if matches:
            inputs[returning.WORKSHEET] = _worksheet_stamp(stage)
        if matches and len(seals) == len(results):
            returning.write_moodle_zip(stage, results, matches)
        stage.write(history.files())
        _write_ledger(stage, combined.entries, results, seals, inputs)
        copy = _copy_edited_grades(stage, stored)
        workers.announce("Saving")
        stage.merge(obsolete=_obsolete(stage, register))
    combining.report(combined, batch, register)
    report_overruled(stored.entries if stored else (), combined.entries, marker)
    history.report_since(earlier)
    report_unprintable(record.exam, students)
    _report_marks(record.exam, results)
    if matches:
        matches.report()
    if copy:
        log.warning(f"{GRADES} had been edited, and is written afresh. The edited file is now {folder / copy}.")
    return graded


def _stamps(folder: Path, named: Path | None, stored: Ledger | None) -> dict[str, str]:
    """Taken before the files are read, so that an edit during the run counts as a change since."""
    stamps = {schema.NAME: ledger.stamp(folder / schema.NAME), RESPONSES: ledger.stamp(folder / RESPONSES)}
    if not (folder / schema.NAME).exists():
        stamps[schema.NAME] = ledger.stamp_of(schema.TEMPLATE.encode())
    if named and ledger.source_name(folder, named) != RESPONSES:
        stamps[RESPONSES] = stored.inputs.get(RESPONSES, "") if stored else ""
    return stamps


def _worksheet_stamp(stage: Staging) -> str:
    return ledger.stamp(stage.root / returning.WORKSHEET) or ledger.stamp(stage.folder / returning.WORKSHEET)


def _moodle_matches(stage: Staging, named: Path | None, students: Sequence[Seat]) -> returning.Matches | None:
    """The folder keeps the worksheet, so that the zip is written again with every change of a mark."""
    kept = stage.folder / returning.WORKSHEET
    if not (named or kept.exists()):
        return None
    worksheet = Worksheet.read(named or kept, students)
    if named and named.resolve() != kept.resolve():
        stage.write([worksheet.as_file()])
    return returning.match_students(worksheet, students)


def _report_marks(exam: Exam, results: Sequence[Result]) -> None:
    face = Typeface.of(exam.sheet.font, exam.assets)
    capped = []
    unprintable = []
    for result in results:
        who = result.student.student_id
        capped += [f"{who} ({name})" for name, mark in result.parts.items() if mark.ruling == "capped"]
        if not all(map(face.can_print, [result.feedback, *(mark.feedback for mark in result.parts.values())])):
            unprintable.append(who)
    if capped:
        log.warning(f"A rubric's sum was cut to the range from zero to the part's points for {some(capped)}")
    if unprintable:
        log.warning(f"Some letters of the comments cannot be printed, and show as boxes, for {some(unprintable)}")


def _stored(folder: Path, replace: bool) -> Ledger | None:
    if replace:
        with suppress(QuizgenError):  # starting afresh is also the way past a damaged file
            return Ledger.open(folder)
        return None
    return Ledger.open(folder)


def _read_batch(folder: Path, named: Path | None, encoding: str | None, marker: Marker, is_needed: bool) -> Batch:
    """Unless answers are needed, the folder's own file may be blank or gone: the earlier ones are graded again."""
    if not named and (others := sorted([*folder.glob("responses.xls*"), *folder.glob("responses.ods")])):
        fix = phrased(
            "Name the one to grade after the folder.", studio=f"The studio grades {RESPONSES}, so move the other away."
        )
        raise QuizgenError(f"{folder} holds both {RESPONSES} and {others[0].name}. {fix}")
    path = named or folder / RESPONSES
    source = ledger.source_name(folder, path)
    if not (named or is_needed or path.exists()):
        return Batch(source, [], set(), was_named=False)
    table = read_responses(path, marker.columns, encoding)
    report_reading(table)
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


def _write_outputs(stage: Staging, record: Record, marker: Marker, graded: Graded) -> None:
    exam = record.exam
    findings = analyse(exam, graded.results, marker)
    stage.write(grade_files(exam.sheet.title, graded.results, graded.uploads_grades))
    stage.write([returning.mail_merge(stage.folder, graded.results)])
    stage.write([(report.NAME, report.analysis_html(record, marker.register, findings, len(graded.absent)))])
    if not (stage.folder / schema.NAME).exists():
        stage.write([(schema.NAME, schema.TEMPLATE.encode())])


def _write_ledger(
    stage: Staging, entries: Sequence[Entry], results: Sequence[Result], seals: dict[str, str], inputs: dict[str, str]
) -> None:
    current = (attrs.evolve(entry, points=result.points) for entry, result in zip(entries, results, strict=True))
    stage.write([(GRADED, to_json(Ledger(ledger.FORMAT, _hash(stage.root / GRADES), tuple(current), seals, inputs)))])


def _copy_edited_grades(stage: Staging, stored: Ledger | None) -> str:
    """Save what the instructor has typed into grades.csv, if anything, and return the copy's name."""
    grades = stage.folder / GRADES
    if not stored or not grades.is_file() or _hash(grades) == stored.grades_hash:
        return ""
    names = (f"grades-edited-{number}.csv" for number in count(1))
    name = next(name for name in names if not (stage.folder / name).exists())
    stage.write([(name, grades.read_bytes())])
    return name


def _obsolete(stage: Staging, register: Register) -> list[Path]:
    """Feedback that this run has not renewed. Our PDFs' names end in a version code, unlike the instructor's."""
    endings = tuple(f"-{listed.code}.pdf" for listed in register.papers.values())
    ours = [path for path in stage.folder.glob("feedback/*.pdf") if path.name.endswith(endings)]
    ours += stage.folder.glob(returning.MOODLE_ZIP)
    return [path for path in ours if not (stage.root / path.relative_to(stage.folder)).exists()]


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

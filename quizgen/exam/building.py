"""Build papers into a folder, add to them, and write further formats from the record."""

from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.errors import QuizgenError
from quizgen.exam.folder import Staging, is_unfilled, staging
from quizgen.exam.papers import draw_paper
from quizgen.exam.plan import Plan
from quizgen.exam.practice_bank import student_files
from quizgen.exam.workers import Workers
from quizgen.model.exam import Exam, Seat
from quizgen.model.record import FORMAT, INDEX, Index, Listed, Record
from quizgen.model.serial import to_json
from quizgen.writers import formats as writers
from quizgen.writers.files import File
from quizgen.writers.lms import pools
from quizgen.writers.tables import KEY_COLUMNS, RESPONSES, blank_responses, key_rows, papers_csv, to_csv

_LIBRARIES = ("quizgen", "numpy", "scipy", "scikit-learn")
_USUAL_BANK_SIZE = 10


@attrs.frozen
class _Drawn:
    listed: Listed
    keys: list[Sequence[object]]
    fingerprints: set[bytes]
    files: list[File]


def build_exam(
    plan: Plan,
    seats: Sequence[Seat],
    formats: Sequence[str],
    output: Path | None,
    force: bool,
    workers: Workers,
    bank_size: int | None,
) -> Path:
    with staging(output) as stage:
        stage.check_replaceable(force)
        index = Index(FORMAT, {name: version(name) for name in _LIBRARIES}, tuple(formats), plan.exam, ())
        on_the_exam = _draw_papers(stage, Record(index, ()), plan, seats, workers)
        if writers.wanted(formats, writers.FOR_STUDENTS):
            stage.write(student_files(plan, bank_size or _USUAL_BANK_SIZE, formats, on_the_exam, workers))
        stage.replace()
    return stage.folder


def add_papers(folder: Path, prepare: Callable[[Record], tuple[Plan, Sequence[Seat]]], workers: Workers) -> Path:
    """`prepare` runs under the folder's lock, so that two runs cannot add the same student."""
    Record.open(folder)
    with staging(folder) as stage:
        record = Record.open(folder)
        plan, seats = prepare(record)
        if plan.exam != record.exam:
            raise QuizgenError(
                f"This is not the exam in {folder}: its questions, wording or seed differ. "
                "To add papers to the recorded exam, leave out the exam file, -t, -n and --seed."
            )
        if seats:
            _draw_papers(stage, record, plan, seats, workers)
            stage.merge()
    return folder


def export_exam(folder: Path, formats: Sequence[str], workers: Workers) -> Path:
    if for_students := writers.wanted(formats, writers.FOR_STUDENTS):
        raise QuizgenError(
            f"{for_students[0]} draws new practice questions, so it comes from `quizgen build -f {for_students[0]}`."
        )
    Record.open(folder)
    with staging(folder) as stage:
        record = Record.open(folder)
        if writers.wanted(formats, writers.PER_PAPER):
            jobs = [(record.unlisted(), listed, formats) for listed in record.index.papers]
            for files in workers.map("Writing papers", _write, jobs, len(jobs) * len(record.exam.slots)):
                stage.write(files)
        index = attrs.evolve(record.index, formats=writers.parse_formats([*record.index.formats, *formats]))
        _finish(stage, index, formats, workers)
        stage.merge()
    return folder


def _draw_papers(stage: Staging, earlier: Record, plan: Plan, seats: Sequence[Seat], workers: Workers) -> set[bytes]:
    """Stage the new papers and every file that spans all papers. Returns the new questions' fingerprints."""
    formats, papers = earlier.index.formats, {listed.code: listed for listed in earlier.index.papers}
    keys = [row for paper in earlier.papers() for row in key_rows(paper)]
    fingerprints: set[bytes] = set()
    jobs = [(plan.exam, seat, formats, plan.folders) for seat in seats]
    for drawn in workers.map("Drawing papers", _draw, jobs, len(seats) * len(plan.exam.slots)):
        if papers.setdefault(drawn.listed.code, drawn.listed) is not drawn.listed:
            raise QuizgenError(f"By rare chance two papers have the code {drawn.listed.code}. Build with another seed.")
        stage.write(drawn.files)
        keys += drawn.keys
        fingerprints |= drawn.fingerprints
    stage.write([("key.csv", to_csv(KEY_COLUMNS, keys))])
    if any(listed.seat.student_id for listed in papers.values()):
        stage.write([("papers.csv", papers_csv(papers.values()))])
    index, responses = attrs.evolve(earlier.index, papers=tuple(papers.values())), stage.folder / RESPONSES
    if not responses.exists() or is_unfilled(responses):
        first = next(Record(index, (stage.root, stage.folder)).papers())
        stage.write([(RESPONSES, blank_responses(index.papers, first))])
    _finish(stage, index, formats, workers)
    return fingerprints


def _draw(exam: Exam, seat: Seat, formats: Sequence[str], folders: Sequence[Path]) -> _Drawn:
    paper, fingerprints = draw_paper(exam, seat, registry.load(folders))
    listed = Listed(seat, paper.code)
    files = [(listed.file, to_json(paper).encode()), *writers.paper_files(exam, paper, formats)]
    return _Drawn(listed, list(key_rows(paper)), fingerprints, files)


def _write(record: Record, listed: Listed, formats: Sequence[str]) -> list[File]:
    return writers.paper_files(record.exam, record.paper(listed), formats)


def _finish(stage: Staging, index: Index, formats: Sequence[str], workers: Workers) -> None:
    stage.write([(INDEX, index.to_bytes())])
    record = Record(index, (stage.root, stage.folder))
    if "pdf" in formats:
        stage.write(writers.print_files(record))
    if writers.wanted(formats, writers.POOLED):
        stage.write(writers.pooled_files(record.exam, list(_pools(record, workers)), formats))


def _pools(record: Record, workers: Workers) -> Iterator[pools.Pool]:
    entries = pools.questions_by_entry(record)
    jobs = [(question, code) for _, questions in entries for code, question in questions.items()]
    variants = iter(list(workers.map("Drawing figures", pools.variant_of, jobs, len(jobs))))
    return (pools.Pool(name, tuple(next(variants) for _ in questions)) for name, questions in entries)

"""Draw papers into a folder, and add to them."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.folder import Staging, changing, is_unfilled, staging
from quizgen.exam.late_papers import is_same_exam, precedents
from quizgen.exam.papers import Precedent, draw_paper
from quizgen.exam.plan import Plan
from quizgen.exam.resit import history
from quizgen.exam.resit.fresh import report_repeats
from quizgen.exam.workers import Workers
from quizgen.exam.writing import (
    Written,
    finish,
    first_of_each_language,
    gather,
    recorded_papers,
    warn_of_unprintable,
    written_paper,
)
from quizgen.model.exam import Exam, Seat
from quizgen.model.record import FORMAT, Index, Listed, Record
from quizgen.model.serial import to_json
from quizgen.writers import formats as writers
from quizgen.writers.lms.pools import PoolsByLanguage
from quizgen.writers.tables import KEY_COLUMNS, RESPONSES, blank_responses, papers_csv, to_csv

_LIBRARIES = ("quizgen", "numpy", "scipy", "scikit-learn")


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
        stage.check_room_for(formats)
        if plan.history:
            stage.write([(history.FILE, to_json(plan.history))])
        index = Index(FORMAT, {name: version(name) for name in _LIBRARIES}, tuple(formats), plan.exam, ())
        on_the_exam = _draw_papers(stage, Record(index, ()), plan, seats, workers)
        if writers.wanted(formats, writers.FOR_STUDENTS):
            from quizgen.exam.practice_bank import write_practice

            write_practice(stage, plan, bank_size, formats, on_the_exam, workers)
        workers.announce("Saving")
        stage.replace()
    return stage.folder


def add_papers(folder: Path, prepare: Callable[[Record], tuple[Plan, Sequence[Seat]]], workers: Workers) -> Path:
    """`prepare` runs under the folder's lock, so that two runs cannot add the same student."""
    with changing(folder) as (stage, record):
        plan, seats = prepare(record)
        if not is_same_exam(plan.exam, record.exam):
            fix = phrased(
                "To add papers to the recorded exam, leave out the exam file, -t, -n and --seed.",
                studio="Reload the page, and try again.",
            )
            raise QuizgenError(f"This is not the exam in {folder}: its questions, wording or seed differ. {fix}")
        if seats:
            _draw_papers(stage, record, attrs.evolve(plan, exam=record.exam), seats, workers)
            workers.announce("Saving")
            stage.merge()
    return folder


def _draw_papers(stage: Staging, earlier: Record, plan: Plan, seats: Sequence[Seat], workers: Workers) -> set[bytes]:
    """Stage the new papers and every file that spans all papers. Returns the new questions' fingerprints."""
    exam = plan.exam
    formats = earlier.index.formats
    warn_of_unprintable(exam, seats, formats)
    firsts = first_of_each_language([*(listed.seat for listed in earlier.index.papers), *seats])
    jobs = [
        (exam, seat, formats, seat in firsts, plan.folders, precedent)
        for seat, precedent in zip(seats, _precedents(earlier, plan, seats), strict=True)
    ]
    old = recorded_papers(earlier, writers.wanted(formats, writers.POOLED), workers) if earlier.index.papers else ()
    new = workers.map("Drawing papers", _draw, jobs, len(seats) * len(exam.slots))

    pools = PoolsByLanguage(exam, stage.scratch)
    papers: dict[str, Listed] = {}
    keys: list[Sequence[object]] = []
    fingerprints: set[bytes] = set()
    repeats: list[tuple[int, bool]] = []
    for written in chain(old, new):
        code = written.listed.code
        if code in papers:
            raise QuizgenError(f"By rare chance two papers have the code {code}. Build with another seed.")
        papers[code] = written.listed
        gather(stage, pools, written)
        keys += written.keys
        fingerprints |= written.fingerprints
        repeats += written.repeats.items()
    report_repeats(exam, repeats)

    index = attrs.evolve(earlier.index, papers=tuple(papers.values()))
    _write_tables(stage, index, keys)
    workers.announce("Putting the files together")
    finish(stage, index, pools, formats)
    return fingerprints


def _precedents(earlier: Record, plan: Plan, seats: Sequence[Seat]) -> list[Precedent]:
    """What each new paper takes from those of this exam, and must avoid of earlier sittings."""
    is_late = bool(earlier.index.papers)
    found = precedents(earlier, seats, registry.load(plan.folders)) if is_late else [Precedent()] * len(seats)
    if not plan.history:
        return found
    used = plan.history.used_for(seats, plan.allow_repeats)
    return [attrs.evolve(each, used=own) for each, own in zip(found, used, strict=True)]


def _write_tables(stage: Staging, index: Index, keys: Sequence[Sequence[object]]) -> None:
    stage.write([("key.csv", to_csv(KEY_COLUMNS, keys))])
    if any(listed.seat.student_id or listed.seat.extra_time for listed in index.papers):
        stage.write([("papers.csv", papers_csv(index.exam, index.papers))])
    responses = stage.folder / RESPONSES
    if not responses.exists() or is_unfilled(responses):
        stage.write([(RESPONSES, blank_responses(Record(index, (stage.root, stage.folder))))])


def _draw(
    exam: Exam, seat: Seat, formats: Sequence[str], first: bool, folders: Sequence[Path], precedent: Precedent
) -> Written:
    paper, fingerprints = draw_paper(exam, seat, registry.load(folders), proofread=first, precedent=precedent)
    repeats = precedent.used.repeats_on(paper, exam)
    written = written_paper(exam, paper, formats, first)
    files = [(written.listed.file, to_json(paper)), *written.files]
    return attrs.evolve(written, files=files, fingerprints=fingerprints, repeats=repeats)

"""Turn papers into files. It reads only the record, so an export needs neither the engine nor scikit-learn."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.folder import Staging, changing
from quizgen.exam.notices import log
from quizgen.exam.people.report import report_unprintable
from quizgen.exam.workers import Progress, Workers
from quizgen.model.exam import Exam, Paper, Seat
from quizgen.model.record import INDEX, Index, Listed, Record
from quizgen.model.serial import to_json
from quizgen.writers import formats as writers
from quizgen.writers.files import File
from quizgen.writers.lms.overrides import note_overrides
from quizgen.writers.lms.pools import PoolsByLanguage
from quizgen.writers.lms.settings import unread_duration
from quizgen.writers.lms.variants import Variant, variants_of
from quizgen.writers.names import handout_name
from quizgen.writers.pdf.printing import write_print_files
from quizgen.writers.tables import key_rows


@attrs.frozen
class Written:
    """What a worker returns for one paper."""

    listed: Listed
    files: list[File]
    variants: dict[int, Variant]
    keys: list[Sequence[object]]
    fingerprints: set[bytes] = attrs.field(factory=set)
    repeats: dict[int, bool] = attrs.field(factory=dict)


def export(
    folder: str | Path, formats: str | Iterable[str], *, jobs: int | None = None, progress: Progress | None = None
) -> Path:
    """Write more formats from a build's record, without drawing any question again."""
    return _export(Path(folder), writers.parse_formats(formats), Workers(jobs, progress))


def _export(folder: Path, formats: Sequence[str], workers: Workers) -> Path:
    if for_students := writers.wanted(formats, writers.FOR_STUDENTS):
        origin = phrased(f"`quizgen build -f {for_students[0]}`", studio="a new build")
        raise QuizgenError(f"{for_students[0]} draws new practice questions, so it comes from {origin}.")
    with changing(folder) as (stage, record):
        stage.check_room_for(formats)
        warn_of_unprintable(record.exam, [listed.seat for listed in record.index.papers], formats)
        pools = PoolsByLanguage(record.exam, stage.scratch)
        for written in recorded_papers(record, formats, workers):
            gather(stage, pools, written)
        index = attrs.evolve(record.index, formats=writers.parse_formats([*record.index.formats, *formats]))
        workers.announce("Putting the files together")
        finish(stage, index, pools, formats)
        workers.announce("Saving")
        stage.merge()
    return folder


def first_of_each_language(seats: Sequence[Seat]) -> list[Seat]:
    return list({seat.language: seat for seat in reversed(seats)}.values())


def warn_of_unprintable(exam: Exam, seats: Sequence[Seat], formats: Sequence[str]) -> None:
    if writers.wanted(formats, ["pdf", "solutions", "latex"]):
        report_unprintable(exam, seats)


def recorded_papers(record: Record, formats: Sequence[str], workers: Workers) -> Iterator[Written]:
    unlisted = record.unlisted()
    firsts = first_of_each_language([listed.seat for listed in record.index.papers])
    jobs = [(unlisted, listed, formats, listed.seat in firsts) for listed in record.index.papers]
    return workers.map("Writing papers", _reread, jobs, len(jobs) * len(record.exam.slots))


def _reread(record: Record, listed: Listed, formats: Sequence[str], first: bool) -> Written:
    return written_paper(record.exam, record.paper(listed), formats, first)


def written_paper(exam: Exam, paper: Paper, formats: Sequence[str], first: bool) -> Written:
    files = writers.paper_files(exam, paper, formats)
    pooled = writers.wanted(formats, writers.POOLED)
    variants = variants_of(exam, paper, first, pooled) if pooled else {}
    return Written(Listed(paper.seat, paper.code), files, variants, list(key_rows(paper)))


def gather(stage: Staging, pools: PoolsByLanguage, written: Written) -> None:
    stage.write(written.files)
    pools.add(written.listed.seat.language, written.variants)


def _restore_handouts(stage: Staging, record: Record) -> None:
    """People move or delete what they have printed, and the print file is joined from it."""
    for listed in record.index.papers:
        if not record.path(handout_name(listed.seat, listed.code)).exists():
            stage.write(writers.paper_files(record.exam, record.paper(listed), ["pdf"]))


def finish(stage: Staging, index: Index, pools: PoolsByLanguage, formats: Sequence[str]) -> None:
    stage.write([(INDEX, to_json(index))])
    record = Record(index, (stage.root, stage.folder))
    if "proof" in formats:
        from quizgen.exam.proof import proof_file

        stage.write([proof_file(record)])
    if "pdf" in formats:
        _restore_handouts(stage, record)
        write_print_files(record, stage.root)
    for name in writers.wanted(formats, writers.POOLED):
        pools.write(writers.pool_writer(name), stage.root)
    note_overrides(index.exam, [listed.seat for listed in index.papers], formats, stage.root)
    if writers.wanted(formats, writers.TIMED) and (warning := unread_duration(index.exam)):
        log.warning(warning)

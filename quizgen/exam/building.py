"""Build papers into a folder, and write further formats from its record."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.exam.folder import Staging, staging
from quizgen.exam.papers import draw_paper
from quizgen.exam.workers import Workers
from quizgen.model.exam import Exam, Paper, Seat
from quizgen.model.record import FORMAT, INDEX, Index, Listed, Record
from quizgen.model.serial import to_json
from quizgen.writers.formats import File, exam_files, paper_files, parse_formats
from quizgen.writers.tables import KEY_COLUMNS, key_rows, to_csv

_LIBRARIES = ("quizgen", "numpy", "scipy", "scikit-learn")


def build_exam(
    exam: Exam,
    seats: Sequence[Seat],
    formats: Sequence[str],
    output: Path | None,
    force: bool,
    workers: Workers,
) -> Record:
    with staging(output) as stage:
        stage.check_replaceable(force)
        papers: list[Listed] = []
        keys: list[Sequence[object]] = []
        jobs = [(exam, seat, formats) for seat in seats]
        for listed, rows, files in workers.map("Drawing papers", _draw, jobs, len(seats) * len(exam.slots)):
            stage.write(files)
            papers.append(listed)
            keys += rows
        libraries = {name: version(name) for name in _LIBRARIES}
        index = Index(FORMAT, libraries, tuple(formats), exam, tuple(papers))
        stage.write([("key.csv", to_csv(KEY_COLUMNS, keys))])
        _finish(stage, index, formats)
        stage.replace()
    return Record(index, (stage.folder,))


def export_exam(folder: Path, formats: Sequence[str], workers: Workers) -> Record:
    if not folder.is_dir():
        Record.open(folder)
    with staging(folder) as stage:
        record = Record.open(folder)
        jobs = [(record.exam, paper, formats) for paper in record.papers()]
        for files in workers.map("Writing papers", paper_files, jobs, len(jobs) * len(record.exam.slots)):
            stage.write(files)
        index = attrs.evolve(record.index, formats=parse_formats([*record.index.formats, *formats]))
        _finish(stage, index, formats)
        stage.merge()
    return Record(index, (folder,))


def _draw(exam: Exam, seat: Seat, formats: Sequence[str]) -> tuple[Listed, list[Sequence[object]], list[File]]:
    paper: Paper = draw_paper(exam, seat, registry.load())
    listed = Listed(seat, paper.code)
    return (
        listed,
        list(key_rows(paper)),
        [(listed.file, to_json(paper).encode()), *paper_files(exam, paper, formats)],
    )


def _finish(stage: Staging, index: Index, formats: Sequence[str]) -> None:
    stage.write([(INDEX, index.to_bytes())])
    stage.write(exam_files(Record(index, (stage.root, stage.folder)), formats))

"""Join handouts into volumes for double-sided printing."""

import gc
from collections.abc import Iterable, Iterator
from pathlib import Path

from pypdf import PdfReader, PdfWriter

from quizgen.model.record import Record
from quizgen.writers.files import created
from quizgen.writers.names import handout_name

MOST_PAPERS = 500
MOST_BYTES = 40e6


def write_print_files(record: Record, folder: Path) -> None:
    handouts = (record.path(handout_name(listed.seat, listed.code)) for listed in record.index.papers)
    for number, volume in enumerate(_volumes(handouts), start=1):
        if number > 1:
            gc.collect()  # pypdf's objects refer to each other, so the last volume is still in memory
        _join(volume, folder / ("print.pdf" if number == 1 else f"print-{number}.pdf"))


def _join(handouts: Iterable[Path], path: Path) -> None:
    """Each handout starts on a fresh sheet: one with an odd number of pages is followed by a blank."""
    writer = PdfWriter()
    for handout in handouts:
        for page in PdfReader(handout).pages:
            writer.add_page(page)
        if len(writer.pages) % 2:
            writer.add_blank_page()
    with created(path) as file:
        writer.write(file)


def _volumes(handouts: Iterable[Path]) -> Iterator[list[Path]]:
    volume: list[Path] = []
    size = 0
    for handout in handouts:
        if len(volume) == MOST_PAPERS or size > MOST_BYTES:
            yield volume
            volume = []
            size = 0
        volume.append(handout)
        size += handout.stat().st_size
    yield volume

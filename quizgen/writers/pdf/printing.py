"""Join handouts into one file for double-sided printing."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from pypdf import PdfReader, PdfWriter


def print_pdf(handouts: Iterable[Path]) -> bytes:
    """Each handout starts on a fresh sheet: one with an odd number of pages is followed by a blank."""
    writer = PdfWriter()
    for handout in handouts:
        for page in PdfReader(handout).pages:
            writer.add_page(page)
        if len(writer.pages) % 2:
            writer.add_blank_page()
    file = BytesIO()
    writer.write(file)
    return file.getvalue()

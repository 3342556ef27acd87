"""What has been scanned so far, as it is kept in scans.json."""

from pathlib import Path

import attrs

from quizgen.model.record import read_stored

NAME, FORMAT = "scans.json", 1
READ, BLANK, UNREADABLE, TWICE, KNOWN = "read", "blank", "unreadable", "scanned twice", "known from before"


@attrs.frozen
class Cell:
    """A value, or else a `doubt` and a JPEG of the place."""

    value: str
    doubt: str = ""
    picture: bytes = b""


@attrs.frozen
class Reading:
    """One scanned page. `problem` and `picture` are about the page as a whole."""

    source: str
    fate: str
    problem: str = ""
    picture: bytes = b""
    code: str = ""
    page: int = 0
    cells: dict[str, Cell] = attrs.field(factory=dict)


@attrs.frozen
class Query:
    """A cell for the instructor to settle. Until then it holds "?" and this query's number, counted from 1."""

    page_id: str
    column: str
    doubt: str


@attrs.frozen
class Scans:
    """Pages go by a hash of their file and their place in it."""

    format: int = FORMAT
    pages: dict[str, Reading] = attrs.field(factory=dict)
    queries: list[Query] = attrs.field(factory=list)

    @classmethod
    def open(cls, folder: Path) -> "Scans":
        return read_stored(folder / NAME, cls, FORMAT) if (folder / NAME).exists() else cls()

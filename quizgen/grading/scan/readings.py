"""What has been scanned so far, as it is kept in scans.json."""

from pathlib import Path

import attrs

from quizgen.model.answer_sheet import Area
from quizgen.model.record import read_stored

NAME = "scans.json"
FORMAT = 2  # adds fields to format 1, whose files get their defaults

# What can become of a page.
READ = "read"
QUESTIONS = "of questions"
UNMARKED = "without corner marks"
BLANK = "blank"
UNREADABLE = "unreadable"
TWICE = "scanned twice"
KNOWN = "known from before"


@attrs.frozen
class Cell:
    """A value; or else a `doubt`, a JPEG of the place, and the best reading if there is one.

    A doubt that `blames_scan` gives way to a better scan of the page.
    """

    value: str
    doubt: str = ""
    picture: bytes = b""
    guess: str = ""
    blames_scan: bool = False


@attrs.frozen
class Crop:
    """A picture of the answer to a hand-marked part. `area` is where it was cut from the page, in millimetres."""

    part: str
    file: str
    area: Area


@attrs.frozen
class Reading:
    """One scanned page. `problem` and `picture` are about the page as a whole.

    `page` counts within the answer sheet or, for a page with a `pagination`, within the questions.
    A page that does not say whose it is may have an `owner`: the page of the same copy that does.
    """

    source: str
    fate: str
    problem: str = ""
    picture: bytes = b""
    code: str = ""
    page: int = 0
    cells: dict[str, Cell] = attrs.field(factory=dict)
    layout: int = 1
    pagination: str = ""
    owner: str = ""
    crops: tuple[Crop, ...] = ()
    dismissed: bool = False


@attrs.frozen
class Query:
    """A cell for the instructor to settle. Until then it holds "?" and this query's number, counted from 1.

    `settled` is what was entered for it on the review page.
    """

    page_id: str
    column: str
    doubt: str
    settled: str = ""


@attrs.frozen
class Scans:
    """Pages go by a hash of their file and their place in it."""

    format: int = FORMAT
    pages: dict[str, Reading] = attrs.field(factory=dict)
    queries: list[Query] = attrs.field(factory=list)

    @classmethod
    def open(cls, folder: Path) -> "Scans":
        if not (folder / NAME).exists():
            return cls()
        return attrs.evolve(read_stored(folder / NAME, cls, FORMAT), format=FORMAT)

"""graded.json: the answers behind grades.csv, kept so that grading another file adds to them."""

from pathlib import Path

import attrs

from quizgen.exam.folder import GRADED
from quizgen.model.record import read_stored
from quizgen.model.serial import digest

FORMAT = 1


@attrs.frozen
class Entry:
    """A student's answers as they were typed, the file that they came from, and the points that they last earned.

    `corrects` is the fingerprint of the row in responses.csv that this entry took the place of.
    `feedback` holds the markers' comments by their columns' headings.
    """

    student: str
    version: str
    answers: dict[str, str]
    source: str
    points: float
    corrects: str = ""
    feedback: dict[str, str] = attrs.field(factory=dict)

    @property
    def fingerprint(self) -> str:
        return digest(self.version, self.answers).hex()[:16]


@attrs.frozen
class Ledger:
    """`grades_hash` is that of grades.csv as it was written, and so shows whether someone has edited it.

    `seals` show which feedback files are still current.
    """

    format: int
    grades_hash: str
    entries: tuple[Entry, ...]
    seals: dict[str, str] = attrs.field(factory=dict)

    @classmethod
    def open(cls, folder: Path) -> "Ledger | None":
        return read_stored(folder / GRADED, cls, FORMAT) if (folder / GRADED).exists() else None


def source_name(folder: Path, path: Path) -> str:
    """Relative if the file is in the exam's folder, so that the name holds when the folder moves."""
    home = folder.resolve()
    file = path.parent.resolve() / path.name
    return (file.relative_to(home) if file.is_relative_to(home) else file).as_posix()

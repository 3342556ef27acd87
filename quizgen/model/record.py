"""The record on disk: versioned JSON from which every export and every grade is made."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import attrs
from pydantic_core import from_json

from quizgen.errors import QuizgenError, phrased
from quizgen.model.exam import Exam, Paper, Seat, Wording
from quizgen.model.results import Column, columns
from quizgen.model.serial import from_plain

FORMAT = 1
INDEX = "record/exam.json"

T = TypeVar("T")


@attrs.frozen
class Listed:
    """A paper's line in the index."""

    seat: Seat
    code: str

    @property
    def file(self) -> str:
        return f"record/papers/{self.code}.json"


@attrs.frozen
class Index:
    """`libraries` holds the versions that made the fits, and `formats` what has been written so far."""

    format: int
    libraries: dict[str, str]
    formats: tuple[str, ...]
    exam: Exam
    papers: tuple[Listed, ...]


@attrs.frozen
class Record:
    """An index and the folders in which its files may lie, the newest first."""

    index: Index
    folders: tuple[Path, ...]

    @classmethod
    def open(cls, folder: Path) -> "Record":
        if not (folder / INDEX).is_file():
            fix = phrased("Name a folder that `quizgen build` wrote.", studio="Choose another built exam.")
            raise QuizgenError(f"{folder} holds no {INDEX}. {fix}")
        return cls(read_stored(folder / INDEX, Index, FORMAT), (folder,))

    @property
    def exam(self) -> Exam:
        return self.index.exam

    def path(self, name: str) -> Path:
        return next((folder / name for folder in self.folders if (folder / name).exists()), self.folders[-1] / name)

    def paper(self, listed: Listed) -> Paper:
        paper = read_stored(self.path(listed.file), Paper)
        # A record may call a reworded part verified.
        wordings = (self.exam.slots[slot].wording for slot in paper.slots)
        return attrs.evolve(paper, questions=tuple(map(Wording.disclaimed, wordings, paper.questions)))

    def unlisted(self) -> "Record":
        """Without its list of papers, and so light enough to send with every job."""
        return Record(attrs.evolve(self.index, papers=()), tuple(folder.absolute() for folder in self.folders))

    def papers(self) -> Iterator[Paper]:
        return map(self.paper, self.index.papers)

    def columns(self) -> list[Column]:
        """The first paper's. Their names and points are the same on all papers."""
        return columns(next(self.papers()))


def read_stored(path: Path, kind: type[T], newest_format: int | None = None) -> T:
    try:
        plain: Any = from_json(path.read_bytes())
        if newest_format and plain["format"] > newest_format:
            raise QuizgenError(
                f"{path} has format {plain['format']}, from a newer quizgen. Upgrade quizgen to open it."
            )
        return from_plain(plain, kind)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise QuizgenError(f"{path} is missing or damaged ({error}). Restore it from a copy.") from error

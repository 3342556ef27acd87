"""The files that were named, and the pages in them."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.exam import limits


def with_home(path: Path) -> Path:
    """The shells of Windows leave a leading ~ as it is."""
    return path if path.exists() else Path(os.path.expanduser(path))  # noqa: PTH111  (that one raises for ~unknown)


def named_files(named: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for its files, and a pattern that is not itself a file's name for its matches."""
    for given in named:
        path = with_home(given)
        matches = [path] if path.exists() else _in_order(map(Path, glob.glob(str(path))))  # noqa: PTH207
        files = [file for match in matches for file in _files_in(match)]
        if not files:
            raise QuizgenError(f"{given}: no such file, or an empty folder. Name the scanned PDFs or images.")
        yield from (file.absolute() for file in files)


def pages_in(files: Iterable[Path]) -> Iterator[tuple[str, Path, int]]:
    """Each page's id, its file, and its index in that file."""
    from quizgen.grading.scan.images import count_pages

    total = 0
    for path in files:
        count = count_pages(path)
        total += count
        if total > limits.MAX_SCANNED_PAGES:
            raise QuizgenError(f"{path}: that makes over {limits.MAX_SCANNED_PAGES:,} pages. Scan fewer at once.")
        name = file_id(path)
        yield from ((f"{name}-{index}", path, index) for index in range(count))


def file_id(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def place_of(page_id: str) -> tuple[str, int]:
    """The id of a page's file, and its index in that file."""
    name, _, index = page_id.rpartition("-")
    return name, int(index)


def _files_in(path: Path) -> list[Path]:
    inside = _in_order(path.glob("[!.]*")) if path.is_dir() else [path]
    return [file for file in inside if file.is_file()]


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """Page 9 comes before page 10, as it did in the feeder."""
    return sorted(paths, key=lambda path: re.sub(r"[0-9]+", lambda number: number[0].zfill(20), str(path)))

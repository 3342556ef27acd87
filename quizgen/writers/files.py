"""Files in memory, and writing them into a folder or an archive."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

File = tuple[str, bytes]


def created(path: Path) -> BinaryIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("wb")


def save(folder: Path, files: Iterable[File]) -> None:
    for name, content in files:
        with created(folder / name) as file:
            file.write(content)


class Archive:
    """The same files in the same order always give the same bytes."""

    def __init__(self, opened: zipfile.ZipFile) -> None:
        self._opened = opened

    def add(self, name: str, content: bytes) -> None:
        self._opened.writestr(_entry(name), content)

    def copy(self, name: str, source: Path) -> None:
        entry = _entry(name)
        entry.file_size = source.stat().st_size  # tells zipfile whether it needs ZIP64
        with source.open("rb") as content, self._opened.open(entry, "w") as target:
            shutil.copyfileobj(content, target)


@contextmanager
def archive(path: Path) -> Iterator[Archive]:
    with created(path) as file, zipfile.ZipFile(file, "w") as opened:
        yield Archive(opened)


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    entry.compress_type = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
    return entry

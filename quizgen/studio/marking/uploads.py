"""Keep uploaded scans in the exam's folder."""

import filecmp
import re
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from quizgen.studio.problems import FieldError
from quizgen.studio.workspace import workspace

FOLDER = "scans"
MOST_FILES = 5000
SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif")
_OPENING = re.compile(rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|.{4}ftyp|.{0,1000}%PDF-", re.DOTALL)
_LONGEST_STEM = 50  # characters, of up to four bytes each
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]", re.IGNORECASE)  # no file may be called so on Windows


def keep_uploads(uploads: Sequence[FileStorage], folder: Path, field: str) -> tuple[list[Path], list[Path]]:
    """All the files, in the order of their names as in a feeder, and those among them that are new."""
    if not uploads:
        raise FieldError(field, "Choose the scanned PDFs or pictures.")
    for upload in uploads:
        _check(upload, field)
    folder.mkdir(exist_ok=True)
    kept = []
    new = []
    with TemporaryDirectory(prefix=".upload-", dir=folder) as scratch:
        for upload in sorted(uploads, key=_natural_order):
            arrived = Path(scratch, "file")
            upload.save(arrived)
            path = _place_for(arrived, folder, _name(upload))
            if not path.exists():
                shutil.move(arrived, path)
                new.append(path)
            kept.append(path)
    return list(dict.fromkeys(kept)), new


def _name(upload: FileStorage) -> PurePosixPath:
    return PurePosixPath(PurePosixPath((upload.filename or "").replace("\\", "/")).name)


def _natural_order(upload: FileStorage) -> str:
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), str(_name(upload)))


def _check(upload: FileStorage, field: str) -> None:
    opening = upload.stream.read(1024)
    upload.stream.seek(0)
    if _name(upload).suffix.lower() not in SUFFIXES or not _OPENING.match(opening):
        name = str(_name(upload))[:80]
        raise FieldError(field, f"“{name}” is not a PDF, JPEG, PNG, TIFF or HEIC file. Nothing was scanned.")


def _place_for(arrived: Path, folder: Path, name: PurePosixPath) -> Path:
    """A free name, or that of the same file from before."""
    stem = re.sub(r"[^\w -]", "_", name.stem)[:_LONGEST_STEM].strip()
    if not stem or _DEVICES.fullmatch(stem):
        stem = "scan"
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{name.suffix.lower()}" for number in count(1))
    paths = (workspace().inside(folder / each) for each in names)
    return next(path for path in paths if not path.exists() or filecmp.cmp(path, arrived, shallow=False))

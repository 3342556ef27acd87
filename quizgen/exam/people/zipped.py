"""Both xlsx and ods are ZIP archives of XML, which is prepared here before a library reads it."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from quizgen.errors import QuizgenError

_MOST_UNPACKED = 400e6  # bytes; a million formatted empty rows take about 100 MB
_MOST_PARSED = 100e6


def repacked(path: Path, archive: ZipFile, edit: Callable[[str, bytes], bytes]) -> BytesIO:
    """The archive, with each of its files passed through `edit`."""
    too_large = QuizgenError(f"{path} is too large once unpacked. Save just this table as CSV UTF-8.")
    if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED:
        raise too_large
    result = BytesIO()
    with ZipFile(result, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, edit(name, archive.read(name)))
            if result.tell() > _MOST_PARSED:
                raise too_large
    result.seek(0)
    return result

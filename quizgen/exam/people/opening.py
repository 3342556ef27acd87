"""Tell a file's format by its content, since a suffix can lie: Blackboard's .xls is text with tabs."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.people.delimited import Fit, encoding_advice, read_delimited
from quizgen.exam.people.sheet import Sheet

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also any workbook with a password
_DAMAGED = (
    BadZipFile,
    CalamineError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zlib.error,
)


def read_sheets(path: Path, fit: Fit, encoding: str | None = None, advice: str = "") -> list[Sheet]:
    """A workbook's visible sheets, or the one table of a text file. `advice` is for text that cannot be decoded."""
    if not path.is_file():
        raise QuizgenError(f"{path}: no such file. Give the path of a CSV file or a workbook.")
    try:
        content = limits.read_bytes(path, limits.MAX_ROSTER_MB)
    except OSError as error:
        raise QuizgenError(
            f"Cannot read {path}: {error.strerror}. If another program has it open, close it."
        ) from error
    if not content.startswith((_ZIP, _OLD_OFFICE)):
        return [read_delimited(path, content, encoding, fit, advice or encoding_advice())]
    try:
        return _read_workbook(path, content)
    except _DAMAGED as error:
        raise QuizgenError(
            f"{path} cannot be opened as a workbook. Save it again as .xlsx, with no password."
        ) from error


def _read_workbook(path: Path, content: bytes) -> list[Sheet]:
    from quizgen.exam.people.xls_and_ods import read_ods, read_xls
    from quizgen.exam.people.xlsx import read_xlsx

    if content.startswith(_OLD_OFFICE):
        return read_xls(path, content)
    with ZipFile(BytesIO(content)) as archive:
        return read_ods(path, archive) if "content.xml" in archive.namelist() else read_xlsx(path, archive)

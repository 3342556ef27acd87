"""Rows from text with commas, semicolons, tabs or bars."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import chain, islice
from pathlib import Path

import charset_normalizer

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.people.sheet import HEADER_WITHIN, Sheet, filled_rows
from quizgen.exam.people.unsettled import Unsettled

# Counts the cells of a row that are headings of the table that is wanted.
Fit = Callable[[list[str]], int]

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# In order of trust: nearly any bytes are valid Windows-1252. Among more encodings, a short list of names is misjudged.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Names and codes look like noise to the library, which would otherwise reject the right encoding for that.
_ANY_NOISE = 100.0
_DELIMITER_LINE = re.compile(r'\A"?sep=.*', re.IGNORECASE)
_OPENING_LENGTH = 100_000  # characters; enough for the headings, and under the csv module's limit for one cell


def encoding_advice() -> str:
    return phrased(
        "Save it as CSV UTF-8, or name its encoding, as in --encoding cp1250.", studio="Save it as CSV UTF-8."
    )


def read_delimited(path: Path, content: bytes, encoding: str | None, fit: Fit, advice: str) -> Sheet:
    text, encoding = _decoded_as(path, content, encoding) if encoding else _decoded(path, content, advice)
    if "\0" in text.rstrip("\0"):
        raise _undecoded(path, "is neither a workbook nor text in a known encoding.", advice)
    if re.match(r"\s*<(\?xml|!doctype|html|table|meta|head|style)", text, re.IGNORECASE):
        raise QuizgenError(f"{path} is a web page or XML inside. Open it in a spreadsheet and save it as .xlsx.")
    text = _DELIMITER_LINE.sub("", text)
    delimiter = max(DELIMITERS, key=lambda delimiter: _best_fit(text, delimiter, fit))
    return Sheet(path, filled_rows(path, _rows(path, text, delimiter)), delimiter=delimiter, encoding=encoding)


def _decoded(path: Path, content: bytes, advice: str) -> tuple[str, str]:
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=_ANY_NOISE)
    if not matches:
        raise _undecoded(path, "is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252.", advice)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    is_marked = match.encoding == "utf_8" and match.bom
    return str(match), "utf-8-sig" if is_marked else codecs.lookup(match.encoding).name


def _decoded_as(path: Path, content: bytes, encoding: str) -> tuple[str, str]:
    try:
        text = content.decode(encoding)
    except LookupError as error:
        fix = phrased("Give --encoding a name such as cp1250, cp1251, mac-roman or gbk.", studio="Choose another.")
        raise QuizgenError(f"There is no encoding {encoding!r}. {fix}") from error
    except UnicodeError as error:
        fix = phrased("Leave out --encoding, or name another.", studio="Choose another encoding.")
        raise _undecoded(path, f"is not in {encoding}.", fix) from error
    return text.removeprefix("\ufeff"), codecs.lookup(encoding).name


def _undecoded(path: Path, doubt: str, advice: str) -> Unsettled:
    return Unsettled(f"{path} {doubt} {advice}", "encoding", f"the file {doubt}")


def _best_fit(text: str, delimiter: str, fit: Fit) -> tuple[int, int]:
    """The most headings that this delimiter finds in a row. Between equals, the one that finds more cells wins."""
    reader = csv.reader(StringIO(text[:_OPENING_LENGTH], newline=""), delimiter=delimiter, skipinitialspace=True)
    opening = list(islice(filter(any, reader), HEADER_WITHIN))
    return max(map(fit, opening), default=0), sum(map(len, opening))


def _rows(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    # The added line comes back as an empty row, unless an open quote has swallowed it with the rest of the file.
    reader = csv.reader(chain(StringIO(text, newline=""), ["\n"]), delimiter=delimiter, skipinitialspace=True)
    number = 0
    row: list[str] = []
    try:
        for row in reader:
            number += 1
            yield row
    except csv.Error as error:
        raise _runs_on(path, number + 1) from error
    if row:
        raise _runs_on(path, number)


def _runs_on(path: Path, row: int) -> QuizgenError:
    return QuizgenError(f"{path}, row {row}: a cell runs on into the next rows. Look for an unclosed quote.")

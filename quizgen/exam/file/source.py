"""Read an exam file, and turn a path within it into a place that its author can find."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam import limits
from quizgen.exam.file.complaints import TEX_QUOTES, about_syntax
from quizgen.exam.notices import log
from quizgen.render.proof import has_lost_backslash

Place = tuple[str | int, ...]

_HEADER = re.compile(r"\s*(\[\[?)\s*([\w.]+)\s*\]")
_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*[.=]""")
_LONG_TEXT = r"'{3}.*?'{3,5}" + r'|"{3}(?:\\.|[^\\])*?"{3,5}'
_TEXT_OR_COMMENT = re.compile(rf"""(?P<long>{_LONG_TEXT})|'[^'\n]*'|"(?:\\.|[^"\\\n])*"|#[^\n]*""", re.DOTALL)


class SourceError(QuizgenError):
    """It keeps the place apart from the problem, so that a form can show the problem at its field."""

    def __init__(self, message: str, place: Place = (), problem: str = "") -> None:
        super().__init__(message)
        self.place = place
        self.problem = problem


@attrs.frozen
class Source:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "Source":
        if not path.is_file():
            fix = phrased("`quizgen init` writes one; to name types, use -t.", studio="Begin one on the Start page.")
            raise QuizgenError(f"{path}: no such exam file. {fix}")
        return cls(path, limits.read_text(path, limits.MAX_EXAM_FILE_MB, "Save it as UTF-8"))

    def parse(self) -> dict[str, Any]:
        try:
            data = tomllib.loads(f"{self.text}\n")  # or a mistake in the last line has no number
        except tomllib.TOMLDecodeError as error:
            line, advice = about_syntax(str(error))
            raise QuizgenError(f"{self.path}, {f'line {line}' if line else 'at its end'}: {advice}") from error
        except ValueError as error:
            raise QuizgenError(f"{self.path}: a number has thousands of digits. Put it in quotes.") from error
        except RecursionError as error:
            raise QuizgenError(f"{self.path}: its brackets are nested too deeply.") from error
        for place, text in _strings(data, ()):
            if has_lost_backslash(text):
                raise self.error(place, f"the text holds a control character. {TEX_QUOTES}")
        return data

    def error(self, place: Place, message: str) -> QuizgenError:
        return SourceError(f"{self.describe(place)}: {message}", place, message)

    def note(self, place: Place, message: str) -> None:
        """Tell the author of something that does not stop the build."""
        log.warning("%s: %s", self.describe(place), message)

    def describe(self, place: Place) -> str:
        description = str(self.path)
        if line := self._line(place):
            description += f", line {line}"
        if place:
            words = ", ".join(f"{step + 1}" if isinstance(step, int) else step for step in place)
            where = re.sub(r", (\d+)", r" \1", words)
            description += f" ({where})"
        return description

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Give any error raised inside this place."""
        try:
            yield
        except QuizgenError as error:
            if str(error).startswith(str(self.path)):
                raise
            raise self.error(place, str(error)) from error
        except OSError as error:
            problem = f"cannot open what it names: {error.strerror or error}. Check the name and the permissions."
            raise self.error(place, problem) from error

    def _line(self, place: Place) -> int | None:
        """tomllib keeps no positions, so look for the deepest table or key on the way to `place`."""
        lines = _first_lines(self.text)
        return next((lines[place[:depth]] for depth in range(len(place), 0, -1) if place[:depth] in lines), None)


def _first_lines(text: str) -> dict[Place, int]:
    """Of each table and key."""
    lines: dict[Place, int] = {}
    entries: Counter[Place] = Counter()  # of each list of tables, so far
    table: Place = ()
    for number, line in enumerate(_without_long_texts(text).split("\n"), start=1):
        if header := _HEADER.match(line):
            *outer, name = header[2].split(".")
            table = ()
            for step in outer:
                table = _latest((*table, step), entries)
            if header[1] == "[[":
                entries[(*table, name)] += 1
            table = _latest((*table, name), entries)
            lines.setdefault(table, number)
            lines.setdefault(table[:-1], number)
        elif key := _KEY.match(line):
            lines.setdefault((*table, key[1]), number)
    return lines


def _latest(table: Place, entries: Counter[Place]) -> Place:
    """The name of a list of tables means its latest entry."""
    return (*table, entries[table] - 1) if entries[table] else table


def _without_long_texts(text: str) -> str:
    """A question's code can read like a key or a table, so a text of several lines leaves only its line breaks."""

    def blanked(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n") if found["long"] else found[0]

    return _TEXT_OR_COMMENT.sub(blanked, text)


def _strings(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(step, place)
            yield from _strings(inner, (*place, step))

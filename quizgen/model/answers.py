"""The kinds of answer. Each owns its typed spelling and the credit that a response earns.

writers/assets/scoring.js mirrors this file; tests/scoring_cases.json holds both to the same results.
"""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar, TypeVar

import attrs

from quizgen.model.figure import Figure
from quizgen.numerics.rounding import float_noise

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_MAYBE_THOUSANDS_EITHER_WAY = re.compile(r"[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_EMPTY_PLACE = "_"
MOST_CELLS = 36

T = TypeVar("T")


def letters_from(first: str, count: int) -> str:
    return ascii_uppercase[ascii_uppercase.index(first) :][:count]


class Unreadable(ValueError):
    """A response that cannot be understood, which is not the same as a wrong one."""


@attrs.frozen
class Option:
    """`why` tells a student what is wrong, or right, about it.

    `why_id` is the same for every variant that gives this reason, whatever numbers the text holds.
    """

    text: str
    why: str = ""
    why_id: str = ""


@attrs.frozen
class Lettered:
    """Options called A, B, C and so on. The key, like a response, is a string of those letters.

    They start from another `first_letter` where one of the usual ones is a symbol in the question.
    An ordering or a matching that is marked as a `whole` earns nothing unless every letter is in its place.
    """

    options: tuple[Option, ...]
    key: str
    first_letter: str = attrs.field(default="A", kw_only=True)
    whole: bool = attrs.field(default=False, kw_only=True)

    @property
    def letters(self) -> str:
        return letters_from(self.first_letter, len(self.options))

    @property
    def bare(self) -> bool:
        """Whether each option is only its letter, as when the letters name panels."""
        return [option.text for option in self.options] == list(self.letters)

    def option(self, letter: str) -> Option:
        return self.options[self.letters.index(letter)]

    def spelling(self) -> str:
        return self.key

    def as_key(self, text: str) -> str:
        """A typed answer in the spelling of a key."""
        typed = self._read_letters(text)
        self.credit(typed)
        return typed

    def credit(self, text: str) -> float:
        raise NotImplementedError

    def _read_letters(self, text: str, gap: str = "") -> str:
        typed = re.sub(r"[\s,;>]", "", text).upper()
        if not typed or set(typed) - set(self.letters + gap):
            raise Unreadable(f"use the letters {self.letters[0]} to {self.letters[-1]}")
        return typed

    def _share_in_place(self, typed: str) -> float:
        if self.whole:
            return float(typed == self.key)
        return sum(given == right for given, right in zip(typed, self.key, strict=True)) / len(self.key)


@attrs.frozen
class Choice(Lettered):
    kind: ClassVar[str] = "single"

    def credit(self, text: str) -> float:
        typed = self._read_letters(text)
        if len(typed) != 1:
            raise Unreadable("give one letter")
        return float(typed == self.key)


@attrs.frozen
class Multiple(Lettered):
    kind: ClassVar[str] = "multiple"

    @property
    def ticks_to_lose_all(self) -> int:
        """The number of wrong options, as a divisor: an instructor's own question may have none."""
        return max(1, len(self.options) - len(self.key))

    def as_key(self, text: str) -> str:
        typed = "".join(sorted(set(self._read_letters(text))))
        if typed == self.letters != self.key:
            raise Unreadable("at least one option must be wrong")
        return typed

    def credit(self, text: str) -> float:
        """The share of right options ticked less the share of wrong ones, so ticking all earns nothing."""
        ticked = set(self._read_letters(text))
        right = set(self.key)
        return max(0.0, len(ticked & right) / len(right) - len(ticked - right) / self.ticks_to_lose_all)


@attrs.frozen
class Ordering(Lettered):
    """`ends` names the first and the last place, such as "largest C" and "smallest C"."""

    kind: ClassVar[str] = "ordering"
    ends: tuple[str, str] = ("", "")

    def credit(self, text: str) -> float:
        typed = self._read_letters(text, _EMPTY_PLACE)
        given = typed.replace(_EMPTY_PLACE, "")
        if len(typed) != len(self.key) or len(set(given)) != len(given):
            raise Unreadable(f"use each of the letters {self.letters[0]} to {self.letters[-1]} once")
        return self._share_in_place(typed)


@attrs.frozen
class Matching(Lettered):
    """The key holds one option's letter for each of the `prompts`."""

    kind: ClassVar[str] = "matching"
    prompts: tuple[str, ...] = ()

    def credit(self, text: str) -> float:
        typed = self._read_letters(text, _EMPTY_PLACE)
        if len(typed) != len(self.prompts):
            raise Unreadable(f"give {len(self.prompts)} letters, one for each item")
        return self._share_in_place(typed)


@attrs.frozen
class Slip:
    """The number that a named misconception leads to. `why_id` is as in `Option`."""

    value: float
    why: str
    why_id: str = ""


@attrs.frozen
class Numeric:
    """`follows` is a formula that gives it from earlier numbers of the question, which it names by their addresses.

    `decimal_mark` is the one that its paper prints. A response may have either.
    """

    kind: ClassVar[str] = "numeric"
    value: float
    tolerance: float
    decimals: int
    slips: tuple[Slip, ...] = ()
    symbol: str = ""
    unit: str = ""
    follows: str = ""
    decimal_mark: str = attrs.field(default=".", kw_only=True)

    def spelling(self) -> str:
        return self.format(self.value)

    def format(self, value: float) -> str:
        return f"{round(value, self.decimals) + 0.0:.{self.decimals}f}"

    def tolerance_spelling(self) -> str:
        return f"{Decimal(repr(self.tolerance)).normalize():f}"

    def bounds(self) -> tuple[Decimal, Decimal]:
        key = Decimal(self.spelling())
        tolerance = Decimal(self.tolerance_spelling())
        return key - tolerance, key + tolerance

    def accepts(self, number: float) -> bool:
        return self.is_near(number, self.value)

    def is_near(self, number: float, target: float) -> bool:
        return abs(number - target) <= self.tolerance + float_noise(target, self.decimals)

    def read(self, text: str) -> float:
        typed = text.strip().removesuffix(self.unit).strip().lower().replace("−", "-")
        if self.decimal_mark == ",":
            if _MAYBE_THOUSANDS_EITHER_WAY.fullmatch(typed) and not self.decimals:
                raise Unreadable("write a whole number without a thousands separator")
        elif _MAYBE_THOUSANDS.fullmatch(typed) and self.decimals != 3:
            raise Unreadable("use a decimal point and no thousands separator")
        if match := _NUMBER.fullmatch(typed.replace(",", ".")):
            divisor = float(match[2] or 1)
            if divisor and math.isfinite(number := float(match[1]) / divisor):
                return number
        raise Unreadable("write a number such as 0.75 or 3/4")

    def credit(self, text: str) -> float:
        return float(self.accepts(self.read(text)))


@attrs.frozen
class Table:
    """A vector, a matrix or a trace, whose `cells` are listed row by row and share the part's points equally.

    `rows` and `columns` are headings, if it has any.
    """

    kind: ClassVar[str] = "table"
    cells: tuple[Numeric, ...]
    width: int
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    symbol: str = ""

    def spelling(self) -> str:
        return "; ".join(cell.spelling() for cell in self.cells)

    def in_rows(self, entries: Sequence[T]) -> list[list[T]]:
        """One entry for each cell, in the table's shape."""
        return [list(entries[start : start + self.width]) for start in range(0, len(self.cells), self.width)]

    def headings_of(self, index: int) -> list[str]:
        row, column = divmod(index, self.width)
        return [*self.rows[row : row + 1], *self.columns[column : column + 1]]

    def slips(self) -> dict[tuple[str, str], list[str]]:
        """By its reason and that reason's id, what each slip makes of the whole table."""
        found: dict[tuple[str, str], list[str]] = {}
        keys = [cell.spelling() for cell in self.cells]
        for index, cell in enumerate(self.cells):
            for slip in cell.slips:
                entries = found.setdefault((slip.why, slip.why_id), list(keys))
                entries[index] = cell.format(slip.value)
        return found


@attrs.frozen
class Criterion:
    """An item of a rubric. `comment` is Markdown."""

    code: str
    points: float
    comment: str


@attrs.frozen
class Open:
    """Free text on `lines` ruled lines, or a drawing on the panel of `sketch`. It is marked by hand.

    `about` is the letter of the part for which it asks the reason.
    """

    kind: ClassVar[str] = "open"
    lines: int = 5
    sketch: Figure | None = None
    rubric: tuple[Criterion, ...] = ()
    about: str = ""

    def spelling(self) -> str:
        return ""


Closed = Choice | Multiple | Ordering | Matching | Numeric
Answer = Closed | Open | Table


def numbers_of(answer: Answer) -> tuple[Numeric, ...]:
    if isinstance(answer, Table):
        return answer.cells
    return (answer,) if isinstance(answer, Numeric) else ()


def builds_on_earlier(answer: Answer) -> bool:
    """Whether follow-through can apply to it."""
    return any(number.follows for number in numbers_of(answer))


def addressed(index: int, answer: Answer) -> dict[str, Numeric]:
    """The numbers of the part with this index, by their addresses: "b", or "b1", "b2" for a table's cells."""
    letter = ascii_lowercase[index]
    if isinstance(answer, Table):
        return {f"{letter}{number}": cell for number, cell in enumerate(answer.cells, start=1)}
    return {letter: answer} if isinstance(answer, Numeric) else {}

"""A roster's columns, and what their values look like."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import some
from quizgen.exam.people import headings
from quizgen.exam.people.sheet import squashed
from quizgen.exam.people.unsettled import Setting, Unsettled

_ID_LIKE = re.compile(r"[A-Za-z]{0,3}-?\d{4,12}[A-Za-z]?")
_CODE_LIKE = re.compile(r"(?=.*[A-Za-z])(?=.*\d)\S{4,}")


@attrs.frozen
class Column:
    """`key` is the heading as the lists of known headings spell it."""

    heading: str
    cells: tuple[str, ...]

    @property
    def key(self) -> str:
        return squashed(self.heading)

    @property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_unknown(self) -> bool:
        return self.key not in headings.IDENTITY and self.key not in headings.UNRELATED

    @property
    def looks_like_ids(self) -> bool:
        return all(map(_ID_LIKE.fullmatch, self.cells)) and len(set(self.cells)) == len(self.cells)

    @property
    def looks_like_codes(self) -> bool:
        """Looser than `looks_like_ids`: any different words with a letter and a digit, such as abc12."""
        return all(map(_CODE_LIKE.fullmatch, self.cells)) and len(set(self.cells)) == len(self.cells)


def counts_rows(values: Sequence[str]) -> bool:
    """Whether they run 1, 2, 3, allowing for a list that was then sorted or had some rows deleted."""
    if not values or not all(re.fullmatch(r"(0|[1-9][0-9]{0,4})\.?", value) for value in values):
        return False
    return max(int(value.rstrip(".")) for value in values) <= 2 * len(values) + 1


@attrs.frozen
class Columns:
    path: Path
    all: list[Column]

    def filled(self, keys: Iterable[str]) -> list[Column]:
        """Those with one of these headings and any value, in the order of the headings."""
        with_values = [(column.key, column) for column in self.all if any(column.cells)]
        return [column for key in keys for its_key, column in with_values if its_key == key]

    def first(self, keys: Iterable[str]) -> Column | None:
        return next(iter(self.filled(keys)), None)

    def named(self, heading: str, setting: Setting) -> Column:
        found = [column for column in self.all if column.heading == heading.strip()]
        found = found or [column for column in self.all if column.key and column.key == squashed(heading)]
        if not found:
            raise self.unsettled(
                setting,
                f"no column is headed {heading!r}.",
                f"Give --{setting.replace('_', '-')} one of {self.listing()}.",
            )
        return found[0]

    def refuse_repeated(self, used: Sequence[Column]) -> None:
        """Both may be in use, as "Student #" and "Student" are. Otherwise the wrong one may have been taken."""
        unused = [column for column in self.all if column not in used and column.values]
        for column in used:
            if any(other.key == column.key and other.cells != column.cells for other in unused):
                raise self.error(f"two columns are headed {column.heading!r}. Rename or delete one.")

    def listing(self) -> str:
        return some([repr(column.heading[:40]) for column in self.all if column.heading])

    def unsettled(self, setting: Setting, doubt: str, flags: str) -> Unsettled:
        """`flags` says how to settle it on the command line."""
        fix = phrased(flags, studio="Choose the columns under the class list.")
        return Unsettled(f"{self.path}: {doubt} {fix}", setting, doubt)

    def error(self, message: str) -> QuizgenError:
        return QuizgenError(f"{self.path}: {message}")

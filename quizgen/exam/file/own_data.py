"""Read the table that an entry names under `data`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from quizgen.engine.draw import generator
from quizgen.engine.own_data import DataKind
from quizgen.errors import QuizgenError, suggestion
from quizgen.exam.file import bundled_data
from quizgen.exam.file.schema import DataTable
from quizgen.exam.people.headings import TOTAL
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.sheet import HEADER_WITHIN, Rows, Sheet, cleaned, squashed
from quizgen.model.own import Dataset

MOST_ROWS = 2000  # that the record keeps
_MOST_CLASSES = 30
_LONGEST_NAME = 36
_LARGEST = 1e12
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", ".", "-", "–"}
_UNIT_SUFFIX = re.compile(r" (mm|cm|m|km|mg|g|kg|ms|s|min|h|ml|l)$")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
# As 1,250 or 1.250, which is a decimal in some files and over a thousand in others.
_MAYBE_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_DECIMAL_MARK = re.compile(r"[+-]?[\d.,]*?([.,])\d+")
_ADVICE = "Save it as CSV UTF-8."


@attrs.frozen
class Reading:
    """`incomplete` counts the rows that were left out for a missing value."""

    dataset: Dataset
    incomplete: int


def read_data(table: DataTable, kind: DataKind, folder: Path) -> Reading:
    if table.file:
        sheet = _sheet_in(folder / table.file, table)
    else:
        sheet, table = bundled_data.sheet_of(table, kind)
    needed = 1 if kind == "curve" else 2
    if len(table.features) < needed:
        raise QuizgenError(f"this type needs {needed} of the table's columns. List them under features.")
    if kind != "points" and not table.target:
        raise QuizgenError(
            f"this type needs a target. Name the column with the {'class' if kind == 'classes' else 'y'}."
        )
    return _Columns.of(sheet, table).reading(table, kind)


def _sheet_in(path: Path, table: DataTable) -> Sheet:
    def fit(cells: list[str]) -> int:
        return _headings_among(cells, table)

    sheets = read_sheets(path, fit, advice=_ADVICE)
    best = [max((fit(cells) for _, cells in sheet.rows[:HEADER_WITHIN]), default=-1) for sheet in sheets]
    if max(best, default=-1) < 0:
        raise QuizgenError(f"{path} is empty.")
    if best.count(max(best)) > 1 and max(best):
        raise QuizgenError(f"{path}: several sheets have these columns. Keep one.")
    return sheets[best.index(max(best))]


def _headings_among(cells: Sequence[str], table: DataTable) -> int:
    return sum(bool(_places(name, cells)) for name in [*table.features, table.target] if name)


def _places(name: str, headings: Sequence[str]) -> list[int]:
    """Exactly as written, or else whatever its case and punctuation, or else without its unit."""
    for spelling in (cleaned, squashed, lambda heading: squashed(heading.partition(" (")[0])):
        if found := [place for place, heading in enumerate(headings) if spelling(heading) == spelling(name)]:
            return found
    return []


@attrs.frozen
class _Columns:
    """`marks` are the decimal marks that the table is seen to use."""

    sheet: Sheet
    headings: list[str]
    body: list[tuple[int, list[str]]]
    marks: frozenset[str]

    @classmethod
    def of(cls, sheet: Sheet, table: DataTable) -> "_Columns":
        opening = [(_headings_among(cells, table), sum(map(bool, cells))) for _, cells in sheet.rows[:HEADER_WITHIN]]
        start = opening.index(max(opening))
        _, headings = sheet.rows[start]
        body = sheet.rows[start + 1 :]
        for number, cells in body:
            if any(cells[len(headings) :]):
                raise sheet.error(
                    number, 'it has more cells than headings. Put quotes around "3,5", or separate with ;.'
                )
        clear = (cell for _, cells in body[:MOST_ROWS] for cell in cells if not _MAYBE_GROUPED.fullmatch(cell))
        marks = frozenset(found[1] for cell in clear if (found := _DECIMAL_MARK.fullmatch(cell)))
        padded = [
            (number, [*cells, *[""] * len(headings)]) for number, cells in _without_totals(body) if cells != headings
        ]
        return cls(sheet, headings, padded, marks if sheet.delimiter else frozenset("."))

    def reading(self, table: DataTable, kind: DataKind) -> Reading:
        features = [self._place(name) for name in table.features]
        target = [] if kind == "points" else [self._place(table.target)]
        if len({*features, *target}) < len(features + target):
            raise QuizgenError("a column is named twice among the features and the target. Name each once.")
        complete = [(number, cells) for number, cells in self.body if _is_filled(cells, features + target)]
        incomplete = len(self.body) - len(complete)
        classes = self._classes(complete, target[0], table.classes) if kind == "classes" else {}
        if classes:
            complete = [(number, cells) for number, cells in complete if _class_key(cells[target[0]]) in classes]
        if not complete:
            raise QuizgenError(f"{self.sheet.path} has no row with a value in each of these columns.")
        numeric = features + (target if kind == "curve" else [])
        numbers = [[self._number(number, cells, place) for place in numeric] for number, cells in complete]
        kept = sorted(generator("rows").permutation(len(complete))[:MOST_ROWS])
        if classes:
            keys = [_class_key(cells[target[0]]) for _, cells in complete]
            targets = [float(list(classes).index(keys[index])) for index in kept]
        else:
            targets = [numbers[index][-1] for index in kept] if target else []
        names = {self._place(name): printed for name, printed in table.names.items()}
        dataset = Dataset(
            name=table.name or Path(table.file).stem.replace("_", " "),
            features=tuple(self._printed(place, names) for place in features),
            rows=tuple(tuple(numbers[index][: len(features)]) for index in kept),
            target=self._printed(target[0], names) if kind == "curve" else "",
            targets=tuple(targets),
            classes=tuple(classes.values()),
        )
        return Reading(dataset, incomplete)

    def _place(self, name: str) -> int:
        places = _places(name, self.headings)
        if not places:
            raise QuizgenError(
                f"{self.sheet.path} has no column {name!r}. {suggestion(name, filter(None, self.headings))}"
            )
        if len(places) > 1:
            raise QuizgenError(f"{self.sheet.path} has {len(places)} columns headed {name!r}. Rename or delete one.")
        return places[0]

    def _printed(self, place: int, names: dict[int, str]) -> str:
        heading = cleaned(self.headings[place])
        usual = _UNIT_SUFFIX.sub(r" (\1)", heading.replace("_", " ")) if "_" in heading else heading
        printed = names.get(place, usual)
        if "$" in printed or not 0 < len(printed) <= _LONGEST_NAME:
            raise QuizgenError(
                f"{printed[:60]!r} cannot label an axis, which takes {_LONGEST_NAME} characters and no $. "
                f'Give it another name, as in names = {{ "{heading[:60]}" = "price (USD)" }}.'
            )
        return printed

    def _classes(self, rows: Iterable[tuple[int, list[str]]], place: int, wanted: Sequence[str]) -> dict[str, str]:
        """As they are printed, by a key that ignores their case."""
        found: dict[str, str] = {}
        for _, cells in rows:
            found.setdefault(_class_key(cells[place]), cleaned(cells[place]))
        heading = self.headings[place]
        if unknown := [name for name in wanted if _class_key(name) not in found]:
            raise QuizgenError(f"no row has the class {unknown[0]!r}. {suggestion(unknown[0], found.values())}")
        found = {key: found[key] for key in sorted(map(_class_key, wanted) if wanted else found)}
        if not 2 <= len(found) <= _MOST_CLASSES:
            raise QuizgenError(
                f"this type needs a target of 2 to {_MOST_CLASSES} classes, but {heading!r} has {len(found)} values."
            )
        if odd := [name for name in found.values() if "$" in name or len(name) > _LONGEST_NAME]:
            raise QuizgenError(f"a legend takes {_LONGEST_NAME} characters and no $. Rename the class {odd[0][:60]!r}.")
        return {key: f"{heading} = {name}" if _PLAIN_NUMBER.fullmatch(name) else name for key, name in found.items()}

    def _number(self, row: int, cells: list[str], place: int) -> float:
        cell = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", cells[place]).replace("−", "-")
        mark = self._decimal_mark(cell, row)
        between_thousands = re.escape("." if mark == "," else ",")
        plain = re.sub(rf"(?<=\d){between_thousands}(?=\d{{3}}\b)", "", cell).replace(mark, ".")
        if not _PLAIN_NUMBER.fullmatch(plain) or not abs(float(plain)) < _LARGEST:
            raise self.sheet.error(
                row,
                f"{cells[place][:30]!r} under {self.headings[place]!r} is not a number below 1e12. "
                "Correct or empty the cell. A column of words can only be the target of a classifier.",
            )
        return float(plain)

    def _decimal_mark(self, cell: str, row: int) -> str:
        grouped = _MAYBE_GROUPED.fullmatch(cell)
        if not grouped:
            return "," if cell.rfind(",") > cell.rfind(".") else "."
        if len(self.marks) == 1:
            return min(self.marks)
        if grouped[1] == "." and not self.marks:
            return "."
        raise self.sheet.error(row, f"{cell!r} could have a thousands separator. Write numbers like 1250 and 1.25.")


def _is_filled(cells: Sequence[str], places: Iterable[int]) -> bool:
    return all(cells[place].casefold() not in _MISSING for place in places)


def _without_totals(rows: Rows) -> Rows:
    """A label that stands in several rows is a class, even if it reads like "Mean"."""
    labels = [squashed(next(filter(None, cells), "")) for _, cells in rows]
    totals = {label for label, count in Counter(labels).items() if count == 1 and label in TOTAL}
    return [row for row, label in zip(rows, labels, strict=True) if label not in totals]


def _class_key(cell: str) -> str:
    return unicodedata.normalize("NFKC", cleaned(cell)).casefold().rstrip(".")

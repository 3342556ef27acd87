"""An instructor's own questions, as written in the exam file."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from string import ascii_uppercase
from typing import Any

import attrs
import numpy as np

from quizgen.errors import QuizgenError
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.named_options import as_options, letters_of, refuse_repeats, ticked
from quizgen.exam.file.schema import MOST_DECIMALS, AnswerKeys, PartTable, QuestionTable
from quizgen.exam.file.source import Place, Source
from quizgen.exam.own_numbers.keys import LARGEST_KEY
from quizgen.exam.own_numbers.placeholders import filled
from quizgen.model.answers import (
    MOST_CELLS,
    Answer,
    Choice,
    Lettered,
    Matching,
    Numeric,
    Open,
    Ordering,
    Table,
)
from quizgen.model.question import FIXED_TYPE, Part, Question
from quizgen.numerics.rounding import half_up

_NEEDS = {
    "single": {"options", "answer"},
    "multiple": {"options", "answer"},
    "ordering": {"answer"},
    "matching": {"answer"},
    "numeric": {"answer"},
    "table": {"answer"},
    "open": set(),
}
_FOR_NUMBERS = ("tolerance", "decimals", "symbol", "formula", "name", "slips")
_MAY_HAVE = {
    "single": {"pin", "formula"},
    "multiple": {"pin"},
    "ordering": {"ends"},
    "matching": {"options"},
    "numeric": {*_FOR_NUMBERS, "unit"},
    "table": {*_FOR_NUMBERS, "rows", "columns"},
    "open": {"lines"},
}
_MOST_COLUMNS = 8
_TEX_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_ANSWER_KEYS = set(AnswerKeys.model_fields) - {"solution"}


@attrs.frozen
class FixedReader:
    """Texts keep their placeholders, and are proofread with the `values` of one draw, if the question has variables.

    `results` are what each part's formula gave in that draw.
    """

    source: Source
    assets: Assets
    values: Mapping[str, Any] | None
    results: Sequence[Any]

    def question(self, table: QuestionTable, place: Place) -> Question:
        if table.part and (stray := sorted(table.given() & _ANSWER_KEYS)):
            raise self.source.error((*place, stray[0]), "in a question with parts, this belongs under a part.")
        parts = [
            self._part(part, (*place, "part", index), self.results[index]) for index, part in enumerate(table.part)
        ]
        if not parts:
            parts = [Part("", self._answer(table, place, self.results[0]), basis="instructor")]
        stem = self._text(table.text, *place, "text")
        solution = self._solution(table.solution, self.results[-1], *place, "solution")
        return Question(FIXED_TYPE, "Instructor's question", stem, tuple(parts), solution=solution)

    def pinned(self, table: QuestionTable, question: Question, place: Place) -> dict[int, str]:
        """By the index of each part that has `pin`, the letters that it names."""
        pinned = {}
        tables: list[AnswerKeys] = [*table.part] or [table]
        for index, (keys, part) in enumerate(zip(tables, question.parts, strict=True)):
            if keys.pin is not None and isinstance(part.answer, Lettered):
                part_place = (*place, "part", index) if table.part else place
                with self.source.at(*part_place, "pin"):
                    pinned[index] = letters_of(part.answer.options, keys.pin)
        return pinned

    def _part(self, table: PartTable, place: Place, result: Any) -> Part:
        prompt = self._text(table.prompt, *place, "prompt")
        answer = self._answer(table, place, result)
        solution = self._solution(table.solution, result, *place, "solution")
        return Part(prompt, answer, table.points or 1.0, solution, "instructor")

    def _text(self, text: str, *place: str | int) -> str:
        if comment := _TEX_COMMENT.search(text):
            self.source.note(place, f"students will see the line {comment[0][:60]!r}. Delete it if it is a comment.")
        with self.source.at(*place):
            return self._proofread(text)

    def _solution(self, text: str, result: Any, *place: str | int) -> str:
        """It can also print the key."""
        values = None if self.values is None else {"answer": result if np.ndim(result) else "1", **self.values}
        return attrs.evolve(self, values=values)._text(text, *place)

    def _proofread(self, text: str) -> str:
        self.assets.proofread(text if self.values is None else filled(text, self.values))
        return text.strip()

    def _check_keys(self, keys: AnswerKeys, place: Place) -> None:
        """All that its kind needs, and no others."""
        if keys.kind is None:
            raise self.source.error(place, f"'kind' is missing. Set it to one of {', '.join(_NEEDS)}.")
        given = keys.given() & _ANSWER_KEYS - {"kind"}
        if {"answer", "formula"} <= given:
            raise self.source.error((*place, "formula"), "give either an answer or a formula, and not both.")
        if missing := sorted(_NEEDS[keys.kind] - given - ({"answer"} if keys.formula else set())):
            raise self.source.error(place, f"kind {keys.kind!r} needs {missing[0]!r}. Add it.")
        if stray := sorted(given - _NEEDS[keys.kind] - _MAY_HAVE[keys.kind]):
            fix = "Put a model answer in 'solution'." if keys.kind == "open" else "Remove it."
            raise self.source.error((*place, stray[0]), f"{stray[0]!r} does not go with kind {keys.kind!r}. {fix}")

    def _answer(self, keys: AnswerKeys, place: Place, result: Any) -> Answer:
        self._check_keys(keys, place)
        with self.source.at(*place, "options"):
            listed = self._texts(keys.options or [], "options")
            if keys.kind != "matching":  # its options may repeat those of the pairs
                refuse_repeats(listed)
        for why in keys.slips:
            self._solution(why, result, *place, "slips")
        if keys.symbol:
            self._text(f"${keys.symbol.strip('$')}$", *place, "symbol")
        if keys.formula and keys.kind != "single" and keys.decimals is None:
            raise self.source.error(
                (*place, "formula"), "say how to round the key. Add decimals = 2, or 0 for a whole number."
            )
        with self.source.at(*place, "formula" if keys.formula else "answer"):
            match keys.kind:
                case "single" if keys.formula:
                    return Choice(as_options(listed), "A")
                case "single" | "multiple":
                    return ticked(keys.kind, as_options(listed), keys.answer)
                case "ordering":
                    items = as_options(self._texts(keys.answer, "the items, in the right order,"))
                    first, last = map(self._proofread, keys.ends)
                    return Ordering(items, ascii_uppercase[: len(items)], (first, last))
                case "matching":
                    return self._matching(keys.answer, listed)
                case "numeric":
                    self.assets.setter.plain(keys.unit)
                    if "\\" in keys.unit:
                        self.source.note((*place, "unit"), "a unit is plain text. Type its letters, as in µs.")
                    return attrs.evolve(_numbers(keys, [keys.answer])[0], unit=keys.unit, symbol=keys.symbol.strip("$"))
                case "table":
                    return self._table(keys, np.array(result if keys.formula else keys.answer, dtype=object))
        return Open(keys.lines)

    def _table(self, keys: AnswerKeys, entries: Any) -> Table:
        is_even = entries.ndim in (1, 2) and not any(isinstance(entry, list) for entry in entries.flat)
        if not is_even or not 2 <= entries.size <= MOST_CELLS:
            raise QuizgenError(
                f"a table needs 2 to {MOST_CELLS} numbers, as in [1, 2] or in equal rows, [[1, 2], [3, 4]]."
            )
        if entries.ndim == 1:
            is_a_column = len(keys.rows) > 1
            entries = entries.reshape((-1, 1) if is_a_column else (1, -1))
        height, width = entries.shape
        if len(keys.rows) not in (0, height) or len(keys.columns) not in (0, width):
            raise QuizgenError(f"the table is {height} × {width}. Give a heading to each row or column, or to none.")
        if width > _MOST_COLUMNS:
            raise QuizgenError(f"{_MOST_COLUMNS} columns fit on the page. Use more rows.")
        rows = tuple(map(self._proofread, keys.rows))
        columns = tuple(map(self._proofread, keys.columns))
        return Table(tuple(_numbers(keys, list(entries.flat))), width, rows, columns, keys.symbol.strip("$"))

    def _texts(self, values: Any, what: str) -> list[str]:
        if not isinstance(values, list) or not all(isinstance(value, str | int | float) for value in values):
            raise QuizgenError(f'write {what} as a list, such as ["first", "second"].')
        return [self._proofread(str(value)) for value in values]

    def _matching(self, pairs: Any, extra: list[str]) -> Matching:
        if not isinstance(pairs, dict) or not 2 <= len(pairs) <= len(ascii_uppercase):
            raise QuizgenError(
                'write 2 to 26 pairs as a table, such as { "item" = "its option", "other" = "another" }.'
            )
        items = self._texts(list(pairs), "items")
        right = self._texts(list(pairs.values()), "options")
        texts = sorted({*right, *extra})
        options = as_options(texts)
        return Matching(options, "".join(ascii_uppercase[texts.index(text)] for text in right), tuple(items))


def _numbers(keys: AnswerKeys, written: Sequence[Any]) -> list[Numeric]:
    """Those of a formula get their keys with each draw. Their steps may be rounded, so they are given more room."""
    if keys.formula:
        written = [0] * len(written)
    if not all(type(number) in (int, float) and abs(number) < LARGEST_KEY for number in written):
        raise QuizgenError("write a number below 1e12 without quotes, such as 0.75. To calculate it, use 'formula'.")
    longest = max(-int(Decimal(repr(number)).as_tuple().exponent) for number in written)
    decimals = min(max(0, longest), MOST_DECIMALS) if keys.decimals is None else keys.decimals
    if keys.decimals is None and any(written) and not any(half_up(number, decimals) for number in written):
        raise QuizgenError(f"it is 0 to {MOST_DECIMALS} decimals, so 0 would earn the points. Ask in a smaller unit.")
    tolerance = keys.tolerance
    if tolerance is None:
        units = 1 if keys.formula else 0.5  # in the last decimal
        tolerance = float(Decimal(units).scaleb(-decimals)) if decimals else 0.0
    return [Numeric(half_up(number, decimals), tolerance, decimals) for number in written]

"""One part of an own question, as the editor's fields hold it and as the exam file does."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

import attrs
from werkzeug.datastructures import MultiDict

from quizgen.studio.composing import words
from quizgen.studio.composing.controls import listed, number, typed, whole_number
from quizgen.studio.problems import FieldError

_ROWS_AT_FIRST = 3
_LISTS = ("options", "items", "matches")
_TICKS = ("right", "pinned")
_PLAIN = ("prompt", "solution", "formula", "name", "unit", "symbol", "decimals", "tolerance", "lines")
# By kind, the field that holds the answer.
ANSWER_FIELDS = {"ordering": "order", "matching": "items", "numeric": "value", "table": "cells", "open": "lines"}


@attrs.define
class PartFields:
    """It has the fields of every kind, so that trying another kind loses nothing.

    `origin` is the part's index in the file, if it is there. `right` and `pinned` hold indices of `options`.
    """

    origin: str = ""
    kind: str = "single"
    prompt: str = ""
    points: str = "1"
    solution: str = ""
    options: list[str] = attrs.field(factory=lambda: [""] * _ROWS_AT_FIRST)
    right: list[int] = attrs.field(factory=list)
    pinned: list[int] = attrs.field(factory=list)
    order: str = ""
    first: str = ""
    last: str = ""
    items: list[str] = attrs.field(factory=lambda: [""] * _ROWS_AT_FIRST)
    matches: list[str] = attrs.field(factory=lambda: [""] * _ROWS_AT_FIRST)
    extra: str = ""
    value: str = ""
    cells: str = ""
    rows: str = ""
    columns: str = ""
    formula: str = ""
    name: str = ""
    unit: str = ""
    symbol: str = ""
    decimals: str = ""
    tolerance: str = ""
    lines: str = ""

    @classmethod
    def sent(cls, form: "MultiDict[str, str]", prefix: str) -> "PartFields":
        values: dict[str, Any] = {name: typed(form.get(prefix + name, "")) for name in attrs.fields_dict(cls)}
        values |= {name: list(map(typed, form.getlist(prefix + name))) for name in _LISTS}
        values |= {name: form.getlist(prefix + name, int) for name in _TICKS}
        if values["kind"] not in words.KINDS:
            raise FieldError(f"{prefix}kind", "Choose a kind of answer.")
        return cls(**values)

    @classmethod
    def of(cls, keys: Mapping[str, Any], origin: int, points: float) -> "PartFields":
        """`keys` have passed the loader."""
        plain: dict[str, Any] = {name: _text(keys.get(name, "")) for name in _PLAIN}
        part = cls(str(origin), keys["kind"].strip().lower(), points=f"{points:g}", **plain)
        answer = keys.get("answer")
        match part.kind:
            case "single" | "multiple":
                part.options = list(map(_text, keys["options"]))
                part.right = _indices(answer, part.options)
                part.pinned = _indices(keys.get("pin"), part.options)
            case "ordering":
                part.order = _lines(answer)
                part.first, part.last = map(_text, keys.get("ends", ["", ""]))
            case "matching":
                part.items = list(map(_text, keys["answer"]))
                part.matches = list(map(_text, keys["answer"].values()))
                part.extra = _lines(keys.get("options"))
            case "numeric":
                part.value = _lines(answer)
            case "table":
                rows = answer if answer and isinstance(answer[0], list) else [listed(answer)]
                is_a_column = len(rows) == 1 and len(listed(keys.get("rows"))) > 1
                part.cells = _lines(rows[0] if is_a_column else ["  ".join(map(str, row)) for row in rows])
                part.rows = _lines(keys.get("rows"))
                part.columns = _lines(keys.get("columns"))
        return part

    def file_keys(self, prefix: str) -> dict[str, Any]:
        """Those of the exam file. A mistake is blamed on the field whose name starts with `prefix`."""
        return {"prompt": self.prompt, **self._answer_keys(prefix), "solution": self.solution or None}

    def _answer_keys(self, prefix: str) -> dict[str, Any]:
        keys: dict[str, Any]
        match self.kind:
            case "single" | "multiple":
                keys = self._choices(prefix)
            case "ordering":
                if len(lines_of(self.order)) < 2:
                    raise FieldError(f"{prefix}order", "Write at least two items, each on its own line.")
                ends = [self.first, self.last]
                keys = {"answer": lines_of(self.order), "ends": ends if any(ends) else None}
            case "matching":
                keys = {"answer": self._pairs(prefix), "options": lines_of(self.extra)}
            case "numeric" | "table":
                keys = self._numbers(prefix)
            case _:
                keys = {"lines": whole_number(self.lines, f"{prefix}lines") if self.lines else None}
        return {"kind": self.kind} | {key: value for key, value in keys.items() if value not in (None, "", [])}

    def _choices(self, prefix: str) -> dict[str, Any]:
        kept = [index for index, text in enumerate(self.options) if text]
        if not 2 <= len(kept) <= len(ascii_uppercase):
            raise FieldError(f"{prefix}options", "Write at least two options, and at most 26.")

        def named(indices: list[int]) -> list[str]:
            """An option that is one letter long could be taken for another's letter."""
            texts = {index: self.options[index] for index in kept if index in indices}
            return [ascii_uppercase[kept.index(index)] if _is_letter(text) else text for index, text in texts.items()]

        keys: dict[str, Any] = {"options": [self.options[index] for index in kept]}
        right = named(self.right)
        if self.kind == "single" and self.formula:
            return keys | {"formula": self.formula, "pin": named(self.pinned)}
        if not right:
            raise FieldError(f"{prefix}options", "Mark which option is right.")
        return keys | {
            "answer": right[0] if self.kind == "single" and len(right) == 1 else right,
            "pin": named(self.pinned),
        }

    def _pairs(self, prefix: str) -> dict[str, str]:
        pairs = [pair for pair in zip(self.items, self.matches, strict=False) if any(pair)]
        if len(pairs) < 2 or not all(map(all, pairs)):
            raise FieldError(f"{prefix}items", "Write at least two pairs, and fill in both sides of each.")
        if len(dict(pairs)) < len(pairs):
            raise FieldError(f"{prefix}items", "Two items are the same. Make each one different.")
        return dict(pairs)

    def _numbers(self, prefix: str) -> dict[str, Any]:
        is_table = self.kind == "table"
        keys: dict[str, Any] = {"formula": self.formula}
        decimals = None
        if not self.formula:
            field = prefix + ANSWER_FIELDS[self.kind]
            written = self._written_numbers(field)
            rows = [[number(cell, field) for cell in row] for row in written]
            if len({len(row) for row in rows}) > 1:
                raise FieldError(field, "Give each row the same number of entries.")
            keys["answer"] = rows if is_table else rows[0][0]
            decimals = _decimals_lost([cell for row in written for cell in row])
        keys["decimals"] = whole_number(self.decimals, f"{prefix}decimals") if self.decimals else decimals
        if self.formula and keys["decimals"] is None:
            raise FieldError(f"{prefix}decimals", "Say to how many decimals the formula's result is rounded.")
        keys["tolerance"] = number(self.tolerance, f"{prefix}tolerance") if self.tolerance else None
        keys |= {"symbol": self.symbol, "name": self.name}
        if is_table:
            return keys | {"rows": lines_of(self.rows), "columns": lines_of(self.columns)}
        return keys | {"unit": self.unit}

    def _written_numbers(self, field: str) -> list[list[str]]:
        """By row. A comma parts two numbers only if a space follows it."""
        if self.kind == "table":
            rows = [line.replace(";", " ").replace(", ", " ").split() for line in lines_of(self.cells)]
        else:
            rows = [lines_of(self.value)]
        if not rows or not rows[0]:
            raise FieldError(field, "Write the right answer.")
        if self.kind == "table" and all(len(row) == 1 for row in rows) and "," in self.cells:
            raise FieldError(field, "Put spaces between the entries of a row. In a single column, write 0.5 for 0,5.")
        return rows


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _text(value: Any) -> str:
    return typed(str(value))


def _lines(values: Any) -> str:
    return "\n".join(" ".join(str(value).split()) for value in listed(values))


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.upper() in ascii_uppercase


def _indices(named: Any, options: list[str]) -> list[int]:
    texts = map(_text, listed(named))
    return sorted(options.index(text) if text in options else ascii_uppercase.index(text.upper()) for text in texts)


def _decimals_lost(written: list[str]) -> int | None:
    """Someone who types 0.50 means two decimals, and the file would keep only 0.5."""
    fractions = [found[1] for text in written if (found := re.search(r"[.,]([0-9]+)$", text))]
    longest = max(fractions, key=lambda digits: (len(digits), not digits.endswith("0")), default="")
    return len(longest) if longest.endswith("0") else None

"""An instructor's own questions, as written in the exam file."""

import re
from decimal import Decimal
from string import ascii_uppercase
from typing import Any

import attrs

from quizgen.errors import QuizgenError, suggestion
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.schema import AnswerKeys, QuestionTable
from quizgen.exam.file.source import Place, Source
from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Option, Ordering
from quizgen.model.question import FIXED_TYPE, Part, Question
from quizgen.numerics.rounding import half_up

_NEEDS = {
    "single": {"options", "answer"},
    "multiple": {"options", "answer"},
    "ordering": {"answer"},
    "matching": {"answer"},
    "numeric": {"answer"},
    "open": set(),
}
_MAY_HAVE = {
    "single": {"pin"},
    "multiple": {"pin"},
    "ordering": {"ends"},
    "matching": {"options"},
    "numeric": {"tolerance", "decimals", "unit"},
    "open": {"lines"},
}
_TEX_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_ANSWER_KEYS = set(AnswerKeys.model_fields) - {"points", "solution"}


@attrs.frozen
class FixedReader:
    source: Source
    assets: Assets

    def question(self, table: QuestionTable, place: Place) -> Question:
        if table.part and (stray := sorted(table.given() & _ANSWER_KEYS)):
            raise self.source.error((*place, stray[0]), "in a question with parts, this belongs under a part.")
        parts = [
            Part(
                self._text(part.prompt, *place, "part", index, "prompt"),
                self._answer(part, (*place, "part", index)),
                part.points or 1.0,
                self._text(part.solution, *place, "part", index, "solution"),
                "instructor",
            )
            for index, part in enumerate(table.part)
        ] or [Part("", self._answer(table, place), basis="instructor")]
        stem, solution = self._text(table.text, *place, "text"), self._text(table.solution, *place, "solution")
        return Question(FIXED_TYPE, "Instructor's question", stem, tuple(parts), solution=solution)

    def pinned(self, table: QuestionTable, question: Question, place: Place) -> dict[int, str]:
        """By the index of each part that has `pin`, the letters that it names."""
        pinned = {}
        tables: list[AnswerKeys] = [*table.part] or [table]
        for index, (keys, part) in enumerate(zip(tables, question.parts, strict=True)):
            if keys.pin is not None and isinstance(part.answer, Lettered):
                part_place = (*place, "part", index) if table.part else place
                with self.source.at(*part_place, "pin"):
                    pinned[index] = _letters(part.answer.options, keys.pin)
        return pinned

    def _text(self, text: str, *place: str | int) -> str:
        if comment := _TEX_COMMENT.search(text):
            self.source.note(place, f"students will see the line {comment[0][:60]!r}. Delete it if it is a comment.")
        with self.source.at(*place):
            return self.assets.proofread(text)

    def _answer(self, keys: AnswerKeys, place: Place) -> Answer:
        if keys.kind is None:
            raise self.source.error(place, f"'kind' is missing. Set it to one of {', '.join(_NEEDS)}.")
        given = keys.given() & _ANSWER_KEYS - {"kind"}
        if missing := sorted(_NEEDS[keys.kind] - given):
            raise self.source.error(place, f"kind {keys.kind!r} needs {missing[0]!r}. Add it.")
        if stray := sorted(given - _NEEDS[keys.kind] - _MAY_HAVE.get(keys.kind, set())):
            fix = "Put a model answer in 'solution'." if keys.kind == "open" else "Remove it."
            raise self.source.error((*place, stray[0]), f"{stray[0]!r} does not go with kind {keys.kind!r}. {fix}")
        with self.source.at(*place, "options"):
            listed = self._texts(keys.options or [], "options")
            if keys.kind != "matching":  # its options may repeat those of the pairs
                _refuse_repeats(listed)
        with self.source.at(*place, "answer"):
            match keys.kind:
                case "single" | "multiple":
                    return _ticked(keys.kind, _options(listed), keys.answer)
                case "ordering":
                    items = _options(self._texts(keys.answer, "the items, in the right order,"))
                    first, last = map(self.assets.proofread, keys.ends)
                    return Ordering(items, ascii_uppercase[: len(items)], (first, last))
                case "matching":
                    return self._matching(keys.answer, listed)
                case "numeric":
                    self.assets.setter.plain(keys.unit)
                    if "\\" in keys.unit:
                        self.source.note((*place, "unit"), "a unit is plain text. Type its letters, as in µs.")
                    return _numeric(keys)
        return Open(keys.lines)

    def _texts(self, values: Any, what: str) -> list[str]:
        if not isinstance(values, list) or not all(isinstance(value, str | int | float) for value in values):
            raise QuizgenError(f'write {what} as a list, such as ["first", "second"].')
        return [self.assets.proofread(str(value)) for value in values]

    def _matching(self, pairs: Any, extra: list[str]) -> Matching:
        if not isinstance(pairs, dict) or not 2 <= len(pairs) <= len(ascii_uppercase):
            raise QuizgenError(
                'write 2 to 26 pairs as a table, such as { "item" = "its option", "other" = "another" }.'
            )
        items, right = self._texts(list(pairs), "items"), self._texts(list(pairs.values()), "options")
        texts = sorted({*right, *extra})
        options = _options(texts)
        return Matching(options, "".join(ascii_uppercase[texts.index(text)] for text in right), tuple(items))


def _options(texts: list[str]) -> tuple[Option, ...]:
    if not 2 <= len(texts) <= len(ascii_uppercase):
        raise QuizgenError(f"there must be 2 to 26 options, not {len(texts)}.")
    _refuse_repeats(texts)
    return tuple(map(Option, texts))


def _refuse_repeats(texts: list[str]) -> None:
    seen = set()
    for text in texts:
        spelt = " ".join(text.split())
        if not text or spelt in seen:
            raise QuizgenError(
                f"the option {text!r} is empty or appears twice. Make each one different, in more than its spaces."
            )
        seen.add(spelt)


def _ticked(kind: str, options: tuple[Option, ...], answer: Any) -> Choice | Multiple:
    key = _letters(options, answer)
    if kind == "single" and len(key) != 1:
        raise QuizgenError("kind 'single' takes one answer. For several, use kind 'multiple'.")
    if not key:
        raise QuizgenError("at least one option must be right. List it.")
    return Choice(options, key) if kind == "single" else Multiple(options, key)


def _letters(options: tuple[Option, ...], named: Any) -> str:
    """`named` is one option or a list of them."""
    listed = named if isinstance(named, list) else [named]
    return "".join(sorted({_letter(options, str(each).strip()) for each in listed}))


def _letter(options: tuple[Option, ...], answer: str) -> str:
    """An answer is an option's text or its letter. If it could be either, guessing might give a wrong key."""
    texts = [option.text for option in options]
    letters = list(ascii_uppercase[: len(texts)])
    readings = {
        letter for letter, text in zip(letters, texts, strict=True) if answer == text or answer.upper() == letter
    }
    if len(readings) > 1:
        raise QuizgenError(
            f"{answer!r} is one option's text and another's letter. Reword that option, as in '${answer}$'."
        )
    if not readings and re.fullmatch(r"[A-Za-z]([,; ]+(and )?[A-Za-z])+", answer):
        raise QuizgenError('write several answers as a list, such as ["A", "C"].')
    if not readings:
        raise QuizgenError(
            f"{answer!r} is neither an option's text nor its letter. {suggestion(answer, [*texts, *letters])}"
        )
    return readings.pop()


def _numeric(keys: AnswerKeys) -> Numeric:
    if isinstance(keys.answer, bool) or not isinstance(keys.answer, int | float) or not abs(keys.answer) < 1e12:
        raise QuizgenError("write a number below 1e12 without quotes, such as 0.75.")
    written = max(0, -int(Decimal(repr(keys.answer)).as_tuple().exponent))
    decimals = min(written, 10) if keys.decimals is None else keys.decimals
    tolerance = keys.tolerance
    if tolerance is None:
        tolerance = round(0.5 * 10.0**-decimals, 12) if decimals else 0.0
    return Numeric(half_up(keys.answer, decimals), tolerance, decimals, unit=keys.unit)

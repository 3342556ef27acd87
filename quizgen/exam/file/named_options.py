"""The options of an instructor's own question, and which of them an answer names."""

import re
from string import ascii_uppercase
from typing import Any

from quizgen.errors import QuizgenError, suggestion
from quizgen.model.answers import Choice, Multiple, Option


def as_options(texts: list[str]) -> tuple[Option, ...]:
    if not 2 <= len(texts) <= len(ascii_uppercase):
        raise QuizgenError(f"there must be 2 to 26 options, not {len(texts)}.")
    refuse_repeats(texts)
    return tuple(map(Option, texts))


def refuse_repeats(texts: list[str]) -> None:
    seen = set()
    for text in texts:
        spelt = " ".join(text.split())
        if not text or spelt in seen:
            raise QuizgenError(
                f"the option {text!r} is empty or appears twice. Make each one different, in more than its spaces."
            )
        seen.add(spelt)


def ticked(kind: str, options: tuple[Option, ...], answer: Any) -> Choice | Multiple:
    key = letters_of(options, answer)
    if kind == "single" and len(key) != 1:
        raise QuizgenError("kind 'single' takes one answer. For several, use kind 'multiple'.")
    if not key:
        raise QuizgenError("at least one option must be right. List it.")
    return Choice(options, key) if kind == "single" else Multiple(options, key)


def letters_of(options: tuple[Option, ...], named: Any) -> str:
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

"""The text that a student gets, and the checks that it shows all that the verifier will get."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from quizgen.engine import wording
from quizgen.engine.authoring import Draft, QuestionType
from quizgen.errors import QuizgenError
from quizgen.model.exam import Wording

_UNSIGNED_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def stem_and_prompts(
    question_type: QuestionType, draft: Draft, replaced: Wording, values: Mapping[str, Any]
) -> list[str]:
    own = [question_type.stem, *(ask.prompt for ask in draft.parts)]
    texts = [wording.render(template, values) for template in own]
    for name, value in draft.given.items():
        if not all(map(wording.is_exact, _numbers(value))):
            raise ValueError(f"{name!r} is printed, so round it to {wording.EXACT_DECIMALS} decimals or fewer")
    if omission := _omission(draft.given, own, texts):
        raise ValueError(f"{omission}; print all of it as it is, or move it to work")
    new = [replaced.stem, *replaced.parts]
    if len(new) > len(own):
        raise QuizgenError(f"{question_type.id}: the wording replaces more parts than the {len(own) - 1} it has.")
    for index, template in enumerate(new):
        if template:
            own[index], texts[index] = template, render_replacement(question_type, template, values)
    if any(new) and (omission := _omission(draft.given, own, texts)):
        raise QuizgenError(f"{question_type.id}: in the replaced wording, {omission}. Students need it.")
    return texts


def render_replacement(question_type: QuestionType, template: str, values: Mapping[str, Any]) -> str:
    """A mistake here is the instructor's, not the author's."""
    try:
        return wording.render(template, values)
    except wording.WordingError as error:
        raise QuizgenError(f"{question_type.id}, replaced wording: {error}") from error


def _omission(given: Mapping[str, Any], templates: list[str], texts: list[str]) -> str:
    if unprinted := set(given).difference(*map(wording.names_used, templates)):
        return f"{min(unprinted)!r} is given but never printed"
    # A term's coefficient goes without saying if it is 0 or 1.
    printed = {0.0, 1.0, *map(float, _UNSIGNED_NUMBER.findall(" ".join(texts)))}
    for name, value in given.items():
        if isinstance(value, int | np.integer):
            continue  # it may choose a word, as in shapes[group]
        for number in _numbers(value):
            if round(abs(number), wording.EXACT_DECIMALS) not in printed:
                return f"{name!r} holds {wording.number(number)}, which is rounded or left out"
    return ""


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, Mapping | list | tuple | np.ndarray):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _numbers(inner)
    elif isinstance(value, int | float | np.number):
        yield float(value)

"""The text that a student gets, and the checks that it shows all that the verifier will get."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import jinja2
import numpy as np

from quizgen.engine import wording
from quizgen.engine.authoring import Draft, QuestionType
from quizgen.errors import QuizgenError
from quizgen.model.exam import Wording

_UNSIGNED_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def stem_and_prompts(question_type: QuestionType, draft: Draft, values: Mapping[str, Any]) -> list[str]:
    own = templates_of(question_type, draft)
    texts = [wording.render(template, values) for template in own]
    for name, value in draft.given.items():
        if not all(map(wording.is_exact, _numbers(value))):
            raise ValueError(f"{name!r} is printed, so round it to {wording.EXACT_DECIMALS} decimals or fewer")
    if omission := _omission(draft.given, own, texts):
        raise ValueError(f"{omission}; print all of it as it is, or move it to work")
    return texts


def reworded(question_type: QuestionType, draft: Draft, replaced: Wording, values: Mapping[str, Any]) -> list[str]:
    """The stem and the prompts, with the instructor's replacements."""
    if len(replaced.parts) > len(draft.parts):
        raise QuizgenError(f"{question_type.id}: the wording replaces more parts than the {len(draft.parts)} it has.")
    templates = templates_of(question_type, draft)
    for index, template in replaced.replacements().items():
        templates[index] = template
    texts = [render_replacement(question_type, template, values) for template in templates]
    if omission := _omission(draft.given, templates, texts):
        raise QuizgenError(
            f"{question_type.id}: in the replaced wording, {omission}. Students need it: "
            "write {{ name }} for a value."
        )
    return texts


def templates_of(question_type: QuestionType, draft: Draft) -> list[str]:
    return [question_type.stem, *(ask.prompt for ask in draft.parts)]


def render_replacement(question_type: QuestionType, template: str, values: Mapping[str, Any]) -> str:
    """A mistake here is the instructor's, not the author's."""
    try:
        return wording.render(template, values)
    except wording.WordingError as error:
        raise QuizgenError(f"{question_type.id}, replaced wording: {_plain_cause(error, values)}") from error


def _plain_cause(error: wording.WordingError, values: Mapping[str, Any]) -> str:
    """Jinja's own messages are for programmers."""
    known = ", ".join(sorted(values))
    match error.__cause__:
        case None:
            return str(error)
        case jinja2.TemplateSyntaxError():
            return (
                f"line {error.line} of the text has a broken placeholder. Write one as {{{{ name }}}} or "
                "{{ name | filter }}, and put a space between two opening braces in TeX."
            )
    if unknown := sorted(wording.names_used(error.source) - set(values)):
        return f"there is no value called {unknown[0]!r}. The text can use: {known}."
    return f"a placeholder cannot be filled in. Lists need a filter such as listing, vec or table. It can use: {known}."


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

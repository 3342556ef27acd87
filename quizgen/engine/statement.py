"""Check that a student is shown all that the verifier is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from quizgen.engine import filters, wording
from quizgen.engine.lookup import Lookup
from quizgen.engine.messages import Message, messages_in
from quizgen.engine.texts import handout_texts
from quizgen.model.question import Question

_UNSIGNED_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def check_statement(given: Mapping[str, Any], script: Question, question: Question, lookup: Lookup) -> None:
    """`question` is `script` as `lookup` fills it in."""
    asking = asking_messages(given, script)
    for name, value in _printed_values(given, asking):
        if not all(map(filters.is_exact, _numbers(value))):
            raise ValueError(f"{name!r} is printed, so round it to {filters.EXACT_DECIMALS} decimals or fewer")
    if found := omission(given, asking, question, lookup) or _altered_whole_number(given, asking, question):
        raise ValueError(f"{found}; print all of it as it is, or move it to work")


def _altered_whole_number(given: Mapping[str, Any], asking: Sequence[Message], question: Question) -> str:
    """Such as an R that is printed only as {{ R * R }}. A type without messages was released without this check."""
    if not all(message.id for message in asking):
        return ""
    unaltered = {name for message in asking for name in wording.names_outside_arithmetic(message.template)}
    for name, value in given.items():
        is_altered = isinstance(value, int | np.integer) and name not in unaltered
        if is_altered and abs(value) not in _printed_numbers(question):
            return f"{name!r} is {value}, which is never printed"
    return ""


def asking_messages(given: Mapping[str, Any], script: Question) -> list[Message]:
    """Every message of the handout."""
    return list(messages_in([*handout_texts(script), *given.values()]))


def omission(given: Mapping[str, Any], asking: Sequence[Message], question: Question, lookup: Lookup) -> str:
    """What the handout leaves out, if anything."""
    not_in_any = set(given)
    not_in_its_own: set[str] = set()
    for message in asking:
        names = wording.names_used(lookup.template(message))
        not_in_any -= names
        not_in_its_own |= set(message.values) - names
    if unprinted := not_in_any | not_in_its_own:
        return f"{min(unprinted)!r} is given but never printed"
    printed = _printed_numbers(question)
    for name, value in _printed_values(given, asking):
        if isinstance(value, int | np.integer):
            continue  # it may choose a word, as in shapes[group]
        for number in _numbers(value):
            if round(abs(number), filters.EXACT_DECIMALS) not in printed:
                return f"{name!r} holds {filters.number(number)}, which is rounded or left out"
    return ""


def _printed_numbers(question: Question) -> set[float]:
    # A term's coefficient goes without saying if it is 0 or 1.
    return {0.0, 1.0, *map(float, _UNSIGNED_NUMBER.findall(" ".join(handout_texts(question))))}


def is_printed(name: str, value: Any, asking: Sequence[Message], question: Question, lookup: Lookup) -> bool:
    """For one value of `given`."""
    return not omission({name: value}, asking, question, lookup)


def _printed_values(given: Mapping[str, Any], asking: Sequence[Message]) -> Iterator[tuple[str, Any]]:
    yield from given.items()
    for message in asking:
        yield from message.values.items()


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, Mapping | list | tuple | np.ndarray):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _numbers(inner)
    elif isinstance(value, int | float | np.number):
        yield float(value)

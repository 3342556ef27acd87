"""From the values marked in each row of a field to the answer as key.csv would spell it."""

from collections.abc import Mapping

from quizgen.model.answer_sheet import SIGN, Field
from quizgen.model.answers import Choice, Multiple, Numeric, Ordering
from quizgen.model.results import NO_ANSWER

_EMPTY = "_"


def spelt(field: Field, marked: Mapping[int, str]) -> tuple[str, str]:
    """The answer, or as much of one as there is; and what is wrong with it."""
    if not any(marked.values()):
        return NO_ANSWER, ""
    if isinstance(field.answer, Multiple):
        return "".join(sorted(marked[0])), ""
    groups = sorted({line.group for line in field.lines} - {SIGN})
    chosen = [marked.get(group, "") for group in groups]
    rows = "".join(values if len(values) == 1 else _EMPTY for values in chosen)
    if isinstance(field.answer, Numeric):
        answer, fault = _number(marked.get(SIGN, ""), rows, field.answer.decimals)
    else:
        answer, fault = _letters(field, rows)
    if any(len(values) > 1 for values in chosen):
        has_no_reading = field.answer is None or isinstance(field.answer, Choice | Numeric)
        reading = "" if has_no_reading else answer
        return reading, "Two boxes are marked where one is expected."
    return answer, fault


def _number(sign: str, rows: str, decimals: int) -> tuple[str, str]:
    point = len(rows) - decimals
    whole = rows[:point].lstrip(_EMPTY)
    fraction = rows[point:].rstrip(_EMPTY)
    if not whole + fraction:
        return "", "The sign is marked, but no digit."
    number = sign + str(int(whole.replace(_EMPTY, "0") or 0))
    if fraction:
        number += "." + fraction.replace(_EMPTY, "0")
    if _EMPTY in whole + fraction:
        return number, "A digit is missing from the number."
    return number, ""


def _letters(field: Field, rows: str) -> tuple[str, str]:
    given = rows.rstrip(_EMPTY) if field.answer is None else rows
    if _EMPTY in given:
        reading = "" if field.answer is None else given
        return reading, "A row has no mark."
    if isinstance(field.answer, Ordering) and len(set(given)) < len(given):
        once = "".join(letter if given.count(letter) == 1 else _EMPTY for letter in given)
        return once, "A letter is used twice."
    return given, ""

"""Read what a variable of an instructor's own question may be: a range, a list, or a vector of those."""

import re
from decimal import Decimal
from typing import Any

import attrs
import numpy as np

from quizgen.errors import QuizgenError
from quizgen.model.answers import MOST_CELLS
from quizgen.model.own import Variable

_MOST_DECIMALS = 4  # a placeholder prints no more without rounding
_LARGEST = 1e12
_NUMBER = r"[+-]?\d{1,12}(?:\.\d{1,9})?"
_RANGE = re.compile(rf"\s*({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s+step\s+({_NUMBER}))?\s*")
_HOW = (
    'Write a range such as "20..60" or "0.1..0.9 step 0.2", a list such as [2, 5, 10], or { each = "-3..3", size = 2 }.'
)


def variable_from(written: Any) -> Variable:
    if isinstance(written, dict) and set(written) == {"each", "size"}:
        entry = variable_from(written["each"])
        if entry.shape or not all(map(_is_number, entry.choices)):
            raise QuizgenError("the entries of a vector must be numbers.")
        return attrs.evolve(entry, shape=_shape(written["size"]))
    if isinstance(written, str):
        return _range(written)
    choices = written if isinstance(written, list) else [written]
    if not choices or not all(isinstance(each, str) or _is_numeric(each) for each in choices):
        raise QuizgenError(f"cannot read this. {_HOW} Numbers may have {_MOST_DECIMALS} decimals.")
    if len({(isinstance(each, str), np.shape(each)) for each in choices}) > 1:
        raise QuizgenError("list only numbers, only texts, or only vectors of one size.")
    return Variable(tuple(choices))


def _range(written: str) -> Variable:
    found = _RANGE.fullmatch(written.replace("−", "-"))
    if not found:
        raise QuizgenError(f"cannot read {written[:40]!r}. {_HOW}")
    numbers = [Decimal(text) for text in found.groups() if text]
    decimals = max(-int(number.as_tuple().exponent) for number in numbers)
    low, high = numbers[:2]
    step = numbers[2] if found[3] else Decimal(1).scaleb(-decimals)
    if decimals > _MOST_DECIMALS:
        raise QuizgenError(f"a variable may have {_MOST_DECIMALS} decimals. Use a larger unit.")
    if low > high or step <= 0:
        raise QuizgenError(f"{written!r} holds no number. Write the smaller end first, and a step above 0.")
    return Variable(start=float(low), step=float(step), count=int((high - low) / step) + 1)


def _shape(size: Any) -> tuple[int, ...]:
    shape = tuple(size) if isinstance(size, list) else (size,)
    if (
        len(shape) not in (1, 2)
        or not all(type(side) is int and 0 < side <= MOST_CELLS for side in shape)
        or np.prod(shape) > MOST_CELLS
    ):
        raise QuizgenError(
            f"size is a length such as 3, or rows and columns such as [2, 2], with {MOST_CELLS} entries at most."
        )
    return shape


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST and round(value, _MOST_DECIMALS) == value


def _is_numeric(value: Any) -> bool:
    """A number, a vector or a matrix."""
    entries = np.array(value, dtype=object)
    return entries.ndim <= 2 and 0 < entries.size <= MOST_CELLS and all(map(_is_number, entries.flat))

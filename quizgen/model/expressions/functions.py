"""What a formula can call. Arithmetic works on vectors and matrices entry by entry."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from quizgen.errors import QuizgenError
from quizgen.model.expressions.scalars import Term, Undefined, Untraceable, step

MOST_ENTRIES = 100
_LARGEST_COUNT = 170  # whose factorial is still a float
_TINY = 1e-90
_COMPARED_DIGITS = 12  # so that 0.1 + 0.2 == 0.3


def _array(value: Any) -> Any:
    return np.asarray(value, dtype=object)


def lifted(name: str) -> Callable[..., Any]:
    return partial(_entrywise, partial(step, name))


def _entrywise(function: Callable[..., Any], *values: Any) -> Any:
    if not any(isinstance(value, np.ndarray | list | tuple) for value in values):
        return function(*values)
    arrays = np.broadcast_arrays(*map(_array, values))
    _check_size(arrays[0].shape)
    results = [function(*entries) for entries in zip(*(array.flat for array in arrays), strict=True)]
    return _array(results).reshape(arrays[0].shape)[()]


def _check_size(shape: Sequence[int]) -> None:
    if len(shape) > 2 or not 0 < math.prod(shape) <= MOST_ENTRIES:
        raise QuizgenError(f"a vector or a matrix may have 1 to {MOST_ENTRIES} entries.")


def stacked(entries: Sequence[Any]) -> Any:
    shapes = {np.shape(entry) for entry in entries}
    if len(shapes) > 1:
        raise QuizgenError("the rows of a matrix must be equally long.")
    _check_size((len(entries), *next(iter(shapes), ())))
    return _array([_array(entry).tolist() for entry in entries])


def comparison(holds: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    return partial(_entrywise, lambda first, second: holds(_comparable(first), _comparable(second)))


def _comparable(value: Any) -> Any:
    return value if isinstance(value, str) else round(_number(value), _COMPARED_DIGITS)


def _number(value: Any) -> float:
    if isinstance(value, Term):
        raise Untraceable("it compares, sorts or counts with an earlier answer")
    return float(step("+", value, 0))  # type: ignore[arg-type]


_add, _subtract, _multiply, _divide = map(lifted, "+-*/")
_exp, _ln, _floor = map(lifted, ("exp", "ln", "floor"))


def _sum(values: Any) -> Any:
    return reduce(_add, _array(values).flat)


def _extreme(name: str, *values: Any) -> Any:
    """Of one vector's entries, or entry by entry of several values."""
    return reduce(lifted(name), _array(values[0]).flat if len(values) == 1 else values)


def _dot(first: Any, second: Any) -> Any:
    left = _array(first)
    right = _array(second)
    if not (left.ndim and right.ndim) or left.shape[-1] != len(right):
        raise QuizgenError("dot takes two vectors or matrices whose sizes fit.")
    if left.ndim == 2:
        return stacked([_dot(row, right) for row in left])
    if right.ndim == 2:
        return stacked([_dot(left, column) for column in right.T])
    return _sum(_multiply(left, right))


def _sorted(values: Any) -> Any:
    return _array(sorted(map(_number, _array(values).flat)))


def _entropy(counts: Any) -> Any:
    shares = _divide(counts, _sum(counts))
    logarithms = _ln(lifted("max")(shares, _TINY))  # so that an empty class adds nothing
    return _divide(_sum(_multiply(shares, logarithms)), -math.log(2))


def _count(value: Any) -> int:
    number = _number(value)
    if not (number.is_integer() and 0 <= number <= _LARGEST_COUNT):
        raise Undefined(f"a factorial needs a whole number from 0 to {_LARGEST_COUNT}")
    return int(number)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: lifted(name) for name in ("abs", "sqrt", "exp", "ln", "tanh", "sin", "cos", "sign", "floor")},
    "log": _ln,
    "log2": lambda x: _divide(_ln(x), math.log(2)),
    "log10": lambda x: _divide(_ln(x), math.log(10)),
    "ceil": lambda x: _subtract(0, _floor(_subtract(0, x))),
    "round": lambda x, decimals=0: lifted("round")(x, decimals),
    "mod": lambda x, y: _subtract(x, _multiply(y, _floor(_divide(x, y)))),
    "sigmoid": lambda x: _divide(_add(1, lifted("tanh")(_divide(x, 2))), 2),  # which cannot overflow
    "softmax": lambda x: _divide(_exp(x), _sum(_exp(x))),
    "entropy": _entropy,
    "max": partial(_extreme, "max"),
    "min": partial(_extreme, "min"),
    "sum": _sum,
    "len": len,
    "mean": lambda x: _divide(_sum(x), np.size(x)),
    "median": lambda x: float(np.median(_sorted(x))),
    "sort": _sorted,
    "dot": _dot,
    "norm": lambda x: lifted("sqrt")(_sum(_multiply(x, x))),
    "transpose": lambda x: _array(x).T,
    "factorial": lambda n: _add(math.factorial(_count(n)), 0),
    "comb": lambda n, k: _add(math.comb(_count(n), _count(k)), 0),
    "all": lambda x: all(_array(x).flat),
    "any": lambda x: any(_array(x).flat),
}

"""Models with whole weights, whose boundaries cut both axes at whole numbers."""

from collections.abc import Callable
from math import gcd

import quizgen as qg
from quizgen.kit import datasets

Weights = tuple[int, int, int]
LIMITS = (-4, 4)
# Off the origin, and not along a diagonal, where two of the four models could be the same.
CUTS = [
    (first, second)
    for first, second in datasets.crossings(LIMITS).tolist()
    if first and second and abs(first) != abs(second)
]
LARGEST_BIAS = 12
# Each mistake undoes itself when it is made twice.
MISTAKES: dict[str, Callable[[int, int, int], Weights]] = {
    "side": lambda w1, w2, b: (-w1, -w2, -b),
    "swap": lambda w1, w2, b: (w2, w1, b),
    "bias": lambda w1, w2, b: (w1, w2, -b),
    "slope": lambda w1, w2, b: (-w1, w2, b),
}
# Two mistakes whose order does not matter give four models of which none is the odd one out.
PAIRS = [("side", "swap"), ("side", "bias"), ("side", "slope"), ("swap", "bias"), ("bias", "slope")]


def model_through(first: int, second: int, factor: int) -> Weights:
    """Its boundary cuts the axes at these places. A `factor` of ±1 gives the smallest whole weights."""
    common = gcd(first, second)
    return factor * second // common, factor * first // common, -factor * first * second // common


def four_models(draw: qg.Draw) -> list[Weights]:
    one, other = (MISTAKES[name] for name in draw.key(PAIRS))
    true = model_through(*draw.pick(CUTS), factor=draw.pick([-3, -2, -1, 1, 2, 3]))
    qg.require(abs(true[2]) <= LARGEST_BIAS, "the weights are large")
    return [true, one(*true), other(*true), one(*other(*true))]


def cuts_of(model: Weights) -> tuple[int, int]:
    w1, w2, b = model
    return -b // w1, -b // w2


def origin_of(model: Weights) -> str:
    return "shaded" if model[2] > 0 else "white"

"""Distributions of different kurtosis, and which of them are shown together."""

from collections.abc import Callable

import numpy as np
from scipy import stats

import quizgen as qg
from quizgen.kit import Floats

SAMPLES = 4000


def modes(rng: np.random.Generator, places: list[float], shares: list[float], width: float) -> Floats:
    centres = np.repeat(places, np.round(np.multiply(shares, SAMPLES)).astype(int))
    return np.asarray(centres + rng.normal(0, width * rng.uniform(0.92, 1.12), len(centres)))


SHAPES: dict[str, Callable[[np.random.Generator], Floats]] = {
    "bimodal": lambda rng: modes(rng, [-1, 1], [0.5, 0.5], 0.24),
    "trimodal": lambda rng: modes(rng, [-1, 0, 1], [1 / 3, 1 / 3, 1 / 3], 0.14),
    "spired": lambda rng: modes(rng, [-1, 0, 1], [0.25, 0.5, 0.25], 0.15),
    "flat": lambda rng: rng.uniform(-1, 1, SAMPLES) + rng.normal(0, rng.uniform(0, 0.06), SAMPLES),
    # One sample from each quantile, so that its excess kurtosis is 0 to the printed decimal.
    "bell": lambda rng: stats.norm.ppf((np.arange(SAMPLES) + rng.uniform(0.2, 0.8, SAMPLES)) / SAMPLES),
    "peaked": lambda rng: rng.laplace(size=SAMPLES) * rng.uniform(0.5, 1, SAMPLES),
    "skewed": lambda rng: rng.gamma(1.3, size=SAMPLES),
    "lopsided": lambda rng: modes(rng, [0, 3], [0.9, 0.1], 0.42),
    "lobes": lambda rng: modes(rng, [-3, 0, 3], [0.05, 0.9, 0.05], 0.42),
}
# These all have more kurtosis than a Gaussian, but cannot be ranked among themselves by eye.
HEAVY = ("peaked", "skewed", "lopsided", "lobes")
LIGHT = ("bimodal", "flat", "bell")
# The answer comes first. Over each list, it is the odd histogram or the most typical one about as often as any other.
LINE_UPS: dict[tuple[str, int], list[tuple[str, ...]]] = {
    ("smallest", 3): [
        ("bimodal", "flat", "lopsided"),
        ("bimodal", "bell", "lopsided"),
        ("trimodal", "bell", "lobes"),
        ("trimodal", "peaked", "skewed"),
        ("flat", "bell", "lopsided"),
        ("bell", "peaked", "lobes"),
    ],
    ("smallest", 4): [
        ("bimodal", "flat", "bell", "lopsided"),
        ("bimodal", "flat", "skewed", "lobes"),
        ("bimodal", "flat", "peaked", "lopsided"),
        ("trimodal", "bell", "peaked", "lopsided"),
        ("trimodal", "bell", "skewed", "lobes"),
        ("flat", "bell", "peaked", "lopsided"),
        ("bell", "peaked", "skewed", "lopsided"),
    ],
    ("largest", 3): [
        ("peaked", "bimodal", "bell"),
        ("peaked", "flat", "bell"),
        ("lopsided", "trimodal", "bell"),
        ("bell", "bimodal", "flat"),
        ("bell", "bimodal", "trimodal"),
    ],
    ("largest", 4): [
        ("peaked", "bimodal", "trimodal", "flat"),
        ("peaked", "bimodal", "trimodal", "bell"),
        ("skewed", "bimodal", "flat", "bell"),
        ("skewed", "trimodal", "flat", "bell"),
        ("lopsided", "bimodal", "flat", "bell"),
        ("lobes", "bimodal", "trimodal", "bell"),
        ("bell", "bimodal", "trimodal", "flat"),
    ],
}


def shapes_of_both_signs(draw: qg.Draw) -> tuple[str, ...]:
    """Two of each sign, whatever the option `panels` says, since a single one would be the odd one out.

    The first two both have a tall peak between two small ones, and only one of them is super-Gaussian.
    """
    return ("spired", "lobes", draw.key(["bimodal", "flat", "flat"]), draw.key(["lopsided", "peaked", "skewed"]))


def shapes_for(draw: qg.Draw, ask: str, count: int) -> tuple[str, ...]:
    if (ask, count) in LINE_UPS:
        return draw.key(LINE_UPS[ask, count])
    return (*draw.shuffled(LIGHT)[: count - 1], draw.key(HEAVY))

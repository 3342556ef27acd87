"""Independent sources for ICA, as clouds of points and as signals in time."""

from collections.abc import Callable, Sequence

import numpy as np

from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import direction

# Each maps a uniform variable on [-1, 1] to a source on the same interval.
DISTRIBUTIONS: dict[str, Callable[[Floats], Floats]] = {
    "uniform": lambda u: u,
    "two-peaked": lambda u: 0.4 * np.sign(u) + 0.6 * u,
    "sparse": lambda u: 0.96 * u**9 + 0.04 * u,
}
# Each maps the position within a period, from 0 to 1, to a value.
WAVES: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda phase: np.sin(2 * np.pi * phase),
    "square": lambda phase: np.where(phase < 0.5, 1.0, -1.0),
    "sawtooth": lambda phase: 2 * phase - 1,
    "pulse": lambda phase: np.exp(-(((phase - 0.5) / 0.09) ** 2)),
}


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def cloud(rng: np.random.Generator, kinds: Sequence[str], side: int = 14) -> Floats:
    """`side` squared samples of two sources. One per cell of a grid keeps even a small sample independent."""
    cells = np.indices((side, side)).reshape(2, -1)
    uniform = 2 * (cells + rng.random(cells.shape)) / side - 1
    return np.column_stack([DISTRIBUTIONS[kind](u) for kind, u in zip(kinds, uniform, strict=True)])


def oblique_columns(rng: np.random.Generator, degrees: float) -> Floats:
    """The columns of a mixing matrix, as unit rows 45 to 55 degrees apart, on either side of `degrees`."""
    half = rng.uniform(45, 55) / 2
    return np.array([direction(degrees - half), direction(degrees + half)])


def wave(kind: str, cycles: float, phase: float, samples: int) -> Floats:
    return standardised(WAVES[kind]((cycles * np.arange(samples) / samples + phase) % 1))

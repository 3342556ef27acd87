"""Samplers for regression: smooth functions on 0 ≤ x ≤ 10 that swing by about one unit either way."""

from collections.abc import Callable

import numpy as np

from quizgen.numerics.arrays import Floats

Curve = Callable[[Floats], Floats]
X_RANGE = (0.0, 10.0)
FAMILIES = ("sine", "bump", "step", "damped")


def curve(rng: np.random.Generator, family: str) -> Curve:
    sign = rng.choice([-1, 1])
    middle = rng.uniform(3.5, 6.5)
    phase = rng.uniform(0, 2 * np.pi)
    rate = rng.uniform(0.65, 0.95)
    shapes: dict[str, Curve] = {
        "sine": lambda x: np.sin(rate * x + phase),
        "bump": lambda x: 2 * np.exp(-((rate * (x - middle)) ** 2) / 3) - 1,
        "step": lambda x: np.tanh(rate * (x - middle)),
        "damped": lambda x: 1.4 * np.exp(-x / 9) * np.sin(rate * x + phase),
    }
    return lambda x: sign * shapes[family](x)


def sample(rng: np.random.Generator, function: Curve, count: int, noise: float | Curve) -> Floats:
    """Rounded (x, y) rows, spread evenly along x. `noise` is a standard deviation, or gives one for each x."""
    x = np.interp(np.arange(count) + rng.random(count), (0, count), X_RANGE)
    spread = noise(x) if callable(noise) else noise
    return np.round(np.column_stack([x, function(x) + spread * rng.standard_normal(count).clip(-2.5, 2.5)]), 2)

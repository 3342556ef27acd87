"""Numbers that look chosen by a person, and printed numbers as exact fractions."""

from fractions import Fraction

import numpy as np


def exact(printed: float) -> Fraction:
    return Fraction(str(printed))


def significant(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def geometric(low: float, high: float, steps: int, digits: int = 2) -> list[float]:
    """Up to `steps` rounded values in equal ratios, rising."""
    return sorted({significant(value, digits) for value in np.geomspace(low, high, steps)})


def half_up(value: float, decimals: int) -> float:
    """Rounded as a student does it: halves go away from zero, whereas `round` takes 0.625 to 0.62."""
    return round(float(value) * (1 + 1e-12), decimals) + 0.0

"""Numbers that look chosen by a person, and printed numbers as exact fractions."""

import math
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
    nudge = min(abs(float(value)) * 1e-12, _negligible(decimals))
    return round(float(value) + math.copysign(nudge, value), decimals) + 0.0


def float_noise(value: float, decimals: int) -> float:
    """How far floating point may have moved a number that is given to so many decimals."""
    return min(1e-9 * max(1.0, abs(value)), _negligible(decimals))


def _negligible(decimals: int) -> float:
    """Allowances that grow with a number must never reach its last digit, however many digits it has."""
    return 1e-3 * 10.0**-decimals

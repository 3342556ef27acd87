"""Numbers that look chosen by a person."""

import numpy as np


def significant(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def geometric(low: float, high: float, steps: int, digits: int = 2) -> list[float]:
    """Up to `steps` rounded values in equal ratios, rising."""
    return sorted({significant(value, digits) for value in np.geomspace(low, high, steps)})

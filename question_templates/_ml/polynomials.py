"""Polynomial regression on 0 ≤ x ≤ 10, with its training and validation errors."""

import numpy as np
from sklearn.linear_model import Ridge

from quizgen.kit.curves import X_RANGE, Curve
from quizgen.numerics.arrays import Floats

REPEATS = 100
_VALIDATION_X = np.linspace(*X_RANGE, 61)


def _features(x: Floats, degree: int) -> Floats:
    """Powers of x, scaled to lie between -1 and 1 so that high degrees stay well conditioned."""
    return np.asarray(np.interp(x, X_RANGE, (-1, 1))[:, None] ** np.arange(1, degree + 1))


def predictions(x: Floats, y: Floats, queries: Floats, degree: int, penalty: float = 0.0) -> Floats:
    """Minimise the squared error plus `penalty` · ‖w‖². Each column of a two-dimensional `y` gets its own fit."""
    model = Ridge(alpha=penalty, fit_intercept=True, solver="svd").fit(_features(x, degree), y)
    return np.asarray(model.predict(_features(queries, degree)))


def errors(
    rng: np.random.Generator, function: Curve, noise: float, count: int, degree: int, penalty: float = 0.0
) -> tuple[float, float]:
    """The training and validation MSE, averaged over `REPEATS` noisy datasets of `count` evenly spaced points."""
    x = np.concatenate([np.linspace(*X_RANGE, count), _VALIDATION_X])
    y = np.round(function(x)[:, None] + noise * rng.standard_normal((len(x), REPEATS)), 2)
    squared = (predictions(x[:count], y[:count], x, degree, penalty) - y) ** 2
    return float(squared[:count].mean()), float(squared[count:].mean())

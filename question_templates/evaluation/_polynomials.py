"""Polynomial regression on evenly spaced x from 0 to 10, with its exact expected errors."""

from typing import NamedTuple

import numpy as np

from quizgen.kit import Floats
from quizgen.kit.curves import X_RANGE, Curve

DENSE_X = np.linspace(*X_RANGE, 121)


class Errors(NamedTuple):
    """Expected over the noise. The validation error is the sum of the other two and the noise's variance."""

    training: float
    validation: float
    squared_bias: float
    variance: float


class Task(NamedTuple):
    """`noise` is a standard deviation."""

    function: Curve
    noise: float
    size: int

    @property
    def x(self) -> Floats:
        return np.linspace(*X_RANGE, self.size)

    def sample(self, rng: np.random.Generator) -> Floats:
        y = self.function(self.x) + self.noise * rng.standard_normal(self.size)
        return np.round(np.column_stack([self.x, y]), 2)

    def errors(self, degree: int, penalty: float = 0.0) -> Errors:
        truth = self.function(self.x)
        at_data, elsewhere = np.split(smoother(self.x, np.append(self.x, DENSE_X), degree, penalty), [self.size])
        leftover = np.eye(self.size) - at_data
        training = np.mean((leftover @ truth) ** 2) + self.noise**2 * (leftover**2).sum() / self.size
        squared_bias = float(np.mean((elsewhere @ truth - self.function(DENSE_X)) ** 2))
        variance = self.noise**2 * (elsewhere**2).sum(axis=1).mean()
        return Errors(training, squared_bias + variance + self.noise**2, squared_bias, variance)


def _powers(x: Floats, degree: int) -> Floats:
    """Of x scaled to lie between -1 and 1, so that high degrees stay well conditioned."""
    return np.vander(np.interp(x, X_RANGE, (-1, 1)), degree + 1, increasing=True)


def smoother(x: Floats, queries: Floats, degree: int, penalty: float = 0.0) -> Floats:
    """The matrix that takes the targets at `x` to the predictions at `queries`.

    The fit minimises the squared error plus `penalty` · ‖w‖², where w leaves out the intercept.
    """
    stacked = np.vstack([_powers(x, degree), np.sqrt(penalty) * np.eye(degree + 1)[1:]])
    return np.asarray(_powers(queries, degree) @ np.linalg.pinv(stacked)[:, : len(x)])


def fitted_curve(points: Floats, degree: int, penalty: float = 0.0) -> Floats:
    x, y = points.T
    return np.round(np.column_stack([DENSE_X, smoother(x, DENSE_X, degree, penalty) @ y]), 3)

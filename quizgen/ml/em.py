"""Gaussian mixtures with known parameters: their posteriors, their size, and EM one iteration at a time."""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.exceptions import ConvergenceWarning

from quizgen.ml import mixtures
from quizgen.ml.arrays import Floats


class Mixture(NamedTuple):
    """Components with their weights, or classes with their priors."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def on_a_line(cls, weights: ArrayLike, means: ArrayLike, variances: ArrayLike) -> Self:
        return cls(np.array(weights), np.reshape(means, (-1, 1)) * 1.0, np.reshape(variances, (-1, 1, 1)) * 1.0)

    def log_joint(self, points: ArrayLike) -> Floats:
        """ln(weight × density), indexed [point, component]."""
        shapes = zip(self.means, self.covariances, strict=True)
        densities = np.column_stack([multivariate_normal.logpdf(points, *shape) for shape in shapes])
        return np.asarray(densities + np.log(self.weights))

    def posteriors(self, points: ArrayLike) -> Floats:
        return np.asarray(softmax(self.log_joint(points), axis=1))

    def log_odds(self, points: ArrayLike) -> Floats:
        """Positive where the second of two components is the more probable."""
        return np.diff(self.log_joint(points), axis=1)[:, 0]

    def after(self, iterations: int, points: Floats) -> "Mixture":
        """The mixture after exactly this many iterations of EM."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the purpose
            model = mixtures.fit_from(points, *self, max_iter=iterations, tol=0, reg_covar=1e-9)
        return Mixture(model.weights_, model.means_, model.covariances_)


def covariance_parameters(dimensions: int, kind: str) -> int:
    return {"spherical": 1, "diagonal": dimensions, "full": dimensions * (dimensions + 1) // 2}[kind]


def free_parameters(components: int, dimensions: int, kind: str) -> int:
    return components * (1 + dimensions + covariance_parameters(dimensions, kind)) - 1


def fit_spread_out(points: Floats, components: int, **settings: Any) -> Any:
    """A mixture fitted from round components on points that lie as far from each other as possible."""
    means = points[:1]
    while len(means) < components:
        gaps = np.linalg.norm(points[:, None] - means, axis=2).min(axis=1)
        means = np.vstack([means, points[gaps.argmax()]])
    start = np.tile(np.eye(points.shape[1]) * points.var(axis=0).mean() / components**2, (components, 1, 1))
    return mixtures.fit_from(points, np.full(components, 1 / components), means, start, **settings)

"""Gaussian mixtures: their posteriors, their regression, and fits from an explicit start, which no default decides."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from quizgen.numerics.arrays import Floats

KINDS = {"spherical": "spherical", "diagonal": "diag", "full": "full"}  # ours, and scikit-learn's names


def fit_from(
    points: Floats, weights: Floats, means: Floats, covariances: Floats, kind: str = "full", **settings: Any
) -> Any:
    """A fitted `GaussianMixture` of this `covariance_type`. The starting covariances are full matrices."""
    inverse = np.linalg.inv(covariances)
    precisions = {"spherical": inverse[:, 0, 0], "diag": inverse.diagonal(axis1=1, axis2=2), "full": inverse}
    start = {"weights_init": weights, "means_init": means, "precisions_init": precisions[kind]}
    settings = {"tol": 1e-4, "max_iter": 400, "init_params": "random_from_data", "random_state": 0} | settings
    return GaussianMixture(len(means), covariance_type=kind, **start, **settings).fit(points)


def fit_from_groups(groups: Sequence[Floats], **settings: Any) -> Any:
    """A mixture fitted to all the groups together, with one component starting on each."""
    points = np.concatenate(groups)
    weights = np.array([len(group) / len(points) for group in groups])
    means = np.array([group.mean(axis=0) for group in groups])
    return fit_from(points, weights, means, np.array([np.cov(group.T) for group in groups]), **settings)


def covariance_matrices(model: Any) -> Floats:
    """Each component's covariance as a full matrix, whatever the model's type."""
    if model.covariance_type == "full":
        return np.asarray(model.covariances_)
    return np.asarray(model.covariances_.reshape(model.n_components, -1, 1) * np.eye(model.means_.shape[1]))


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
            model = fit_from(points, *self, max_iter=iterations, tol=0, reg_covar=1e-9)
        return Mixture(model.weights_, model.means_, model.covariances_)


def conditional(weights: Floats, means: Floats, covariances: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of y at each x. The variance includes the spread between components."""
    var_x, cov_xy, var_y = covariances[:, 0, 0], covariances[:, 0, 1], covariances[:, 1, 1]
    offset = x[:, None] - means[:, 0]
    share = softmax(np.log(weights) - 0.5 * (np.log(var_x) + offset**2 / var_x), axis=1)
    local_mean = means[:, 1] + cov_xy / var_x * offset
    mean = (share * local_mean).sum(axis=1)
    return mean, (share * (var_y - cov_xy**2 / var_x + (local_mean - mean[:, None]) ** 2)).sum(axis=1)

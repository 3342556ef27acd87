"""Gaussian mixtures: their posteriors, their regression, and fits from an explicit start, which no default decides."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax
from sklearn.mixture import GaussianMixture

from quizgen.numerics.arrays import Floats


def _fit_from(
    points: Floats, weights: Floats, means: Floats, covariances: Floats, kind: str = "full", **settings: Any
) -> Any:
    """A fitted `GaussianMixture` of this `covariance_type`. The starting covariances are full matrices."""
    inverse = np.linalg.inv(covariances)
    precisions = {
        "spherical": inverse[:, 0, 0],
        "diag": inverse.diagonal(axis1=1, axis2=2),
        "tied": inverse[0],
        "full": inverse,
    }
    start = {"weights_init": weights, "means_init": means, "precisions_init": precisions[kind]}
    settings = {"tol": 1e-4, "max_iter": 400, "init_params": "random_from_data", "random_state": 0} | settings
    return GaussianMixture(len(means), covariance_type=kind, **start, **settings).fit(points)


def fit_from_groups(groups: Sequence[Floats], **settings: Any) -> Any:
    """A mixture fitted to all the groups together, with one component starting on each."""
    points = np.concatenate(groups)
    weights = np.array([len(group) / len(points) for group in groups])
    means = np.array([group.mean(axis=0) for group in groups])
    return _fit_from(points, weights, means, np.array([np.cov(group.T) for group in groups]), **settings)


class Mixture(NamedTuple):
    """Components with their weights, or classes with their priors."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def on_a_line(cls, weights: ArrayLike, means: ArrayLike, variances: ArrayLike) -> Self:
        return cls(np.array(weights), np.reshape(means, (-1, 1)) * 1.0, np.reshape(variances, (-1, 1, 1)) * 1.0)

    @classmethod
    def of_shares(cls, points: Floats, shares: Floats) -> Self:
        """The M-step of EM, from responsibilities that are indexed [point, component]."""
        totals = shares.sum(axis=0)
        means = shares.T @ points / totals[:, None]
        offsets = points - means[:, None]
        scatter = np.einsum("ik,kia,kib->kab", shares, offsets, offsets)
        return cls(totals / len(points), means, scatter / totals[:, None, None])

    def log_joint(self, points: ArrayLike) -> Floats:
        """ln(weight × density), indexed [point, component]."""
        offsets = np.reshape(points, (1, -1, self.means.shape[1])) - self.means[:, None]
        squared_distances = (offsets @ np.linalg.inv(self.covariances) * offsets).sum(axis=2)
        log_volumes = np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        return np.asarray(np.log(self.weights) - (squared_distances.T + log_volumes) / 2)

    def log_density(self, points: ArrayLike) -> Floats:
        return np.asarray(logsumexp(self.log_joint(points), axis=1))

    def posteriors(self, points: ArrayLike) -> Floats:
        return np.asarray(softmax(self.log_joint(points), axis=1))

    def log_odds(self, points: ArrayLike) -> Floats:
        """Positive where the second of two components is the more probable."""
        return np.diff(self.log_joint(points), axis=1)[:, 0]

    def after(self, iterations: int, points: Floats) -> "Mixture":
        """The mixture after exactly this many iterations of EM."""
        mixture = self
        for _ in range(iterations):
            mixture = self.of_shares(points, mixture.posteriors(points))
        return mixture


def conditional(weights: Floats, means: Floats, covariances: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of y at each x. The variance includes the spread between components."""
    var_x, cov_xy, _, var_y = covariances.reshape(-1, 4).T
    offset = x[:, None] - means[:, 0]
    share = softmax(np.log(weights) - 0.5 * (np.log(var_x) + offset**2 / var_x), axis=1)
    local_mean = means[:, 1] + cov_xy / var_x * offset
    mean = (share * local_mean).sum(axis=1)
    return mean, (share * (var_y - cov_xy**2 / var_x + (local_mean - mean[:, None]) ** 2)).sum(axis=1)

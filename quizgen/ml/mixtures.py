"""Gaussian mixtures fitted by scikit-learn from an explicit start, so that no library default decides the fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture

from quizgen.ml.arrays import Floats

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

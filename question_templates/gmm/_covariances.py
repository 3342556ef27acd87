"""The kinds of covariance that a fitted mixture can have."""

from typing import Any

import numpy as np

from quizgen.kit import Floats

KINDS = {"spherical": "spherical", "diagonal": "diag", "full": "full"}  # ours, and scikit-learn's names


def covariance_matrices(model: Any) -> Floats:
    """Each component's covariance as a full matrix, whatever the model's type."""
    if model.covariance_type == "full":
        return np.asarray(model.covariances_)
    if model.covariance_type == "tied":
        return np.tile(model.covariances_, (model.n_components, 1, 1))
    return np.asarray(model.covariances_.reshape(model.n_components, -1, 1) * np.eye(model.means_.shape[1]))

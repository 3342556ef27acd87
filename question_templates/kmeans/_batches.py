"""Measures of many tries at once. The tries lie along the leading axes."""

import numpy as np

from quizgen.kit import Floats, Ints


def cluster_sizes(labels: Ints, count: int) -> Ints:
    return np.asarray((labels[..., None] == np.arange(count)).sum(axis=-2))


def smallest_gaps(layouts: Floats) -> Floats:
    """Between two points of each layout."""
    first, second = np.triu_indices(layouts.shape[1], 1)
    return np.asarray(np.linalg.norm(layouts[:, first] - layouts[:, second], axis=2).min(axis=1))

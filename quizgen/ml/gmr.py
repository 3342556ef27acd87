"""Gaussian mixture regression: the distribution of y given x under a mixture fitted to (x, y)."""

import numpy as np
from scipy.special import softmax

from quizgen.ml.arrays import Floats


def conditional(weights: Floats, means: Floats, covariances: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of y at each x. The variance includes the spread between components."""
    var_x, cov_xy, var_y = covariances[:, 0, 0], covariances[:, 0, 1], covariances[:, 1, 1]
    offset = x[:, None] - means[:, 0]
    share = softmax(np.log(weights) - 0.5 * (np.log(var_x) + offset**2 / var_x), axis=1)
    local_mean = means[:, 1] + cov_xy / var_x * offset
    mean = (share * local_mean).sum(axis=1)
    return mean, (share * (var_y - cov_xy**2 / var_x + (local_mean - mean[:, None]) ** 2)).sum(axis=1)

"""What each component of a mixture over (x, y) says once x is known. Arrays are indexed [x, component]."""

import numpy as np

from quizgen.kit import Floats
from quizgen.kit.mixtures import Mixture


def over_x(mixture: Mixture) -> Mixture:
    """The marginal, whose posteriors are the weights h of the regression."""
    return Mixture.on_a_line(mixture.weights, mixture.means[:, 0], mixture.covariances[:, 0, 0])


def slopes(mixture: Mixture) -> Floats:
    return np.asarray(mixture.covariances[:, 0, 1] / mixture.covariances[:, 0, 0])


def through_centres(mixture: Mixture, x: Floats, slope: Floats) -> Floats:
    """The heights of a line through each centre."""
    return np.asarray(mixture.means[:, 1] + slope * (x[:, None] - mixture.means[:, 0]))


def own_variances(mixture: Mixture) -> Floats:
    """Each component's conditional variance of y, which is the same at every x."""
    return np.asarray(mixture.covariances[:, 1, 1] - slopes(mixture) * mixture.covariances[:, 0, 1])

"""Mixtures of a slanted and an upright Gaussian, which differ only in their covariance matrices."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

import quizgen as qg

# What can be changed: which cloud is slanted, which way it leans, and along which axis the other is stretched.
FEATURES = ("place", "tilt", "stretch")


class Component(NamedTuple):
    weight: float
    mean: list[int]
    covariance: list[list[float]]

    @property
    def look(self) -> str:
        (across, together), (_, upwards) = self.covariance
        if together:
            return "rising" if together > 0 else "falling"
        return "wide" if across > upwards else "tall"


def four_mixtures(draw: qg.Draw, varied: Sequence[str]) -> list[list[Component]]:
    """They cross two changes, so that none is closer to the rest than another.

    All have the same weights and means, which anyone could compare with the picture.
    """
    first_weight = draw.pick([0.4, 0.45, 0.5, 0.55, 0.6])
    weights = [first_weight, round(1 - first_weight, 2)]
    corner = np.array([draw.pick([1, -1]), draw.pick([1, -1])])
    means = [(side * corner * draw.rng.integers(3, 5, 2)).tolist() for side in (1, -1)]
    variance, covariance = draw.pick([(2, 1.6), (1.5, 1.2), (2.5, 2), (2, 1.7)])
    variances = draw.pick([(3, 0.3), (3.5, 0.4), (3, 0.4), (2.5, 0.3)])
    unvaried = {feature: draw.pick([1, -1]) for feature in FEATURES}
    found = []
    for signs in product([1, -1], repeat=2):
        sign = unvaried | dict(zip(varied, signs, strict=True))
        together = sign["tilt"] * covariance
        across, upwards = variances[:: sign["stretch"]]
        matrices = [[[variance, together], [together, variance]], [[across, 0], [0, upwards]]]
        found.append(list(map(Component, weights, means, matrices[:: sign["place"]])))
    return draw.shuffled(found)


def inverted(mixture: list[Component]) -> list[Component]:
    return [Component(weight, mean, np.linalg.inv(matrix).tolist()) for weight, mean, matrix in mixture]

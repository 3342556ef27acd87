"""Bayes classifiers with equal priors, in which each class has a Gaussian mixture as its density."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, contours, cues, datasets, geometry, marks
from quizgen.kit.mixtures import Mixture

# Added to every variance, so that no component collapses onto a point or two.
RIDGE = 0.04
# EM stops when an iteration adds less than this to the log-likelihood per point.
LEAST_GAIN = 0.01
# The length of an outline, in millimetres, below which an island would hide under a marker.
SPECK = 7


def fit_spread_out(points: Floats, components: int) -> Mixture:
    """EM from round components on points that lie as far from each other as possible."""
    means = points[:1]
    while len(means) < components:
        means = np.vstack([means, points[geometry.nearest_distances(points, means).argmax()]])
    covariances = np.tile(np.eye(2) * points.var(axis=0).mean() / components**2, (components, 1, 1))
    weights = np.full(components, 1 / components)
    mixture = Mixture(weights, means, covariances)
    score = -np.inf
    while True:
        log_joint = mixture.log_joint(points)
        log_density = np.logaddexp.reduce(log_joint, axis=1, keepdims=True)
        mixture = Mixture.of_shares(points, np.exp(log_joint - log_density))
        mixture = mixture._replace(covariances=mixture.covariances + RIDGE * np.eye(2))
        if log_density.mean() - score < LEAST_GAIN:
            return mixture
        score = log_density.mean()


def fit(data: datasets.Labelled, components: int) -> list[Mixture]:
    points, labels = data
    return [fit_spread_out(points[labels == label], components) for label in range(2)]


def picture(data: datasets.Labelled, densities: list[Mixture], side: float = 55) -> qg.Panel | None:
    view = qg.View.around(data[0], (side, side), pad=0.04)
    grid = view.grid(70)
    first, second = (contours.evaluate(density.log_density, grid) for density in densities)
    regions = marks.decision_regions(grid, second - first)
    panel = qg.Panel(view, [*marks.classes(*data, marks.NUMBERED_CLASSES), *regions])
    has_speck = any(geometry.is_closed(path) and geometry.length(path) < SPECK for path in cues.on_paper(panel))
    return panel if panel.paths() and not has_speck else None

"""Wording and marks for two Gaussian classes in the plane."""

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture
from quizgen.kit import contours
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

RULE = r"A Bayes classifier predicts the class $k$ with the larger $\pi_k\, p(\mathbf{x} \mid k)$"
ELLIPSES = "Each dashed ellipse shows one class's Gaussian at one standard deviation."


def densities(classes: Mixture) -> list[qg.Mark]:
    """Each class's mean and ellipse. Class 1 is group 0."""
    marks: list[qg.Mark] = []
    for group, (mean, covariance) in enumerate(zip(classes.means, classes.covariances, strict=True)):
        marks.append(qg.Points([mean], group=group, legend=f"mean of class {group + 1}"))
        marks.append(qg.Ellipse(mean, covariance, "dashed", sigmas=1, group=group))
    return marks


def boundary(view: qg.View, classes: Mixture) -> qg.Lines:
    grid = view.grid(60)
    return qg.Lines(contours.level(grid, contours.evaluate(classes.log_odds, grid)), legend="decision boundary")


def covariance(sd: tuple[float, float], degrees: float) -> Floats:
    """The matrix with these standard deviations along axes tilted by `degrees`."""
    axes = geometry.rotation(degrees) * sd
    return np.round(axes @ axes.T, 3)

"""A panel on which a student draws the regression curve of a mixture."""

import numpy as np

import quizgen as qg
from quizgen.kit import marks, mixtures
from quizgen.kit.mixtures import Mixture

TEXT = qg.Messages("gmr_sketch", curve=r"$\mathbb{E}[y \mid x]$", side="leftmost and rightmost point")
VIEW = qg.View((-4.7, 4.7), (-4, 4), (75, 64), labels=marks.CURVE_AXES)
# Plump ellipses, whose regression lines are far from their long axes.
CORRELATION = 0.5
HEIGHT = 1.2
# In standard deviations of x. The ellipses all but touch.
APART = 4.2


def regression_curve(draw: qg.Draw, text: qg.Messages) -> qg.Sketch:
    """Both components are equally wide, so that each rules its own side, however far out."""
    tilts = np.array([draw.pick([-1, 1]), draw.pick([-1, 1])])
    shared = tilts * CORRELATION * HEIGHT
    covariances = np.array([[[1, each], [each, HEIGHT**2]] for each in shared])
    # Where they meet, the two lines differ by this much, so the curve has a plain bend to make.
    disagreement = -tilts[0] * draw.rng.uniform(2.2, 2.7)
    rise = shared.sum() * APART / 2 + disagreement
    means = np.outer([-0.5, 0.5], [APART, rise]).round(2)
    mixture = Mixture(np.full(2, 0.5), means, covariances)

    x = np.linspace(*VIEW.xlim, 95)
    curve = np.column_stack([x, mixtures.conditional(*mixture, x)[0]]).round(3)
    # With a variance of 1 in x, a row of the covariance is one standard deviation along the regression line.
    sides = means + [[-2], [2]] * covariances[:, 0]
    drawn: list[qg.Mark] = [
        *(qg.Ellipse(mean, covariance, "thin") for mean, covariance in zip(means, covariances, strict=True)),
        qg.Points(means),
        qg.Lines([curve], legend=TEXT.curve, reveal=True),
        qg.Points(sides, "ring", legend=TEXT.side, reveal=True),
    ]
    return qg.Sketch(text, qg.Panel(VIEW, drawn))

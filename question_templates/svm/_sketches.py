"""Panels to draw on, with an SVM's fit as the model answer.

Their data are built to suit on every draw, since a second attempt would change the rest of the question.
"""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, classifiers, contours, datasets, geometry, kernels, marks
from quizgen.kit.classifiers import Score
from quizgen.kit.conventions import Rbf

from . import _in_gamma

TEXT = qg.Messages(
    "svm_sketches",
    large_c="very large $C$",
    small_c="small $C$",
    width=r"$\sigma = {{ width }}$",
)
SIZE = (68, 68)
# Axes named x₁ and x₂ would get the names of a course's own variables, which these points are not from.
OTHER_AXES = ("$u_1$", "$u_2$")
SMALL_C = 0.03
# Somewhat less than the distance between neighbouring points, and more than that across all of them.
NARROW = 0.7
WIDE = 10
RBF_PENALTY = 10


def two_penalties(draw: qg.Draw) -> qg.Panel:
    """Two clouds of equal size, well apart. One point has strayed across most of the gap."""
    left = datasets.disc(draw.rng, 10, (-3.2, 0), (0.8, 2.2))
    right = datasets.disc(draw.rng, 9, (3.2, 0), (0.8, 2.2))
    stray = (-1.3, draw.rng.uniform(-1.5, 1.5))
    data = datasets.turned(draw.rng, datasets.labelled([left, np.vstack([right, stray])]))
    view = qg.View.around(data[0], SIZE, pad=0.1, labels=OTHER_AXES)
    hard = Score.of(classifiers.svm(*data))
    soft = Score.of(classifiers.svm(*data, SMALL_C))
    lines = [
        marks.straight(view, hard.w, hard.b, legend=TEXT.large_c, reveal=True),
        marks.straight(view, soft.w, soft.b, role="dashed", legend=TEXT.small_c, reveal=True),
    ]
    return qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *lines])


def two_widths(draw: qg.Draw, rbf: Rbf) -> qg.Panel:
    """Two blocks of points side by side. The middle column of each has one point of the other class."""
    crossings = datasets.crossings((-3, 3))
    crossings = crossings[crossings[:, 0] != 0]
    labels = (crossings[:, 0] > 0).astype(int)
    for column in (-2, 2):
        labels ^= (crossings == (column, draw.pick(range(-2, 3)))).all(axis=1)
    jittered = crossings + draw.rng.uniform(-0.12, 0.12, crossings.shape)
    turn = geometry.rotation(draw.pick([0, 90, 180, 270]) + draw.rng.uniform(-12, 12))
    points = np.round(jittered @ turn, 2)

    view = qg.View((-4, 4), (-4, 4), (63, 63), "ticks", OTHER_AXES, (1, 1))

    def boundary(width: float) -> list[Floats]:
        model = kernels.fit_svc(points, labels, RBF_PENALTY, rbf.sigma(width))
        return contours.level(view.grid(), kernels.decision_on_grid(model, view.grid()))

    legend = rbf.text(TEXT, _in_gamma.SKETCHES).width
    narrow, wide = map(rbf.stated, (NARROW, WIDE))
    answer = [
        qg.Lines(boundary(narrow), legend=legend(width=narrow), reveal=True),
        qg.Lines(boundary(wide), "dashed", legend=legend(width=wide), reveal=True),
    ]
    return qg.Panel(view, [*marks.classes(points, labels, marks.SIGNED_CLASSES), *answer])


def widest_band(draw: qg.Draw) -> qg.Panel:
    """One point faces an edge between two of the other class, across the band |y| < 1. The rest keep well behind."""
    lone = (draw.rng.uniform(-0.6, 0.6), -1)
    pair = [(side * draw.rng.uniform(1.5, 2.5), 1) for side in (-1, 1)]
    # Staggered, so that the line between the two bulks is not the answer.
    stagger = draw.pick([-1, 1]) * draw.rng.uniform(0.8, 1.4)
    below = datasets.disc(draw.rng, 6, (stagger, -2.8), (2.2, 0.8))
    above = datasets.disc(draw.rng, 5, (-stagger, 2.8), (2.2, 0.8))
    data = datasets.turned(draw.rng, datasets.labelled([np.vstack([lone, below]), np.vstack([pair, above])]))
    data = datasets.spaced(data, 0.5)
    model = classifiers.svm(*data)
    best = Score.of(model)
    view = qg.View.around(data[0], SIZE, pad=0.1)
    answer: list[qg.Mark] = [
        *marks.linear_margin(view, best.w, best.b, reveal=True),
        marks.support_vectors(model.support_vectors_, reveal=True),
    ]
    return qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *answer])

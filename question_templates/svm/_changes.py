"""Single changes to a hard-margin training set on squared paper, and what they do to the margin."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from question_templates._ml.linear_classifiers import Line, separable, signs, svm, widest_gap
from question_templates.svm import _grid
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.geometry import nearest_distances

SAME, WIDER, NARROWER, NONE = (
    "The margin stays the same.",
    "The margin gets wider.",
    "The margin gets narrower.",
    "There is no solution.",
)
REASONS = {
    SAME: "it lies beyond its margin line and the support vectors are untouched, so nothing changes.",
    WIDER: "it no longer holds the margin in place as a support vector, and the width grows to {width:.2f}.",
    NARROWER: "it breaks its constraint, but a line still separates the classes. The width falls to {width:.2f}.",
    NONE: "it lies inside the convex hull of the other class, so no line separates the classes.",
}
# In grid units: the narrowest band that a student must find, and how deep a point must lie in a hull.
CLEAR_GAP, CLEAR_DEPTH = 0.7, 0.3
TRIES = 12


class Change(NamedTuple):
    """A point with this label arrives at `target`. It is the point at `source`, or a new one if that is None."""

    source: int | None
    label: int
    target: Floats

    def applied(self, xy: Floats, labels: Ints) -> tuple[Floats, Ints]:
        kept = np.arange(len(xy)) != self.source
        return np.vstack([xy[kept], self.target]), np.append(labels[kept], self.label)


def effect(f: Line, xy: Floats, labels: Ints) -> tuple[str, float]:
    """What becomes of the margin of `f` on retraining with these points, and its new width."""
    if not separable(xy, labels):
        return NONE, 0.0
    width = Line.of(svm(xy, labels)).width
    return SAME if abs(width - f.width) < 1e-5 else WIDER if width > f.width else NARROWER, width


def aimed_at(draw: qg.Draw, aim: str, f: Line, xy: Floats, labels: Ints, taken: Floats, moved: bool) -> Change | None:
    """A change that can be seen to have the effect `aim` without solving the new problem, if one turns up."""
    supports = np.isclose(signs(labels) * f(xy), 1)
    movers = {SAME: ~supports, WIDER: supports}.get(aim, np.ones(len(xy), dtype=bool))
    free = _grid.LATTICE[nearest_distances(_grid.LATTICE, taken) > 0].astype(float)
    for _ in range(TRIES):
        index = int(draw.pick(np.flatnonzero(movers)))
        label, steps = int(labels[index]), free - xy[index]
        values = (2 * label - 1) * f(free)
        fits = values > 1.01 if aim in (SAME, WIDER) else values < (-1 if aim == NONE else 0.99)
        if moved and aim != NONE:
            fits &= np.hypot(*steps.T) < 4.5
        if moved and aim == NARROWER and supports[index]:
            # Off the normal, the move could free the margin to turn and widen.
            fits &= np.isclose(steps @ (-f.w[1], f.w[0]), 0)
        for target in draw.rng.permutation(free[fits])[:TRIES]:
            change = Change(index if moved else None, label, target)
            points, classes = change.applied(xy, labels)
            if aim == NONE:
                clear = widest_gap(target[None], points[classes != label]) <= -CLEAR_DEPTH
            else:
                clear = widest_gap(points[classes == 1], points[classes == 0]) >= CLEAR_GAP
            if clear:
                return change
    return None

"""SVM problems on squared paper: laying them out, drawing them, and reading them back exactly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import quizgen as qg
from question_templates._ml import exact_svm
from question_templates._ml.linear_classifiers import Line
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.kit.datasets import Labelled
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.geometry import nearest_distances
from quizgen.numerics.rounding import exact

LIMITS = (-1, 7)
LATTICE = datasets.crossings(LIMITS)
VIEW = qg.View.squared(LIMITS, LIMITS)
SCORE = r"$f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + b$"
WEIGHTS = r"$\mathbf{w} = {{ w | vec }}$ and $b = {{ b }}$"
# A normal n and a step in n · x between the margin lines, for which w and b are short decimals.
FRIENDLY = (((1, 1), 2), ((1, 1), 4), ((1, 1), 5), ((1, 2), 4), ((1, 2), 5), ((1, 2), 8), ((1, 2), 10))


def friendly_margin(draw: qg.Draw, supports: int, least_gap: int = 2) -> tuple[Ints, int]:
    """A normal, turned or mirrored at random, and its gap. Two support vectors must lie exactly opposite."""
    normal, gap = draw.pick(
        (n, gap) for n, gap in FRIENDLY if gap >= least_gap and (supports > 2 or gap % np.dot(n, n) == 0)
    )
    return draw.rng.permutation(normal) * draw.rng.choice([-1, 1], 2), gap


def lay_out(draw: qg.Draw, normal: Ints, gaps: Sequence[int], supports: int, count: int, spare: int = 0) -> Labelled:
    """The support vectors, the lone one first, then points well behind the margin lines, `count` in all.

    `spare` further points on the margin lines come last. They leave w and b as they are, but not always α.
    """
    lone, side = draw.rng.integers(1, 6, size=2), draw.pick([1, -1])
    depth = side * (LATTICE - lone) @ normal
    along = (LATTICE - lone) @ (-normal[1], normal[0])
    gap = draw.pick(gaps)
    chosen = [lone]
    for wanted in [along == 0] if supports == 2 else [along < 0, along > 0]:
        spots = LATTICE[(depth == gap) & wanted & (np.abs(along) <= 10)]
        qg.require(len(spots), "no grid crossing for a support vector")
        chosen.append(draw.pick(spots))
    nearest, farthest = np.linalg.norm(normal) * np.array([0.7, 3.5])
    near_side, far_side = ((beyond >= nearest) & (beyond <= farthest) for beyond in (-depth, depth - gap))
    zones = [near_side] * (count // 2 - 1) + [far_side] * (count - count // 2 - supports + 1)
    for zone in zones + [(depth == 0) | (depth == gap)] * spare:
        spots = LATTICE[zone & (nearest_distances(LATTICE, np.array(chosen)) > 1)]
        qg.require(len(spots), "no room for a point")
        chosen.append(draw.pick(spots))
    xy = np.array(chosen, dtype=float)
    return xy, (xy @ normal >= (xy[:2] @ normal).max()).astype(int)


def data(xy: Floats, labels: Ints, names: Sequence[str] = ()) -> list[qg.Points]:
    return _drawing.classes(xy, labels, _drawing.SIGNED_CLASSES, names)


def margin_lines(f: Line, reveal: bool = False) -> list[qg.Lines]:
    return _drawing.linear_margin(VIEW, f.w, f.b, reveal)


def figure(marks: Sequence[qg.Mark]) -> qg.Figure:
    return qg.Figure([qg.Panel(VIEW, marks)], "Points of two classes on squared paper.")


def printed_separator(shown: qg.Shown) -> exact_svm.Separator:
    return exact_svm.Separator(*map(exact, [*shown["w"], shown["b"]]))


class Reading(NamedTuple):
    """The points of a panel in whole numbers, sorted by name, with their labels as ±1."""

    names: list[str]
    points: list[list[int]]
    signs: list[int]

    @classmethod
    def of(cls, panel: qg.Panel) -> "Reading":
        rows = sorted(
            (name, point, sign)
            for group, sign in enumerate((-1, 1))
            for mark in panel.find(qg.Points, "data", group)
            for name, point in zip(mark.names or [""] * len(mark.xy), mark.xy.astype(int).tolist(), strict=True)
        )
        return cls([row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows])

    def without(self, name: str) -> "Reading":
        at = self.names.index(name)
        rest = Reading(self.names.copy(), self.points.copy(), self.signs.copy())
        del rest.names[at], rest.points[at], rest.signs[at]
        return rest

    def plus(self, point: list[int], sign: int) -> "Reading":
        return Reading([*self.names, ""], [*self.points, point], [*self.signs, sign])

    def hard_margin(self) -> exact_svm.Separator | None:
        pairs = list(zip(self.points, self.signs, strict=True))
        return exact_svm.hard_margin(*([point for point, sign in pairs if sign == side] for side in (1, -1)))

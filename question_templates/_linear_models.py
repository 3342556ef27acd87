"""What the questions on linear classifiers share: lines on paper, and scores from printed numbers."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

import quizgen as qg
from quizgen.ml import contours
from quizgen.ml.arrays import Floats
from quizgen.ml.datasets import Labelled
from quizgen.ml.linear_classifiers import Line
from quizgen.ml.rounding import exact


def across(view: qg.View, f: Line) -> list[Floats]:
    """The path of f = 0 from edge to edge."""
    paths = contours.straight(f.w, f.b, view.grid(2))
    qg.require(len(paths) == 1, "a boundary misses its panel")
    return paths


def spaced(data: Labelled, gap: float) -> Labelled:
    """The data without each point whose marker would touch that of an earlier one."""
    xy, labels = data
    crowded = np.tril(np.linalg.norm(xy[:, None] - xy, axis=2) < gap, -1).any(axis=1)
    return xy[~crowded], labels[~crowded]


def exact_score(w: Iterable[float], b: float, x: Iterable[float]) -> Fraction:
    return sum((exact(weight) * exact(value) for weight, value in zip(w, x, strict=True)), exact(b))


def score_working(f: Line, x: Iterable[float]) -> str:
    """w · x + b with the numbers put in and its result, in TeX."""
    products = (
        qg.text(r"{{ w | paren }} \cdot {{ x | paren }}", w=w, x=value) for w, value in zip(f.w, x, strict=True)
    )
    return " + ".join(products) + " " + qg.text("{{ b | signed }} = {{ z }}", b=f.b, z=round(float(f([*x])), 4) + 0.0)

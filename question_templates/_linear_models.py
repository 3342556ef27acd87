"""What the questions on linear classifiers share: lines on paper, and scores from printed numbers."""

from collections.abc import Iterable
from fractions import Fraction

import quizgen as qg
from question_templates._ml.linear_classifiers import Line
from quizgen.kit import contours
from quizgen.kit.datasets import spaced as spaced
from quizgen.numerics.arrays import Floats
from quizgen.numerics.rounding import exact


def across(view: qg.View, f: Line) -> list[Floats]:
    """The path of f = 0 from edge to edge."""
    paths = contours.straight(f.w, f.b, view.grid(2))
    qg.require(len(paths) == 1, "a boundary misses its panel")
    return paths


def exact_score(w: Iterable[float], b: float, x: Iterable[float]) -> Fraction:
    return sum((exact(weight) * exact(value) for weight, value in zip(w, x, strict=True)), exact(b))


def score_working(f: Line, x: Iterable[float]) -> str:
    """w · x + b with the numbers put in and its result, in TeX."""
    products = (
        qg.text(r"{{ w | paren }} \cdot {{ x | paren }}", w=w, x=value) for w, value in zip(f.w, x, strict=True)
    )
    return " + ".join(products) + " " + qg.text("{{ b | signed }} = {{ z }}", b=f.b, z=round(float(f([*x])), 4) + 0.0)

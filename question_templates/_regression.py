"""Wording, marks and cues for straight regression lines, and the verifiers' own way to fit one."""

from typing import Any

import attrs
import numpy as np

import quizgen as qg
from question_templates._ml.least_squares import Line
from quizgen.kit.cues import heights_above as heights_above
from quizgen.kit.cues import mean_miss as mean_miss
from quizgen.kit.regression import solve_exactly as solve_exactly
from quizgen.numerics.arrays import Floats

AXES = ("$x$", "$y$")
WEIGHTED_COST = r"$\sum_i\, \beta_i\, (y_i - w x_i - b)^2$"


def squared_paper(xlim: tuple[int, int], ylim: tuple[int, int], cell: float) -> qg.View:
    return attrs.evolve(qg.View.squared(xlim, ylim, cell), labels=AXES)


def across(view: qg.View, line: Line, **settings: Any) -> qg.Lines:
    """The line from one side of the panel to the other."""
    return qg.Lines([np.column_stack([view.xlim, line.at(view.xlim)])], **settings)


def residual_marks(points: Floats, line: Line) -> qg.Lines:
    """For the solution: a vertical stroke from each point to the line."""
    strokes = [[(x, y), (x, float(line.at(x)))] for x, y in points]
    return qg.Lines(strokes, "accent", legend="residual", reveal=True)


def equation(line: Line) -> str:
    """The line's right-hand side in TeX, without a factor of one or a term of zero."""
    slope, intercept = (round(value, 2) for value in line)
    if slope == 0:
        return f"{intercept:g}"
    factor = {1.0: "", -1.0: "-"}.get(slope, f"{slope:g}")
    return f"{factor}x" + (f" {'-' if intercept < 0 else '+'} {abs(intercept):g}" if intercept else "")

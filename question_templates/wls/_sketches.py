"""A panel on which a student draws an ordinary and a weighted fit to two rows of points."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks, regression

TEXT = qg.Messages("wls_sketch", ordinary="equal weights", weighted="weighted")
VIEW = qg.View((-5.6, 5.6), (-6.5, 6.5), (65, 65), labels=marks.CURVE_AXES)
# Equal weights put the line a quarter of the way to the ringed points.
RINGED = 3
OTHERS = 9
# These put it half and three quarters of the way.
WEIGHTS = (3, 9)
GAP = 8


def two_fits(draw: qg.Draw, text: qg.Messages) -> qg.Sketch:
    """The rows are parallel and have the same mean x, so the weights shift the line and do not turn it."""
    slope = draw.rng.uniform(-0.35, 0.35)
    side = draw.pick([1, -1])
    weight = draw.pick(WEIGHTS)

    def row(count: int, reach: float, height: float) -> Floats:
        x = np.linspace(-reach, reach, count)
        return np.column_stack([x, slope * x + height + draw.rng.uniform(-0.2, 0.2, count)]).round(2)

    ringed = row(RINGED, 3.8, side * GAP / 2)
    points = np.vstack([ringed, row(OTHERS, 5, -side * GAP / 2)])
    weights = np.repeat([weight, 1], [RINGED, OTHERS])
    drawn: list[qg.Mark] = [
        qg.Points(points),
        qg.Points(ringed, "ring"),
        marks.regression_line(VIEW, *regression.fit(points), role="dashed", legend=TEXT.ordinary, reveal=True),
        marks.regression_line(VIEW, *regression.fit(points, weights), legend=TEXT.weighted, reveal=True),
    ]
    percent = round(100 * weights[:RINGED].sum() / weights.sum())
    values: dict[str, object] = {"heavy": RINGED, "light": OTHERS, "weight": weight, "percent": percent}
    return qg.Sketch(text, qg.Panel(VIEW, drawn), values)

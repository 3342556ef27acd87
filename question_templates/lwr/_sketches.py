"""A panel on which a student draws the predictions for a suitable and for an enormous kernel width."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, curves

from ._local import smoother

TEXT = qg.Messages("lwr_sketch", input="input", target="target", width=r"$\sigma = {{ width }}$")
# In words, since x and y may belong to a course's own dataset.
VIEW = qg.View((-0.3, 10.3), (-4, 4), (72, 60), "ticks", (TEXT.input, TEXT.target), (2, 2))
X = np.linspace(*curves.X_RANGE, 101)
NARROW = 0.5
WIDE = 100
COUNT = 45
NOISE = 0.25


def two_widths(draw: qg.Draw, text: qg.Messages) -> qg.Sketch:
    """The data wave about a plain slope, so that a straight line differs from their mean."""
    slope = draw.pick([-1, 1]) * draw.rng.uniform(0.3, 0.36)
    swing = draw.pick([-1, 1]) * draw.rng.uniform(1.1, 1.3)
    frequency = draw.rng.uniform(1.1, 1.35)

    def function(x: Floats) -> Floats:
        # The wave is symmetric about the middle, so it leaves the slope of the line alone.
        centred = x - X.mean()
        return np.asarray(slope * centred + swing * np.cos(frequency * centred))

    x = np.linspace(*curves.X_RANGE, COUNT)
    y = function(x) + draw.rng.normal(0, NOISE, COUNT).clip(-2 * NOISE, 2 * NOISE)

    def prediction(width: float) -> list[Floats]:
        return [np.column_stack([X, smoother(x, X, width) @ y]).round(3)]

    drawn: list[qg.Mark] = [
        qg.Points(np.column_stack([x, y]).round(2)),
        qg.Lines(prediction(NARROW), legend=TEXT.width(width=NARROW), reveal=True),
        qg.Lines(prediction(WIDE), "dashed", legend=TEXT.width(width=WIDE), reveal=True),
    ]
    return qg.Sketch(text, qg.Panel(VIEW, drawn), {"narrow": NARROW, "wide": WIDE})

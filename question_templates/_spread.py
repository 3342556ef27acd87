"""The long axis of a drawn cloud, and marks that show a fitted component."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.ml.arrays import Floats
from quizgen.ml.geometry import direction

COMPASS = np.array([direction(degrees) for degrees in range(180)])


class Spread(NamedTuple):
    """The directions in which a cloud is widest and narrowest on paper, and the ratio of those spreads."""

    axes: Floats
    ratio: float

    def margin(self, needed: float = 2) -> qg.Margin:
        return qg.Margin("elongation of the cloud", self.ratio, needed)


def cloud_on_paper(panel: qg.Panel) -> Floats:
    return panel.view.mm(np.vstack([mark.xy for mark in panel.find(qg.Points)]))


def middle(panel: qg.Panel) -> Floats:
    return np.asarray(cloud_on_paper(panel).mean(axis=0))


def spread(panel: qg.Panel) -> Spread:
    widths = (cloud_on_paper(panel) @ COMPASS.T).std(axis=0)
    return Spread(COMPASS[[widths.argmax(), widths.argmin()]], float(widths.max() / widths.min()))


def heading(panel: qg.Panel, arrow: qg.Arrow) -> Floats:
    return np.asarray(panel.view.mm(arrow.end) - panel.view.mm(arrow.start))


def revealed_axis(centre: Floats, axis: Floats, legend: str) -> qg.Lines:
    """A line across the whole panel, for the solution."""
    return qg.Lines([[centre - 30 * axis, centre + 30 * axis]], "accent", legend=legend, reveal=True)

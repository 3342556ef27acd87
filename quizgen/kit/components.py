"""Principal components, with signs that are the same on every machine, and the spread of a drawn cloud."""

from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA

import quizgen as qg
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import direction

COMPASS = np.array([direction(degrees) for degrees in range(180)])


class Principal(NamedTuple):
    """`axes` has one unit row per component, by falling variance. `variances` divide by M."""

    mean: Floats
    axes: Floats
    variances: Floats

    def scores(self, points: Floats) -> Floats:
        return np.asarray((points - self.mean) @ self.axes.T)

    def whitened(self, points: Floats) -> Floats:
        return np.asarray(self.scores(points) / np.sqrt(self.variances))

    def rebuilt(self, scores: Floats) -> Floats:
        """The points that have these scores on the leading components, and zero on the rest."""
        return np.asarray(self.mean + scores @ self.axes[: scores.shape[-1]])


def canonical_signs(rows: Floats) -> Floats:
    """For each row, the sign that makes its largest entry positive. Of tied entries, the first counts."""
    return np.asarray(np.sign(rows[np.arange(len(rows)), np.abs(rows).round(9).argmax(axis=1)]))


def principal(points: Floats) -> Principal:
    model = PCA(svd_solver="full", whiten=False).fit(points)
    axes = model.components_ * canonical_signs(model.components_)[:, None]
    return Principal(model.mean_, axes, model.explained_variance_ * (len(points) - 1) / len(points))


class Spread(NamedTuple):
    """The directions in which a cloud is widest and narrowest on paper, and the ratio of those spreads."""

    axes: Floats
    ratio: float

    def margin(self, needed: float = 2) -> qg.Margin:
        return qg.Margin("elongation of the cloud", self.ratio, needed)


def cloud_on_paper(panel: qg.Panel) -> Floats:
    return panel.view.mm(np.vstack([mark.xy for mark in panel.find(qg.Points)]))


def spread(panel: qg.Panel) -> Spread:
    widths = (cloud_on_paper(panel) @ COMPASS.T).std(axis=0)
    return Spread(COMPASS[[widths.argmax(), widths.argmin()]], float(widths.max() / widths.min()))

"""RBF SVMs of several kernel widths: the data, the fit, and its picture."""

from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist

import quizgen as qg
from quizgen.kit import datasets, geometry, kernels, marks, rounding
from quizgen.kit.conventions import Rbf

TEXT = qg.Messages("rbf_fits", tight="tight bend")
FAMILIES: tuple[datasets.Sampler, ...] = (
    partial(datasets.moons, noise=0.4),
    datasets.wave,
    partial(datasets.spirals, noise=0.25),
    partial(datasets.blobs, apart=2.0),
)
# As multiples of the median distance between two points, by the number of panels.
WIDTHS = {3: (0.07, 0.2, 0.35, 1.5), 4: (0.05, 0.12, 0.18, 0.28, 0.45, 0.75, 1.8)}
# For the slider only.
WIDTHS_BETWEEN = (0.1, 0.14, 0.5, 0.9)
PENALTY = 10
# Degrees in a millimetre, which is a radius of about 4 mm.
TIGHT_BEND = 14


def widths(data: datasets.Labelled, multiples: tuple[float, ...], rbf: Rbf) -> list[float]:
    """As the course states them."""
    typical = float(np.median(pdist(data[0])))
    return [rbf.stated(rounding.significant(multiple * typical)) for multiple in multiples]


def fit(data: datasets.Labelled, width: float, rbf: Rbf) -> Any:
    return kernels.fit_svc(*data, PENALTY, rbf.sigma(width))


def similarities(model: Any, points: Any) -> Any:
    """Kernel values, with a row for each point and a column for each support vector."""
    return np.exp(-model.gamma * cdist(points, model.support_vectors_, "sqeuclidean"))


def scores(model: Any, points: Any) -> Any:
    """The model's `decision_function`, which spends most of its time on checking so small an input."""
    return similarities(model, points) @ model.dual_coef_[0] + model.intercept_[0]


def picture(data: datasets.Labelled, model: Any, size: tuple[float, float] = (55, 55)) -> qg.Panel | None:
    view = qg.View.around(data[0], size, pad=0.1)
    regions = marks.decision_regions(view.grid(), kernels.decision_on_grid(model, view.grid()))
    panel = qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *regions])
    return panel if panel.paths() else None


def tight_bends(panel: qg.Panel) -> list[qg.Mark]:
    pieces = []
    for path in panel.paths():
        points = geometry.resample(path, 1 / panel.view.scale[0])
        steps = np.diff(points, axis=0)
        turns = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
        pieces += [points[index : index + 3] for index in np.flatnonzero(np.degrees(turns) > TIGHT_BEND)]
    return [qg.Lines(pieces, "accent", legend=TEXT.tight, reveal=True)] if pieces else []

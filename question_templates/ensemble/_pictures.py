"""Ensembles of trees on two classes in the plane, their decision regions, and what can be seen in those."""

from typing import Any

import numpy as np
from scipy.ndimage import distance_transform_cdt
from sklearn.ensemble import RandomForestClassifier

import quizgen as qg
from quizgen.kit import Floats, Ints, cues, datasets, geometry, marks, trees

TEXT = qg.Messages("ensemble_regions", ringed="training error")
SIDE = 10
VIEW = qg.View((0, SIDE), (0, SIDE))
# A side of the boundary that is shorter than this many millimetres is not counted.
SHORTEST_SIDE = 0.8
PIXELS = 55


def scattered(rng: np.random.Generator) -> Floats:
    """On a jittered grid, so that no two markers touch. One decimal keeps the thresholds few."""
    cells = datasets.crossings((0, SIDE - 1)) + 0.5
    return np.round(cells + rng.uniform(-0.32, 0.32, cells.shape), 1)


def forest(points: Floats, labels: Ints, count: int, depth: int | None) -> Any:
    model = RandomForestClassifier(
        count, criterion="gini", max_depth=depth, max_features=None, bootstrap=True, random_state=0
    )
    return model.fit(points, labels)


def picture(data: datasets.Labelled, model: Any) -> qg.Panel:
    points, labels = data
    regions = trees.regions(VIEW, getattr(model, "estimators_", [model]), model.predict)
    panel = qg.Panel(VIEW, [*marks.classes(points, labels, marks.NUMBERED_CLASSES), *regions])
    qg.require(panel.paths(), "one class wins everywhere")
    errors = cues.misclassified(panel)
    rings = [qg.Points(errors, "ring", legend=TEXT.ringed, reveal=True)] if len(errors) else []
    return qg.Panel(VIEW, [*panel.marks, *rings])


def sides(panel: qg.Panel) -> int:
    """The number of straight pieces of the boundary that are long enough to see."""
    count = 0
    for path in cues.on_paper(panel):
        steps = np.abs(np.diff(path, axis=0))
        steps = steps[steps.max(axis=1) > 0.05]
        turns = np.flatnonzero(np.diff(steps.argmax(axis=1))) + 1
        count += sum(run.sum() >= SHORTEST_SIDE for run in np.split(steps.max(axis=1), turns))
    return int(count)


def chequer(panel: qg.Panel) -> tuple[float, Floats]:
    """The corners of an upright rectangle whose classes alternate, and the millimetres that they keep from the boundary."""
    axis = (np.arange(PIXELS) + 0.5) * SIDE / PIXELS
    tint = geometry.inside(panel.find(qg.Region)[-1].paths, axis, axis) > 0
    # Padded, so that a corner also keeps clear of the frame.
    first, second = (distance_transform_cdt(np.pad(each, 1))[1:-1, 1:-1] for each in (~tint, tint))
    # Indexed [row, other row, column]: how deep one row is in the first class where the other is in the second.
    contrasts = np.minimum(first[:, None], second[None])
    best = contrasts.max(axis=2)
    depths = np.minimum(best, best.T)
    row, other = np.unravel_index(depths.argmax(), depths.shape)
    column = contrasts[row, other].argmax()
    next_column = contrasts[other, row].argmax()
    corners = axis[np.array([(column, row), (column, other), (next_column, other), (next_column, row)])]
    return float(depths.max() * panel.view.size[0] / PIXELS), corners

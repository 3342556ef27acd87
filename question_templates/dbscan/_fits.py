"""DBSCAN, refused where correct implementations disagree, and its picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import quizgen as qg
from quizgen.kit import Floats, Ints, marks

TEXT = qg.Messages(
    "dbscan",
    radius=r"Radius $\varepsilon$",
    radius_at=r"$\varepsilon$, with $\mathrm{minPts} = {{ least }}$",
    least=r"$\mathrm{minPts}$, with $\varepsilon = {{ radius }}$",
    setting=r"$\varepsilon = {{ radius }}$, $\mathrm{minPts} = {{ least }}$",
    reach=r"within $\varepsilon$ of one point",
)
# Pale markers first: on a photocopy, a small dark dot looks much like the cross that marks noise.
MARKERS = (1, 3, 2, 4, 5, 0)
# Only these differ in both shape and grey.
DISTINCT_MARKERS = MARKERS[:4]
SCIPY_METRICS = {"euclidean": "euclidean", "manhattan": "cityblock"}


class Clustering(NamedTuple):
    """`labels` is -1 for noise, `core` holds indices, and `near` is 1 for each pair within ε."""

    labels: Ints
    core: Ints
    near: Ints
    radius: float

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    def role(self, index: int) -> str:
        if index in self.core:
            return "core"
        return "noise" if self.labels[index] < 0 else "border"


def cluster(points: Floats, radius: float, least: int, metric: str = "euclidean") -> Clustering | None:
    """The clustering, or nothing if ε equals a distance or two clusters reach one border point.

    Rounding errors would decide the first case, and the order of the points the second.
    """
    table = cdist(points, points, SCIPY_METRICS[metric])
    if np.abs(table - radius).min() < 1e-9:
        return None
    model = DBSCAN(radius, min_samples=least, metric="precomputed", algorithm="brute").fit(table)
    core = model.core_sample_indices_
    near = table <= radius
    if (near[:, core] & (model.labels_[:, None] != model.labels_[core])).any():
        return None
    return Clustering(model.labels_, core, near.astype(int), radius)


def required(points: Floats, radius: float, least: int, metric: str = "euclidean") -> Clustering:
    found = cluster(points, radius, least, metric)
    qg.require(found, "the result depends on rounding or on the order of the points")
    assert found
    return found


def steady_marks(points: Floats, found: Clustering, anchors: Sequence[int]) -> list[qg.Mark]:
    """A cluster takes the marker of the first anchor that it holds, and so keeps it when a setting changes.

    There are no marks if the markers run out.
    """
    markers = {-1: -1}
    for anchor, marker in zip(anchors, MARKERS, strict=False):
        markers.setdefault(found.labels[anchor], marker)
    others = [label for label in range(found.clusters) if label not in markers]
    spare = MARKERS[len(anchors) :]
    if len(others) > len(spare):
        return []
    markers |= zip(others, spare, strict=False)
    return [*marks.classes(points, np.array([markers[label] for label in found.labels]))]


def shuffled_marks(rng: np.random.Generator, points: Floats, labels: Ints) -> list[qg.Mark]:
    """Markers of its own keep a panel from looking like those with similar settings."""
    qg.require(labels.max() < len(DISTINCT_MARKERS), "too many clusters")
    markers = rng.permutation(DISTINCT_MARKERS)
    return [*marks.classes(points, np.where(labels < 0, -1, markers[labels]))]


def neighbourhood(position: Floats, radius: float) -> qg.Ellipse:
    """For the solution."""
    return qg.Ellipse(position, np.eye(2), "accent", sigmas=radius, legend=TEXT.reach, reveal=True)


def drawn_labels(panel: qg.Panel) -> tuple[Floats, Ints]:
    """The points on paper and their markers, with -1 for noise. Panels of one dataset list them in the same order."""
    drawn = panel.find(qg.Points)
    points = panel.view.mm(np.vstack([mark.xy for mark in drawn]))
    labels = np.concatenate([[-1 if mark.group is None else mark.group] * len(mark.xy) for mark in drawn])
    order = np.lexsort(points.T)
    return points[order], labels[order]

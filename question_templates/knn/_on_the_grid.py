"""What the k-NN questions on squared paper share: distances, labels, and the vote as a student takes it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

import quizgen as qg
from quizgen.kit import Floats, Ints

Metric = Literal["euclidean", "manhattan"]

TEXT = qg.Messages(
    "neighbours_on_a_grid",
    shape={"circle": "circle", "triangle": "triangle"},
    definition="That is, $d = {{ formula }}$.",
)
# By label, the markers of the two classes.
SHAPES = ("circle", "triangle")
CLASSES = tuple(TEXT.shape[shape] for shape in SHAPES)
_STEPS = {"across": r"\Delta x_1", "up": r"\Delta x_2"}
FORMULAS = {
    "euclidean": qg.Formula(
        r"\sqrt{(\Delta x_1)^2 + (\Delta x_2)^2}", lambda across, up: np.hypot(across, up), **_STEPS
    ),
    "manhattan": qg.Formula(r"|\Delta x_1| + |\Delta x_2|", lambda across, up: abs(across) + abs(up), **_STEPS),
    "chebyshev": qg.Formula(
        r"\max(|\Delta x_1|, |\Delta x_2|)", lambda across, up: np.maximum(abs(across), abs(up)), **_STEPS
    ),
}
LIMITS = (0, 8)
# In grid units, between the last neighbour that votes and the first that does not.
CLEAR_GAP = 0.2


def definition(metric: str) -> qg.Message:
    """To follow a sentence that names the distance."""
    return qg.reminder(TEXT.definition(formula=FORMULAS[metric]))


def distances(queries: Floats, points: Floats, metric: str) -> Floats:
    return np.asarray(cdist(queries, points, metric.replace("manhattan", "cityblock")))


def gaps_after(queries: Floats, points: Floats, ranks: Sequence[int], metric: str) -> Floats:
    """For each query, the least by which a neighbour of one of these ranks is nearer than the next one."""
    steps = np.diff(np.sort(distances(queries, points, metric), axis=1), axis=1)
    return np.asarray(steps[:, [rank - 1 for rank in ranks if rank < len(points)]].min(axis=1, initial=np.inf))


def likely_labellings(rng: np.random.Generator, points: Floats, count: int = 1000) -> Ints:
    """Rows of labels for two overlapping classes of about equal size, each of which favours one side."""
    centred = (points - points.mean(axis=0)) / points.std(axis=0).mean()
    scores = rng.standard_normal((count, 2)) @ centred.T + rng.standard_normal((count, len(points)))
    labels = (scores > 0).astype(int)
    return np.asarray(labels[np.abs(2 * labels.sum(axis=1) - len(points)) <= 2])


def classifier(points: Floats, labels: Ints, k: int, metric: str, weights: Any = "uniform") -> Any:
    return KNeighborsClassifier(k, weights=weights, algorithm="kd_tree", metric=metric).fit(points, labels)


def printed(distance: float) -> str:
    """Exactly, for points with integer coordinates."""
    is_whole = abs(distance - round(distance)) < 1e-9
    return f"${round(distance)}$" if is_whole else rf"$\sqrt{{{round(distance**2)}}}$"


class Neighbour(NamedTuple):
    distance: float
    group: int
    name: str


def neighbours(
    panel: qg.Panel, query: Sequence[float], metric: str, stretch: Sequence[float] = (1, 1)
) -> list[Neighbour]:
    """The drawn training points, nearest first by the printed formula."""
    found = []
    for mark in panel.find(qg.Points, "data"):
        for (x, y), name in zip(mark.xy.tolist(), mark.names or [""] * len(mark.xy), strict=True):
            distance = FORMULAS[metric](stretch[0] * (x - query[0]), stretch[1] * (y - query[1]))
            found.append(Neighbour(float(distance), mark.group or 0, name))
    return sorted(found)


def majority(ranked: Sequence[Neighbour], k: int) -> int:
    return int(2 * sum(neighbour.group for neighbour in ranked[:k]) > k)


def no_tie(*votes: tuple[Sequence[Neighbour], int]) -> qg.Margin:
    """How clearly the voters are settled in the closest of these votes, each a ranking and its K."""
    gap = min(ranked[k].distance - ranked[k - 1].distance for ranked, k in votes)
    return qg.Margin("grid units from the last voter to the next point", gap, CLEAR_GAP)

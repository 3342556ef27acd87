"""What the k-NN questions on squared paper share: wording, and the vote as a student takes it."""

from collections.abc import Sequence
from math import hypot
from typing import Literal, NamedTuple

import quizgen as qg

Metric = Literal["euclidean", "manhattan"]

CLASSES = ("circle", "triangle")
DISTANCE = r"""{% if metric == "euclidean" %}the Euclidean distance $d = \sqrt{(\Delta x_1)^2 + (\Delta x_2)^2}$
{%- else %}the Manhattan distance $d = |\Delta x_1| + |\Delta x_2|${% endif %}"""
LIMITS = (0, 8)
# In grid units, between the last neighbour that votes and the first that does not.
CLEAR_GAP = 0.2


class Neighbour(NamedTuple):
    distance: float
    group: int
    name: str


def neighbours(panel: qg.Panel, query: Sequence[float], metric: Metric) -> list[Neighbour]:
    """The drawn training points, nearest first."""
    found = []
    for mark in panel.find(qg.Points, "data"):
        for (x, y), name in zip(mark.xy.tolist(), mark.names or [""] * len(mark.xy), strict=True):
            across, up = abs(x - query[0]), abs(y - query[1])
            found.append(Neighbour(hypot(across, up) if metric == "euclidean" else across + up, mark.group or 0, name))
    return sorted(found)


def majority(ranked: Sequence[Neighbour], k: int) -> int:
    return int(2 * sum(neighbour.group for neighbour in ranked[:k]) > k)


def no_tie(*votes: tuple[Sequence[Neighbour], int]) -> qg.Margin:
    """How clearly the voters are settled in the closest of these votes, each a ranking and its K."""
    gap = min(ranked[k].distance - ranked[k - 1].distance for ranked, k in votes)
    return qg.Margin("grid units from the last voter to the next point", gap, CLEAR_GAP)


def printed(distance: float, metric: Metric) -> str:
    whole = metric == "manhattan" or abs(distance - round(distance)) < 1e-9
    return f"${round(distance)}$" if whole else rf"$\sqrt{{{round(distance**2)}}}$"

"""Dendrograms: computing one, drawing it, and reading it back as a student would."""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import quizgen as qg
from quizgen.kit import Floats

TEXT = qg.Messages(
    "dendrograms",
    uses={
        "single": "It uses **single** linkage.",
        "complete": "It uses **complete** linkage.",
        "average": "It uses **average** linkage, in which every pair of points counts equally.",
    },
    heights="The height of a merge is the distance between its two clusters.",
    cluster=r"$\{ \mathrm{ {{ members | join(', ') }} } \}$",
)
NAMES = "PQRSTUVWX"
BY_HAND: dict[str, Callable[[list[float]], float]] = {"single": min, "complete": max, "average": fmean}
# In millimetres: the room for the scale on the left, for the leaves' names below, and above the top line.
SCALE_ROOM = 7.0
NAME_ROOM = 5.0
HEADROOM = 2.5
# The least distance between two numbers of the scale, also in millimetres.
LEVELS_APART = 5.5


class Merge(NamedTuple):
    """Each of the two clusters is spelt as its sorted letters, and `first` is the earlier in the alphabet."""

    first: str
    second: str
    height: float

    @classmethod
    def of(cls, one: str, other: str, height: float) -> "Merge":
        return cls(min(one, other), max(one, other), float(height))

    @property
    def clusters(self) -> tuple[str, str]:
        return self.first, self.second

    @property
    def members(self) -> str:
        return "".join(sorted(self.first + self.second))


def conventions(linkage: str) -> str:
    return qg.sentences(TEXT.uses[linkage], TEXT.heights)


def braced(cluster: str) -> str:
    return str(TEXT.cluster(members=list(cluster)))


def merges_of(distances: Floats, linkage: str) -> list[Merge]:
    clusters = list(NAMES[: len(distances)])
    merges = []
    for one, other, height, _ in hierarchy.linkage(squareform(distances), linkage):
        merges.append(Merge.of(clusters[int(one)], clusters[int(other)], height))
        clusters.append(merges[-1].members)
    return merges


def between(distances: Floats, first: str, second: str) -> list[float]:
    return [distances[NAMES.index(one), NAMES.index(other)] for one, other in product(first, second)]


def merges_by_hand(distances: Floats, linkage: str) -> tuple[list[Merge], float]:
    """From the definition, with the least amount by which a merge beats its closest rival."""
    clusters = list(NAMES[: len(distances)])
    merges = []
    lead = np.inf
    while len(clusters) > 1:
        pairs = [
            Merge.of(one, other, BY_HAND[linkage](between(distances, one, other)))
            for one, other in combinations(clusters, 2)
        ]
        best, *rivals = sorted(pairs, key=lambda merge: merge.height)
        lead = min([lead, *(rival.height - best.height for rival in rivals)])
        clusters = [*(each for each in clusters if each not in best.clusters), best.members]
        merges.append(best)
    return merges, lead


def shortest_stem(merges: Sequence[Merge]) -> float:
    """The least height by which an arch clears one that it stands on."""
    stacked = [(upper, lower) for upper, lower in product(merges, repeat=2) if lower.members in upper.clusters]
    return min(upper.height - lower.height for upper, lower in stacked)


def leaves(merges: Sequence[Merge]) -> str:
    """In an order in which no lines cross."""
    orders: dict[str, str] = {}
    for merge in merges:
        orders[merge.members] = orders.get(merge.first, merge.first) + orders.get(merge.second, merge.second)
    return orders[merges[-1].members]


def panel(merges: Sequence[Merge], top: float, size: tuple[float, float], cut: float | None = None) -> qg.Panel:
    """The scale reaches at least `top`. The solution shows the `cut`."""
    order = leaves(merges)
    step = next(step for step in (1, 2, 5, 10, 20) if top / step <= size[1] / LEVELS_APART)
    levels = np.arange(0, top + step, step)
    leaves_per_mm = len(order) / (size[0] - SCALE_ROOM)
    height_per_mm = levels[-1] / (size[1] - NAME_ROOM - HEADROOM)
    xlim = -SCALE_ROOM * leaves_per_mm, len(order)
    ylim = -NAME_ROOM * height_per_mm, levels[-1] + HEADROOM * height_per_mm

    tops = {name: (place + 0.5, 0.0) for place, name in enumerate(order)}
    arches = []
    for merge in merges:
        one = tops[merge.first]
        other = tops[merge.second]
        arches.append([one, (one[0], merge.height), (other[0], merge.height), other])
        tops[merge.members] = (one[0] + other[0]) / 2, merge.height
    marks: list[qg.Mark] = [
        qg.Lines([[(0, level), (len(order), level)] for level in levels], "guide"),
        qg.Lines(arches),
        *(qg.Label((xlim[0] * 0.4, level), f"{level:g}") for level in levels),
        *(qg.Label((tops[name][0], ylim[0] / 2), name) for name in order),
    ]
    if cut is not None:
        marks.append(qg.Lines([[(0, cut), (len(order), cut)]], "accent", reveal=True))
    return qg.Panel(qg.View(xlim, ylim, size, "none"), marks)


def read(drawn: qg.Panel) -> list[Merge]:
    """From the lowest arch up. Each foot of an arch stands on a leaf or on the middle of a lower arch."""
    tops = {(round(label.xy[0], 3), 0.0): label.text for label in drawn.find(qg.Label) if label.xy[1] < 0}
    merges = []
    for one, corner, _, other in sorted(drawn.paths(), key=lambda arch: arch[1, 1]):
        merges.append(Merge.of(tops[round(one[0], 3), one[1]], tops[round(other[0], 3), other[1]], corner[1]))
        tops[round((one[0] + other[0]) / 2, 3), corner[1]] = merges[-1].members
    return merges

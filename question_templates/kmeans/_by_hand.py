"""k-means as a student does it, in plain Python, for the checks. Given fractions, it is exact."""

from collections.abc import Sequence
from math import dist, inf
from typing import Any, NamedTuple

Point = Sequence[Any]


class Outcome(NamedTuple):
    """`clusters` holds the points' indices; `clearance` is the nearest that a point came to a border on the way."""

    clusters: list[list[int]]
    centres: list[Point]
    clearance: float


def squared_distance(first: Point, second: Point) -> Any:
    return sum((a - b) ** 2 for a, b in zip(first, second, strict=True))


def mean(points: Sequence[Point]) -> Point:
    return [sum(column) / len(points) for column in zip(*points, strict=True)]


def scatter(points: Sequence[Point]) -> float:
    """What one cluster adds to the RSS."""
    centre = mean(points)
    return float(sum(squared_distance(point, centre) for point in points))


def iterate(points: Sequence[Point], start: Sequence[Point], iterations: int = 100) -> Outcome:
    centres = list(start)
    clearance = inf
    clusters: list[list[int]] = []
    for _ in range(iterations):
        previous = clusters
        clusters = [[] for _ in centres]
        for index, point in enumerate(points):
            (nearest, own), *rivals = sorted((squared_distance(point, centre), k) for k, centre in enumerate(centres))
            clusters[own].append(index)
            for farther, rival in rivals:
                clearance = min(clearance, (farther - nearest) / (2 * dist(centres[own], centres[rival])))
        if clusters == previous:
            break
        centres = [mean([points[i] for i in own]) if own else old for own, old in zip(clusters, centres, strict=True)]
    return Outcome(clusters, centres, clearance)

"""Scatter plots of two mixed sources: how to name them, and how to read the mixing directions off them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import quizgen as qg
from question_templates._spread import COMPASS, cloud_on_paper
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import angle_between


class Family(NamedTuple):
    """The distributions of two sources, and the features of their cloud that follow the mixing directions."""

    kinds: tuple[str, str]
    features: str


# By the words that complete "two independent sources, ...".
FAMILIES = {
    "both uniform": Family(("uniform", "uniform"), "edges"),
    "one uniform and one with two peaks": Family(("uniform", "two-peaked"), "edges"),
    "both with two peaks": Family(("two-peaked", "two-peaked"), "edges"),
    "both mostly close to zero": Family(("sparse", "sparse"), "arms"),
}
_NORMALS = COMPASS @ np.array([[0, 1], [-1, 0]])
_SINES = np.abs(COMPASS @ _NORMALS.T)
_ARM_HALF_WIDTH_MM = 0.7
_ARMS_APART = np.sin(np.radians(20))


def edges(points: Floats) -> Floats:
    """The directions of the sides of the smallest parallelogram around the points."""
    widths = np.ptp(points @ _NORMALS.T, axis=0)
    areas = np.outer(widths, widths) / np.maximum(_SINES, 1e-9)
    return np.asarray(COMPASS[list(divmod(int(areas.argmin()), len(COMPASS)))])


def arms(points: Floats) -> Floats:
    """The two lines through the middle along which the outer points gather."""
    spokes = points - np.median(points, axis=0)
    gathered = np.hypot(*spokes.T) @ np.exp(-((spokes @ _NORMALS.T / _ARM_HALF_WIDTH_MM) ** 2))
    first = gathered.argmax()
    return np.asarray(COMPASS[[first, (gathered * (_SINES[first] > _ARMS_APART)).argmax()]])


def seen_directions(panel: qg.Panel, family: str) -> Floats:
    return {"edges": edges, "arms": arms}[FAMILIES[family].features](cloud_on_paper(panel))


def misfit(pair: Floats | Sequence[Floats], other: Floats | Sequence[Floats]) -> float:
    """The larger angle between two pairs of directions, whatever their order, signs and lengths."""
    return min(max(map(angle_between, pair, ordered)) for ordered in (other, other[::-1]))


def best_fitting(candidates: dict[str, Floats], seen: Floats, rivals_beyond: float) -> qg.Seen:
    """The candidate pair of directions that runs along the cloud's edges or arms."""
    (error, best), (rival, _), *_ = sorted((misfit(pair, seen), name) for name, pair in candidates.items())
    return qg.Seen(
        best,
        qg.Margin("degrees to spare in the best fit to the cloud", 8 - error, 0),
        qg.Margin("degrees by which the next best misses the cloud", rival, rivals_beyond),
    )

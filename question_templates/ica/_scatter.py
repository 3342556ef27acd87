"""Scatter plots of two mixed sources: how to draw them, and how to read the mixing directions off them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, geometry
from quizgen.kit.components import COMPASS, cloud_on_paper

SOURCES = qg.Messages(
    "mixed_sources",
    family={
        "uniform": "Two sources are independent and uniformly distributed.",
        "unlike": "Two sources are independent. One is uniformly distributed, and the other is bimodal.",
        "bimodal": "Two sources are independent and bimodal.",
        "sparse": "Two sources are independent and sparse: most of their values are close to zero.",
    },
    follow={
        "edges": """Changing one source alone moves a point along one column of the mixing matrix, so the columns are
            parallel to the edges of the parallelogram that encloses the cloud.""",
        "arms": """Where one source is near zero, a point lies along the other's column of the mixing matrix, so the
            columns follow the arms of the cloud.""",
    },
    outline="enclosing parallelogram",
)
# Each maps a uniform variable on [-1, 1] to a source on the same interval.
DISTRIBUTIONS: dict[str, Callable[[Floats], Floats]] = {
    "uniform": lambda u: u,
    "bimodal": lambda u: 0.4 * np.sign(u) + 0.6 * u,
    "sparse": lambda u: 0.96 * u**9 + 0.04 * u,
}


class Family(NamedTuple):
    """The distributions of two sources, and the features of their cloud that follow the mixing directions.

    `phrase` is what an instructor's own wording prints as `family`.
    """

    kinds: tuple[str, str]
    features: str
    phrase: str


FAMILIES = {
    "uniform": Family(("uniform", "uniform"), "edges", "both uniform"),
    "unlike": Family(("uniform", "bimodal"), "edges", "one uniform and one bimodal"),
    "bimodal": Family(("bimodal", "bimodal"), "edges", "both bimodal"),
    "sparse": Family(("sparse", "sparse"), "arms", "both mostly close to zero"),
}
# The most degrees by which a fitted or a seen direction may miss the true one.
CLOSE_FIT = 8
_NORMALS = COMPASS @ np.array([[0, 1], [-1, 0]])
_SINES = np.abs(COMPASS @ _NORMALS.T)
_ARM_HALF_WIDTH_MM = 0.7
_ARMS_APART = np.sin(np.radians(20))
# Half of a cloud with arms lies within a fifth of its reach, and half of one with edges beyond two fifths.
_CROWDED_MIDDLE = 0.3


def sample(rng: np.random.Generator, family: str, side: int = 14) -> Floats:
    """`side` squared samples of two sources. One per cell of a grid keeps even a small sample independent."""
    cells = np.indices((side, side)).reshape(2, -1)
    uniform = 2 * (cells + rng.random(cells.shape)) / side - 1
    return np.column_stack([DISTRIBUTIONS[kind](u) for kind, u in zip(FAMILIES[family].kinds, uniform, strict=True)])


def oblique_columns(rng: np.random.Generator, degrees: float) -> Floats:
    """The columns of a mixing matrix, as unit rows 45 to 55 degrees apart, on either side of `degrees`."""
    half = rng.uniform(45, 55) / 2
    return np.array([geometry.direction(degrees - half), geometry.direction(degrees + half)])


def outline(sources: Floats, columns: Floats) -> qg.Lines:
    """For the solution: the parallelogram around the mixed sources."""
    left, bottom = sources.min(axis=0)
    right, top = sources.max(axis=0)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    return qg.Lines([corners @ columns], "dashed", legend=SOURCES.outline, reveal=True)


def edges(points: Floats) -> Floats:
    """The directions of the sides of the smallest parallelogram around the points."""
    widths = np.ptp(points @ _NORMALS.T, axis=0)
    areas = np.outer(widths, widths) / np.maximum(_SINES, 1e-9)
    return np.asarray(COMPASS[list(divmod(int(areas.argmin()), len(COMPASS)))])


def arms(spokes: Floats) -> Floats:
    """The two lines through the origin along which the outer points gather."""
    gathered = np.hypot(*spokes.T) @ np.exp(-((spokes @ _NORMALS.T / _ARM_HALF_WIDTH_MM) ** 2))
    first = gathered.argmax()
    second = (gathered * (_SINES[first] > _ARMS_APART)).argmax()
    return np.asarray(COMPASS[[first, second]])


def seen_directions(panel: qg.Panel) -> Floats:
    """Along the cloud's arms if its middle is crowded, and along its edges otherwise."""
    points = cloud_on_paper(panel)
    spokes = points - np.median(points, axis=0)
    radii = np.hypot(*spokes.T)
    return arms(spokes) if np.median(radii) < _CROWDED_MIDDLE * radii.max() else edges(points)


def misfit(pair: Floats | Sequence[Floats], other: Floats | Sequence[Floats]) -> float:
    """The larger angle between two pairs of directions, whatever their order, signs and lengths."""
    return min(max(map(geometry.angle_between, pair, ordered)) for ordered in (other, other[::-1]))


def best_fitting(candidates: Mapping[str, Floats], seen: Floats, rivals_beyond: float) -> qg.Seen:
    """The candidate pair of directions that runs along the `seen` pair."""
    misfits = {name: misfit(pair, seen) for name, pair in candidates.items()}
    best, rival, *_ = sorted(misfits, key=misfits.__getitem__)
    return qg.Seen(
        best,
        qg.Margin("degrees by which the next best misses the cloud", misfits[rival], rivals_beyond),
        qg.Margin("degrees to spare in the best fit to the cloud", CLOSE_FIT - misfits[best], 0),
    )

"""Small runs of k-means with three clusters that are fit to be done by hand, chosen among many random ones."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters, datasets

from ._batches import cluster_sizes

CLUSTERS = 3
LIMITS = (0, 8)
# How far every point stays from every border, by the number of dimensions: no decision hangs on rounding.
CLEARANCE = {1: 0.04, 2: 0.15}
TRIES = 1500
# The dark squares of a chessboard leave room for a name beside each point.
SPOTS = np.array([spot for spot in datasets.crossings(LIMITS) if spot.sum() % 2 == 0], dtype=float)


class Run(NamedTuple):
    """`centres` has the start and the centres after two iterations, and `labels` the two assignments."""

    points: Floats
    centres: Floats
    labels: Ints

    @classmethod
    def of(cls, points: Floats, start: Floats) -> "Run":
        centres = [start]
        labels = []
        for _ in range(2):
            labels.append(clusters.nearest(points, centres[-1]))
            centres.append(clusters.means(points, labels[-1], CLUSTERS))
        return cls(points, np.stack(centres, axis=-3), np.stack(labels, axis=-2))

    @property
    def changes(self) -> Ints:
        """The points that the second assignment gives to another cluster."""
        return np.flatnonzero(self.labels[0] != self.labels[1])


def on_grid(rng: np.random.Generator, count: int, movers: int, moved: int, scored: int) -> Run:
    """After two iterations, the cluster `scored` has four or five points, so that its mean is a short decimal."""
    spots = SPOTS[rng.random((TRIES, len(SPOTS))).argsort(axis=1)[:, : count + CLUSTERS]]
    is_spread = cluster_sizes(clusters.nearest(spots[:, CLUSTERS:], spots[:, :CLUSTERS]), CLUSTERS).min(axis=1) >= 2
    runs = Run.of(spots[is_spread, CLUSTERS:], spots[is_spread, :CLUSTERS])
    sizes = cluster_sizes(runs.labels[:, 1], CLUSTERS)
    is_balanced = np.isin(sizes[:, scored], (4, 5)) & np.isin(sizes[:, moved], (3, 4, 5))
    runs = Run(runs.points[is_balanced], runs.centres[is_balanced], runs.labels[is_balanced])
    depths = clusters.clearances(runs.points, runs.centres[:, 0])
    changes = runs.labels[:, 0] != runs.labels[:, 1]
    # The point nearest to a border is the obvious guess, so it stays where it is.
    has_decoy = depths.min(axis=1) < np.where(changes, depths, np.inf).min(axis=1)
    # The cluster that is averaged has just changed, so it is not the points nearest to its starting centre.
    is_in_flux = (changes & (runs.labels == moved).any(axis=1)).any(axis=1)
    return _first_clear(runs, has_decoy & is_in_flux, movers, moved, assignments=2)


def on_line(rng: np.random.Generator, count: int, movers: int, moved: int, scored: int) -> Run:
    """It settles after two iterations, of which the second moves the centre `moved`."""
    tenths = rng.random((TRIES, 100)).argpartition(count + CLUSTERS, axis=1)[:, : count + CLUSTERS, None]
    tenths = rng.permuted(tenths, axis=1)
    runs = Run.of(np.sort(tenths[:, CLUSTERS:], axis=1) / 10, np.sort(tenths[:, :CLUSTERS], axis=1) / 10)
    sizes = cluster_sizes(runs.labels[:, 1], CLUSTERS)
    is_balanced = np.isin(sizes[:, scored], (4, 5)) & (sizes.min(axis=1) >= 2)
    is_settled = (clusters.nearest(runs.points, runs.centres[:, 2]) == runs.labels[:, 1]).all(axis=1)
    moves_again = runs.centres[:, 1, moved, 0] != runs.centres[:, 2, moved, 0]
    is_suitable = is_balanced & is_settled & moves_again & ~_stands_apart(runs, moved) & ~_has_tie(runs, moved, scored)
    run = _first_clear(runs, is_suitable, movers, moved, assignments=3)
    # In a sorted table, the points that change cluster would mostly be those in the middle.
    order = rng.permutation(count)
    return Run(run.points[order], run.centres, run.labels[:, order])


def _has_tie(runs: Run, moved: int, scored: int) -> Ints:
    """Whether the final centre or the RSS that is asked for lies halfway between two hundredths."""
    centres = runs.centres[:, 2, :, 0]
    squares = (runs.points[..., 0] - centres[:, [scored]]) ** 2
    rss = (squares * (runs.labels[:, 1] == scored)).sum(axis=1)
    return np.asarray(np.isclose(100 * np.array([centres[:, moved], rss]) % 1, 0.5).any(axis=0))


def _misleads_the_eye(runs: Run) -> Ints:
    """Whether a point that looks stranded stays, and one that does not look so moves.

    A point looks stranded if the first assignment parts it from its nearest neighbours.
    """
    gaps = np.linalg.norm(runs.points[:, :, None] - runs.points[:, None], axis=-1)
    gaps[gaps == 0] = np.inf
    is_nearest = np.isclose(gaps, gaps.min(axis=2, keepdims=True))
    first = runs.labels[:, 0]
    is_stranded = ~(is_nearest & (first[:, :, None] == first[:, None])).any(axis=2)
    moves = first != runs.labels[:, 1]
    return np.asarray((is_stranded & ~moves).any(axis=1) & (moves & ~is_stranded).any(axis=1))


def _stands_apart(runs: Run, cluster: int) -> Ints:
    """Whether cutting the sorted points at their two widest gaps gives this final cluster, with no need for k-means."""
    gaps = np.diff(runs.points[..., 0])
    is_wide = gaps >= np.sort(gaps)[:, -2:-1]
    is_edge = np.diff(runs.labels[:, 1] == cluster)
    return np.asarray((is_wide | ~is_edge).all(axis=1))


def _splits_neighbours(points: Floats, is_member: Ints) -> Ints:
    """Whether the gap around a cluster is narrower than a gap within it, so that the eye sees no such group."""
    gaps = np.linalg.norm(points[:, :, None] - points[:, None], axis=-1)
    around = np.where(is_member[:, :, None] & ~is_member[:, None], gaps, np.inf).min(axis=(1, 2))
    is_linked = gaps <= around[:, None, None] + 1e-9
    is_linked &= is_member[:, :, None] & is_member[:, None]
    is_reached = np.linalg.matrix_power(is_linked, points.shape[1])
    return np.asarray(is_reached.sum(axis=(1, 2)) < is_member.sum(axis=1) ** 2)


def _first_clear(runs: Run, is_suitable: Ints, movers: int, moved: int, assignments: int) -> Run:
    has_movers = (runs.labels[:, 0] != runs.labels[:, 1]).sum(axis=1) == movers
    is_filled = cluster_sizes(runs.labels, CLUSTERS).min(axis=(1, 2)) > 0
    points, centres, labels = (array[is_suitable & has_movers & is_filled] for array in runs)
    depths = clusters.clearances(points[:, None], centres[:, :assignments])
    is_clear = (depths > CLEARANCE[points.shape[-1]]).all(axis=(1, 2))
    is_hidden = _splits_neighbours(points, labels[:, 1] == moved)
    clear = np.flatnonzero(is_clear & is_hidden & _misleads_the_eye(Run(points, centres, labels)))
    qg.require(len(clear), "no run of the right kind")
    return Run(points[clear[0]], centres[clear[0]], labels[clear[0]])

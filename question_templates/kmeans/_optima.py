"""Tight groups on which k-means has two optima, and starts that reach each of them by a detour."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters

from ._batches import smallest_gaps

VIEW = qg.View((0, 11), (0, 9), (55, 45))
CORNERS = ((1.0, 1.0), (10.0, 8.0))
GROUP_RADIUS = 0.4
# From the middle of a group to any border, so that no point comes within 1.5 mm of one.
CLEARANCE = 0.72
# By how much a group is nearer to its own start than to any other: 3.5 mm, which the eye can judge.
LEAD = 0.7
GROUPS_APART = 2.0
RSS_RATIO = 1.4
# The spread within the groups evens the two optima out a little.
LOCAL_EXCESS = 1.05 * RSS_RATIO
# Leaves both a group and the cross of a start visible.
START_TO_GROUP = 0.9
STARTS_APART = 1.5
START_CORNERS = ((0.4, 0.4), (10.6, 8.6))
SEARCH_SPREADS = (1.2, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15)
GROUPS = 6


class Route(NamedTuple):
    """The cluster of each group after the first assignment, and at the end."""

    first: Ints
    final: Ints


class Run(NamedTuple):
    start: Floats
    route: Route


@cache
def partitions(groups: int, count: int) -> Ints:
    """Every way to share the groups among `count` clusters, which are numbered as they first appear."""
    every = product(range(count), repeat=groups)
    return np.array([labels for labels in every if list(dict.fromkeys(labels)) == list(range(count))])


def two_optima(rng: np.random.Generator, count: int) -> tuple[Floats, dict[str, Run]]:
    """The middles of the groups, and runs that end in the "global" optimum and in a "local" one."""
    found = next(_with_both_runs(rng, count), None)
    qg.require(found, "no layout with two optima")
    assert found
    return found


def _with_both_runs(rng: np.random.Generator, count: int) -> Iterator[tuple[Floats, dict[str, Run]]]:
    layouts = _layouts(rng, GROUPS)
    labels = partitions(GROUPS, count)
    centres = clusters.means(layouts[:, None], labels, count)
    following = clusters.nearest(layouts[:, None], centres)
    is_clear = clusters.clearances(layouts[:, None], centres).min(axis=2) > CLEARANCE
    rss = _rss(layouts[:, None], labels)
    excess = rss / rss.min(axis=1, keepdims=True)
    is_stable = is_clear & (following == labels).all(axis=2)
    has_both = (is_stable & (excess == 1)).any(axis=1) & (is_stable & (excess > LOCAL_EXCESS)).any(axis=1)
    for index in np.flatnonzero(has_both):
        middles = layouts[index]
        to_global, to_local = _routes(excess[index], labels, following[index], is_clear[index])
        if not (to_global and to_local):
            continue
        if (local := _run_along(rng, middles, to_local)) and (best := _run_along(rng, middles, to_global)):
            yield middles, {"global": best, "local": local}


def _layouts(rng: np.random.Generator, groups: int) -> Floats:
    layouts = rng.uniform(*CORNERS, (800, groups, 2))
    return np.asarray(layouts[smallest_gaps(layouts) > GROUPS_APART][:30])


def _routes(excess: Floats, labels: Ints, following: Ints, is_clear: Ints) -> tuple[list[Route], list[Route]]:
    """To the global optimum and to local ones: the partitions from which one group changes sides, and then none.

    `excess` is the RSS of each partition over the lowest.
    """
    changes = (following != labels).sum(axis=1)
    stable = np.flatnonzero(is_clear & (changes == 0))
    passing = np.flatnonzero(is_clear & (changes == 1))
    to_global = []
    to_local = []
    for end in stable:
        leads_there = (_together(following[passing]) == _together(labels[end])).all(axis=(1, 2))
        found = [Route(labels[index], following[index]) for index in passing[leads_there]]
        if excess[end] == 1:
            to_global += found
        elif excess[end] > LOCAL_EXCESS:
            to_local += found
    return to_global, to_local


def _together(labels: Ints) -> Ints:
    """Which groups share a cluster. It does not depend on how the clusters are numbered."""
    return np.asarray(labels[..., :, None] == labels[..., None, :])


def _run_along(rng: np.random.Generator, middles: Floats, routes: list[Route]) -> Run | None:
    """Few starts give a wanted first assignment, so each round searches around the best start of the last."""
    # Compact clusters are the likeliest to be cut out by straight borders.
    route = min(routes, key=lambda route: _rss(middles, route.first))
    count = int(route.first.max()) + 1
    best = clusters.means(middles, route.first, count)
    for spread in SEARCH_SPREADS:
        tries = (best + rng.normal(0, spread, (80, count, 2))).clip(*START_CORNERS).round(2)
        fitness = _fitness(middles, tries, route.first)
        best = tries[fitness.argmax()]
        if fitness.max() > 1:
            return Run(best, route)
    return None


def _fitness(middles: Floats, starts: Floats, wanted: Ints) -> Floats:
    """Above 1 for a start that clearly gives the wanted assignment, and is legible."""
    signs = np.where(clusters.nearest(middles, starts) == wanted, 1, -1)
    clearance = (signs * clusters.clearances(middles[None], starts)).min(axis=1)
    distances = np.sort(np.linalg.norm(starts[:, None] - middles[:, None], axis=3), axis=2)
    lead = (signs * (distances[..., 1] - distances[..., 0])).min(axis=1)
    to_groups = distances.min(axis=(1, 2))
    shares = [clearance / CLEARANCE, lead / LEAD, to_groups / START_TO_GROUP, smallest_gaps(starts) / STARTS_APART]
    return np.asarray(np.min(shares, axis=0))


def _rss(middles: Floats, labels: Ints) -> Floats:
    centres = clusters.means(middles, labels, int(labels.max()) + 1)
    own = np.eye(centres.shape[-2])[labels] @ centres
    return np.asarray(((middles - own) ** 2).sum(axis=(-2, -1)))

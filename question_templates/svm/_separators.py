"""Straight boundaries that separate two classes worse than the SVM does, and a choice among them that looks even."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, contours
from quizgen.kit.classifiers import Score
from quizgen.kit.datasets import Labelled

from ._hulls import DIRECTIONS

MOST_OF_A_KIND = 24
TRIES = 50
# In millimetres. Lines that are much farther apart than this look no more alike for being a little nearer.
BLUR = 2.5


def between_means(data: Labelled) -> Score:
    points, labels = data
    negative, positive = (points[labels == label].mean(axis=0) for label in (0, 1))
    return Score(positive - negative, float(negative @ negative - positive @ positive) / 2)


def with_margin(draw: qg.Draw, data: Labelled, least: float, most: float) -> list[Score]:
    """Boundaries between `least` and `most` from the nearer class.

    Up to half of them are as far from one class as from the other, so that being centred does not mark the best line.
    """
    points, labels = data
    negative_ends = (points[labels == 0] @ DIRECTIONS.T).max(axis=0)
    positive_starts = (points[labels == 1] @ DIRECTIONS.T).min(axis=0)
    room = (positive_starts - negative_ends) / 2
    margins = least + (most - least) * draw.rng.random(len(DIRECTIONS))
    is_near_negatives = draw.rng.random(len(DIRECTIONS)) < 0.5
    off_centre = np.where(is_near_negatives, negative_ends + margins, positive_starts - margins)
    kinds = [(off_centre, room >= margins), (negative_ends + room, (room >= least) & (room <= most))]
    qg.require(least < most, "no line has the wanted margin")
    return [
        Score(DIRECTIONS[index], -float(places[index]))
        for places, is_usable in kinds
        for index in draw.rng.permutation(np.flatnonzero(is_usable))[:MOST_OF_A_KIND]
    ]


def evenly_alike(draw: qg.Draw, view: qg.View, pools: Sequence[Sequence[Score]], asked: int) -> list[Score]:
    """One line from each pool. The first `asked` are the most typical, or the odd one out, only as often as any other.

    Left to chance, the best line would lie amid its rivals, and be the most typical far too often.
    """
    count = len(pools)
    wanted = _standing(np.array(draw.shuffled(range(count)), dtype=float))[:asked]
    qg.require(all(pools), "no line has the wanted margin")
    inks = [_inks(view, pool) for pool in pools]

    def is_even(picks: Ints) -> bool:
        pictures = np.array([ink[pick] for ink, pick in zip(inks, picks, strict=True)])
        return _standing(cdist(pictures, pictures).sum(axis=1))[:asked] == wanted

    tries = draw.rng.integers([len(pool) for pool in pools], size=(TRIES, count))
    picks = next(filter(is_even, tries), ())
    qg.require(len(picks), "no set of lines looks as even as wanted")
    return [pool[pick] for pool, pick in zip(pools, picks, strict=True)]


def _standing(unlikeness: Floats) -> list[int]:
    """-1 for the most typical, 1 for the odd one out, and 0 for the others."""
    return [int(value == unlikeness.max()) - int(value == unlikeness.min()) for value in unlikeness]


def _inks(view: qg.View, lines: Sequence[Score]) -> Floats:
    """A blurred picture of each line, as a row."""
    w = np.array([line.w for line in lines])
    b = np.array([line.b for line in lines])
    distances = contours.evaluate(lambda xy: (xy @ w.T + b) / np.linalg.norm(w, axis=1), view.grid(20))
    millimetres = distances.reshape(-1, len(lines)).T * view.scale[0]
    return np.asarray(np.exp(-((millimetres / BLUR) ** 2) / 2))

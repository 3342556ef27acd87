"""Single changes to a hard-margin training set, whose effect can be seen without solving the new problem."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers, geometry
from quizgen.kit.classifiers import Score

from ._grid import DECOY, LATTICE, SUPPORTS, Layout
from ._hulls import widest_gap

# In grid units: the narrowest band that a student must find, and how deep a point must lie in the other hull.
CLEAR_GAP = 0.6
CLEAR_DEPTH = 0.3
# In grid units. A longer arrow would cross the whole figure.
LONGEST_MOVE = 5.5


class Kind(NamedTuple):
    """A change after which the point has y f between `low` and `high`. `movers` are the points that can make it."""

    low: float
    high: float
    movers: slice
    is_separable: bool = True


_SUPPORTS = slice(len(SUPPORTS))
_OTHERS = slice(len(SUPPORTS), None)
_RETREAT = Kind(2, 5, slice(DECOY, DECOY + 1))
_ON_THE_LINE = Kind(1, 1, _OTHERS)
# By the effect that they aim at. Most are changes of which common sense expects another effect.
KINDS = {
    "same": (
        Kind(1.05, 1.5, slice(DECOY + 1, None)),  # comes close to the other class
        _RETREAT,  # was close to the other class
    ),
    "narrower": (
        Kind(0.4, 0.95, _OTHERS),  # is still classified correctly
        Kind(-2, -0.1, _OTHERS),  # crosses the boundary
    ),
    "unsolvable": (Kind(-5, -1, _OTHERS, is_separable=False),),
    "wider": (Kind(1.1, 2, _SUPPORTS),),
}


class Change(NamedTuple):
    """A point with this label arrives at `target`. It is the point at `source`, or a new one if that is None."""

    source: int | None
    label: int
    target: Floats

    def applied(self, layout: Layout) -> tuple[Floats, Ints]:
        kept = np.arange(len(layout.points)) != self.source
        return np.vstack([layout.points[kept], self.target]), np.append(layout.labels[kept], self.label)

    def level(self, f: Score) -> float:
        """y f at the target."""
        return round(float((2 * self.label - 1) * f(self.target)), 4) + 0.0


def kinds_of(aim: str, is_move: bool) -> list[Kind]:
    """Adding a point deep in its own class would surprise no one, so it is added on its margin line instead."""
    return [_ON_THE_LINE if kind is _RETREAT and not is_move else kind for kind in KINDS[aim]]


def effect(layout: Layout, points: Floats, labels: Ints) -> str:
    """What becomes of the layout's margin when the SVM is trained on these points."""
    if widest_gap(points[labels == 0], points[labels == 1]) <= 0:
        return "unsolvable"
    width = Score.of(classifiers.svm(points, labels)).width
    if np.isclose(width, layout.f.width):
        return "same"
    return "wider" if width > layout.f.width else "narrower"


def change_of(draw: qg.Draw, kind: Kind, layout: Layout, taken: Floats, is_move: bool) -> Change:
    free = draw.rng.permutation(LATTICE[geometry.nearest_distances(LATTICE, taken) > 0])
    changes = []
    for mover in draw.rng.permutation(np.arange(len(layout.points))[kind.movers]):
        levels = np.round(layout.signs[mover] * layout.f(free), 4)
        fits = (levels >= kind.low) & (levels <= kind.high)
        if is_move:
            fits &= np.linalg.norm(free - layout.points[mover], axis=1) <= LONGEST_MOVE
        changes += [Change(int(mover) if is_move else None, int(layout.labels[mover]), target) for target in free[fits]]
    clear = next((change for change in changes if _is_clear(change, kind, layout)), None)
    qg.require(clear, "no change of the wanted kind is clear")
    assert clear
    return clear


def _is_clear(change: Change, kind: Kind, layout: Layout) -> bool:
    points, labels = change.applied(layout)
    others = points[labels != change.label]
    if kind.is_separable:
        return widest_gap(points[labels == change.label], others) >= CLEAR_GAP
    return widest_gap(change.target[None], others) <= -CLEAR_DEPTH

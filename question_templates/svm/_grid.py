"""Training sets with integer coordinates, whose hard-margin SVM can be found by hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers, datasets, marks
from quizgen.kit.classifiers import Score

TEXT = qg.Messages("svm_on_a_grid", alt="Points of two classes on squared paper.", point="Point")
LIMITS = (-1, 7)
LATTICE = datasets.crossings(LIMITS).astype(float)
VIEW = qg.View.squared(LIMITS, LIMITS)
# The places of the points with a role: one support vector faces an edge between two of the other class.
LONE = 0
PAIR = (1, 2)
SUPPORTS = (LONE, *PAIR)
# Behind that edge, yet nearer to the other class than one of its ends, so that "the nearest" is no way to the answer.
DECOY = 3
# In grid units, how far the other points lie behind their margin line: plainly off it, but not out of the picture.
NEAREST = 0.55
FARTHEST = 3.5
# In grid units along the band, from the lone support vector to either end of the edge. Any less, and the lone one
# would seem to face the end itself.
SHORTEST_REACH = 0.6
LONGEST_REACH = 5.1
# In grid units, from the middle of the band to that of the paper. Both classes need room.
MOST_OFF_CENTRE = 1.2
_STEPS = datasets.crossings((-6, 6)).astype(float)


class Band(NamedTuple):
    """The margin lines are `gap` apart in `normal` · x, so that w is 2 `normal` / `gap`."""

    normal: tuple[int, int]
    gap: int


# Their weights differ in size, and are short decimals but never whole, so that all papers take the same arithmetic.
BANDS = (
    *(Band((1, 2), gap) for gap in (5, 8, 10)),
    *(Band((1, 3), gap) for gap in (4, 5, 8, 10)),
    *(Band((2, 3), gap) for gap in (5, 8, 10)),
    *(Band((1, 4), gap) for gap in (5, 10)),
)


class Layout(NamedTuple):
    points: Floats
    labels: Ints
    f: Score

    @property
    def signs(self) -> Ints:
        return classifiers.signs(self.labels)

    @property
    def levels(self) -> Floats:
        """y f(x) for each point."""
        return np.asarray(np.round(self.signs * self.f(self.points), 4) + 0.0)

    def classes(self, names: Sequence[str] = ()) -> list[qg.Points]:
        return marks.classes(self.points, self.labels, marks.SIGNED_CLASSES, names)

    def lines(self, shows: int) -> list[qg.Lines]:
        """The handout `shows` nothing (0), the boundary (1), or the margin lines too (2). The solution has all."""
        plain = marks.linear_margin(VIEW, self.f.w, self.f.b)
        revealed = marks.linear_margin(VIEW, self.f.w, self.f.b, reveal=True)
        return [*plain[:shows], *revealed[shows:]]


def lay_out(draw: qg.Draw, bands: Sequence[Band], count: int, spare: int = 0) -> Layout:
    """`count` points, of which the last `spare` lie on the margin lines without changing them."""
    # Afresh in each attempt: asked as a choice, the largest weight of all could only ever be the last option.
    band = draw.pick(bands)
    normal = draw.rng.permutation(band.normal) * draw.rng.choice([-1, 1], 2)
    lone_label = draw.key([0, 1])
    core = _core(draw, normal, band.gap)

    unit = np.linalg.norm(normal)
    placed = LATTICE[:, None] + core
    fits = ((placed >= LIMITS[0]) & (placed <= LIMITS[1])).all(axis=(1, 2))
    off_centre = np.abs((LATTICE - np.mean(LIMITS)) @ normal + band.gap / 2) / unit
    places = placed[fits & (off_centre <= MOST_OFF_CENTRE)]
    qg.require(len(places), "the support vectors do not fit on the paper")
    chosen = list(draw.pick(places))

    depth = (LATTICE - chosen[LONE]) @ normal
    behind_lone = (-depth >= NEAREST * unit) & (-depth <= FARTHEST * unit)
    behind_edge = (depth - band.gap >= NEAREST * unit) & (depth - band.gap <= FARTHEST * unit)
    zones = [behind_lone] * ((count - spare) // 2 - 1)
    zones += [behind_edge] * (count - spare - len(chosen) - len(zones))
    zones += [(depth == 0) | (depth == band.gap)] * spare
    for zone in zones:
        chosen.append(_free_spot(draw, LATTICE[zone], chosen))

    points = np.array(chosen)
    labels = np.where((points - points[LONE]) @ normal <= 0, lone_label, 1 - lone_label)
    return Layout(points, labels, Score.of(classifiers.svm(points, labels)).rounded(4))


def _core(draw: qg.Draw, normal: Ints, gap: int) -> Floats:
    """The support vectors and the decoy, with the lone one at the origin."""
    unit = np.linalg.norm(normal)
    behind = (_STEPS @ normal - gap) / unit
    along = _STEPS @ (-normal[1], normal[0]) / unit
    on_edge = (behind == 0) & (np.abs(along) >= SHORTEST_REACH) & (np.abs(along) <= LONGEST_REACH)
    core: list[Floats] = [np.zeros(2)]
    for side in (along < 0, along > 0):
        core.append(_free_spot(draw, _STEPS[on_edge & side], core))
    is_nearer = np.linalg.norm(_STEPS, axis=1) < np.linalg.norm(core, axis=1).max()
    core.append(_free_spot(draw, _STEPS[is_nearer & (behind >= NEAREST)], core))
    return np.array(core)


def _free_spot(draw: qg.Draw, zone: Floats, taken: Sequence[Floats]) -> Floats:
    """Never next to a point that is taken, so that their names have room."""
    spots = zone[cdist(zone, np.array(taken)).min(axis=1) > 1]
    qg.require(len(spots), "no room for a point")
    return np.asarray(draw.pick(spots))


def figure(drawn: Sequence[qg.Mark]) -> qg.Figure:
    return qg.Figure([qg.Panel(VIEW, drawn)], TEXT.alt)

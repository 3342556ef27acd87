"""Fit the shapes of a clean mark to the ink at one box: a slash, a tick or a cross.

A fit says which ink it accounts for. It does not have to be right: whatever it leaves over sends the field to review.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import attrs
import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.ink import Indices, Mask, depths_in, widened
from quizgen.grading.scan.locate import MARGIN, MM
from quizgen.model.answer_sheet import BOX

SLASH, TICK, CROSS, CIRCLE, FILL = "slash", "tick", "cross", "circle", "fill"
REACH = MARGIN  # pixels from a box's centre to the edge of its surroundings
SIDE = 2 * REACH + 1
HALF_BOX = round(BOX * MM / 2)

_GAP_COST = 1.5  # of a step over bare paper, where a step along ink earns 1
_HIDDEN_COST = 0.05
_LEAST_SEEN = 1.7  # what an arm must earn
_PLAIN_ARM = 4.0  # a cross whose arms all earn this is nothing else
WOBBLE = 0.25 * MM  # how far a hand may stray from a smooth curve
_LONGEST_TAIL = 12 * MM
_LONGEST_ARM = 5 * MM
_SHORTEST_ARM = 0.45 * MM  # beyond the pen's own width
_THICKEST_JOINT = 0.85 * MM
_SMALLEST_LOOP = 6  # pixels of paper; the grain of pencil leaves smaller holes
_TIP = 1.5 * MM  # the end of a long tail, which print or a last flick keeps from being followed
_LONG_TAIL = 4 * MM
_JOINTS = 3  # how many places are tried for a tick's corner, and for where a cross's strokes meet
# In degrees. Outside these, the strokes of a letter or the two edges of a streak would pass.
_BETWEEN_ARMS = (42, 140)
_SLANT = (15, 75)

Path = NDArray[np.float64]


def square(half: int) -> tuple[slice, slice]:
    return slice(REACH - half, REACH + half + 1), slice(REACH - half, REACH + half + 1)


INSIDE = square(HALF_BOX - 3)
_OFF_THE_FRAME = square(HALF_BOX - 4)


def offsets_of(x: Path, y: Path) -> Indices:
    """As indices into flattened surroundings."""
    return np.asarray(np.rint(y).astype(np.intp) * SIDE + np.rint(x).astype(np.intp))


# Short straight rays find a mark's joint. Angles run anticlockwise from the right.
_ANGLES = np.radians(np.arange(5, 360, 10))
_RADII = np.arange(3.0, 22, 2)[:, None]
_RAYS = offsets_of(_RADII * np.cos(_ANGLES), -_RADII * np.sin(_ANGLES))
_QUADRANTS = [np.arange(9 * quarter + 1, 9 * quarter + 8) for quarter in range(4)]
# Longer rays, turned a little and bent, then follow each arm to its end.
_STEPS = np.arange(2, _LONGEST_TAIL, 2)
_TURNS = np.radians(np.arange(-15, 16, 3))[:, None, None]
_BENDS = np.array([0, 0.0012, -0.0012, 0.0025, -0.0025, 0.004, -0.004, 0.007, -0.007, 0.012, -0.012])[:, None]
_CURVES = (_STEPS * np.exp(-1j * (_TURNS + np.clip(_BENDS * _STEPS, -0.5, 0.5)))).reshape(-1, len(_STEPS))


@attrs.frozen
class Surroundings:
    """The square of `SIDE` pixels around one box."""

    darkness: Darkness
    strokes: Mask
    hidden: Mask
    half_width: float

    def evidence(self, slack: int) -> Darkness:
        """What a path earns at each pixel: most in the middle of a stroke, and nothing where the view is blocked."""
        peak = max(float(self.darkness[square(HALF_BOX + MM)].max()), 0.01)
        earned = np.full((SIDE, SIDE), -_GAP_COST, np.float32)
        np.copyto(earned, -_HIDDEN_COST, where=self.hidden)
        inked = np.flatnonzero(widened(self.strokes, slack) & ~self.hidden)
        darkness = self.darkness[np.divmod(inked, SIDE)]
        earned.put(inked, (darkness * (0.7 / peak)).clip(0, 0.6) + 0.4)
        return earned


@attrs.frozen
class Shape:
    """`zone` covers the ink that the shape accounts for.

    A circle has a `radius`, a fill a `spill` and `spurs`, and a tick the length of its `tail`.
    """

    kind: str
    zone: Mask
    radius: float = 0.0
    spill: float = 0.0
    spurs: float = 0.0
    tail: float = 0.0


@attrs.frozen
class _Arm:
    path: NDArray[np.complex128]

    @property
    def length(self) -> float:
        return float(abs(self.path[-1] - self.path[0]))

    def with_tip(self) -> "_Arm":
        if self.length < _LONG_TAIL:
            return self
        heading = self.path[-1] - self.path[-4]
        return _Arm(np.append(self.path, self.path[-1] + _TIP * heading / abs(heading)))

    def angle_to(self, other: "_Arm") -> float:
        one, another = (arm.path[min(len(arm.path) - 1, 8)] - arm.path[0] for arm in (self, other))
        return float(abs(np.angle(one * np.conj(another), deg=True)))


def stroke_shapes(around: Surroundings) -> Iterator[Shape]:
    """Those of a cross, a tick and a slash that the ink supports."""
    if depths_in(around.strokes[INSIDE]).max() > _THICKEST_JOINT or _has_loop(around.strokes[_OFF_THE_FRAME]):
        return
    evidence = around.evidence(1).ravel()
    half = HALF_BOX + 4
    near = around.strokes[square(half)]
    possible = near | (around.hidden[square(half)] & widened(near, 3))
    rows, columns = np.nonzero(possible[::2, ::2])
    if not len(rows):
        return
    places = (2 * columns - half) + 1j * (2 * rows - half)
    joints = offsets_of(places.real + REACH, places.imag + REACH)
    earned = np.zeros((len(joints), len(_ANGLES)), np.float32)
    best = earned.copy()
    for ring in _RAYS:
        earned += evidence.take(joints[:, None] + ring)
        np.maximum(best, earned, out=best)
    by_quadrant = np.stack([best[:, angles].max(axis=1) for angles in _QUADRANTS])

    def arms(score: Darkness, quadrants: Sequence[int], longest: float) -> list[_Arm]:
        joint = int(score.argmax())
        angles = [_ANGLES[_QUADRANTS[each][best[joint, _QUADRANTS[each]].argmax()]] for each in quadrants]
        return [_follow(evidence, places[joint], angle, longest) for angle in angles]

    shortest = around.half_width + _SHORTEST_ARM
    weakest = by_quadrant.min(axis=0)
    is_outside = np.maximum(abs(places.real), abs(places.imag)) > HALF_BOX - 2
    cross_score = np.where(is_outside, -1, by_quadrant.sum(axis=0) + 2 * weakest)
    for _ in range(_JOINTS):
        weakest_arm = weakest[cross_score.argmax()]
        if weakest_arm <= _LEAST_SEEN / 2:
            break
        if _is_cross(cross := arms(cross_score, [0, 1, 2, 3], _LONGEST_ARM), shortest):
            yield _drawn(CROSS, cross, around)
            if weakest_arm > _PLAIN_ARM:
                return
            break
        cross_score[abs(places - cross[0].path[0]) < 3] = -np.inf
    # A cross closes loops with the edge of its frame, but a tick or a slash does not.
    if _has_loop(around.strokes[square(HALF_BOX)]):
        return
    # Below the joint of a tick there is no ink.
    tick_score = by_quadrant[:2].sum(axis=0) + by_quadrant[:2].min(axis=0) - by_quadrant[2:].sum(axis=0) / 4
    for _ in range(_JOINTS):
        if _is_tick(tick := arms(tick_score, [0, 1], _LONGEST_TAIL), shortest):
            yield _drawn(TICK, [arm.with_tip() for arm in tick], around)
            break
        tick_score[abs(places - tick[0].path[0]) < 3] = -np.inf
    rising, falling = by_quadrant[:2] + by_quadrant[2:] - abs(places) / 2
    slash = arms(rising, [0, 2], _LONGEST_ARM) if rising.max() > falling.max() else arms(falling, [1, 3], _LONGEST_ARM)
    if _is_slash(slash):
        yield _drawn(SLASH, slash, around)


def _has_loop(strokes: Mask) -> bool:
    """Many letters and digits enclose some paper, as no tick or cross does."""
    paper = cv2.copyMakeBorder((~strokes).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    _, _, stats, _ = cv2.connectedComponentsWithStats(paper, connectivity=4)
    # The first two pieces are the ink, and the paper around it.
    return bool((stats[2:, cv2.CC_STAT_AREA] >= _SMALLEST_LOOP).any())


@cache
def _curves(angle: float, longest: float) -> tuple[NDArray[np.complex128], Indices]:
    """The paths that an arm may take from its joint, as points and as offsets."""
    curves = _CURVES[:, longest >= _STEPS] * np.exp(-1j * angle)
    return curves, offsets_of(curves.real, curves.imag)


def _follow(evidence: Darkness, joint: complex, angle: float, longest: float) -> _Arm:
    curves, offsets = _curves(angle, longest)
    start = round(joint.imag + REACH) * SIDE + round(joint.real + REACH)
    earned = evidence.take(start + offsets).cumsum(axis=1)
    # Once a stroke has ended, ink further on belongs to another.
    has_ended = np.maximum.accumulate(np.maximum.accumulate(earned, axis=1) - earned > 2.5 * _GAP_COST, axis=1)
    earned[has_ended] = -1
    curve, end = np.unravel_index(earned.argmax(), earned.shape)
    # An arm that is hidden nearly all the way is only imagined.
    is_seen = earned[curve, end] >= _LEAST_SEEN
    return _Arm(joint + np.append(0, curves[curve, : end + 1 if is_seen else 1]))


def _is_slash(arms: Sequence[_Arm]) -> bool:
    is_central = abs(arms[0].path[0]) < 1.2 * MM
    span = arms[0].path[-1] - arms[1].path[-1]
    slants = _SLANT[0] < np.degrees(np.arctan2(abs(span.imag), abs(span.real))) < _SLANT[1]
    is_straight = arms[0].angle_to(arms[1]) > 145
    return is_central and slants and is_straight and min(arm.length for arm in arms) > 0.8 * MM


def _is_tick(arms: Sequence[_Arm], shortest: float) -> bool:
    short, long = sorted(arm.length for arm in arms)
    has_proportions = shortest <= short < 3.6 * MM and long > 1.4 * MM
    # A level arm is a stroke through the box.
    rises = all((arm.path[0] - arm.path[-1]).imag > 0.22 * arm.length for arm in arms)
    # A tick belongs to the box that holds its corner, however far the tail runs.
    corner = arms[0].path[0] - 0.4j * MM
    is_in_box = max(abs(corner.real), abs(corner.imag)) <= HALF_BOX
    return has_proportions and rises and is_in_box and 28 < arms[0].angle_to(arms[1]) < 135


def _is_cross(arms: Sequence[_Arm], shortest: float) -> bool:
    is_straight = min(arms[0].angle_to(arms[2]), arms[1].angle_to(arms[3])) > 138
    is_spread = all(_BETWEEN_ARMS[0] < arms[each].angle_to(arms[each - 1]) < _BETWEEN_ARMS[1] for each in range(4))
    return is_straight and is_spread and min(arm.length for arm in arms) >= shortest


def _drawn(kind: str, arms: Sequence[_Arm], around: Surroundings) -> Shape:
    zone = np.zeros((SIDE, SIDE), np.uint8)
    paths = [np.rint(np.column_stack([arm.path.real, arm.path.imag]) + REACH).astype(np.int32) for arm in arms]
    radius = around.half_width + WOBBLE
    cv2.polylines(zone, paths, False, 1, round(2 * radius))
    cv2.circle(zone, paths[0][0].tolist(), round(radius + 1), 1, -1)  # a hand rounds a corner
    return Shape(kind, zone.view(bool), tail=max(arm.length for arm in arms))

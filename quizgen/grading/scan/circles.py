"""Fit a circle to the ink at one box."""

from itertools import product

import attrs
import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.grading.scan.ink import Mask, widened
from quizgen.grading.scan.locate import MM
from quizgen.grading.scan.shapes import CIRCLE, REACH, SIDE, WOBBLE, Path, Shape, Surroundings, offsets_of

_MIDDLE = 0.45  # of a circle's radius
_MOST_INK_IN_MIDDLE = 0.2
_LETTER_ABOVE = 3.8 * MM


def _ellipses() -> NDArray[np.complex128]:
    turn = np.exp(2j * np.pi * np.arange(32) / 32)
    ovals = [turn + squash * turn.conj() for squash in (0, 0.1, -0.1, 0.1j, -0.1j)]
    radii = np.arange(1.2, 3.7, 0.25) * MM
    nudges = [complex(x, y) for x, y in product(range(-6, 7, 2), repeat=2)]
    return np.array([nudge + radius * oval for nudge, radius, oval in product(nudges, radii, ovals)])


_ELLIPSES = _ellipses()
_ELLIPSE_OFFSETS = offsets_of(_ELLIPSES.real + REACH, _ELLIPSES.imag + REACH)


def circle_shape(around: Surroundings, round_letter: bool) -> Shape | None:
    """In or around the box, or else around the letter above it."""
    rise = round(_LETTER_ABOVE) if round_letter else 0
    # Where a circle runs along the frame, it shows only as a thickening.
    near_ink = widened(around.strokes, 2)
    earned = attrs.evolve(around, hidden=around.hidden & ~near_ink).evidence(2).ravel()[_ELLIPSE_OFFSETS - rise * SIDE]
    best = int(earned.sum(axis=1).argmax())
    hits = earned[best] > 0
    misses = earned[best] < -1
    is_all_round = (hits.reshape(4, -1).sum(axis=1) >= 1).all()
    if hits.sum() < 16 or misses.sum() > 0.25 * hits.sum() or not is_all_round:
        return None
    path = np.column_stack([_ELLIPSES[best].real, _ELLIPSES[best].imag - rise]) + REACH
    if not round_letter and not _is_hollow(path, around.strokes):
        return None
    zone = np.zeros((SIDE, SIDE), np.uint8)
    cv2.polylines(zone, [np.rint(path).astype(np.int32)], True, 1, round(2 * (around.half_width + 2 * WOBBLE)))
    return Shape(CIRCLE, zone.view(bool), float(np.ptp(path, axis=0).min() / 2))


def _is_hollow(ring: Path, strokes: Mask) -> bool:
    """A ring can be laid over most characters, but those have ink in their middle."""
    centre = ring.mean(axis=0)
    outline = np.rint(centre + _MIDDLE * (ring - centre)).astype(np.int32)
    middle = cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), outline, 1).view(bool)
    return bool(strokes[middle].mean() < _MOST_INK_IN_MIDDLE)


def could_be_circled(ink: Mask, round_letter: bool) -> bool:
    """Whether there is ink in three directions of four, which is far quicker to find out than a fit."""
    y = REACH - (round(_LETTER_ABOVE) if round_letter else 0)
    far = round(3.6 * MM)
    quarters = ink[y - far : y + far, REACH - far : REACH + far].reshape(2, far, 2, far)
    return bool((quarters.sum(axis=(1, 3)) >= 3).sum() >= 3)

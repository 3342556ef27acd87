"""The last signs of a pale mark, in the boxes where its loss would leave no gap."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import compress

import cv2
import numpy as np

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.ink import Ink, Mask
from quizgen.grading.scan.marks import Spot, where_no_gap_would_show
from quizgen.grading.scan.shapes import HALF_BOX, square

_SLANTS = (35, 50, 65, 115, 130, 145)  # degrees
# In pixels.
_HALF_LENGTH = 8
_FLANK = 5
_VIEW = square(HALF_BOX - 3)
_MIDDLE = square(HALF_BOX // 2)
_LEAST_OF_PEN = 0.12
_ABOVE_OTHER_BOXES = 1.7  # times what nearly all empty boxes stay below
_FEWEST_BOXES = 10


def faint_strokes(spots: Sequence[Spot], marked: Collection[Spot], ink: Ink, explained: Mask) -> Iterator[Spot]:
    """One that is no darker than what shows through the paper is known by its slant: print runs level or upright."""
    empty = [spot for spot in spots if spot not in marked and not explained[spot.window][_VIEW].any()]
    if len(empty) < _FEWEST_BOXES:
        return
    strengths = _strengths(np.stack([ink.darkness[spot.window][_VIEW] for spot in empty]))
    least = max(_LEAST_OF_PEN * ink.pen, _ABOVE_OTHER_BOXES * float(np.quantile(strengths, 0.9)))
    yield from where_no_gap_would_show(compress(empty, strengths > least), marked)


def lone_dots(spots: Sequence[Spot], marked: Collection[Spot], ink: Ink, explained: Mask) -> Iterator[Spot]:
    """In black and white, all that is left of a pale cross may be the point where its strokes meet."""
    for spot in where_no_gap_would_show(spots, marked):
        if ink.traces[spot.window][_MIDDLE].any() and not explained[spot.window][_VIEW].any():
            yield spot


def _strengths(views: Darkness) -> Darkness:
    """For each view, how much darker its best slanted line is than both of that line's flanks."""
    count, side, _ = views.shape
    column = views.clip(0).reshape(-1, side)
    best = np.zeros(count, np.float32)
    middle = slice(_HALF_LENGTH, side - _HALF_LENGTH)
    for slant in _SLANTS:
        left, along, right = (cv2.filter2D(column, -1, _line(slant, shift)) for shift in (-_FLANK, 0, _FLANK))
        lead = (along - np.maximum(left, right)).reshape(count, side, side)[:, middle, middle]
        best = np.maximum(best, lead.max(axis=(1, 2)))
    return best


@cache
def _line(slant: int, shift: int) -> Darkness:
    """A kernel that averages along a line, which lies `shift` pixels to the side of its middle."""
    reach = _HALF_LENGTH + _FLANK
    places = np.exp(-1j * np.radians(slant)) * (np.arange(-_HALF_LENGTH, _HALF_LENGTH + 1) + 1j * shift)
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    kernel[np.rint(places.imag).astype(int) + reach, np.rint(places.real).astype(int) + reach] = 1
    return np.asarray(kernel / kernel.sum())

"""Ink that a clean mark explains, but which may be something else."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase, digits

import numpy as np

from quizgen.grading.scan import handwriting
from quizgen.grading.scan.ink import Ink, Mask
from quizgen.grading.scan.locate import MM
from quizgen.grading.scan.marks import Mark, Spot, where_no_gap_would_show
from quizgen.grading.scan.shapes import CROSS, HALF_BOX, SLASH, TICK, square

# A slash looks like 1 or I, and a tick like J, so these cannot count against a mark.
_LIKE_A_MARK = handwriting.MARKS + "1I"
_UNLIKE_A_MARK = "".join(character for character in digits + ascii_uppercase if character not in "1IJ")
_LEAST_LEAD_OF_A_MARK = 0.2  # in likeness
_SAME_HAND = 0.92  # in resemblance
_SUSPICIOUS_TAIL = 1.5 * MM  # beyond this student's usual one
_LEAST_INK = 12  # pixels
_CORE = square(HALF_BOX - 6)


def written_characters(marks: Sequence[Mark], ink: Ink) -> Iterator[Spot]:
    """Those who write an answer put it in the first box, where a small C passes for a tick and a B for a cross."""
    strokes = [mark for mark in marks if mark.kind in (TICK, CROSS, SLASH)]
    elsewhere = [_ink_of(mark, ink) for mark in strokes if mark.spot.place]
    for mark in strokes:
        if mark.spot.place:
            continue
        drawn = _ink_of(mark, ink)
        scores = handwriting.likeness(drawn, _LIKE_A_MARK + _UNLIKE_A_MARK)
        as_a_mark = max(scores.pop(sign) for sign in _LIKE_A_MARK)
        if as_a_mark - max(scores.values()) >= _LEAST_LEAD_OF_A_MARK:
            continue
        if all(handwriting.resemblance(drawn, other) < _SAME_HAND for other in elsewhere):
            yield mark.spot


def _ink_of(mark: Mark, ink: Ink) -> Mask:
    wanted = mark.zone.copy()
    wanted[square(HALF_BOX)] = True
    return ink.strokes[mark.spot.window] & wanted


def borrowed_ticks(marks: Sequence[Mark], ink: Ink) -> Iterator[Spot]:
    """The edge of a frame can pass for a tick's short arm, and the next box's slash for its tail."""
    for mark in marks:
        if mark.kind == TICK and np.count_nonzero((mark.zone & ink.strokes[mark.spot.window])[_CORE]) < _LEAST_INK:
            yield mark.spot


def overrun_boxes(marks: Sequence[Mark], inked: Sequence[Spot], ink: Ink) -> Iterator[Spot]:
    """Boxes under an unusually long tail, which may be two ticks in line, where a lost one would leave no gap."""
    ticks = [mark for mark in marks if mark.kind == TICK]
    if not ticks:
        return
    usual = np.median([tick.tail for tick in ticks])
    under_a_tail = np.zeros_like(ink.strokes)
    for tick in ticks:
        if tick.tail > usual + _SUSPICIOUS_TAIL:
            under_a_tail.put(tick.inked, True)
    for spot in where_no_gap_would_show(inked, {mark.spot for mark in marks}):
        if np.count_nonzero(under_a_tail[spot.inside]) >= _LEAST_INK:
            yield spot

"""Where a scan has lost print, it may have lost a student's ink too."""

from functools import lru_cache
from itertools import compress

import cv2
import numpy as np

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.ink import Indices
from quizgen.grading.scan.printed import FORMS_KEPT, Form
from quizgen.model.answer_sheet import Area

_PALE_PRINT = (0.4, 0.7)  # the darkness of captions and of the hairlines in letters, and also that of pencil
_VANISHED = 0.08  # darkness
_MOST_VANISHED = 0.15  # of the pale print; scans that keep pencil lose under 0.03
_LEAST_LINE_WEIGHT = 1.35  # a threshold that keeps pencil also keeps the blurred edges of lines
_STEP = 2  # pixels between the places at which a frame is looked at
_SLACK = 3  # pixels by which a frame may lie beside its place
_WIDEST_HARMLESS_GAP = 4  # in steps: a millimetre cannot hide a mark
_MOST_LOST_OF_A_SIDE = 0.7
_FAINTEST_FRAME = 0.25  # of the usual frame's darkness


def loses_pale_ink(sheet: Darkness, form: Form, stark: bool) -> bool:
    """Whether the scanner was set so light that pencil vanishes. Pale print then does too, and lines come out thin."""
    has_vanished = sheet.take(_pale_print(form)).max(axis=0) < _VANISHED
    if has_vanished.sum() > _MOST_VANISHED * has_vanished.size:
        return True
    return stark and _line_weight(sheet, form) < _LEAST_LINE_WEIGHT


def _line_weight(sheet: Darkness, form: Form) -> float:
    """How much wider the frames are than they were printed."""
    _, _, cuts = _cuts(form)
    return float(np.median(sheet.take(cuts).sum(axis=0)) / np.median(form.darkness.take(cuts).sum(axis=0)))


def wiped_boxes(sheet: Darkness, form: Form) -> set[Area]:
    """Those that a white band crosses, which leaves the same gap in two opposite sides, or takes one side away."""
    areas, owners, cuts = _cuts(form)
    on_each_side = sheet.take(cuts).reshape(2, -1, len(owners)).max(axis=1)
    darkest = on_each_side.max(axis=0)
    faintest = _FAINTEST_FRAME * np.median(darkest)
    is_gap = darkest < faintest
    run = _WIDEST_HARMLESS_GAP + 1
    starts = np.flatnonzero(np.convolve(is_gap, np.ones(run), "valid") == run)
    crossed = {areas[owners[start]] for start in starts if owners[start] == owners[start + run - 1]}
    lost_shares = np.bincount(owners, on_each_side.min(axis=0) < faintest) / np.bincount(owners)
    return crossed | set(compress(areas, lost_shares > _MOST_LOST_OF_A_SIDE))


@lru_cache(maxsize=FORMS_KEPT)
def _pale_print(form: Form) -> Indices:
    """A column for each pixel in the middle of a pale line, with it and its eight neighbours."""
    darkness = form.darkness
    is_ridge = darkness >= cv2.dilate(darkness, np.ones((3, 3), np.uint8))
    pixels = np.flatnonzero(is_ridge & (darkness > _PALE_PRINT[0]) & (darkness <= _PALE_PRINT[1]))
    nudges = np.arange(-1, 2)
    return np.asarray(pixels + (nudges[:, None] * darkness.shape[1] + nudges).reshape(-1, 1))


@lru_cache(maxsize=FORMS_KEPT)
def _cuts(form: Form) -> tuple[list[Area], Indices, Indices]:
    """Cuts through every box, down and across.

    Returns a box for each direction; which of these each cut goes through; and a column for each cut, with the pixels
    at which it meets the frame.
    """
    width = form.darkness.shape[1]
    slack = np.arange(-_SLACK, _SLACK + 1)
    areas = []
    cuts = []
    for area in form.framed:
        rows, columns = form.frame.window(area)
        top_and_bottom = np.concatenate([rows.start + slack, rows.stop + slack])[:, None]
        left_and_right = np.concatenate([columns.start + slack, columns.stop + slack])[:, None]
        cuts.append(top_and_bottom * width + np.arange(columns.start, columns.stop, _STEP))
        cuts.append(np.arange(rows.start, rows.stop, _STEP) * width + left_and_right)
        areas += [area, area]
    owners = np.repeat(np.arange(len(cuts)), [each.shape[1] for each in cuts])
    return areas, owners, np.hstack(cuts)

"""Tell a student's ink from the print, the paper's grain and whatever shows through it."""

from collections.abc import Sequence

import attrs
import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.locate import MM, Window
from quizgen.grading.scan.printed import Form
from quizgen.model.answer_sheet import Area, Field
from quizgen.model.answer_sheet.geometry import FIELD_GAP

Mask = NDArray[np.bool_]

# Distances from the print, in pixels.
_UNDER_PRINT = 1.5
_BESIDE_PRINT = 3.0  # an imperfect alignment leaves slivers this near
_CLEAR_OF_PRINT = 7
# Darkness.
_LEAST_TRACE = 0.055
_ABOVE_CLUTTER = 1.25
_TRACE_OF_PEN = 0.22
_TRACE_OF_PEN_IN_BOX = 0.13
_STROKE_OF_PEN = 0.38
_UNKNOWN_PEN = 0.4
_ENOUGH_MARKS = 30
_WIDEST_PEN = 0.75 * MM


@attrs.frozen
class Ink:
    """`darkness` has the print taken off. `strokes` are as dark as this sheet's marks; `traces` include paler ink.

    `excess` has only the usual print taken off, and may be negative, so that its errors cancel in a sum.
    Nothing can be seen where `hidden`. `half_width` is that of the student's pen, in pixels.
    """

    darkness: Darkness
    excess: Darkness
    strokes: Mask
    traces: Mask
    hidden: Mask
    near_print: Mask
    pen: float
    half_width: float


def find_ink(sheet: Darkness, form: Form, fields: Sequence[Field]) -> Ink:
    smooth = cv2.GaussianBlur(sheet, (0, 0), 0.7)
    distance = form.distance
    frame = form.frame
    in_fields = np.zeros(sheet.shape, bool)
    at_frames = np.zeros(sheet.shape, bool)
    usual = np.zeros_like(sheet)
    halo = np.zeros_like(sheet)
    for field in fields:
        window = frame.window(field.area, 2 * MM)
        in_fields[window] = True
        for area in field.frames():
            at_frames[frame.window(area, _CLEAR_OF_PRINT)] = True
        usual[window], halo[window] = _halo(smooth[window], distance[window], at_frames[window])
    hidden = distance < _UNDER_PRINT
    for field in fields:
        # The pale rule above a field is too faint to align by.
        rule = Area(field.area.x, field.area.y - (FIELD_GAP / 2 + 0.25) * field.zoom, field.area.width, 0)
        hidden[frame.window(rule, 0.6 * MM)] = True
    darkness = cv2.subtract(smooth, halo)
    darkness[hidden] = 0

    insides = [frame.window(box, -3) for field in fields for line in field.lines for box in line.boxes()]
    # A circle may lie all outside its box.
    surrounds = [frame.window(box, 0.7 * MM) for field in fields for line in field.lines for box in line.boxes()]
    clear = cv2.blur(darkness, (2, 2)) * (distance > _BESIDE_PRINT)
    peaks = np.array([clear[window].max() for window in surrounds])
    least = _least_trace(darkness, in_fields & (distance > _CLEAR_OF_PRINT) & ~hidden, insides, peaks)
    pen = _usual_peak(peaks[peaks > 1.5 * least])
    strokes = darkness > max(least, _STROKE_OF_PEN * pen)
    traces = darkness > max(least, _TRACE_OF_PEN * pen)
    for window in insides:
        traces[window] = darkness[window] > max(least, _TRACE_OF_PEN_IN_BOX * pen)
    hidden |= (halo > 0.3 * pen) & ~strokes
    marked = [window for window, peak in zip(surrounds, peaks, strict=True) if peak > 0.7 * pen]
    half_width = np.median([_half_width(strokes[window], hidden[window]) for window in marked[:_ENOUGH_MARKS]] or [1.5])
    near_print = distance <= _BESIDE_PRINT
    return Ink(
        darkness, smooth - usual, strokes, traces, hidden, near_print, pen, min(float(half_width), _WIDEST_PEN / 2)
    )


def darkest(darkness: Darkness, count: int) -> float:
    """The mean of that many of the darkest pixels."""
    count = max(1, min(count, darkness.size))
    return float(np.partition(darkness, -count, axis=None)[-count:].mean()) if darkness.size else 0.0


def widened(mask: Mask, by: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * by + 1, 2 * by + 1))
    return np.asarray(cv2.dilate(np.ascontiguousarray(mask).view(np.uint8), disc)).view(bool)


def _halo(darkness: Darkness, distance: Darkness, measured: Mask) -> tuple[Darkness, Darkness]:
    """How far the print and its blur darken the paper at each distance from it: as a rule, and at most."""
    rings = np.minimum(cv2.convertScaleAbs(distance, alpha=2), 2 * _CLEAR_OF_PRINT)
    sample_rings = rings[measured][::3].copy()
    sample = darkness[measured][::3].copy()
    levels = np.zeros((2, 256), np.float32)
    for ring in range(2 * _CLEAR_OF_PRINT):
        values = np.sort(sample[sample_rings == ring])
        if values.size:
            # Marks lie in many of these pixels, so the spread is taken from the paler half.
            low, middle = values[[values.size // 7, values.size // 2]]
            levels[:, ring] = middle, middle + 2.2 * (middle - low)
    return cv2.LUT(rings, levels[0]), cv2.LUT(rings, levels[1])


def _least_trace(darkness: Darkness, unprinted: Mask, insides: Sequence[Window], peaks: Darkness) -> float:
    """Ink has to be darker than nearly all of the paper on which nobody had reason to write."""
    paper = unprinted.copy()
    inked_above = max(0.12, 2 * float(np.quantile(peaks, 0.4))) if peaks.size else 0
    for (rows, columns), peak in zip(insides, peaks, strict=True):
        if peak > inked_above:
            paper[rows.start - MM : rows.stop + MM, columns.start - MM : columns.stop + MM] = False
    paper &= ~widened(darkness > 0.3, 4)
    values = darkness[::2, ::2][paper[::2, ::2]]
    clutter = float(np.quantile(values, 0.993)) if values.size else 0.0
    return max(_LEAST_TRACE, _ABOVE_CLUTTER * clutter + 0.015)


def _usual_peak(peaks: Darkness) -> float:
    """The median of the darker half and more, so that erased marks and the ends of strokes do not count."""
    if not peaks.size:
        return _UNKNOWN_PEN
    return float(np.median(peaks[peaks > 0.5 * np.quantile(peaks, 0.7)]))


def _half_width(strokes: Mask, hidden: Mask) -> float:
    # A stroke along a frame shows on both its sides.
    strokes = strokes | (hidden & ~widened(~widened(strokes, 2), 2))
    depths = cv2.distanceTransform(np.pad(strokes, 1).view(np.uint8), cv2.DIST_L2, 3)
    return float(np.quantile(depths[depths > 0], 0.85)) if strokes.any() else 1.0

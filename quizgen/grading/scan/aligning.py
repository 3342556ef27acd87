"""Lay a flattened sheet exactly over the blank form, although paper curls and feeders slip."""

from collections.abc import Iterator, Sequence
from functools import reduce

import cv2
import numpy as np

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.codes import Points
from quizgen.grading.scan.locate import MM, Window
from quizgen.grading.scan.printed import Form, outlines
from quizgen.model.answer_sheet import HEADING, Area, Field

_FIELD_REACH = 5 * MM
_TILE_REACH = 2 * MM  # under half the boxes' pitch, so that a tile cannot land on its neighbour
_BOXES_PER_TILE = 4
_LEAST_MATCH = 0.4
_SPREADS = ((0.8, 1.0), (3.0, 0.03), (10.0, 1e-4))  # how far a tile's shift reaches, in mm, and with what weight


def aligned(sheet: Darkness, form: Form, fields: Sequence[Field]) -> Darkness:
    """Each field is found as a whole, and then each few boxes near that place."""
    frame = form.frame
    seen = outlines(sheet)
    wanted = form.outlines
    coarse_seen = _coarse(seen)
    coarse_wanted = _coarse(wanted)
    tiles: list[tuple[Window, Points]] = []
    for field in fields:
        rows, columns = frame.window(field.area, MM)
        halved = slice(rows.start // 2, rows.stop // 2), slice(columns.start // 2, columns.stop // 2)
        start = 2 * _shift(coarse_seen, coarse_wanted, halved, np.zeros(2), _FIELD_REACH // 2)[0]
        for area in _tiles(field):
            window = frame.window(area, MM / 2)
            shift, match = _shift(seen, wanted, window, start, _TILE_REACH)
            if match > _LEAST_MATCH:
                tiles.append((window, shift))
    return np.asarray(cv2.remap(sheet, _flow(tiles, sheet.shape), None, cv2.INTER_LINEAR))


def _coarse(fine: Darkness) -> Darkness:
    return np.asarray(cv2.GaussianBlur(cv2.pyrDown(fine), (0, 0), 1.2))


def _tiles(field: Field) -> Iterator[Area]:
    yield field.change
    yield Area(field.area.x, field.area.y, 7 * field.zoom, 6 * field.zoom)  # its name
    for line in field.lines:
        boxes = [line.written, *line.boxes()] if line.written else line.boxes()
        for numbers in np.array_split(np.arange(len(boxes)), -(-len(boxes) // _BOXES_PER_TILE)):
            area = reduce(Area.joined, (boxes[number] for number in numbers))
            yield area.joined(area.moved(0, -HEADING * line.zoom * 0.8)) if line.headed else area


def _shift(seen: Darkness, wanted: Darkness, window: Window, start: Points, reach: int) -> tuple[Points, float]:
    """How far right and down the window's print lies in the scan, and how well it matches there."""
    rows, columns = window
    right, down = np.round(start).astype(int)
    around = seen[
        rows.start + down - reach : rows.stop + down + reach,
        columns.start + right - reach : columns.stop + right + reach,
    ]
    matches = cv2.matchTemplate(around, wanted[window], cv2.TM_CCOEFF_NORMED)
    _, match, _, (x, y) = cv2.minMaxLoc(matches)
    finer = _peak(matches[y, :], x), _peak(matches[:, x], y)
    return np.array([right, down]) + finer - reach, float(match)


def _peak(values: Darkness, top: int) -> float:
    """The top of the parabola through the best value and its neighbours."""
    if not 0 < top < len(values) - 1:
        return top
    before, best, after = values[top - 1 : top + 2].tolist()
    return float(top + (after - before) / (2 * (2 * best - before - after) + 1e-9))


def _flow(tiles: Sequence[tuple[Window, Points]], shape: tuple[int, ...]) -> Darkness:
    """For each pixel of the form, its place in the scan. Between tiles, the nearest ones count most."""
    height, width = shape
    sums = np.zeros((-(-height // MM), -(-width // MM), 3), np.float32)
    for (rows, columns), shift in tiles:
        inner = slice(rows.start // MM + 1, rows.stop // MM), slice(columns.start // MM + 1, columns.stop // MM)
        sums[inner] += (*shift, 1)
    spread = np.zeros_like(sums)
    for reach, weight in _SPREADS:
        spread += weight * cv2.GaussianBlur(sums, (0, 0), reach)
    shifts = spread[..., :2] / (spread[..., 2:] + 1e-12)
    flow = cv2.resize(shifts, None, fx=MM, fy=MM)[:height, :width]
    flow[..., 0] += np.arange(width, dtype=np.float32)
    flow[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return np.asarray(flow)

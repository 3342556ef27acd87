"""Read the boxes of a flattened sheet. Whatever is neither clearly marked nor clearly empty raises `Doubt`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import attrs
import cv2
import numpy as np

from quizgen.grading.scan.locate import PIXELS_PER_MM, Darkness, FlatSheet
from quizgen.model.answer_sheet import BOX, PITCH, Area, Field, Line
from quizgen.model.answers import Multiple, Numeric, Ordering
from quizgen.model.results import NO_ANSWER

# Darkness, from 0 for paper to 1 for black, of the darkest tenth of a box.
_EMPTY_BELOW, _MARKED_ABOVE = 0.075, 0.24
_SHARE_OF_USUAL = 0.55  # a mark much paler than the sheet's others may have been erased
_WRITING_ABOVE = 0.14
_LEAST_FRAME, _USUAL_FRAME, _LEAST_MATCH = 0.12, 0.35, 0.3
_SOLID, _STROKES = 0.85, 0.6  # shares of a box that are covered
# In pixels: how far a bent sheet may move a line, and how far the frame's blur reaches into a box.
_SHIFT, _INSET, _BORDER = 12, 6, 3
_SIDE = round(BOX * PIXELS_PER_MM)


class Doubt(Exception):
    """The message tells the instructor what to look for."""


@attrs.frozen
class _Ink:
    """What one box holds. `beside` is the ink between it and the next, and `framed` whether its frame was found."""

    value: str
    group: int
    darkness: float
    cover: float
    beside: float
    framed: bool


class SheetReader:
    def __init__(self, sheet: FlatSheet, fields: Sequence[Field]) -> None:
        self.sheet = sheet
        self.inks = {field.name: [ink for line in field.lines for ink in self._measure(line)] for field in fields}
        marks = [ink.darkness for inks in self.inks.values() for ink in inks if ink.darkness > _MARKED_ABOVE]
        self.least = max(_MARKED_ABOVE, _SHARE_OF_USUAL * float(np.median(marks or [0])))

    def read(self, field: Field) -> str:
        """The answer as key.csv would spell it."""
        inks = self.inks[field.name]
        if not inks or self._is_written_in(field.change):
            raise Doubt("The student may have written in the box “Change”.")
        if not all(ink.framed for ink in inks):
            raise Doubt("The boxes cannot all be made out here.")
        if any(_EMPTY_BELOW <= ink.darkness < self.least for ink in inks):
            raise Doubt("A mark is faint, stray or erased.")
        marked = [ink for ink in inks if ink.darkness >= self.least]
        groups: dict[int, str] = defaultdict(str)
        for ink in inks:
            groups[ink.group] += ink.value * (ink in marked)
        if any(ink.beside > _MARKED_ABOVE and not groups[ink.group] for ink in inks if not marked):
            raise Doubt("There is ink beside the boxes but not in them.")
        if not marked:
            return NO_ANSWER
        if isinstance(field.answer, Multiple):
            if max(ink.cover for ink in marked) > _SOLID and min(ink.cover for ink in marked) < _STROKES:
                raise Doubt("One box is filled in and another is not, so a mark may have been struck out.")
            return groups[0]
        if any(len(values) > 1 for values in groups.values()):
            raise Doubt("Two boxes are marked where one is expected.")
        return _spelling(field, groups)

    def _measure(self, line: Line) -> list[_Ink]:
        frames = _frames(len(line.values))
        strip = Area(line.x, line.y, PITCH * (len(line.values) - 1) + BOX, BOX)
        patch, match = self._aligned(strip, frames)
        inks = []
        for index, value in enumerate(line.values):
            left = _BORDER + round(index * PITCH * PIXELS_PER_MM)
            box = patch[_BORDER : _BORDER + _SIDE, left : left + _SIDE]
            inside = box[_INSET:-_INSET, _INSET:-_INSET]
            darkness = _darkest(inside, 0.1)
            edges = (box[:2].max(axis=0), box[-2:].max(axis=0), box[:, :2].max(axis=1), box[:, -2:].max(axis=1))
            framed = match > _LEAST_MATCH and sorted(float(edge.mean()) for edge in edges)[1] > _LEAST_FRAME
            gap = patch[_BORDER:-_BORDER, left + _SIDE + 5 : left + _SIDE + 7]
            cover = float((inside > darkness / 2).mean())
            inks.append(_Ink(value, line.group, darkness, cover, _darkest(gap, 0.2), framed))
        return inks

    def _aligned(self, area: Area, frames: Darkness) -> tuple[Darkness, float]:
        """The area and its border, moved onto the printed frames, and how well they match."""
        around = self.sheet.cut(area, (_SHIFT + _BORDER) / PIXELS_PER_MM)
        # Only thin lines are kept, and none darker than a frame, so that marks do not pull the frames aside.
        lines = cv2.morphologyEx(around, cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))
        filled = cv2.morphologyEx(around - lines, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        outlines = np.minimum(lines + filled / 2, _USUAL_FRAME)
        _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(outlines, frames, cv2.TM_CCOEFF_NORMED))
        return around[y : y + frames.shape[0], x : x + frames.shape[1]], float(match)

    def _is_written_in(self, area: Area) -> bool:
        patch, match = self._aligned(area, _frames(1, area.width, area.height))
        inset = _BORDER + _INSET + 1
        return match < _LEAST_MATCH or _darkest(patch[inset:-inset, inset:-inset], 0.01) > _WRITING_ABOVE


def _darkest(pixels: Darkness, share: float) -> float:
    count = max(1, round(share * pixels.size))
    return float(np.partition(pixels, -count, axis=None)[-count:].mean()) if pixels.size else 0.0


@cache
def _frames(count: int, width: float = BOX, height: float = BOX) -> Darkness:
    across, down = round(width * PIXELS_PER_MM), round(height * PIXELS_PER_MM)
    lefts = [_BORDER + round(index * PITCH * PIXELS_PER_MM) for index in range(count)]
    image = np.zeros((down + 2 * _BORDER, lefts[-1] + across + _BORDER), np.float32)
    for left in lefts:
        image[_BORDER - 1 : _BORDER + down + 1, left - 1 : left + across + 1] = 1
        image[_BORDER + 1 : _BORDER + down - 1, left + 1 : left + across - 1] = 0
    return np.asarray(cv2.GaussianBlur(image, (0, 0), 0.8), dtype=np.float32)


def _spelling(field: Field, groups: dict[int, str]) -> str:
    sign = groups.pop(-1, "")
    rows = "".join(value or " " for value in groups.values())
    if isinstance(field.answer, Numeric):
        point = len(rows) - field.answer.decimals
        whole, fraction = rows[:point].lstrip(), rows[point:].rstrip()
        if " " in whole + fraction or not whole + fraction:
            raise Doubt("A digit is missing from the number.")
        return f"{sign}{int(whole or 0)}{'.' * bool(fraction)}{fraction}"
    given = rows.rstrip() if field.answer is None else rows
    if " " in given:
        raise Doubt("A row has no mark.")
    if isinstance(field.answer, Ordering) and len(set(given)) < len(given):
        raise Doubt("A letter is used twice.")
    return given

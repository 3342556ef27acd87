"""Read the boxes of a flattened sheet. Whatever is neither clearly marked nor clearly empty raises `Doubt`."""

from collections.abc import Sequence
from functools import cache

import attrs
import cv2
import numpy as np

from quizgen.grading.scan.locate import PIXELS_PER_MM, Darkness, FlatSheet
from quizgen.model.answer_sheet import BOX, PITCH, SIGN, Area, Field, Line
from quizgen.model.answers import Multiple, Numeric, Ordering
from quizgen.model.results import NO_ANSWER

# Darkness, from 0 for paper to 1 for black, of the darkest tenth of a box.
_EMPTY_BELOW, _MARKED_ABOVE = 0.075, 0.24
_SHARE_OF_USUAL = 0.55  # a mark much paler than the sheet's others may have been erased
_WRITING_ABOVE = 0.14
_LEAST_FRAME, _USUAL_FRAME, _LEAST_MATCH = 0.12, 0.35, 0.3
_STRUCK_OUT = 1.45  # times the ink in the sheet's usual mark
# In pixels: how far a bent sheet may move a line, and how far the frame's blur reaches into a box.
_SHIFT, _INSET, _BORDER = 12, 6, 3


class Doubt(Exception):
    """The message tells the instructor what to look for."""


@attrs.frozen
class _Ink:
    """What one box holds. `left` and `right` are the ink on either side of it and of the letter above it."""

    value: str
    group: int
    darkness: float
    amount: float
    left: float
    right: float
    framed: bool


class SheetReader:
    def __init__(self, sheet: FlatSheet, fields: Sequence[Field]) -> None:
        self.sheet = sheet
        self.lines = {field.name: [self._measure(line) for line in field.lines] for field in fields}
        inks = (ink for lines in self.lines.values() for line in lines for ink in line)
        marks = [(ink.darkness, ink.amount) for ink in inks if ink.darkness > _MARKED_ABOVE]
        darkness, self.usual_amount = np.median(marks or [(0, 1)], axis=0).tolist()
        self.least = max(_MARKED_ABOVE, _SHARE_OF_USUAL * darkness)

    def read(self, field: Field) -> str:
        """The answer as key.csv would spell it."""
        inks = [ink for line in self.lines[field.name] for ink in line]
        if not inks or self._is_written_in(field):
            raise Doubt("The student may have written an answer in or near the box “Change”.")
        if not all(ink.framed for ink in inks):
            raise Doubt("The boxes cannot all be made out here.")
        if any(_EMPTY_BELOW <= ink.darkness < self.least for ink in inks):
            raise Doubt("A mark is faint, stray or erased.")
        if any(map(self._is_circled, self.lines[field.name])):
            raise Doubt("There is ink around a box or its letter, but not in the box.")
        marked = [ink for ink in inks if ink.darkness >= self.least]
        groups = {ink.group: "".join(mark.value for mark in marked if mark.group == ink.group) for ink in inks}
        if not marked:
            return NO_ANSWER
        # Elsewhere, a mark that was struck out leaves two in its row.
        unrivalled = (ink for ink in marked if isinstance(field.answer, Multiple) or ink.group == SIGN)
        if any(ink.amount > _STRUCK_OUT * self.usual_amount for ink in unrivalled):
            raise Doubt("A mark is much heavier than the others, so it may have been struck out.")
        if isinstance(field.answer, Multiple):
            return groups[0]
        if any(len(values) > 1 for values in groups.values()):
            raise Doubt("Two boxes are marked where one is expected.")
        return _spelling(field, groups)

    def _is_circled(self, line: Sequence[_Ink]) -> bool:
        """Ink next to a marked box is taken to have spilt from it."""
        empty = [True, *(ink.darkness < self.least for ink in line), True]
        return any(
            empty[at] and max(ink.left * empty[at - 1], ink.right * empty[at + 1]) > _MARKED_ABOVE
            for at, ink in enumerate(line, start=1)
        )

    def _measure(self, line: Line) -> list[_Ink]:
        strip = Area(line.x, line.y, PITCH * (len(line.values) - 1) + BOX, BOX)
        strip, match = self._aligned(strip, _frames(len(line.values)))
        inks = []
        for value, area in zip(line.values, attrs.evolve(line, x=strip.x, y=strip.y).boxes(), strict=True):
            box = self.sheet.cut(area)
            inside = box[_INSET:-_INSET, _INSET:-_INSET]
            edges = (box[:2].max(axis=0), box[-2:].max(axis=0), box[:, :2].max(axis=1), box[:, -2:].max(axis=1))
            framed = match > _LEAST_MATCH and sorted(float(edge.mean()) for edge in edges)[1] > _LEAST_FRAME
            left, right = (self._beside(area, side, value if line.headed else "") for side in (-1, 1))
            inks.append(_Ink(value, line.group, _darkest(inside, 0.1), float(inside.mean()), left, right, framed))
        return inks

    def _beside(self, box: Area, side: int, letter: str) -> float:
        middle = box.x + BOX / 2
        between_boxes = Area(middle + side * PITCH / 2 - 0.125, box.y, 0.25, BOX)
        reach = 2.3 if letter in ("M", "W") else 1.85
        between_letters = Area(middle + side * reach - 0.55, box.y - 2.9, 1.1, 2.2)
        return max(
            _darkest(self.sheet.cut(area), 0.15) for area in [between_boxes, between_letters][: 1 + bool(letter)]
        )

    def _aligned(self, area: Area, frames: Darkness) -> tuple[Area, float]:
        """The area moved onto the printed frames, and how well they match."""
        around = self.sheet.cut(area, (_SHIFT + _BORDER) / PIXELS_PER_MM)
        # Only thin lines are kept, and none darker than a frame, so that marks do not pull the frames aside.
        lines = cv2.morphologyEx(around, cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))
        filled = cv2.morphologyEx(around - lines, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        outlines = np.minimum(lines + filled / 2, _USUAL_FRAME)
        _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(outlines, frames, cv2.TM_CCOEFF_NORMED))
        right, down = (x - _SHIFT) / PIXELS_PER_MM, (y - _SHIFT) / PIXELS_PER_MM
        return attrs.evolve(area, x=area.x + right, y=area.y + down), float(match)

    def _is_written_in(self, field: Field) -> bool:
        change, match = self._aligned(field.change, _frames(1, field.change.width, field.change.height))
        left = max(line.boxes()[-1].x for line in field.lines) + BOX + 4
        unprinted = Area(left, change.y, max(0, change.x - 1.5 - left), field.area.height - 1)
        places = self.sheet.cut(change, -0.9), self.sheet.cut(unprinted)
        return match < _LEAST_MATCH or any(_darkest(ink, 45 / max(45, ink.size)) > _WRITING_ABOVE for ink in places)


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
    sign = groups.pop(SIGN, "")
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

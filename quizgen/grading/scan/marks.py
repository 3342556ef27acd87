"""Explain a sheet's ink by marks, and keep what they leave unexplained."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

import attrs
import numpy as np

from quizgen.grading.scan import shapes
from quizgen.grading.scan.circles import circle_shape, could_be_circled
from quizgen.grading.scan.fills import fill_shape
from quizgen.grading.scan.ink import Indices, Ink, Mask, darkest
from quizgen.grading.scan.locate import MM, Window
from quizgen.grading.scan.printed import FORMS_KEPT, Form
from quizgen.grading.scan.shapes import CIRCLE, CROSS, FILL, HALF_BOX, INSIDE, REACH, SLASH, TICK, Shape, Surroundings
from quizgen.model.answer_sheet import SIGN, Area, Field
from quizgen.model.answers import Multiple

# Counts of pixels.
_LEAST_INK = 12
_AS_GOOD = 4
_LEFT_BY_A_POOR_FIT = 24
_LEAST_CIRCLE = 0.3  # of the ink in a stroke of that length; print hides the rest
_CLOSE_BY = shapes.square(HALF_BOX + MM // 2)
_CIRCLED = shapes.square(6 * MM)


@attrs.frozen(eq=False)
class Spot:
    """A box that can be marked. On the flat sheet, `window` is its surroundings and `inside` is within its frame."""

    field: Field
    group: int
    value: str
    place: int
    area: Area
    window: Window
    inside: Window

    @property
    def starts_a_row(self) -> bool:
        """Whether it is the first box in one of several rows, where some students write that row's character."""
        return self.place == 0 and self.group != SIGN and len(self.field.lines) > 1


@attrs.frozen(eq=False)
class Mark:
    """`amount` is the ink at the box, or along a circle, and `darkness` is that of the mark's darker pixels.

    `kinds` holds its `kind` and any that fits as well, as a slash does to a tick with a very short hook.
    `inked` indexes the flattened sheet: it is the ink in the `zone`, away from the print.
    """

    spot: Spot
    kind: str
    kinds: frozenset[str]
    zone: Mask
    inked: Indices
    darkness: float
    amount: float
    radius: float
    spill: float
    spurs: float
    tail: float


def spots_of(fields: Sequence[Field], form: Form) -> list[Spot]:
    choices = [
        (field, line.group, value, place)
        for field in fields
        for line in field.lines
        for place, value in enumerate(line.values)
    ]
    return [Spot(*choice, *where) for choice, where in zip(choices, _whereabouts(form), strict=True)]


def where_no_gap_would_show(spots: Iterable[Spot], marked: Collection[Spot]) -> Iterator[Spot]:
    """The unmarked boxes whose row has no mark, or may have several."""
    answered_rows = {(spot.field.name, spot.group) for spot in marked if not isinstance(spot.field.answer, Multiple)}
    return (spot for spot in spots if spot not in marked and (spot.field.name, spot.group) not in answered_rows)


@lru_cache(maxsize=FORMS_KEPT)
def _whereabouts(form: Form) -> list[tuple[Area, Window, Window]]:
    places = []
    for box in form.boxes:
        x, y = form.frame.point(*box.centre)
        window = slice(y - REACH, y + REACH + 1), slice(x - REACH, x + REACH + 1)
        places.append((box, window, form.frame.window(box, -3)))
    return places


class Explanation:
    """`cover` counts, for each pixel, the marks that account for it. `inked` boxes have ink inside."""

    def __init__(self, ink: Ink, spots: Sequence[Spot]) -> None:
        self.ink = ink
        self.marks: list[Mark] = []
        self.cover = np.zeros(ink.strokes.shape, np.uint8)
        self._plain = ink.strokes & ~ink.near_print
        self.inked = [spot for spot in spots if np.count_nonzero(self._plain[spot.window][INSIDE]) >= _LEAST_INK]
        # From the bottom up, a tick is met before the box that its tail runs into.
        for spot in sorted(self.inked, key=lambda spot: (-spot.area.y, spot.area.x)):
            self._fit(spot)
        self._fit_circles(spots)
        self._drop_echoes()
        self._fit_again()

    def _fit(self, spot: Spot) -> None:
        """Ticks and crosses of other boxes block the view, as print does."""
        others = self._zones_over(spot, (TICK, CROSS, CIRCLE))
        plain = self._plain[spot.window]
        if np.count_nonzero(plain[INSIDE] & ~others[INSIDE]) < _LEAST_INK:
            return
        wanted = plain[_CLOSE_BY] & ~others[_CLOSE_BY]
        around = self._surroundings(spot, others)
        fits = [(np.count_nonzero(wanted & ~shape.zone[_CLOSE_BY]), shape) for shape in shapes.stroke_shapes(around)]
        least_left = min((left for left, _ in fits), default=np.inf)
        best = [shape for left, shape in fits if left <= least_left + _AS_GOOD]
        if any(shape.kind == SLASH for shape in best):
            # A cross whose second stroke explains nothing is only imagined.
            best = [shape for shape in best if shape.kind != CROSS]
        best.sort(key=lambda shape: shape.kind != TICK)  # only a tick is followed far
        if least_left > _LEFT_BY_A_POOR_FIT and (fill := fill_shape(around, self.ink, spot.window)):
            best = [fill]
        if best:
            self._add(spot, best)

    def _fit_circles(self, spots: Sequence[Spot]) -> None:
        unexplained = self._plain & (self.cover == 0)
        for spot in spots:
            if np.count_nonzero(unexplained[spot.window][_CIRCLED]) < _LEAST_INK or self._is_settled(spot):
                continue
            has_own_letter = len(spot.field.lines) == 1
            for round_letter in [False, True] if has_own_letter else [False]:
                free = self._plain[spot.window] & ~self._zones_over(spot, (CROSS, FILL, CIRCLE))
                if not could_be_circled(free, round_letter):
                    continue
                around = self._surroundings(spot, np.zeros_like(free))
                circle = circle_shape(around, round_letter)
                if circle and self._is_drawn(spot, circle, round_letter):
                    self._add(spot, [circle])
                    break

    def _is_drawn(self, spot: Spot, circle: Shape, round_letter: bool) -> bool:
        """A box's own frame is nearly a circle, but adds no ink."""
        own = circle.zone & ~self._zones_over(spot, (CROSS, FILL, CIRCLE))
        if not could_be_circled(own & self._plain[spot.window], round_letter):
            return False
        return self._ink_along(spot, circle) > _LEAST_CIRCLE * 2 * self.ink.half_width * self.ink.pen

    def _ink_along(self, spot: Spot, circle: Shape) -> float:
        """For each pixel of its length."""
        own = circle.zone & ~self._zones_over(spot, (CROSS, FILL, CIRCLE))
        return float(self.ink.excess[spot.window][own].sum() / (2 * np.pi * circle.radius))

    def left_at(self, spot: Spot) -> int:
        """How many pixels of ink in and right around the box no mark accounts for."""
        return int(np.count_nonzero(self._plain[spot.window][_CLOSE_BY] & (self.cover[spot.window][_CLOSE_BY] == 0)))

    def _is_settled(self, spot: Spot) -> bool:
        """Whether the box has a mark through its middle, which the arc of a circle could not be."""
        middle = shapes.square(MM * 3 // 4)
        return any(mark.spot is spot for mark in self.marks) and bool(self._plain[spot.window][middle].any())

    def _drop_echoes(self) -> None:
        """A shape that was fitted to the ink of other marks, such as the tail of a tick, is no mark."""
        least = 0.7 * MM * 2 * self.ink.half_width
        likeliest_echo = [SLASH, TICK, CROSS, CIRCLE, FILL]
        for mark in sorted(self.marks, key=lambda mark: (likeliest_echo.index(mark.kind), self._own_ink(mark))):
            if self._own_ink(mark) < least:
                self._remove(mark)

    def _fit_again(self) -> None:
        """Now that its neighbours are known, a box that seemed odd may turn out to hold a usual mark."""
        kinds = Counter(mark.kind for mark in self.marks)
        for spot in self.inked:
            own = [mark for mark in self.marks if mark.spot is spot]
            is_usual = all(kinds[mark.kind] == max(kinds.values()) for mark in own)
            if is_usual and self.left_at(spot) <= _AS_GOOD:
                continue
            is_crossed = self._zones_over(spot, (TICK, CROSS, CIRCLE))[_CLOSE_BY].any()
            if is_crossed and all(mark.kind != CIRCLE for mark in own):
                for mark in own:
                    self._remove(mark)
                self._fit(spot)

    def _surroundings(self, spot: Spot, blocked: Mask) -> Surroundings:
        ink = self.ink
        strokes = ink.strokes[spot.window] & ~blocked
        return Surroundings(ink.darkness[spot.window], strokes, ink.hidden[spot.window] | blocked, ink.half_width)

    def _zones_over(self, spot: Spot, kinds: Sequence[str]) -> Mask:
        zones = np.zeros((shapes.SIDE, shapes.SIDE), bool)
        rows, columns = spot.window
        for mark in self.marks:
            down = mark.spot.window[0].start - rows.start
            right = mark.spot.window[1].start - columns.start
            if abs(down) < REACH and abs(right) < REACH and mark.kind in kinds and mark.spot is not spot:
                zones[_overlap(down), _overlap(right)] |= mark.zone[_overlap(-down), _overlap(-right)]
        return zones

    def _own_ink(self, mark: Mark) -> int:
        return int(np.count_nonzero(self.cover.take(mark.inked) == 1))

    def _add(self, spot: Spot, fitting: Sequence[Shape]) -> None:
        shape = fitting[0]
        rows, columns = np.divmod(np.flatnonzero(shape.zone), shapes.SIDE)
        zone = (rows + spot.window[0].start) * len(self.cover[0]) + columns + spot.window[1].start
        values = self.ink.darkness.take(zone[self.ink.strokes.take(zone)])
        weighed = shapes.square(HALF_BOX + MM) if shape.kind == FILL else INSIDE
        in_the_box = float(self.ink.darkness[spot.window][weighed].sum())
        mark = Mark(
            spot,
            shape.kind,
            kinds=frozenset(each.kind for each in fitting),
            zone=shape.zone,
            inked=zone[self._plain.take(zone)],
            darkness=darkest(values, values.size // 3),
            amount=self._ink_along(spot, shape) if shape.kind == CIRCLE else in_the_box,
            radius=shape.radius,
            spill=shape.spill,
            spurs=shape.spurs,
            tail=shape.tail,
        )
        self.marks.append(mark)
        self.cover.ravel()[zone] += 1

    def _remove(self, mark: Mark) -> None:
        self.marks.remove(mark)
        self.cover[mark.spot.window] -= mark.zone


def _overlap(shift: int) -> slice:
    return slice(max(0, shift), shapes.SIDE + min(0, shift))

"""All that is found on a flat sheet, before any field is judged."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.faint import faint_strokes, lone_dots
from quizgen.grading.scan.frames import odd_frames
from quizgen.grading.scan.habits import UNUSUAL, Habit
from quizgen.grading.scan.impostors import borrowed_ticks, overrun_boxes, written_characters
from quizgen.grading.scan.ink import Mask, find_ink
from quizgen.grading.scan.leftovers import Blot, fields_at, find_blots, specks_in
from quizgen.grading.scan.losses import loses_pale_ink, wiped_boxes
from quizgen.grading.scan.marks import Explanation, Mark, Spot, spots_of
from quizgen.grading.scan.printed import Form
from quizgen.grading.scan.shapes import CIRCLE
from quizgen.model.answer_sheet import Area, Field

LEAST_WRITING = 25  # pixels of ink
_MOST_LEFT_AT_A_MARK = 32  # pixels of ink
_FRAGILE_SHARE = 0.15  # of the boxes with ink, those where it is too pale or broken to be a mark
_PALEST_SAFE_IF_STARK = 0.55
_MOST_CLUTTER = 0.45  # of the darkness of the marks that were found, beyond which others were probably not
# Of the boxes with ink, those without a clean mark. Above this share, the rest look clean only by chance.
_MOST_UNCLEAN = 0.6
_FEWEST_UNCLEAN = 4
_FEWEST_TO_RULE_OUT_CIRCLES = 4  # marks of other kinds


class Findings:
    """`blots` go by the name of each field that they may be about, and are `elsewhere` if there is none.

    Boxes are `unseen` if their print is missing, `traced` if ink hides along their frame, and `specked` if they hold
    bits of ink. They are `overrun` if a long tick may hide another, and `written_in` if their mark may be a character.
    A scan `is_stark` if it is plain black and white, and `is_fragile` if it shows signs of losing marks.
    """

    def __init__(self, sheet: Darkness, form: Form, fields: Sequence[Field], stark: bool) -> None:
        self.frame = form.frame
        self.is_stark = stark
        self.ink = find_ink(sheet, form)
        spots = spots_of(fields, form)
        explanation = Explanation(self.ink, spots)
        self.marks = explanation.marks
        self.habit = Habit(self.marks)
        self.explained = explanation.cover > 0
        marked = {mark.spot for mark in self.marks}
        self.inked = marked | {spot for spot in explanation.inked if explanation.left_at(spot) >= LEAST_WRITING}

        self.blots: dict[str, list[Blot]] = defaultdict(list)
        self.elsewhere: list[Blot] = []
        for blot in find_blots(self.ink, self.explained, form):
            near = fields_at(blot, fields)
            for field in near:
                self.blots[field.name].append(blot)
            if not near and not blot.is_pale:
                self.elsewhere.append(blot)

        circles = sum(mark.kind == CIRCLE for mark in self.marks)
        may_circle = len(self.marks) - circles < max(_FEWEST_TO_RULE_OUT_CIRCLES, 3 * circles)
        missing, traced = odd_frames(sheet, form, self.explained, may_circle)
        self.unseen = {*missing, *wiped_boxes(sheet, form)}
        # Bits that are each small enough to be let pass may add up to a stroke through a mark.
        self.traced = {*traced, *(spot.area for spot in marked if explanation.left_at(spot) > _MOST_LEFT_AT_A_MARK)}
        self.traced |= {spot.area for spot in borrowed_ticks(self.marks, self.ink)}
        self.overrun = {spot.area for spot in overrun_boxes(self.marks, explanation.inked, self.ink)}
        self.written_in = {spot.area for spot in written_characters(self.marks, self.ink)}

        specks = {spot: specks_in(spot, self.ink, self.explained) for spot in spots if spot not in marked}
        broken = sum(count > 1 for count in specks.values())
        has_pale_marks = broken > _FRAGILE_SHARE * len(marked) or self.ink.pen < _PALEST_SAFE_IF_STARK
        is_drowning = self.ink.least > _MOST_CLUTTER * self.ink.pen
        self.is_fragile = (stark and has_pale_marks) or is_drowning or loses_pale_ink(sheet, form, stark)
        fewest = self._fewest_specks()
        self.specked = {spot.area for spot, count in specks.items() if count >= fewest}
        self.specked |= {spot.area for spot in faint_strokes(spots, marked, self.ink, self.explained)}
        if stark:
            self.specked |= {spot.area for spot in lone_dots(spots, marked, self.ink, self.explained)}

        self.is_unmarked = not any(mark.spot.field.answer for mark in self.marks)
        self.is_lettered = self._is_mostly_unclean()

    def marks_in(self, field: Field) -> list[Mark]:
        return [mark for mark in self.marks if mark.spot.field is field]

    def dark_blots(self, field: Field) -> list[Blot]:
        return [blot for blot in self.blots[field.name] if not blot.is_pale]

    def is_changed(self, field: Field) -> bool:
        inside = field.change.grown(-0.5)
        return any(not blot.distance_to(inside) for blot in self.dark_blots(field))

    def is_blotted(self, spot: Spot) -> bool:
        inside = spot.area.grown(-0.4)
        return any(not blot.distance_to(inside) for blot in self.dark_blots(spot.field))

    def written_digits(self, field: Field, with_traces: bool = False) -> dict[int, Mask]:
        ink = self.ink.traces if with_traces else self.ink.strokes
        return {
            line.group: ink[(window := self.frame.window(line.written, -3))] & ~self.explained[window]
            for line in field.lines
            if line.written and self.writing_in(line.written, -6).sum() >= LEAST_WRITING
        }

    def writing_in(self, area: Area, border: float, with_marks: bool = False) -> Mask:
        window = self.frame.window(area, border)
        writing = self.ink.strokes[window]
        return writing if with_marks else writing & ~self.explained[window]

    def _fewest_specks(self) -> int:
        """In one box, to raise a doubt. The poorer the scan, the less it leaves of a pale mark."""
        if self.is_fragile:
            return 1
        return 2 if self.is_stark else 4

    def _is_mostly_unclean(self) -> bool:
        usual = {mark.spot for mark in self.marks if self.habit.objection(mark) != UNUSUAL}
        unclean = sum(spot not in usual or self.is_blotted(spot) for spot in self.inked)
        return unclean >= max(_FEWEST_UNCLEAN, _MOST_UNCLEAN * len(self.inked))


def by_row(marks: Iterable[Mark]) -> dict[int, str]:
    """The values that are marked in each group of boxes."""
    rows: dict[int, str] = {}
    for spot in dict.fromkeys(mark.spot for mark in marks):
        rows[spot.group] = rows.get(spot.group, "") + spot.value
    return rows

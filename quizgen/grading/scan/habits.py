"""How this student marks. A mark that breaks the habit may be a cancelled one, or a written character."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from quizgen.grading.scan.marks import Mark
from quizgen.grading.scan.shapes import CIRCLE, CROSS, FILL, TICK

FAINT = "A mark is much paler than the others, so it may have been erased."
UNUSUAL = "A mark is unlike the student’s others, so it may have been struck out, or be a written character."
HEAVY = "A mark is much heavier than the others, so it may have been struck out."

_LEAST_DARKNESS = 0.62  # of the usual mark's
_LEAST_SHARE_OF_PLAIN = 0.25
_LEAST_SHARE_OF_OTHER = 0.6
_FEWEST_FOR_A_HABIT = 3
# Amounts of ink, as shares of that in the usual mark of the kind.
_LEAST_FILL_AMOUNT = 0.55
_MOST_FILL_AMOUNT = 1.33
_MOST_STROKE_AMOUNT = 1.7
_LEAST_RADIUS = 0.62  # of the usual circle's; a smaller one may be a written 0 or D
_FILL_SPILL_SLACK = 10  # pixels of ink
_FILL_DARKNESS_SLACK = 0.15
_SOLID_FILL = 0.8 * 32**2  # pixels' worth of the mark's own darkness


def _outlier_limit(values: Sequence[float], slack: float) -> float:
    middle = np.median(values or [0])
    return float(middle + max(slack, 3.5 * np.median(abs(np.array(values or [0]) - middle))))


class Habit:
    def __init__(self, marks: Sequence[Mark]) -> None:
        self.count = len(marks)
        self.kinds = Counter(kind for mark in marks for kind in mark.kinds)
        self.darkness = float(np.quantile([mark.darkness for mark in marks] or [0], 0.6))
        fills = [mark for mark in marks if mark.kind == FILL]
        self.amounts = {
            kind: float(np.median([mark.amount for mark in marks if kind in mark.kinds])) for kind in self.kinds
        }
        # A fill that was struck out or scribbled over is wider or darker than the others.
        self.most_spill = _outlier_limit([mark.spill for mark in fills], _FILL_SPILL_SLACK)
        self.darkest_fill = _outlier_limit([mark.darkness for mark in fills], _FILL_DARKNESS_SLACK)
        self.radius = float(np.median([mark.radius for mark in marks if mark.kind == CIRCLE] or [0]))
        # Those who write their answers instead start at the first box of each row.
        in_rows = [mark for mark in marks if mark.kind not in (TICK, CROSS) and mark.spot.value != "-"]
        in_first_box = sum(mark.spot.place == 0 for mark in in_rows)
        self.writes = in_first_box >= max(_FEWEST_FOR_A_HABIT, 0.7 * len(in_rows))

    def objection(self, mark: Mark) -> str:
        if mark.darkness < _LEAST_DARKNESS * self.darkness:
            return FAINT
        if not any(self._is_usual(kind, mark) for kind in mark.kinds):
            return UNUSUAL
        if mark.kind == FILL and self._is_heavy(mark):
            return HEAVY
        if mark.kind == FILL and mark.amount < _LEAST_FILL_AMOUNT * self.amounts[FILL]:
            return UNUSUAL
        if mark.kind not in (FILL, CIRCLE) and mark.amount > _MOST_STROKE_AMOUNT * self.amounts[mark.kind]:
            return HEAVY
        if mark.kind == CIRCLE and mark.radius < _LEAST_RADIUS * self.radius:
            return UNUSUAL
        return ""

    def is_struck_out(self, mark: Mark) -> bool:
        """More likely than not."""
        objection = self.objection(mark)
        return objection == HEAVY or (objection == UNUSUAL and mark.kind == FILL)

    def _is_heavy(self, fill: Mark) -> bool:
        has_more_ink = fill.amount > _MOST_FILL_AMOUNT * self.amounts[FILL]
        return has_more_ink or fill.spill > self.most_spill or fill.darkness > self.darkest_fill

    def _is_usual(self, kind: str, mark: Mark) -> bool:
        """Ticks and crosses speak for themselves. A fill looks like a scribble, a circle like 0 and a slash like 1."""
        count = self.kinds[kind]
        if kind in (TICK, CROSS):
            return count >= _LEAST_SHARE_OF_PLAIN * self.count
        if self.writes or count < _LEAST_SHARE_OF_OTHER * self.count:
            return False
        return count >= _FEWEST_FOR_A_HABIT or (kind == FILL and mark.amount > _SOLID_FILL * mark.darkness)

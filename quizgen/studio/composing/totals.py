"""The points and minutes of an exam. A type's points are known only from a drawn question, so they are remembered."""

from collections.abc import Hashable

import attrs

from quizgen.engine import registry
from quizgen.errors import QuizgenError
from quizgen.exam.plan import Plan
from quizgen.model.exam import Slot
from quizgen.model.office import minutes_in
from quizgen.studio.composing.cards import draw

# With more to draw, the page appears first and asks for them afterwards.
DRAWN_AT_ONCE = 2


@attrs.frozen
class _Failure:
    """It may come from a setting, such as the notation, and so holds only for this plan."""

    plan: Plan
    reason: str


# The same on every paper.
_points: dict[Hashable, float | _Failure] = {}


@attrs.frozen
class Totals:
    """`by_slot` has None where the points are not counted yet, and `failures` what would stop the build."""

    by_slot: list[float | None]
    failures: dict[int, str]
    minutes: float
    duration: int

    @property
    def is_pending(self) -> bool:
        return self.by_slot.count(None) > len(self.failures)

    @property
    def points(self) -> float | None:
        return self.points_of(1, len(self.by_slot))

    def points_of(self, first_number: int, count: int) -> float | None:
        wanted = self.by_slot[first_number - 1 : first_number - 1 + count]
        return None if None in wanted else round(sum(points or 0 for points in wanted), 6)


def totals_of(plan: Plan, most_drawn: float = DRAWN_AT_ONCE) -> Totals:
    slots = plan.exam.slots
    known = registry.load(plan.folders)
    keys = {index: _key(plan, slot, known) for index, slot in enumerate(slots) if _stated_points(slot) is None}
    missing = {key: slots[index] for index, key in keys.items() if _remembered(key, plan) is None}
    if len(missing) <= most_drawn:
        for key, slot in missing.items():
            _points[key] = _drawn_points(plan, slot)
    by_slot = [_stated_points(slot) for slot in slots]
    failures = {}
    for index, key in keys.items():
        found = _remembered(key, plan)
        if isinstance(found, _Failure):
            failures[index + 1] = found.reason
        else:
            by_slot[index] = found
    minutes = sum(slot.minutes for slot in slots)
    return Totals(by_slot, failures, minutes, minutes_in(plan.exam.sheet.duration))


def _remembered(key: Hashable, plan: Plan) -> float | _Failure | None:
    found = _points.get(key)
    is_outdated = isinstance(found, _Failure) and found.plan is not plan
    return None if is_outdated else found


def _stated_points(slot: Slot) -> float | None:
    if slot.part_points:
        return sum(slot.part_points)
    if slot.points is None and slot.fixed:
        return slot.fixed.points
    return slot.points


def _key(plan: Plan, slot: Slot, known: registry.Registry) -> Hashable:
    """An own type is a new object once its file has changed."""
    draws = plan.exam.seed, slot.stream
    return known.get(slot.type), draws, frozenset(slot.options.items()), slot.dropped, slot.data


def _drawn_points(plan: Plan, slot: Slot) -> float | _Failure:
    try:
        return draw(plan, slot).points
    except QuizgenError as error:
        return _Failure(plan, str(error))

"""Decide whom a build's papers are for."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.plan import Plan
from quizgen.exam.roster import read_roster
from quizgen.model.exam import Seat
from quizgen.render.fonts import Typeface


def new_seats(plan: Plan, roster: Path | None, copies: int, seated: Sequence[Seat] = ()) -> list[Seat]:
    """The roster's students who have no paper yet, then `copies` more unnamed papers."""
    exam, taken = plan.exam, {seat.stream for seat in seated}
    students = read_roster(roster, Typeface.of(exam.sheet.font, exam.assets)) if roster else []
    seats = [seat for seat in students if seat.stream not in taken]
    _refuse_renumbered(seats, seated, {seat.stream for seat in students}, roster)
    first = 1 + max((seat.number for seat in seated), default=0)
    seats += [Seat(number) for number in range(first, first + copies)]
    limits.check_range("The number of papers", len(seated) + len(seats), 1, limits.MAX_PAPERS)
    if isinstance(plan.large_print, bool):
        return [attrs.evolve(seat, large_print=plan.large_print) for seat in seats]
    wanted = {who.casefold() for who in plan.large_print}
    if roster and (unknown := sorted(wanted - set(map(_who, [*seated, *seats])))):
        raise QuizgenError(
            f"large_print names {unknown[0]!r}, who is not in {roster}. Correct the ID; quotes keep its zeros."
        )
    return [attrs.evolve(seat, large_print=_who(seat) in wanted) for seat in seats]


def _who(seat: Seat) -> str:
    return seat.student_id.casefold() or str(seat.number)


def _refuse_renumbered(new: Sequence[Seat], seated: Sequence[Seat], listed: set[str], roster: Path | None) -> None:
    """A roster that lost its leading zeros, or uses another ID column, would give everyone a second paper."""
    gone = {seat.name: seat for seat in seated if seat.student_id and seat.stream not in listed}
    for seat in new:
        if seat.name in gone:
            raise QuizgenError(
                f"{roster}: {seat.name!r} has the ID {seat.student_id!r}, but already has a paper as "
                f"{gone[seat.name].student_id!r}. Use the same IDs as before; for two students of one name, list both."
            )

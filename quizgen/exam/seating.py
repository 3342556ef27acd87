"""Decide whom a build's papers are for."""

from collections.abc import Sequence

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam import limits
from quizgen.exam.extra_time import with_extra_time
from quizgen.exam.people.recognising import id_key, newcomers
from quizgen.exam.people.report import report_roster
from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.exam.plan import Plan
from quizgen.exam.resit.needs import with_earlier_needs
from quizgen.model.exam import Exam, Seat


def new_seats(plan: Plan, roster: RosterFile | None, copies: int, seated: Sequence[Seat] = ()) -> list[Seat]:
    """The roster's students who have no paper yet, then `copies` more unnamed papers."""
    seats = _new_students(plan.exam, roster, [seat for seat in seated if seat.student_id]) if roster else []
    first = 1 + max((seat.number for seat in seated), default=0)
    seats += [Seat(number) for number in range(first, first + copies)]
    limits.check_range("The number of papers", len(seated) + len(seats), 1, limits.MAX_PAPERS)
    if plan.history:
        plan = with_earlier_needs(plan, plan.history, seats, seated)
    seats = with_extra_time(plan.extra_time, seats, seated)
    if isinstance(plan.large_print, bool):
        return [attrs.evolve(seat, large_print=plan.large_print) for seat in seats]
    wanted = {who.casefold() for who in plan.large_print}
    if roster and (unknown := sorted(wanted - {seat.who for seat in [*seated, *seats]})):
        naming = phrased("large_print names", studio="Large print is set for")
        fix = phrased("Correct the ID; quotes keep its zeros.", studio="Remove that entry.")
        raise QuizgenError(f"{naming} {unknown[0]!r}, who is not in {roster.path}. {fix}")
    return [attrs.evolve(seat, large_print=seat.who in wanted) for seat in seats]


def _new_students(exam: Exam, file: RosterFile, seated: Sequence[Seat]) -> list[Seat]:
    roster = read_roster(file, id_key(seated[0]) if seated else "", [exam.sheet.language, *exam.other_languages])
    report_roster(roster)
    return newcomers(file.path, roster.seats, seated)

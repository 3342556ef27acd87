"""Give seats the extra time that the exam file grants them."""

from collections.abc import Mapping, Sequence

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import log, some
from quizgen.model.exam import Seat
from quizgen.model.office import ExtraTime


def with_extra_time(granted: Mapping[str, ExtraTime], seats: Sequence[Seat], seated: Sequence[Seat]) -> list[Seat]:
    """`seated` have their papers already."""
    everyone = [*seated, *seats]
    ids = {seat.who for seat in everyone if seat.student_id}
    copies = {seat.who for seat in everyone if not seat.student_id}
    granting = phrased("[extra_time] names", studio="Extra time is set for")
    if unknown := [who for who in granted if who not in ids | copies]:
        problem = f"{granting} {some(list(map(repr, unknown)))}, for whom there is no paper."
        if ids:
            raise QuizgenError(f"{problem} Correct the ID, with any zeros, or use a class list that has it.")
        # Unnamed papers are mostly a trial, or pools for a platform.
        fix = phrased("give the students with --roster", studio="choose a class list")
        log.warning("%s For their papers to show it, %s.", problem, fix)
    if unclear := [who for who in granted if who in ids & copies]:
        fix = phrased(
            "Build without --spares, and then add them with --add and no exam file.", studio="Build without spares."
        )
        raise QuizgenError(
            f"{granting} {unclear[0]!r}, which is both a student's ID and the number of a spare paper. {fix}"
        )
    if outdated := [seat.who for seat in seated if granted.get(seat.who, seat.extra_time) != seat.extra_time]:
        log.warning(
            "The papers of %s were made without the extra time that the exam file now gives them, and %s",
            some(outdated),
            phrased(
                "--add leaves them and their rows in papers.csv alone. "
                "Tell the invigilators, or build again with the same seed.",
                studio="they stay as they are. Tell the invigilators.",
            ),
        )
    return [attrs.evolve(seat, extra_time=granted.get(seat.who, seat.extra_time)) for seat in seats]

"""A result's points as the feedback prints them, so that a student who adds them up gets the score."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping

import attrs

from quizgen.model.results import Marked, Result, question_in
from quizgen.model.scoring import Scoring

_DECIMALS = 4  # as in grades.csv


@attrs.frozen
class PrintedPoints:
    """`below_zero` has the sums that count as zero, by their question's number, or by "" for the whole paper."""

    parts: dict[str, Marked]
    below_zero: dict[str, float]
    total: float


def printed_points(result: Result, scoring: Scoring) -> PrintedPoints:
    by_floor: dict[str, dict[str, Marked]] = defaultdict(dict)
    for name, mark in result.parts.items():
        question = question_in(name) if scoring.floor == "question" else ""
        by_floor[question][name] = mark
    rounded: dict[str, Marked] = {}
    counted = {}
    below_zero = {}
    for question, marks in by_floor.items():
        points = _rounded(sum(mark.points for mark in marks.values()))
        if points < 0:
            below_zero[question] = points
            rounded.update(_adding_up(marks))
        else:
            counted.update(marks)
    rounded.update(_adding_up(counted))
    total = _rounded(sum(mark.points for mark in counted.values()))
    return PrintedPoints({name: rounded[name] for name in result.parts}, below_zero, total)


def _adding_up(marks: Mapping[str, Marked]) -> Iterator[tuple[str, Marked]]:
    """Each gets the step of the rounded running sum: thirds become 0.3333, 0.3334, 0.3333, and 0.625 stays as it is."""
    so_far = 0.0
    for name, mark in marks.items():
        points = _rounded(_rounded(so_far + mark.points) - _rounded(so_far))
        most = points if mark.points == mark.most else mark.most  # full marks must look full
        yield name, attrs.evolve(mark, points=points, most=most)
        so_far += mark.points


def _rounded(points: float) -> float:
    """Halves always go up, whatever the sign and the float's noise, or a step could differ from an exact mark."""
    scale: int = 10**_DECIMALS
    return math.floor(round(points * scale, 4) + 0.5) / scale

"""From points to a grade on the institution's scale."""

import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise

import attrs
import numpy as np

from quizgen.errors import phrased
from quizgen.exam.file.source import Source
from quizgen.grading.rulings import schema
from quizgen.model.results import Result

# Decimals of a step. Sums of thirds miss a boundary by far less than this, and true differences are far larger.
_NOISE_BEYOND = 6
_LOWEST_USUAL_TOP = 65  # per cent


@attrs.frozen
class Scale:
    """`rule` makes a number of the percentage. `names` holds each named grade's lowest percentage."""

    rule: schema.Grade | None = None
    names: Mapping[str, float] = attrs.field(factory=dict)

    @property
    def is_uploaded(self) -> bool:
        return self.rule is not None and self.rule.gradebook == "grade"

    @property
    def top(self) -> str:
        """The 20 of "14 of 20". Named grades have none, and nor does a scale on which less is better."""
        if self.rule is None or self.names or self.rule.best < self.rule.worst:
            return ""
        return f"{_decimal(self.rule.best):f}"

    def grade(self, result: Result) -> str:
        if self.rule is None:
            return self._name(result.percent)
        number = _rounded(self.rule, 100 * result.points / result.most)
        return self._name(float(number)) if self.names else f"{number:f}"

    def _name(self, percent: float) -> str:
        reached = (name for name, lowest in self.names.items() if percent >= lowest)
        return max(reached, key=self.names.__getitem__, default="")


def read_scale(source: Source, file: schema.File) -> Scale:
    lowest = list(file.scale.values())
    if lowest and (0 not in lowest or len(set(lowest)) < len(lowest)):
        raise source.error(("scale",), "give each grade a different lowest percentage, and the last one 0.")
    if len(lowest) > 1 and max(lowest) <= 1:
        raise source.error(("scale",), "these are percentages, so write 85 and not 0.85.")
    _query_thresholds(source, lowest)
    if file.grade:
        _check_rule(source, file.grade, has_names=bool(lowest))
    return Scale(file.grade, file.scale)


def _query_thresholds(source: Source, lowest: list[float]) -> None:
    """Such a scale may be meant, so it is used, but it is more often mistyped."""
    if sorted(lowest) not in (lowest, lowest[::-1]):
        source.note(("scale",), "the percentages do not fall from one grade to the next. Check that none is mistyped.")
    elif len(lowest) > 2 and max(lowest) < _LOWEST_USUAL_TOP:
        source.note(("scale",), f"the best grade starts at {max(lowest):g}%. These are percentages, and not points.")


def _check_rule(source: Source, rule: schema.Grade, has_names: bool) -> None:
    if has_names and (clash := sorted(rule.given() & {"worst", "best", "through"})):
        raise source.error(
            ("grade", clash[0]), "beside [scale], [grade] only rounds the percentage. Remove this key, or [scale]."
        )
    worst = phrased("'worst'", studio="the grade for no points")
    best = phrased("'best'", studio="the grade for full points")
    if not has_names and "best" not in rule.given():
        raise source.error(
            ("grade",),
            phrased(
                "'best' is missing. Add the grade for full points, as in best = 20.",
                studio="give the grade for full points.",
            ),
        )
    if rule.worst == rule.best:
        raise source.error(("grade", "best"), f"it equals {worst}. Give the grade for full points.")
    for percent, grade in rule.through:
        if not 1 < percent <= 100 or not min(rule.worst, rule.best) <= grade <= max(rule.worst, rule.best):
            raise source.error(
                ("grade", "through"),
                f"each pair is a percentage and then a grade from {worst} to {best}, as in [[60, 4]].",
            )
    for (percent, steps), (next_percent, next_steps) in pairwise(_corners(rule)):
        if percent == next_percent or steps > next_steps:
            raise source.error(("grade", "through"), "give each percentage once, and a higher one no worse a grade.")
    if not round(_steps_to(rule, rule.best), _NOISE_BEYOND).is_integer():
        raise source.error(("grade", "step"), f"whole steps must lead from {worst} to {best}. Choose another step.")


def _steps_to(rule: schema.Grade, grade: float) -> float:
    """Counted from the worst grade, so that up means better even where 1 is the best."""
    return abs(grade - rule.worst) / rule.step


def _corners(rule: schema.Grade) -> list[tuple[float, float]]:
    """Percentages, each with its steps above the worst grade."""
    corners = {(0.0, 0.0), (100.0, _steps_to(rule, rule.best))}
    corners |= {(percent, _steps_to(rule, grade)) for percent, grade in rule.through}
    return sorted(corners)


def _rounded(rule: schema.Grade, percent: float) -> Decimal:
    percents, steps = zip(*_corners(rule), strict=True)
    exact = round(float(np.interp(percent, percents, steps)), _NOISE_BEYOND)
    match rule.rounding:
        case "up":
            whole = math.ceil(exact)
        case "down":
            whole = math.floor(exact)
        case "nearest":
            whole = math.floor(exact + 0.5)  # a tie goes to the student
    direction = 1 if rule.best > rule.worst else -1
    return _decimal(rule.worst) + direction * whole * _decimal(rule.step)


def _decimal(number: float) -> Decimal:
    return Decimal(repr(number)).normalize()

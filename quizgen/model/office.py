"""What an exam office adds to the questions: a cover page, the duration and extra time."""

import re
from math import ceil

import attrs

_DURATION = re.compile(
    r"""
    (?: (?P<hours> \d{1,3} (?:[.,]\d{1,2})? ) \s*
        (?: h | hrs? | hours? | heures? | horas? | ore | std | stunden? ) \.? )?
    [\s,]* (?: and \s+ )?
    (?: (?P<minutes> \d{1,4} ) \s* (?P<unit> m | mins? | minut[a-z]+ )? \.? )?
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


@attrs.frozen
class Cover:
    """`rules` is Markdown."""

    rules: str = ""


@attrs.frozen
class ExtraTime:
    """Either `minutes`, or a `percent` of the exam's duration."""

    minutes: int = 0
    percent: float = 0.0

    def added_to(self, duration: int) -> int:
        """The minutes gained, rounded up. A duration of 0 is unknown, and so then is a share of it."""
        return self.minutes or ceil(round(duration * self.percent / 100, 6))

    def total(self, duration: int) -> int:
        """0 if the duration is unknown."""
        return duration + self.added_to(duration) if duration else 0

    @property
    def spelling(self) -> str:
        """For staff."""
        return f"{self.minutes} min" if self.minutes else f"{self.percent:g}%"


def minutes_in(duration: str) -> int:
    """0 unless the whole text is one length of time: a guess could cut an exam short."""
    found = _DURATION.fullmatch(" ".join(duration.split()))
    if not found or not (found["hours"] or found["unit"]):
        return 0
    hours = float((found["hours"] or "0").replace(",", "."))
    return round(60 * hours) + int(found["minutes"] or 0)

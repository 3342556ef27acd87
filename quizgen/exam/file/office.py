"""The exam file's tables for the cover page and for extra time."""

import re
from collections.abc import Mapping
from typing import Any

from quizgen.exam import limits
from quizgen.exam.file.source import Source
from quizgen.exam.file.tables import Table, Text
from quizgen.model.office import ExtraTime, minutes_in

_PERCENT = re.compile(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s*%\s*")


class CoverTable(Table):
    rules: Text = ""


def as_cover_table(value: Any) -> Any:
    if isinstance(value, bool):
        return {} if value else None
    if not isinstance(value, dict):
        raise ValueError("write cover = true, or a table [cover] with your rules.")
    return value


def extra_times(source: Source, table: Mapping[str, Any]) -> dict[str, ExtraTime]:
    """By student ID or copy number, without regard to case."""
    granted = {}
    for who, value in table.items():
        place = ("extra_time", who)
        extra = _extra_time(value)
        if extra is None:
            raise source.error(place, 'write whole minutes, such as 30, or a share of the duration, such as "25%".')
        if who.casefold() in granted:
            raise source.error(place, "this student is listed twice. Keep one line.")
        granted[who.casefold()] = extra
    return granted


def _extra_time(value: Any) -> ExtraTime | None:
    if isinstance(value, str) and (found := _PERCENT.fullmatch(value)):
        percent = float(found[1].replace(",", "."))
        return ExtraTime(percent=percent) if percent else None
    minutes = minutes_in(value) if isinstance(value, str) else value
    return ExtraTime(minutes) if type(minutes) is int and 0 < minutes <= limits.MAX_MINUTES else None

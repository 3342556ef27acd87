"""Where the entries stand in an exam file. A group is 0 before the first section, and otherwise a section's number."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from quizgen.exam.file.source import Place


@attrs.frozen
class Placed:
    """`numbers` are those of its questions on the paper."""

    group: int
    place: Place
    table: dict[str, Any]
    numbers: range


def group_place(group: int) -> Place:
    """That of its list of entries."""
    return ("section", group - 1, "question") if group else ("question",)


def tables_by_group(data: Mapping[str, Any]) -> list[list[dict[str, Any]]]:
    return [data.get("question", []), *(section.get("question", []) for section in data.get("section", []))]


def placed_tables(data: Mapping[str, Any]) -> Iterator[Placed]:
    number = 1
    for group, tables in enumerate(tables_by_group(data)):
        for index, table in enumerate(tables):
            count = table.get("pick") or table.get("count", 1)
            yield Placed(group, (*group_place(group), index), table, range(number, number + count))
            number += count


def next_place(data: Mapping[str, Any]) -> Place:
    """Where a new entry goes: at the end of the exam."""
    groups = tables_by_group(data)
    return (*group_place(len(groups) - 1), len(groups[-1]))

"""Change the order of entries and sections. The exam file allows no empty section, so none is ever left."""

from collections.abc import Mapping
from typing import Any

from quizgen.studio.composing.entries import Entry
from quizgen.studio.exam_tables import group_place, next_place, tables_by_group
from quizgen.studio.toml_text import TomlText


def sizes(file: TomlText) -> list[int]:
    """The number of entries before the first section, and then in each."""
    return [len(tables) for tables in tables_by_group(file.get(()))]


def append(file: TomlText, table: Mapping[str, Any]) -> int:
    """At the end of the exam. Returns its position."""
    file.insert(next_place(file.get(())), table)
    return sum(sizes(file))


def one_step(file: TomlText, entry: Entry, step: int) -> tuple[int, int]:
    """The group and index that are one up (-1) or down (1). Passing a section's heading is a step."""
    counts = sizes(file)
    index = int(entry.place[-1]) + step
    if 0 <= index < counts[entry.group]:
        return entry.group, index
    group = entry.group + step
    if group not in range(len(counts)):
        return entry.group, int(entry.place[-1])
    return group, counts[group] if step < 0 else 0


def move(file: TomlText, entry: Entry, group: int, index: int) -> int:
    """Returns its new position. An index past the end means the end."""
    counts = sizes(file)
    counts[entry.group] -= 1
    index = min(index, counts[group])
    target = (*group_place(group), index)
    if target != entry.place:
        file.move(entry.place, target)
    return sum(counts[:group]) + index + 1


def drop_if_empty(file: TomlText, group: int) -> bool:
    if not group or sizes(file)[group]:
        return False
    file.remove(("section", group - 1))
    return True


def start_section(file: TomlText, entry: Entry, title: str) -> None:
    """It takes this entry and the rest of its group."""
    file.insert(("section", entry.group), {"title": title})
    for index in range(sizes(file)[entry.group] - int(entry.place[-1])):
        file.move(entry.place, (*group_place(entry.group + 1), index))


def dissolve_section(file: TomlText, group: int) -> None:
    """Its entries join those above."""
    counts = sizes(file)
    for index in range(counts[group]):
        file.move((*group_place(group), 0), (*group_place(group - 1), counts[group - 1] + index))
    file.remove(("section", group - 1))

"""An exam's entries as the pages list them, and what they add up to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from quizgen.engine import registry
from quizgen.engine.authoring import QuestionType
from quizgen.exam.file.source import Place
from quizgen.exam.notices import counted
from quizgen.model.exam import Slot
from quizgen.model.serial import digest
from quizgen.render import markdown
from quizgen.studio.composing import words
from quizgen.studio.exam_file import Loaded

_LONGEST_TITLE = 90


@attrs.frozen
class Entry:
    """`position` counts entries from 1, and `number` is that of its first question on the paper.

    `group` is 0 before the first section, and otherwise the section's number.
    """

    position: int
    number: int
    group: int
    place: Place
    table: Mapping[str, Any]
    slots: Sequence[Slot]
    types: Sequence[QuestionType]

    @property
    def sort(self) -> str:
        return next(key for key in ("type", "pick", "text") if key in self.table)

    @property
    def numbers(self) -> str:
        last = self.number + len(self.slots) - 1
        return f"{self.number}–{last}" if last > self.number else str(self.number)

    @property
    def name(self) -> str:
        return f"question{'s' if len(self.slots) > 1 else ''} {self.numbers}"

    @property
    def title(self) -> str:
        if self.sort == "pick":
            return f"Random pick of {len(self.slots)}" if len(self.slots) > 1 else "Random pick"
        if own := self.slots[0].fixed:
            text = " ".join(markdown.to_plain(own.stem or own.parts[0].prompt).split()) or "Your own question"
            return text if len(text) <= _LONGEST_TITLE else f"{text[:_LONGEST_TITLE]}…"
        return self.types[0].title

    @property
    def remarks(self) -> list[str]:
        if self.sort == "pick":
            remarks = [found.title for found in self.types]
        elif self.sort == "text":
            parts = self.table.get("part", [])
            kind = counted(len(parts), "part") if parts else words.KINDS[self.table["kind"].strip().lower()]
            remarks = ["Your own", kind]
        else:
            form = self.table.get("options", {}).get("ask")
            remarks = [words.topic(self.types[0].topic)]
            if form:
                remarks.append(words.form(self.types[0].id, form))
        return remarks + [remark for key, remark in words.REMARKS.items() if self.table.get(key)]

    @property
    def minutes(self) -> float:
        return sum(slot.minutes for slot in self.slots)

    @property
    def identity(self) -> str:
        """Outlasts a change of settings. A click that was meant for another entry at this position is refused by it."""
        return digest(self.sort, self.table.get("type", ""), str(self.table.get("text", ""))).hex()[:8]


def group_place(group: int) -> Place:
    """That of its list of entries."""
    return ("section", group - 1, "question") if group else ("question",)


def tables_by_group(data: Mapping[str, Any]) -> list[list[dict[str, Any]]]:
    return [data.get("question", []), *(section.get("question", []) for section in data.get("section", []))]


def entries_of(exam: Loaded) -> list[Entry]:
    known = registry.load(exam.plan.folders)
    entries: list[Entry] = []
    first_slot = 0
    for group, place, table in _tables(exam.data):
        count = table.get("pick") or table.get("count", 1)
        slots = exam.plan.exam.slots[first_slot : first_slot + count]
        types = [known.get(slot.type) for slot in slots if not slot.fixed]
        entries.append(Entry(len(entries) + 1, first_slot + 1, group, place, table, slots, types))
        first_slot += count
    return entries


def next_place(data: Mapping[str, Any]) -> Place:
    """Where a new entry goes: at the end of the exam."""
    groups = tables_by_group(data)
    return (*group_place(len(groups) - 1), len(groups[-1]))


def _tables(data: Mapping[str, Any]) -> Iterator[tuple[int, Place, dict[str, Any]]]:
    for group, tables in enumerate(tables_by_group(data)):
        for index, table in enumerate(tables):
            yield group, (*group_place(group), index), table

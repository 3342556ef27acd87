"""An exam's entries as the pages list them."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from quizgen.engine import registry
from quizgen.engine.authoring import QuestionType
from quizgen.exam.file.source import Place
from quizgen.exam.notices import counted
from quizgen.model.exam import Slot
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest
from quizgen.render import markdown
from quizgen.studio.composing import words
from quizgen.studio.exam_file import Loaded
from quizgen.studio.exam_tables import placed_tables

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
    def drawn_forms(self) -> list[OptionValue]:
        """What it asks, where the entry names a type and leaves that to chance."""
        if self.sort != "type" or "ask" in self.table.get("options", {}):
            return []
        form = self.types[0].options.get("ask")
        is_left_open = form and form.default is None
        return list(dict.fromkeys(slot.options["ask"] for slot in self.slots)) if is_left_open else []

    @property
    def minutes(self) -> float:
        return sum(slot.minutes for slot in self.slots)

    @property
    def identity(self) -> str:
        """Outlasts a change of settings. A click that was meant for another entry at this position is refused by it."""
        return digest(self.sort, self.table.get("type", ""), str(self.table.get("text", ""))).hex()[:8]


def entries_of(exam: Loaded) -> list[Entry]:
    known = registry.load(exam.plan.folders)
    entries = []
    for position, placed in enumerate(placed_tables(exam.data), start=1):
        numbers = placed.numbers
        slots = exam.plan.exam.slots[numbers.start - 1 : numbers.stop - 1]
        types = [known.get(slot.type) for slot in slots if not slot.fixed]
        entries.append(Entry(position, numbers.start, placed.group, placed.place, placed.table, slots, types))
    return entries

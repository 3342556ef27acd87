"""The question bank of a backup: a category for each pool, written a question at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from quizgen.model.exam import Exam, Section
from quizgen.writers.lms.moodle.backup_questions import EntryWriter
from quizgen.writers.lms.moodle.backup_quiz import QuizSection, RandomSlot
from quizgen.writers.lms.moodle.questions import Composer, MoodleQuestion, moodle_portions
from quizgen.writers.lms.moodle.records import HTML, QUIZ_CONTEXT, QUIZ_ID, record
from quizgen.writers.lms.moodle.text import as_name, inert
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.portions import Portion

_TOP = 1
_ACTIVITY_LEVEL = 70  # puts a category into the quiz's own bank, so that two restores do not mix


@attrs.define
class BankWriter:
    """`xml` is lxml's incremental writer, inside the root of questions.xml."""

    exam: Exam
    xml: Any
    entries: EntryWriter
    categories: int = 0

    def write(self, pools: Sequence[Pool]) -> list[QuizSection]:
        """Returns the layout of a quiz that draws from the categories."""
        self._category("top", [])
        sections: list[QuizSection] = []
        placed = zip(self.exam.slots, pools, strict=True)
        for index, members in groupby(placed, key=lambda pair: pair[0].section):
            section = self.exam.sections[index]
            instructions = self._instructions(section, len(sections) + 1) if section.instructions else None
            slots = [self._pool(portion) for _, pool in members for portion in moodle_portions(pool)]
            sections.append(QuizSection(section.title, instructions, slots))
        return sections

    def _instructions(self, section: Section, number: int) -> int:
        """A section holds only a heading, so its instructions are a question that asks nothing."""
        name = as_name(f"Instructions {number} {section.title}")
        text = inert(self.entries.markup.heading(section))
        return self._category(name, [MoodleQuestion(name, 0, text, solution="")])

    def _pool(self, portion: Portion) -> RandomSlot:
        self._category(portion.name, self._questions(portion))
        return RandomSlot(self.categories, portion.points)

    def _questions(self, portion: Portion) -> Iterator[MoodleQuestion]:
        markup = self.entries.markup
        for variant in portion.pool:
            yield Composer(markup, self.exam.sheet.scoring, portion, variant).question()
            markup.take_images()  # they are in the archive by now

    def _category(self, name: str, questions: Iterable[MoodleQuestion]) -> int:
        """Returns the id of its last bank entry."""
        self.categories += 1
        ident = self.categories
        fields = record(
            "question_category",
            name=name,
            contextid=QUIZ_CONTEXT,
            contextlevel=_ACTIVITY_LEVEL,
            contextinstanceid=QUIZ_ID,
            info="",
            infoformat=HTML,
            stamp=f"quizgen+{self.entries.build}+category{ident}",
            parent=0 if ident == _TOP else _TOP,
            sortorder=ident,
            idnumber=None,
        )
        last = 0
        with self.xml.element("question_category", id=str(ident)):
            self.xml.write(*fields)
            with self.xml.element("question_bank_entries"):
                for question in questions:
                    entries = self.entries.entries(ident, question)
                    self.xml.write(*entries)
                    last = int(entries[-1].get("id"))
        return last

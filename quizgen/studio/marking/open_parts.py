"""A hand-marked part across the class. Each paper may print it under another number, and with another key."""

from collections.abc import Iterator
from statistics import mode

import attrs

from quizgen.grading.responses import feedback_heading
from quizgen.grading.rulings.rubric import Rubric
from quizgen.model.answers import Criterion, Open, Unreadable
from quizgen.model.results import Column, Marked, question_in
from quizgen.studio.marking.desk import Desk
from quizgen.studio.marking.scripts import Script


@attrs.frozen(eq=False)
class WrittenAnswer:
    desk: Desk
    script: Script
    column: Column

    @property
    def cell(self) -> str:
        return self.script.cell(self.column)

    @property
    def comment(self) -> str:
        return self.script.row.cells.get(feedback_heading(self.column.name), "")

    @property
    def rubric(self) -> Rubric | None:
        """The one in grading.toml, or else the one in this paper's solutions."""
        answer = self.column.answer
        printed = Rubric(0, self._in_main_language(answer)) if isinstance(answer, Open) and answer.rubric else None
        return self.desk.marker.rulings.rubrics.get((self.script.code, self.column.name), printed)

    def _in_main_language(self, answer: Open) -> tuple[Criterion, ...]:
        """A reason has the same items on every paper. A sketch's may hold the numbers of its variant, and so stay."""
        if not answer.about or not self.script.listed.seat.language:
            return answer.rubric
        in_main_language = (listed for listed in self.desk.record.index.papers if not listed.seat.language)
        for listed in in_main_language:
            twin = next(each.answer for each in self.desk.marker.parts[listed.code] if each.item == self.column.item)
            if isinstance(twin, Open) and twin.about:
                comments = {item.code: item.comment for item in twin.rubric}
                return tuple(attrs.evolve(own, comment=comments.get(own.code, own.comment)) for own in answer.rubric)
        return answer.rubric

    @property
    def mark(self) -> Marked | None:
        """None while its cell is empty or unreadable."""
        try:
            return self.desk.marker.mark_cell(self.script.code, self.column.name, self.cell)[1] if self.cell else None
        except Unreadable:
            return None

    @property
    def applied(self) -> list[str]:
        """The codes of the rubric's items that it was given."""
        mark = self.mark
        return [criterion.code for criterion in mark.criteria] if mark else []

    @property
    def ruling(self) -> str:
        """Why its cell does not count, if it does not."""
        rulings = self.desk.marker.rulings
        target = self.script.code, self.column.name
        if target in rulings.removed or target in rulings.credited:
            return "This part is void, so it needs no mark."
        if (self.desk.marker.register.key(self.script.student), self.column.name) in rulings.adjustments:
            return "You have set this student’s points under Grades, and those count in place of any mark here."
        return ""

    @property
    def is_done(self) -> bool:
        return bool(self.mark or self.ruling)


@attrs.frozen
class Asked:
    """Where papers differ in it, `only_on` is the version that `text` is from."""

    text: str
    only_on: str = ""


@attrs.frozen
class OpenPart:
    """`item` is its number in the exam file."""

    desk: Desk
    item: str
    points: float
    answers: list[WrittenAnswer]

    @property
    def waiting(self) -> list[WrittenAnswer]:
        return [answer for answer in self.answers if not answer.is_done]

    @property
    def marked(self) -> int:
        return len(self.answers) - len(self.waiting)

    @property
    def asked(self) -> Asked:
        """The part's own words. Where those of a generated question vary, its title stands for them all."""
        papers = list(self.desk.record.papers())
        usual_language = mode(paper.seat.language for paper in papers)
        in_full = {}
        in_short = {}
        for paper in papers:
            if paper.seat.language != usual_language:
                continue
            column = next(column for column in self.desk.marker.parts[paper.code] if column.item == self.item)
            question = paper.questions[column.question - 1]
            words = column.part.prompt or column.stem
            in_full[paper.code] = words if question.is_own else f"{question.title}: {words}"
            in_short[paper.code] = words if question.is_own else question.title
        first = next(iter(in_full))
        for texts in (in_full, in_short):
            if len(set(texts.values())) == 1:
                return Asked(texts[first])
        return Asked(in_short[first], only_on=first)


def open_items(desk: Desk) -> dict[str, Column]:
    """Each with its column on the first paper, in the exam file's order."""
    by_hand = [column for column in desk.marker.columns if isinstance(column.answer, Open)]
    return {column.item: column for column in sorted(by_hand, key=lambda column: int(question_in(column.item)))}


def open_parts(desk: Desk) -> Iterator[OpenPart]:
    return (open_part(desk, item) for item in open_items(desk))


def open_part(desk: Desk, item: str) -> OpenPart:
    first = open_items(desk)[item]
    answers = [WrittenAnswer(desk, script, script.column_for(item)) for script in _handed_in(desk)]
    return OpenPart(desk, item, first.part.points, answers)


def _handed_in(desk: Desk) -> list[Script]:
    """Until some answers are scanned or typed, nothing shows who was absent, and so every known student counts."""
    if desk.scans.pages or any(script.has_closed_answers for script in desk.scripts):
        return [script for script in desk.scripts if script.is_answered or desk.written_pages(script)]
    return [script for script in desk.scripts if script.student or script.is_answered]

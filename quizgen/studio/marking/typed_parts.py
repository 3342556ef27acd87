"""One part of a paper as Type in shows it: its box, and what may be typed there."""

import attrs

from quizgen.grading.scan.entering import AWAITED
from quizgen.model.answers import Choice, Multiple, Numeric, Open
from quizgen.model.results import Column, spelt
from quizgen.studio.marking.desk import Desk
from quizgen.studio.marking.open_parts import WrittenAnswer
from quizgen.studio.marking.scripts import UNTYPED, Script


@attrs.frozen
class TypedPart:
    desk: Desk
    script: Script
    column: Column

    @property
    def field(self) -> str:
        return f"part-{self.column.name}"

    @property
    def cell(self) -> str:
        return self.script.cell(self.column)

    @property
    def shown(self) -> str:
        """The box of a cell that is still open is empty."""
        return "" if self.cell.startswith("?") else self.cell

    @property
    def why_open(self) -> str:
        if self.cell.startswith(AWAITED):
            return "Its page is missing."
        if self.cell.startswith("?") and self.cell != UNTYPED:
            return "The scanner was unsure."
        return ""

    @property
    def written(self) -> WrittenAnswer | None:
        """For a part that is marked by hand."""
        return WrittenAnswer(self.desk, self.script, self.column) if isinstance(self.column.answer, Open) else None

    @property
    def hint(self) -> str:
        answer = self.column.answer
        if isinstance(answer, Open):
            points = f"0 to {spelt(self.column.part.points)}"
            if self.written and self.written.rubric:
                return f"Marked by hand: the codes of the items that apply, or a number for plain points, {points}"
            return f"Marked by hand: {points} points, now or later"
        if isinstance(answer, Numeric):
            return "A number"
        span = f"{answer.letters[0]} to {answer.letters[-1]}"
        if isinstance(answer, Choice):
            return f"One letter, {span}"
        if isinstance(answer, Multiple):
            return f"All ticked letters, {span}"
        return f"{len(answer.key)} letters in order, {span}, with _ for a gap"

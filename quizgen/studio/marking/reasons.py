"""The answer for which a hand-marked part asks the reason."""

from contextlib import suppress

import attrs

from quizgen.model.answers import Lettered, Open, Unreadable
from quizgen.model.results import NO_ANSWER, Column, part_in
from quizgen.render.markdown import escape
from quizgen.studio.marking.open_parts import WrittenAnswer
from quizgen.writers.explain import stated_key


@attrs.frozen
class Defended:
    """`text` is the student's answer to the part with this letter, in Markdown. `remark` says how it stands."""

    letter: str
    text: str
    remark: str


def defended_by(reason: WrittenAnswer) -> Defended | None:
    """None for a part that asks for no reason."""
    asked = reason.column.answer
    if not isinstance(asked, Open) or not asked.about:
        return None
    script = reason.script
    # A table has a column for each of its cells.
    columns = [column for column in script.closed if part_in(column.name) == f"{reason.column.question}{asked.about}"]
    cells = [script.cell(column) for column in columns]
    if not script.has_closed_answers or any(cell.startswith("?") for cell in cells):
        return Defended(asked.about, "", "not entered or settled yet")
    if all(cell in ("", NO_ANSWER) for cell in cells):
        return Defended(asked.about, "", "no answer")
    text = "; ".join(_in_words(reason, column) for column in columns)
    return Defended(asked.about, text, _remark(reason, columns))


def _in_words(reason: WrittenAnswer, column: Column) -> str:
    """Letters are spelt out as the key's are, so that the two can be compared."""
    cell = reason.script.cell(column)
    answer = column.answer
    if isinstance(answer, Lettered):
        labels = reason.desk.record.exam.in_language(reason.script.listed.seat.language).sheet.labels
        with suppress(Unreadable):
            letters = answer.as_key(cell)
            if set(letters) <= set(answer.letters):  # or else it has a gap
                return stated_key(attrs.evolve(answer, key=letters), labels)
    return escape(cell or NO_ANSWER)


def _remark(reason: WrittenAnswer, columns: list[Column]) -> str:
    script = reason.script
    try:
        marks = [reason.desk.marker.mark_cell(script.code, column.name, script.cell(column))[1] for column in columns]
    except Unreadable:
        return "cannot be read; correct it under Type in"
    return "agrees with the key" if all(mark.points >= mark.most for mark in marks) else "differs from the key"

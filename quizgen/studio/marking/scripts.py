"""A script is one student's copy of a paper: a row of responses.csv, with the parts as that paper numbers them."""

from collections import Counter
from collections.abc import Iterator, Mapping

import attrs

from quizgen.grading.marking import Marker
from quizgen.grading.responses import Responses, Row
from quizgen.model.answers import Open
from quizgen.model.record import Listed
from quizgen.model.results import Column

# An empty cell would be graded as unanswered, so a paper that is left half typed must leave a trace.
UNTYPED = "?untyped"


@attrs.frozen
class ScriptKey:
    """How an address names a script, wherever its row has moved. `copy` tells apart rows that are otherwise alike."""

    version: str
    student: str
    copy: int = 0

    @classmethod
    def named_in(cls, arguments: Mapping[str, str]) -> "ScriptKey":
        copy = arguments.get("copy", "0")[:6]
        return cls(arguments.get("version", ""), arguments.get("student", ""), int(copy) if copy.isdecimal() else -1)

    @property
    def arguments(self) -> dict[str, str]:
        named = {"version": self.version, "student": self.student}
        return named | {"copy": str(self.copy)} if self.copy else named


@attrs.frozen(eq=False)
class Script:
    """`student` is the ID as the roster spells it, and is empty while it is unknown."""

    key: ScriptKey
    row: Row
    listed: Listed
    columns: list[Column]
    student: str
    name: str

    @property
    def code(self) -> str:
        return self.listed.code

    @property
    def who(self) -> str:
        return self.name or self.student or "Unknown student"

    @property
    def is_named(self) -> bool:
        """Whether the paper was printed for one student."""
        return bool(self.listed.seat.student_id)

    @property
    def closed(self) -> list[Column]:
        return [column for column in self.columns if not isinstance(column.answer, Open)]

    @property
    def is_answered(self) -> bool:
        return any(self.cell(column) for column in self.columns)

    @property
    def has_closed_answers(self) -> bool:
        return any(self.cell(column) for column in self.closed)

    @property
    def is_partly_typed(self) -> bool:
        return UNTYPED in self.row.cells.values()

    def cell(self, column: Column) -> str:
        return self.row.cells[column.name]

    def column_for(self, item: str) -> Column:
        """`item` is numbered as in the exam file, and the column as on this paper."""
        return next(column for column in self.columns if column.item == item)


def scripts_in(table: Responses, marker: Marker) -> Iterator[Script]:
    """A row whose version code is unknown is none."""
    copies: Counter[tuple[str, str]] = Counter()
    for row in table.rows:
        listed = marker.register.find_paper(row.cells["version"])
        if not listed:
            continue
        typed = row.cells["student"]
        key = ScriptKey(listed.code, typed, copies[listed.code, typed])
        copies[listed.code, typed] += 1
        student = "" if typed.startswith("?") else typed or listed.seat.student_id
        seat = marker.register.student(student)
        columns = marker.parts[listed.code]
        yield Script(key, row, listed, columns, seat.student_id if seat else student, seat.name if seat else "")

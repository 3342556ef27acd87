"""history.json and history.csv: every mark that a run changed, and why."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.notices import counted, log, some
from quizgen.grading.gradebooks import GRADES
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry
from quizgen.grading.merging.origins import Origins
from quizgen.grading.responses import read_responses
from quizgen.grading.rulings.schema import NAME as RULINGS
from quizgen.model.record import read_stored
from quizgen.model.results import BY_THE_RULES, Column, Result, spelt
from quizgen.model.serial import to_json
from quizgen.writers.files import File
from quizgen.writers.tables import to_csv

FORMAT = 1
TABLE = "history.csv"
STORED = "history.json"
_TOTAL = "total"
_MAXIMUM = "maximum"
_GRADE = "grade"
_VERSION = "version"


@attrs.frozen
class State:
    """A part, a total or a grade after some run. `answer` is None where only grades.csv tells of that run.

    `in_words` only explains the `basis`, so rewording it changes no mark.
    """

    value: str
    answer: str | None = ""
    basis: str = ""
    in_words: str = attrs.field(default="", eq=False)

    @property
    def reason(self) -> str:
        return self.in_words or self.basis


@attrs.frozen
class Change:
    time: str
    student: str
    part: str
    before: str
    after: str
    answer_before: str
    answer_after: str
    why: str


@attrs.frozen
class Outcome:
    points: float
    most: float
    grade: str

    @property
    def percent(self) -> float:
        return round(100 * self.points / self.most, 6)


# By a part's printed name, or the name of a total.
States = dict[str, State]


@attrs.frozen
class History:
    """`latest` is keyed by student ID. `changes` only ever grows, even with --replace."""

    format: int = FORMAT
    latest: dict[str, States] = attrs.field(factory=dict)
    changes: tuple[Change, ...] = ()

    @classmethod
    def open(cls, folder: Path, columns: Sequence[Column]) -> "History":
        if (folder / STORED).exists():
            return read_stored(folder / STORED, cls, FORMAT)
        with suppress(QuizgenError):  # without a readable grades.csv there is nothing to compare with
            return cls(latest=_from_grades(folder / GRADES, columns))
        return cls()

    def after(self, graded: Sequence[tuple[Entry, Result]], register: Register, origins: Origins) -> "History":
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        earlier = {register.key(student): (student, states) for student, states in self.latest.items()}
        latest = {}
        changes = list(self.changes)
        for entry, result in graded:
            key = register.key(entry.student)
            _, before = earlier.pop(key, ("", {}))
            latest[entry.student] = _states(entry, result)
            files = origins.files_behind(key, entry)
            changes += _changes(time, entry, before, latest[entry.student], files)
        for student, states in earlier.values():
            changes.append(Change(time, student, _TOTAL, states[_TOTAL].value, "", "", "", "result dropped"))
        return History(FORMAT, latest, tuple(changes))

    def outcome(self, student: str) -> Outcome:
        states = self.latest[student]
        return Outcome(float(states[_TOTAL].value), float(states[_MAXIMUM].value), states[_GRADE].value)

    def outcomes_before(self, first: int) -> dict[str, Outcome | None]:
        """Of those whose outcome the changes from this index on have touched. None is for one not graded till then."""
        earlier: dict[str, dict[str, str]] = {}
        for change in self.changes[first:]:
            if change.part in (_TOTAL, _MAXIMUM, _GRADE) and change.student in self.latest:
                earlier.setdefault(change.student, {}).setdefault(change.part, change.before)
        outcomes: dict[str, Outcome | None] = {}
        for student, changed in earlier.items():
            values = {name: state.value for name, state in self.latest[student].items()} | changed
            total = values[_TOTAL]
            outcomes[student] = Outcome(float(total), float(values[_MAXIMUM]), values[_GRADE]) if total else None
        return outcomes

    def files(self) -> Iterator[File]:
        yield STORED, to_json(self)
        header = [field.name for field in attrs.fields(Change)]
        yield TABLE, to_csv(header, map(attrs.astuple, self.changes), "utf-8-sig")

    def report_since(self, earlier: "History") -> None:
        new = self.changes[len(earlier.changes) :]
        totals = [change for change in new if change.part == _TOTAL and change.before and change.after]
        if moved := [f"{change.student} ({change.before} to {change.after})" for change in totals]:
            log.info(f"{counted(len(moved), 'total')} changed, and {TABLE} says why: {some(moved, 6)}")


def _states(entry: Entry, result: Result) -> States:
    states = {_VERSION: State(result.code)}
    for name, mark in result.parts.items():
        states[name] = State(spelt(mark.points), entry.answers.get(name, ""), mark.basis, mark.basis_in_words)
    states[_TOTAL] = State(spelt(result.points))
    states[_MAXIMUM] = State(spelt(result.most))
    states[_GRADE] = State(result.grade)
    return states


def _from_grades(path: Path, columns: Sequence[Column]) -> dict[str, States]:
    """For a folder that was graded before it had a history."""
    headings = {_VERSION: "version", _TOTAL: "points", _MAXIMUM: "max_points", _GRADE: "grade"}
    latest = {}
    for row in read_responses(path, columns).rows:
        if row.cells["student"]:
            states = {name: State(row.cells.get(heading, "")) for name, heading in headings.items()}
            states |= {column.name: State(row.cells[column.name], answer=None) for column in columns}
            latest[row.cells["student"]] = states
    return latest


def _changes(time: str, entry: Entry, before: States, after: States, files: Mapping[str, str]) -> Iterator[Change]:
    """`files` names the markers' files that some of the answers came from."""
    for name, new in after.items():
        old = before.get(name)
        if name in (_VERSION, _TOTAL, _MAXIMUM, _GRADE):
            why = _why_of_whole(name, entry, before, after)
        else:
            why = _why_of_part(old, new, files.get(name), entry.source)
        if why:
            old = old or State("")
            yield Change(time, entry.student, name, old.value, new.value, old.answer or "", new.answer or "", why)


def _why_of_whole(name: str, entry: Entry, before: States, after: States) -> str:
    """Empty if there is nothing to record."""
    if not before:
        is_first_mark = name in (_TOTAL, _GRADE) and after[name].value
        return f"first graded, from {entry.source}" if is_first_mark else ""
    if before[name] == after[name]:
        return ""
    if name == _VERSION:
        return f"another paper, in {entry.source}"
    if name == _GRADE and (before[_TOTAL], before[_MAXIMUM]) == (after[_TOTAL], after[_MAXIMUM]):
        return f"{RULINGS}: the scale changed"
    return "follows from the rows above"


def _why_of_part(old: State | None, new: State, markers_file: str | None, source: str) -> str:
    """Empty if there is nothing to record. A first mark is recorded if a marker or a ruling had a hand in it."""
    if old and old.answer is None:
        if old.value == new.value:
            return ""
        return f"{RULINGS}: {new.reason}" if new.basis else f"differs from the earlier {GRADES}"
    if old == new:
        return ""
    causes = []
    is_entered = old.answer != new.answer if old else bool(markers_file)
    if is_entered:
        causes.append(f"entered in {markers_file or source}")
    if new.basis:
        causes.append(new.basis if new.basis.startswith(BY_THE_RULES) else f"{RULINGS}: {new.reason}")
    elif old and old.basis:
        causes.append(f"no longer {old.reason.removeprefix(BY_THE_RULES)}")
    if old and not causes:
        causes.append("marked against another key")
    return "; ".join(causes)

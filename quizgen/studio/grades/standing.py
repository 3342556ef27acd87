"""Where the grading of a build stands, as its files tell."""

from functools import cached_property, lru_cache
from pathlib import Path

import attrs

from quizgen.engine.lock import engine_lock
from quizgen.exam.folder import GRADED
from quizgen.grading import history
from quizgen.grading.history import History, Outcome
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Ledger
from quizgen.grading.marking import Marker
from quizgen.grading.returning import WORKSHEET
from quizgen.grading.rulings.schema import NAME as RULINGS
from quizgen.model.record import INDEX, Record
from quizgen.studio.history import revision_of
from quizgen.studio.pages import seen
from quizgen.studio.workspace import workspace
from quizgen.writers.tables import RESPONSES

_INPUTS = {RESPONSES: "answers and marks", RULINGS: "rulings, rubrics or scale", WORKSHEET: "Moodle worksheet"}


@attrs.frozen
class Line:
    """One student's result, and the one `before` some change."""

    student: str
    name: str
    now: Outcome
    before: Outcome | None = None

    @property
    def gain(self) -> float:
        """In percentage points, since a void part changes the maximum too."""
        return self.now.percent - self.before.percent if self.before else 0


@attrs.frozen
class Standing:
    folder: Path

    @classmethod
    def of(cls, folder: Path) -> "Standing":
        seen(workspace().inside(folder / name) for name in (INDEX, GRADED, history.STORED, *_INPUTS))
        return cls(folder)

    @cached_property
    def record(self) -> Record:
        return Record.open(self.folder)

    @cached_property
    def register(self) -> Register:
        return Register(self.record.index)

    @cached_property
    def ledger(self) -> Ledger | None:
        return Ledger.open(self.folder)

    @cached_property
    def history(self) -> History:
        return History.open(self.folder, self.record.columns())

    @property
    def marker(self) -> Marker:
        """Under the rulings as they are now. Raises if those have a mistake."""
        return _marker(self.folder, revision_of(self.folder / INDEX), revision_of(self.folder / RULINGS))

    @cached_property
    def outdated_by(self) -> list[str]:
        """What has changed since the last grading, in words."""
        ledger = self.ledger
        return [words for name, words in _INPUTS.items() if ledger and ledger.outdated_by(self.folder, name)]

    @property
    def missing_feedback(self) -> int:
        """How many sheets are still to be written."""
        return len(self.ledger.entries) - len(self.ledger.seals) if self.ledger else 0

    @cached_property
    def lines(self) -> list[Line]:
        return [self._line(student) for student in self.history.latest]

    def changed_since(self, first_change: int) -> list[Line]:
        """The largest gain first."""
        lines = [self._line(*each) for each in self.history.outcomes_before(first_change).items()]
        return sorted((line for line in lines if line.before and line.before != line.now), key=lambda line: -line.gain)

    def name_of(self, student: str) -> str:
        seat = self.register.student(student)
        return seat.name if seat else ""

    def _line(self, student: str, before: Outcome | None = None) -> Line:
        return Line(student, self.name_of(student), self.history.outcome(student), before)


@lru_cache(maxsize=2)
def _marker(folder: Path, *_revisions: str) -> Marker:
    """Reading a large class's papers takes seconds."""
    with engine_lock:
        return Marker.of(Record.open(folder), folder)

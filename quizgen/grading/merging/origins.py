"""merged.json: which marker's file gave which cell of responses.csv."""

from pathlib import Path

import attrs

from quizgen.grading.ledger import Entry
from quizgen.model.record import read_stored

FORMAT = 1
NAME = "merged.json"


@attrs.frozen
class Origins:
    """`cells` holds what each file last gave, by a student's `Register.key`, then by heading, then by file."""

    format: int = FORMAT
    cells: dict[str, dict[str, dict[str, str]]] = attrs.field(factory=dict)

    @classmethod
    def open(cls, folder: Path) -> "Origins":
        return read_stored(folder / NAME, cls, FORMAT) if (folder / NAME).exists() else cls()

    def given(self, student: str, heading: str) -> dict[str, str]:
        return self.cells.get(student, {}).get(heading, {})

    def note(self, student: str, heading: str, file: str, cell: str) -> None:
        self.cells.setdefault(student, {}).setdefault(heading, {})[file] = cell

    def files_behind(self, student: str, entry: Entry) -> dict[str, str]:
        """For each part whose answer is still the one that a marker gave, that marker's file."""
        behind = {}
        for name, answer in entry.answers.items():
            if files := [file for file, cell in self.given(student, name).items() if cell == answer]:
                behind[name] = " and ".join(files)
        return behind

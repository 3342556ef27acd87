"""Name the rulings that keep a changed cell from counting."""

from collections import defaultdict
from collections.abc import Sequence

from quizgen.exam.notices import log, some
from quizgen.grading.ledger import Entry
from quizgen.grading.marking import Marker
from quizgen.grading.rulings.schema import NAME
from quizgen.model.results import spelt


def report_overruled(earlier: Sequence[Entry], entries: Sequence[Entry], marker: Marker) -> None:
    rulings = marker.rulings
    before = {(marker.register.key(entry.student), entry.version): entry.answers for entry in earlier}
    void = rulings.removed | rulings.credited
    voided = defaultdict(list)
    for entry in entries:
        key = marker.register.key(entry.student)
        old = before.get((key, entry.version), entry.answers)
        for name, cell in entry.answers.items():
            if cell == old.get(name, ""):
                continue
            if (entry.version, name) in void:
                voided[name].append(entry.student)
            elif adjustment := rulings.adjustments.get((key, name)):
                log.warning(
                    f"{adjustment.where}: column {name} of {entry.student} has changed to {cell[:30]!r}, but this "
                    f"entry still sets its points to {spelt(adjustment.entry.points)}. Remove it for the cell to count."
                )
    for name, students in voided.items():
        log.warning(f"Column {name} has changed for {some(students)}, to no effect: {NAME} makes that part void.")

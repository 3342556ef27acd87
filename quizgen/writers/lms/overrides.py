"""Extra time does not travel with an import, so the notes list what to set by hand."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from quizgen.model.exam import Exam, Seat
from quizgen.model.office import ExtraTime
from quizgen.writers.lms.settings import time_limit

_IN_MOODLE = "In the quiz choose More and Overrides, and add a user override with the time limit of each student."
_WHERE = {
    "moodle-quiz": _IN_MOODLE,
    "moodle": _IN_MOODLE,
    "canvas": 'Publish the quiz, choose "Moderate This Quiz", and enter the extra minutes of each student.',
    "qti21": "Set an override for each student in the platform.",
}


def note_overrides(exam: Exam, seats: Sequence[Seat], formats: Sequence[str], folder: Path) -> None:
    """Adds to the notes that these formats have just written. Each language has a quiz of its own."""
    platforms = [name for name in formats if name in _WHERE]
    by_language = defaultdict(list)
    for seat in seats:
        if seat.extra_time:
            by_language[seat.language].append(_line(seat, seat.extra_time, time_limit(exam)))
    for language, lines in by_language.items():
        for platform in platforms:
            advice = f"The import gives nobody extra time: overrides must be set by hand. {_WHERE[platform]}"
            wrapped = textwrap.fill(f"{advice} Let the quiz close late enough.", 100)
            with (folder / "lms" / language / f"{platform}-notes.txt").open("ab") as notes:
                notes.write("\n".join(["", "Extra time", "", wrapped, "", *lines, ""]).encode())


def _line(seat: Seat, extra: ExtraTime, limit: int) -> str:
    who = seat.caption or f"Copy {seat.number}"
    if not limit:
        return f"- {who}: {extra.spelling} more"
    return f"- {who}: {extra.added_to(limit)} minutes more, {extra.total(limit)} in all"

"""Save the choices of how a class list is read, as a copy of it that the studio and the commands read unaided."""

from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from quizgen.errors import QuizgenError
from quizgen.exam.people import headings
from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.exam.people.sheet import squashed
from quizgen.model.exam import Exam, Seat
from quizgen.studio import history
from quizgen.studio.pages import changing
from quizgen.studio.printing.roster import COPY_ENDING, FOLDER, Reading, is_named_as_a_copy, original_stem
from quizgen.studio.tables import place_for
from quizgen.studio.workspace import workspace
from quizgen.writers.tables import to_csv

# No other heading of an ID, or of a whole name, ranks above these.
_ID = "Student ID"
_NAME = "Full name"
_LANGUAGE = "Language"


def keep_clean_copy(reading: Reading, exam: Exam) -> Path:
    """It is the newest list, and so the one that a later visit starts from."""
    content = _reading_the_same(reading.seats, exam)
    original = reading.file.path
    with workspace().history.lock:
        path = _place_of_copy(original, content)
        with changing(f"Save the choices for {original.name}", path):
            history.write(path, content)
    return path


def keep_languages(reading: Reading, exam: Exam, seats: list[Seat], description: str) -> Path:
    """A copy that holds nothing but what the studio wrote is changed in place, or each student would add a file."""
    content = _reading_the_same(seats, exam)
    path = reading.file.path
    with workspace().history.lock:
        if not is_named_as_a_copy(path) or history.content_of(path) != _reading_the_same(reading.seats, exam):
            path = _place_of_copy(path, content)
        with changing(description, path):
            history.write(path, content)
    return path


def _place_of_copy(original: Path, content: bytes) -> Path:
    return place_for(content, FOLDER, PurePosixPath(f"{original_stem(original)}{COPY_ENDING}.csv"))


def _reading_the_same(seats: list[Seat], exam: Exam) -> bytes:
    """A gradebook may need the columns of first and last names, so they stay unless they would give another name."""
    languages = [exam.sheet.language, *exam.other_languages]
    replaced = {squashed(_ID), squashed(_NAME), *headings.LANGUAGE}
    with TemporaryDirectory() as scratch:
        trial = Path(scratch, "class list.csv")
        for left_out in (replaced, {*replaced, *headings.FIRST_NAME, *headings.LAST_NAME}):
            content = _table(seats, left_out, languages)
            trial.write_bytes(content)
            try:
                read_back = read_roster(RosterFile(trial), "", languages).seats
            except QuizgenError:
                continue
            if _as_printed(read_back) == _as_printed(seats):
                return content
    raise QuizgenError(
        "These choices cannot be saved, since a copy would give other IDs or names. You can still build."
    )


def _table(seats: list[Seat], left_out: set[str], languages: list[str]) -> bytes:
    others = [heading for heading in seats[0].identity if squashed(heading) not in left_out]
    rows = []
    for seat in seats:
        row = {_ID: seat.student_id, _NAME: seat.name} | {heading: seat.identity[heading] for heading in others}
        if len(languages) > 1:
            row[_LANGUAGE] = seat.language or languages[0]
        rows.append(row)
    return to_csv(list(rows[0]), [list(row.values()) for row in rows], "utf-8-sig")


def _as_printed(seats: list[Seat]) -> list[tuple[str, str, str]]:
    return [(seat.student_id, seat.name, seat.language) for seat in seats]

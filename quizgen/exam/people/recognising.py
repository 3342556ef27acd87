"""Find the students of a later roster who already have a paper, whichever column gave them their ID."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.exam.people import headings
from quizgen.exam.people.columns import counts_rows
from quizgen.exam.people.sheet import squashed
from quizgen.model.exam import Seat

# A kind of ID, and a student's value for it.
Mark = tuple[str, str]


def id_key(seat: Seat) -> str:
    """The heading of the column that this student's ID came from."""
    keys = [key for key, cell in _cells(seat).items() if cell == _plain(seat.student_id)]
    return min(keys, key=lambda key: headings.ID.index(key) if key in headings.ID else len(headings.ID), default="")


def newcomers(path: Path, students: Sequence[Seat], seated: Sequence[Seat]) -> list[Seat]:
    """The `students` who are not among the `seated`."""
    if not students or not seated:
        return list(students)
    by_id = {_plain(seat.student_id): seat for seat in seated}
    found = {student.stream: by_id.get(_plain(student.student_id)) for student in students}
    if id_key(students[0]) != id_key(seated[0]):
        found = _across_columns(students, seated) | {stream: seat for stream, seat in found.items() if seat}
    _refuse_renumbered(path, students, seated, found)
    return [student for student in students if not found.get(student.stream)]


def _across_columns(students: Sequence[Seat], seated: Sequence[Seat]) -> dict[str, Seat | None]:
    """Match by any ID that both rosters have. Where the earlier one only counted its rows, names have to do."""
    earlier = _distinguishing_marks(seated)
    later = _distinguishing_marks(students)
    found: dict[str, Seat | None] = {later[mark].stream: seat for mark, seat in earlier.items() if mark in later}
    if found or not counts_rows([seat.student_id for seat in seated if id_key(seat) == id_key(seated[0])]):
        return found
    name_keys = _shared_name_keys(students, seated)
    seated_by_name = _by_name(seated, name_keys)
    for name, namesakes in _by_name(students, name_keys).items():
        if len(namesakes) == len(seated_by_name[name]):
            found |= {student.stream: seat for student, seat in zip(namesakes, seated_by_name[name], strict=True)}
    return found


def _distinguishing_marks(seats: Sequence[Seat]) -> dict[Mark, Seat]:
    by_kind: dict[str, list[tuple[str, Seat]]] = defaultdict(list)
    for seat in seats:
        for key, cell in _cells(seat).items():
            if cell and (key in headings.ID or cell == _plain(seat.student_id)):
                by_kind["email" if key in headings.EMAIL else key].append((cell, seat))
    marks: dict[Mark, Seat] = {}
    for kind, pairs in by_kind.items():
        counts = Counter(cell for cell, _ in pairs)
        if not counts_rows(list(counts)):
            marks |= {(kind, cell): seat for cell, seat in pairs if counts[cell] == 1}
    return marks


def _refuse_renumbered(
    path: Path, students: Sequence[Seat], seated: Sequence[Seat], found: dict[str, Seat | None]
) -> None:
    """A roster that lost its zeros, or was numbered afresh, would give some a second paper and others none."""
    name_keys = _shared_name_keys(students, seated)
    confirmed = set()
    unconfirmed = []
    for student in students:
        seat = found.get(student.stream)
        if seat and _name(seat, name_keys) == _name(student, name_keys):
            confirmed.add(seat.stream)
        else:
            unconfirmed.append(student)
    gone = _by_name([seat for seat in seated if seat.stream not in confirmed], name_keys)
    for student in unconfirmed:
        if namesakes := [seat for seat in gone[_name(student, name_keys)] if not _clearly_differ(seat, student)]:
            raise QuizgenError(
                f"{path}: {student.name!r} has the ID {student.student_id!r}, but already has a paper as "
                f"{namesakes[0].student_id!r}. Use the same IDs as before; for two students of one name, list both."
            )


def _clearly_differ(seat: Seat, student: Seat) -> bool:
    """Two e-mail addresses are two people, if no more than a surname says otherwise."""
    return "@" in seat.student_id and "@" in student.student_id and seat.name != student.name


def _shared_name_keys(students: Sequence[Seat], seated: Sequence[Seat]) -> list[str]:
    """The earlier roster's name columns, if the later has them all. Its cells compare even if half a name was read."""
    earlier = [key for key in _cells(seated[0]) if key in headings.NAME]
    return earlier if set(earlier) <= set(_cells(students[0])) else []


def _by_name(seats: Sequence[Seat], name_keys: Sequence[str]) -> dict[str, list[Seat]]:
    groups = defaultdict(list)
    for seat in seats:
        groups[_name(seat, name_keys)].append(seat)
    return groups


def _name(seat: Seat, name_keys: Sequence[str]) -> str:
    cells = _cells(seat)
    return " ".join(cells.get(key, "") for key in name_keys).strip() or seat.name.casefold()


def _cells(seat: Seat) -> dict[str, str]:
    return {squashed(heading): _plain(cell) for heading, cell in seat.identity.items()}


def _plain(cell: str) -> str:
    """An exam may hold Brightspace's IDs with their # still on."""
    return cell.removeprefix("#").casefold()

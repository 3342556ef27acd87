"""Tell a roster's students from its other rows: repeated headings, totals, and a platform's made-up users."""

import re
from collections.abc import Set

import attrs

from quizgen.exam.people import headings
from quizgen.exam.people.columns import Column, Columns
from quizgen.exam.people.sheet import Sheet, cleaned, squashed

_CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent"}
_BRIGHTSPACE = {"orgdefinedid", "endoflineindicator"}
_RUNS_ON = re.compile(r"[,;\t].*\n|\n.*[,;\t]")


@attrs.frozen
class StudentRows:
    """`numbers` holds each student's row in the file."""

    numbers: list[int]
    columns: Columns
    left_out: list[tuple[int, str]]


def student_rows(sheet: Sheet, top: int, personal_keys: Set[str]) -> StudentRows:
    """`top` is the index of the headings, and `personal_keys` are those of IDs and names."""
    (_, written), *body = sheet.rows[top:]
    titles = list(map(cleaned, written))
    keys = list(map(squashed, titles))
    personal = [place for place, key in enumerate(keys) if key in personal_keys]
    # Without both kinds of heading, a student's row may have its values in unknown columns only.
    places = personal if len(personal) > 1 else range(len(keys))
    students: dict[int, list[str]] = {}
    left_out = []
    for number, raw in body:
        if any(raw[len(keys) :]):
            raise sheet.error(number, "it has more cells than headings. Put quotes around a name with a comma.")
        padded = raw[: len(keys)] + [""] * (len(keys) - len(raw))
        if sheet.delimiter and any(_RUNS_ON.search(padded[place]) for place in personal):
            raise sheet.error(number, "a cell runs on into the next rows. Look for an unclosed quote.")
        cells = list(map(cleaned, padded))
        own = {keys[place]: cells[place] for place in places if cells[place]}
        if not own or all(squashed(cells[place]) == keys[place] for place in places):
            continue
        if _is_made_up(own) or _is_total(own, len(students)):
            left_out.append((number, " ".join(own.values())))
        else:
            students[number] = cells
    columns = [Column(title, tuple(row[place] for row in students.values())) for place, title in enumerate(titles)]
    if _BRIGHTSPACE & set(keys):
        columns = list(map(_without_hash_marks, columns))
    return StudentRows(list(students), Columns(sheet.path, columns), left_out)


def _is_made_up(row: dict[str, str]) -> bool:
    """Canvas's row of maxima and its test student, and Blackboard's preview of a student."""
    name = "".join(cell for key, cell in row.items() if key in headings.MAIN_NAME)
    if squashed(name) in _CANVAS_EXTRAS and "sisuserid" not in row:
        return True
    return row.get("username", "").endswith("_previewuser")


def _is_total(row: dict[str, str], students: int) -> bool:
    """A label beside figures. A student called Sum has an ID, which is not the count of those above."""
    labels = [key for key, cell in row.items() if squashed(re.sub(r"\d", "", cell)) in headings.TOTAL]
    if not labels:
        return False
    if labels[0] in headings.ID:
        return all(cell[0].isdigit() for key, cell in row.items() if key not in labels)
    return all(cell == str(students) for key, cell in row.items() if key not in labels)


def _without_hash_marks(column: Column) -> Column:
    """Brightspace puts # before IDs and usernames, so that a spreadsheet keeps their zeros."""
    if column.key not in headings.ID:
        return column
    return Column(column.heading, tuple(cell.removeprefix("#") for cell in column.cells))

"""Say what was read, so that a wrong guess is seen before anything is printed."""

from collections.abc import Iterable

from quizgen.exam.notices import counted, log, some
from quizgen.exam.people.columns import counts_rows
from quizgen.exam.people.delimited import DELIMITERS, encoding_advice
from quizgen.exam.people.roster import Roster
from quizgen.exam.people.sheet import Sheet
from quizgen.model.exam import Exam, Seat
from quizgen.render.fonts import Typeface

_ENCODING_NAMES = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows-1252"}
_FIRST_FEW = 3


def report_roster(roster: Roster) -> None:
    sheet = roster.sheet
    names = " + ".join(map(repr, roster.name_headings))
    first_few = some([f"{seat.student_id} {seat.name}" for seat in roster.seats], _FIRST_FEW, "; ")
    log.info(f"Read {counted(len(roster.seats), 'student')} from {sheet.path} ({_form(sheet)}).")
    log.info(f"  ID from {roster.id_heading!r}, name from {names}: {first_few}")
    if roster.left_out:
        rows = some([f"row {number} ({text[:30]})" for number, text in roster.left_out])
        log.info(f"  Left out, as not a student: {rows}")
    if len(roster.seats) > 1 and counts_rows([seat.student_id for seat in roster.seats]):
        log.warning(
            f"The IDs in {roster.id_heading!r} look like row numbers. A gradebook will not know the students by them; "
            "if they have other IDs, add a column 'Student ID'."
        )
    report_encoding(sheet, (seat.name for seat in roster.seats))
    if sheet.lost_formats and any(_could_have_lost_zeros(seat.student_id) for seat in roster.seats):
        log.warning(
            f"{sheet.path} is an .xls file, whose numbers are read without the leading zeros that a format adds. "
            "If the IDs have such zeros, save it as .xlsx."
        )


def report_encoding(sheet: Sheet, texts: Iterable[str]) -> None:
    """Text that is not Unicode does not say what its letters are, so only a person can check them."""
    if sheet.is_unicode:
        return
    message = f"{sheet.path} is not Unicode, and was read as {_encoding(sheet)}."
    if accented := [text[:40] for text in dict.fromkeys(texts) if not text.isascii()]:
        message += f" Check the accents: {some(accented, 5, '; ')}\n  Are they wrong? {encoding_advice()}"
    log.warning(message)


def report_unprintable(exam: Exam, seats: Iterable[Seat]) -> None:
    """Say whose PDFs go without a name, or even without an ID."""
    face = Typeface.of(exam.sheet.font, exam.assets)
    nameless = []
    unidentified = []
    for seat in seats:
        if not face.can_print(seat.student_id):
            unidentified.append(seat.student_id)
        elif not face.can_print(seat.name):
            nameless.append(f"{seat.student_id} ({seat.name})")
    if nameless:
        log.warning(
            f"The PDFs cannot print {counted(len(nameless), 'name')}, and show the ID alone: {some(nameless)}\n"
            '  Chinese, Japanese and Korean print with font = "FILE.ttf" in the exam file; '
            "for Arabic, Hebrew or Indian scripts, use Latin letters in the roster."
        )
    if unidentified:
        log.warning(
            f"The PDFs cannot print {counted(len(unidentified), 'ID')}: {some(unidentified)}\n"
            "  Hand those papers out by their version codes, which papers.csv lists."
        )


def _could_have_lost_zeros(student_id: str) -> bool:
    return student_id.isdigit() and not student_id.startswith("0")


def _form(sheet: Sheet) -> str:
    if sheet.delimiter:
        return f"{_encoding(sheet)}, with {DELIMITERS[sheet.delimiter]}"
    return f"workbook, sheet {sheet.title!r}"


def _encoding(sheet: Sheet) -> str:
    return _ENCODING_NAMES.get(sheet.encoding, sheet.encoding)

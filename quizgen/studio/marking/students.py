"""Say whose script it is."""

from quizgen.exam.people.sheet import squashed
from quizgen.grading.responses import Row
from quizgen.grading.scan.entering import Clerk
from quizgen.model.answers import Unreadable
from quizgen.model.record import Listed
from quizgen.studio.marking import grading_file
from quizgen.studio.marking.desk import Desk, cell_from
from quizgen.studio.marking.scripts import Script, scripts_in
from quizgen.studio.marking.wording import sentence
from quizgen.studio.problems import FieldError


def checked_student(desk: Desk, listed: Listed, typed: str, field: str, is_exception: bool) -> str:
    """The ID as grading will take it. An exception is someone on another's paper, or not on the roster."""
    typed = _id_for(desk, cell_from(typed, field))
    if not typed or typed.startswith("?") or not any(map(str.isalnum, typed)):
        raise FieldError(field, "Type the student’s ID.")
    try:
        return desk.marker.student(typed, listed).student_id
    except Unreadable as error:
        if not is_exception:
            raise FieldError(field, sentence(str(error))) from error
    seat = desk.marker.register.student(typed)
    student = seat.student_id if seat else typed
    grading_file.allow(student)
    return student


def give_to(desk: Desk, script: Script, student: str, field: str) -> Script:
    """A stray page joins the rest of that student's answers. Returns the script that then holds it."""
    script.row.cells["student"] = student
    Clerk(desk.record, desk.table, desk.scans).join_rows()
    key = desk.marker.register.key
    theirs = [each for each in scripts_in(desk.table, desk.marker) if key(each.student) == key(student)]
    own = next((each for each in theirs if each.row is script.row), None)
    own = own or next(each for each in theirs if each.code == script.code)
    for other in theirs:
        if other is not own and other.is_answered:
            raise FieldError(
                field,
                f"{other.who} already has answers, on version {other.code}. "
                "If those are someone else’s, correct them first under Type in.",
            )
    return own


def new_script(desk: Desk, listed: Listed, student: str, field: str) -> Script:
    """For a student who used a copy of this paper: the row that they have, a free one, or a further one."""
    key = desk.marker.register.key
    copies = [script for script in desk.scripts if script.code == listed.code]
    theirs = [script for script in copies if key(script.student) == key(student)]
    if theirs:
        return max(theirs, key=lambda script: script.is_answered)
    free = [script for script in copies if not (script.row.cells["student"] or script.is_named or script.is_answered)]
    if free:
        return give_to(desk, free[0], student, field)
    cells = dict.fromkeys(desk.table.headings, "") | {"version": listed.code}
    desk.table.rows.append(Row(0, cells))
    return give_to(desk, desk.script_now_in(desk.table.rows[-1]), student, field)


def _id_for(desk: Desk, typed: str) -> str:
    """A whole name will do if only one student has it."""
    register = desk.marker.register
    named = [seat for seat in register.roster.values() if seat.name and squashed(seat.name) == squashed(typed)]
    return named[0].student_id if len(named) == 1 and not register.student(typed) else typed

"""Take the grades and the feedback away."""

from io import BytesIO

import flask

from quizgen.grading.gradebooks import GRADES
from quizgen.grading.history import TABLE
from quizgen.grading.returning import MAIL_MERGE, MOODLE_ZIP, WORKSHEET, Worksheet, match_students
from quizgen.model.exam import Seat
from quizgen.studio import history
from quizgen.studio.downloads import Download, Kind, downloads_in, named_download
from quizgen.studio.grades.running import grade_again
from quizgen.studio.grades.standing import Standing
from quizgen.studio.grades.step import blueprint, current_standing, grades_page
from quizgen.studio.pages import changing, done
from quizgen.studio.problems import Conflict, at_field
from quizgen.studio.tables import uploaded_table
from quizgen.studio.workspace import workspace

_FEEDBACK = "Feedback for the students"
_GROUPS = {
    "Grades": [
        Kind(GRADES, "All results", "Each student’s total, grade and points by part, for a spreadsheet."),
        Kind("gradebook/moodle.csv", "Moodle gradebook", "For Grades, Import, CSV file.", notes="moodle-notes.txt"),
        Kind("gradebook/canvas.csv", "Canvas gradebook", "For Gradebook, Import."),
    ],
    _FEEDBACK: [
        Kind("feedback/*.pdf", "Feedback sheets", "Each student’s points beside the solutions.", True, is_zipped=True),
        Kind(
            MOODLE_ZIP,
            "Feedback for Moodle",
            "For “Upload multiple feedback files in a zip”, and only in the assignment whose worksheet you gave.",
            True,
        ),
        Kind(MAIL_MERGE, "Mail merge", "Each student’s address, result and feedback sheet on this computer."),
    ],
    "For your records": [
        Kind("analysis.html", "Analysis", "One page for colleagues, with no student’s name.", True),
        Kind(TABLE, "History", "Every change of a mark, with its time and reason."),
    ],
}
_ONE_SHEET = Kind("feedback/*.pdf", "Feedback", "", True)


@blueprint.get("/files")
def files() -> str:
    standing = current_standing()
    groups = {group: list(downloads_in(standing.folder, kinds)) for group, kinds in _ready(standing).items()}
    return grades_page("files.html", standing, groups=groups, has_worksheet=(standing.folder / WORKSHEET).exists())


@blueprint.get("/download/<path:name>")
def download(name: str) -> flask.Response:
    """A link from before a change is refused, so that nobody takes old grades unawares."""
    standing = current_standing()
    kinds = [kind for kinds in _ready(standing).values() for kind in kinds]
    found = named_download(standing.folder, [*kinds, _ONE_SHEET], name)
    if standing.outdated_by and "outdated" not in flask.request.args:
        raise Conflict("These grades are out of date. Go to Grades, and grade again.")
    return _for_a_spreadsheet(found) if name == GRADES else found.response()


def _for_a_spreadsheet(found: Download) -> flask.Response:
    """Excel needs a byte-order mark to read the accents. The folder's own file has none, since programs read it."""
    try:
        text = found.files[0].read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:  # a spreadsheet has saved it in an encoding of its own
        return found.response()
    return flask.send_file(BytesIO(text.encode("utf-8-sig")), as_attachment=True, download_name=found.file_name)


def _ready(standing: Standing) -> dict[str, list[Kind]]:
    """Nobody should hand out half a class's feedback unawares."""
    return _GROUPS | {_FEEDBACK: []} if standing.missing_feedback else _GROUPS


@blueprint.post("/worksheet")
def upload_worksheet() -> flask.Response:
    name, content = uploaded_table("file")
    standing = current_standing()
    folder = standing.folder
    path = workspace().inside(folder / WORKSHEET)
    students = [standing.register.student(who) or Seat(student_id=who) for who in standing.history.latest]
    description = "Replace the Moodle worksheet" if path.exists() else "Add the Moodle worksheet"
    with workspace().history.lock:
        workspace().jobs.refuse_while_busy()
        with changing(description, path, after_undo=lambda: grade_again(folder, "")), at_field("file"):
            history.write(path, content)
            worksheet = Worksheet.read(path, students)
            match_students(worksheet, students)
            history.write(path, worksheet.as_file()[1])
        grade_again(folder, "")
    return done(f"Read {name}")

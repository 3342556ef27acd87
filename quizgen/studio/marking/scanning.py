"""Scan uploaded files, take a scan back, and deal with the pages that need a person."""

from collections import Counter
from pathlib import Path

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.exam.folder import staging
from quizgen.exam.notices import counted
from quizgen.exam.workers import Progress, Workers
from quizgen.grading.scan import batch, crops, readings, review
from quizgen.grading.scan.entering import Clerk
from quizgen.grading.scan.readings import Reading
from quizgen.grading.scan.settling import FORMAT, Decision, Decisions, settle
from quizgen.model.answer_sheet import STUDENT
from quizgen.model.serial import to_json
from quizgen.studio.history import Step, check_undoable, content_of, revision_of, write, write_all
from quizgen.studio.jobs import Job
from quizgen.studio.marking.desk import Desk, build_folder, editing, file_in_build, open_desk
from quizgen.studio.marking.step import address, blueprint
from quizgen.studio.marking.students import checked_student, new_script
from quizgen.studio.marking.uploads import FOLDER, MOST_FILES, keep_uploads
from quizgen.studio.pages import done
from quizgen.studio.problems import Conflict
from quizgen.studio.workspace import Workspace, workspace
from quizgen.writers.tables import RESPONSES

MOST_BYTES = 2_000_000_000


@attrs.frozen
class Scanned:
    """`before` has what each changed file held, and `after` the revisions of those that a person may edit next."""

    fates: Counter[str]
    before: dict[Path, bytes | None]
    after: dict[Path, str]


@attrs.define(kw_only=True)
class ScanJob(Job):
    """`uploaded` are the files that came into the `folder` for it."""

    folder: Path
    uploaded: list[Path]

    def clear_up(self) -> None:
        for path in self.uploaded:
            path.unlink(missing_ok=True)


@blueprint.post("/scan")
def scan() -> flask.Response:
    request = flask.request
    request.max_content_length = MOST_BYTES
    request.max_form_parts = MOST_FILES + 1  # and the field that every form has
    uploads = [upload for upload in request.files.getlist("scans") if upload.filename]
    if not batch.can_scan():
        raise QuizgenError("Scanning is not installed on this computer.")
    space = workspace()
    with space.history.lock:
        space.jobs.make_way()
        if not open_desk().record.exam.sheet.answer_sheet:
            raise QuizgenError("This exam has no answer sheet. Type in its answers instead.")
        files, new = keep_uploads(uploads, file_in_build(FOLDER), "scans")
        description = f"Scan {files[0].name if len(files) == 1 else counted(len(files), 'file')}"
        job = ScanJob(description, address("index"), folder=build_folder(), uploaded=new)
        space.jobs.start(job, _scan, job.folder, files, then=lambda _: _offer_undo(space, job))
    return done("Scanning")


@blueprint.post("/pages/owner")
def name_owner() -> flask.Response:
    form = flask.request.form
    with editing("Give a page its student", readings.NAME, shown_at=address("index")) as desk:
        page_id, page = _named_page(desk)
        if not page.pagination:
            raise Conflict("That page holds no written answers.")
        listed = desk.marker.register.paper(page.code)
        student = checked_student(desk, listed, form.get("id", ""), "id", "exception" in form)
        script = new_script(desk, listed, student, "id")
        _decide(desk, Decisions(FORMAT, (Decision(page_id, STUDENT, student),)))
    return done(f"That page is {script.who}’s")


@blueprint.post("/pages/dismiss")
def dismiss() -> flask.Response:
    with editing("Set a page aside", readings.NAME, shown_at=address("index")) as desk:
        page_id, page = _named_page(desk)
        _decide(desk, Decisions(FORMAT, (), (page_id,)))
    return done(f"Set aside: {page.source}")


@blueprint.get("/pages/picture")
def page_picture() -> flask.Response:
    _, page = _named_page(open_desk())
    return flask.Response(page.picture, mimetype="image/jpeg")


def _named_page(desk: Desk) -> tuple[str, Reading]:
    page_id = flask.request.args.get("page", "")
    if page_id not in desk.scans.pages:
        raise Conflict("That page is no longer among the scans.")
    return page_id, desk.scans.pages[page_id]


def _decide(desk: Desk, decisions: Decisions) -> None:
    scans = attrs.evolve(desk.scans, pages=dict(desk.scans.pages), queries=list(desk.scans.queries))
    settle(Clerk(desk.record, desk.table, scans), decisions, "This page")
    write(file_in_build(readings.NAME), to_json(scans))


def _scan(folder: Path, files: list[Path], progress: Progress) -> Scanned:
    """Runs in the job's process."""
    before = {folder / name: content_of(folder / name) for name in (readings.NAME, review.NAME, crops.NAME)}
    old_crops = set(folder.glob("crops/*/*.jpg"))
    summary = batch.scan_files(folder, files, Workers(None, progress))
    after = {folder / name: revision_of(folder / name) for name in (RESPONSES, readings.NAME)}
    before |= dict.fromkeys(set(folder.glob("crops/*/*.jpg")) - old_crops)
    return Scanned(summary.fates, before | {folder / RESPONSES: summary.replaced}, after)


def _offer_undo(space: Workspace, job: ScanJob) -> None:
    folder = job.folder
    scanned: Scanned = job.result

    def undo() -> None:
        with staging(folder, advice="If responses.csv is open in Excel or another program, close it."):
            check_undoable(scanned.after)
            # The table goes first: it is the file that another program may have locked.
            table = {folder / RESPONSES: scanned.before[folder / RESPONSES]}
            write_all({**table, **scanned.before, **dict.fromkeys(job.uploaded)})
        job.result = None

    space.history.add(Step(job.title, undo))

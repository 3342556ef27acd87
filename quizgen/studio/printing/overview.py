"""A built exam's files."""

from pathlib import Path

import flask
from flask.typing import ResponseReturnValue

from quizgen.errors import QuizgenError
from quizgen.exam.folder import GRADED
from quizgen.model.record import INDEX, Record
from quizgen.studio import exam_file
from quizgen.studio.downloads import downloads_in, named_download
from quizgen.studio.history import Step
from quizgen.studio.outputs import address, needed_build, output_page
from quizgen.studio.pages import done, seen
from quizgen.studio.printing import building, products, running, shelving
from quizgen.studio.printing.comparing import is_as_built
from quizgen.studio.printing.needs import are_met
from quizgen.studio.printing.step import PrintJob, blueprint, latest_job
from quizgen.studio.workspace import chosen_build, workspace
from quizgen.writers.formats import FOR_STUDENTS
from quizgen.writers.names import paper_name

# The form said all of this before the build, with menus in place of the advice on flags.
_SAID_BY_THE_FORM = (
    "a resit takes these from the earlier exam",
    "  ID from ",
    "  Left out, as not a student",
    "is not Unicode, and was read as",
    " student from ",
    " students from ",
)


@blueprint.get("/")
def index() -> ResponseReturnValue:
    folder = chosen_build()
    job = latest_job()
    if job and _takes_the_page(job):
        return output_page("printing/underway.html", folder=folder, print_job=job)
    if folder is None:
        return flask.redirect(flask.url_for("printing.new"))
    seen([folder / INDEX])
    record = Record.open(folder)
    job = job if job and job.folder == folder and not job.is_running else None
    made = {*record.index.formats, *FOR_STUDENTS}
    return output_page(
        "printing/files.html",
        folder=folder,
        record=record,
        points=next(record.papers()).points,
        print_job=job,
        warnings=[text for text in job.notices if not any(words in text for words in _SAID_BY_THE_FORM)] if job else [],
        added=record.index.papers[job.papers_before :] if job and job.papers_before else (),
        changed=_what_changed(folder, record),
        groups={group: list(downloads_in(folder, kinds)) for group, kinds in products.KINDS_BY_GROUP.items()},
        single_papers={download.name for download in downloads_in(folder, products.SINGLE_PAPERS)},
        paper_name=paper_name,
        products=[product for product in products.PRODUCTS if product.format not in made],
        can_be_set_aside=shelving.can_be_set_aside(folder) and not (folder / GRADED).exists(),
    )


def _takes_the_page(job: PrintJob) -> bool:
    """A new build does while it runs. One that came to nothing does until the address names another."""
    if job.papers_before or job.state == "done":
        return False
    return job.is_running or "build" not in flask.request.args


def _what_changed(folder: Path, record: Record) -> str:
    """A resit asks what the earlier exam did, whatever the exam file says."""
    if record.exam.sitting or not workspace().exam_file.exists():
        return ""
    if not is_as_built(folder, record):
        return "exam"
    return "" if are_met(exam_file.current().plan, [listed.seat for listed in record.index.papers]) else "needs"


@blueprint.get("/download/<path:name>")
def download(name: str) -> flask.Response:
    kinds = [kind for kinds in products.KINDS_BY_GROUP.values() for kind in kinds]
    return named_download(needed_build(), [*kinds, *products.SINGLE_PAPERS], name).response()


@blueprint.post("/export")
def export() -> flask.Response:
    with workspace().history.lock:
        folder = needed_build()
        return running.start_adding(f"More formats for {folder.name}", folder, {"formats": building.chosen_formats()})


@blueprint.post("/set-aside")
def set_aside() -> flask.Response:
    with workspace().history.lock:
        workspace().jobs.make_way()
        folder = needed_build()
        if not shelving.can_be_set_aside(folder):
            raise QuizgenError(f"{folder.name} is a folder of your own, so the studio does not move it.")
        aside = shelving.set_aside(folder)

        def undo() -> None:
            shelving.bring_back(aside)

        workspace().history.add(Step(f"Set aside {folder.name}", undo))
    return done("Set aside. You can bring it back under New build.", flask.url_for("printing.index", build=None))


@blueprint.post("/bring-back")
def bring_back() -> flask.Response:
    with workspace().history.lock:
        workspace().jobs.make_way()
        folder = shelving.bring_back(workspace().inside(flask.request.form["name"]))

        def undo() -> None:
            shelving.set_aside(folder)

        workspace().history.add(Step(f"Bring back {folder.name}", undo))
    return done("Brought back", address("printing.index", folder))

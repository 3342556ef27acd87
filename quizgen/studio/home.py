"""The first page, undo, cancel, and the question by which an open page learns what has changed."""

import flask

from quizgen.errors import QuizgenError
from quizgen.exam.scaffolding import starter_text
from quizgen.studio import exam_file, standing
from quizgen.studio.composing.entries import entries_of
from quizgen.studio.composing.shared import exam_page
from quizgen.studio.pages import changing, done, page, shown_revisions
from quizgen.studio.problems import Conflict
from quizgen.studio.workspace import chosen_build, workspace

blueprint = flask.Blueprint("home", __name__)


@blueprint.get("/")
def index() -> str:
    path = workspace().exam_file
    build = chosen_build()
    if not path.exists() and build is None:
        return page("home.html", [path], ready_made=standing.ready_made())
    try:
        exam = exam_file.current() if path.exists() else None
    except QuizgenError:
        exam = None
    stages = standing.stages(exam, path.exists(), build)
    if exam is None:
        return page("home.html", [path], stages=stages)
    ready_made = [] if exam.plan.exam.slots else standing.ready_made()
    return exam_page("home.html", exam, stages=stages, ready_made=ready_made, entries=entries_of(exam))


@blueprint.post("/start/blank")
def start_blank() -> flask.Response:
    keys = ("title", "course", "duration")
    with exam_file.editing("Start an exam", {(key,): key for key in keys}) as file:
        for key in keys:
            file.set((key,), flask.request.form.get(key, "").strip() or None)
    return done("Saved", flask.url_for("catalogue.index"))


@blueprint.post("/start/ready-made")
def start_ready_made() -> flask.Response:
    with changing("Start from a ready-made exam", workspace().exam_file):
        if exam_file.has_questions(exam_file.current().data):
            raise Conflict("This folder already has an exam with questions, so it was not replaced.")
        exam_file.save(starter_text(flask.request.form["name"]))
    return done("Saved", flask.url_for("composing.index"))


@blueprint.post("/undo")
def undo() -> flask.Response:
    description = flask.request.form["description"]
    with workspace().history.lock:
        workspace().jobs.make_way()
        step = workspace().history.undo(description)
    return done(f"Undone: {description}", step.shown_at)


@blueprint.post("/cancel")
def cancel() -> flask.Response:
    with workspace().history.lock:
        jobs = workspace().jobs
        if not jobs.latest or jobs.latest.title != flask.request.form["title"]:
            raise Conflict("That work was finished before it could be cancelled.")
        jobs.cancel()
    return done("")


@blueprint.get("/status")
def status() -> flask.Response:
    shown = shown_revisions()
    now = workspace().revisions(map(workspace().inside, shown))
    job = workspace().jobs.latest
    progress = None
    if job and job.is_running:
        progress = {"title": job.title, "words": job.progress_in_words, "done": job.done, "total": job.total}
    return flask.jsonify(is_stale=now != shown, job=progress)

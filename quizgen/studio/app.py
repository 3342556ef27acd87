"""Put the studio together."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import flask
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from quizgen.errors import QuizgenError, in_the_studio
from quizgen.exam.saving import UNWRITABLE_ADVICE
from quizgen.studio import grades, home, marking, printing
from quizgen.studio.catalogue import views as catalogue
from quizgen.studio.composing import step as composing
from quizgen.studio.guard import HEADERS, Guard
from quizgen.studio.problems import refusal, status_of
from quizgen.studio.workspace import Workspace, workspace

# Each has an `index`, and is a step in the bar at the top.
STEPS = [
    (home.blueprint, "Start"),
    (catalogue.blueprint, "Catalogue"),
    (composing.blueprint, "Exam"),
    (printing.blueprint, "Print"),
    (marking.blueprint, "Mark"),
    (grades.blueprint, "Grades"),
]
# For an ordinary form. A view that takes an upload sets its request's own max_content_length.
_MOST_FORM_BYTES = 2_000_000
MOST_UPLOAD_BYTES = 2_000_000_000
_SHARED_WITH_THE_QUIZ = ("page.css", "question.css", "math.woff2")


def studio_app(folder: Path, token: str) -> flask.Flask:
    app = flask.Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=_MOST_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_MOST_FORM_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["workspace"] = Workspace(folder)
    for blueprint, _ in STEPS:
        app.register_blueprint(blueprint)
    app.add_url_rule("/shared/<name>", "shared", _shared_file)
    app.context_processor(lambda: {"workspace": workspace(), "steps": STEPS})
    app.url_defaults(_keep_the_build)
    app.after_request(_with_headers)
    for kind in (QuizgenError, HTTPException, OSError):
        app.register_error_handler(kind, _problem)
    app.wsgi_app = Guard(in_the_studio()(app.wsgi_app), token)  # type: ignore[method-assign]
    return app


def _shared_file(name: str) -> flask.Response:
    if name not in _SHARED_WITH_THE_QUIZ:
        raise NotFound
    return flask.send_file(str(files("quizgen.writers") / "assets" / name))


def _keep_the_build(endpoint: str, values: dict[str, Any]) -> None:
    """Links stay with the built exam that was chosen."""
    if flask.has_request_context() and "build" in flask.request.args and endpoint not in ("static", "shared"):
        values.setdefault("build", flask.request.args["build"])


def _with_headers(response: flask.Response) -> flask.Response:
    for name, value in (HEADERS | {"Cache-Control": "no-store"}).items():
        response.headers.setdefault(name, value)
    return response


def _problem(error: Exception) -> tuple[Any, int]:
    message = str(error)
    status = status_of(error)
    if isinstance(error, RequestEntityTooLarge):
        message = f"That is over the limit of {(flask.request.max_content_length or 0) / 1e6:g} MB."
        status = 413
    elif isinstance(error, NotFound) and error.description == NotFound.description:
        message = "The studio has no such page."
        status = 404
    elif isinstance(error, HTTPException):
        message = error.description or ""
        status = error.code or 500
    elif isinstance(error, OSError):
        message = f"{error.filename or 'A file'}: {error.strerror}. {UNWRITABLE_ADVICE}"
    if flask.request.method == "GET":
        return flask.render_template("problem.html", message=message, revisions=flask.g.get("revisions", {})), status
    return refusal(error, message), status

"""What the pages of this step share."""

from pathlib import Path

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.model.language_names import language_name
from quizgen.studio.jobs import Job
from quizgen.studio.outputs import problem_page
from quizgen.studio.workspace import workspace

blueprint = flask.Blueprint("printing", __name__, url_prefix="/print")
blueprint.register_error_handler(QuizgenError, problem_page)
blueprint.add_app_template_global(language_name)


@attrs.define(kw_only=True)
class PrintJob(Job):
    """It writes into `folder`, which had `papers_before`. `form` is the address of the page that started it."""

    folder: Path
    form: str
    papers_before: int
    activity: str = "Loading the tools that draw and typeset the papers"


def latest_job() -> PrintJob | None:
    job = workspace().jobs.latest
    return job if isinstance(job, PrintJob) else None


def form_address(**changes: str) -> str:
    """Of the form that sent this request. Its address holds the class list and how to read it."""
    arguments = flask.request.args.to_dict(flat=False)
    view = arguments.pop("form", ["new"])[0]
    if view not in ("new", "late", "resit"):
        flask.abort(404)
    kept = {name: arguments[name] for name in ("roster", "id", "name", "encoding") if name in arguments}
    return flask.url_for(f"printing.{view}", **(changes or kept))  # type: ignore[arg-type]

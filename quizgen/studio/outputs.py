"""What Print and Grades share: both run a command on a built exam, and hand out what it wrote."""

from datetime import datetime
from pathlib import Path
from typing import Any

import flask
from flask.typing import ResponseReturnValue

from quizgen.errors import QuizgenError
from quizgen.exam.notices import counted, some
from quizgen.model.record import INDEX
from quizgen.studio.pages import page
from quizgen.studio.phrasing import without_paths
from quizgen.studio.problems import refusal, status_of
from quizgen.studio.tables import SUFFIXES
from quizgen.studio.workspace import chosen_build, workspace


def output_page(template: str, **values: Any) -> str:
    helpers: dict[str, Any] = {"without_paths": without_paths, "counted": counted, "some": some, "built_at": _built_at}
    return page(template, table_suffixes=",".join(SUFFIXES), **helpers, **values)


def needed_build() -> Path:
    return chosen_build() or flask.abort(404, "No exam has been built yet. Go to Print to build one.")


def address(view: str, folder: Path, **arguments: Any) -> str:
    """It names the build, so that a newer one never gets what was meant for this one."""
    return flask.url_for(view, build=workspace().name_of(folder), **arguments)


def problem_page(error: QuizgenError) -> ResponseReturnValue:
    status = status_of(error)
    if flask.request.method == "GET":
        return page("problem.html", message=without_paths(error)), status
    return refusal(error, without_paths(error)), status


def _built_at(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / INDEX).stat().st_mtime).astimezone()

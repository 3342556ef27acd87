"""What the pages of this step share."""

import hashlib
from typing import Any

import flask
from flask.typing import ResponseReturnValue

from quizgen.errors import QuizgenError
from quizgen.exam.notices import counted
from quizgen.grading.scan.review import entry_rule
from quizgen.model.results import spelt
from quizgen.studio import outputs
from quizgen.studio.marking.desk import Desk, build_folder, shelf
from quizgen.studio.marking.open_parts import OpenPart
from quizgen.studio.marking.scripts import ScriptKey
from quizgen.studio.marking.variants import as_heading, rich
from quizgen.studio.pages import page
from quizgen.studio.phrasing import without_paths
from quizgen.studio.problems import Conflict, refusal, status_of
from quizgen.studio.workspace import chosen_build
from quizgen.writers.html import data_url

blueprint = flask.Blueprint("marking", __name__, url_prefix="/mark")


def address(view: str, script: ScriptKey | None = None, **arguments: Any) -> str:
    return outputs.address(f"marking.{view}", build_folder(), **arguments, **(script.arguments if script else {}))


def next_to_mark(part: OpenPart) -> str:
    """The address of the first answer without a mark, or else of the list of them all."""
    waiting = part.waiting
    return address("written", waiting[0].script.key if waiting else None, part=part.item)


def named_script() -> ScriptKey:
    return ScriptKey.named_in(flask.request.args)


def named_student() -> str:
    """For the label of the button Undo."""
    key = named_script()
    seat = shelf().marker().register.student(key.student)
    if seat:
        return seat.name or seat.student_id
    return key.student if key.student and not key.student.startswith("?") else f"version {key.version}"


def own_address() -> str:
    """That of this action, which is also that of its page."""
    return flask.request.script_root + flask.request.full_path


def marking_page(template: str, desk: Desk, **values: Any) -> str:
    values |= {
        "address": address,
        "next_to_mark": next_to_mark,
        "counted": counted,
        "data_url": data_url,
        "without_paths": without_paths,
        "spelt": spelt,
        "rich": rich,
        "as_heading": as_heading,
        "entry_rule": entry_rule,
    }
    # In each id, so that no field, nor what was typed into it, is carried over to another student or part.
    here = hashlib.sha256(flask.request.full_path.encode()).hexdigest()[:12]
    return page(f"marking/{template}", desk=desk, here=here, **values)


@blueprint.before_request
def _needs_a_build() -> str | None:
    flask.g.marked_build = chosen_build()
    if flask.g.marked_build is None and flask.request.method == "GET":
        return page("marking/unbuilt.html")
    return None


@blueprint.errorhandler(QuizgenError)
def _problem(error: QuizgenError) -> ResponseReturnValue:
    message = without_paths(str(error))
    status = status_of(error)
    if flask.request.method == "GET":
        return page("marking/problem.html", message=message, is_gone=isinstance(error, Conflict)), status
    return refusal(error, message), status

"""What the pages of this step share."""

import math
from typing import Any

import flask

from quizgen.errors import QuizgenError
from quizgen.model.results import spelt
from quizgen.studio.grades.running import latest_grading
from quizgen.studio.grades.standing import Standing
from quizgen.studio.outputs import needed_build, output_page, problem_page
from quizgen.studio.problems import FieldError
from quizgen.studio.workspace import chosen_build, workspace

blueprint = flask.Blueprint("grades", __name__, url_prefix="/grades")
blueprint.register_error_handler(QuizgenError, problem_page)
# The pages show these themselves.
_SHOWN_OTHERWISE = ("history.csv says why", "Students will read the comments", "earlier result")


@blueprint.before_request
def _needs_a_build() -> str | None:
    if flask.request.method == "GET" and chosen_build() is None:
        return output_page("grades/unbuilt.html", standing=None)
    return None


def current_standing() -> Standing:
    return Standing.of(needed_build())


def grades_page(template: str, standing: Standing, **values: Any) -> str:
    job = latest_grading(standing.folder)
    return output_page(
        f"grades/{template}",
        standing=standing,
        build=workspace().name_of(standing.folder),
        grading=job,
        is_grading=bool(job and job.is_in_the_way),
        effect=standing.changed_since(job.first_change) if job and job.has_graded else [],
        warnings=[text for text in job.notices if not any(map(text.__contains__, _SHOWN_OTHERWISE))] if job else [],
        spelt=lambda points: spelt(round(points, 2)),
        **values,
    )


def number_in(typed: str, field: str) -> float:
    """With a point or a comma. A whole number is written to the file as one."""
    try:
        number = float(typed.replace(",", ".").strip().removesuffix("%"))
    except ValueError:
        number = math.nan
    if not abs(number) < 1e9:
        raise FieldError(field, "Give a number, such as 1.5.")
    return int(number) if number.is_integer() else number

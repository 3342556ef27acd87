"""The analysis, with buttons in place of the advice on grading.toml."""

from functools import lru_cache

import flask
from markupsafe import Markup

from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.exam.folder import GRADED
from quizgen.grading.analysis.findings import QuestionFindings, analyse
from quizgen.grading.analysis.misconceptions import Misconception
from quizgen.grading.analysis.report import sections_html
from quizgen.grading.rulings.schema import NAME as RULINGS
from quizgen.model.answers import Choice
from quizgen.studio.grades.running import latest_grading
from quizgen.studio.grades.standing import Standing
from quizgen.studio.grades.step import blueprint, current_standing, grades_page
from quizgen.studio.history import revision_of
from quizgen.studio.outputs import address
from quizgen.studio.phrasing import without_paths

_LONGEST_OPTION = 200  # characters; a ruling's answer may not be much longer


@blueprint.get("/analysis")
def analysis() -> str:
    standing = current_standing()
    folder = standing.folder
    job = latest_grading(folder)
    sections = Markup()
    problem = ""
    if standing.ledger and not (job and job.is_in_the_way):
        revisions = revision_of(folder / GRADED), revision_of(folder / RULINGS)
        try:
            sections = _sections(standing, flask.request.script_root, *revisions)
        except QuizgenError as error:
            problem = without_paths(error)
    return grades_page("analysis.html", standing, sections=sections, problem=problem)


@lru_cache(maxsize=1)
def _sections(standing: Standing, *_what_it_depends_on: str) -> Markup:
    marker = standing.marker
    results = marker.mark_entries(standing.ledger.entries if standing.ledger else ())
    helpers = {
        "address": lambda view: address(view, standing.folder),
        "shared_option": _shared_option,
    }
    advice = flask.current_app.jinja_env.get_template("grades/advice.html").make_module(helpers)
    with engine_lock:
        return sections_html(standing.record, marker.register, analyse(standing.record.exam, results, marker), advice)


def _shared_option(question: QuestionFindings, misconception: Misconception) -> str:
    """The text by which this wrong choice can become a further key, if all papers have it for the same question."""
    texts = set()
    for wrong in misconception.on_paper.values():
        key = wrong.as_key
        texts.add(key.option(key.key).text if isinstance(key, Choice) and not key.bare else "")
    text = texts.pop()
    return text if question.is_same_for_all and not texts and len(text) <= _LONGEST_OPTION and "\n" not in text else ""

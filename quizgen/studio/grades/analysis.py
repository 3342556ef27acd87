"""The analysis, with buttons in place of the advice on grading.toml."""

from collections import defaultdict
from functools import lru_cache

import flask
from markupsafe import Markup

from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.exam.folder import GRADED
from quizgen.exam.notices import some
from quizgen.grading.analysis.findings import QuestionFindings, analyse
from quizgen.grading.analysis.misconceptions import Misconception
from quizgen.grading.analysis.report import sections_html
from quizgen.grading.rulings.schema import NAME as RULINGS
from quizgen.grading.wrong_answers import WrongAnswer
from quizgen.model.answers import Choice
from quizgen.render.markdown import to_plain
from quizgen.studio.grades.running import latest_grading
from quizgen.studio.grades.standing import Standing
from quizgen.studio.grades.step import blueprint, current_standing, grades_page
from quizgen.studio.history import revision_of
from quizgen.studio.outputs import address
from quizgen.studio.phrasing import without_paths

_LONGEST_OPTION = 200  # characters; a ruling's answer may not be much longer
_MOST_NAMED = 3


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
        "single_answers": _single_answers,
    }
    advice = flask.current_app.jinja_env.get_template("grades/advice.html").make_module(helpers)
    with engine_lock:
        return sections_html(standing.record, marker.register, analyse(standing.record.exam, results, marker), advice)


def _shared_option(question: QuestionFindings, misconception: Misconception) -> str:
    """The text by which this wrong choice can become a further key, if all papers have it for the same question."""
    texts = {_option_text(wrong) for paper in misconception.reach.answers.values() for wrong in paper}
    return texts.pop() if question.is_same_for_all and len(texts) == 1 else ""


def _option_text(wrong: WrongAnswer) -> str:
    """Empty if a ruling cannot name the answer by it. A ruling does not tell capitals from small letters."""
    key = wrong.as_key
    if not isinstance(key, Choice) or key.bare:
        return ""
    text = key.option(key.key).text
    is_unique = sum(option.text.casefold() == text.casefold() for option in key.options) == 1
    return text if is_unique and len(text) <= _LONGEST_OPTION and "\n" not in text else ""


def _single_answers(question: QuestionFindings, misconception: Misconception) -> dict[str, str]:
    """Each answer that was given, the commonest first: its paper and spelling for the form, and its words."""
    givers = defaultdict(list)
    for attempt, wrong in misconception.given:
        who = attempt.student.name or attempt.student.student_id
        text = _option_text(wrong)
        letter = wrong.as_key.spelling()
        if text and question.is_same_for_all:
            givers[f":{text}", f"“{to_plain(text)}”"].append(who)
        else:
            givers[f"{attempt.code}:{text or letter}", f"{letter} on paper {attempt.code}"].append(who)
    ranked = sorted(givers.items(), key=lambda pair: -len(pair[1]))
    return {value: f"{words} ({some(names, _MOST_NAMED, '; ')})" for (value, words), names in ranked}

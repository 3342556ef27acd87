"""Draw one question as a paper would get it, and put it on the card that students know from practice."""

from importlib.resources import files
from typing import Any

import attrs
from markupsafe import Markup

from quizgen.engine import registry
from quizgen.engine.lock import engine_lock
from quizgen.exam.papers import draw_paper
from quizgen.exam.plan import Plan
from quizgen.model.exam import Seat, Slot
from quizgen.model.question import Question
from quizgen.studio import exam_file
from quizgen.studio.exam_file import Loaded
from quizgen.writers import html

_CARD = html.template_in(files("quizgen.studio") / "templates" / "composing" / "card.html")
# What a question's words, symbols and look depend on.
_SETTINGS = (
    *("seed", "language", "translations", "labels", "font", "type_folders"),
    *("notation", "conventions", "closed_book", "shuffle_options", "scoring"),
)


def draw(plan: Plan, slot: Slot, copy: int = 1) -> Question:
    exam = attrs.evolve(plan.exam, slots=(slot,))
    with engine_lock:
        paper, _ = draw_paper(exam, Seat(copy), registry.load(plan.folders), proofread=False)
    return paper.questions[0]


def card(plan: Plan, question: Question, heading: str = "", name: str = "preview") -> Markup:
    """`name` tells the cards of one page apart."""
    sheet = plan.exam.sheet
    values = {"question": question, "heading": heading, "id": name, "sheet": sheet, "labels": sheet.labels}
    with engine_lock:
        return Markup(html.render(_CARD, plan.exam.assets, **values))


def alone(settings: dict[str, Any], table: dict[str, Any]) -> Loaded:
    """An exam of this one entry, under the settings of an exam file."""
    return exam_file.load({key: settings[key] for key in _SETTINGS if key in settings} | {"question": [table]})

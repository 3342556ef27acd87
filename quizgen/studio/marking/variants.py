"""A student's own variant of a question, as a marker needs to see it."""

from functools import cache, lru_cache
from importlib.resources import files
from textwrap import shorten

import attrs
import flask
import jinja2
from markupsafe import Markup

from quizgen.engine.lock import engine_lock
from quizgen.model.question import Question
from quizgen.render import markdown
from quizgen.studio.marking.desk import Desk
from quizgen.studio.marking.scripts import Script
from quizgen.writers.html import render, template_in

_MOST_KEPT = 64
_LONGEST_HEADING = 160


@attrs.frozen
class Variant:
    """`overlay` is the model of a sketch, and `card` the rest: what was asked, and the keys."""

    question: Question
    overlay: Markup
    card: Markup


def variant_of(desk: Desk, script: Script, item: str) -> Variant:
    column = script.column_for(item)
    paper = desk.record.paper(script.listed)
    question = paper.questions[column.question - 1]
    kept: dict[object, Variant] = flask.current_app.extensions.setdefault("marking.variants", {})
    key = desk.folder, paper.code, item
    # Looked up outside the lock, which the drawing of the next student's variant may hold.
    if (variant := kept.get(key)) and variant.question is question:
        return variant
    exam = desk.record.exam.in_language(paper.seat.language)
    values = {"question": question, "marked": column.part, "labels": exam.sheet.labels}
    with engine_lock:
        overlay = render(_template(), exam.assets, is_overlay=True, **values)
        card = render(_template(), exam.assets, is_overlay=False, **values)
        variant = kept[key] = Variant(question, Markup(overlay.strip()), Markup(card))
        if len(kept) > _MOST_KEPT:
            del kept[next(iter(kept))]
    return variant


@lru_cache(maxsize=1024)
def rich(text: str) -> Markup:
    """A rubric's Markdown and maths."""
    return Markup(markdown.to_html(text, inline=markdown.is_one_line(text)))


def as_heading(text: str) -> str:
    """A question's text with its maths typeset, or else the start of it as plain text."""
    is_short = len(markdown.to_plain(text)) <= _LONGEST_HEADING
    if is_short and markdown.is_one_line(text) and "![" not in text:
        return rich(text)
    return shorten(markdown.to_plain(text), _LONGEST_HEADING, placeholder="…")


@cache
def _template() -> jinja2.Template:
    return template_in(files("quizgen.studio") / "templates/marking/own_variant.html")

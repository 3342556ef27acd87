"""Refuse what Canvas would cut short or mark wrongly."""

import textwrap

from quizgen.errors import QuizgenError
from quizgen.model.answers import Answer, Numeric, Table
from quizgen.model.question import Question
from quizgen.writers.lms.canvas import blanks

_LONGEST_TEXT = 16_384
_MOST_DECIMALS = 4


def check_item(name: str, question: Question, html: str, answer: Answer) -> None:
    """`name` is its pool's, which starts with the entry's number."""
    number = name.split()[0].lstrip("0")
    opening = textwrap.shorten(question.stem or question.parts[0].prompt, 40, placeholder="…")
    place = f"Entry {number} of the exam file (“{opening}”)"
    check_length(place, html)
    if isinstance(answer, Table) and not all(map(blanks.accepted_values, answer.cells)):
        raise QuizgenError(
            f"{place}: Canvas must list each accepted number of a cell, and there are over {blanks.MOST_VALUES}. "
            "Ask for fewer decimals, or narrow the tolerance."
        )
    if isinstance(answer, Numeric) and answer.decimals > _MOST_DECIMALS:
        raise QuizgenError(
            f"{place}: Canvas keeps only {_MOST_DECIMALS} decimals. Ask for fewer, or rescale the answer."
        )


def check_length(what: str, html: str) -> None:
    if len(html) > _LONGEST_TEXT:
        raise QuizgenError(f"{what} is over Canvas's limit of {_LONGEST_TEXT:,} characters of HTML. Shorten it.")

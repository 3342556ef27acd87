"""Typeset a question without writing it, to find broken TeX early."""

import re
from collections.abc import Iterator

from quizgen.errors import QuizgenError
from quizgen.model.answers import Lettered, Matching, Numeric, Ordering
from quizgen.model.question import Question
from quizgen.render.formula import typeset
from quizgen.render.markdown import formulas, tree
from quizgen.render.panels import draw_figure


def check_text(text: str) -> None:
    for tex, display in formulas(text):
        typeset(tex, display)
    for node in tree(text).walk():
        if node.type == "text" and re.search(r"\\[A-Za-z]{2}|[_^]\{", node.content):
            raise QuizgenError(f"TeX would print as it is typed in {node.content[:60]!r}. Put it between $ signs.")


def check_question(question: Question) -> None:
    for text in texts_of(question):
        check_text(text)
    if question.figure:
        draw_figure(question.figure)


def texts_of(question: Question) -> Iterator[str]:
    yield from (question.stem, question.solution, question.hint)
    for part in question.parts:
        yield from (part.prompt, part.explanation)
        answer = part.answer
        if isinstance(answer, Lettered):
            yield from (text for option in answer.options for text in (option.text, option.why))
        if isinstance(answer, Matching):
            yield from answer.prompts
        if isinstance(answer, Ordering):
            yield from answer.ends
        if isinstance(answer, Numeric):
            yield from (slip.why for slip in answer.slips)
            yield f"${answer.symbol}$" if answer.symbol else ""

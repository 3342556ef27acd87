"""Typeset a question without writing it, to find broken TeX early."""

import re
from collections.abc import Iterator

from quizgen.errors import TextError
from quizgen.model.answers import Lettered, Matching, Numeric, Ordering
from quizgen.model.question import Question
from quizgen.render.formula import typeset
from quizgen.render.markdown import formulas, tree
from quizgen.render.panels import draw_figure

# What Python and TOML make of \beta, \frac, \rho, \theta or \nu in a string that is not raw.
_MANGLED = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|imes|ext|au|op|o\b|anh?|ilde|frac)")
_MANGLED_NEWLINE = re.compile(r"\n(?:u|abla|eq|e|ot|otin)(?![a-zA-Z^_])|\nu[_^]")
_TEMPLATE = re.compile(r"\{\{ \w[^{}]* \}\}")


def has_lost_backslash(text: str) -> bool:
    return bool(_MANGLED.search(text) or any(map(_MANGLED_NEWLINE.search, text.split("$")[1:-1:2])))


def check_text(text: str) -> None:
    for tex, display in formulas(text):
        typeset(tex, display)
    for node in tree(text).walk():
        if node.type == "text" and (stray := re.search(r"\\[A-Za-z]{2,}|[_^]\{", node.content)):
            raise TextError(
                f"TeX would print as it is typed in {node.content[:60]!r}. Put it between $ signs.", stray[0]
            )


def check_question(question: Question) -> None:
    for text in texts_of(question):
        if has_lost_backslash(text):
            raise TextError(f'{text[:60]!r} holds a control character. Write TeX in a raw string, as in r"$\\rho$".')
        if left := _TEMPLATE.search(text):
            raise TextError(f"{left[0]} would print as it is. Fill it in with quizgen.text.", left[0])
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

"""Typeset a question without writing it, to find broken TeX early."""

import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from quizgen.errors import TextError
from quizgen.model.answers import Lettered, Matching, Numeric, Open, Ordering, Table, numbers_of
from quizgen.model.question import Question
from quizgen.render.markdown import formulas, tree
from quizgen.render.maths.lint import lint
from quizgen.render.maths.pieces import pieces
from quizgen.render.maths.tokens import broken
from quizgen.render.panels import draw_figure

# What Python and TOML make of \beta, \frac, \rho, \theta or \nu in a string that is not raw.
_MANGLED = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|imes|ext|au|op|o\b(?!\t)|anh?|ilde|frac)")
_MANGLED_NEWLINE = re.compile(r"\n(?:u|abla|eq|e|ot|otin)(?![a-zA-Z^_])|\nu[_^]")
_TEMPLATE = re.compile(r"\{\{ \w[^{}]* \}\}")
_STRAY_TEX = re.compile(r"\\[A-Za-z]{2,}(\{\w+\*?\})?|[_^]\{")
_INSTEAD_OF = {
    r"\\(begin|end)\{(itemize|enumerate|description)|\\item": 'Start each item of a list with "- " or "1. ".',
    r"\\(begin|end)\{(tabular|table)|\\(hline|toprule)": "Write the table in Markdown, or paste it with tabs.",
    r"\\(begin|end)\{(figure|tikzpicture)|\\includegraphics": "Write ![what it shows](file.pdf) for a figure.",
    r"\\(begin|end)\{(verbatim|lstlisting|minted)|\\verb": "Put code between two lines of ```.",
}
_TABLE_RULE = re.compile(r"^\|? *:?-+:? *(\| *:?-+:? *)+\|?$|^\| *:?-+:? *\|$")
_INDENTS = {"bullet_list": 1, "ordered_list": 1, "blockquote": 2}
MAX_LIST_DEPTH = 16
# In ems, what fits a page when it is shrunk to 7.5 pt.
_WIDEST_FORMULA = 64.0
_TALLEST_FORMULA = 90.0


def has_lost_backslash(text: str) -> bool:
    return bool(_MANGLED.search(text) or any(map(_MANGLED_NEWLINE.search, text.split("$")[1:-1:2])))


def check_text(text: str) -> None:
    """Refuse what would be lost, or printed as it is typed or too small to read."""
    _check_node(tree(text), depth=0)
    for tex, display in formulas(text):
        lint(tex)
        for piece in pieces(tex, display, _WIDEST_FORMULA):
            if piece.width > _WIDEST_FORMULA or piece.ascent + piece.descent > _TALLEST_FORMULA:
                raise broken(tex, "it is too large for the page, and cannot be broken. Split it into smaller formulas.")


def _check_node(node: SyntaxTreeNode, depth: int) -> None:
    if depth > MAX_LIST_DEPTH:
        raise TextError(f"its lists are nested more than {MAX_LIST_DEPTH} deep. Indent them less.")
    if node.type == "text":
        _check_words(node.content)
    elif node.type == "tr" and (line := node.meta.get("overfull")):
        raise TextError(
            f"the table's row {line[:60]!r} has more cells than its heading. "
            "Add a heading, or write \\| for a bar outside a formula.",
            line,
        )
    for child in node.children:
        _check_node(child, depth + _INDENTS.get(child.type, 0))


def _check_words(words: str) -> None:
    if stray := _STRAY_TEX.search(words):
        fixes = (fix for pattern, fix in _INSTEAD_OF.items() if re.match(pattern, stray[0]))
        fix = next(fixes, "Put a formula between $ signs, and a file's path between backticks.")
        excerpt = words[max(0, stray.start() - 20) :][:60]
        raise TextError(f"TeX would print as it is typed in {excerpt!r}. {fix}", stray[0])
    if unclosed := re.search(r"\$[A-Za-z][_^]\w*", words):
        raise TextError(f"the formula that starts with {unclosed[0]!r} has no closing $. Add it.", unclosed[0])
    if _TABLE_RULE.match(words):
        raise TextError("a table's heading and the row of dashes below it need equally many cells. Match them.", words)
    if image := re.search(r"!\[[^\]]*\]\(.*", words):
        raise TextError(f"{image[0][:60]!r} would print as it is typed. Write ![what it shows](file.png).", image[0])


def check_question(question: Question) -> None:
    for text in texts_of(question):
        if has_lost_backslash(text):
            raise TextError(f'{text[:60]!r} holds a control character. Write TeX in a raw string, as in r"$\\rho$".')
        if left := _TEMPLATE.search(text):
            raise TextError(f"{left[0]} would print as it is. Fill it in with quizgen.text.", left[0])
        check_text(text)
    if question.figure:
        draw_figure(question.figure)
    for part in question.parts:
        if isinstance(part.answer, Open) and part.answer.sketch:
            draw_figure(part.answer.sketch)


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
        if isinstance(answer, Table):
            yield from (*answer.rows, *answer.columns)
        if isinstance(answer, Open):
            yield from (item.comment for item in answer.rubric)
        if isinstance(answer, Numeric | Table):
            yield from (slip.why for number in numbers_of(answer) for slip in number.slips)
            yield f"${answer.symbol}$" if answer.symbol else ""

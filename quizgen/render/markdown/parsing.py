"""From text to markdown-it's tokens. Formulas wait behind placeholders while the Markdown is read."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from quizgen.render.markdown.pasted import respelt_lines, respelt_words
from quizgen.render.markdown.spans import Span, spans

# Unicode sets these two aside for a program's own use.
_OPEN = "\ufdd0"
_CLOSE = "\ufdd1"
_PLACEHOLDER = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_TOKEN_TYPES = {"inline": "math_inline", "display": "math_inline_double"}


def _emphasis(state: StateInline, silent: bool) -> bool:
    """As in Markdown, except that the stars in 2*3*4, (a+b)*(c+d) and (*) are stars."""
    start = state.pos
    known = len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos : state.pos + 1] or " "
    follows_a_term = before.isalnum() or before in f")]^{_CLOSE}"
    for delimiter in state.delimiters[known:]:
        if follows_a_term or after in ")],;":
            delimiter.open = False
        if follows_a_term and (after.isdigit() or after == "(") and delimiter.length == 1:
            delimiter.close = False
    return True


parser = (
    MarkdownIt("commonmark", {"html": False, "typographer": True, "maxNesting": 100})
    .enable(["table", "smartquotes"])
    .disable(["link", "autolink", "reference", "code"])
)
parser.inline.ruler.at("emphasis", _emphasis)


@lru_cache(maxsize=512)
def tokens_of(text: str, inline: bool = False) -> list[Token]:
    masked, hidden = _masked(text.replace("\r\n", "\n"))
    source = respelt_words(masked) if inline else respelt_lines(respelt_words(masked))
    source = _PLACEHOLDER.sub(lambda found: _code_or_placeholder(found, hidden), source)
    tokens = parser.parseInline(source) if inline else parser.parse(source)
    _mark_overfull_rows(tokens, source.split("\n"), hidden)
    _keep_list_numbers(tokens)
    for token in tokens:
        _restore_formulas(token, hidden)
        if token.type == "fence" and not token.info.isprintable():
            token.info = ""  # nobody proofreads a fence's language, which goes into an attribute
    return list(_with_display_blocks(tokens))


def _masked(text: str) -> tuple[str, list[Span]]:
    text = re.sub(f"[{_OPEN}{_CLOSE}]", "\N{REPLACEMENT CHARACTER}", text)
    hidden = list(spans(text))
    pieces = []
    position = 0
    for number, span in enumerate(hidden):
        pieces += [text[position : span.start], f"{_OPEN}{number}{_CLOSE}"]
        position = span.end
    return "".join([*pieces, text[position:]]), hidden


def _code_or_placeholder(found: re.Match[str], hidden: Sequence[Span]) -> str:
    span = hidden[int(found[1])]
    return span.content if span.kind == "code" else found[0]


def _unmasked(text: str, hidden: Sequence[Span]) -> str:
    return _PLACEHOLDER.sub(lambda found: f"${hidden[int(found[1])].content}$", text)


def _restore_formulas(token: Token, hidden: Sequence[Span]) -> None:
    token.content = _unmasked(token.content, hidden)
    if not token.children:
        return
    restored = []
    for child in token.children:
        if child.type != "text":
            _restore_formulas(child, hidden)
            restored.append(child)
            continue
        for index, piece in enumerate(_PLACEHOLDER.split(child.content)):
            if index % 2:
                span = hidden[int(piece)]
                restored.append(Token(_TOKEN_TYPES[span.kind], "math", 0, content=span.content))
            elif piece:
                restored.append(Token("text", "", 0, content=piece))
    token.children = restored


def _with_display_blocks(tokens: Sequence[Token]) -> Iterator[Token]:
    """A displayed formula that opens a paragraph on a line of its own is a block, and no part of that paragraph."""
    index = 0
    while index < len(tokens):
        if tokens[index].type != "paragraph_open":
            yield tokens[index]
            index += 1
            continue
        paragraph = tokens[index : index + 3]
        children = paragraph[1].children or []
        while [child.type for child in children[:2]] in (["math_inline_double"], ["math_inline_double", "softbreak"]):
            yield Token("math_block", "math", 0, content=children[0].content, block=True)
            del children[:2]
        if children:
            yield from paragraph
        index += len(paragraph)


def _mark_overfull_rows(tokens: Sequence[Token], lines: Sequence[str], hidden: Sequence[Span]) -> None:
    """Markdown drops the cells that have no heading. The row's text is kept for the proofreader."""
    columns = 0
    for token in tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and token.map and columns:
            line = lines[token.map[0]].lstrip(" \t>")
            cells = escapedSplit(line.removeprefix("|"))
            if "".join(cells[columns:]).strip():
                token.meta["overfull"] = _unmasked(line, hidden)


def _keep_list_numbers(tokens: Sequence[Token]) -> None:
    """Markdown would renumber 1, 2, 5 as 1, 2, 3. Only a list that repeats its number is counted up."""
    previous: dict[int, int] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            previous.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            number = int(token.info)
            if number - previous.get(token.level, number) not in (0, 1):
                token.attrs["value"] = number
            previous[token.level] = number

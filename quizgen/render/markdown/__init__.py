"""Wording is Markdown with TeX, tables and images. Raw HTML and links stay plain text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from quizgen.render.markdown.parsing import parser, tokens_of
from quizgen.render.maths import mathml
from quizgen.render.maths.formula import typeset
from quizgen.render.maths.portable import portable

MATH = {"math_inline": False, "math_inline_double": True, "math_block": True}
_SPECIAL = re.compile(r"[!#$&*+>_|-]|(?<=\d)[.)](?= |$)")
# With a backslash, these would read as LaTeX.
_SPECIAL_IN_LATEX = re.compile(r"""[\\`'"~]""")

# An image's address, and its width in CSS pixels.
ImageSource = tuple[str, int]


@lru_cache(maxsize=512)
def tree(text: str, inline: bool = False) -> SyntaxTreeNode:
    return SyntaxTreeNode(tokens_of(text, inline))


def is_one_line(text: str) -> bool:
    """Options are read as inline text, so that "1. Fit" or "> 0" cannot turn into a list or a quote."""
    return "\n" not in text


def led_by(lead: str, text: str) -> str:
    """`text` after a lead such as "(a)", which gets a paragraph of its own before a table, a list or code."""
    blocks = tree(text).children
    needs_its_line = blocks and blocks[0].type not in ("paragraph", "math_block")
    return f"{lead}\n\n{text}" if needs_its_line else f"{lead} {text}"


def formulas(text: str) -> Iterator[tuple[str, bool]]:
    return ((node.content, MATH[node.type]) for node in tree(text).walk() if node.type in MATH)


def item_numbers(listing: SyntaxTreeNode) -> Iterator[int]:
    """A list counts on from its start, and from any item that states another number."""
    number = int(listing.attrs.get("start", 1))
    for item in listing.children:
        number = int(item.attrs.get("value", number))
        yield number
        number += 1


def image_names(text: str) -> list[str]:
    return [str(node.attrs["src"]) for node in tree(text).walk() if node.type == "image"]


def escape(text: str) -> str:
    """Markdown that shows `text` exactly, on one line. Its no-break spaces stay."""
    return _escaped(" ".join(re.findall(r"[\S\xa0]+", text)))


def _escaped(text: str) -> str:
    pieces = []
    for index, piece in enumerate(re.split(f"({_SPECIAL_IN_LATEX.pattern})", text)):
        pieces.append(f"&#{ord(piece)};" if index % 2 else _SPECIAL.sub(r"\\\g<0>", piece))
    return "".join(pieces)


def of_label(text: str) -> str:
    """A figure's label, which is plain text with TeX, as Markdown."""
    pieces = enumerate(text.split("$"))
    return "".join(f"${piece}$" if index % 2 else _escaped(piece) for index, piece in pieces)


def to_plain(text: str) -> str:
    """For places that take no markup, such as drop-down lists."""
    pieces = []
    for node in tree(text, inline=True).walk():
        if node.type in MATH:
            pieces.append(typeset(node.content).text)
        elif node.type in ("text", "code_inline", "softbreak", "hardbreak"):
            pieces.append(node.content or " ")
    return " ".join("".join(pieces).split())


def tex_delimited(tex: str, display: bool) -> str:
    """Maths for platforms that run MathJax."""
    escaped = escapeHtml(portable(tex))
    return rf"\(\displaystyle {escaped}\)" if display else rf"\({escaped}\)"


def to_html(
    text: str,
    picture: Callable[[str], ImageSource] | None = None,
    math: Callable[[str, bool], str] = mathml.markup,
    inline: bool = False,
) -> str:
    """Well-formed XHTML. `picture` looks up an image by its name."""
    environment = {"picture": picture, "math": math}
    return str(parser.renderer.render(tokens_of(text, inline), parser.options, environment)).strip()


def _math(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    markup = str(environment["math"](token.content, MATH[token.type]))
    return f'<div class="display">{markup}</div>\n' if token.type == "math_block" else markup


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    address, width = environment["picture"](token.attrs["src"])
    return f'<img src="{escapeHtml(address)}" alt="{escapeHtml(token.content)}" width="{width}" />'


for _name in MATH:
    parser.add_render_rule(_name, _math)
parser.add_render_rule("image", _image)

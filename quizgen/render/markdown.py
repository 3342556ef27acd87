"""Wording is Markdown with `$TeX$`, tables and images. Raw HTML and links stay plain text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from quizgen.render import mathml
from quizgen.render.formula import label

MATH = {"math_inline": False, "math_inline_double": True, "math_block": True}
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

_parser = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .disable(["link", "autolink", "reference", "code"])
)
_parser.use(dollarmath_plugin, allow_labels=False, allow_space=True, allow_digits=True, double_inline=True)


@lru_cache(maxsize=512)
def _tokens(text: str, inline: bool = False) -> list[Token]:
    return _parser.parseInline(text) if inline else _parser.parse(text)


@lru_cache(maxsize=512)
def tree(text: str, inline: bool = False) -> SyntaxTreeNode:
    return SyntaxTreeNode(_tokens(text, inline))


def is_one_line(text: str) -> bool:
    """Options are read as inline text, so that "1. Fit" or "> 0" cannot turn into a list or a quote."""
    return "\n" not in text


def formulas(text: str) -> Iterator[tuple[str, bool]]:
    return ((node.content.strip(), MATH[node.type]) for node in tree(text).walk() if node.type in MATH)


def image_names(text: str) -> list[str]:
    return [str(node.attrs["src"]) for node in tree(text).walk() if node.type == "image"]


def escape(text: str) -> str:
    """Markdown that shows `text` exactly."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))


def of_label(text: str) -> str:
    """A figure's label, which is plain text with TeX, as Markdown."""
    pieces = enumerate(text.split("$"))
    return "".join(f"${piece}$" if index % 2 else _PUNCTUATION.sub(r"\\\g<0>", piece) for index, piece in pieces)


def to_plain(text: str) -> str:
    """For places that take no markup, such as drop-down lists."""
    pieces = []
    for node in tree(text, inline=True).walk():
        if node.type in MATH:
            pieces.append(label(f"${node.content}$").text)
        elif node.type in ("text", "code_inline", "softbreak"):
            pieces.append(node.content or " ")
    return " ".join("".join(pieces).split())


def tex_delimited(tex: str, display: bool) -> str:
    """Maths for platforms that run MathJax."""
    return rf"\(\displaystyle {escapeHtml(tex)}\)" if display else rf"\({escapeHtml(tex)}\)"


def to_html(
    text: str,
    image_url: Callable[[str], str] = str,
    math: Callable[[str, bool], str] = mathml.markup,
    inline: bool = False,
) -> str:
    """Well-formed XHTML. `image_url` turns an image's name into its address."""
    environment = {"image_url": image_url, "math": math}
    return str(_parser.renderer.render(_tokens(text, inline), _parser.options, environment)).strip()


def _math(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    markup = str(environment["math"](token.content.strip(), MATH[token.type]))
    return f'<div class="display">{markup}</div>\n' if token.type == "math_block" else markup


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    address = environment["image_url"](token.attrs["src"])
    return f'<img src="{escapeHtml(address)}" alt="{escapeHtml(token.content)}" />'


for _name in MATH:
    _parser.add_render_rule(_name, _math)
_parser.add_render_rule("image", _image)

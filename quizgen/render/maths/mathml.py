"""TeX to MathML, for browsers and for the PDF typesetter alike."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from quizgen.render.maths.alphabets import apply_alphabets
from quizgen.render.maths.portable import portable
from quizgen.render.maths.repairs import repair
from quizgen.render.maths.spacing import respace
from quizgen.render.maths.tokens import broken

_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_ARITY = dict.fromkeys(["mfrac", "msub", "msup", "mroot", "mover", "munder"], 2) | {"msubsup": 3, "munderover": 3}
# TeX can set links and styles; a formula is text and must not.
_UNSAFE_ATTRIBUTES = ("href", "style", "id", "src")

_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
# Where latex2mathml has another character than LaTeX, or none.
_SYMBOLS = {
    r"\backslash": "∖",
    r"\bullet": "∙",
    r"\models": "⊨",
    r"\setminus": "∖",
    r"\sim": "∼",
}
# Spellings that steer latex2mathml round what it would misread. A \class is a marker for the later steps.
_DETOURS = [
    (r"\\not(\\!)+", r"\\not"),
    (r"(\\[a-z]+)\s*\\nolimits(?![a-z])", r"\\class{nolimits}{\1}"),
    (r"\\(perp|bot)(\s*\\!)+\s*\\(perp|bot)(?![a-z])", "⫫"),
    (r"\\overline(?![a-z])", r"\\class{overline}"),
    (r"\\underline(?![a-z])", r"\\class{underline}"),
    (r"\\boldsymbol\{", r"\\class{bold}{"),
    (r"\\mathop\{", r"\\class{operator}{"),
    (r"\\mathrel\{", r"\\class{relation}{"),
    (r"\\mathbin\{", r"\\class{binary}{"),
    (r"\\math(ord|open|close|punct|normal)\{", "{"),
    (r"(\\math[a-z]+)\{", r"\1 {"),  # or a single letter would lose its alphabet
    (r"\\begin\{(?:sub)?array\}(\{([lcr|]*)\})", r"\\begin{array}\1\\class{columns \2}{}"),
    (r"\\end\{subarray\}", r"\\end{array}"),
    (r"\\hline(?![a-z])", r"\\class{hline}{}"),
    (r"\\begin\{gathered\}", r"\\begin{displaylines}"),
    (r"\\end\{gathered\}", r"\\end{displaylines}"),
    (r"\\(begin|end)\{aligned\}", r"\\\1{align*}"),
    (r"\\begin\{(?!array)[A-Za-z*]+\}", r"\g<0>{}"),  # or a first cell such as {c} would pass for an alignment
    (r"&\s*(?=\\end\{)", "&{}"),  # or a row with an empty last cell would be dropped
]


def element(tex: str, display: bool = False) -> Element:
    steered = _COMMAND.sub(lambda found: _SYMBOLS.get(found[0], found[0]), portable(tex))
    for pattern, replacement in _DETOURS:
        steered = re.sub(pattern, replacement, steered)
    try:
        root = convert_to_element(steered, display="block" if display else "inline")
    except Exception as error:
        raise broken(tex, r"check that every command, ^, _ and \left has what must follow it.") from error
    for node in root.iter():
        if len(node) != _ARITY.get(node.tag, len(node)):
            raise broken(tex, "a fraction, root or script lacks an argument.")
        if node.text:
            node.text = _characters(node, node.text, tex)
        for name in _UNSAFE_ATTRIBUTES:
            node.attrib.pop(name, None)
    apply_alphabets(root)
    repair(root)
    respace(root, display)
    for node in root.iter():
        node.attrib.pop("class", None)
    return root


def _characters(node: Element, text: str, tex: str) -> str:
    if "minsize" in node.attrib and (symbol := convert_symbol(text)):  # as in \big\|
        return chr(int(symbol, 16))
    if re.fullmatch(r"\\[A-Za-z]+", text):
        raise broken(tex, f"{text} is not a known command. Check its spelling, or write out your own macro.")
    return _CHARACTER_REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)


@lru_cache(maxsize=2048)
def markup(tex: str, display: bool = False) -> str:
    return tostring(element(tex, display), encoding="unicode")

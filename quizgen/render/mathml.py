"""TeX to MathML, for browsers and for the PDF typesetter alike."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from quizgen.errors import TextError
from quizgen.render.math_spacing import respace

_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_ARITY = dict.fromkeys(["mfrac", "msub", "msup", "mroot", "mover", "munder"], 2) | {"msubsup": 3, "munderover": 3}
# TeX can set links and styles; a formula is text and must not.
_UNSAFE_ATTRIBUTES = ("href", "style", "class", "id", "src")


def broken(tex: str, problem: str) -> TextError:
    return TextError(f"broken TeX in ${' '.join(tex.split())[:80]}$: {problem}", tex)


def element(tex: str, display: bool = False) -> Element:
    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        raise broken(tex, "its braces do not pair up.")
    if tex.count(r"\begin{") != tex.count(r"\end{"):
        raise broken(tex, r"a \begin has no \end.")
    try:
        root = convert_to_element(tex.replace("{aligned}", "{align*}"), display="block" if display else "inline")
    except Exception as error:
        raise broken(tex, r"check that every command, ^, _ and \left has what must follow it.") from error
    for node in root.iter():
        if node.text and re.fullmatch(r"\\[A-Za-z]+", node.text):
            raise broken(tex, f"{node.text} is not a known command. Check its spelling.")
        if len(node) != _ARITY.get(node.tag, len(node)):
            raise broken(tex, "a fraction, root or script lacks an argument.")
        if node.text:
            node.text = _CHARACTER_REFERENCE.sub(lambda found: chr(int(found[1], 16)), node.text)
        for name in _UNSAFE_ATTRIBUTES:
            node.attrib.pop(name, None)
    respace(root, display)
    return root


@lru_cache(maxsize=2048)
def markup(tex: str, display: bool = False) -> str:
    return tostring(element(tex, display), encoding="unicode")

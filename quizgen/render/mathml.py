"""TeX to MathML, for browsers and for the PDF typesetter alike."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from quizgen.errors import QuizgenError

_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_ARITY = {
    "mfrac": 2,
    "msub": 2,
    "msup": 2,
    "msubsup": 3,
    "mroot": 2,
    "mover": 2,
    "munder": 2,
    "munderover": 3,
}
_CLOSERS = set(")]}|‖⟩!′%")
_FENCES = set("()[]{}|‖⟨⟩")
# TeX can set links and styles; a formula is text and must not.
_UNSAFE_ATTRIBUTES = ("href", "style", "class", "id", "src")


class TexError(QuizgenError):
    def __init__(self, tex: str, problem: str) -> None:
        super().__init__(f"broken TeX in ${' '.join(tex.split())[:80]}$: {problem}")


def element(tex: str, display: bool = False) -> Element:
    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        raise TexError(tex, "its braces do not pair up.")
    if re.findall(r"\\begin\{(.*?)\}", tex) != [] and tex.count(r"\begin{") != tex.count(r"\end{"):
        raise TexError(tex, r"a \begin has no \end.")
    try:
        root = convert_to_element(tex.replace("{aligned}", "{align*}"), display="block" if display else "inline")
    except Exception as error:
        raise TexError(tex, r"check that every command, ^, _ and \left has what must follow it.") from error
    for node in root.iter():
        if node.text and re.fullmatch(r"\\[A-Za-z]+", node.text):
            raise TexError(tex, f"{node.text} is not a known command. Check its spelling.")
        if len(node) != _ARITY.get(node.tag, len(node)):
            raise TexError(tex, "a fraction, root or script lacks an argument.")
        if node.text:
            node.text = _CHARACTER_REFERENCE.sub(lambda found: chr(int(found[1], 16)), node.text)
        for name in _UNSAFE_ATTRIBUTES:
            node.attrib.pop(name, None)
    for node in root.iter():
        _space_as_tex_does(node)
    return root


def _space_as_tex_does(parent: Element) -> None:
    """MathML spaces an operator by its place in the row; TeX looks at its neighbours."""
    for before, node in zip([None, *parent], parent, strict=False):
        if node.tag == "mspace":
            continue
        after_operator = (
            before is None or before.tag == "mspace" or (before.tag == "mo" and before.text not in _CLOSERS)
        )
        if node.tag in ("mo", "mi") and node.text in ("−", "+", "±") and after_operator and parent.tag != "mtd":
            node.tag = "mo"
            node.attrib.update(form="prefix", lspace="0", rspace="0")
        elif node.tag == "mo" and node.text in {*_FENCES, "/"}:
            node.attrib.update(lspace="0", rspace="0")
            node.attrib.setdefault("stretchy", "true" if _encloses_table(parent) else "false")


def _encloses_table(parent: Element) -> bool:
    return any(child.tag == "mtable" for child in parent)


@lru_cache(maxsize=8192)
def markup(tex: str, display: bool = False) -> str:
    return tostring(element(tex, display), encoding="unicode")

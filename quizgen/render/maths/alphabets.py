"""Give bold, script and other maths letters their own Unicode characters.

Browsers ignore MathML's attribute for this, and would show a vector like a scalar.
"""

import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element

_PLAIN_NAME = re.compile(r"(?:LATIN |GREEK )?(CAPITAL|SMALL|DIGIT)(?: LETTER)? (\w+)")
# Greek variants have names of another pattern.
_VARIANT_NAMES = {"ϵ": "EPSILON SYMBOL", "ϑ": "THETA SYMBOL", "ϕ": "PHI SYMBOL", "ϱ": "RHO SYMBOL", "∇": "NABLA"}
_EMBOLDENED = {"normal": "bold", "italic": "bold-italic", "script": "bold-script", "sans-serif": "sans-serif-bold"}


def apply_alphabets(node: Element, bold: bool = False) -> None:
    bold = bold or node.get("class") == "bold"
    for child in node:
        apply_alphabets(child, bold)
    if not node.text:
        return
    alphabet = node.attrib.pop("mathvariant", None) or _usual_alphabet(node.tag, node.text)
    if bold:
        alphabet = _EMBOLDENED.get(alphabet, alphabet)
    elif node.tag == "mi" and alphabet == _usual_alphabet(node.tag, node.text) == "italic":
        return
    node.text = "".join(_styled(character, alphabet) for character in node.text)
    if node.tag == "mi" and len(node.text) == 1 and node.text.isalpha() and alphabet == "normal":
        node.set("mathvariant", "normal")


def _usual_alphabet(tag: str, text: str) -> str:
    """As in TeX, single letters lean, except for Greek capitals."""
    is_greek_capital = "\N{GREEK CAPITAL LETTER ALPHA}" <= text <= "\N{GREEK CAPITAL LETTER OMEGA}"
    is_letter = len(text) == 1 and text.isalpha() and text < "\u0400"
    return "italic" if tag == "mi" and is_letter and not is_greek_capital else "normal"


def _styled(character: str, alphabet: str) -> str:
    if alphabet == "normal":
        return character
    found = _PLAIN_NAME.fullmatch(unicodedata.name(character, ""))
    letter = " ".join(found.groups()) if found else _VARIANT_NAMES.get(character, "")
    style = re.sub(r"-(?=BOLD|ITALIC|SCRIPT)", " ", alphabet.upper())
    if (letter, style) == ("SMALL H", "ITALIC"):
        return "\N{PLANCK CONSTANT}"
    # A few letters, such as ℝ, were in Unicode before their alphabets were. Digits have no italic.
    names = [f"MATHEMATICAL {style} {letter}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {letter}"]
    for name in [*names, f"MATHEMATICAL {style.removesuffix(' ITALIC')} {letter}"]:
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character

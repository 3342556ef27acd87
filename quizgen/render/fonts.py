"""The fonts that get embedded. All come with quizgen's dependencies; none is taken from the system."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path

import attrs
import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from quizgen.errors import QuizgenError, TextError

# STIX Two Math holds upright text too, so prose, formulas and figures share one face.
MATH_FILE = Path(str(files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"))
ROMAN = "STIXTwoMath"
_STYLES = {
    "": (ROMAN, "DejaVuSerif", "DejaVuSans"),
    "b": ("STIXGeneralBol", "DejaVuSerif-Bold", ROMAN, "DejaVuSans"),
    "i": ("STIXGeneralItalic", "DejaVuSerif-Italic", ROMAN, "DejaVuSans"),
    "bi": ("STIXGeneralBolIta", "DejaVuSerif-BoldItalic", ROMAN, "DejaVuSans"),
    "code": ("DejaVuSansMono", ROMAN, "DejaVuSans"),
}
# Scripts whose letters join or change places, from Devanagari to Sinhala, Tibetan, Burmese, Khmer and Mongolian.
_NEEDS_SHAPING = re.compile("[\u0900-\u0dff\u0f00-\u109f\u1780-\u18af]")
_own: dict[str, TTFont] = {}


def missing_glyph(character: str, text: str) -> TextError:
    fix = 'Set font = "FILE.ttf" in the exam file to a TrueType font that does, or respell the text.'
    return TextError(f"no font has {character!r} (U+{ord(character):04X}) in {text[:60]!r}. {fix}", character)


@cache
def font(name: str) -> TTFont:
    if name in _own:
        loaded = _own[name]
    else:
        path = MATH_FILE if name == ROMAN else Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
        loaded = TTFont(name, str(path), asciiReadable=False)
    pdfmetrics.registerFont(loaded)
    return loaded


@attrs.frozen
class Typeface:
    """Chooses a font for each word: the exam's own if it has the letters, else a built-in one."""

    own: str = ""

    @classmethod
    def of(cls, name: str, assets: Mapping[str, bytes]) -> "Typeface":
        if name and name not in _own:
            _own[name] = TTFont(name, BytesIO(assets[name]), asciiReadable=False)
        return cls(name)

    def can_print(self, text: str) -> bool:
        """Whether setting its letters one after another, from left to right, spells `text` rightly."""
        if _NEEDS_SHAPING.search(text):
            return False
        try:
            for word in text.split():
                self.runs(word)
        except QuizgenError:
            return False
        return True

    def runs(self, word: str, style: str = "") -> list[tuple[str, str]]:
        """Pieces of `word` with their fonts: one piece, unless no single font has all its letters."""
        names = _STYLES[style]
        if self.own:
            names = (*names, self.own) if style else (self.own, *names)
        if any(unicodedata.bidirectional(character) in ("R", "AL") for character in word if character.isalpha()):
            raise QuizgenError(
                f"{word[:60]!r} runs right to left, which would print backwards. Respell it in Latin letters."
            )

        def font_for(text: str) -> str | None:
            return next((name for name in names if all(map(font(name).face.charToGlyph.get, map(ord, text)))), None)

        if whole := font_for(word):
            return [(word, whole)]
        runs = []
        for character in word:
            if not (name := font_for(character)):
                raise missing_glyph(character, word)
            runs.append((character, name))
        return runs

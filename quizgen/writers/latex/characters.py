"""Text that prints as it was typed, whichever engine reads it."""

# ruff: noqa: RUF001  (these tables are about signs that look alike)

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import attrs

from quizgen.render.fonts import ROMAN, Typeface, font, missing_glyph
from quizgen.writers.latex.needs import Needs
from quizgen.writers.latex.symbols import IN_MATHS

_ESCAPED = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",  # a command in German
    "`": r"\textasciigrave{}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{THIN SPACE}": r"\,",
    "\N{HYPHEN}": "-",
    "\N{NON-BREAKING HYPHEN}": r"\mbox{-}",
    "′": "$'$",
}
_IN_CODE = {"'": r"\textquotesingle{}"}
# What every engine prints with Latin Modern.
_LATIN = frozenset(map(chr, range(0xA1, 0x17F))) - set("\xadĦħĲĳĸĿŀŉŦŧ") | set("ȘșȚț–—‘’‚“”„†‡•…‰‹›€")
_NOT_IN_OT1 = frozenset('"«»‹›‚„ĄąĘęĮįŲųÐðÞþĐđŊŋ')
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_LIGATURES = {"--", "–-", "''", "’’", "‘‘", ",,", "!‘", "?‘", "<<", ">>"}
_JOINED_LETTERS = re.compile("[Ĳĳﬀ-ﬆ]")
_GREEK_WORD = re.compile("[\u0386-\u03ce]{2}")
_SPACED_PUNCTUATION = re.compile("\N{NARROW NO-BREAK SPACE}(?=[;:!?»])|(?<=«)\N{NARROW NO-BREAK SPACE}")
_LONGEST_WORD = 26
_BREAK_EVERY = 6
_BUILT_IN_FONTS = ("DejaVuSerif", "DejaVuSans", ROMAN, "DejaVuSansMono")

_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True))
_ACCENTS_BELOW = {"\u0323": "d", "\u0327": "c", "\u0328": "k", "\u0331": "b"}
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", [*(rf"\mathrm{{{twin}}}" for twin in "ABEZHIKMNOPTX"), "o"], strict=True))


@attrs.frozen
class Speller:
    """`own_font` names the exam's font among its `assets`, if it has one."""

    needs: Needs
    assets: Mapping[str, bytes] = attrs.field(factory=dict)
    own_font: str = ""

    def text(self, text: str, is_code: bool = False) -> str:
        """On one line. A word with letters that Latin Modern lacks gets a font that goes with the paper."""
        runs = []
        for name, words in groupby(_cleaned(text).split(" "), self._font_of):
            if name is None:
                runs += ["".join(self._letter_by_letter(word, is_code)) for word in words]
                continue
            spelt = " ".join(self._word(word, is_code, is_foreign=bool(name)) for word in words)
            runs.append(rf"{self._command_for(name)}{{{spelt}}}" if name else spelt)
        # After \item or \\, LaTeX would take these for part of the command.
        return re.sub(r"^( *)([\[*])", r"\1{\2}", " ".join(runs))

    def _letter_by_letter(self, word: str, is_code: bool) -> Iterator[str]:
        for character in word:
            if self._font_of(character) is None:
                raise missing_glyph(character, word)
            yield self.text(character, is_code)

    def _word(self, word: str, is_code: bool, is_foreign: bool) -> str:
        pieces = []
        for index, character in enumerate(word):
            if index and word[index - 1] + character in _LIGATURES:
                pieces.append(r"\kern0pt{}")
            if len(word) > _LONGEST_WORD and index and index % _BREAK_EVERY == 0:
                pieces.append(r"\allowbreak{}")
            if is_code and character in "\\_{}":  # which would otherwise come from another font
                self.needs.packages.add("fontenc")
            if is_code and character in _IN_CODE:
                pieces.append(_IN_CODE[character])
            elif is_foreign and not _is_ordinary(character):
                self.needs.foreign.add(character)
                pieces.append(character)
            else:
                pieces.append(self._character(character))
        return "".join(pieces)

    def _character(self, character: str) -> str:
        if character in _NOT_IN_OT1:
            self.needs.packages.add("fontenc")
        if character in _ESCAPED:
            return _ESCAPED[character]
        if character in IN_MATHS and character not in "·…†‡•":
            self.needs.add_formula(IN_MATHS[character])
            return f"${IN_MATHS[character]}$"
        return _as_script(character) or character

    def _font_of(self, word: str) -> str | None:
        """Empty if LaTeX's own fonts will do, and None if no one font has the whole word."""
        unusual = [character for character in word if not _is_ordinary(character)]
        if all(each in IN_MATHS or _as_script(each) for each in unusual) and not _GREEK_WORD.search(word):
            return ""
        Typeface.of(self.own_font, self.assets)  # which loads the exam's font
        for name in filter(None, (self.own_font, *_BUILT_IN_FONTS)):
            if all(font(name).face.charToGlyph.get(ord(character)) for character in unusual):
                return name
        return None

    def _command_for(self, name: str) -> str:
        is_own = name == self.own_font
        file = f"fonts/{name}.ttf"
        if file not in self.needs.files:
            self.needs.files[file] = self.assets[name] if is_own else Path(font(name).face.filename).read_bytes()
        command = r"\InOwnFont" if is_own else rf"\In{name}"
        self.needs.fonts[command] = f"{name}.ttf"
        return command


def _cleaned(text: str) -> str:
    """Babel chooses the width of a tie beside French punctuation, and would add to a thin space."""
    text = _SPACED_PUNCTUATION.sub("\N{NO-BREAK SPACE}", unicodedata.normalize("NFC", text))
    text = _JOINED_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    spaced = (" " if character.isspace() and character not in _ESCAPED else character for character in text)
    return "".join(character for character in spaced if unicodedata.category(character) not in ("Cc", "Cf"))


def _is_ordinary(character: str) -> bool:
    return character.isascii() or character in _LATIN or character in _ESCAPED


def _as_script(character: str) -> str:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", character).replace("−", "–")
    if kind in _SCRIPTS and re.fullmatch(r"[A-Za-z0-9+–=()]+", plain):
        return f"{_SCRIPTS[kind]}{{{plain}}}"
    return ""


def stand_in(character: str) -> str:
    """How pdflatex can print a character that its text fonts lack, or nothing if it cannot."""
    if character in IN_MATHS:
        return rf"\ensuremath{{{IN_MATHS[character]}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and all(mark in _ACCENTS or mark in _ACCENTS_BELOW for mark in marks):
        for mark in sorted(marks, key=lambda mark: mark in _ACCENTS_BELOW):
            base = f"\\{(_ACCENTS | _ACCENTS_BELOW)[mark]}{{{base}}}"
        return base
    greek = _LIKE_LATIN.get(base) or IN_MATHS.get(base)
    if greek and all(mark in _GREEK_ACCENTS for mark in marks):
        for mark in marks:
            greek = f"{_GREEK_ACCENTS[mark]}{{{greek}}}"
        return rf"\ensuremath{{{greek}}}"
    return _as_script(character)

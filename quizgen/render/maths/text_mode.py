r"""LaTeX's spellings of letters and punctuation, as in \text{pr\'ecision} or in pasted prose."""

import re
import unicodedata

_COMBINING = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    "u": "\u0306",
    ".": "\u0307",
    '"': "\u0308",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "c": "\u0327",
    "k": "\u0328",
}
_NAMED = {
    "ss": "ß",
    "o": "ø",
    "O": "Ø",
    "ae": "æ",
    "AE": "Æ",
    "oe": "œ",
    "OE": "Œ",
    "aa": "å",
    "AA": "Å",
    "l": "ł",
    "L": "Ł",
    "dots": "…",
    "ldots": "…",
    "textendash": "–",
    "textemdash": "—",
    "textdegree": "°",
    "euro": "€",
    "pounds": "£",
}
_DOTLESS_I = r"\\i\b ?"
# Without braces, only where it cannot be Markdown's escape, as in it\'s.
_ACCENTED = re.compile(
    rf"""\\([`'^~=."urHvck])\{{([A-Za-z]|{_DOTLESS_I})\}}"""
    r"|\\([urHvck]) ([A-Za-z])"
    rf"""|\\([`'^"])([aeiouAEIOU]|{_DOTLESS_I})"""
    r"|\\(~)([anoANO])"
)
_NAMED_SIGN = re.compile(rf"\\({'|'.join(_NAMED)})(?![A-Za-z])(\{{\}}| ?)")
_BRACED_LETTER = re.compile(r"(?<![\\_^])\{([À-ſ])\}")
_QUOTED = re.compile(r"``([^`]*?)''")


def with_unicode_letters(text: str) -> str:
    spelt = _NAMED_SIGN.sub(_named_sign, _ACCENTED.sub(_accented, text))
    if spelt != text:
        spelt = _BRACED_LETTER.sub(r"\1", spelt)
    return _QUOTED.sub(r"“\1”", spelt)


def _accented(found: re.Match[str]) -> str:
    accent, letter = filter(None, found.groups())
    return unicodedata.normalize("NFC", letter.strip("\\ ") + _COMBINING[accent])


def _named_sign(found: re.Match[str]) -> str:
    """A space ends the command's name, but after punctuation it is meant as well."""
    sign = _NAMED[found[1]]
    return sign if sign.isalpha() or found[2] != " " else f"{sign} "

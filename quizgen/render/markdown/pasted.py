"""Respell prose that comes from LaTeX or a word processor, so that Markdown shows what its author meant.

Formulas and code have been taken out of the text that these functions get.
"""

import re
from itertools import groupby

from quizgen.render.maths.text_mode import with_unicode_letters

_STYLES = {"textbf": "**", "emph": "*", "textit": "*", "texttt": "`", "textrm": ""}
_STYLED = re.compile(rf"\\({'|'.join(_STYLES)})\{{( *)([^{{}}]*?)( *)\}}")
_ESCAPE = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?[ \t]*(?:\n|\Z)|\\.")
_SPACES = {r"\,": "\N{NO-BREAK SPACE}", r"\;": " ", "\\ ": " "}
_ESCAPED_CLOSING_QUOTE = re.compile(r"""\\["'](?![A-Za-z{\\])""")
_SINGLE_QUOTED = re.compile(r"(?<![\w\\])`([^`\n]*?)'(?!\w)")
_INVISIBLE = re.compile("[\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}]")
_IMAGE = re.compile(r"""(?<!\\)(!\[[^\]]*\])\( *(?!<)((?:[^()\n]|\([^()\n]*\))+?)( +"[^"\n]*")? *\)""")
_DUNDER = re.compile(r"(?<![\w\\])__([a-z][a-z_]*[a-z])__(?!\w)")

_WORD_BULLET = re.compile(r"^([ \t]*)[•◦▪·\uf0b7\uf0a7][ \t]+")
_LETTERED = re.compile(r"[ \t]*(\(?(?:[a-hA-H]|[ivx]{1,4})\)|\(\d\)|(?:[a-hA-H]|[IVX]{1,4}|[ivx]{1,4})\.)[ \t]")
_NUMBERED = re.compile(r"[ \t]*(\d+[.)]|[-+*])[ \t]")
_BULLET = re.compile(r"[ \t]*[-+*][ \t]")
# "> 0.5 is positive" is no quotation, and "# of samples" no heading.
_SIGN_IN_FRONT = re.compile(r"^([ \t]*)(>(?=[ \t]*(?:=|[-−.]?\d))|#(?= +(?:of |[a-z]+s\b)))")


def respelt_words(text: str) -> str:
    text = _INVISIBLE.sub("", text)
    text = _IMAGE.sub(_image, text)
    if not _ESCAPED_CLOSING_QUOTE.search(text):  # or \"apple\" would begin with an umlaut
        text = with_unicode_letters(text)
    text = _SINGLE_QUOTED.sub("\N{LEFT SINGLE QUOTATION MARK}\\1’", text)
    count = 1
    while count:  # from the inside out
        text, count = _STYLED.subn(_styled, text)
    text = _ESCAPE.sub(_escape, text)
    return _DUNDER.sub(r"\\_\\_\1\\_\\_", text)


def respelt_lines(text: str) -> str:
    lines = [_WORD_BULLET.sub(r"\1- ", line) for line in text.split("\n")]
    lines = [_SIGN_IN_FRONT.sub(r"\1\\\2", line) for line in lines]
    if sum(bool(_BULLET.match(line)) for line in lines) == 1:  # a lone "+ 3" continues a sum
        lines = [re.sub(r"^([ \t]*)([-+*][ \t]+\d)", r"\1\\\2", line) for line in lines]
    return "\n".join(_with_lettered_lines_apart(_with_tables(lines)))


def _image(found: re.Match[str]) -> str:
    """Markdown allows a space in a file name only between angle brackets."""
    name = re.sub(r"\\(?![_()])", "/", found[2])
    return f"{found[1]}(<{name}>{found[3] or ''})"


def _styled(found: re.Match[str]) -> str:
    command, space_before, words, space_after = found.groups()
    mark = _STYLES[command] if words else ""
    if mark == "`":
        words = re.sub(r"\\([_%&#$])", r"\1", words)
    return f"{space_before}{mark}{words}{mark}{space_after}"


def _escape(found: re.Match[str]) -> str:
    if found[0].startswith("\\\\") and (found[0].endswith("\n") or found.end() == len(found.string) > 2):
        return "  \n"
    return _SPACES.get(found[0], found[0])


def _with_tables(lines: list[str]) -> list[str]:
    """Cells that are copied from a word processor or a spreadsheet arrive with tabs between them."""
    respelt: list[str] = []
    for is_tabbed, group in groupby(lines, key=_is_tabbed_row):
        rows = list(group)
        if not is_tabbed or len(rows) == 1:
            respelt += rows
            continue
        cells = [row.replace("|", r"\|").split("\t") for row in rows]
        width = max(map(len, cells))
        cells.insert(1, ["-"] * width)
        padded = (row + [""] * (width - len(row)) for row in cells)
        respelt += ["", *(f"| {' | '.join(row)} |" for row in padded), ""]
    return respelt


def _is_tabbed_row(line: str) -> bool:
    is_list_item = _LETTERED.match(line) or _NUMBERED.match(line)
    return "\t" in line.strip() and not is_list_item and not line.lstrip().startswith("|") and " | " not in line


def _with_lettered_lines_apart(lines: list[str]) -> list[str]:
    """Markdown knows no list that counts a), b), and would run its lines together."""
    lettered = [index for index, line in enumerate(lines) if _LETTERED.match(line)]
    if len(lettered) < 2:
        return lines
    ends_a_line = {index - 1 for index in lettered}
    return [f"{line}  " if index in ends_a_line and line.strip() else line for index, line in enumerate(lines)]

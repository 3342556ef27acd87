"""Respell prose that comes from LaTeX or a word processor, so that Markdown shows what its author meant.

Formulas and code have been taken out of the text that these functions get.
"""

import re
from itertools import groupby
from textwrap import dedent

from quizgen.render.maths.text_mode import with_unicode_letters

_STYLES = {"textbf": "**", "emph": "*", "textit": "*", "texttt": "`", "textrm": ""}
_STYLED = re.compile(rf"\\({'|'.join(_STYLES)})\{{( *)([^{{}}]*?)( *)\}}")
_ESCAPE = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?[ \t]*(?:\n|\Z)|\\.")
_SPACES = {r"\,": "\N{NO-BREAK SPACE}", r"\;": " ", "\\ ": " "}
_ESCAPED_CLOSING_QUOTE = re.compile(r"""\\["'](?![A-Za-z{\\])""")
_SINGLE_QUOTED = re.compile(r"(?<![\w\\])`([^`\n]*?)'(?!\w)")
_INVISIBLE = re.compile("[\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}]")
_IMAGE = re.compile(r"""(?<!\\)(!\[[^\]]*\])\( *(?!<)((?:[^()\n]|\([^()\n]*\))+?)( +"[^"\n]*")? *\)""")
_TIE = re.compile(r"(?<=[a-z]\.)~(?=[\d\ufdd0])")  # Fig.~1, but not y~x
_RANGE_DASH = re.compile(r"(?<=\d)--(?=\d)")
_DUNDER = re.compile(r"(?<![\w\\])__([a-z][a-z_]*[a-z])__(?!\w)")

_WORD_BULLET = re.compile(r"^([ \t]*)[•◦▪·\uf0b7\uf0a7][ \t]+", re.MULTILINE)
_WORD_INNER_BULLET = re.compile(r"^(?:[ \t]+o[ \t]+|o\t)", re.MULTILINE)
_SIGNED = re.compile(r"^([ \t]*)([-+][ \t])")
_STATEMENT = re.compile(
    r"\s*(?:(?:for|while|if|elif|else|def|class)\b.*:\s*$|(?:import|return) |[\w.\[\]]+ ?[-+*/]?= ?\S|[\w.]+\(.*\)\s*$)"
)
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
    text = _TIE.sub("\N{NO-BREAK SPACE}", text)
    text = _RANGE_DASH.sub("–", text)
    text = _SINGLE_QUOTED.sub("\N{LEFT SINGLE QUOTATION MARK}\\1’", text)
    count = 1
    while count:  # from the inside out
        text, count = _STYLED.subn(_styled, text)
    text = _ESCAPE.sub(_escape, text)
    return _DUNDER.sub(r"\\_\\_\1\\_\\_", text)


def respelt_lines(text: str) -> str:
    if _WORD_BULLET.search(text):
        text = _WORD_INNER_BULLET.sub("  - ", text)
    lines = _WORD_BULLET.sub(r"\1- ", text).split("\n")
    lines = [_SIGN_IN_FRONT.sub(r"\1\\\2", line) for line in lines]
    if sum(bool(_BULLET.match(line)) for line in lines) == 1:  # a lone "- 3" continues a sum
        lines = [re.sub(r"^([ \t]*)([-*][ \t]+\d)", r"\1\\\2", line) for line in lines]
    respelt: list[str] = []
    for _, paragraph in groupby(_with_tables(lines), key=lambda line: not line.strip()):
        respelt += _with_code_lines_apart(_with_signs_kept(list(paragraph)))
    return "\n".join(_with_lettered_lines_apart(respelt))


def _with_signs_kept(lines: list[str]) -> list[str]:
    """Hardly anyone writes a bullet as +, so lines that start with it, and their partners with -, are signed."""
    if not any(_SIGNED.match(line) and line.lstrip()[0] == "+" for line in lines):
        return lines
    return [_SIGNED.sub(r"\1\\\2", line) + "  " for line in lines]


def _with_code_lines_apart(lines: list[str]) -> list[str]:
    """Code that is pasted without a fence keeps its lines and its indentation."""
    is_a_list = any(_NUMBERED.match(line) for line in lines)
    if is_a_list or sum(bool(_STATEMENT.match(line)) for line in lines) < 2:
        return lines
    kept = []
    for line in dedent("\n".join(lines).expandtabs(4)).split("\n"):
        indent = len(line) - len(line.lstrip())
        kept.append("&nbsp;" * indent + line.strip() + "  ")
    return kept


def _image(found: re.Match[str]) -> str:
    """Markdown allows a space in a file name only between angle brackets."""
    name = re.sub(r"\\(?![_()])", "/", found[2])
    image = f"{found[1]}(<{name}>)"
    title = (found[3] or "").strip(' "')
    if not title:
        return image
    # Markdown would hide the title in a tooltip, and its author meant it for a caption.
    ends_its_line = not found.string[found.end() :].partition("\n")[0].strip()
    return f"{image}\n\n{title}\n" if ends_its_line else f"{image} {title}"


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

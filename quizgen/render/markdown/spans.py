"""Find the formulas and the code in a text, before Markdown can take a | or a line's first + in them for its own."""

import re
from collections.abc import Iterator
from typing import Literal

import attrs

_DISPLAY_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
_OPENING = re.compile(
    rf"""(?P<fence>^[ \t]*(?P<rail>`{{3,}}|~{{3,}})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=rail)[`~]*[ \t]*$|\Z))
    |(?P<quotation>``(?=[^`]*?''(?!``))|(?<![\w`])`(?=[^`\n]*'(?!\w)(?:[^`]*\s`|[^`]*\Z)))
    |(?P<code>(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\s*\n))+?(?<!`)(?P=ticks)(?!`))
    |(?P<environment>\\begin\{{(?P<name>(?:{_DISPLAY_ENVIRONMENTS})\*?)\}}(?s:.*?)\\end\{{(?P=name)\}})
    |(?P<delimiter>\$+|\\[(\[])
    |\\.""",
    re.MULTILINE | re.VERBOSE,
)
_CLOSING = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
# Inside \text, a dollar sign opens a formula of its own.
_STEP = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\.|\$\$?|\n[ \t]*(?=[\n|])", re.DOTALL)
_TEX_SIGN = re.compile(r"[\\^_{=<>]")
_WORD = re.compile(r"(?<![\w\\{])[^\W\d_]{3,}(?![\w(])")


@attrs.frozen
class Span:
    start: int
    end: int
    kind: Literal["code", "inline", "display"]
    content: str


def spans(text: str) -> Iterator[Span]:
    position = 0
    while found := _OPENING.search(text, position):
        position = found.end()
        if found["fence"] or found["code"]:
            yield Span(found.start(), found.end(), "code", found[0])
        elif found["environment"]:
            yield Span(found.start(), found.end(), "display", found[0])
        elif found["delimiter"] in _CLOSING and (formula := _formula(text, found.start(), found["delimiter"])):
            yield formula
            position = formula.end


def _formula(text: str, start: int, opening: str) -> Span | None:
    is_display = opening in ("$$", r"\[")
    closing = _CLOSING[opening]
    inside = start + len(opening)
    for step in _STEP.finditer(text, inside):
        if step[0].startswith("\n") and not is_display:  # a new paragraph, or a table's next row
            return None
        if step[0].startswith(closing):
            end = step.start() + len(closing)
            content = text[inside : step.start()]
            before = text[max(0, start - 2) : start]
            after = text[end : end + 1]
            is_prose = _are_prices(before, content, after) if opening == "$" else _is_prose(content, opening)
            if is_prose or not content.strip():
                return None
            return Span(start, end, "display" if is_display else "inline", content.strip())
    return None


def _are_prices(before: str, content: str, after: str) -> bool:
    """Whether the dollar signs on either side of `content` are currency signs, or otherwise no pair."""
    has_tex = bool(_TEX_SIGN.search(content))
    if re.fullmatch(r"[A-Z]{2}|\W?[ACR]", before) and re.match(r" ?\d", content) and not has_tex:  # US$ 4
        return True
    if re.search(r"\s[a-z]{2,} [a-z ]*[a-z]{3} $", content) and re.match(r"[\w\\]", after):  # $x be one of $y$
        return True
    if re.match(r"[-−+]?\.?\d", content):
        another_opens = re.search(r"[\s(\[*]$", content) and re.match(r"[\w\\]", after)  # $5 for each of $n$
        is_range = after.isdigit() and not has_tex  # $5-$10
        runs_on = re.search(r"\s[\d.,]*$", content) and _WORD.search(content) and not has_tex  # $5 a day, in $
        return bool(another_opens or is_range or runs_on)
    follows_a_number = re.search(r"\d[kM]?$", before) and re.match(r"[\s,.;:)/–-]", content)  # 5$ or 10$
    follows_a_spaced_number = re.search(r"\d\s$", before) and re.search(r"\d\s$", content) and not has_tex
    heads_a_column = re.match(r"\s*\)|\s+\|\s", content) and not has_tex  # Cost ($) | Gain ($)
    is_spaced_text = content[0].isspace() and len(_WORD.findall(content)) > 1 and not has_tex
    opens_the_next = content[0].isspace() and content[-1].isspace() and re.match(r"[\w\\]", after)  # in $ for $n$
    return bool(follows_a_number or follows_a_spaced_number or heads_a_column or is_spaced_text or opens_the_next)


def _is_prose(content: str, opening: str) -> bool:
    r"""Markdown editors write a plain bracket as \[ too, and a table may rate prices as $$."""
    if _TEX_SIGN.search(content):
        return False
    if opening == "$$":
        return bool(re.match(r"\s*(\)|,|\|\s)", content))
    is_citation = opening == r"\[" and re.fullmatch(r"[\d.,–-]+( [\d.,–-]+)*", content)
    return bool(is_citation or re.search(r"\w [a-z]{4,}(?![\w(])", content))

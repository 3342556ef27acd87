"""Rewrite a formula as plain TeX that our own typesetter and a platform's MathJax both read as LaTeX does.

Commands from LaTeX packages become standard ones, and whatever either reader would drop is spelt another way.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from quizgen.render.maths.text_mode import with_unicode_letters
from quizgen.render.maths.tokens import Tokens, broken, environment_of

MAX_DEPTH = 40

# Each {} takes one argument.
_SPELLINGS = {
    r"\coloneqq": r"\mathrel{{:=}}",
    r"\eqqcolon": r"\mathrel{{=:}}",
    r"\argmax": r"\mathop{{\mathrm{{arg\,max}}}}",
    r"\argmin": r"\mathop{{\mathrm{{arg\,min}}}}",
    r"\newline": r"\\",
    r"\nonumber": "",
    r"\notag": "",
    r"\allowbreak": "",
    r"\bm": r"\boldsymbol{{{}}}",
    r"\pmb": r"\boldsymbol{{{}}}",
    r"\mathbbm": r"\mathbb{{{}}}",
    r"\mathds": r"\mathbb{{{}}}",
    r"\ensuremath": "{{{}}}",
    r"\mathclap": "{{{}}}",
    r"\abs": r"\left|{}\right|",
    r"\norm": r"\left\|{}\right\|",
    r"\nicefrac": "{{{{}}^{{{}}}/_{{{}}}}}",
    r"\sfrac": "{{{{}}^{{{}}}/_{{{}}}}}",
    r"\textcolor": r"{{\color{{{}}}{{{}}}}}",
    # Braces keep the brackets together as the base of a power.
    r"\binom": r"{{\binom{{{}}}{{{}}}}}",
}
_ONE_ARGUMENT = re.compile(r"\\(boldsymbol|overline|underline|math(?!strut|choice)[a-z]+)")
_TEXT_STYLES = {
    **dict.fromkeys([r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textmd", r"\textsc"], r"\text"),
    **dict.fromkeys([r"\mbox", r"\hbox"], r"\text"),
    **dict.fromkeys([r"\textit", r"\emph", r"\textsl"], r"\textit"),
    **{style: style for style in (r"\textbf", r"\textsf", r"\texttt")},
}
_SAME_IN_MATHS = {r"\%", r"\_", r"\&", r"\#", r"\$", r"\{", r"\}", r"\,", r"\;", r"\:", r"\!", r"\quad", r"\qquad"}
_WRAPPERS = {"equation", "displaymath", "math"}
_ENVIRONMENTS = {
    **dict.fromkeys(["align", "alignat", "alignedat", "flalign", "split", "eqnarray"], "aligned"),
    **dict.fromkeys(["gather", "multline", "multlined"], "gathered"),
    "dcases": "cases",
}
_ENTITY = re.compile(r"&(lt|gt|amp|nbsp);")  # as copied from a platform's HTML
_PER_CENT = re.compile(r"((?<=\d)|(?<=\d\\,)|(?<=\d\\ )|(?<=\d~))%|(?<=\d )%(?!\s*[A-Za-z])")
_EMPTY_COMMENT = re.compile(r"(?<!\\)%[ \t]*\n")
_COMMENT = re.compile(r"(?<!\\)%[^\n]*")
_LENGTH = re.compile(r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")


@lru_cache(maxsize=2048)
def portable(tex: str) -> str:
    _check_nesting(tex)
    plain = _ENTITY.sub(lambda found: html.unescape(found[0]), tex)
    plain = _EMPTY_COMMENT.sub("\n", _PER_CENT.sub(r"\\%", plain))
    plain = _LENGTH.sub(r"\\\\", plain)
    return _as_lines(_rewritten(plain)).strip()


def comment_in(tex: str) -> str:
    """What a per cent sign would hide, if any does."""
    found = _COMMENT.search(portable(tex))
    return found[0] if found else ""


def _check_nesting(tex: str) -> None:
    bare = re.sub(r"\\[\\{}]", "", tex)
    if bare.count("{") != bare.count("}"):
        raise broken(tex, "its braces do not pair up.")
    if len(re.findall(r"\\begin\s*\{", bare)) != len(re.findall(r"\\end\s*\{", bare)):
        raise broken(tex, r"a \begin has no \end.")
    if max((depth for _, depth in _with_depths(tex)), default=0) > MAX_DEPTH:
        raise broken(tex, f"it is nested more than {MAX_DEPTH} deep. Give a part of it a name of its own.")


def _with_depths(tex: str) -> Iterator[tuple[str, int]]:
    tokens = Tokens(tex)
    depth = 0
    while token := tokens.take():
        if token in ("{", r"\left") or environment_of(token, "begin"):
            depth += 1
        elif token in ("}", r"\right") or environment_of(token, "end"):
            depth -= 1
        yield token, depth


def _as_lines(tex: str) -> str:
    """Browsers ignore a line break that stands outside any environment."""
    outermost = {token for token, depth in _with_depths(tex) if depth == 0}
    if r"\\" not in outermost:
        return tex
    name = "aligned" if "&" in outermost else "gathered"
    return rf"\begin{{{name}}}{tex}\end{{{name}}}"


def _rewritten(tex: str) -> str:
    tokens = Tokens(tex)
    pieces = []
    while token := tokens.take():
        pieces.append(_piece(token, tokens))
    return "".join(pieces)


def _piece(token: str, tokens: Tokens) -> str:
    if token in _SPELLINGS:
        spelling = _SPELLINGS[token]
        count = spelling.replace("{{", "").count("{}")
        if spelling.startswith(r"\mathop"):
            tokens.skip("*")
        return spelling.format(*(_rewritten(tokens.argument()) for _ in range(count))) or " "
    if token in _TEXT_STYLES:
        return _text(_TEXT_STYLES[token], tokens.argument())
    if _ONE_ARGUMENT.fullmatch(token):
        return f"{token}{{{_rewritten(tokens.argument())}}}"
    if name := environment_of(token, "begin"):
        return _environment(name, tokens.until(rf"\end{{{name}}}", opening=token))
    match token:
        case r"\operatorname":
            has_limits = tokens.skip("*")
            return _operator(tokens.argument(), has_limits)
        case r"\label":
            tokens.argument()
            return " "
        case r"\tag":
            number = tokens.argument() if tokens.skip("*") else f"({tokens.argument()})"
            return r"\qquad" + _text(r"\text", number)
        case r"\hspace":
            tokens.skip("*")
    return token


def _operator(name: str, has_limits: bool) -> str:
    if name.isascii() and name.isalpha() and not has_limits:
        return rf"\operatorname{{{name}}}"
    upright = _rewritten(re.sub(r"(?<=\w)-(?=\w)", r"\\text{-}", name))
    return rf"\mathop{{\mathrm{{{upright}}}}}" if has_limits else rf"{{\mathrm{{{upright}}}}}"


def _environment(written_name: str, body: str) -> str:
    name = written_name.removesuffix("*")
    tokens = Tokens(body)
    if name.startswith("align") and name.endswith("at"):
        tokens.argument()  # the number of columns
    if name.endswith("matrix") and written_name.endswith("*"):
        tokens.option()  # their alignment
    columns = ""
    if name in ("array", "subarray"):
        tokens.option()
        columns = "{" + re.sub(r"@\{[^{}]*\}|\s", "", tokens.argument()) + "}"
    content = _rewritten(tokens.until(""))
    if name in _WRAPPERS:
        return content
    if name == "eqnarray":
        content = re.sub(r"(&[^&]{0,12})&", r"\1 ", content)
    name = _ENVIRONMENTS.get(name, name)
    return rf"{{\begin{{{name}}}{columns}{content}\end{{{name}}}}}"


def _text(style: str, written: str) -> str:
    r"""Neither reader takes commands or formulas inside \text, so the text is interrupted for them."""
    pieces: list[str] = []
    words = ""
    tokens = Tokens(with_unicode_letters(written).replace("---", "—").replace("--", "–"))
    while token := tokens.take():
        if maths := _maths_in_text(token, tokens):
            pieces += [f"{style}{{{words}}}", maths] if words else [maths]
            words = ""
        elif token.isspace() or token in ("~", "\\ "):
            words += " "
        elif token not in ("{", "}"):
            words += token
    if words:
        pieces.append(f"{style}{{{words}}}")
    return pieces[0] if words and len(pieces) == 1 else "{" + "".join(pieces) + "}"


def _maths_in_text(token: str, tokens: Tokens) -> str:
    if token in ("$", r"\("):
        return "{" + _rewritten(tokens.until("$" if token == "$" else r"\)")) + "}"
    if token in _TEXT_STYLES:
        return _text(_TEXT_STYLES[token], tokens.argument())
    if token == "%":
        return r"\%"
    return token if token in _SAME_IN_MATHS else ""

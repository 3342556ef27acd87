"""Refuse a formula that would typeset, but not as its author meant it."""

import re

from matplotlib.colors import CSS4_COLORS

from quizgen.render.maths.portable import comment_in, portable
from quizgen.render.maths.tokens import broken

_ENVIRONMENTS = re.compile(r"aligned|gathered|cases|(sub)?array|([pbBvV]|small)?matrix")


def lint(tex: str) -> None:
    if comment := comment_in(tex):
        raise broken(tex, f"{comment[:30]!r} would be dropped as a comment. Write \\% for per cent, or delete it.")
    plain = portable(tex)
    if "\\newenvironment" not in plain:
        for name in re.findall(r"\\begin\{([^}]*)\}", plain):
            if not _ENVIRONMENTS.fullmatch(name):
                raise broken(tex, f"{name} is not a known environment. Use aligned, cases, array or a matrix.")
    if re.search(r"\\begin\{array\}(?!\{[lcr|]*\})", plain):
        raise broken(tex, "an array's columns must be l, c or r, with or without | between them.")
    if command := re.search(r"\\text[a-z]*\{[^{}]*?(\\[A-Za-z]+|\\.)", plain):
        raise broken(tex, f"{command[1]} does not work inside \\text. Close the braces before it.")
    for colour in re.findall(r"\\color\s*(?:\{([^}]*)\}|\[)", plain):
        if colour.lower() not in CSS4_COLORS and not re.fullmatch("#[0-9A-Fa-f]{6}", colour):
            raise broken(tex, "its colour is not known. Use a name such as red or blue.")
    if command := re.search(r"\\(f?colorbox|hdashline|rule)\b", plain):
        raise broken(tex, f"{command[0]} cannot be printed. Use \\boxed, \\hline or \\underline.")
    if re.search(r"\\not(\s|\\!)*\\not(?![A-Za-z])", plain):  # latex2mathml would drop what follows
        raise broken(tex, "\\not stands twice in a row. Delete one.")

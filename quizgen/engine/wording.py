"""Jinja templates for Markdown with TeX, and the filters that print numbers."""

import inspect
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import jinja2
import jinja2.meta
import numpy as np
from jinja2.sandbox import ImmutableSandboxedEnvironment

from quizgen.ml.rounding import half_up
from quizgen.model.marks import DASH_NAMES, SHAPE_NAMES
from quizgen.render.proof import has_lost_backslash

EXACT_DECIMALS = 4
_FORMULA = re.compile(r"(?<!\\)(\$\$?)(?:(?!\n\n)[^$])+\1")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class WordingError(ValueError):
    """A template that does not render. It keeps its source, so that the author's line can be found."""

    def __init__(self, message: str, source: str, line: int = 1) -> None:
        super().__init__(message)
        self.source, self.line = source, line


def is_exact(value: float) -> bool:
    """Whether `number` prints this value without rounding it."""
    return bool(abs(round(value, EXACT_DECIMALS) - value) < 1e-9)


def number(value: Any) -> str:
    """Short values as they are; others to three decimals, or two significant digits if tiny."""
    if not isinstance(value, float | np.floating):
        return str(value)
    value = float(value)
    decimals = EXACT_DECIMALS if is_exact(value) else max(3, 1 - int(np.floor(np.log10(abs(value)))))
    return dp(value, decimals).rstrip("0").rstrip(".")


def dp(value: float, decimals: int = 2) -> str:
    return f"{half_up(value, decimals):.{decimals}f}"


def numbers_in(text: str) -> list[float]:
    """The numbers printed in a piece of wording, without its indices and exponents."""
    return [float(found) for found in _NUMBER.findall(re.sub(r"[_^](\{[^{}]*\}|\d)", "", text))]


def _entry(value: Any, decimals: int | None) -> str:
    return number(value) if decimals is None or isinstance(value, str) else dp(value, decimals)


def _guarded(value: Any, decimals: int | None) -> str:
    # Braces keep a leading minus from being spaced as a subtraction.
    entry = _entry(value, decimals)
    return f"{{{entry}}}" if entry.startswith("-") else entry


def _vec(values: Iterable[Any], decimals: int | None = None) -> str:
    return "(" + ", ".join(_guarded(value, decimals) for value in values) + ")"


def _matrix(rows: Iterable[Any], decimals: int | None = None) -> str:
    lines = (" & ".join(_entry(value, decimals) for value in np.atleast_1d(row)) for row in rows)
    return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"


def _signed(value: float, decimals: int | None = None) -> str:
    return f"{'-' if value < 0 else '+'} {_entry(abs(value), decimals)}"


def _paren(value: float, decimals: int | None = None) -> str:
    entry = _entry(value, decimals)
    return f"({entry})" if entry.startswith("-") else entry


def _sum(values: Iterable[float], decimals: int | None = None) -> str:
    first, *rest = values
    return " ".join([_entry(first, decimals), *(_signed(value, decimals) for value in rest)])


def _listing(items: Iterable[Any], last: str = "and") -> str:
    *first, final = map(number, items)
    return f"{', '.join(first)} {last} {final}" if first else final


def table(rows: Iterable[Iterable[Any]], decimals: int | None = None) -> str:
    """A Markdown table whose first row is its header."""
    cells = [[_entry(cell, decimals) for cell in row] for row in rows]
    cells = [[cell.replace("-", "−") if _NUMBER.fullmatch(cell) else cell for cell in row] for row in cells]
    cells.insert(1, [":-:"] * len(cells[0]))
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in cells)


def _printed(value: Any) -> str:
    if isinstance(value, list | tuple | dict | set | np.ndarray) or inspect.isroutine(value):
        raise ValueError(f"a {type(value).__name__} is printed without a filter such as table, vec or listing")
    return number(value)


# Sandboxed because exam files may replace wording, and an exam file is data.
_environment = ImmutableSandboxedEnvironment(
    undefined=jinja2.StrictUndefined,
    finalize=_printed,
    trim_blocks=False,
    comment_start_string="{##",  # TeX can hold "{#"
    comment_end_string="##}",
)
_environment.filters.update(
    dp=dp, vec=_vec, matrix=_matrix, signed=_signed, paren=_paren, terms=_sum, listing=_listing, table=table
)
_environment.globals.update(shapes=SHAPE_NAMES, dashes=DASH_NAMES, zip=zip)


@lru_cache(maxsize=2048)
def _compiled(source: str) -> tuple[jinja2.Template, frozenset[str]]:
    try:
        tree = _environment.parse(source)
        names = frozenset(jinja2.meta.find_undeclared_variables(tree))
        return _environment.from_string(tree), names
    except jinja2.TemplateSyntaxError as error:
        raise WordingError(f"broken template: {error.message}", source, error.lineno) from error


def names_used(source: str) -> frozenset[str]:
    return _compiled(source)[1]


def _joined(markdown: str) -> str:
    """With each formula on one line, since Markdown would read a line that starts with + or - as a list."""
    return _FORMULA.sub(lambda found: found[0].replace("\n", " "), markdown.strip())


def render(source: str, values: Mapping[str, Any]) -> str:
    if has_lost_backslash(source):
        raise WordingError(f'{source[:60]!r} holds a control character. Write TeX in a raw string: r"$\\rho$"', source)
    if "{{" not in source and "{%" not in source:
        return _joined(source)
    template = _compiled(source)[0]
    try:
        return _joined(template.render(values))
    except Exception as error:
        known = ", ".join(sorted(values))
        raise WordingError(f"{error} in a template, which can use: {known}", source) from error


def text(template: str, /, **values: Any) -> str:
    """Fill in a template now, for options and other wording that is built in Python."""
    return render(template, values)

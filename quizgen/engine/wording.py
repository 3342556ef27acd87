"""Jinja templates for Markdown with TeX."""

import inspect
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import jinja2
import jinja2.meta
import numpy as np
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from quizgen.engine.filters import FILTERS, number
from quizgen.model.marks import DASH_NAMES, SHAPE_NAMES
from quizgen.render.proof import has_lost_backslash

# The name of a value that gives `listing` its "and" or "or". No template can spell it.
TRANSLATOR = "word for"
PLACEHOLDER = re.compile(r"\{\{(?!\{).*?\}\}", re.DOTALL)
STATEMENT = re.compile(r"\{%.*?%\}", re.DOTALL)
_FORMULA = re.compile(r"(?<!\\)(\$\$?)(?:(?!\n\n)[^$])+\1")


class WordingError(ValueError):
    """A template that does not render. It keeps its source, so that the author's line can be found."""

    def __init__(self, message: str, source: str, line: int = 1) -> None:
        super().__init__(message)
        self.source, self.line = source, line


@jinja2.pass_context
def _listing(context: jinja2.runtime.Context, items: Iterable[Any], last: str = "and") -> str:
    *first, final = map(number, items)
    if not first:
        return final
    conjunction = context[TRANSLATOR](last) if TRANSLATOR in context else last
    return f"{', '.join(first)} {conjunction} {final}"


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
_environment.filters.update(FILTERS, listing=_listing)
_environment.globals.update(shapes=SHAPE_NAMES, dashes=DASH_NAMES, zip=zip)


@lru_cache(maxsize=2048)
def _compiled(source: str) -> tuple[jinja2.Template, frozenset[str]]:
    try:
        tree = _environment.parse(source)
        names = frozenset(jinja2.meta.find_undeclared_variables(tree))
        return _environment.from_string(tree), names
    except jinja2.TemplateSyntaxError as error:
        message = f"broken template: {error.message}"
        if "{{{" in source:
            message += ". In TeX, put a space between a brace and a placeholder: { {{ x }} }"
        raise WordingError(message, source, error.lineno) from error


def names_used(source: str) -> frozenset[str]:
    return _compiled(source)[1] if _has_placeholders(source) else frozenset()


@lru_cache(maxsize=2048)
def names_outside_arithmetic(source: str) -> frozenset[str]:
    """Those that are printed as they are, or that choose something, as in shapes[group]."""
    if not _has_placeholders(source):
        return frozenset()
    tree = _environment.parse(source)
    operations = tree.find_all((nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.Pow))
    operands = {id(name) for operation in operations for name in operation.find_all(nodes.Name)}
    return frozenset(name.name for name in tree.find_all(nodes.Name) if id(name) not in operands)


def placeholders(source: str) -> frozenset[str]:
    return names_used(source) - set(_environment.globals)


def _has_placeholders(source: str) -> bool:
    return "{{" in source or "{%" in source


def _joined(markdown: str) -> str:
    """With each formula on one line, since Markdown would read a line that starts with + or - as a list."""
    if "\n" not in markdown:
        return markdown.strip()
    tidy = re.sub(r" *\n\n(?: *\n)*(?: (?! ))?", "\n\n", markdown.strip())
    return _FORMULA.sub(lambda found: found[0].replace("\n", " "), tidy)


def render(source: str, values: Mapping[str, Any]) -> str:
    if has_lost_backslash(source):
        raise WordingError(f'{source[:60]!r} holds a control character. Write TeX in a raw string: r"$\\rho$"', source)
    if not _has_placeholders(source):
        return _joined(source)
    template = _compiled(source)[0]
    try:
        return _joined(template.render(values))
    except Exception as error:
        known = ", ".join(sorted(set(values) - {TRANSLATOR}))
        raise WordingError(f"{error} in a template, which can use: {known}", source) from error

"""Fill in {{ formula }} and {{ formula | filter }}. This is not Jinja, whose templates can loop."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from quizgen.engine.filters import FILTERS, dp, number
from quizgen.errors import QuizgenError, suggestion
from quizgen.model.expressions import parsed

PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_FILTER = re.compile(r"\s*(\w+)\s*(?:\(\s*(\d)\s*\))?\s*")
_FOR_NUMBERS = ("dp", "signed", "paren")
_FOR_ARRAYS = ("vec", "matrix", "terms", "squares")
_FORMULA_EDGE = re.compile(r"(?<!\\)\$\$?|(?<!\\)\\[][()]|\\(?:begin|end)\{(?:align|equation|gather)\*?\}")
_FACTOR_OR_SIGN = re.compile(r"(?:[-+*)]|\\cdot|\\times|(?<![\\\w])[A-Za-z])\s*$")
_NUMBER_BEFORE = re.compile(r"(?:\d|\{\{[^{}|]*(?:\|\s*dp[^{}]*)?\}\})\s*$")
_FIRST_OF_TWO = re.compile(r"\\(?:[dt]?frac|binom)\s*\{\{[^{}]*\}\}\s*$")


def filled(text: str, values: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: _in_place(found, values), text)


def names_in(text: str) -> Iterator[str]:
    for inside in PLACEHOLDER.findall(text):
        yield from parsed(inside.partition("|")[0]).names


def rounded_in(text: str, values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The formula of each placeholder that is not printed exactly, and its value as printed."""
    for found in PLACEHOLDER.finditer(text):
        formula, _, wanted = found[1].partition("|")
        value = parsed(formula).value(values)
        if isinstance(value, str):
            continue
        name, decimals = _filter(wanted, value, found[0])
        exact = np.asarray(value, dtype=float)
        texts = [dp(each, *decimals) if decimals or name == "dp" else number(each) for each in exact.flat]
        printed = np.array(texts, dtype=float).reshape(exact.shape)
        if not np.allclose(printed, exact, rtol=0, atol=1e-9):
            yield parsed(formula).text, printed[()]


def _in_place(found: re.Match[str], values: Mapping[str, Any]) -> str:
    formula, _, wanted = found[1].partition("|")
    value = parsed(formula).value(values)
    if isinstance(value, str) and not wanted:
        return value
    before, after = found.string[: found.start()], found.string[found.end() :]
    name, decimals = _filter(wanted, value, found[0])
    text = FILTERS[name](value, *decimals) if name else number(float(value))
    if before.count("`") % 2:
        return text
    if len(_FORMULA_EDGE.findall(before)) % 2 == 0:
        return f"${text}$" if name in _FOR_ARRAYS else text.replace("-", "−")
    if name not in ("", "dp"):
        return text
    # Without braces, 12 in x^{{ n }} would be split.
    return f"{{({text})}}" if _needs_brackets(text, before, after.lstrip()) else f"{{{text}}}"


def _needs_brackets(text: str, before: str, after: str) -> bool:
    """Or 2{{ x }} would print as 23, and {{ x }}^2 as -3^2."""
    if before.rstrip().endswith(("^", "_")):
        return False
    if (_NUMBER_BEFORE.search(before) and not _FIRST_OF_TWO.search(before)) or after[:1].isdigit():
        return True
    return text.startswith("-") and bool(_FACTOR_OR_SIGN.search(before) or after.startswith("^"))


def _filter(written: str, value: Any, placeholder: str) -> tuple[str, list[int]]:
    """Its name, and its number of decimals if it has one."""
    entries = np.asarray(value, dtype=object)
    if any(isinstance(entry, str | bool) or callable(entry) for entry in entries.flat):
        raise QuizgenError(f"{placeholder} must give numbers, or else one text without a filter.")
    if not written:
        return ["", "vec", "matrix"][entries.ndim], []
    fitting = [_FOR_NUMBERS, _FOR_ARRAYS, ("matrix",)][entries.ndim]
    found = _FILTER.fullmatch(written)
    if not found or found[1] not in fitting:
        advice = suggestion(found[1] if found else "", fitting)
        raise QuizgenError(
            f"{placeholder} has no filter that fits its value. Write it like {{{{ x | dp(2) }}}}. {advice}"
        )
    return found[1], [int(found[2])] if found[2] else []

"""How a template prints numbers, vectors, sums and tables."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from quizgen.numerics.rounding import half_up

EXACT_DECIMALS = 4
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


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


def _added(terms: Iterable[str]) -> str:
    first, *rest = terms
    return " ".join([first, *(f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in rest)])


def _terms(values: Iterable[float], decimals: int | None = None) -> str:
    return _added(_entry(value, decimals) for value in values)


def _squares(values: Iterable[float], decimals: int | None = None) -> str:
    return _added(f"{_paren(value, decimals)}^2" for value in values)


def _products(values: Iterable[float], others: Iterable[float], decimals: int | None = None) -> str:
    """`decimals` is for the second factors."""
    pairs = zip(values, others, strict=True)
    return _added(rf"{number(value)} \cdot {_paren(other, decimals)}" for value, other in pairs)


def _linear(coefficients: Iterable[float], symbols: Iterable[str], decimals: int | None = None) -> str:
    """Without terms of zero or factors of one. An empty symbol stands for the constant."""
    terms = []
    for coefficient, symbol in zip(coefficients, symbols, strict=True):
        factor = _entry(coefficient, decimals)
        if symbol and abs(float(factor)) == 1:
            terms.append(f"-{symbol}" if coefficient < 0 else symbol)
        elif float(factor) != 0:
            terms.append(factor + symbol)
    return _added(terms or ["0"])


def table(rows: Iterable[Iterable[Any]], decimals: int | None = None) -> str:
    """A Markdown table whose first row is its header."""
    cells = [[_entry(cell, decimals) for cell in row] for row in rows]
    cells = [[cell.replace("-", "−") if _NUMBER.fullmatch(cell) else cell for cell in row] for row in cells]
    cells.insert(1, [":-:"] * len(cells[0]))
    return "\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in cells) + "\n"


FILTERS: dict[str, Callable[..., str]] = {
    "dp": dp,
    "vec": _vec,
    "matrix": _matrix,
    "signed": _signed,
    "paren": _paren,
    "terms": _terms,
    "squares": _squares,
    "products": _products,
    "linear": _linear,
    "table": table,
}

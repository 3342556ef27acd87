"""Formulas over named numbers, as data. They can calculate and compare, and do nothing else."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import attrs
import numpy as np
from simpleeval import SimpleEval

from quizgen.errors import QuizgenError, suggestion
from quizgen.model.expressions.functions import FUNCTIONS, comparison, lifted, stacked
from quizgen.model.expressions.scalars import LARGEST, Term, Undefined, Untraceable

__all__ = ["CONSTANTS", "FUNCTIONS", "Expression", "Term", "Undefined", "Untraceable", "parsed", "stacked"]

LONGEST = 2000
_DEEPEST = 100
CONSTANTS = {"pi": np.pi, "e": np.e}

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: lifted("+"),
    ast.Sub: lifted("-"),
    ast.Mult: lifted("*"),
    ast.Div: lifted("/"),
    ast.Pow: lifted("**"),
    ast.Mod: FUNCTIONS["mod"],
    ast.FloorDiv: lambda first, second: lifted("floor")(lifted("/")(first, second)),
    ast.USub: lambda value: lifted("-")(0, value),
    ast.UAdd: lambda value: lifted("+")(0, value),
    ast.Not: operator.not_,
    ast.Eq: comparison(operator.eq),
    ast.NotEq: comparison(operator.ne),
    ast.Lt: comparison(operator.lt),
    ast.LtE: comparison(operator.le),
    ast.Gt: comparison(operator.gt),
    ast.GtE: comparison(operator.ge),
}
_VALUES = ast.Constant, ast.Name, ast.Load, ast.List, ast.Subscript, ast.Call
_STEPS = ast.UnaryOp, ast.BinOp, ast.Compare, ast.BoolOp, ast.And, ast.Or, ast.IfExp
_AS_PEOPLE_TYPE = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})
_HOW = "Write it like 2 * x^2 / sqrt(n), with a decimal point, * for each product and == to compare."


class _Evaluator(SimpleEval):  # type: ignore[misc]
    def __init__(self, names: Mapping[str, Any]) -> None:
        super().__init__(_OPERATORS, FUNCTIONS, names)
        self.nodes[ast.List] = self._list
        self.nodes[ast.Subscript] = self._entry

    def _list(self, node: ast.List) -> Any:
        return stacked(list(map(self._eval, node.elts)))

    def _entry(self, node: ast.Subscript) -> Any:
        vector = self._eval(node.value)
        place = self._eval(node.slice)
        if np.ndim(vector) == 0:
            raise QuizgenError(f"{ast.unparse(node.value)} is not a vector, so it has no entries.")
        if np.ndim(place) or place not in range(len(vector)):
            raise QuizgenError(f"{ast.unparse(node)} does not exist. Entries count from 0, here to {len(vector) - 1}.")
        return np.asarray(vector, dtype=object)[int(place)]


@attrs.frozen
class Expression:
    """`names` are those of the values that it reads."""

    text: str
    names: frozenset[str]
    _tree: ast.expr

    @property
    def entries(self) -> list["Expression"]:
        """If it is a list."""
        return [parsed(ast.unparse(each)) for each in self._tree.elts] if isinstance(self._tree, ast.List) else []

    def value(self, known: Mapping[str, Any]) -> Any:
        """A number, a text, a truth value or an array. Raises `Undefined` where these numbers give none."""
        names = CONSTANTS | dict(known)
        if unknown := sorted(self.names - names.keys()):
            advice = suggestion(unknown[0], known) or f"It can use: {', '.join(known) or 'no names'}."
            raise QuizgenError(f"there is no value called {unknown[0]!r}. {advice}")
        try:
            return _Evaluator(names).eval(self.text, self._tree)
        except TypeError as error:
            raise QuizgenError(f"in {self.text[:60]!r}, a function gets too many or too few values.") from error
        except ValueError as error:
            raise QuizgenError(
                f"in {self.text[:60]!r}, vectors differ in size, or one stands where a single value must. "
                "To compare entry by entry, use all(...) or any(...)."
            ) from error


@lru_cache(maxsize=1024)
def parsed(text: str) -> Expression:
    if len(text) > LONGEST:
        raise QuizgenError(f"a formula may have {LONGEST:,} characters. Split it into derived values.")
    spelt = " ".join(text.translate(_AS_PEOPLE_TYPE).split())
    try:
        # Python would read 1j as imaginary and 0x1 as hexadecimal, and only warn of 1if.
        if re.search(r"(?<![\w.])[\d.]++(?!e[+-]?\d)[^\W\d]|[\\#]", spelt):
            raise SyntaxError
        tree = ast.parse(spelt, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise QuizgenError(f"cannot read the formula {text[:60]!r}. {_HOW}") from error
    return Expression(spelt, frozenset(_names_in(tree, text, depth=0)), tree)


def _names_in(node: ast.AST, text: str, depth: int) -> set[str]:
    """Refuses whatever is not arithmetic."""
    if depth > _DEEPEST:
        raise QuizgenError(f"the formula {text[:60]!r} has over {_DEEPEST} steps. Split it into derived values.")
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
        raise QuizgenError(f"in {text[:60]!r}, write an entry of a matrix as A[0][1].")
    is_odd_constant = isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
    if is_odd_constant or not isinstance(node, (*_VALUES, *_STEPS, *_OPERATORS)):
        raise QuizgenError(f"the formula {text[:60]!r} holds more than arithmetic. {_HOW}")
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and node.value >= LARGEST:
        raise Undefined("a number in it is over 1e100")
    if isinstance(node, ast.Name):
        return {node.id}
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        called = ast.unparse(children.pop(0))
        if called not in FUNCTIONS:
            advice = suggestion(called, FUNCTIONS) or f"For a product, write {called[:30]} * (...)."
            raise QuizgenError(f"there is no function {called[:30]!r}. {advice}")
    return set().union(*(_names_in(child, text, depth + 1) for child in children))

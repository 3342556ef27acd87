"""Evaluate TeX that is plain arithmetic, on numbers, vectors and matrices."""

import math
import re
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

_TOKEN = re.compile(r"\d+(?:\.\d+)?|\{,\}|\\(?:begin|end)\{[a-z*]+\}|\\[A-Za-z]+|\\.|\S")
_LAYOUT = re.compile(r"\\(left|right|[bB]igg?[lr]?|displaystyle|textstyle|[,;:! ]|(begin|end)\{(aligned|gathered)\})")
_SPELLINGS = {
    r"\dfrac": r"\frac",
    r"\tfrac": r"\frac",
    r"\times": r"\cdot",
    r"\log": r"\ln",
    r"\leq": r"\le",
    r"\geq": r"\ge",
}
_MATRIX_START, _MATRIX_END = r"\begin{pmatrix}", r"\end{pmatrix}"
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    r"\exp": np.exp,
    r"\ln": np.log,
    r"\tanh": np.tanh,
    r"\sin": np.sin,
    r"\cos": np.cos,
    r"\max": np.max,
    r"\min": np.min,
    r"\det": np.linalg.det,
}
_FENCES: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "|": ("|", np.abs),
    r"\lceil": (r"\rceil", np.ceil),
    r"\lfloor": (r"\rfloor", np.floor),
}
_ARGUMENTS = {"^": 1, "_": 1, r"\sqrt": 1, r"\frac": 2, r"\binom": 2}
_LARGEST_COUNT = 1000  # in a binomial or a matrix's power, which take long to work out for large ones
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}
_ENDS_A_PRODUCT = {"", "+", "-", ",", "&", r"\\", r"\rceil", r"\rfloor", _MATRIX_END, *BRACKETS.values()}


class NotPlain(Exception):
    """The TeX holds a symbol or a word, so it has no value."""


@attrs.frozen
class Value:
    """`is_worked` is false for a bare number, vector or matrix. `decimals` is the most that any number in it has."""

    value: Any
    is_worked: bool
    decimals: int


def tokens_of(tex: str) -> list[str]:
    return [_SPELLINGS.get(token, token) for token in _TOKEN.findall(tex) if not _LAYOUT.fullmatch(token)]


def evaluate(tokens: list[str]) -> Value:
    parser = _Parser(_as_printed(tokens)[::-1])
    try:
        with np.errstate(all="ignore"):
            value = parser.sum()
    except (ValueError, TypeError, RecursionError) as error:  # such as a number added to a matrix
        raise NotPlain from error
    if parser.rest:
        raise NotPlain
    decimals = max((len(token.partition(".")[2]) for token in tokens if token[0].isdigit()), default=0)
    return Value(np.squeeze(value), parser.operations > 0, decimals)


def _as_printed(tokens: list[str]) -> list[str]:
    """A reader sees neither spaces nor braces, so 2 3 is 23 and {-3}^2 is −9. Only an argument keeps its braces."""
    printed: list[str] = []
    awaited = 0  # arguments
    awaited_outside: list[int] = []
    for token in tokens:
        if token == "{":
            if awaited:
                printed.append(token)
            awaited_outside.append(awaited)
            awaited = 0
        elif token == "}" and awaited_outside:
            awaited = awaited_outside.pop()
            if awaited:
                printed.append(token)
                awaited -= 1
        elif token[0].isdigit():
            awaited = max(0, awaited - len(token))
            follows_a_number = printed and printed[-1][0].isdigit()
            printed.append(printed.pop() + token if follows_a_number else token)
        elif token == "]" and printed[-3:-1] == [r"\sqrt", "["]:
            awaited = 1
            printed.append(token)
        else:
            awaited = _ARGUMENTS.get(token, max(0, awaited - 1))
            printed.append(token)
    if awaited_outside:
        raise NotPlain
    return printed


def _whole(value: Any) -> int:
    if np.ndim(value) or not float(value).is_integer() or abs(value) > _LARGEST_COUNT:
        raise NotPlain
    return int(value)


@attrs.define
class _Parser:
    """`rest` holds the tokens still to be read, the next one last."""

    rest: list[str]
    operations: int = 0
    _open_bars: list[str] = attrs.field(factory=list)

    def sum(self) -> Any:
        total = self._product()
        while self._next in ("+", "-"):
            self.operations += 1
            term = self._product()
            if np.ndim(term) != np.ndim(total):
                raise NotPlain
            total = total + term
        return total

    @property
    def _next(self) -> str:
        return self.rest[-1] if self.rest else ""

    def _takes(self, token: str) -> bool:
        return self._next == token and bool(self.rest.pop())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            raise NotPlain

    def _product(self) -> Any:
        product = self._signed()
        while self._next not in _ENDS_A_PRODUCT and [self._next] != self._open_bars[-1:]:
            self.operations += 1
            if self._takes("/"):
                product = product / self._signed()
            else:
                self._takes(r"\cdot")
                product = np.dot(product, self._signed())
        return product

    def _signed(self) -> Any:
        if self._takes("-"):
            return -self._signed()
        return self._signed() if self._takes("+") else self._power()

    def _power(self) -> Any:
        base = self._atom()
        if self._takes(r"\%"):
            return base / 100
        if not self._takes("^"):
            return base
        if self._takes(r"\top"):
            return np.transpose(base)
        if self._takes(r"\circ"):
            return np.radians(base)
        self.operations += 1
        exponent = self._argument()
        return np.linalg.matrix_power(base, _whole(exponent)) if np.ndim(base) else base**exponent

    def _argument(self) -> Any:
        """As TeX reads it: of several digits without braces, only the first."""
        if self._next[:1].isdigit() and len(self._next) > 1:
            digits = self.rest.pop()
            self.rest += [digits[1:], digits[0]]
        return self._atom()

    def _atom(self) -> Any:
        token = self.rest.pop() if self.rest else ""
        if token[:1].isdigit():
            if token == "2" and self._takes(r"\pi"):  # anywhere else, π is likely to be a prior
                return np.float64(2 * math.pi)
            return np.float64(token)
        if token in BRACKETS:
            return self._list(BRACKETS[token])
        if token == _MATRIX_START:
            return self._matrix()
        self.operations += 1
        return self._operation(token)

    def _operation(self, token: str) -> Any:
        if token == r"\frac":
            return self._argument() / self._argument()
        if token == r"\binom":
            return np.float64(math.comb(_whole(self._argument()), _whole(self._argument())))
        if token == r"\sqrt" and self._takes("["):
            degree = self._list("]")
            return self._argument() ** (1 / degree)
        if token == r"\sqrt":
            return np.sqrt(self._argument())
        if token == "e" and self._takes("^"):
            return np.exp(self._argument())
        if token == r"\ln" and self._takes("_"):
            base = self._argument()
            return np.log(self._function_argument()) / np.log(base)
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self._function_argument())
        if token in _FENCES:
            closing, function = _FENCES[token]
            return function(self._fenced(closing))
        if token == r"\|":
            vector = np.ravel(self._fenced(token))
            return np.linalg.norm(vector, self._order_of_norm())
        raise NotPlain

    def _order_of_norm(self) -> Any:
        if not self._takes("_"):
            return 2
        return np.inf if self._takes(r"\infty") else self._argument()

    def _function_argument(self) -> Any:
        return self._atom() if self._next in BRACKETS else self._signed()

    def _fenced(self, closing: str) -> Any:
        self._open_bars.append(closing)
        inside = self.sum()
        self._open_bars.pop()
        self._expect(closing)
        return inside

    def _list(self, closing: str) -> Any:
        entries = [self.sum()]
        while self._takes(","):
            entries.append(self.sum())
        self._expect(closing)
        return entries[0] if len(entries) == 1 else np.array(entries)

    def _matrix(self) -> Any:
        rows = [[self.sum()]]
        while not self._takes(_MATRIX_END):
            if self._takes(r"\\"):
                rows.append([])
            else:
                self._expect("&")
            rows[-1].append(self.sum())
        return np.array(rows)[:, 0] if len(rows[0]) == 1 else np.array(rows)

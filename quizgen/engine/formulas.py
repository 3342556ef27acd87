"""A formula that is both printed and computed, and the check that the two are the same."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from quizgen.engine.arithmetic import NotPlain, evaluate, tokens_of

_TRIALS = 12


class Formula:
    """`tex` is the right-hand side that a message prints, and calling it computes that.

    Each further keyword names a parameter of `function`, and gives the TeX that stands for it.
    """

    def __init__(self, tex: str, function: Callable[..., Any], /, **symbols: str) -> None:
        if set(inspect.signature(function).parameters) != set(symbols):
            raise ValueError(f"give the TeX for each parameter of the formula {tex}, and for nothing else")
        self.tex = tex
        self._function = function
        self._symbols = symbols
        self._is_checked = False

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        self.check()
        return self._function(*arguments, **named)

    def __str__(self) -> str:
        self.check()
        return self.tex

    def __repr__(self) -> str:
        return f"Formula({self.tex!r})"

    def check(self) -> None:
        """Evaluate the TeX at some arguments, and compare. It is done once, on first use."""
        if self._is_checked:
            return
        rng = np.random.default_rng(0)
        compared = 0
        for trial in range(_TRIALS):
            # Shares in some trials, so that ln(1 - p) has a value, and either sign in others.
            low, high = [(0.1, 0.9), (0.2, 3.0), (-2.0, 2.0)][trial % 3]
            arguments = {name: np.float64(round(rng.uniform(low, high), 3)) for name in self._symbols}
            printed = self._printed_value(arguments)
            if not np.isfinite(printed):
                continue
            compared += 1
            if not np.isclose(printed, self._function(**arguments), rtol=1e-9):
                raise ValueError(f"the formula {self.tex} is not what its function computes, at {arguments}")
        if not compared:
            raise ValueError(f"the formula {self.tex} has no value at any of the arguments tried")
        self._is_checked = True

    def _printed_value(self, arguments: dict[str, np.float64]) -> float:
        names = {tex: name for name, tex in self._symbols.items()}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        # Any other command is matched too, and kept, so that the x in \exp is no symbol.
        pattern = rf"({longest_first})|\\[A-Za-z]+" if names else r"(?!)"
        tex = re.sub(pattern, lambda found: f"({arguments[names[found[1]]]})" if found[1] else found[0], self.tex)
        try:
            return float(evaluate(tokens_of(tex)).value)
        except NotPlain:
            raise ValueError(f"the formula {self.tex} is not plain arithmetic in its symbols: {tex}") from None

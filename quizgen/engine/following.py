"""Turn what a part says it follows from into a formula over the earlier answers alone, and check that formula."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from quizgen.engine.draw import require
from quizgen.engine.messages import values_of
from quizgen.engine.parts import Ask
from quizgen.errors import QuizgenError
from quizgen.model.answers import Answer, Numeric, Table, addressed
from quizgen.model.expressions import Term, Undefined, parsed
from quizgen.numerics.rounding import half_up


def with_follow_through(asks: Sequence[Ask], known: Mapping[str, Any], dropped: Sequence[Ask] = ()) -> list[Ask]:
    """`known` has the question's values. A named part that is `dropped`, or asked as a choice, is one more."""
    if not any(ask.follows for ask in asks):
        return list(asks)
    named = {ask.name: ask.unrounded for ask in [*asks, *dropped] if ask.name}
    exact: dict[str, float] = {}
    keys: dict[str, float] = {}
    finished = []
    for index, ask in enumerate(asks):
        numbers = addressed(index, ask.answer)
        if ask.name and numbers:
            named[ask.name] = as_terms(list(numbers), np.shape(ask.unrounded))
        formulas = (
            _traced(ask, {**known, **values_of(ask.prompt), **values_of(ask.explain), **named}) if numbers else []
        )
        for (address, number), formula, value in zip(numbers.items(), formulas, np.ravel(ask.unrounded), strict=False):
            if formula:
                _check(number, formula, value, exact, keys, f"part {index + 1}")
            exact[address] = value
            keys[address] = number.value
        finished.append(attrs.evolve(ask, answer=following(ask.answer, formulas)) if any(formulas) else ask)
    return finished


def as_terms(addresses: Sequence[str], shape: tuple[int, ...]) -> Any:
    return np.array([Term.named(address) for address in addresses], dtype=object).reshape(shape)[()]


def formulas_in(traced: Any) -> list[str]:
    """For each number of a traced value, how it follows from earlier answers, if it does."""
    return [entry.text if isinstance(entry, Term) else "" for entry in np.asarray(traced, dtype=object).flat]


def following(answer: Answer, formulas: Sequence[str]) -> Any:
    if isinstance(answer, Numeric):
        return attrs.evolve(answer, follows=formulas[0])
    assert isinstance(answer, Table)
    cells = (attrs.evolve(cell, follows=formula) for cell, formula in zip(answer.cells, formulas, strict=True))
    return attrs.evolve(answer, cells=tuple(cells))


def _traced(ask: Ask, values: Mapping[str, Any]) -> list[str]:
    count = np.size(ask.unrounded)
    if not ask.follows:
        return [""] * count
    written = [ask.follows] if isinstance(ask.follows, str) else ask.follows
    try:
        formulas = [each for text in written for each in formulas_in(parsed(text).value(values) if text else 0)]
    except QuizgenError as error:
        raise ValueError(f"in follows={ask.follows!r}, {error}") from error
    if len(formulas) != count:
        raise ValueError(f"follows={ask.follows!r} gives {len(formulas)} numbers for a part that has {count}")
    return formulas


def _check(
    number: Numeric, formula: str, value: float, exact: Mapping[str, float], keys: Mapping[str, float], place: str
) -> None:
    expression = parsed(formula)
    if not expression.names <= exact.keys():
        raise ValueError(f"{place} can follow only from the numbers before it")
    try:
        from_exact = expression.value(exact)
        from_keys = expression.value(keys)
    except Undefined:
        require(False, "nothing follows from the rounded keys")
    if abs(from_exact - value) > 0.1 * 10.0**-number.decimals:
        raise ValueError(f"{place}: its key is {value:g}, but what it follows from gives {from_exact:g}")
    require(
        number.accepts(half_up(from_keys, number.decimals)), "a rounded key is too coarse for the part that follows"
    )

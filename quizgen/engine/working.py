"""Evaluate the arithmetic that a solution prints. It has to be right, and to end in the key."""

import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import attrs
import numpy as np

from quizgen.engine.arithmetic import BRACKETS, NotPlain, Value, evaluate, tokens_of
from quizgen.engine.draw import require
from quizgen.engine.texts import Rewriter, collected
from quizgen.engine.verify import CueDisagrees
from quizgen.model.answers import Numeric, Table
from quizgen.model.question import Part, Question

FORMULA = re.compile(r"(?<!\\)(\$\$?)([^$]+)\1")
# A bare number in which a statement ends.
_RESULT = re.compile(r"= *(-?\d+(?:\.\d+)?(?:(?:\\,)?\\%)?)(?= *(?:[$,;]|\.(?!\d)|\\\\|\\q|\\end))")
_EQUALS = ("=", r"\approx")
_ORDERS = {"<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge}
_RELATIONS = (*_EQUALS, *_ORDERS)
_SEPARATORS = (",", ";", ":", ".", r"\quad", r"\qquad", r"\\", r"\Rightarrow", r"\implies", r"\iff")
_NOISE = 1e-9
# For two sides that are both still sums or products, of numbers that may have been rounded.
_ROUNDED_SHARE = 0.01


class WrongWorking(CueDisagrees):
    """Rounded numbers may rarely fail to add up, and that draw is discarded. If it keeps happening, it is a bug."""

    reason = "the printed working is wrong"


@attrs.frozen
class _Side:
    """`relation` stands before it. It has no `value` unless it is plain arithmetic."""

    relation: str
    tokens: list[str]
    value: Value | None


@attrs.frozen
class Result:
    """A number in which a chain of equations ends. It `is_worked` if plain arithmetic leads to it.

    It `is_misrounded` if the last step, done with the rounded numbers that it prints, gives another last digit.
    """

    value: float
    is_worked: bool
    is_misrounded: bool


def check_working(question: Question) -> None:
    _, explaining = collected(lambda rewriter: rewriter.question(question))
    results = {text: results_in(text) for text in explaining}
    for number, part in enumerate(question.parts, start=1):
        if isinstance(part.answer, Numeric):
            _check_ending(part, part.answer, results, f"part {number}")
        elif isinstance(part.answer, Table):
            _check_cells(part, part.answer, f"part {number}")
    is_misrounded = any(result.is_misrounded for each in results.values() for result in each)
    require(not is_misrounded, "a printed step rounds to another last digit")


def _check_ending(part: Part, answer: Numeric, results: dict[str, list[Result]], place: str) -> None:
    if not part.explanation:
        raise ValueError(f"{place} needs explain=, with working that ends in = {{{{ answer }}}}")
    ends = results[part.explanation]
    if not ends or not _is_printed_as(ends[-1].value, answer.value, answer):
        raise WrongWorking(f"{place}: the working does not end in the key {answer.spelling()}: {part.explanation!r}")
    if answer.decimals and not ends[-1].is_worked:
        raise ValueError(f"{place}: show the numbers from which its last step gives the key, in {part.explanation!r}")
    for slip in answer.slips:
        worked = [result for result in results[slip.why] if result.is_worked]
        if worked and not _is_printed_as(worked[-1].value, slip.value, answer):
            raise WrongWorking(f"{place}: a slip's working does not end in its value {slip.value}: {slip.why!r}")


def _check_cells(part: Part, table: Table, place: str) -> None:
    """Each must be a result in the working, alone or in a vector."""
    chains = (chain for _, tex in FORMULA.findall(part.explanation) for chain in _chains(tokens_of(tex)))
    ends = [chain[-1].value for chain in chains if len(chain) > 1]
    results = [result for end in ends if end and not end.is_worked for result in np.ravel(end.value)]
    for cell in table.cells:
        if not any(_is_printed_as(result, cell.value, cell) for result in results):
            raise WrongWorking(f"{place}: no step of the working ends in {cell.spelling()}: {part.explanation!r}")


def _is_printed_as(result: float, wanted: float, answer: Numeric) -> bool:
    return abs(result - wanted) <= 0.5 * 10.0**-answer.decimals + _NOISE


def with_approximations(question: Question) -> Question:
    """Its solution with ≈ in place of = before each rounded result. Only a variant's numbers tell which those are."""
    return Rewriter(str, _approximated).question(question)


def _approximated(text: str) -> str:
    return FORMULA.sub(lambda formula: _RESULT.sub(_exact_or_not, formula[0]), text)


def _exact_or_not(result: re.Match[str]) -> str:
    before = result.string[: result.start()].lstrip("$")
    *_, chain = _chains(tokens_of(before))
    side = chain[-1].value
    if side and side.is_worked and np.any(abs(side.value - evaluate(tokens_of(result[1])).value) > _NOISE):
        return rf"\approx {result[1]}"
    return result[0]


def results_in(text: str) -> list[Result]:
    """The numbers in which its equations end, once all of them are found to hold."""
    results = []
    for _, tex in FORMULA.findall(text):
        for chain in _chains(tokens_of(tex)) if re.search(r"\d", tex) else ():
            if not _holds(chain):
                advice = "If rounding is the cause, print more decimals"
                raise WrongWorking(f"the solution prints ${tex.strip()}$, which is false. {advice}")
            last = chain[-1]
            if last.value and not last.value.is_worked and np.ndim(last.value.value) == 0:
                printed = float(last.value.value) * (100 if r"\%" in last.tokens else 1)
                is_worked = any(side.value and side.value.is_worked for side in chain)
                results.append(Result(printed, is_worked, _is_misrounded(chain)))
    return results


def _is_misrounded(chain: Sequence[_Side]) -> bool:
    if len(chain) < 2 or chain[-1].relation not in _EQUALS:
        return False
    step, result = chain[-2].value, chain[-1].value
    if not (step and result and step.is_worked):
        return False
    return bool(np.any(abs(step.value - result.value) > 0.5 * 10.0**-result.decimals + _NOISE))


def _chains(tokens: Sequence[str]) -> Iterator[list[_Side]]:
    """Each statement of a formula, such as a = b = c, cut at its relations."""
    sides: list[tuple[str, list[str]]] = [("", [])]
    depth = 0
    for index, token in enumerate(tokens):
        depth += token in BRACKETS or token.startswith(r"\begin")
        depth -= token in BRACKETS.values() or token.startswith(r"\end")
        if depth or token not in (*_RELATIONS, *_SEPARATORS, "&"):
            sides[-1][1].append(token)
        elif token in _RELATIONS:
            sides.append((token, []))
        elif token != "&" and not _line_goes_on(tokens[index:]):
            yield [_side(*side) for side in sides]
            sides = [("", [])]
    yield [_side(*side) for side in sides]


def _line_goes_on(tokens: Sequence[str]) -> bool:
    following = next((token for token in tokens[1:] if token != "&"), "")
    return tokens[0] == r"\\" and following in (*_RELATIONS, "+", "-")


def _side(relation: str, tokens: list[str]) -> _Side:
    with suppress(NotPlain):
        return _Side(relation, tokens, evaluate(tokens))
    return _Side(relation, tokens, None)


def _holds(chain: Sequence[_Side]) -> bool:
    for left, right in pairwise(chain):
        is_in_order = _ORDERS.get(right.relation)
        if is_in_order and left.value and right.value and not np.all(is_in_order(left.value.value, right.value.value)):
            return False
    starts = [index for index, side in enumerate(chain) if side.relation not in _EQUALS]
    return all(_are_equal(chain[start:end]) for start, end in pairwise([*starts, len(chain)]))


def _are_equal(sides: Sequence[_Side]) -> bool:
    """Each side is held against the result: the last bare number, or else the last plain side."""
    plain = [(side, side.value) for side in sides if side.value]
    if len(plain) < 2:
        return True
    bare = [(side, value) for side, value in plain if not value.is_worked]
    last_side, result = (bare or plain)[-1]
    if not np.all(np.isfinite(result.value)):
        return False
    is_approximate = r"\%" in last_side.tokens or any(side.relation == r"\approx" for side in sides)
    unit = 10.0**-result.decimals * (0.01 if r"\%" in last_side.tokens else 1)
    for _, other in plain:
        allowed = _allowed_gap(other, result, unit, is_approximate)
        if np.shape(other.value) != np.shape(result.value):
            return False
        if not np.all(np.abs(other.value - result.value) <= allowed + _NOISE):
            return False
    return True


def _allowed_gap(other: Value, result: Value, unit: float, is_approximate: bool) -> float:
    """Half a unit in the result's last place, or a whole one where a student starts from rounded numbers."""
    starts_rounded = other.decimals >= 2
    if result.is_worked or (result.decimals == 0 and not is_approximate):
        may_be_rounded = starts_rounded or result.decimals >= 2 or is_approximate
        return _ROUNDED_SHARE * max(0.1, float(np.abs(result.value).max())) if may_be_rounded else 0.0
    return unit if starts_rounded and other.is_worked and unit <= 0.01 else unit / 2

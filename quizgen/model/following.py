"""Follow-through: a number that is wrong only because it builds on the student's own earlier numbers.

writers/assets/following.js mirrors this file; tests/scoring_cases.json holds both to the same results.
"""

from collections.abc import Container, Mapping
from contextlib import suppress

import attrs

from quizgen.model.answers import Numeric, Unreadable
from quizgen.model.expressions import Undefined, parsed
from quizgen.numerics.rounding import half_up

# A student may go on with more digits than they wrote down. That can move the result by this share at most.
_MOST_SLACK = 0.02
_MUCH_LARGER = 1.5

# By address, each number of the question and what the student wrote for it.
Written = Mapping[str, tuple[Numeric, str]]


@attrs.frozen
class Followed:
    """`value` is what the student's own numbers give. If those were all accepted, it `is_from_right` ones."""

    value: float
    is_from_right: bool
    is_trivial: bool


def followed(answer: Numeric, response: str, written: Written) -> Followed | None:
    """None unless the response is what the student's earlier answers lead to."""
    if not answer.follows:
        return None
    sources = {address: written[address] for address in sorted(parsed(answer.follows).names)}
    try:
        number = answer.read(response)
        own = {address: earlier.read(text) for address, (earlier, text) in sources.items()}
        value = float(parsed(answer.follows).value(own))
    except (Unreadable, Undefined):
        return None
    wrong = {address: earlier for address, (earlier, _) in sources.items() if not earlier.accepts(own[address])}
    loosely = attrs.evolve(answer, tolerance=answer.tolerance + _slack(answer, value, own, wrong))
    if not any(loosely.is_near(number, target) for target in (value, half_up(value, answer.decimals))):
        return None
    if not wrong:
        return None if _is_slip(answer, number) else Followed(value, is_from_right=True, is_trivial=False)
    return Followed(value, is_from_right=False, is_trivial=_is_trivial(answer, value, own, wrong))


def _is_slip(answer: Numeric, number: float) -> bool:
    return any(answer.is_near(number, slip.value) for slip in answer.slips)


def _slack(answer: Numeric, value: float, own: Mapping[str, float], wrong: Mapping[str, Numeric]) -> float:
    """How far the digits that were rounded off the wrong answers can move the result."""
    moved = 0.0
    for address, earlier in wrong.items():
        if earlier.decimals:
            nudged = {**own, address: own[address] + 0.5 * 10.0**-earlier.decimals}
            with suppress(Undefined):
                moved += abs(parsed(answer.follows).value(nudged) - value)
    return min(moved, _MOST_SLACK * abs(value))


def _is_trivial(answer: Numeric, value: float, own: Mapping[str, float], wrong: Mapping[str, Numeric]) -> bool:
    """Whether a student could have chosen the earlier numbers so as to be spared the work."""
    zeros = [address for address, earlier in wrong.items() if earlier.is_near(own[address], 0)]
    if not zeros and all(_is_slip(earlier, own[address]) for address, earlier in wrong.items()):
        return False  # it takes work to arrive at a named slip
    if len(zeros) == len(own) or (len(wrong) > 1 and len(set(own.values())) == 1):
        return True
    is_plain = any(answer.is_near(abs(value), abs(plain)) for plain in (0, 1, *own.values()))
    sizes = [1, *map(abs, own.values())]
    has_twin = any(sizes.count(abs(own[address])) > 1 for address in wrong)
    return is_plain and (bool(zeros) or has_twin or _is_saturated(answer, value, own, wrong))


def _is_saturated(answer: Numeric, value: float, own: Mapping[str, float], wrong: Container[str]) -> bool:
    """Whether the result no longer depends on the size of the wrong answers."""
    grown = {address: number * _MUCH_LARGER if address in wrong else number for address, number in own.items()}
    try:
        return answer.is_near(parsed(answer.follows).value(grown), value)
    except Undefined:
        return False

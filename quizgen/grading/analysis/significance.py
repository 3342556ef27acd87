"""Whether groups of students differ by more than chance would make them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quizgen.numerics.arrays import Floats

LEVEL = 0.05
# Shuffling stops once chance has matched the difference this often (Besag and Clifford), so most tests are quick.
_ENOUGH_MATCHES = 20
_MOST_SHUFFLES = 20_000  # its smallest p-value still passes the correction for 1,000 tests
_FIRST_BATCH = 64
_MOST_CELLS = 2_000_000  # of one batch, to bound its memory


def beyond_ability(shares: Floats, rest: Floats) -> Floats:
    """What each student earned above the straight line through the class's points on the other questions."""
    above_mean: Floats = shares - shares.mean()
    ability = rest - rest.mean()
    if np.ptp(ability) < 1e-9:
        return above_mean
    return np.asarray(above_mean - ability * (ability @ above_mean) / (ability @ ability))


def p_value(values: Floats, groups: NDArray[np.intp]) -> float:
    """A permutation test. Wordings are dealt at random, so it holds for any class size and any shape of scores."""
    members = np.eye(groups.max() + 1)[groups]
    sizes = members.sum(axis=0)

    def spread(rows: Floats) -> Floats:
        return np.asarray(((rows @ members) ** 2 / sizes).sum(axis=-1))

    observed = spread(values) - 1e-9  # so that a tie counts as a match
    rng = np.random.default_rng(0)  # the same results give the same page
    batch = _FIRST_BATCH
    shuffles = 0
    matches = 0
    while shuffles < _MOST_SHUFFLES:
        batch = min(batch, _MOST_SHUFFLES - shuffles, _MOST_CELLS // len(values))
        shuffled = rng.permuted(np.tile(values, (batch, 1)), axis=1)
        matching = np.flatnonzero(spread(shuffled) >= observed)
        if matches + len(matching) >= _ENOUGH_MATCHES:
            return float(_ENOUGH_MATCHES / (shuffles + matching[_ENOUGH_MATCHES - matches - 1] + 1))
        matches += len(matching)
        shuffles += batch
        batch *= 2
    return (matches + 1) / (shuffles + 1)


def corrected(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, after which a whole fair exam raises an alarm with a chance of at most `LEVEL`."""
    result = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        result[index] = min(highest, 1.0)
    return result

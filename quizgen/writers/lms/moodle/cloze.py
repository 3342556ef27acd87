"""Gaps in the notation of Moodle's cloze question. They hold only letters and numbers, so nothing needs escaping."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, gcd, lcm

from quizgen.writers.lms.moodle.controls import Control, Reply

_TYPES = {"menu": "MULTICHOICE", "ticks": "MULTIRESPONSE_H", "number": "NUMERICAL"}
# Hundredths of a point, shared among as many as 26 drop-downs.
_FINEST_SHARE = 2600
# Moodle's database refuses a mark of 100,000, and rounding up needs some room.
_LARGEST_SUM = 90_000


def placeholder(number: int) -> str:
    """Where a gap stands in the text that Moodle stores, counted from 1."""
    return f"{{#{number}}}"


def sources(gaps: Sequence[Control]) -> list[str]:
    return [_source(gap, weight) for gap, weight in zip(gaps, weights(gaps), strict=True)]


def weights(gaps: Sequence[Control]) -> list[int]:
    """The notation takes whole numbers: the points if they are whole, and else numbers in their proportions."""
    shares = [Fraction(gap.points).limit_denominator(_FINEST_SHARE) for gap in gaps]
    scale = lcm(*(share.denominator for share in shares))
    whole = [int(share * scale) for share in shares]
    if sum(whole) > _LARGEST_SUM:
        return [ceil(_LARGEST_SUM * share / sum(shares)) for share in shares]
    divisor = gcd(*whole) if scale > 1 else 1
    return [weight // divisor for weight in whole]


def _source(gap: Control, weight: int) -> str:
    replies = "~".join(_reply(gap, reply) for reply in gap.replies)
    return f"{{{weight}:{_TYPES[gap.kind]}:{replies}}}"


def _reply(gap: Control, reply: Reply) -> str:
    """In whole percentages, which is all that older sites read. Moodle scales right ticks to a sum of 100."""
    text = f"{reply.text}:{reply.tolerance}" if gap.kind == "number" else reply.text
    percent = round(100 * reply.fraction)
    if gap.kind == "ticks" and reply.fraction < 0:
        percent = -ceil(-100 * reply.fraction)  # so that ticking everything earns nothing
    if gap.kind != "ticks" and reply.fraction == 1:
        return f"={text}"
    return f"%{percent}%{text}" if percent else text

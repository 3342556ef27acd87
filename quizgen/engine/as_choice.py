"""Ask a numeric part as a choice, without letting the key's rank give it away."""

from collections.abc import Iterable
from itertools import chain

from quizgen.engine.draw import Redraw
from quizgen.engine.parts import apart
from quizgen.model.answers import Choice, Numeric, Option, Slip

OPTIONS = 4
_NO_ROUTE = "No step of the calculation leads to this value."


def as_choice(answer: Numeric, rank: int, other_values: Iterable[float]) -> Choice:
    """Options in rising order with the key at `rank`.

    Named slips come first. Where one side lacks them, values from other variants fill in: they look like the key.
    """
    wanted = {False: rank, True: OPTIONS - 1 - rank}
    chosen = [Slip(answer.value, "")]
    for slip in chain(answer.slips, (Slip(value, _NO_ROUTE) for value in other_values)):
        above = slip.value > answer.value
        if wanted[above] and all(apart(slip.value, other.value, answer.tolerance) for other in chosen):
            wanted[above] -= 1
            chosen.append(slip)
        if len(chosen) == OPTIONS:
            chosen.sort(key=lambda slip: slip.value)
            texts = (f"${answer.format(slip.value)}$ {answer.unit}".strip() for slip in chosen)
            return Choice(tuple(map(Option, texts, (slip.why for slip in chosen))), "ABCD"[rank])
    raise Redraw("too few plausible numbers on one side of the key")

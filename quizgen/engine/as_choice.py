"""Ask a numeric part as a choice, without letting the key's rank give it away."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import attrs
from sklearn.exceptions import ConvergenceWarning

from quizgen.engine.authoring import Draft
from quizgen.engine.draw import Redraw
from quizgen.engine.messages import Messages
from quizgen.engine.parts import apart
from quizgen.model.answers import Choice, Numeric, Option, Slip

OPTIONS = 4
_MOST_ATTEMPTS = 400
_MOST_OTHER_KEYS = 24
_TEXT = Messages(
    "choice",
    number="${{ value }}$ {{ unit }}",
    no_route="No step of the calculation leads to this value.",
)


@attrs.frozen
class OtherVariants:
    """Further draws of a type, made when needed and then kept."""

    _sample: Callable[[int], Draft]
    _drafts: list[Draft | None] = attrs.field(factory=list)

    def values(self, part: int) -> Iterator[float]:
        """Their keys for this part and, once those run out, their slips."""
        others = []
        for draft in islice(filter(None, map(self._draft, range(_MOST_ATTEMPTS))), _MOST_OTHER_KEYS):
            if isinstance(answer := draft.parts[part].answer, Numeric):
                others.append(answer)
                yield answer.value
        yield from (slip.value for other in others for slip in other.slips)

    def _draft(self, number: int) -> Draft | None:
        if number == len(self._drafts):
            self._drafts.append(None)
            with suppress(Redraw, ConvergenceWarning):
                self._drafts[-1] = self._sample(number)
        return self._drafts[number]


def as_choice(answer: Numeric, rank: int, other_values: Iterable[float]) -> Choice:
    """Options in rising order with the key at `rank`.

    Named slips come first. Where one side lacks them, values from other variants fill in: they look like the key.
    """
    wanted = {"below": rank, "above": OPTIONS - 1 - rank}
    chosen = [Slip(answer.value, "")]
    for slip in chain(answer.slips, (Slip(value, _TEXT.no_route) for value in other_values)):
        side = "above" if slip.value > answer.value else "below"
        if wanted[side] and all(apart(slip.value, other.value, answer.tolerance) for other in chosen):
            wanted[side] -= 1
            chosen.append(slip)
        if len(chosen) == OPTIONS:
            chosen.sort(key=lambda slip: slip.value)
            return Choice(tuple(_option(answer, slip) for slip in chosen), "ABCD"[rank])
    raise Redraw("too few plausible numbers on one side of the key")


def _option(answer: Numeric, slip: Slip) -> Option:
    return Option(_TEXT.number(value=answer.format(slip.value), unit=answer.unit), slip.why, slip.why_id)

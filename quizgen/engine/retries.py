"""The only loop that tries again, and its account of why it had to."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

import attrs
from sklearn.exceptions import ConvergenceWarning

from quizgen.engine.draw import Redraw
from quizgen.engine.verify import CueDisagrees, WrongKey
from quizgen.errors import QuizgenError
from quizgen.model.question import Margin

MAX_ATTEMPTS = 400
# A cue may rarely mislead. One that keeps doing so means a wrong key, which must not get through by luck.
MAX_DISAGREEMENTS = 3

T = TypeVar("T")


class NoFairQuestion(QuizgenError):
    def __init__(self, message: str, commonest: str = "") -> None:
        super().__init__(message)
        self.commonest = commonest


@attrs.define
class Tally:
    """What it took to get one question. `cues` has the first margin of each part that is read off the figure."""

    rejections: Counter[str] = attrs.field(factory=Counter)
    disagreements: int = 0
    last_disagreement: str = ""
    fingerprint: bytes = b""
    cues: dict[int, Margin] = attrs.field(factory=dict)

    @property
    def reasons(self) -> str:
        return "; ".join(f"{reason} ({count})" for reason, count in self.rejections.most_common())


def retried(make: Callable[[int], T], type_id: str, tally: Tally, attempts: int, cue_may_mislead: bool) -> T:
    """The first result that `make(attempt)` gives without asking for another draw."""
    for attempt in range(attempts):
        try:
            return make(attempt)
        except CueDisagrees as disagreement:
            tally.rejections[disagreement.reason] += 1
            tally.disagreements += 1
            tally.last_disagreement = str(disagreement)
            if tally.disagreements == MAX_DISAGREEMENTS and not cue_may_mislead:
                message = f"{type_id}: {disagreement.reason} in {MAX_DISAGREEMENTS} draws, last in {disagreement}"
                raise QuizgenError(message) from None
        except Redraw as reason:
            tally.rejections[str(reason)] += 1
        except ConvergenceWarning:
            tally.rejections["a fit did not converge"] += 1
        except WrongKey:
            tally.disagreements += 1
            raise
    [(commonest, _)] = tally.rejections.most_common(1)
    raise NoFairQuestion(f"{type_id} gave no fair question in {attempts} attempts: {tally.reasons}", commonest)

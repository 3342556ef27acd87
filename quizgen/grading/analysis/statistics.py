"""Classical test statistics."""

from collections.abc import Sequence

import attrs
import numpy as np

from quizgen.grading.analysis.attempts import Sitting
from quizgen.numerics.arrays import Floats

SMALLEST_CLASS = 20
_STRONG_SHARE = 0.27  # Kelley's share, at which the two ends of a class differ most surely
# Shares of the points.
_CLEARLY_FEWER = 0.1
_LEAST_FOR_THE_STRONG = 0.5


@attrs.frozen
class Item:
    """A question or a part. `mean`, `strong` and `weak` are shares of its points; None cannot be estimated."""

    name: str
    most: float
    mean: float
    discrimination: float | None = None
    strong: float | None = None
    weak: float | None = None
    parts: Sequence["Item"] = ()

    @property
    def is_upside_down(self) -> bool:
        return self.strong is not None and self.weak is not None and self.strong < self.weak - _CLEARLY_FEWER

    @property
    def flagged(self) -> bool:
        return self.is_upside_down or (self.strong is not None and self.strong < _LEAST_FOR_THE_STRONG)


def items(sitting: Sitting) -> list[Item]:
    """One for each question."""
    questions = []
    for (number, parts), scores in zip(sitting.parts.items(), sitting.table.T, strict=True):
        of_parts = [_item(part.name, part.points, part.most, part.rest) for part in parts]
        whole = _item(str(number), scores, sum(part.most for part in parts), parts[0].rest)
        questions.append(attrs.evolve(whole, parts=of_parts))
    return questions


def cronbach_alpha(table: Floats) -> float | None:
    totals = table.sum(axis=1)
    count = table.shape[1]
    if count < 2 or not _varies(totals):
        return None
    return float(count / (count - 1) * (1 - table.var(axis=0).sum() / totals.var()))


def _varies(values: Floats) -> bool:
    return len(values) >= SMALLEST_CLASS and bool(np.ptp(values) > 1e-9)


def _item(name: str, scores: Floats, most: float, rest: Floats) -> Item:
    """Students are ranked by `rest`, their points on the other questions, so that an item cannot vouch for itself."""
    shares = scores / most
    if not _varies(rest):
        return Item(name, most, float(shares.mean()))
    low, high = np.quantile(rest, [_STRONG_SHARE, 1 - _STRONG_SHARE])
    weak = float(shares[rest <= low].mean())
    strong = float(shares[rest >= high].mean())
    discrimination = float(np.corrcoef(scores, rest)[0, 1]) if _varies(scores) else None
    return Item(name, most, float(shares.mean()), discrimination, strong, weak)

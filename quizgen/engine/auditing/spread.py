"""Whether the papers of one exam are equally hard."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import attrs
import numpy as np

from quizgen.engine.auditing.trials import Trial
from quizgen.model.answers import Lettered, Multiple, Numeric
from quizgen.model.question import Part

# The cue on an easy paper, as a multiple of that on a hard one. They are the ninth and the first decile.
MOST_CUE_RATIO = 3.0
# The share of papers that may differ from the rest of their exam. A key can be whole by accident.
MOST_ODD_PAPERS = {"right ticks": 0.0, "options": 0.0, "whole or fractional key": 0.12}
_FEWEST_TRIALS = 20


@attrs.frozen
class Spread:
    """How much something that drives the work differs between papers, and how much it may."""

    part: int
    name: str
    measured: float
    most: float

    def __str__(self) -> str:
        return f"in part {self.part}, the {self.name} is {self.measured:.2f}"


def _right_ticks(part: Part) -> int:
    return len(part.answer.key) if isinstance(part.answer, Multiple) else 0


def _option_count(part: Part) -> int:
    return len(part.answer.options) if isinstance(part.answer, Lettered) else 0


def _is_whole(part: Part) -> bool:
    return isinstance(part.answer, Numeric) and float(part.answer.value).is_integer()


_DRIVERS: dict[str, Callable[[Part], Hashable]] = {
    "right ticks": _right_ticks,
    "options": _option_count,
    "whole or fractional key": _is_whole,
}


def spreads(trials: Sequence[Trial]) -> list[Spread]:
    return [*_odd_papers(trials), *_cue_ratios(trials)]


def _odd_papers(trials: Sequence[Trial]) -> Iterator[Spread]:
    for name, driver in _DRIVERS.items():
        by_entry: dict[tuple[int, int], Counter[Hashable]] = defaultdict(Counter)
        for trial in trials:
            for number, part in enumerate(trial.parts, start=1):
                by_entry[number, trial.entry][driver(part)] += 1
        for number in sorted({number for number, _ in by_entry}):
            entries = [counts for (part_number, _), counts in by_entry.items() if part_number == number]
            papers = sum(counts.total() for counts in entries)
            odd = papers - sum(max(counts.values()) for counts in entries)
            if odd and (papers >= _FEWEST_TRIALS or not MOST_ODD_PAPERS[name]):
                yield Spread(number, f"share of papers with other {name}", odd / papers, MOST_ODD_PAPERS[name])


def _cue_ratios(trials: Sequence[Trial]) -> Iterator[Spread]:
    """Each margin is taken relative to the middle one of its exam, since other options may give another level."""
    by_entry: dict[tuple[int, int], list[float]] = defaultdict(list)
    for trial in trials:
        for index, margin in trial.tally.cues.items():
            if margin.needed > 0:
                by_entry[index + 1, trial.entry].append(margin.measured / margin.needed)
    relative: dict[int, list[float]] = defaultdict(list)
    for (number, _), clarities in by_entry.items():
        relative[number] += list(np.divide(clarities, np.median(clarities)))
    for number, clarities in sorted(relative.items()):
        if len(clarities) >= _FEWEST_TRIALS:
            low, high = np.quantile(clarities, [0.1, 0.9])
            yield Spread(number, "cue on an easy paper over that on a hard one", float(high / low), MOST_CUE_RATIO)

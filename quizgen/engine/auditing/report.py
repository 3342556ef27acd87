"""Judge a type by its trials."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import attrs

from quizgen.engine.auditing.guessers import LOOKING, Guessing, HeldOut, Score
from quizgen.engine.auditing.spread import Spread, spreads
from quizgen.engine.auditing.trials import Trial
from quizgen.engine.authoring import QuestionType
from quizgen.model.question import Margin

FAMILY_LEVEL = 0.01
MAX_DISAGREEMENT_RATE = 0.005
MIN_DISTINCT_CALCULATIONS = 0.5
# Real fits always resemble each other a little, so a look-alike rule must also gain this much to count.
MOST_LOOKING_GAIN = 0.15


@attrs.frozen
class Report:
    """`guessers` holds each guesser's most suspicious rule; `margins` the smallest of each margin."""

    id: str
    seeds: int
    failures: int
    disagreements: int
    acceptance: float
    rejections: dict[str, int]
    margins: list[Margin]
    duplicates: int
    milliseconds: float
    guessers: list[Score]
    held_out: list[HeldOut]
    spreads: list[Spread]
    theory_parts: list[int]
    problems: list[str]

    @property
    def smallest_margin(self) -> float | None:
        """As a multiple of what was needed."""
        return min((margin.measured / margin.needed for margin in self.margins if margin.needed > 0), default=None)


def report(question_type: QuestionType, trials: Sequence[Trial], family_size: int = 1) -> Report:
    """`family_size` is the number of types audited together, which share the 1% risk of a false alarm."""
    made = [trial for trial in trials if not trial.error]
    rejections = sum((trial.tally.rejections for trial in trials), Counter[str]())
    guessing = Guessing.of(made)
    scores = guessing.scores()
    uneven = spreads(made)
    margins = [margin for trial in made for part in trial.parts for margin in part.margins]
    margins.sort(key=lambda margin: margin.needed - margin.measured)
    theory = {number for trial in made for number, part in enumerate(trial.parts, 1) if part.basis == "theory"}
    return Report(
        id=question_type.id,
        seeds=len(trials),
        failures=len(trials) - len(made),
        disagreements=sum(trial.tally.disagreements for trial in trials),
        acceptance=len(made) / max(1, len(made) + rejections.total()),
        rejections=dict(rejections.most_common()),
        margins=list({margin.name: margin for margin in margins}.values()),
        duplicates=len(made) - _distinct(made),
        milliseconds=1000 * sum(trial.seconds for trial in trials) / len(trials),
        guessers=_most_suspicious(scores),
        held_out=guessing.held_out(),
        spreads=uneven,
        theory_parts=sorted(theory),
        problems=[*_faults(question_type, trials, made), *_leaks(scores, family_size), *_unfairness(made, uneven)],
    )


def _distinct(trials: Sequence[Trial]) -> int:
    return len({trial.tally.fingerprint for trial in trials})


def _most_suspicious(scores: Sequence[Score]) -> list[Score]:
    worst = {score.guesser: score for score in sorted(scores, key=lambda score: (-score.p, score.trials))}
    return sorted(worst.values(), key=lambda score: score.guesser)


def _faults(question_type: QuestionType, trials: Sequence[Trial], made: Sequence[Trial]) -> Iterator[str]:
    if failed := [trial for trial in trials if trial.error]:
        yield f"{len(failed)} seeds failed, first {failed[0].seed} with {failed[0].options}: {failed[0].error}"
    disagreements = sum(trial.tally.disagreements for trial in trials)
    if disagreements > MAX_DISAGREEMENT_RATE * (len(made) + disagreements):
        example = max((trial.tally.last_disagreement for trial in trials), key=bool) or failed[0].error
        yield f"a check disagreed {disagreements} times in {len(trials)} seeds: {example}"
    if _distinct(made) < len(made) * (1 if question_type.style == "figure" else MIN_DISTINCT_CALCULATIONS):
        yield f"only {_distinct(made)} of {len(made)} questions are distinct"


def _leaks(scores: Sequence[Score], family_size: int) -> Iterator[str]:
    sizeable = [
        score for score in scores if score.guesser not in LOOKING or score.rate - score.chance > MOST_LOOKING_GAIN
    ]
    for score in _most_suspicious(sizeable):
        if score.p < FAMILY_LEVEL / family_size / len(scores):
            yield (
                f"guessable by {score.guesser}: {score.rule} scores {score.rate:.0%} on {score.part}; "
                f"chance is {score.chance:.0%}"
            )


def _unfairness(trials: Sequence[Trial], uneven: Sequence[Spread]) -> Iterator[str]:
    forms = defaultdict(set)
    for trial in trials:
        forms[str(trial.options)].add(tuple((part.answer.kind, part.points) for part in trial.parts))
    if unstable := next((options for options, seen in forms.items() if len(seen) > 1), ""):
        yield f"the kinds or points of its parts vary between students, with {unstable}"
    for spread in uneven:
        if spread.measured > spread.most:
            yield f"not equally hard: {spread}, and at most {spread.most:g} is allowed"

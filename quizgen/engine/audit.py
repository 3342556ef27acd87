"""Sweep a type over many seeds and report whether it keeps the promise."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence

import attrs

from quizgen.engine import guessers
from quizgen.engine.authoring import AS_CHOICE, QuestionType
from quizgen.engine.draw import generator, pick
from quizgen.engine.generate import Job, Tally
from quizgen.errors import QuizgenError
from quizgen.model.question import Margin, OptionValue, Part, Question

FAMILY_LEVEL = 0.01
MAX_DISAGREEMENT_RATE = 0.005
MIN_DISTINCT_CALCULATIONS = 0.5
AS_CHOICE_SHARE = 0.3
MAX_FAILURES_IN_A_BATCH = 2


@attrs.frozen
class Trial:
    """One seed's outcome, small enough to send between processes."""

    seed: int
    options: dict[str, OptionValue]
    tally: Tally
    seconds: float
    parts: tuple[Part, ...] = ()
    error: str = ""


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
    guessers: list[guessers.Score]
    theory_parts: list[int]
    problems: list[str]

    @property
    def smallest_margin(self) -> float | None:
        """As a multiple of what was needed."""
        return min((margin.measured / margin.needed for margin in self.margins if margin.needed > 0), default=None)


def run_trials(question_type: QuestionType, seeds: range) -> list[Trial]:
    """Each seed draws every option afresh, those with defaults too."""
    trials: list[Trial] = []
    proofread: set[tuple[str, OptionValue]] = set()
    for seed in seeds:
        if sum(bool(trial.error) for trial in trials) == MAX_FAILURES_IN_A_BATCH:
            break  # each failure has cost hundreds of attempts, and the verdict is settled
        rng = generator("audit options", question_type.id, seed)
        options = {name: pick(rng, option.values) for name, option in question_type.options.items()}
        options[AS_CHOICE] = bool(rng.random() < AS_CHOICE_SHARE)
        job = Job(question_type, options, (seed, "audit", question_type.id))
        start = time.process_time()
        try:
            question = job.run()
            seconds = time.process_time() - start
            if question_type.text_only and question.figure:
                raise QuizgenError("it is tagged text_only but has a figure")
            if not proofread.issuperset(options.items()):
                proofread.update(options.items())
                job.proofread(question)
            if seed == seeds.start:
                _check_repeatable(job, question)
                job.sweeps()
        except QuizgenError as error:
            trials.append(Trial(seed, options, job.tally, time.process_time() - start, error=str(error)))
        else:
            trials.append(Trial(seed, options, job.tally, seconds, question.parts))
    return trials


def _check_repeatable(job: Job, question: Question) -> None:
    if Job(job.type, job.options, job.stream).run() != question:
        raise QuizgenError("the same seed gave two questions; take all randomness from draw, and seed every estimator")


def report(question_type: QuestionType, trials: Sequence[Trial], family_size: int = 1) -> Report:
    """`family_size` is the number of types audited together, which share the 1% risk of a false alarm."""
    made = [trial for trial in trials if not trial.error]
    failed = [trial for trial in trials if trial.error]
    rejections = sum((trial.tally.rejections for trial in trials), Counter[str]())
    disagreements = sum(trial.tally.disagreements for trial in trials)
    distinct = len({trial.tally.fingerprint for trial in made})
    scores = guessers.scores(trial.parts for trial in made)
    worst = {score.guesser: score for score in sorted(scores, key=lambda s: (-s.p, s.trials))}

    problems = []
    if failed:
        first = failed[0]
        problems.append(f"{len(failed)} seeds failed, first {first.seed} with {first.options}: {first.error}")
    if disagreements > MAX_DISAGREEMENT_RATE * (len(made) + disagreements):
        problems.append(f"the verifier disagreed with the key {disagreements} times in {len(trials)} seeds")
    if distinct < len(made) * (1 if question_type.style == "figure" else MIN_DISTINCT_CALCULATIONS):
        problems.append(f"only {distinct} of {len(made)} questions are distinct")
    if unstable := _unstable_form(made):
        problems.append(f"the kinds or points of its parts vary between students, with {unstable}")
    problems += [
        f"guessable by {score.guesser}: {score.rule} scores {score.rate:.0%} on {score.part}; "
        f"chance is {score.chance:.0%}"
        for score in worst.values()
        if score.p < FAMILY_LEVEL / family_size / len(scores)
    ]
    margins = [margin for trial in made for part in trial.parts for margin in part.margins]
    margins.sort(key=lambda margin: margin.needed - margin.measured)
    return Report(
        id=question_type.id,
        seeds=len(trials),
        failures=len(failed),
        disagreements=disagreements,
        acceptance=len(made) / max(1, len(made) + rejections.total()),
        rejections=dict(rejections.most_common()),
        margins=list({margin.name: margin for margin in margins}.values()),
        duplicates=len(made) - distinct,
        milliseconds=1000 * sum(trial.seconds for trial in trials) / len(trials),
        guessers=sorted(worst.values(), key=lambda score: score.guesser),
        theory_parts=sorted({n for t in made for n, part in enumerate(t.parts, 1) if part.basis == "theory"}),
        problems=problems,
    )


def _unstable_form(trials: Sequence[Trial]) -> str:
    """Options under which the task itself differs from one seed to the next, if there are any."""
    forms = defaultdict(set)
    for trial in trials:
        forms[str(trial.options)].add(tuple((part.answer.kind, part.points) for part in trial.parts))
    return next((options for options, seen in forms.items() if len(seen) > 1), "")

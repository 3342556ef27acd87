"""Draw a type again and again, as the entries of many exams would."""

import time
from collections.abc import Mapping

import attrs

from quizgen.engine.auditing.pictures import Likeness, likeness_of
from quizgen.engine.authoring import AS_CHOICE, CLOSED_BOOK, SKETCH, QuestionType
from quizgen.engine.draw import generator, pick
from quizgen.engine.generate import Job
from quizgen.engine.messages import id_of
from quizgen.engine.notation.choices import notation_of
from quizgen.engine.parts import Ask
from quizgen.engine.retries import Tally
from quizgen.engine.symbols import SYMBOLS
from quizgen.engine.voice import Voice
from quizgen.errors import QuizgenError
from quizgen.model.answers import numbers_of
from quizgen.model.question import OptionValue, Part, Question
from quizgen.model.results import by_cell

PAPERS_PER_ENTRY = 5
_AS_CHOICE_SHARE = 0.3
_CLOSED_BOOK_SHARE = 0.3
_MOST_FAILURES_IN_A_BATCH = 2


@attrs.frozen
class Trial:
    """One seed's outcome, small enough to send between processes. `asked` has the id of each prompt, if it has one."""

    seed: int
    options: dict[str, OptionValue]
    tally: Tally
    seconds: float
    stem: str = ""
    parts: tuple[Part, ...] = ()
    asked: tuple[str, ...] = ()
    likeness: Likeness | None = None
    error: str = ""

    @property
    def entry(self) -> int:
        """Trials of one entry have the same options, as the papers of one exam do."""
        return self.seed // PAPERS_PER_ENTRY


def run_trials(
    question_type: QuestionType,
    seeds: range,
    chosen: Mapping[str, OptionValue] | None = None,
    by_default: bool = False,
    preset: str = "",
) -> list[Trial]:
    """Each entry draws every option that is not `chosen`: evenly, or else `by_default`, as an exam would.

    `preset` names a textbook's notation.
    """
    voice = Voice(symbols=SYMBOLS | notation_of(preset))
    trials: list[Trial] = []
    proofread: set[tuple[str, OptionValue]] = set()
    for seed in seeds:
        if sum(bool(trial.error) for trial in trials) == _MOST_FAILURES_IN_A_BATCH:
            break  # each failure has cost hundreds of attempts, and the verdict is settled
        entry = seed // PAPERS_PER_ENTRY
        options = _options(question_type, entry, chosen or {}, by_default)
        job = Job(question_type, options, (entry, f"audit {seed}", question_type.id), voice=voice)
        start = time.process_time()
        try:
            question = job.run()
            seconds = time.process_time() - start
            if question_type.text_only and question.figure:
                raise QuizgenError("it is tagged text_only but has a figure")
            asked = tuple(id_of(part.prompt) for part in job.accepted.script.parts)
            wordings = {*options.items(), *(("prompt", id) for id in asked)}
            if not proofread.issuperset(wordings):
                proofread |= wordings
                job.proofread(question)
                _check_sketch(job)
            if seed == seeds.start:
                _check_repeatable(job, question)
                job.sweeps()
        except QuizgenError as error:
            trials.append(Trial(seed, options, job.tally, time.process_time() - start, error=str(error)))
        else:
            likeness = likeness_of(question)
            guessed = attrs.evolve(question, parts=tuple(map(_as_guessed, question.parts, job.accepted.draft.parts)))
            parts = tuple(part for _, part in by_cell(guessed))
            asked = tuple(id for id, part in zip(asked, question.parts, strict=True) for _ in _cells(part))
            trials.append(Trial(seed, options, job.tally, seconds, question.stem, parts, asked, likeness))
    return trials


def _cells(part: Part) -> range:
    return range(len(numbers_of(part.answer)) or 1)


def _check_sketch(job: Job) -> None:
    if job.type.has_sketch:
        with_sketch = Job(job.type, {**job.options, SKETCH: True}, job.stream, voice=job.voice)
        with_sketch.proofread(with_sketch.run())


def _as_guessed(part: Part, ask: Ask) -> Part:
    """A key that no data moves can be known by heart, even where the fits confirm it."""
    return attrs.evolve(part, basis="theory") if ask.theory else part


def _options(
    question_type: QuestionType, entry: int, chosen: Mapping[str, OptionValue], by_default: bool
) -> dict[str, OptionValue]:
    rng = generator("audit options", question_type.id, entry)
    if by_default:
        return question_type.settle(chosen, rng)
    options = {name: pick(rng, option.values) for name, option in question_type.options.items()}
    options[AS_CHOICE] = bool(rng.random() < _AS_CHOICE_SHARE)
    options[CLOSED_BOOK] = bool(rng.random() < _CLOSED_BOOK_SHARE)
    return question_type.settle(options | dict(chosen), rng)


def _check_repeatable(job: Job, question: Question) -> None:
    if Job(job.type, job.options, job.stream, voice=job.voice).run() != question:
        raise QuizgenError("the same seed gave two questions; take all randomness from draw, and seed every estimator")

"""The loop that turns a question type and a random stream into one verified question."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import attrs
from sklearn.exceptions import ConvergenceWarning

from quizgen.engine import wording
from quizgen.engine.as_choice import OPTIONS, OtherVariants, as_choice
from quizgen.engine.authoring import AS_CHOICE, Draft, QuestionType
from quizgen.engine.blame import blame
from quizgen.engine.draw import Draw, Redraw, Stream, generator, require
from quizgen.engine.explore import Slider
from quizgen.engine.legibility import check_figure
from quizgen.engine.parts import Ask, with_options_shuffled
from quizgen.engine.sampling import sampling
from quizgen.engine.statement import render_replacement, reworded, stem_and_prompts
from quizgen.engine.verify import CueDisagrees, Misreport, Shown, WrongKey, check, hide_key
from quizgen.errors import QuizgenError
from quizgen.model.answers import Lettered, Numeric
from quizgen.model.exam import Wording
from quizgen.model.figure import Sweep
from quizgen.model.question import OptionValue, Part, Question
from quizgen.model.serial import digest
from quizgen.render.proof import check_question

MAX_ATTEMPTS = 400
# A cue may rarely mislead. One that keeps doing so means a wrong key, which must not get through by luck.
MAX_DISAGREEMENTS = 3
WORKSPACE_MM_PER_MINUTE = 4.0

T = TypeVar("T")


@attrs.define
class Tally:
    """What it took to get one question."""

    rejections: Counter[str] = attrs.field(factory=Counter)
    disagreements: int = 0
    fingerprint: bytes = b""


@attrs.define
class Job:
    """One question to be drawn. `options` are settled; `avoid` holds fingerprints already in use."""

    type: QuestionType
    options: Mapping[str, OptionValue]
    stream: Stream
    wording: Wording = attrs.field(factory=Wording)
    shuffle: bool = True
    avoid: Container[bytes] = ()
    tally: Tally = attrs.field(factory=Tally, init=False)
    sliders: Sequence[Slider] = attrs.field(default=(), init=False)

    @cached_property
    def _others(self) -> OtherVariants:
        return OtherVariants(lambda number: self._sample(Draw((*self.stream, "other", number), 0)))

    def run(self) -> Question:
        return self.wording.disclaimed(self._retried(self._attempt))

    def draft(self) -> Draft:
        """The first draft that the sampler accepts, unverified."""
        return self._retried(lambda attempt: self._sample(Draw(self.stream, attempt)))

    def _retried(self, make: Callable[[int], T]) -> T:
        with sampling():
            for attempt in range(MAX_ATTEMPTS):
                try:
                    return make(attempt)
                except CueDisagrees as disagreement:
                    self._count(disagreement)
                except Redraw as reason:
                    self.tally.rejections[str(reason)] += 1
                except ConvergenceWarning:
                    self.tally.rejections["a fit did not converge"] += 1
                except QuizgenError:
                    raise
                except Exception as error:
                    self.tally.disagreements += isinstance(error, WrongKey)
                    raise self._blame(error) from error
        reasons = "; ".join(f"{reason} ({count})" for reason, count in self.tally.rejections.most_common())
        raise QuizgenError(f"{self.type.id} gave no fair question in {MAX_ATTEMPTS} attempts: {reasons}")

    def sweeps(self) -> list[Sweep]:
        """The fits behind the sliders of the question that `run` returned."""
        with sampling():
            try:
                return [sweep for slider in self.sliders if (sweep := slider.sweep()).stops]
            except Exception as error:
                raise self._blame(error) from error

    def proofread(self, question: Question) -> Question:
        """Typeset it once. That is slow, so it is done for a sample of questions only."""
        try:
            check_question(question)
        except Exception as error:
            raise self._blame(error) from error
        return question

    def _blame(self, error: Exception) -> QuizgenError:
        function = self.type.solve if isinstance(error, Misreport) and self.type.solve else self.type.sampler
        return blame(error, self.type.file, function.__code__.co_firstlineno)

    def _count(self, disagreement: CueDisagrees) -> None:
        self.tally.rejections["the cue disagrees with the key"] += 1
        self.tally.disagreements += 1
        if self.tally.disagreements == MAX_DISAGREEMENTS:
            raise QuizgenError(
                f"{self.type.id}: the cue disagreed with the key in {MAX_DISAGREEMENTS} draws, last in {disagreement}"
            )

    def _sample(self, draw: Draw) -> Draft:
        draft = self.type.sampler(draw, **{name: self.options[name] for name in self.type.options})
        if not isinstance(draft, Draft):
            raise ValueError("a question type must return quizgen.Draft")
        return draft

    def _attempt(self, attempt: int) -> Question:
        if self.type.solve is None:
            raise ValueError(f"{self.type.id} has no verifier; decorate one with @<its function>.verifier")
        draft = self._sample(Draw(self.stream, attempt))
        if all(ask.theory for ask in draft.parts):
            raise ValueError("a part whose answer is fixed by theory cannot stand alone")
        asks = [self._shuffled(ask, index) for index, ask in enumerate(draft.parts)]
        printed = {**self.options, **draft.given}
        stem, *prompts = stem_and_prompts(self.type, draft, printed)
        if draft.figure:
            check_figure(draft.figure)
        figure = draft.figure.unsolved() if draft.figure else None
        shown = Shown(printed, tuple(map(hide_key, prompts, asks)), figure)
        margins = check(asks, self.type.solve(shown))
        self.tally.fingerprint = _fingerprint(stem, shown, draft)
        require(self.tally.fingerprint not in self.avoid, "the same question is already on the paper")
        if self.wording != Wording():  # only now, since verifiers read the type's own prompts
            stem, *prompts = reworded(self.type, draft, self.wording, printed)

        known, parts = {**printed, **draft.work}, []
        for index, (ask, prompt) in enumerate(zip(asks, prompts, strict=True)):
            answer = ask.answer
            if isinstance(answer, Numeric) and self.options.get(AS_CHOICE):
                rank = int(generator(*self.stream, "rank", index).integers(OPTIONS))
                answer = as_choice(answer, rank, self._others.values(index))
            basis: Any = "theory" if ask.theory else "verified"
            explanation = wording.render(ask.explain, known)
            parts.append(Part(prompt, answer, float(ask.points), explanation, basis, margins[index]))
        self.sliders = draft.explore
        return Question(
            type=self.type.id,
            title=self.type.title,
            stem=stem,
            parts=tuple(parts),
            figure=draft.figure,
            solution=self._solution(known),
            hint=wording.render(self.type.hint, printed),
            options=dict(self.options),
            workspace=WORKSPACE_MM_PER_MINUTE * self.type.minutes * (self.type.style == "calculation"),
        )

    def _shuffled(self, ask: Ask, index: int) -> Ask:
        if not (ask.shuffle and isinstance(ask.answer, Lettered)):
            return ask
        # Unshuffled, a type's own order could put the key first every time; one order for all cannot.
        stream = self.stream if self.shuffle else (self.stream[0], self.stream[-1])
        return attrs.evolve(ask, answer=with_options_shuffled(ask.answer, generator(*stream, "order", index)))

    def _solution(self, known: Mapping[str, Any]) -> str:
        if self.wording.solution:
            return render_replacement(self.type, self.wording.solution, known)
        return wording.render(self.type.solution, known)


def single_job(question_type: QuestionType, seed: int, options: Mapping[str, OptionValue]) -> Job:
    """A question outside any exam, with its form drawn from the same seed."""
    settled = question_type.settle(options, generator(seed, "form", question_type.id))
    return Job(question_type, settled, (seed, "single", question_type.id))


def _fingerprint(stem: str, shown: Shown, draft: Draft) -> bytes:
    """The same for two questions that differ only in the order of their options or panels."""
    panels = shown.figure.panels if draft.figure else ()
    pictures = sorted(digest(attrs.evolve(panel, label="")).hex() for panel in panels)
    parts = [[part.prompt, sorted(part.options), sorted(part.items)] for part in shown.parts]
    return digest(stem, parts, pictures)

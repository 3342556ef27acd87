"""The loop that turns a question type and a random stream into one verified question."""

import warnings
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from typing import Any

import attrs
import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from quizgen.engine import wording
from quizgen.engine.as_choice import OPTIONS, as_choice
from quizgen.engine.authoring import AS_CHOICE, Draft, QuestionType
from quizgen.engine.blame import blame
from quizgen.engine.draw import Draw, Redraw, Stream, generator, require
from quizgen.engine.explore import Slider
from quizgen.engine.legibility import check_figure
from quizgen.engine.parts import Ask, with_options_shuffled
from quizgen.engine.verify import CueDisagrees, Shown, WrongKey, check, hide_key
from quizgen.errors import QuizgenError
from quizgen.model.answers import Lettered, Numeric
from quizgen.model.exam import Wording
from quizgen.model.figure import Sweep
from quizgen.model.question import OptionValue, Part, Question
from quizgen.model.serial import digest

MAX_ATTEMPTS = 400
# A cue may rarely mislead. One that keeps doing so means a wrong key, which must not get through by luck.
MAX_DISAGREEMENTS = 3
MAX_OTHER_KEYS = 24
WORKSPACE_MM_PER_MINUTE = 4.0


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
    _other_drafts: list[Draft | None] = attrs.field(factory=list, init=False)

    def run(self) -> Question:
        with _reproducible_fits():
            for attempt in range(MAX_ATTEMPTS):
                try:
                    return self._attempt(attempt)
                except CueDisagrees as reason:
                    self.tally.rejections[str(reason)] += 1
                    self.tally.disagreements += 1
                    if self.tally.disagreements == MAX_DISAGREEMENTS:
                        break
                except Redraw as reason:
                    self.tally.rejections[str(reason)] += 1
                except ConvergenceWarning:
                    self.tally.rejections["a fit did not converge"] += 1
                except QuizgenError:
                    raise
                except Exception as error:
                    self.tally.disagreements += isinstance(error, WrongKey)
                    raise blame(error, self.type.file, self.type.sampler.__code__.co_firstlineno) from error
        reasons = "; ".join(f"{reason} ({count})" for reason, count in self.tally.rejections.most_common())
        raise QuizgenError(f"{self.type.id} gave no fair question in {attempt + 1} attempts: {reasons}")

    def sweeps(self) -> list[Sweep]:
        """The fits behind the sliders of the question that `run` returned."""
        with _reproducible_fits():
            try:
                return [sweep for slider in self.sliders if (sweep := slider.sweep()).stops]
            except Exception as error:
                raise blame(error, self.type.file) from error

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
        stem, *prompts = self._printed_text(draft, printed)
        figure = draft.figure.unsolved() if draft.figure else None
        if figure:
            check_figure(figure)
        shown = Shown(printed, tuple(map(hide_key, prompts, asks)), figure)
        margins = check(asks, self.type.solve(shown))
        self.tally.fingerprint = _fingerprint(stem, shown, draft)
        require(self.tally.fingerprint not in self.avoid, "the same question is already on the paper")

        known = {**printed, **draft.work}
        parts = []
        for index, (ask, prompt) in enumerate(zip(asks, prompts, strict=True)):
            answer = ask.answer
            if isinstance(answer, Numeric) and self.options.get(AS_CHOICE):
                rank = int(generator(*self.stream, "rank", index).integers(OPTIONS))
                answer = as_choice(answer, rank, self._other_values(index))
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
            solution=self._render(self.type.solution, self.wording.solution, known),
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

    def _printed_text(self, draft: Draft, printed: Mapping[str, Any]) -> list[str]:
        """The stem and the prompts, once it is sure that they show all that the verifier will get."""
        own = [self.type.stem, *(ask.prompt for ask in draft.parts)]
        replaced = [self.wording.stem, *self.wording.parts]
        if len(replaced) > len(own):
            raise QuizgenError(f"{self.type.id}: the wording replaces more parts than the {len(own) - 1} it has.")
        replaced += [""] * (len(own) - len(replaced))
        if unprinted := set(draft.given).difference(*map(wording.names_used, own)):
            raise ValueError(f"{min(unprinted)!r} is given but never printed; move it to work")
        for name, value in draft.given.items():
            if not _printable(value):
                raise ValueError(f"{name!r} is printed, so round it to {wording.EXACT_DECIMALS} decimals or fewer")
        texts = [self._render(old, new, printed) for old, new in zip(own, replaced, strict=True)]
        used = (wording.names_used(new or old) for old, new in zip(own, replaced, strict=True))
        if unprinted := set(draft.given).difference(*used):
            name = min(unprinted)
            raise QuizgenError(
                f"{self.type.id}: the replaced wording leaves out {{{{ {name} }}}}, which students need."
            )
        return texts

    def _render(self, own: str, replacement: str, values: Mapping[str, Any]) -> str:
        try:
            return wording.render(replacement or own, values)
        except wording.WordingError as error:
            if replacement:
                raise QuizgenError(f"{self.type.id}, replaced wording: {error}") from error
            raise

    def _other_values(self, index: int) -> Iterator[float]:
        """The keys of other variants' parts and, once those run out, their slips."""
        others = []
        for draft in islice(filter(None, map(self._other_draft, range(MAX_ATTEMPTS))), MAX_OTHER_KEYS):
            if isinstance(answer := draft.parts[index].answer, Numeric):
                others.append(answer)
                yield answer.value
        yield from (slip.value for other in others for slip in other.slips)

    def _other_draft(self, number: int) -> Draft | None:
        if number == len(self._other_drafts):
            self._other_drafts.append(None)
            with suppress(Redraw, ConvergenceWarning):
                self._other_drafts[-1] = self._sample(Draw((*self.stream, "other", number), 0))
        return self._other_drafts[number]


def single_job(question_type: QuestionType, seed: int, options: Mapping[str, OptionValue]) -> Job:
    """A question outside any exam, with its form drawn from the same seed."""
    settled = question_type.settle(options, generator(seed, "form", question_type.id))
    return Job(question_type, settled, (seed, "single", question_type.id))


def _printable(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(map(_printable, value.values()))
    if isinstance(value, list | tuple | np.ndarray):
        return all(map(_printable, value))
    return not isinstance(value, float | np.floating) or wording.is_exact(float(value))


def _fingerprint(stem: str, shown: Shown, draft: Draft) -> bytes:
    """The same for two questions that differ only in the order of their options or panels."""
    panels = shown.figure.panels if draft.figure else ()
    pictures = sorted(digest(attrs.evolve(panel, label="")).hex() for panel in panels)
    parts = [[part.prompt, sorted(part.options), sorted(part.items)] for part in shown.parts]
    return digest(stem, parts, pictures)


_thread_pools = cache(ThreadpoolController)


@contextmanager
def _reproducible_fits() -> Iterator[None]:
    # Threads change the order of sums, and with it the last bits of a fit.
    with (
        _thread_pools().limit(limits=1),
        sklearn.config_context(assume_finite=True),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("error", ConvergenceWarning)
        yield

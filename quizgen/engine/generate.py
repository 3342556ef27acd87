"""Turn a question type and a random stream into one verified question."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

import attrs

from quizgen.engine import own_data
from quizgen.engine.additions import marked_by_hand, with_names
from quizgen.engine.as_choice import OPTIONS, OtherVariants, as_choice
from quizgen.engine.authoring import AS_CHOICE, CLOSED_BOOK, DEEP_SHARE, JUSTIFY, SKETCH, Draft, QuestionType
from quizgen.engine.blame import blame
from quizgen.engine.draw import Draw, Stream, entry_of, generator, require
from quizgen.engine.dropping import remaining
from quizgen.engine.explore import Slider
from quizgen.engine.fingerprint import fingerprint
from quizgen.engine.following import with_follow_through
from quizgen.engine.legibility import check_figure
from quizgen.engine.lettering import free_first_letters, relettered
from quizgen.engine.lookup import ORIGINAL, Lookup
from quizgen.engine.messages import values_of
from quizgen.engine.notation.setting import Notation
from quizgen.engine.parts import Ask, with_options_shuffled
from quizgen.engine.replacing import repeated_option, reworded
from quizgen.engine.retries import MAX_ATTEMPTS, Tally, retried
from quizgen.engine.sampling import sampling
from quizgen.engine.script import printed_values, script_of, stem_of
from quizgen.engine.statement import asking_messages, check_statement, is_printed
from quizgen.engine.symbols import AS_MACROS
from quizgen.engine.verify import Misreport, Seen, Shown, WrongKey, check, findings_of, hide_key
from quizgen.engine.voice import Voice
from quizgen.engine.working import check_working, with_approximations
from quizgen.errors import QuizgenError
from quizgen.model.answers import Lettered, Numeric
from quizgen.model.exam import Wording
from quizgen.model.figure import Sweep
from quizgen.model.own import Dataset
from quizgen.model.question import Margin, OptionValue, Question
from quizgen.render.proof import check_question


@attrs.frozen
class Accepted:
    """The attempt that passed every check: its draft, and its question before and after the words are filled in."""

    draft: Draft
    script: Question
    original: Question


@attrs.define
class Job:
    """One question to be drawn. `options` are settled; `avoid` holds fingerprints already in use.

    `dropped` has the indices of the parts to leave out.
    """

    type: QuestionType
    options: Mapping[str, OptionValue]
    stream: Stream
    wording: Wording = attrs.field(factory=Wording)
    shuffle: bool = True
    avoid: Container[bytes] = ()
    dropped: Sequence[int] = ()
    data: Dataset | None = None
    attempts: int = MAX_ATTEMPTS
    voice: Voice = attrs.field(factory=Voice, kw_only=True)
    tally: Tally = attrs.field(factory=Tally, init=False)

    def run(self) -> Question:
        accepted = self.accepted
        if self.wording == Wording() and self.voice == Voice():
            return accepted.original
        lookup = self._with_macros(self.voice.lookup(self._lookup))
        question = lookup.question(accepted.script)
        if self.wording != Wording():
            question = reworded(accepted.script, accepted.draft, question, lookup, self.wording)
        elif repeated := next(filter(None, map(repeated_option, question.parts)), ""):
            raise QuizgenError(
                f"{self.type.id}: in this language and notation, two options read {repeated!r}. Tell them apart."
            )
        question = self._notation.rewriter().question(question)
        if self.type.text:
            question = with_approximations(question)
        return self.voice.numbers().question(question)

    @cached_property
    def accepted(self) -> Accepted:
        self._notation.check_type()
        # A course's own data were not built for the cue, so there it may mislead often. Those draws are all discarded.
        cue_may_mislead = self.data is not None
        with sampling(), self._blaming():
            return retried(self._attempt, self.type.id, self.tally, self.attempts, cue_may_mislead)

    @property
    def sliders(self) -> Sequence[Slider]:
        return self.accepted.draft.explore

    def sweeps(self) -> list[Sweep]:
        """The fits behind the question's sliders."""
        lookup = self._with_macros(self.voice.lookup(self._lookup))
        words = attrs.evolve(lookup, replacements=self.wording.messages).rewriter()
        symbols = self._notation.rewriter()
        numbers = self.voice.numbers()
        with sampling(), self._blaming():
            sweeps = [slider.sweep() for slider in self.sliders]
            return [numbers.sweep(symbols.sweep(words.sweep(sweep))) for sweep in sweeps if sweep.stops]

    def proofread(self, question: Question) -> Question:
        """Typeset it once. That is slow, so it is done for a sample of questions only."""
        try:
            check_question(question)
        except Exception as error:
            raise self._blame(error) from error
        return question

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(closed_book=bool(self.options.get(CLOSED_BOOK)))

    @cached_property
    def _notation(self) -> Notation:
        return Notation(self.type, self.voice.symbols)

    @staticmethod
    def _with_macros(lookup: Lookup) -> Lookup:
        """Symbols come last, once the type's own letters have given way to them."""
        return attrs.evolve(lookup, symbols=AS_MACROS)

    @cached_property
    def _others(self) -> OtherVariants:
        entry = entry_of(self.stream)
        return OtherVariants(lambda number: self._sample(Draw((*self.stream, "other", number), 0, entry)))

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """A fault in the type's own code becomes an error that names its line."""
        try:
            yield
        except QuizgenError:
            raise
        except Exception as error:
            raise self._blame(error) from error

    def _blame(self, error: Exception) -> QuizgenError:
        function = self.type.solve if isinstance(error, Misreport) and self.type.solve else self.type.sampler
        return blame(error, self.type.file, function.__code__.co_firstlineno)

    def _sample(self, draw: Draw) -> Draft:
        draw.symbols = self._notation.letters
        if self.data and self.type.data:
            draw.data = own_data.OwnData(self.data, self.type.data, draw.rng)
        draft = self.type.sampler(draw, **self.type.arguments(self.options))
        if not isinstance(draft, Draft):
            raise ValueError("a question type must return quizgen.Draft")
        return with_names(self.type, draft, draw.data) if draw.data else draft

    def _attempt(self, attempt: int) -> Accepted:
        draft = self._sample(Draw(self.stream, attempt))
        if all(ask.theory for ask in draft.parts):
            raise ValueError("a part whose answer is fixed by theory cannot stand alone")
        if draft.figure:
            check_figure(draft.figure)
        asks = [self._shuffled(ask, index) for index, ask in enumerate(draft.parts)]
        margins = self._verified(draft, asks)
        script = script_of(self.type, self.options, draft, self._followed(draft, asks), margins)
        question = self._lookup.question(script)
        check_statement(draft.given, script, question, self._lookup)
        require(not any(map(repeated_option, question.parts)), "two options read the same")
        if self.type.text:
            check_working(question)
        self.tally.fingerprint = fingerprint(question)
        require(self.tally.fingerprint not in self.avoid, "the same question is already on the paper")
        if self.dropped or any(map(self.options.get, (AS_CHOICE, SKETCH, JUSTIFY))):
            script = self._as_the_entry_asks(draft, asks, margins)
            question = self._lookup.question(script)
        if self.dropped:
            self._check_what_remains(draft, asks, script, question)
        first_letters = self._first_letters(script, question)
        if not self.type.text:  # a type without messages may spell out the letters of its options
            return Accepted(draft, script, question)
        question = with_approximations(relettered(question, first_letters))
        return Accepted(draft, relettered(script, first_letters), question)

    def _first_letters(self, script: Question, question: Question) -> dict[int, str]:
        """Under the course's notation, which is refused if it clashes with letters that cannot move."""
        notation = self._notation
        if notation.is_usual:
            return free_first_letters(question)
        with_macros = self._with_macros(self._lookup).question(script)
        notation.check_question(with_macros)
        return free_first_letters(notation.rewriter().question(with_macros), notation.letters)

    def _followed(self, draft: Draft, asks: Sequence[Ask], dropped: Sequence[Ask] = ()) -> list[Ask]:
        return with_follow_through(asks, {**printed_values(self.type, self.options, draft), **draft.work}, dropped)

    def _as_the_entry_asks(self, draft: Draft, asks: Sequence[Ask], margins: Sequence[tuple[Margin, ...]]) -> Question:
        kept = remaining(asks, self.dropped)
        if self.options.get(AS_CHOICE):
            kept = {index: self._as_choice(ask, index) for index, ask in kept.items()}
        asked = self._followed(draft, list(kept.values()), [asks[index] for index in self.dropped])
        added = list(marked_by_hand(self.type, self.options, draft, asked))
        return script_of(self.type, self.options, draft, asked, [margins[index] for index in kept], added)

    def _check_what_remains(self, draft: Draft, asks: Sequence[Ask], script: Question, question: Question) -> None:
        """The other parts are solved again, from only what is still printed."""
        asking = asking_messages(draft.given, script)
        given = {
            name: value
            for name, value in draft.given.items()
            if is_printed(name, value, asking, question, self._lookup)
        }
        if len(given) == len(draft.given):
            return
        kept = [ask for index, ask in enumerate(asks) if index not in self.dropped]
        try:
            self._verified(attrs.evolve(draft, given=given), kept)
        except (LookupError, ValueError, WrongKey) as error:
            raise QuizgenError("the other parts need numbers that only a dropped one prints. Keep it.") from error

    def _verified(self, draft: Draft, asks: Sequence[Ask]) -> list[tuple[Margin, ...]]:
        printed = printed_values(self.type, self.options, draft)
        parts = tuple(hide_key(ask, printed) for ask in asks)
        figure = draft.figure.unsolved() if draft.figure else None
        shown = Shown(printed | values_of(stem_of(self.type, draft)), parts, figure)
        findings = findings_of(asks, self.type.solve, shown)
        margins = [tuple(map(_named_in_words, found)) for found in check(asks, findings)]
        self.tally.cues = {index: margins[index][0] for index, found in enumerate(findings) if isinstance(found, Seen)}
        return margins

    def _shuffled(self, ask: Ask, index: int) -> Ask:
        if not (ask.shuffle and isinstance(ask.answer, Lettered)):
            return ask
        # Unshuffled, a type's own order could put the key first every time; one order for all cannot.
        stream = self.stream if self.shuffle else entry_of(self.stream)
        return attrs.evolve(ask, answer=with_options_shuffled(ask.answer, generator(*stream, "order", index)))

    def _as_choice(self, ask: Ask, index: int) -> Ask:
        if not isinstance(ask.answer, Numeric):
            return ask
        rank = int(generator(*self.stream, "rank", index).integers(OPTIONS))
        return attrs.evolve(ask, answer=as_choice(ask.answer, rank, self._others.values(index)))


def single_job(
    question_type: QuestionType, seed: int, options: Mapping[str, OptionValue], deep_share: float = DEEP_SHARE
) -> Job:
    """A question outside any exam, with its form drawn from the same seed."""
    settled = question_type.settle(options, generator(seed, "form", question_type.id), deep_share)
    return Job(question_type, settled, (seed, "single", question_type.id))


def _named_in_words(margin: Margin) -> Margin:
    return attrs.evolve(margin, name=ORIGINAL.fill(margin.name))

"""Decide what every paper asks: the types, in order, with their options settled."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, islice, zip_longest
from math import ceil
from pathlib import Path

import attrs
import numpy as np

from quizgen.engine import registry
from quizgen.engine.authoring import QuestionType
from quizgen.engine.draw import generator, shuffled
from quizgen.engine.listing import matches_of
from quizgen.exam.file import released
from quizgen.exam.limits import MAX_SEED
from quizgen.exam.resit.history import History
from quizgen.model.exam import Exam, Slot
from quizgen.model.office import ExtraTime
from quizgen.model.question import OptionValue

SAMPLE_SIZE = 10
FIGURE_SHARE = 0.6
# The sample exam opens with the question that the README shows.
OPENING_TYPE = "svm.kernel-width"
OPENING_OPTIONS = {"ask": "largest"}


def fresh_seed() -> int:
    """Long enough that a student who installs quizgen cannot search for it."""
    return 10**18 + secrets.randbelow(MAX_SEED - 10**18)


@attrs.frozen
class Plan:
    """An exam, and what building it needs beyond the record.

    `practice` has every type that could be on the exam, with the course's conventions for it.
    `large_print` is for everyone or no one, or names student IDs and copy numbers.
    A resit has the `history` of the earlier sittings.
    """

    exam: Exam
    practice: Mapping[str, Mapping[str, OptionValue]]
    folders: tuple[Path, ...]
    large_print: bool | frozenset[str] = False
    extra_time: Mapping[str, ExtraTime] = attrs.field(factory=dict)
    history: History | None = None
    allow_repeats: bool = False


@attrs.define
class Planner:
    """Makes slots. A slot's stream depends on its type and on how many of that type came before it."""

    seed: int
    _seen: Counter[str] = attrs.field(factory=Counter)

    def stream(self, name: str) -> str:
        self._seen[name] += 1
        return f"{name} #{self._seen[name]}"

    def slot(
        self,
        question_type: QuestionType,
        options: Mapping[str, OptionValue],
        redraw: int = 0,
        as_released: bool = False,
    ) -> Slot:
        stream = self.stream(question_type.id)
        if redraw:
            stream += f" redraw {redraw}"
        if as_released:
            options = {**released.drawn_options(question_type, generator(self.seed, "form", stream)), **options}
        settled = question_type.settle(options, generator(self.seed, "form", stream))
        return Slot(
            stream,
            question_type.id,
            settled,
            minutes=float(question_type.minutes),
            difficulty=question_type.difficulty,
            edition=question_type.edition,
        )


def from_patterns(
    folders: tuple[Path, ...], patterns: Sequence[str], count: int | None, seed: int, recorded: Sequence[str] = ()
) -> Plan:
    """`recorded` has the type of each slot, if the exam has been built. Types that it lacks may be newer than it."""
    types = registry.load(folders).select(patterns)
    kept = [found for found in types if found.id in recorded]
    if kept and (count or all(matches_of(recorded, pattern) for pattern in patterns)):
        types = kept
    count = count or (len(types) if patterns else min(SAMPLE_SIZE, len(types)))
    rng = generator(seed, "sample")
    chosen = spread(types, count, rng) if patterns else _sample(types, count, rng)
    planner = Planner(seed)
    slots: list[Slot] = []
    for question_type in islice(cycle(chosen), count):
        opens_the_sample = not patterns and not slots and question_type.id == OPENING_TYPE
        slots.append(planner.slot(question_type, OPENING_OPTIONS if opens_the_sample else {}))
    return Plan(Exam(seed, tuple(slots)), {question_type.id: {} for question_type in types}, folders)


def _sample(types: Sequence[QuestionType], count: int, rng: np.random.Generator) -> list[QuestionType]:
    """The opening question, more figures, and then the rest."""
    chosen = [found for found in types if found.id == OPENING_TYPE]
    figures = [found for found in types if found.style == "figure" and found not in chosen]
    rest = [found for found in types if found.style != "figure"]
    for candidates, total in [(figures, ceil(FIGURE_SHARE * count)), (rest, count)]:
        wanted = total - len(chosen)
        topics = {found.topic for found in chosen}
        on_new_topics = [found for found in candidates if found.topic not in topics]
        chosen += spread(on_new_topics if len(on_new_topics) >= wanted else candidates, wanted, rng)
    return chosen


def spread(types: Sequence[QuestionType], count: int, rng: np.random.Generator) -> list[QuestionType]:
    """`count` of the types, from as many topics as possible, in their original order."""
    topics = defaultdict(list)
    for question_type in shuffled(rng, types):
        topics[question_type.topic].append(question_type)
    in_turn = [question_type for turn in zip_longest(*topics.values()) for question_type in turn if question_type]
    return [question_type for question_type in types if question_type in in_turn[:count]]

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
from quizgen.exam.limits import MAX_SEED
from quizgen.model.exam import Exam, Slot
from quizgen.model.question import OptionValue

SAMPLE_SIZE = 10
FIGURE_SHARE = 0.6


def fresh_seed() -> int:
    """Long enough that a student who installs quizgen cannot search for it."""
    return 10**18 + secrets.randbelow(MAX_SEED - 10**18)


@attrs.frozen
class Plan:
    """An exam, and what building it needs beyond the record.

    `practice` has every type that could be on the exam, with the course's conventions for it.
    `large_print` is for everyone or no one, or names student IDs and copy numbers.
    """

    exam: Exam
    practice: Mapping[str, Mapping[str, OptionValue]]
    folders: tuple[Path, ...]
    large_print: bool | frozenset[str] = False


@attrs.define
class Planner:
    """Makes slots. A slot's stream depends on its type and on how many of that type came before it."""

    seed: int
    _seen: Counter[str] = attrs.field(factory=Counter)

    def stream(self, name: str) -> str:
        self._seen[name] += 1
        return f"{name} #{self._seen[name]}"

    def slot(self, question_type: QuestionType, options: Mapping[str, OptionValue], redraw: int = 0) -> Slot:
        stream = self.stream(question_type.id)
        stream += f" redraw {redraw}" * bool(redraw)
        settled = question_type.settle(options, generator(self.seed, "form", stream))
        return Slot(
            stream,
            question_type.id,
            settled,
            minutes=float(question_type.minutes),
            difficulty=question_type.difficulty,
        )


def from_patterns(folders: tuple[Path, ...], patterns: Sequence[str], count: int | None, seed: int) -> Plan:
    types = registry.load(folders).select(patterns)
    count = count or (len(types) if patterns else min(SAMPLE_SIZE, len(types)))
    rng = generator(seed, "sample")
    if patterns:
        chosen = spread(types, count, rng)
    else:
        chosen = spread([found for found in types if found.style == "figure"], ceil(FIGURE_SHARE * count), rng)
        rest = [found for found in types if found.style != "figure"]
        fresh = [found for found in rest if found.topic not in {other.topic for other in chosen}]
        chosen += spread(fresh if len(fresh) >= count - len(chosen) else rest, count - len(chosen), rng)
    planner = Planner(seed)
    slots = tuple(planner.slot(question_type, {}) for question_type in islice(cycle(chosen), count))
    return Plan(Exam(seed, slots), {question_type.id: {} for question_type in types}, folders)


def spread(types: Sequence[QuestionType], count: int, rng: np.random.Generator) -> list[QuestionType]:
    """`count` of the types, from as many topics as possible, in their original order."""
    topics = defaultdict(list)
    for question_type in shuffled(rng, types):
        topics[question_type.topic].append(question_type)
    in_turn = [question_type for turn in zip_longest(*topics.values()) for question_type in turn if question_type]
    return [question_type for question_type in types if question_type in in_turn[:count]]

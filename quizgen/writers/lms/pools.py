"""Each exam entry's variants. They wait in a file, since a large cohort's would not fit in memory."""

import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from quizgen.model.exam import Exam
from quizgen.model.question import Question
from quizgen.model.serial import digest
from quizgen.writers.lms.variants import Variant


@attrs.frozen
class Pool:
    name: str
    _path: Path
    variant_names: list[str] = attrs.field(factory=list, init=False)

    def add(self, variant: Variant) -> None:
        with self._path.open("ab") as file:
            pickle.dump(variant, file)
        self.variant_names.append(variant.name)

    def __iter__(self) -> Iterator[Variant]:
        with self._path.open("rb") as file:
            for _ in self.variant_names:
                yield pickle.load(file)

    @property
    def form(self) -> Question:
        """Any one of its questions. All have the same kinds of part and the same points."""
        return next(iter(self)).question


def empty_pools(exam: Exam, scratch: Path) -> list[Pool]:
    digits = max(2, len(str(len(exam.slots))))
    return [Pool(f"{n:0{digits}} {slot.type}", scratch / f"pool-{n}") for n, slot in enumerate(exam.slots, start=1)]


def build_ident(pools: Sequence[Pool]) -> str:
    """The same for the same papers, and different for any others."""
    return digest([name for pool in pools for name in pool.variant_names]).hex()[:20]


def total_points(pools: Sequence[Pool]) -> float:
    return round(sum(pool.form.points for pool in pools), 6)

"""Which parts of an exam entry make up one question on a platform that cannot hold them all in one."""

from collections.abc import Callable
from itertools import pairwise

import attrs

from quizgen.model.question import Part
from quizgen.writers.lms.markup import LetteredPart
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant


@attrs.frozen
class Portion:
    """The parts from `start` up to `stop` of every variant in the pool. The platform draws each portion anew."""

    pool: Pool
    name: str
    letters: str
    points: float
    start: int
    stop: int

    def parts(self, variant: Variant) -> list[LetteredPart]:
        return variant.question.lettered_parts()[self.start : self.stop]


def portions(pool: Pool, can_join: Callable[[Part, Part], bool]) -> list[Portion]:
    """A part stays with the one before it if `can_join` holds for the two in every variant."""
    parts = pool.form.lettered_parts()
    cuts = {0, len(parts)}
    for variant in pool:
        own = variant.question.parts
        cuts.update(index for index in range(1, len(own)) if not can_join(own[index - 1], own[index]))
    found = []
    for start, stop in pairwise(sorted(cuts)):
        letters = "".join(letter for letter, _ in parts[start:stop])
        name = pool.name if len(cuts) == 2 else f"{pool.name} {letters}"
        points = round(sum(part.points for _, part in parts[start:stop]), 6)
        found.append(Portion(pool, name, letters, points, start, stop))
    return found

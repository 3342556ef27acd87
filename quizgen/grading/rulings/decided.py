"""The rulings, resolved to the parts of each paper."""

from collections import defaultdict

import attrs

from quizgen.grading.rulings import schema
from quizgen.grading.rulings.rubric import Rubric
from quizgen.grading.rulings.scale import Scale
from quizgen.model.answers import Closed

# A version code, and a part's name as that paper prints it.
Target = tuple[str, str]


@attrs.frozen
class FurtherKey:
    """An answer that earns `points`, or is as good as the key if that is None. `basis` names it in the history."""

    key: Closed
    basis: str
    points: float | None = None
    comment: str = ""
    basis_in_words: str = ""


@attrs.frozen
class Adjustment:
    """`where` is its place in the file, for a message."""

    entry: schema.Adjust
    where: str


@attrs.frozen
class Rulings:
    """`adjustments` is keyed by a student's `Register.key` and a part's printed name."""

    removed: set[Target] = attrs.field(factory=set)
    credited: set[Target] = attrs.field(factory=set)
    keys: dict[Target, list[FurtherKey]] = attrs.field(factory=lambda: defaultdict(list))
    rubrics: dict[Target, Rubric] = attrs.field(factory=dict)
    adjustments: dict[tuple[str, str], Adjustment] = attrs.field(factory=dict)
    scale: Scale = attrs.field(factory=Scale)
    allowed: frozenset[str] = frozenset()

"""What a proof shows."""

from collections.abc import Sequence

import attrs

from quizgen.model.exam import Exam, Paper
from quizgen.model.question import Question


@attrs.frozen
class Phrasing:
    """`text` is Markdown from the paper with this `code`. `right` and `wrong` count papers, for an option."""

    text: str
    code: str
    papers: int
    right: int = 0
    wrong: int = 0
    has_other_formulas: bool = False


@attrs.frozen
class Phrasings:
    """Those of one place, such as a part's options. `left_out` counts those for which there was no room."""

    part: str
    place: str
    listed: Sequence[Phrasing]
    left_out: int = 0


@attrs.frozen
class Specimen:
    """`number` is its place on the paper with this `code`."""

    question: Question
    code: str
    number: int


@attrs.frozen
class Entry:
    variants: Sequence[Specimen]
    wordings: Sequence[Phrasings]

    @property
    def example(self) -> Specimen:
        return self.variants[0]

    @property
    def left_out(self) -> int:
        return sum(each.left_out for each in self.wordings)

    @property
    def has_other_formulas(self) -> bool:
        return any(wording.has_other_formulas for each in self.wordings for wording in each.listed)


@attrs.frozen
class Edition:
    """The exam in one language. `examples` has each entry's example, and `papers` counts that language's papers."""

    exam: Exam
    examples: Paper
    papers: int
    entries: Sequence[Entry]

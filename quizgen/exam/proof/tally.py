"""Count the wordings of one entry over all papers, in memory that does not grow with them."""

from collections import defaultdict
from collections.abc import Iterator

import attrs

from quizgen.exam.proof.masks import masked
from quizgen.exam.proof.passages import Passage, Place, passages_of
from quizgen.model.question import Question
from quizgen.writers.pdf.proof.contents import Phrasing, Phrasings

MOST_WORDINGS = 150  # in one place: about four pages
# Past these, one formula stands for all that come with the same words. Options are often formulas alone.
_MOST_SHAPES = 12
_MOST_SHAPES_OF_OPTIONS = 80


@attrs.define
class _Count:
    """`first` is the passage that stands for all, from the paper with this `code`. A paper counts once."""

    first: Passage
    code: str
    papers: int = 0
    by_verdict: dict[bool, int] = attrs.field(factory=dict)
    verdicts_in_example: set[bool] = attrs.field(factory=set)
    _last_seen: dict[bool | None, str] = attrs.field(factory=dict)

    def add(self, passage: Passage, code: str, is_example: bool) -> None:
        if code not in self._last_seen.values():
            self.papers += 1
        if passage.is_right is not None and self._last_seen.get(passage.is_right) != code:
            self.by_verdict[passage.is_right] = self.by_verdict.get(passage.is_right, 0) + 1
            if is_example:
                self.verdicts_in_example.add(passage.is_right)
        self._last_seen[passage.is_right] = code


@attrs.define
class _SameWords:
    whole: _Count
    shapes: dict[str, _Count] = attrs.field(factory=dict)

    @property
    def has_many_formulas(self) -> bool:
        is_option = self.whole.first.is_right is not None
        return len(self.shapes) > (_MOST_SHAPES_OF_OPTIONS if is_option else _MOST_SHAPES)


@attrs.define
class Tally:
    """The first question that is added is the example, which the proof shows in full."""

    papers: int = 0
    _example: str = ""
    _places: dict[Place, dict[str, _SameWords]] = attrs.field(factory=lambda: defaultdict(dict))
    _left_out: dict[Place, set[int]] = attrs.field(factory=lambda: defaultdict(set))

    def add(self, question: Question, code: str) -> bool:
        """Whether it has words that no earlier paper had."""
        self.papers += 1
        self._example = self._example or code
        are_new = [self._add(passage, code) for passage in passages_of(question)]
        return any(are_new)

    def _add(self, passage: Passage, code: str) -> bool:
        mask = masked(passage.text)
        if mask.is_only_values:
            return False
        known = self._places[passage.place]
        is_new = mask.words not in known
        if is_new and len(known) == MOST_WORDINGS:
            self._left_out[passage.place].add(hash(mask.words))
            return False
        same = known.setdefault(mask.words, _SameWords(_Count(passage, code)))
        same.whole.add(passage, code, code == self._example)
        if not same.has_many_formulas:
            same.shapes.setdefault(mask.shape, _Count(passage, code)).add(passage, code, code == self._example)
        return is_new

    def wordings(self) -> list[Phrasings]:
        """Those that are not on every paper just as they are in the example."""
        found = []
        for place, known in sorted(self._places.items()):
            counts = [count for same in known.values() for count in self._varying(same)]
            counts.sort(key=lambda count: (count.first.position, count.first.text.casefold()))
            listed = [self._wording(count, known[masked(count.first.text).words]) for count in counts]
            left_out = len(self._left_out[place]) + len(listed[MOST_WORDINGS:])
            if listed or left_out:
                found.append(Phrasings(place.part, place.name, listed[:MOST_WORDINGS], left_out))
        return found

    def _varying(self, same: _SameWords) -> Iterator[_Count]:
        for count in [same.whole] if same.has_many_formulas else same.shapes.values():
            is_on_all = count.papers == self.papers
            if not is_on_all or count.verdicts_in_example != count.by_verdict.keys() or same.has_many_formulas:
                yield count

    def _wording(self, count: _Count, same: _SameWords) -> Phrasing:
        return Phrasing(
            count.first.text,
            count.code,
            count.papers,
            right=count.by_verdict.get(True, 0),
            wrong=count.by_verdict.get(False, 0),
            has_other_formulas=same.has_many_formulas,
        )

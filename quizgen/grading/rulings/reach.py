"""How far a ruling reaches: several options of a paper can share one reason, and so one name."""

from collections.abc import Collection, Iterable, Mapping

import attrs

from quizgen.grading.rulings.decided import Rulings
from quizgen.grading.wrong_answers import WrongAnswer
from quizgen.model.answers import Choice
from quizgen.model.results import Column


@attrs.frozen
class Reach:
    """`answers` holds, by version code, the wrong answers of each paper that has any of them."""

    answers: Mapping[str, list[WrongAnswer]]

    @classmethod
    def of(cls, names: Collection[str], offered: Mapping[str, list[WrongAnswer]]) -> "Reach":
        named = {code: [wrong for wrong in paper if wrong.name in names] for code, paper in offered.items()}
        return cls({code: paper for code, paper in named.items() if paper})

    @property
    def is_several(self) -> bool:
        """On at least one paper."""
        return any(len(paper) > 1 for paper in self.answers.values())

    @property
    def whole_papers(self) -> list[str]:
        """Those on which it takes in every wrong option of a single choice."""
        return [code for code, paper in self.answers.items() if _are_all_wrong_options(paper)]

    @property
    def is_every_wrong_option(self) -> bool:
        return len(self.whole_papers) == len(self.answers)


def _are_all_wrong_options(answers: list[WrongAnswer]) -> bool:
    choice = answers[0].as_key
    return isinstance(choice, Choice) and len(answers) == len(choice.options) - 1


def papers_without_a_wrong_option(found: Iterable[tuple[str, Column]], rulings: Rulings) -> list[str]:
    """Where further keys leave no option of a single choice that earns less than the key."""
    codes = []
    for code, column in found:
        target = code, column.name
        choice = column.answer
        if not isinstance(choice, Choice) or target in rulings.removed or target in rulings.credited:
            continue
        further = rulings.keys.get(target, [])
        full = {each.key.spelling() for each in further if each.points is None or each.points >= column.part.points}
        if full | {choice.key} >= set(choice.letters):
            codes.append(code)
    return codes

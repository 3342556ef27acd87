"""Count the students who gave each wrong answer, under the name that it has on all papers."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import attrs

from quizgen.grading.analysis.attempts import Attempt, Attempts
from quizgen.grading.rulings.reach import Reach
from quizgen.grading.wrong_answers import WrongAnswer, wrong_answers
from quizgen.model.answers import Answer, Matching, Multiple, Numeric, Ordering

_FEWEST_UNFORESEEN = 2  # one student's odd answer is no misconception


@attrs.frozen
class Misconception:
    """`reach` holds it as each paper has it, sat or not. `given` has each attempt that gave it, with the answer.

    `name` is empty for a wrong answer that the question did not foresee. For a missed tick it is the right option.
    """

    part: str
    name: str
    reach: Reach
    given: list[tuple[Attempt, WrongAnswer]]
    offered: int
    is_missed_tick: bool = False

    @property
    def chosen(self) -> int:
        return len(self.given)

    @property
    def given_on(self) -> list[str]:
        return [attempt.code for attempt, _ in self.given]


def misconceptions(part: Attempts, answers: Mapping[str, Answer], is_same_for_all: bool) -> list[Misconception]:
    """The commonest first. `answers` holds the part's answer on every paper of the exam, sat or not."""
    attempts = [attempt for attempt in part.all if attempt.mark.ruling != "credited"]
    offered = wrong_answers(answers)
    found = _tallied(part.name, attempts, offered, is_missed_tick=False)
    inside_out: dict[str, Answer] = {
        code: _inside_out(each) for code, each in answers.items() if isinstance(each, Multiple)
    }
    if inside_out:
        found += _tallied(part.name, attempts, wrong_answers(inside_out), is_missed_tick=True)
    if is_same_for_all:
        found += _unforeseen(part.name, attempts, offered)
    return sorted(found, key=lambda misconception: -misconception.chosen)


def _inside_out(answer: Multiple) -> Multiple:
    """With its right options as the wrong ones, to name them in the same way."""
    return attrs.evolve(answer, key="".join(letter for letter in answer.letters if letter not in answer.key))


def _tallied(
    part: str, attempts: list[Attempt], offered: Mapping[str, list[WrongAnswer]], is_missed_tick: bool
) -> list[Misconception]:
    givers = defaultdict(list)
    had_it: Counter[str] = Counter()
    for attempt in attempts:
        response = attempt.mark.response
        paper = offered[attempt.code]
        had_it.update({wrong.name for wrong in paper})
        if not response or _is_excused(attempt):
            continue
        given = {wrong.name: wrong for wrong in paper if wrong.is_given(response) != is_missed_tick}
        for name in sorted(given):
            givers[name].append((attempt, given[name]))
    return [
        Misconception(part, name, Reach.of([name], offered), pairs, had_it[name], is_missed_tick)
        for name, pairs in givers.items()
    ]


def _is_excused(attempt: Attempt) -> bool:
    """An answer that the instructor has since accepted is not wrong, and nor is one that only follows a mistake."""
    return attempt.mark.ruling in ("accepted_later", "followed")


def _unforeseen(part: str, attempts: list[Attempt], offered: Mapping[str, list[WrongAnswer]]) -> list[Misconception]:
    """Wrong numbers, orders and matchings that several students share. An instructor's own question names no slips."""
    givers: dict[object, list[tuple[Attempt, WrongAnswer]]] = defaultdict(list)
    for attempt in attempts:
        answer = attempt.column.answer
        response = attempt.mark.response
        if (
            not (response and isinstance(answer, Numeric | Ordering | Matching))
            or "_" in response
            or _is_excused(attempt)
        ):
            continue
        if answer.credit(response) == 1 or any(wrong.is_given(response) for wrong in offered[attempt.code]):
            continue
        if isinstance(answer, Numeric):
            number = attrs.evolve(answer, value=answer.read(response))
            givers[number.spelling()].append((attempt, WrongAnswer(number, "", has_reason=False)))
        else:
            letters = attrs.evolve(answer, key=answer.as_key(response))
            texts = tuple(answer.option(letter).text for letter in letters.key)  # the letters differ between papers
            givers[texts].append((attempt, WrongAnswer(letters, "", has_reason=False)))
    return [
        Misconception(part, "", Reach({attempt.code: [wrong] for attempt, wrong in pairs}), pairs, len(attempts))
        for pairs in givers.values()
        if len(pairs) >= _FEWEST_UNFORESEEN
    ]

"""Gather the statistics, misconceptions and comparisons of a sitting, each with a paper that shows it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import attrs

from quizgen.grading.analysis.attempts import Attempts, by_entry
from quizgen.grading.analysis.misconceptions import Misconception, misconceptions
from quizgen.grading.analysis.statistics import Item, cronbach_alpha, items
from quizgen.grading.analysis.wordings import WHOLE_EXAM, Comparison, compare_wordings
from quizgen.grading.identify import Register
from quizgen.grading.marking import Marker
from quizgen.model.answers import Answer, Criterion, Open
from quizgen.model.exam import Exam
from quizgen.model.results import Result

_MOST_TO_RETEACH = 6
_MOST_FOR_A_PART = 8
_WORTH_RETEACHING = 0.1  # of the class
_WEAK_QUESTION = 0.5  # of its points


@attrs.frozen
class PartFindings:
    """`criteria` counts the students to whom each item of a rubric applied. `blank` is those who did not answer."""

    item: Item
    blank: int
    misconceptions: Sequence[Misconception]
    comparisons: Sequence[Comparison]
    criteria: Counter[Criterion]
    rulings: Counter[str]

    @property
    def worth_listing(self) -> Sequence[Misconception]:
        return self.misconceptions[:_MOST_FOR_A_PART]

    @property
    def is_given_to_all(self) -> bool:
        return set(self.rulings) == {"credited"}

    @property
    def may_be_unfair(self) -> bool:
        return self.item.is_upside_down or any(comparison.differs for comparison in self.comparisons)

    @property
    def needs_a_look(self) -> bool:
        return self.item.flagged or self.may_be_unfair


@attrs.frozen
class QuestionFindings:
    """`sample` is the version code of the paper, in the exam's own language, that shows most of what went wrong."""

    number: int
    item: Item
    parts: Sequence[PartFindings]
    sample: str
    is_same_for_all: bool


@attrs.frozen
class Findings:
    results: Sequence[Result]
    reliability: float | None
    questions: Sequence[QuestionFindings]
    comparisons: Sequence[Comparison]

    @property
    def between_versions(self) -> Comparison | None:
        """Of the whole exam, where students shared a few versions."""
        return next((each for each in self.comparisons if each.part == WHOLE_EXAM), None)

    @property
    def to_check(self) -> list[tuple[QuestionFindings, PartFindings]]:
        """What may be unfair comes before what is only hard."""
        doubtful = [(question, part) for question in self.questions for part in question.parts if part.needs_a_look]
        return sorted(doubtful, key=lambda pair: not pair[1].may_be_unfair)

    @property
    def to_reteach(self) -> list[tuple[QuestionFindings, Misconception]]:
        """The commonest across the exam. A tie goes to the one that fewer papers offered."""
        fewest = max(2, _WORTH_RETEACHING * len(self.results))
        common = []
        for question in self.questions:
            # Where the key may be wrong, the commonest "wrong" answer must not be taught against.
            for part in (part for part in question.parts if not part.item.is_upside_down):
                common += [(question, each) for each in part.misconceptions if each.chosen >= fewest]
        common.sort(key=lambda pair: (-pair[1].chosen, pair[1].offered))
        return common[:_MOST_TO_RETEACH]

    @property
    def weakest(self) -> list[QuestionFindings]:
        weak = [question for question in self.questions if question.item.mean < _WEAK_QUESTION]
        weak = [question for question in weak if not question.item.is_upside_down]
        return sorted(weak, key=lambda question: question.item.mean)[:_MOST_TO_RETEACH]


def analyse(exam: Exam, results: Sequence[Result], marker: Marker) -> Findings:
    sitting = by_entry(results, marker.parts, exam.sheet.scoring.floor == "question")
    answers: dict[str, dict[str, Answer]] = defaultdict(dict)
    for code, columns in marker.parts.items():
        for column in columns:
            answers[column.item][code] = column.answer
    is_shared = {number: exam.slots[number - 1].is_same_for_all for number in sitting.parts}
    drawn = [part for number, parts in sitting.parts.items() if not is_shared[number] for part in parts]
    comparisons = compare_wordings(drawn, results)

    candidates = _candidates(results, marker.register)
    questions = []
    for (number, parts), item in zip(sitting.parts.items(), items(sitting), strict=True):
        found = []
        for part, its_item in zip(parts, item.parts, strict=True):
            wrong = misconceptions(part, answers[part.name], is_shared[number])
            compared = [each for each in comparisons if each.part == part.name]
            originals = _untranslated(answers[part.name], marker.register)
            found.append(_part_findings(part, its_item, wrong, compared, originals))
        questions.append(QuestionFindings(number, item, found, _sample(found, candidates), is_shared[number]))
    return Findings(results, cronbach_alpha(sitting.table), questions, comparisons)


def _part_findings(
    part: Attempts,
    item: Item,
    wrong: Sequence[Misconception],
    compared: Sequence[Comparison],
    originals: Mapping[Criterion, Criterion],
) -> PartFindings:
    marks = [attempt.mark for attempt in part.all]
    is_open = isinstance(part.all[0].column.answer, Open)
    blank = 0 if is_open else sum(not mark.response and mark.ruling != "credited" for mark in marks)
    criteria = Counter(originals.get(criterion, criterion) for mark in marks for criterion in mark.criteria)
    return PartFindings(item, blank, wrong, compared, criteria, Counter(mark.ruling for mark in marks))


def _untranslated(answers: Mapping[str, Answer], register: Register) -> dict[Criterion, Criterion]:
    """Each translated item of a printed rubric in the exam's own language, unless it differs between those papers."""
    by_language: dict[tuple[str, float], dict[str, set[Criterion]]] = defaultdict(lambda: defaultdict(set))
    for code, answer in answers.items():
        for criterion in answer.rubric if isinstance(answer, Open) else ():
            by_language[criterion.code, criterion.points][register.paper(code).seat.language].add(criterion)
    originals: dict[Criterion, Criterion] = {}
    for wordings in by_language.values():
        if len(wordings[""]) == 1:
            [original] = wordings[""]
            originals |= {criterion: original for criteria in wordings.values() for criterion in criteria}
    return originals


def _candidates(results: Sequence[Result], register: Register) -> list[str]:
    """The papers that may stand for a question. One in another language will do only if there is no other."""
    sat = [result.code for result in results]
    sat_in_own_language = [code for code in sat if not register.paper(code).seat.language]
    in_own_language = [listed.code for listed in register.papers.values() if not listed.seat.language]
    return sat_in_own_language or in_own_language or sat


def _sample(parts: Sequence[PartFindings], candidates: Sequence[str]) -> str:
    """A paper counts for each student whose wrong answer it offers, and for more if that answer was given on it."""
    worth: Counter[str] = Counter()
    for part in parts:
        for misconception in part.misconceptions:
            worth.update(dict.fromkeys(misconception.reach.answers, 2 * misconception.chosen))
            worth.update(dict.fromkeys(misconception.given_on, misconception.chosen))
    return max(candidates, key=lambda code: worth[code])

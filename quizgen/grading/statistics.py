"""Classical test statistics, by the exam's entries rather than by printed position."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np

from quizgen.model.answers import Answer, Choice, Multiple, Numeric
from quizgen.model.results import Column, Marked, Result
from quizgen.numerics.arrays import Floats

SMALLEST_CLASS = 20
_STRONG_SHARE = 0.27
_VARIANT_DETAIL = re.compile(r"-?\d+(\.\d+)?|\b[A-Z]\b")


@attrs.frozen
class Misconception:
    """`example` is its wording on one paper; other papers may have other numbers and letters in it."""

    example: str
    chosen: int
    offered: int


@attrs.frozen
class Item:
    """A question or a part. `mean` and `strong` are shares of its points; None means that it cannot be estimated."""

    name: str
    most: float
    mean: float
    discrimination: float | None
    strong: float | None
    flagged: bool
    misconceptions: Sequence[Misconception] = ()
    parts: Sequence["Item"] = ()


@attrs.frozen
class Analysis:
    percents: Floats
    reliability: float | None
    questions: Sequence[Item]


def analyse(results: Sequence[Result], parts: Mapping[str, list[Column]], floor_questions: bool) -> Analysis:
    answers: dict[int, dict[str, list[tuple[Answer, Marked]]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for column in parts[result.code]:
            if (mark := result.parts[column.name]).most:
                answers[int(re.sub(r"\D", "", column.item))][column.item].append((column.part.answer, mark))
    numbers = sorted(answers)
    earned = {name: np.array([m.points for _, m in each]) for n in numbers for name, each in answers[n].items()}
    table = np.column_stack([np.sum([earned[name] for name in answers[n]], axis=0) for n in numbers])
    table = np.maximum(table, 0) if floor_questions else table
    questions = []
    for number, scores in zip(numbers, table.T, strict=True):
        rest = table.sum(axis=1) - scores
        items = [
            attrs.evolve(_item(name, earned[name], each[0][1].most, rest), misconceptions=_misconceptions(each))
            for name, each in answers[number].items()
        ]
        whole = _item(str(number), scores, sum(item.most for item in items), rest)
        questions.append(attrs.evolve(whole, parts=items))
    return Analysis(np.array([result.percent for result in results]), _cronbach_alpha(table), questions)


def _varies(values: Floats) -> bool:
    return len(values) >= SMALLEST_CLASS and bool(np.ptp(values) > 1e-9)


def _cronbach_alpha(table: Floats) -> float | None:
    totals, count = table.sum(axis=1), table.shape[1]
    if count < 2 or not _varies(totals):
        return None
    return float(count / (count - 1) * (1 - table.var(axis=0).sum() / totals.var()))


def _item(name: str, scores: Floats, most: float, rest: Floats) -> Item:
    """Students are ranked by `rest`, their points on the other questions, so that an item cannot vouch for itself."""
    shares = scores / most
    if not _varies(rest):
        return Item(name, most, float(shares.mean()), None, None, False)
    low, high = np.quantile(rest, [_STRONG_SHARE, 1 - _STRONG_SHARE])
    weak, strong = float(shares[rest <= low].mean()), float(shares[rest >= high].mean())
    discrimination = float(np.corrcoef(scores, rest)[0, 1]) if _varies(scores) else None
    return Item(name, most, float(shares.mean()), discrimination, strong, strong < 0.5 or strong < weak - 0.1)


def _misconceptions(answers: Sequence[tuple[Answer, Marked]]) -> list[Misconception]:
    tallies: dict[str, Misconception] = {}
    for answer, mark in answers:
        on_this_paper: dict[str, tuple[str, bool]] = {}
        for why, chosen in _wrong_answers(answer, mark.response) if not mark.ruling else ():
            kind = _VARIANT_DETAIL.sub("", why)
            on_this_paper[kind] = why, chosen or on_this_paper.get(kind, ("", False))[1]
        for kind, (why, chosen) in on_this_paper.items():
            tally = tallies.get(kind, Misconception(why, 0, 0))
            tallies[kind] = Misconception(tally.example, tally.chosen + chosen, tally.offered + 1)
    return sorted((tally for tally in tallies.values() if tally.chosen), key=lambda tally: -tally.chosen)


def _wrong_answers(answer: Answer, response: str) -> Iterator[tuple[str, bool]]:
    """Each named wrong answer, and whether the response is that one."""
    if isinstance(answer, Choice | Multiple):
        for letter, option in zip(answer.letters, answer.options, strict=True):
            if letter not in answer.key:
                yield option.why or option.text, letter in response.upper()
    elif isinstance(answer, Numeric):
        for slip in answer.slips:
            yield slip.why, bool(response) and bool(attrs.evolve(answer, value=slip.value).credit(response))

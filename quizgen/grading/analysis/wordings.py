"""Did it matter which wording of a part a student got, or which of a few versions?"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import comb

import attrs
import numpy as np
from scipy.special import stdtrit

from quizgen.grading.analysis import significance
from quizgen.grading.analysis.attempts import Attempt, Attempts
from quizgen.grading.wrong_answers import without_values
from quizgen.model.results import Result
from quizgen.numerics.arrays import Floats
from quizgen.render.markdown import escape

WHOLE_EXAM = "exam"
SMALLEST_GROUP = 5
_MOST_VERSIONS = 12  # with more, a table under every part would bury the rest of the page
_MOST_WORDINGS = 6  # more texts than this differ in their data, and not in their words
_TABLE_ROW = re.compile(r"(?m)^\s*\|.*$")


@attrs.frozen
class Group:
    """`text` is Markdown from one of its papers. `earned` is the mean share of the points."""

    text: str
    students: int
    earned: float


@attrs.frozen
class Comparison:
    """`of` is "prompt", "stem" or "version". `groups` has the hardest first, and `p` is None if they are too small.

    `gap` is the share of the points between the hardest and the easiest that were tested, give or take `margin`.
    `p` is corrected for all of the exam's comparisons, and `p_alone` is not.
    """

    part: str
    of: str
    groups: Sequence[Group]
    p: float | None = None
    gap: float = 0.0
    margin: float = 0.0
    p_alone: float | None = None

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p <= significance.LEVEL


def compare_wordings(parts: Sequence[Attempts], results: Sequence[Result]) -> list[Comparison]:
    """For all of an exam's drawn parts at once, since each p-value is corrected for the number of tests."""
    comparisons = [comparison for part in parts for comparison in _comparisons(part)]
    codes = [result.code for result in results]
    if parts and len(set(codes)) > 1 and _are_shared(codes):
        shares = np.array([result.percent / 100 for result in results])
        comparisons.append(_compared(WHOLE_EXAM, "version", _numbered(codes), list(map(escape, codes)), shares, shares))
    p_values = iter(significance.corrected([each.p for each in comparisons if each.p is not None]))
    return [each if each.p is None else attrs.evolve(each, p=next(p_values), p_alone=each.p) for each in comparisons]


def _comparisons(part: Attempts) -> Iterator[Comparison]:
    counts = [attempt.mark.ruling != "credited" for attempt in part.all]
    attempts = [attempt for attempt, does_count in zip(part.all, counts, strict=True) if does_count]
    if not attempts:
        return
    shares = part.points[counts] / part.most
    codes = [attempt.code for attempt in attempts]
    has_shared_papers = _are_shared(codes)
    # On a shared paper the other questions are shared too, and an easy one would pass for ability.
    values = shares if has_shared_papers else significance.beyond_ability(shares, part.rest[counts])
    seen = []
    for of, labels, texts in _splits(attempts, has_shared_papers):
        groups = _numbered(labels)
        if len(set(groups)) > 1 and groups not in seen:
            seen.append(groups)
            yield _compared(part.name, of, groups, texts, shares, values)


def _are_shared(codes: Sequence[str]) -> bool:
    return max(Counter(codes).values()) >= SMALLEST_GROUP


def _numbered(labels: Sequence[str]) -> list[int]:
    """In the order of first appearance, so that the same split always gets the same numbers."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def _splits(attempts: Sequence[Attempt], has_shared_papers: bool) -> Iterator[tuple[str, list[str], list[str]]]:
    """Ways to split the class: what by, each student's group, and the text that stands for it."""
    codes = [attempt.code for attempt in attempts]
    most = min(_MOST_WORDINGS, len(set(codes)) - 1)
    prompts = [attempt.column.part.prompt for attempt in attempts]
    yield "prompt", _wordings(prompts, [_plain, without_values, _without_formulas], most), prompts
    stems = [attempt.column.stem for attempt in attempts]
    of_stems = _wordings(stems, [_without_formulas], most)
    yield "stem", of_stems, _own_sentences(stems, of_stems)
    if has_shared_papers and len(set(codes)) <= _MOST_VERSIONS:
        yield "version", codes, list(map(escape, codes))


def _wordings(texts: Sequence[str], masks: Sequence[Callable[[str], str]], most: int) -> list[str]:
    """A record holds filled-in texts, so drawn values are masked until only a few different ones remain."""
    for mask in masks:
        masked = list(map(mask, texts))
        if len(set(masked)) <= most:
            return masked
    return []


def _plain(text: str) -> str:
    return " ".join(text.split())


def _without_formulas(text: str) -> str:
    without_tables = _TABLE_ROW.sub("", text)
    return without_values(re.sub(r"\$\$[^$]*\$\$|\$[^$]*\$", "0", without_tables))


def _own_sentences(stems: Sequence[str], wordings: Sequence[str]) -> list[str]:
    """For each stem, its first sentence that not all wordings have."""
    examples = dict(zip(wordings, stems, strict=False))
    sentences = {wording: _sentences(stem) for wording, stem in examples.items()}
    having = Counter(masked for each in sentences.values() for masked in set(map(_without_formulas, each)))
    own = {}
    for wording, each in sentences.items():
        unshared = (sentence for sentence in each if having[_without_formulas(sentence)] < len(examples))
        own[wording] = next(unshared, "*The shortest stem*")
    return [own[wording] for wording in wordings]


def _sentences(stem: str) -> list[str]:
    prose = _plain(_TABLE_ROW.sub("", stem))
    return re.findall(r"(?:\$\$[^$]*\$\$|\$[^$]*\$|\.(?! )|[^.])+\.?", prose)


def _compared(
    part: str, of: str, numbers: list[int], texts: Sequence[str], shares: Floats, values: Floats
) -> Comparison:
    groups = np.array(numbers)
    sizes = np.bincount(groups)
    earned = np.bincount(groups, shares) / sizes
    listed = [Group(texts[numbers.index(n)].strip(), int(sizes[n]), float(earned[n])) for n in np.argsort(earned)]
    is_tested = sizes[groups] >= SMALLEST_GROUP
    _, tested = np.unique(groups[is_tested], return_inverse=True)
    if len(set(tested)) < 2:
        return Comparison(part, of, listed)
    values = values[is_tested] - values[is_tested].mean()
    sizes = np.bincount(tested)
    means = np.bincount(tested, values) / sizes
    deviation = np.std(values - means[tested], ddof=len(sizes))
    # The two groups were picked for being furthest apart, so the margin has to hold for all pairs at once.
    reach = stdtrit(len(values) - len(sizes), 1 - significance.LEVEL / 2 / comb(len(sizes), 2))
    margin = reach * deviation * np.sqrt(1 / sizes[means.argmin()] + 1 / sizes[means.argmax()])
    return Comparison(part, of, listed, significance.p_value(values, tested), float(np.ptp(means)), float(margin))

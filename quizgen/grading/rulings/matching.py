"""Find the papers that a ruling's words fit, and what its answer is on each."""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.errors import phrased
from quizgen.grading.rulings.decided import Target
from quizgen.grading.wrong_answers import has_words
from quizgen.model.answers import Choice, Closed, Numeric, Open, Unreadable
from quizgen.model.results import Column, part_in

# Version codes, each with a column of that paper.
Found = list[tuple[str, Column]]


def one_part(found: Found) -> Column:
    if len({column.item for _, column in found}) > 1:
        if len({part_in(column.item) for _, column in found}) == 1:
            raise Unreadable(f'this part is a table. Name one cell, as in "{found[0][1].item}"')
        raise Unreadable('this question has several parts. Name one, as in "2b"')
    return found[0][1]


def worded_with(words: str, found: Found) -> Found:
    """The prompt decides. Only if no prompt has the words are they looked for in the stem."""
    one_part(found)
    worded = [(code, column) for code, column in found if has_words(column.part.prompt, words)]
    worded = worded or [(code, column) for code, column in found if has_words(column.stem, words)]
    if not worded:
        fix = phrased("Copy a few from analysis.html", studio="Copy a few from the analysis")
        raise Unreadable(f"no paper asks it in these words. {fix}")
    if len(worded) == len(found):
        raise Unreadable("every paper has these words. Give some that only one wording has")
    return worded


def further_keys(typed: str, found: Sequence[tuple[str, Column]]) -> Iterator[tuple[Target, Closed]]:
    first = found[0][1].part
    same_for_all = all(column.part == first for _, column in found)
    matched = False
    for code, column in found:
        answer = column.answer
        if isinstance(answer, Open):
            fix = phrased("Change its points in the response file", studio="Change its points under Mark")
            raise Unreadable(f"this part is marked by hand. {fix}")
        if isinstance(answer, Choice) and (letter := _letter_of(typed, answer)):
            key: Closed = attrs.evolve(answer, key=letter)
        elif not same_for_all:
            continue
        elif isinstance(answer, Numeric):
            key = attrs.evolve(answer, value=answer.read(typed))
        else:
            key = attrs.evolve(answer, key=answer.as_key(typed))
        matched = True
        yield (code, column.name), key
    if not matched:
        fix = phrased(
            "Add a `version`, or give a single choice's text", studio="Name a paper, or give a single choice's text"
        )
        raise Unreadable(f"this part differs between papers. {fix}")


def _letter_of(text: str, choice: Choice) -> str:
    """Empty if no option reads so. A bare letter stands for something else on each paper."""
    texts = [option.text.casefold() for option in choice.options]
    if choice.bare or text.casefold() not in texts:
        return ""
    return choice.letters[texts.index(text.casefold())]

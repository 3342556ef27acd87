"""Headings that people write in place of those of the blank response file."""

import re
from collections.abc import Sequence

from quizgen.exam.notices import some
from quizgen.exam.people.headings import EMAIL, LOGIN, NATIONAL_NUMBER, RANKED_NUMBER, STUDENT_NUMBER
from quizgen.exam.people.sheet import squashed
from quizgen.model.results import question_in

# In the order in which a roster prefers them. A bare "Nr" is left out, since it may only count the rows.
_KINDS_OF_ID = [{*RANKED_NUMBER, *STUDENT_NUMBER}, set(NATIONAL_NUMBER), set(LOGIN), set(EMAIL)]
_CELL_WITHOUT_LETTER = re.compile(r"(\d+)\.(\d+)")


def id_columns(headings: Sequence[str]) -> list[int]:
    """Where a roster's headings for the best kind of ID stand."""
    names = list(map(squashed, headings))
    for kind in _KINDS_OF_ID:
        if found := [index for index, name in enumerate(names) if name in kind]:
            return found
    return []


def with_letter(heading: str, headings: Sequence[str], parts: Sequence[str]) -> str:
    """The "4a.1" for "4.1" where question 4 is one table, whose paper prints no (a). Any other heading stays."""
    match = _CELL_WITHOUT_LETTER.fullmatch(heading)
    if not match:
        return heading
    table = f"{match[1]}a."
    cell = table + match[2]
    is_one_table = all(name.startswith(table) for name in _parts_beside(heading, parts))
    may_have_lost_a_zero = f"{cell}0" in parts and f"{heading}0" not in headings  # a spreadsheet makes 4.10 into 4.1
    return cell if cell in parts and is_one_table and not may_have_lost_a_zero else heading


def names_instead(unknown: str, parts: Sequence[str]) -> str:
    """A sentence on what the parts of that question are called, if there is such a question."""
    names = _parts_beside(unknown, parts)
    return f"Question {question_in(unknown)} has {some(list(map(repr, names)))}." if names else ""


def _parts_beside(name: str, parts: Sequence[str]) -> list[str]:
    return [part for part in parts if question_in(part) == question_in(name)]

"""A rubric for an open part. Markers type codes, so a change of an item's points reaches everyone."""

import re
from functools import lru_cache

import attrs

from quizgen.exam.file.source import Place, Source
from quizgen.grading.rulings import schema
from quizgen.model.answers import Criterion, Unreadable
from quizgen.render.markdown import to_plain

_CODE = re.compile(r"[^\W\d_]\w*")
_BETWEEN_CODES = re.compile(r"[\s,;+]+")


@attrs.frozen
class Rubric:
    start: float
    criteria: tuple[Criterion, ...]

    def applied(self, cell: str) -> tuple[Criterion, ...]:
        """The items that a cell names, in the rubric's order."""
        codes = {criterion.code.casefold() for criterion in self.criteria}
        typed = [word for word in _BETWEEN_CODES.split(cell.casefold()) if word]
        if all(len(code) == 1 for code in codes):
            typed = list("".join(typed))  # as with ticks, "ac" is a and c
        if not typed or set(typed) - codes:
            listing = ", ".join(criterion.code for criterion in self.criteria)
            raise Unreadable(f"cannot read {cell[:30]!r}; give codes of the rubric ({listing}), or the points alone")
        if len(set(typed)) < len(typed):
            raise Unreadable(f"{cell[:30]!r} has a code twice, but an item counts once. Remove one, or give the points")
        return tuple(criterion for criterion in self.criteria if criterion.code.casefold() in typed)

    def in_words(self, criteria: tuple[Criterion, ...]) -> str:
        """For the history. Whoever marked in the studio has never seen the codes."""
        terms = [f"start {self.start:g}"] if self.start else []
        terms += [f"“{item_in_words(criterion)}” {criterion.points:+g}" for criterion in criteria]
        return f"rubric: {', '.join(terms)}"


@lru_cache(maxsize=256)  # a class shares a few items, and formulas are slow to set
def item_in_words(criterion: Criterion) -> str:
    return to_plain(criterion.comment) or criterion.code


def read_rubric(source: Source, place: Place, table: schema.Rubric, most: float) -> Rubric:
    seen = set()
    for index, item in enumerate(table.item):
        item_place = (*place, "item", index)
        if not _CODE.fullmatch(item.code):
            raise source.error(
                (*item_place, "code"), 'make it one word that starts with a letter, such as "a" or "r1".'
            )
        if item.code.casefold() in seen:
            raise source.error((*item_place, "code"), f"two items have the code {item.code!r}. Change one.")
        if abs(item.points) > most:
            raise source.error((*item_place, "points"), f"the whole part is worth {most:g}. Give at most that.")
        seen.add(item.code.casefold())
    if table.start == 0 and all(item.points <= 0 for item in table.item):
        raise source.error(place, f"no item adds points. To take them from full points, add start = {most:g}.")
    return Rubric(table.start, tuple(Criterion(item.code, item.points, item.comment) for item in table.item))

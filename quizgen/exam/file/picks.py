"""Resolve "pick n from these patterns", once for the whole exam."""

from collections.abc import Collection, Mapping, Sequence

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.draw import generator
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file.schema import QuestionTable
from quizgen.exam.file.source import Place, Source


@attrs.frozen
class Pick:
    candidates: list[QuestionType]
    count: int
    stream: tuple[int | str, ...]
    redraw: int
    recorded: Sequence[QuestionType] = ()

    def choose(self, taken: Collection[str], redraw: int) -> list[QuestionType]:
        """Each candidate has a priority of its own, so one more or one fewer hardly changes the result."""
        if self.recorded:
            return list(self.recorded)
        free = [candidate for candidate in self.candidates if candidate.id not in taken]
        if len(free) < self.count:
            on_the_exam = len(self.candidates) - len(free)
            used = f", and the exam already has {on_the_exam}" if on_the_exam else ""
            raise QuizgenError(
                phrased(
                    f"cannot pick {self.count}: the patterns and filters match {len(self.candidates)} types{used}. "
                    "Pick fewer or add patterns; to repeat a type, use type with count.",
                    studio=f"cannot pick {self.count}: there are {len(self.candidates)} to pick from{used}. "
                    "Pick fewer, or from more types. A pick never repeats one.",
                )
            )
        first = sorted(free, key=lambda candidate: generator(*self.stream, redraw, candidate.id).random())
        return [candidate for candidate in free if candidate in first[: self.count]]


def candidates(table: QuestionTable, matched: Sequence[QuestionType]) -> list[QuestionType]:
    """Those of the `matched` types that pass the entry's filters, and that allow the values of its options."""
    left = [
        found
        for found in matched
        if table.difficulty in (None, found.difficulty) and (found.text_only or not table.text_only)
    ]
    left = [found for found in left if found.has_sketch or not table.sketch]
    for name, value in (table.options or {}).items():
        having = [found for found in left if name in found.options]
        refusing = [found for found in having if value not in found.options[name].values]
        if len(refusing) < len(having):  # a value that no type allows is a mistake, which is reported later
            left = [found for found in left if found not in refusing]
    return left


def as_recorded(recorded_ids: Sequence[str], count: int, matched: Sequence[QuestionType]) -> list[QuestionType]:
    """The types that a built exam has in a pick's place, if it allows them. New types would change the choice."""
    by_id = {found.id: found for found in matched}
    found = [by_id[type_id] for type_id in recorded_ids[:count] if type_id in by_id]
    return found if len(found) == count else []


def resolve(source: Source, picks: Mapping[Place, Pick], named: Collection[str]) -> dict[Place, list[QuestionType]]:
    """No type is picked twice or duplicates a named one. Redraws come last, so that they move no other entry."""
    chosen: dict[Place, list[QuestionType]] = {}
    narrowest_first = sorted(picks, key=lambda place: len(picks[place].candidates))
    rounds = [(place, 0) for place in narrowest_first]
    rounds += [(place, picks[place].redraw) for place in narrowest_first if picks[place].redraw]
    for place, redraw in rounds:
        taken = {*named, *(found.id for other, types in chosen.items() if other != place for found in types)}
        with source.at(*place, "pick"):
            chosen[place] = picks[place].choose(taken, redraw)
    return chosen

"""Resolve "pick n from these patterns", once for the whole exam."""

from collections.abc import Collection, Mapping

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.draw import generator
from quizgen.engine.registry import Registry
from quizgen.errors import QuizgenError
from quizgen.exam.file.schema import QuestionTable
from quizgen.exam.file.source import Place, Source


@attrs.frozen
class Pick:
    candidates: list[QuestionType]
    count: int
    stream: tuple[int | str, ...]
    redraw: int

    def choose(self, taken: Collection[str], redraw: int) -> list[QuestionType]:
        """Each candidate has a priority of its own, so one more or one fewer hardly changes the result."""
        free = [candidate for candidate in self.candidates if candidate.id not in taken]
        if len(free) < self.count:
            used = f", and the exam already has {len(self.candidates) - len(free)}" * (len(free) < len(self.candidates))
            raise QuizgenError(
                f"cannot pick {self.count}: the patterns and filters match {len(self.candidates)} types{used}. "
                "Pick fewer or add patterns; to repeat a type, use type with count."
            )
        first = sorted(free, key=lambda candidate: generator(*self.stream, redraw, candidate.id).random())
        return [candidate for candidate in free if candidate in first[: self.count]]


def candidates(table: QuestionTable, registry: Registry) -> list[QuestionType]:
    return [
        found
        for found in registry.select(table.patterns)
        if table.difficulty in (None, found.difficulty) and (found.text_only or not table.text_only)
    ]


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

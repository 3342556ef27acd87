"""Read the variables and formulas of an instructor's own question, and try them out."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import attrs

from quizgen.engine.draw import generator
from quizgen.errors import QuizgenError
from quizgen.exam import own_numbers
from quizgen.exam.file.recipe_checks import Trial, notes_on, refuse_misprints
from quizgen.exam.file.schema import AnswerKeys, QuestionTable
from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.variables import variable_from
from quizgen.model.own import PartRecipe, Recipe, Variable
from quizgen.model.question import Question

TRIAL_ATTEMPTS = 1000
_TRIALS = 12

T = TypeVar("T")


@attrs.frozen
class RecipeReader:
    source: Source
    table: QuestionTable
    place: Place

    def recipe(self) -> Recipe:
        table = self.table
        variables: dict[str, Variable] = {}
        for name, written in table.variables.items():
            with self.source.at(*self.place, "variables", name):
                _check_name(name, variables)
                variables[_as_formulas_spell(name)] = variable_from(written)
        taken = list(variables)
        for name in table.derived:
            with self.source.at(*self.place, "derived", name):
                _check_name(name, taken)
            taken.append(name)
        parts = []
        for index, keys in enumerate(self.answers):
            parts.append(self._part(keys, index, taken))
            taken += [keys.name] if keys.name else []
        derived = {_as_formulas_spell(name): formula for name, formula in table.derived.items()}
        return Recipe(variables, derived, tuple(table.require), tuple(parts))

    @property
    def answers(self) -> Sequence[AnswerKeys]:
        return self.table.part or [self.table]

    def sample(self, recipe: Recipe) -> tuple[dict[str, Any], list[Any]]:
        """Values with which the texts can be proofread, and what each part's formula gives."""
        rng = generator("sample")

        def attempt() -> tuple[dict[str, Any], list[Any]]:
            values = own_numbers.values_of(recipe, rng)
            return values, own_numbers.results_of(recipe, values)

        return self._tried(attempt, recipe)

    def trials(self, template: Question, recipe: Recipe) -> list[Question]:
        """Enough to be sure that every paper will get one."""
        rng = generator("trials")

        def attempt() -> Trial:
            values = own_numbers.values_of(recipe, rng)
            return Trial(values, own_numbers.question_from(template, recipe, values))

        trials = [self._tried(attempt, recipe) for _ in range(_TRIALS if recipe.variables else 1)]
        if recipe.variables:
            with self._blaming(has_variables=True):
                refuse_misprints(template, recipe, trials)
        for place, note in notes_on(template, recipe, trials):
            self.source.note(self._within(place), note)
        return [trial.question for trial in trials]

    def _part(self, keys: AnswerKeys, index: int, taken: Sequence[str]) -> PartRecipe:
        if keys.name:
            with self.source.at(*self._within(("part", index, "name"))):
                _check_name(keys.name, taken)
        # A named part with a fixed answer can be followed from too.
        is_fixed_number = keys.kind in ("numeric", "table") and keys.answer is not None
        formula = keys.formula
        if not formula and is_fixed_number and (keys.name or keys.slips):
            formula = str(keys.answer)
        return PartRecipe(formula, _as_formulas_spell(keys.name), dict(keys.slips))

    def _tried(self, attempt: Callable[[], T], recipe: Recipe) -> T:
        with self._blaming(has_variables=bool(recipe.variables)):
            return own_numbers.retried(attempt, TRIAL_ATTEMPTS if recipe.variables else 1)

    @contextmanager
    def _blaming(self, has_variables: bool) -> Iterator[None]:
        try:
            yield
        except own_numbers.Fault as fault:
            message = str(fault)
            if fault.is_chance and has_variables:
                message = (
                    f"none of {TRIAL_ATTEMPTS:,} draws gave a question, mostly because {message}. "
                    "Change that, or the ranges of the variables."
                )
            elif fault.is_chance:
                message += "."
            raise self.source.error(self._within(fault.place), message) from fault

    def _within(self, place: Place) -> Place:
        """A question of one part has that part's keys as its own."""
        if place[0] == "part" and not self.table.part:
            return (*self.place, *place[2:])
        return (*self.place, *place)


def _as_formulas_spell(name: str) -> str:
    """Python's parser reads the keyboard's µ as the Greek letter."""
    return unicodedata.normalize("NFKC", name)


def _check_name(name: str, taken: Iterable[str]) -> None:
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        raise QuizgenError(f"{name!r} cannot be a name. Use letters, digits and _, and start with a letter.")
    if keyword.iskeyword(name) or name == "answer":
        raise QuizgenError(f"{name!r} has a meaning of its own here. Choose another name, such as {name}_.")
    if _as_formulas_spell(name) in map(_as_formulas_spell, taken):
        raise QuizgenError(f"two values are called {name!r}. Rename one.")

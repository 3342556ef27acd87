"""A question type: a sampler with its wording, its options and its verifier."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs
import numpy as np

from quizgen.engine.draw import pick
from quizgen.engine.explore import Slider
from quizgen.engine.parts import Ask
from quizgen.engine.verify import Findings, Shown
from quizgen.errors import QuizgenError, suggestion
from quizgen.model.figure import Figure
from quizgen.model.question import OptionValue

AS_CHOICE = "numeric_as_choice"
TYPE_ID = re.compile(r"[a-z][a-z0-9-]*\.[a-z][a-z0-9-]*")

Style = Literal["figure", "calculation", "concept"]
Difficulty = Literal["easy", "medium", "hard"]
Verifier = Callable[[Shown], Findings]


@attrs.frozen
class Draft:
    """What a sampler returns. `given` is printed and reaches the verifier; `work` is for the solution."""

    parts: Sequence[Ask]
    figure: Figure | None = None
    given: Mapping[str, Any] = attrs.field(factory=dict)
    work: Mapping[str, Any] = attrs.field(factory=dict)
    explore: Sequence[Slider] = ()


@attrs.frozen
class TypeOption:
    """An instructor's setting. One without a default is drawn once for each exam entry."""

    values: tuple[OptionValue, ...]
    default: OptionValue | None = None


@attrs.define(eq=False)
class QuestionType:
    id: str
    title: str
    sampler: Callable[..., Draft]
    stem: str
    solution: str
    hint: str
    style: Style
    difficulty: Difficulty
    minutes: float
    text_only: bool
    options: dict[str, TypeOption]
    solve: Verifier | None = None

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def file(self) -> str:
        return inspect.getfile(self.sampler)

    def summary(self) -> dict[str, Any]:
        """The type as `quizgen list --json` gives it."""
        facts = ("id", "topic", "title", "style", "difficulty", "minutes", "text_only")
        options = {name: attrs.asdict(option) for name, option in self.options.items()}
        return {name: getattr(self, name) for name in facts} | {"options": options}

    def verifier(self, solve: Verifier) -> Verifier:
        """Decorate the function that answers this type from what a student sees."""
        self.solve = solve
        return solve

    def settle(self, chosen: Mapping[str, OptionValue], rng: np.random.Generator) -> dict[str, OptionValue]:
        """A value for every option: the one chosen, else its default, else one drawn."""
        allowed = self.options | {AS_CHOICE: TypeOption((False, True))}
        for name, value in chosen.items():
            if name not in allowed:
                raise QuizgenError(f"{self.id} has no option {name!r}. {suggestion(name, allowed)}")
            if repr(value) not in map(repr, allowed[name].values):
                values = ", ".join(map(repr, allowed[name].values))
                raise QuizgenError(f"{self.id}: {name} cannot be {value!r}. Choose from {values}.")
        # Drawn even where chosen, so that setting one option leaves the others as they were.
        drawn = {name: pick(rng, option.values) for name, option in self.options.items()}
        defaults = {name: option.default for name, option in self.options.items() if option.default is not None}
        return drawn | defaults | dict(chosen)


def question_type(
    id: str,
    *,
    title: str,
    stem: str,
    solution: str = "",
    hint: str = "",
    style: Style = "figure",
    difficulty: Difficulty = "medium",
    minutes: float = 3,
    text_only: bool = False,
) -> Callable[[Callable[..., Draft]], QuestionType]:
    """Turn `sampler(draw, *, options...)` into a question type. Each option is a `Literal` or a `bool`."""
    if not TYPE_ID.fullmatch(id):
        raise ValueError(f"{id!r} is no type id; write it like 'topic.short-name'")
    if style not in get_args(Style) or difficulty not in get_args(Difficulty):
        raise ValueError(f"style is one of {get_args(Style)} and difficulty one of {get_args(Difficulty)}")

    def decorate(sampler: Callable[..., Draft]) -> QuestionType:
        options = _options_of(sampler)
        return QuestionType(id, title, sampler, stem, solution, hint, style, difficulty, minutes, text_only, options)

    return decorate


def _options_of(sampler: Callable[..., Draft]) -> dict[str, TypeOption]:
    hints = get_type_hints(sampler)
    options = {}
    for name, parameter in list(inspect.signature(sampler).parameters.items())[1:]:
        hint = hints.get(name)
        if hint is not bool and get_origin(hint) is not Literal:
            raise ValueError(f"annotate the option {name!r} with Literal[...] or bool, so that it can be audited")
        default = None if parameter.default is parameter.empty else parameter.default
        options[name] = TypeOption(values := get_args(hint) or (False, True), default)
        if not all(isinstance(value, OptionValue) for value in values) or default not in (None, *values):
            raise ValueError(f"the option {name!r} must list texts or numbers, its default among them")
    return options

"""A question type: a sampler with its wording, its options and its verifier."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, EnumType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs
import numpy as np

from quizgen.engine.by_hand import Sketch
from quizgen.engine.draw import pick
from quizgen.engine.explore import Slider
from quizgen.engine.listing import BUILT_IN
from quizgen.engine.lookup import ORIGINAL
from quizgen.engine.messages import Messages, by_id
from quizgen.engine.own_data import DataKind
from quizgen.engine.parts import Ask
from quizgen.engine.tex_letters import is_letter
from quizgen.engine.verify import Findings, Shown
from quizgen.errors import QuizgenError, phrased, suggestion
from quizgen.model.figure import Figure
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest

AS_CHOICE = "numeric_as_choice"
CLOSED_BOOK = "closed_book"
JUSTIFY = "justify"
SKETCH = "sketch"
COMMON_OPTIONS = (AS_CHOICE, CLOSED_BOOK, JUSTIFY, SKETCH)
# Conventions that are newer than the first records. They are settled only if chosen, so old seeds keep their exams.
_IMPLIED = {"rbf"}
# How often an entry that names no form gets one of the type's deeper forms.
DEEP_SHARE = 0.9
TYPE_ID = re.compile(r"[a-z][a-z0-9-]*\.[a-z][a-z0-9-]*")

Style = Literal["figure", "calculation", "concept"]
Difficulty = Literal["easy", "medium", "hard"]
Verifier = Callable[[Shown], Findings]


@attrs.frozen
class Draft:
    """What a sampler returns. `given` is printed and reaches the verifier; `work` is for the solution.

    `stem`, `solution` and `hint` stand in for the type's own, in a form that has others.
    `sketch` is called only for an entry that asks for one.
    """

    parts: Sequence[Ask]
    figure: Figure | None = None
    given: Mapping[str, Any] = attrs.field(factory=dict)
    work: Mapping[str, Any] = attrs.field(factory=dict)
    explore: Sequence[Slider] = ()
    stem: str = attrs.field(default="", kw_only=True)
    solution: str = attrs.field(default="", kw_only=True)
    hint: str = attrs.field(default="", kw_only=True)
    sketch: Callable[[], Sketch] | None = attrs.field(default=None, kw_only=True)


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
    text: Messages | None = None
    deep: tuple[str, ...] = ()
    # The options whose values reach the sampler as members of an enumeration.
    conventions: dict[str, type[Enum]] = attrs.field(factory=dict)
    data: DataKind | None = None
    data_forms: tuple[str, ...] = ()
    fallbacks: dict[str, str] = attrs.field(factory=dict)

    @property
    def has_sketch(self) -> bool:
        return self.text is not None and SKETCH in self.text and isinstance(self.text[SKETCH], Messages)

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def file(self) -> str:
        return inspect.getfile(self.sampler)

    @property
    def is_built_in(self) -> bool:
        return self.sampler.__module__.startswith(f"{BUILT_IN}.")

    @property
    def edition(self) -> str:
        """Changes with the type's own messages."""
        templates = {id: message.template for id, message in by_id(self.text).items()} if self.text else None
        return digest(templates).hex()[:12] if templates else ""

    def adds(self, part: str, options: Mapping[str, OptionValue]) -> bool:
        """Whether they ask for this hand-marked part. A type may have an option of its own with that name."""
        return bool(options.get(part)) and part not in self.options

    def arguments(self, options: Mapping[str, OptionValue]) -> dict[str, Any]:
        """The sampler's keywords."""
        values: dict[str, Any] = {name: options.get(name, option.default) for name, option in self.options.items()}
        return values | {name: convention(values[name]) for name, convention in self.conventions.items()}

    def summary(self) -> dict[str, Any]:
        """The type as `quizgen list --json` gives it."""
        facts = ("id", "topic", "title", "style", "difficulty", "minutes", "text_only")
        options = {name: attrs.asdict(option) for name, option in self.options.items()}
        offers = {"options": options, "deep": self.deep, "sketch": self.has_sketch, "data": self.data}
        return {name: getattr(self, name) for name in facts} | offers

    def verifier(self, solve: Verifier) -> Verifier:
        """Decorate the function that answers this type from what a student sees."""
        self.solve = solve
        return solve

    def settle(
        self, chosen: Mapping[str, OptionValue], rng: np.random.Generator, deep_share: float = DEEP_SHARE
    ) -> dict[str, OptionValue]:
        """A value for every option: the one chosen, else its default, else one drawn."""
        allowed = dict.fromkeys(COMMON_OPTIONS, TypeOption((False, True))) | self.options
        if chosen.get(SKETCH) and SKETCH not in self.options and not self.has_sketch:
            fix = phrased("`quizgen list` marks the types that do.", studio="Choose another type.")
            raise QuizgenError(f"{self.id} offers no sketch. {fix}")
        for name, value in chosen.items():
            if name not in allowed:
                raise QuizgenError(f"{self.id} has no option {name!r}. {suggestion(name, allowed)}")
            if repr(value) not in map(repr, allowed[name].values):
                values = ", ".join(map(repr, allowed[name].values))
                raise QuizgenError(f"{self.id}: {name} cannot be {value!r}. Choose from {values}.")
        implied = _IMPLIED.intersection(self.conventions)
        settled = {name: option for name, option in self.options.items() if name not in implied}
        # Drawn even where chosen, so that setting one option leaves the others as they were.
        drawn = {name: pick(rng, option.values) for name, option in settled.items()}
        if self.deep:
            basic = [form for form in self.options["ask"].values if form not in self.deep]
            drawn["ask"] = pick(rng, self.deep if rng.random() < deep_share else basic)
        defaults = {name: option.default for name, option in settled.items() if option.default is not None}
        return drawn | defaults | dict(chosen)


def question_type(
    id: str,
    text: Messages | None = None,
    *,
    title: str = "",
    stem: str = "",
    solution: str = "",
    hint: str = "",
    style: Style = "figure",
    difficulty: Difficulty = "medium",
    minutes: float = 3,
    text_only: bool = False,
    deep: Sequence[str] = (),
    data: DataKind | None = None,
    data_forms: Sequence[str] = (),
    fallbacks: Mapping[str, str] | None = None,
) -> Callable[[Callable[..., Draft]], QuestionType]:
    """Turn `sampler(draw, *, options...)` into a question type. Each option is a `Literal`, a `bool` or a convention.

    `text` has the title, stem, solution and hint under those names. `deep` lists the deeper values of the option `ask`.
    `data` says what it can take from a course's own table, and `data_forms` in which forms, if not in all.
    `fallbacks` maps a letter of its formulas to the one that it prints instead if a course's notation needs it.
    """
    if text is not None:
        title = ORIGINAL.fill(text.title)
        stem, solution, hint = (text.get(name, "") for name in ("stem", "solution", "hint"))
    elif not title:
        raise ValueError("give the type its messages, as in question_type(id, TEXT)")
    if not TYPE_ID.fullmatch(id):
        raise ValueError(f"{id!r} is no type id; write it like 'topic.short-name'")
    if style not in get_args(Style) or difficulty not in get_args(Difficulty):
        raise ValueError(f"style is one of {get_args(Style)} and difficulty one of {get_args(Difficulty)}")
    fallbacks = dict(fallbacks or {})
    if not all(map(is_letter, [*fallbacks, *fallbacks.values()])) or len(set(fallbacks.values())) < len(fallbacks):
        raise ValueError(r'fallbacks gives each letter another one of its own, as in {"p": "q", r"\beta": r"\omega"}')

    def decorate(sampler: Callable[..., Draft]) -> QuestionType:
        options = _options_of(sampler)
        if deep and not ("ask" in options and set(deep) < set(options["ask"].values)):
            raise ValueError("deep must list some of the values of the option ask, but not all")
        if data not in (None, *get_args(DataKind)):
            raise ValueError(f"data is one of {get_args(DataKind)}")
        if data_forms and not (data and "ask" in options and set(data_forms) <= set(options["ask"].values)):
            raise ValueError("data_forms goes with data, and lists values of the option ask")
        conventions = {name: hint for name, hint in get_type_hints(sampler).items() if _is_convention(hint)}
        facts = style, difficulty, minutes, text_only
        return QuestionType(
            id,
            title,
            sampler,
            stem,
            solution,
            hint,
            *facts,
            options,
            text=text,
            deep=tuple(deep),
            conventions=conventions,
            data=data,
            data_forms=tuple(data_forms),
            fallbacks=fallbacks,
        )

    return decorate


def _is_convention(hint: object) -> bool:
    return isinstance(hint, EnumType)


def _options_of(sampler: Callable[..., Draft]) -> dict[str, TypeOption]:
    hints = get_type_hints(sampler)
    options = {}
    for name, parameter in list(inspect.signature(sampler).parameters.items())[1:]:
        hint: Any = hints.get(name)
        default = None if parameter.default is parameter.empty else parameter.default
        if _is_convention(hint):
            values = tuple(member.value for member in hint)
            default = values[0] if default is None else hint(default).value
        elif hint is bool or get_origin(hint) is Literal:
            values = get_args(hint) or (False, True)
        else:
            raise ValueError(f"annotate the option {name!r} with Literal[...] or bool, so that it can be audited")
        options[name] = TypeOption(values, default)
        if not all(isinstance(value, OptionValue) for value in values) or default not in (None, *values):
            raise ValueError(f"the option {name!r} must list texts or numbers, its default among them")
    return options

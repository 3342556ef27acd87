"""Check a TOML file's tables against a model, and complain in words that its author knows."""

import datetime
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from quizgen.errors import suggestion
from quizgen.exam import limits
from quizgen.exam.file.complaints import about_value
from quizgen.exam.file.source import Place, Source

T = TypeVar("T", bound="Table")

_LISTS_OF_TABLES = ("question", "section", "part", "void", "accept", "slip", "adjust", "rubric", "item")
_MOVE_UP = "If it is meant for the whole exam, move it above the first [table]."


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, datetime.date | int | float) and not isinstance(value, bool) else value


Text = Annotated[str, BeforeValidator(_as_text), Field(max_length=limits.MAX_TEXT)]
ShortText = Annotated[str, BeforeValidator(_as_text), Field(max_length=300)]
Texts = Annotated[list[Text], BeforeValidator(as_list), Field(max_length=limits.MAX_QUESTIONS)]
# What other exam tools call a key.
_OTHER_TOOLS = {"choices": "options", "correct": "answer", "explanation": "solution", "marks": "points"}


class Misplaced(ValueError):
    """A complaint about one key of the table being checked."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class _Unknown(Misplaced):
    pass


class Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data  # pydantic will ask for a table
        known = []
        for name, field in cls.model_fields.items():
            aliases = field.validation_alias
            spellings = list(map(str, aliases.choices)) if isinstance(aliases, AliasChoices) else [field.alias or name]
            given = [key for key in spellings if key in data]
            if len(given) > 1:
                raise Misplaced(given[1], f"{given[1]!r} is another name for {given[0]!r}. Keep one of them.")
            known += spellings
        for key in data:
            if key not in known:
                meant = _OTHER_TOOLS.get(key, key)
                raise _Unknown(key, suggestion(meant if meant in known else key, known) or "Remove it.")
        return data

    def given(self) -> set[str]:
        return {type(self).model_fields[name].alias or name for name in self.model_fields_set}


def validated(source: Source, model: type[T], newest_format: int) -> T:
    data = source.parse()
    if isinstance(data.get("format"), int) and data["format"] > newest_format:
        raise source.error(("format",), "this file is for a newer quizgen. Upgrade quizgen to use it.")
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        raise source.error(*_complaint(errors.errors()[0], model)) from None


def _complaint(problem: Any, model: type[Table]) -> tuple[Place, str]:
    cause = problem.get("ctx", {}).get("error")
    place = problem["loc"]
    if isinstance(cause, _Unknown):
        fix = _MOVE_UP if cause.key in model.model_fields else str(cause)
        return (*place, cause.key), f"unknown key {cause.key!r}. {fix}"
    if isinstance(cause, Misplaced):
        return (*place, cause.key), str(cause)
    if cause is not None:
        return place, str(cause)
    if problem["type"] == "missing":
        return place[:-1], f"{place[-1]!r} is missing. Add it."
    if place[-1] in _LISTS_OF_TABLES and problem["type"] == "list_type":
        return place, f"write it with double brackets, as [[{place[-1]}]]."
    # TOML puts a key into whichever table stands above it.
    if len(place) == 2 and place[-1] in model.model_fields:
        return place, f"{about_value(problem)} {_MOVE_UP}"
    return place, about_value(problem)

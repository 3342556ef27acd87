"""What an exam file may say."""

import datetime
from typing import Annotated, Any, Literal, Self, TypeVar

import attrs
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from quizgen.errors import suggestion
from quizgen.exam import limits
from quizgen.exam.file.source import Source
from quizgen.model.labels import Labels

FORMAT = 1

T = TypeVar("T", bound="Table")


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, datetime.date | int | float) and not isinstance(value, bool) else value


Text = Annotated[str, BeforeValidator(_as_text), Field(max_length=limits.MAX_TEXT)]
Line = Annotated[str, BeforeValidator(_as_text), Field(max_length=300)]
Texts = Annotated[list[Text], BeforeValidator(_as_list), Field(max_length=limits.MAX_QUESTIONS)]
Points = Annotated[float, Field(gt=0, le=1000)]
Count = Annotated[int, Field(ge=1, le=limits.MAX_QUESTIONS)]
Level = Annotated[Literal["easy", "medium", "hard"], BeforeValidator(_lowered)]
Kind = Annotated[Literal["single", "multiple", "ordering", "matching", "numeric", "open"], BeforeValidator(_lowered)]


class Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                hint = suggestion(key, known)
                if key in ExamFile.model_fields and cls is not ExamFile:
                    hint = "If it is meant for the whole exam, move it above the first [table]."
                raise _Misplaced(key, f"unknown key {key!r}. {hint or 'Remove it.'}")
        return data

    def given(self) -> set[str]:
        return {type(self).model_fields[name].alias or name for name in self.model_fields_set}


class _Misplaced(ValueError):
    """A complaint about one key of the table being checked."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class ScoringTable(Table):
    rule: Annotated[Literal["partial", "all-or-nothing"], BeforeValidator(_lowered)] = "partial"
    penalty: Annotated[float, Field(ge=0, le=1)] = 0.0
    floor: Annotated[Literal["question", "exam"], BeforeValidator(_lowered)] = "question"


class ConventionsTable(Table):
    penalty: Literal["C", "C/M"] | None = None
    distance: Annotated[Literal["squared", "halved", "plain"] | None, BeforeValidator(_lowered)] = None
    divisor: Literal["M", "M-1"] | None = None
    labels: Literal["-1/+1", "0/1"] | None = None


class WordingTable(Table):
    stem: Text = ""
    parts: Texts = []
    solution: Text = ""


class AnswerKeys(Table):
    """The keys that describe one answer, in a [[part]] or directly in a one-part question."""

    kind: Kind | None = None
    options: Any = None
    answer: Any = None
    tolerance: Annotated[float, Field(ge=0)] | None = None
    decimals: Annotated[int, Field(ge=0, le=10)] | None = None
    unit: Line = ""
    ends: Annotated[list[Line], Field(min_length=2, max_length=2)] = ["", ""]
    lines: Annotated[int, Field(ge=1, le=100)] = 5
    points: Points | None = None
    solution: Text = ""


class PartTable(AnswerKeys):
    prompt: Text


_COMMON = {"points", "shuffle_options"}
_GENERATED = _COMMON | {"options", "redraw", "same_for_all"}
_ENTRY_KEYS = {
    "type": _GENERATED | {"type", "count", "wording"},
    "pick": _GENERATED | {"pick", "from", "difficulty", "text_only"},
    "text": _COMMON | {"text", "part", "minutes", "difficulty", *AnswerKeys.model_fields},
}


class QuestionTable(AnswerKeys):
    type: Annotated[str, BeforeValidator(_lowered)] = ""
    count: Count = 1
    wording: WordingTable = WordingTable()
    pick: Count | None = None
    patterns: Annotated[Texts, Field(alias="from")] = []
    text_only: bool = False
    difficulty: Level | None = None
    redraw: Annotated[int, Field(ge=0)] = 0
    same_for_all: bool = False
    shuffle_options: bool | None = None
    text: Text = ""
    part: Annotated[list[PartTable], Field(max_length=26)] = []
    minutes: Annotated[float, Field(ge=0, le=1000)] | None = None

    @model_validator(mode="after")
    def _one_sort(self) -> Self:
        sorts = sorted(self.given() & _ENTRY_KEYS.keys())
        if len(sorts) != 1:
            raise ValueError("a question needs exactly one of type (generated), pick (chosen) and text (your own).")
        if stray := sorted(self.given() - _ENTRY_KEYS[sorts[0]]):
            raise _Misplaced(stray[0], f"{stray[0]!r} does not go with {sorts[0]!r}. Remove it.")
        if sorts != ["text"] and not isinstance(self.options, dict | None):
            raise _Misplaced("options", 'write a type\'s options as a table, such as { ask = "largest" }.')
        return self


class SectionTable(Table):
    title: Line = ""
    instructions: Text = ""
    question: Annotated[list[QuestionTable], Field(min_length=1, max_length=limits.MAX_QUESTIONS)]


class ExamFile(Table):
    format: int = FORMAT
    title: Line = "Machine Learning Exam"
    course: Line = ""
    date: Line = ""
    duration: Line = ""
    instructions: Text = ""
    logo: Line = ""
    font: Line = ""
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(_lowered)] = "a4"
    language: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}(-\w+)*$")] = "en"
    seed: Annotated[int, Field(ge=0, le=limits.MAX_SEED)] | None = None
    shuffle_questions: bool = False
    shuffle_options: bool = True
    large_print: Any = False
    answer_sheet: bool = False
    id_digits: Annotated[int, Field(ge=1, le=limits.MAX_ID_DIGITS)] = 8
    type_folders: Texts = []
    scoring: ScoringTable = ScoringTable()
    conventions: ConventionsTable = ConventionsTable()
    labels: dict[str, Text] = {}
    question: Annotated[list[QuestionTable], Field(max_length=limits.MAX_QUESTIONS)] = []
    section: Annotated[list[SectionTable], Field(max_length=limits.MAX_QUESTIONS)] = []

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not self.question and not self.section:
            raise ValueError('it has no questions. Add [[question]] and, below it, type = "svm.order-c".')
        listed = isinstance(self.large_print, list) and all(isinstance(who, str | int) for who in self.large_print)
        if not (listed or isinstance(self.large_print, bool)):
            raise _Misplaced("large_print", 'write true, or a list of student IDs and copy numbers: ["004217", 3].')
        return self


def validate(source: Source) -> ExamFile:
    file = validated(source, ExamFile)
    known = attrs.fields_dict(Labels)
    for name in file.labels:
        if name not in known:
            raise source.error(("labels", name), f"unknown label {name!r}. {suggestion(name, known)}")
    return file


def validated(source: Source, model: type[T]) -> T:
    data = source.parse()
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise source.error(("format",), "this file is for a newer quizgen. Upgrade quizgen to use it.")
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        problem = errors.errors()[0]
        cause, place = problem.get("ctx", {}).get("error"), problem["loc"]
        if cause is not None:
            raise source.error((*place, cause.key) if isinstance(cause, _Misplaced) else place, str(cause)) from None
        if problem["type"] == "missing":
            raise source.error(place[:-1], f"{place[-1]!r} is missing. Add it.") from None
        raise source.error(
            place, f"{_plain_words(problem['msg'], place)}, not {str(problem['input'])[:40]!r}."
        ) from None


def _plain_words(message: str, place: tuple[str | int, ...]) -> str:
    if place[-1] in ("question", "section", "part", "void", "accept") and "valid list" in message:
        return f"write it with double brackets, as [[{place[-1]}]]"
    for jargon, plain in [
        ("Input should", "it should"),
        ("a valid string", "text in quotes"),
        ("a valid ", "a "),
        ("a integer", "a whole number"),
    ]:
        message = message.replace(jargon, plain)
    return (
        message.replace("a boolean", "true or false").partition(" or instance of")[0].replace("a dictionary", "a table")
    )

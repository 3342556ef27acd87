"""What an exam file may say."""

from string import ascii_lowercase
from typing import Annotated, Any, Literal, Self

import attrs
from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from quizgen.engine.translation.own import TAG, USUAL_FOLDER
from quizgen.errors import QuizgenError, suggestion
from quizgen.exam import limits
from quizgen.exam.file.complaints import about_value
from quizgen.exam.file.notation import NotationTable
from quizgen.exam.file.office import CoverTable, as_cover_table
from quizgen.exam.file.source import Source
from quizgen.exam.file.tables import Misplaced, ShortText, Table, Text, Texts, as_list, lowered, validated
from quizgen.model.labels import Labels

FORMAT = 1
MOST_DECIMALS = 10


def _as_share(value: Any) -> Any:
    return float(value) if isinstance(value, bool) else value


def _as_letters(value: Any) -> Any:
    listed = value if isinstance(value, list) else [value]
    letters = [str(each).strip(" ()").lower() for each in listed]
    if not all(letter in list(ascii_lowercase) for letter in letters):
        raise ValueError('list the letters of the parts, such as ["b", "d"].')
    return letters


def _as_data_table(value: Any) -> Any:
    if isinstance(value, str) and "." in value:
        raise ValueError(
            f'say which columns to use, as in {{ file = "{value[:60]}", features = ["x", "y"], target = "z" }}.'
        )
    return {"name": value} if isinstance(value, str) else value


def _one_or_each(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
    """A union's own complaints would name its branches."""
    try:
        return handler(value)
    except ValidationError as errors:
        of_the_branch = errors.errors()[-1 if isinstance(value, list) else 0]
        raise ValueError(about_value(of_the_branch)) from None


Language = Annotated[str, Field(pattern=TAG)]
Points = Annotated[float, Field(gt=0, le=1000)]
Formulas = Annotated[dict[str, Text], Field(max_length=limits.MAX_VARIABLES)]
Count = Annotated[int, Field(ge=1, le=limits.MAX_QUESTIONS)]
Level = Annotated[Literal["easy", "medium", "hard"], BeforeValidator(lowered)]
ClassLabels = Literal["-1/+1", "0/1"]
Kind = Annotated[
    Literal["single", "multiple", "ordering", "matching", "numeric", "table", "open"], BeforeValidator(lowered)
]


class ScoringTable(Table):
    rule: Annotated[Literal["partial", "all-or-nothing"], BeforeValidator(lowered)] = "partial"
    penalty: Annotated[float, Field(ge=0, le=1, validation_alias=AliasChoices("deduction", "penalty"))] = 0.0
    floor: Annotated[Literal["question", "exam"], BeforeValidator(lowered)] = "question"
    follow_through: Annotated[float | None, BeforeValidator(_as_share), Field(ge=0, le=1)] = None


class ConventionsTable(Table):
    penalty: Literal["C", "C/M"] | None = None
    distance: Annotated[Literal["squared", "halved", "plain"] | None, BeforeValidator(lowered)] = None
    divisor: Literal["M", "M-1"] | None = None
    rbf: Annotated[Literal["sigma", "gamma"] | None, BeforeValidator(lowered)] = None
    labels: Annotated[ClassLabels | None, Field(validation_alias=AliasChoices("class_labels", "labels"))] = None


def _with_dotted_keys(table: Any) -> Any:
    """Without quotes, TOML reads the id ladder.look as a table within a table."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": text for inner, text in _with_dotted_keys(value).items()}
        else:
            flat[key] = value
    return flat


class LmsTable(Table):
    mode: Annotated[Literal["exam", "practice"], BeforeValidator(lowered)] = "exam"
    time_limit: Annotated[int, Field(ge=0, le=limits.MAX_MINUTES)] | None = None


class WordingTable(Table):
    stem: Text = ""
    parts: Texts = []
    solution: Text = ""
    messages: Annotated[dict[str, Text], BeforeValidator(_with_dotted_keys)] = {}


class DataTable(Table):
    file: ShortText = ""
    name: ShortText = ""
    features: Annotated[Texts, Field(max_length=limits.MAX_VARIABLES)] = []
    target: ShortText = ""
    classes: Texts = []
    names: dict[str, ShortText] = {}


class AnswerKeys(Table):
    """The keys that describe one answer, in a [[part]] or directly in a one-part question."""

    kind: Kind | None = None
    options: Any = None
    answer: Any = None
    pin: Any = None
    tolerance: Annotated[float, Field(ge=0)] | None = None
    decimals: Annotated[int, Field(ge=0, le=MOST_DECIMALS)] | None = None
    unit: ShortText = ""
    ends: Annotated[list[ShortText], Field(min_length=2, max_length=2)] = ["", ""]
    lines: Annotated[int, Field(ge=1, le=100)] = 5
    formula: Text = ""
    name: ShortText = ""
    slips: Formulas = {}
    symbol: ShortText = ""
    rows: Texts = []
    columns: Texts = []
    solution: Text = ""


class PartTable(AnswerKeys):
    prompt: Text
    points: Points | None = None


_COMMON = {"points", "shuffle_options"}
_DRAWN = {"redraw", "same_for_all"}
_GENERATED = _COMMON | _DRAWN | {"options", "sketch", "justify"}
_ENTRY_KEYS = {
    "type": _GENERATED | {"type", "count", "wording", "drop", "data"},
    "pick": _GENERATED | {"pick", "from", "exclude", "difficulty", "text_only"},
    "text": _COMMON
    | _DRAWN
    | {"text", "part", "minutes", "difficulty", "variables", "derived", "require", *AnswerKeys.model_fields},
}


class QuestionTable(AnswerKeys):
    type: Annotated[str, BeforeValidator(lowered)] = ""
    count: Count = 1
    wording: WordingTable = WordingTable()
    pick: Count | None = None
    patterns: Annotated[Texts, Field(alias="from")] = []
    exclude: Texts = []
    text_only: bool = False
    difficulty: Level | None = None
    redraw: Annotated[int, Field(ge=0)] = 0
    same_for_all: bool = False
    shuffle_options: bool | None = None
    text: Text = ""
    part: Annotated[list[PartTable], Field(max_length=26)] = []
    minutes: Annotated[float, Field(ge=0, le=1000)] | None = None
    points: Annotated[Points | list[Points] | None, WrapValidator(_one_or_each)] = None
    drop: Annotated[list[str], BeforeValidator(_as_letters)] = []
    sketch: bool = False
    justify: bool = False
    data: Annotated[DataTable | None, BeforeValidator(_as_data_table)] = None
    variables: Annotated[dict[str, Any], Field(max_length=limits.MAX_VARIABLES)] = {}
    derived: Formulas = {}
    require: Annotated[Texts, Field(max_length=limits.MAX_VARIABLES)] = []

    @model_validator(mode="after")
    def _one_sort(self) -> Self:
        sorts = sorted(self.given() & _ENTRY_KEYS.keys())
        if len(sorts) != 1:
            raise ValueError("a question needs exactly one of type (generated), pick (chosen) and text (your own).")
        if stray := sorted(self.given() - _ENTRY_KEYS[sorts[0]]):
            raise Misplaced(stray[0], f"{stray[0]!r} does not go with {sorts[0]!r}. Remove it.")
        if sorts != ["text"] and not isinstance(self.options, dict | None):
            raise Misplaced("options", 'write a type\'s options as a table, such as { ask = "largest" }.')
        if sorts == ["text"] and not self.variables and (idle := sorted(self.given() & {*_DRAWN, "require"})):
            raise Misplaced(idle[0], f"{idle[0]!r} does not go with 'text' that has no variables. Remove it.")
        if sorts == ["pick"] and isinstance(self.points, list):
            raise Misplaced("points", "the types of a pick differ in their parts, so give one number.")
        return self


class SectionTable(Table):
    title: ShortText = ""
    instructions: Text = ""
    question: Annotated[list[QuestionTable], Field(min_length=1, max_length=limits.MAX_QUESTIONS)]


class ExamFile(Table):
    format: int = FORMAT
    title: ShortText = "Machine Learning Exam"
    course: ShortText = ""
    date: ShortText = ""
    duration: ShortText = ""
    instructions: Text = ""
    logo: ShortText = ""
    font: ShortText = ""
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(lowered)] = "a4"
    language: Language = "en"
    other_languages: Annotated[list[Language], BeforeValidator(as_list), Field(max_length=limits.MAX_LANGUAGES)] = []
    translations: ShortText = USUAL_FOLDER
    seed: Annotated[int, Field(ge=0, le=limits.MAX_SEED)] | None = None
    shuffle_questions: bool = False
    closed_book: bool = False
    shuffle_options: bool = True
    large_print: Any = False
    extra_time: Annotated[dict[str, Any], BeforeValidator(_with_dotted_keys)] = {}
    cover: Annotated[CoverTable | None, BeforeValidator(as_cover_table)] = None
    answer_sheet: bool = False
    id_digits: Annotated[int, Field(ge=1, le=limits.MAX_ID_DIGITS)] = 8
    type_folders: Texts = []
    scoring: ScoringTable = ScoringTable()
    conventions: ConventionsTable = ConventionsTable()
    notation: NotationTable = NotationTable()
    lms: LmsTable = LmsTable()
    labels: dict[str, Text] = {}
    question: Annotated[list[QuestionTable], Field(max_length=limits.MAX_QUESTIONS)] = []
    section: Annotated[list[SectionTable], Field(max_length=limits.MAX_QUESTIONS)] = []

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not self.question and not self.section:
            raise ValueError('it has no questions. Add [[question]] and, below it, type = "svm.order-c".')
        listed = isinstance(self.large_print, list) and all(isinstance(who, str | int) for who in self.large_print)
        if not (listed or isinstance(self.large_print, bool)):
            raise Misplaced("large_print", 'write true, or a list of student IDs and copy numbers: ["004217", 3].')
        return self


def validate(source: Source) -> ExamFile:
    file = validated(source, ExamFile, FORMAT)
    known = attrs.fields_dict(Labels).keys() - {"few_points"}  # it follows from one_point
    for name in file.labels:
        if name not in known:
            raise source.error(("labels", name), f"unknown label {name!r}. {suggestion(name, known)}")
    if file.labels.get("decimal_mark", ".") not in (".", ","):
        raise source.error(("labels", "decimal_mark"), 'write "." or ",".')
    with source.at("translations"):
        if "translations" in file.given() and not (source.path.parent / file.translations).is_dir():
            raise QuizgenError("there is no such folder. `quizgen translate` writes one.")
    return file

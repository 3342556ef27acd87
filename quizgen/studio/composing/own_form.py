"""An own question, as the editor's fields hold it and as the exam file does.

Only what was changed in a field is written, so other keys and the way in which they were spelt stay.
"""

import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
from werkzeug.datastructures import MultiDict

from quizgen.exam.file.schema import AnswerKeys, PartTable
from quizgen.exam.file.source import Place
from quizgen.studio.composing.controls import listed, number, typed
from quizgen.studio.composing.own_parts import ANSWER_FIELDS, PartFields, lines_of
from quizgen.studio.problems import FieldError
from quizgen.studio.toml_text import written

MOST_PARTS = 26
_GENERAL = ("text", "solution", "minutes", "difficulty", "variables", "derived", "require")
_ANSWER_KEYS = set(AnswerKeys.model_fields) - {"solution"}
EDITED_KEYS = {*_GENERAL, "part", *PartTable.model_fields} - {"slips"}
# The answer may name an option by its letter, so these change together.
_OPTIONS_AND_KEY = {"options", "answer", "pin"}
_ONLY_WITH_VARIABLES = ("same_for_all", "redraw")


@attrs.define
class OwnForm:
    text: str = ""
    solution: str = ""
    minutes: str = ""
    difficulty: str = ""
    variables: str = ""
    derived: str = ""
    require: str = ""
    parts: list[PartFields] = attrs.field(factory=lambda: [PartFields()])

    @classmethod
    def sent(cls, form: "MultiDict[str, str]") -> "OwnForm":
        parts = [PartFields.sent(form, f"{index}-") for index in range(MOST_PARTS) if f"{index}-kind" in form]
        return cls(**{name: typed(form.get(name, "")) for name in _GENERAL}, parts=parts or [PartFields()])

    @classmethod
    def of(cls, table: Mapping[str, Any], points: Sequence[float]) -> "OwnForm":
        """`points` are those that each part is printed with."""
        fields = {name: typed(str(table.get(name, ""))) for name in ("text", "solution", "minutes")}
        fields["difficulty"] = table.get("difficulty", "").strip().lower()
        fields["require"] = "\n".join(map(str, listed(table.get("require"))))
        for name in ("variables", "derived"):
            values = table.get(name, {}).items()
            fields[name] = "\n".join(
                f"{key} = {each if isinstance(each, str) else written(each)}" for key, each in values
            )
        parts = [PartFields.of(keys, index, points[index]) for index, keys in enumerate(_part_tables(table))]
        return cls(**fields, parts=parts)

    @property
    def has_parts(self) -> bool:
        return len(self.parts) > 1 or bool(self.parts[0].prompt or self.parts[0].solution)

    def table(self, old: Mapping[str, Any], before: "OwnForm") -> dict[str, Any]:
        """The entry for the exam file. `before` is how the form showed the `old` one."""
        if not self.text and not self.has_parts:
            raise FieldError("text", "Write the question.")
        general = {name: self._value(name) for name in _GENERAL if getattr(self, name) != getattr(before, name)}
        parts = [self._part(index, old, before) for index in range(len(self.parts))]
        table = {"text": ""} | {key: value for key, value in old.items() if key not in {*_ANSWER_KEYS, "part"}}
        table |= general
        table["text"] = table["text"] or ""  # it is the key that makes the entry an own question
        if self._weights() != before._weights() or self.has_parts != ("part" in old):
            points = [number(part.points or "1", f"{index}-points") for index, part in enumerate(self.parts)]
            table["points"] = None
            for keys, share in zip(parts if self.has_parts else [table], points, strict=True):
                keys["points"] = None if share == 1 else share
        if not self.variables:
            table |= dict.fromkeys(_ONLY_WITH_VARIABLES)
        if self.has_parts:
            return _without_blanks(table | {"part": list(map(_without_blanks, parts))})
        return _without_blanks(table | {key: value for key, value in parts[0].items() if key in _ANSWER_KEYS})

    def fields_by_place(self, place: Place) -> dict[Place, str]:
        """Where the loader's complaints about the entry at this place belong."""
        fields: dict[Place, str] = {place: "text", **{(*place, name): name for name in _GENERAL}}
        for index, part in enumerate(self.parts):
            names = {name: name for name in PartTable.model_fields if self.has_parts or name != "solution"}
            names["answer"] = names["slips"] = ANSWER_FIELDS.get(part.kind, "options")
            names |= {"options": "extra" if part.kind == "matching" else "options", "pin": "options", "ends": "first"}
            part_place = (*place, "part", index) if self.has_parts else place
            fields |= {(*part_place, key): f"{index}-{name}" for key, name in names.items()}
            fields.setdefault(part_place, f"{index}-prompt")
        return fields

    def _weights(self) -> list[tuple[str, str]]:
        return [(part.origin, part.points) for part in self.parts]

    def _value(self, name: str) -> Any:
        text: str = getattr(self, name)
        if not text:
            return None
        if name == "minutes":
            return number(text, name)
        if name in ("variables", "derived"):
            return _definitions(text, name)
        return lines_of(text) if name == "require" else text

    def _part(self, index: int, old: Mapping[str, Any], before: "OwnForm") -> dict[str, Any]:
        part = self.parts[index]
        new = part.file_keys(f"{index}-")
        earlier = next((each for each in before.parts if part.origin and each.origin == part.origin), None)
        if earlier is None:
            return new
        kept = _part_tables(old)[int(part.origin)]
        if earlier.kind != part.kind:
            return new | {"points": kept.get("points")}
        was = earlier.file_keys("")
        changed = {key for key in {*new, *was} if new.get(key) != was.get(key)}
        if changed & _OPTIONS_AND_KEY:
            changed |= {*_OPTIONS_AND_KEY, "decimals"}  # 0.50 sets its decimals
        return {"prompt": "", **kept} | {key: new.get(key) for key in {**new, **was} if key in changed}


def _part_tables(table: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return list(table.get("part") or [{key: value for key, value in table.items() if key in _ANSWER_KEYS}])


def _without_blanks(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _definitions(text: str, field: str) -> dict[str, Any]:
    """From lines of the form name = value."""
    definitions: dict[str, Any] = {}
    for line in lines_of(text):
        name, _, value = map(str.strip, line.partition("="))
        if not name or not value or name in definitions:
            raise FieldError(field, "Write each on its own line, with a name of its own: name = value")
        definitions[name] = value
        if field == "variables" and value.startswith(("[", "{")):
            try:
                definitions[name] = tomllib.loads(f"value = {value}")["value"]
            except (ValueError, RecursionError) as error:
                raise FieldError(field, f'Write the list for {name} like [1, 2, 5] or ["cat", "dog"].') from error
    return definitions

"""A control edits one key of the exam file. Each is a form of its own, so a mistake in one holds up no other."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs
import flask
from werkzeug.exceptions import NotFound

from quizgen.exam.file.source import Place
from quizgen.studio.catalogue.examples import Example
from quizgen.studio.problems import FieldError

Choice = tuple[Any, str]
Kind = Literal["text", "long", "points", "whole", "choice", "switch", "several"]
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})(?:[eE][+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


@attrs.frozen
class Control:
    """`value` is the file's, or what applies without one. A choice of None removes the key.

    The choices of "several" come under headings. `examples` say what each choice asks, by its value's spelling.
    """

    place: Place
    label: str
    kind: Kind
    value: Any = None
    help: str = ""
    placeholder: str = ""
    choices: list[Choice] = attrs.field(factory=list)
    groups: Mapping[str, list[Choice]] = attrs.field(factory=dict)
    examples: Mapping[str, Example] = attrs.field(factory=dict)

    @property
    def name(self) -> str:
        return ".".join(step for step in self.place if isinstance(step, str))

    @property
    def text(self) -> str:
        if self.kind == "points" and self.value is not None:
            return " + ".join(f"{points:g}" for points in listed(self.value))
        return "" if self.value is None else str(self.value)

    @property
    def offered(self) -> list[tuple[str, str, bool]]:
        """Each choice as the form spells it, its label, and whether it is chosen. An unusual value is among them."""
        matching = [value for value, _ in self.choices if _is_same(value, self.value)]
        choices = self.choices if matching else [*self.choices, (self.value, str(self.value))]
        return [(json.dumps(value), label, _is_same(value, self.value)) for value, label in choices]

    def submitted(self) -> Any:
        text = typed(flask.request.form.get(self.name, ""))
        match self.kind:
            case "switch":
                return bool(text)
            case "several":
                return flask.request.form.getlist(self.name) or None
            case "choice":
                if text not in [spelt for spelt, _, _ in self.offered]:
                    raise FieldError(self.name, "Choose one from the list.")
                return json.loads(text)
            case "points" if text:
                shares = [number(share, self.name) for share in text.split("+")]
                return shares if len(shares) > 1 else shares[0]
            case "whole" if text:
                return whole_number(text, self.name)
        return text or None


def sent_control(controls: Iterable[Control]) -> Control:
    for control in controls:
        if control.name == flask.request.form.get("control"):
            return control
    raise NotFound("That setting does not apply any more.")


def typed(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def number(text: str, field: str) -> int | float:
    """With a decimal point or a decimal comma."""
    text = text.strip().replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        raise FieldError(field, f"Write {text.replace(',', '')} or {text.replace(',', '.')}, whichever you mean.")
    spelt = text.replace(",", ".")
    if not _NUMBER.fullmatch(spelt):
        raise FieldError(field, "Write a number, such as 2 or 0.5.")
    return int(spelt) if spelt.lstrip("+-").isdigit() else float(spelt)


def whole_number(text: str, field: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise FieldError(field, "Write a whole number, such as 2.")
    return int(text)


def _is_same(first: Any, second: Any) -> bool:
    """The loader reads "A4" as "a4"."""
    if isinstance(first, str) and isinstance(second, str):
        return first.strip().casefold() == second.strip().casefold()
    return bool(first == second)

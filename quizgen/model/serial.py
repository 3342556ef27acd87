"""Model objects to JSON and back."""

import hashlib
from base64 import b64decode, b64encode
from operator import attrgetter
from typing import Any, TypeVar

import cattrs
import pydantic_core
from cattrs.strategies import configure_tagged_union, configure_union_passthrough

from quizgen.model.answers import Answer
from quizgen.model.marks import Mark
from quizgen.numerics.arrays import Floats

T = TypeVar("T")

# Defaults are written out, so that changing one later cannot change a stored exam.
_converter = cattrs.Converter(detailed_validation=False)
_converter.register_unstructure_hook_func(lambda kind: kind == Floats, lambda array: array.tolist())
_converter.register_structure_hook_func(lambda kind: kind == Floats, lambda rows, _: rows)
_converter.register_unstructure_hook(bytes, lambda data: b64encode(data).decode())
_converter.register_structure_hook(bytes, lambda text, _: b64decode(text))
configure_union_passthrough(str | int | bool | float | None, _converter)
configure_tagged_union(Mark, _converter, tag_name="mark", tag_generator=lambda kind: kind.__name__.lower())
configure_tagged_union(Answer, _converter, tag_name="kind", tag_generator=attrgetter("kind"))


def to_plain(value: object, kind: Any = None) -> Any:
    return _converter.unstructure(value, kind)


def from_plain(plain: Any, kind: type[T]) -> T:
    return _converter.structure(plain, kind)


def to_json(value: object) -> bytes:
    return pydantic_core.to_json(to_plain(value))  # several times as fast as json on a figure's numbers


def digest(*values: object) -> bytes:
    return hashlib.sha256(to_json(list(values))).digest()

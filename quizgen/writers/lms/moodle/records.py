"""The XML of a Moodle backup, which is database records nested in lists."""

from typing import Any

from lxml.builder import E

NULL = "$@NULL@$"
HTML = 1  # the format of a text field
# The release whose backups these files imitate, and its day. A fixed date keeps builds repeatable.
VERSION = 2024100700
RELEASE = "4.5"
DATE = 1728259200
# Ids need only agree with each other: a restore gives every record a new one.
QUIZ_ID = 1
QUIZ_CONTEXT = 3


def record(tag: str, ident: int | None = None, /, *lists: Any, **fields: object) -> Any:
    """Moodle's parser needs a record's plain fields to come before its lists."""
    attributes = {} if ident is None else {"id": str(ident)}
    plain = (E(name, _spelt(value)) for name, value in fields.items())
    return E(tag, attributes, *plain, *lists)


def _spelt(value: object) -> str:
    if value is None:
        return NULL
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return f"{value:.7f}"
    return str(value)

"""Cut the text of a TOML file into blocks, one for each header, each with the comment above it."""

import re
import tomllib

import attrs

_HEADER = re.compile(r"^[ \t]*\[.*\n", re.MULTILINE)
_FIRST_KEY = re.compile(r"""\s*(?:[\w-]+|"[^"]*"|'[^']*')\s*\.?""")


@attrs.define
class Block:
    """`above` has the blank lines and the comment above the header. The first block has only a body."""

    above: str
    header: str
    body: str

    @property
    def names(self) -> list[str]:
        names = []
        table = tomllib.loads(self.header)
        while isinstance(table, dict) and table:
            [(name, table)] = table.items()
            names.append(name)
        return names

    @property
    def is_list_item(self) -> bool:
        return self.header.lstrip().startswith("[[")

    def rename(self, dropped: int, added: list[str]) -> None:
        """Replace the first `dropped` names of the header by those `added`."""
        start = len(self.header) - len(self.header.lstrip(" \t["))
        rest = self.header[start:]
        for _ in range(dropped):
            rest = _FIRST_KEY.sub("", rest, count=1)
        self.header = self.header[:start] + "".join(f"{name}." for name in added) + rest


def blocks_of(text: str) -> list[Block]:
    blocks = [Block("", "", "")]
    start = 0
    for header in _HEADER.finditer(text):
        body = text[start : header.start()]
        if is_complete(body):  # or else the bracket stands within a text or a list
            blocks[-1].body, above = _without_lead_in(body)
            blocks.append(Block(above, header[0], ""))
            start = header.end()
    blocks[-1].body = text[start:]
    return blocks


def _without_lead_in(body: str) -> tuple[str, str]:
    """The body, and the blank lines and the comment at its end, which belong to the next table."""
    lines = re.findall(r".*\n", body)
    end = len(lines)
    while end and lines[end - 1].lstrip().startswith("#") and is_complete("".join(lines[: end - 1])):
        end -= 1
    while end and not lines[end - 1].strip():
        end -= 1
    return "".join(lines[:end]), "".join(lines[end:])


def is_complete(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True

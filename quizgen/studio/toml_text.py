"""Edit the text of a TOML file, and leave every line alone that the edit is not about.

tomlkit edits the values. It counts the comment above a table as the end of the table before, so moving tables with it
would part them from their comments. The text is therefore cut into blocks, one for each header.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from typing import Any

import tomlkit

from quizgen.exam.file.source import Place
from quizgen.studio.toml_blocks import Block, blocks_of, is_complete

_LISTS_OF_TABLES = ("question", "section", "part")


class TomlText:
    """A place is a path of keys and indices, such as ("section", 0, "question", 2, "points")."""

    def __init__(self, text: str) -> None:
        self._uses_crlf = text.count("\r\n") == text.count("\n") > 0
        text = text.replace("\r\n", "\n") if self._uses_crlf else text
        self._blocks = blocks_of(text if text.endswith("\n") or not text else f"{text}\n")

    @property
    def text(self) -> str:
        text = "".join(block.above + block.header + block.body for block in self._blocks)
        return text.replace("\n", "\r\n") if self._uses_crlf else text

    def get(self, place: Place, default: Any = None) -> Any:
        value: Any = tomllib.loads(self.text)
        try:
            for step in place:
                value = value[step]
        except (KeyError, IndexError, TypeError):
            return default
        return value

    def set(self, place: Place, value: Any) -> None:
        """None removes the key, and with it an inline table that it leaves empty."""
        old = self.get(place)
        if old == value and isinstance(old, bool) == isinstance(value, bool):
            return
        self._cut(place)
        if value is None and self.get(place) is None:
            return
        if len(place) > 1 and self.get(place[:1]) is None:
            self._add_table(str(place[0]))
        owners = [(where, block) for where, block in self._placed() if place[: len(where)] == where]
        where, block = max(owners, key=lambda owner: len(owner[0]))
        body = tomlkit.parse(block.body)
        _set_in(body, place[len(where) :], value)
        block.body = tomlkit.dumps(body)

    def update(self, place: Place, table: Mapping[str, Any]) -> None:
        """Make the table at this place equal to `table`, by changing only the keys that differ."""
        for key in {**self.get(place), **table}:
            if key in _LISTS_OF_TABLES and isinstance(table.get(key), list):
                self._update_list((*place, key), table[key])
            else:
                self.set((*place, key), table.get(key))

    def insert(self, place: Place, table: Mapping[str, Any]) -> None:
        """Into a list of tables; the place ends in the index that it gets."""
        self._unfold(place[:-1])
        self._paste(place, [Block("\n", f"[[{'.'.join(_names(place))}]]\n", "")])
        self.update(place, table)

    def remove(self, place: Place) -> None:
        """From a list of tables, with the comment above it."""
        self._unfold(place[:-1])
        self._cut(place)

    def move(self, place: Place, target: Place) -> None:
        """From one list of tables to the same or another. `target` is its place afterwards."""
        self._unfold(place[:-1])
        self._unfold(target[:-1])
        blocks = self._cut(place)
        if _names(place) != _names(target):
            for block in blocks:
                block.rename(len(_names(place)) - 1, _names(target)[:-1])
        self._paste(target, blocks)

    def _update_list(self, place: Place, tables: list[Mapping[str, Any]]) -> None:
        count = len(self.get(place, []))
        for index in reversed(range(len(tables), count)):
            self.remove((*place, index))
        for index, table in enumerate(tables):
            write = self.update if index < count else self.insert
            write((*place, index), table)

    def _placed(self) -> list[tuple[Place, Block]]:
        placed = []
        counts: Counter[Place] = Counter()
        for block in self._blocks:
            place: Place = ()
            names = block.names
            for depth, name in enumerate(names, start=1):
                place += (name,)
                if block.is_list_item and depth == len(names):
                    counts[place] += 1
                if counts[place]:
                    place += (counts[place] - 1,)
            placed.append((place, block))
        return placed

    def _positions(self, place: Place) -> list[int]:
        """Of the blocks at this place and within it."""
        return [index for index, (where, _) in enumerate(self._placed()) if where[: len(place)] == place]

    def _cut(self, place: Place) -> list[Block]:
        return [self._blocks.pop(index) for index in reversed(self._positions(place))][::-1]

    def _paste(self, place: Place, blocks: list[Block]) -> None:
        if displaced := self._positions(place):
            position = displaced[0]
        elif siblings := self._positions(place[:-1]):
            position = siblings[-1] + 1
        elif place == ("question", 0) and (sections := self._positions(("section",))):
            position = sections[0]
        else:
            position = self._positions(place[:-2])[-1] + 1
        self._blocks[position:position] = blocks

    def _add_table(self, name: str) -> None:
        entries = [*self._positions(("question",)), *self._positions(("section",))]
        self._blocks.insert(min(entries, default=len(self._blocks)), Block("\n", f"[{name}]\n", ""))

    def _unfold(self, place: Place) -> None:
        """Give each table of a list that is written in square brackets a header of its own."""
        if len(place) > 2:
            self._unfold(place[:-2])
        tables = self.get(place)
        if tables is not None and not self._positions(place):
            self.set(place, None)
            self._update_list(place, tables)


def written(value: Any) -> str:
    return str(_item(value).as_string())


def _names(place: Place) -> list[str]:
    return [step for step in place if isinstance(step, str)]


def _set_in(table: Any, place: Place, value: Any) -> None:
    key, *rest = place
    if rest and (isinstance(key, int) or key in table):
        _set_in(table[key], tuple(rest), value)
        if isinstance(key, str) and key in table and not table[key]:
            del table[key]
    elif value is None:
        del table[key]
    else:
        for step in reversed(rest):
            value = {step: value}
        table[key] = _item(value)


def _item(value: Any) -> Any:
    """As a person would write it: TeX in single quotes, and small tables in braces."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(inner) for key, inner in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    if isinstance(value, str) and re.search(r'[\\"\n]', value):
        quotes = "'''" if re.search("['\n]", value) else "'"
        literal = f"text = {quotes}{value}{quotes}"
        if is_complete(literal) and tomllib.loads(literal) == {"text": value}:
            return tomlkit.parse(literal).item("text")
    return tomlkit.item(value)

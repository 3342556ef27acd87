"""Set a Markdown table between three rules, without ever breaking a word or a number."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil

import attrs
from markdown_it.tree import SyntaxTreeNode

from quizgen.render.boxes import Box, column, indented, row, rule, space, widened

_CELL_PADDING = 6.0
_LEAST_PADDING = 3.0
_UNBROKEN_ROWS = 12
_UNBROKEN_HEIGHT = 300.0
_LEAST_SCALE = 0.8  # 8 pt
_SHARE_LEFT = {"text-align:center": 0.5, "text-align:right": 1.0}


@attrs.frozen
class _Column:
    """`natural` is its width without line breaks, and `least` that of its longest word."""

    cells: Sequence[SyntaxTreeNode]
    natural: float
    least: float

    @property
    def share_left(self) -> float:
        return _SHARE_LEFT.get(str(self.cells[0].attrs.get("style")), 0.0)


@attrs.frozen
class TableSetter:
    set_cell: Callable[[SyntaxTreeNode, float], Box]
    longest_word: Callable[[SyntaxTreeNode], float]
    text_size: float

    def lines(self, table: SyntaxTreeNode, width: float) -> list[Box]:
        """A table that is too wide even in smaller type is set as several, one below the other."""
        rows = [line.children for section in table.children for line in section.children]
        columns = [self._measured(cells, width) for cells in zip(*rows, strict=True)]
        scale = width / _least_width(columns)
        if scale >= _LEAST_SCALE:
            return self._set(columns, width)
        lines: list[Box] = []
        for group in _groups(columns, width):
            if lines:
                lines.append(space(height=self.text_size / 2))
            lines += self._set(group, width)
        return [attrs.evolve(line, squeeze=scale) for line in lines]

    def _measured(self, cells: Sequence[SyntaxTreeNode], width: float) -> _Column:
        natural = max(self.set_cell(cell, width).width for cell in cells)
        return _Column(cells, natural, min(natural, max(map(self.longest_word, cells))))

    def _set(self, columns: Sequence[_Column], width: float) -> list[Box]:
        spare = width - sum(each.least for each in columns)
        padding = max(_LEAST_PADDING, min(_CELL_PADDING, width / len(columns) / 8, spare / len(columns) / 2))
        widths = _narrowed(columns, width - 2 * padding * len(columns))
        total = sum(widths) + 2 * padding * len(columns)
        set_columns = []
        for each, limit in zip(columns, widths, strict=True):
            room = width if limit >= each.natural else limit + 0.01  # line breaking allows for wider spaces
            set_columns.append([widened(self.set_cell(cell, room), limit, each.share_left) for cell in each.cells])
        head, *body = (indented(row(cells, 2 * padding), padding) for cells in zip(*set_columns, strict=True))
        has_tall_cells = any(box.height > 2 * self.text_size for cells in set_columns for box in cells)
        body = [column([space(), line, space()], 2.0 if has_tall_cells else 0.0) for line in body]
        heading = column([rule(total, 0.8), head, rule(total, 0.4)], 1.2)
        lines = [column([heading, *body[:1]], 1.2), *body[1:]]
        lines[-1] = column([lines[-1], rule(total, 0.8), space()], 1.5)
        if len(lines) <= _UNBROKEN_ROWS and sum(line.height for line in lines) <= _UNBROKEN_HEIGHT:
            lines = [column(lines)]
        heading, first, *rest = (widened(widened(box, total), width, 0.5) for box in [heading, *lines])
        return [first, *(attrs.evolve(line, heading=heading) for line in rest)]


def _least_width(columns: Sequence[_Column]) -> float:
    return sum(each.least + 2 * _LEAST_PADDING for each in columns)


def _groups(columns: Sequence[_Column], width: float) -> Iterator[Sequence[_Column]]:
    """Equally many columns in each. Where there are several rows, the first column is repeated to name them."""
    names_the_rows = len(columns[0].cells) > 2 and columns[0].least < width / 3
    repeated = columns[:1] if names_the_rows else []
    others = columns[len(repeated) :]
    for count in range(2, len(others) + 2):
        size = ceil(len(others) / count)
        groups = [[*repeated, *others[start : start + size]] for start in range(0, len(others), size)]
        if size == 1 or max(map(_least_width, groups)) <= width:
            yield from groups
            return


def _narrowed(columns: Sequence[_Column], room: float) -> list[float]:
    """Narrow columns keep their width; the wide ones share what is left, down to their longest words."""

    def widths(cap: float) -> list[float]:
        return [max(each.least, min(each.natural, cap)) for each in columns]

    low = 0.0
    high = max(each.natural for each in columns)
    if sum(widths(high)) <= room:
        return widths(high)
    while high - low > 0.01:
        middle = (low + high) / 2
        if sum(widths(middle)) <= room:
            low = middle
        else:
            high = middle
    return widths(low)

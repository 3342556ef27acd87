"""A Markdown table as a tabular that fits its line. A very wide or long one continues below itself."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import attrs
from markdown_it.tree import SyntaxTreeNode

from quizgen.render.markdown import MATH
from quizgen.render.maths.formula import typeset
from quizgen.writers.latex.formulas import WIDER
from quizgen.writers.latex.source import environment, lines, paragraphs

if TYPE_CHECKING:
    from quizgen.writers.latex.prose import Prose

# In ems.
_PADDING = 1.1
_CHARACTER = 0.54
_IMAGE = 10.0
_LONGEST_WORD = 26  # characters; a longer one may be broken
_SAFE_SHARE = 0.85  # of the line, so that a table fits a narrower document too
_LEAST_SCALE = 0.8
_MOST_LINES = 30
_ALIGNMENTS = {"text-align:center": "c", "text-align:right": "r"}
_RAGGED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}


@attrs.frozen
class _Column:
    """`natural` is its width without line breaks, and `least` that of its longest word. Both include the padding."""

    cells: Sequence[SyntaxTreeNode]
    natural: float
    least: float

    @property
    def alignment(self) -> str:
        return _ALIGNMENTS.get(str(self.cells[0].attrs.get("style")), "l")


def tabular(table: SyntaxTreeNode, prose: "Prose") -> str:
    rows = [row.children for section in table.children for row in section.children]
    columns = [_measured(cells) for cells in zip(*rows, strict=True)]
    return paragraphs(*(block for group in _groups(columns, prose.room) for block in _set(group, prose)))


def width_of(node: SyntaxTreeNode) -> float:
    """Roughly, in ems, on one line."""
    return sum(_widths(node))


def _widths(node: SyntaxTreeNode) -> Iterator[float]:
    """Of each word, formula and image."""
    for each in node.walk():
        if each.type in MATH:
            yield typeset(each.content).width * WIDER
        elif each.type == "image":
            yield _IMAGE
        elif each.type in ("text", "code_inline"):
            yield from ((len(word) + 0.5) * _CHARACTER for word in each.content.split(" ") if word)


def _measured(cells: Sequence[SyntaxTreeNode]) -> _Column:
    natural = max(map(width_of, cells))
    longest = max((width for cell in cells for width in _widths(cell)), default=0.0)
    return _Column(cells, natural + _PADDING, min(longest, _LONGEST_WORD * _CHARACTER) + _PADDING)


def _groups(columns: Sequence[_Column], room: float) -> list[list[_Column]]:
    """The first column is repeated in each, to name the rows."""
    if sum(column.least for column in columns) * _LEAST_SCALE <= room:
        return [list(columns)]
    first, *others = columns
    groups = [[first]]
    for column in others:
        if len(groups[-1]) > 1 and sum(each.least for each in groups[-1]) + column.least > room:
            groups.append([first])
        groups[-1].append(column)
    return groups


def _set(columns: Sequence[_Column], prose: "Prose") -> Iterator[str]:
    widths = _narrowed(columns, prose.room)
    is_shrunk = sum(widths) > prose.room + 0.01
    has_images = any(node.type == "image" for column in columns for cell in column.cells for node in cell.walk())
    if sum(column.natural for column in columns) <= _SAFE_SHARE * prose.room and not has_images:
        layout = "".join(column.alignment for column in columns)
    else:
        prose.needs.packages.add("array")
        shares = (width / prose.room for width in widths)
        layout = " ".join(map(_wrapping, columns, shares))

    rows = []
    heights = []
    for cells in zip(*(column.cells for column in columns), strict=True):
        pairs = list(zip(cells, widths, strict=True))
        spelt = (attrs.evolve(prose, room=width - _PADDING + 0.01).within_line(cell) for cell, width in pairs)
        rows.append(" & ".join(spelt) + r" \\")
        heights.append(max(width_of(cell) // width + 1 for cell, width in pairs))
    for body in _pages(rows[1:], heights[1:]):
        # Without [b], half of it would hang below the line, and out of a solution's frame at the foot of a page.
        source = environment("tabular", lines(r"\hline", rows[0], r"\hline", *body, r"\hline"), f"[b]{{{layout}}}")
        if is_shrunk:
            prose.needs.packages.add("graphicx")
            source = lines(r"\resizebox{\linewidth}{!}{%", source + "}")
        yield environment("center", source)


def _wrapping(column: _Column, share: float) -> str:
    width = rf"\dimexpr{share - 0.0005:.3f}\linewidth-2\tabcolsep"
    return rf">{{{_RAGGED[column.alignment]}\arraybackslash}}p{{{width}}}"


def _narrowed(columns: Sequence[_Column], room: float) -> list[float]:
    """Each column gets its longest word, and a share of the rest by how much more it could use."""
    spare = max(0.0, room - sum(column.least for column in columns))
    wanted = sum(column.natural - column.least for column in columns)
    share = min(1.0, spare / wanted) if wanted else 0.0
    return [column.least + share * (column.natural - column.least) for column in columns]


def _pages(rows: Sequence[str], heights: Sequence[float]) -> Iterator[list[str]]:
    """A tabular cannot break across pages."""
    page: list[str] = []
    used = 0.0
    for row, height in zip(rows, heights, strict=True):
        if page and used + height > _MOST_LINES:
            yield page
            page = []
            used = 0.0
        page.append(row)
        used += height
    yield page

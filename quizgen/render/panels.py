"""Give a panel its axes and heading, and arrange a figure's panels and legend in rows."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

import attrs

from quizgen.model.figure import Figure, Panel, View
from quizgen.render import style
from quizgen.render.axes import axes_of
from quizgen.render.drawing import INK, MM, Drawing, Group, Item, Text, size_of
from quizgen.render.legend import legend_entries
from quizgen.render.maths.formula import label
from quizgen.render.painter import paint_marks

PANEL_GAP = 5 * MM
MIN_PANEL_GAP = 1.5 * MM
ROW_GAP = 2 * MM
LEGEND_GAP = 4.5 * MM
_HEADING_SIZE = 9.5
_HEADING_GAP = 6.0
_LEGEND_SIZE = 8.5


@attrs.frozen
class _SameMarks:
    """Equal for panels that share their very marks. It keeps `panel` alive, so those ids cannot be reused."""

    view: View
    ids: tuple[int, ...]
    panel: Panel = attrs.field(eq=False)


@lru_cache(maxsize=256)
def _painted(same: _SameMarks) -> tuple[Sequence[Item], Sequence[Item]]:
    """One painting serves a paper's handout, its solutions and its page."""
    return paint_marks(same.panel)


def draw_panel(panel: Panel) -> Drawing:
    width, height = size_of(panel.view)
    axes = axes_of(panel.view)
    under, over = _painted(_SameMarks(panel.view, tuple(map(id, panel.marks)), panel))
    plot = Group([*under, *axes.grid, *over], clip=(width, height))
    heading, top = _heading(panel, width, height)
    framed = Group([plot, *axes.frame, *heading], axes.left, axes.bottom)
    return Drawing(axes.left + width + 0.5, axes.bottom + top, [framed])


def _heading(panel: Panel, width: float, height: float) -> tuple[list[Text], float]:
    """Its letter, caption and note on one line above it, and the height that it reaches with them."""
    pieces = []
    if panel.label:
        pieces.append((label(panel.label, bold=True), _HEADING_SIZE + 1, INK))
    if panel.caption:
        pieces.append((label(panel.caption), _HEADING_SIZE, INK))
    if panel.note:
        pieces.append((label(panel.note), _HEADING_SIZE, style.ACCENT))
    if not pieces:
        return [], height + 0.5
    room = width - _HEADING_GAP * (len(pieces) - 1)
    shrink = min(1.0, room / sum(formula.width * size for formula, size, _ in pieces))
    baseline = height + max(4.0, *(formula.descent * size + 1.5 for formula, size, _ in pieces))
    texts = []
    x = 0.0
    for formula, size, colour in pieces:
        texts.append(Text(formula, x, baseline, size * shrink, colour))
        x += formula.width * size * shrink + _HEADING_GAP
    return texts, baseline + max(max(0.8, formula.ascent) * size for formula, size, _ in pieces)


def figure_rows(figure: Figure, width: float) -> list[Drawing]:
    """Rows of panels, then of legend entries, each at most `width` wide if a single panel allows it."""
    panels = [draw_panel(panel) for panel in figure.panels]
    rows = _even_rows(panels, width)
    is_given_and_options = len(panels) > 2 and len(figure.labelled()) == len(panels) - 1 and not figure.panels[0].label
    if is_given_and_options and len(options := _even_rows(panels[1:], width)) < len(rows):
        rows = [panels[:1], *options]  # at no cost in height, the options stay together
    gap = min(PANEL_GAP, _spare(rows, width))
    return [_side_by_side(row, gap) for row in rows] + _legend_rows(figure, width)


def _legend_rows(figure: Figure, width: float) -> list[Drawing]:
    legend: list[list[Drawing]] = []
    for swatch, text in legend_entries(figure):
        formula = label(text)
        caption = Text(formula, swatch.width + 3, 3.2, _LEGEND_SIZE)
        entry = Drawing(caption.x + formula.width * _LEGEND_SIZE, swatch.height, [*swatch.items, caption])
        if not legend or sum(other.width + LEGEND_GAP for other in legend[-1]) + entry.width > width:
            legend.append([])
        legend[-1].append(entry)
    return [_side_by_side(row, LEGEND_GAP) for row in legend]


def _even_rows(panels: list[Drawing], width: float) -> list[list[Drawing]]:
    for count in range(1, len(panels) + 1):
        columns = ceil(len(panels) / count)
        rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
        if _spare(rows, width) >= MIN_PANEL_GAP:
            break
    return rows


def _spare(rows: list[list[Drawing]], width: float) -> float:
    """The widest gap between panels that all rows have room for."""
    return min((width - sum(panel.width for panel in row)) / max(1, len(row) - 1) for row in rows)


def draw_figure(figure: Figure, width: float = 174 * MM) -> Drawing:
    rows = figure_rows(figure, width)
    widest = max(row.width for row in rows)
    y = 0.0
    items = []
    for row in reversed(rows):
        items.append(Group(row.items, (widest - row.width) / 2, y))
        y += row.height + ROW_GAP / 2
    return Drawing(widest, y - ROW_GAP / 2, items[::-1])


def _side_by_side(drawings: Sequence[Drawing], gap: float) -> Drawing:
    items = []
    x = 0.0
    for drawing in drawings:
        items.append(Group(drawing.items, x, 0))
        x += drawing.width + gap
    return Drawing(x - gap, max(drawing.height for drawing in drawings), items)

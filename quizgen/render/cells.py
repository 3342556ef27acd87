"""Paint a grid of numbers, or a heat map."""

import numpy as np

from quizgen.model.figure import View
from quizgen.model.marks import Cells
from quizgen.render import names, style
from quizgen.render.drawing import INK, MM, Item, Pen, Shape, Text, polylines, rectangle
from quizgen.render.maths.formula import label

_NAME_SIZE = 7.0
_PADDING = 2.0
_HEADING_GAP = 4.0
_TOO_DARK_FOR_INK = 0.5


def paint_cells(cells: Cells, view: View) -> list[Item]:
    height, width = cells.shape
    wide, high = view.scale * MM
    left, top = view.mm((0, 0)) * MM
    xs = left + wide * np.arange(width + 1)
    ys = top - high * np.arange(height + 1)
    shades = cells.shade if cells.shade.size else np.zeros(cells.shape)
    ink = style.ACCENT if cells.reveal else INK
    # One size for all, so that no entry stands out.
    size = min(names.fitted(text, wide - _PADDING) for row in cells.texts for text in row)

    fills: list[Item] = []
    texts: list[Item] = []
    for (row, column), shade in np.ndenumerate(shades):
        x = xs[column]
        y = ys[row + 1]
        colour = style.WHITE if shade > _TOO_DARK_FOR_INK else ink
        if shade:
            fills.append(Shape(rectangle(x, y, wide, high), Pen(fill=style.grey(float(shade)))))
        if text := cells.texts[row][column]:
            texts += names.centred(text, x + wide / 2, y + high / 2, size, colour)
        if cells.names and (name := cells.names[row * width + column]):
            texts.append(Text(label(name), x + _PADDING, y + high - _NAME_SIZE, _NAME_SIZE, colour))

    for text, x in zip(cells.columns, xs, strict=False):
        texts += names.centred(text, x + wide / 2, top + names.SIZE / 2 + 2, names.fitted(text, wide - _PADDING), INK)
    for text, y in zip(cells.rows, ys, strict=False):
        fitted = names.fitted(text, left - _HEADING_GAP)
        texts += names.centred(text, left - _HEADING_GAP - label(text).width * fitted / 2, y - high / 2, fitted, INK)

    rules = [*([(x, ys[0]), (x, ys[-1])] for x in xs), *([(xs[0], y), (xs[-1], y)] for y in ys)]
    return [*fills, Shape(polylines(rules), style.FRAME), *texts]

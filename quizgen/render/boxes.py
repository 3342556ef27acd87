"""Boxes: pieces of a PDF page whose size is known before they are drawn."""

from collections.abc import Sequence
from math import ceil
from typing import Literal

import attrs
from reportlab.pdfgen.canvas import Canvas

from quizgen.render import to_pdf
from quizgen.render.drawing import INK, Drawing, Group, Item, Pen, Shape, polylines


@attrs.frozen
class Words:
    """A run of text in one font, on the baseline through (x, y)."""

    text: str
    font: str
    size: float
    colour: str
    x: float = 0.0
    y: float = 0.0


@attrs.frozen
class Box:
    """Children hang from the top left corner as (right, down, box). `items` and `words` rise from the bottom.

    A table's row has a `heading`, to go above it when it opens a page. If the table had to be split for lack of
    width, `squeeze` is the scale at which it would have fitted whole.
    """

    width: float
    height: float
    children: Sequence[tuple[float, float, "Box"]] = ()
    items: Sequence[Item] = ()
    words: Sequence[Words] = ()
    baseline: float | None = None
    scale: float = 1.0
    heading: "Box | None" = None
    squeeze: float = 1.0

    @classmethod
    def of(cls, drawing: Drawing, baseline: float | None = None) -> "Box":
        return cls(drawing.width, drawing.height, items=drawing.items, baseline=baseline)

    @property
    def first_baseline(self) -> float:
        """Down from the top; a box without text sits on the baseline."""
        if self.baseline is not None:
            return self.baseline
        if not self.children:
            return self.height
        _, down, first = self.children[0]
        return down + first.first_baseline * self.scale

    @property
    def smallest_scale(self) -> float:
        """How far the most squeezed thing inside had to shrink."""
        return self.scale * self.squeeze * min((child.smallest_scale for _, _, child in self.children), default=1.0)

    def shrunk_to(self, width: float, height: float = float("inf")) -> "Box":
        scale = min(width / max(self.width, 1e-9), height / max(self.height, 1e-9))
        return self if scale > 0.9999 else Box(self.width * scale, self.height * scale, [(0, 0, self)], scale=scale)

    def draw(self, canvas: Canvas, x: float, top: float) -> None:
        if self.scale != 1:
            canvas.addLiteral(f"q {self.scale:.4f} 0 0 {self.scale:.4f} {x:.2f} {top:.2f} cm")
            self.children[0][2].draw(canvas, 0, 0)
            canvas.addLiteral("Q")
            return
        bottom = top - self.height
        for words in self.words:
            writer = canvas.beginText(round(x + words.x, 2), round(bottom + words.y, 2))
            writer.setFont(words.font, words.size)
            writer.textOut(words.text)
            canvas.addLiteral(f"{to_pdf.rgb(words.colour)} rg")
            canvas.drawText(writer)
        if self.items:
            to_pdf.draw(canvas, [Group(self.items, x, bottom)])
        for right, down, child in self.children:
            child.draw(canvas, x + right, top - down)


def space(width: float = 0.0, height: float = 0.0) -> Box:
    return Box(width, height, baseline=0.0)


def rule(width: float, weight: float = 0.5, colour: str = INK) -> Box:
    line = Shape(polylines([[(0, weight / 2), (width, weight / 2)]]), Pen(colour, width=weight))
    return Box(width, weight, items=[line])


def column(boxes: Sequence[Box], gap: float = 0.0) -> Box:
    children = []
    y = 0.0
    for box in boxes:
        children.append((0.0, y, box))
        y += box.height + gap
    return Box(max((box.width for box in boxes), default=0), max(0, y - gap), children)


def row(boxes: Sequence[Box], gap: float = 0.0, align: Literal["baseline", "top", "middle"] = "baseline") -> Box:
    anchors = [{"baseline": box.first_baseline, "top": 0, "middle": box.height / 2}[align] for box in boxes]
    children = []
    x = 0.0
    for box, anchor in zip(boxes, anchors, strict=True):
        children.append((x, max(anchors) - anchor, box))
        x += box.width + gap
    return Box(x - gap, max(down + box.height for _, down, box in children), children)


def spread(left: Box, right: Box, width: float) -> Box:
    """`left` and `right` at the two ends of a line."""
    return row([left, space(width - left.width - right.width), right])


def widened(box: Box, width: float, share_left: float = 0.0) -> Box:
    """The box within `width`, with that share of the spare room on its left."""
    box = box.shrunk_to(width)
    return Box(width, box.height, [((width - box.width) * share_left, 0, box)])


def indented(box: Box, by: float) -> Box:
    heading = box.heading and indented(box.heading, by)
    return Box(box.width + by, box.height, [(by, 0, box)], heading=heading)


def flowed(boxes: Sequence[Box], width: float, gap: float, row_gap: float) -> Box:
    """Boxes in as few, and as evenly filled, aligned columns as fit the width."""
    cell = max(box.width for box in boxes)
    if sum(box.width + gap for box in boxes) - gap <= width:
        return row(boxes, gap)
    most_across = max(1, int((width + gap) // (cell + gap)))
    lines = ceil(len(boxes) / most_across)
    across = ceil(len(boxes) / lines)
    rows = (boxes[start : start + across] for start in range(0, len(boxes), across))
    return column([row([widened(box, cell) for box in line], gap) for line in rows], row_gap)

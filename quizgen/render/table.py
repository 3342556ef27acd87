"""Set a Markdown table between three rules."""

from collections.abc import Callable, Sequence

from markdown_it.tree import SyntaxTreeNode

from quizgen.render.boxes import Box, column, indented, row, rule, space, widened

_CELL_PADDING, _UNBROKEN_ROWS = 6.0, 12
_SHARE_LEFT = {"text-align:center": 0.5, "text-align:right": 1.0}


def set_table(
    node: SyntaxTreeNode, set_cell: Callable[[SyntaxTreeNode, float], Box], text_size: float, width: float
) -> list[Box]:
    cells = [line.children for section in node.children for line in section.children]

    def set_cells(limits: Sequence[float]) -> list[list[Box]]:
        return [list(map(set_cell, line, limits)) for line in cells]

    boxes = set_cells([width] * len(cells[0]))
    widths = [max(box.width for box in boxes_below) for boxes_below in zip(*boxes, strict=True)]
    padding = min(_CELL_PADDING, width / len(widths) / 8)
    if sum(widths) > (room := width - 2 * padding * len(widths)):
        widths = _narrowed(widths, room)
        boxes = set_cells([limit + 0.01 for limit in widths])
    shares = [_SHARE_LEFT.get(str(cell.attrs.get("style")), 0.0) for cell in cells[0]]
    total = sum(widths) + 2 * padding * len(widths)
    tall = any(box.height > 2 * text_size for line in boxes for box in line)
    head, *body = (indented(row(list(map(widened, line, widths, shares)), 2 * padding), padding) for line in boxes)
    body = [column([space(), line, space()], 2 * tall) for line in body]
    lines = [column([rule(total, 0.8), head, rule(total, 0.4), *body[:1]], 1.2), *body[1:]]
    lines[-1] = column([lines[-1], rule(total, 0.8), space()], 1.5)
    if len(lines) <= _UNBROKEN_ROWS:
        lines = [column(lines)]
    return [widened(widened(line, total), width, 0.5) for line in lines]


def _narrowed(widths: Sequence[float], room: float) -> list[float]:
    """Narrow columns keep their width; the wide ones share what is left."""
    ordered = sorted(widths)
    cap = max((room - sum(ordered[:n])) / (len(ordered) - n) for n in range(len(ordered)))
    return [min(natural, cap) for natural in widths]

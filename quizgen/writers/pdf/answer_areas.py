"""The place where each kind of answer is given."""

from collections.abc import Sequence

import attrs

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.figure import Figure
from quizgen.render.boxes import Box, column, flowed, indented, row, rule, space, widened
from quizgen.render.drawing import INK, MM, Pen, Shape, rectangle
from quizgen.render.panels import draw_figure
from quizgen.render.prose import Setter

_TICK_BOX = 3.6 * MM
_LETTER_BOX = 8 * MM
_NUMBER_BOX = 26 * MM
_LINE_SPACING = 8 * MM
_GAP = 18.0
_ROW_GAP = 2.5
_FIELD_PADDING = 5.0
_TALLEST_UNBROKEN = 60 * MM
_CELL = 19 * MM
_CELL_NUMBER = "#595959"


def field(width: float, height: float = _LETTER_BOX, content: Box | None = None) -> Box:
    """A frame to write in, centred on the text beside it."""
    frame = Shape(rectangle(0, 0, width, height), Pen(INK, width=0.6))
    inner = []
    if content:
        fitted = content.shrunk_to(width - 2 * _FIELD_PADDING)
        inner.append((_FIELD_PADDING, (height - fitted.height) / 2, fitted))
    return Box(width, height, inner, [frame], baseline=height / 2 + 3.4)


def answer_area(text: Setter, answer: Answer, width: float) -> list[Box]:
    match answer:
        case Choice() | Multiple():
            return option_list(text, answer, width, ticks=True)
        case Ordering():
            first, last = (text.phrase(end, width / 4) for end in answer.ends)
            places = flowed([field(_LETTER_BOX)] * len(answer.key), width - first.width - last.width - 12, 4, 4)
            return [*option_list(text, answer, width), row([first, places, last], 6)]
        case Matching():
            items = [text.phrase(prompt, width - _LETTER_BOX - 6) for prompt in answer.prompts]
            fields = [row([field(_LETTER_BOX), item], 6, align="middle") for item in items]
            # One row or one column, since the key follows the printed order and a grid can be read two ways.
            in_a_row = row(fields, _GAP)
            return [*option_list(text, answer, width), *([in_a_row] if in_a_row.width <= width else fields)]
        case Numeric():
            return [row([*_symbol(text, answer), field(_NUMBER_BOX), text.plain(answer.unit)], 5).shrunk_to(width)]
        case Table():
            return [row([*_symbol(text, answer), _grid(text, answer)], 5, align="middle").shrunk_to(width)]
        case Open(sketch=Figure() as sketch):
            return [sketch_box(sketch.unsolved(), width)]
        case Open():
            return [column([space(height=_LINE_SPACING - _ROW_GAP), rule(width, 0.3, "#808080")])] * answer.lines


def _symbol(text: Setter, answer: Numeric | Table) -> list[Box]:
    return [text.phrase(f"${answer.symbol} =$")] if answer.symbol else []


def sketch_box(sketch: Figure, width: float) -> Box:
    return Box.of(draw_figure(sketch, width)).shrunk_to(width)


def _grid(text: Setter, table: Table) -> Box:
    """Each cell bears its number, by which the answer sheet and the response file know it."""
    headings = [text.phrase(heading, 2 * _CELL) for heading in table.columns]
    side = max([_CELL, *(heading.width + 4 for heading in headings)])
    cells = []
    for number in range(1, len(table.cells) + 1):
        corner = text.but(size=6, colour=_CELL_NUMBER).plain(str(number))
        frame = field(side)
        cells.append(attrs.evolve(frame, children=[(1.5, 0.0, corner)]))
    lines = [row(each) for each in table.in_rows(cells)]
    leads = [text.phrase(heading, 3 * _CELL) for heading in table.rows]
    indent = max((lead.width + 6 for lead in leads), default=0.0)
    if leads:
        lines = [row([widened(lead, indent), line], align="middle") for lead, line in zip(leads, lines, strict=True)]
    top = [indented(row([widened(heading, side, 0.5) for heading in headings]), indent)] if headings else []
    return column([*top, *lines])


def option_list(text: Setter, answer: Lettered, width: float, ticks: bool = False) -> list[Box]:
    if answer.bare and not ticks:
        return []
    room = max(10, *(text.but(style="b").plain(letter).width + 1 for letter in answer.letters))
    entries = []
    for letter, option in zip(answer.letters, answer.options, strict=True):
        name = widened(text.but(style="b").plain(letter), room)
        lead = row([field(_TICK_BOX, _TICK_BOX), name], 4) if ticks else name
        entries.append(lead if answer.bare else row([lead, text.phrase(option.text, width - lead.width - 4)], 4))
    return _arranged(entries, width)


def _arranged(entries: Sequence[Box], width: float) -> list[Box]:
    """Side by side where they fit; otherwise one box each, so that a very long list can break."""
    together = flowed(entries, width, _GAP, _ROW_GAP)
    is_long_list = len(together.children) == len(entries) and together.height > _TALLEST_UNBROKEN
    return list(entries) if is_long_list else [together]


def workspace(text: Setter, label: str, width: float, height: float) -> Box:
    frame = Shape(rectangle(0, 0, width, height), Pen("#999999", width=0.5, dash=(0.2, 2)))
    return Box(width, height, [(0, 1.5, indented(text.plain(label, width - 8), 4))], [frame])

"""The cover's table for the marker: strips of questions, each above its points and a blank."""

from collections.abc import Iterator, Sequence
from math import ceil

import attrs

from quizgen.render.boxes import Box, column, row
from quizgen.render.drawing import INK, MM, Pen, Shape, rectangle
from quizgen.writers.outline import by_section
from quizgen.writers.pdf.document import Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, BETWEEN_PARTS, LAST_RESORT, Block

_TEXT_SIZE = 9.5
_PRINTED_ROW = 5.5 * MM
_BLANK_ROW = 9 * MM
_NARROWEST = 10 * MM  # room to write "10.5" by hand
_WIDEST = 18 * MM
_PADDING = 4.0
_STRIP_GAP = 6.0
_FRAME = Pen(INK, width=0.5)
_SHADED = Pen(INK, fill="#eeeeee", width=0.5)


@attrs.frozen
class _Column:
    heading: str
    points: float
    is_sum: bool = False


def marks_table(document: Document) -> Iterator[Block]:
    """Each section has its own strips. A page may break between any two."""
    labels = document.labels
    sections = _sections(document)
    total = _Column(labels.marks_total, document.paper.points, is_sum=True)
    if len(sections) == 1:
        groups = [("", [*sections[0][1], total])]
    else:
        groups = [(title, [*columns, _subtotal(document, columns)]) for title, columns in sections]
        groups.append(("", [total]))
    table = _Table(document, max(len(columns) for _, columns in groups))
    cost = LAST_RESORT  # the first strip stays with the table's heading
    for title, columns in groups:
        first, *rest = table.strips(columns)
        if title:
            first = column([document.text.but(size=_TEXT_SIZE, style="b").plain(title, document.width), first], 1.5)
        yield Block(first, _STRIP_GAP, LAST_RESORT if columns == [total] else cost)
        yield from (Block(strip, _STRIP_GAP, BETWEEN_PARTS) for strip in rest)
        cost = BETWEEN_LINES


def _sections(document: Document) -> list[tuple[str, list[_Column]]]:
    sections = []
    for section, questions in by_section(document.exam, document.paper):
        columns = [_Column(str(number), question.points) for number, question in questions.items()]
        sections.append((section.title, columns))
    return sections


def _subtotal(document: Document, columns: Sequence[_Column]) -> _Column:
    return _Column(document.labels.marks_subtotal, sum(each.points for each in columns), is_sum=True)


@attrs.frozen
class _Table:
    """`longest` counts the columns of the largest section, with its sum."""

    document: Document
    longest: int

    def strips(self, columns: Sequence[_Column]) -> list[Box]:
        labels = self.document.labels
        names = [labels.marks_question, labels.marks_points, labels.marks_earned]
        lead = self._stack(names, self._width_for(names), is_bold=False)
        sum_width = self._width_for([labels.marks_subtotal, labels.marks_total])
        room = self.document.width - lead.width - sum_width
        *questions, summed = columns
        last = self._column(summed, sum_width)
        if not questions:
            return [row([self._stack(["", *names[1:]], lead.width, is_bold=False), last], align="top")]
        across = self._across(room)
        cells = [self._column(each, min(_WIDEST, room / across)) for each in questions]
        lines = [cells[start : start + across] for start in range(0, len(cells), across)]
        lines[-1].append(last)
        return [row([lead, *line], align="top") for line in lines]

    def _across(self, room: float) -> int:
        """As few strips as possible, evenly filled. All sections share the result, so that their columns line up."""
        questions = self.longest - 1
        strips = ceil(questions / max(1, int(room // _NARROWEST)))
        return ceil(questions / strips)

    def _width_for(self, texts: Sequence[str]) -> float:
        bold = self.document.text.but(size=_TEXT_SIZE, style="b")
        widest = max(bold.plain(text).width for text in texts) + 2 * _PADDING
        return min(max(widest, _NARROWEST), self.document.width / 4)

    def _column(self, shown: _Column, width: float) -> Box:
        points = self.document.labels.for_number(f"{round(shown.points, 6):g}")
        return self._stack([shown.heading, points, ""], width, shown.is_sum)

    def _stack(self, texts: Sequence[str], width: float, is_bold: bool) -> Box:
        text = self.document.text.but(size=_TEXT_SIZE, style="b" if is_bold else "")
        heading, points, mark = (text.plain(each).shrunk_to(width - _PADDING) for each in texts)
        return column(
            [
                _cell(heading, width, _PRINTED_ROW, _SHADED),
                _cell(points, width, _PRINTED_ROW, _FRAME),
                _cell(mark, width, _BLANK_ROW, _FRAME),
            ]
        )


def _cell(content: Box, width: float, height: float, pen: Pen) -> Box:
    centred = ((width - content.width) / 2, (height - content.height) / 2, content)
    return Box(width, height, [centred], [Shape(rectangle(0, 0, width, height), pen)])

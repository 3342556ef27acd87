"""What comes before the questions: whose paper it is, their extra time, and the cover page."""

from quizgen.model.labels import fill
from quizgen.model.office import Cover, ExtraTime, minutes_in
from quizgen.render.boxes import Box, column, row, rule, space
from quizgen.render.drawing import INK, MM, Pen, Shape, rectangle
from quizgen.writers.pdf.answer_areas import field
from quizgen.writers.pdf.document import Document
from quizgen.writers.pdf.marks_table import marks_table
from quizgen.writers.pdf.pages import BETWEEN_LINES, BETWEEN_PARTS, Block, Page

_GAP = 16.0
_ROOM_TO_SIGN = 10 * MM
_PADDING = 5.0


def cover_pages(document: Document) -> list[Page]:
    """Whole sheets, so that no question shows through from the back when it is printed double-sided."""
    cover = document.exam.sheet.cover
    if cover is None:
        return []
    blocks = [
        Block(document.title_block()),
        Block(identity_fields(document), _GAP),
        *extra_time_notice(document),
        *_rules(document, cover),
        *_declaration(document),
        Block(_heading(document, document.labels.for_the_marker), _GAP, BETWEEN_LINES),
        *marks_table(document),
    ]
    return document.in_whole_sheets(document.paginated(blocks))


def identity_fields(document: Document) -> Box:
    text = document.text
    seat = document.seat
    labels = document.labels
    are_side_by_side = document.zoom == 1
    fields = []
    for label, value, share in [(labels.name, seat.name, 0.62), (labels.student_id, seat.student_id, 0.38)]:
        width = document.width * share - 5 if are_side_by_side else document.width
        caption = text.plain(label, width / 2)
        fields.append(row([caption, field(width - caption.width - 5, 9 * MM, text.but(size=12).plain(value))], 5))
    return row(fields, 10) if are_side_by_side else column(fields, 4)


def extra_time_notice(document: Document) -> list[Block]:
    """In a heavy frame, which an invigilator can see in passing."""
    extra = document.paper.seat.extra_time
    if extra is None:
        return []
    words = document.text.but(style="b").plain(extra_time_words(document, extra), document.width - 2 * _PADDING)
    height = words.height + 2 * _PADDING
    frame = Shape(rectangle(0, 0, document.width, height), Pen(INK, width=1.4))
    return [Block(Box(document.width, height, [(_PADDING, _PADDING, words)], [frame]), 8)]


def extra_time_words(document: Document, extra: ExtraTime) -> str:
    labels = document.labels
    duration = minutes_in(document.exam.sheet.duration)
    if extra.minutes:
        label = labels.extra_minutes
    else:
        label = labels.extra_percent_in_minutes if duration else labels.extra_percent
    granted = fill(label, minutes=extra.added_to(duration), percent=labels.for_number(f"{extra.percent:g}"))
    return f"{granted} {fill(labels.time_in_all, minutes=extra.total(duration))}" if duration else granted


def _heading(document: Document, words: str) -> Box:
    return column([document.text.but(size=11.5, style="b").plain(words, document.width), rule(document.width, 0.4)], 1)


def _rules(document: Document, cover: Cover) -> list[Block]:
    text = document.text
    lines = text.lines(cover.rules, document.width) or [text.plain(document.labels.do_not_open, document.width)]
    return [
        Block(_heading(document, document.labels.rules), _GAP),
        Block(lines[0], 4),
        *(Block(line, 0, BETWEEN_PARTS) for line in lines[1:]),
    ]


def _declaration(document: Document) -> list[Block]:
    text = document.text
    caption = text.plain(document.labels.signature, document.width / 2)
    line = rule(min(document.width - caption.width - 5, 100 * MM))
    declared = text.plain(document.labels.declaration, document.width)
    signed = column([declared, space(height=_ROOM_TO_SIGN / document.zoom), row([caption, line], 5)])
    return [Block(signed, _GAP, BETWEEN_PARTS)]

"""An entry's variants in small, two to a row, each with its code and its key."""

from collections.abc import Container, Iterator, Sequence

from quizgen.model.answers import Open
from quizgen.model.question import Question
from quizgen.render.boxes import Box, column, row, spread, widened
from quizgen.render.drawing import MM, Pen, Shape, rectangle
from quizgen.render.markdown import escape, led_by
from quizgen.render.panels import draw_figure
from quizgen.writers.explain import stated_key
from quizgen.writers.pdf.document import MUTED, TEXT_WIDTH, Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, LAST_RESORT, Block
from quizgen.writers.pdf.proof.contents import Specimen

_SIZE = 7.0
_GAP = 6.0
_PADDING = 4.0
_FIGURE_SCALE = 0.6
_TALLEST_FIGURE = 60 * MM
_TALLEST = 200 * MM
_FRAME = Pen("#999999", width=0.4)


def thumbnail_blocks(document: Document, variants: Sequence[Specimen]) -> Iterator[Block]:
    width = (document.width - _GAP) / 2
    # What they all share has been read above.
    shared = set.intersection(*map(_texts, variants))
    for start in range(0, len(variants), 2):
        pair = [_thumbnail(document, each, width - 2 * _PADDING, shared) for each in variants[start : start + 2]]
        height = max(box.height for box in pair) + 2 * _PADDING
        frame = Shape(rectangle(0, 0, width, height), _FRAME)
        framed = [Box(width, height, [(_PADDING, _PADDING, box)], [frame]) for box in pair]
        yield Block(row(framed, _GAP, align="top"), _GAP, BETWEEN_LINES if start else LAST_RESORT)


def _texts(variant: Specimen) -> set[tuple[str, str]]:
    """The stem and the prompts, each with its place."""
    question = variant.question
    return {("stem", question.stem), *((letter, part.prompt) for letter, part in question.lettered_parts())}


def _thumbnail(document: Document, variant: Specimen, width: float, shared: Container[tuple[str, str]]) -> Box:
    text = document.text.but(size=_SIZE)
    question = variant.question
    code = text.but(size=8.5, style="b").plain(variant.code)
    boxes = [spread(code, text.but(colour=MUTED).plain(f"question {variant.number}"), width)]
    if ("stem", question.stem) not in shared:
        boxes.append(column(text.lines(question.stem, width)))
    if question.figure:
        figure = Box.of(draw_figure(question.figure.unsolved(), TEXT_WIDTH))
        boxes.append(widened(figure.shrunk_to(_FIGURE_SCALE * figure.width, _TALLEST_FIGURE), width, 0.5))
    boxes += [column(text.lines(markdown, width)) for markdown in _parts(document, question, shared)]
    return column(boxes, 2).shrunk_to(width, _TALLEST)


def _parts(document: Document, question: Question, shared: Container[tuple[str, str]]) -> Iterator[str]:
    labels = document.labels
    for letter, part in question.lettered_parts():
        lead = f"**({letter})** " if letter else ""
        if (letter, part.prompt) not in shared:
            yield led_by(lead, part.prompt)
            lead = ""
        if not isinstance(part.answer, Open):
            yield f"{lead}**{escape(labels.answer + labels.colon)}** {stated_key(part.answer, labels)}"

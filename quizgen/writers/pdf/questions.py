"""Lay out questions: section, heading, stem and figure, then whatever follows them."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from quizgen.errors import QuizgenError
from quizgen.model.figure import Figure
from quizgen.model.labels import fill
from quizgen.model.question import Part, Question
from quizgen.render.boxes import Box, column, indented, row, rule, space, spread, widened
from quizgen.render.drawing import MM
from quizgen.render.panels import ROW_GAP, figure_rows
from quizgen.writers.pdf.document import MUTED, TEXT_WIDTH, Document
from quizgen.writers.pdf.pages import FREE, Block

PART_INDENT, PART_GAP = 18.0, 6.0
_QUESTION_GAP, _GUTTER, _MIN_COLUMN, _MIN_SIDE_LEGEND = 15.0, 6 * MM, 84 * MM, 62 * MM

_TALLEST_FIGURE = 195 * MM

# Something that follows the stem, set at whatever width is free for it.
Follower = Callable[[float], list[Block]]


def all_questions(document: Document, lay_out: Callable[[int, Question], list[Block]]) -> Iterator[Block]:
    paper, exam, current = document.paper, document.exam, None
    for number, (question, slot) in enumerate(zip(paper.questions, paper.slots, strict=True), start=1):
        try:
            first, *rest = lay_out(number, question)
        except QuizgenError as error:
            raise QuizgenError(f"Question {number} ({question.type}): {error}") from error
        section = exam.sections[exam.slots[slot].section]
        if exam.slots[slot].section != current and (section.title or section.instructions):
            title = document.text.but(size=13.5, style="b").plain(section.title, document.width)
            yield Block(title, _QUESTION_GAP, FREE)
            yield from map(Block, document.text.lines(section.instructions, document.width))
            first = Block(first.box, PART_GAP)
        current = exam.slots[slot].section
        yield from (first, *rest)


def question_blocks(
    document: Document,
    number: int,
    question: Question,
    figure: Figure | None,
    followers: Sequence[Follower],
    note: str = "",
) -> list[Block]:
    text, labels, width = document.text, document.labels, document.width
    name = text.but(size=11.5, style="b").plain(fill(labels.question, number=number), width * 0.6)
    points = text.plain(labels.for_points(question.points))
    aside = text.but(size=9, style="i", colour=MUTED)

    def heading(remark: str, right: Box) -> Box:
        left = row([name, aside.plain(remark, width - name.width - right.width - 20)], 8)
        return column([spread(left, right, width), rule(width, 0.4)], 0.5)

    body = _beside(document, question, figure, followers) or _stacked(document, question, figure, followers)
    resumes = column([heading(labels.continued, space()), space(height=3)])
    body = [attrs.evolve(block, resumes=resumes, gap=block.gap if index else 4.0) for index, block in enumerate(body)]
    return [Block(heading(note, points), _QUESTION_GAP, FREE), *body]


def _stacked(
    document: Document, question: Question, figure: Figure | None, followers: Sequence[Follower]
) -> list[Block]:
    width = document.width
    blocks = [Block(line) for line in document.text.lines(question.stem, width)]
    for index, box in enumerate(_figure_boxes(document, figure) if figure else []):
        blocks.append(Block(widened(box, width, 0.5), ROW_GAP / 2 if index else ROW_GAP))
    return blocks + [block for follower in followers for block in follower(width)]


def _figure_boxes(document: Document, figure: Figure) -> list[Box]:
    """In large print, a figure is magnified less than the text if that keeps it on one page with its stem."""
    for zoom in (zoom for zoom in (document.zoom, 1.5, 1.25, 1.0) if zoom <= document.zoom):
        rows = figure_rows(figure, TEXT_WIDTH / zoom)
        if sum(drawing.height for drawing in rows) * zoom <= _TALLEST_FIGURE:
            break
    return [Box.of(drawing).shrunk_to(drawing.width * zoom / document.zoom) for drawing in rows]


def _beside(
    document: Document, question: Question, figure: Figure | None, followers: Sequence[Follower]
) -> list[Block]:
    """A lone narrow panel on the right with the text beside it, or nothing if that would squeeze either."""
    if figure is None or len(figure.panels) > 1 or figure.panels[0].view.size[0] * MM > document.width - _MIN_COLUMN:
        return []
    rows = figure_rows(figure, max(figure.panels[0].view.size[0] * MM + 20, _MIN_SIDE_LEGEND))
    side = max(drawing.width for drawing in rows)
    picture = column([widened(Box.of(drawing), side, 0.5) for drawing in rows], 1)
    narrow = document.width - side - _GUTTER
    if narrow < _MIN_COLUMN:
        return []
    left = column(document.text.lines(question.stem, narrow))
    if left.smallest_scale < 0.95 or left.height > 2 * picture.height:
        return []
    remaining = list(followers)
    while remaining and left.height < picture.height - 6 * MM:
        blocks = remaining[0](narrow)
        extended = column([left, *(box for block in blocks for box in (space(height=block.gap), block.box))])
        if (
            any(block.needs_full_width for block in blocks)
            or extended.smallest_scale < 0.95
            or extended.height > 1.6 * picture.height
        ):
            break
        left, remaining = extended, remaining[1:]
    both = row([widened(left, narrow), column([space(height=2), picture])], _GUTTER, align="top")
    return [Block(both), *(block for follower in remaining for block in follower(document.width))]


def prompt_lines(document: Document, letter: str, part: Part, remark: str, width: float) -> list[Box]:
    """A part's prompt, with its letter hanging on the left and its points on the right."""
    text = document.text
    prompt = (
        f"{part.prompt} {remark}"
        if "\n" not in part.prompt and not part.prompt.endswith("$$")
        else f"{part.prompt}\n\n{remark}"
    )
    if not letter:
        return text.lines(prompt, width) or [space()]
    points = text.but(size=9, colour=MUTED).plain(f"[{document.labels.for_points(part.points)}]")
    first, *rest = text.lines(prompt, width - PART_INDENT - points.width - 8) or [space()]
    opening = row([widened(text.but(style="b").plain(f"({letter})"), PART_INDENT), first])
    return [spread(opening, points, width), *(indented(line, PART_INDENT) for line in rest)]

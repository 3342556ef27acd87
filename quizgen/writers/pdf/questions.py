"""Lay out questions: section, heading, stem and figure, then whatever follows them."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from quizgen.model.figure import Figure
from quizgen.model.labels import fill
from quizgen.model.question import Part, Question
from quizgen.render.boxes import Box, column, indented, row, rule, space, spread, widened
from quizgen.render.drawing import MM
from quizgen.render.markdown import escape
from quizgen.render.panels import ROW_GAP, figure_rows
from quizgen.writers.outline import by_section, named_in_errors
from quizgen.writers.pdf.document import MUTED, SMALLER_ZOOMS, TALLEST_FIGURE, TEXT_WIDTH, Document
from quizgen.writers.pdf.pages import FREE, Block

PART_INDENT = 18.0
PART_GAP = 6.0
_QUESTION_GAP = 15.0
_LONGEST_UNBROKEN = 30

# For text beside a figure.
_GUTTER = 6 * MM
_MIN_COLUMN = 84 * MM
_MIN_SIDE_LEGEND = 62 * MM
_LEAST_SCALE = 0.95  # to which a formula or a table may shrink for it
_TALLEST_STEM = 2.0  # times the figure's height
_TALLEST_WITH_PARTS = 1.6
_ROOM_FOR_A_PART = 6 * MM

# Something that follows the stem, set at whatever width is free for it.
Follower = Callable[[float], list[Block]]


def all_questions(document: Document, lay_out: Callable[[int, Question], list[Block]]) -> Iterator[Block]:
    text = document.text
    for section, questions in by_section(document.exam, document.paper):
        needs_heading = bool(section.title or section.instructions)
        for number, question in questions.items():
            with named_in_errors(number, question):
                first, *rest = lay_out(number, question)
            if needs_heading:
                yield Block(text.but(size=13.5, style="b").plain(section.title, document.width), _QUESTION_GAP, FREE)
                yield from map(Block, text.lines(section.instructions, document.width))
                first = Block(first.box, PART_GAP)  # so that no page breaks after the heading
                needs_heading = False
            yield from (first, *rest)


def question_blocks(
    document: Document,
    number: int,
    question: Question,
    figure: Figure | None,
    followers: Sequence[Follower],
    note: str = "",
) -> list[Block]:
    text = document.text
    labels = document.labels
    width = document.width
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
    zooms = [zoom for zoom in (document.zoom, *SMALLER_ZOOMS, 1.0) if zoom <= document.zoom]
    for zoom in zooms:
        rows = figure_rows(figure, TEXT_WIDTH / zoom)
        if sum(drawing.height for drawing in rows) * zoom <= TALLEST_FIGURE:
            break
    return [Box.of(drawing).shrunk_to(drawing.width * zoom / document.zoom) for drawing in rows]


def _beside(
    document: Document, question: Question, figure: Figure | None, followers: Sequence[Follower]
) -> list[Block]:
    """A lone narrow panel on the right with the text beside it, or nothing if that would squeeze either."""
    if figure is None or len(figure.panels) > 1:
        return []
    panel_width = figure.panels[0].view.size[0] * MM
    if panel_width > document.width - _MIN_COLUMN:
        return []
    rows = figure_rows(figure, max(panel_width + 20, _MIN_SIDE_LEGEND))
    side = max(drawing.width for drawing in rows)
    picture = column([widened(Box.of(drawing), side, 0.5) for drawing in rows], 1)
    narrow = document.width - side - _GUTTER
    if narrow < _MIN_COLUMN:
        return []
    left = column(document.text.lines(question.stem, narrow))
    if left.smallest_scale < _LEAST_SCALE or left.height > _TALLEST_STEM * picture.height:
        return []
    remaining = list(followers)
    while remaining and left.height < picture.height - _ROOM_FOR_A_PART:
        blocks = remaining[0](narrow)
        extended = column([left, *(box for block in blocks for box in (space(height=block.gap), block.box))])
        is_squeezed = any(block.needs_full_width for block in blocks) or extended.smallest_scale < _LEAST_SCALE
        if is_squeezed or extended.height > _TALLEST_WITH_PARTS * picture.height:
            break
        left = extended
        del remaining[0]
    both = row([widened(left, narrow), column([space(height=2), picture])], _GUTTER, align="top")
    return [Block(both), *(block for follower in remaining for block in follower(document.width))]


def _how_to_answer(document: Document, part: Part) -> str:
    how = escape(document.labels.how_to_answer(part.answer, document.exam.sheet.scoring))
    if len(how) < _LONGEST_UNBROKEN:
        how = how.replace(" ", "\N{NO-BREAK SPACE}")
    return f"*{how}*" if how else ""


def prompt_lines(document: Document, letter: str, part: Part, width: float) -> list[Box]:
    """A part's prompt and its rules, with its letter hanging on the left and its points on the right."""
    text = document.text
    remark = _how_to_answer(document, part)
    runs_on = "\n" not in part.prompt and not part.prompt.endswith("$$")
    prompt = f"{part.prompt} {remark}" if runs_on else f"{part.prompt}\n\n{remark}"
    if not letter:
        return text.lines(prompt, width) or [space()]
    points = text.but(size=9, colour=MUTED).plain(f"[{document.labels.for_points(part.points)}]")
    first, *rest = text.lines(prompt, width - PART_INDENT - points.width - 8) or [space()]
    opening = row([widened(text.but(style="b").plain(f"({letter})"), PART_INDENT), first])
    return [spread(opening, points, width), *(indented(line, PART_INDENT) for line in rest)]

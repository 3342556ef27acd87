"""The sheet that a student gets. It is drawn from unsolved figures and never reads a key."""

from functools import partial

from quizgen.model.answer_sheet import sheet_pages
from quizgen.model.answers import Open
from quizgen.model.exam import Exam, Paper
from quizgen.model.page_identity import page_map_file
from quizgen.model.question import Part, Question
from quizgen.model.serial import to_json
from quizgen.render.boxes import indented, widened
from quizgen.render.drawing import MM
from quizgen.writers.files import File
from quizgen.writers.pdf.answer_areas import answer_area, workspace
from quizgen.writers.pdf.answer_sheet import answer_sheet_pages
from quizgen.writers.pdf.cover import cover_pages, extra_time_notice, identity_fields
from quizgen.writers.pdf.document import LARGE_PRINT, MUTED, Document
from quizgen.writers.pdf.pages import (
    AWAY_FROM_THE_DATA,
    BEFORE_FIRST_PART,
    BETWEEN_LINES,
    BETWEEN_PARTS,
    LAST_RESORT,
    Block,
)
from quizgen.writers.pdf.places import room_for
from quizgen.writers.pdf.questions import (
    PART_GAP,
    PART_INDENT,
    Follower,
    all_questions,
    prompt_lines,
    question_blocks,
)

_PARTS_OF_A_LONG_PROBLEM = 6
_EACH_PART_AWAY = 20.0


def handout_pdf(exam: Exam, paper: Paper) -> bytes:
    return handout_files(exam, paper, "")[0][1]


def handout_files(exam: Exam, paper: Paper, name: str) -> list[File]:
    """The PDF and, if its question pages can be scanned, their map for the record."""
    document = Document(exam, paper, LARGE_PRINT if paper.seat.large_print else 1.0)
    cover = cover_pages(document)
    pages = [*cover, *document.paginated(handout_blocks(document))]
    page_map = document.page_map(pages, len(cover))
    files = [(name, document.printed(pages, answer_sheet_pages(document), page_map))]
    if page_map:
        files.append((page_map_file(paper.code, page_map.pagination), to_json(page_map)))
    return files


def handout_blocks(document: Document) -> list[Block]:
    text = document.text
    sheet = document.exam.sheet
    width = document.width
    blocks = [Block(document.title_block())]
    if sheet.cover is None:
        blocks.append(Block(identity_fields(document), 7))
    blocks += extra_time_notice(document)
    lines = text.lines(sheet.instructions, width)
    blocks += [Block(line, 0 if index else 7, BETWEEN_LINES) for index, line in enumerate(lines)]
    if sheet_pages(sheet, document.paper):
        where = document.labels.use_answer_sheet
        if any(part.basis == "marker" for question in document.paper.questions for part in question.parts):
            where += f" {document.labels.in_the_booklet}"
        blocks.append(Block(text.but(style="b").plain(where, width), 6, BETWEEN_LINES))
    scoring = document.labels.for_scoring(sheet.scoring, document.paper.questions)
    rules = text.but(size=9.5, colour=MUTED).plain(scoring, width)
    blocks += [Block(rules, 6, BETWEEN_LINES), *all_questions(document, partial(_question, document))]
    end = text.but(size=9.5, style="i", colour=MUTED).plain(document.labels.end, width)
    return [*blocks, Block(widened(end, width, 0.5), 10)]


def _question(document: Document, number: int, question: Question) -> list[Block]:
    # A calculation needs its numbers in sight, and a question on a figure that figure.
    cost = AWAY_FROM_THE_DATA if question.workspace or question.figure else BETWEEN_PARTS
    parts = question.lettered_parts()
    is_long = len(parts) >= _PARTS_OF_A_LONG_PROBLEM
    followers: list[Follower] = []
    for index, (letter, part) in enumerate(parts):
        # A long problem may have to break. It should do so late, and rather before its working space.
        lateness = _EACH_PART_AWAY * (len(parts) - index) if is_long else 0.0
        followers.append(partial(_part, document, number, letter, part, cost + lateness))
    if question.workspace:
        followers.append(partial(_workspace, document, question.workspace * MM, cost if is_long else LAST_RESORT / 10))
    return question_blocks(document, number, question, question.figure and question.figure.unsolved(), followers)


def _part(document: Document, number: int, letter: str, part: Part, cost: float, width: float) -> list[Block]:
    first, *rest = prompt_lines(document, letter, part, width)
    indent = PART_INDENT if letter else 0
    area = [indented(box, indent) for box in answer_area(document.text, part.answer, width - indent)]
    if isinstance(part.answer, Open):
        area = [room_for(f"{number}{letter}", box) for box in area]
    later = AWAY_FROM_THE_DATA if isinstance(part.answer, Open) else LAST_RESORT / 10
    return [
        Block(first, PART_GAP, cost if letter > "a" else BEFORE_FIRST_PART),
        *map(Block, rest),
        *(Block(box, 2.5, later if index else LAST_RESORT) for index, box in enumerate(area)),
    ]


def _workspace(document: Document, height: float, cost: float, width: float) -> list[Block]:
    text = document.text.but(size=8, style="i", colour=MUTED)
    frame = workspace(text, document.labels.workspace, width, height)
    return [Block(frame, PART_GAP, cost, needs_full_width=True)]

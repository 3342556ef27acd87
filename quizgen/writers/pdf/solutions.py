"""The marker's copy: the key, the annotated figures and the worked reasoning."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import attrs

from quizgen.model.answers import Answer, Choice, Matching, Multiple, Open, Ordering
from quizgen.model.exam import Exam, Paper
from quizgen.model.question import Part, Question
from quizgen.model.results import columns
from quizgen.render.boxes import Box, column, flowed, indented, row, space, widened
from quizgen.render.drawing import Pen, Shape, rectangle
from quizgen.render.markdown import escape
from quizgen.render.prose import Setter
from quizgen.writers.explain import rubric_lines, slip_lines, stated_key
from quizgen.writers.pdf.answer_areas import option_list, sketch_box
from quizgen.writers.pdf.document import MUTED, Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, LAST_RESORT, Block
from quizgen.writers.pdf.questions import (
    PART_GAP,
    PART_INDENT,
    Follower,
    all_questions,
    prompt_lines,
    question_blocks,
)

_HIGHLIGHT = Pen(fill="#e6f1e8")
_INSET = 4.0
_KEYS_PER_BLOCK = 48


@attrs.frozen
class Asides:
    """Markdown to set above the keys of parts, by names such as "2a". A remark is one framed phrase.

    A student's copy leaves out the notes for the instructor.
    """

    remarks: Mapping[str, str] = attrs.field(factory=dict)
    comments: Mapping[str, str] = attrs.field(factory=dict)
    is_for_student: bool = False


def solutions_pdf(exam: Exam, paper: Paper) -> bytes:
    document = Document(exam, paper)
    return document.to_bytes(solution_blocks(document))


def solution_blocks(document: Document) -> list[Block]:
    keys = {each.name: document.labels.for_number(each.answer.spelling()) or "–" for each in columns(document.paper)}
    return [
        Block(document.title_block(document.labels.solutions), cost=0),
        Block(document.text.but(size=11.5, style="b").plain(document.labels.key), 6),
        *overview(document, keys),
        *worked_questions(document, Asides()),
    ]


def overview(document: Document, by_part: Mapping[str, str]) -> Iterator[Block]:
    muted = document.text.but(colour=MUTED)
    bold = document.text.but(style="b")
    cells = [row([widened(muted.plain(name), 22, 1.0), bold.plain(text)], 5) for name, text in by_part.items()]
    width = max(cell.width for cell in cells)
    for start in range(0, len(cells), _KEYS_PER_BLOCK):
        some = [widened(cell, width) for cell in cells[start : start + _KEYS_PER_BLOCK]]
        yield Block(flowed(some, document.width, 8, 0), 1, BETWEEN_LINES)


def worked_questions(document: Document, asides: Asides) -> Iterator[Block]:
    return all_questions(document, partial(_question, document, asides))


def _question(document: Document, asides: Asides, number: int, question: Question) -> list[Block]:
    followers: list[Follower] = []
    for letter, part in question.lettered_parts():
        followers.append(partial(_part, document, question, letter, part, asides, f"{number}{letter or 'a'}"))
    if question.solution and len(question.parts) > 1:
        followers.append(partial(_prose, document, question.solution))
    if asides.is_for_student:
        note = "" if question.is_own else question.title
    else:
        note = document.labels.instructor_key if question.is_own else f"{question.title} ({question.type})"
    return question_blocks(document, number, question, question.figure, followers, note)


def _breakable(lines: list[Box], gap: float) -> list[Block]:
    """No paragraph leaves just its first or last line on a page."""
    blocks = [Block(line, gap, BETWEEN_LINES) for line in lines[:1]]
    for index, line in enumerate(lines[1:], start=1):
        strands_a_line = index in (1, len(lines) - 1)
        blocks.append(Block(line, 0, LAST_RESORT / 100 if strands_a_line else BETWEEN_LINES))
    return blocks


def _prose(document: Document, markdown: str, width: float) -> list[Block]:
    lines = document.text.lines(f"**{escape(document.labels.solution)}**", width) + document.text.lines(markdown, width)
    return _breakable(lines, PART_GAP)


def _part(
    document: Document, question: Question, letter: str, part: Part, asides: Asides, name: str, width: float
) -> list[Block]:
    text = document.text
    labels = document.labels
    indent = PART_INDENT if letter else 0
    inner = width - indent
    remark = asides.remarks.get(name, "")
    comment = asides.comments.get(name, "")

    def in_place(boxes: Iterable[Box], further: float = 0) -> list[Box]:
        return [indented(box, indent + further) for box in boxes]

    first, *rest = prompt_lines(document, letter, part, width)
    if isinstance(part.answer, Ordering | Matching):
        rest += in_place(option_list(text, part.answer, inner))
    if remark:
        rest += [space(height=2), indented(_banner(text, remark, inner, Pen(MUTED)), indent)]
    caveat = "" if asides.is_for_student and question.is_reworded(part) else labels.for_basis(question, part)
    working = list(_working(document, question, part, caveat, inner))
    if asides.is_for_student and isinstance(part.answer, Open):  # its key only says that it is marked by hand
        keys = [f"**{escape(labels.solution)}**"] if working else []
    else:
        keys = [f"**{escape(labels.answer + labels.colon)}** {stated_key(part.answer, labels)}"]
    return [
        Block(first, PART_GAP, BETWEEN_LINES / 2),
        *map(Block, rest),
        *_breakable(in_place(text.lines(comment, inner - 2 * _INSET), _INSET), 3),
        *(Block(indented(_banner(text, key, inner, _HIGHLIGHT), indent), 2) for key in keys),
        *_breakable(in_place(working), 3),
        *_breakable(in_place(_feedback(document, part.answer, inner)), 3),
    ]


def _banner(text: Setter, markdown: str, width: float, pen: Pen) -> Box:
    """A phrase in a frame, or on a tint."""
    phrase = text.phrase(markdown, width - 2 * _INSET)
    height = phrase.height + 4
    return Box(width, height, [(_INSET, 2, phrase)], [Shape(rectangle(0, 0, width, height), pen)])


def _working(document: Document, question: Question, part: Part, caveat: str, width: float) -> Iterator[Box]:
    if isinstance(part.answer, Open) and part.answer.sketch:
        yield sketch_box(part.answer.sketch, width)
    if caveat:
        yield document.text.but(size=9, style="i", colour=MUTED).plain(caveat, width)
    # What a question says of itself as a whole belongs to its part, if it has only one.
    whole = question.solution if len(question.parts) == 1 else ""
    yield from document.text.lines("\n\n".join(filter(None, [whole, part.explanation])), width)


def _feedback(document: Document, answer: Answer, width: float) -> Iterator[Box]:
    small = document.text.but(size=9.5)
    labels = document.labels
    if isinstance(answer, Choice | Multiple):
        for letter, option in zip(answer.letters, answer.options, strict=True):
            # Without a reason, a wrong option is listed only because the key does not quote it.
            if option.why or not (letter in answer.key or answer.bare):
                yield _verdict(small, answer, letter, width)
    for heading, lines in [(labels.slips, slip_lines(answer, labels)), (labels.rubric, rubric_lines(answer, labels))]:
        if lines:
            yield small.but(style="i").plain(heading)
            yield from small.lines("\n".join(f"- {line}" for line in lines), width)


def _verdict(text: Setter, answer: Choice | Multiple, letter: str, width: float) -> Box:
    """An option with a tick or a cross, and its reason beside or below it."""
    option = answer.option(letter)
    sign = text.plain("✓") if letter in answer.key else text.but(colour=MUTED).plain("✗")
    lead = row([widened(sign, 11), widened(text.but(style="b").plain(letter), 13)])
    room = width - lead.width
    if answer.bare:
        words = text.phrase(option.why, room)
    else:
        said = text.phrase(option.text, room)
        why = text.but(colour=MUTED).phrase(option.why, room)
        words = row([said, why], 8) if said.width + 8 + why.width < room else column([said, why])
    return column([row([lead, words]), space(height=1)])

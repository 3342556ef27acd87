"""A student's own answers and points, beside the worked solutions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs

from quizgen.model.answers import Closed, Numeric, Open
from quizgen.model.exam import Exam, Paper
from quizgen.model.labels import Labels, fill
from quizgen.model.results import Column, Marked, Result, columns, spelt
from quizgen.render.decimals import in_markdown
from quizgen.render.markdown import escape, led_by
from quizgen.writers.pdf.document import MUTED, Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, Block
from quizgen.writers.pdf.printed_points import PrintedPoints, printed_points
from quizgen.writers.pdf.solutions import Asides, overview, worked_questions

_UNPRINTABLE = "□"
_WHATEVER_THE_ANSWER = ("void", "credited")  # rulings


def feedback_pdf(exam: Exam, paper: Paper, result: Result) -> bytes:
    document = Document(exam.in_language(paper.seat.language), attrs.evolve(paper, seat=result.student))
    text = document.text
    labels = document.labels
    width = document.width
    printed = printed_points(result, exam.sheet.scoring)
    score = fill(labels.score, score=_points(printed.total, labels), points=_points(result.most, labels))
    outcome = " · ".join(filter(None, [score, _grade(result, labels)]))
    earned = {name: _out_of(mark, labels) if mark.most else "–" for name, mark in printed.parts.items()}
    by_part = defaultdict(list)
    for column in columns(paper):
        by_part[f"{column.question}{column.address[0]}"].append((column, printed.parts[column.name]))
    remarks = {name: " · ".join(_remark(cells, labels)) for name, cells in by_part.items()}
    comments = {
        name: "\n\n".join(comment for _, mark in cells for comment in _comments(mark, document))
        for name, cells in by_part.items()
    }
    on_the_whole = text.lines(_markers_comment(result.feedback, document), width)
    rules = labels.for_scoring(exam.sheet.scoring, paper.questions)
    return document.to_bytes(
        [
            Block(document.title_block(labels.feedback, result.most), cost=0),
            Block(text.but(size=11.5).plain(document.seat.caption, width), 6),
            Block(text.but(size=13.5, style="b").plain(outcome, width), 1),
            *overview(document, earned),
            *(Block(text.plain(line, width), 2, BETWEEN_LINES) for line in _raised_to_zero(printed, labels)),
            *(Block(line, 0 if index else 6, BETWEEN_LINES) for index, line in enumerate(on_the_whole)),
            Block(text.but(size=9.5, colour=MUTED).plain(rules, width), 4),
            *worked_questions(document, Asides(remarks, comments, is_for_student=True)),
        ]
    )


def _raised_to_zero(printed: PrintedPoints, labels: Labels) -> Iterator[str]:
    for question, points in printed.below_zero.items():
        raised = f"{_points(points, labels)} → 0"
        if question:
            yield f"{fill(labels.question, number=question)}{labels.colon} {raised} · {labels.floor_question}"
        else:
            yield f"{raised} · {labels.floor_exam}"


def _grade(result: Result, labels: Labels) -> str:
    if not result.grade:
        return ""
    grade = in_markdown(result.grade, labels)
    if not result.top_grade:
        return fill(labels.grade, grade=grade)
    top = labels.for_number(result.top_grade)
    usual = Labels()
    if labels.grade != usual.grade and labels.grade_out_of == usual.grade_out_of:
        # Only the short label is in the exam's own words, as in a record from before the long one.
        return fill(labels.grade, grade=f"{grade} / {top}")
    return fill(labels.grade_out_of, grade=grade, top=top)


def _comments(mark: Marked, document: Document) -> Iterator[str]:
    """Paragraphs of Markdown."""
    for criterion in mark.criteria:
        signed = document.labels.for_number(f"{criterion.points:+g}") if criterion.points else "0"
        yield led_by(f"**{escape(signed)}**", criterion.comment)
    yield mark.comment
    yield _markers_comment(mark.feedback, document)


def _markers_comment(typed: str, document: Document) -> str:
    """A cell of a spreadsheet may hold anything, and an emoji must not stop the grading."""
    if not typed:
        return ""
    face = document.text.face
    printable = "".join(character if face.can_print(character) else _UNPRINTABLE for character in typed)
    return f"**{escape(document.labels.comment + document.labels.colon)}** {escape(printable)}"


def _points(points: float, labels: Labels) -> str:
    return labels.for_number(spelt(points))


def _out_of(mark: Marked, labels: Labels) -> str:
    return f"{_points(mark.points, labels)} / {_points(mark.most, labels)}"


def _responses(answer: Closed, marks: Sequence[Marked], labels: Labels) -> str:
    if not any(mark.response for mark in marks):
        return labels.unanswered
    entries = []
    for mark in marks:
        response = mark.response if isinstance(answer, Numeric) else mark.response.upper()
        gap = "…" if mark.ruling in _WHATEVER_THE_ANSWER else "–"
        entries.append(labels.for_number(response) or gap)
    return f"{labels.semicolon} ".join(entries)


def _remark(cells: Sequence[tuple[Column, Marked]], labels: Labels) -> Iterator[str]:
    """On one part, which has several `cells` if it is a table."""
    answer = cells[0][0].answer
    marks = [mark for _, mark in cells]
    if not isinstance(answer, Open) and any(mark.response or mark.ruling not in _WHATEVER_THE_ANSWER for mark in marks):
        given = _responses(answer, marks, labels)
        yield f"**{escape(labels.your_answer + labels.colon)}** {escape(given)}"
    points = sum(mark.points for mark in marks)
    is_full = all(mark.points == mark.most for mark in marks)
    # The cells' rounded maxima need not add up to the part's.
    most = points if is_full else sum(column.part.points for column, mark in cells if mark.most)
    if most:
        earned = f"{_points(points, labels)} / {labels.for_points(round(most, 4))}"
        yield f"**{escape(earned)}**"
    for ruling in dict.fromkeys(mark.ruling for mark in marks if mark.ruling):
        ruled = [str(number) for number, mark in enumerate(marks, start=1) if mark.ruling == ruling]
        where = f"{fill(labels.cell, number=', '.join(ruled))}{labels.colon} " if len(ruled) < len(marks) else ""
        yield escape(where + getattr(labels, ruling))

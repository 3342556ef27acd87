"""What stands before the first question: the cover, the title, whose paper it is, and its rules."""

from quizgen.model.exam import Paper, Seat, Sheet
from quizgen.render.drawing import MM
from quizgen.writers.latex import points
from quizgen.writers.latex.cover import cover_page
from quizgen.writers.latex.preamble import filled
from quizgen.writers.latex.prose import Prose
from quizgen.writers.latex.source import environment, indented, lines, paragraphs
from quizgen.writers.pdf.cover import extra_time_words
from quizgen.writers.pdf.document import Document

_LOGO_WIDTH = 38 * MM
_LOGO_HEIGHT = 18 * MM


def front_matter(document: Document, prose: Prose) -> str:
    paper = document.paper
    sheet = document.exam.sheet
    title = _title(document, prose)
    notice = _extra_time(document, prose)
    top = paragraphs(title, _identity(sheet, document.seat, prose), notice)
    if sheet.cover is not None:
        top = paragraphs(cover_page(document.exam, paper, sheet.cover, top, prose), title, notice)
    rules = prose.plain(sheet.labels.for_scoring(sheet.scoring, paper.questions))
    instructions = prose.text(sheet.instructions)
    return paragraphs(
        top,
        instructions and lines(r"\medskip", instructions),
        lines(r"\medskip", rf"{{\small {rules}\par}}"),
    )


def _title(document: Document, prose: Prose) -> str:
    sheet = document.exam.sheet
    facts = [prose.plain(sheet.date), prose.plain(document.duration), *_counts(sheet, document.paper, prose)]
    body = lines(
        sheet.logo and prose.image(sheet.logo, _LOGO_WIDTH, _LOGO_HEIGHT) + r"\par\smallskip",
        sheet.course and rf"{{\large {prose.plain(sheet.course)}\par}}\smallskip",
        rf"{{\LARGE\bfseries {prose.plain(sheet.title)}\par}}\smallskip",
        rf"\ifprintanswers{{\Large\bfseries {prose.plain(sheet.labels.solutions)}\par}}\smallskip\fi",
        " · ".join(filter(None, facts)),
    )
    return lines(environment("center", body), r"\hrule")


def _counts(sheet: Sheet, paper: Paper, prose: Prose) -> list[str]:
    """The class does the counting where it can, so that the totals follow an edit."""
    labels = sheet.labels
    questions = filled(labels.questions, prose, count=r"\numquestions")
    if len(paper.questions) == 1:
        questions = prose.plain(labels.one_question)
    total = r"\inpoints{\numpoints}"
    if not all(points.is_countable(question.points) for question in paper.questions):
        total = prose.plain(labels.for_points(paper.points))
    return [rf"\mbox{{{questions}}}", rf"\mbox{{{total}}}"]


def _extra_time(document: Document, prose: Prose) -> str:
    """In a heavy frame, which an invigilator can see in passing."""
    if document.seat.extra_time is None:
        return ""
    words = prose.plain(extra_time_words(document, document.seat.extra_time))
    frame = r"{\setlength{\fboxrule}{1.4pt}\fbox{\parbox{\dimexpr\linewidth-2\fboxsep-2\fboxrule}%"
    return lines(r"\medskip", frame, indented(rf"{{\bfseries {words}}}}}}}"))


def _identity(sheet: Sheet, seat: Seat, prose: Prose) -> str:
    fields = []
    for label, value, stretch in [(sheet.labels.name, seat.name, 2), (sheet.labels.student_id, seat.student_id, 1)]:
        blank = rf"\leaders\hrule\hskip 5em plus {stretch}fill"
        entry = rf"\textbf{{{prose.plain(value)}}}\hspace{{\stretch{{{stretch}}}}}" if value else blank
        fields.append(rf"{prose.plain(label)}\enspace {entry}\mbox{{}}")
    between = "\\par\\bigskip\n" if seat.large_print else "\\quad\n"
    return lines(r"\vspace{5mm}", between.join(fields))

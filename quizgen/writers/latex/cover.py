"""The cover page: the rules, a line to sign, and a table for the marker."""

from collections.abc import Iterator, Sequence

from quizgen.model.exam import Exam, Paper
from quizgen.model.labels import Labels
from quizgen.model.office import Cover
from quizgen.writers.latex.prose import Prose
from quizgen.writers.latex.source import comment, environment, indented, lines, paragraphs
from quizgen.writers.outline import by_section

_CELL = 3.0  # ems
_NAMES_AND_SUM = 16.0  # ems

# A heading and its points.
_Column = tuple[str, float]


def cover_page(exam: Exam, paper: Paper, cover: Cover, top: str, prose: Prose) -> str:
    """`top` is the title with the student's name. Solutions go without a cover."""
    labels = exam.sheet.labels
    signature = rf"{prose.plain(labels.signature)}\enspace\rule{{0.55\linewidth}}{{0.4pt}}"
    blank = environment("center", rf"\vspace*{{8cm}}\emph{{{prose.plain(labels.blank_page)}}}")
    page = paragraphs(
        top,
        _heading(labels.rules, prose),
        prose.text(cover.rules) or prose.plain(labels.do_not_open),
        lines(r"\bigskip", prose.plain(labels.declaration), r"\par\nopagebreak\vspace{10mm}", signature),
        _heading(labels.for_the_marker, prose),
        comment(r"These points do not follow an edit. Those of \gradetable[h][questions] would."),
        *_marks_table(exam, paper, prose),
        r"\clearpage",
        comment("A blank back, so that no question shows through when the paper is printed double-sided"),
        lines(r"\ifodd\value{page}\else", indented(lines(blank, r"\clearpage")), r"\fi"),
    )
    return lines(r"\ifprintanswers\else", indented(page), r"\fi")


def _heading(words: str, prose: Prose) -> str:
    return rf"\subsection*{{{prose.plain(words)}}}"


def _marks_table(exam: Exam, paper: Paper, prose: Prose) -> Iterator[str]:
    labels = exam.sheet.labels
    total = (labels.marks_total, paper.points)
    sections = by_section(exam, paper)
    for section, questions in sections:
        columns = [(str(number), question.points) for number, question in questions.items()]
        if len(sections) == 1:
            yield from _strips(columns, total, labels, prose)
            return
        if section.title:
            yield rf"\medskip\textbf{{{prose.plain(section.title)}}}\nopagebreak"
        yield from _strips(columns, (labels.marks_subtotal, sum(points for _, points in columns)), labels, prose)
    yield r"\medskip" + _strip([total], ["", labels.marks_points, labels.marks_earned], labels, prose)


def _strips(columns: Sequence[_Column], summed: _Column, labels: Labels, prose: Prose) -> Iterator[str]:
    names = [labels.marks_question, labels.marks_points, labels.marks_earned]
    across = max(1, int((prose.room - _NAMES_AND_SUM) // _CELL))
    strips = [list(columns[start : start + across]) for start in range(0, len(columns), across)]
    strips[-1].append(summed)
    return (_strip(strip, names, labels, prose) for strip in strips)


def _strip(columns: Sequence[_Column], names: Sequence[str], labels: Labels, prose: Prose) -> str:
    question, points, earned = map(prose.plain, names)
    rows = [
        [question, *(prose.plain(heading) for heading, _ in columns)],
        [points, *(prose.plain(labels.for_number(f"{round(worth, 6):g}")) for _, worth in columns)],
        [rf"{earned}\rule[-1em]{{0pt}}{{2.5em}}", *[r"\hspace*{1.9em}"] * len(columns)],
    ]
    body = lines(r"\hline", *(" & ".join(row) + r" \\ \hline" for row in rows))
    return environment("tabular", body, f"{{|l|{'c|' * len(columns)}}}")

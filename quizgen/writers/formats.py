"""Which files each format consists of."""

from collections.abc import Iterable, Iterator

from quizgen.errors import QuizgenError, suggestion
from quizgen.model.exam import Exam, Paper
from quizgen.model.record import Record
from quizgen.writers.html import quiz_html
from quizgen.writers.names import paper_name
from quizgen.writers.pdf.handout import handout_pdf
from quizgen.writers.pdf.printing import print_pdf
from quizgen.writers.pdf.solutions import solutions_pdf

File = tuple[str, bytes]

DEFAULT = ("pdf", "solutions", "html")
PAPERS_PER_VOLUME = 500
_PER_PAPER = {
    "pdf": ("handout/{}.pdf", handout_pdf),
    "solutions": ("solutions/{}.pdf", solutions_pdf),
    "html": ("quiz/{}.html", quiz_html),
}
KNOWN = tuple(_PER_PAPER)


def parse_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    listed = [formats] if isinstance(formats, str) else formats
    names = [name for entry in listed for name in entry.lower().replace(",", " ").split()]
    for name in names or [""]:
        if name not in KNOWN:
            raise QuizgenError(f"Unknown format {name!r}. {suggestion(name, KNOWN)}")
    return tuple(name for name in KNOWN if name in names)


def paper_files(exam: Exam, paper: Paper, formats: Iterable[str]) -> list[File]:
    name = paper_name(paper.seat, paper.code)
    return [(path.format(name), write(exam, paper)) for kind, (path, write) in _PER_PAPER.items() if kind in formats]


def exam_files(record: Record, formats: Iterable[str]) -> Iterator[File]:
    """The files that span all papers."""
    if "pdf" in formats:
        handouts = [record.path(f"handout/{paper_name(paper.seat, paper.code)}.pdf") for paper in record.index.papers]
        for volume, start in enumerate(range(0, len(handouts), PAPERS_PER_VOLUME), start=1):
            name = "print.pdf" if volume == 1 else f"print-{volume}.pdf"
            yield name, print_pdf(handouts[start : start + PAPERS_PER_VOLUME])

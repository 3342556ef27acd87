"""Which files each format consists of."""

from collections.abc import Iterable, Iterator, Sequence

from quizgen.errors import QuizgenError, suggestion
from quizgen.model.exam import Exam, Paper
from quizgen.model.record import Record
from quizgen.writers.files import File
from quizgen.writers.html import quiz_html
from quizgen.writers.lms.canvas import canvas_files
from quizgen.writers.lms.moodle import moodle_files
from quizgen.writers.lms.plain_json import json_files
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.qti21 import qti21_files
from quizgen.writers.names import paper_name
from quizgen.writers.pdf.handout import handout_pdf
from quizgen.writers.pdf.printing import print_pdf
from quizgen.writers.pdf.solutions import solutions_pdf

DEFAULT = ("pdf", "solutions", "html")
PAPERS_PER_VOLUME = 500
PER_PAPER = {
    "pdf": ("handout/{}.pdf", handout_pdf),
    "solutions": ("solutions/{}.pdf", solutions_pdf),
    "html": ("quiz/{}.html", quiz_html),
}
POOLED = {"json": json_files, "moodle": moodle_files, "canvas": canvas_files, "qti21": qti21_files}
FOR_STUDENTS = ("anki", "site")
KNOWN = (*PER_PAPER, *POOLED, *FOR_STUDENTS)


def parse_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    listed = [formats] if isinstance(formats, str) else formats
    names = [name for entry in listed for name in entry.lower().replace(",", " ").split()]
    for name in names or [""]:
        if name not in KNOWN:
            raise QuizgenError(f"Unknown format {name!r}. {suggestion(name, KNOWN)}")
    return tuple(wanted(names, KNOWN))


def wanted(formats: Sequence[str], among: Iterable[str]) -> list[str]:
    return [name for name in among if name in formats]


def paper_files(exam: Exam, paper: Paper, formats: Sequence[str]) -> list[File]:
    name = paper_name(paper.seat, paper.code)
    return [
        (path.format(name), write(exam, paper))
        for path, write in map(PER_PAPER.__getitem__, wanted(formats, PER_PAPER))
    ]


def print_files(record: Record) -> Iterator[File]:
    handouts = [record.path(f"handout/{paper_name(paper.seat, paper.code)}.pdf") for paper in record.index.papers]
    for volume, start in enumerate(range(0, len(handouts), PAPERS_PER_VOLUME), start=1):
        name = "print.pdf" if volume == 1 else f"print-{volume}.pdf"
        yield name, print_pdf(handouts[start : start + PAPERS_PER_VOLUME])


def pooled_files(exam: Exam, pools: Sequence[Pool], formats: Sequence[str]) -> Iterator[File]:
    return (file for name in wanted(formats, POOLED) for file in POOLED[name](exam, pools))

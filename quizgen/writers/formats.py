"""Which files each format consists of.

A writer is imported when it is first needed: all of them together take longer to load than a paper takes to make.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from quizgen.errors import QuizgenError, suggestion
from quizgen.model.exam import Exam, Paper
from quizgen.writers.files import File
from quizgen.writers.lms.pools import Pool
from quizgen.writers.names import handout_name, paper_name

DEFAULT = ("pdf", "solutions", "html")
POOLED = ("json", "moodle-quiz", "moodle", "canvas", "qti21")
TIMED = ("moodle-quiz", "canvas")  # these carry a time limit
FOR_STUDENTS = ("anki", "site")
KNOWN = (*DEFAULT, "proof", "latex", *POOLED, *FOR_STUDENTS)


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
    exam = exam.in_language(paper.seat.language)
    name = paper_name(paper.seat, paper.code)
    files: list[File] = []
    if "pdf" in formats:
        from quizgen.writers.pdf.handout import handout_files

        files += handout_files(exam, paper, handout_name(paper.seat, paper.code))
    if "latex" in formats:
        from quizgen.writers.latex.paper import latex_files

        files += latex_files(exam, paper)
    if "solutions" in formats:
        from quizgen.writers.pdf.solutions import solutions_pdf

        files.append((f"solutions/{name}.pdf", solutions_pdf(exam, paper)))
    if "html" in formats:
        from quizgen.writers.html import quiz_html

        files.append((f"quiz/{name}.html", quiz_html(exam, paper)))
    return files


def pool_writer(name: str) -> Callable[[Exam, Sequence[Pool], Path], None]:
    """For one of the `POOLED` formats."""
    from quizgen.writers.lms.canvas.quiz import write_canvas
    from quizgen.writers.lms.moodle.backup import write_moodle_quiz
    from quizgen.writers.lms.moodle.bank import write_moodle
    from quizgen.writers.lms.plain_json import write_json
    from quizgen.writers.lms.qti21 import write_qti21

    by_name = {
        "json": write_json,
        "moodle-quiz": write_moodle_quiz,
        "moodle": write_moodle,
        "canvas": write_canvas,
        "qti21": write_qti21,
    }
    return by_name[name]

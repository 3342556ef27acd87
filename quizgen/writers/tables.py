"""CSV files for the instructor."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import StringIO

from quizgen.model.answers import Numeric
from quizgen.model.exam import Exam, Paper
from quizgen.model.office import minutes_in
from quizgen.model.record import Listed, Record
from quizgen.model.results import by_cell
from quizgen.writers.names import paper_name

RESPONSES = "responses.csv"
KEY_COLUMNS = ("version", "question", "part", "type", "kind", "answer", "tolerance", "points")
_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-(\d+(\.\d+)?)?")


def key_rows(paper: Paper) -> Iterator[Sequence[object]]:
    for number, question in enumerate(paper.questions, start=1):
        for letter, part in by_cell(question):
            answer = part.answer
            tolerance = answer.tolerance_spelling() if isinstance(answer, Numeric) else ""
            place = paper.code, number, letter
            yield *place, question.type, answer.kind, answer.spelling(), tolerance, f"{part.points:g}"


def papers_csv(exam: Exam, papers: Collection[Listed]) -> bytes:
    """Who has which paper. The byte-order mark makes spreadsheets read the accents rightly."""
    header = ["student", "name", "version", "file"]
    rows = [[each.seat.student_id, each.seat.name, each.code, paper_name(each.seat, each.code)] for each in papers]
    if exam.other_languages:
        header.append("language")
        for cells, each in zip(rows, papers, strict=True):
            cells.append(each.seat.language or exam.sheet.language)
    if any(each.seat.extra_time for each in papers):
        header += ["extra_time", "minutes"]
        duration = minutes_in(exam.sheet.duration)
        for cells, each in zip(rows, papers, strict=True):
            extra = each.seat.extra_time
            minutes = extra.total(duration) if extra else duration
            cells += [extra.spelling if extra else "", str(minutes or "")]
    return to_csv(header, rows, "utf-8-sig")


def blank_responses(record: Record) -> bytes:
    """A row for each paper."""
    parts = [column.name for column in record.columns()]
    rows = ([paper.seat.student_id, paper.code, *[""] * len(parts)] for paper in record.index.papers)
    return to_csv(["student", "version", *parts], rows)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> bytes:
    file = StringIO()
    csv.writer(file).writerows([as_text(str(cell)) for cell in row] for row in [header, *rows])
    return file.getvalue().encode(encoding)


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell

"""review.html: everything about the scans that a person has to settle."""

import re
from collections import Counter

import attrs

from quizgen.grading.identify import Register
from quizgen.grading.responses import Responses
from quizgen.grading.scan.entering import AWAITED
from quizgen.grading.scan.readings import Scans
from quizgen.model.answer_sheet import STUDENT
from quizgen.model.exam import Seat
from quizgen.writers.html import data_url, render


@attrs.frozen
class OpenCell:
    row: int
    who: str
    column: str
    text: str
    doubt: str
    source: str = ""
    pictures: tuple[bytes, ...] = ()


def open_cells(table: Responses, scans: Scans) -> list[OpenCell]:
    found = []
    for number, row in enumerate(table.rows, start=len(table.above) + 2):
        who, awaited = f"{row.cells[STUDENT]}, {row.cells['version']}", set()
        for name, text in row.cells.items():
            if text.startswith(AWAITED) and text not in awaited:
                awaited.add(text)
                doubt = (
                    "This page has not been read. Scan it, or type its answers; if it has a row of its own, join them."
                )
                found.append(OpenCell(number, who, f"{name} and on", text, doubt))
            elif re.fullmatch(r"\?[1-9][0-9]{0,8}", text) and int(text[1:]) <= len(scans.queries):
                query = scans.queries[int(text[1:]) - 1]
                page = scans.pages[query.page_id]
                whole_page = page.picture if name == STUDENT else b""
                pictures = filter(None, [whole_page, page.cells[query.column].picture])
                found.append(OpenCell(number, who, name, text, query.doubt, page.source, tuple(pictures)))
    return found


def missing_students(table: Responses, parts: list[str], register: Register) -> list[Seat]:
    answered = (row for row in table.rows if any(map(row.cells.get, parts)))
    return register.absent(register.student(row.cells[STUDENT]) for row in answered)


def review_html(title: str, scans: Scans, cells: list[OpenCell], missing: list[Seat]) -> bytes:
    return render(
        "review.html",
        {},
        title=title,
        fates=Counter(page.fate for page in scans.pages.values()),
        pages=[page for page in scans.pages.values() if page.problem],
        cells=cells,
        missing=missing,
        data_url=data_url,
    ).encode()

"""Enter scanned pages into the response table without ever replacing what the instructor typed."""

from collections import defaultdict

import attrs

from quizgen.grading.identify import Register, comparable
from quizgen.grading.responses import Responses, Row
from quizgen.grading.scan.readings import READ, TWICE, Query, Reading, Scans
from quizgen.model.answer_sheet import STUDENT, sheet_pages
from quizgen.model.record import Listed, Record

AWAITED = "?page"


class Clerk:
    def __init__(self, record: Record, table: Responses, scans: Scans) -> None:
        self.record, self.table, self.scans, self.register = record, table, scans, Register(record.index)
        self.rows: dict[str, list[Row]] = defaultdict(list)
        for row in table.rows:
            if listed := self.register.find_paper(row.cells["version"]):
                self.rows[listed.code].append(row)
        self.layouts: dict[str, list[list[str]]] = {}
        self.first_readings = {_sheet(page): page for page in scans.pages.values() if page.fate == READ}

    def enter(self, page_id: str, page: Reading) -> Reading:
        """Returns the page with its fate settled."""
        self.scans.pages[page_id] = page
        if page.fate != READ:
            return page
        earlier = self.first_readings.setdefault(_sheet(page), page) if page.cells[STUDENT].value else page
        row = self._row(page)
        for name, cell in page.cells.items():
            current, before = row.cells[name], earlier.cells[name].value
            was_cleared = earlier is not page and name != STUDENT
            if current.startswith(AWAITED) or not (current or was_cleared):
                row.cells[name] = self._entry(page_id, name)
            elif name != STUDENT and current and _alike(current, before) and not _alike(before, cell.value):
                doubt = f"An earlier scan was read as {before}, and this one as {cell.value or 'unclear'}."
                row.cells[name] = self._query(page_id, name, doubt)
        if earlier is not page:
            problem = f"It was read before, from {earlier.source}. If another student used a copy, add their row."
            self.scans.pages[page_id] = attrs.evolve(page, fate=TWICE, problem=problem)
        return self.scans.pages[page_id]

    def restore(self, page_id: str) -> None:
        """Enter a named paper's page again if all of its cells have been cleared since."""
        page = self.scans.pages[page_id]
        if page.code and self.register.paper(page.code).seat.student_id:
            row = self._row(page)
            for name in page.cells:
                if row.cells[name].startswith(AWAITED) or (name == STUDENT and not row.cells[name]):
                    row.cells[name] = self._entry(page_id, name)

    def _entry(self, page_id: str, column: str) -> str:
        cell = self.scans.pages[page_id].cells[column]
        return self._query(page_id, column, cell.doubt) if cell.doubt else cell.value

    def _query(self, page_id: str, column: str, doubt: str) -> str:
        self.scans.queries.append(Query(page_id, column, doubt))
        return f"?{len(self.scans.queries)}"

    def _row(self, page: Reading) -> Row:
        listed, student = self.register.paper(page.code), page.cells[STUDENT].value
        for row in self.rows[page.code]:
            is_theirs = student and comparable(row.cells[STUDENT]) == comparable(student)
            if listed.seat.student_id or is_theirs or not any(v for k, v in row.cells.items() if k != "version"):
                break
        else:
            row = Row(0, dict.fromkeys(self.table.headings, "") | {"version": page.code})
            self.rows[page.code].append(row)
            self.table.rows.append(row)
        # An empty cell would be graded as unanswered, so a page that has not come in must leave a trace.
        for number, names in enumerate(self._parts_by_page(listed), start=1):
            if not any(map(row.cells.get, names)):
                row.cells.update(dict.fromkeys(names, f"{AWAITED} {number}"))
        return row

    def _parts_by_page(self, listed: Listed) -> list[list[str]]:
        if listed.code not in self.layouts:
            pages = sheet_pages(self.record.exam.sheet, self.record.paper(listed))
            self.layouts[listed.code] = [[field.name for field in fields if field.answer] for fields in pages]
        return self.layouts[listed.code]


def _alike(one: str, other: str) -> bool:
    """A spreadsheet saves 1.50 as 1.5 or 1,5."""
    try:
        return float(one.replace(",", ".")) == float(other)
    except ValueError:
        return one == other


def _sheet(page: Reading) -> tuple[str, str, int]:
    return page.code, page.cells[STUDENT].value, page.page

"""Enter scanned pages into the response table without ever replacing what the instructor typed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import attrs

from quizgen.errors import phrased
from quizgen.grading.identify import Register, comparable
from quizgen.grading.responses import Responses, Row
from quizgen.grading.scan.booklets import owners
from quizgen.grading.scan.readings import READ, TWICE, Cell, Query, Reading, Scans
from quizgen.model.answer_sheet import STUDENT, sheet_pages
from quizgen.model.record import Record

AWAITED = "?page"
_WHOSE = "This page has no ID grid, and its place in the stack does not show whose it is."


def query_number(cell: str, scans: Scans) -> int | None:
    """The number of the query that a cell is waiting for."""
    if re.fullmatch(r"\?[1-9][0-9]{0,8}", cell) and int(cell[1:]) <= len(scans.queries):
        return int(cell[1:])
    return None


class Clerk:
    def __init__(self, record: Record, table: Responses, scans: Scans) -> None:
        self.record = record
        self.table = table
        self.scans = scans
        self.register = Register(record.index)
        self.rows: dict[str, list[Row]] = defaultdict(list)
        for row in table.rows:
            if listed := self.register.find_paper(row.cells["version"]):
                self.rows[listed.code].append(row)
        self._layouts: dict[tuple[str, int], list[list[str]]] = {}
        self._first_readings = {_sheet(page): page for page in scans.pages.values() if page.fate == READ}
        self._rows_of_pages: dict[str, Row] = {}

    def enter(self, stack: Mapping[str, Reading]) -> None:
        """The pages, in the order in which they were scanned."""
        owned = owners(stack)
        self.scans.pages.update(stack)
        for page_id in sorted(stack, key=lambda page_id: _lacks_id(stack[page_id])):
            page = stack[page_id]
            if page.code and _lacks_id(page) and not self.register.paper(page.code).seat.student_id:
                page = self._with_owner(page, owned.get(page_id, ""))
                self.scans.pages[page_id] = page
            if page.fate == READ:
                self._enter_answers(page_id, page)

    def restore(self, page_id: str) -> None:
        """Enter a named paper's page again if all of its cells have been cleared since."""
        page = self.scans.pages[page_id]
        if page.cells and not page.pagination and self.register.paper(page.code).seat.student_id:
            row = self._row(page)
            for name in page.cells:
                if row.cells[name].startswith(AWAITED) or (name == STUDENT and not row.cells[name]):
                    row.cells[name] = self._entry(page_id, name)

    def join_rows(self) -> None:
        """Once a stray page has been given its student, its row fills the gap in that student's other row."""
        for rows in self.rows.values():
            firsts: dict[str, Row] = {}
            for row in list(rows):
                student = row.cells[STUDENT]
                first = firsts.setdefault(self.register.key(student), row)
                if student and first is not row and _fill_each_other(first, row):
                    first.cells |= {name: cell for name, cell in row.cells.items() if _is_given(cell)}
                    for listing in (rows, self.table.rows):
                        listing[:] = [other for other in listing if other is not row]

    def student_of(self, page: Reading) -> str:
        """The ID as responses.csv has it now, or nothing if it is not known whose page this is."""
        if student := self.register.paper(page.code).seat.student_id:
            return student
        if page.pagination and STUDENT in page.cells and page.cells[STUDENT].value:
            return page.cells[STUDENT].value
        rows = [row for row in self.rows[page.code] if not _is_empty(row)]
        if len(rows) > 1 and page.owner:
            owner = self.scans.pages[page.owner]
            theirs = [row for row in rows if comparable(row.cells[STUDENT]) == comparable(owner.cells[STUDENT].value)]
            # If the ID had to be settled by hand, the answers show which row it is.
            rows = theirs or [row for row in rows if _has_answers_of(row, owner)]
        return rows[0].cells[STUDENT] if len(rows) == 1 and not rows[0].cells[STUDENT].startswith("?") else ""

    def _with_owner(self, page: Reading, owner: str) -> Reading:
        if page.pagination:
            return attrs.evolve(page, owner=owner)
        if owner:
            student = Cell(self.scans.pages[owner].cells[STUDENT].value)
        else:
            waiting = [row for row in self.rows[page.code] if f"{AWAITED} {page.page}" in row.cells.values()]
            known = [row.cells[STUDENT] for row in waiting if not row.cells[STUDENT].startswith("?")]
            guess = known[0] if len(waiting) == len(known) == 1 else ""
            student = Cell("", _WHOSE, guess=guess)
        return attrs.evolve(page, owner=owner, cells=page.cells | {STUDENT: student})

    def _enter_answers(self, page_id: str, page: Reading) -> None:
        earlier = self._first_readings.setdefault(_sheet(page), page) if page.cells[STUDENT].value else page
        row = self._rows_of_pages.get(page.owner) or self._row(page)
        self._rows_of_pages[page_id] = row
        for name, cell in page.cells.items():
            current = row.cells[name]
            before = earlier.cells.get(name, cell).value
            was_cleared = earlier is not page and name != STUDENT
            awaits_better_scan = earlier is not page and self._blames_scan(current) and not cell.blames_scan
            if current.startswith(AWAITED) or awaits_better_scan or not (current or was_cleared):
                row.cells[name] = self._entry(page_id, name)
            elif name != STUDENT and current and _alike(current, before) and not _alike(before, cell.value):
                fix = phrased("add a row for them", studio="add them under Type in")
                doubt = (
                    f"The same page in {earlier.source} was read as {before}, and this one as "
                    f"{cell.value or 'unclear'}. If another student used a copy, {fix}."
                )
                row.cells[name] = self._query(page_id, name, doubt)
        if earlier is not page:
            self.scans.pages[page_id] = attrs.evolve(page, fate=TWICE)

    def _blames_scan(self, cell: str) -> bool:
        if number := query_number(cell, self.scans):
            query = self.scans.queries[number - 1]
            return self.scans.pages[query.page_id].cells[query.column].blames_scan
        return False

    def _entry(self, page_id: str, column: str) -> str:
        cell = self.scans.pages[page_id].cells[column]
        return self._query(page_id, column, cell.doubt) if cell.doubt else cell.value

    def _query(self, page_id: str, column: str, doubt: str) -> str:
        self.scans.queries.append(Query(page_id, column, doubt))
        return f"?{len(self.scans.queries)}"

    def _row(self, page: Reading) -> Row:
        row = next(self._possible_rows(page), None)
        if row is None:
            row = Row(0, dict.fromkeys(self.table.headings, "") | {"version": page.code})
            self.rows[page.code].append(row)
            self.table.rows.append(row)
        # An empty cell would be graded as unanswered, so a page that has not come in must leave a trace.
        for number, names in enumerate(self._parts_by_page(page), start=1):
            if not any(map(row.cells.get, names)):
                row.cells.update(dict.fromkeys(names, f"{AWAITED} {number}"))
        return row

    def _possible_rows(self, page: Reading) -> Iterator[Row]:
        """The student's own, and then any that is still empty."""
        rows = self.rows[page.code]
        if self.register.paper(page.code).seat.student_id:
            yield from rows
        if student := page.cells[STUDENT].value:
            yield from (row for row in rows if comparable(row.cells[STUDENT]) == comparable(student))
        yield from (row for row in rows if _is_empty(row))

    def _parts_by_page(self, page: Reading) -> list[list[str]]:
        key = page.code, page.layout
        if key not in self._layouts:
            sheet = attrs.evolve(self.record.exam.sheet, layout=page.layout)
            pages = sheet_pages(sheet, self.record.paper(self.register.paper(page.code)))
            self._layouts[key] = [[field.name for field in fields if field.answer] for fields in pages]
        return self._layouts[key]


def _lacks_id(page: Reading) -> bool:
    return bool(page.pagination) or (page.layout > 1 and page.page > 1)


def _is_empty(row: Row) -> bool:
    return not any(cell for name, cell in row.cells.items() if name != "version")


def _has_answers_of(row: Row, page: Reading) -> bool:
    answers = {name: cell.value for name, cell in page.cells.items() if name != STUDENT and not cell.doubt}
    return all(_alike(row.cells[name], value) for name, value in answers.items())


def _is_given(cell: str) -> bool:
    return bool(cell) and not cell.startswith(AWAITED)


def _fill_each_other(one: Row, other: Row) -> bool:
    names = [name for name in one.cells if name not in (STUDENT, "version")]
    is_awaiting = any(row.cells[name].startswith(AWAITED) for row in (one, other) for name in names)
    return is_awaiting and not any(_is_given(one.cells[name]) and _is_given(other.cells[name]) for name in names)


def _alike(one: str, other: str) -> bool:
    """A spreadsheet saves 1.50 as 1.5 or 1,5."""
    try:
        return float(one.replace(",", ".")) == float(other)
    except ValueError:
        return one == other


def _sheet(page: Reading) -> tuple[str, str, int]:
    return page.code, page.cells[STUDENT].value, page.page

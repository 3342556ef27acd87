"""All that is known of one built exam's answers, for the length of a request, and the one way to change them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import is_
from pathlib import Path

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.exam.folder import staging
from quizgen.exam.people.sheet import cleaned
from quizgen.grading.marking import Marker
from quizgen.grading.merging.merge import enter_corrections
from quizgen.grading.merging.rows import RowFinder
from quizgen.grading.responses import Responses, Row
from quizgen.grading.rewriting import rewritten
from quizgen.grading.rulings import schema
from quizgen.grading.scan import readings
from quizgen.grading.scan.entering import Clerk, query_number
from quizgen.grading.scan.readings import Reading
from quizgen.model.answers import Unreadable
from quizgen.model.results import Column
from quizgen.studio.history import write
from quizgen.studio.marking.scripts import Script, ScriptKey, scripts_in
from quizgen.studio.marking.shelf import Shelf
from quizgen.studio.marking.wording import sentence
from quizgen.studio.pages import changing, seen
from quizgen.studio.problems import Conflict, FieldError
from quizgen.studio.workspace import chosen_build, workspace
from quizgen.writers.tables import RESPONSES

_LONGEST_CELL = 5000
_GONE = "That paper’s row in responses.csv was changed or removed since this page showed it."


class Desk:
    """`table` is this desk's own copy. What is done to it is saved only inside `editing`."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.folder = shelf.folder
        self.record = shelf.record()
        self.marker: Marker = shelf.marker()
        self.scans = shelf.scans()
        self.as_saved = shelf.table()
        self.table = _copy_of(self.as_saved)
        self._ledger = shelf.ledger()
        if self._ledger:
            enter_corrections(self._ledger, RowFinder(self.table, self.marker), self.marker)

    def is_made_from(self, shelf: Shelf) -> bool:
        """The shelf hands out the same objects for as long as their files are the same."""
        own = self.record, self.marker, self.scans, self.as_saved, self._ledger
        now = shelf.record(), shelf.marker(), shelf.scans(), shelf.table(), shelf.ledger()
        return all(map(is_, own, now))

    @cached_property
    def clerk(self) -> Clerk:
        return Clerk(self.record, self.table, self.scans)

    @cached_property
    def scripts(self) -> list[Script]:
        return list(scripts_in(self.table, self.marker))

    @cached_property
    def open_doubts(self) -> dict[int, Script]:
        """By the number of each query, the script that waits for it."""
        waiting = {}
        for script in self.scripts:
            unsettled = [(name, cell) for name, cell in script.row.cells.items() if "?" in cell]
            for name, cell in unsettled:
                number = query_number(cell, self.scans)
                # A cell that was pasted to another place is no longer about the picture that its number names.
                if number and self._is_query_for(number, script, name):
                    waiting[number] = script
        return waiting

    @cached_property
    def _pages_with_crops(self) -> dict[str, list[Reading]]:
        by_code = defaultdict(list)
        for page in self.scans.pages.values():
            if page.crops and not page.dismissed:
                by_code[page.code].append(page)
        return by_code

    @cached_property
    def _copies(self) -> Counter[str]:
        return Counter(script.code for script in self.scripts)

    def written_pages(self, script: Script) -> list[Reading]:
        """The scanned pages with this student's answers to hand-marked parts."""
        pages = self._pages_with_crops.get(script.code, [])
        return [page for page in pages if self._is_by(script, page)]

    def pages_of(self, script: Script) -> dict[str, Reading]:
        """All of this student's scanned pages, by their ids."""
        own = {}
        for page_id, page in self.scans.pages.items():
            if page.code != script.code:
                continue
            # The clerk knows a page by its owner, and a page of the answer sheet that has none speaks for itself.
            owner = page.owner if page.owner or page.pagination else page_id
            if self._is_by(script, attrs.evolve(page, owner=owner)):
                own[page_id] = page
        return own

    def script(self, key: ScriptKey) -> Script:
        for script in self.scripts:
            if script.key == key:
                return script
        raise Conflict(_GONE)

    def script_now_in(self, row: Row) -> Script:
        """After a change, which may have given it another key."""
        return next(script for script in scripts_in(self.table, self.marker) if script.row is row)

    def enter(self, script: Script, column: Column, typed: str, field: str) -> None:
        """Only what grading can read gets in. An empty text clears the cell."""
        cell = cell_from(typed, field)
        if cell.startswith("?"):
            raise FieldError(field, "Type what the paper says, or - for no answer.")
        try:
            if cell:
                self.marker.mark_cell(script.code, column.name, cell)
        except Unreadable as error:
            raise FieldError(field, sentence(str(error))) from error
        script.row.cells[column.name] = cell

    def _is_by(self, script: Script, page: Reading) -> bool:
        """Whoever sat a named paper wrote its pages, unless others used copies of it."""
        if script.is_named and self._copies[script.code] == 1:
            return True
        key = self.marker.register.key
        return bool(script.student) and key(self.clerk.student_of(page)) == key(script.student)

    def _is_query_for(self, number: int, script: Script, name: str) -> bool:
        query = self.scans.queries[number - 1]
        return (self.scans.pages[query.page_id].code, query.column) == (script.code, name)


def cell_from(typed: str, field: str) -> str:
    """As it will be read back from the file."""
    if len(typed) > _LONGEST_CELL:
        raise FieldError(field, f"That is too long. Keep it under {_LONGEST_CELL:,} characters.")
    return cleaned(typed)


def build_folder() -> Path:
    if "marked_build" not in flask.g:
        flask.g.marked_build = chosen_build()
    folder: Path | None = flask.g.marked_build
    if folder is None:
        raise QuizgenError("There is no built exam to mark yet. Make the papers under Print first.")
    return folder


def file_in_build(name: str) -> Path:
    return workspace().inside(build_folder() / name)


def shelf() -> Shelf:
    for name in (RESPONSES, schema.NAME, readings.NAME):
        file_in_build(name)  # refuses a link that leads out of the folder
    shelves: dict[Path, Shelf] = flask.current_app.extensions.setdefault("marking.shelves", {})
    return shelves.setdefault(build_folder(), Shelf(build_folder()))


def open_desk() -> Desk:
    """The page that is made from it follows changes to the answers and to the rubrics."""
    seen([file_in_build(RESPONSES), file_in_build(schema.NAME)])
    current = shelf()
    # An action takes over the desk of the page before it. Only one request has a desk at a time, and only one that
    # changes nothing passes it on, so no page can show what was not saved.
    idle: dict[Path, Desk] = flask.current_app.extensions.setdefault("marking.idle desks", {})
    earlier = idle.pop(current.folder, None)
    desk = earlier if earlier and earlier.is_made_from(current) else Desk(current)

    def pass_on(response: flask.Response) -> flask.Response:
        idle[desk.folder] = desk
        return response

    if flask.request.method == "GET":
        flask.after_this_request(pass_on)
    return desk


@contextmanager
def editing(description: str, *also: str, shown_at: str, by_cell: bool = False) -> Iterator[Desk]:
    """One action on responses.csv, on grading.toml and `also` on other files, while no command writes to them.

    Undo leads to `shown_at`. An action that goes `by_cell` checks for itself that it overwrites no cell unseen.
    """
    workspace().jobs.make_way()
    responses = file_in_build(RESPONSES)
    others = map(file_in_build, (schema.NAME, *also))
    action = changing(description, responses, *others, shown_at=shown_at, checks_itself=responses if by_cell else None)
    advice = "If responses.csv is open in Excel or another program, close it."
    with workspace().history.lock, staging(build_folder(), advice=advice), action:
        desk = open_desk()
        before = _copy_of(desk.table).rows
        yield desk
        if desk.table.rows != before:
            write(responses, rewritten(desk.as_saved, desk.table))


def _copy_of(table: Responses) -> Responses:
    return attrs.evolve(table, rows=[Row(row.number, dict(row.cells), row.maybe_thousands) for row in table.rows])

"""Settle what the scanner was unsure of, one doubt after another."""

import attrs
import flask

from quizgen.grading.scan.readings import Query
from quizgen.model.answer_sheet import STUDENT
from quizgen.model.results import NO_ANSWER, Column
from quizgen.studio.marking.desk import Desk, cell_from, editing, open_desk
from quizgen.studio.marking.edits import check_cell
from quizgen.studio.marking.scripts import Script, ScriptKey
from quizgen.studio.marking.step import address, blueprint, marking_page, named_script, named_student, own_address
from quizgen.studio.marking.students import checked_student, give_to
from quizgen.studio.pages import done_with_page
from quizgen.studio.problems import Conflict, FieldError

_SETTLED_ELSEWHERE = "That doubt has been settled in another tab or program."


@attrs.frozen
class Doubt:
    """`place` orders the doubts as their cells stand in the table. One about the ID has no `column`."""

    number: int
    query: Query
    script: Script
    place: tuple[int, int]

    @property
    def column(self) -> Column | None:
        return next((column for column in self.script.columns if column.name == self.query.column), None)

    @property
    def cell(self) -> str:
        return self.script.row.cells[self.query.column]

    @property
    def is_open(self) -> bool:
        return self.cell == f"?{self.number}"


@blueprint.get("/doubts")
def doubt() -> str:
    """Without a doubt's number, the page that comes before the first and after the last."""
    desk = open_desk()
    doubts = _doubts(desk)
    waiting = [each for each in doubts if each.is_open]
    if "doubt" not in flask.request.args:
        return marking_page("doubts_left.html", desk, waiting=waiting, last=doubts[-1] if doubts else None)
    shown = _named_among(doubts)
    page = desk.scans.pages[shown.query.page_id]
    cell = page.cells[shown.query.column]
    return marking_page(
        "doubt.html",
        desk,
        doubt=shown,
        source=page.source,
        guess=cell.guess,
        pictures=list(filter(None, [b"" if shown.column else page.picture, cell.picture])),
        settled=len(doubts) - len(waiting),
        total=len(doubts),
        back=next((each for each in reversed(doubts) if each.place < shown.place), None),
        onward=_address_after(shown, doubts),
    )


@blueprint.post("/doubts")
def settle_doubt() -> flask.Response:
    form = flask.request.form
    typed = cell_from(NO_ANSWER if "no_answer" in form else form.get("answer", ""), "answer")
    with editing(f"Settle a doubt of {named_student()}", shown_at=own_address(), by_cell=True) as desk:
        doubts = _doubts(desk)
        shown = _named_among(doubts)
        script = desk.script(named_script())
        if script is not shown.script:
            raise Conflict("That doubt is now in another student’s row, so nothing was saved.")
        check_cell(shown.cell)
        if shown.column and not typed:
            raise FieldError("answer", "Type what the student meant, or - for no answer.")
        if shown.column:
            desk.enter(script, shown.column, typed.upper() if typed.isalpha() else typed, "answer")
        else:
            student = checked_student(desk, script.listed, typed, "answer", "exception" in form)
            script = give_to(desk, script, student, "answer")
    _remember(desk, shown, script.key)
    entered = "no answer" if typed == NO_ANSWER else script.row.cells[shown.query.column]
    said = f"{script.who}, {shown.query.column}: {entered}" if shown.column else f"That sheet is {script.who}’s"
    return done_with_page(said, _address_after(shown, doubts))


def _doubts(desk: Desk) -> list[Doubt]:
    """The open ones, and those that were settled since the studio started, to which one can go back."""
    by_key = {script.key: script for script in desk.scripts}
    settled = _settled(desk)
    rows = {script: index for index, script in enumerate(desk.scripts)}
    order = {name: index for index, name in enumerate([STUDENT, *desk.marker.names])}
    doubts = []
    for number, query in enumerate(desk.scans.queries, start=1):
        script = desk.open_doubts.get(number)
        if script is None and (key := settled.get((number, query.page_id, query.column))):
            script = by_key.get(key)
        if script:
            doubts.append(Doubt(number, query, script, (rows[script], order[query.column])))
    return sorted(doubts, key=lambda doubt: doubt.place)


def _named_among(doubts: list[Doubt]) -> Doubt:
    number = flask.request.args.get("doubt", type=int)
    for each in doubts:
        if each.number == number:
            return each
    raise Conflict(_SETTLED_ELSEWHERE)


def _address_after(shown: Doubt, doubts: list[Doubt]) -> str:
    """Never round to the start, where a skipped doubt would get keys that were not meant for it."""
    later = (each.number for each in doubts if each.place > shown.place and each.is_open)
    return address("doubt", doubt=next(later, None))


def _settled(desk: Desk) -> dict[tuple[int, str, str], ScriptKey]:
    """A settled cell no longer says which query it was. This is lost at a restart."""
    by_folder = flask.current_app.extensions.setdefault("marking.settled", {})
    settled: dict[tuple[int, str, str], ScriptKey] = by_folder.setdefault(desk.folder, {})
    return settled


def _remember(desk: Desk, shown: Doubt, key: ScriptKey) -> None:
    settled = _settled(desk)
    settled.update({query: key for query, earlier in settled.items() if earlier == shown.script.key})
    settled[shown.number, shown.query.page_id, shown.query.column] = key

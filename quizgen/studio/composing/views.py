"""The list of an exam's entries and sections, and the actions on them."""

import math
import sys
from typing import Any

import flask

from quizgen.errors import QuizgenError
from quizgen.exam.plan import fresh_seed
from quizgen.model.question import OptionValue
from quizgen.studio import exam_file
from quizgen.studio.composing import cards, ordering, words
from quizgen.studio.composing.controls import Control, sent_control
from quizgen.studio.composing.entries import Entry, entries_of
from quizgen.studio.composing.entry_controls import EntryControls
from quizgen.studio.composing.shared import asked_number, blueprint, exam_page, link, shows_an_exam
from quizgen.studio.composing.totals import totals_of
from quizgen.studio.exam_file import Loaded, editing
from quizgen.studio.pages import done
from quizgen.studio.phrasing import sentence
from quizgen.studio.problems import Conflict, FieldError

_MOST_PREVIEWED = 6
_GONE = "The list has changed since that click, so nothing was done. Try again."
_EMPTIED = " Its section was left empty, and is gone too."


@blueprint.get("/")
@shows_an_exam
def index(exam: Loaded) -> str:
    entries = entries_of(exam)
    group = min(asked_number("section", 0), len(exam.plan.exam.sections) - 1)
    values: dict[str, Any] = {}
    if group:
        values = {"group": group, "controls": _section_controls(exam, group)}
    elif entries:
        entry = entries[min(asked_number("entry", 1), len(entries)) - 1]
        values = {"entry": entry, "controls": EntryControls(entry, exam)}
    return exam_page("composing/exam.html", exam, entries=entries, **values)


@blueprint.get("/points")
def count_points() -> flask.Response:
    return flask.jsonify(points=totals_of(exam_file.current().plan, math.inf).points)


@blueprint.get("/entry/<int:position>/<identity>/preview")
def preview(position: int, identity: str) -> str:
    try:
        exam = exam_file.current()
        entry = _entry(position, identity)
        shown = []
        for number, slot in enumerate(entry.slots[:_MOST_PREVIEWED], start=entry.number):
            question = cards.draw(exam.plan, slot, asked_number("copy", 1))
            heading = f"Question {number}: {question.title}" if entry.sort == "pick" else f"Question {number}"
            shown.append(cards.card(exam.plan, question, heading, f"preview-{number}"))
    except QuizgenError as error:
        return flask.render_template("composing/cards.html", problem=sentence(error))
    return flask.render_template("composing/cards.html", cards=shown, more=len(entry.slots) - len(shown))


@blueprint.post("/entry/<int:position>/<identity>/set")
def set_key(position: int, identity: str) -> flask.Response:
    entry = _entry(position, identity)
    control = sent_control(EntryControls(entry, exam_file.current()).all())
    value = control.submitted()
    if value is None and control.place[-1] == "pick":
        value = 1
    is_by_part = control.kind == "points" and isinstance(value, list)
    form = _form_to_fix(entry, control) if is_by_part else None
    with editing(f"Change {entry.name}", {(): control.name, entry.place: control.name}) as file:
        file.set(control.place, value)
        if form is not None:
            file.set((*entry.place, "options", "ask"), form)
    if form is None:
        return done()
    return done(f"Saved. So that its parts stay the same, it now always asks: {words.form(entry.types[0].id, form)}.")


def _form_to_fix(entry: Entry, control: Control) -> OptionValue | None:
    """Points by part need a form that another draw does not change, so they take the one that is on the page."""
    if len(entry.drawn_forms) > 1:
        message = "These questions ask different things, so their parts differ. Choose “What it asks”, or give a total."
        raise FieldError(control.name, message)
    return next(iter(entry.drawn_forms), None)


@blueprint.post("/entry/<int:position>/<identity>/redraw")
def redraw(position: int, identity: str) -> flask.Response:
    entry = _entry(position, identity)
    with editing(f"Draw {entry.name} anew") as file:
        file.set((*entry.place, "redraw"), entry.table.get("redraw", 0) + 1)
    return done("Drawn anew, on every paper.")


@blueprint.post("/entry/<int:position>/<identity>/remove")
def remove(position: int, identity: str) -> flask.Response:
    entry = _entry(position, identity)
    with editing(f"Remove {entry.name}") as file:
        file.remove(entry.place)
        was_emptied = ordering.drop_if_empty(file, entry.group)
    return done(f"Removed “{entry.title}”.{_EMPTIED if was_emptied else ''}")


@blueprint.post("/entry/<int:position>/<identity>/move")
def move(position: int, identity: str) -> flask.Response:
    """By a `step` up or down, or else to an `index` of a `group`, where the end is the default."""
    entry = _entry(position, identity)
    form = flask.request.form
    with editing(f"Move {entry.name}") as file:
        if "step" in form:
            group, index = ordering.one_step(file, entry, -1 if form["step"] == "up" else 1)
        else:
            group = form.get("group", -1, int)
            index = form.get("index", sys.maxsize, int)
        if group not in range(len(ordering.sizes(file))) or index < 0:
            raise Conflict(_GONE)
        new_position = ordering.move(file, entry, group, index)
        was_emptied = ordering.drop_if_empty(file, entry.group)
    moved = entries_of(exam_file.current())[new_position - 1]
    return done(f"Now {moved.name}.{_EMPTIED if was_emptied else ''}", link(entry=new_position))


@blueprint.post("/entry/<int:position>/<identity>/section")
def start_section(position: int, identity: str) -> flask.Response:
    entry = _entry(position, identity)
    if entry.group and entry.place[-1] == 0:
        raise QuizgenError(f"A section already starts at {entry.name}. Choose a later question first.")
    with editing("Add a section") as file:
        ordering.start_section(file, entry, "New section")
    return done(f"A new section starts at {entry.name}.", link(section=entry.group + 1, new=1))


@blueprint.post("/pick")
def add_pick() -> flask.Response:
    with editing("Add a random pick") as file:
        position = ordering.append(file, {"pick": 1})
    return done("Added. Now choose what to pick from.", link(entry=position))


@blueprint.post("/section/<int:group>/set")
def set_section_key(group: int) -> flask.Response:
    control = sent_control(_section_controls(exam_file.current(), group))
    with editing(f"Change section {group}", {(): control.name}) as file:
        file.set(control.place, control.submitted())
    return done()


@blueprint.post("/section/<int:group>/move")
def move_section(group: int) -> flask.Response:
    target = group + (-1 if flask.request.form.get("step") == "up" else 1)
    with editing(f"Move section {group}") as file:
        if not {group, target} <= set(range(1, len(ordering.sizes(file)))):
            raise Conflict(_GONE)
        file.move(("section", group - 1), ("section", target - 1))
    return done("Moved, with its questions.", link(section=target))


@blueprint.post("/section/<int:group>/remove")
def remove_section(group: int) -> flask.Response:
    with editing(f"Remove the heading of section {group}") as file:
        counts = ordering.sizes(file)
        if group not in range(1, len(counts)):
            raise Conflict(_GONE)
        ordering.dissolve_section(file, group)
    return done("The heading is gone. Its questions stay.", link(entry=sum(counts[:group]) + 1))


@blueprint.post("/seed")
def fix_the_draw() -> flask.Response:
    with editing("Fix the draw") as file:
        file.set(("seed",), file.get(("seed",), fresh_seed()))
    return done("From now on, printing gives what you see here.")


def _entry(position: int, identity: str) -> Entry:
    for entry in entries_of(exam_file.current()):
        if (entry.position, entry.identity) == (position, identity):
            return entry
    raise Conflict(_GONE)


def _section_controls(exam: Loaded, group: int) -> list[Control]:
    sections = exam.data.get("section", [])
    if group not in range(1, len(sections) + 1):
        raise Conflict(_GONE)
    section = sections[group - 1]
    return [
        Control(("section", group - 1, "title"), "Title", "text", section.get("title")),
        Control(("section", group - 1, "instructions"), "Instructions", "long", section.get("instructions")),
    ]

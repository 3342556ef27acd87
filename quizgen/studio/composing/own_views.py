"""The editor of an own question. A half-written one cannot go into the exam file, so it has a button to save."""

from typing import Any

import attrs
import flask

from quizgen.model.serial import digest
from quizgen.studio import exam_file
from quizgen.studio.composing import cards, ordering, words
from quizgen.studio.composing.entries import Entry, entries_of
from quizgen.studio.composing.images import SUFFIXES, uploaded_image
from quizgen.studio.composing.own_form import MOST_PARTS, OwnForm
from quizgen.studio.composing.own_parts import PartFields
from quizgen.studio.composing.shared import asked_number, blueprint, exam_page, link, shows_an_exam
from quizgen.studio.exam_file import Loaded, blaming, editing
from quizgen.studio.exam_tables import next_place
from quizgen.studio.history import write
from quizgen.studio.pages import changing, done
from quizgen.studio.phrasing import sentence
from quizgen.studio.workspace import workspace

_ALONE = ("question", 0)
_FOR_THE_FIELDS = {"words": words, "suffixes": ",".join(SUFFIXES), "most_parts": MOST_PARTS}


@attrs.frozen
class _Edit:
    """`entry` is None for a new question, and for one that was changed elsewhere while it was being edited."""

    exam: Loaded
    form: OwnForm
    entry: Entry | None

    @classmethod
    def sent(cls) -> "_Edit":
        exam = exam_file.current()
        form = flask.request.form
        same = [entry for entry in entries_of(exam) if entry.sort == "text" and _fingerprint(entry) == form.get("was")]
        same.sort(key=lambda entry: str(entry.position) != form.get("position"))
        return cls(exam, OwnForm.sent(form), next(iter(same), None))

    def table(self) -> dict[str, Any]:
        if self.entry is None:
            return self.form.table({}, OwnForm())
        return self.form.table(self.entry.table, _form_of(self.exam, self.entry))


@blueprint.get("/own")
@shows_an_exam
def own(exam: Loaded) -> str:
    position = asked_number("entry", 0)
    entry = next((each for each in entries_of(exam) if each.position == position and each.sort == "text"), None)
    form = _form_of(exam, entry) if entry else OwnForm()
    was = _fingerprint(entry) if entry else ""
    return exam_page("composing/own.html", exam, entry=entry, form=form, was=was, **_FOR_THE_FIELDS)


@blueprint.post("/own/fields")
def own_fields() -> flask.Response:
    """The fields as they were sent, with a row or a part more or less."""
    form = OwnForm.sent(flask.request.form)
    action, _, index = flask.request.form.get("reshape", "").partition(" ")
    part = {str(number): each for number, each in enumerate(form.parts)}.get(index)
    if action == "add-part" and len(form.parts) < MOST_PARTS:
        form.parts.append(PartFields())
    elif part and action == "add-option":
        part.options.append("")
    elif part and action == "add-pair":
        part.items.append("")
        part.matches.append("")
    elif part and action == "remove-part" and len(form.parts) > 1:
        del form.parts[int(index)]
    elif part and action == "raise-part" and int(index):
        form.parts.insert(int(index) - 1, form.parts.pop(int(index)))
    return flask.jsonify(html=flask.render_template("composing/own_fields.html", form=form, **_FOR_THE_FIELDS))


@blueprint.post("/own/preview")
def own_preview() -> flask.Response:
    edit = _Edit.sent()
    with blaming(edit.form.fields_by_place(_ALONE)):
        alone = cards.alone(edit.exam.data, edit.table())
        question = cards.draw(alone.plan, alone.plan.exam.slots[0])
    notes = [sentence(note) for place, note in alone.notes if place]
    values = {"cards": [cards.card(alone.plan, question)], "notes": notes}
    return flask.jsonify(html=flask.render_template("composing/cards.html", **values))


@blueprint.post("/own")
def save_own() -> flask.Response:
    with workspace().history.lock:
        edit = _Edit.sent()
        entry = edit.entry
        place = entry.place if entry else next_place(edit.exam.data)
        description = f"Edit {entry.name}" if entry else "Add your own question"
        with editing(description, edit.form.fields_by_place(place)) as file:
            if entry:
                file.update(place, edit.table())
                position = entry.position
            else:
                position = ordering.append(file, edit.table())
    if entry is None and flask.request.form.get("was"):
        return done("The question had been changed elsewhere, so yours was added as a new one.", link(entry=position))
    return done("Saved", link(entry=position))


@blueprint.post("/own/image")
def add_image() -> flask.Response:
    path, content = uploaded_image("image")
    with changing(f"Add the image {path.name}", path):
        write(path, content)
    return flask.jsonify(markdown=f"![{path.stem.replace('_', ' ')}]({workspace().name_of(path)})")


def _form_of(exam: Loaded, entry: Entry) -> OwnForm:
    question = cards.draw(exam.plan, entry.slots[0])
    return OwnForm.of(entry.table, [part.points for part in question.parts])


def _fingerprint(entry: Entry) -> str:
    return digest(repr(entry.table)).hex()[:16]

"""The catalogue's page, its pictures and previews, and adding a type to the exam."""

from collections import Counter
from typing import Any

import flask
from werkzeug.exceptions import NotFound

from quizgen.engine import registry
from quizgen.engine.authoring import TYPE_ID
from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.studio import exam_file
from quizgen.studio.catalogue import browsing, pictures
from quizgen.studio.catalogue.browsing import Summary
from quizgen.studio.catalogue.examples import examples_of
from quizgen.studio.composing import cards, ordering, words
from quizgen.studio.composing.entries import entries_of
from quizgen.studio.composing.entry_controls import form_choices
from quizgen.studio.composing.shared import asked_number, exam_page, link, shows_an_exam
from quizgen.studio.exam_file import Loaded, blaming, editing
from quizgen.studio.pages import done
from quizgen.studio.phrasing import sentence

blueprint = flask.Blueprint("catalogue", __name__, url_prefix="/catalogue")

_FILTERS = ("search", "area", "style", "difficulty", "minutes")
_KEEP_FOR_A_DAY = 24 * 60 * 60


@blueprint.get("/")
@shows_an_exam
def index(exam: Loaded) -> str:
    everything = browsing.summaries(exam.plan.folders)
    filters = {name: flask.request.args.get(name, "") for name in _FILTERS}
    found = browsing.filtered(everything, filters)
    choices = {
        "area": {area.name: area.name for area in browsing.by_area(everything)},
        "style": words.STYLES | browsing.FEATURES,
        "difficulty": words.DIFFICULTIES,
        "minutes": {name: length.label for name, length in browsing.LENGTHS.items()},
    }
    on_the_exam = Counter(slot.type for slot in exam.plan.exam.slots)
    areas = browsing.best_first(browsing.by_area(found), filters["search"])
    values = {"filters": filters, "choices": choices, "found": found, "areas": areas}
    with engine_lock:
        broken = registry.load(exam.plan.folders).broken
    return exam_page(
        "catalogue/catalogue.html", exam, count=len(everything), on_the_exam=on_the_exam, broken=broken, **values
    )


@blueprint.get("/<type_id>.webp")
def picture(type_id: str) -> flask.Response:
    if "own" not in flask.request.args and TYPE_ID.fullmatch(type_id) and pictures.shipped(type_id).is_file():
        return flask.send_file(pictures.shipped(type_id), "image/webp", max_age=_KEEP_FOR_A_DAY)
    folders = exam_file.current().plan.folders
    with engine_lock:
        return flask.Response(pictures.picture_of(registry.load(folders).get(type_id)), mimetype="image/webp")


@blueprint.get("/warm")
def warm_up() -> flask.Response:
    """Asked for when the page opens, so that the first preview waits for no library."""
    known = registry.load()
    for type_id in known.types:
        with engine_lock:
            known.get(type_id)
    return flask.Response(status=204)


@blueprint.get("/<type_id>/preview")
def preview(type_id: str) -> str:
    exam = exam_file.current()
    summary = _summary(exam, type_id)
    table = _table(summary, flask.request.args.get("form", ""))
    # Never the exam's own seed: a preview on a projector must give no paper away.
    settings = exam.data | {"seed": asked_number("variant", 1)}
    values: dict[str, Any] = {"summary": summary, "words": words, "form": table.get("options", {}).get("ask")}
    if "ask" in summary["options"]:
        with engine_lock:
            question_type = registry.load(exam.plan.folders).get(type_id)
        values |= {"forms": form_choices(summary), "examples": examples_of(question_type, "ask")}
    values["count"] = sum(slot.type == type_id for slot in exam.plan.exam.slots)
    try:
        with blaming({}):
            plan = cards.alone(settings, table).plan
        question = cards.draw(plan, plan.exam.slots[0])
        values |= {"cards": [cards.card(plan, question)], "drawn": plan.exam.slots[0].options.get("ask")}
    except QuizgenError as error:
        values["problem"] = sentence(error)
    return flask.render_template("catalogue/preview.html", **values)


@blueprint.post("/add")
def add() -> flask.Response:
    summary = _summary(exam_file.current(), flask.request.form["type"])
    with editing(f"Add “{summary['title']}”") as file:
        ordering.append(file, _table(summary, flask.request.form.get("form", "")))
    return done(f"Added “{summary['title']}” as {entries_of(exam_file.current())[-1].name}.")


@blueprint.post("/pick")
def add_pick() -> flask.Response:
    """From the types that the filters leave."""
    found = browsing.filtered(browsing.summaries(exam_file.current().plan.folders), flask.request.form)
    if not found:
        raise QuizgenError("No type passes these filters.")
    with editing("Add a random pick") as file:
        position = ordering.append(file, {"pick": 1, "from": [summary["id"] for summary in found]})
    return done("Added a random pick.", link(entry=position))


def _summary(exam: Loaded, type_id: str) -> Summary:
    for summary in browsing.summaries(exam.plan.folders):
        if summary["id"] == type_id:
            return summary
    raise NotFound("The catalogue has no such type.")


def _table(summary: Summary, form: str) -> dict[str, Any]:
    if not form:
        return {"type": summary["id"]}
    forms = {str(value): value for value in summary["options"].get("ask", {}).get("values", [])}
    if form not in forms:
        raise NotFound("This type has no such form.")
    return {"type": summary["id"], "options": {"ask": forms[form]}}

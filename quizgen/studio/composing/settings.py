"""The page for the settings of the whole exam."""

import flask

from quizgen.studio import exam_file
from quizgen.studio.composing import words
from quizgen.studio.composing.controls import sent_control
from quizgen.studio.composing.images import uploaded_image
from quizgen.studio.composing.setting_controls import controls_of
from quizgen.studio.composing.shared import blueprint, exam_page, shows_an_exam
from quizgen.studio.exam_file import Loaded, editing
from quizgen.studio.history import write
from quizgen.studio.pages import done
from quizgen.studio.toml_text import TomlText, written
from quizgen.studio.workspace import workspace
from quizgen.writers.html import data_url

# These have a page of their own, or mean nothing to the reader.
_NOT_LISTED = {"format", "seed", "logo", "question", "section", "large_print", "extra_time"}


@blueprint.get("/settings")
@shows_an_exam
def settings(exam: Loaded) -> str:
    controls = controls_of(exam)
    covered = _NOT_LISTED | {control.place[0] for group in controls.values() for control in group}
    others = [(words.OTHER_KEYS.get(key, key), written(exam.data[key])) for key in exam.data if key not in covered]
    logo = exam.plan.exam.assets.get(exam.plan.exam.sheet.logo)
    values = {"controls": controls, "others": others, "logo": logo and data_url(logo, "image/png")}
    return exam_page("composing/settings.html", exam, **values)


@blueprint.post("/settings")
def set_setting() -> flask.Response:
    control = sent_control(each for group in controls_of(exam_file.current()).values() for each in group)
    value = control.submitted()
    with editing(f"Change “{control.label}”", {(): control.name}) as file:
        if control.place == ("cover", "rules"):
            _set_cover_rules(file, value)
        elif value != control.value:
            file.set(control.place, value)
    return done()


@blueprint.post("/logo")
def set_logo() -> flask.Response:
    path, content = uploaded_image("logo")
    with editing("Change the logo", {(): "logo"}, path) as file:
        write(path, content)
        file.set(("logo",), workspace().name_of(path))
    return done()


@blueprint.post("/logo/remove")
def remove_logo() -> flask.Response:
    with editing("Remove the logo") as file:
        file.set(("logo",), None)
    return done()


def _set_cover_rules(file: TomlText, rules: str | None) -> None:
    """A cover is `true` without rules, and a table with them."""
    if file.get(("cover",)) is True:
        file.set(("cover",), None)
    file.set(("cover", "rules"), rules)
    if file.get(("cover",)) is None:
        file.set(("cover",), True)

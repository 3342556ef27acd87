"""The settings of the whole exam."""

from typing import Any

import flask

from quizgen.engine.notation.choices import MEANINGS, key_of, notation_of
from quizgen.engine.symbols import SYMBOLS
from quizgen.engine.tex_letters import GREEK
from quizgen.exam.file.schema import ExamFile
from quizgen.exam.file.source import Place
from quizgen.studio import exam_file
from quizgen.studio.composing import words
from quizgen.studio.composing.controls import Choice, Control, listed, sent_control
from quizgen.studio.composing.images import uploaded_image
from quizgen.studio.composing.languages import language_choices
from quizgen.studio.composing.shared import blueprint, exam_page, shows_an_exam
from quizgen.studio.exam_file import Loaded, editing
from quizgen.studio.history import write
from quizgen.studio.pages import done
from quizgen.studio.toml_text import written
from quizgen.studio.workspace import workspace
from quizgen.writers.html import data_url

_PRESETS: list[Choice] = [
    (None, "quizgen's own"),
    ("bishop", "Bishop"),
    ("hastie", "Hastie, Tibshirani and Friedman"),
    ("murphy", "Murphy"),
]
_CONVENTIONS = {
    "penalty": ("C", "C/M"),
    "distance": ("squared", "halved", "plain"),
    "divisor": ("M", "M-1"),
    "rbf": ("sigma", "gamma"),
    "labels": ("-1/+1", "0/1"),
}
_DEDUCTIONS: list[Choice] = [
    (0, "Nothing"),
    *((share, f"{share:.0%} of its points") for share in (0.2, 0.25, 0.33, 0.5, 1)),
]
_FOLLOW_THROUGH: list[Choice] = [
    (None, "As usual: all, if there is partial credit"),
    (1, "All its points"),
    (0.5, "Half its points"),
    (0, "Nothing"),
]
_MODES: list[Choice] = [("exam", "An exam, with one attempt"), ("practice", "Practice, which shows the keys")]
_TIME_LIMIT = "Usually an exam has its duration, and practice has no limit. Write 0 for none."
_SHUFFLING = "Within a section, among those with the same points."
_TRANSLATED = "French and German are model-made translations, so proofread the sample paper."
_OTHERS = "Your class list then needs a column headed Language. Your own texts go under Translations."
# These have a page of their own, or mean nothing to the reader.
_NOT_LISTED = {"format", "seed", "logo", "question", "section", "large_print", "extra_time"}


def controls_of(exam: Loaded) -> dict[str, list[Control]]:
    """By heading."""
    data = exam.data

    def control(path: str, label: str, kind: Any, default: Any = None, **more: Any) -> Control:
        place: Place = tuple(path.split("."))
        table = data.get(str(place[0])) if len(place) > 1 else data
        value = table.get(str(place[-1]), default) if isinstance(table, dict) else default
        return Control(place, label, kind, value, **more)

    def spelt(table: str, usual: str, older: str) -> str:
        return f"{table}.{older if older in data.get(table, {}) else usual}"

    sheet = exam.plan.exam.sheet
    languages = language_choices(data)
    others = [(tag, name) for tag, name in languages if tag != sheet.language.lower()]
    chosen_others = [tag.lower() for tag in listed(data.get("other_languages"))]
    rules = [("partial", "Earns part of the points"), ("all-or-nothing", "Earns nothing")]
    floors = [("question", "Each question"), ("exam", "Only the exam as a whole")]
    controls = {
        "Front page": [
            control("title", "Title", "text", placeholder=ExamFile.model_fields["title"].default),
            control("course", "Course", "text"),
            control("date", "Date", "text", help="As it is to be printed"),
            control("duration", "Duration", "text", help="Such as 90 minutes or 2 hours"),
            control("instructions", "Instructions", "long", help="**Bold**, *italics*, lists and $formulas$ work."),
            Control(("cover",), "Add a cover page with a table of marks", "switch", sheet.cover is not None),
        ],
        "Papers": [
            control("paper", "Paper size", "choice", "a4", choices=[("a4", "A4"), ("letter", "US Letter")]),
            control("closed_book", "Closed book", "switch", help="Questions leave out standard formulas."),
            control("shuffle_options", "Vary the order of options between papers", "switch", True),
            control("shuffle_questions", "Vary the order of questions", "switch", help=_SHUFFLING),
            control("answer_sheet", "Add an answer sheet", "switch", help="Scan it, and it is marked for you."),
        ],
        "Language": [
            control("language", "Language of the papers", "choice", "en", choices=languages, help=_TRANSLATED),
            Control(("other_languages",), "Also offer", "several", chosen_others, _OTHERS, groups={"": others}),
        ],
        "Scoring": [
            control("scoring.rule", "A partly right answer", "choice", "partial", choices=rules),
            control(spelt("scoring", "deduction", "penalty"), "A wrong choice loses", "choice", 0, choices=_DEDUCTIONS),
            control("scoring.floor", "What cannot go below zero", "choice", "question", choices=floors),
            control(
                "scoring.follow_through", "A right step from a wrong number earns", "choice", choices=_FOLLOW_THROUGH
            ),
        ],
        "Notation": [control("notation.preset", "Follow the symbols of", "choice", choices=_PRESETS)],
        "Conventions": [],
        "Moodle and Canvas": [
            control("lms.mode", "Students sit the quiz as", "choice", "exam", choices=_MODES),
            control("lms.time_limit", "Time limit in minutes", "whole", help=_TIME_LIMIT, placeholder="As usual"),
        ],
    }
    if sheet.cover:
        controls["Front page"].append(control("cover.rules", "Rules on the cover page", "long"))
    if sheet.answer_sheet:
        controls["Papers"].append(control("id_digits", "Digits of a student ID", "whole", 8, help="For unnamed papers"))
    symbols = SYMBOLS | notation_of(data.get("notation", {}).get("preset", "").strip().lower())
    usual = {key_of(macro): _as_letters(symbol) for macro, symbol in symbols.items() if macro != "weights"}
    for key, meaning in MEANINGS.items():
        label = meaning.removeprefix("the ").capitalize()
        controls["Notation"].append(control(f"notation.{key}", label, "text", placeholder=usual[key]))
    for name, values in _CONVENTIONS.items():
        path = spelt("conventions", "class_labels" if name == "labels" else name, name)
        choices = [(value, words.option_value(name, value)) for value in values]
        controls["Conventions"].append(control(path, words.option(name), "choice", values[0], choices=choices))
    return controls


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
        if control.place == ("cover", "rules") and file.get(("cover",)) is True:
            file.set(("cover",), None)
        if value != control.value:
            file.set(control.place, value)
        if control.place == ("cover", "rules") and file.get(("cover",)) is None:
            file.set(("cover",), True)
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


def _as_letters(symbol: str) -> str:
    letter, _, index = symbol.partition("_")
    return GREEK.get(letter, letter) + ("₀" if index else "")

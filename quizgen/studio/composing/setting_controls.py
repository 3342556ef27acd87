"""The controls for the settings of the whole exam."""

from collections.abc import Iterator
from typing import Any

import attrs

from quizgen.engine.notation.choices import MEANINGS, key_of, notation_of
from quizgen.engine.symbols import SYMBOLS
from quizgen.engine.tex_letters import GREEK
from quizgen.exam.file.schema import ExamFile
from quizgen.exam.file.source import Place
from quizgen.model.exam import Sheet
from quizgen.studio.composing import words
from quizgen.studio.composing.controls import Choice, Control, Kind, listed
from quizgen.studio.composing.languages import language_choices
from quizgen.studio.exam_file import Loaded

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
_MARKDOWN = "**Bold**, *italics*, lists and $formulas$ work."
_SHUFFLING = "Within a section, among those with the same points."
_TRANSLATED = "French and German are model-made translations, so proofread the sample paper."
_OTHERS = "You choose each student’s language under Print. Your own texts go under Translations."


def controls_of(exam: Loaded) -> dict[str, list[Control]]:
    """By heading."""
    settings = _Settings(exam.data, exam.plan.exam.sheet)
    return {
        "Front page": list(settings.front_page()),
        "Papers": list(settings.papers()),
        "Language": list(settings.language()),
        "Scoring": list(settings.scoring()),
        "Notation": list(settings.notation()),
        "Conventions": list(settings.conventions()),
        "Moodle and Canvas": list(settings.platforms()),
    }


@attrs.frozen
class _Settings:
    data: dict[str, Any]
    sheet: Sheet

    def front_page(self) -> Iterator[Control]:
        yield self._control("title", "Title", "text", placeholder=ExamFile.model_fields["title"].default)
        yield self._control("course", "Course", "text")
        yield self._control("date", "Date", "text", help="As it is to be printed")
        yield self._control("duration", "Duration", "text", help="Such as 90 minutes or 2 hours")
        yield self._control("instructions", "Instructions", "long", help=_MARKDOWN)
        yield Control(("cover",), "Add a cover page with a table of marks", "switch", self.sheet.cover is not None)
        if self.sheet.cover:
            yield self._control("cover.rules", "Rules on the cover page", "long")

    def papers(self) -> Iterator[Control]:
        yield self._control("paper", "Paper size", "choice", "a4", choices=[("a4", "A4"), ("letter", "US Letter")])
        yield self._control("closed_book", "Closed book", "switch", help="Questions leave out standard formulas.")
        yield self._control("shuffle_options", "Vary the order of options between papers", "switch", True)
        yield self._control("shuffle_questions", "Vary the order of questions", "switch", help=_SHUFFLING)
        yield self._control("answer_sheet", "Add an answer sheet", "switch", help="Scan it, and it is marked for you.")
        if self.sheet.answer_sheet:
            yield self._control("id_digits", "Digits of a student ID", "whole", 8, help="For unnamed papers")

    def language(self) -> Iterator[Control]:
        languages = language_choices(self.data)
        yield self._control("language", "Language of the papers", "choice", "en", choices=languages, help=_TRANSLATED)
        others = [(tag, name) for tag, name in languages if tag != self.sheet.language.lower()]
        chosen = [tag.lower() for tag in listed(self.data.get("other_languages"))]
        yield Control(("other_languages",), "Also offer", "several", chosen, _OTHERS, groups={"": others})

    def scoring(self) -> Iterator[Control]:
        rules = [("partial", "Earns part of the points"), ("all-or-nothing", "Earns nothing")]
        yield self._control("scoring.rule", "A partly right answer", "choice", "partial", choices=rules)
        deduction = self._as_spelt("scoring", "deduction", "penalty")
        yield self._control(deduction, "A wrong choice loses", "choice", 0, choices=_DEDUCTIONS)
        floors = [("question", "Each question"), ("exam", "Only the exam as a whole")]
        yield self._control("scoring.floor", "What cannot go below zero", "choice", "question", choices=floors)
        label = "A right step from a wrong number earns"
        yield self._control("scoring.follow_through", label, "choice", choices=_FOLLOW_THROUGH)

    def notation(self) -> Iterator[Control]:
        yield self._control("notation.preset", "Follow the symbols of", "choice", choices=_PRESETS)
        preset = self.data.get("notation", {}).get("preset", "")
        symbols = SYMBOLS | notation_of(preset.strip().lower())
        usual = {key_of(macro): _as_letters(symbol) for macro, symbol in symbols.items() if macro != "weights"}
        for key, meaning in MEANINGS.items():
            label = meaning.removeprefix("the ").capitalize()
            yield self._control(f"notation.{key}", label, "text", placeholder=usual[key])

    def conventions(self) -> Iterator[Control]:
        for name, values in _CONVENTIONS.items():
            path = self._as_spelt("conventions", "class_labels" if name == "labels" else name, name)
            choices = [(value, words.option_value(name, value)) for value in values]
            yield self._control(path, words.option(name), "choice", values[0], choices=choices)

    def platforms(self) -> Iterator[Control]:
        yield self._control("lms.mode", "Students sit the quiz as", "choice", "exam", choices=_MODES)
        label = "Time limit in minutes"
        yield self._control("lms.time_limit", label, "whole", help=_TIME_LIMIT, placeholder="As usual")

    def _control(self, path: str, label: str, kind: Kind, default: Any = None, **more: Any) -> Control:
        place: Place = tuple(path.split("."))
        table = self.data.get(str(place[0])) if len(place) > 1 else self.data
        value = table.get(str(place[-1]), default) if isinstance(table, dict) else default
        return Control(place, label, kind, value, **more)

    def _as_spelt(self, table: str, usual: str, older: str) -> str:
        """The path of a key that has two names. A file that has the older one keeps it."""
        return f"{table}.{older if older in self.data.get(table, {}) else usual}"


def _as_letters(symbol: str) -> str:
    letter, _, index = symbol.partition("_")
    return GREEK.get(letter, letter) + ("₀" if index else "")

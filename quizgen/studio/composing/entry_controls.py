"""The controls of one entry, and the keys that it has beyond them."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import attrs

from quizgen.engine.authoring import AS_CHOICE, CLOSED_BOOK, JUSTIFY, SKETCH, QuestionType
from quizgen.engine.listing import matching
from quizgen.errors import QuizgenError
from quizgen.exam.file.schema import ConventionsTable
from quizgen.exam.file.source import Place
from quizgen.model.topics import areas_of
from quizgen.studio.catalogue.browsing import summaries
from quizgen.studio.catalogue.examples import examples_of, plain_prompts
from quizgen.studio.composing import words
from quizgen.studio.composing.controls import Choice, Control, Kind, listed
from quizgen.studio.composing.entries import Entry
from quizgen.studio.composing.own_form import EDITED_KEYS
from quizgen.studio.exam_file import Loaded
from quizgen.studio.toml_text import written

_AS_IN_THE_SETTINGS: Choice = None, "As in Settings"


@attrs.frozen
class EntryControls:
    entry: Entry
    exam: Loaded

    def main(self) -> Iterator[Control]:
        entry = self.entry
        label = "Points for each" if len(entry.slots) > 1 else "Points"
        by_part = "" if entry.sort == "pick" else "By part, write 1 + 2"
        yield self._control(("points",), label, "points", help=by_part, placeholder="As usual")
        if entry.sort == "type":
            yield self._control(("count",), "How many of this type", "whole", 1)
            if "ask" in entry.types[0].options:
                yield self._form(entry.types[0])
        if entry.sort == "pick":
            yield self._control(("pick",), "How many to pick", "whole")
            levels = [(None, "Any"), *words.DIFFICULTIES.items()]
            yield self._control(("difficulty",), "Difficulty", "choice", choices=levels)
            yield from self._sources()
            yield self._control(("text_only",), "Without a figure", "switch")
        if entry.sort != "text":
            yield from self._by_hand()
        if entry.sort != "text" or entry.table.get("variables"):
            yield self._control(("same_for_all",), "Same for all", "switch", help="One set of data")

    def more(self) -> Iterator[Control]:
        if self.entry.sort == "type":
            yield from self._dropped_parts(self.entry.types[0])
            yield from self._options(self.entry.types[0])
        if self.entry.sort != "text":
            books = [_AS_IN_THE_SETTINGS, (False, "Print them"), (True, "Leave them out")]
            yield self._control(("options", CLOSED_BOOK), "Standard formulas", "choice", choices=books)
        orders = [_AS_IN_THE_SETTINGS, (True, "Shuffled"), (False, "The same for all")]
        yield self._control(("shuffle_options",), "Order of the options", "choice", choices=orders)
        if self.entry.sort != "text":
            yield self._control(("options", AS_CHOICE), "Numbers as choices", "switch")

    def all(self) -> list[Control]:
        return [*self.main(), *self.more()]

    def other_keys(self) -> list[tuple[str, str]]:
        """Each one's name and its value as the file would spell it."""
        table = self.entry.table
        covered = {control.place[len(self.entry.place) :] for control in self.all()}
        covered |= {(key,) for key in ("type", "redraw", *(EDITED_KEYS if self.entry.sort == "text" else ()))}
        others = {key: value for key, value in table.items() if (key,) not in covered}
        if self.entry.sort != "text":
            options = others.pop("options", {}).items()
            if further := {name: value for name, value in options if ("options", name) not in covered}:
                others["options"] = further
        found = [(words.OTHER_KEYS.get(key, key), written(value)) for key, value in others.items()]
        for number, part in enumerate(table.get("part", []), start=1):
            beyond = {key: value for key, value in part.items() if key not in EDITED_KEYS}
            found += [(f"{words.OTHER_KEYS.get(key, key)}, part {number}", written(beyond[key])) for key in beyond]
        return found

    def _control(self, keys: Place, label: str, kind: Kind, default: Any = None, **more: Any) -> Control:
        table = self.entry.table if len(keys) == 1 else self.entry.table.get(str(keys[0]), {})
        return Control((*self.entry.place, *keys), label, kind, table.get(str(keys[-1]), default), **more)

    def _form(self, question_type: QuestionType) -> Control:
        choices = form_choices(question_type.summary())
        forms = [words.form(slot.type, slot.options["ask"]) for slot in self.entry.slots]
        drawn = "; ".join(dict.fromkeys(forms))
        is_left_open = "ask" not in self.entry.table.get("options", {})
        remark = f"Chosen once, so every paper gets: {drawn}" if is_left_open else ""
        if self.entry.slots[0].part_points and question_type.options["ask"].default is None:
            remark = "No longer left to chance, since the points are given by part."
        examples = examples_of(question_type, "ask")
        return self._control(
            ("options", "ask"), "What it asks", "choice", choices=choices, help=remark, examples=examples
        )

    def _dropped_parts(self, question_type: QuestionType) -> Iterator[Control]:
        """Offered once the form is fixed, since the parts depend on it."""
        form = question_type.options.get("ask")
        if form and form.default is None and "ask" not in self.entry.table.get("options", {}):
            return
        slot = self.entry.slots[0]
        options = tuple((name, value) for name, value in slot.options.items() if name in question_type.options)
        try:
            prompts = plain_prompts(question_type, options)
        except QuizgenError:  # the preview says why
            return
        if len(prompts) > 1:
            parts = [(letter, f"({letter}) {prompt}") for letter, prompt in zip(ascii_lowercase, prompts, strict=False)]
            dropped = [ascii_lowercase[index] for index in slot.dropped]
            remark = "First give the points as one total." if slot.part_points else "The numbers here are examples."
            place = (*self.entry.place, "drop")
            yield Control(place, "Leave out these parts", "several", dropped, remark, groups={"": parts})

    def _options(self, question_type: QuestionType) -> Iterator[Control]:
        for name, option in question_type.options.items():
            if name == "ask":
                continue
            if name in ConventionsTable.model_fields:
                unset = _AS_IN_THE_SETTINGS
            elif option.default is None:
                unset = None, "Chosen at random"
            else:
                unset = None, f"As usual ({words.option_value(name, option.default)})"
            choices = [unset, *((value, words.option_value(name, value)) for value in option.values)]
            examples = examples_of(question_type, name)
            yield self._control(("options", name), words.option(name), "choice", choices=choices, examples=examples)

    def _by_hand(self) -> Iterator[Control]:
        """Either may also stand among the options."""
        is_pick = self.entry.sort == "pick"
        labels = {JUSTIFY: "Ask for a reason"}
        if is_pick or self.entry.types[0].has_sketch:
            labels[SKETCH] = "Ask for a sketch"
        for name, label in labels.items():
            if is_pick or name not in self.entry.types[0].options:
                is_an_option = name in self.entry.table.get("options", {}) and name not in self.entry.table
                yield self._control(
                    ("options", name) if is_an_option else (name,),
                    label,
                    "switch",
                    help="You mark it by hand, and write its rubric under Mark",
                )

    def _sources(self) -> Iterator[Control]:
        titles = {summary["id"]: summary["title"] for summary in summaries(self.exam.plan.folders)}
        areas = areas_of(type_id.partition(".")[0] for type_id in titles)
        topics: dict[str, list[Choice]] = {}
        for area in areas:
            whole = [(area.id, "All of these")] if area.id else []
            topics[area.name] = [*whole, *((topic.id, topic.name) for topic in area.topics)]
        yield self._several("from", "Pick from", topics, titles, "The whole catalogue")
        matched = matching(titles, listed(self.entry.table.get("from")))
        types: dict[str, list[Choice]] = {}
        for type_id in matched:
            types.setdefault(words.topic(type_id.partition(".")[0]), []).append((type_id, titles[type_id]))
        yield self._several("exclude", "Never pick", types, titles, "Nothing is ruled out")

    def _several(
        self, key: str, label: str, groups: dict[str, list[Choice]], titles: dict[str, str], if_none: str
    ) -> Control:
        chosen = listed(self.entry.table.get(key))
        names = {value: name for choices in groups.values() for value, name in choices}
        unlisted = [(pattern, titles.get(pattern, pattern)) for pattern in chosen if pattern not in names]
        names |= dict(unlisted) | {area.id: area.name for area in areas_of(names) if area.id}
        summary = ", ".join(names[pattern] for pattern in chosen) or if_none
        groups = {"Named one by one": unlisted, **groups} if unlisted else groups
        return Control((*self.entry.place, key), label, "several", chosen, summary, groups=groups)


def form_choices(summary: dict[str, Any]) -> list[Choice]:
    form = summary["options"]["ask"]
    names = {value: words.form(summary["id"], value) for value in form["values"]}
    unset = "Chosen at random" if form["default"] is None else f"As usual ({names[form['default']]})"
    labels = [f"{name} (deeper)" if value in summary["deep"] else name for value, name in names.items()]
    return [(None, unset), *zip(names, labels, strict=True)]

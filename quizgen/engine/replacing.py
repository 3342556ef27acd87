"""Fill in a script with an instructor's wording. That happens after verification, so it cannot move a key."""

from collections.abc import Mapping
from typing import Any

import attrs
import jinja2

from quizgen.engine import wording
from quizgen.engine.authoring import Draft
from quizgen.engine.formulas import Formula
from quizgen.engine.lookup import Lookup
from quizgen.engine.messages import Message, as_message, messages_in, values_of
from quizgen.engine.statement import asking_messages, omission
from quizgen.engine.texts import all_texts, collected
from quizgen.errors import QuizgenError
from quizgen.model.answers import Lettered, Matching
from quizgen.model.exam import Wording
from quizgen.model.question import Part, Question


def reworded(script: Question, draft: Draft, original: Question, lookup: Lookup, replaced: Wording) -> Question:
    """`original` is the script as `lookup` fills it in."""
    if len(replaced.parts) > len(script.parts):
        raise QuizgenError(f"{script.type}: the wording replaces more parts than the {len(script.parts)} it has.")
    lookup = attrs.evolve(lookup, replacements=replaced.messages)
    everything = known_values(script, draft)
    script = _with_places_replaced(script, replaced, everything)
    try:
        question = lookup.question(script)
    except wording.WordingError as error:
        raise QuizgenError(f"{script.type}, replaced wording: {plain_cause(error, everything)}") from error
    needed = {name: value for name, value in draft.given.items() if not isinstance(value, Formula)}
    if found := omission(needed, asking_messages(needed, script), question, lookup):
        raise QuizgenError(
            f"{script.type}: in the replaced wording, {found}. Students need it: write {{{{ name }}}} for a value."
        )
    for number, part in enumerate(question.parts, start=1):
        if repeated := repeated_option(part):
            raise QuizgenError(f"{script.type}: two options of part {number} now read {repeated!r}. Tell them apart.")
    return replaced.disclaimed(_disclaimed_where_changed(question, original))


def known_values(script: Question, draft: Draft) -> dict[str, Any]:
    """All that a text which is replaced by its place can print."""
    known: dict[str, Any] = {}
    for message in messages_in(list(all_texts(script))):
        known = {**message.values, **known}
    return known | values_of(script.stem) | {**as_message(script.stem).surroundings, **draft.work}


def repeated_option(part: Part) -> str:
    answer = part.answer
    lists = [[option.text for option in answer.options]] if isinstance(answer, Lettered) else []
    if isinstance(answer, Matching):
        lists.append(list(answer.prompts))
    return next((text for texts in lists for text in texts if texts.count(text) > 1), "")


def _with_places_replaced(script: Question, replaced: Wording, known: Mapping[str, Any]) -> Question:
    texts = [script.stem, *(part.prompt for part in script.parts)]
    for index, template in replaced.replacements().items():
        own = values_of(texts[index])
        # A text that was written earlier spells out its symbols and formulas itself.
        needed = {name: value for name, value in own.items() if not isinstance(value, Formula | str)}
        texts[index] = Message.of(template)(**needed).within({**known, **own})
    stem, *prompts = texts
    parts = tuple(attrs.evolve(part, prompt=prompt) for part, prompt in zip(script.parts, prompts, strict=True))
    solution = Message.of(replaced.solution).within(known) if replaced.solution else script.solution
    return attrs.evolve(script, stem=stem, parts=parts, solution=solution)


def _disclaimed_where_changed(question: Question, original: Question) -> Question:
    """No verifier reads an instructor's words. A legend or the stem bears on every part."""
    setting_changed = _setting(question) != _setting(original)
    parts = []
    for part, before in zip(question.parts, original.parts, strict=True):
        is_changed = setting_changed or _asked(part) != _asked(before)
        parts.append(attrs.evolve(part, basis="instructor") if is_changed else part)
    return attrs.evolve(question, parts=tuple(parts))


def _setting(question: Question) -> list[str]:
    return collected(lambda rewriter: rewriter.question(attrs.evolve(question, parts=())))[0]


def _asked(part: Part) -> list[str]:
    return collected(lambda rewriter: rewriter.part(part))[0]


def plain_cause(error: wording.WordingError, values: Mapping[str, Any]) -> str:
    """Jinja's own messages are for programmers."""
    known = ", ".join(sorted(values))
    match error.__cause__:
        case None:
            return str(error)
        case jinja2.TemplateSyntaxError():
            return (
                f"line {error.line} of the text has a broken placeholder. Write one as {{{{ name }}}} or "
                "{{ name | filter }}, and put a space between two opening braces in TeX."
            )
    if unknown := sorted(wording.names_used(error.source) - set(values)):
        return f"there is no value called {unknown[0]!r}. The text can use: {known}."
    return f"a placeholder cannot be filled in. Lists need a filter such as listing, vec or table. It can use: {known}."

"""The app's own words, and the names of topics, in a course's language."""

import json
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

import attrs

from quizgen.engine.translation.catalogues import Entry
from quizgen.model.topics import AREAS, OTHER_AREA, TopicArea

Translate = Callable[[Entry], str]


def app_texts(translate: Translate) -> dict[str, Any]:
    texts: dict[str, Any] = json.loads((files("quizgen.practice") / "texts.json").read_bytes())
    for name, english in texts.items():
        if isinstance(english, str):
            texts[name] = translate(_entry(name, english))
        else:
            texts[name] = {form: translate(_entry(f"{name}.{form}", text)) for form, text in english.items()}
    return texts


def named_areas(areas: Iterable[TopicArea], translate: Translate) -> list[TopicArea]:
    named = []
    for area in areas:
        topics = [
            attrs.evolve(
                topic,
                name=translate(_entry(f"topic.{topic.id}", topic.name)),
                also=topic.also and translate(_entry(f"search.{topic.id}", topic.also)),
            )
            for topic in area.topics
        ]
        named.append(TopicArea(area.id, translate(_entry(f"area.{area.id or 'other'}", area.name)), tuple(topics)))
    return named


def practice_entries() -> list[Entry]:
    found = []

    def keep(entry: Entry) -> str:
        found.append(entry)
        return entry.english

    app_texts(keep)
    named_areas([*AREAS, TopicArea("", OTHER_AREA, ())], keep)
    return found


def _entry(context: str, english: str) -> Entry:
    return Entry("practice", context, english, "label")

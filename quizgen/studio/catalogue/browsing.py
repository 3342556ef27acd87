"""List, search and filter the types without importing them, which would take seconds."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import attrs

from quizgen.engine import listing, registry
from quizgen.model.topics import Topic, TopicArea, areas_of
from quizgen.studio.composing import words

Summary = dict[str, Any]
Areas = dict[TopicArea, list[tuple[Topic, Summary]]]


@attrs.frozen
class Length:
    """In minutes."""

    over: float
    up_to: float
    label: str


LENGTHS = {
    "short": Length(0, 3, "Up to 3 minutes"),
    "medium": Length(3, 6, "4 to 6 minutes"),
    "long": Length(6, math.inf, "Over 6 minutes"),
}
FEATURES = {"text-only": "Without a figure", "sketch": "Can ask for a sketch"}
_LONGEST_SEARCH = 200
_LEAST_LIKENESS = 0.85  # one wrong letter in seven


def summaries(folders: Sequence[Path]) -> list[Summary]:
    """As `quizgen list --json` gives them, and whether each `is_own`."""
    own = {found.id: found.summary() | {"is_own": True} for found in registry.own_types(folders).values()}
    return list(({summary["id"]: summary for summary in _built_in()} | own).values())


def by_area(found: Sequence[Summary]) -> Areas:
    return {
        area: [(topic, summary) for topic in area.topics for summary in found if summary["topic"] == topic.id]
        for area in areas_of(summary["topic"] for summary in found)
    }


def filtered(found: Sequence[Summary], filters: Mapping[str, str]) -> list[Summary]:
    areas = by_area(found)
    index = {summary["id"]: _words_of(topic, summary) for types in areas.values() for topic, summary in types}
    wanted = _corrected(filters.get("search", ""), set().union(*index.values()))
    return [
        summary
        for area, types in areas.items()
        for _, summary in types
        if filters.get("area") in (None, "", area.name)
        and _passes(summary, filters)
        and all(_starts_one(start, index[summary["id"]]) for start in wanted)
    ]


def best_first(areas: Areas, search: str) -> Areas:
    """The topic that the search names comes before types that only touch on it."""
    wanted = _searched_for(search)

    def distance(pair: tuple[Topic, Summary]) -> int:
        return sum(not _starts_one(start, _words_in(pair[0].name)) for start in wanted)

    ordered = {area: sorted(types, key=distance) for area, types in areas.items()}
    return dict(sorted(ordered.items(), key=lambda item: min(map(distance, item[1]), default=0)))


@cache
def _built_in() -> list[Summary]:
    indexed = listing.indexed_summaries(())
    return indexed or [found.summary() for found in registry.load().types.values()]


def _passes(summary: Summary, filters: Mapping[str, str]) -> bool:
    length = LENGTHS.get(filters.get("minutes", ""))
    if length and not length.over < summary["minutes"] <= length.up_to:
        return False
    if filters.get("difficulty", "") not in ("", summary["difficulty"]):
        return False
    styles = {summary["style"]: True, "text-only": summary["text_only"], "sketch": summary["sketch"]}
    style = filters.get("style")
    return not style or bool(styles.get(style))


def _words_of(topic: Topic, summary: Summary) -> set[str]:
    forms = summary["options"].get("ask", {}).get("values", [])
    names = [f"{form} {words.form(summary['id'], form)}" for form in forms]
    return _words_in(" ".join([summary["id"], summary["title"], topic.name, topic.also, *names]))


def _words_in(text: str) -> set[str]:
    """A hyphen may be left out, as in kmeans."""
    text = _plain(text)
    return set(re.findall(r"\w+", f"{text} {text.replace('-', '')}"))


def _corrected(search: str, known: set[str]) -> list[str]:
    """Its words. One that no type has is taken for a slip of the finger, if a known one is much like it."""
    corrected = []
    for word in _searched_for(search):
        alike = [] if _starts_one(word, known) else get_close_matches(word, known, n=1, cutoff=_LEAST_LIKENESS)
        corrected += alike or [word]
    return corrected


def _searched_for(search: str) -> list[str]:
    return re.findall(r"\w+", _plain(search[:_LONGEST_SEARCH]))


def _starts_one(start: str, known: set[str]) -> bool:
    return any(word.startswith(start) for word in known)


def _plain(text: str) -> str:
    """Without accents, and with the British s for an American z."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return "".join(letters).casefold().replace("iz", "is")

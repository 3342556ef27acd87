"""Select and summarise types without importing them, which would keep `quizgen list` waiting for scikit-learn."""

import json
import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError, phrased, suggestion
from quizgen.model.topics import AREAS, by_area

ENTRY_POINTS = "quizgen.types"
BUILT_IN = "question_templates"
INDEX = Path(__file__).with_name("listing.json")  # written by docs/generate.py


def indexed_summaries(patterns: Sequence[str]) -> list[dict[str, Any]] | None:
    """None if there are installed type files that the index does not know."""
    index = json.loads(INDEX.read_bytes())
    if index["modules"] != installed_modules():
        return None
    by_id = {summary["id"]: summary for summary in index["types"]}
    return [by_id[type_id] for type_id in matching(by_id, patterns)]


def matching(ids: Collection[str], patterns: Sequence[str]) -> list[str]:
    """Ids that match an id, a topic, an area or a glob, in the order of the patterns; all, if none is given."""
    found = []
    for pattern in patterns or ["*"]:
        if not (matches := matches_of(ids, pattern)):
            raise unknown(pattern, [*ids, *map(_topic, ids), *(area.id for area in AREAS)])
        found += matches
    return list(dict.fromkeys(found))


def matches_of(ids: Collection[str], pattern: str) -> list[str]:
    wanted = pattern.strip().lower()
    topic = wanted.replace("-", "")  # "k-means" will do for "kmeans"
    matches = [each for each in ids if _topic(each).replace("-", "") == topic or fnmatchcase(each, wanted)]
    # An instructor's own topic wins over an area of its name.
    return matches or [each for area, inside in by_area(ids).items() if wanted and area.id == wanted for each in inside]


def _topic(type_id: str) -> str:
    return type_id.partition(".")[0]


def unknown(name: str, known: Iterable[str]) -> QuizgenError:
    where = phrased("`quizgen list` shows those installed; for your own, give --type-folder.", studio="")
    return QuizgenError(" ".join(filter(None, [f"No question type matches {name!r}.", suggestion(name, known), where])))


@cache
def installed_folders() -> tuple[tuple[str, Path], ...]:
    folders = []
    for entry in entry_points(group=ENTRY_POINTS):
        locations = _locations_of(entry.module)
        if not locations:
            report_broken(
                f"The {ENTRY_POINTS} entry point {entry.name!r} must name an installed package, not {entry.value!r}."
            )
        folders += [(entry.module, Path(folder)) for folder in locations]
    return tuple(folders)


def _locations_of(package: str) -> list[str]:
    try:
        spec = find_spec(package)
    except Exception:  # finding a subpackage runs its parents' code
        return []
    return list(spec.submodule_search_locations or ()) if spec else []


@cache
def report_broken(problem: str) -> None:
    """Once, and not again from each worker."""
    from multiprocessing import parent_process

    if parent_process() is None:
        logging.getLogger("quizgen.notices").warning("An installed question type is left out. %s", problem)


def installed_modules() -> list[str]:
    return sorted(name for package, root in installed_folders() for name, _ in type_files(package, root))


def type_files(package: str, root: Path) -> Iterator[tuple[str, Path]]:
    """Each module's name and path."""
    for path in sorted(root.rglob("*.py")):
        names = path.relative_to(root).with_suffix("").parts
        if not any(name.startswith(("_", ".")) for name in names):
            yield ".".join([package, *names]), path

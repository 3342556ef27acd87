"""Find question types in folders and in installed packages, and select among them by pattern."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.blame import blame
from quizgen.errors import QuizgenError, suggestion

ENTRY_POINTS = "quizgen.types"


@attrs.frozen
class Registry:
    types: dict[str, QuestionType]

    def get(self, type_id: str) -> QuestionType:
        if type_id not in self.types:
            raise self._unknown(type_id, self.types)
        return self.types[type_id]

    def select(self, patterns: Sequence[str]) -> list[QuestionType]:
        """Types that match an id, a topic or a glob, in the order of the patterns; all, if none is given."""
        found: dict[str, QuestionType] = {}
        for pattern in patterns or ["*"]:
            wanted = pattern.strip().lower()
            matches = {t.id: t for t in self.types.values() if t.topic == wanted or fnmatchcase(t.id, wanted)}
            if not matches:
                raise self._unknown(pattern, [*self.types, *(t.topic for t in self.types.values())])
            found |= matches
        return list(found.values())

    @staticmethod
    def _unknown(name: str, known: Iterable[str]) -> QuizgenError:
        hint = suggestion(name, known)
        return QuizgenError(
            f"No question type matches {name!r}. {hint} `quizgen list` shows them all.".replace("  ", " ")
        )


def load(folders: Iterable[str | Path] = ()) -> Registry:
    """The installed types, the built-in catalogue among them, and those in `folders`."""
    roots = list(_installed_folders())
    for folder in map(Path, folders):
        if not folder.is_dir():
            raise QuizgenError(f"{folder}: no such folder of question types. `quizgen new` makes one.")
        roots.append((f"quizgen_types_{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]}", folder.resolve()))
        # A package of its own lets the folder's files share code through relative imports.
        sys.modules.setdefault(roots[-1][0], ModuleType(roots[-1][0])).__path__ = [str(folder.resolve())]
    types: dict[str, QuestionType] = {}
    for package, root in roots:
        for found in _types_in(package, root):
            if types.setdefault(found.id, found).file != found.file:
                raise QuizgenError(f"{found.file}: the id {found.id} is taken by {types[found.id].file}. Rename one.")
    return Registry(dict(sorted(types.items())))


@cache
def _installed_folders() -> tuple[tuple[str, Path], ...]:
    folders = []
    for entry in entry_points(group=ENTRY_POINTS):
        spec = find_spec(entry.module)
        if spec is None or not spec.submodule_search_locations:
            raise QuizgenError(f"The {ENTRY_POINTS} entry point {entry.name!r} must name an installed package.")
        folders += [(entry.module, Path(folder)) for folder in spec.submodule_search_locations]
    return tuple(folders)


def _types_in(package: str, root: Path) -> Iterator[QuestionType]:
    for path in sorted(root.rglob("*.py")):
        names = path.relative_to(root).with_suffix("").parts
        if not any(name.startswith(("_", ".")) for name in names):
            module = _module(".".join([package, *names]), path, path.stat().st_mtime_ns)
            yield from (value for value in vars(module).values() if isinstance(value, QuestionType))


@cache
def _module(name: str, path: Path, modified: int) -> ModuleType:
    """`modified` is part of the cache key, so that a notebook sees an edited file."""
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        del sys.modules[name]
        raise blame(error, str(path)) from error
    return module

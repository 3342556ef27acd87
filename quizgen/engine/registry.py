"""Find question types in folders and in installed packages."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.blame import blame
from quizgen.engine.listing import installed_folders, matching, type_files, unknown
from quizgen.errors import QuizgenError


@attrs.frozen
class Registry:
    types: dict[str, QuestionType]

    def get(self, type_id: str) -> QuestionType:
        if type_id not in self.types:
            raise unknown(type_id, self.types)
        return self.types[type_id]

    def select(self, patterns: Sequence[str]) -> list[QuestionType]:
        return [self.types[type_id] for type_id in matching(self.types, patterns)]


def load(folders: Iterable[str | Path] = ()) -> Registry:
    """The installed types, the built-in catalogue among them, and those in `folders`."""
    roots = list(installed_folders())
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


def _types_in(package: str, root: Path) -> Iterator[QuestionType]:
    for name, path in type_files(package, root):
        module = _module(name, path, path.stat().st_mtime_ns)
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

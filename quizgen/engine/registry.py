"""Find question types in folders and in installed packages."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import attrs

from quizgen.engine.authoring import TYPE_ID, QuestionType
from quizgen.engine.blame import blame
from quizgen.engine.listing import BUILT_IN, installed_folders, matching, report_broken, type_files, unknown
from quizgen.errors import QuizgenError, phrased

_DECLARED_ID = re.compile(rf"""question_type\(\s*["']({TYPE_ID.pattern})["']""")
_ID_IN_A_CONSTANT = re.compile(rf"""=\s*["']({TYPE_ID.pattern})["']""")


@attrs.frozen
class Registry:
    """`broken` says, by id, why an installed type did not load. Only asking for that type is an error."""

    types: Mapping[str, QuestionType]
    broken: Mapping[str, str] = attrs.field(factory=dict)

    def get(self, type_id: str) -> QuestionType:
        if type_id in self.broken:
            raise QuizgenError(f"The installed type {type_id} is broken. {self.broken[type_id]}")
        if type_id not in self.types:
            raise unknown(type_id, self.types)
        return self.types[type_id]

    def select(self, patterns: Sequence[str]) -> list[QuestionType]:
        """A pattern never passes over a broken type, since the same seed would then give another exam."""
        ids = sorted({*self.types, *self.broken}) if patterns else self.types
        return [self.get(type_id) for type_id in matching(ids, patterns)]


def load(folders: Iterable[str | Path] = ()) -> Registry:
    """The built-in types, those of installed packages and those in `folders`. The last two may take a built-in's id."""
    own, broken = _own_and_broken(folders)
    built_in = {type_id: module for type_id, module in _built_in_modules().items() if type_id not in broken}
    return Registry(_OnDemand(own, built_in), broken)


def own_types(folders: Iterable[str | Path]) -> dict[str, QuestionType]:
    """All but the built-in ones, by id."""
    types, _ = _own_and_broken(folders)
    return types


def _own_and_broken(folders: Iterable[str | Path]) -> tuple[dict[str, QuestionType], dict[str, str]]:
    """A folder was asked for by name, so a fault in it is an error."""
    types, broken = _installed()
    for folder in map(Path, folders):
        for name, path in type_files(_package_for(folder), folder.resolve()):
            for found in _add_types(types, name, path):
                broken.pop(found.id, None)  # a mended copy stands in for it
    return types, broken


def _installed() -> tuple[dict[str, QuestionType], dict[str, str]]:
    types: dict[str, QuestionType] = {}
    broken: dict[str, str] = {}
    files = [file for package, root in installed_folders() if package != BUILT_IN for file in type_files(package, root)]
    for name, path in files:
        try:
            _add_types(types, name, path)
        except QuizgenError as error:
            problem = f"{str(error).rstrip('.')}. Mend or uninstall the package {name.partition('.')[0]}."
            report_broken(problem)
            broken |= dict.fromkeys(_ids_in(path), problem)
    return {type_id: found for type_id, found in types.items() if type_id not in broken}, broken


def _ids_in(path: Path) -> list[str]:
    """Of a file that cannot be imported."""
    source = path.read_text("utf-8", errors="replace")
    return _DECLARED_ID.findall(source) or _ID_IN_A_CONSTANT.findall(source)


def _package_for(folder: Path) -> str:
    """A package of its own lets the folder's files share code through relative imports."""
    if not folder.is_dir():
        fix = phrased("`quizgen new` makes one.", studio="Put it back, or take it out of the exam file.")
        raise QuizgenError(f"{folder}: no such folder of question types. {fix}")
    name = f"quizgen_types_{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]}"
    sys.modules.setdefault(name, ModuleType(name)).__path__ = [str(folder.resolve())]
    return name


def _add_types(types: dict[str, QuestionType], name: str, path: Path) -> list[QuestionType]:
    module = _module(name, path, path.stat().st_mtime_ns)
    added = [value for value in vars(module).values() if isinstance(value, QuestionType)]
    for found in added:
        if types.setdefault(found.id, found).file != found.file:
            raise QuizgenError(
                f"{found.file}: the id {found.id} is taken by {types[found.id].file}. Rename one, or leave one out."
            )
    return added


@attrs.frozen
class _OnDemand(Mapping[str, QuestionType]):
    """Imports a built-in type only when it is asked for."""

    own: dict[str, QuestionType]
    built_in: dict[str, str]

    def __getitem__(self, type_id: str) -> QuestionType:
        if type_id in self.own:
            return self.own[type_id]
        names = vars(import_module(self.built_in[type_id]))
        return next(found for found in names.values() if isinstance(found, QuestionType) and found.id == type_id)

    def __contains__(self, type_id: object) -> bool:
        return type_id in self.own or type_id in self.built_in

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({*self.own, *self.built_in}))

    def __len__(self) -> int:
        return len({*self.own, *self.built_in})


@cache
def _built_in_modules() -> dict[str, str]:
    """By id. The type soft-kmeans.beta is in soft_kmeans/beta.py."""
    roots = [root for package, root in installed_folders() if package == BUILT_IN]
    names = [name for root in roots for name, _ in type_files(BUILT_IN, root)]
    return {name.removeprefix(f"{BUILT_IN}.").replace("_", "-"): name for name in names}


@cache
def _module(name: str, path: Path, modified: int) -> ModuleType:
    """`modified` is part of the cache key, so that a notebook sees an edited file."""
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)  # another of the studio's threads may have failed on it too
        raise blame(error, str(path)) from error
    return module

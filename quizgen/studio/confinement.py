"""An exam file may name any file on the computer, even code. The studio reads and runs only what is in its folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from quizgen.engine.lock import engine_lock
from quizgen.engine.translation.own import USUAL_FOLDER
from quizgen.errors import QuizgenError
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.loading import plan_of
from quizgen.exam.file.source import Place, Source
from quizgen.exam.plan import Plan
from quizgen.studio.workspace import Workspace

# For a file without a seed, which gets a fresh one with each build.
STAND_IN_SEED = 0


def check_exam_file(workspace: Workspace) -> Plan:
    """Call this before a build. It raises if the file names anything outside the folder, or has another mistake.

    It takes `engine_lock`.
    """
    source = Source.read(workspace.exam_file)
    with engine_lock:
        return confined_plan(workspace, source, [])


def confined_plan(workspace: Workspace, source: Source, used: list[Path]) -> Plan:
    """Adds each file and folder that the plan depends on to `used`."""
    for place, name in _named_paths(source.parse()):
        with source.at(*place):
            used += _all_within(workspace, name)
    return plan_of(source, _ConfinedAssets(workspace.root, workspace=workspace, used=used), None, STAND_IN_SEED, ())


@attrs.define(kw_only=True)
class _ConfinedAssets(Assets):
    """An image's name can come from a variable or a translation, so it is checked at the moment of reading."""

    workspace: Workspace
    used: list[Path]

    def _read(self, name: str, megabytes: int) -> bytes:
        self.workspace.inside(name)
        self.used.append(self.folder / name)
        return Assets._read(self, name, megabytes)


def _named_paths(data: dict[str, Any]) -> Iterator[tuple[Place, str]]:
    """Those that are not read as assets. The file is not validated yet, since that looks for the translations."""
    named: list[tuple[Place, Any]] = [(("translations",), data.get("translations", USUAL_FOLDER))]
    named += [(("type_folders",), folder) for folder in _listed(data.get("type_folders"))]
    groups: list[tuple[Place, Any]] = [((), data)]
    groups += [(("section", index), section) for index, section in enumerate(_listed(data.get("section")))]
    for place, group in groups:
        for index, entry in enumerate(_listed(_value(group, "question"))):
            named.append(((*place, "question", index, "data"), _value(_value(entry, "data"), "file")))
    return ((place, str(name)) for place, name in named if name is not None)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _value(table: Any, key: str) -> Any:
    return table.get(key) if isinstance(table, dict) else None


def _all_within(workspace: Workspace, name: str) -> list[Path]:
    """The path and, for a folder, what is in it, since any of that could be a link that leads out."""
    found = {workspace.root / name: workspace.inside(name)}
    waiting = list(found.values())
    visited = set()
    while waiting:
        folder = waiting.pop()
        if folder in visited or not _is_folder(folder):
            continue
        visited.add(folder)
        for path in folder.iterdir():
            found[path] = workspace.inside(workspace.name_of(path))
            waiting.append(found[path])
    return [path for path in found if "__pycache__" not in path.parts]


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError as error:
        raise QuizgenError(f"{path.name[:80]!r} is no file name.") from error

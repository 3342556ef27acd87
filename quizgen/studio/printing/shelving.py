"""Take back a build. Its papers may be printed already, so its folder is only set aside, and can be brought back."""

import hashlib
from collections.abc import Callable
from itertools import count
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.exam.folder import changing
from quizgen.model.record import INDEX
from quizgen.studio import history
from quizgen.studio.problems import Conflict
from quizgen.studio.workspace import workspace

OUTPUT = "output"
_SHELF = "output/.set-aside"
# The files that span all papers, which more papers or formats replace. Those of single papers are only added to.
_REWRITTEN = (INDEX, "*.csv", "print*.pdf", "proof.pdf", "questions.json", "lms/**/*")


def free_name(stem: str, within: str = OUTPUT) -> Path:
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(path for name in names if not (path := workspace().inside(f"{within}/{name}")).exists())


def shelved() -> list[Path]:
    return sorted(path.parent.parent for path in workspace().inside(_SHELF).glob(f"*/{INDEX}"))


def can_be_set_aside(folder: Path) -> bool:
    """Any other folder may hold more than its build, such as the exam file."""
    return folder.parent == workspace().root / OUTPUT


def set_aside(folder: Path) -> Path:
    """Returns where it now is."""
    if not (folder / INDEX).is_file():
        raise Conflict(f"{folder.name} is no longer there.")
    with changing(folder) as (stage, _):
        try:
            stage.check_replaceable(force=True)
        except QuizgenError as error:
            raise Conflict(f"{folder.name} holds students’ answers, so it stays.") from error
    target = free_name(folder.name, _SHELF)
    target.parent.mkdir(exist_ok=True)
    return folder.rename(target)


def bring_back(folder: Path) -> Path:
    if folder not in shelved():
        raise Conflict(f"{folder.name} is no longer set aside.")
    return folder.rename(free_name(folder.name))


def before_adding_to(folder: Path) -> Callable[[], Callable[[], None]]:
    """Call the result once the papers or formats have been added. It returns the way to take them out again."""
    earlier = set(_files(folder))
    rewritten = {path for pattern in _REWRITTEN for path in folder.glob(pattern)} & earlier
    contents = {path: path.read_bytes() for path in rewritten}

    def afterwards() -> Callable[[], None]:
        stamps = _stamps(folder)

        def take_out() -> None:
            now = _stamps(folder)
            if changed := sorted(path for path in {*now, *stamps} if now.get(path) != stamps.get(path)):
                raise Conflict(f"{changed[0].name} has changed in {folder.name} since then, so nothing was undone.")
            with changing(folder):
                history.write_all(contents | dict.fromkeys(stamps.keys() - earlier))

        return take_out

    return afterwards


def _files(folder: Path) -> list[Path]:
    """Without hidden ones, such as the lock."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.resolve() == path)
    return [path for path in found if not any(step.startswith(".") for step in path.relative_to(folder).parts)]


def _stamps(folder: Path) -> dict[Path, bytes]:
    stamps = {}
    for path in _files(folder):
        with path.open("rb") as file:
            stamps[path] = hashlib.file_digest(file, "sha256").digest()
    return stamps

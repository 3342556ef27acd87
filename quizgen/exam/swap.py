"""Put new files into a folder, all of them or none, even if one is locked or the process is killed.

Every file that is in the way is first moved aside, which is the step that a lock prevents. Only then is the staged
folder renamed to "ready". So after a kill, a ready folder means going on, and its absence means going back.
"""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from quizgen.errors import QuizgenError, phrased

SCRATCH = ".quizgen-scratch"
_ASIDE = ".quizgen-aside"
_READY = ".quizgen-ready"


def swap_in(folder: Path, staged: Path, obsolete: Iterable[Path] = ()) -> None:
    """Move the files of `staged` into `folder`, and remove the `obsolete`. `settle` must follow, come what may."""
    names = _files(staged)
    in_the_way = [folder / name for name in names if (folder / name).exists()]
    old_files = [*in_the_way, *obsolete]
    for old in old_files:
        if old.is_dir():
            raise QuizgenError(f"{old} is a folder, where quizgen has to write a file. Rename it.")
        move_aside(old, old)  # changes nothing, but finds a locked file before thousands have been moved
    for old in old_files:
        move_aside(old, folder / _ASIDE / old.relative_to(folder))
    ready = staged.rename(folder / _READY)
    try:
        for name in names:
            _move(ready / name, folder / name)
    except BaseException:
        for name in names:
            if not (ready / name).exists():
                (folder / name).rename(ready / name)
        ready.rename(staged)
        raise


def move_aside(old: Path, target: Path) -> None:
    try:
        _move(old, target)
    except PermissionError as error:
        what = "a file in it" if old.is_dir() else "it"
        again = phrased("run the command again", studio="try again")
        raise QuizgenError(
            f"{old} is locked or protected, so nothing was changed. "
            f"If {what} is open in Excel or another program, close it and {again}."
        ) from error


def is_unsettled(folder: Path) -> bool:
    return (folder / _ASIDE).exists() or (folder / _READY).exists()


def settle(folder: Path) -> None:
    """Complete or undo a swap, and clear away what it leaves."""
    aside = folder / _ASIDE
    ready = folder / _READY
    source = ready if ready.exists() else aside
    for name in _files(source):
        _move(source / name, _vacant(folder / name))
    for spent in (aside, ready):
        if spent.exists():
            # Renamed first, because a folder that is only half deleted would be taken for an unfinished swap.
            (folder / SCRATCH).mkdir(exist_ok=True)
            spent.rename(Path(tempfile.mkdtemp(dir=folder / SCRATCH), spent.name))
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)


def _vacant(path: Path) -> Path:
    """Someone may have saved a file of this name since the kill, and neither may be lost."""
    while path.exists():
        path = path.with_stem(f"{path.stem}-recovered")
    return path


def _files(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)

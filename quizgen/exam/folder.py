"""Write into an output folder so that a failed or interrupted run leaves it as it was."""

import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from fnmatch import fnmatch
from itertools import count
from pathlib import Path

import attrs
from filelock import FileLock, Timeout

from quizgen.errors import QuizgenError, phrased
from quizgen.exam import swap
from quizgen.model.record import INDEX, Record
from quizgen.writers.files import File, save
from quizgen.writers.tables import RESPONSES, blank_responses

GRADED = "graded.json"
_BUILT = (
    "record",
    "handout",
    "solutions",
    "quiz",
    "latex",
    "lms",
    "site",
    "key.csv",
    "papers.csv",
    RESPONSES,
    "questions.json",
    "proof.pdf",
    "print.pdf",
    "print-[0-9]*.pdf",
)
# Common names that version 0.1 left alone. They are a build's only if its record has their format.
_BY_FORMAT = {"latex": "latex", "proof": "proof.pdf"}
_RESPONSES = ("responses*", "grades*", GRADED)
_SPARED = "spared"
_LOCK = ".quizgen-lock"
_STAGING = ".quizgen-new"
_REPLACED = ".quizgen-old"


def unused_name(stem: str, suffix: str = "") -> Path:
    """A new folder under output/, or a new empty file if `suffix` is given. Making it reserves the name."""
    Path("output").mkdir(exist_ok=True)
    for number in count(1):
        path = Path("output", f"{stem}{'' if number == 1 else f'-{number}'}{suffix}")
        with suppress(FileExistsError):
            path.touch(exist_ok=False) if suffix else path.mkdir()
            break
    return path


def is_unfilled(path: Path) -> bool:
    """Whether this is a build's blank response file, byte for byte."""
    if path.name != RESPONSES:
        return False
    try:
        return path.read_bytes() == blank_responses(Record.open(path.parent))
    except QuizgenError:
        return False


@attrs.frozen
class Staging:
    """New files gather in a hidden subfolder until `replace` or `merge` moves them into place."""

    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / _STAGING

    @property
    def scratch(self) -> Path:
        """For files that are needed on the way only."""
        (self.folder / swap.SCRATCH).mkdir(exist_ok=True)
        return self.folder / swap.SCRATCH

    def write(self, files: Iterable[File]) -> None:
        save(self.root, files)

    def check_room_for(self, formats: Iterable[str]) -> None:
        needed = [_BY_FORMAT.get(each) for each in formats]
        if clash := [name for name in self._foreign() if name in needed]:
            raise QuizgenError(f"{self.folder / clash[0]} is in the way and is not part of a build. Rename it.")

    def _foreign(self) -> list[str]:
        present = {format_name: name for format_name, name in _BY_FORMAT.items() if _matching(self.folder, [name])}
        with suppress(QuizgenError):
            written = Record.open(self.folder).index.formats if present else ()
            return [name for format_name, name in present.items() if format_name not in written]
        return list(present.values())

    def check_replaceable(self, force: bool) -> None:
        if not (self.folder / "record").exists():
            if clash := _built_entries(self.folder, self._foreign()):
                raise QuizgenError(f"{clash[0]} is in the way and is not part of a build. {_elsewhere()}")
        elif responses := [path for path in _matching(self.folder, _RESPONSES) if not is_unfilled(path)]:
            raise QuizgenError(
                f"{self.folder} holds {responses[0].name}, so its exam is never replaced. {_elsewhere()}"
            )
        elif not force:
            fix = phrased("Choose another folder with -o, or replace it with --force.", studio="Choose another name.")
            raise QuizgenError(f"{self.folder} already holds an exam. {fix}")

    def replace(self) -> None:
        """The record leaves first and arrives last, so its presence tells `_recover` which way to go."""
        old = self.folder / _REPLACED
        foreign = self._foreign()
        old.mkdir()
        (old / _SPARED).write_text(" ".join(foreign), encoding="utf-8")
        for entry in _built_entries(self.folder, foreign):
            swap.move_aside(entry, old / entry.name)
        (old / "all-moved").touch()
        for entry in reversed(_matching(self.root, _BUILT)):
            entry.rename(self.folder / entry.name)

    def merge(self, obsolete: Iterable[Path] = ()) -> None:
        """Add the new files to the folder's own, and remove the `obsolete`."""
        swap.swap_in(self.folder, self.root, obsolete)


@contextmanager
def staging(folder: Path | None, stem: str = "exam", advice: str = "") -> Iterator[Staging]:
    """Lock `folder`, or a new one under output/, and clear up after any run that was killed in it.

    `advice` is for a folder that cannot be written to.
    """
    made = folder is None or not folder.exists()
    try:
        folder = folder or unused_name(f"{stem}-{date.today()}")
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            try:
                _recover(folder)
                yield Staging(folder)
            finally:
                _recover(folder)
    except Timeout:
        raise QuizgenError(f"Another quizgen is writing to {folder}. Wait for it to finish.") from None
    except OSError as error:
        advice = advice or _elsewhere()
        raise QuizgenError(f"Cannot write to {folder or 'output'}: {error.strerror or error}. {advice}") from error
    finally:
        if folder:
            with suppress(OSError):
                if made and [entry.name for entry in folder.iterdir()] in ([], [_LOCK]):
                    shutil.rmtree(folder)


@contextmanager
def changing(folder: Path) -> Iterator[tuple[Staging, Record]]:
    """Lock the folder of an exam that is already built. Its record is read once any killed run is cleared up."""
    if not (swap.is_unsettled(folder) or (folder / _REPLACED).exists() or (folder / INDEX).is_file()):
        Record.open(folder)  # says what is wrong, before a lock file is put into some other folder
    advice = "Close its files in other programs, and check its permissions and the free space."
    with staging(folder, advice=advice) as stage:
        yield stage, Record.open(folder)


def _elsewhere() -> str:
    return phrased(
        "Choose another folder with -o.", studio="Check the folder and the free space, or choose another name."
    )


def _recover(folder: Path) -> None:
    swap.settle(folder)
    old = folder / _REPLACED
    if old.exists() and not (folder / "record").exists():
        if (old / "all-moved").exists():
            spared = (old / _SPARED).read_text(encoding="utf-8").split() if (old / _SPARED).exists() else []
            for entry in _built_entries(folder, spared):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            (old / "all-moved").unlink()
        for entry in reversed(_matching(old, _BUILT)):
            entry.rename(folder / entry.name)
    for leftover in (old, folder / _STAGING):
        shutil.rmtree(leftover, ignore_errors=True)


def _built_entries(folder: Path, foreign: Container[str]) -> list[Path]:
    return _matching(folder, [pattern for pattern in _BUILT if pattern not in foreign])


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """Entries in the order of the patterns."""
    return [entry for pattern in patterns for entry in sorted(folder.iterdir()) if fnmatch(entry.name.lower(), pattern)]

"""The latest edits, kept in a hidden folder so that Undo outlives a restart. Deleting it loses nothing else."""

from contextlib import suppress
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.model.record import read_stored
from quizgen.model.serial import to_json

FOLDER = ".quizgen-undo"
_MOST_KEPT = 20


@attrs.frozen
class Edit:
    """By each file's name in the studio's folder, what it held `before` and the revision in which it was `left`."""

    description: str
    before: dict[str, bytes | None]
    left: dict[str, str]


@attrs.frozen
class Journal:
    """It always holds an unbroken run of the latest steps. No action fails because it cannot be written."""

    root: Path

    def newest_first(self) -> list[Edit]:
        """Up to the first that is damaged or names a file outside the folder."""
        edits = []
        with suppress(QuizgenError, OSError, ValueError, AttributeError):
            for path in reversed(self._files()):
                edit = read_stored(path, Edit)
                if edit.before.keys() != edit.left.keys() or not all(map(self._is_inside, edit.before)):
                    break
                edits.append(edit)
        return edits

    def keep(self, edit: Edit) -> None:
        if not self._is_inside(FOLDER):
            return
        folder = self.root / FOLDER
        try:
            folder.mkdir(exist_ok=True)
            with suppress(FileExistsError), (folder / ".gitignore").open("xb") as file:
                file.write(b"*\n")
            earlier = self._files()
            number = int(earlier[-1].stem) + 1 if earlier else 1
            (folder / f"{number:09}.json").write_bytes(to_json(edit))
        except OSError:
            self.clear()
        else:
            _remove(earlier[: 1 - _MOST_KEPT])

    def drop_newest(self) -> None:
        _remove(self._files()[-1:])

    def clear(self) -> None:
        _remove(self._files())

    def _files(self) -> list[Path]:
        return sorted(self.root.glob(f"{FOLDER}/{'[0-9]' * 9}.json")) if self._is_inside(FOLDER) else []

    def _is_inside(self, name: str) -> bool:
        return (self.root / name).resolve().is_relative_to(self.root)


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()

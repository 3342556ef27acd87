"""Undo. It holds what files were before and after each action, and never takes back somebody else's change."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from threading import RLock
from typing import TypeVar

import attrs

from quizgen.exam.saving import save_whole
from quizgen.studio.journal import Edit, Journal
from quizgen.studio.problems import Conflict

T = TypeVar("T")

_MOST_STEPS = 200

Contents = Mapping[Path, bytes | None]
# Brings up to date what was made from the files, such as grades.
Sequel = Callable[[], None] | None

# During an action, what each of its files holds unless someone else has saved it meanwhile.
_expected: ContextVar[dict[Path, bytes | None]] = ContextVar("expected")


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def revision_of(path: Path) -> str:
    """Changes with the file's content."""
    return _revision(content_of(path))


def _revision(content: bytes | None) -> str:
    return "none" if content is None else hashlib.sha256(content).hexdigest()[:16]


def write(path: Path, content: bytes | None) -> None:
    write_all({path: content})


def write_all(contents: Contents) -> None:
    """All of it or nothing. None removes a file. An action may be slow, so its files are checked again here."""
    expected = _expected.get({})
    watched = [path for path in contents if path in expected]
    for path in watched:
        if content_of(path) != expected[path]:
            raise Conflict(
                f"{path.name} was changed in another program while this was being saved. "
                "Your change was not saved. The page now shows the file as it is."
            )
    save_whole({path: content for path, content in contents.items() if content is not None})
    for path, content in contents.items():
        if content is None:
            path.unlink(missing_ok=True)
    expected.update({path: contents[path] for path in watched})


@attrs.frozen
class Step:
    """`undo` raises `Conflict` if the action can no longer be taken back. It leads to `shown_at`, if there is one."""

    description: str
    undo: Callable[[], None]
    shown_at: str = ""


@attrs.frozen
class History:
    """Actions take the `lock`, so that two tabs cannot interleave theirs. `root` is the studio's folder."""

    root: Path
    lock: RLock = attrs.field(factory=RLock)
    _steps: deque[Step] = attrs.field(factory=lambda: deque(maxlen=_MOST_STEPS))

    @classmethod
    def resumed(cls, root: Path) -> "History":
        """With the edits of the studio's last run, back to the first whose files have changed since."""
        history = cls(root)
        revisions: dict[Path, str] = {}  # as undoing the later edits would leave them
        for edit in Journal(root).newest_first():
            left = {root / name: revision for name, revision in edit.left.items()}
            if any((revisions.get(path) or revision_of(path)) != left[path] for path in left):
                break
            before = {root / name: content for name, content in edit.before.items()}
            history._steps.appendleft(Step(edit.description, partial(_take_back, before, left, None)))
            revisions |= {path: _revision(content) for path, content in before.items()}
        return history

    @property
    def latest(self) -> Step | None:
        return self._steps[-1] if self._steps else None

    def add(self, step: Step) -> None:
        """One that is more than an edit, such as a build. After a restart, Undo reaches back no further than it."""
        with self.lock:
            self._steps.append(step)
            Journal(self.root).clear()

    @contextmanager
    def action(
        self, description: str, paths: Iterable[Path], after_undo: Sequel = None, shown_at: str = ""
    ) -> Iterator[None]:
        """Whatever `write` does to these files inside becomes one step. If it fails, they are put back."""
        with self.lock:
            before = {path: content_of(path) for path in paths}
            after = dict(before)
            token = _expected.set(after)
            try:
                yield
            except BaseException:
                changed = _changed(before, after)
                write_all({path: content for path, content in changed.items() if content_of(path) == after[path]})
                raise
            finally:
                _expected.reset(token)
            if changed := _changed(before, after):
                left = {path: _revision(after[path]) for path in changed}
                self._steps.append(Step(description, partial(_take_back, changed, left, after_undo), shown_at))
                Journal(self.root).keep(Edit(description, self._by_name(changed), self._by_name(left)))

    def undo(self, description: str) -> Step:
        """`description` is what the page offered to undo."""
        with self.lock:
            if self.latest is None or self.latest.description != description:
                raise Conflict("Something else was done since, perhaps in another tab. Nothing was undone.")
            self.latest.undo()
            Journal(self.root).drop_newest()
            return self._steps.pop()

    def _by_name(self, by_path: Mapping[Path, T]) -> dict[str, T]:
        return {path.relative_to(self.root).as_posix(): value for path, value in by_path.items()}


def check_undoable(left: Mapping[Path, str]) -> None:
    """`left` has the revisions in which a step left its files."""
    for path, revision in left.items():
        if revision_of(path) != revision:
            raise Conflict(f"{path.name} was changed outside the studio since then, so nothing was undone.")


def _changed(before: Contents, after: Contents) -> Contents:
    return {path: content for path, content in before.items() if after[path] != content}


def _take_back(before: Contents, after: Mapping[Path, str], sequel: Sequel) -> None:
    check_undoable(after)
    write_all(before)
    if sequel:
        sequel()

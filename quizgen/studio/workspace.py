"""The folder that the studio works in. Its plain files are the only store."""

from collections.abc import Iterable
from pathlib import Path

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.model.record import INDEX
from quizgen.studio.history import History, revision_of
from quizgen.studio.jobs import Jobs
from quizgen.studio.problems import Conflict

EXAM_FILE = "exam.toml"


def _resolved(path: Path) -> Path:
    return path.resolve()


@attrs.frozen
class Workspace:
    root: Path = attrs.field(converter=_resolved)
    history: History = attrs.Factory(lambda self: History.resumed(self.root), takes_self=True)
    jobs: Jobs = attrs.field(factory=Jobs)

    @property
    def exam_file(self) -> Path:
        return self.inside(EXAM_FILE)

    def inside(self, name: str | Path) -> Path:
        """Every path goes through here. A link that leads out of the folder is refused too."""
        try:
            path = (self.root / name).resolve()
        except (ValueError, OSError, RuntimeError) as error:
            raise QuizgenError(f"{str(name)[:80]!r} is no file name.") from error
        if not path.is_relative_to(self.root):
            raise QuizgenError(f"{str(name)[:80]} lies outside the studio's folder. Copy it into {self.root}.")
        return path

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def builds(self) -> list[Path]:
        """The folders that `quizgen build` has written here, the newest first."""
        indices = [path for depth in ("", "*/", "*/*/") for path in self.root.glob(depth + INDEX)]
        visible = [path for path in indices if not any(part.startswith(".") for part in Path(self.name_of(path)).parts)]
        own = [path for path in visible if path.resolve().is_relative_to(self.root)]
        return [path.parent.parent for path in sorted(own, key=lambda path: -path.stat().st_mtime)]

    def revisions(self, paths: Iterable[Path]) -> dict[str, str]:
        return {self.name_of(path): revision_of(path) for path in paths}

    def check_unchanged(self, seen: dict[str, str]) -> None:
        """`seen` has the revisions of the files that a page showed."""
        for name, revision in seen.items():
            if revision_of(self.inside(name)) != revision:
                raise Conflict(
                    f"{name} has changed since this page showed it, in another tab or program. "
                    "Your change was not saved. The page now shows the file as it is."
                )


def workspace() -> Workspace:
    """That of the request being answered."""
    current: Workspace = flask.current_app.extensions["workspace"]
    return current


def chosen_build() -> Path | None:
    """The one that the address names, or else the newest."""
    builds = workspace().builds()
    name = flask.request.args.get("build")
    if name is None:
        return next(iter(builds), None)
    if (folder := workspace().inside(name)) not in builds:
        flask.abort(404, f"There is no built exam called {name[:80]!r} any more.")
    return folder

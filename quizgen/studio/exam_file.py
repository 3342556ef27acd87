"""Read and edit exam.toml. No change is saved unless the loader of `quizgen build` accepts it.

with editing("Large print for Ada", {("large_print",): "students"}) as file:
    file.set(("large_print",), ["004217"])
"""

import codecs
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import get_ident
from typing import Any

import attrs
import flask

from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.exam import limits, notices
from quizgen.exam.file.source import Place, Source, SourceError
from quizgen.exam.plan import Plan, fresh_seed
from quizgen.studio import history
from quizgen.studio.confinement import confined_plan
from quizgen.studio.exam_tables import placed_tables
from quizgen.studio.pages import changing, seen
from quizgen.studio.phrasing import sentence, without_paths
from quizgen.studio.problems import FieldError
from quizgen.studio.toml_text import TomlText
from quizgen.studio.workspace import workspace

_BLANK = """format = 1

# Keep the seed from students: with it and this file, anyone can work out every paper.
seed = {seed}
"""
# An exam without a question cannot be built, but its settings can be checked.
_STAND_IN = {"text": "?", "kind": "open"}


@attrs.frozen
class _Draft(Source):
    """An exam file that need not be on the disk. Its notes are kept for the page."""

    data: dict[str, Any]
    notes: list[tuple[Place, str]] = attrs.field(factory=list)

    def parse(self) -> dict[str, Any]:
        return self.data if has_questions(self.data) else self.data | {"question": [_STAND_IN]}

    def note(self, place: Place, message: str) -> None:
        self.notes.append((place, message))


@attrs.frozen(eq=False)
class Loaded:
    """`data` is the file as written. `stamps` tell whether the other files that it names have changed."""

    text: str
    data: dict[str, Any]
    plan: Plan
    notes: list[tuple[Place, str]]
    stamps: dict[Path, tuple[int, int] | None]

    @property
    def is_fresh(self) -> bool:
        return all(_stamp(path) == stamp for path, stamp in self.stamps.items())


def has_questions(data: Mapping[str, Any]) -> bool:
    return bool(data.get("question") or data.get("section"))


def current_text() -> str:
    """That of a blank exam, if the folder has no exam file yet."""
    path = workspace().exam_file
    seen([path])
    return Source.read(path).text if path.exists() else _BLANK.format(seed=fresh_seed())


def current() -> Loaded:
    """Raises if the file has a mistake. It takes `engine_lock`."""
    return _load_text(current_text())


def parsed(text: str) -> dict[str, Any]:
    return Source(workspace().exam_file, text).parse()


def load(data: dict[str, Any], text: str = "") -> Loaded:
    """An exam that has these keys. It takes `engine_lock`."""
    draft = _Draft(workspace().exam_file, text, data)
    used: list[Path] = []
    with engine_lock, _warnings_added_to(draft.notes):
        plan = confined_plan(workspace(), draft, used)
    if not has_questions(data):
        plan = attrs.evolve(plan, exam=attrs.evolve(plan.exam, slots=()))
    return Loaded(text, data, plan, draft.notes, {path: _stamp(path) for path in used})


@contextmanager
def editing(description: str, fields: Mapping[Place, str] | None = None, *others: Path) -> Iterator[TomlText]:
    """One action, which can be undone. `others` are further files that it writes.

    A mistake at or within one of the places in `fields` is shown at the form's field of that name.
    """
    with changing(description, workspace().exam_file, *others):
        text = current_text()
        try:
            _load_text(text)
        except QuizgenError as error:
            raise QuizgenError(f"Nothing was saved, since the exam has a mistake. {sentence(error)}") from error
        file = TomlText(text)
        yield file
        with blaming(fields or {}, file.get(())):
            _load_text(file.text)
        save(file.text)


def save(text: str) -> None:
    path = workspace().exam_file
    content = text.encode()
    if (history.content_of(path) or b"").startswith(codecs.BOM_UTF8):
        content = codecs.BOM_UTF8 + content
    if len(content) > limits.MAX_EXAM_FILE_MB * 1e6:
        raise QuizgenError(f"The exam would be over the limit of {limits.MAX_EXAM_FILE_MB} MB. Shorten its texts.")
    history.write(path, content)


@contextmanager
def blaming(fields: Mapping[Place, str], data: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Put the loader's complaint to the field of the nearest place, without the line of a file that was not saved.

    With the exam's `data`, a complaint about an entry that has no field on the form says which question that is.
    """
    try:
        yield
    except SourceError as error:
        places = (error.place[:depth] for depth in range(len(error.place), 0, -1))
        nearest = next((place for place in places if place in fields), ())
        message = sentence(error.problem)
        if not nearest and data and (number := _question_number(data, error.place)):
            message = f"That does not go with question {number}. {message}"
        raise FieldError(fields.get(nearest, ""), message) from error
    except FieldError:
        raise
    except QuizgenError as error:
        raise FieldError(fields.get((), ""), without_paths(error)) from error


def _question_number(data: Mapping[str, Any], place: Place) -> int:
    """That of the entry at or above this place, or 0."""
    for entry in placed_tables(data):
        if place[: len(entry.place)] == entry.place:
            return entry.numbers.start
    return 0


def _load_text(text: str) -> Loaded:
    """The last result is kept, since each action is followed by a page and by its previews."""
    latest: Loaded | None = flask.current_app.extensions.get("loaded exam")
    if latest is None or latest.text != text or not latest.is_fresh:
        latest = load(parsed(text), text)
        flask.current_app.extensions["loaded exam"] = latest
    return latest


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def _warnings_added_to(notes: list[tuple[Place, str]]) -> Iterator[None]:
    thread = get_ident()

    def is_passed_on(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(((), record.getMessage()))
        return record.thread != thread

    notices.log.addFilter(is_passed_on)
    try:
        yield
    finally:
        notices.log.removeFilter(is_passed_on)

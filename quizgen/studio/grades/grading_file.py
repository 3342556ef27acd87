"""Edit grading.toml. No ruling is saved unless `quizgen grade` would accept it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from quizgen.exam.file.source import Source, SourceError
from quizgen.exam.file.tables import validated
from quizgen.grading.rulings import schema
from quizgen.studio.grades.running import grade_again
from quizgen.studio.grades.standing import Standing
from quizgen.studio.grading_toml import edited
from quizgen.studio.pages import changing
from quizgen.studio.phrasing import sentence
from quizgen.studio.problems import FieldError
from quizgen.studio.toml_text import TomlText
from quizgen.studio.workspace import workspace


def as_written(folder: Path) -> schema.File:
    """Its entries, which need not fit the exam. Raises if the file is not even of the right form."""
    path = folder / schema.NAME
    return validated(Source.read(path), schema.File, schema.FORMAT) if path.exists() else schema.File()


@contextmanager
def ruling(
    description: str, standing: Standing, fields: Mapping[str, str] | None = None, only_removes: bool = False
) -> Iterator[TomlText]:
    """One action, after which, and after whose undoing, everyone is graded again.

    A mistake at a key is shown at the form's field of that name, or at the one that `fields` gives for it.
    """
    folder = standing.folder
    path = workspace().inside(folder / schema.NAME)
    with workspace().history.lock:
        workspace().jobs.refuse_while_busy()
        was_outdated = bool(standing.outdated_by)
        with changing(description, path, after_undo=lambda: grade_again(folder, f"Undo: {description}")):
            # Removing is the way past an entry that does not fit. Otherwise the form would be blamed for it.
            _ = as_written(folder) if only_removes else standing.marker
            with edited(path) as text:
                yield text
            if not only_removes:
                _check(standing, fields or {})
        grade_again(folder, description, was_outdated)


def _check(standing: Standing, fields: Mapping[str, str]) -> None:
    try:
        _ = standing.marker
    except SourceError as error:
        key = next((step for step in reversed(error.place) if isinstance(step, str)), "")
        raise FieldError(fields.get(key, key), sentence(error.problem)) from error

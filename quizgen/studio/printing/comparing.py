"""Has the exam changed since it was built?"""

from pathlib import Path

import flask

from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.exam.file.loading import load_plan
from quizgen.exam.late_papers import is_same_exam
from quizgen.model.record import INDEX, Record
from quizgen.studio import exam_file
from quizgen.studio.history import revision_of
from quizgen.studio.workspace import workspace


def is_as_built(folder: Path, record: Record) -> bool:
    """Whether the exam file still asks what the record does, by the test that adding papers applies."""
    try:
        # It also checks that the file names nothing outside the folder, and is the same object until that changes.
        loaded = exam_file.current()
        state = loaded, revision_of(folder / INDEX)
        known: dict[Path, tuple[object, bool]] = flask.current_app.extensions.setdefault("compared builds", {})
        compared_in, is_same = known.get(folder, (None, False))
        if compared_in != state:
            is_same = _compare(record)
            known[folder] = state, is_same
    except QuizgenError:
        return False
    return is_same


def _compare(record: Record) -> bool:
    recorded = [slot.type for slot in record.exam.slots]
    with engine_lock:
        plan = load_plan(workspace().exam_file, None, record.exam.seed, (), recorded)
    return is_same_exam(plan.exam, record.exam)

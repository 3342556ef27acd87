"""Grade, as a job. The grades are saved first, and can be used while the feedback is being written."""

from pathlib import Path

import attrs

from quizgen.exam.workers import Progress, Workers
from quizgen.grading.grade import grade_exam
from quizgen.studio.grades.standing import Standing
from quizgen.studio.jobs import Job
from quizgen.studio.outputs import address
from quizgen.studio.workspace import workspace
from quizgen.writers.tables import RESPONSES

_GRADES_ARE_SAVED = "Starting on the feedback"


@attrs.define(kw_only=True)
class GradingJob(Job):
    """`cause` is what was done just before. The history's changes from `first_change` on are its effect."""

    folder: Path
    cause: str
    first_change: int

    @property
    def has_graded(self) -> bool:
        return self.gives_way or self.state == "done"

    def advance(self, activity: str, done: int, total: int) -> None:
        super().advance(activity, done, total)
        if activity == _GRADES_ARE_SAVED:
            self.title = "The grades are ready"
            self.gives_way = True


def start_grading(folder: Path, cause: str = "", replace: bool = False) -> None:
    workspace().jobs.make_way()
    first_change = len(Standing(folder).history.changes)
    job = GradingJob("Grading", address("grades.index", folder), folder=folder, cause=cause, first_change=first_change)
    workspace().jobs.start(job, _grade, folder, replace)


def grade_again(folder: Path, cause: str, was_outdated: bool = False) -> None:
    """After a ruling or its undoing. Before the first grading there is nothing to bring up to date."""
    workspace().jobs.make_way()
    ledger = Standing(folder).ledger
    if ledger is None:
        return
    if cause and (was_outdated or ledger.outdated_by(folder, RESPONSES)):
        cause += ", together with other changes since the last grading"
    start_grading(folder, cause)


def latest_grading(folder: Path) -> GradingJob | None:
    job = workspace().jobs.latest
    return job if isinstance(job, GradingJob) and job.folder == folder else None


def _grade(folder: Path, replace: bool, progress: Progress) -> None:
    """Runs in the job's process."""
    progress("Working out the points", 0, 1)
    grade_exam(folder, None, Workers(None, progress), replace, puts_off_feedback=True)
    if Standing(folder).missing_feedback:
        progress(_GRADES_ARE_SAVED, 0, 0)
        grade_exam(folder, None, Workers(None, progress))

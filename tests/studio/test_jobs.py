"""Long work in a process of its own: how it went, how long it will take, and cancelling it."""

import os
import time
from itertools import count

import pytest
from instructors import get, post
from joblib.externals.loky import get_reusable_executor

import quizgen as qg
from quizgen.exam.folder import staging
from quizgen.exam.notices import log
from quizgen.studio.jobs import Job, Jobs
from quizgen.studio.pace import Pace, in_words


def work(outcome, progress):
    progress("Counting", 1, 2)
    log.info("Noted")
    if outcome == "error":
        raise qg.QuizgenError("It cannot be done.")
    if outcome == "death":
        os._exit(1)
    return outcome


@pytest.mark.parametrize(
    ("outcome", "state", "error"), [("fine", "done", ""), ("error", "failed", "It can"), ("death", "failed", "It sto")]
)
def test_a_job_reports_how_it_went(outcome, state, error):
    jobs, job, results = Jobs(), Job("Work", "/"), []
    jobs.start(job, work, outcome, then=lambda done: results.append(done.result))
    with pytest.raises(qg.QuizgenError, match="still running"):
        jobs.start(Job("More", "/"), work, outcome)
    jobs.wait()
    assert (job.state, job.error[:6], job.notices, job.done) == (state, error, ["Noted"], 1)
    assert results == ([] if error else ["fine"])


def work_without_end(folder, progress):
    """With a file half made, and one of joblib's workers at hand."""
    with staging(folder) as stage:
        stage.write([("half.pdf", b"half")])
        log.info(get_reusable_executor(1, timeout=3600).submit(os.getpid).result())
        for done in count():
            progress("Counting", done, 10**9)
            time.sleep(0.02)


def test_a_cancelled_job_leaves_no_file_and_no_worker(app, folder):
    jobs = app.extensions["workspace"].jobs
    job = Job("Work", "/")
    jobs.start(job, work_without_end, folder / "build", then=lambda _: pytest.fail("It counts as done."))
    try:
        while job.is_running and not job.done:
            time.sleep(0.02)
        assert get(app, "status", headers={"X-Revisions": "{}"}).json["job"]["words"].startswith("Counting: ")
        assert post(app, "cancel", {"title": "Earlier work"}).status_code == 409
        assert post(app, "cancel", {"title": "Work"}).status_code == 200
        assert job.is_cancelling
    finally:
        jobs.cancel()
        jobs.wait()
    assert (job.state, list(folder.iterdir())) == ("cancelled", [])
    with pytest.raises(OSError):
        os.kill(int(job.notices[0]), 0)


def test_the_time_left_leaves_out_the_start_of_the_workers():
    pace = Pace()
    pace.note(0, now=100)
    pace.note(1, now=130)
    pace.note(2, now=131)
    assert pace.seconds_until(100) is None
    pace.note(3, now=134)
    assert in_words(pace.seconds_until(100)) == "about 3 minutes"
    assert in_words(pace.seconds_until(10)) == "about 20 seconds"
    pace.note(0, now=200)
    assert pace.seconds_until(100) is None

import os

import joblib

from quizgen.exam.workers import Workers


def processes_used(questions):
    return set(Workers().map("Trying", os.getpid, [()] * 4, questions))


def test_workers_start_only_for_work_that_repays_them(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    assert processes_used(questions=100) == {os.getpid()}
    assert os.getpid() not in processes_used(questions=1000)

import attrs
import pytest
from support import QUICK_TYPE, exam_of

import quizgen as qg
from quizgen.model.exam import LmsQuiz
from quizgen.writers.lms.settings import time_limit, unread_duration

ENTRY = f'[[question]]\ntype = "{QUICK_TYPE}"\n'


def lasting(duration, **lms):
    return attrs.evolve(exam_of(duration=duration)[0], lms=LmsQuiz(**lms))


@pytest.mark.parametrize(
    "duration",
    ["90 minutes", "90min", "90 Minuten", "1.5 hours", "1,5 h", "1h30", "1 h 30 min", "1 hour and 30 minutes"],
)
def test_a_plain_duration_is_the_time_limit(duration):
    assert time_limit(lasting(duration)) == 90
    assert not unread_duration(lasting(duration))


@pytest.mark.parametrize("duration", ["2", "9:00-11:00", "2 hours, plus 10 minutes to read", "two hours", "2 days"])
def test_any_other_duration_is_not_guessed_at(duration):
    assert time_limit(lasting(duration)) == 0
    assert repr(duration) in unread_duration(lasting(duration))


def test_a_stated_limit_wins_and_practice_has_none_unless_stated():
    assert time_limit(lasting("2 hours", time_limit=0)) == 0
    assert time_limit(lasting("2 hours", mode="practice")) == 0
    assert time_limit(lasting("a while", mode="practice", time_limit=10)) == 10
    assert not unread_duration(lasting("a while", time_limit=0))


@pytest.mark.parametrize(("formats", "warns"), [("moodle-quiz", True), ("canvas", True), ("json", False)])
def test_a_build_warns_when_a_quiz_loses_its_time_limit(tmp_path, caplog, formats, warns):
    (tmp_path / "exam.toml").write_text(f'duration = "all morning"\n{ENTRY}')
    qg.build(tmp_path / "exam.toml", formats=formats, output=tmp_path / "out")
    assert ("no time limit" in caplog.text) == warns


@pytest.mark.parametrize("line", ['mode = "test"', "time_limit = -1", 'time_limit = "1 hour"', "attempts = 2"])
def test_a_mistake_under_lms_is_reported_with_its_line(tmp_path, line):
    (tmp_path / "exam.toml").write_text(f"[lms]\n{line}\n{ENTRY}")
    with pytest.raises(qg.QuizgenError, match="line 2"):
        qg.build(tmp_path / "exam.toml", formats="moodle-quiz", output=tmp_path / "out")

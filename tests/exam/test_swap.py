"""A swap that stops at any step leaves all of the old files or all of the new."""

import itertools
from contextlib import suppress
from pathlib import Path

import pytest
from support import QUICK_TYPE, contents

import quizgen as qg
from quizgen.exam import swap
from quizgen.exam.folder import Staging, staging
from quizgen.writers.files import save

OLD = {"a.csv": b"old", "sub/b.pdf": b"old", "sub/obsolete.pdf": b"old", "mine.txt": b"mine"}
STAGED = {"a.csv": b"new", "sub/b.pdf": b"new", "other/c.pdf": b"new"}
NEW = STAGED | {"mine.txt": b"mine"}


class Killed(BaseException):
    pass


def swap_with_faults(folder, monkeypatch, fault):
    """`fault` is given the number of each rename before it happens."""
    save(folder, OLD.items())
    numbers = itertools.count(1)
    rename = Path.rename

    def unreliable(path, target):
        fault(next(numbers))
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", unreliable)
        with staging(folder) as stage:
            stage.write(STAGED.items())
            stage.merge([folder / "sub/obsolete.pdf"])


@pytest.mark.parametrize("step", range(1, 11))
def test_a_failure_at_any_step_changes_nothing(tmp_path, monkeypatch, step):
    def fail_once(number):
        if number == step:
            raise OSError(28, "No space left on device")

    with pytest.raises(qg.QuizgenError, match="No space left"):
        swap_with_faults(tmp_path, monkeypatch, fail_once)
    assert contents(tmp_path) == OLD


@pytest.mark.parametrize("step", range(1, 14))
def test_the_next_run_settles_a_kill_at_any_step(tmp_path, monkeypatch, step):
    def die(number):
        if number >= step:  # so that no clearing up gets through either
            raise Killed

    with suppress(Killed):
        swap_with_faults(tmp_path, monkeypatch, die)
    with staging(tmp_path):
        assert contents(tmp_path) == (OLD if step <= 7 else NEW)


def test_a_file_saved_since_the_kill_is_not_written_over(tmp_path):
    save(tmp_path, [(".quizgen-aside/responses.csv", b"before"), ("responses.csv", b"since")])
    swap.settle(tmp_path)
    assert contents(tmp_path) == {"responses.csv": b"since", "responses-recovered.csv": b"before"}


@pytest.mark.parametrize("command", ["export out -f json", "build --add --spares 1 -o out"])
@pytest.mark.parametrize("killed_in", ["merge", "replace"])
def test_an_exam_opens_although_the_kill_took_its_index(cli, tmp_path, command, killed_in):
    folder = qg.build(types=QUICK_TYPE, formats="json", output=tmp_path / "out")
    if killed_in == "merge":
        swap.move_aside(folder / "record/exam.json", folder / ".quizgen-aside/record/exam.json")
    else:
        with suppress(FileNotFoundError):
            Staging(folder).replace()
    cli(*command.split())
    assert (folder / "record/exam.json").exists()


def test_a_folder_is_not_deleted_to_make_room_for_a_file(tmp_path):
    save(tmp_path, [("a.csv/mine.txt", b"mine")])
    with pytest.raises(qg.QuizgenError, match=r"a\.csv is a folder"), staging(tmp_path) as stage:
        stage.write(STAGED.items())
        stage.merge()
    assert contents(tmp_path) == {"a.csv/mine.txt": b"mine"}

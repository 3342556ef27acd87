"""Whatever goes wrong, the message is clear and an earlier exam stays whole."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from support import QUICK_TYPE, contents

import quizgen as qg
from quizgen.exam import building
from quizgen.exam.folder import Staging


def build(folder, **changes):
    return qg.build(**{"types": [QUICK_TYPE, "svr.what-changed"], "seed": 4815162342108, "output": folder} | changes)


@pytest.fixture
def earlier(tmp_path):
    build(tmp_path, types=QUICK_TYPE)
    (tmp_path / "notes.txt").write_text("mine")
    return contents(tmp_path)


def test_without_force(tmp_path, earlier):
    with pytest.raises(qg.QuizgenError, match="--force"):
        build(tmp_path)
    assert contents(tmp_path) == earlier


def test_force_replaces_the_build_and_nothing_else(tmp_path, earlier):
    now = contents(build(tmp_path, force=True, formats="html"))
    assert set(now) & set(earlier) == {"notes.txt", "key.csv", "responses.csv", "record/exam.json"}
    assert now["key.csv"] != earlier["key.csv"]


def test_force_spares_an_exam_with_responses(tmp_path, earlier):
    (tmp_path / "responses.csv").write_text("student,version,1a\nZoe,ABCD-EFGH,3\n")
    with pytest.raises(qg.QuizgenError, match="never replaced"):
        build(tmp_path, force=True)


def test_files_that_quizgen_did_not_write_are_not_overwritten(tmp_path):
    (tmp_path / "print.pdf").write_text("mine")
    with pytest.raises(qg.QuizgenError, match="in the way"):
        build(tmp_path, force=True)


def test_an_interruption_while_drawing(tmp_path, earlier):
    def interrupt(activity, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, force=True, versions=3, progress=interrupt)
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("failing", [1, 2, 5, 8, 11, 13])
def test_a_failure_at_any_step_of_the_swap(tmp_path, earlier, monkeypatch, failing):
    calls, rename = iter(range(1, 100)), Path.rename

    def unreliable(path, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", unreliable)
    with pytest.raises(qg.QuizgenError, match="No space left"):
        build(tmp_path, types=QUICK_TYPE, seed=1, force=True)
    assert contents(tmp_path) == earlier


def test_a_run_killed_in_the_swap_is_undone_by_the_next(tmp_path, earlier):
    with pytest.raises(FileNotFoundError):
        Staging(tmp_path).replace()  # moves the old build aside, then finds no new one
    with pytest.raises(qg.QuizgenError, match="already holds an exam"):
        build(tmp_path)
    assert contents(tmp_path) == earlier


def test_a_failed_first_build_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.delattr(building, "draw_paper")
    with pytest.raises(NameError):
        build(tmp_path / "new")
    assert list(tmp_path.iterdir()) == []


def test_two_runs_in_one_folder(tmp_path, earlier):
    with FileLock(tmp_path / ".quizgen-lock"), pytest.raises(qg.QuizgenError, match="Another quizgen"):
        build(tmp_path, force=True)
    assert contents(tmp_path) == earlier


def test_a_damaged_or_newer_record_is_named(tmp_path, earlier):
    index = tmp_path / "record/exam.json"
    index.write_bytes(earlier["record/exam.json"][:50])
    with pytest.raises(qg.QuizgenError, match=r"exam\.json is missing or damaged"):
        qg.export(tmp_path, "html")
    index.write_text(json.dumps({"format": 99}))
    with pytest.raises(qg.QuizgenError, match="newer quizgen"):
        qg.export(tmp_path, "html")


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_build_that_is_stopped_from_outside(tmp_path, earlier, stop):
    if stop == "Ctrl-C" and os.name == "nt":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    flags = f"-m quizgen build -t {QUICK_TYPE} --versions 400 -f json -j 1 --force -o".split()
    launch = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": None if os.name == "nt" else heed_ctrl_c}
    with subprocess.Popen([sys.executable, *flags, tmp_path], **launch) as process:
        assert process.stderr.readline().startswith("Drawing papers")
        process.kill() if stop == "kill" else process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert "Traceback" not in said
    assert ("Aborted" in said) == (stop == "Ctrl-C")
    assert earlier.items() <= contents(tmp_path).items()
    qg.export(tmp_path, "html")
    assert contents(tmp_path) == earlier


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it


def test_a_dead_worker(tmp_path, earlier, tmp_path_factory):
    types = tmp_path_factory.mktemp("types")
    (types / "fatal.py").write_text(f"import os\nif os.getpid() != {os.getpid()}:\n    os._exit(1)\n")
    with pytest.raises(qg.QuizgenError, match="worker process died"):
        build(tmp_path, force=True, versions=2, jobs=2, type_folders=types)
    assert contents(tmp_path) == earlier


CHANGES = pytest.mark.parametrize("flags", [f"-t {QUICK_TYPE} --force", "--add"])


def refusal(flags, folder, *wrapper):
    command = [*wrapper, sys.executable, "-B", "-m", "quizgen", "build", *flags.split(), "-o", folder]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    return run.stderr


@CHANGES
@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_a_disk_that_fills_up_within_a_file(tmp_path, earlier, flags):
    said = refusal(flags, tmp_path, "prlimit", "--fsize=12000")
    assert said.startswith(f"Error: Cannot write to {tmp_path}: File too large.")
    assert contents(tmp_path) == earlier


@CHANGES
@pytest.mark.skipif(sys.platform != "linux", reason="it needs setpriv")
def test_a_read_only_folder(tmp_path, earlier, flags):
    heeding_permissions = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    tmp_path.chmod(0o555)
    said = refusal(flags, tmp_path, *heeding_permissions)
    tmp_path.chmod(0o755)
    assert said.startswith(f"Error: Cannot write to {tmp_path}: Permission denied.")
    assert contents(tmp_path) == earlier

"""What differs on Windows, imitated here."""

import os
import subprocess
import sys
from types import SimpleNamespace

import click.core
import pytest

from quizgen.cli import main


def test_a_quoted_pattern_is_not_expanded_into_file_names(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "svm.notes").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["quizgen", "list", "svm.*"])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == 0
    assert "svm.kernel-width" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["list"], ["init", "考试"]])
def test_output_that_is_redirected_under_cp1252_does_not_crash(tmp_path, arguments):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(
        [sys.executable, "-m", "quizgen", *arguments], capture_output=True, cwd=tmp_path, env=environment
    )
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"\\u" in run.stdout

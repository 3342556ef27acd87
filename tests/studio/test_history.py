"""Undo."""

import pytest

import quizgen as qg
from quizgen.studio.history import History, Step, write
from quizgen.studio.problems import Conflict


def test_steps_are_undone_in_turn_down_to_no_file(tmp_path):
    history, path = History(tmp_path), tmp_path / "exam.toml"
    for text in ("one", "two", "two"):
        with history.action(f"Write {text}", [path]):
            write(path, text.encode())
    history.undo("Write two")
    assert path.read_text() == "one"
    history.undo("Write one")
    assert not path.exists()


def test_undo_takes_back_neither_an_editors_change_nor_another_tabs(tmp_path):
    history, path = History(tmp_path), tmp_path / "exam.toml"
    with history.action("Mine", [path]):
        write(path, b"mine")
    with pytest.raises(Conflict, match="another tab"):
        history.undo("An earlier one")
    path.write_text("edited")
    with pytest.raises(Conflict, match="outside the studio"):
        history.undo("Mine")
    assert path.read_text() == "edited"


def test_an_editors_save_during_an_action_is_neither_overwritten_nor_undone(tmp_path):
    history, path, other = History(tmp_path), tmp_path / "exam.toml", tmp_path / "logo.png"
    with pytest.raises(Conflict, match="while this was being saved"), history.action("Slow", [path, other]):
        write(other, b"logo")
        path.write_text("edited")
        write(path, b"mine")
    assert (path.read_text(), other.exists(), history.latest) == ("edited", False, None)
    with history.action("Beside it", [path, other]):
        write(other, b"logo")
        path.write_text("edited again")
    history.undo("Beside it")
    assert (path.read_text(), other.exists()) == ("edited again", False)


def test_a_failed_action_leaves_nothing(tmp_path):
    history, path = History(tmp_path), tmp_path / "exam.toml"
    path.write_text("before")
    with pytest.raises(qg.QuizgenError), history.action("Fail", [path]):
        write(path, b"half")
        raise qg.QuizgenError("no")
    assert (path.read_text(), history.latest) == ("before", None)


def edit(history, path, text):
    with history.action(f"Write {text}", [path]):
        write(path, text.encode())


def test_undo_outlives_a_restart(tmp_path):
    path = tmp_path / "exam.toml"
    for text in ("one", "two", "three"):
        edit(History.resumed(tmp_path), path, text)
    History.resumed(tmp_path).undo("Write three")
    history = History.resumed(tmp_path)
    history.undo("Write two")
    assert path.read_text() == "one"
    history.undo("Write one")
    assert (path.exists(), History.resumed(tmp_path).latest) == (False, None)


@pytest.mark.parametrize("obstacle", ["an editor", "a build", "damage", "a name outside"])
def test_after_a_restart_undo_stops_at(tmp_path, obstacle):
    root = tmp_path / "course"
    history = History(root)
    edit(history, root / "exam.toml", "one")
    [kept] = root.glob(".quizgen-undo/*.json")
    if obstacle == "an editor":
        (root / "exam.toml").write_text("edited")
    elif obstacle == "a build":
        history.add(Step("Build", lambda: None))
    elif obstacle == "damage":
        kept.write_text("{")
    else:
        (tmp_path / "exam.toml").write_text("one")
        kept.write_text(kept.read_text().replace("exam.toml", "../exam.toml"))
    edit(history, root / "logo.png", "two")
    resumed = History.resumed(root)
    resumed.undo("Write two")
    assert resumed.latest is None

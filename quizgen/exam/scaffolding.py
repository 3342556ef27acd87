"""Starter files: an exam to edit, and a question type to edit."""

from importlib.resources import files
from pathlib import Path

from quizgen.engine import registry
from quizgen.engine.authoring import TYPE_ID
from quizgen.errors import QuizgenError, suggestion
from quizgen.exam.plan import fresh_seed
from quizgen.exam.saving import save_whole

_STARTERS = files("quizgen.exam") / "starters"
_EXAMPLE_ID = "tree.depth"


def ready_made() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _STARTERS.iterdir() if entry.name.endswith(".toml"))


def starter_text(starter: str) -> str:
    """With a fresh seed."""
    if starter.lower() not in ready_made():
        raise QuizgenError(f"There is no ready-made exam {starter!r}. {suggestion(starter, ready_made())}")
    text = (_STARTERS / f"{starter.lower()}.toml").read_text(encoding="utf-8")
    return text.replace("\nseed = 0\n", f"\nseed = {fresh_seed()}\n")


def write_exam_file(folder: Path, starter: str) -> Path:
    return _create(folder / "exam.toml", starter_text(starter))


def write_question_type(type_id: str, folder: Path) -> Path:
    if not TYPE_ID.fullmatch(type_id):
        raise QuizgenError(f"{type_id!r} is no type id. Write it like 'topic.short-name', in lower case.")
    existing = registry.load([folder] if folder.is_dir() else []).types.get(type_id)
    if existing and not existing.is_built_in:
        raise QuizgenError(f"{type_id} already exists, in {existing.file}. Choose another id.")
    text = (_STARTERS / "question_type.py.txt").read_text(encoding="utf-8")
    return _create(folder / f"{type_id.replace('.', '_').replace('-', '_')}.py", text.replace(_EXAMPLE_ID, type_id))


def _create(path: Path, text: str) -> Path:
    if path.exists():
        raise QuizgenError(f"{path} already exists. Rename it, or name another folder.")
    save_whole({path: text.encode()})
    return path

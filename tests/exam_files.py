"""Build an exam file that a test writes."""

import json

import quizgen as qg
from quizgen.model.record import Record


def build_text(folder, text, formats="json", **settings):
    (folder / "exam.toml").write_text(text, encoding="utf-8")
    settings = {"seed": 1, "output": folder / "out", "force": True} | settings
    return Record.open(qg.build(folder / "exam.toml", formats=formats, **settings))


def own_question(text, kind="open", **keys):
    """JSON's strings and lists are TOML's too."""
    keys = {"text": text, "kind": kind} | keys
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in keys.items()]
    return "\n".join(["[[question]]", *lines, ""])

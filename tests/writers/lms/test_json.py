import json

from export_support import ESSAY, export, with_figure
from support import EVERY_KIND, QUICK_TYPE, ROOT

import quizgen as qg
from quizgen.writers.lms.plain_json import write_json


def names_in(value):
    if isinstance(value, dict):
        return {*value, *(name for inner in value.values() for name in names_in(inner))}
    return {name for inner in value for name in names_in(inner)} if isinstance(value, list) else set()


def test_every_field_is_documented():
    document = json.loads(export(write_json, EVERY_KIND, ESSAY, with_figure())["questions.json"])
    assert [part["key"] for part in document["pools"][0]["variants"][0]["parts"]] == ["B", "AC", "CAB", "DA", "0.75"]
    manual = (ROOT / "docs/exports.md").read_text(encoding="utf-8")
    assert [name for name in names_in(document) if f"`{name}`" not in manual] == []


def test_each_entry_is_a_pool_of_versions_even_when_questions_are_shuffled(tmp_path):
    entry = f'[[question]]\ntype = "{QUICK_TYPE}"\n'
    (tmp_path / "exam.toml").write_text("shuffle_questions = true\n" + entry + entry + "same_for_all = true\n")
    folder = qg.build(tmp_path / "exam.toml", versions=6, seed=1, formats="json", output=tmp_path / "out")
    pools = json.loads((folder / "questions.json").read_bytes())["pools"]
    assert [len({variant["stem"] for variant in pool["variants"]}) for pool in pools] == [6, 1]


def test_a_solution_that_only_names_the_panels_does_so_in_words():
    question = qg.generate("tree.depth", seed=1, type_folders=[ROOT / "docs/examples/question_types"])
    [variant] = json.loads(export(write_json, question)["questions.json"])["pools"][0]["variants"]
    assert variant["solution_figure"] == variant["figure"]
    assert all(f"**{panel.label}**: {panel.note}" in variant["solution"] for panel in question.figure.panels)


def test_no_own_or_reworded_key_is_called_verified(tmp_path):
    own = '[[question]]\ntext = "Two?"\nkind = "numeric"\nanswer = 2\n'
    generated = f'[[question]]\ntype = "{QUICK_TYPE}"\n'
    (tmp_path / "exam.toml").write_text(own + generated)
    folder = qg.build(tmp_path / "exam.toml", seed=1, formats="json", output=tmp_path / "out")

    def bases():
        pools = json.loads((folder / "questions.json").read_bytes())["pools"]
        return [{part["basis"] for part in pool["variants"][0]["parts"]} for pool in pools]

    assert bases()[0] == {"instructor"}
    assert "verified" in bases()[1]
    # A record of the first release calls a reworded part verified.
    index = json.loads((folder / "record/exam.json").read_bytes())
    index["exam"]["slots"][1]["wording"]["stem"] = "Other words."
    (folder / "record/exam.json").write_text(json.dumps(index))
    qg.export(folder, "json")
    assert bases() == [{"instructor"}] * 2

import tomllib
from pathlib import Path

from composers import EXAM, data_in, set_control, text_of, tree_of
from instructors import get

from quizgen.engine import listing
from quizgen.errors import QuizgenError
from quizgen.studio.catalogue import examples
from quizgen.studio.composing import totals, words

FORMS = {
    summary["id"]: summary["options"]["ask"]["values"]
    for summary in listing.indexed_summaries(())
    if "ask" in summary["options"]
}
OWN_TYPE = """
from typing import Literal
import quizgen as qg

def solve(shown):
    return qg.Computed(shown["a"] * shown["b"])

@qg.question_type("mine.sums", title="Sums", stem="Take {{ a }} by {{ b }}.", solution="Count.", text_only=True)
def sums(draw: qg.Draw, *, ask: Literal["dbl", "sq"], unit: Literal["g", "kg"] = "g") -> qg.Draft:
    a = draw.pick(range(3, 90))
    prompt = {"dbl": "What is <b>twice</b> that", "sq": "What is its square"}[ask] + f", in {unit}?"
    b = 2 if ask == "dbl" else a
    answer = a * b
    slips = {"Adds one.": answer + 1, "Adds two.": answer + 2, "Adds three.": answer + 3}
    part = qg.numeric(prompt, answer, decimals=0, slips=slips, explain="Count.", check=solve)
    return qg.Draft([part], given={"a": a, "b": b})
"""


def test_every_form_has_a_name_of_its_own_and_an_example():
    named = tomllib.loads(Path(words.__file__).with_name("form_names.toml").read_text(encoding="utf-8"))
    assert [(type_id, form) for type_id in named for form in named[type_id] if form not in FORMS[type_id]] == []
    shipped = examples._shipped()
    for type_id, forms in FORMS.items():
        assert len({words.form(type_id, form) for form in forms}) == len(forms), type_id
        assert list(shipped[type_id]) == forms, "run docs/generate.py"
        assert all(example.asked and example.as_html() for example in shipped[type_id].values())


def test_both_pages_say_what_each_form_asks(app, folder):
    (folder / "exam.toml").write_text(EXAM)
    in_the_exam = text_of(get(app, "exam/"), "examples-ask")
    assert "Rank the models" in in_the_exam
    assert "Sort the models by" in in_the_exam
    assert text_of(get(app, "catalogue/evaluation.mse/preview"), "look-examples") == in_the_exam


def test_an_own_types_forms_and_options_are_explained_by_its_prompts(app, folder):
    (folder / "types").mkdir()
    (folder / "types/sums.py").write_text(OWN_TYPE)
    (folder / "exam.toml").write_text('type_folders = ["types"]\n[[question]]\ntype = "mine.sums"\n')
    page = get(app, "exam/")
    assert "Dbl What is <b>twice</b> that, in g? Sq What is its square, in g?" in text_of(page, "examples-ask")
    assert "in kg?" in text_of(page, "examples-unit")
    assert "its square" in text_of(get(app, "catalogue/mine.sums/preview"), "look-examples")


def test_parts_are_left_out_once_the_form_is_chosen(app, folder):
    (folder / "exam.toml").write_text(EXAM)
    assert "(b) The slope is kept" in get(app, "exam/").text
    assert "Drop fewer" in set_control(app, "exam/", "question.drop", ["a", "b"]).json["message"]
    set_control(app, "exam/", "question.drop", ["b"])
    assert data_in(folder)["question"][0]["drop"] == ["b"]
    assert tree_of(get(app, "exam/")).xpath("//input[@name='question.drop' and @checked]/@value") == ["b"]
    set_control(app, "exam/", "question.drop", [])
    assert (folder / "exam.toml").read_text() == EXAM
    set_control(app, "exam/", "question.options.ask", "null")
    assert "question.drop" not in get(app, "exam/").text


def test_the_settings_for_moodle_and_canvas(app, folder):
    (folder / "exam.toml").write_text(EXAM)
    set_control(app, "exam/settings", "lms.mode", '"practice"')
    set_control(app, "exam/settings", "lms.time_limit", "0")
    assert data_in(folder)["lms"] == {"mode": "practice", "time_limit": 0}
    assert set_control(app, "exam/settings", "lms.time_limit", "99999999").json["field"] == "lms.time_limit"
    set_control(app, "exam/settings", "lms.time_limit", "")
    assert data_in(folder)["lms"] == {"mode": "practice"}


def test_a_question_that_could_not_be_drawn_is_tried_again_after_a_change(app, folder, monkeypatch):
    def failing(*_):
        raise QuizgenError("two options read alike in this notation")

    (folder / "exam.toml").write_text(EXAM.replace("seed = 7", "seed = 7007"))
    with monkeypatch.context() as patch:
        patch.setattr(totals, "draw", failing)
        assert "cannot be drawn" in get(app, "exam/").text
    set_control(app, "exam/settings", "notation.preset", '"bishop"')
    assert "cannot be drawn" not in get(app, "exam/").text

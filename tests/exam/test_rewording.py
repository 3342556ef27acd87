"""An instructor's replaced wording must never give a wrong key in silence, nor pass for verified."""

import json
import shutil
import zipfile

import pytest
from exam_files import build_text
from support import ROOT, page_texts

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.exam.file.rewording import refuse_drawn_words
from quizgen.model.exam import Wording
from quizgen.model.labels import Labels

CAVEAT = Labels().reworded_key
WIDTH = '[[question]]\ntype = "svm.kernel-width"\n'
LARGEST = WIDTH + 'options = { ask = "largest" }\n'
TYPE_WITH_A_DRAWN_WORD = """
import quizgen as qg

@qg.question_type("own.extreme", title="Extreme", stem="Find the {{ end }} of {{ values | listing }}.", style="concept")
def extreme(draw):
    values = [int(value) for value in draw.rng.choice(90, 3, replace=False) + 2]
    end = draw.key(["largest", "smallest"])
    key = max(values) if end == "largest" else min(values)
    part = qg.numeric("Which is the {{ end }}?", key, decimals=0, slips={})
    return qg.Draft(parts=[part], given={"values": values, "end": end})

@extreme.verifier
def solve(shown):
    return qg.Computed(sorted(shown["values"])[-1 if "largest" in shown.parts[0].prompt else 0])
"""


def bases(record):
    return [part.basis for part in next(record.papers()).questions[0].parts]


def test_a_prompt_that_is_drawn_for_each_student_cannot_be_replaced(tmp_path):
    with pytest.raises(qg.QuizgenError, match=r"line 4.*part 2 is drawn for each student.*One gets.*and another"):
        build_text(tmp_path, LARGEST + "wording = { parts = ['', 'Was passiert bei großem $\\sigma$?'] }")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("type_id", ["bayes.prior-shift", "dbscan.eps", "logistic.weights", "svm.one-vs-all"])
def test_whatever_prompt_differs_between_two_students_is_refused(type_id):
    question_type = registry.load(()).get(type_id)
    options = question_type.settle({}, generator(1))
    last_prompts = {Job(question_type, options, (student,)).run().parts[1].prompt for student in range(10)}
    assert len(last_prompts) > 1
    with pytest.raises(qg.QuizgenError, match="drawn for each student"):
        refuse_drawn_words(question_type, options, Wording(parts=("", "Fixed?")))


def test_a_drawn_word_must_stay_in_the_text_even_if_another_text_prints_it(tmp_path):
    (tmp_path / "types").mkdir()
    (tmp_path / "types/extreme.py").write_text(TYPE_WITH_A_DRAWN_WORD)
    entry = 'type_folders = ["types"]\n[[question]]\ntype = "own.extreme"\n'
    with pytest.raises(qg.QuizgenError, match=r"Keep \{\{ end }} in your text"):
        build_text(tmp_path, entry + "wording.parts = ['Welche ist die größte?']")

    german = "wording.parts = ['''Welche ist die {{ 'größte' if end == 'largest' else 'kleinste' }}?''']"
    questions = [paper.questions[0] for paper in build_text(tmp_path, entry + german, versions=8).papers()]
    assert {question.parts[0].prompt for question in questions} == {
        "Welche ist die größte?",
        "Welche ist die kleinste?",
    }
    for question in questions:
        numbers = qg.Shown.numbers(question.stem)
        assert question.parts[0].answer.value == (max if "größte" in question.parts[0].prompt else min)(numbers)


def test_a_form_that_each_build_draws_anew_must_be_set_before_its_prompt_is_replaced(tmp_path):
    with pytest.raises(qg.QuizgenError, match=r"the seed decides what the prompt of part 1 says.*options = \{ ask = "):
        build_text(tmp_path, WIDTH + "wording.parts = ['Welches Bild?']", seed=None)


def test_a_form_that_a_given_seed_draws_is_shown_to_the_instructor(tmp_path, caplog):
    build_text(tmp_path, LARGEST + "wording.parts = ['Welches Bild?']")
    assert "the key of part 1 answers" in caplog.messages[0]
    caplog.clear()
    record = build_text(tmp_path, WIDTH + "wording.parts = ['Welches Bild?']")
    [note] = caplog.messages
    assert "line 3 (question 1, wording): the seed decides what the prompt of part 1 says" in note
    assert f'ask = "{record.exam.slots[0].options["ask"]}"' in note


def test_only_the_parts_that_an_instructor_asks_lose_their_basis(tmp_path):
    usual = bases(build_text(tmp_path, LARGEST))
    assert "instructor" not in usual
    assert bases(build_text(tmp_path, LARGEST + "wording.solution = 'See the lecture.'")) == usual
    assert bases(build_text(tmp_path, LARGEST + "wording.parts = ['Welches?']")) == ["instructor", usual[1]]
    assert bases(build_text(tmp_path, LARGEST + "wording.stem = 'Drei SVMs.'")) == ["instructor", "instructor"]


def test_every_solution_and_export_says_that_a_reworded_key_is_not_verified(tmp_path):
    build_text(tmp_path, LARGEST + "wording.parts = ['Largest $\\gamma$?']", "solutions,html,json,moodle,canvas,qti21")
    out = tmp_path / "out"
    assert " ".join(page_texts(next(out.glob("solutions/*.pdf")))).count(CAVEAT) == 1
    assert f">{CAVEAT}<" in next(out.glob("quiz/*.html")).read_text(encoding="utf-8")
    assert CAVEAT in (out / "lms/moodle.xml").read_text(encoding="utf-8")
    for name in ("canvas", "qti21"):
        with zipfile.ZipFile(out / f"lms/{name}.zip") as package:
            assert any(CAVEAT.encode() in package.read(entry) for entry in package.namelist())
    parts = json.loads((out / "questions.json").read_bytes())["pools"][0]["variants"][0]["parts"]
    assert parts[0]["basis"] == "instructor"


def test_a_stored_record_with_a_replaced_stem_no_longer_exports_as_verified(tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "stored")
    qg.export(stored, "json")
    pools = json.loads((stored / "questions.json").read_bytes())["pools"]
    [reworded] = [pool for pool in pools if pool["type"] == "svm.order-c"]
    assert {part["basis"] for part in reworded["variants"][0]["parts"]} == {"instructor"}


def test_a_record_that_holds_an_unsafe_prompt_takes_no_more_papers(tmp_path):
    build_text(tmp_path, LARGEST)
    index = tmp_path / "out/record/exam.json"
    record = json.loads(index.read_bytes())
    record["exam"]["slots"][0]["wording"] = {"parts": ["", "And if it is tiny?"]}
    index.write_text(json.dumps(record), encoding="utf-8")
    with pytest.raises(qg.QuizgenError, match="part 2 is drawn for each student"):
        qg.build(output=tmp_path / "out", add=True, spares=1)


def test_a_drawn_prompt_cannot_be_replaced_in_a_translated_exam_either(tmp_path):
    entry = 'language = "fr"\n[[question]]\ntype = "knn.order-k"\noptions = { ask = "largest" }\n'
    with pytest.raises(qg.QuizgenError, match="part 2 is drawn for each student"):
        build_text(tmp_path, entry + "wording.parts = ['Où $K$ est-il maximal ?', 'Et si on le double ?']", versions=8)


def test_a_text_for_what_a_type_used_to_ask_is_refused_and_a_solution_is_questioned(tmp_path, caplog):
    entry = '[[question]]\ntype = "gmr.components"\n'
    with pytest.raises(qg.QuizgenError, match="the prompt of part 2 "):
        build_text(tmp_path, entry + "wording.parts = ['', 'Which component wins on the right?']")
    build_text(tmp_path, entry + "wording.solution = 'The widest component wins.'")
    assert "in the prompt of part 2. Check that your solution still fits." in caplog.text


def test_an_entry_with_a_sketch_can_be_reworded(tmp_path):
    entry = 'type = "svm.solve-by-hand", sketch = true, wording = { messages = { "sketch.ask" = "Draw it." } }'
    record = build_text(tmp_path, f"question = [{{ {entry} }}]")
    assert next(record.papers()).questions[0].parts[-1].prompt == "Draw it."

"""Tables, follow-through, reasons and sketches on each platform."""

import json
import re

import attrs
import pytest
from export_support import export, note, unzipped, without_namespaces
from lxml import html
from support import CHAIN
from test_moodle_quiz import backup, mark
from test_qti21 import score
from validity import assert_valid_qti21

from quizgen.errors import QuizgenError
from quizgen.model.answers import Numeric, Open, Table
from quizgen.model.question import Part
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.canvas import blanks
from quizgen.writers.lms.canvas.quiz import write_canvas
from quizgen.writers.lms.moodle.backup import write_moodle_quiz
from quizgen.writers.lms.moodle.bank import write_moodle
from quizgen.writers.lms.plain_json import write_json
from quizgen.writers.lms.qti21 import write_qti21


@pytest.mark.parametrize("writer", [write_moodle, write_moodle_quiz, write_canvas, write_qti21])
def test_the_notes_say_that_there_is_no_follow_through(writer):
    assert "no follow-through marks here" in note(export(writer, CHAIN))
    assert "follow-through" not in note(export(writer, CHAIN, scoring=Scoring(follow_through=0)))


def test_moodle_marks_a_table_by_cell_and_promises_no_follow_through():
    restored = backup(CHAIN)
    assert mark(restored, ["0.5", "-1.5", "2.5", "B"]) == 4
    assert mark(restored, ["0.5", "7", "", ""]) == 1
    text = restored.questions[0].findtext("questiontext")
    assert "slack &amp; &lt;b&gt;" in text
    assert "Follow-through" not in text


def test_three_boxes_of_a_table_fit_a_phone_and_a_shadow_shows_that_more_follow():
    text = html.fromstring(backup(CHAIN).questions[0].findtext("questiontext"))
    for gap in ("{#1}", "{#2}"):
        (holder,) = text.xpath("//div[text()=$gap]", gap=gap)
        ems = float(re.search(r"width:([\d.]+)em", holder.get("style"))[1])
        assert 3 * 16 * ems < 270  # the pixels that Moodle leaves on a phone, less the padding
        (scroller,) = holder.xpath("ancestor::div[contains(@style, 'overflow-x:auto')]")
        assert "linear-gradient" in scroller.get("style")


def test_moodle_s_hidden_labels_scroll_with_their_boxes():
    text = html.fromstring(backup(CHAIN).questions[0].findtext("questiontext"))
    scrollers = text.xpath("//div[contains(@style, 'overflow-x:auto')][contains(., '{#')]")
    assert len(scrollers) == 3
    assert all("position:relative" in scroller.get("style") for scroller in scrollers)


def test_a_reason_repeats_no_part_after_the_one_that_it_is_about():
    table, number, choice, *_ = CHAIN.parts
    before = attrs.evolve(table, prompt="Comes before.")
    after = attrs.evolve(number, prompt="Comes after.")
    question = attrs.evolve(CHAIN, parts=(before, choice, after, Part("Why?", Open(about="b"))))
    reason = backup(question).questions[-1].findtext("questiontext")
    assert "Comes before." in reason
    assert "margin &amp; width" in reason
    assert "Comes after." not in reason


def test_moodle_asks_a_reason_with_its_choice_and_takes_a_sketch_as_a_file():
    _, reason, sketch = backup(CHAIN).questions
    assert "margin &amp; width" in reason.findtext("questiontext")
    assert "Because of the slack." in reason.findtext("generalfeedback")
    assert "Names the idea." in reason.findtext("generalfeedback")
    assert [each.findtext(".//attachments") for each in (reason, sketch)] == ["0", "1"]
    assert "One point." in sketch.findtext("questiontext")
    assert "the line" not in sketch.findtext("questiontext")
    assert "the line" in sketch.findtext("generalfeedback")


@pytest.mark.parametrize(("lines", "height"), [(2, "10"), (12, "15"), (60, "40")])
def test_an_essay_has_room_below_the_editor_s_toolbars(lines, height):
    (essay,) = backup(attrs.evolve(CHAIN, parts=(Part("Why?", Open(lines)),))).questions
    assert essay.findtext(".//responsefieldlines") == height


def test_canvas_gets_blanks_for_a_table_and_an_upload_for_a_sketch():
    files = unzipped(export(write_canvas, CHAIN)["lms/canvas.zip"])
    quiz = without_namespaces(next(content for content in files.values() if b"<item " in content))
    table, *_, sketch = items = quiz.xpath("//item")
    assert [item.findtext(".//fieldentry") for item in (table, sketch)] == [
        "fill_in_multiple_blanks_question",
        "file_upload_question",
    ]
    assert len(items) == 5
    assert "[cell2]" in table.findtext("presentation/material/mattext")
    assert "-1.5" in table.xpath(".//response_lid[@ident='response_cell2']//response_label//mattext/text()")


def test_every_spelling_for_canvas_is_accepted_on_paper():
    cell = Numeric(-0.5, 0.01, 2)
    spellings = blanks.spellings(cell)
    assert {"-0.50", "-0.5", "-.5", "-0,5", "-0.500", "-0.49", "-0.507"} <= set(spellings)
    assert all(cell.accepts(float(text.replace(",", "."))) for text in spellings)
    assert blanks.spellings(Numeric(20, 0, 0)) == ["20", "20.0", "20,0"]


def test_canvas_refuses_a_cell_with_too_many_right_answers():
    wide = Table((Numeric(1, 0.5, 2),) * 2, 2)
    with pytest.raises(QuizgenError, match="narrow the tolerance"):
        export(write_canvas, attrs.evolve(CHAIN, parts=(Part("?", wide),)))


def test_qti_marks_a_table_by_cell():
    files = unzipped(export(write_qti21, CHAIN)["lms/qti21.zip"])
    item = without_namespaces(next(content for name, content in files.items() if name.startswith("q")))
    assert score(item, {"RESPONSE_a_1": 0.5, "RESPONSE_a_2": 3.0, "RESPONSE_b": 2.5}) == 2
    assert_valid_qti21(files)


def test_json_has_the_cells_the_formulas_and_the_overlay():
    document = json.loads(export(write_json, CHAIN)["questions.json"])
    table, number, _, reason, sketch = document["pools"][0]["variants"][0]["parts"]
    assert [[cell["key"] for cell in row] for row in table["cells"]] == [["0.50", "-1.50"]]
    assert number["follows"] == "1 - 3 * a1 - 2 * a2"
    assert reason["rubric"][0] == {"code": "a", "points": 1, "comment": "Names the idea."}
    assert sketch["figure"]["png"] != sketch["solution_figure"]["png"]

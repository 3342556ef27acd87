"""Tables, follow-through, reasons and sketches in a real browser."""

import pytest
from accessibility import violations
from students import PHONE, press
from support import CHAIN, exam_of

from quizgen.model.scoring import Scoring
from quizgen.writers.html import quiz_html


@pytest.fixture
def quiz(device, tmp_path):
    def open_quiz(*numbers, **sheet):
        (tmp_path / "quiz.html").write_bytes(quiz_html(*exam_of(CHAIN, **sheet)))
        page = device(**PHONE)((tmp_path / "quiz.html").as_uri())
        page.wait_for_selector("main[data-ready]")
        for box, number in zip(page.locator("input[type=text]").all(), numbers, strict=False):
            box.fill(number)
        return page

    return open_quiz


@pytest.mark.parametrize(
    ("numbers", "scoring", "points"),
    [
        (["0.5", "-1.5", "2.5"], Scoring(), 3),
        (["-0.5", "1.5", "-0.5"], Scoring(), 2),
        (["-0.5", "1.5", "-0.5"], Scoring(follow_through=0.5), 1),
        (["0", "0", "1"], Scoring(), 0),
        (["0.5", "3", "2.5"], Scoring("all-or-nothing"), 1),
    ],
)
def test_scores(quiz, numbers, scoring, points):
    page = quiz(*numbers, scoring=scoring)
    press(page, "Check")
    assert page.inner_text("#score") == f"Score: {points} of 4"


def test_follow_through_is_announced_and_explained(quiz):
    page = quiz("0.5", "3", "-6.5")
    assert "earns 100% of its points" in page.inner_text("main")
    press(page, "Check")
    assert page.locator(".cells .sign").all_inner_texts() == ["✓", "✗"]
    assert "follows correctly from your own earlier answers" in page.locator(".verdict").nth(1).inner_text()
    assert violations(page) == []


def test_a_slip_of_the_whole_table_is_named(quiz):
    page = quiz("-0.5", "-1.5")
    press(page, "Check")
    assert "Reverses it." in page.inner_text(".misconception")


def test_enter_goes_from_cell_to_cell_and_an_empty_cell_is_queried(quiz):
    page = quiz("0.5")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.ariaLabel") == "Cell 2, start, slack & <b>"
    press(page, "Check")
    assert "still empty" in page.inner_text(".verdict")


def test_cells_and_strokes_survive_a_reload_and_the_strokes_lie_over_the_model_answer(quiz):
    page = quiz("0.5", "-1,5")
    pad = page.locator(".pad .panel")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    for down in (20, 60):
        page.mouse.move(box["x"] + 10, box["y"] + down)
        page.mouse.down()
        page.mouse.move(box["x"] + 150, box["y"] + 150, steps=3)
        page.mouse.up()
    press(page, "Undo")
    drawn = page.get_attribute(".pad path", "d")
    assert (drawn.count("M"), drawn.count("L")) == (1, 3)
    page.evaluate("store.refresh()")
    page.reload()
    page.wait_for_selector("main[data-ready]")
    assert page.locator(".cells input").last.input_value() == "-1,5"
    press(page, "Check")
    assert page.get_attribute(".worked .strokes path", "d") == drawn
    assert "Compare your answer" in page.locator(".verdict").last.inner_text()

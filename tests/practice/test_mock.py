"""The timed mock exam."""

import pytest
from playwright.sync_api import expect
from students import answer, entered, exported, marking_data, press, start_mock, stored, upload, visit

import quizgen as qg
from quizgen.model.answers import Matching, Option
from quizgen.model.scoring import Scoring


def hand_in(page):
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Hand in")
    page.wait_for_selector(".overview")


def test_a_mock_survives_a_reload_and_is_reviewed_with_its_blanks(tab, either):
    page = tab(f"{either}#/mock")
    start_mock(page)
    assert page.locator(".hint, .solution:visible").count() == 0
    answer(page.locator("form").nth(0))
    answer(page.locator("form").nth(1), right=False)
    given = entered(page)
    page.reload()
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or "unfinished" in dialog.message):
        press(page, "Hand in")
    assert entered(page) == given
    hand_in(page)

    points = sum(
        float(part.get_attribute("data-points")) for part in page.locator("form").first.locator("fieldset").all()
    )
    buttons = page.locator(".overview button")
    expect(buttons.first).to_have_text(f"✓ Q1: {points:g} of {points:g}")
    right, wrong, *_ = buttons.evaluate_all("all => all.map(button => getComputedStyle(button).color)")
    assert right != wrong
    expect(page.locator(".solution:visible")).to_have_count(5)
    visit(page, "Mistakes")
    expect(page.get_by_role("link", name="left blank")).to_have_count(3)
    visit(page, "Mock exam")
    press(page, f"Score: {points:g} of")
    expect(page.locator("h1")).to_have_text("Mock exam: review")


def test_two_tabs_answer_one_mock(tab, site):
    first = tab(f"{site}#/mock")
    start_mock(first)
    second = tab(f"{site}#/mock")
    answer(first.locator("form").nth(0))
    answer(second.locator("form").nth(1))
    stored(second, "answers")
    hand_in(first)
    expect(second.locator(".overview .right")).to_have_count(2)
    assert len(stored(second, "attempts")) == 5


def test_importing_an_earlier_export_keeps_the_newer_answers(tab, site):
    page = tab(f"{site}#/mock")
    start_mock(page)
    answer(page.locator("form").nth(0), right=False)
    earlier = exported(page)
    press(page, "Carry on with your mock exam")
    page.wait_for_selector("[role=timer]")
    for ticked in page.locator("form").nth(0).locator("[type=checkbox]:checked").element_handles():
        ticked.press("Space")
    answer(page.locator("form").nth(0))
    answer(page.locator("form").nth(1))
    given = entered(page)
    visit(page, "Home")
    upload(page, earlier)
    expect(page.get_by_text("Everything in it is here already")).to_be_visible()
    visit(page, "Mock exam")
    assert entered(page) == given


def test_a_running_mock_moves_to_another_device(device, site):
    page = device()(f"{site}#/mock")
    start_mock(page)
    answer(page.locator("form").first)
    given = entered(page)
    other = device()(site)
    upload(other, exported(page))
    expect(other.get_by_text("Imported unfinished work")).to_be_visible()
    visit(other, "Mock exam")
    assert entered(other) == given


def test_a_half_filled_part_scores_as_on_paper_when_time_is_up(tab, tmp_path):
    folder = qg.build(types="gmr.components", versions=1, seed=1, formats="site", output=tmp_path / "exam")
    page = tab(f"{(folder / 'site/index.html').as_uri()}#/mock")
    page.clock.install()
    press(page, "20 questions")  # the whole bank
    part = page.locator("fieldset:has(select)").first
    data = marking_data(part)
    for menu, letter in zip(part.locator("select").all(), data["key"][:-1], strict=False):
        menu.select_option(letter)
    page.clock.fast_forward("05:00:00")
    expect(page.get_by_text("Time is up")).to_be_visible()

    options = tuple(map(Option, data["letters"]))
    on_paper = Matching(options, data["key"], ("left", "right"), first_letter=data["letters"][0])
    points = Scoring().part(on_paper, float(part.get_attribute("data-points")), data["key"][:-1] + "_")
    assert points > 0
    assert float(page.inner_text(".result").split()[1]) == pytest.approx(points, abs=0.005)


def test_a_mock_left_running_is_handed_in_at_the_next_visit(tab, site):
    page = tab(f"{site}#/mock")
    page.clock.install()
    start_mock(page)
    answer(page.locator("form").first)
    visit(page, "Home")
    page.clock.fast_forward("05:00:00")
    visit(page, "Mistakes")
    expect(page.get_by_role("link", name="left blank")).to_have_count(4)


def test_a_discarded_mock_counts_for_nothing_and_stays_discarded(tab, site):
    page = tab(f"{site}#/mock")
    start_mock(page)
    answer(page.locator("form").first, right=False)
    running = exported(page)
    visit(page, "Mock exam")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Discard")
    expect(page.get_by_role("button", name="5 questions")).to_be_visible()
    visit(page, "Home")
    upload(page, running)
    expect(page.get_by_text("Everything in it is here already")).to_be_visible()
    expect(page.get_by_text("Carry on")).to_have_count(0)
    assert stored(page, "attempts") == []

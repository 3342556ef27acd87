"""Practising, from the server and from a folder on disk."""

import re

import pytest
from accessibility import violations
from playwright.sync_api import expect
from students import (
    NUMBER_FIELD,
    PHONE,
    answer,
    double_tap,
    entered,
    fill_storage,
    next_question,
    play,
    press,
    start_mock,
    stored,
    visit,
)
from support import QUICK_TYPE

ONE_TYPE = f"#/practice/{QUICK_TYPE}"


def stem(page):
    return page.locator(".statement").inner_text()


def share_link(page):
    press(page, "Share")
    return page.locator(".share input").input_value()


def test_every_kind_is_marked_and_every_question_is_new(tab, either):
    page = tab(either)
    kinds = set()
    press(page, "Choose for me")

    def play_rightly():
        kinds.update(play(page))
        assert all(text.startswith("Right") for text in page.locator(".verdict").all_inner_texts())

    for _ in range(6):
        play_rightly()
        next_question(page)
    first_few = [(attempt["type"], attempt["seed"]) for attempt in stored(page, "attempts")[:4]]
    assert len(set(first_few)) == len(first_few)
    # Only a basic form has an ordering, and the coach seldom returns to those once one is answered.
    for even_seed in range(0, 20, 2):
        if len(kinds) < 5:
            page = tab(f"{either}#/question/svm.order-c/{even_seed}")
            play_rightly()
    assert kinds == {"single", "multiple", "ordering", "matching", "numeric"}


def test_a_failed_type_comes_back_in_the_app(tab, site):
    page = tab(f"{site}#/practice")
    for turn in range(5):
        play(page, right=turn > 0)
        next_question(page)
    types = [attempt["type"] for attempt in stored(page, "attempts")]
    assert len(set(types[:4])) == 4
    assert types[4] == types[0]


def test_an_error_costs_nothing_and_goes_when_it_is_corrected(tab, site):
    page = tab(site + ONE_TYPE)
    page.get_by_text("Hint").click()
    expect(page.get_by_text("already a variance")).to_be_visible()
    page.fill(NUMBER_FIELD, "no idea")
    press(page, "Check")
    expect(page.locator(".verdict").first).to_contain_text("Write a number")
    page.fill(NUMBER_FIELD, "12")
    expect(page.locator(".verdict").first).to_be_empty()
    assert page.locator("[aria-invalid=true]").count() == 0
    assert stored(page, "attempts") == []


def test_checking_nothing_asks_back_and_a_blank_is_a_mistake(tab, site):
    page = tab(site + ONE_TYPE)
    press(page, "Check")
    expect(page.get_by_text("You have not answered yet")).to_be_visible()
    assert stored(page, "attempts") == []
    press(page, "Check anyway")
    expect(page.locator(".solution")).to_be_visible()
    visit(page, "Mistakes")
    expect(page.locator(".entries a")).to_contain_text("left blank")


def test_enter_goes_to_the_next_empty_part_and_then_checks(tab, site):
    page = tab(site + ONE_TYPE)
    page.fill(NUMBER_FIELD, "12")
    page.press(NUMBER_FIELD, "Enter")
    expect(page.get_by_role("radio").first).to_be_focused()
    page.keyboard.press("Space")
    page.press(NUMBER_FIELD, "Enter")
    expect(page.locator(".solution")).to_be_visible()


A_SLOW_PHONE = """addEventListener("submit", () => {
    for (const start = performance.now(); performance.now() - start < 700; );
}, true)"""


def test_a_double_tap_on_check_does_not_skip_the_solution(device, site):
    page = device(**PHONE)(site + ONE_TYPE)
    answer(page.locator("form"))
    check = page.get_by_role("button", name="Check")
    check.hover()  # once it has stopped moving
    box = check.bounding_box()
    # Where Next lands differs from type to type, so it is put under the finger here.
    under_the_finger = f"position: fixed; left: {box['x']}px; top: {box['y']}px; margin: 0"
    page.add_style_tag(content=f".marked .actions {{ {under_the_finger} }}")
    x = box["x"] + 20
    y = box["y"] + 20
    page.evaluate(A_SLOW_PHONE)
    double_tap(page, x, y)
    page.wait_for_selector("form[data-saved]")
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", [x, y]) == "Next question"
    assert len(stored(page, "attempts")) == 1
    page.wait_for_timeout(600)
    expect(page.locator(".solution")).to_be_visible()
    page.touchscreen.tap(x, y)
    page.wait_for_selector("form:not(.marked)")


def test_a_half_answer_survives_a_reload_other_pages_back_and_a_second_tab(tab, either):
    page = tab(either + ONE_TYPE)
    page.fill(NUMBER_FIELD, "12.5")
    asked = stem(page)

    def is_as_left(page):
        expect(page.locator(NUMBER_FIELD)).to_have_value("12.5")
        return stem(page) == asked

    page.reload()
    assert is_as_left(page)
    visit(page, "Mistakes")
    visit(page, "Practise")
    assert is_as_left(page)
    press(page, "Skip")
    expect(page.locator(NUMBER_FIELD)).to_have_value("")
    expect(page.locator("h1")).to_have_text("Practice: PCA")
    page.go_back()
    assert is_as_left(page)

    page.get_by_role("radio").first.check()
    second = tab(either)
    press(second, "Carry on: Explained variance")
    assert is_as_left(second)
    play(second, right=False)
    expect(page.locator(".verdict").first).to_contain_text("Wrong")
    assert entered(page) == entered(second)
    assert len(stored(page, "attempts")) == 1


def test_back_shows_the_marked_question_and_next_returns_to_the_open_one(tab, site):
    page = tab(site + ONE_TYPE)
    play(page, right=False)
    next_question(page)
    page.fill(NUMBER_FIELD, "7")
    page.go_back()
    expect(page.locator(".verdict").first).to_contain_text("Wrong")
    next_question(page)
    expect(page.locator(NUMBER_FIELD)).to_have_value("7")


def test_two_tabs_lose_nothing(tab, site):
    tabs = [tab(site + ONE_TYPE), tab(f"{site}#/practice/svm.order-c")]
    for page in tabs * 2:
        play(page, right=False)
        next_question(page)
    for page in tabs:
        visit(page, "Mistakes")
        expect(page.get_by_role("link", name="you scored")).to_have_count(4)


def test_progress_outlasts_the_browser(browser, site, tmp_path):
    for expected in (1, 2):
        settings = {"executable_path": browser.executable, "args": browser.flags}
        with browser.browser_type.launch_persistent_context(tmp_path, **settings) as context:
            page = context.new_page()
            page.goto(f"{site}#/practice")
            play(page)
            assert len(stored(page, "attempts")) == expected


def test_a_browser_that_will_not_store_says_so_and_still_marks(tab, site):
    page = tab(site + ONE_TYPE)
    page.add_init_script("indexedDB.open = () => { throw new DOMException('refused', 'SecurityError') }")
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("not saving")
    answer(page.locator("form"), right=False)
    press(page, "Check")
    visit(page, "Mistakes")
    press(page, "you scored 0%")
    expect(page.locator("form")).to_be_visible()


@pytest.mark.parametrize("view", ["practice", "mock"])
def test_the_warning_of_full_storage_is_in_view(device, site, view):
    page = device(**PHONE)(f"{site}#/{view}")
    if view == "mock":
        start_mock(page)
    fill_storage(page)
    answer(page.locator("form").first)
    for share in (0, 0.5, 1):
        page.evaluate("share => scrollTo(0, share * document.body.scrollHeight)", share)
        expect(page.locator("#trouble")).to_be_in_viewport(ratio=0.99)


def test_a_misconception_is_named_and_counted_when_repeated(tab, either):
    page = tab(either + ONE_TYPE)
    play(page, right=False)
    slip = page.locator(".misconception").first
    expect(slip).to_contain_text("Squares the eigenvalues")
    expect(slip).not_to_contain_text("You have made")
    next_question(page)
    play(page, right=False)
    expect(slip).to_contain_text("You have made this mistake 2 times")
    typed = page.input_value(NUMBER_FIELD)
    visit(page, "Mistakes")
    entry = page.get_by_role("link", name="Squares the eigenvalues")
    expect(entry).to_contain_text("2 times")
    expect(entry).to_contain_text(
        re.compile(rf"Last asked: .*variance.*Your answer: {typed}The likely mistake: Squares")
    )
    visit(page, "Home")
    expect(page.locator("#next a").first).to_contain_text("The same mistake 2 times")


def test_a_mistake_offers_another_try_before_its_solution_and_only_the_first_counts(tab, site):
    page = tab(site + ONE_TYPE)
    play(page, right=False)
    asked = stem(page)
    given = entered(page)
    page.evaluate("() => { load = () => Promise.reject(new Error('no source')) }")
    visit(page, "Mistakes")
    press(page, "you scored 0%")
    expect(page.get_by_role("button", name="Try a fresh variant")).to_be_in_viewport()
    assert stem(page) == asked
    assert entered(page) == [["", ""]]
    expect(page.locator(".solution")).to_be_hidden()

    press(page, "Show my answer and the solution")
    expect(page.locator(".solution")).to_be_visible()
    assert entered(page) == given
    assert [page.locator(f".option.{tone}").count() for tone in ("right", "wrong", "missed")] == [0, 1, 1]
    page.go_back()
    play(page)
    visit(page, "Mistakes")
    expect(page.get_by_text("Put right since (1)")).to_be_visible()
    expect(page.get_by_text("will be kept here")).to_be_hidden()
    visit(page, "Home")
    expect(page.locator(".summary")).to_contain_text("Skill in those: 0%")


def test_a_used_up_bank_says_so_and_repeats_do_not_count(tab, site):
    page = tab(site + ONE_TYPE)
    for _ in range(4):
        expect(page.get_by_text("This is a repeat")).to_be_hidden()
        play(page, right=False)
        next_question(page)
    expect(page.get_by_text("This is a repeat")).to_be_visible()
    for _ in range(2):
        play(page)
        next_question(page)
        visit(page, "Home")
        expect(page.locator(".summary")).to_contain_text("Skill in those: 0%")
        expect(page.locator(".entries a", has_text="Explained variance")).to_contain_text("Only first attempts count")
        page.go_back()
    visit(page, "Mistakes")
    press(page, "you scored")
    expect(page.get_by_role("button", name="Repeat earlier variants")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("fresh")


def test_another_sites_answers_do_not_use_up_this_ones_variants(tab, site):
    page = tab(site + ONE_TYPE)
    play(page)
    script = """(type) => {
        const [own] = store.all("attempts");
        store.merge({attempts: [0, 1, 2, 3].map((seed) => ({...own, id: newId(), seed, check: "other"}))});
        return whenAnswered(type).filter(Boolean).length;
    }"""
    assert page.evaluate(script, QUICK_TYPE) == 1


def test_links_whole_damaged_and_reopened(tab, either):
    page = tab(either + ONE_TYPE)
    play(page, right=False)
    link = share_link(page)
    expect(page.locator(".share")).to_contain_text("on this computer only")
    friend = tab(link + ").")
    assert stem(friend) == stem(page)
    assert friend.locator("main .notice").count() == 0
    expect(friend.get_by_text("Only the first attempt counts")).to_be_visible()
    play(friend)
    assert friend.evaluate("firstAttempts().map(attempt => attempt.credit)") == [0]

    for damaged, message in [
        (link[:-8] + "00000000", "An update has changed"),
        (link[:-9], "cut short"),
        (link[: link.index("variance")], "cut short"),
        (link[: link.index("#/quest") + 7], "cut short"),
        (f"{either}#/question/no.such/1/0", "no question type"),
        (f"{either}#/question/%E0/1/0", "damaged"),
    ]:
        friend.goto(damaged)
        friend.reload()
        expect(friend.locator("main .notice")).to_contain_text(message)


def test_explore_has_a_legend_and_marks_the_questions_panels(tab, either):
    page = tab(f"{either}#/practice/svm.order-c")
    assert page.locator(".explore").count() == 0
    play(page)
    page.get_by_text("Explore").click()
    expect(page.locator(".explore figcaption")).to_contain_text("support vector")
    picture = page.locator(".explore figure > img")
    page.get_by_role("slider").press("End")
    last = picture.get_attribute("src")
    page.locator(".notches button").first.press("Enter")
    assert picture.get_attribute("src") != last
    expect(page.get_by_role("slider")).to_have_attribute(
        "aria-valuetext", re.compile(r"\d, as in the question \([PQR]\)$")
    )


def test_a_slow_server_shows_itself_and_an_absent_one_too(tab, server):
    page = tab(server)
    page.clock.install()
    held = []
    page.route("**/api/**", lambda request: held.append(request))
    with page.expect_request("**/api/**"):
        press(page, "Choose for me")
    expect(page.locator("#busy")).to_have_text(re.compile("loading", re.IGNORECASE))
    page.clock.fast_forward(6000)
    expect(page.locator("#busy")).to_contain_text("slow")
    page.clock.fast_forward(15_000)
    expect(page.locator("main .notice")).to_contain_text("Nothing came for 20 seconds")
    expect(page.locator("#busy")).to_be_empty()
    for request in held:
        request.abort()
    page.unroute("**/api/**")

    page.context.set_offline(True)
    press(page, "Try again")
    expect(page.locator("main .notice")).to_contain_text("does not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    play(page)


def test_practising_by_keyboard_alone(tab, site):
    page = tab(site)

    def activate(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == text:
                return page.keyboard.press("Enter")
        pytest.fail(f"{text} cannot be reached")

    activate("Choose for me")
    page.wait_for_selector("form")
    activate("Check")
    activate("Check anyway")
    page.wait_for_selector("form[data-saved]")
    activate("Next question")
    page.wait_for_selector("form:not([data-saved])")
    expect(page.locator("h1")).to_be_focused()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_every_view_fits_and_passes_axe(device, site, width, scheme):
    def check(selector):
        page.wait_for_selector(f"main:not([inert]) {selector}")
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page = device(viewport={"width": width, "height": 800}, color_scheme=scheme)(f"{site}#/practice/svm.order-c")
    play(page, right=False)
    page.get_by_text("Explore").click()
    press(page, "Share")
    check(".explore input")
    visit(page, "Mistakes")
    check(".entries a")
    press(page, "you scored")
    check("form")
    visit(page, "Home")
    page.get_by_label("Tick SVM").check()
    check(".start")
    page.locator(".topic a", has_text="SVM").press("Enter")
    check(".summary + .actions")
    visit(page, "Mock exam")
    press(page, "5 questions")
    check("[role=timer]")
    answer(page.locator("form").first)
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Hand in")
    check(".overview")


def test_an_open_question_that_an_update_removed_does_not_block_the_drill(tab, server):
    page = tab(server + ONE_TYPE)
    seed = page.evaluate("history.state.sitting.card.seed")
    page.route(f"**/{seed}", lambda request: request.fulfill(status=422, json={"error": "unfair"}))
    visit(page, "Home")
    visit(page, "Practise")
    assert page.evaluate("history.state.sitting.card.seed") != seed


def test_a_drill_keeps_to_the_basic_forms_until_one_is_answered_right(tab, either):
    page = tab(f"{either}#/practice/svm.order-c")
    page.evaluate("Math.random = () => 0.5")  # within the share of the deeper forms
    deeper_stem = "before that multiplication"
    play(page, right=False)
    next_question(page)
    expect(page.locator("form")).not_to_contain_text(deeper_stem)
    for _ in range(2):  # the next question is drawn before this one is answered
        play(page)
        next_question(page)
    expect(page.locator("form")).to_contain_text(deeper_stem)

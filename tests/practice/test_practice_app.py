"""The practice app in a real browser, from the server and from a folder on disk."""

import json
import re
import subprocess
import sys
from collections import Counter

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import QUICK_TYPE, ROOT, contents

import quizgen as qg
from quizgen.model.record import Record

TYPES = [QUICK_TYPE, "svm.order-c", "svm.solve-by-hand", "gmm.covariance-type"]
SEED = 5551234567
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return qg.build(types=TYPES, versions=4, seed=SEED, formats="site", output=tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def site(built):
    return (built / "site/index.html").as_uri()


@pytest.fixture(scope="session")
def server():
    command = [sys.executable, "-m", "quizgen", "practice", *TYPES, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split()[1]
        process.terminate()


@pytest.fixture(params=["site", "server"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def tab(browser):
    """Opens tabs that share one browser profile. A script error fails the test."""
    context, errors = browser.new_context(), []

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        page.wait_for_selector("h1")
        return page

    yield open_tab
    context.close()
    assert errors == []


def answer(form, right=True):
    """Fills in every part, rightly or not, and returns their kinds."""
    kinds = []
    for part in form.locator("fieldset").all():
        data = json.loads(part.get_attribute("data-answer"))
        kinds.append(data["kind"])
        if data["kind"] == "numeric":
            part.locator("input").fill(str(data["value"] if right else data["slips"][0]).replace(".", ","))
        elif data["kind"] in ("single", "multiple"):
            for letter in data["key"] if right else min(set(data["letters"]) - set(data["key"])):
                part.locator(f"[value={letter}]").check()
        else:
            key = data["key"] if right else data["key"][1:] + data["key"][0]
            for menu, letter in zip(part.locator("select").all(), key, strict=True):
                menu.select_option(letter)
    return kinds


def play(page, right=True):
    page.wait_for_selector("form button:text('Check'):visible")
    kinds = answer(page.locator("form"), right)
    page.get_by_role("button", name="Check").click()
    page.wait_for_selector("form[data-saved=true]")
    return kinds


def next_question(page):
    page.get_by_role("button", name="Next question").first.click()
    page.wait_for_selector("form:not([data-saved])")


def stored(page, name):
    return page.evaluate("name => stored(name)", name)


def test_every_kind_is_marked_and_every_question_is_new(tab, either):
    page, kinds = tab(either), set()
    page.get_by_role("button", name="Choose for me").click()
    while len(kinds) < 5:
        kinds |= set(play(page))
        assert all(text.startswith("Right") for text in page.locator(".verdict").all_inner_texts())
        attempts = stored(page, "attempts")
        assert len(attempts) < 150
        next_question(page)
    first_few = [(attempt["type"], attempt["seed"]) for attempt in attempts[:4]]
    assert len(set(first_few)) == len(first_few)


def test_hint_misconception_mastery_and_a_mistake_stored_whole(tab, either):
    page = tab(either)
    page.get_by_label("PCA").check()
    page.get_by_role("button", name="Practise 1 topic").click()
    page.get_by_text("Hint").click()
    expect(page.get_by_text("already a variance")).to_be_visible()
    page.fill("form input[type=text]", "no idea")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".verdict").first).to_contain_text("Write a number")
    assert stored(page, "attempts") == []
    play(page, right=False)
    expect(page.locator(".verdict").first).to_contain_text("Squares the eigenvalues")
    stem = page.locator("form > p").first.inner_text()
    next_question(page)
    play(page)

    later = tab(either)
    expect(later.locator(".topic", has_text="PCA")).to_contain_text("50%")
    later.evaluate("() => { load = () => Promise.reject(new Error('no source')) }")
    later.get_by_role("link", name="Mistakes").click()
    later.get_by_role("link", name="Explained variance").click()
    expect(later.locator("form > p").first).to_have_text(stem, use_inner_text=True)
    expect(later.locator(".verdict").first).to_contain_text("Squares the eigenvalues")


def test_a_reload_and_back_keep_the_question_the_answers_and_the_topics(tab, either):
    page = tab(either)
    page.get_by_label("PCA").check()
    page.get_by_role("link", name="Practise").click()
    field = page.locator("form input[type=text]")
    field.fill("12.5")
    stem = page.locator("form > :is(p, .display)").all_inner_texts()
    page.reload()
    expect(field).to_have_value("12.5")
    play(page, right=False)
    next_question(page)
    page.go_back()
    expect(page.locator(".verdict").first).to_contain_text("Wrong")
    assert page.locator("form > :is(p, .display)").all_inner_texts() == stem
    assert len(stored(page, "attempts")) == 1
    expect(tab(either).get_by_label("PCA")).to_be_checked()


def test_a_mistake_can_be_put_right(tab, site):
    page = tab(site)
    page.get_by_text("Or choose one type").click()
    page.get_by_role("link", name="Explained variance").click()
    play(page, right=False)
    assert [page.locator(f".option.{tone}").count() for tone in ("right", "wrong", "missed")] == [0, 1, 1]
    page.get_by_role("link", name="Mistakes").click()
    page.get_by_role("link", name="you scored 0%").click()
    page.get_by_role("button", name="Try it again").click()
    play(page)
    page.get_by_role("button", name="All mistakes").click()
    expect(page.locator(".entries a")).to_have_text([re.compile("put right since")])


def test_exploring_and_sharing(tab, either):
    page = tab(f"{either}#/practice/svm.order-c")
    assert page.locator(".explore").count() == 0
    play(page)
    page.get_by_text("Explore").click()
    before = page.locator(".explore img").get_attribute("src")
    page.get_by_role("slider").press("ArrowLeft")
    assert page.locator(".explore img").get_attribute("src") != before

    page.get_by_role("button", name="Share").click()
    link = page.locator(".share input").input_value()
    friend = tab(link)
    assert friend.locator(".panels img").first.get_attribute("src") == page.locator(".panels img").first.get_attribute(
        "src"
    )
    assert friend.locator("main .notice").count() == 0
    expect(tab(link[:-8] + "00000000").locator("main .notice")).to_contain_text("An update has changed")
    expect(tab(f"{either}#/question/no.such/1/0").locator("main .notice")).to_contain_text("no question type")


def test_a_mock_exam_survives_a_reload_and_is_reviewed(tab, either):
    page = tab(f"{either}#/mock")
    page.get_by_role("button", name="5 questions").click()
    expect(page.get_by_role("timer")).to_contain_text("left")
    assert page.locator(".hint, .solution:visible").count() == 0
    answer(page.locator("form").nth(0))
    answer(page.locator("form").nth(1), right=False)
    points = page.locator("form").first.locator("fieldset").count()
    stored(page, "mocks")  # waits behind the saves
    page.reload()
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or "unanswered" in dialog.message):
        page.get_by_role("button", name="Hand in").first.click()
    expect(page.get_by_role("timer")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Hand in").first.click()
    expect(page.locator(".overview button").first).to_have_text(f"✓ Q1: {points} of {points}")
    expect(page.locator(".result")).to_contain_text(f"Score: {points} of")
    expect(page.locator(".solution:visible")).to_have_count(5)
    assert sorted(attempt["credit"] for attempt in stored(page, "attempts")) == [0, 1]
    page.get_by_role("link", name="Mock exam").click()
    page.get_by_role("link", name=f"Score: {points} of").click()
    expect(page.locator("h1")).to_have_text("Mock exam: review")


def test_a_mock_exam_is_handed_in_when_time_is_up(tab, site):
    page = tab(f"{site}#/mock")
    page.clock.install()
    page.get_by_role("button", name="5 questions").click()
    page.wait_for_selector("[role=timer]")
    page.clock.fast_forward("01:00:00")
    expect(page.locator(".result")).to_contain_text("Score: 0 of")
    expect(page.get_by_text("Time is up")).to_be_visible()


def test_two_tabs_lose_nothing(tab, site):
    tabs = [tab(f"{site}#/practice"), tab(f"{site}#/practice")]
    for page in tabs * 2:
        play(page, right=False)
        next_question(page)
    assert [len(stored(page, name)) for page in tabs for name in ("attempts", "mistakes")] == [4] * 4


def test_progress_outlasts_the_browser(browser, site, tmp_path):
    for expected in (1, 2):
        settings = {"executable_path": browser.executable, "args": browser.flags}
        with browser.browser_type.launch_persistent_context(tmp_path, **settings) as context:
            page = context.new_page()
            page.goto(f"{site}#/practice")
            play(page)
            assert len(stored(page, "attempts")) == expected


def upload(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    page.set_input_files(
        "[type=file]", {"name": "progress.json", "mimeType": "application/json", "buffer": text.encode()}
    )


def test_export_and_import(tab, site, server):
    page = tab(f"{site}#/practice")
    play(page, right=False)
    page.get_by_role("link", name="Topics").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    exported = json.loads(download.value.path().read_bytes())

    other = tab(f"{server}#/practice")
    play(other)
    other.get_by_role("link", name="Topics").click()
    broken_card = [exported["mistakes"][0] | {"card": exported["mistakes"][0]["card"] | {"html": "<p>"}}]
    for damaged, message in [
        (json.dumps(exported)[:-50], "cut short"),
        (exported | {"format": 2}, "newer quizgen"),
        (exported | {"attempts": [*exported["attempts"], {"id": "x"}]}, "entry 2 of its attempts"),
        (exported | {"mistakes": broken_card}, "entry 1 of its mistakes"),
    ]:
        upload(other, damaged)
        expect(other.locator("main .notice")).to_contain_text(message)
        assert len(stored(other, "attempts")) == 1
    for said in ("Imported 1 answer", "no answers that are not here"):
        upload(other, exported)
        expect(other.get_by_text(said)).to_be_visible()
    assert len(stored(other, "attempts")) == 2
    assert stored(other, "mistakes") == exported["mistakes"]


def test_a_stored_progress_file_opens_and_cannot_carry_scripts(tab, site):
    progress = json.loads((ROOT / "tests/stored/format-1/progress.json").read_bytes())
    progress["mistakes"][0]["card"]["html"] += '<img src=x onerror="window.ran=1"><svg onload="window.ran=1"></svg>'
    page = tab(site)
    upload(page, progress)
    expect(page.get_by_text(f"Imported {len(progress['attempts'])} answers")).to_be_visible()
    page.goto(f"{site}#/mistakes/{progress['mistakes'][0]['id']}")
    expect(page.locator(".solution")).to_be_visible()
    assert page.locator("main svg, [onerror], [src=x]").count() == 0
    page.goto(f"{site}#/mock/{progress['mocks'][0]['id']}")
    expect(page.locator(".result")).to_contain_text("Score:")


def test_weak_and_overdue_types_come_back_more_often(tab, site):
    now, day = 10**12, 86_400_000
    history = [("weak", 0, now - 60_000), ("overdue", 1, now - 30 * day), ("fresh", 1, now - 60_000)]
    attempts = [{"type": name, "credit": credit, "time": time} for name, credit, time in history]
    script = "([a, now]) => Array.from({length: 3000}, () => chooseType(a.map(each => each.type), a, '', now))"
    chosen = Counter(tab(site).evaluate(script, [attempts, now]))
    assert min(chosen["weak"], chosen["overdue"]) > 3 * chosen["fresh"] > 0


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_every_view_fits_and_passes_axe(tab, site, width, scheme):
    def check():
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page = tab(site)
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    check()
    page.goto(f"{site}#/practice/svm.order-c")
    play(page, right=False)
    page.get_by_text("Explore").click()
    page.get_by_role("button", name="Share").click()
    page.wait_for_selector(".explore input")
    check()
    for link, then in [("Mistakes", ".entries a"), ("Mock exam", "text=5 questions")]:
        page.get_by_role("link", name=link).click()
        page.wait_for_selector(then)
        check()
        page.click(then)
        page.wait_for_selector("form")
        check()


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
    page.wait_for_selector("form[data-saved]")
    activate("Next question")
    page.wait_for_selector("form:not([data-saved])")
    expect(page.locator("h1")).to_be_focused()


def test_the_site_gives_away_nothing_of_the_exam(built):
    everything = b"".join(contents(built / "site").values()).decode("utf-8", "ignore")
    papers = list(Record.open(built).papers())
    eigenvalues = [
        "".join(f"<mn>{n}</mn>" for n in paper.questions[0].stem.split("$$")[1].split(r",\quad ")) for paper in papers
    ]
    numbers_only = everything.replace(r"<mo lspace=\"0em\" rspace=\"0.167em\">,</mo><mspace width=\"1em\" />", "")
    assert "</mn><mn>" in numbers_only
    assert [secret for secret in (str(SEED), *eigenvalues, *(p.code for p in papers)) if secret in numbers_only] == []

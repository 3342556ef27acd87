"""Progress across files, sites and releases."""

import json
import shutil

import pytest
from playwright.sync_api import expect
from students import answer, entered, exported, play, press, start_mock, stored, upload, visit
from support import QUICK_TYPE, ROOT

# Stores progress where and how the release of format 1 did.
STORE_AS_RELEASED = """async (progress) => {
    const lists = ["attempts", "mistakes", "mocks"];
    const request = indexedDB.open("quizgen", 1);
    request.onupgradeneeded = () => {
        for (const name of lists) {
            const list = request.result.createObjectStore(name, {keyPath: "id"});
            list.createIndex("time", "time");
            progress[name].forEach((record) => list.put(record));
        }
    };
    (await outcome(request)).close();
    localStorage.setItem("quizgen topics", "PCA\\nGaussian mixtures");
}"""


@pytest.fixture
def released():
    return json.loads((ROOT / "tests/stored/format-1/progress.json").read_bytes())


@pytest.fixture
def other_site(built, tmp_path):
    return (shutil.copytree(built / "site", tmp_path / "site") / "index.html").as_uri()


def test_export_and_import(tab, site, server):
    page = tab(f"{site}#/practice/{QUICK_TYPE}")
    play(page, right=False)
    progress = exported(page)

    other = tab(f"{server}#/practice")
    play(other)
    visit(other, "Home")
    lost_card = {
        "id": "m",
        "time": 1,
        "deadline": 2,
        "questions": [progress["attempts"][0] | {"points": 1, "seed": 99}],
    }
    for damaged, message in [
        (json.dumps(progress).encode()[:-50], "cut short"),
        (progress | {"format": 3}, "newer quizgen"),
        (progress | {"answers": None}, "“answers” is missing"),
        (progress | {"attempts": [*progress["attempts"], {"id": "x"}]}, "entry 2 of its list “attempts”"),
        (progress | {"cards": [progress["cards"][0] | {"html": "<p>"}]}, "entry 1 of its list “cards”"),
        (progress | {"mocks": [lost_card]}, "entry 1 of its list “mocks”"),
    ]:
        upload(other, damaged)
        expect(other.locator("main .notice")).to_contain_text(message)
        assert len(stored(other, "attempts")) == 1
    for encoding, said in [("utf-16", "Imported 1 answer"), ("utf-8-sig", "here already")]:
        upload(other, json.dumps(progress, ensure_ascii=False).encode(encoding))
        expect(other.get_by_text(said)).to_be_visible()
    assert progress["attempts"][0] in stored(other, "attempts")
    visit(other, "Mistakes")
    press(other, "you scored 0%")
    expect(other.locator("form h2")).to_contain_text("Explained variance")


def test_an_import_from_another_course_says_what_home_leaves_out_and_starts_no_mock(device, site):
    page = device()(f"{site}#/practice/{QUICK_TYPE}")
    play(page, right=False)
    visit(page, "Mock exam")
    start_mock(page)
    answer(page.locator("form").first)
    foreign = json.dumps(exported(page)).replace(QUICK_TYPE, "other.course").encode()

    other = device()(site)
    upload(other, foreign)
    report = other.locator("#transfer")
    expect(report).to_contain_text("Imported 1 answer. 1 is to a type that this site does not have")
    expect(report).to_contain_text("mock exam was left out")
    assert stored(other, "mocks") == []
    visit(other, "Mistakes")
    expect(other.get_by_role("link", name="you scored")).to_have_count(1)


def test_a_large_import_deletes_nothing(tab, site, released):
    page = tab(f"{site}#/mock")
    start_mock(page)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Hand in")
    page.wait_for_selector(".overview")
    mistake = released["mistakes"][0]
    later = 4 * 10**12
    released["mistakes"] = [
        mistake | {"id": f"m{n}", "time": later, "card": mistake["card"] | {"seed": n}} for n in range(50)
    ]
    released["mocks"] = [released["mocks"][0] | {"id": f"k{n}", "time": later} for n in range(10)]
    visit(page, "Home")
    upload(page, released)
    expect(page.get_by_text("Imported")).to_be_visible()
    visit(page, "Mistakes")
    expect(page.locator("a", has_text="left blank")).to_have_count(5)
    expect(page.locator("a", has_text="you scored")).to_have_count(50)
    visit(page, "Mock exam")
    expect(page.locator(".entries a")).to_have_count(11)


def test_a_released_file_opens_and_cannot_carry_scripts(tab, site, released):
    mistake = released["mistakes"][0]
    for card in [mistake["card"], *released["mocks"][0]["cards"]]:
        card["html"] += '<img src=x onerror="window.ran=1"><svg onload="window.ran=1"></svg>'
    page = tab(site)
    upload(page, released)
    expect(page.get_by_text(f"Imported {len(released['attempts'])} answers")).to_be_visible()
    page.goto(f"{site}#/mistakes/{mistake['id']}/solution")
    expect(page.locator(".solution")).to_be_visible()
    assert entered(page) == [mistake["responses"]]
    assert page.locator("main svg, [onerror], [src=x]").count() == 0
    page.goto(f"{site}#/mock/{released['mocks'][0]['id']}")
    expect(page.locator(".result")).to_contain_text("Score: 2 of")
    assert page.evaluate("window.ran") is None


def test_progress_that_the_release_stored_in_the_browser_is_still_there(tab, either, released):
    finished = released["mocks"][0]
    released["mocks"].append(finished | {"id": "running", "finished": False, "deadline": 4 * 10**12})
    page = tab(either)
    page.evaluate(STORE_AS_RELEASED, released)
    for _ in ("adopted", "and not twice"):
        page.reload()
        expect(page.get_by_label("Tick Gaussian mixtures")).to_be_checked()
        kept = [{name: attempt[name] for name in released["attempts"][0]} for attempt in stored(page, "attempts")]
        assert kept == released["attempts"]
    press(page, "Carry on with your mock exam")
    page.wait_for_selector("[role=timer]")
    assert entered(page) == finished["responses"]
    visit(page, "Mistakes")
    expect(page.locator(".entries a")).to_have_count(1)


def test_two_sites_on_one_disk_keep_their_own_progress_and_a_moved_one_can_fetch_it(tab, site, other_site):
    page = tab(f"{site}#/practice")
    play(page)
    visit(page, "Mock exam")
    start_mock(page)
    other = tab(other_site)
    assert stored(other, "attempts") == stored(other, "mocks") == []
    press(other, "Add progress from")
    expect(other.get_by_text("Imported 1 answer")).to_contain_text("An unfinished mock exam came too")
    expect(other.get_by_text("Carry on with your mock exam")).to_be_visible()


def test_a_stored_file_of_the_second_format_opens_whole(tab, site):
    progress = json.loads((ROOT / "tests/stored/format-2/progress.json").read_bytes())
    page = tab(site)
    upload(page, progress)
    expect(page.get_by_text("Imported")).to_be_visible()
    for kind in ("attempts", "mocks", "endings", "answers"):
        assert stored(page, kind) == progress[kind]
    page.goto(f"{site}#/mock/{progress['mocks'][0]['id']}")
    expect(page.locator(".result")).to_contain_text("Score: 2 of 10")  # one of five questions, with two parts each

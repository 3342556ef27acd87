"""The home page: what to do next, and finding a topic."""

import json
import shutil

import pytest
from accessibility import violations
from playwright.sync_api import expect
from students import PHONE, press, remember, visit
from support import QUICK_TYPE

from quizgen.engine.translation.catalogues import Translation
from quizgen.model.labels import Labels
from quizgen.model.topics import AREAS, OTHER_AREA, areas_of
from quizgen.practice import site as site_files


@pytest.fixture
def large_site(built, tmp_path):
    """The home page of 150 types in 30 topics, two of them an instructor's own."""
    known = [topic.id for area in AREAS for topic in area.topics]
    topics = [*known[-28:], "my-course", "zoo"]
    types = [
        {"id": f"{topic}.t{number}", "topic": topic, "title": f"Exercise {number} <{topic}>", "minutes": 2, "deep": []}
        for topic in topics
        for number in range(5)
    ]
    bank = {summary["id"]: ["0"] for summary in types}
    for name, content in site_files.app_files("Large", types, bank, Labels(), Translation()).items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "pictures").mkdir()
    for topic in topics:
        shutil.copy(built / "site/pictures/svm.svg", tmp_path / f"pictures/{topic}.svg")
    return (tmp_path / "index.html").as_uri()


def test_topics_fall_into_areas_and_unknown_ones_come_last():
    areas = areas_of(["zoo", "svm", "my-course", "knn", "svm"])
    names = {area.name: [topic.name for topic in area.topics] for area in areas}
    assert names == {"Classification": ["k-NN", "SVM"], OTHER_AREA: ["My course", "Zoo"]}


def test_every_built_in_topic_has_an_area(cli):
    topics = {summary["topic"] for summary in json.loads(cli("list", "--json").output)}
    assert OTHER_AREA not in [area.name for area in areas_of(topics)]


def test_home_opens_on_the_weak_type_with_its_reason(device, site):
    page = device(**PHONE)(site)
    remember(page, "svm.order-c", [0, 0, 1, 0, 0])
    remember(page, QUICK_TYPE, [1, 1])
    page.reload()
    first = page.locator("#next a").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text("You got 1 of the last 5 right.")
    expect(page.locator("#next a", has_text="Explained variance")).to_have_count(0)
    expect(page.locator(".summary")).to_contain_text("Tried: 2 of 4 types")
    expect(page.locator(".summary")).to_contain_text("Skill in those: 56%")

    badges = page.locator(".topic .badge")
    expect(badges).to_have_text(["1 weak", "Not tried", "Mastered"])
    colours = badges.evaluate_all("all => all.map(badge => getComputedStyle(badge).backgroundColor)")
    assert len(set(colours)) == 3
    expect(page.locator(".topic", has_text="SVM")).to_contain_text("1 of 2 tried")
    first.tap()
    expect(page.locator("form h2")).to_contain_text("penalty C")


def test_each_topic_has_a_picture_of_its_own(tab, either):
    pictures = tab(either).locator(".topic img")
    widths = pictures.evaluate_all(
        "all => Promise.all(all.map(image => image.decode().then(() => image.naturalWidth)))"
    )
    assert len(widths) == 3
    assert all(widths)


def test_150_types_stay_short_and_findable(device, large_site):
    page = device(**PHONE)(large_site)
    remember(page, "tree.t3", [0])
    page.reload()
    expect(page.locator(".area")).to_have_count(7)
    assert page.evaluate("document.documentElement.scrollHeight") < 2.5 * 667
    expect(page.locator(".area summary", has_text="Classification")).to_contain_text("1 weak")
    assert violations(page) == []

    for query, count in [("random forest", 5), ("KMEANS", 10), ("k means 3", 2), ("<zoo>", 5), ("xyz", 0)]:
        page.get_by_role("searchbox").fill(query)
        expect(page.locator("#found a")).to_have_count(count)
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    page.get_by_text(OTHER_AREA).tap()
    page.locator(".topic a", has_text="My course").press("Enter")
    expect(page.locator(".entries a")).to_have_count(5)


def test_the_focus_never_hides_behind_the_start_bar(device, large_site):
    page = device(viewport={"width": 700, "height": 500})(large_site)
    page.get_by_role("checkbox").first.press("Space")
    covered = """() => {
        const bar = document.querySelector(".start").getBoundingClientRect();
        return document.activeElement.getBoundingClientRect().bottom > bar.top + 1;
    }"""
    for _ in range(50):
        page.keyboard.press("Tab")
        assert not page.evaluate(covered)


def test_ticked_topics_are_kept_and_set_the_drill_and_the_mock(tab, site):
    page = tab(site)
    page.get_by_label("Tick PCA").check()
    press(page, "Practise 1 topic")
    expect(page.locator("h1")).to_have_text("Practice: PCA")
    later = tab(site)
    expect(later.get_by_label("Tick PCA")).to_be_checked()
    visit(later, "Mock exam")
    press(later, "5 questions")
    expect(later.get_by_text("holds only 4 questions")).to_be_visible()

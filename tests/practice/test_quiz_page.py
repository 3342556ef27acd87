"""The self-marking page, in a real browser."""

import attrs
import pytest
from axe_playwright_python.sync_playwright import Axe
from support import EVERY_KIND, exam_of

import quizgen as qg
from quizgen.model.scoring import Scoring
from quizgen.writers.html import gallery_html, quiz_html


@pytest.fixture
def visit(page, tmp_path):
    def open_page(html):
        (tmp_path / "page.html").write_bytes(html)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_page


def violations(page):
    return [(found["id"], found["nodes"][0]["html"][:120]) for found in Axe().run(page).response["violations"]]


def test_every_kind_can_be_answered_by_keyboard_alone(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    assert not page.get_by_text("The worked reasoning.").is_visible()
    parts = ["Tab ArrowDown", "Tab Space Tab Tab Space Tab", "Tab c Tab a Tab b", "Tab d Tab a", "Tab 3 / 4"]
    for key in " ".join([*parts, "Tab Enter"]).split():
        page.keyboard.press(key)
    assert page.inner_text("#score") == "Score: 6 of 6"
    assert page.get_by_text("The worked reasoning.").is_visible()
    assert page.evaluate("document.activeElement.textContent") == "Worked solution"


def test_wrong_answers_score_as_in_python_and_name_the_misconception(visit):
    scoring = Scoring(penalty=0.25)
    page = visit(quiz_html(*exam_of(EVERY_KIND, scoring=scoring)))
    page.check("[name=q1-1][value=D]")
    page.check("[name=q1-2][value=A]")
    for menu, letter in zip(page.locator("select").all(), "CBADB", strict=True):
        menu.select_option(letter)
    page.fill("input[type=text]", "1,5")
    page.click("#check-all")
    responses = zip(EVERY_KIND.parts, ["D", "A", "CBA", "DB", "1,5"], strict=True)
    expected = scoring.total([[scoring.part(part.answer, part.points, typed) for part, typed in responses]])
    assert page.inner_text("#score") == f"Score: {expected:.2f} of 6"
    verdicts = page.locator(".verdict").all_inner_texts()
    assert "Reason about bias." in verdicts[0]
    assert "Forgets to halve." in verdicts[4]


def test_unreadable_input_asks_again_and_costs_nothing(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    page.fill("input[type=text]", "most of it")
    page.click("form button")
    assert "Write a number" in page.locator(".verdict").last.inner_text()
    assert page.evaluate("document.activeElement.value") == "most of it"
    assert page.inner_text("#score") == ""
    page.fill("input[type=text]", ".75")
    page.click("form button")
    assert page.inner_text("#score") == "Score: 1 of 6"


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_the_page_fits_the_screen_and_has_no_axe_violations(page, visit, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    wide = attrs.evolve(EVERY_KIND, stem="$$" + " + ".join(f"x_{{{n}}}" for n in range(40)) + "$$")
    figures = [qg.generate(type_id, seed=1) for type_id in ("svr.what-changed", "svm.order-c", "svm.solve-by-hand")]
    visit(quiz_html(*exam_of(wide, *figures)))
    for _ in ("before checking", "after"):
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.querySelectorAll('.panels img')].every(i => i.naturalWidth > 0)")
        shrunk = (
            "[...document.querySelectorAll('.panels img')].filter(i => i.offsetWidth && i.offsetWidth < i.naturalWidth)"
        )
        assert page.evaluate(f"{shrunk}.length") == 0
        page.evaluate("document.getElementById('check-all').click()")


def test_the_gallery_has_no_axe_violations(visit):
    assert violations(visit(gallery_html({"svm.order-c": [qg.generate("svm.order-c", seed=1)]}))) == []


def test_users_text_stays_text(visit):
    hostile = "</script><img src=x onerror=alert(1)>'\""
    stem = hostile + r" [link](javascript:alert(1)) $\text{<b>&}\href{javascript:alert(1)}{x}$"
    page = visit(quiz_html(*exam_of(attrs.evolve(EVERY_KIND, stem=stem), title=hostile)))
    assert page.inner_text("h1") == hostile
    assert page.locator("main img, main a, math b, [href^=javascript]").count() == 0

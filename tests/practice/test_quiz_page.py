"""The self-marking page, in a real browser."""

import attrs
import pypdfium2
import pytest
from accessibility import violations
from playwright.sync_api import expect
from students import PHONE, answer, entered, fill_storage, press
from support import EVERY_KIND, exam_of, page_texts

import quizgen as qg
from quizgen.model.answers import Open
from quizgen.model.question import Part
from quizgen.model.scoring import Scoring
from quizgen.writers.html import gallery_html, quiz_html

ESSAY = attrs.evolve(EVERY_KIND, parts=(Part("Discuss.", Open(3)),))
WIDE_TABLE = attrs.evolve(
    EVERY_KIND, stem="|".join(["head"] * 12) + "\n" + "|".join(["---"] * 12) + "\n" + "1|" * 11 + "987"
)


def with_sum_of(terms):
    return attrs.evolve(EVERY_KIND, stem="$$" + " + ".join(f"x_{{{n}}}" for n in range(terms)) + " = 987$$")


@pytest.fixture
def visit(page, tmp_path):
    def open_page(html):
        (tmp_path / "page.html").write_bytes(html)
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector("main:not([inert])")
        return page

    return open_page


@pytest.fixture
def saved(tmp_path):
    def save(*questions, name="quiz.html"):
        (tmp_path / name).write_bytes(quiz_html(*exam_of(*questions)))
        return (tmp_path / name).as_uri()

    return save


def test_every_kind_can_be_answered_by_keyboard_alone(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    assert not page.get_by_text("The worked reasoning.").is_visible()
    parts = ["Tab ArrowDown", "Tab Space Tab Tab Space Tab", "Tab c Tab a Tab b", "Tab d Tab a", "Tab 3 / 4"]
    for key in " ".join([*parts, "Tab Enter"]).split():
        page.keyboard.press(key)
    assert page.inner_text("#score") == "Score: 6 of 6"
    assert page.get_by_text("The worked reasoning.").is_visible()
    assert page.evaluate("document.activeElement.textContent") == "Right. Score: 1 of 1"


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
    assert "Why this is wrong" in verdicts[0]
    assert "Forgets to halve." in verdicts[4]
    assert "The likely mistake" in verdicts[4]


def test_unreadable_input_asks_again_and_costs_nothing(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    page.fill("input[type=text]", "most of it")
    press(page, "Check")
    assert "Write a number" in page.locator(".verdict").last.inner_text()
    assert page.evaluate("document.activeElement.value") == "most of it"
    assert page.inner_text("#score") == ""
    page.fill("input[type=text]", ".75")
    press(page, "Check")
    assert page.inner_text("#score") == "Score: 1 of 6"


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_the_page_fits_the_screen_and_has_no_axe_violations(page, visit, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    wide = attrs.evolve(EVERY_KIND, stem=f"{with_sum_of(40).stem}\n\n{WIDE_TABLE.stem}")
    figures = [qg.generate(type_id, seed=1) for type_id in ("svr.what-changed", "svm.order-c", "svm.solve-by-hand")]
    visit(quiz_html(*exam_of(wide, *figures)))
    page.on("dialog", lambda dialog: dialog.accept())
    for _ in ("before checking", "after"):
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.querySelectorAll('.panels img')].every(i => i.naturalWidth > 0)")
        page.evaluate("document.getElementById('check-all').click()")


def test_axe_sees_a_fault_that_comes_after_its_first_look(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    assert violations(page) == []
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert [rule for rule, _ in violations(page)] == ["button-name"]


def test_the_gallery_has_no_axe_violations(visit):
    assert violations(visit(gallery_html({"svm.order-c": [qg.generate("svm.order-c", seed=1)]}))) == []


def test_users_text_stays_text(visit):
    hostile = "</script><img src=x onerror=alert(1)>'\""
    stem = hostile + r" [link](javascript:alert(1)) $\text{<b>&}\href{javascript:alert(1)}{x}$"
    page = visit(quiz_html(*exam_of(attrs.evolve(EVERY_KIND, stem=stem), title=hostile)))
    assert page.inner_text("h1") == hostile
    assert page.locator("main img, main a, math b, [href^=javascript]").count() == 0


def test_answers_and_marks_survive_a_reload_and_a_second_tab_until_the_student_starts_again(tab, saved):
    address = saved(EVERY_KIND, EVERY_KIND, ESSAY)
    page = tab(address)
    answer(page.locator("form").nth(0))
    press(page, "Check")
    page.locator("select").last.select_option("B")
    page.fill("textarea", "My essay.\nIts second line.")
    given = entered(page)
    page.reload()
    expect(page.locator("#score")).to_have_text("Score: 6 of 12")
    assert entered(page) == given

    second = tab(address)
    second.locator("input[type=text]").last.fill("0.75")
    expect(page.locator("input[type=text]").last).to_have_value("0.75")
    assert entered(second) == entered(page)
    assert entered(tab(saved(ESSAY, name="other.html"))) == [[""]]

    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Start again")
    for each in (page, second):
        expect(each.locator("textarea")).to_have_value("")
        expect(each.locator(".solution:visible")).to_have_count(0)


def test_the_warning_of_full_storage_is_in_view(device, saved):
    page = device(**PHONE)(saved(EVERY_KIND, EVERY_KIND, EVERY_KIND))
    fill_storage(page)
    answer(page.locator("form").nth(1))
    expect(page.locator("#trouble")).to_be_in_viewport(ratio=0.99)


def test_checking_all_asks_before_it_marks_unfinished_parts(tab, saved):
    page = tab(saved(EVERY_KIND, EVERY_KIND))
    answer(page.locator("form").first)
    page.locator("select").last.select_option("A")
    asked = []

    def decline(dialog):
        asked.append(dialog.message)
        dialog.dismiss()

    page.once("dialog", decline)
    press(page, "Check all")
    assert asked == ["Unfinished parts: 5. Check anyway, and show all solutions?"]
    expect(page.locator(".solution:visible")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Check all")
    expect(page.locator(".solution:visible")).to_have_count(2)


def test_a_half_filled_matching_asks_back_and_then_earns_its_share(visit):
    page = visit(quiz_html(*exam_of(EVERY_KIND)))
    page.locator("select").last.select_option("A")
    press(page, "Check")
    expect(page.get_by_text("still empty")).to_be_visible()
    press(page, "Check anyway")
    assert page.inner_text("#score") == "Score: 0.5 of 6"


def test_a_reversed_order_is_named_and_each_sign_stays_beside_its_menu(device, saved):
    page = device(**PHONE)(saved(EVERY_KIND))
    for menu, letter in zip(page.locator("select").all(), "BACAD", strict=True):
        menu.select_option(letter)
    press(page, "Check")
    expect(page.get_by_text("right order backwards")).to_be_visible()
    for menu, sign in zip(page.locator("select").all(), page.locator(".sign").all(), strict=True):
        assert 0 < sign.bounding_box()["y"] - menu.bounding_box()["y"] < menu.bounding_box()["height"] / 2


def test_a_swiped_table_stays_put_when_the_address_bar_moves(device, saved):
    page = device(**PHONE)(saved(WIDE_TABLE))
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    page.locator(".wide").evaluate("scroller => scroller.scrollLeft = 50")
    page.set_viewport_size({"width": 375, "height": 600})
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Check all")
    assert page.locator(".wide").evaluate("scroller => scroller.scrollLeft") == 50


def test_a_long_formula_wraps_outside_its_brackets(device, saved):
    stem = "$$" + " + ".join(f"(a_{{{n}}} + b)^2" for n in range(12)) + "$$"
    page = device(**PHONE)(saved(attrs.evolve(EVERY_KIND, stem=stem)))
    assert page.locator(".wide, .fitted").count() == 0
    assert page.locator(".pieces > math").all_text_contents() == [f"(a{n}+b)2{'+' * (n < 11)}" for n in range(12)]


@pytest.mark.parametrize("wide", [with_sum_of(40), WIDE_TABLE], ids=["formula", "table"])
def test_the_quiz_prints_as_a_sheet_from_a_phone(device, saved, wide):
    figures = [qg.generate("svm.order-c", seed=seed, ask="decreasing") for seed in range(3)]
    page = device(**PHONE, color_scheme="dark")(saved(wide, *figures))
    page.wait_for_selector(".wide, .pieces")
    printed = page.pdf(format="A4")
    texts = page_texts(printed)
    assert "Name" in texts[0]
    assert all(texts)
    assert "987" in texts[0]
    assert [word for word in ("Check", "Start again", "Enlarge", "in the figure", "▸") if word in " ".join(texts)] == []
    # A question's heading, its figure's legend and its first part are on one page.
    for text in texts:
        assert text.count("Question ") - text.count("Single?") == text.count("decision boundary") <= text.count("(a)")
    with pypdfium2.PdfDocument(printed) as document:
        text_page = document[0].get_textpage()
        last_digit = text_page.search("987").get_next()[0] + 2
        assert text_page.get_charbox(last_digit)[2] < document[0].get_width() - 40
        assert document[0].render(grayscale=True).to_numpy().mean() > 240

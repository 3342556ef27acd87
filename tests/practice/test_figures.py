"""Figures on a phone: in view together, and answered by tapping."""

import attrs
import numpy as np
import pytest
from accessibility import violations
from each_type import every_type, one_question_of_each_form
from playwright.sync_api import expect
from students import PHONE, double_tap, entered
from support import exam_of

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.voice import Voice
from quizgen.model.answers import Choice, Matching, Multiple, Option, Ordering
from quizgen.model.figure import Figure, Panel, Sweep, View
from quizgen.model.labels import Labels
from quizgen.model.marks import Arrow, Label, Lines, Points
from quizgen.model.question import Part, Question
from quizgen.practice.pictures import topic_picture
from quizgen.practice.site import card
from quizgen.practice.sliders import sliders
from quizgen.writers.html import quiz_html
from quizgen.writers.screen_figures import phone_widths, taps

VIEW = View((0, 10), (0, 10), (55, 55), "none")
ABC = tuple(map(Option, "ABC"))
PANELS = Figure([Panel(VIEW, [Points([(place, 5)])], letter) for place, letter in enumerate("ABC")], "Three panels.")
MARKS = [
    Points([(1, 9), (2, 9)], names=["A", "B"]),
    Arrow((5, 5), (9, 9), name="C"),
    Arrow((5, 5), (9, 1), name="D"),
    Lines([[(0, 1), (4, 1)]], name="E"),
    Lines([[(5, 9.5), (5, 7)]]),
    Label((4.5, 9.5), "F"),
]
NAMED = Figure([Panel(VIEW, MARKS)], "Named marks.")
SCREEN_WITHOUT_BARS = 550  # what Safari leaves of an iPhone SE's 667 px

# What keeps each question from being answered on the screen as it is.
PHONE_FAULTS = """({cards, screenHeight}) => cards.flatMap((card, index) => {
    const faults = [];
    const kept = make("div", {}, sanitised(card.html)).innerHTML;
    if (kept !== make("div", {innerHTML: card.html}).innerHTML) faults.push("markup is dropped");
    const form = cardForm(card, card.title);
    mainElement.replaceChildren(form);
    fitWideContent(form);
    if (form.querySelector(".wide")) faults.push("scrolls sideways");
    const panels = form.querySelector(".statement .panels");
    if (panels?.offsetHeight > screenHeight) faults.push("panels are apart");
    for (const element of form.querySelectorAll(".statement .panel, .option, select, input")) {
        const {left, right} = element.getBoundingClientRect();
        if (left < 0 || right > 375) faults.push(`${element.className} is off screen`);
    }
    for (const panel of form.querySelectorAll(".statement .panel")) {
        const printed = parseFloat(panel.style.getPropertyValue("--printed"));
        if (panel.offsetWidth < 0.55 * printed) faults.push("a panel is tiny");
    }
    revealQuestion(form, [], catalogue.settings);
    if (document.documentElement.scrollWidth > 375) faults.push("the solution widens the page");
    mainElement.replaceChildren();  // so that nothing is painted
    return faults.map((fault) => `card ${index}: ${fault}`);
})"""


@pytest.fixture
def asking(device, tmp_path):
    def open_quiz(figure, *answers):
        question = Question("test.taps", "Taps", "A stem.", tuple(Part("Which?", each) for each in answers), figure)
        (tmp_path / "quiz.html").write_bytes(quiz_html(*exam_of(question)))
        page = device(**PHONE)((tmp_path / "quiz.html").as_uri())
        page.wait_for_selector("main[data-ready]")
        return page

    return open_quiz


def tap_panel(page, letter):
    page.tap(f".panel[data-name={letter}]")


@pytest.fixture(scope="session")
def phone(browser, site):
    """One page for all types. A script error fails the last test."""
    errors = []
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(site)
        page.wait_for_selector("main:not([inert]) h1")
        page.evaluate("document.fonts.load('1em \"quizgen math\"')")
        yield page
    assert errors == []


@every_type
def test_every_type_is_answerable_on_a_phone(phone, type_id):
    cards = [card(question, 1, Labels(), False) for question in one_question_of_each_form(type_id)]
    assert phone.evaluate(PHONE_FAULTS, {"cards": cards, "screenHeight": SCREEN_WITHOUT_BARS}) == []


def test_a_tap_on_a_panel_answers_the_chosen_part(asking):
    page = asking(PANELS, Choice(ABC, "A"), Multiple(ABC, "AB"))
    tap_panel(page, "A")
    tap_panel(page, "B")
    page.get_by_role("button", name="(b)").tap()
    tap_panel(page, "C")
    tap_panel(page, "A")
    assert entered(page) == [["B", "AC"]]
    expect(page.locator(".choice")).to_have_count(2)
    assert violations(page) == []
    page.locator("[type=radio][value=C]").press("Space")
    expect(page.locator(".panel[data-name=C] .choice")).to_be_visible()
    expect(page.locator(".choice")).to_have_count(1)


@pytest.mark.parametrize(
    "answer", [Ordering(ABC, "CAB", ("least", "most")), Matching(ABC, "CAB", ("least", "$x$", "y"))]
)
def test_taps_fill_places_in_turn_and_can_be_taken_back(asking, answer):
    page = asking(PANELS, answer)
    expect(page.locator(".tapping")).to_contain_text("least")
    page.hover(".panel[data-name=B]")
    box = page.locator(".panel[data-name=B]").bounding_box()
    double_tap(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tap_panel(page, "A")
    assert entered(page) == [["BA_"]]
    for letter in "BCB":
        tap_panel(page, letter)
    page.reload()
    page.click("form > button")
    expect(page.locator("#score")).to_have_text("Score: 1 of 1")
    tap_panel(page, "A")
    assert entered(page) == [["CAB"]]


def test_a_tap_takes_the_nearest_point_arrow_or_line_within_reach(asking):
    page = asking(NAMED, Choice(tuple(map(Option, "ABCDEF")), "A"))
    box = page.locator(".panel").bounding_box()

    def answer_after_tap(x, y):
        page.touchscreen.tap(box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10))
        return entered(page)[0][0]

    places = [(3, 5), (1.1, 8.8), (1.9, 8.8), (7, 7.3), (7, 3), (2, 1.2), (5, 7.2), (3, 5)]
    assert [answer_after_tap(*place) for place in places] == ["", "A", "B", "C", "D", "E", "F", "F"]


def test_only_options_that_name_the_figure_can_be_tapped():
    def choice(*texts):
        return Choice(tuple(map(Option, texts)), "A")

    assert taps(choice("Point B", "Point A"), NAMED) == {"on": "marks", "names": ["B", "A"]}
    assert taps(choice("A", "B", "C"), PANELS) == {"on": "panels", "names": ["A", "B", "C"]}
    assert taps(choice("A", "B"), PANELS) is None
    assert taps(choice("A rises", "B falls"), NAMED) is None
    both = Figure([attrs.evolve(panel, marks=MARKS) for panel in PANELS.panels], "Letters twice.")
    assert taps(choice("A", "B", "C"), both) is None
    hidden = Figure([Panel(VIEW, [Points([(1, 1), (2, 2)], names="AB", reveal=True)])], "Named in the solution.")
    assert taps(choice("A", "B"), hidden) is None


def test_a_diagram_beside_lettered_panels_takes_the_room_that_they_leave():
    plots = [Panel(VIEW, [], letter) for letter in "ABCD"]
    diagram = Panel(View((0, 55), (0, 30), (55, 30), "none"), [])
    of_diagram, *of_plots = phone_widths(Figure([diagram, *plots], ""))
    assert of_diagram > 1.2 * max(of_plots)
    assert len(set(phone_widths(Figure([Panel(VIEW, []), *plots], "")))) == 1


def test_a_shrunk_figure_can_be_enlarged(asking):
    page = asking(PANELS, Choice(ABC, "A"))
    small = page.locator(".panel").first.bounding_box()["width"]
    page.get_by_role("button", name="Enlarge").tap()
    assert page.locator(".panel").first.bounding_box()["width"] > 1.9 * small
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def marked_stops(asked, sweep):
    question = Question("test.explore", "", "", (), Figure(asked, ""))
    (slider,) = sliders(question, [sweep], Labels())
    assert np.ptp([stop["height"] for stop in slider["stops"]]) == 0
    return slider


def test_explore_marks_the_stops_that_a_type_names_or_else_those_that_draw_a_panel():
    first, second, third = (attrs.evolve(panel, label="") for panel in PANELS.panels)
    stops = {"1": first, "2": first, "3": second, "$L_1$": attrs.evolve(third, note="A note.")}
    named = marked_stops(PANELS.panels, Sweep("$C$", stops, {"2": "A", "$L_1$": "Before"}))
    assert [stop["panels"] for stop in named["stops"]] == [[], ["A"], [], ["Before"]]
    assert "$" not in named["stops"][-1]["value"]
    assert named["data"] == "A"
    solved = attrs.evolve(second, marks=[*second.marks, Points([(1, 1)], "ring", reveal=True)])
    found = marked_stops([solved], Sweep("$C$", stops))
    assert [stop["panels"] for stop in found["stops"]] == [[], [], [""], []]


def test_explore_opens_on_the_fit_of_an_unlettered_panel(tab, site):
    stops = {str(place): attrs.evolve(panel, label="") for place, panel in enumerate(PANELS.panels)}
    page = tab(site)
    page.evaluate("slider => mainElement.append(sliderView(slider))", marked_stops([stops["2"]], Sweep("$C$", stops)))
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "2, as in the question")
    expect(page.locator(".notches button")).to_have_text(["◆"])


def test_a_topic_without_figures_still_has_a_picture():
    known = registry.load()
    text_only = known.get("pca.explained-variance")
    drawn = topic_picture([text_only], known, Voice())
    initial = topic_picture([text_only], registry.Registry({text_only.id: text_only}), Voice())
    assert initial.startswith(b"<svg")
    assert len(drawn) > 2 * len(initial)
    assert qg.practice_app("pca").test_client().get("/pictures/svm.svg").status_code == 404

"""The HTML inside a platform's page, where there is no style sheet and little room."""

import html
import re
from collections import Counter
from io import BytesIO

import attrs
import PIL.Image
import pytest
from export_support import ESSAY, alone
from lxml import etree
from support import exam_of

from quizgen.model.exam import Wording
from quizgen.model.figure import Figure, Panel, View
from quizgen.model.labels import Labels
from quizgen.model.marks import Points
from quizgen.writers.html import data_url
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.moodle.questions import markup_for
from quizgen.writers.lms.moodle.text import inert
from quizgen.writers.lms.solutions import solution_html
from quizgen.writers.lms.variants import variant_of

PIXELS_PER_MM = 96 / 25.4
# What Moodle's default theme leaves for a question's text, in CSS pixels, and the padding on each side of it.
DESKTOP, PHONE, PADDING = 617, 319, 20
# Moodle's default list.
EMOTICONS = (
    ":-),:),:-D,;-),:-/,V-.,:-P,:-p,B-),^-),8-),:o),:-(,:(,8-.,:-I,:-X,8-o,P-|,8-[,"
    "(grr),xx-P,|-.,}-],(h),(heart),(y),(n),(martin),( )"
)


def markup(**settings):
    return Markup(Labels(), {}, **settings)


def with_panels(count, size):
    marks = [Points([(0.2 * group + 0.1, 0.5)], group=group, legend=f"points of class {group}") for group in range(4)]
    panels = [Panel(View((0, 1), (0, 1), (size, size)), marks, label=letter) for letter in "ABCD"[:count]]
    return variant_of(attrs.evolve(ESSAY, figure=Figure(panels, "Some panels.")), Labels(), "V")


def laid_out(browser, body, width):
    """The boxes of the images, in a theme that shrinks images to fit, and whether the page overflows."""
    page = browser.new_page()
    box = f"width:{width}px;padding:0 {PADDING}px"
    page.set_content(f'<!DOCTYPE html><style>img {{max-width:100%}}</style><main style="{box}">{body}</main>')
    boxes = [image.bounding_box() for image in page.locator("img").all()]
    overflows = page.locator("main").evaluate("main => main.scrollWidth > main.clientWidth")
    page.close()
    return boxes, overflows


@pytest.mark.parametrize(
    ("count", "size", "width", "rows"),
    [
        (3, 55, DESKTOP, [3]),
        (3, 55, PHONE, [1, 1, 1]),
        (4, 41, DESKTOP, [4]),
        (4, 55, DESKTOP, [2, 2]),
        (1, 140, PHONE, [1]),
    ],
)
def test_panels_wrap_and_never_shrink(browser, count, size, width, rows):
    writer = markup_for(exam_of()[0])
    body = writer.statement(with_panels(count, size))
    for name, content in writer.images.items():
        body = body.replace(writer.prefix + name, data_url(content, "image/png"))
    boxes, overflows = laid_out(browser, body, width)
    assert not overflows
    assert list(Counter(box["y"] for box in boxes[:count]).values()) == rows
    assert all(box["width"] >= size * PIXELS_PER_MM for box in boxes[:count])
    assert all(box["width"] <= PHONE for box in boxes[count:])


def test_a_panel_s_frame_is_shown_at_its_verified_size():
    (png,) = with_panels(1, 55).figure.panels
    image = PIL.Image.open(BytesIO(png.data)).convert("L")
    row = image.crop((0, image.height * 4 // 5, image.width, image.height * 4 // 5 + 1))
    left, _, right, _ = row.point(lambda grey: grey < 200).getbbox()
    assert 55 <= (right - left) * png.width / image.width / PIXELS_PER_MM < 56
    assert png.alt.startswith("Some panels. Panel A")


def test_a_solution_stores_only_the_panels_that_it_changes():
    view = View((0, 1), (0, 1))
    plain = Panel(view, [Points([(0.5, 0.5)])], label="A")
    marked = Panel(view, [Points([(0.2, 0.2)], reveal=True)], label="B")
    variant = variant_of(attrs.evolve(ESSAY, figure=Figure([plain, marked], "Two.")), Labels(), "V")
    assert [a == b for a, b in zip(variant.figure.panels, variant.solved.panels, strict=True)] == [True, False]


def test_wide_tables_code_and_formulas_scroll_by_themselves(browser):
    table = "|" + " 1000.5 |" * 12 + "\n|" + "--:|" * 12
    formula = "x_{1}" * 40
    text = f"{table}\n\n```\n{'long_name' * 20}\n```\n\n$${formula}$$\n\nIn a line: ${formula}$"
    assert not laid_out(browser, markup().block(text), PHONE)[1]


def test_table_cells_are_ruled_and_padded_and_keep_their_alignment():
    cells = etree.fromstring(markup().block("| a | b |\n|--:|--|\n| 100 | 2000 |")).xpath("//th | //td")
    assert [bool(re.search("border:.*padding:", cell.get("style"))) for cell in cells] == [True] * 4
    assert ["text-align:right" in cell.get("style") for cell in cells] == [True, False] * 2


def test_dollar_signs_cannot_start_a_formula():
    written = markup().block(r"From \$\$ to \$\$\$, or \$5.")
    assert "$$" not in written
    assert "".join(etree.fromstring(written).itertext()) == "From $$ to $$$, or $5."


@pytest.mark.parametrize("code", [*EMOTICONS.split(","), "{1:SA:=x}", "{#1}", "_____", "$@NULL@$"])
def test_moodle_finds_none_of_its_codes_in_an_author_s_text(code):
    text = f"<p>f{code} and {code}</p>"
    assert code not in inert(text)
    assert html.unescape(inert(text)) == text


def test_no_brace_stays_open_across_a_tag_which_moodle_s_mathjax_filter_would_escape():
    written = inert(markup().block(r"Let $\left\{ x \right.$ and {1, **2**." + "\n\n" + r"Then $\frac{a}{b}$."))
    assert re.findall(r"\{[^}]+\}", written) == ["{a}", "{b}"]


def test_a_solution_says_when_its_key_is_the_instructor_s():
    def solution(question):
        return solution_html(markup(), variant_of(question, Labels(), "V"), question.lettered_parts())

    generated = alone("single")
    assert "verified" not in solution(generated)
    assert Labels().reworded_key in solution(Wording(stem="Other words.").disclaimed(generated))
    assert Labels().instructor_key in solution(ESSAY)


def test_statements_side_by_side_can_wrap_on_a_phone():
    page = markup().block(r"$$W = \begin{pmatrix} 1 \quad 2 \end{pmatrix}, \qquad x = 3, \quad y = 4$$")
    matrix, x, y = re.findall(r"\\\(\\displaystyle(.*?)\\\)", page)
    assert r"1 \quad 2" in matrix
    assert [x.strip(), y.strip()] == ["x = 3,", "y = 4"]
    assert "\\)\N{EM SPACE}\\(" in page


@pytest.mark.parametrize("tex", [r"\left(a \quad b\right)", r"\frac{a \quad b}{c}", r"\displaystyle a \quad b"])
def test_a_formula_is_not_cut_where_that_would_change_it(tex):
    assert markup().block(f"${tex}$").count(r"\(") == 1

"""Text that is pasted from LaTeX, Word or Moodle shows what its author wrote."""

import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.errors import TextError
from quizgen.render import markdown
from quizgen.render.proof import check_text


def html(text):
    return markdown.to_html(text, math=lambda tex, display: f"[[{tex}]]" if display else f"[{tex}]")


def shown(text):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html(text))).split())


def cells(text):
    return re.findall(r"<t[hd](?: [^>]*)?>(.*?)</t[hd]>", html(text))


@pytest.mark.parametrize(
    "text",
    [
        "A false alarm costs $5 and a miss $10.",
        "Between $5-$10 a day, or 5$ to 10$.",
        "Cost ($) against gain ($)",
        "Compute 2*3*4 and (a+b)*(c+d).",
        "Call __init__ with max_depth and min_samples_leaf.",
        "US$ 4 or US$5",
        "+ 1 for a win\n- 1 for a loss",
        "L = mse\n+ l2 penalty\n- entropy bonus",
        "> 0.5 is positive",
        "# of samples is 10",
        "<b>bold</b> & a<b",
    ],
)
def test_prose_stays_as_it_is_typed(text):
    check_text(text)
    assert shown(text) == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let \(x\) be \[ y = 2 \] here.", "Let [x] be [[y = 2]] here."),
        ("It costs $5 for each of $n$ points.", "It costs $5 for each of [n] points."),
        ("$2 x$ and $3$", "[2 x] and [3]"),
        ("$$a\n+ b\n- c$$", "[[a + b - c]]"),
        (r"\begin{equation}x\end{equation}", r"[[\begin{equation}x\end{equation}]]"),
        (r"\textbf{Na\"ive} ``Bayes'' gets 90\%", "Naïve “Bayes” gets 90%"),
        ("See Fig.~1, rows 3--5, and y~x.", "See Fig. 1, rows 3–5, and y~x."),
        ("`$x$ * 2`", "$x$ * 2"),
    ],
)
def test_formulas_are_told_from_prose(text, expected):
    assert shown(text) == expected


def test_bars_in_a_formula_do_not_split_a_cell():
    table = "| Event | Value |\n|-|-|\n| $P(A|B)$ | 0.3 |\n| $\\|w\\|$ | 2 |"
    assert cells(table) == ["Event", "Value", "[P(A|B)]", "0.3", r"[\|w\|]", "2"]


def test_cells_with_tabs_between_them_are_a_table():
    assert cells("x\ty\n1\t2") == ["x", "y", "1", "2"]


def test_code_without_a_fence_keeps_its_lines_and_indentation():
    lines = html("for x in data:\n    w = w - x\nprint(w)").replace("\N{NO-BREAK SPACE}", "_").split("<br />\n")
    assert lines == ["<p>for x in data:", "____w = w - x", "print(w)</p>"]


def test_the_inner_bullets_of_word_nest():
    assert html("•\touter\n\to\tinner").count("<ul>") == 2


def test_the_title_of_an_image_is_its_caption():
    text = markdown.to_html('![heat](heat.png "Figure 3")', lambda name: (name, 10))
    assert text.endswith("<p>Figure 3</p>")


def test_a_list_keeps_its_numbers():
    assert '<li value="5">' in html("1. one\n2. two\n5. five")


def test_a_deep_list_keeps_every_item():
    text = "\n".join(f"{'  ' * depth}- level{depth}" for depth in range(14))
    check_text(text)
    assert shown(text).split() == [f"level{depth}" for depth in range(14)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("| a | b |\n|-|-|\n| 1 | 2 | 3 |", "more cells than its heading"),
        ("| a | b |\n|-|-|-|\n| 1 | 2 |", "equally many cells"),
        ("\\begin{itemize}\n\\item one\n\\end{itemize}", "Start each item"),
        ("Let $x_i be the input and $y_i$ the label", "no closing"),
        (r"\includegraphics{plot}", "for a figure"),
        ("\n".join(f"{'  ' * depth}- x" for depth in range(30)), "nested more than"),
    ],
)
def test_what_would_be_lost_is_refused(text, advice):
    with pytest.raises(TextError, match=advice):
        check_text(text)


@settings(derandomize=True, max_examples=300)
@given(st.text(alphabet="ab1 .)*_$\\`|#>-[]()!&;'\"~+{}", max_size=12))
def test_escaped_text_is_shown_exactly(text):
    assert shown(markdown.escape(text)) == " ".join(text.split())

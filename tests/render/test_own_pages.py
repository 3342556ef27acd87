"""An instructor's tables and figures reach the paper whole."""

from io import BytesIO

import numpy as np
import PIL.Image
import pytest
from exam_files import build_text, own_question
from matplotlib.figure import Figure
from support import page_texts

import quizgen as qg
from quizgen.render.fonts import Typeface
from quizgen.render.prose import Setter

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="60">{}</svg>'


def table(rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|-" * len(rows[0]) + "|", *lines[1:]])


def printed(folder, text):
    build_text(folder, own_question(text), formats="pdf")
    return page_texts(folder / "out/print.pdf")


def stored(folder, name):
    record = build_text(folder, own_question(f"![a figure]({name})"))
    (png,) = record.exam.assets.values()
    return np.asarray(PIL.Image.open(BytesIO(png)).convert("L"))


def test_a_long_table_repeats_its_heading(tmp_path):
    pages = printed(tmp_path, table([("Row", "Square"), *((row, row**2) for row in range(70))]))
    assert [page.count("Row Square") for page in pages] == [1, 1]
    assert all(f"{row} {row**2}" in " ".join(pages) for row in range(70))


def test_a_wide_table_is_split_and_no_number_is_broken(tmp_path):
    values = [f"0.{column + 100}" for column in range(20)]
    words = printed(tmp_path, table([[f"feature{column}" for column in range(20)], values]))[0].split()
    assert [word for word in words if word.startswith("0.")] == values


def test_a_small_table_does_not_wrap():
    lines = Setter(Typeface(), {}).lines(table([("Pred +", "Pred -"), (40, 10)]), 400)
    unbroken = Setter(Typeface(), {}).lines(table([("Pred", "Pred"), (40, 10)]), 400)
    assert lines[0].height == unbroken[0].height


def test_a_half_is_rounded_up_as_a_student_does(tmp_path):
    record = build_text(tmp_path, own_question("An eighth?", "numeric", answer=0.125, decimals=2))
    assert next(record.papers()).questions[0].key == ("0.13",)


def test_a_line_that_looks_like_a_comment_is_pointed_out(tmp_path, caplog):
    build_text(tmp_path, own_question("Why?\n% old: boosting"))
    assert "students will see the line '% old: boosting'" in caplog.text


def test_a_16_bit_image_with_a_space_in_its_name_keeps_its_greys(tmp_path):
    ramp = np.tile(np.linspace(0, 65535, 256).astype(np.uint16), (20, 1))
    PIL.Image.fromarray(ramp).save(tmp_path / "grey ramp.png")
    assert stored(tmp_path, "grey ramp.png")[0].tolist() == pytest.approx(range(256), abs=1)


@pytest.mark.parametrize("name", ["plot.svg", "plot.pdf"])
def test_a_vector_figure_is_drawn_the_right_way_up(tmp_path, name):
    figure = Figure(figsize=(3, 2))
    figure.add_subplot().fill([0, 1, 0], [0, 0, 1], "black")
    figure.savefig(tmp_path / name)
    dark = stored(tmp_path, name) < 100
    height, width = dark.shape
    assert width > 900
    assert dark[height * 2 // 3, width // 3]
    assert not dark[height // 4, width * 3 // 4]


@pytest.mark.parametrize("family", ["Calibri", "'Comic Sans MS', cursive", "serif"])
def test_svg_text_is_drawn_whatever_font_it_asks_for(tmp_path, family):
    text = f'<text x="10" y="40" font-size="30" font-family="{family}">margin</text>'
    (tmp_path / "label.svg").write_text(SVG.format(text), encoding="utf-8")
    assert (stored(tmp_path, "label.svg") < 100).mean() > 0.02


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (SVG.format('<image href="other.png"/>'), "Embed that image"),
        (SVG.format("<foreignObject><p>words</p></foreignObject>"), "only a browser"),
        ("<svg", "cannot be read"),
    ],
)
def test_an_svg_that_would_lose_something_is_refused(tmp_path, content, advice):
    (tmp_path / "figure.svg").write_text(content, encoding="utf-8")
    with pytest.raises(qg.QuizgenError, match=f"line 2 .*{advice}"):
        stored(tmp_path, "figure.svg")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table([("Term", "Estimate"), ("$p(y|x)$", 0.62), ("$|w|$", 1.85)]), ["0.62", "1.85"]),
        ("A label costs $2, and a review $15.", ["A label costs $2, and a review $15."]),
        ("The layer has 3*3*16 weights.", ["3*3*16"]),
        ("Recall is $80% - 17$ at best.", ["80%", "17"]),
    ],
    ids=["bars", "dollars", "stars", "percent"],
)
def test_signs_that_could_be_markup_cost_no_text(tmp_path, text, expected):
    page = printed(tmp_path, text)[0]
    assert [words for words in expected if words not in page] == []

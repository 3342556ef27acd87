"""The layouts of the answer sheet, and what is printed on it."""

import shutil
from itertools import combinations

import attrs
import pytest
from support import EVERY_KIND, ROOT, exam_of, page_images, page_texts

import quizgen as qg
from quizgen.grading.scan.codes import codes_in
from quizgen.model.answer_sheet import HEIGHT, LAYOUTS, STUDENT, WIDTH, sheet_pages
from quizgen.model.answers import Choice, Matching, Numeric, Option
from quizgen.model.exam import Seat
from quizgen.model.labels import Labels
from quizgen.model.question import Part
from quizgen.writers.pdf.handout import handout_pdf

MANY = tuple(Option(f"option {number}") for number in range(26))


def question(*answers):
    return attrs.evolve(EVERY_KIND, parts=tuple(Part("?", answer) for answer in answers))


def pages_of(*questions, **settings):
    exam, paper = exam_of(*questions, answer_sheet=True, layout=2, **settings)
    return sheet_pages(exam.sheet, paper)


def test_a_final_of_forty_parts_fits_on_one_sheet_of_paper_with_one_id_grid():
    pages = pages_of(*[EVERY_KIND] * 7, question(*[Numeric(0.5, 0.01, 2)] * 5))
    assert len(pages) == 2
    assert [field.name for fields in pages for field in fields].count(STUDENT) == 1


def test_a_grid_says_nothing_about_the_size_or_sign_of_its_number():
    def grids(*values):
        return [field.lines for field in pages_of(question(*(Numeric(value, 0.01, 2) for value in values)))[0][1:]]

    assert grids(0.05) == grids(-87.5)
    assert [line.caption for line in grids(0.05)[0]] == ["10", "1", "0.1", "0.01", ""]
    assert grids(0.05, 512.5) == grids(-512.5, 0.05)


@pytest.mark.parametrize("large_print", [False, True])
def test_fields_stay_apart_and_on_the_page(large_print):
    odd = question(Choice(MANY, "Z"), Numeric(1e14, 0, 6), Matching(MANY, "A" * 26, ("x",) * 26), Numeric(1, 0, 0))
    for fields in pages_of(EVERY_KIND, odd, EVERY_KIND, seat=Seat(1, large_print=large_print), id_digits=30):
        frames = [area for field in fields for area in field.frames()]
        assert all(0 <= area.x < area.right <= WIDTH and 24 < area.y < area.bottom < HEIGHT - 10 for area in frames)
        for one, other in combinations([*frames, *LAYOUTS[2].codes], 2):
            across = min(one.right, other.right) - max(one.x, other.x)
            down = min(one.bottom, other.bottom) - max(one.y, other.y)
            assert min(across, down) < 1e-6


def test_every_page_says_twice_which_it_is_and_nothing_else():
    pdf = handout_pdf(*exam_of(EVERY_KIND, answer_sheet=True, layout=2))
    texts = [[code.identity.text[:15] for code in codes_in(image)] for image in page_images(pdf, 150)]
    assert texts == [["QG2:TEST-CODE:1"] * 2, ["QG2:TEST-CODE:2"] * 2, ["QG2:TEST-CODE:1"] * 2]
    assert codes_in(page_images(handout_pdf(*exam_of(EVERY_KIND, layout=2)), 150)[0]) == []


def test_translated_instructions_get_no_english_addition():
    def text(labels):
        return page_texts(handout_pdf(*exam_of(EVERY_KIND, answer_sheet=True, layout=2, labels=labels)))[-1]

    assert "You may also write" in text(Labels())
    assert "You may also write" not in text(Labels(how_to_mark="Cochez les cases."))


def test_an_exam_of_the_first_layout_keeps_it(tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "stored")
    qg.export(stored, "pdf")
    qg.build(stored / "exam.toml", output=stored, add=True, spares=1)
    handouts = list(stored.glob("handout/*.pdf"))
    assert len(handouts) == 2
    for handout in handouts:
        codes = [code.identity for image in page_images(handout, 100) for code in codes_in(image)]
        assert [(code.layout, code.pagination) for code in codes] == [(1, "")]

from io import BytesIO

import attrs
import numpy as np
import pytest
from each_type import every_type, jobs_of
from pypdf import PdfReader
from support import EVERY_KIND, exam_of, page_images, page_texts

import quizgen as qg
from quizgen.model.answers import Choice, Numeric
from quizgen.model.exam import Seat
from quizgen.model.question import Part
from quizgen.render.boxes import Box
from quizgen.render.prose import Setter
from quizgen.writers.pdf.document import Document
from quizgen.writers.pdf.handout import handout_blocks, handout_pdf
from quizgen.writers.pdf.pages import BETWEEN_PARTS, FREE, Block, paginate
from quizgen.writers.pdf.solutions import solutions_pdf

FIGURE_TYPES = ("svm.kernel-width", "svm.solve-by-hand", "soft-kmeans.beta", "svr.what-changed", "gmm.covariance-type")


@pytest.fixture(scope="module")
def questions():
    return [*(qg.generate(type_id, seed=1) for type_id in FIGURE_TYPES), EVERY_KIND]


def ink_bounds_mm(image, dpi=50):
    rows, columns = np.nonzero(image < 250)
    return (
        np.array([columns.min(), image.shape[1] - columns.max(), rows.min(), image.shape[0] - rows.max()]) * 25.4 / dpi
    )


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_every_page_has_the_code_and_its_number(questions, paper, size):
    pdf = handout_pdf(*exam_of(*questions, paper=paper))
    pages = page_texts(pdf)
    assert len(pages) > 1
    for number, text in enumerate(pages, start=1):
        assert "Version TEST-CODE" in text
        assert f"Page {number} of {len(pages)}" in text
    assert all(words in pages[0] for words in ("Name", "Student ID", "6 questions"))
    assert tuple(map(round, PdfReader(BytesIO(pdf)).pages[0].mediabox[2:])) == size


def test_fonts_are_embedded_and_figures_are_vectors(questions):
    for page in PdfReader(BytesIO(handout_pdf(*exam_of(*questions)))).pages:
        assert all(
            "/FontFile2" in font["/FontDescriptor"]
            for font in (f.get_object() for f in page["/Resources"]["/Font"].values())
        )
        assert len(page.images) == 0


@every_type
def test_no_type_is_squeezed_or_runs_off_the_page(type_id):
    exam, paper = exam_of(jobs_of(type_id)[-1].run())
    assert min(block.box.smallest_scale for block in handout_blocks(Document(exam, paper))) > 0.9
    for image in page_images(handout_pdf(exam, paper)) + page_images(solutions_pdf(exam, paper)):
        assert (ink_bounds_mm(image) > (17, 17, 15, 9)).all()


def test_a_stem_stays_with_its_figure_wherever_it_falls(questions):
    for filler in range(20, 46, 5):
        before = attrs.evolve(EVERY_KIND, stem="Line.\n\n" * filler, parts=EVERY_KIND.parts[:1])
        pages = page_texts(handout_pdf(*exam_of(before, questions[0])))
        assert [("RBF kernel" in page) for page in pages] == [("decision boundary" in page) for page in pages]


def test_breaks_are_chosen_for_the_whole_document():
    pages = paginate([Block(Box(10, height), cost=FREE) for height in (30, 30, 35, 70, 90)], 100)
    assert [[box.height for _, box in page] for page in pages] == [[30, 30, 35], [70], [90]]


def test_a_handout_does_not_depend_on_the_key(questions):
    def without_key(question):
        parts = tuple(attrs.evolve(part, answer=wrong(part.answer), explanation="") for part in question.parts)
        return attrs.evolve(question, parts=parts, solution="", figure=question.figure and question.figure.unsolved())

    def wrong(answer):
        if isinstance(answer, Numeric):
            return attrs.evolve(answer, value=123.0, slips=())
        return attrs.evolve(answer, key="A" if isinstance(answer, Choice) else answer.key[::-1])

    assert handout_pdf(*exam_of(*questions)) == handout_pdf(*exam_of(*map(without_key, questions)))


def test_solutions_give_keys_working_and_reasons():
    text = " ".join(page_texts(solutions_pdf(*exam_of(EVERY_KIND))))
    for words in ("1c CAB", "Answer: B (slack)", "The worked reasoning.", "Reason about bias.", "Forgets to halve."):
        assert words in text
    assert "accepted from 0.74 to 0.76" in text


@pytest.mark.parametrize("count", [1, 2])
def test_a_prompt_comes_before_its_solution(count):
    question = attrs.evolve(EVERY_KIND, parts=EVERY_KIND.parts[:count])
    text = " ".join(page_texts(solutions_pdf(*exam_of(question))))
    assert text.index("Single?") < text.index("The worked reasoning.")


def test_a_key_that_rests_on_theory_is_labelled_so():
    single, multiple, *_ = EVERY_KIND.parts
    question = attrs.evolve(EVERY_KIND, parts=(single, attrs.evolve(multiple, basis="theory")))
    text = " ".join(page_texts(solutions_pdf(*exam_of(question))))
    assert text.count("follows from theory") == 1
    assert text.index("Multiple?") < text.index("follows from theory")


def test_a_paper_promises_shares_only_if_a_part_earns_them():
    def first_page(whole):
        answer = attrs.evolve(EVERY_KIND.parts[2].answer, whole=whole)
        return page_texts(handout_pdf(*exam_of(attrs.evolve(EVERY_KIND, parts=(Part("Order?", answer),)))))[0]

    assert "earn a share" in first_page(whole=False)
    assert "earn a share" not in first_page(whole=True)
    assert "No partial credit" in first_page(whole=True)


def test_working_space_does_not_depend_on_the_room_that_is_left():
    def height_of_the_space(lines):
        question = attrs.evolve(EVERY_KIND, stem="Line.\n\n" * lines, parts=EVERY_KIND.parts[4:], workspace=30)
        document = Document(*exam_of(question))
        *_, (_, space), _end = paginate(handout_blocks(document), 700)[-1]
        return space.height

    assert height_of_the_space(1) == height_of_the_space(15) == pytest.approx(30 * 72 / 25.4)


def test_a_question_breaks_between_its_parts_before_a_page_is_left_a_third_empty():
    heights_and_costs = [(60, FREE), (35, FREE), (20, BETWEEN_PARTS), (40, FREE)]
    pages = paginate([Block(Box(10, height), cost=cost) for height, cost in heights_and_costs], 100)
    assert [[box.height for _, box in page] for page in pages] == [[60, 35], [20, 40]]


def test_a_very_long_question_flows_over_pages_and_loses_nothing():
    words = [f"word{number}" for number in range(1500)]
    long = attrs.evolve(EVERY_KIND, stem=" ".join(words) + " " + "x" * 400, parts=(Part("Q", Numeric(1, 0, 0)),))
    text = " ".join(page_texts(handout_pdf(*exam_of(long))))
    assert [word for word in text.split() if word.startswith("word")] == words
    assert text.count("x") >= 400


def test_large_print_magnifies_within_the_margins(questions):
    usual = page_images(handout_pdf(*exam_of(*questions)))
    large = page_images(handout_pdf(*exam_of(*questions, seat=Seat(1, large_print=True))))
    assert len(large) > 2 * len(usual)
    assert all((ink_bounds_mm(image) > (17, 17, 15, 9)).all() for image in large)


def test_punctuation_stays_with_the_formula_before_it():
    for width in range(40, 120, 3):
        lines = Setter().lines("Some words and $x + y$, then more", width)
        assert not any(line.words and line.words[0].text.startswith(",") and not line.children for line in lines)


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\frac{1}{2", "braces"),
        (r"\alpah", r"\\alpah is not a known"),
        ("x^", "what must follow"),
        (r"\frac{1}", "lacks"),
    ],
)
def test_broken_tex_is_named(tex, message):
    with pytest.raises(qg.QuizgenError, match=rf"Question 1 .*{message}"):
        handout_pdf(*exam_of(attrs.evolve(EVERY_KIND, stem=f"${tex}$")))

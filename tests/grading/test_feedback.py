"""From the feedback alone, a student can work out how the score came about."""

import random
from decimal import Decimal

import pytest
from support import CHAIN, OPTIONS, exam_of, page_texts

from quizgen.model.answers import Open, Ordering
from quizgen.model.exam import Seat
from quizgen.model.question import FIXED_TYPE, Part, Question
from quizgen.model.results import Marked, Result, columns, spelt
from quizgen.model.scoring import Scoring
from quizgen.writers.html import quiz_html
from quizgen.writers.pdf.feedback import feedback_pdf
from quizgen.writers.pdf.handout import handout_pdf
from quizgen.writers.pdf.printed_points import printed_points
from quizgen.writers.pdf.solutions import solutions_pdf

SORT = Question("test.sort", "Sort", "A stem.", (Part("Order?", Ordering(OPTIONS[:3], "CAB", whole=True)),))


def text_of(pdf):
    return " ".join(page_texts(pdf))


def feedback_text(marks, points, **scoring):
    exam, paper = exam_of(*[SORT] * len(marks), scoring=Scoring(**scoring))
    parts = {str(number): mark for number, mark in enumerate(marks, start=1)}
    return text_of(feedback_pdf(exam, paper, Result(Seat(), "", parts, points, sum(mark.most for mark in marks))))


def test_every_copy_has_the_rules_that_the_handout_prints_for_a_part():
    exam, paper = exam_of(SORT, CHAIN)
    result = Result(Seat(), "", {each.name: Marked("", 0, each.part.points) for each in columns(paper)}, 0, 9)
    pdfs = [handout_pdf(exam, paper), solutions_pdf(exam, paper), feedback_pdf(exam, paper, result)]
    for text in [*map(text_of, pdfs), quiz_html(exam, paper).decode()]:
        assert "Use each letter once. No partial credit." in text
        assert "Give 2 decimal places. Follow-through applies." in text


def test_the_notes_for_the_instructor_are_in_the_solutions_only():
    own = Question(FIXED_TYPE, "", "A stem.", (Part("Why?", Open(), explanation="The model answer."),))
    exam, paper = exam_of(SORT, own)
    result = Result(Seat(), "", {"1": Marked("CAB", 1, 1), "2": Marked("1", 1, 1)}, 2, 2)
    feedback = text_of(feedback_pdf(exam, paper, result))
    solutions = text_of(solutions_pdf(exam, paper))
    for note in ("test.sort", "Marked by hand", "not verified"):
        assert note in solutions
        assert note not in feedback
    assert "Worked solution The model answer." in feedback


def test_the_title_leaves_out_the_points_of_a_void_part():
    text = feedback_text([Marked("CAB", 1, 1), Marked("CAB", 0.625, 1), Marked("", 0, 0, "void")], 1.625)
    assert "3 questions · 2 points" in text
    assert "Score: 1.625 of 2" in text
    assert "0.625 / 1 point" in text


def test_a_sum_that_is_raised_to_zero_is_shown():
    marks = [Marked("ABC", -0.25, 1), Marked("CAB", 0.125, 1)]
    assert "Question 1: −0.25 → 0 · No question" in feedback_text(marks, 0.125, penalty=0.25)
    assert "−0.125 → 0 · The paper’s total" in feedback_text(marks, 0, penalty=0.25, floor="exam")


@pytest.mark.parametrize("floor", ["question", "exam"])
def test_the_printed_points_add_up_to_the_printed_score(floor):
    rng = random.Random(1)
    scoring = Scoring(floor=floor)
    exact = [0, 1, 0.625, -0.1875]
    for _ in range(300):
        questions = [rng.choices([*exact, 1 / 3, 2 / 3, -1 / 3, 1 / 7, 1 / 32], k=2) for _ in range(4)]
        parts = {}
        for number, pair in enumerate(questions, start=1):
            for letter, points in zip("ab", pair, strict=True):
                parts[f"{number}{letter}"] = Marked("", points, rng.choice([1, abs(points)]))
        printed = printed_points(Result(Seat(), "", parts, scoring.total(questions), 8), scoring)
        added = sum(Decimal(spelt(mark.points)) for mark in printed.parts.values())
        raised = sum(Decimal(spelt(points)) for points in printed.below_zero.values())
        assert added - raised == Decimal(spelt(printed.total))
        assert printed.total == pytest.approx(scoring.total(questions), abs=6e-5)
        for name, mark in parts.items():
            shown = printed.parts[name]
            assert abs(shown.points - mark.points) <= (0 if mark.points in exact else 1e-4)
            assert (shown.points == shown.most) == (mark.points == mark.most)

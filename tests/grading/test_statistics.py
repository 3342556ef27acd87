import csv
import statistics

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

import quizgen as qg
from quizgen.exam.workers import Workers
from quizgen.grading.grade import grade_exam
from quizgen.grading.statistics import analyse
from quizgen.model.record import Record
from quizgen.model.results import columns

STUDENTS, QUESTIONS, MISKEYED = 40, 6, 4
EXAM = 'title = "<i>Quiz</i>"\nseed = 99887766\nshuffle_questions = true\n' + "".join(
    f'[[question]]\ntext = "Q{n}?"\nkind = "single"\noptions = ["right", "<u>wrong", "other"]\nanswer = "right"\n'
    for n in range(QUESTIONS)
)


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    """A class whose chance of a right answer rises with ability, except on one question, where it falls."""
    home, rng = tmp_path_factory.mktemp("class"), np.random.default_rng(3)
    (home / "exam.toml").write_text(EXAM)
    folder = qg.build(home / "exam.toml", versions=4, formats="json", output=home / "exam")
    papers, ability = list(Record.open(folder).papers()), np.linspace(-3, 3, STUDENTS)
    right = ability[:, None] * np.where(np.arange(QUESTIONS) == MISKEYED, -1, 1) > rng.normal(
        size=(STUDENTS, QUESTIONS)
    )
    with (folder / "responses.csv").open("w", newline="") as file:
        csv.writer(file).writerow(["student", "version", *range(1, QUESTIONS + 1)])
        for student in range(STUDENTS):
            paper, cells = papers[student % 4], []
            for question, slot in zip(paper.questions, paper.slots, strict=True):
                texts = [option.text for option in question.parts[0].answer.options]
                cells.append("ABC"[texts.index("right" if right[student, slot] else "<u>wrong")])
            csv.writer(file).writerow([f"s{student}", paper.code, *cells])
    results = grade_exam(folder, None, Workers(1)).results
    return folder, right.astype(int), results, {paper.code: columns(paper) for paper in papers}


def test_statistics_follow_entries_through_shuffling_and_match_textbook_formulas(sat):
    _, right, results, parts = sat
    analysis, totals = analyse(results, parts, True), right.sum(axis=1)
    shares = [sum(column) / STUDENTS for column in right.T.tolist()]
    kuder_richardson = (1 - sum(p * (1 - p) for p in shares) / statistics.pvariance(totals.tolist())) * 6 / 5
    assert analysis.reliability == pytest.approx(kuder_richardson)
    for item, column, p in zip(analysis.questions, right.T, shares, strict=True):
        rest = totals - column
        gap = rest[column == 1].mean() - rest[column == 0].mean()
        point_biserial = gap / statistics.pstdev(rest.tolist()) * (p * (1 - p)) ** 0.5
        assert (item.mean, item.discrimination) == pytest.approx((p, point_biserial))
        [misconception] = item.parts[0].misconceptions
        assert (misconception.chosen, misconception.offered) == (STUDENTS - column.sum(), STUDENTS)
    assert [item.name for item in analysis.questions if item.flagged] == [str(MISKEYED + 1)]


def test_a_small_class_gets_no_estimates(sat):
    analysis = analyse(sat[2][::4], sat[3], True)
    assert analysis.reliability is None
    assert {(item.discrimination, item.flagged) for item in analysis.questions} == {(None, False)}


def test_the_report_is_accessible_and_keeps_text_as_text(sat, page):
    page.goto((sat[0] / "analysis.html").as_uri())
    assert page.inner_text("h1") == "<i>Quiz</i>: analysis"
    assert "5: strong students earned" in page.inner_text("main")
    assert page.locator("u").count() == 0
    assert Axe().run(page).response["violations"] == []

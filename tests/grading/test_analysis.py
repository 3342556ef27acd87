import csv
import re
import statistics

import numpy as np
import pytest
from accessibility import violations
from marked_exam import RUBRIC, respond, rule
from marked_exam import papers as papers_of

import quizgen as qg
from quizgen.exam.workers import Workers
from quizgen.grading.analysis.findings import analyse
from quizgen.grading.grade import grade_exam
from quizgen.grading.marking import Marker
from quizgen.model.record import Record

STUDENTS, QUESTIONS, MISKEYED = 40, 6, 4
EXAM = 'title = "<i>Quiz</i>"\nseed = 99887766\nshuffle_questions = true\n' + "".join(
    f'[[question]]\ntext = "Q{n}?"\nkind = "single"\noptions = ["right", "<u>wrong", "other"]\nanswer = "right"\n'
    for n in range(QUESTIONS)
)
TWO_WORDINGS = """
import quizgen as qg


@qg.question_type("own.ends", title="Two points", stem="Here are two points.")
def ends(draw):
    left = int(draw.rng.integers(1, 40))
    right = int(draw.rng.integers(60, 99))
    end = draw.key(["leftmost", "rightmost"])
    panel = qg.Panel(qg.View((0, 100), (0, 100), (50, 50)), [qg.Points([(left, 50), (right, 50)])])
    part = qg.numeric(f"Where is the {end} point?", left if end == "leftmost" else right, decimals=0, slips={"Up.": 50})
    return qg.Draft([part], qg.Figure([panel], alt="Two points."))


@ends.verifier
def by_looking(shown):
    places = shown.panel.points()[:, 0]
    return qg.Computed(places.min() if "leftmost" in shown.parts[0].prompt else places.max())
"""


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
    return folder, right.astype(int), results, Record.open(folder)


def findings_of(sat, students=slice(None)):
    folder, _, results, record = sat
    return analyse(record.exam, results[students], Marker.of(record, folder))


def test_statistics_follow_entries_through_shuffling_and_match_textbook_formulas(sat):
    findings = findings_of(sat)
    right = sat[1]
    totals = right.sum(axis=1)
    shares = [sum(column) / STUDENTS for column in right.T.tolist()]
    kuder_richardson = (1 - sum(p * (1 - p) for p in shares) / statistics.pvariance(totals.tolist())) * 6 / 5
    assert findings.reliability == pytest.approx(kuder_richardson)
    for question, column, p in zip(findings.questions, right.T, shares, strict=True):
        rest = totals - column
        gap = rest[column == 1].mean() - rest[column == 0].mean()
        point_biserial = gap / statistics.pstdev(rest.tolist()) * (p * (1 - p)) ** 0.5
        assert (question.item.mean, question.item.discrimination) == pytest.approx((p, point_biserial))
        [misconception] = question.parts[0].misconceptions
        assert (misconception.chosen, misconception.offered) == (STUDENTS - column.sum(), STUDENTS)
    assert [question.number for question, _ in findings.to_check] == [MISKEYED + 1]


def test_misconceptions_are_ranked_across_the_exam_except_where_the_key_is_in_doubt(sat):
    wrong = STUDENTS - np.delete(sat[1].sum(axis=0), MISKEYED)
    assert [each.chosen for _, each in findings_of(sat).to_reteach] == sorted(wrong, reverse=True)


def test_a_small_class_gets_no_estimates(sat):
    findings = findings_of(sat, slice(None, None, 4))
    assert findings.reliability is None
    assert {(each.item.discrimination, each.item.flagged) for each in findings.questions} == {(None, False)}


def test_the_page_leads_with_action_is_accessible_and_keeps_text_as_text(sat, page):
    page.goto((sat[0] / "analysis.html").as_uri())
    assert page.inner_text("h1") == "<i>Quiz</i>: analysis"
    assert re.search(r"5 Q4\?\s+Strong students earned", page.locator("section").first.inner_text())
    assert re.search(r"Q0\?.*Key: [ABC] \(right\).* of 40 answered [ABC] \(<u>wrong\)", page.inner_text("#q1"), re.S)
    assert page.locator("u").count() == 0
    assert violations(page) == []
    for width in (375, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        flag = page.locator("#questions .flag").bounding_box()
        assert flag["x"] + flag["width"] < width == page.evaluate("document.documentElement.scrollWidth")


def test_a_slip_is_shown_answer_first_and_its_ruling_can_be_pasted(midterm, page):
    slips = {who: paper.questions[0].parts[0].answer.slips[0] for who, paper in papers_of(midterm).items() if who}
    respond(midterm, {who: {"1": slip.value, "2": "A", "3": "1/4", "4": "def"} for who, slip in slips.items()})
    rule(midterm, RUBRIC)
    qg.grade(midterm)
    page.goto((midterm / "analysis.html").as_uri())
    text = " ".join(page.inner_text("#reteach").split())
    codes = {who: paper.code for who, paper in papers_of(midterm).items()}
    assert any(
        f"3 of 3 answered {slip.value:g} on paper {codes[who]}, or the equivalent on their own {slip.why}" in text
        for who, slip in slips.items()
    )
    assert "3 of 3 left out C (y)" in text
    assert "3 of 3 answered 0.25" in text
    assert re.search(r"Students\s+Defines the margin.*\+2\s+3", page.inner_text("#q4"), re.S)
    rule(midterm, RUBRIC + page.text_content("#q1 pre"))
    qg.grade(midterm)
    page.reload()
    assert "Given part marks: 3." in page.inner_text("#q1")


def test_a_harder_wording_is_found_shown_with_its_figure_and_can_be_made_good(tmp_path, page):
    (tmp_path / "types").mkdir()
    (tmp_path / "types/ends.py").write_text(TWO_WORDINGS)
    (tmp_path / "exam.toml").write_text('seed = 1\ntype_folders = ["types"]\n[[question]]\ntype = "own.ends"')
    folder = qg.build(tmp_path / "exam.toml", versions=8, formats="json", output=tmp_path / "exam")
    rows = ["student,version,1"]
    for paper in Record.open(folder).papers():
        [key] = paper.questions[0].key
        is_hard = "leftmost" in paper.questions[0].parts[0].prompt
        rows += [f"{paper.code}{n},{paper.code},{'-' if is_hard else key}" for n in range(5)]
    (folder / "responses.csv").write_text("\n".join(rows))
    qg.grade(folder)
    page.goto((folder / "analysis.html").as_uri())
    assert re.search(r"leftmost.*0%.*rightmost.*100%\s+These wordings differed", page.inner_text("#check"), re.S)
    assert page.locator("#q1 figure img").count() >= 1
    rule(folder, '[[void]]\nquestion = "1"\nwording = "point"')
    with pytest.raises(qg.QuizgenError, match="every paper has these words"):
        qg.grade(folder)
    rule(folder, '[[void]]\nquestion = "1"\nwording = "Leftmost"')
    assert {result.percent for result in grade_exam(folder, None, Workers(1)).results} == {100}


def test_a_translated_rubric_item_is_counted_with_its_original(tmp_path):
    question = '{ type = "evaluation.confusion", justify = true, options = { ask = "precision-recall" } }'
    (tmp_path / "exam.toml").write_text(f'seed = 1234567890123\nother_languages = ["de"]\nquestion = [{question}]')
    (tmp_path / "class.csv").write_text("Student ID,Name,Language\n1,Jo,de\n2,Ann,\n")
    exam = qg.build(tmp_path / "exam.toml", roster=tmp_path / "class.csv", formats="json", output=tmp_path / "exam")
    papers = papers_of(exam)
    rows = f"1,{papers['1'].code},-,-,a b\n2,{papers['2'].code},-,-,a\n"
    (exam / "responses.csv").write_text(f"student,version,1a,1b,1c\n{rows}")
    results = grade_exam(exam, None, Workers(1), puts_off_feedback=True).results
    record = Record.open(exam)
    [found] = analyse(record.exam, results, Marker.of(record, exam)).questions
    reason, evidence = papers["2"].questions[0].parts[-1].answer.rubric
    assert found.parts[-1].criteria == {reason: 2, evidence: 1}

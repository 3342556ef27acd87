"""What the analysis says of papers that differ, and how far its buttons reach."""

import html
import re
import shutil

import pytest
from instructors import get, post
from printed_class import graded, run_jobs_at_once, words

import quizgen as qg
from quizgen.model.record import Record

EXAM = """
seed = 1234567890123
other_languages = ["fr"]
question = [{ type = "kmeans.valid-partition", points = 2 }, { type = "pipeline.leakage" }]
"""
ROSTER = "Student ID,Name,Language\n1,Zoë,fr\n2,Ann,\n3,Bob,\n"


def papers(exam):
    return sorted(Record.open(exam).papers(), key=lambda paper: paper.seat.student_id)


def wrong_letters(paper, question=0):
    answer = paper.questions[question].parts[0].answer
    return [letter for letter in answer.letters if letter not in answer.key]


def respond(exam, which_wrong):
    """Everyone gets the first question wrong. Only the French student answers the second, and wrongly."""
    rows = ["student,version,1,2"]
    for paper in papers(exam):
        second = wrong_letters(paper, 1)[0] if paper.seat.language else "-"
        rows.append(f"{paper.seat.student_id},{paper.code},{wrong_letters(paper)[which_wrong]},{second}")
    (exam / "responses.csv").write_text("\n".join(rows))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("reach")
    (home / "exam.toml").write_text(EXAM)
    (home / "class.csv").write_text(ROSTER, encoding="utf-8")
    exam = qg.build(home / "exam.toml", roster=home / "class.csv", formats="json", output=home / "output/quiz")
    respond(exam, 0)
    qg.grade(exam)
    return home


@pytest.fixture
def exam(course, app, folder, monkeypatch):
    shutil.copytree(course, folder, dirs_exist_ok=True)
    run_jobs_at_once(app, monkeypatch)
    return folder / "output/quiz"


def test_accepting_only_one_option_leaves_the_other_with_its_reason_wrong(app, exam):
    page = get(app, "grades/analysis")
    assert re.search(r"3 of 3 answered [ABC] or [ABC] on paper", words(page))
    assert "All the wrong options of a paper share this reason" in words(page)
    paper = papers(exam)[1]
    only = re.search(rf'<option value="([^"]*)">{wrong_letters(paper)[0]} on paper {paper.code}', page.text)
    post(app, "grades/accept", {"question": "1", "only": html.unescape(only[1]), "full": "2"})
    assert graded(exam, "1") == ["0", "2", "0"]
    assert "now earns full points" not in words(get(app, "grades/rulings"))
    respond(exam, 1)
    post(app, "grades/grade")
    assert graded(exam, "1") == ["0", "0", "0"]


def test_one_answer_names_its_student_and_the_number_stands_with_part_marks(app, exam):
    page = get(app, "grades/analysis")
    assert f"on paper {papers(exam)[1].code} (Ann)" in words(page)
    group = re.search(r'<span class="part-marks">(.*?)\n</span>', page.text, re.DOTALL)[1]
    assert re.findall(r'name="(\w+)"', group) == ["points", "part_marks"]


def test_a_ruling_for_every_wrong_option_says_so_before_and_after(app, exam, caplog):
    page = get(app, "grades/analysis")
    assert "Accept every wrong option" in words(page)
    assert "Accept as right" not in words(page)
    slip = {"question": "1", "name": re.search(r'name="name" value="([^"]*)"', page.text)[1]}
    post(app, "grades/slip", slip | {"points": "1"})
    assert "now earns full points" not in caplog.text
    post(app, "grades/slip", slip | {"full": "2"})
    assert "every option of question 1 now earns full points, on every paper" in caplog.text
    text = words(get(app, "grades/rulings"))
    assert "Question 1: every wrong option earns 2 points" in text
    for paper in papers(exam):
        assert f"{' and '.join(wrong_letters(paper))} on {paper.code}" in text


def test_the_analysis_is_in_the_exam_s_language_and_names_no_type(app, exam):
    french, english, _ = papers(exam)
    text = words(get(app, "grades/analysis"))
    assert f"As on paper {french.code}" not in text
    for own, other in zip(english.questions, french.questions, strict=True):
        assert own.title in text
        assert other.title not in text
        assert own.type not in text


def test_a_count_out_of_fewer_than_the_class_says_among_whom(app, exam):
    said = r"1 of ([12]) (ticked|left out) [^.]* on paper [^.]* Only \1 of the 3 students"
    assert re.search(said, words(get(app, "grades/analysis")))

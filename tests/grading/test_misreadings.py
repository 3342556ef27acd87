"""Input that could pass for something else, and would then give a wrong mark or sheet without a word."""

import openpyxl
import pytest
from exam_files import own_question
from marked_exam import papers, rule, table
from scanning import build

import quizgen as qg
from quizgen.exam.people.opening import read_sheets
from quizgen.grading.merging.merge import merge_files
from quizgen.model.record import Record

NUMBER = own_question("How many?", "numeric", answer=1625)
OPEN = own_question("Why?", "open", points=3)


def small_exam(home, questions, **arguments):
    (home / "exam.toml").write_text(questions)
    return qg.build(home / "exam.toml", formats="json", output=home / "exam", seed=1, **arguments)


def first_code(exam):
    return Record.open(exam).index.papers[0].code


@pytest.fixture
def twelve(tmp_path):
    return small_exam(tmp_path, "".join(own_question(f"Why {number}?", "open", points=3) for number in range(12)))


def test_a_ruling_on_question_1_point_2_is_not_one_on_question_12(twelve):
    rule(twelve, '[[void]]\nquestion = "1.2"\n')
    with pytest.raises(qg.QuizgenError, match=r"there is no question '1\.2'"):
        qg.grade(twelve)


@pytest.mark.parametrize("heading", ["1.2", "Q1 (2)", "1 /2"])
def test_a_heading_with_two_numbers_is_not_one_number(twelve, tmp_path, heading):
    (tmp_path / "ada.csv").write_text(f"student,version,{heading}\n7,{first_code(twelve)},2\n")
    with pytest.raises(qg.QuizgenError, match="this exam has no part"):
        merge_files(twelve, [tmp_path / "ada.csv"])


def test_the_cells_of_a_lone_table_need_no_letter_unless_a_zero_may_be_lost(tmp_path):
    exam = small_exam(tmp_path, own_question("Count.", "table", answer=[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]) + OPEN)

    def merge(headings, cells):
        (tmp_path / "ada.csv").write_text(f"student,version,{headings}\n7,{first_code(exam)},{cells}\n")
        merge_files(exam, [tmp_path / "ada.csv"])

    for doubtful in ["1.1", "1.11", "1"]:
        with pytest.raises(qg.QuizgenError, match=r"no part .* Question 1 has '1a\.1', '1a\.2'"):
            merge(doubtful, "1")
    merge("1.1,Q1.2,1.10", "1,2,10")
    (row,) = (row for row in table(exam / "responses.csv") if row["student"])
    assert (row["1a.1"], row["1a.2"], row["1a.10"]) == ("1", "2", "10")
    rule(exam, '[[void]]\nquestion = "1.2"\n')
    with pytest.raises(qg.QuizgenError, match=r"Question 1 has '1a\.1', '1a\.2'"):
        qg.grade(exam)


def test_a_student_whose_login_means_sum_is_no_row_of_totals(tmp_path):
    (tmp_path / "roster.csv").write_text("Login,Name\nsuma,Suma Rao\nann,Ann Lee\n")
    exam = small_exam(tmp_path, OPEN, roster=tmp_path / "roster.csv")
    assert set(papers(exam)) == {"suma", "ann"}
    (tmp_path / "ada.csv").write_text("student,1\nsuma,1\nann,2\nTotal,3\n")
    merge_files(exam, [tmp_path / "ada.csv"])
    assert {row["student"]: row["points"] for row in table(qg.grade(exam))} == {"suma": "1", "ann": "2"}


def test_students_on_one_version_whose_ids_make_one_file_name_each_get_their_own_feedback(tmp_path):
    exam = small_exam(tmp_path, OPEN)
    ids = ["a.lee", "a_lee", "a-lee", "maria.fernandez.gonzalez1@x.org", "maria.fernandez.gonzalez2@x.org"]
    (exam / "responses.csv").write_text("student,version,1\n" + "".join(f"{who},{first_code(exam)},1\n" for who in ids))
    qg.grade(exam)
    assert len({row["attachment"] for row in table(exam / "mail-merge.csv")}) == len(ids)
    assert len(list(exam.glob("feedback/*.pdf"))) == len(ids)


def test_scanning_does_not_hide_that_a_number_may_have_a_thousands_separator(tmp_path):
    exam = build(tmp_path, f"answer_sheet = true\n{NUMBER}")
    typed = f"student;version;1\n7;{first_code(exam)};1.625\n"
    (exam / "responses.csv").write_text(typed)
    with pytest.raises(qg.QuizgenError, match=r"row 2, column 1: '1\.625' could have a thousands separator"):
        qg.scan(exam)
    assert (exam / "responses.csv").read_text() == typed


@pytest.mark.parametrize(("value", "number_format"), [(0.5, "0%"), (50, '0"%"'), (50, r"0\%")])
def test_a_percent_sign_that_a_format_only_prints_does_not_scale_the_number(tmp_path, value, number_format):
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, value).number_format = number_format
    workbook.save(tmp_path / "marks.xlsx")
    (sheet,) = read_sheets(tmp_path / "marks.xlsx", len)
    assert sheet.rows[0][1][0].removesuffix("%") == "50"

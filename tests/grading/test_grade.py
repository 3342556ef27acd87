import csv
import shutil

import openpyxl
import pytest
from support import page_texts

import quizgen as qg
from quizgen.model.record import Record

EXAM = """
title = "Final Score"
seed = 1234567890123
shuffle_options = false
question = [
    { text = "One?", kind = "single", options = ["cat", "dog", "eel"], answer = "dog", shuffle_options = true },
    { text = "Some?", kind = "multiple", options = ["w", "x", "y", "z"], answer = ["w", "y"], points = 2 },
    { text = "Number?", kind = "numeric", answer = 0.75 },
    { text = "Order?", kind = "ordering", answer = ["p", "q", "r", "s"], points = 4 },
    { text = "Why?", kind = "open", points = 2 },
]
"""
ROSTER = (
    "Student ID,Name,Email\n004217,Zoë Müller,z@example.edu\n004218,<b>&=1+1,b@example.edu\n004219,=Ann,a@example.edu\n"
)


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("grade")
    (home / "exam.toml").write_text(EXAM, encoding="utf-8")
    (home / "roster.csv").write_text(ROSTER, encoding="utf-8")
    return qg.build(home / "exam.toml", roster=home / "roster.csv", spares=1, formats="pdf", output=home / "exam")


@pytest.fixture
def exam(built, tmp_path):
    return shutil.copytree(built, tmp_path / "exam")


def perfect(exam):
    """A row of right answers for each paper."""
    return [
        [paper.seat.student_id, paper.code, *(question.key[0] or "2" for question in paper.questions)]
        for paper in Record.open(exam).papers()
    ]


def write(exam, rows, header=("student", "version", 1, 2, 3, 4, 5), **dialect):
    with (exam / "responses.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([header, *rows])


def points(exam, *arguments):
    return [float(row["points"]) for row in table(qg.grade(exam, *arguments))]


def refusal(exam):
    with pytest.raises(qg.QuizgenError) as caught:
        qg.grade(exam)
    assert not (exam / "grades.csv").exists()
    return str(caught.value)


def test_the_blank_file_has_a_row_for_each_paper_and_no_answers(exam):
    rows = table(exam / "responses.csv")
    assert [row["student"] for row in rows] == ["004217", "004218", "004219", ""]
    assert list(rows[0]) == ["student", "version", "1", "2", "3", "4", "5"]
    assert "holds no answers" in refusal(exam)


def test_answers_are_read_as_people_type_them(exam, cli):
    first, second, third, _ = perfect(exam)
    first = [
        "4217",
        first[1].lower().replace("-", " "),
        f"({first[2].lower()})",
        "c and a",
        "0,75",
        " > ".join(first[5]),
        "1,5",
    ]
    second[3:] = ["A", "-", second[5][:2] + "__", "-"]
    write(exam, [first, second, [*third[:2], *[""] * 5]], delimiter=";")
    assert "Left out 1 student with no answers: 004219" in cli("grade", exam).output
    rows = table(exam / "grades.csv")
    assert list(rows[0])[:4] == ["student", "version", "points", "max_points"]
    assert [(row["student"], row["points"], row["max_points"]) for row in rows] == [
        ("004217", "9.5", "10"),
        ("004218", "4", "10"),
    ]


def test_a_workbook_with_a_title_row_gives_the_same_grades(exam, tmp_path):
    book, row = openpyxl.Workbook(), perfect(exam)[0]
    for cells in [
        ["Marks"],
        [],
        ["Student", "VERSION", 1, "Q2", 3.0, 4, 5, "notes"],
        [4217, *row[1:4], 0.75, row[5], 2],
    ]:
        book.active.append(cells)
    book.save(tmp_path / "marks.xlsx")
    assert points(exam, tmp_path / "marks.xlsx") == [10]
    book.active["E4"] = "=3/4"
    book.save(tmp_path / "marks.xlsx")
    with pytest.raises(qg.QuizgenError, match="cell E4: its formula has no stored result"):
        qg.grade(exam, tmp_path / "marks.xlsx")


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (2, "E", "row 3, column 1: cannot read 'E'"),
        (2, "AB", "row 3, column 1: cannot read 'AB'; give one letter"),
        (4, "4-Mar", "row 3, column 3: cannot read '4-Mar'; what was typed has become a date"),
        (4, "?7", "row 3, column 3: '?7' is still open"),
        (5, "AABC", "row 3, column 4: cannot read 'AABC'"),
        (6, "", "row 3, column 5: this part is marked by hand, and has no mark yet"),
        (6, "3", "row 3, column 5: '3' is more than this part is worth. Enter its points, from 0 to 2"),
        (6, "-1", "row 3, column 5: '-1' is below zero"),
        (6, "good", "row 3, column 5: cannot read 'good'; this part is marked by hand"),
        (6, "01. Mai", "row 3, column 5: cannot read '01. Mai'; what was typed has become a date. Format"),
        (4, "2026-12-23 00:00:00", "has become a date. Format the spreadsheet's cells as text"),
        (4, "3/4/2026", "has become a date"),
        (4, "3/4/", "write a number such as"),
        (6, "1/2", "row 3, column 5"),
        (1, "", "row 3, column version: the version code is missing"),
        (1, "2222-2222", "row 3, column version: '2222-2222' is a version code from another build"),
        (0, "004219", "row 3, column student: "),
    ],
)
def test_what_cannot_be_read_is_reported_by_row_and_column(exam, column, cell, message):
    rows = perfect(exam)[:2]
    rows[1][column] = cell
    write(exam, rows)
    assert message in refusal(exam)


def test_a_mistyped_code_gets_a_suggestion_and_a_second_row_names_the_first(exam):
    first, second, _, spare = perfect(exam)
    code, second[1] = second[1], "0" + second[1][1:]
    write(exam, [first, second, ["4217", *spare[1:]], ["777", *spare[1:]]])
    message = refusal(exam)
    assert f"is mistyped. Copy the code from the foot of the paper; it may be {code}" in message
    assert "row 4, column student: '004217' is also in row 2" in message
    assert "row 5, column student: '777' is not on the roster" in message


@pytest.mark.parametrize(
    ("header", "message"),
    [((1, 2, 3, 4), "'5' is missing"), ((1, 2, 3, 4, 5, "5b"), "no part '5b'"), ((1, 2, 3, 4, 5, 5), "two columns")],
)
def test_columns_must_be_those_of_the_exam(exam, header, message):
    write(exam, [], ("student", "version", *header))
    assert message in refusal(exam)


def test_rulings_apply_when_grading_again(exam):
    rows, papers = perfect(exam)[:3], list(Record.open(exam).papers())
    for row, paper in zip(rows, papers, strict=False):
        options = [option.text for option in paper.questions[0].parts[0].answer.options]
        row[2:5] = "ABC"[options.index("eel")], "BD", "0.5"
    write(exam, rows)
    assert points(exam) == [6, 6, 6]
    with (exam / "grading.toml").open("a") as file:
        file.write(f"""
        [[void]]
        question = 4
        [[void]]
        question = "2"
        version = "{rows[1][1]}"
        [[accept]]
        question = "1"
        answer = "Eel"
        [[accept]]
        question = "3"
        answer = "1/2"
        version = "{rows[2][1]}"
        [scale]
        pass = 50.1
        "1.0" = 80
        fail = 0
        """)
    assert points(exam) == [3, 5, 4]
    assert [(r["max_points"], r["grade"]) for r in table(exam / "grades.csv")] == [
        ("6", "fail"),
        ("6", "1.0"),
        ("6", "pass"),
    ]
    text = " ".join(page_texts(next(exam.glob("feedback/004219*"))))
    for expected in ["=Ann", "Score: 4 of 6", "Grade: pass", "Your answer: BD", "does not count", "a further answer"]:
        assert expected in text


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        ('[[accept]]\nquestion = "1"\nanswer = "A"', "line 3 (accept 1, answer): this part differs between papers"),
        ('[[void]]\nquestion = "9"', "line 2 (void 1, question): there is no question '9'"),
        ("[scale]\nA = 50", "the last one 0"),
        ("[scale]\nA = 0.85\nF = 0", "write 85 and not 0.85"),
        ("viod = []", "Did you mean 'void'"),
    ],
)
def test_a_bad_ruling_is_reported_with_its_line(exam, ruling, message):
    write(exam, perfect(exam)[:1])
    (exam / "grading.toml").write_text(ruling)
    assert message in refusal(exam)


@pytest.mark.parametrize("table", ["[[void]]\nquestion = 1", "[scale]\nF = 0"])
def test_a_key_below_a_table_is_sent_to_the_top(exam, table):
    write(exam, perfect(exam)[:1])
    (exam / "grading.toml").write_text(f'{table}\nallow = ["4219"]')
    assert "move it above the first [table]" in refusal(exam)


def test_a_swapped_paper_is_graded_once_allowed_and_old_feedback_goes(exam):
    row = perfect(exam)[0]
    write(exam, [row])
    qg.grade(exam)
    write(exam, [["004219", *row[1:]]])
    (exam / "grading.toml").write_text('allow = ["4219"]')
    assert points(exam) == [10]
    assert [path.name[:6] for path in (exam / "feedback").iterdir()] == ["004219"]


def test_gradebooks_leave_out_the_absent_and_keep_names_as_text(exam):
    write(exam, perfect(exam)[1:3])
    qg.grade(exam)
    assert table(exam / "gradebook/moodle.csv") == [
        {"ID number": "004218", "Email address": "b@example.edu", "Final-Score": "10"},
        {"ID number": "004219", "Email address": "a@example.edu", "Final-Score": "10"},
    ]
    assert [row["Student"] for row in table(exam / "gradebook/canvas.csv")] == ["Points Possible", "<b>&=1+1", "'=Ann"]
    said = " ".join((exam / "gradebook/moodle-notes.txt").read_text(encoding="utf-8").split())
    assert "Maximum grade of 10." in said
    assert '"Map to" to Email address' in said


def test_canvas_gets_back_the_identity_columns_of_its_export(built, tmp_path):
    roster = tmp_path / "export.csv"
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (77)\n    Points Possible,,,,,8.00\n"
    roster.write_text(header + '"Ibáñez, Inés",5501,0093,ii,Mon,6\n"Ng, Bo",5502,0094,bn,Tue,\n', encoding="utf-8")
    exam = qg.build(built.parent / "exam.toml", roster=roster, formats="json", output=tmp_path / "canvas")
    write(exam, perfect(exam)[:1])
    qg.grade(exam)
    assert (exam / "gradebook/canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Final-Score",
        "Points Possible,,,,,10",
        '"Ibáñez, Inés",5501,0093,ii,Mon,10',
    ]


def test_filled_in_responses_survive_add_and_force(exam, built):
    write(exam, perfect(exam)[:1])
    before = (exam / "responses.csv").read_bytes()
    qg.build(output=exam, add=True, versions=1)
    with pytest.raises(qg.QuizgenError, match="never replaced"):
        qg.build(built.parent / "exam.toml", output=exam, force=True)
    assert (exam / "responses.csv").read_bytes() == before


def test_points_without_answers_may_mean_a_lost_sheet(exam):
    write(exam, [[*perfect(exam)[0][:2], "", "", "", "", "2"]])
    assert "row 2, column 1: this row has points but no answers" in refusal(exam)


def test_a_workbook_beside_the_csv_is_not_passed_over(exam):
    write(exam, perfect(exam)[:1])
    (exam / "responses.xlsx").touch()
    assert "Name the one to grade" in refusal(exam)

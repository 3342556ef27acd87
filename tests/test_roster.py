import csv
from io import BytesIO

import openpyxl
import pytest
from pypdf import PdfReader
from support import QUICK_TYPE, contents, page_texts, shared

import quizgen as qg
from quizgen.exam.roster import read_roster
from quizgen.model.record import Record
from quizgen.render.fonts import Typeface

CLEAN = "Student ID,Name\n007,Ánh Đỗ\n0815,Søren O'Hara\n"
STUDENTS = [("007", "Ánh Đỗ"), ("0815", "Søren O'Hara")]


@pytest.fixture
def roster(tmp_path):
    def write(content, name="roster.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def students(path):
    return [(seat.student_id, seat.name) for seat in read_roster(path, Typeface())]


def build(folder, **settings):
    return qg.build(**{"types": QUICK_TYPE, "seed": 9, "output": folder} | settings)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("canvas-gradebook.csv", ["004217", "004218", "004219"]),
        ("typed-in-a-spreadsheet.csv", ["004217", "004218", "004219"]),
        ("moodle-participants.csv", ["s1@example.edu", "s2@example.edu", "s3@example.edu"]),
    ],
)
def test_the_reference_layouts(name, ids):
    names = ["Zoë Müller", "Łukasz O'Neil", "Thảo Nguyễn"]
    assert students(shared(f"rosters/{name}")) == list(zip(ids, names, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffsep=;\r\nSpring, group 2;\r\n;\r\n NAME ;student_id\r\nÁnh  Đỗ;007\r\n;\r\nSøren O'Hara; 0815 \r\n",
        "Surname\tGiven name\tID number\nĐo\u0302\u0303\tA\u0301nh\t=\"007\"\nO'Hara\tSøren\t'0815\n",
        "First name,Last name,ID number,Email address,Exam (Real)\nÁnh,Đỗ,007,a@b.c,-\nSøren,O'Hara,0815,d@b.c,-\n",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n,,,,,,Manual Posting\n"
        "    Points Possible,,,,,,5\nĐỗ,Ánh,1,007,a,S,\nO'Hara,Søren,2,0815,b,S,\nStudent,Test,3,,f00,S,\n",
    ],
)
def test_files_as_people_save_them(roster, text):
    assert students(roster(text)) == STUDENTS


def test_a_workbook_keeps_the_zeros_that_it_displays(roster):
    book, file = openpyxl.Workbook(), BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["Spring"], [], ["Student ID", "Name"], [7, "Ánh Đỗ"], ["0815", "Søren O'Hara"]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(file)
    assert students(roster(file.getvalue(), "Roster.XLSX")) == STUDENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\n007,Other\n", "rows 2 and 5: both have the ID '007'"),
        (CLEAN + ",Other\n", "row 4: 'Other' has no 'Student ID'"),
        (CLEAN + "9,Last, First\n", "row 4: it has more cells"),
        (CLEAN + "4.22E+11,Other\n", "row 4: the ID has become the number"),
        (CLEAN + "9,王 芳\n", r"row 4: no font has '王' \(U\+738B\).*font = "),
        (CLEAN + "9,שרה\n", "row 4: .* right to left"),
        (CLEAN + '9,"Open\n10,Swallowed\n', "row 4: .*unclosed quote"),
        ("Student ID,Name\n1,Zoë\n".encode("cp1252"), "line 2: the text is not UTF-8. Save it as CSV UTF-8"),
        ("Matrikel,Nachname\n1,A\n", "Add or rename them"),
        ("Student ID,Name\n", "lists no students"),
        ("ID,Name\n" + "".join(f"{n},A\n" for n in range(10_001)), "from 1 to 10,000"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_problems_name_the_row_and_the_fix(roster, content, message):
    with pytest.raises(qg.QuizgenError, match=message):
        students(roster(content))


def test_a_paper_depends_on_the_exam_and_the_id_alone(roster, tmp_path):
    first = contents(build(tmp_path / "a", roster=roster(CLEAN)))
    second = contents(
        build(tmp_path / "b", roster=roster("ID,Name\n1,New\n0815,Søren O'Hara\n007,Renamed\n"), spares=2)
    )
    (same,) = (name for name in first if name.startswith("handout/0815-"))
    assert first[same] == second[same]
    assert set(first["key.csv"].splitlines()) < set(second["key.csv"].splitlines())
    assert sum(name.startswith("handout/") for name in second) == 5
    assert "Ánh Đỗ" in page_texts(next(data for name, data in first.items() if name.startswith("handout/007-")))[0]


def test_a_late_enrolment_touches_no_printed_paper(cli, roster, tmp_path):
    before = contents(build(tmp_path / "out", roster=roster(CLEAN), spares=1, formats="pdf,json"))
    result = cli("build", "--add", "-o", "out", "--roster", roster(CLEAN + "33,Late Comer\n"))
    after = contents(tmp_path / "out")
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"key.csv", "papers.csv", "print.pdf", "questions.json", "responses.csv", "record/exam.json"}
    assert "33-Late-Comer" in result.stdout
    assert after["key.csv"].startswith(before["key.csv"])
    assert len(PdfReader(tmp_path / "out/print.pdf").pages) == 8
    from_the_start = contents(build(tmp_path / "whole", roster=tmp_path / "roster.csv", formats="pdf"))
    assert all(after[name] == data for name, data in from_the_start.items() if name.startswith("handout/"))
    assert "Nothing was added" in cli("build", "--add", "-o", "out", "--roster", "roster.csv").stdout


def test_added_versions_continue_the_numbering(tmp_path):
    build(tmp_path / "grown", versions=2)
    assert contents(build(tmp_path / "grown", versions=1, add=True)) == contents(build(tmp_path / "whole", versions=3))


def test_add_refuses_another_exam_or_changed_ids(roster, tmp_path):
    before = contents(build(tmp_path / "out", roster=roster(CLEAN)))
    with pytest.raises(qg.QuizgenError, match="not the exam in"):
        build(tmp_path / "out", add=True, seed=10)
    with pytest.raises(qg.QuizgenError, match="already has a paper as '007'"):
        build(tmp_path / "out", add=True, roster=roster(CLEAN.replace("007", "7")))
    assert contents(tmp_path / "out") == before


def test_large_print_goes_to_those_named(roster, tmp_path):
    exam = roster(f'large_print = ["007", 2]\n[[question]]\ntype = "{QUICK_TYPE}"', "exam.toml")
    record = Record.open(qg.build(exam, roster=roster(CLEAN), spares=2, output=tmp_path / "out", formats="pdf"))
    assert [listed.seat.large_print for listed in record.index.papers] == [True, False, False, True]
    with pytest.raises(qg.QuizgenError, match="large_print names '007'"):
        qg.build(exam, roster=roster("ID,Name\n2,A\n"), output=tmp_path / "other")


def test_hostile_names_stay_text(roster, tmp_path):
    names = ["<b>&=1+1", "../x", "=1+1", "$x$ *y*"]
    path = roster("ID,Name\n" + "".join(f"../{n},{name}\n" for n, name in enumerate(names)))
    files = contents(build(tmp_path / "out", roster=path, formats="pdf,html"))
    assert {entry.name for entry in tmp_path.iterdir()} == {"out", "roster.csv"}
    rows = list(csv.DictReader(files["papers.csv"].decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["<b>&=1+1", "../x", "'=1+1", "$x$ *y*"]
    for name, row in zip(names, rows, strict=True):
        assert row["file"].replace("-", "").isalnum()
        assert name in page_texts(files[f"handout/{row['file']}.pdf"])[0]
    assert b"&lt;b&gt;&amp;=1+1" in files[f"quiz/{rows[0]['file']}.html"]

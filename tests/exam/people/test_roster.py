import csv
from io import BytesIO

import openpyxl
import pytest
from pypdf import PdfReader
from support import QUICK_TYPE, contents, page_texts

import quizgen as qg
from quizgen.exam.people.roster import RosterFile, read_roster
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
    return [(seat.student_id, seat.name) for seat in read_roster(RosterFile(path)).seats]


def build(folder, **settings):
    return qg.build(**{"types": QUICK_TYPE, "seed": 9, "output": folder} | settings)


def test_moodles_participants_go_by_their_addresses(roster):
    text = '\ufeffFirst name,Last name,Email address,Groups\nÁnh,Đỗ,ad@x.org,"Lab 1, Lab 2"\nSøren,O\'Hara,so@x.org,\n'
    assert students(roster(text)) == [("ad@x.org", "Ánh Đỗ"), ("so@x.org", "Søren O'Hara")]


def test_blackboards_download_is_text_that_calls_itself_a_workbook(roster):
    rows = [
        ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability", "Lab [Total Pts: 8] |51"],
        ["Đỗ", "Ánh", "ado", "007", "", "Yes", "6.5"],
        ["O'Hara", "Søren", "sohara", "0815", "2027-02-09 08:41:17", "Yes", ""],
    ]
    text = "".join("\t".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    assert students(roster(text.encode("utf-16"), "download.xls")) == STUDENTS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffsep=;\r\nSpring, group 2;\r\n;\r\n NAME ;student_id\r\nÁnh  Đỗ;007\r\n;\r\nSøren O'Hara; 0815 \r\n",
        "Surname\tGiven name\tID number\nĐo\u0302\u0303\tA\u0301nh\t=\"007\"\nO'Hara\tSøren\t'0815\n",
        "First name,Last name,ID number,Email address,Exam (Real)\nÁnh,Đỗ,007,a@b.c,-\nSøren,O'Hara,0815,d@b.c,-\n",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n,,,,,,Manual Posting\n"
        "    Points Possible,,,,,,5\nĐỗ,Ánh,1,007,a,S,\nO'Hara,Søren,2,0815,b,S,\nStudent,Test,3,,f00,S,\n",
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (77)\n    Points Possible,,,,,8.00\n"
        '"Đỗ, Ánh",5501,007,ado,Mon,\n"O\'Hara, Søren",5502,0815,so,Tue,6\n"Student, Test",5503,,c0ffee,Mon,\n',
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#007,#ado,Đỗ,Ánh,ad@x.org,#\n#0815,#so,O'Hara,Søren,so@x.org,#\n",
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
        (CLEAN + '9,"Open\n10,Swallowed\n', "row 4: .*unclosed quote"),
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


def test_a_build_says_what_it_read(cli, roster):
    text = "Matrikelnummer;Name;Vorname\n1;Lee;Ann\n22;Ng;Bo\n33;Li;Cy\n44;Müller;Zoë\nSumme;4\n"
    said = cli("build", "-t", QUICK_TYPE, "-f", "json", "--roster", roster(text.encode("cp1252")).name).stdout
    assert said.splitlines()[:4] == [
        "Read 4 students from roster.csv (Windows-1252, with semicolons).",
        "  ID from 'Matrikelnummer', name from 'Vorname' + 'Name': 1 Ann Lee; 22 Bo Ng; 33 Cy Li and 1 more",
        "  Left out, as not a student: row 6 (Summe 4)",
        "roster.csv is not Unicode, and was read as Windows-1252. Check the accents: Zoë Müller",
    ]
    assert "--encoding" in said


def test_the_flags_reach_the_reader_and_add_remembers_the_id_column(cli, roster):
    text = "Indeks;Email;Nazwisko;Imię\n1001;a@x.org;Wałęsa;Łucja\n"
    flags = ["--roster", "roster.csv", "--encoding", "cp1250", "--name-columns", "Imię,Nazwisko", "-o", "out"]
    roster(text.encode("cp1250"))
    assert "1001 Łucja Wałęsa" in cli("build", "-t", QUICK_TYPE, "-f", "json", "--id-column", "Indeks", *flags).stdout
    path = roster((text + "1002;b@x.org;Nowak;Jan\n").encode("cp1250"))
    cli("build", "--add", *flags)
    assert [listed.seat.student_id for listed in Record.open(path.parent / "out").index.papers] == ["1001", "1002"]
    assert "Give one with --roster" in cli("build", "--id-column", "ID", status=1).output


def test_a_name_that_cannot_be_printed_gives_way_to_the_id(cli, roster, tmp_path):
    names = {"1001": "王小明", "1002": "김민수", "1003": "محمد علي", "1004": "अनिल कुमार", "학생5": "Ann Lee"}
    roster("ID,Name\n" + "".join(f"{number},{name}\n" for number, name in names.items()))
    roster(f'answer_sheet = true\n[[question]]\ntype = "{QUICK_TYPE}"', "exam.toml")
    said = cli("build", "exam.toml", "--roster", "roster.csv", "-o", "out").stdout
    assert "cannot print 4 names, and show the ID alone: 1001 (王小明), 1002" in said
    assert "cannot print 1 ID: 학생5" in said
    assert "cannot print 4 names" in cli("export", "out", "-f", "solutions").stdout
    responses = tmp_path / "out/responses.csv"
    responses.write_bytes(responses.read_bytes().replace(b",\r", b",-\r"))
    assert "cannot print 4 names" in cli("grade", "out").stdout

    files = contents(tmp_path / "out")
    for row in csv.DictReader(files["papers.csv"].decode("utf-8-sig").splitlines()):
        assert row["name"] == names[row["student"]]
        assert row["name"] in files["grades.csv"].decode()
        assert row["name"] in files[f"quiz/{row['file']}.html"].decode()
        printed = row["student"] if row["student"].isascii() else row["name"]
        for kind in ("handout", "feedback"):
            assert all(printed in page for page in page_texts(files[f"{kind}/{row['file']}.pdf"]))


def test_a_font_with_the_letters_is_not_enough_for_a_script_that_joins_them(monkeypatch):
    monkeypatch.setattr(Typeface, "runs", lambda face, word: [(word, "own")])
    assert Typeface().can_print("王小明")
    assert not Typeface().can_print("अनिल")

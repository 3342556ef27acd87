"""The same table comes out of every kind of file. LibreOffice saved those in workbooks/."""

import zipfile
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest

import quizgen as qg
from quizgen.exam.people import xlsx
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.roster import RosterFile, read_roster

WORKBOOKS = Path(__file__).parent / "workbooks"
TEXT = "Student ID,Name\r\n1001,José Müller\r\n1002,Zoë Brontë\r\n"
STUDENTS = [("1001", "José Müller"), ("1002", "Zoë Brontë")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="roster.csv"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def students(path, encoding=None):
    return [(seat.student_id, seat.name) for seat in read_roster(RosterFile(path, encoding)).seats]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def edited(content, entry, old, new):
    result = BytesIO()
    with zipfile.ZipFile(BytesIO(content)) as source, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as copy:
        assert old in source.read(entry)
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new, 1) if name == entry else source.read(name))
    return result.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_text_as_excel_saves_it(saved, encoding, delimiter):
    assert students(saved(TEXT.replace(",", delimiter).encode(encoding))) == STUDENTS


@pytest.mark.parametrize(
    ("name", "encoding"), [("\u200bAnn", "utf-8"), ("ÉLODIE MÜßIG", "utf-8"), ("Éé Œuf ÉLODIE MÜßIG", "cp1252")]
)
def test_a_short_odd_name_does_not_mislead_the_decoding(saved, name, encoding):
    assert students(saved(f"ID;Name\r\n1000;{name}\r\n".encode(encoding))) == [("1000", name.lstrip("\u200b"))]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łukasz Wałęsa", "cp1250"), ("王小明", "gbk"), ("Zoë", "mac-roman"), ("Zoë", "utf-16-le")]
)
def test_another_encoding_can_be_named(saved, name, encoding):
    assert students(saved(f"ID,Name\n77,{name}\n".encode(encoding)), encoding) == [("77", name)]


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (TEXT.encode("cp1252"), "utf-8", "is not in utf-8"),
        (TEXT.encode(), "klingon", "no encoding 'klingon'"),
        (TEXT.encode("utf-16-le"), None, "--encoding"),
        ("ID,Name\n1,Ťuk\n".encode("cp1250"), None, "--encoding"),
        (b"", None, "is empty"),
        (b"<html><table><tr><td>ID", None, "web page"),
        (b"PK\x03\x04 and no more", None, "cannot be opened as a workbook"),
        ((WORKBOOKS / "class.xls").read_bytes()[:3000], None, "cannot be opened as a workbook"),
        (b'ID,Name,Note\n11,Ann,"open\n12,Bo,swallowed\n', None, "row 2: .*unclosed quote"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_gets_a_fix(saved, content, encoding, message):
    with pytest.raises(qg.QuizgenError, match=message):
        students(saved(content), encoding)


def test_the_content_tells_the_format(saved):
    blackboard = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Doe"\t"Jane"\t"jdoe"\t"1001"\n'
    assert students(saved(blackboard.encode("utf-16"), "gradebook.xls")) == [("1001", "Jane Doe")]
    assert students(saved(workbook(["ID", "Name"], *STUDENTS), "renamed.csv")) == STUDENTS


def test_ods_gives_what_it_displays():
    assert students(WORKBOOKS / "class.ods") == [("007", "Ánh Đỗ"), ("0815", "Søren O'Hara")]
    [sheet] = read_sheets(WORKBOOKS / "class.ods", len)
    assert [(number, cells[2:]) for number, cells in sheet.rows[2:4]] == [(4, ["50%", "#N/A"]), (5, ["12.5%", "0.75"])]


def test_xls_is_read_with_a_warning_about_formatted_zeros(cli):
    assert students(WORKBOOKS / "class.xls") == [("7", "Ánh Đỗ"), ("0815", "Søren O'Hara")]
    said = cli("build", "-t", "pca.explained-variance", "-f", "json", "--roster", WORKBOOKS / "class.xls").output
    assert "If the IDs have such zeros, save it as .xlsx" in said


def test_formatted_empty_rows_never_reach_the_xlsx_parser(saved):
    blank = '<row r="{0}" s="0" customFormat="1"/><row r="{1}"><c r="A{1}" s="0"/><c r="B{1}" s="0"></c></row>'
    rows = "".join(blank.format(number, number + 1) for number in range(3, 2**16, 2)).encode()
    last = b'<row r="70000"><c r="A70000" s="0"/><c r="B70000"><v>5</v></c></row>'
    assert xlsx._without_empty_rows("xl/worksheets/sheet1.xml", rows + last) == last
    content = workbook(["ID", "Name"], STUDENTS[0])
    content = edited(content, "xl/worksheets/sheet1.xml", b"</sheetData>", rows + last + b"</sheetData>")
    [sheet] = read_sheets(saved(content), len)
    assert sheet.rows[1:] == [(2, ["1001", "José Müller"]), (70000, ["", "5"])]


def test_empty_rows_of_text_do_not_count_towards_the_limit(saved):
    assert students(saved((TEXT.replace(",", ";") + ";\r\n" * 60_000).encode())) == STUDENTS

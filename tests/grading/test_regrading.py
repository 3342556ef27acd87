"""No run drops an earlier result, or changes only some of its outputs."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from support import contents

import quizgen as qg
from quizgen.model.record import Record

EXAM = """
seed = 1234567890123
question = [
    { text = "Number?", kind = "numeric", answer = 1.625, decimals = 2, tolerance = 0.01 },
    { text = "Many?", kind = "numeric", answer = 2500 },
    { text = "Why?", kind = "open", points = 2 },
]
"""
ROSTER = "Matrikelnummer;Name;E-Mail-Adresse\n" + "".join(f"010{n};Zoë {n};z{n}@x.org\n" for n in range(1, 5))
RIGHT = "1.625,2500,2"
CLASS = {"0101": 4, "0102": 4, "0103": 4}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("regrading")
    (home / "exam.toml").write_text(EXAM, encoding="utf-8")
    (home / "roster.csv").write_text(ROSTER, encoding="utf-8")
    exam = qg.build(home / "exam.toml", roster=home / "roster.csv", spares=1, formats="pdf", output=home / "exam")
    write(exam, "responses.csv", dict.fromkeys(CLASS, RIGHT))
    qg.grade(exam)
    return exam


@pytest.fixture
def exam(built, tmp_path):
    """Three of its four students have been graded."""
    return shutil.copytree(built, tmp_path / "exam")


def write(exam, name, answers, delimiter=",", encoding="utf-8"):
    """A student who is not on the roster sits the spare paper."""
    codes = {listed.seat.student_id: listed.code for listed in Record.open(exam).index.papers}
    rows = [delimiter.join([student, codes.get(student, codes[""]), cells]) for student, cells in answers.items()]
    (exam / name).write_text("\n".join([delimiter.join(["student", "version", *"123"]), *rows]), encoding=encoding)
    return exam / name


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def points(exam):
    """Everyone's points, after checking that all outputs agree on who was graded."""
    grades = {row["student"]: float(row["points"]) for row in table(exam / "grades.csv")}
    assert [row["ID number"] for row in table(exam / "gradebook/moodle.csv")] == list(grades)
    assert [row["SIS User ID"] for row in table(exam / "gradebook/canvas.csv")[1:]] == list(grades)
    assert sorted(path.name.split("-")[0] for path in exam.glob("feedback/*-*")) == sorted(grades)
    return grades


def test_a_late_row_joins_the_others_under_the_current_rulings(exam, cli):
    (exam / "responses.csv").unlink()
    (exam / "grading.toml").write_text('[[void]]\nquestion = "2"')
    said = cli("grade", exam, write(exam, "late.csv", {"0104": "0,0,1"})).stdout
    assert "Kept 3 students graded earlier from responses.csv: 0101, 0102, 0103" in said
    assert "Graded 4 students" in said
    assert points(exam) == {"0101": 3, "0102": 3, "0103": 3, "0104": 1}
    assert table(exam / "gradebook/moodle.csv")[3]["Email address"] == "z4@x.org"
    (exam / "grading.toml").unlink()
    qg.grade(exam)
    assert points(exam) == CLASS | {"0104": 1}


def test_a_correction_takes_its_students_place_and_outlasts_grading_again(exam, cli):
    said = cli("grade", exam, write(exam, "fix.csv", {"0102": "0,2500,2"})).stdout
    assert "Replaced 1 earlier result, in points: 0102 (4 to 3)" in said
    assert list(points(exam).items()) == [("0101", 4), ("0102", 3), ("0103", 4)]
    assert "Kept the later correction for 0102 (fix.csv)" in cli("grade", exam).stdout
    assert points(exam)["0102"] == 3
    assert "0102 (3 to 4)" in cli("grade", exam, exam / "responses.csv").stdout


def test_an_edit_after_a_correction_wins(exam):
    qg.grade(exam, write(exam, "fix.csv", {"0102": "0,2500,2"}))
    write(exam, "responses.csv", {"0102": "0,0,0"})
    qg.grade(exam)
    assert points(exam) == CLASS | {"0102": 0}


def test_a_blanked_row_is_kept_and_named(exam, cli):
    said = cli("grade", exam, write(exam, "fix.csv", {"0101": ",,", "0104": RIGHT})).stdout
    assert "fix.csv has no answers for 0101. The earlier ones still count." in said
    assert points(exam) == CLASS | {"0104": 4}


def test_replace_removes_a_result_under_a_wrong_id_and_spares_other_files(exam, cli):
    (exam / "feedback/letter.pdf").write_text("mine")
    (exam / "grading.toml").write_text('allow = ["777", "778"]')
    qg.grade(exam, write(exam, "late.csv", {"777": RIGHT}))
    said = cli("grade", exam, write(exam, "fix.csv", {"778": RIGHT})).stdout
    assert "both count: 777 and 778" in said
    assert "--replace" in said
    cli("grade", exam, "--replace")
    assert points(exam) == CLASS
    assert (exam / "feedback/letter.pdf").exists()


def test_an_earlier_answer_that_a_ruling_hid_is_reported(exam):
    (exam / "grading.toml").write_text('[[void]]\nquestion = "1"')
    qg.grade(exam, write(exam, "late.csv", {"0104": "smudge,0,0"}))
    (exam / "grading.toml").unlink()
    with pytest.raises(qg.QuizgenError, match=r"late\.csv, as graded earlier for '0104', column 1: cannot read"):
        qg.grade(exam)


def test_without_graded_json_the_answers_are_found_again(exam):
    (exam / "graded.json").unlink()
    qg.grade(exam, write(exam, "late.csv", {"0104": RIGHT}))
    assert points(exam) == CLASS | {"0104": 4}


def test_without_graded_json_results_that_cannot_be_traced_stop_the_run(exam):
    (exam / "graded.json").unlink()
    write(exam, "responses.csv", {"0101": RIGHT, "0102": "0,0,0"})
    late = write(exam, "late.csv", {"0104": RIGHT})
    before = contents(exam)
    with pytest.raises(qg.QuizgenError, match=r"0102, 0103\. First grade the file that they came from.*--replace"):
        qg.grade(exam, late)
    assert contents(exam) == before
    qg.grade(exam, write(exam, "all.csv", dict.fromkeys(CLASS, RIGHT)))
    qg.grade(exam, late)
    assert points(exam) == CLASS | {"0104": 4}


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), (json.dumps({"format": 2}), "newer quizgen")])
def test_a_graded_json_that_cannot_be_read_is_not_written_over_unasked(exam, text, message):
    (exam / "graded.json").write_text(text)
    with pytest.raises(qg.QuizgenError, match=message):
        qg.grade(exam)
    qg.grade(exam, replace=True)
    assert points(exam) == CLASS


def test_what_was_typed_into_grades_csv_is_saved(exam, cli):
    edited = (exam / "grades.csv").read_bytes() + b"bonus for 0101\r\n"
    (exam / "grades.csv").write_bytes(edited)
    assert "grades-edited-1.csv" in cli("grade", exam).stdout
    assert "edited" not in cli("grade", exam).stdout
    assert (exam / "grades-edited-1.csv").read_bytes() == edited


def test_force_spares_an_exam_whose_answers_are_all_that_is_left(exam, built):
    (exam / "grades.csv").unlink()
    (exam / "responses.csv").unlink()
    with pytest.raises(qg.QuizgenError, match=r"holds graded\.json"):
        qg.build(built.parent / "exam.toml", output=exam, force=True)


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [(";", "1,625;0;1,125", 2.125), (";", "1.625;2,500;0", 1), ("\t", "1,625\t2500\t1,5", 3.5)],
)
def test_decimal_commas_hold_when_grading_again(exam, delimiter, cells, expected):
    qg.grade(exam, write(exam, "late.csv", {"0104": cells}, delimiter))
    qg.grade(exam)
    assert points(exam)["0104"] == expected


@pytest.mark.parametrize(
    ("delimiter", "cells", "message"),
    [
        (",", '"1,625",0,0', "no thousands separator"),
        ("\t", "1,625\t0\t0", "no thousands separator"),
        (";", "0;2.500;0", "column 2: '2.500' could have a thousands separator. Write 2500 or 2,500"),
    ],
)
def test_a_separator_that_could_mean_thousands_is_asked_about(exam, delimiter, cells, message):
    with pytest.raises(qg.QuizgenError, match=message):
        qg.grade(exam, write(exam, "late.csv", {"0104": cells}, delimiter))


def test_decimal_commas_in_a_workbooks_text_cells(exam):
    book = openpyxl.Workbook()
    book.active.append(["student", "version", 1, 2, 3])
    book.active.append([104, Record.open(exam).index.papers[3].code, "1,625", 2500, "0,5"])
    book.save(exam / "late.xlsx")
    qg.grade(exam, exam / "late.xlsx")
    assert points(exam)["0104"] == 2.5


def test_responses_that_are_not_unicode_are_announced(exam, cli):
    (exam / "grading.toml").write_text('allow = ["Łucja"]', encoding="utf-8")
    late = write(exam, "late.csv", {"Łucja": RIGHT}, encoding="cp1250")
    assert "read as Windows-1252. Check the accents: £ucja" in cli("grade", exam, late, status=1).output
    assert "read as cp1250. Check the accents: Łucja" in cli("grade", exam, late, "--encoding", "cp1250").output


@pytest.mark.parametrize(
    ("command", "locked"),
    [
        ("grade exam exam/late.csv", "grades.csv"),
        ("grade exam exam/late.csv", "gradebook/moodle.csv"),
        ("grade exam exam/late.csv --replace", "feedback/0103*"),
        ("export exam -f pdf,json", "print.pdf"),
        ("build --add --spares 1 -o exam", "key.csv"),
    ],
)
def test_a_locked_file_is_named_and_nothing_changes(exam, cli, monkeypatch, command, locked):
    write(exam, "late.csv", {"0104": RIGHT})
    [path] = exam.glob(locked)
    before = contents(exam)
    rename = Path.rename

    def as_on_windows(source, target):
        if path in (source.absolute(), target.absolute()):
            raise PermissionError(13, "The file is being used by another process", str(source))
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    said = cli(*command.split(), status=1).stderr
    assert f"{path.name} is locked" in said
    assert "close it" in said
    assert " -" not in said
    assert contents(exam) == before


def test_a_row_of_means_below_the_students_is_no_student(exam):
    late = write(exam, "late.csv", {"0104": RIGHT})
    late.write_text(late.read_text() + "\nAverage,,1.625,2500,2")
    qg.grade(exam, late)
    assert points(exam) == CLASS | {"0104": 4}


def test_only_feedback_that_is_out_of_date_is_typeset_again(exam):
    totals = []
    next(exam.glob("feedback/0101*")).write_bytes(b"spoilt")
    qg.grade(exam, write(exam, "fix.csv", {"0102": "0,0,0"}), progress=lambda _, done, total: totals.append(total))
    assert totals[0] == 2
    assert all(path.read_bytes().startswith(b"%PDF") for path in exam.glob("feedback/*"))
    assert points(exam) == CLASS | {"0102": 0}

"""Each student's feedback goes to that student and to nobody else."""

import zipfile
from pathlib import Path

import pytest
from marked_exam import respond, rule, table

import quizgen as qg
from quizgen.grading.returning import Worksheet, match_students
from quizgen.model.exam import Seat

WORKSHEET = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade"
"Participant 53","Bo Ng",S0102@x.org,"No submission",,100.00
"Participant 7","Ann Lee",s0101@x.org,"No submission",,100.00
"Participant 8","Zoë Roy",namesake@x.org,"No submission",,100.00
"""


def zipped(exam):
    with zipfile.ZipFile(exam / "moodle-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pdf(exam, student):
    return next(exam.glob(f"feedback/{student}*")).read_bytes()


def worksheet(folder, text):
    (folder / "sheet.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
    return folder / "sheet.csv"


def test_the_zip_has_moodles_names_and_follows_every_regrading(midterm, cli, tmp_path):
    respond(midterm)
    said = cli("grade", midterm, "--moodle-worksheet", worksheet(tmp_path, WORKSHEET)).stdout
    assert "leaves out 1 student whom the worksheet does not list, or not just once: 0103" in said
    first = zipped(midterm)
    rule(midterm, '[[void]]\nquestion = "2"')
    qg.grade(midterm)
    assert first != zipped(midterm)
    assert zipped(midterm) == {
        "Ann-Lee_7_assignsubmission_file_feedback.pdf": pdf(midterm, "0101"),
        "Bo-b-Ng_53_assignsubmission_file_feedback.pdf": pdf(midterm, "0102"),
    }
    (midterm / "moodle-worksheet.csv").unlink()
    qg.grade(midterm)
    assert not (midterm / "moodle-feedback.zip").exists()


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("ID;Vollständiger Name;ID-Nummer / Teilnehmer/in5;A;71 / Teilnehmer/in6;B;0072", {"071": "5", "72": "6"}),
        ("Identifiant,Nom complet,Adresse de courriel / Participant 5,Lee Ann,a@x.org", {"071": "5"}),
        ("Identifier,Full name / Participant 5,Ann Lee / Participant 6,Bo Ng / Participant 9,Bo Ng", {"071": "5"}),
        ("Identifier,Full name,ID number / Participant 72,Ann Lee,71", {"071": "72"}),
    ],
)
def test_students_are_found_in_any_language_and_namesakes_are_left_out(tmp_path, text, numbers):
    students = [Seat(0, "071", "Ann Lee"), Seat(0, "72", "Bo Ng")]
    assert match_students(Worksheet.read(worksheet(tmp_path, text), students), students).numbers == numbers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ID number,Email / 0101,s0101@x.org", "not a Moodle grading worksheet"),
        ("Username,Email / user1,s0101@x.org / user2,s0102@x.org", "not a Moodle grading worksheet"),
        ("Identifier,Status,Grade / Participant 5,No submission,", "names no students"),
        ("Identifier,Email,Group / Participant 5,s0101@x.org,Red", "group submission"),
        ("Identifier,Full name,Email / Participant 5,Ann Lee,other@x.org", "none of the graded students"),
    ],
)
def test_a_list_that_would_misdirect_feedback_is_refused(midterm, tmp_path, text, message):
    respond(midterm)
    with pytest.raises(qg.QuizgenError, match=message):
        qg.grade(midterm, moodle_worksheet=worksheet(tmp_path, text))


def test_the_mail_merge_names_each_students_address_and_file(midterm):
    respond(midterm, {"0102": {"5": "0"}})
    rule(midterm, "[grade]\nbest = 20\nstep = 0.5")
    qg.grade(midterm)
    row = table(midterm / "mail-merge.csv")[1]
    assert Path(row.pop("attachment")).read_bytes() == pdf(midterm, "0102")
    assert list(row.values()) == ["s0102@x.org", "Bo_b Ng", "0102", "7", "10", "70.00", "14.0"]

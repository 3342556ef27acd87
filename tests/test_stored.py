"""Files in tests/stored are what users hold. Never change them: every later version must open them as they are."""

import shutil

import pytest
from support import ROOT, page_texts

import quizgen as qg


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "stored")


def test_the_exam_file_builds(stored, tmp_path):
    folder = qg.build(stored / "exam.toml", formats="pdf", output=tmp_path / "new")
    first_page = page_texts(folder / "print.pdf")[0]
    assert all(words in first_page for words in ("Stored exam", "4 questions · 12 points", "Nom", "costs 25%"))


def test_the_record_exports_in_every_format(stored):
    qg.export(stored, "pdf,solutions,html,json,moodle,canvas,qti21")
    solutions = page_texts(next(stored.glob("solutions/*.pdf")))[0]
    for row in (stored / "key.csv").read_text().splitlines()[1:-1]:
        _, question, part, _, _, answer, *_ = row.split(",")
        assert f"{question}{part} {answer}".replace("-", "−") in solutions


def test_responses_and_rulings_grade_as_they_did(stored):
    student, _, *result = qg.grade(stored).read_text().splitlines()[1].split(",")[:6]
    assert (student, result) == ("0042", ["9.5", "10", "95.00", "pass"])


def test_a_printed_sheet_is_still_read_and_earlier_scans_are_remembered(stored):
    expected = (stored / "responses.csv").read_text()
    assert qg.scan(stored, stored / "sheet.png").read_text() == expected
    assert "so far: 1 read." in (stored / "review.html").read_text(encoding="utf-8")
    (stored / "responses.csv").unlink()
    assert qg.scan(stored, stored / "sheet.png").read_text() == expected.replace(",1.5\n", ",\n")

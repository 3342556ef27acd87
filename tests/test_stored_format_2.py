"""tests/stored/format-2 has one exam of two students, from its sources to its grades, and its resit.

Ada's paper was scanned, and Bob's was typed by markers. Never change these files: see test_stored.py.
"""

import json
import shutil

import pytest
from scanning import rows
from support import ROOT, page_texts

import quizgen as qg
from quizgen.exam.resit.history import History
from quizgen.grading import history
from quizgen.model.record import Record, read_stored

STORED = ROOT / "tests/stored"
# Worked out from key.csv, the answers and the rules. 5b is void, which leaves 18 points.
ADA = {
    **{"1a.1": 1, "1a.2": 1},
    "1a.3": 0.25,  # -4 for -5, which is accepted for part marks
    "1b": 1,  # (0.5² + 1.5² + 4²) / 3 = 6.17 follows through, for half of 2
    "1c": 1,  # one item of the sketch's own rubric
    "2a": 0.5,  # the slip of forgetting the bias
    **{"2b.1": 1, "2b.2": 1, "3": 2},
    "4": 1.5,  # 2 - 0.5 by the rubric in grading.toml
    **{"5a": 1, "5b": 0, "5c": 2},
    "points": 13.25,
    "grade": 5,  # 73.6% gives 4 + 2 * 23.6 / 50 = 4.94, in quarters
}
BOB = {
    **{"1a.1": 1, "1a.2": 1, "1a.3": 1, "1b": 2, "1c": 0, "2a": 1, "2b.1": 1},
    "2b.2": 0.5,  # on appeal
    "3": -0.5,  # a quarter is deducted, but the question stops at 0
    **{"4": 3, "5a": -0.25, "5b": 0, "5c": 1},
    "points": 11.25,
    "grade": 4.5,  # 62.5% gives 4 + 2 * 12.5 / 50
}


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(STORED / "format-2", tmp_path / "course")


@pytest.fixture
def exam(course):
    return course / "exam"


def marks(exam):
    return [{name: float(row[name]) for name in ADA} for row in rows(exam, "grades.csv")]


def test_the_exam_file_builds_with_its_type_and_its_translations(course):
    built = qg.build(course / "exam.toml", roster=course / "roster.csv", formats="pdf", output=course / "new", jobs=1)
    german, english = (" ".join(page_texts(path)) for path in sorted(built.glob("handout/*.pdf")))
    for words in ("Keine Hilfsmittel", "75 Minuten", "Zeichnen Sie das Modell", "Wie groß ist der Testfehler", "Iris"):
        assert words.lower() in german.lower()
    for words in ("No aids", "Draw the model", "What is the test error", "Halve the weights", "Follow-through"):
        assert words in english
    assert "A residual is" not in english  # closed book
    assert "$N = 3$" in next(Record.open(built).papers()).questions[0].stem  # Bishop's notation


@pytest.mark.parametrize("seed", range(5))
def test_the_type_still_gives_verified_questions(course, seed):
    table, error = qg.generate("course.residuals", seed=seed, type_folders=course / "types").parts
    assert table.basis == error.basis == "verified"
    assert error.answer.value == round(sum(cell.value**2 for cell in table.answer.cells) / 3, 2)


def test_the_record_exports_in_every_format(exam):
    qg.export(exam, "pdf,solutions,html,proof,latex,moodle-quiz,moodle,canvas,qti21", jobs=1)
    german, english = (" ".join(page_texts(path)) for path in sorted(exam.glob("solutions/*.pdf")))
    assert all(words in german for words in ("9,17", "Die Gerade geht durch den Ursprung", "Vergisst den Bias"))
    assert all(words in english for words in ("4.08", "The line passes through the origin", "Forgets the bias"))


def leaves(value, path=()):
    """Pictures may be painted and described anew, and a key under replaced wording is no longer called verified."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step))
    else:
        yield path, None if path[-1] in ("png", "width", "alt", "basis") else value


@pytest.mark.parametrize(
    ("record", "export"), [("format-1", "questions-0.1.json"), ("format-2/exam", "format-2/exam/questions.json")]
)
def test_the_json_export_still_has_all_that_it_had(tmp_path, record, export):
    shutil.copytree(STORED / record / "record", tmp_path / "record")
    qg.export(tmp_path, "json", jobs=1)
    then, now = (set(leaves(json.loads(path.read_bytes()))) for path in (STORED / export, tmp_path / "questions.json"))
    assert then - now == set()


def test_it_grades_as_it_did_and_the_history_goes_on(exam):
    earlier = read_stored(exam / "history.json", history.History)
    (exam / "responses.csv").unlink()  # graded.json has the answers too
    qg.grade(exam, jobs=1)
    assert marks(exam) == [ADA, BOB]
    assert read_stored(exam / "history.json", history.History) == earlier
    assert "Knapp." in " ".join(page_texts(min(exam.glob("feedback/*.pdf"))))

    rulings = exam / "grading.toml"
    rulings.write_text(rulings.read_text().partition("[[adjust]]")[0])
    qg.grade(exam, jobs=1)
    totals = [
        (row["student"], row["before"], row["after"]) for row in rows(exam, "history.csv") if row["part"] == "total"
    ]
    assert totals == [
        ("0101", "", "13.25"),
        ("0102", "", "10.75"),
        ("0102", "10.75", "11.25"),
        ("0102", "11.25", "10.75"),
    ]


def test_printed_pages_decisions_and_markers_files_lead_to_the_same_grades(course, cli):
    exam = course / "afresh"
    shutil.copytree(course / "exam/record", exam / "record")
    shutil.copy(course / "exam/grading.toml", exam)
    qg.scan(exam, [course / "sheet.png", course / "answer-page.png"], jobs=1)
    assert rows(exam)[0]["3"] == "?1"
    [crop] = json.loads((exam / "crops/index.json").read_bytes())["crops"]
    assert (crop["student"], crop["part"]) == ("0101", "4")
    qg.scan(exam, course / "decisions.json")
    cli("merge", exam, course / "marker-1.csv", course / "marker-2.csv")
    qg.grade(exam, jobs=1)
    assert marks(exam) == [ADA, BOB]


def test_earlier_scans_and_merges_are_remembered(course, exam, cli):
    crops = json.loads((exam / "crops/index.json").read_bytes())
    assert "known" in cli("scan", exam, course / "sheet.png", "-j", 1).stdout
    assert rows(exam)[0]["3"] == "C"
    assert json.loads((exam / "crops/index.json").read_bytes()) == crops

    (exam / "marker-1.csv").write_text("student,4\n0102,def\n")  # anyone else's other mark would be a conflict
    assert "Replaced 1 cell" in cli("merge", exam, exam / "marker-1.csv").stdout


def test_a_resit_remembers_the_first_sitting(course):
    settings = {"roster": course / "roster.csv", "type_folders": course / "types", "formats": "json", "jobs": 1}
    third = qg.build(resit=course / "resit", seed=1, output=course / "third", **settings)
    sat = History.before(Record.open(third)).papers
    assert [paper.seat.student_id for paper in sat] == ["0101", "0102"] * 2
    first = next(Record.open(course / "exam").papers())
    assert {each for prints in first.fingerprints.values() for each in prints} <= set(sat[0].fingerprints)
    assert next(Record.open(third).papers()).seat.extra_time.percent == 25

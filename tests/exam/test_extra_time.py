"""Extra time, from the exam file to the paper, the invigilators' list and the platforms' notes."""

import csv

import pytest
from exam_files import build_text, own_question
from support import page_texts

import quizgen as qg

QUESTION = own_question("Why?")
ROSTER = "Student ID,Name\n0042,Ada\nS.7,Bo\n0044,Cy\n"


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER)
    return tmp_path / "roster.csv"


def listed(folder):
    table = csv.DictReader((folder / "papers.csv").read_text(encoding="utf-8-sig").splitlines())
    return [(row["student"], row["extra_time"], row["minutes"]) for row in table]


def pages_of(folder, who):
    return page_texts(next(folder.glob(f"handout/{who}-*.pdf")))


def test_it_is_printed_and_listed_for_those_who_have_it(tmp_path, roster):
    text = f"duration = '1 h 30'\ncover = true\n[extra_time]\n0042 = 20\ns.7 = '25%'\n1 = '1 hour'\n{QUESTION}"
    build_text(tmp_path, text, "pdf,moodle,moodle-quiz,canvas", roster=roster, spares=1)
    out = tmp_path / "out"
    cover, _, first = pages_of(out, "0042")
    assert all("Extra time: 20 minutes. You have 110 minutes in all." in page for page in (cover, first))
    assert "Extra time: 25% (23 minutes). You have 113 minutes in all." in pages_of(out, "S-7")[0]
    assert "1 h 30" not in cover + first
    assert "1 h 30" in pages_of(out, "0044")[0]
    assert "Extra time" not in " ".join(pages_of(out, "0044"))
    assert listed(out) == [("0042", "20 min", "110"), ("S.7", "25%", "113"), ("0044", "", "90"), ("", "60 min", "150")]
    qg.export(out, "canvas")
    for platform in ("moodle", "moodle-quiz", "canvas"):
        notes = (out / f"lms/{platform}-notes.txt").read_text(encoding="utf-8")
        assert notes.count("overrides must be set") == 1
        assert "Bo · S.7: 23 minutes more, 113 in all" in notes


def test_no_total_is_guessed_from_an_unclear_duration(tmp_path):
    build_text(tmp_path, f"duration = '9 to 11'\n[extra_time]\n1 = '12.5%'\n{QUESTION}", "pdf")
    (page,) = pages_of(tmp_path / "out", "001")
    assert "Extra time: 12.5%." in page
    assert "9 to 11" in page
    assert "in all" not in page
    assert listed(tmp_path / "out") == [("", "12.5%", "")]


def test_a_late_student_gets_it_and_an_earlier_paper_that_lacks_it_is_named(tmp_path, roster, caplog):
    build_text(tmp_path, f"duration = '60 min'\n[extra_time]\n0042 = 5\n{QUESTION}", "pdf", roster=roster)
    roster.write_text(f"{ROSTER}0045,Di\n")
    later = f"duration = '60 min'\n[extra_time]\n0042 = 5\n0044 = 10\n0045 = 15\n{QUESTION}"
    build_text(tmp_path, later, None, roster=roster, add=True, force=False)
    assert "You have 75 minutes in all." in pages_of(tmp_path / "out", "0045")[0]
    assert [minutes for *_, minutes in listed(tmp_path / "out")] == ["65", "60", "60", "75"]
    assert "The papers of 0044 were made without" in caplog.text


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("42 = 10", "names '42', for whom there is no paper"),
        ("2 = 10", "names '2', for whom there is no paper"),
        ("0042 = 1.25", r"line 2 \(extra_time 0042\): write whole minutes"),
        ("0042 = true", "write whole minutes"),
        ("0042 = -5", "write whole minutes"),
        ("0042 = '0%'", "write whole minutes"),
        ("0042 = 'a third'", "write whole minutes"),
        ("'s.7' = 5\n'S.7' = 6", "listed twice"),
    ],
)
def test_a_mistake_stops_the_build(tmp_path, roster, line, complaint):
    with pytest.raises(qg.QuizgenError, match=complaint):
        build_text(tmp_path, f"[extra_time]\n{line}\n{QUESTION}", roster=roster, spares=1)
    assert not (tmp_path / "out").exists()


def test_a_number_that_could_mean_two_papers_is_refused(tmp_path, roster):
    roster.write_text("Student ID,Name\n1,Ada\n7,Bo\n")
    with pytest.raises(qg.QuizgenError, match="both a student's ID and the number of a spare"):
        build_text(tmp_path, f"[extra_time]\n1 = 5\n{QUESTION}", roster=roster, spares=1)


def test_a_trial_without_the_roster_is_built_with_a_warning(tmp_path, caplog):
    build_text(tmp_path, f"[extra_time]\n0042 = 10\n{QUESTION}")
    assert (tmp_path / "out/record").is_dir()
    assert "names '0042', for whom there is no paper" in caplog.text

"""Several markers' files become one, and no disagreement is settled in silence."""

from pathlib import Path

import pytest
from marked_exam import NAMES, RUBRIC, graded, papers, respond, rule, table
from support import contents

import quizgen as qg

UNMARKED = {who: {"4": "", "5": ""} for who in NAMES}


@pytest.fixture
def merge(midterm, cli):
    """Each keyword is a marker's file, in which a slash with spaces ends a row."""
    respond(midterm, UNMARKED)
    rule(midterm, RUBRIC)

    def run(*flags, status=0, **files):
        for name, text in files.items():
            Path(midterm, f"{name}.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return cli("merge", midterm, *(f"midterm/{name}.csv" for name in files), *flags, status=status).output

    return run


def cells(exam, heading):
    return [row[heading] for row in table(exam / "responses.csv")]


def test_files_with_some_columns_or_some_rows_add_up(midterm, merge):
    code = papers(midterm)["0103"].code
    said = merge(ada="Marks / Student ID;Q4;4 feedback;Pts / 101;def ex;Très bien;1 / 102;1,5 / 103;sign def")
    assert "Took 4 new cells from ada.csv" in said
    assert "no part has such a heading: 'Pts'" in said
    assert "Still to mark: 5 (3 students)" in said
    said = merge(bob="student,5 / 0101,1 / 0102,2 / Average,1.5", cy=f"version,5 / {code.lower()},0")
    assert "Now run" in said
    assert graded(midterm, "points") == ["8", "7.5", "5.5"]
    assert cells(midterm, "4 feedback") == ["Très bien", "", ""]
    whys = {(row["student"], row["part"]): row["why"] for row in table(midterm / "history.csv")}
    assert whys["0103", "5"] == "entered in cy.csv"
    assert whys["0101", "4"].startswith("entered in ada.csv; grading.toml: rubric")


@pytest.mark.parametrize(
    "text",
    [
        "Matrikelnr.;Name;Q5;5 feedback / 102;Ng;1,5;Gut",
        "E-Mail\tNr\tN° étudiant\t5 / s0102@x.org\t101\t102\t1,5",
        "Matrikelnr.;student;5 / 101;102;1,5",
    ],
)
def test_a_rosters_heading_for_the_id_stands_in_for_student(midterm, merge, text):
    merge(ada=text)
    assert cells(midterm, "5") == ["", "1,5", ""]


def test_a_file_that_goes_by_version_still_ignores_its_other_ids(midterm, merge):
    merge(ada=f"Login,version,5 / bob,{papers(midterm)['0102'].code},2")
    assert cells(midterm, "5") == ["", "2", ""]


def test_a_ruling_that_hides_a_changed_cell_is_named(midterm, merge, cli):
    rule(midterm, '[[adjust]]\nstudent = "0101"\nquestion = "5"\npoints = 1\nreason = "x"\n[[void]]\nquestion = "4"')
    merge(ada="student,4,5 / 101,1,2 / 102,1,2 / 103,1,2")
    assert "has changed" not in cli("grade", midterm).output
    merge(ada="student,4,5 / 101,1,3 / 102,2,3")
    said = " ".join(cli("grade", midterm).output.split())
    assert "(adjust 1): column 5 of 0101 has changed to '3', but this entry still sets its points to 1" in said
    assert "Column 4 has changed for 0102, to no effect" in said
    assert said.count("has changed") == 2


def test_a_row_that_blanks_answers_is_reported_with_advice_that_works(midterm, cli):
    respond(midterm, {"0101": {"2": "-"}})
    before = graded(midterm, "points")
    fix = respond(midterm, {"0101": {"1": "", "2": "", "5": "2"}}, "fix.csv", ["0101"])
    said = " ".join(cli("grade", midterm, fix).output.split())
    assert "were filled in, and are now blank as in fix.csv: 0101 (1)" in said
    assert "grade responses.csv again by naming it after the folder. Then give fix.csv to `quizgen merge" in said
    assert "now blank" not in cli("grade", midterm, midterm / "responses.csv").output
    cli("merge", "--overwrite", midterm, fix)
    assert graded(midterm, "points") == [str(int(before[0]) - 1), *before[1:]]


def test_a_conflict_names_both_places_and_changes_nothing(midterm, merge):
    before = (midterm / "responses.csv").read_bytes()
    said = merge("--overwrite", status=1, ada="student,4,5 / 101,1,1 / 102,2,2", bob="student,5 / 102,2.5")
    assert (
        "Conflict for 0102, column 5: midterm/ada.csv, row 3 has '2', and midterm/bob.csv, row 2 has '2.5'"
        in said.replace("\\", "/")
    )
    assert (midterm / "responses.csv").read_bytes() == before


def test_other_spellings_of_one_mark_agree(midterm, merge):
    merge(ada='student,2,3,4,5 / 101,"c, a",3/4,def ex,1.5', bob="student;4;5 / 0101;EX+def;1,50")
    assert cells(midterm, "2") == ["AC"] * 3


def test_a_marker_may_correct_their_own_cell_but_not_anothers(midterm, merge):
    merge(ada="student,5 / 101,1")
    assert "Replaced 1 cell: 0101, 5 (1 to 2)" in merge(ada="student,5 / 101,2")
    assert "responses.csv has '2', from ada.csv" in merge(status=1, bob="student,5 / 101,3")
    merge("--overwrite", bob="student,5 / 101,3")
    merge(ada="student,5 / 101,2 / 102,0")
    assert cells(midterm, "5") == ["3", "0", ""]
    assert "responses.csv has '0.75'. Correct one" in merge(status=1, ada="student,3 / 101,0.5")


def test_a_row_with_another_students_name_is_refused(midterm, merge):
    assert "'Roy Zoë' has the ID 0103, not 0101" in merge(status=1, ada="student,Surname,First name,5 / 101,Roy,Zoë,1")
    merge(ada='student,name,5 / 101,"LEE, Ann",1 / 102,Robert Ng,2 / 103,,3')
    assert cells(midterm, "5") == ["1", "2", "3"]


def test_a_respelt_cell_is_still_traced_to_its_file(midterm, merge):
    merge(ada="student,4,5 / 101,1,1.50 / 102,1,1 / 103,1,1")
    merge(ada="student,5 / 101,1.5")
    qg.grade(midterm)
    whys = {(row["student"], row["part"]): row["why"] for row in table(midterm / "history.csv")}
    assert whys["0101", "5"] == "entered in ada.csv"


def test_a_doubt_of_the_scanner_is_settled_and_never_brought_back(midterm, merge):
    respond(midterm, {"0101": {"3": "?1"}})
    merge(ada="student,3,5 / 101,0.5, / 102,?2,3")
    assert cells(midterm, "3") == ["0.5", "0.75", "0.75"]


def test_rows_are_added_to_a_blank_table_and_follow_a_student_to_the_spare_paper(midterm, merge):
    (midterm / "responses.csv").unlink()
    spare = papers(midterm)[""].code
    own = papers(midterm)["0101"].code
    assert "has answers on" in merge(status=1, ada=f"version,5 / {own},1", bob=f"student,version,4 / 101,{spare},1")
    merge(ada="student,4,5 / 101,1,1", bob=f"student,version,1,2,3 / 101,{spare},-,AC,0.75")
    assert graded(midterm, "version") == [spare]
    assert graded(midterm, "points") == ["4"]
    assert f"has answers on {spare}, not {own}" in merge(status=1, cy=f"version,5 / {own},2")


def test_a_correction_from_another_file_survives_a_merge(midterm, merge):
    respond(midterm, students=["0101", "0102"])
    qg.grade(midterm)
    qg.grade(midterm, respond(midterm, {"0101": {"3": "0"}}, "fix.csv", ["0101", "0103"]))
    merge("--overwrite", ada="student,5 / 101,1 / 103,2")
    assert graded(midterm, "points") == ["7", "10", "9"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,5 / 101,1 / 102,4", "ada.csv, row 3, column 5: '4' is more than this part is worth"),
        ("student,4 / 101,sign sign", "has a code twice"),
        ("student,5 / 101,def", "For codes, add a [[rubric]] to grading.toml"),
        ("student,4 / 101,nope", "row 2, column 4: cannot read 'nope'"),
        ("student,5 / 999,1", "row 2: '999' has no paper"),
        ("student,5 / ,1", "neither a student nor a version"),
        ("student,5 / 101,1 / 0101,2", "Conflict for 0101"),
        ("student,6 / 101,1", "no part '6'"),
        ("student,5 / 101,", "holds no marks"),
        ("Nr,5 / 101,1", "found no row that has the heading 'student' or 'version'"),
        ("Matrikelnr.,SCIPER,5 / 101,102,1", "both 'Matrikelnr.' and 'SCIPER' could hold the students' IDs"),
        ("name,5 / Ann,1", "found no row that has the heading 'student' or 'version'"),
    ],
)
def test_what_cannot_be_merged_is_reported_in_the_markers_file(midterm, merge, text, message):
    before = contents(midterm)
    assert message in merge(status=1, ada=text)
    (midterm / "ada.csv").unlink()
    assert contents(midterm) == before


def test_grade_points_to_merge(midterm, cli):
    Path("ada.csv").write_text("student,5\n101,1")
    assert "quizgen merge" in cli("grade", midterm, "ada.csv", status=1).output
    assert "quizgen merge" in cli("grade", midterm, "ada.csv", "bob.csv", status=2).output

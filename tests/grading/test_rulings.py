"""Part marks, one student's points, rubrics and scales, and the trace that they leave."""

import re
import subprocess
import sys
import tomllib

import pytest
from marked_exam import NAMES, RUBRIC, graded, papers, respond, rule, table
from support import ROOT, page_texts

import quizgen as qg
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.scale import Scale
from quizgen.model.exam import Seat
from quizgen.model.results import Result

SLIP = '[[slip]]\nquestion = "1"\nname = "does not square"\npoints = 0.5\ncomment = "Nearly."\n'
ADJUST = '[[adjust]]\nstudent = "102"\nquestion = "3"\npoints = 0.25\nreason = "Private appeal"\n'


def feedback(exam, student):
    return " ".join(" ".join(page_texts(next(exam.glob(f"feedback/{student}*")))).split())


def slip_of(exam, student, index):
    return {"1": f"{papers(exam)[student].questions[0].parts[0].answer.slips[index].value:g}"}


def history(exam, part):
    rows = table(exam / "history.csv")
    return [(row["student"], row["before"], row["after"], row["why"]) for row in rows if row["part"] == part]


def test_a_slip_earns_part_marks_at_each_papers_own_number(midterm):
    given = {"0101": slip_of(midterm, "0101", 0), "0102": slip_of(midterm, "0102", 0)}
    assert given["0101"] != given["0102"]
    respond(midterm, given | {"0103": slip_of(midterm, "0103", 1)})
    assert graded(midterm, "1") == ["0", "0", "0"]
    rule(midterm, SLIP)
    assert graded(midterm, "1") == ["0.5", "0.5", "0"]
    assert "gives points for this answer. Nearly." in feedback(midterm, "0101")
    assert "Nearly" not in feedback(midterm, "0103")
    assert [row[:3] for row in history(midterm, "1")] == [("0101", "0", "0.5"), ("0102", "0", "0.5")]
    assert f"grading.toml: points for the answer {given['0101']['1']} (“Doubles " in history(midterm, "1")[0][3]


def test_a_wrong_answer_that_the_instructor_names_earns_part_marks(midterm):
    respond(midterm, {"0101": {"3": "1/4", "2": "A"}, "0102": {"3": "0.3", "2": "AB"}})
    accept = '[[accept]]\nquestion = "{}"\nanswer = "{}"\npoints = {}\n'
    rule(midterm, accept.format(3, "0.25", 0.5) + accept.format(2, "AB", 0.9))
    assert graded(midterm, "3") == ["0.5", "0", "1"]
    assert graded(midterm, "2") == ["0.5", "0.9", "1"]


def test_one_students_points_are_set_and_the_reason_is_only_in_the_history(midterm, cli):
    respond(midterm)
    qg.grade(midterm)
    rule(midterm, ADJUST + 'comment = "See me."')
    assert "1 total changed, and history.csv says why: 0102 (10 to 9.25)" in cli("grade", midterm).stdout
    assert "has set the points for this part. See me." in feedback(midterm, "0102")
    assert "Private" not in feedback(midterm, "0102")
    rule(midterm, "")
    assert graded(midterm, "3") == ["1", "1", "1"]
    assert history(midterm, "3") == [
        ("0102", "1", "0.25", "grading.toml: adjusted: Private appeal"),
        ("0102", "0.25", "1", "no longer adjusted: Private appeal"),
    ]


def test_an_adjustment_without_effect_is_pointed_out(midterm, cli):
    respond(midterm, students=["0101"])
    rule(midterm, ADJUST + ADJUST.replace("102", "101") + '[[void]]\nquestion = "3"')
    said = cli("grade", midterm).stdout
    assert "(adjust 1): '102' has no answers yet" in said
    assert "(adjust 2): this part is void" in said


def test_changing_a_rubric_item_regrades_everyone_even_those_of_another_file(midterm):
    rule(midterm, RUBRIC)
    respond(midterm, {"0101": {"4": "EX + def"}, "0102": {"4": "1,5"}}, students=["0101", "0102"])
    qg.grade(midterm)
    qg.grade(midterm, respond(midterm, {"0103": {"4": "def, sign"}}, "late.csv", ["0103"]))
    assert graded(midterm, "4") == ["3", "1.5", "1.5"]
    rule(midterm, RUBRIC.replace("points = 2", "points = 1"))
    assert graded(midterm, "4") == ["2", "1.5", "0.5"]
    assert re.search(r"\+1 Defines the margin.*−0.5 The sign is wrong", feedback(midterm, "0103"))
    assert "example" not in feedback(midterm, "0103")
    *change, why = history(midterm, "4")[-1]
    assert change == ["0103", "1.5", "0.5"]
    assert re.fullmatch(r"grading.toml: rubric: “Defines the margin .*” \+1, “The sign is wrong.” -0.5", why)


def test_a_rubric_stays_within_the_parts_points_and_says_so(midterm, cli):
    rule(midterm, RUBRIC.replace("item =", "start = 3\nitem ="))
    respond(midterm, {"0101": {"4": "ex"}, "0102": {"4": "sign"}, "0103": {"4": "-"}})
    assert "the part's points for 0101 (4)\n" in cli("grade", midterm).stdout
    assert graded(midterm, "4") == ["3", "2.5", "0"]


def test_an_unknown_code_is_reported_with_the_known_ones(midterm):
    rule(midterm, RUBRIC)
    respond(midterm, {"0102": {"4": "def xe"}})
    with pytest.raises(qg.QuizgenError, match=r"row 3, column 4: cannot read 'def xe'.*\(def, ex, sign\)"):
        qg.grade(midterm)


def test_only_feedback_columns_reach_the_student_and_they_stay_text(midterm, cli):
    comments = {"Q4 Feedback": "*Good* $5 🤖", "Feedback": "Well done. " * 900, "5 comment": "Copied?"}
    respond(midterm, {"0101": comments})
    said = cli("grade", midterm).stdout
    assert "will not see '5 comment'" in said
    assert "show as boxes, for 0101" in said
    qg.grade(midterm, respond(midterm, {"0101": {"3": "0"}}, "fix.csv", ["0101"]))
    text = feedback(midterm, "0101")
    assert "comment: *Good* $5 □" in text
    assert text.count("Well") == 900
    assert "Copied" not in text


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        (SLIP.replace("does not square", "cubes"), r"line 3 .*no slip 'cubes'. .*\n  doubles-and.*\n  gives-the"),
        (SLIP.replace("0.5", "2.5"), r"line 4 \(slip 1, points\): give from 0 to 2,"),
        (SLIP.replace('"1"', '"3"'), r"no named slips.*\[\[accept\]\]"),
        (SLIP.replace('"1"', '"2"'), "no slips of its own"),
        (SLIP.replace('"Nearly."', r"'$\frac{1$'"), r"line 5 \(slip 1, comment\)"),
        (SLIP.replace("Nearly.", "![a](b.png)"), "cannot hold an image"),
        (ADJUST.replace("Private appeal", " "), "Say why"),
        (ADJUST.replace('reason = "Private appeal"', ""), "'reason' is missing"),
        (ADJUST.replace("102", "999"), r"line 1 \(adjust 1\): there is no student '999'"),
        (ADJUST + ADJUST.replace("102", "0102"), "already has an entry for 3"),
        (RUBRIC.replace('"4"', '"3"'), "only an open part"),
        (RUBRIC + RUBRIC, "already has a rubric"),
        (RUBRIC.replace('"ex"', '"DEF"'), "two items have the code"),
        (RUBRIC.replace('"ex"', "2"), "starts with a letter"),
        (RUBRIC.replace("points = 2", "points = 20"), "whole part is worth 3"),
        (RUBRIC.replace("= 2", "= -2").replace("= 1", "= -1"), "add start = 3"),
        ("[grade]\nstep = 0.5", "'best' is missing"),
        ("[grade]\nbest = 20\nstep = 0.3", "whole steps"),
        ("[grade]\nworst = 1\nbest = 6\nthrough = [[4, 60]]", "a percentage and then a grade"),
        ("[grade]\nworst = 1\nbest = 6\nthrough = [[0.6, 4]]", "a percentage and then a grade"),
        ("[grade]\nbest = 6\nthrough = [[50, 4], [60, 3]]", "no worse a grade"),
        ("[scale]\nA+ = 95\nF = 0", "needs quotes"),
        ("[scale]\n1.3 = 90\n5 = 0", "put the name in quotes"),
        ("[grade]\nbest = 20\n[scale]\nF = 0", "only rounds the percentage"),
    ],
)
def test_a_mistake_is_reported_with_its_place_and_nothing_is_written(midterm, ruling, message):
    respond(midterm)
    rule(midterm, ruling)
    with pytest.raises(qg.QuizgenError, match=message):
        qg.grade(midterm)
    assert not (midterm / "grades.csv").exists()


SWISS = {"worst": 1, "best": 6, "step": 0.25}
GERMAN = {"worst": 5, "best": 1, "step": 0.1, "through": [[50, 4], [95, 1]]}


@pytest.mark.parametrize(
    ("settings", "points", "most", "expected"),
    [
        ({"best": 20}, 2, 3, "13.33"),
        ({"best": 20, "step": 0.5}, 49, 80, "12.5"),
        ({"best": 20, "step": 1}, 1, 1, "20"),
        ({"best": 20, "step": 1, "rounding": "down"}, 0.333333333, 0.666666667, "10"),
        ({"best": 20, "step": 0.1, "rounding": "up"}, 0.1 + 0.2, 2, "3.0"),
        (SWISS, 0, 40, "1.00"),
        (SWISS, 23, 40, "4.00"),
        (SWISS, 22.99, 40, "3.75"),
        (SWISS | {"rounding": "down"}, 23.99, 40, "3.75"),
        (SWISS | {"rounding": "up"}, 22.01, 40, "4.00"),
        (SWISS | {"through": [[50, 4]]}, 30, 40, "5.00"),
        (GERMAN, 50, 100, "4.0"),
        (GERMAN, 97, 100, "1.0"),
        (GERMAN | {"rounding": "down"}, 49.9, 100, "4.1"),
    ],
)
def test_a_grade_is_rounded_on_its_scale(settings, points, most, expected):
    assert Scale(schema.Grade(**settings)).grade(Result(Seat(), "", {}, points, most)) == expected


def test_letters_follow_the_rounded_percentage_and_can_be_uploaded(midterm):
    respond(midterm, {"0101": {"4": "1.45"}, "0102": {"4": "1.44"}})
    letters = "[scale]\nA = 85\nB = 0\n"
    rule(midterm, letters)
    assert graded(midterm, "grade") == ["B", "B", "A"]
    assert [row["Midterm"] for row in table(midterm / "gradebook/moodle.csv")] == ["8.45", "8.44", "10"]
    rule(midterm, letters + '[grade]\nstep = 1\ngradebook = "grade"')
    assert graded(midterm, "grade") == ["A", "B", "A"]
    assert [row["Midterm"] for row in table(midterm / "gradebook/canvas.csv")] == ["A", "B", "A"]
    assert history(midterm, "grade")[-1] == ("0101", "B", "A", "grading.toml: the scale changed")


def test_the_history_grows_only_when_a_mark_changes_and_outlasts_replace(midterm):
    respond(midterm)
    qg.grade(midterm)
    qg.grade(midterm)
    assert [row[0] for row in history(midterm, "total")] == list(NAMES)
    qg.grade(midterm, respond(midterm, {"0101": {"2": "A"}}, "fix.csv", ["0101", "0102"]), replace=True)
    assert [list(row.values())[1:] for row in table(midterm / "history.csv")[3:]] == [
        ["0101", "2", "1", "0.5", "AC", "A", "entered in fix.csv"],
        ["0101", "total", "10", "9.5", "", "", "follows from the rows above"],
        ["0103", "total", "10", "", "", "", "result dropped"],
    ]


def test_a_folder_graded_without_a_history_is_compared_with_its_grades(midterm):
    respond(midterm)
    qg.grade(midterm)
    (midterm / "history.json").unlink()
    rule(midterm, ADJUST)
    qg.grade(midterm)
    assert [(row["part"], row["before"]) for row in table(midterm / "history.csv")] == [("3", "1"), ("total", "10")]


def test_the_examples_in_the_written_file_are_valid_entries():
    _, examples = schema.TEMPLATE.split("format = 1\n")
    file = schema.File.model_validate(tomllib.loads(re.sub(r"(?m)^# ", "", examples)))
    assert file.given() == set(schema.File.model_fields) - {"format"}


def test_grading_does_not_load_scikit_learn(midterm):
    respond(midterm)
    program = "import sys, quizgen; quizgen.grade(sys.argv[1], jobs=1); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, midterm], check=True)


def test_the_manuals_examples_are_valid_entries():
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/marking.md").read_text(encoding="utf-8"), re.S)
    assert schema.File.model_validate(tomllib.loads("".join(examples))).given() == {"slip", "adjust", "rubric"}


@pytest.mark.parametrize(
    ("scale", "warning"),
    [
        ("A = 85, B = 7, C = 55, F = 0", "do not fall"),
        ("A = 18, B = 15, F = 0", "percentages, and not points"),
        ("F = 0, B = 50, A = 70", ""),
        ("pass = 40, fail = 0", ""),
    ],
)
def test_a_scale_that_looks_mistyped_is_queried(midterm, cli, scale, warning):
    respond(midterm)
    rule(midterm, f"scale = {{ {scale} }}")
    said = cli("grade", midterm).output
    assert warning in said if warning else "(scale)" not in said

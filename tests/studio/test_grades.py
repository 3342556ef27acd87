import codecs
import html
import re
import shutil
import tomllib
import zipfile
from io import BytesIO

import pytest
from instructors import TOKEN, get, post
from printed_class import build, graded, respond, run_jobs_at_once, set_up, undo, words
from support import page_texts

import quizgen as qg
from quizgen.grading.scan.readings import Reading, Scans
from quizgen.model.record import Record
from quizgen.model.serial import to_json

ANSWERS = {"0101": ["Hinge", "0.75", "3"], "0102": ["Squared", "0.5", "2"], "0103": ["Squared", "0.5", "0"]}


@pytest.fixture(scope="module")
def graded_course(tmp_path_factory):
    home = tmp_path_factory.mktemp("graded")
    set_up(home)
    respond(build(home), ANSWERS)
    qg.grade(home / "output/midterm")
    return home


@pytest.fixture
def exam(graded_course, app, folder, monkeypatch):
    shutil.copytree(graded_course, folder, dirs_exist_ok=True)
    run_jobs_at_once(app, monkeypatch)
    return folder / "output/midterm"


def rulings(exam):
    return tomllib.loads((exam / "grading.toml").read_text(encoding="utf-8"))


def click_in_the_analysis(app, question, button):
    """On the form beside the commonest wrong answer to this question."""
    page = get(app, "grades/analysis")
    forms = re.findall(rf'action="/{TOKEN}/([^"]*)" class="ruling">(.*?)</form>', page.text, re.DOTALL)
    address, form = next(each for each in forms if f'value="{question}"' in each[1] and "Accept" in each[1])
    fields = {}
    for name, value in re.findall(r'<input [^>]*name="(\w+)"[^>]* value="([^"]*)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return post(app, address, fields | button, page)


def test_without_a_build_the_page_leads_to_print(app):
    assert "Nothing to grade yet" in words(get(app, "grades/"))
    assert post(app, "grades/grade").status_code == 404


def test_what_is_missing_is_listed(app, folder):
    set_up(folder)
    exam = build(folder)
    assert "No answers yet" in words(get(app, "grades/"))
    respond(exam, {"0101": ["?A", "0.75", ""], "0102": ["Hinge", "lots", ""]})
    text = words(get(app, "grades/"))
    for said in ("is still open", "Question 3 is not marked for 2 students", "Bob <b>Ng, ", "absent: Zoë Roy"):
        assert said in text
    assert "Ready to grade" not in text


def test_while_grading_runs_no_old_result_is_shown_and_undo_waits(app, exam):
    click_in_the_analysis(app, "1", {"full": "1"})
    job = app.extensions["workspace"].jobs.latest
    job.state = "running"
    job.gives_way = False
    page = get(app, "grades/")
    assert "being graded again" in words(page)
    assert " / 6" not in words(page)
    assert re.search(r'title="Undo: [^"]*" disabled', page.text)


def test_grades_are_usable_before_the_feedback_is_written(app, exam, monkeypatch):
    post(app, "grades/worksheet", {"file": (BytesIO(b"Identifier,ID number\nParticipant 51,0101\n"), "sheet.csv")})
    with monkeypatch.context() as patch:
        patch.setattr("quizgen.grading.feedback._typeset", stop_before_the_first_sheet)
        click_in_the_analysis(app, "1", {"full": "1"})
    assert graded(exam, "points") == ["6", "3", "1"]
    assert [path.name[:4] for path in exam.glob("feedback/*")] == ["0101"]
    assert not (exam / "moodle-feedback.zip").exists()

    job = app.extensions["workspace"].jobs.latest
    job.state = "running"
    assert "2 results of 3 changed" in words(get(app, "grades/"))
    assert "What to reteach" in words(get(app, "grades/analysis"))
    assert "Download the feedback" not in words(get(app, "grades/student?id=0102"))
    assert "Moodle gradebook" in words(get(app, "grades/files"))
    assert get(app, "grades/download/feedback").status_code == 404

    job.state = "cancelled"
    assert "2 sheets still to write" in words(get(app, "grades/files"))
    post(app, "grades/grade")
    assert len(zipfile.ZipFile(BytesIO(get(app, "grades/download/feedback").data)).namelist()) == 3
    assert (exam / "moodle-feedback.zip").exists()


def stop_before_the_first_sheet(*_):
    raise qg.QuizgenError("Stopped")


def test_the_first_page_says_when_the_grades_are_out_of_date(app, exam):
    assert "has been graded" in words(get(app))
    respond(exam, ANSWERS | {"0101": ["Hinge", "0.75", "1"]})
    assert "Next Grades The grades are out of date. Changed since they were made: the answers" in words(get(app))
    (exam / "graded.json").write_text("{")
    assert "The grades cannot be opened" in words(get(app))


def test_a_grading_on_the_command_line_is_shown_as_current(app, exam):
    text = words(get(app, "grades/"))
    assert "Ann Lee 0101 6 / 6 100.0 Bob <b>Ng 0102 2 / 6 33.3" in text
    assert "out of date" not in text


@pytest.mark.parametrize("name", ["responses.csv", "grading.toml"])
def test_old_grades_are_not_handed_out_unawares(app, exam, name):
    (exam / name).write_bytes((exam / name).read_bytes() + b"\n")
    assert "out of date" in words(get(app, "grades/files"))
    assert get(app, "grades/download/grades.csv").status_code == 409
    with get(app, "grades/download/grades.csv?outdated=yes") as old:
        assert old.status_code == 200
    post(app, "grades/grade")
    with get(app, "grades/download/grades.csv") as new:
        assert new.data == codecs.BOM_UTF8 + (exam / "grades.csv").read_bytes()
    assert get(app, "grades/download/graded.json").status_code == 404


def test_only_the_download_of_the_grades_is_marked_as_utf_8_for_excel(app, exam):
    path = exam / "grades.csv"
    assert path.read_bytes().startswith(b"student,")
    assert get(app, "grades/download/grades.csv").text.startswith("\ufeffstudent,")
    path.write_bytes(path.read_text(encoding="utf-8").encode("cp1252"))
    with get(app, "grades/download/grades.csv") as resaved:
        assert resaved.data == path.read_bytes()


def test_grading_another_file_does_not_vouch_for_the_folder_s_own(app, exam, tmp_path):
    shutil.copy(exam / "responses.csv", tmp_path / "other.csv")
    respond(exam, ANSWERS | {"0101": ["Hinge", "0.75", "1"]})
    qg.grade(exam, tmp_path / "other.csv")
    assert "out of date" in words(get(app, "grades/"))


def test_voiding_shows_its_effect_and_undoing_grades_again(app, exam):
    before = (exam / "grading.toml").read_text()
    post(app, "grades/void", {"question": "2"})
    assert graded(exam, "max_points") == ["4"] * 3
    assert "Bob <b>Ng 2 / 6 2 / 4 +16.7%" in words(get(app, "grades/rulings"))
    assert (exam / "grading.toml").read_text().startswith(before)
    undo(app)
    assert (exam / "grading.toml").read_text() == before
    assert graded(exam, "max_points") == ["6"] * 3


def test_giving_everyone_the_points_keeps_the_maximum_and_lowers_nobody(app, exam):
    assert "Give everyone full points for question 2 Voiding takes it out of the total" in words(
        get(app, "grades/analysis")
    )
    post(app, "grades/void", {"question": "2", "full_points": ""})
    assert graded(exam, "points") == ["6", "4", "2"]
    assert graded(exam, "max_points") == ["6"] * 3
    assert "Question 2 earns full points Everyone gets them" in words(get(app, "grades/rulings"))
    assert "Given its points whatever the answer: 3" in words(get(app, "grades/analysis"))
    post(app, "grades/void", {"question": "2"})
    assert rulings(exam)["void"] == [{"question": "2"}]


@pytest.mark.parametrize("kind", [{}, {"full_points": ""}])
def test_an_answer_that_no_longer_matters_is_still_shown_if_readable(app, exam, kind):
    respond(exam, ANSWERS | {"0103": ["Squared", "lots", "0"]})
    post(app, "grades/void", {"question": "2"} | kind)
    assert re.search(r" 2 0.5 (void|full points)", words(get(app, "grades/student?id=0102")))
    assert re.search(r" 2 (void|full points)", words(get(app, "grades/student?id=0103")))
    bob, zoe = (" ".join(page_texts(path.read_bytes())) for path in sorted(exam.glob("feedback/010[23]*")))
    assert "Your answer: 0.5" in bob
    assert zoe.count("Your answer") == 1


def test_full_points_are_not_offered_again(app, exam):
    post(app, "grades/void", {"question": "2", "full_points": ""})
    text = words(get(app, "grades/analysis"))
    assert "Everyone has full points for question 2" in text
    assert re.findall(r"Give everyone full points for question (\d)", text) == ["1", "3"]


def test_a_student_s_page_shows_nobody_else_s_change(app, exam):
    post(app, "grades/void", {"question": "2", "full_points": ""})
    text = words(get(app, "grades/student?id=0102"))
    assert "Bob <b>Ng 2 / 6 4 / 6" in text
    assert "Zoë" not in text
    assert "results of 3" not in text
    assert "What changed" not in words(get(app, "grades/student?id=0101"))


def test_a_question_is_voided_on_one_paper_under_its_printed_number(app, folder):
    alike = "".join(f'[[question]]\ntext = "{n}?"\nkind = "numeric"\nanswer = {n}\n' for n in (1, 2, 3))
    (folder / "exam.toml").write_text(f"seed = 1234567890123\nshuffle_questions = true\n{alike}")
    exam = qg.build(folder / "exam.toml", versions=5, formats="json", output=folder / "quiz")
    paper = next(paper for paper in Record.open(exam).papers() if paper.slots[0] != 0)
    post(app, "grades/void", {"question": "1", "version": paper.code})
    assert rulings(exam)["void"] == [{"question": str(paper.slots.index(0) + 1), "version": paper.code}]


def test_one_click_accepts_a_choice_whatever_its_letter(app, exam):
    click_in_the_analysis(app, "1", {"full": "1"})
    assert rulings(exam)["accept"] == [{"question": "1", "answer": "Squared"}]
    assert graded(exam, "points") == ["6", "3", "1"]


def test_later_part_marks_replace_earlier_ones_and_can_be_removed(app, exam):
    click_in_the_analysis(app, "2", {"part_marks": "", "points": "1,5"})
    click_in_the_analysis(app, "2", {"part_marks": "", "points": "0.5"})
    assert graded(exam, "points") == ["6", "2.5", "0.5"]
    post(app, "grades/rulings/remove", {"entry": "accept 0"})
    assert graded(exam, "points") == ["6", "2", "0"]


def test_a_slip_earns_its_points_and_is_listed_in_words(app, exam):
    post(app, "grades/slip", {"question": "1", "name": "squared", "points": "0.5"})
    assert graded(exam, "points") == ["6", "2.5", "0.5"]
    said = r"1: one wrong answer on each paper that has it earns 0.5 points That is [ABC] on .*“Squared”"
    assert re.search(said, words(get(app, "grades/rulings")))


def test_a_student_s_page_shows_a_rubric_s_words_and_not_its_codes(app, exam):
    item = '{ code = "a", points = 2, comment = "Bias *grows*" }'
    (exam / "grading.toml").write_text(f'[[rubric]]\nquestion = "3"\nitem = [{item}]')
    respond(exam, ANSWERS | {"0101": ["Hinge", "0.75", "a"]})
    post(app, "grades/grade")
    text = words(get(app, "grades/student?id=0101"))
    assert "3 Bias grows +2 marked by hand 2 / 3" in text
    assert "rubric: “Bias grows” +2" in text
    assert "scanned pages" not in text


def test_a_student_s_page_leads_to_their_scans(app, exam):
    sheet = Reading("pile.pdf", "read", code=graded(exam, "version")[0], page=1)
    (exam / "scans.json").write_bytes(to_json(Scans(pages={"abc-0": sheet})))
    link = re.search(rf'href="/{TOKEN}/([^"]*)">See the scanned pages', get(app, "grades/student?id=0101").text)
    assert "Scanned pages of Ann Lee" in words(get(app, html.unescape(link[1])))
    assert "scanned pages" not in words(get(app, "grades/student?id=0102"))


def test_one_student_s_points(app, exam):
    post(app, "grades/adjust", {"student": "0103", "question": "1", "points": "1", "reason": "Appeal"})
    assert graded(exam, "points") == ["6", "2", "1"]
    text = words(get(app, "grades/student?id=0103"))
    assert "set by you" in text
    assert "Appeal" in text


@pytest.mark.parametrize(
    ("view", "form", "field"),
    [
        ("void", {"question": "9"}, "question"),
        ("void", {"question": "1", "wording": "nowhere"}, "wording"),
        ("void", {"question": "1", "version": "nonsense"}, "version"),
        ("accept", {"question": "2", "answer": "lots"}, "answer"),
        ("accept", {"question": "2", "answer": "1", "points": "3"}, "points"),
        ("slip", {"question": "1", "name": "squared", "points": "nan"}, "points"),
        ("adjust", {"student": "0101", "question": "1", "points": "0"}, "reason"),
        ("scale/number", {"worst": "0", "best": "20", "step": "3", "rounding": "up"}, "step"),
        ("scale/named", {"grade-0": "A", "percent-0": "50"}, "percent-0"),
    ],
)
def test_a_wrong_ruling_is_shown_at_its_field_and_not_saved(app, exam, view, form, field):
    before = (exam / "grading.toml").read_bytes()
    assert post(app, f"grades/{view}", form).json["field"] == field
    assert (exam / "grading.toml").read_bytes() == before


def test_a_file_broken_by_hand_is_explained_and_left_alone(app, exam):
    (exam / "grading.toml").write_text("[[void]\n")
    for view in ("", "analysis", "rulings"):
        assert "grading.toml, line 1" in words(get(app, f"grades/{view}"))
    assert post(app, "grades/void", {"question": "1"}).status_code == 422
    assert post(app, "grades/scale/none").status_code == 422
    assert (exam / "grading.toml").read_text() == "[[void]\n"


def test_a_ruling_that_does_not_fit_can_be_removed(app, exam):
    (exam / "grading.toml").write_text('[[void]]\nquestion = "9"\n')
    page = get(app, "grades/rulings")
    assert "9 is void" in words(page)
    post(app, "grades/rulings/remove", {"entry": "void 0"}, page)
    assert rulings(exam) == {}
    assert post(app, "grades/void", {"question": "1"}, page).status_code == 409


def test_scales_take_each_other_s_place_and_feedback_names_the_top(app, exam):
    def feedback():
        return page_texts(next(exam.glob("feedback/0102*")).read_bytes())[0]

    post(app, "grades/scale/number", {"worst": "0", "best": "20", "step": "0,5", "rounding": "nearest"})
    assert graded(exam, "grade") == ["20.0", "6.5", "0.0"]
    assert "Grade: 6.5 of 20" in feedback()
    post(app, "grades/scale/named", {"grade-0": "A+", "percent-0": "90", "grade-1": "F", "percent-1": "0"})
    assert graded(exam, "grade") == ["A+", "F", "F"]
    german = {"worst": "5", "best": "1", "step": "0.1", "rounding": "down", "grade-0": "4", "percent-0": "30"}
    post(app, "grades/scale/number", german)
    assert graded(exam, "grade") == ["1.0", "3.9", "5.0"]
    assert "3.9 of" not in feedback()


def test_grading_afresh_drops_a_result_until_it_is_undone(app, exam):
    respond(exam, {who: ANSWERS[who] for who in ("0101", "0102")})
    assert "Mark has no answers for 0103" in words(get(app, "grades/"))
    post(app, "grades/afresh")
    assert graded(exam, "student") == ["0101", "0102"]
    undo(app)
    assert graded(exam, "student") == ["0101", "0102", "0103"]


def test_a_worksheet_gives_moodle_s_zip(app, exam):
    def upload(content):
        return post(app, "grades/worksheet", {"file": (BytesIO(content), "sheet.csv")})

    assert upload(b"Student ID,Name\n0101,Ann Lee\n").json["field"] == "file"
    assert not (exam / "moodle-worksheet.csv").exists()
    upload(b"Identifier,Full name,ID number\nParticipant 51,Ann Lee,0101\n")
    with get(app, "grades/download/moodle-feedback.zip") as response:
        assert zipfile.ZipFile(BytesIO(response.data)).namelist() == ["Ann-Lee_51_assignsubmission_file_feedback.pdf"]
    undo(app)
    assert not (exam / "moodle-feedback.zip").exists()

import tomllib
import zipfile
from io import BytesIO

import pytest
from composers import tree_of
from instructors import TOKEN, get, post
from printed_class import EXAM, action, build, respond, run_jobs_at_once, set_up, undo, words
from support import contents

from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.model.record import Record
from quizgen.studio.jobs import Job
from quizgen.studio.printing.products import PRODUCTS
from quizgen.writers.formats import KNOWN

POLISH = "Nr albumu;Imię;Nazwisko\n40100;Łucja;Nowak\n40101;Paweł;Wójcik\n".encode("cp1250")


@pytest.fixture(autouse=True)
def course(app, folder, monkeypatch):
    set_up(folder)
    run_jobs_at_once(app, monkeypatch)


def upload(app, content, name="list.csv", form="new"):
    return post(app, f"print/roster?form={form}", {"file": (BytesIO(content), name)})


def followed(app, answer):
    return get(app, answer.json["go_to"].removeprefix(f"/{TOKEN}/"))


def submit(app, page, ending="/new", **fields):
    return post(app, action(page, ending), {"formats": "json", "folder": "midterm"} | fields, page)


def seats(exam):
    return [listed.seat for listed in Record.open(exam).index.papers]


def test_every_format_is_offered():
    assert {product.format for product in PRODUCTS} == set(KNOWN)


def test_without_an_exam_the_page_leads_back(app, folder):
    (folder / "exam.toml").unlink()
    assert "Nothing to print yet" in words(get(app, "print/", follow_redirects=True))


def test_menus_settle_what_the_command_would_ask_flags_for(app, folder):
    asking = followed(app, upload(app, POLISH))
    assert "Cannot tell which columns" in words(asking)
    assert "--" not in words(asking)
    assert submit(app, asking).status_code == 422

    page = get(app, "print/new?roster=rosters/list.csv&encoding=cp1250&id=Nr albumu&name=Nazwisko&name=Imię")
    assert "40100 Nowak Łucja" in words(page)
    submit(app, page, spares="1")
    assert [seat.caption for seat in seats(folder / "output/midterm")] == [
        "Nowak Łucja · 40100",
        "Wójcik Paweł · 40101",
        "",
    ]


@pytest.mark.parametrize("ending", ["/choices", "/new"])
def test_the_choices_are_kept_for_a_later_visit_and_for_the_command(app, folder, ending):
    upload(app, POLISH)
    page = get(app, "print/new?roster=rosters/list.csv&encoding=cp1250&id=Nr albumu&name=Nazwisko&name=Imię")
    submit(app, page, ending)
    assert "40100 Nowak Łucja" in words(get(app, "print/new"))
    assert (folder / "rosters/list.csv").read_bytes() == POLISH
    assert [seat.caption for seat in read_roster(RosterFile(folder / "rosters/list-confirmed.csv")).seats] == [
        "Nowak Łucja · 40100",
        "Wójcik Paweł · 40101",
    ]


def test_saved_choices_outrank_known_headings_and_keep_addresses_and_languages(app, folder):
    (folder / "exam.toml").write_text(f'other_languages = ["fr"]\n{EXAM}')
    upload(app, b"Student ID,Username,First name,Last name,Email,Langue\n1001,alee,Ann,Lee,ann@example.org,French\n")
    submit(app, get(app, "print/new?roster=rosters/list.csv&id=Username&name=Last name&name=First name"), "/choices")
    [seat] = read_roster(RosterFile(folder / "rosters/list-confirmed.csv"), "", ["en", "fr"]).seats
    assert (seat.caption, seat.language, seat.identity["Email"]) == ("Lee Ann · alee", "fr", "ann@example.org")


def test_choices_that_a_copy_would_not_keep_are_not_saved(app, folder):
    upload(app, b"Seat,Student number,Name\n1,7001,Ann Lee\n2,7002,Bob Ng\n")
    page = get(app, "print/new?roster=rosters/list.csv&id=Seat")
    assert "cannot be saved" in submit(app, page, "/choices").json["message"]
    submit(app, page)
    assert [seat.student_id for seat in seats(folder / "output/midterm")] == ["1", "2"]
    assert contents(folder / "rosters").keys() == {"list.csv"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"Student ID,Name\n1001,Ann Lee\nTotal,1\n", "Left out, as not a student: row 3"),
        (b"Student ID,Name\n1001,Ann Lee\n1001,Bob Ng\n", "list.csv, rows 2 and 3: both have the ID"),
        (b"Student ID,Name\n1001,Ann Lee\n,Bob Ng\n", "choose another column for the ID"),
        (b"Student ID,Student number,Name\n1001,7001,Ann Lee\n", "Ann Lee"),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (b"\x81\x8d\x00\x90", "Choose its encoding below"),
        (b"", "is empty"),
    ],
)
def test_the_page_says_what_it_made_of_a_list(app, folder, content, said):
    text = words(followed(app, upload(app, content)))
    assert said in text
    assert "--" not in text
    assert str(folder) not in text


def test_an_upload_is_no_code_and_replaces_nothing(app, folder, monkeypatch):
    monkeypatch.setattr("quizgen.studio.tables.MAX_ROSTER_MB", 0.01)
    assert upload(app, b"print()", "types.py").json["field"] == "file"
    assert upload(app, b"x" * 10_001).status_code == 413
    for content in (POLISH, POLISH, b"other"):
        upload(app, content, "../../list.csv")
    assert contents(folder / "rosters").keys() == {"list.csv", "list-2.csv"}
    undo(app)
    assert [path.read_bytes() for path in (folder / "rosters").iterdir()] == [POLISH]


def test_each_student_s_language_is_shown(app, folder):
    (folder / "exam.toml").write_text(f'other_languages = ["fr"]\n{EXAM}')
    page = followed(app, upload(app, b"Student ID,Name,Language\n1001,Ann Lee,French\n1002,Bob Ng,\n"))
    assert "Ann Lee French 1002 Bob Ng English" in words(page)


def test_languages_are_chosen_by_student_and_kept_in_one_copy_of_the_list(app, folder):
    (folder / "exam.toml").write_text(f'other_languages = ["fr", "de"]\n{EXAM}')
    page = get(app, "print/new")
    assert "Everyone gets English" in words(page)
    assert submit(app, page, "/languages", who="9", language="fr").json["field"] == "who"
    assert submit(app, page, "/languages", who="0101", language="it").json["field"] == "language"
    for who, language in [("0101", "fr"), ("0102", "fr"), ("0103", "de"), ("0102", "")]:
        page = followed(app, submit(app, page, "/languages", who=who, language=language))
    assert contents(folder / "rosters").keys() == {"students-confirmed.csv"}
    files = followed(app, submit(app, page))
    assert [seat.language for seat in seats(folder / "output/midterm")] == ["fr", "", "de"]
    assert "Zoë Roy · 0103 German" in words(files)
    assert "Papers in French keep" in words(get(app, "exam/settings"))

    resit = get(app, "print/resit?roster=students.csv")
    assert "Earlier you chose: Ann Lee (French), Zoë Roy (German)." in words(resit)
    again = followed(app, submit(app, resit, "/languages", who=["0101", "0103"], language=["fr", "de"]))
    assert "Ann Lee French 0102 Bob <b>Ng English 0103 Zoë Roy German" in words(again)


def test_untranslated_texts_are_pointed_out_once_a_student_has_that_language(app, folder):
    (folder / "exam.toml").write_text('other_languages = ["fr", "de"]\n[[question]]\ntext = "Why so?"\nkind = "open"')
    page = get(app, "print/new")
    assert "untranslated" not in words(page)
    page = followed(app, submit(app, page, "/languages", who="0101", language="de"))
    assert "Papers in German will keep 1 text of yours untranslated, such as “Why so?”" in words(page)
    assert "Papers in French" not in words(page)
    assert f'href="/{TOKEN}/exam/translations?language=de"' in page.text

    translations = get(app, "exam/translations?language=de")
    post(app, action(translations, r"/translations/de/\w+"), {"translation": "Warum?"}, translations)
    text = words(get(app, "print/new"))
    assert "Ann Lee German" in text
    assert "untranslated" not in text


def test_undoing_the_first_language_returns_to_the_original_list(app, folder):
    (folder / "exam.toml").write_text(f'other_languages = ["fr"]\n{EXAM}')
    answer = submit(app, get(app, "print/new"), "/languages", who="0101", language="fr")
    undo(app)
    assert "0101 Ann Lee English" in words(followed(app, answer))


@pytest.mark.parametrize(("heading", "is_warned"), [("Programme", False), ("Language", True)])
def test_a_list_without_the_exam_s_languages_can_be_built(app, folder, heading, is_warned):
    (folder / "exam.toml").write_text(f'other_languages = ["fr"]\n{EXAM}')
    page = followed(app, upload(app, f"Student ID,Name,{heading}\n1001,Ann Lee,Italian\n".encode()))
    assert ("does not offer: Italian" in words(page)) == is_warned
    submit(app, page)
    assert [seat.language for seat in seats(folder / "output/midterm")] == [""]


def test_arrangements_go_into_the_exam_file_and_onto_the_papers(app, folder):
    assert post(app, "print/needs", {"who": "0101", "extra": "soon"}).json["field"] == "extra"
    assert (folder / "exam.toml").read_text() == EXAM
    post(app, "print/needs", {"who": "0101", "extra": "30"})
    post(app, "print/needs", {"who": "0101", "large": "on"})
    submit(app, get(app, "print/new"))
    ann, bob, _ = seats(folder / "output/midterm")
    assert (ann.large_print, ann.extra_time.minutes, bob.large_print, bob.extra_time) == (True, 30, False, None)
    assert "has changed" not in words(get(app, "print/"))

    post(app, "print/needs/remove", {"who": "0101"})
    text = (folder / "exam.toml").read_text()
    assert text.startswith("# My midterm")
    assert not tomllib.loads(text).keys() & {"large_print"}
    assert "Large print or extra time has changed" in words(get(app, "print/"))


def test_a_failed_build_says_why_and_leaves_nothing(app, folder):
    post(app, "print/needs", {"who": "999", "extra": "30"})
    text = words(followed(app, submit(app, get(app, "print/new"))))
    assert "Nothing was built Extra time is set for '999'" in text
    assert app.extensions["workspace"].builds() == []


@pytest.mark.parametrize(
    ("field", "value"), [("spares", "-1"), ("spares", "many"), ("formats", "exe"), ("folder", "../"), ("folder", "old")]
)
def test_a_wrong_setting_is_shown_at_its_field(app, folder, field, value):
    (folder / "output/old").mkdir(parents=True)
    assert submit(app, get(app, "print/new"), **{field: value}).json["field"] == field


def test_a_list_that_changed_unseen_is_not_built(app, folder):
    page = get(app, "print/new")
    (folder / "students.csv").write_text("Student ID,Name\n1,Someone Else\n")
    assert submit(app, page).status_code == 409


def test_an_undone_build_can_be_brought_back_whole(app, folder):
    submit(app, get(app, "print/new?roster="), versions="2")
    exam = folder / "output/midterm"
    (exam / "my notes.txt").write_text("Room 4")
    before = contents(exam)
    undo(app)
    assert app.extensions["workspace"].builds() == []
    post(app, "print/bring-back", {"name": "output/.set-aside/midterm"})
    assert contents(exam) == before


def test_a_build_with_answers_stays(app, folder):
    submit(app, get(app, "print/new"))
    exam = folder / "output/midterm"
    respond(exam, {"0101": ["Hinge", "1", "1"]})
    before = contents(exam)
    assert undo(app).status_code == 409
    assert post(app, "print/set-aside").status_code == 409
    assert submit(app, get(app, "print/new")).json["field"] == "folder"
    assert contents(exam) == before


def test_only_what_the_build_wrote_is_served(app, folder):
    exam = build(folder, "pdf,moodle")
    (exam / "handout/link.pdf").symlink_to(folder / "exam.toml")
    text = words(get(app, "print/"))
    assert "Moodle question bank Holds the answers" in text
    assert "Papers to print All papers" in text
    assert "How to import it 1." in text
    with get(app, "print/download/print.pdf") as response:
        assert response.data == (exam / "print.pdf").read_bytes()
    assert len(zipfile.ZipFile(BytesIO(get(app, "print/download/handout").data)).namelist()) == 3
    for name in ("record/exam.json", "../../exam.toml", "handout/link.pdf", "responses.csv"):
        assert get(app, f"print/download/{name}").status_code == 404


def test_late_students_and_exports_can_be_undone(app, folder):
    exam = build(folder)
    before = contents(exam)
    assert submit(app, get(app, "print/late"), "/late").json["field"] == "spares"
    page = followed(app, upload(app, b"Student ID,Name\n0101,Ann Lee\n0104,Late Comer\n", form="late"))
    assert "1 new student" in words(page)
    assert "1 paper added" in words(followed(app, submit(app, page, "/late")))
    post(app, "print/export", {"formats": "canvas"})
    assert (exam / "lms/canvas.zip").exists()
    undo(app)
    undo(app)
    assert contents(exam) == before


def test_a_late_paper_that_has_answers_is_not_undone(app, folder):
    exam = build(folder)
    submit(app, get(app, "print/late"), "/late", spares="1")
    respond(exam, {"": ["Hinge", "1", "1"]})
    assert undo(app).status_code == 409
    assert len(seats(exam)) == 4


def test_a_changed_exam_is_noticed_and_late_papers_follow_the_build(app, folder):
    exam = build(folder)
    assert "has changed" not in words(get(app, "print/"))
    (folder / "exam.toml").write_text(EXAM.replace("How much", "How little"))
    assert "The exam has changed since this build" in words(get(app, "print/"))
    submit(app, get(app, "print/late"), "/late", spares="1")
    *_, late = Record.open(exam).papers()
    assert "How much?" in [question.stem for question in late.questions]


def test_a_resit_is_a_build_of_its_own(app, folder):
    exam = build(folder)
    before = contents(exam)
    page = followed(app, upload(app, b"Student ID,Name\n0101,Ann Lee\n", form="resit"))
    assert "Midterm: resit" in words(followed(app, submit(app, page, "/resit", folder="again", front="on")))
    assert [seat.name for seat in seats(folder / "output/again")] == ["Ann Lee"]
    assert contents(exam) == before
    assert "3 papers" in words(get(app, "print/?build=output/midterm"))


def test_the_menus_of_a_list_have_labels_of_their_own(app):
    page = followed(app, upload(app, b"Student ID,First name,Last name\n1001,Ann,Lee\n"))
    labels = [label.text.strip() for label in tree_of(page).xpath("//label[select/@name='name']")]
    assert len(set(labels)) == len(labels) == 3


def test_a_build_says_what_it_does_before_the_first_paper(app, monkeypatch):
    said = []
    monkeypatch.setattr(Job, "advance", lambda job, activity, *_: said.extend([job.activity, activity]))
    submit(app, get(app, "print/new"))
    assert [activity.split()[0] for activity in dict.fromkeys(said)][:3] == ["Loading", "Checking", "Drawing"]

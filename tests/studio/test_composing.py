from io import BytesIO

import pypdfium2
import pytest
from composers import EXAM, data_in, press, set_control, text_of, tree_of
from instructors import TOKEN, get, post
from PIL import Image
from printed_class import run_jobs_at_once

import quizgen
from quizgen.exam.file.loading import load_plan
from quizgen.exam.file.schema import ConventionsTable
from quizgen.model.record import Record
from quizgen.studio.composing import sample


@pytest.fixture
def exam(folder):
    (folder / "exam.toml").write_text(EXAM)
    return folder / "exam.toml"


def outline(folder):
    data = data_in(folder)
    groups = [("", data.get("question", [])), *((each["title"], each["question"]) for each in data.get("section", []))]
    return {title: [entry.get("text", "mse") for entry in entries] for title, entries in groups if entries}


def png(colour):
    file = BytesIO()
    Image.new("RGB", (40, 20), colour).save(file, "PNG")
    return BytesIO(file.getvalue())


def test_an_exam_begun_from_nothing_has_settings_before_it_has_a_question(app, folder):
    for path in ("", "catalogue/", "exam/", "exam/settings", "exam/sample", "exam/own"):
        assert get(app, path).status_code == 200
    assert not list(folder.iterdir())
    assert press(app, "", "Choose the questions →", title="Quiz 1").json["go_to"].endswith("/catalogue/")
    assert set_control(app, "exam/settings", "instructions", r"$\nosuchmacro$").json["field"] == "instructions"
    assert "no questions yet" in get(app).text
    post(app, "catalogue/add", {"type": "evaluation.mse"})
    record = Record.open(quizgen.build(folder / "exam.toml", output=folder / "out", formats="json", jobs=1))
    assert record.exam.sheet.title == "Quiz 1"
    assert "1 paper made." in get(app).text
    set_control(app, "exam/?entry=1", "question.points", "9")
    assert "has changed since" in get(app).text


def test_a_ready_made_exam_never_replaces_questions(app, folder):
    assert post(app, "start/ready-made", {"name": "svm-quiz"}).status_code == 200
    assert data_in(folder)["seed"] > 10**17
    assert post(app, "start/ready-made", {"name": "final"}).status_code == 409
    assert data_in(folder)["title"] == "Quiz: Support Vector Machines"


def test_the_totals_and_the_sample_are_those_of_the_build(app, folder, exam):
    more = '[[section.question]]\ntype = "evaluation.confusion"\ncount = 2\njustify = true\n'
    exam.write_text(f'{EXAM}{more}[[section.question]]\npick = 2\nfrom = ["probability.events", "loss.gradient"]\n')
    get(app, "exam/points")
    page = get(app, "exam/")
    record = Record.open(quizgen.build(exam, output=folder / "out", formats="pdf", jobs=1))
    minutes = sum(slot.minutes for slot in record.exam.slots)
    assert text_of(page, "total-points") == f"{next(record.papers()).points:g} points"
    assert text_of(page, "total-minutes") == f"about {minutes:g} of 10 minutes: {minutes - 10:g} too many"

    post(app, "exam/sample")
    shown = pypdfium2.PdfDocument(get(app, "exam/sample/paper.pdf").data)
    assert next(record.papers()).code in shown[0].get_textpage().get_text_range()
    pages = tree_of(get(app, "exam/sample")).xpath("//div[@class='sheets']/img/@src")
    assert len(pages) == len(shown)
    assert Image.open(BytesIO(get(app, pages[0].removeprefix(f"/{TOKEN}/")).data)).width > 1000
    exam.write_text(EXAM)
    assert get(app, "exam/sample/paper.pdf").status_code == 404


def test_a_long_exam_is_typeset_as_a_job(app, exam, monkeypatch):
    monkeypatch.setattr(sample, "_MOST_TYPESET_AT_ONCE", 0)
    run_jobs_at_once(app, monkeypatch)
    post(app, "exam/sample?kind=solutions")
    assert app.extensions["workspace"].jobs.latest.state == "done"
    assert "Page 1 of the solutions" in get(app, "exam/sample?kind=solutions").text


def test_entries_and_sections_move_and_come_back(app, folder, exam):
    press(app, "exam/?entry=1", "↓ Down")
    assert outline(folder) == {"Theory": ["mse", "First", "Second"]}
    assert "# Warm-up\n[[section.question]]" in exam.read_text()
    press(app, "exam/?entry=2", "Start a section here")
    set_control(app, "exam/?section=2", "section.title", "Rest")
    press(app, "exam/?section=2", "↑ Up")
    assert list(outline(folder).items()) == [("Rest", ["First", "Second"]), ("Theory", ["mse"])]
    assert "left empty" in press(app, "exam/?entry=3", "Remove").json["said"]
    press(app, "exam/?section=1", "Remove the heading")
    assert outline(folder) == {"": ["First", "Second"]}
    assert "# the usual slip" in exam.read_text()
    while step := app.extensions["workspace"].history.latest:
        post(app, "undo", {"description": step.description})
    assert exam.read_text() == EXAM


def test_a_second_click_on_remove_spares_the_next_entry(app, folder, exam):
    [address] = tree_of(get(app, "exam/?entry=2")).xpath("//button[. = 'Remove']/@formaction")
    statuses = [post(app, address.removeprefix(f"/{TOKEN}/")).status_code for _ in range(2)]
    assert statuses == [200, 409]
    assert outline(folder)["Theory"] == ["Second"]


@pytest.mark.parametrize(
    ("path", "name", "value", "line"),
    [
        ("exam/?entry=1", "question.points", "1,5", "points = 1.5"),
        ("exam/?entry=1", "question.count", "2", "count = 2"),
        ("exam/?entry=1", "question.justify", "on", "justify = true"),
        ("exam/settings", "conventions.rbf", '"gamma"', 'rbf = "gamma"'),
        ("exam/settings", "notation.samples", "n", 'samples = "n"'),
        ("exam/settings", "scoring.deduction", "0.25", "deduction = 0.25"),
        ("exam/settings", "other_languages", ["fr"], 'other_languages = ["fr"]'),
        ("exam/settings", "cover", "on", "cover = true"),
    ],
)
def test_a_control_adds_its_line_and_nothing_else(app, exam, path, name, value, line):
    assert set_control(app, path, name, value).status_code == 200
    lines = [each for each in exam.read_text().split("\n") if each and each != f"[{name.split('.')[0]}]"]
    lines.remove(line)
    assert lines == [each for each in EXAM.split("\n") if each]


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        ("exam/?entry=1", "question.points", "0"),
        ("exam/?entry=1", "question.points", "many"),
        ("exam/?entry=1", "question.points", "1+1+1+1+1+1+1"),
        ("exam/?entry=1", "question.count", "500"),
        ("exam/?entry=1", "question.options.ask", '"other"'),
        ("exam/?section=1", "section.instructions", "![a](../outside.png)"),
        ("exam/settings", "notation.samples", "many"),
        ("exam/settings", "title", "x" * 301),
    ],
)
def test_a_mistake_comes_to_its_field_and_is_not_saved(app, folder, exam, path, name, value):
    answer = set_control(app, path, name, value)
    assert (answer.status_code, answer.json["field"]) == (422, name)
    assert str(folder) not in answer.json["message"]
    assert exam.read_text() == EXAM


def test_settings_keep_older_spellings_and_show_what_they_cannot_edit(app, folder, exam):
    exam.write_text(f'{EXAM}[scoring]\npenalty = 0.3\n[labels]\nname = "Nom"\n')
    page = get(app, "exam/settings")
    assert '{name = "Nom"}' in tree_of(page).text_content()
    assert "Forgets one." in get(app, "exam/?entry=3").text
    assert len(tree_of(page).xpath("//select[starts-with(@name, 'conventions.')]")) == len(
        ConventionsTable.model_fields
    )
    set_control(app, "exam/settings", "scoring.penalty", "0.5")
    set_control(app, "exam/settings", "cover", "on")
    set_control(app, "exam/settings", "cover.rules", "No phones.")
    assert (data_in(folder)["scoring"], data_in(folder)["cover"]) == ({"penalty": 0.5}, {"rules": "No phones."})
    set_control(app, "exam/settings", "cover.rules", "")
    assert "cover" in data_in(folder)


def test_a_random_pick_can_be_narrowed(app, folder, exam):
    post(app, "catalogue/pick", {"search": "perceptron"})
    assert data_in(folder)["section"][0]["question"][2]["from"] == ["linear.perceptron", "linear.separable"]
    set_control(app, "exam/?entry=4", "section.question.exclude", ["linear.separable"])
    refusal = set_control(app, "exam/?entry=4", "section.question.pick", "2").json
    assert refusal["field"] == "section.question.pick"
    assert "patterns" not in refusal["message"]
    assert "question 4" in post(app, "catalogue/add", {"type": "linear.perceptron"}).json["message"]
    press(app, "exam/?entry=4", "Redraw on every paper")
    assert data_in(folder)["section"][0]["question"][2]["redraw"] == 1


def test_a_logo_replaces_no_file_and_is_never_code(app, folder, exam):
    for colour in ("red", "blue"):
        post(app, "exam/logo", {"logo": (png(colour), "../../my logo.png")})
    assert data_in(folder)["logo"] == "images/my_logo-2.png"
    for name in ("type.py", "fake.png"):
        assert post(app, "exam/logo", {"logo": (BytesIO(b"print(1)"), name)}).json["field"] == "logo"
    assert sorted(path.name for path in (folder / "images").iterdir()) == ["my_logo-2.png", "my_logo.png"]


@pytest.mark.parametrize("broken", [EXAM.replace('"Midterm"', '"Midterm'), EXAM.replace("evaluation.mse", "no.such")])
def test_a_file_that_was_broken_by_hand_is_shown_and_left_alone(app, folder, exam, broken):
    exam.write_text(broken)
    for path in ("exam/", "exam/settings", "catalogue/"):
        page = get(app, path)
        assert "exam.toml, line" in page.text
        assert tree_of(page).xpath("//*[@class='blamed']")
    assert "has a mistake" in get(app).text
    for path in ("catalogue/add", "exam/pick", "start/blank", "start/ready-made"):
        assert post(app, path, {"type": "evaluation.mse", "name": "final"}).status_code == 422
    assert exam.read_text() == broken


def test_the_entry_with_the_mistake_can_be_removed(app, folder, exam):
    exam.write_text(EXAM.replace("evaluation.mse", "no.such"))
    press(app, "exam/", "Remove this question")
    assert outline(folder) == {"Theory": ["First", "Second"]}


def test_a_change_in_an_editor_is_not_overwritten(app, exam):
    page = get(app, "exam/settings")
    exam.write_text(EXAM.replace("Midterm", "Final"))
    assert post(app, "exam/settings", {"control": "title", "title": "Mine"}, page).status_code == 409
    assert "Final" in exam.read_text()


def test_points_by_part_fix_the_form_that_was_drawn(app, folder):
    (folder / "exam.toml").write_text('seed = 7\n[[question]]\ntype = "evaluation.confusion"\n')
    drawn = load_plan(folder / "exam.toml", None, 0, ()).exam.slots[0].options
    assert set_control(app, "exam/", "question.points", "1 + 1 + 1 + 1 + 1").json["field"] == "question.points"
    assert "options" not in data_in(folder)["question"][0]
    assert "it now always asks: " in set_control(app, "exam/", "question.points", "1 + 3").json["said"]
    assert data_in(folder)["question"][0]["options"] == {"ask": drawn["ask"]}
    [slot] = load_plan(folder / "exam.toml", None, 0, ()).exam.slots
    assert (slot.options, slot.part_points) == (drawn, (1, 3))


def test_points_by_part_fix_no_form_where_several_were_drawn(app, folder):
    (folder / "exam.toml").write_text('seed = 7\n[[question]]\ntype = "evaluation.confusion"\ncount = 6\n')
    assert "ask different things" in set_control(app, "exam/", "question.points", "1 + 3").json["message"]


def test_what_changes_every_paper_is_not_at_the_preview(app, exam):
    buttons = tree_of(get(app, "exam/")).xpath("//*[contains(@class, 'preview-bar')]//button")
    assert [button.get("type") for button in buttons] == ["button"]

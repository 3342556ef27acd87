import pytest
from click.testing import CliRunner
from composers import set_control, text_of, tree_of
from instructors import TOKEN, get, post, settled, violations
from playwright.sync_api import expect

from quizgen.cli.translating import translate as translate_command
from quizgen.exam.file.source import Source
from quizgen.studio.confinement import confined_plan

EXAM = """title = "Midterm"
duration = "90 minutes"
other_languages = ["fr"]
seed = 7

[[section]]
title = "Theory"

[[section.question]]
text = "Is $x^2$ convex on all 3 intervals?"
kind = "single"
options = ["Always", "Never"]
answer = "Always"
"""
QUESTION = "Is $x^2$ convex on all 3 intervals?"
IN_FRENCH = "La fonction $x^2$ est-elle convexe sur les 3 intervalles ?"


@pytest.fixture
def po_file(folder):
    (folder / "exam.toml").write_text(EXAM)
    return folder / "translations/fr/exam-exam.po"


def form_of(page, original):
    [form] = tree_of(page).xpath("//form[label[. = $original]]", original=original)
    return form


def translate(app, original, text, page=None):
    page = page or get(app, "exam/translations")
    return post(app, form_of(page, original).action.removeprefix(f"/{TOKEN}/"), {"translation": text}, page)


def french_exam(app):
    workspace = app.extensions["workspace"]
    return confined_plan(workspace, Source.read(workspace.exam_file), []).exam.in_language("fr")


def test_the_page_and_the_command_take_turns_on_one_file(app, folder, po_file):
    assert "Write them under Translations" in get(app, "exam/settings").text
    assert translate(app, QUESTION, IN_FRENCH).status_code == 200
    as_saved = po_file.read_text(encoding="utf-8")
    assert "5 missing" in CliRunner().invoke(translate_command, ["fr", str(folder / "exam.toml")]).output
    assert po_file.read_text(encoding="utf-8") == as_saved

    by_hand = as_saved.replace('"Midterm"\nmsgstr ""', '"Midterm"\nmsgstr "Partiel"')
    po_file.write_text(by_hand.replace("msgctxt", "# Ask Chloé\nmsgctxt", 1), encoding="utf-8")
    before = po_file.read_bytes()
    translate(app, "Theory", 'La "théorie"')
    assert text_of(get(app, "exam/translations"), "translated") == "3 of 6 texts translated"
    exam = french_exam(app)
    assert (exam.sheet.title, exam.sections[1].title) == ("Partiel", 'La "théorie"')
    assert "est-elle convexe" in exam.slots[0].fixed.stem + exam.slots[0].fixed.parts[0].prompt
    assert "# Ask Chloé" in po_file.read_text(encoding="utf-8")
    post(app, "undo", {"description": "Translate into French"})
    assert po_file.read_bytes() == before


@pytest.mark.parametrize(
    ("original", "text", "complaint"),
    [
        (QUESTION, "Convexe sur les 3 intervalles ?", "The translation lacks the formula $x^2$"),
        (QUESTION, "$x^2$ est convexe ?", "The translation lacks the number 3"),
        ("90 minutes", "2 heures", "In French it reads '2 heures', which is another length of time."),
        ("Never", "Always", "Always"),
    ],
)
def test_a_translation_that_a_build_would_refuse_is_not_saved(app, po_file, original, text, complaint):
    answer = translate(app, original, text).json
    assert answer["field"] == "translation"
    assert complaint in answer["message"]
    assert ".po" not in answer["message"]
    assert not po_file.exists()


def test_a_change_made_elsewhere_is_not_overwritten(app, folder, po_file):
    stale = get(app, "exam/translations")
    translate(app, "Midterm", "Partiel")
    assert translate(app, "Midterm", "Examen", stale).status_code == 409
    stale = get(app, "exam/translations")
    set_control(app, "exam/settings", "title", "Final")
    assert translate(app, "Midterm", "Examen", stale).status_code == 409
    assert "Examen" not in po_file.read_text(encoding="utf-8")


def test_a_translation_is_offered_again_when_its_original_is_mended(app, folder, po_file):
    translate(app, QUESTION, IN_FRENCH)
    (folder / "exam.toml").write_text(EXAM.replace("convex", "concave"))
    form = form_of(get(app, "exam/translations"), QUESTION.replace("convex", "concave"))
    assert form.fields["translation"] == IN_FRENCH
    assert f"Papers do not use this yet. It was written for “{QUESTION}”" in form.text_content()
    assert "convexe" not in repr(french_exam(app).slots[0].fixed)


def test_a_file_that_was_broken_by_hand_is_quoted_and_left_alone(app, po_file):
    page = get(app, "exam/translations")
    po_file.parent.mkdir(parents=True)
    po_file.write_text("msgid Midterm\n")
    broken = text_of(get(app, "exam/translations"), "broken")
    assert "1 msgid Midterm" in broken
    assert "Open translations/fr/exam-exam.po in a text editor" in broken
    assert translate(app, "Midterm", "Partiel", page).status_code == 422
    assert po_file.read_text() == "msgid Midterm\n"


def test_translating_by_keyboard(studio, app, po_file):
    page = studio("exam/translations")
    page.get_by_label("Midterm").fill("Partiel")
    page.get_by_label(QUESTION).fill("Convexe ?")
    page.keyboard.press("Tab")
    expect(page.locator(".field-error")).to_contain_text("lacks the formula")
    assert violations(page) == []
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label(QUESTION)).to_have_value(QUESTION)
    page.keyboard.press("Tab")
    expect(page.get_by_label(QUESTION)).to_be_focused()
    settled(page)
    assert french_exam(app).sheet.title == "Partiel"

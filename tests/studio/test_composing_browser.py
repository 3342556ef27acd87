from composers import EXAM, data_in
from instructors import TOKEN, settled, violations
from PIL import Image
from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_from_an_empty_folder_to_a_sample_paper(studio, folder, tmp_path):
    page = studio()
    page.on("dialog", lambda dialog: dialog.accept())
    assert violations(page) == []
    page.get_by_label("Title").fill("Quiz 1")
    press(page, "Choose the questions")

    page.wait_for_url("**/catalogue/")
    page.get_by_label("Search").fill("specificity")
    expect(page.locator(".tile")).to_have_count(1)
    assert violations(page) == []
    page.locator(".face").press("Enter")
    page.get_by_label("What it asks").select_option("rates")
    expect(page.locator("#look-add [name=form]")).to_have_value("rates")
    assert violations(page) == []
    press(page, "Add to the exam")
    expect(page.locator(".tile")).to_contain_text("On the exam")

    page.get_by_role("link", name="Next: arrange").click()
    page.get_by_role("link", name="+ Your own").click()
    page.wait_for_url("**/own")
    page.locator("[name=text]").fill(r"What is $\nosuchmacro$?")
    page.get_by_label("Kind of answer").select_option("numeric")
    page.get_by_label("Right answer").fill("4")
    expect(page.locator("[name=text][aria-invalid]")).to_be_visible()
    page.locator("[name=text]").fill("How many?")
    Image.new("RGB", (60, 30), "red").save(tmp_path / "plot.png")
    page.get_by_label("Add an image to Question").set_input_files(tmp_path / "plot.png")
    expect(page.locator(".specimen img")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Right answer")).to_have_value("4")
    expect(page.locator(".specimen")).to_contain_text("How many?")
    assert violations(page) == []
    press(page, "Add to the exam")

    page.wait_for_url("**/exam/?entry=2")
    page.get_by_role("link", name="Sample paper").click()
    expect(page.get_by_alt_text("Page 1 of the paper")).to_be_visible()
    assert violations(page) == []
    assert data_in(folder)["question"] == [
        {"type": "evaluation.confusion", "options": {"ask": "rates"}},
        {"text": "How many?\n\n![plot](images/plot.png)", "kind": "numeric", "answer": 4},
    ]


def test_entries_move_by_keyboard_and_by_dragging_and_settings_save_themselves(studio, folder):
    def order():
        settled(page)
        return [entry.get("text", "mse") for entry in data_in(folder)["section"][0]["question"]]

    (folder / "exam.toml").write_text("title = ")
    page = studio("exam/")
    expect(page.locator("#broken")).to_be_visible()
    (folder / "exam.toml").write_text(EXAM)
    expect(page.locator(".specimen")).to_be_visible()
    assert violations(page) == []
    page.locator("#entry-1 a").focus()
    for _ in range(2):
        page.keyboard.press("Alt+ArrowDown")
    expect(page.locator("#entry-2 a[aria-current]")).to_be_focused()
    assert order() == ["First", "mse", "Second"]
    page.locator("#entry-1 a").drag_to(page.locator("#entry-3"), target_position={"x": 60, "y": 45})
    expect(page.locator("#entry-3")).to_contain_text("First")
    assert order() == ["mse", "Second", "First"]

    page.get_by_role("link", name="Settings").click()
    page.wait_for_url("**/settings")
    page.get_by_label("Number of samples", exact=True).fill("many")
    page.get_by_label("Duration").fill("2 hours")
    page.keyboard.press("Tab")
    expect(page.locator("#total-minutes")).to_contain_text("of 120 minutes")
    expect(page.locator(".field-error")).to_contain_text("cannot stand for the number of samples")
    assert violations(page) == []

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Instructions").fill("No calcul")
    page.reload()
    expect(page.get_by_label("Instructions")).to_have_value("No calcul")
    page.evaluate("void inTurn(() => new Promise((finish) => (window.finishSlowSave = finish)))")
    page.get_by_label("Course", exact=True).fill("ML 101")
    page.get_by_role("link", name="Start").click()
    page.evaluate("finishSlowSave()")
    page.wait_for_url(f"**/{TOKEN}/")
    assert (data_in(folder)["instructions"], data_in(folder)["course"]) == ("No calcul", "ML 101")


def test_a_refused_value_is_not_dropped_in_silence(studio, folder):
    (folder / "exam.toml").write_text(EXAM)
    page = studio("exam/?entry=2")
    points = page.get_by_label("Points", exact=True)
    for typed in ("lots", "3"):
        points.fill(typed)
        points.press("Tab")
        settled(page)
    page.locator("#entry-3 a").click()
    expect(page.locator("#entry-3 a[aria-current]")).to_be_visible()
    expect(page.locator("#dropped")).to_be_hidden()

    points.fill("many")
    for _ in range(2):
        page.locator("#move-up").click()
        settled(page)
    expect(page.locator("#dropped")).to_contain_text("“many” under “Points” was not saved. Write a number")
    assert violations(page) == []
    press(page, "Dismiss")
    expect(page.locator("#dropped")).to_be_hidden()


def test_a_formula_asks_for_its_decimals(studio, folder):
    (folder / "exam.toml").write_text(EXAM)
    page = studio("exam/own?entry=3")
    decimals = page.get_by_label("Decimals to give")
    expect(decimals).to_have_attribute("placeholder", "Required, such as 2")
    page.get_by_label("Formula", exact=True).fill("")
    expect(decimals).to_have_attribute("placeholder", "As you wrote it")

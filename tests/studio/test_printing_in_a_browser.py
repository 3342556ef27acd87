import attrs
from instructors import settled, violations
from playwright.sync_api import expect
from printed_class import EXAM, graded, respond, run_jobs_at_once


def test_from_a_class_list_to_grades(studio, app, folder, monkeypatch):
    (folder / "exam.toml").write_text(EXAM)
    page = studio("print/")
    roster = "Nr albumu;Osoba\n0101;Łucja Nowak\n0102;Paweł Wójcik\n".encode("cp1250")
    page.set_input_files("[name=file]", {"name": "lista.csv", "mimeType": "text/csv", "buffer": roster})
    for name, value in [("encoding", "cp1250"), ("id", "Nr albumu"), ("name", "Osoba")]:
        page.locator(f"select[name={name}]").first.select_option(value)
        page.wait_for_url(lambda address, value=value: value.replace(" ", "+") in address)
        settled(page)
    expect(page.get_by_role("cell", name="Łucja Nowak")).to_be_visible()
    assert violations(page) == []
    page.fill("[name=spares]", "0")
    page.get_by_role("button", name="Build", exact=True).click()
    link = page.get_by_role("link", name="midterm-print.pdf")
    link.wait_for(timeout=180_000)
    with page.expect_download() as download:
        link.click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    assert violations(page) == []

    run_jobs_at_once(app, monkeypatch)
    exam = folder / "output/midterm"
    respond(exam, {"0101": ["Hinge", "0.75", "3"], "0102": ["Squared", "0.5", "2"]})
    page.get_by_role("link", name="Grades").click()
    page.get_by_role("button", name="Grade", exact=True).click()
    expect(page.get_by_text("2 students graded")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("link", name="Read the analysis").click()
    expect(page.get_by_role("heading", name="What to reteach")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("button", name="Accept as right").first.click()
    expect(page.locator("#effect")).to_contain_text("1 result of 2 changed")
    assert graded(exam, "points") == ["6", "3"]
    assert violations(page) == []
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#effect")).to_contain_text("1 fell")


def test_a_tab_says_that_the_studio_has_stopped_and_keeps_what_was_typed(studio, app):
    page = studio()
    page.fill("[name=title]", "Half a tit")
    expect(page.locator("#stopped")).to_be_hidden()
    app.wsgi_app = attrs.evolve(app.wsgi_app, token="that-of-the-next-start")
    expect(page.get_by_text("The studio has stopped")).to_be_visible()
    page.get_by_role("link", name="Catalogue").click()
    page.get_by_role("button", name="Choose the questions").click()
    expect(page.get_by_text("that was not saved")).to_be_visible()
    expect(page.locator("[name=title]")).to_have_value("Half a tit")
    assert violations(page) == []

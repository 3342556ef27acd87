"""The step Mark: doubts, hand-marked parts and typed answers, and the file that they all go into."""

import csv
import html
import re
import shutil
from io import BytesIO

import attrs
import numpy as np
import pytest
from instructors import get, post, settled, violations
from marked_class import ANN, CHOICE, IDS, LUKASZ, NUMBER, RUBRIC, SPARE, THAO, TICKS, WHY, ZOE, Class, build
from PIL import Image
from playwright.sync_api import expect
from printed_class import run_jobs_at_once
from scanning import fill_in, handout, rows, scanned, summary
from support import contents, page_images

import quizgen as qg
from quizgen.exam.folder import staging
from quizgen.grading.scan import batch
from quizgen.grading.scan.codes import upright
from quizgen.grading.scan.readings import Cell


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("marking"))


@pytest.fixture
def course(built, app, folder):
    shutil.copytree(built, folder, dirs_exist_ok=True)
    course = Class(app, folder / "exam")
    assert len({course.name(paper, WHY) for paper in (ZOE, LUKASZ, THAO)}) > 1
    return course


@pytest.fixture
def sat(course):
    course.enter(*map(course.sheet, (ZOE, LUKASZ, THAO)))
    return course


def typed(course, paper, answers, **more):
    return {f"part-{course.name(paper, item)}": text for item, text in answers.items()} | more


def points(course):
    return {row["student"]: row["points"] for row in rows(qg.grade(course.exam, jobs=1).parent, "grades.csv")}


def refused(response):
    assert response.status_code == 422
    return response.json["field"], response.json["message"]


def test_without_a_build_each_page_leads_to_print_and_no_action_fails(app):
    assert "Nothing to mark yet" in get(app, "mark/doubts").text
    assert "no built exam" in refused(post(app, "mark/type"))[1]


def test_without_its_extra_scanning_says_what_to_install(course, monkeypatch):
    monkeypatch.setattr(batch, "find_spec", lambda name: None)
    assert 'pip install ".[scan]"' in course.text()
    assert "not installed" in refused(course.send("scan"))[1]


def test_a_cancelled_scan_keeps_no_upload(course, app):
    before = contents(course.exam)
    assert course.send("scan", data={"scans": (BytesIO(b"%PDF-1.4"), "batch.pdf")}).status_code == 200
    post(app, "cancel", {"title": "Scan batch.pdf"})
    app.extensions["workspace"].jobs.wait()
    assert "Nothing was scanned. You cancelled it." in course.text()
    assert contents(course.exam) == before


def test_a_scan_is_entered_shown_and_taken_back(course, app, tmp_path):
    sheet = scanned(fill_in(course.exam, ZOE, accidents={course.name(ZOE, CHOICE): "doubled"})[0], tmp_path / "sheet")
    Image.fromarray(page_images(handout(course.exam, SPARE), dpi=150)[0]).save(tmp_path / "loose.png")
    before = {path: path.read_bytes() for path in course.exam.rglob("*") if path.is_file()}
    files = [
        (BytesIO(sheet.read_bytes()), f"../../{sheet.name}"),
        (BytesIO((tmp_path / "loose.png").read_bytes()), "loose.png"),
        (BytesIO(b"%PDF-1.4 and no more"), "torn.pdf"),
    ]
    assert course.send("scan", data={"scans": files}).status_code == 200
    assert "still running" in refused(course.send("type", ZOE))[1]
    app.extensions["workspace"].jobs.wait()
    overview = course.text()
    for words in ("3 pages so far", "1 doubt to settle", "torn.pdf, page 1 It cannot be opened", "3 students without"):
        assert words in overview
    assert f"version {course.code(ZOE)} : question {course.name(ZOE, WHY)}" in overview
    assert course.cell(ZOE, CHOICE) == "?1"

    left = summary(shutil.copytree(course.exam, tmp_path / "copy")).pending
    assert course.send("pages/owner", data={"id": "Ann Absent"}, page=next(iter(left.ownerless))).status_code == 200
    assert course.send("pages/dismiss", page=next(iter(left.troubled))).status_code == 200
    left = summary(course.exam).pending
    assert not left.ownerless
    assert not left.troubled
    marking = get(app, course.address("by-hand", SPARE, student=IDS[ANN], part=WHY)).text
    assert f"crops/{course.name(SPARE, WHY)}/{course.code(SPARE)}" in marking
    assert "not among the scans" in course.text("by-hand", ZOE, part=WHY)

    assert "See the 1 scanned page" in course.text("type", ZOE)
    assert "from loose.png" in course.text("scans", student=IDS[ANN])
    (picture,) = re.findall(r'src="/secret/(mark/scans/page.*?)"', get(app, "mark/scans?student=4217").text)
    assert Image.open(BytesIO(get(app, html.unescape(picture)).data)).height > 1000
    (course.exam / "scans" / sheet.name).write_bytes(b"another file of that name")
    assert "not in the exam’s folder" in course.text("scans", ZOE)
    assert get(app, html.unescape(picture)).status_code == 404

    assert [course.undo().status_code for _ in range(3)] == [200] * 3
    assert {path: path.read_bytes() for path in course.exam.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(("content", "name"), [(b"%PDF-1.4", "type.py"), (b"import os", "scan.pdf"), (b"", "a.png")])
def test_only_scans_are_taken(course, content, name):
    field, message = refused(course.send("scan", data={"scans": [(BytesIO(content), name)]}))
    assert field == "scans"
    assert name in message
    assert not (course.exam / "scans").exists()
    assert get(course.app, "mark/crop?file=responses.csv").status_code == 404


def test_a_doubt_is_checked_goes_to_its_cell_and_can_be_revisited(course):
    course.enter(course.sheet(ZOE, {NUMBER: "1.5"}), course.sheet(LUKASZ, {CHOICE: ""}))
    assert "Best reading: 1.5" in course.text("doubts", doubt=1)
    for wrong in ("", "abc", "?2"):
        assert refused(course.send("doubts", ZOE, {"answer": wrong}, doubt=1))[0] == "answer"
    assert course.send("doubts", LUKASZ, {"answer": "2"}, doubt=1).status_code == 409
    assert "doubt=2" in course.follow(course.send("doubts", ZOE, {"answer": "3/4"}, doubt=1))
    assert "doubt=" not in course.follow(course.send("doubts", LUKASZ, {"no_answer": "yes"}, doubt=2))
    course.send("doubts", ZOE, {"answer": "1.625"}, doubt=1)
    assert (course.cell(ZOE, NUMBER), course.cell(LUKASZ, CHOICE)) == ("1.625", "-")
    assert summary(course.exam).pending.cell_count == 0


def test_an_id_must_be_on_the_roster_and_have_no_other_paper(course):
    course.enter(course.sheet(ZOE), course.sheet(SPARE, student=Cell("", "It is too short.")))

    def settle(student, **more):
        return course.send("doubts", SPARE, {"answer": student, **more}, doubt=1, student="?1")

    assert "not on the class list" in refused(settle("999"))[1]
    assert "Zoë Müller already has answers" in refused(settle("4217"))[1]
    assert settle("999", exception="on").status_code == 200
    course.send("by-hand", ZOE, {"points": "1"}, part=WHY)
    course.send("by-hand", SPARE, {"points": "0"}, part=WHY, student="999")
    assert points(course) == {IDS[ZOE]: "7", "999": "6"}


def test_copies_of_one_paper_show_each_student_only_their_own_scans(course):
    sheets = [course.sheet(SPARE, student=Cell(IDS[who])) for who in (ANN, THAO)]
    course.enter(*(attrs.evolve(sheet, source=f"sheet {number}") for number, sheet in enumerate(sheets)))
    for number, who in enumerate((ANN, THAO)):
        assert re.findall(r"from sheet (\d)", course.text("scans", student=IDS[who])) == [str(number)]
    assert "No scanned pages" in course.text("scans", ZOE)
    assert get(course.app, "mark/scans?student=nobody").status_code == 404


def test_a_mark_goes_to_the_column_that_this_paper_prints(sat):
    (sat.exam / "grading.toml").write_text(RUBRIC)
    assert summary(sat.exam).pending.unmarked.total() == 3
    for code in ("ex", "def", "ex"):
        sat.send("by-hand", ZOE, {"toggle": code}, part=WHY)
    sat.send("by-hand", LUKASZ, {"points": "0,5", "comment": "=Say why."}, part=WHY)
    assert refused(sat.send("by-hand", THAO, {"points": "3"}, part=WHY))[0] == "points"
    assert sat.send("by-hand", ANN, {"points": "1"}, part=WHY).status_code == 409
    assert "1 of 3 answers still to mark" in sat.text("by-hand", part=WHY)
    sat.send("by-hand", THAO, {"no_answer": "yes"}, part=WHY)
    assert sat.table().rows[LUKASZ].cells[f"{sat.name(LUKASZ, WHY)} feedback"] == "=Say why."
    assert "Every paper that has come in is marked" in sat.text()
    assert points(sat) == {IDS[ZOE]: "7.5", IDS[LUKASZ]: "6.5", IDS[THAO]: "6"}


def test_each_student_is_shown_their_own_variant_and_its_rubric(app, folder):
    (folder / "exam.toml").write_text('seed = 5\n[[question]]\ntype = "evaluation.confusion"\njustify = true')
    course = Class(app, qg.build(folder / "exam.toml", versions=2, formats="json", output=folder / "exam", jobs=1))
    cards = []
    for number, paper in enumerate(course.papers):
        post(app, f"mark/type/copy?paper={paper.code}", {"id": f"s{number}"})
        item = course.record.columns()[-1].item
        course.send("by-hand", number, {"toggle": "a"}, part=item, student=f"s{number}")
        assert course.cell(number, item) == "a"
        cards.append(course.text("by-hand", number, part=item, student=f"s{number}").partition("Model answer")[2])
    assert cards[0].partition("Or plain")[0] != cards[1].partition("Or plain")[0]


def test_a_rubric_is_written_and_changed_in_place(sat):
    def save(*items, start="0"):
        form = {"start": start}
        for index, (comment, worth) in enumerate(items):
            form |= {f"comment-{index}": comment, f"points-{index}": worth}
        return sat.send("rubric", data=form, part=WHY)

    rulings = sat.exam / "grading.toml"
    assert refused(save(("Good.", "3")))[0] == "points-0"
    assert refused(save(("Bad.", "-1")))[0] == "start"
    assert refused(save((r"$\nosuch$", "1")))[0] == "comment-0"
    assert not rulings.exists()
    assert save((r"Uses $\alpha$.", "-0,5"), ("", ""), start="2").status_code == 200
    assert sat.send("by-hand", ZOE, {"toggle": "a"}, part=WHY).json["said"] == "Zoë Müller: 1.5 of 2"
    sat.undo()

    rulings.write_bytes(RUBRIC.replace("\n", "\r\n").encode())
    sat.send("by-hand", ZOE, {"toggle": "def"}, part=WHY)
    assert "given to 1 student" in refused(save(("", "1.5"), ("Gives an example.", "0.5")))[1]
    assert save(("Defines $x^2$.", "1"), ("Gives an example.", "0.5")).status_code == 200
    assert rulings.read_bytes() == RUBRIC.replace("1.5", "1").replace("\n", "\r\n").encode()
    assert save(("Defines $x^2$.", "1"), ("", "0.5"), ("New.", "0.25")).status_code == 200
    assert sat.send("by-hand", ZOE, {"toggle": "a"}, part=WHY).json["said"] == "Zoë Müller: 1.25 of 2"
    assert sat.send("by-hand", ZOE, {"toggle": "ex"}, part=WHY).status_code == 409


def test_type_in_says_that_an_empty_hand_marked_part_waits(course):
    assert "unless it is marked by hand: that one waits to be marked" in course.text("type", ZOE)
    course.send("type", ZOE, typed(course, ZOE, {CHOICE: "A"}, finish="yes"))
    assert (course.cell(ZOE, NUMBER), course.cell(ZOE, WHY)) == ("-", "")
    assert "1 of 1 answer still to mark" in course.text("by-hand", part=WHY)


def test_a_half_typed_paper_is_not_graded(course):
    key = course.column(ZOE, CHOICE).answer.key
    field, message = refused(course.send("type", ZOE, typed(course, ZOE, {CHOICE: "AB"})))
    assert field == f"part-{course.name(ZOE, CHOICE)}"
    assert "give one letter" in message
    course.send("type", ZOE, typed(course, ZOE, {CHOICE: key, WHY: "1"}))
    assert "only partly typed in" in course.text()
    with pytest.raises(qg.QuizgenError, match="still open"):
        points(course)
    course.send("type", ZOE, {"finish": "yes"})
    assert "counts as absent" in course.send("type", ANN, {"finish": "yes"}).json["said"]
    assert points(course) == {IDS[ZOE]: "3"}


def test_several_students_use_copies_of_an_unnamed_paper(course, app):
    assert "paper=" in course.follow(course.send("type/find", data={"q": course.code(SPARE).lower()}))
    assert "4 papers fit" in refused(course.send("type/find", data={"q": "0042"}))[1]
    for student, number in ((IDS[ANN], "1.625"), (IDS[THAO], "9")):
        page = course.follow(post(app, f"mark/type/copy?paper={course.code(SPARE)}", {"id": student}))
        post(app, page, typed(course, SPARE, {NUMBER: number, WHY: "0"}, finish="yes"))
    assert course.code(SPARE) in course.follow(course.send("type/find", data={"q": "thao"}))
    assert points(course) == {IDS[ANN]: "2", IDS[THAO]: "0"}


def test_a_file_from_excel_keeps_its_form(sat):
    path = sat.exam / "responses.csv"
    header, *body = csv.reader(path.read_text().splitlines())
    lines = [["Room", *header, "Sum"], *(["Hörsaal", *row, "=1+1"] for row in reversed(body))]
    excel = "".join(";".join(line) + "\r\n" for line in lines).replace("1.625", "1,625").replace(";0042", ";42")
    path.write_bytes(excel.encode("cp1252"))
    assert sat.send("by-hand", ZOE, {"points": "1.5"}, part=WHY, student="4217").status_code == 200
    *others, last = excel.splitlines(keepends=True)
    cells = last.split(";")
    cells[1 + header.index(sat.name(ZOE, WHY))] = "1,5"
    assert path.read_bytes().decode("cp1252") == "".join(others) + ";".join(cells)


def test_an_edit_does_not_bring_back_answers_that_a_later_file_corrected(sat):
    for paper in (ZOE, LUKASZ, THAO):
        sat.send("by-hand", paper, {"points": "2"}, part=WHY)
    points(sat)
    header, zoe, *_ = (sat.exam / "responses.csv").read_text().splitlines()
    (sat.exam / "late.csv").write_text(f"{header}\n{zoe.replace('1.625', '7')}")
    qg.grade(sat.exam, sat.exam / "late.csv", jobs=1)
    sat.send("by-hand", ZOE, {"points": "1"}, part=WHY)
    assert points(sat)[IDS[ZOE]] == "5"


def test_nothing_is_overwritten_unseen(sat, app):
    path = sat.exam / "responses.csv"
    address = sat.address("by-hand", ZOE, part=WHY)
    page = get(app, address)
    sat.send("by-hand", ZOE, {"points": "2"}, part=WHY)
    assert post(app, address, {"points": "1"}, page).status_code == 409
    with staging(sat.exam):
        assert "Another quizgen" in refused(post(app, address, {"points": "1"}))[1]
    assert sat.cell(ZOE, WHY) == "2"
    broken = path.read_bytes() + b'"never closed'
    path.write_bytes(broken)
    assert "exam/responses.csv, row 7" in sat.text()
    assert str(sat.exam) not in sat.text()
    refused(post(app, address, {"points": "1"}))
    assert path.read_bytes() == broken


def test_an_action_brings_the_next_page_as_saved_and_a_refused_one_leaves_no_trace(course, app):
    course.enter(course.sheet(ZOE, {NUMBER: "1.5"}), course.sheet(LUKASZ, {NUMBER: "2"}))
    address = course.address("doubts", ZOE, doubt=1)
    saved = post(app, address, {"answer": "7"}, get(app, address))
    assert "1 left" in saved.json["page"]
    assert saved.json["page"] == get(app, course.follow(saved)).text
    refused(course.send("by-hand", ZOE, {"points": "2", "comment": "long" * 2000}, part=WHY))
    assert "Not marked yet" in course.text("by-hand", ZOE, part=WHY)


def test_grades_counts_as_doubts_only_what_the_page_of_doubts_has(course, app):
    course.enter(course.sheet(ZOE, {NUMBER: "1.5"}))
    course.send("type", LUKASZ, typed(course, LUKASZ, {CHOICE: "A"}))
    page = get(app, "grades/").text
    assert "<b>1 doubtful reading</b>" in page
    assert page.count("only partly typed in") == 1


def held_back(page):
    """Lets no answer of the studio through until the returned function is called, so that keys get ahead of it."""
    page.evaluate("""() => {
      const gate = new Promise((open) => (window.openGate = open));
      const usual = fetch;
      window.fetch = (...all) => gate.then(() => usual(...all));
    }""")

    def release():
        page.evaluate("openGate()")
        settled(page)

    return release


def test_doubts_by_keyboard_when_keys_come_faster_than_pages(course, studio):
    course.enter(*(course.sheet(paper, {NUMBER: "1.5"}) for paper in (ZOE, LUKASZ, THAO, ANN)))
    page = studio("mark/doubts?doubt=1")
    page.wait_for_function("() => performance.now() - shownPaper.since > TIME_TO_SEE_MS")
    release = held_back(page)
    page.keyboard.type("\n7\nx\n8\n")
    release()
    assert [course.cell(paper, NUMBER) for paper in range(4)] == ["1.5", "7", "?3", "?4"]
    expect(page.locator(".field-error")).to_contain_text("Cannot read 'X'")
    expect(page.locator("#trouble")).to_contain_text("were not used")

    release = held_back(page)
    page.keyboard.type("-\n\n")
    release()
    expect(page.locator("#trouble")).to_contain_text("confirmed nothing")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("9\n")
    settled(page)
    page.keyboard.press("ArrowDown")
    expect(page.locator("h1")).to_have_text("1 doubt to settle")
    assert [course.cell(paper, NUMBER) for paper in range(4)] == ["1.5", "7", "9", "?4"]


def test_marks_by_keyboard_when_keys_come_faster_than_pages(sat, studio):
    (sat.exam / "grading.toml").write_text(RUBRIC)
    page = studio(sat.address("by-hand", ZOE, part=WHY))
    assert violations(page) == []
    release = held_back(page)
    page.keyboard.type("12\n2cSee 1.\np0.25\n1")
    release()
    assert [sat.cell(paper, WHY) for paper in (ZOE, LUKASZ, THAO)] == ["def ex", "ex", "0.25"]
    comments = [(row.number - 2, cell) for row in sat.table().rows for cell in row.cells.values() if "See" in cell]
    assert comments == [(LUKASZ, "See 1.")]
    expect(page.locator("main")).to_contain_text("Every answer is marked")
    expect(page.locator("#trouble")).to_contain_text("were not used")


def test_typing_by_keyboard_when_keys_come_faster_than_pages(course, studio):
    def keys(paper, answers):
        return "".join(f"{answers[item]}\n" for item in sorted(answers, key=lambda item: course.name(paper, item)))

    zoe = {CHOICE: "a", TICKS: "bc", NUMBER: "3/4", WHY: "2"}
    thao = {CHOICE: "d", TICKS: "", NUMBER: "1.625", WHY: "1"}
    page = studio("mark/type")
    release = held_back(page)
    page.keyboard.type(f"zoe\n{keys(ZOE, zoe)}4219\n{keys(THAO, thao)}ann\n")
    release()
    expect(page.locator("h1")).to_contain_text("Ann Absent")
    assert {item: course.cell(ZOE, item) for item in zoe} == zoe
    assert {item: course.cell(THAO, item) for item in thao} == thao | {TICKS: "-"}
    assert violations(page) == []


def test_from_scans_to_grades(course, studio, app, tmp_path, monkeypatch):
    run_jobs_at_once(app, monkeypatch)
    hand, _ = fill_in(course.exam, ZOE, {course.name(ZOE, NUMBER): "3.375"}, {course.name(ZOE, CHOICE): "doubled"})
    Image.fromarray(page_images(handout(course.exam, ZOE), dpi=150)[0]).save(tmp_path / "written.png")
    page = studio("mark/")
    page.set_input_files("[name=scans]", [tmp_path / "written.png", scanned(hand, tmp_path / "sheet")])
    expect(page.locator("#standing")).to_contain_text("1 doubt to settle", timeout=90_000)
    assert violations(page) == []

    page.get_by_role("link", name="Settle the doubts").click()
    page.get_by_label("Answer to").fill(course.column(ZOE, CHOICE).answer.spelling())
    assert violations(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("No doubts are left")
    assert violations(page) == []

    page.get_by_role("link", name="See what is next").click()
    page.locator("a.button", has_text=f"Mark question {WHY}").click()
    page.wait_for_url("**/by-hand?*")
    assert page.get_by_alt_text("The answer of Zoë Müller").evaluate("image => image.naturalWidth") > 500
    assert violations(page) == []
    page.get_by_label("Points").fill("1.5")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Every answer is marked")
    assert violations(page) == []

    page.get_by_role("link", name="Grades", exact=True).click()
    page.get_by_role("button", name="Grade", exact=True).click()
    # The settled choice and the ticks earn 2 each, the wrong number nothing, and the written answer 1.5.
    expect(page.get_by_role("row", name="Zoë Müller")).to_contain_text("5.5 / 8")
    assert [row["points"] for row in rows(course.exam, "grades.csv")] == ["5.5"]
    assert violations(page) == []


def test_the_next_page_is_fetched_ahead_and_afresh_after_each_mark(sat, studio):
    (sat.exam / "grading.toml").write_text(RUBRIC)
    page = studio(sat.address("by-hand", ZOE, part=WHY))
    page.wait_for_function("() => ahead")
    page.keyboard.type("1\n")
    expect(page.locator("h1")).to_contain_text("Łukasz")
    assert page.locator("#marked").inner_text() == "1 of 3 marked"
    page.keyboard.type("2")
    settled(page)
    page.wait_for_function("() => ahead")
    page.evaluate("async () => void (await ahead.page)")
    page.route("**/by-hand?*", lambda route: route.abort())
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Thảo")
    assert page.locator("#marked").inner_text() == "2 of 3 marked"


@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_scanned_page_is_shown_upright(built, quarter_turns):
    page = np.array(Image.fromarray(page_images(handout(built / "exam", ZOE), dpi=150)[-1]).convert("L"))
    assert np.array_equal(upright(np.rot90(page, quarter_turns).copy()), page)


def test_undo_leads_to_what_it_took_back(course, studio):
    course.enter(*(course.sheet(paper, {NUMBER: "1.5"}) for paper in (ZOE, LUKASZ, THAO)))

    def press(keys):
        page.keyboard.press(keys)
        settled(page)

    page = studio("mark/doubts?doubt=1")
    page.keyboard.type("7\n8\n")
    expect(page.locator("h1")).to_contain_text("Thảo")
    page.keyboard.type("9")
    press("Control+z")
    expect(page.get_by_label("Answer to")).to_have_value("1.5")
    assert course.cell(LUKASZ, NUMBER) == "8"
    press("Control+z")
    expect(page.locator("h1")).to_contain_text("Łukasz")
    page.keyboard.type("6\n")
    expect(page.locator("h1")).to_contain_text("Thảo")
    assert [course.cell(paper, NUMBER) for paper in range(3)] == ["7", "6", "?3"]

    page = studio(course.address("by-hand", ZOE, part=WHY))
    page.keyboard.type("2\n")
    expect(page.locator("h1")).to_contain_text("Łukasz")
    press("Control+z")
    expect(page.locator("h1")).to_contain_text("Zoë")
    expect(page.locator("#awarded")).to_contain_text("Not marked yet")

    page = studio(course.address("type", ZOE))
    number = page.locator(f"[name=part-{course.name(ZOE, NUMBER)}]")
    number.fill("5")
    page.get_by_role("button", name="Done, next paper").click()
    expect(page.locator("h1")).to_have_text("Type in answers")
    press("Control+z")
    expect(number).to_have_value("7")
    expect(number).to_be_focused()


def test_two_tabs_may_type_different_parts_of_one_paper_but_not_the_same(sat, studio):
    def box(page, item):
        return page.locator(f"[name=part-{sat.name(ZOE, item)}]")

    def save(page, item, text):
        box(page, item).fill(text)
        box(page, item).blur()
        settled(page)

    one = studio(sat.address("type", ZOE))
    other = studio(sat.address("type", ZOE))
    other.route("**/status*", lambda route: route.fulfill(json={"is_stale": False, "job": None}))
    save(one, NUMBER, "5")
    save(other, WHY, "1")
    assert [sat.cell(ZOE, item) for item in (NUMBER, WHY)] == ["5", "1"]

    # The second tab is shown afresh while the number is being typed, and so has seen the file but not that cell.
    save(one, NUMBER, "6")
    release = held_back(other)
    box(other, WHY).fill("2")
    box(other, NUMBER).fill("7")
    release()
    box(other, NUMBER).blur()
    expect(other.locator(".field-error")).to_contain_text("changed to “6” in another tab")
    save(other, WHY, "0")
    assert [sat.cell(ZOE, item) for item in (NUMBER, WHY)] == ["6", "2"]


def test_a_doubt_or_a_mark_is_refused_only_if_its_own_cell_has_changed(course, app):
    course.enter(course.sheet(ZOE, {NUMBER: "1.5"}))
    doubt = course.address("doubts", ZOE, doubt=1)
    mark = course.address("by-hand", ZOE, part=WHY)
    old = get(app, doubt)
    course.send("type", ZOE, typed(course, ZOE, {CHOICE: "-"}))
    for address, field, shown in ((doubt, "answer", "?1"), (mark, "points", "")):
        assert post(app, address, {field: "1", "shown_cell": shown}, old).status_code == 200
        assert post(app, address, {field: "2", "shown_cell": shown}, old).status_code == 409
    assert [course.cell(ZOE, item) for item in (CHOICE, NUMBER, WHY)] == ["-", "1", "1"]


def test_two_ticks_on_a_single_choice_are_told_what_to_enter_and_what_it_earns(course):
    course.enter(course.sheet(ZOE, {CHOICE: ""}))
    advice = "- for no answer, which earns 0 points"
    assert advice in course.text("doubts", doubt=1)
    assert advice in refused(course.send("doubts", ZOE, {"answer": "cd"}, doubt=1))[1]
    assert "tick" not in refused(course.send("doubts", ZOE, {"answer": "x"}, doubt=1))[1]


def test_type_in_spells_out_the_rubric(sat):
    (sat.exam / "grading.toml").write_text(RUBRIC)
    sat.send("type", ZOE, typed(sat, ZOE, {WHY: "ex"}))
    page = sat.text("type", ZOE)
    assert "the codes of the items that apply" in page
    assert "ex Gives an example. +0.5 That makes 0.5 of 2 points." in page


def test_a_part_is_headed_by_what_it_asks(app, folder):
    parts = '{ prompt = "How many?", kind = "numeric", answer = 2 }, { prompt = "Why two?", kind = "open" }'
    (folder / "exam.toml").write_text(f'seed = 5\n[[question]]\ntext = "An opening."\npart = [{parts}]')
    course = Class(app, qg.build(folder / "exam.toml", versions=2, formats="json", output=folder / "exam", jobs=1))
    for page in (course.text("by-hand"), course.text("by-hand", part="1b"), course.text("rubric", part="1b")):
        assert "Why two?" in page
        assert "An opening" not in page

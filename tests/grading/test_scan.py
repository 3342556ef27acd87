"""From scanned files to responses.csv."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
from accessibility import violations
from PIL import Image
from scanning import EXAM, SPARE, build, build_for_roster, edit, fill_in, handout, rows, scanned, summary
from simulated_hands import Hand
from support import contents, page_images

import quizgen as qg
from quizgen.grading.scan import best_readings
from quizgen.grading.scan.booklets import owners
from quizgen.grading.scan.readings import READ, Reading
from quizgen.grading.scan.sources import named_files
from quizgen.model.answer_sheet import STUDENT, sheet_pages
from quizgen.model.record import Record


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_for_roster(tmp_path_factory.mktemp("scan"))


@pytest.fixture
def exam(built, tmp_path):
    return shutil.copytree(built, tmp_path / "exam")


def review(exam):
    return (exam / "review.html").read_text(encoding="utf-8")


def crops(exam):
    return json.loads((exam / "crops/index.json").read_text(encoding="utf-8"))["crops"]


def test_from_a_roster_to_the_expected_totals(exam, cli, tmp_path):
    hands = [
        fill_in(exam, 0)[0],
        fill_in(exam, 1, {"2": "-", "5": "12.05"}, style="tick")[0],
        fill_in(exam, SPARE, {STUDENT: "004219", "7": "99.99"}, style="fill", writes_digits=True)[0],
    ]
    first, *rest = (Image.open(scanned(hand, tmp_path / str(number))) for number, hand in enumerate(hands))
    first.save(tmp_path / "batch.pdf", save_all=True, append_images=[Image.new("L", (800, 1100), 245), *rest])
    output = cli("scan", exam, "*.pdf").output
    assert "4 pages: 3 read, 1 blank.\n0 cells to settle; 1 student missing.\nStill to mark by hand: 6 (3" in output
    assert "Nothing needs a look" not in review(exam)
    edit(exam, {(0, "6"): "2", (1, "6"): "0.5", (SPARE, "6"): "1"})
    cli("grade", exam)
    totals = [(row["student"], row["points"]) for row in rows(exam, "grades.csv")]
    assert totals == [("s004217", "8"), ("s004218", "4.5"), ("s004219", "6")]


def test_patterns_and_the_home_folder_are_expanded(tmp_path, monkeypatch):
    for name in ("p10.pdf", "p9.pdf", "p[9].pdf", "notes.txt"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))

    def names(pattern):
        return [path.name for path in named_files([type(tmp_path)(pattern)])]

    assert names("~/p[0-9]*.pdf") == ["p9.pdf", "p10.pdf"]
    assert names("p[9].pdf") == ["p[9].pdf"]
    assert names("~/notes.txt") == ["notes.txt"]
    with pytest.raises(qg.QuizgenError, match=r"\*\.png: no such file"):
        names("*.png")


def test_doubts_are_settled_on_the_review_page(exam, tmp_path, page, cli):
    hand, fields = fill_in(exam, 2, {"7": "0.37"}, {"1": "doubled", "2": "changed", "7": "written only"})
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.4 and no more")
    qg.scan(exam, [scanned(hand, tmp_path / "sheet"), tmp_path / "torn.pdf"])
    assert [name for name, cell in rows(exam)[2].items() if cell.startswith("?")] == ["1", "2", "7"]
    with pytest.raises(qg.QuizgenError, match="row 4, column 1: '\\?1' is still open"):
        qg.grade(exam)

    page.goto((exam / "review.html").as_uri())
    assert page.locator(".cell img").count() == 3
    assert "<b>Thảo · s004219" in page.inner_text("main")
    assert "Ann Absent" in page.inner_text("main")
    assert violations(page) == []
    single = page.get_by_label("Answer to 1")
    single.fill("AB")
    assert not single.evaluate("input => input.validity.valid")
    page.get_by_label("Answer to 7").fill("3/8,0")
    assert page.get_by_label("Answer to 7").evaluate("input => input.validity.valid")
    single.fill("-")
    single.press("Enter")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Take best reading: 0.37").click()
    page.reload()
    page.get_by_label("This is dealt with").check()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save decisions").click()
    saving.value.save_as(tmp_path / "decisions.json")

    assert "Settled 3 cells.\n0 cells to settle" in cli("scan", exam, "decisions.json").output
    assert [rows(exam)[2][name] for name in "127"] == ["-", fields["2"].answer.key, "0.37"]
    assert "Cells to settle" not in review(exam)
    assert "torn.pdf" not in review(exam)


def test_typed_corrections_survive_rescans_and_late_decisions(exam, tmp_path, cli):
    hand, _ = fill_in(exam, 2, accidents={"1": "doubled", "2": "changed"})
    first = scanned(hand, tmp_path / "first")
    cell = summary(exam, first).pending.rows[0].cells[0]
    edit(exam, {(2, "1"): "A", (2, "2"): "", (2, "5"): "7", (2, "6"): "2"})
    before = rows(exam)
    assert "0 cells to settle" in cli("scan", exam).output
    again = scanned(hand, tmp_path / "again")
    assert summary(exam, first, again).fates == Counter({"known from before": 1, "scanned twice": 1})

    def decide(answer, page_id=cell.page_id, status=0):
        decision = {"page_id": page_id, "column": "1", "answer": answer, "query": cell.query}
        (tmp_path / "d.json").write_text(json.dumps({"format": 1, "decisions": [decision]}))
        return cli("scan", exam, "d.json", status=status).output

    assert "Already settled" in decide("B")
    assert "give one letter" in decide("AB", status=1)
    assert "other scans" in decide("B", page_id="elsewhere", status=1)
    (tmp_path / "d.json").write_text("[1]")
    assert "not a file that review.html saved" in cli("scan", exam, "d.json", status=1).output
    assert rows(exam) == before


def test_a_second_sheet_that_disagrees_reopens_the_cell(exam, tmp_path):
    one, other = (scanned(fill_in(exam, 0, {"5": f"{value}.00"})[0], tmp_path / value) for value in "12")
    qg.scan(exam, one)
    edit(exam, {(0, "5"): "1"})  # as a spreadsheet saves it
    qg.scan(exam, other)
    assert rows(exam)[0]["5"] == "?1"
    assert "read as 1.00, and this one as 2.00" in review(exam)


def test_a_sheet_whose_marks_were_lost_is_not_graded_until_it_is_scanned_again(exam, tmp_path):
    hand, _ = fill_in(exam, 0, darkness=0.3)
    Image.fromarray(hand.paper > 0.6).save(tmp_path / "stark.png")
    qg.scan(exam, tmp_path / "stark.png")
    assert all(rows(exam)[0][name].startswith("?") for name in "123457")
    assert summary(exam, scanned(hand, tmp_path / "grey")).pending.cell_count == 0
    assert rows(exam)[0]["5"] == "-12.05"


def test_bad_pages_are_counted_and_do_not_stop_the_batch(exam, tmp_path):
    (tmp_path / "other").mkdir()
    scans = tmp_path / "scans"
    scans.mkdir()
    (scans / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (scans / "broken.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    (scans / "notes.txt").write_text("hello")
    Image.new("L", (3, 2)).save(scans / "tiny.png")
    Image.new("L", (4000, 1)).save(scans / "thin.png")
    other = build(tmp_path / "other", EXAM, seed=5)
    scanned(fill_in(other, 0, {STUDENT: "1"})[0], scans / "foreign")
    Image.fromarray(page_images(handout(other, 0), 150)[0]).save(scans / "foreign questions.png")
    scanned(fill_in(exam, 0)[0], scans / "z")
    assert summary(exam, scans).fates == Counter(unreadable=7, read=1)
    assert [bool(row["5"]) for row in rows(exam)] == [True, False, False, False, False]
    assert review(exam).count("another exam or build") == 2


@pytest.mark.parametrize(("marked", "doubt"), [("999999", "not on the roster"), ("-", "No ID is marked")])
def test_an_unknown_id_goes_to_review(exam, tmp_path, marked, doubt):
    qg.scan(exam, scanned(fill_in(exam, SPARE, {STUDENT: marked})[0], tmp_path / "sheet"))
    assert rows(exam)[SPARE][STUDENT] == "?1"
    assert doubt in review(exam)


def test_a_student_who_is_on_two_papers_is_named_at_once(exam, cli):
    edit(exam, {(0, "1"): "A", (SPARE, "1"): "B", (SPARE, STUDENT): "004217"})
    assert f"({rows(exam)[0]['version']} and {rows(exam)[SPARE]['version']})" in cli("scan", exam).output
    assert "Students on more than one paper" in review(exam)


def test_a_cleared_row_is_entered_again_and_a_title_row_stays(exam, tmp_path):
    sheet = scanned(fill_in(exam, 0)[0], tmp_path / "sheet")
    header, row, *rest = qg.scan(exam, sheet).read_text().splitlines()
    (exam / "responses.csv").write_text("\n".join(["Check Zoe again", header, *rest]))
    assert qg.scan(exam, sheet).read_text().splitlines() == ["Check Zoe again", header, *rest, row]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8-sig"])
def test_what_a_continental_excel_saved_survives_a_scan(exam, tmp_path, encoding):
    code = rows(exam)[1]["version"]
    typed = f"sep=;\nstudent;version;1;2;3;4;5;6;7;note\ns004218;{code};-;-;-;-;1,625;1,125;-;Wałęsa\n"
    (exam / "responses.csv").write_text(typed, encoding=encoding)
    saved = qg.scan(exam, scanned(fill_in(exam, 0)[0], tmp_path / "sheet")).read_bytes()
    assert saved.startswith("student,version".encode(encoding))
    assert f"s004218,{code},-,-,-,-,1.625,1.125,-,Wałęsa" in saved.decode(encoding)


def test_copies_of_a_long_unnamed_paper_are_joined_by_their_order_or_else_by_the_instructor(tmp_path):
    numbers = "".join(f'[[question]]\ntext = "N?"\nkind = "numeric"\nanswer = {n}\n' for n in range(11))
    exam = build(tmp_path, f"answer_sheet = true\nid_digits = 12\n{numbers}")
    ann, bob, cem = "000000000012", "987654321098", "555555555555"

    def sheet(student, page):
        hand, _ = fill_in(exam, 0, {STUDENT: student, "11": student[-2:]}, page=page)
        return scanned(hand, tmp_path / f"{student}-{page}")

    def table():
        return [(row[STUDENT], row["1"], row["11"]) for row in rows(exam)]

    qg.scan(exam, [sheet(ann, 0), sheet(ann, 1), sheet(bob, 0), sheet(bob, 1)])
    assert [gap.name for gap in summary(exam, sheet(cem, 0)).pending.gaps] == ["answer sheet 2"]
    assert summary(exam, sheet(cem, 1)).pending.rows[0].cells[0].guess == cem
    assert table()[2:] == [(cem, "0", "?page 2"), ("?1", "?page 1", "55")]
    edit(exam, {(3, STUDENT): cem})
    qg.scan(exam)
    assert table() == [(ann, "0", "12"), (bob, "0", "98"), (cem, "0", "55")]


@pytest.mark.parametrize(
    ("stack", "joined"),
    [
        ("a1 a2 b1 b2", "a2 b2"),
        ("b2 b1 a2 a1", "a2 b2"),
        ("a1 x1 a2 x2", "a2 x2"),
        ("a1 b1 a2 b2", ""),
        ("a1 b1 b2 a2", ""),
        ("a2 b1 b2 c1 c2", ""),
        ("a1 b1 b2 c1 c2 d1 d2", "c2 d2"),
        ("a1 x1 b2 b1", ""),
    ],
)
def test_a_page_without_an_id_is_joined_only_where_the_order_is_clear(stack, joined):
    """The letter is the student. All have the same paper, but for x."""
    pages = {name: Reading("", READ, code="X" if "x" in name else "S", page=int(name[1])) for name in stack.split()}
    found = owners(pages)
    assert all(page[0] == owner[0] for page, owner in found.items())
    assert sorted(found) == joined.split()


STAPLED = """
seed = 2
answer_sheet = true
id_digits = 4
large_print = ["s004218"]
question = [
    { text = "One?", kind = "single", options = ["p", "q"], answer = "q" },
    { text = "Why?", kind = "open", lines = 18 },
    { text = "How?", kind = "open", lines = 18 },
]
"""


def ruled_lines(file):
    """The long lines in a picture that are as far apart as those for writing on."""
    grey = np.array(Image.open(file), dtype=float)
    strip = grey[:, grey.shape[1] // 2 - 40 : grey.shape[1] // 2 + 40].mean(axis=1)
    dark = strip < np.median(strip) - 8
    return int((dark[1:] & ~dark[:-1]).sum())


def test_a_stapled_exam_is_accounted_for_page_by_page(tmp_path, cli):
    exam = build_for_roster(tmp_path, STAPLED)
    (tmp_path / "stack").mkdir()

    def question_page(index, page, name, **how):
        hand = Hand.over(handout(exam, index), page, np.random.default_rng(page))
        scanned(hand, tmp_path / "stack" / name, **how)

    question_page(0, 0, "1", faults=["streaks"])
    question_page(0, 1, "2", device="phone")
    scanned(fill_in(exam, 0)[0], tmp_path / "stack/3")
    question_page(SPARE, 0, "4", device="16-bit")
    scanned(fill_in(exam, SPARE, {STUDENT: "4219"})[0], tmp_path / "stack/5")
    output = cli("scan", exam, "stack").output
    assert "5 pages: 3 of questions, 2 read." in output
    assert "Missing pages: <b>Thảo · s004219 (question page 2)" in output
    found = [(crop["student"], crop["part"], crop["page"]) for crop in crops(exam)]
    assert found == [("s004217", "2", 1), ("s004219", "2", 1), ("s004217", "3", 2)]
    assert all(ruled_lines(exam / crop["file"]) >= 18 for crop in crops(exam))

    before = contents(exam / "record")
    qg.export(exam, "pdf")
    assert contents(exam / "record") == before


def test_a_large_print_sheet_is_read(tmp_path):
    exam = build(tmp_path, f"large_print = true\n{EXAM}")
    first, fields = fill_in(exam, 0, {STUDENT: "123456"}, writes_digits=True)
    second, more = fill_in(exam, 0, page=1, style="tick")
    assert fields["1"].lines[0].boxes()[0].width > 6.5
    qg.scan(exam, [scanned(first, tmp_path / "1"), scanned(second, tmp_path / "2")])
    keys = {name: field.answer.spelling() for name, field in (fields | more).items() if field.answer}
    assert rows(exam)[0].items() >= (keys | {STUDENT: "123456"}).items()


@pytest.mark.parametrize(("read", "offered"), [("0.80", "0.80"), ("19819", ""), ("-080", "")])
def test_a_correction_that_has_lost_its_decimal_point_is_not_offered(exam, read, offered):
    record = Record.open(exam)
    [chance] = [field for field in sheet_pages(record.exam.sheet, next(record.papers()))[0] if field.name == "7"]
    assert best_readings._if_possible(chance, read) == offered

import csv
import shutil
from collections import Counter
from io import BytesIO

import attrs
import cv2
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from simulated_scans import Hand, scanned
from support import QUICK_TYPE, page_texts

import quizgen as qg
from quizgen.exam.workers import Workers
from quizgen.grading.scan.batch import scan_files
from quizgen.model.answer_sheet import STUDENT, sheet_pages
from quizgen.model.record import Record

EXAM = f"""
seed = 31415926535
answer_sheet = true
id_digits = 6
question = [
    {{ type = "{QUICK_TYPE}" }},
    {{ text = "Some?", kind = "multiple", options = ["w", "x", "y", "z"], answer = ["w", "y"] }},
    {{ text = "Order?", kind = "ordering", answer = ["p", "q", "r"] }},
    {{ text = "Match?", kind = "matching", answer = {{ a = "1", b = "2" }}, options = ["3"] }},
    {{ text = "Number?", kind = "numeric", answer = -12.05 }},
    {{ text = "Why?", kind = "open", points = 2 }},
]
"""
ROSTER = "Student ID,Name\ns004217,Zoë Müller\ns004218,Łukasz O'Neil\ns004219,<b>Thảo\ns004220,Ann Absent\n"
SPARE = 4


def build(home, text, **arguments):
    (home / "exam.toml").write_text(text, encoding="utf-8")
    return qg.build(home / "exam.toml", formats="pdf", output=home / "exam", **arguments)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("scan")
    (home / "roster.csv").write_text(ROSTER, encoding="utf-8")
    return build(home, EXAM, roster=home / "roster.csv", spares=1)


@pytest.fixture
def exam(built, tmp_path):
    return shutil.copytree(built, tmp_path / "exam")


def fill_in(exam, index, responses=(), accidents=(), page=0, seed=0):
    """A hand that has marked the key on one paper's sheet, apart from `responses`; and the sheet's fields."""
    record = Record.open(exam)
    paper = list(record.papers())[index]
    pages = sheet_pages(record.exam.sheet, paper)
    hand = Hand.over(
        next(exam.glob(f"handout/*{paper.code}.pdf")), page - len(pages), np.random.default_rng([seed, index])
    )
    for field in pages[page]:
        response = dict(responses).get(field.name) or field.answer.spelling()
        hand.enter(field, response, dict(accidents).get(field.name, ""))
    return hand, {field.name: field for field in pages[page]}


def photo(hand, path):
    path.write_bytes(scanned(hand.paper, hand.rng))
    return path


def rows(exam, name="responses.csv"):
    return list(csv.DictReader((exam / name).read_text(encoding="utf-8").splitlines()))


def edit(exam, changes):
    table = rows(exam)
    for (row, column), cell in changes.items():
        table[row][column] = cell
    with (exam / "responses.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), delimiter=",")
        writer.writeheader()
        writer.writerows(table)


def fates(exam, *files):
    return scan_files(exam, files, Workers(1)).fates


def test_from_a_roster_to_the_expected_totals(exam, cli, tmp_path):
    hands = [
        fill_in(exam, 0)[0],
        fill_in(exam, 1, {"2": "-", "5": "12.05"})[0],
        fill_in(exam, SPARE, {STUDENT: "004219", "1a": "999.9"})[0],
    ]
    first, *rest = (Image.open(BytesIO(scanned(hand.paper, hand.rng))) for hand in hands)
    first.save(tmp_path / "batch.pdf", save_all=True, append_images=[Image.new("L", (800, 1100), 245), *rest])
    assert "4 pages: 3 read, 1 blank.\n0 cells to settle; 1 student missing." in cli("scan", exam, "batch.pdf").output
    assert "row 2, column 6: this part is marked by hand" in cli("grade", exam, status=1).output
    edit(exam, {(0, "6"): "2", (1, "6"): "0.5", (SPARE, "6"): "1"})
    cli("grade", exam)
    totals = [(row["student"], row["points"]) for row in rows(exam, "grades.csv")]
    assert totals == [("s004217", "8"), ("s004218", "4.5"), ("s004219", "6")]


def test_doubtful_marks_go_to_review_and_corrections_survive_rescans(exam, tmp_path, page):
    hand, fields = fill_in(exam, 2, {"3": "-"}, {"1b": "doubled", "2": "changed"})
    hand.mark(fields["1a"].lines[0].boxes()[9], strength=0.3, blur=2)  # erased
    hand.mark(fields["3"].lines[0].boxes()[0], strength=0.35)  # faint
    first = photo(hand, tmp_path / "first.jpg")
    qg.scan(exam, first)
    assert [name for name, cell in rows(exam)[2].items() if cell.startswith("?")] == ["1a", "1b", "2", "3"]
    with pytest.raises(qg.QuizgenError, match="row 4, column 1a: '\\?1' is still open"):
        qg.grade(exam)
    page.goto((exam / "review.html").as_uri())
    assert page.locator("img").count() == 4
    assert "Row 4, column 1b: replace ?2" in page.inner_text("main")
    assert "Ann Absent" in page.inner_text("main")
    assert Axe().run(page).response["violations"] == []

    edit(exam, {(2, "1a"): "1.5", (2, "1b"): "", (2, "5"): "7", (2, "6"): "2"})
    before = rows(exam)
    assert fates(exam, first, photo(hand, tmp_path / "again.jpg")) == Counter(
        {"known from before": 1, "scanned twice": 1}
    )
    assert rows(exam) == before


def test_a_second_sheet_that_disagrees_reopens_the_cell(exam, tmp_path):
    one, other = (photo(fill_in(exam, 0, {"5": value})[0], tmp_path / f"{value}.jpg") for value in ("1.00", "2.00"))
    qg.scan(exam, one)
    edit(exam, {(0, "5"): "1"})  # as a spreadsheet saves it
    qg.scan(exam, other)
    assert rows(exam)[0]["5"] == "?1"
    assert "read as 1.00, and this one as 2.00" in (exam / "review.html").read_text(encoding="utf-8")


def test_bad_pages_are_counted_and_do_not_stop_the_batch(exam, tmp_path):
    (tmp_path / "other").mkdir()
    scans = tmp_path / "scans"
    scans.mkdir()
    (scans / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (scans / "notes.txt").write_text("hello")
    Image.new("L", (3, 2)).save(scans / "tiny.png")
    photo(fill_in(build(tmp_path / "other", EXAM, seed=5), 0, {STUDENT: "1"})[0], scans / "foreign.jpg")
    torn, covered = fill_in(exam, 1)[0], fill_in(exam, 2)[0]
    torn.paper[1500:], covered.paper[150:300, 1550:1750] = 1, 1
    photo(torn, scans / "torn.jpg"), photo(covered, scans / "no-code.jpg"), photo(fill_in(exam, 0)[0], scans / "z.jpg")
    assert fates(exam, scans) == Counter(unreadable=6, read=1)
    assert [bool(row["5"]) for row in rows(exam)] == [True, False, False, False, False]
    assert "another exam or build" in (exam / "review.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("marked", "doubt"), [("999999", "not on the roster"), ("-", "No ID is marked")])
def test_an_unknown_id_goes_to_review(exam, tmp_path, marked, doubt):
    qg.scan(exam, photo(fill_in(exam, SPARE, {STUDENT: marked})[0], tmp_path / "sheet.jpg"))
    assert rows(exam)[SPARE][STUDENT] == "?1"
    assert doubt in (exam / "review.html").read_text(encoding="utf-8")


def test_marks_that_do_not_follow_the_instructions_are_not_guessed_at(exam, tmp_path):
    hand, fields = fill_in(exam, 0, dict.fromkeys(["1b", "2", "3", "5"], "-"))
    hand = attrs.evolve(hand, style="cross", darkness=0.85, thickness=0.4)
    box = fields["1b"].lines[0].boxes()[1]
    turn = np.linspace(0, 2 * np.pi, 40)
    hand.stroke([2.75 * np.column_stack([np.cos(turn), np.sin(turn)])], box.x + 2, box.y + 2)
    hand.enter(fields["2"], "A")
    attrs.evolve(hand, style="fill").enter(fields["2"], "B")
    hand.enter(fields["3"], "AAB")
    hand.mark(fields["5"].lines[1].boxes()[4])  # tens, but no units
    qg.scan(exam, photo(hand, tmp_path / "sheet.jpg"))
    assert [name for name, cell in rows(exam)[0].items() if cell.startswith("?")] == ["1b", "2", "3", "5"]


@pytest.mark.parametrize("spoil", ["black and white", "sideways", "bent", "corner torn off"])
def test_other_scanners_and_mishaps(exam, tmp_path, spoil):
    hand, fields = fill_in(exam, 0)
    paper = cv2.resize(hand.paper, None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)
    if spoil == "bent":
        x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in paper.shape[::-1]))
        paper = cv2.remap(paper, x + 8 * np.sin(y / 700), y + 6 * np.sin(x / 500), cv2.INTER_LINEAR, borderValue=1)
    if spoil == "corner torn off":
        paper[1800:, :400] = 1
    paper = {"black and white": paper > 0.7, "sideways": np.rot90(paper)}.get(spoil, paper)
    Image.fromarray(np.uint8(255 * paper)).save(tmp_path / "sheet.tif")
    qg.scan(exam, tmp_path / "sheet.tif")
    assert {name: rows(exam)[0][name] for name in fields} == {name: f.answer.spelling() for name, f in fields.items()}


def test_copies_of_a_long_unnamed_paper_are_joined_by_their_ids(tmp_path):
    numbers = "".join(f'[[question]]\ntext = "N?"\nkind = "numeric"\nanswer = {n}\n' for n in range(10))
    exam = build(tmp_path, f"answer_sheet = true\nid_digits = 12\n{numbers}")
    texts = page_texts(next(exam.glob("handout/*.pdf")))
    assert [number % 2 for number, text in enumerate(texts) if "Answer sheet" in text] == [0, 1]
    ann, bob = "000000000012", "987654321098"

    def sheet(student, page):
        return photo(fill_in(exam, 0, {STUDENT: student}, page=page)[0], tmp_path / f"{student}-{page}.jpg")

    qg.scan(exam, [sheet(ann, 1), sheet(bob, 0), sheet(ann, 0)])
    assert [(row[STUDENT], row["1"], row["10"]) for row in rows(exam)] == [(ann, "0", "9"), (bob, "0", "?page 2")]
    qg.scan(exam, sheet(bob, 1))
    assert [row["points"] for row in rows(qg.grade(exam).parent, "grades.csv")] == ["10", "10"]


@pytest.mark.parametrize("habit", ["circles the box", "circles the letter", "strikes out", "writes beside"])
def test_one_odd_mark_among_proper_ones_goes_to_review(exam, tmp_path, habit):
    hand, fields = fill_in(exam, 0, dict.fromkeys(["1a", "1b", "2", "3", "4", "5"], "-"))
    hand = attrs.evolve(hand, style="cross", darkness=0.85, thickness=0.4)
    for name, field in fields.items():
        hand.enter(field, "A" if name == "2" else field.answer.spelling())
    box, turn = fields["2"].lines[0].boxes()[2], np.linspace(0, 2 * np.pi, 40)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    zigzag = np.column_stack([np.resize([-2, 2], 6), np.linspace(-2, 2, 6)])
    if habit == "strikes out":
        hand.mark(box)
    path, right, down = {
        "circles the box": (2.75 * circle, 2, 2),
        "circles the letter": (1.9 * circle, 2, -1.8),
        "strikes out": (zigzag, 2, 2),
        "writes beside": (zigzag, 30, 1),
    }[habit]
    hand.stroke([path], box.x + right, box.y + down)
    qg.scan(exam, photo(hand, tmp_path / "sheet.jpg"))
    assert [name for name, cell in rows(exam)[0].items() if cell.startswith("?")] == ["2"]


def test_a_cleared_row_is_entered_again_and_a_title_row_stays(exam, tmp_path):
    sheet = photo(fill_in(exam, 0)[0], tmp_path / "sheet.jpg")
    header, row, *rest = qg.scan(exam, sheet).read_text().splitlines()
    (exam / "responses.csv").write_text("\n".join(["Check Zoe again", header, *rest]))
    assert qg.scan(exam, sheet).read_text().splitlines() == ["Check Zoe again", header, *rest, row]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8-sig"])
def test_what_a_continental_excel_saved_survives_a_scan(exam, tmp_path, encoding):
    code = rows(exam)[1]["version"]
    typed = f"sep=;\nstudent;version;1a;1b;2;3;4;5;6;note\ns004218;{code};-;-;-;-;-;1,625;1,125;Wałęsa\n"
    (exam / "responses.csv").write_text(typed, encoding=encoding)
    saved = qg.scan(exam, photo(fill_in(exam, 0)[0], tmp_path / "sheet.jpg")).read_bytes()
    assert saved.startswith("student,version".encode(encoding))
    assert f"s004218,{code},-,-,-,-,-,1.625,1.125,Wałęsa" in saved.decode(encoding)

"""Small exams with answer sheets, and simulated students to sit them."""

import csv

import attrs
import numpy as np
from simulated_hands import Hand
from simulated_scans import scan_to

import quizgen as qg
from quizgen.exam.workers import Workers
from quizgen.grading.scan.batch import scan_files
from quizgen.grading.scan.pages import read_page
from quizgen.model.answer_sheet import sheet_pages
from quizgen.model.record import Record

EXAM = """
seed = 31415926535
answer_sheet = true
id_digits = 6
question = [
    { text = "One?", kind = "single", options = ["p", "q", "r", "s"], answer = "q" },
    { text = "Some?", kind = "multiple", options = ["w", "x", "y", "z"], answer = ["w", "y"] },
    { text = "Order?", kind = "ordering", answer = ["p", "q", "r"] },
    { text = "Match?", kind = "matching", answer = { a = "1", b = "2" }, options = ["3"] },
    { text = "Number?", kind = "numeric", answer = -12.05 },
    { text = "Why?", kind = "open", points = 2 },
    { text = "Chance?", kind = "numeric", answer = 0.75 },
]
"""
ROSTER = "Student ID,Name\ns004217,Zoë Müller\ns004218,Łukasz O'Neil\ns004219,<b>Thảo\ns004220,Ann Absent\n"
SPARE = 4
CLOSED = ("1", "2", "3", "4", "5", "7")


def build(home, text=EXAM, **arguments):
    (home / "exam.toml").write_text(text, encoding="utf-8")
    return qg.build(home / "exam.toml", formats="pdf", output=home / "exam", jobs=1, **arguments)


def build_for_roster(home, text=EXAM):
    (home / "roster.csv").write_text(ROSTER, encoding="utf-8")
    return build(home, text, roster=home / "roster.csv", spares=1)


def handout(exam, index):
    return next(exam.glob(f"handout/*{Record.open(exam).index.papers[index].code}.pdf"))


def fill_in(exam, index, responses=(), accidents=(), page=0, seed=0, **habits):
    """A hand that has marked the key on one paper's sheet, apart from `responses`; and the sheet's fields."""
    record = Record.open(exam)
    pages = sheet_pages(record.exam.sheet, record.paper(record.index.papers[index]))
    hand = Hand.over(handout(exam, index), page - len(pages), np.random.default_rng([seed, index]))
    usual = {"style": "cross", "darkness": 0.85, "thickness": 0.4, "writes_digits": False}
    hand = attrs.evolve(hand, **usual | habits)
    for field in pages[page]:
        response = dict(responses).get(field.name) or field.answer.spelling()
        hand.enter(field, response, dict(accidents).get(field.name, ""))
    return hand, {field.name: field for field in pages[page]}


def scanned(hand, stem, device="grey", faults=()):
    return scan_to(stem, hand.paper, hand.rng, device, faults, dpi=200)


def cells_on(exam, file):
    reading, _ = read_page(exam, "page", file, 0)
    assert reading.cells, reading.problem
    return reading.cells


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


def summary(exam, *files):
    return scan_files(exam, files, Workers(1))

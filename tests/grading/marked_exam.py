"""A small exam whose first number, and so its slips, differ between papers."""

import csv

import quizgen as qg
from quizgen.model.record import Record

TYPE = """
import quizgen as qg


@qg.question_type(
    "own.square", title="A square", stem="Its side is {{ side }}.", style="calculation", text_only=True
)
def square(draw):
    side = int(draw.rng.integers(5, 90))
    slips = {f"Doubles {side}, and does not square it.": 2 * side, f"Gives the perimeter, 4 times {side}.": 4 * side}
    part = qg.numeric("What is its area?", side**2, decimals=0, slips=slips, explain="Square it.", points=2)
    return qg.Draft([part], given={"side": side})


@square.verifier
def by_multiplying(shown):
    return qg.Computed(shown["side"] * shown["side"])
"""
EXAM = """
title = "Midterm"
seed = 1234567890123
type_folders = ["types"]
shuffle_options = false
question = [
    { type = "own.square" },
    { text = "Some?", kind = "multiple", options = ["w", "x", "y"], answer = ["w", "y"] },
    { text = "Number?", kind = "numeric", answer = 0.75 },
    { text = "Why?", kind = "open", points = 3 },
    { text = "How?", kind = "open", points = 3 },
]
"""
NAMES = {"0101": "Ann Lee", "0102": "Bo_b Ng", "0103": "Zoë Roy"}
RUBRIC = """
[[rubric]]
question = "4"
item = [
    { code = "def", points = 2, comment = 'Defines the margin $1/\\|w\\|$.' },
    { code = "ex", points = 1, comment = "Gives an example." },
    { code = "sign", points = -0.5, comment = "The sign is wrong." },
]
"""


def build(home):
    (home / "types").mkdir()
    (home / "types/square.py").write_text(TYPE)
    (home / "exam.toml").write_text(EXAM)
    rows = "".join(f"{who},{name},s{who}@x.org\n" for who, name in NAMES.items())
    (home / "roster.csv").write_text(f"Student ID,Name,Email\n{rows}", encoding="utf-8")
    return qg.build(home / "exam.toml", roster=home / "roster.csv", spares=1, formats="json", output=home / "exam")


def papers(exam):
    """By student ID; the spare paper's is empty."""
    return {paper.seat.student_id: paper for paper in Record.open(exam).papers()}


def respond(exam, changes=None, name="responses.csv", students=NAMES):
    """Full marks for all, except for the `changes` by student and heading."""
    changes = changes or {}
    rows = []
    for who in students:
        paper = papers(exam)[who]
        right = {"1": paper.questions[0].key[0], "2": "AC", "3": "0.75", "4": "3", "5": "3"}
        rows.append({"student": who, "version": paper.code} | right | changes.get(who, {}))
    with (exam / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({heading: None for row in rows for heading in row}))
        writer.writeheader()
        writer.writerows(rows)
    return exam / name


def rule(exam, text):
    (exam / "grading.toml").write_text(text, encoding="utf-8")


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def graded(exam, heading):
    """One column of grades.csv, after grading."""
    return [row[heading] for row in table(qg.grade(exam))]

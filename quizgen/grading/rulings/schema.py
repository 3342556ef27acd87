"""What grading.toml may hold, and the commented copy that the first `grade` writes."""

from typing import Annotated, Literal

from pydantic import Field

from quizgen.exam.file.tables import ShortText, Table, Text, Texts

NAME = "grading.toml"
FORMAT = 1
TEMPLATE = """\
# Rulings for `quizgen grade`. Edit this file and grade again; history.csv lists every mark that changes.
# Questions are numbered as in analysis.html. Beside a `version` or a `student`, they are as printed on that paper.

format = 1
# allow = ["004217"]      # students who sat another student's paper, or are not on the roster; keep it above the tables

# [[void]]                # takes a question or a part out of everyone's total
# question = "2b"
# version = "K3F9-2QXM"   # only on this paper, where it then earns full points
# wording = "very small"  # or only on the papers that ask it in these words
# full_points = true      # or everyone earns its points, and it stays in the total

# [[accept]]              # a further right answer
# question = "3"
# answer = "C"            # where the letters differ between papers, the option's text
# version = "K3F9-2QXM"   # only on this paper
# points = 0.5            # only this many points for it

# [[slip]]                # part marks for everyone who made one slip, whatever number it gave on their paper
# question = "4a"
# name = "forgets the square"   # some words of its reason, or the name that analysis.html gives
# points = 0.5
# comment = "The method is right."

# [[adjust]]              # one student's points for one part
# student = "004217"
# question = "2b"
# points = 1.5
# reason = "Appeal: the working is right."   # for history.csv; the student sees only a `comment`

# [[rubric]]              # for an open part; in the response file, type the codes that apply, as in "def ex"
# question = "5"
# start = 0               # or the part's points, with items below zero
# item = [
#     { code = "def", points = 1, comment = "Defines overfitting." },
#     { code = "ex", points = 1, comment = "Gives an example." },
# ]

# [grade]                 # a grade that is a number: out of 20, or from 1 to 6
# worst = 1
# best = 6
# through = [[60, 4]]     # 60% gives a 4
# step = 0.25
# rounding = "nearest"    # or "up" or "down"
# gradebook = "grade"     # upload this in place of the points

# [scale]                 # or else the lowest percentage for each grade
# "A+" = 95               # a name with a sign or a point needs quotes
# A = 85
# B = 70
# C = 50
# F = 0
"""


class Void(Table):
    question: ShortText
    version: ShortText = ""
    wording: ShortText = ""
    full_points: bool = False


class Accept(Table):
    question: ShortText
    version: ShortText = ""
    answer: ShortText
    points: float | None = None
    comment: Text = ""


class Slip(Table):
    question: ShortText
    name: Annotated[Texts, Field(min_length=1)]
    points: float
    comment: Text = ""


class Adjust(Table):
    student: ShortText
    question: ShortText
    points: float
    reason: Text
    comment: Text = ""


class Item(Table):
    code: ShortText
    points: float
    comment: Text


class Rubric(Table):
    question: ShortText
    start: float = 0
    item: Annotated[list[Item], Field(min_length=1)]


class Grade(Table):
    worst: float = 0
    best: float = 100
    through: list[Annotated[list[float], Field(min_length=2, max_length=2)]] = []
    step: Annotated[float, Field(ge=0.001)] = 0.01
    rounding: Literal["nearest", "up", "down"] = "nearest"
    gradebook: Literal["points", "grade"] = "points"


class File(Table):
    format: int = FORMAT
    allow: Texts = []
    void: list[Void] = []
    accept: list[Accept] = []
    slip: list[Slip] = []
    adjust: list[Adjust] = []
    rubric: list[Rubric] = []
    grade: Grade | None = None
    scale: dict[str, Annotated[float, Field(ge=0, le=100)]] = {}

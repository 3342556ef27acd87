"""Small exams made by hand, and ways to look inside what the writers produce."""

from pathlib import Path

import pypdfium2
import pytest

from quizgen.model.answers import Choice, Criterion, Matching, Multiple, Numeric, Open, Option, Ordering, Slip, Table
from quizgen.model.exam import Exam, Paper, Seat, Sheet, Slot
from quizgen.model.figure import Figure, Panel, View
from quizgen.model.marks import Lines, Points
from quizgen.model.question import Part, Question

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
QUICK_TYPE = "pca.explained-variance"

OPTIONS = tuple(Option(text, f"Reason about {text}.") for text in ("$k < 3$", "slack", "margin & width", "bias"))
EVERY_KIND = Question(
    "test.every-kind",
    "Every kind",
    r"A stem with $\frac{1}{2}\|\mathbf{w}\|^2$.",
    (
        Part("Single?", Choice(OPTIONS, "B")),
        Part("Multiple?", Multiple(OPTIONS, "AC"), 2),
        Part("Order?", Ordering(OPTIONS[:3], "CAB", ("first", "last"))),
        Part("Match?", Matching(OPTIONS, "DA", ("one", "$x_2$"))),
        Part("Number?", Numeric(0.75, 0.01, 2, (Slip(1.5, "Forgets to halve."),), "b"), 1, "Half of $1.5$."),
    ),
    solution="The worked reasoning.",
)

_CELLS = [Numeric(0.5, 0.01, 2, (Slip(-0.5, "Reverses it."),)), Numeric(-1.5, 0.01, 2, follows="a1 * (-3)")]
_PAD = Panel(View((0, 1), (0, 1)), [Points([(0.2, 0.3)]), Lines([[(0, 1), (1, 0)]], legend="the line", reveal=True)])
_RUBRIC = Criterion("a", 1, "Names the idea."), Criterion("b", 1, "Applies it.")
# A table, a number that follows from it, a choice with its reason, and a sketch.
CHAIN = Question(
    "test.chain",
    "A chain",
    "A stem.",
    (
        Part("Weights?", Table(tuple(_CELLS), 2, ("start",), ("$w_1$", "slack & <b>")), 2),
        Part("Offset?", Numeric(2.5, 0.01, 2, follows="1 - 3 * a1 - 2 * a2")),
        Part("Which?", Choice(OPTIONS, "B"), explanation="Because of the slack."),
        Part("Why?", Open(3, rubric=_RUBRIC, about="c"), 2, basis="marker"),
        Part("Draw it.", Open(0, Figure([_PAD], "One point."), _RUBRIC), 2, "It falls.", "marker"),
    ),
)


def exam_of(*questions, seat=None, **sheet):
    exam = Exam(1, tuple(Slot(str(index), q.type) for index, q in enumerate(questions)), Sheet(**sheet))
    return exam, Paper(seat or Seat(1), "TEST-CODE", questions, tuple(range(len(questions))))


def shared(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"shared/{name} is not beside the project")
    return path


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".quizgen-lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def page_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def page_images(pdf, dpi=50):
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.render(scale=dpi / 72, grayscale=True).to_numpy().squeeze().copy() for page in document]

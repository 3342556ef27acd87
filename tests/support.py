"""Small exams made by hand, and ways to look inside what the writers produce."""

from pathlib import Path

import pypdfium2
import pytest

from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Option, Ordering, Slip
from quizgen.model.exam import Exam, Paper, Seat, Sheet, Slot
from quizgen.model.question import Part, Question

ROOT = Path(__file__).parent.parent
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


def exam_of(*questions, seat=None, **sheet):
    exam = Exam(1, tuple(Slot(str(index), q.type) for index, q in enumerate(questions)), Sheet(**sheet))
    return exam, Paper(seat or Seat(1), "TEST-CODE", questions, tuple(range(len(questions))))


def shared(name):
    path = ROOT.parent / "shared" / name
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

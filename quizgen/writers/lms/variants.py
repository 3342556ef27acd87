"""A question as the platforms get it, with its figures drawn once for all of them."""

import attrs

from quizgen.model.exam import Exam, Paper
from quizgen.model.figure import Figure
from quizgen.model.question import Question
from quizgen.model.serial import digest
from quizgen.render import markdown
from quizgen.render.alt_text import describe_figure
from quizgen.render.panels import draw_figure
from quizgen.render.to_png import DPI, to_png

_SCREEN_DPI, _ENLARGED = 96, 1.1


@attrs.frozen
class Png:
    """`width` is in CSS pixels, and a little over the size at which the figure was verified."""

    data: bytes
    alt: str
    width: int


@attrs.frozen
class Variant:
    """`name` tells it from the others in its pool. `solved` is missing if the solution adds no marks."""

    question: Question
    name: str
    figure: Png | None = None
    solved: Png | None = None

    @property
    def ident(self) -> str:
        """Starts with a letter and follows from the content, so another exam's import never overwrites it."""
        return f"q{digest(self.name, self.question).hex()[:20]}"


def variants_of(exam: Exam, paper: Paper, first: bool) -> dict[int, Variant]:
    """By exam entry. A question that is the same for all comes from the first paper alone."""
    return {
        index: variant_of(question, paper.code)
        for index, question in zip(paper.slots, paper.questions, strict=True)
        if first or not (exam.slots[index].fixed or exam.slots[index].same_for_all)
    }


def variant_of(question: Question, name: str) -> Variant:
    figure, text = question.figure, attrs.evolve(question, figure=None)
    if figure is None:
        return Variant(text, name)
    noted = [panel for panel in figure.panels if panel.note]
    revealing = any(mark.reveal for panel in figure.panels for mark in panel.marks)
    if revealing or not all(panel.label for panel in noted):
        return Variant(text, name, _png(figure.unsolved()), _png(figure))
    # Notes on panels are not worth a second picture.
    notes = "; ".join(f"**{markdown.escape(panel.label)}**: {markdown.of_label(panel.note)}" for panel in noted)
    return Variant(attrs.evolve(text, solution=f"{notes}\n\n{text.solution}".strip()), name, _png(figure.unsolved()))


def _png(figure: Figure) -> Png:
    data = to_png(draw_figure(figure))
    pixels = int.from_bytes(data[16:20])  # the width, in the PNG header
    return Png(data, describe_figure(figure), round(pixels * _SCREEN_DPI / DPI * _ENLARGED))

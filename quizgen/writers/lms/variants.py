"""A question as the platforms get it, with its figures drawn once for all of them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import attrs

from quizgen.model.answers import Open
from quizgen.model.exam import Exam, Paper
from quizgen.model.figure_labels import FigureLabels
from quizgen.model.question import Question
from quizgen.model.serial import digest
from quizgen.render import markdown

if TYPE_CHECKING:
    from quizgen.writers.lms.pictures import FigurePngs


@attrs.frozen
class Variant:
    """`name` tells it from the others in its pool. `solved` is missing if the solution adds no marks.
    A question has one sketch at most.

    For a variant from the record, `name` is its paper's code and `number` its place on that paper.
    """

    question: Question
    name: str
    number: int = 0
    figure: "FigurePngs | None" = None
    solved: "FigurePngs | None" = None
    sketch: "FigurePngs | None" = None
    solved_sketch: "FigurePngs | None" = None

    @property
    def ident(self) -> str:
        """Starts with a letter and follows from the content, so another exam's import never overwrites it."""
        return f"q{digest(self.name, self.question).hex()[:20]}"


def variants_of(exam: Exam, paper: Paper, first: bool, formats: Sequence[str]) -> dict[int, Variant]:
    """By exam entry, for the pooled `formats`. A question that is the same for all comes from the first paper alone."""
    labels = exam.in_language(paper.seat.language).sheet.labels
    in_pieces = any(name != "json" for name in formats)
    variants = {}
    for number, (index, question) in enumerate(zip(paper.slots, paper.questions, strict=True), start=1):
        slot = exam.slots[index]
        if first or not slot.is_same_for_all:
            variants[index] = variant_of(
                question, labels, paper.code, number, in_pieces=in_pieces, whole="json" in formats
            )
    return variants


def variant_of(
    question: Question, words: FigureLabels, name: str, number: int = 0, *, in_pieces: bool = True, whole: bool = False
) -> Variant:
    from quizgen.writers.lms.pictures import pngs_of  # slow to load, and paper needs none

    figure = question.figure
    variant = Variant(attrs.evolve(question, figure=None), name, number)
    draw = partial(pngs_of, words=words, in_pieces=in_pieces, whole=whole)
    for part in question.parts:
        if isinstance(part.answer, Open) and (sketch := part.answer.sketch):
            variant = attrs.evolve(variant, sketch=draw(sketch.unsolved()), solved_sketch=draw(sketch))
    if figure is None:
        return variant
    variant = attrs.evolve(variant, figure=draw(figure.unsolved()))
    noted = [panel for panel in figure.panels if panel.note]
    revealing = any(mark.reveal for panel in figure.panels for mark in panel.marks)
    if revealing or not all(panel.label for panel in noted):
        return attrs.evolve(variant, solved=draw(figure, asked=variant.figure))
    # Notes on panels are not worth a second picture.
    notes = "; ".join(f"**{markdown.escape(panel.label)}**: {markdown.of_label(panel.note)}" for panel in noted)
    solution = f"{notes}\n\n{question.solution}".strip()
    return attrs.evolve(variant, question=attrs.evolve(variant.question, solution=solution))

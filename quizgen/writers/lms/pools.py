"""Each exam entry's variants, with their figures drawn once for all platforms."""

import attrs

from quizgen.model.figure import Figure
from quizgen.model.question import Question
from quizgen.model.record import Record
from quizgen.model.serial import digest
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
    figure: Png | None
    solved: Png | None

    @property
    def ident(self) -> str:
        """Starts with a letter and follows from the content, so another exam's import never overwrites it."""
        return f"q{digest(self.name, self.question).hex()[:20]}"


@attrs.frozen
class Pool:
    name: str
    variants: tuple[Variant, ...]


def questions_by_entry(record: Record) -> list[tuple[str, dict[str, Question]]]:
    """Each entry's name and its questions by version code. One that is the same for all appears once."""
    slots = record.exam.slots
    entries: list[dict[str, Question]] = [{} for _ in slots]
    for paper in record.papers():
        for index, question in zip(paper.slots, paper.questions, strict=True):
            if not (entries[index] and (slots[index].fixed or slots[index].same_for_all)):
                entries[index][paper.code] = question
    digits = max(2, len(str(len(slots))))
    return [(f"{index + 1:0{digits}} {slot.type}", entries[index]) for index, slot in enumerate(slots)]


def variant_of(question: Question, name: str) -> Variant:
    if question.figure is None:
        return Variant(question, name, None, None)
    unsolved = question.figure.unsolved()
    return Variant(question, name, _png(unsolved), _png(question.figure) if unsolved != question.figure else None)


def _png(figure: Figure) -> Png:
    data = to_png(draw_figure(figure))
    pixels = int.from_bytes(data[16:20])  # the width, in the PNG header
    return Png(data, describe_figure(figure), round(pixels * _SCREEN_DPI / DPI * _ENLARGED))

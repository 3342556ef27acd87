"""The parts that an entry can add for a person to mark: a sketch, and a reason in words."""

from collections.abc import Sequence
from string import ascii_lowercase

import attrs

from quizgen.engine.legibility import check_figure
from quizgen.engine.messages import Messages
from quizgen.engine.parts import Ask
from quizgen.engine.wording import names_used
from quizgen.model.answers import Criterion, Lettered, Open
from quizgen.model.figure import Figure, Panel
from quizgen.model.question import Part

MINUTES = 2.0  # for each of them
_LINES = 3
_TEXT = Messages(
    "justify",
    ask="Give the reason for your answer to ({{ letter }}), in a sentence or two. Refer to the figure or the numbers.",
    model="The model answer is the explanation of ({{ letter }}).",
    principle="Gives the model answer’s reason, or another valid one. Restating the answer is not enough.",
    applied="Points to what shows it in this question’s own figure or numbers.",
)


@attrs.frozen
class Sketch:
    """A drawing that the student adds to `panel`, whose revealed marks are the model answer.

    `text` is a group of messages: `ask`, `alt`, `explain`, and `rubric`, whose items are worth a point each.
    """

    text: Messages
    panel: Panel
    values: dict[str, object] = attrs.field(factory=dict)


def sketch_part(sketch: Sketch) -> Part:
    text = sketch.text
    figure = Figure([attrs.evolve(sketch.panel, label="", note="")], text.alt)
    check_figure(figure)
    if not any(mark.reveal for mark in sketch.panel.marks):
        raise ValueError("a sketch needs marks with reveal=True, which are its model answer")
    rubric = _rubric([text.rubric[name](**sketch.values) for name in text.rubric])
    answer = Open(0, figure, rubric)
    # A prompt has to print all the values that it is given, and most of these are for the model answer.
    asked = {name: value for name, value in sketch.values.items() if name in names_used(text.ask.template)}
    return Part(text.ask(**asked), answer, len(rubric), text.explain(**sketch.values), "marker")


def justify_part(asks: Sequence[Ask]) -> Part:
    """It is about the first choice that the data decide, and otherwise about the first part."""
    choices = [index for index, ask in enumerate(asks) if isinstance(ask.answer, Lettered) and not ask.theory]
    letter = ascii_lowercase[min(choices, default=0)]
    rubric = _rubric([_TEXT.principle, _TEXT.applied])
    answer = Open(_LINES, rubric=rubric, about=letter)
    return Part(_TEXT.ask(letter=letter), answer, len(rubric), _TEXT.model(letter=letter), "marker")


def _rubric(comments: Sequence[str]) -> tuple[Criterion, ...]:
    return tuple(Criterion(code, 1.0, comment) for code, comment in zip(ascii_lowercase, comments, strict=False))

"""Reach every text of a question, knowing which of them a student gets before answering."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import attrs

from quizgen.model.answers import Answer, Lettered, Matching, Numeric, Open, Ordering, Table
from quizgen.model.figure import Figure, Panel, Sweep
from quizgen.model.marks import Cells, Mark
from quizgen.model.question import Part, Question

Change = Callable[[str], str]
T = TypeVar("T")


@attrs.frozen
class Rewriter:
    """Passes each text of the handout through `asking`, and each text of the solution through `explaining`.

    The symbol before an answer box is TeX without dollar signs, and goes through `symbol` if there is one.
    Axes and numeric answers take the `decimal_mark`, if there is one.
    """

    asking: Change
    explaining: Change
    symbol: Change | None = None
    decimal_mark: str = ""
    # By identity. Panels that share a mark go on sharing it, and it is painted once.
    _marks: dict[int, tuple[Mark, Mark]] = attrs.field(factory=dict, init=False)

    def question(self, question: Question) -> Question:
        return attrs.evolve(
            question,
            title=self.explaining(question.title),
            stem=self.asking(question.stem),
            figure=question.figure and self.figure(question.figure),
            parts=tuple(map(self.part, question.parts)),
            solution=self.explaining(question.solution),
            hint=self.explaining(question.hint),
        )

    def part(self, part: Part) -> Part:
        prompt = self.asking(part.prompt)
        answer = self._answer(part.answer)
        return attrs.evolve(part, prompt=prompt, answer=answer, explanation=self.explaining(part.explanation))

    def figure(self, figure: Figure) -> Figure:
        return _with(figure, alt=self.asking(figure.alt), panels=tuple(map(self.panel, figure.panels)))

    def panel(self, panel: Panel) -> Panel:
        labels = tuple(map(self.asking, panel.view.labels))
        view = _with(panel.view, labels=labels, decimal_mark=self.decimal_mark or panel.view.decimal_mark)
        marks = tuple(map(self._mark, panel.marks))
        return _with(
            panel, view=view, marks=marks, caption=self.asking(panel.caption), note=self.explaining(panel.note)
        )

    def sweep(self, sweep: Sweep) -> Sweep:
        stops = {self.explaining(value): self.panel(panel) for value, panel in sweep.stops.items()}
        own = {self.explaining(value): self.asking(name) for value, name in sweep.own.items()}
        return Sweep(self.explaining(sweep.name), stops, own)

    def _answer(self, answer: Answer) -> Answer:
        symbol = self.symbol or self.asking
        if isinstance(answer, Numeric):
            slips = tuple(_with(slip, why=self.explaining(slip.why)) for slip in answer.slips)
            answer = _with(answer, decimal_mark=self.decimal_mark or answer.decimal_mark)
            return _with(answer, slips=slips, symbol=symbol(answer.symbol), unit=self.asking(answer.unit))
        if isinstance(answer, Table):
            rows = tuple(map(self.asking, answer.rows))
            columns = tuple(map(self.asking, answer.columns))
            cells = tuple(map(self._answer, answer.cells))
            return _with(answer, cells=cells, rows=rows, columns=columns, symbol=symbol(answer.symbol))
        if isinstance(answer, Open):
            rubric = tuple(_with(item, comment=self.explaining(item.comment)) for item in answer.rubric)
            return _with(answer, sketch=answer.sketch and self.figure(answer.sketch), rubric=rubric)
        if isinstance(answer, Lettered):
            options = [
                _with(each, text=self.asking(each.text), why=self.explaining(each.why)) for each in answer.options
            ]
            answer = _with(answer, options=tuple(options))
        if isinstance(answer, Ordering):
            return _with(answer, ends=tuple(map(self.asking, answer.ends)))
        if isinstance(answer, Matching):
            return _with(answer, prompts=tuple(map(self.asking, answer.prompts)))
        return answer

    def _mark(self, mark: Mark) -> Mark:
        if id(mark) not in self._marks:
            change = self.explaining if mark.reveal else self.asking
            texts: dict[str, Any] = {}
            for name in ("legend", "name", "text", "note"):
                if text := getattr(mark, name, ""):
                    texts[name] = change(text)
            for name in ("names", "rows", "columns"):
                if several := getattr(mark, name, ()):
                    texts[name] = tuple(map(change, several))
            if isinstance(mark, Cells):
                texts["texts"] = tuple(tuple(map(change, row)) for row in mark.texts)
            self._marks[id(mark)] = mark, _with(mark, **texts) if texts else mark
        return self._marks[id(mark)][1]


def _with(frozen: T, **fields: Any) -> T:
    """As attrs.evolve, but without rounding and validating every array again."""
    changed = copy.copy(frozen)
    for name, value in fields.items():
        object.__setattr__(changed, name, value)
    return changed


def collected(visit: Callable[[Rewriter], object]) -> tuple[list[str], list[str]]:
    """The texts of the handout, and those of the solution, that `visit` comes across."""
    asking: list[str] = []
    explaining: list[str] = []

    def into(texts: list[str]) -> Change:
        def keep(text: str) -> str:
            texts.append(text)
            return text

        return keep

    visit(Rewriter(into(asking), into(explaining)))
    return asking, explaining


def handout_texts(question: Question) -> list[str]:
    return collected(lambda rewriter: rewriter.question(question))[0]


def all_texts(question: Question) -> Iterable[str]:
    asking, explaining = collected(lambda rewriter: rewriter.question(question))
    return [*asking, *explaining]

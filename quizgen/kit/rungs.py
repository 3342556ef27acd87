"""The fits that a ladder kept, and the part, the figure and the solution that are made of them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import attrs

from quizgen.engine import parts
from quizgen.engine.authoring import Draft
from quizgen.engine.explore import Slider
from quizgen.engine.lookup import ORIGINAL
from quizgen.engine.messages import Message, Messages, paragraphs
from quizgen.model.figure import Figure, Panel

if TYPE_CHECKING:
    from quizgen.kit.ladder import Cue, Ladder

_TEXT = Messages(
    "ladder",
    largest="Which panel has the **largest** ${{ symbol }}$?",
    smallest="Which panel has the **smallest** ${{ symbol }}$?",
    increasing="Sort the panels by **increasing** ${{ symbol }}$.",
    decreasing="Sort the panels by **decreasing** ${{ symbol }}$.",
    match="Match each value of ${{ symbol }}$ to its panel.",
    end={"largest": "largest ${{ symbol }}$", "smallest": "smallest ${{ symbol }}$"},
    value="${{ symbol }} = {{ value }}$",
    panel="Panel",
    table="{{ rows | table }}",
)
# For a ladder that has only the English name of its setting.
_IN_ENGLISH = {
    "largest": "Which panel has the **largest** {}?",
    "smallest": "Which panel has the **smallest** {}?",
    "increasing": "Sort the panels by **increasing** {}.",
    "decreasing": "Sort the panels by **decreasing** {}.",
    "match": "Which panel belongs to each {}?",
}


@attrs.frozen
class Rungs:
    """`values` maps each panel's letter to its setting, in rising order.

    After a climb, `ends` has the models at the lowest and the highest of them, both fitted to `data`.
    """

    ladder: "Ladder"
    values: dict[str, float]
    panels: list[Panel]
    form: str = ""
    data: Any = None
    ends: tuple[Any, Any] = (None, None)
    slider: Slider | None = None

    @classmethod
    def of(cls, ladder: "Ladder", values: dict[str, float], panels: Sequence[Panel], **climb: Any) -> Self:
        labelled = []
        for (letter, value), panel in zip(values.items(), panels, strict=True):
            pointers = [mark for cue in ladder.cues if cue.mark for mark in cue.mark(panel)]
            note = cls.equation(ladder.symbol, value)
            labelled.append(attrs.evolve(panel, marks=[*panel.marks, *pointers], label=letter, note=note))
        return cls(ladder, values, sorted(labelled, key=lambda panel: panel.label), **climb)

    @staticmethod
    def equation(symbol: str, value: float) -> Message:
        message: Message = _TEXT.value(symbol=symbol, value=value)
        return message

    @property
    def order(self) -> list[str]:
        """The letters, from the smallest setting to the largest."""
        return list(self.values)

    @property
    def letters(self) -> dict[float, str]:
        """Each setting's panel, as a slider's `own` takes them."""
        return {value: letter for letter, value in self.values.items()}

    @property
    def table(self) -> str:
        """Each panel's setting and cues."""
        cues = [cue for cue in self.ladder.cues if cue.show]
        header = [_TEXT.panel, f"${self.ladder.symbol}$", *(_capitalised(cue.name) for cue in cues)]
        rows = [[letter, value, *(self._cell(letter, cue) for cue in cues)] for letter, value in self.values.items()]
        table: str = _TEXT.table(rows=[header, *rows])
        return table if self._has_messages else f"\n{ORIGINAL.fill(table)}\n"

    def draft(
        self, *more: parts.Ask, given: Mapping[str, Any] | None = None, work: Mapping[str, Any] | None = None
    ) -> Draft:
        """The whole question: the form that was climbed for, then `more` parts, with the figure and the slider."""
        text = self.ladder.text
        has_own_data = self.form == "own-data"
        return Draft(
            [self.ask(self.form), *more],
            Figure(self.panels, text.alt, shared_axes=not has_own_data),
            given=given or {},
            work={"table": self.table, **(work or {})},
            explore=[self.slider] if self.slider else [],
            stem=text.own_data if has_own_data else "",
        )

    def ask(self, form: str, explain: str = "") -> parts.Ask:
        """The part that asks for an extreme, for the order, or to match values to panels."""
        if form not in _IN_ENGLISH and not (form == "own-data" and self._has_messages):
            raise ValueError(f"a ladder can ask {', '.join(map(repr, _IN_ENGLISH))}, but not {form!r}")
        settings = self._settings(form, explain)
        asked = "increasing" if form == "own-data" else form
        prompt = self._prompt(asked)
        if asked == "match":
            pairs = {
                self._said(self.equation(self.ladder.symbol, value)): letter for letter, value in self.values.items()
            }
            return parts.matching(prompt, pairs, **settings)
        if asked in ("increasing", "decreasing"):
            step = 1 if asked == "increasing" else -1
            ends = ("smallest", "largest")[::step]
            first, last = (self._said(_TEXT.end[end](symbol=self.ladder.symbol)) for end in ends)
            return parts.ordering(prompt, self.order[::step], (first, last), **settings)
        key = self.order[-1 if asked == "largest" else 0]
        options = {letter: "" if letter == key else self._why_not(letter, key) for letter in self.values}
        return parts.choice(prompt, options, key, **settings)

    @property
    def _has_messages(self) -> bool:
        return isinstance(self.ladder.name, Messages)

    def _said(self, message: str) -> str:
        return message if self._has_messages else ORIGINAL.fill(message)

    def _settings(self, form: str, explain: str) -> parts.Settings:
        if not self._has_messages:  # marked as such ladders always were
            return parts.Settings(explain=explain, one_bit=True, whole=False, points=1)
        look = self.ladder.text.look(lowest=self.order[0], highest=self.order[-1])
        return parts.Settings(
            explain=explain or paragraphs(look, self.table),
            check=self.ladder.check,
            one_bit=form != "own-data" or self.ladder.sorts_itself,
            whole=True,
            first_letter=min(self.values),
        )

    def _prompt(self, form: str) -> str:
        name = self.ladder.name
        if isinstance(name, str):
            return _IN_ENGLISH[form].format(f"{name} ${self.ladder.symbol}$".strip())
        prompt: str = name[form] if form in name else _TEXT[form](symbol=self.ladder.symbol)
        return prompt

    def _panel(self, letter: str) -> Panel:
        return next(panel for panel in self.panels if panel.label == letter).unsolved()

    def _cell(self, letter: str, cue: "Cue") -> str:
        panel = self._panel(letter)
        if isinstance(cue.show, Message):
            return cue.show(value=cue.measure(panel))
        return cue.show.format(cue.measure(panel)) if isinstance(cue.show, str) else cue.show(panel)

    def _why_not(self, letter: str, key: str) -> str:
        is_higher = self.values[letter] > self.values[key]
        if self._has_messages:
            reason: str = self.ladder.text["higher" if is_higher else "lower"](panel=letter, key=key)
            return reason
        cue = self.ladder.cues[0]
        looks = "larger" if cue.measure(self._panel(letter)) > cue.measure(self._panel(key)) else "smaller"
        return (
            f"Its {cue.name} is {looks} than panel {key}’s, so its ${self.ladder.symbol}$ is "
            f"{'larger' if is_higher else 'smaller'}: {self.ladder.equation(self.values[letter])}."
        )


def _capitalised(name: str) -> str:
    return name if isinstance(name, Message) else name[0].upper() + name[1:]

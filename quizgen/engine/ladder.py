"""Questions that fit one dataset at several values of one hyper-parameter."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise
from string import ascii_uppercase
from typing import Literal, get_args

import attrs

from quizgen.engine import parts
from quizgen.engine.draw import Draw, require
from quizgen.engine.verify import Seen, Shown
from quizgen.engine.wording import number, numbers_in, table
from quizgen.model.figure import Panel
from quizgen.model.question import Margin

Form = Literal["largest", "smallest", "increasing", "decreasing", "match"]
_TINY = 1e-3
_MOST_CANDIDATES = 12


def _bare(tex: str) -> str:
    return tex.strip("$")


@attrs.frozen
class Cue:
    """Something that a student can see in one panel, and that `rises` or falls with the parameter.

    Neighbouring panels must differ by the factor `ratio` and by the amount `gap`. `show` formats a
    measurement for the solution's table, or words it from the panel; leave it empty to keep the cue out of there.
    """

    name: str
    measure: Callable[[Panel], float]
    rises: bool
    ratio: float = 1.0
    gap: float = 0.0
    show: str | Callable[[Panel], str] = "{:.3g}"

    def margins(self, steps: Sequence[tuple[float, float]]) -> list[Margin]:
        """The margins over pairs of measurements, each pair given as (should be lower, should be higher)."""
        found = [Margin(f"{self.name}, difference", min(high - low for low, high in steps), self.gap)]
        if self.ratio > 1:
            ratio = min(high / max(low, _TINY) for low, high in steps)
            found.append(Margin(f"{self.name}, ratio", ratio, self.ratio))
        return found


@attrs.frozen
class Contrast:
    """A difference between two panels that must reach `needed`, such as the distance between curves."""

    name: str
    measure: Callable[[Panel, Panel], float]
    needed: float

    def margin(self, panels: Sequence[Panel]) -> Margin:
        return Margin(self.name, min(self.measure(*pair) for pair in pairwise(panels)), self.needed)


@attrs.frozen
class Ladder:
    """A hyper-parameter and its visible effects. The first cue decides the order; the rest must concur."""

    name: str
    symbol: str = attrs.field(converter=_bare)
    cues: Sequence[Cue]
    contrasts: Sequence[Contrast] = ()

    def pick(self, draw: Draw, fits: Mapping[float, Panel], count: int = 3) -> "Rungs":
        """Keep the `count` fits that are easiest to tell apart, then shuffle and label them."""
        letters = draw.shuffled(ascii_uppercase[:count])
        require(len(fits) >= count, "too few usable fits")
        readings = {value: [cue.measure(panel) for cue in self.cues] for value, panel in fits.items()}
        separation = {
            pair: self._separation(*map(readings.__getitem__, pair)) for pair in combinations(sorted(fits), 2)
        }
        candidates = sorted(
            combinations(sorted(fits), count),
            key=lambda values: -min(map(separation.__getitem__, pairwise(values))),
        )
        contrasted = (
            values
            for values in candidates[:_MOST_CANDIDATES]
            if len(candidates) == 1 or all(c.margin([fits[v] for v in values]).met for c in self.contrasts)
        )
        values = dict(zip(letters, next(contrasted, candidates[0]), strict=True))
        panels = [
            attrs.evolve(fits[values[letter]], label=letter, note=self.equation(values[letter]))
            for letter in sorted(letters)
        ]
        return Rungs(self, values, panels, {letter: readings[value] for letter, value in values.items()})

    def _separation(self, first: Sequence[float], second: Sequence[float]) -> float:
        # Blind to direction, or the verifier's check could not fail.
        shares = []
        for cue, pair in zip(self.cues, zip(first, second, strict=True), strict=True):
            shares += [m.measured / m.needed for m in cue.margins([(min(pair), max(pair))]) if m.needed > 0]
        return min(shares, default=0.0)

    def equation(self, value: float) -> str:
        return f"${self.symbol} = {number(value)}$"

    def read(self, shown: Shown, form: Form, part: int = 0) -> Seen:
        """Answer from the drawn panels alone, as a student who knows the cues would."""
        panels, lead = shown.panels, self.cues[0]
        readings = [{label: cue.measure(panel) for label, panel in panels.items()} for cue in self.cues]
        rising = sorted(panels, key=readings[0].__getitem__, reverse=not lead.rises)
        margins = []
        for cue, reading in zip(self.cues, readings, strict=True):
            margins += cue.margins(list(pairwise(reading[label] for label in rising[:: 1 if cue.rises else -1])))
        margins += [contrast.margin([panels[label] for label in rising]) for contrast in self.contrasts]
        if form == "match":
            items = sorted(shown.parts[part].items, key=lambda item: numbers_in(item)[-1])
            return Seen(dict(zip(items, rising, strict=True)), *margins)
        answers = {"largest": rising[-1], "smallest": rising[0], "increasing": rising, "decreasing": rising[::-1]}
        return Seen(answers[form], *margins)


@attrs.frozen
class Rungs:
    """The fits that were kept. `values` maps each panel's letter to its parameter, in rising order."""

    ladder: Ladder
    values: dict[str, float]
    panels: list[Panel]
    _readings: dict[str, list[float]]

    @property
    def order(self) -> list[str]:
        """The letters, from the smallest parameter to the largest."""
        return list(self.values)

    @property
    def table(self) -> str:
        """Each panel's parameter and cues, in Markdown."""
        shown = [(index, cue) for index, cue in enumerate(self.ladder.cues) if cue.show]
        header = ["Panel", f"${self.ladder.symbol}$", *(cue.name[0].upper() + cue.name[1:] for _, cue in shown)]
        rows = [
            [letter, value, *(self._cell(letter, index) for index, _ in shown)] for letter, value in self.values.items()
        ]
        return table([header, *rows])

    def _cell(self, letter: str, cue: int) -> str:
        show = self.ladder.cues[cue].show
        if isinstance(show, str):
            return show.format(self._readings[letter][cue])
        return show(next(panel for panel in self.panels if panel.label == letter))

    def ask(self, form: Form, explain: str = "") -> parts.Ask:
        """The part that asks for an extreme, for the order, or to match values to panels."""
        if form not in get_args(Form):
            raise ValueError(f"a ladder can ask {', '.join(map(repr, get_args(Form)))}, but not {form!r}")
        ladder, symbol = self.ladder, f"${self.ladder.symbol}$"
        quantity = f"{ladder.name} {symbol}".strip()
        if form == "match":
            pairs = {ladder.equation(value): letter for letter, value in self.values.items()}
            return parts.matching(f"Which panel belongs to each {quantity}?", pairs, explain=explain)
        if form in ("increasing", "decreasing"):
            step = 1 if form == "increasing" else -1
            first, last = [f"smallest {symbol}", f"largest {symbol}"][::step]
            prompt = f"Sort the panels by **{form}** {quantity}."
            return parts.ordering(prompt, self.order[::step], (first, last), explain=explain)
        key = self.order[-1 if form == "largest" else 0]
        options = {letter: "" if letter == key else self._why_not(letter, key) for letter in self.values}
        return parts.choice(f"Which panel has the **{form}** {quantity}?", options, key, explain=explain)

    def _why_not(self, letter: str, key: str) -> str:
        cue = "larger" if self._readings[letter][0] > self._readings[key][0] else "smaller"
        value = "larger" if self.values[letter] > self.values[key] else "smaller"
        return (
            f"Its {self.ladder.cues[0].name} is {cue} than panel {key}’s, so its ${self.ladder.symbol}$ is {value}: "
            f"{self.ladder.equation(self.values[letter])}."
        )

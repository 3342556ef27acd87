"""The second solution: what a verifier is shown, what it reports, and how that is held against the key."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from quizgen.engine.draw import Redraw
from quizgen.engine.filters import numbers_in
from quizgen.engine.lookup import ORIGINAL
from quizgen.engine.messages import Message, as_message, values_of
from quizgen.engine.parts import Ask
from quizgen.model.answers import Choice, Lettered, Matching, Multiple, Numeric, numbers_of
from quizgen.model.figure import Figure, Panel
from quizgen.model.question import Margin
from quizgen.numerics.rounding import half_up


class CueDisagrees(Redraw):
    """The picture clearly points to another answer than the fit does."""

    reason = "the cue disagreed with the key"


class Misreport(ValueError):
    """A verifier's result has the wrong form."""


class WrongKey(Exception):
    """A calculation disagrees with the key, which can only be a bug in the type."""


@attrs.frozen
class ShownPart:
    """A part without its key. `items` are the things to be matched, if it is a matching.

    Each text is a `Message` if the type gave it as one.
    """

    prompt: Any
    options: tuple[Any, ...]
    items: tuple[Any, ...]


@attrs.frozen
class Shown:
    """All that a student sees. `shown["name"]` is a printed value or one of the type's options."""

    _values: Mapping[str, Any]
    parts: tuple[ShownPart, ...]
    _figure: Figure | None
    _checked: int = 0

    def __getitem__(self, name: str) -> Any:
        own = values_of(self.part.prompt) if self.parts else {}
        if name not in own and name not in self._values:
            raise KeyError(f"a check sees only what is printed, so put {name!r} in given and print it")
        return own[name] if name in own else self._values[name]

    @property
    def part(self) -> ShownPart:
        """The part whose check this is."""
        return self.parts[self._checked]

    @property
    def figure(self) -> Figure:
        if self._figure is None:
            raise ValueError("this question has no figure")
        return self._figure

    @property
    def panel(self) -> Panel:
        """The first panel."""
        return self.figure.panels[0]

    @property
    def panels(self) -> dict[str, Panel]:
        """The labelled panels, by label."""
        return self.figure.labelled()

    @staticmethod
    def numbers(text: str) -> list[float]:
        """The numbers printed in an option or an item."""
        return numbers_in(ORIGINAL.fill(text))


class Finding:
    """A verifier's answer to one part: a number or an array, an option's text, several of them, or a mapping."""

    def __init__(self, answer: Any, *margins: Margin) -> None:
        self.answer = answer
        self.margins = margins


class Computed(Finding):
    """An answer worked out from printed numbers. If it differs from the key, generation stops."""


class Seen(Finding):
    """An answer read off the picture, by at least one margin. If it differs, the draw is discarded."""

    def __init__(self, answer: Any, margin: Margin, *margins: Margin) -> None:
        super().__init__(answer, margin, *margins)


Findings = Finding | Sequence[Finding | None]


def hide_key(ask: Ask, printed: Mapping[str, Any]) -> ShownPart:
    answer = ask.answer
    prompt = ask.prompt if isinstance(ask.prompt, Message) else ORIGINAL.fill(as_message(ask.prompt).within(printed))
    options = tuple(option.text for option in answer.options) if isinstance(answer, Lettered) else ()
    return ShownPart(prompt, options, answer.prompts if isinstance(answer, Matching) else ())


def findings_of(
    asks: Sequence[Ask], verifier: Callable[[Shown], Findings] | None, shown: Shown
) -> list[Finding | None]:
    """From each part's own check, and for the others from the verifier of the whole type."""
    unchecked = [number for number, ask in enumerate(asks, start=1) if not (ask.check or ask.theory)]
    if verifier is None and unchecked:
        raise ValueError(f"part {unchecked[0]} has no second solution; give it one with check=")
    findings = verifier(shown) if verifier else [None] * len(asks)
    listed: list[Finding | None] = list(findings) if isinstance(findings, Iterable) else [findings]
    if len(listed) != len(asks):
        raise Misreport(f"the verifier answered {len(listed)} parts of {len(asks)}")
    for index, ask in enumerate(asks):
        if ask.check:
            listed[index] = found = ask.check(attrs.evolve(shown, checked=index))
            _require_margins(found)  # at once, to spare the checks of later parts
    return listed


def _require_margins(finding: object) -> None:
    for margin in finding.margins if isinstance(finding, Finding) else ():
        if not margin.met:
            problem = "thin margin" if margin.measured < margin.needed else "too obvious"
            raise Redraw(f"{problem}: {ORIGINAL.fill(margin.name)}")


def check(asks: Sequence[Ask], listed: Sequence[Finding | None]) -> list[tuple[Margin, ...]]:
    """Each part's margins, if all are wide enough and every finding agrees with its key."""
    for number, (ask, finding) in enumerate(zip(asks, listed, strict=True), start=1):
        if not isinstance(finding, Finding) and not (finding is None and ask.theory):
            raise Misreport(f"the check must return Seen or Computed for part {number}, which is not marked as theory")
        _require_margins(finding)
    for number, (ask, finding) in enumerate(zip(asks, listed, strict=True), start=1):
        if finding is None or _agrees(ask, finding):
            continue
        key = _key(ask)[0] if isinstance(ask.answer, Choice) else _key(ask)
        failure = CueDisagrees if isinstance(finding, Seen) else WrongKey
        found = finding.answer.tolist() if isinstance(finding.answer, np.generic | np.ndarray) else finding.answer
        raise failure(f"part {number}: the key is {key!r}, but the check finds {found!r}")
    return [finding.margins if finding else () for finding in listed]


def _key(ask: Ask) -> Any:
    if not isinstance(ask.answer, Lettered):
        return ask.unrounded
    return [ask.answer.option(letter).text for letter in ask.answer.key]


def _agrees(ask: Ask, finding: Finding) -> bool:
    answer, found = ask.answer, finding.answer
    if numbers := numbers_of(answer):
        if np.size(found) != len(numbers):
            return False
        compared = zip(numbers, np.ravel(ask.unrounded), np.ravel(found), strict=True)
        return all(_is_near(*each, isinstance(finding, Seen)) for each in compared)
    if isinstance(answer, Choice):
        return bool([found] == _key(ask))
    if isinstance(answer, Multiple):
        return set(found) == set(_key(ask))
    if isinstance(answer, Matching) and isinstance(found, Mapping):
        found = [found.get(item) for item in answer.prompts]
    return bool(list(found) == _key(ask))


def _is_near(number: Numeric, exact: float, found: float, is_seen: bool) -> bool:
    # Two calculations must agree far more closely than a student has to.
    allowed = number.tolerance if is_seen else 0.1 * 10.0**-number.decimals
    return bool(abs(found - exact) <= allowed + 1e-9) and number.accepts(half_up(found, number.decimals))

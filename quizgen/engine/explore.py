"""Refits that a student can slide through after answering. They run only when the practice app asks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs
from sklearn.exceptions import ConvergenceWarning

from quizgen.engine.draw import Redraw
from quizgen.engine.filters import number
from quizgen.model.figure import Panel, Sweep


@attrs.frozen
class Slider:
    """`fit` draws the question's own data at one of about nine `values`, or gives None to skip that stop."""

    name: str
    values: Sequence[float]
    fit: Callable[[Any], Panel | None]

    def sweep(self) -> Sweep:
        return Sweep(self.name, dict(self._stops()))

    def _stops(self) -> Iterator[tuple[str, Panel]]:
        for value in self.values:
            with suppress(Redraw, ConvergenceWarning):
                if panel := self.fit(value):
                    yield number(value), panel

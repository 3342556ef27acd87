"""A part that asks how quantities move with a setting. Its key comes from two fits, and is checked against theory."""

from collections.abc import Callable, Mapping
from typing import Any, SupportsFloat

import attrs

from quizgen.engine import parts
from quizgen.engine.draw import Draw, require
from quizgen.engine.messages import Messages, sentences
from quizgen.engine.verify import Seen, Shown
from quizgen.model.question import Margin

_Measures = Mapping[str, Callable[[Any], SupportsFloat]]
_TEXT = Messages("trends", raising="Raising the setting does the opposite.")
_MOST_STATEMENTS = 4
# Less than this share could be an accident of the sample.
_CLEAR_CHANGE = 0.1


@attrs.frozen
class Trends:
    """By name, the measures of a fitted model that theory has `rising`, and `falling`, as the setting is raised.

    `text` has the prompts `raised` and `lowered`, and `explain`. Under each name it has the statements `rises`
    and `falls`, and `why`, which tells what raising does, and can print the measure at the `low` and `high` setting.
    `why_lowered` does the same for lowering. Without it, the reason says what lowering does, and then gives `why`.
    """

    text: Messages
    rising: _Measures
    falling: _Measures

    def ask(self, draw: Draw, low: Any, high: Any, *, first_letter: str = "A") -> parts.Ask:
        """`low` and `high` are the models that were fitted at a low and at a high value of the setting."""
        measures = {**self.rising, **self.falling}
        direction = draw.key(["raised", "lowered"])
        names = draw.shuffled(measures)[:_MOST_STATEMENTS]
        true_count = draw.per_entry(range(1, len(names)))
        options = {}
        key = []
        for place, name in enumerate(names):
            at_low = float(measures[name](low))
            at_high = float(measures[name](high))
            size = max(abs(at_low), abs(at_high))
            require(abs(at_high - at_low) > _CLEAR_CHANGE * size, f"{name} hardly changes")
            rises = (at_high > at_low) == (direction == "raised")
            is_true = place < true_count
            statement = self.text[name]["rises" if rises == is_true else "falls"]
            options[statement] = _reason(self.text[name], direction, at_low, at_high)
            if is_true:
                key.append(statement)
        settings = parts.Settings(
            explain=self.text.explain, theory=True, check=self._by_theory, first_letter=first_letter
        )
        return parts.multiple(self.text[direction], options, key, **settings)

    def _by_theory(self, shown: Shown) -> Seen:
        up, down = ("rises", "falls") if shown.part.prompt.name == "raised" else ("falls", "rises")
        holding = [*(self.text[name][up] for name in self.rising), *(self.text[name][down] for name in self.falling)]
        offered = shown.part.options
        return Seen([statement for statement in offered if statement in holding], Margin("statements", len(offered), 3))


def _reason(text: Messages, direction: str, low: float, high: float) -> str:
    """It opens with what happens in the direction that was asked."""
    if direction == "raised":
        return str(text.why(low=low, high=high))
    if "why_lowered" in text:
        return str(text.why_lowered(low=low, high=high))
    return sentences(text.falls if high > low else text.rises, _TEXT.raising, text.why(low=low, high=high))

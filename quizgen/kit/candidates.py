"""Things that a student tells apart by letter, such as panels, points or arrows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import attrs

from quizgen.engine import parts
from quizgen.engine.draw import Draw
from quizgen.engine.messages import Messages
from quizgen.engine.parts import Ask, Settings
from quizgen.model.answers import letters_from
from quizgen.model.figure import Panel

_Reasons = Mapping[Any, str] | Messages


class Candidates:
    """Gives each name a letter at random, the same in every attempt."""

    def __init__(self, draw: Draw, names: Iterable[Any], first_letter: str = "A") -> None:
        listed = list(names)
        self._first_letter = first_letter
        self.letters: dict[Any, str] = dict(
            zip(listed, draw.shuffled(letters_from(first_letter, len(listed))), strict=True)
        )

    def __getitem__(self, name: Any) -> str:
        return self.letters[name]

    def panels(self, pictures: Mapping[Any, Panel]) -> list[Panel]:
        """The pictures, each labelled with the letter of its name."""
        return [attrs.evolve(picture, label=self[name]) for name, picture in pictures.items()]

    def pick_one(self, prompt: str, key: Any, why: _Reasons, **settings: Unpack[Settings]) -> Ask:
        """`why` says by name what is wrong with each candidate, and may say what is right about the key."""
        return parts.choice(prompt, self._options(why), self[key], **self._settings(settings))

    def pick_all(self, prompt: str, key: Iterable[Any], why: _Reasons, **settings: Unpack[Settings]) -> Ask:
        return parts.multiple(prompt, self._options(why), [self[name] for name in key], **self._settings(settings))

    def order(self, prompt: str, key: Sequence[Any], ends: tuple[str, str], **settings: Unpack[Settings]) -> Ask:
        return parts.ordering(prompt, [self[name] for name in key], ends, **self._settings(settings))

    def match(self, prompt: str, key: Mapping[str, Any], **settings: Unpack[Settings]) -> Ask:
        """`key` maps each printed item to a name. Candidates that no item has are offered too."""
        letters = {item: self[name] for item, name in key.items()}
        return parts.matching(prompt, letters, self.letters.values(), **self._settings(settings))

    def _options(self, why: _Reasons) -> dict[str, str]:
        return {letter: why.get(name, "") for name, letter in self.letters.items()}

    def _settings(self, settings: Settings) -> Settings:
        return settings | Settings(first_letter=self._first_letter)

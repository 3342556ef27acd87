"""The one place where a message gets its words. Rewording, translation and notation all pass through it."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from quizgen.engine import wording
from quizgen.engine.messages import TOKEN_START, Message, Messages
from quizgen.engine.symbols import SYMBOLS, expanded
from quizgen.engine.texts import Rewriter
from quizgen.model.question import Question

_CONJUNCTIONS = Messages("listing", **{"and": "and", "or": "or"})


def _as_written(message: Message) -> str:
    return message.template


@attrs.frozen
class Lookup:
    """`replacements` are an instructor's templates by id, and win over those that `translate` gives."""

    replacements: Mapping[str, str] = attrs.field(factory=dict)
    translate: Callable[[Message], str] = _as_written
    symbols: Mapping[str, str] = SYMBOLS
    closed_book: bool = False

    def question(self, script: Question) -> Question:
        """`script` is a question whose texts are still messages."""
        return self.rewriter().question(script)

    def rewriter(self) -> Rewriter:
        return Rewriter(self.fill, self.fill)

    def fill(self, text: str) -> str:
        filled = self._filled(text, text.surroundings) if isinstance(text, Message) else text
        if TOKEN_START in filled:
            raise ValueError(f"a message was put into the string {filled[:80]!r}. Give it to a template as a value")
        return expanded(filled, self.symbols)

    def template(self, message: Message) -> str:
        if not message.id:
            return message.template
        return self.replacements.get(message.id) or self.translate(message)

    def _filled(self, message: Message, surroundings: Mapping[str, Any]) -> str:
        if message.is_reminder and self.closed_book:
            return ""
        known = {**surroundings, **message.values}
        if not message.template:
            pieces = (self._filled(piece, known) if isinstance(piece, Message) else piece for piece in message.pieces)
            return _joined(list(filter(None, pieces)), message.gap)
        template = self.template(message)
        for name in wording.names_used(template).intersection(known):
            known[name] = self._resolved(known[name], surroundings)
        return wording.render(template, known | {wording.TRANSLATOR: self._conjunction})

    def _resolved(self, value: Any, surroundings: Mapping[str, Any]) -> Any:
        """The value, with every message in it filled in."""
        if isinstance(value, Message):
            filled = self._filled(value, surroundings)
            return f"\n\n{filled}\n\n" if filled.startswith("|") else filled
        if type(value) in (list, tuple):
            return type(value)(self._resolved(inner, surroundings) for inner in value)
        if type(value) is dict:
            return {key: self._resolved(inner, surroundings) for key, inner in value.items()}
        return value

    def _conjunction(self, word: str) -> str:
        return self.template(_CONJUNCTIONS[word]) if word in _CONJUNCTIONS else word


def _joined(texts: list[str], gap: str) -> str:
    """What follows a table gets a paragraph of its own, or it would become a cell."""
    gaps = ["\n\n" if text.endswith("|") else gap for text in texts]
    return "".join(text + after for text, after in zip(texts, [*gaps[:-1], ""], strict=False))


ORIGINAL = Lookup()


def text(template: str, /, **values: Any) -> str:
    """Fill in a template now. What it gives can no longer be reworded or translated."""
    return ORIGINAL.fill(Message.of(template).within(values))

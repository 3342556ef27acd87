"""The one error that users are meant to see, and how its advice suits the command line or the studio."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

_IS_IN_THE_STUDIO = ContextVar("is_in_the_studio", default=False)


class QuizgenError(Exception):
    """A problem that the user can fix. The message names the place and the fix."""


class TextError(QuizgenError):
    """Wording that cannot be printed. It keeps the offending `text`, so that its line can be found."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


def phrased(command_line: str, *, studio: str) -> str:
    """Of two wordings, the one for whoever is reading: a flag is of no use to someone who has only buttons.

    The choice is made as the message is written, so what wraps, lists or logs it later handles plain text.
    """
    return studio if is_in_the_studio() else command_line


def is_in_the_studio() -> bool:
    return _IS_IN_THE_STUDIO.get()


@contextmanager
def in_the_studio(is_so: bool = True) -> Iterator[None]:
    """Messages that this thread writes inside are for the studio's pages."""
    token = _IS_IN_THE_STUDIO.set(is_so)
    try:
        yield
    finally:
        _IS_IN_THE_STUDIO.reset(token)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known words, or all of them if they are few."""
    names = sorted(set(known))
    if close := get_close_matches(word.lower(), names, n=3):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return f"Choose from {', '.join(names)}." if 0 < len(names) <= 20 else ""

"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class QuizgenError(Exception):
    """A problem that the user can fix. The message names the place and the fix."""


class TextError(QuizgenError):
    """Wording that cannot be printed. It keeps the offending `text`, so that its line can be found."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known words, or all of them if they are few."""
    names = sorted(set(known))
    if close := get_close_matches(word.lower(), names, n=3):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return f"Choose from {', '.join(names)}." if 0 < len(names) <= 20 else ""

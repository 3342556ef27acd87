"""What a run says along the way. The command line prints all of it; elsewhere, logging shows the warnings."""

import logging
from collections.abc import Sequence

log = logging.getLogger("quizgen.notices")


def counted(count: float, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:.12g} {noun}s"


def some(items: Sequence[str], most: int = 12, separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    shown = separator.join(items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown

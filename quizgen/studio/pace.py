"""Estimate how long an activity will still take."""

from math import ceil

import attrs

# Workers hand in their results in bursts, so a shorter stretch says little.
_FEWEST_SECONDS = 2


@attrs.define
class Pace:
    """It is measured from the first result on, since that one also waits for the workers to start."""

    _first_at: float = 0
    _latest_at: float = 0
    _done: int = 0

    def note(self, done: int, now: float) -> None:
        """Every activity counts from 0 in steps of 1."""
        if done <= 1:
            self._first_at = now
        self._latest_at = now
        self._done = done

    def seconds_until(self, total: int) -> float | None:
        seconds = self._latest_at - self._first_at
        if seconds < _FEWEST_SECONDS:
            return None
        return seconds / (self._done - 1) * (total - self._done)


def in_words(seconds: float) -> str:
    """Coarse enough not to flicker."""
    if seconds <= 5:
        return "a few seconds"
    if seconds <= 50:
        return f"about {10 * ceil(seconds / 10)} seconds"
    if seconds < 90:
        return "about a minute"
    return f"about {round(seconds / 60)} minutes"

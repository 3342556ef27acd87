"""Limits far above real use. Input past them is refused before any work is done."""

from quizgen.errors import QuizgenError

MAX_PAPERS = 10_000
MAX_QUESTIONS = 500
MAX_SEED = 2**63 - 1
MAX_AUDIT_SEEDS = 100_000


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise QuizgenError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")

"""Limits far above real use. Input past them is refused before any work is done."""

from pathlib import Path

from quizgen.errors import QuizgenError

MAX_PAPERS = 10_000
MAX_LANGUAGES = 10
MAX_QUESTIONS = 500
MAX_SEED = 2**63 - 1
MAX_AUDIT_SEEDS = 100_000
MAX_ID_DIGITS = 30
MAX_MINUTES = 7 * 24 * 60  # a take-home exam of a week
MAX_SCANNED_PAGES = 50_000
MAX_TEXT = 20_000
MAX_VARIABLES = 40
MAX_EXAM_FILE_MB = 2
MAX_ROSTER_MB = 10
MAX_IMAGE_MB = 20
MAX_FONT_MB = 50


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise QuizgenError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")


def read_bytes(path: Path, megabytes: int) -> bytes:
    if path.stat().st_size > megabytes * 1e6:
        raise QuizgenError(f"{path} is over the limit of {megabytes} MB. Use a smaller file.")
    return path.read_bytes()


def read_text(path: Path, megabytes: int, fix: str) -> str:
    try:
        return read_bytes(path, megabytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise QuizgenError(f"{path}, line {line}: the text is not UTF-8. {fix}.") from error

"""Turn a failure inside a question type into a short error that points at the author's line."""

import traceback
from pathlib import Path

from quizgen.engine.wording import WordingError
from quizgen.errors import QuizgenError


def blame(error: Exception, file: str, fallback_line: int = 1) -> QuizgenError:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = (frames[-1].lineno if frames else None) or fallback_line
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == file:
        line, message = error.lineno or line, error.msg
    elif isinstance(error, WordingError):
        before, found, _ = Path(file).read_text(encoding="utf-8").partition(error.source)
        line, message = before.count("\n") + error.line if found else line, str(error)
    return QuizgenError(f"{file}, line {line}: {message}")

"""Turn a failure inside a question type into a short error that points at the author's line."""

import linecache
import traceback
from pathlib import Path

from quizgen.engine.verify import Misreport
from quizgen.engine.wording import WordingError
from quizgen.errors import QuizgenError, TextError


def blame(error: BaseException, file: str, fallback_line: int = 1) -> QuizgenError:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = (frames[-1].lineno if frames else None) or fallback_line
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == file:
        line = error.lineno or line
        message = error.msg
    elif isinstance(error, WordingError):
        if first_line := _line_of(error.source, file):
            line = first_line + error.line - 1
        message = str(error)
    elif isinstance(error, TextError):
        line = _line_of(error.text, file) or line
        message = str(error)
    elif isinstance(error, Misreport):
        message = str(error)
    elif isinstance(error, ModuleNotFoundError) and Path(file).with_name(f"{error.name}.py").exists():
        message += f". Share code through a relative import, as in: from .{error.name} import ..."
    return QuizgenError(f"{file}, line {line}: {message}")


def _line_of(text: str, file: str) -> int | None:
    linecache.checkcache(file)
    source = "".join(linecache.getlines(file))
    # A message's lines have been joined, so its opening words may be all that is found.
    start = next((source.find(piece) for piece in (text, text[:30]) if piece and piece in source), None)
    return None if start is None else source.count("\n", 0, start) + 1

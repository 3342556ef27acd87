"""A job gets a process of its own, since the engine changes settings of a whole one. This is what runs there."""

import logging
import multiprocessing
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any

from quizgen.errors import QuizgenError, in_the_studio
from quizgen.exam import notices
from quizgen.exam.workers import Progress

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event


class Cancelled(BaseException):
    """Like Ctrl-C, it passes every handler of errors, and a staged folder is left as it was."""


@in_the_studio()
def work(
    sender: "Connection[Any, Any]", cancelled: "Event", function: Callable[..., Any], arguments: tuple[Any, ...]
) -> None:
    def send(message: object) -> None:
        try:
            sender.send(message)
        except OSError:  # the studio was killed
            cancelled.set()

    class Forwarding(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(("notice", record.getMessage()))

    def progress(activity: str, done: int, total: int) -> None:
        send(("progress", activity, done, total))
        if cancelled.is_set():
            raise Cancelled

    notices.log.addHandler(Forwarding())
    notices.log.setLevel(logging.INFO)
    notices.log.propagate = False  # a library may have given the root logger a handler
    warnings.filterwarnings("ignore", module="joblib.parallel")  # it counts the tasks that a cancelled job leaves
    try:
        with suppress(KeyboardInterrupt):  # Ctrl-C in the studio's terminal reaches this process too
            send(_outcome(function, arguments, progress))
    finally:
        _end_workers()


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...], progress: Progress) -> object:
    try:
        progress("Starting", 0, 0)
        return "result", function(*arguments, progress)
    except Cancelled:
        return "cancelled"
    except QuizgenError as error:
        return "error", str(error)
    except OSError as error:
        return "error", f"{error.filename or 'A file'}: {error.strerror}."


def _end_workers() -> None:
    """joblib keeps idle workers for five minutes, and this process could not end before they do."""
    for worker in multiprocessing.active_children():
        worker.terminate()
        worker.join()

"""Long work, such as a build. It gets a process of its own, since the engine changes settings of a whole one."""

import logging
import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, Literal

import attrs

from quizgen.errors import QuizgenError, in_the_studio
from quizgen.exam import notices

_DIED = "It stopped unexpectedly, perhaps out of memory. Nothing was lost, so try again."


@attrs.define
class Job:
    """`page` is the address of the page that shows its outcome."""

    title: str
    page: str
    state: Literal["running", "done", "failed"] = "running"
    activity: str = "Starting"
    done: int = 0
    total: int = 0
    notices: list[str] = attrs.field(factory=list)
    result: Any = None
    error: str = ""

    @property
    def is_running(self) -> bool:
        return self.state == "running"


@attrs.define
class Jobs:
    """One at a time."""

    latest: Job | None = None
    _follower: Thread | None = None

    def start(
        self, job: Job, function: Callable[..., Any], /, *arguments: Any, then: Callable[[Job], None] | None = None
    ) -> None:
        """Calls `function(*arguments, progress)`. If that succeeds, `then` runs before any page sees the job done."""
        self.refuse_while_running()
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(sender, function, arguments))
        process.start()
        sender.close()

        def follow() -> None:
            _follow(job, receiver)
            process.join()
            try:
                if then and not job.error:
                    then(job)
            finally:
                job.state = "failed" if job.error else "done"

        self.latest = job
        self._follower = Thread(target=follow, daemon=True)
        self._follower.start()

    def refuse_while_running(self) -> None:
        if self.latest and self.latest.is_running:
            raise QuizgenError(f"“{self.latest.title}” is still running. Wait for it to finish.")

    def wait(self) -> None:
        if self._follower:
            self._follower.join()


def _follow(job: Job, receiver: "Connection[Any, Any]") -> None:
    with receiver:
        try:
            while True:
                match receiver.recv():
                    case "progress", activity, done, total:
                        job.activity, job.done, job.total = activity, done, total
                    case "notice", text:
                        job.notices.append(text)
                    case "result", result:
                        job.result = result
                        return
                    case "error", text:
                        job.error = text
                        return
        except EOFError:
            job.error = _DIED


@in_the_studio()
def _work(sender: "Connection[Any, Any]", function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    class Forwarding(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            sender.send(("notice", record.getMessage()))

    def progress(activity: str, done: int, total: int) -> None:
        sender.send(("progress", activity, done, total))

    notices.log.addHandler(Forwarding())
    notices.log.setLevel(logging.INFO)
    try:
        sender.send(("result", function(*arguments, progress)))
    except QuizgenError as error:
        sender.send(("error", str(error)))
    except OSError as error:
        sender.send(("error", f"{error.filename or 'A file'}: {error.strerror}."))

"""Long work, such as a build, as the server sees it. job_process.py does the work."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

import attrs

from quizgen.errors import QuizgenError
from quizgen.studio import job_process
from quizgen.studio.pace import Pace, in_words

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event

Outcome = Literal["done", "failed", "cancelled"]

_DIED = "It stopped unexpectedly, perhaps out of memory. Nothing was lost, so try again."
_CANCELLED = "You cancelled it."
_TOO_LATE = "It was finished before it could be cancelled."


@attrs.define
class Job:
    """`page` is the address of the page that shows its outcome. One that `gives_way` is cancelled for other work."""

    title: str
    page: str
    state: Literal["running"] | Outcome = "running"
    activity: str = "Starting"
    done: int = 0
    total: int = 0
    notices: list[str] = attrs.field(factory=list)
    result: Any = None
    error: str = ""
    gives_way: bool = False
    is_cancelling: bool = False
    _pace: Pace = attrs.field(factory=Pace)

    @property
    def is_running(self) -> bool:
        return self.state == "running"

    @property
    def was_cancelled(self) -> bool:
        return self.state == "cancelled"

    @property
    def is_in_the_way(self) -> bool:
        return self.is_running and not self.gives_way

    @property
    def progress_in_words(self) -> str:
        if self.is_cancelling:
            return "Cancelling…"
        if self.total <= 1:
            return self.activity
        if self.done == self.total:
            return "Finishing"
        count = f"{self.activity}: {self.done} of {self.total}"
        seconds = self._pace.seconds_until(self.total)
        return count if seconds is None else f"{count}, {in_words(seconds)} left"

    def advance(self, activity: str, done: int, total: int) -> None:
        self._pace.note(done, monotonic())
        self.activity = activity
        self.done = done
        self.total = total

    def clear_up(self) -> None:
        """Remove whatever was put in place for this job, once it has been cancelled."""


@attrs.define
class Jobs:
    """One at a time."""

    latest: Job | None = None
    _follower: Thread | None = None
    _cancelled: "Event | None" = None

    def start(
        self, job: Job, function: Callable[..., Any], /, *arguments: Any, then: Callable[[Job], None] | None = None
    ) -> None:
        """Calls `function(*arguments, progress)`. If that succeeds, `then` runs before any page sees the job done."""
        self.make_way()
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        self._cancelled = context.Event()
        process = context.Process(target=job_process.work, args=(sender, self._cancelled, function, arguments))
        process.start()
        sender.close()

        def follow() -> None:
            outcome = _follow(job, receiver)
            process.join()
            try:
                if outcome == "cancelled":
                    job.clear_up()
                elif outcome == "done" and then:
                    then(job)
            finally:
                job.state = outcome

        self.latest = job
        self._follower = Thread(target=follow, daemon=True)
        self._follower.start()

    def cancel(self) -> None:
        """The job stops when it next reports its progress, and so never while it puts its files in place."""
        if self.latest and self.latest.is_running and self._cancelled:
            self.latest.is_cancelling = True
            self._cancelled.set()

    def refuse_while_busy(self) -> None:
        if self.latest and self.latest.is_in_the_way:
            raise QuizgenError(f"“{self.latest.title}” is still running. Wait for it to finish, or cancel it.")

    def make_way(self) -> None:
        """Afterwards no job runs, and none holds the lock on a folder."""
        self.refuse_while_busy()
        self.cancel()
        self.wait()

    def wait(self) -> None:
        if self._follower:
            self._follower.join()


def _follow(job: Job, receiver: "Connection[Any, Any]") -> Outcome:
    with receiver:
        try:
            while True:
                match receiver.recv():
                    case "progress", activity, done, total:
                        job.advance(activity, done, total)
                    case "notice", text:
                        if text not in job.notices:
                            job.notices.append(text)
                    case "result", result:
                        job.result = result
                        if job.is_cancelling:
                            job.notices.append(_TOO_LATE)
                        return "done"
                    case "error", text:
                        job.error = text
                        return "failed"
                    case "cancelled":
                        job.error = _CANCELLED
                        return "cancelled"
        except EOFError:
            job.error = _DIED
            return "failed"

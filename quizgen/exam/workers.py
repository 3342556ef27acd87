"""Run jobs through joblib, in order, reporting progress."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any, TypeVar

import attrs
import joblib

from quizgen.errors import QuizgenError, in_the_studio, is_in_the_studio, phrased

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
# Starting a worker costs about as much as this many questions.
_QUESTIONS_PER_WORKER = 60
_ALLOCATIONS_PER_COLLECTION = 100_000


@attrs.frozen
class Workers:
    """`jobs` of None uses as many cores as the work is worth."""

    jobs: int | None = None
    progress: Progress | None = None

    def announce(self, activity: str) -> None:
        """A step that is not counted. As with any report, `progress` may stop the work by raising."""
        if self.progress:
            self.progress(activity, 0, 1)

    def map(
        self, activity: str, function: Callable[..., T], arguments: Sequence[Iterable[Any]], questions: int
    ) -> Iterator[T]:
        jobs = self.jobs or max(1, min(joblib.cpu_count(), questions // _QUESTIONS_PER_WORKER))
        parallel = joblib.Parallel(n_jobs=max(1, min(jobs, len(arguments))), return_as="generator")
        report = self.progress or (lambda *_: None)
        report(activity, 0, len(arguments))
        job = joblib.delayed(partial(_run, is_in_the_studio(), function))
        try:
            results = parallel(job(*each) for each in arguments)
            for done, result in enumerate(results, start=1):
                yield result
                report(activity, done, len(arguments))
        except BrokenExecutor as error:
            fix = phrased("Try again with -j 1.", studio="Close other programs and try again.")
            raise QuizgenError(f"A worker process died, perhaps out of memory. {fix}") from error


def _run(is_for_the_studio: bool, function: Callable[..., T], *arguments: Any) -> T:
    """Another process has to be told who will read its messages."""
    with in_the_studio(is_for_the_studio):
        return _seldom_collecting(function, *arguments)


def _seldom_collecting(function: Callable[..., T], *arguments: Any) -> T:
    """A job makes very many short-lived lists, and searching them for cycles at the usual rate is slow."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        return function(*arguments)
    finally:
        gc.set_threshold(*usual)

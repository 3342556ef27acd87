"""Run jobs through joblib, in order, reporting progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

import attrs
import joblib

from quizgen.errors import QuizgenError

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
# Starting a worker costs about as much as this many questions.
_QUESTIONS_PER_WORKER = 60


@attrs.frozen
class Workers:
    """`jobs` of None uses as many cores as the work is worth."""

    jobs: int | None = None
    progress: Progress | None = None

    def map(
        self, activity: str, function: Callable[..., T], arguments: Sequence[Iterable[Any]], questions: int
    ) -> Iterator[T]:
        jobs = self.jobs or max(1, min(joblib.cpu_count(), questions // _QUESTIONS_PER_WORKER))
        parallel = joblib.Parallel(n_jobs=max(1, min(jobs, len(arguments))), return_as="generator")
        report = self.progress or (lambda *_: None)
        report(activity, 0, len(arguments))
        try:
            for done, result in enumerate(parallel(joblib.delayed(function)(*each) for each in arguments), start=1):
                yield result
                report(activity, done, len(arguments))
        except BrokenExecutor as error:
            raise QuizgenError("A worker process died, perhaps out of memory. Try again with -j 1.") from error

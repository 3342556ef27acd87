"""What the command line does, as functions."""

from collections.abc import Iterable
from pathlib import Path

from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.exam import limits
from quizgen.exam.building import build_exam, export_exam
from quizgen.exam.plan import fresh_seed, from_patterns
from quizgen.exam.workers import Progress, Workers
from quizgen.model.exam import Seat
from quizgen.model.question import OptionValue, Question
from quizgen.writers.formats import DEFAULT, parse_formats


def generate(type: str, *, seed: int | None = None, **options: OptionValue) -> Question:
    """One verified question. Further keywords are the type's options."""
    seed = fresh_seed() if seed is None else seed
    question_type = registry.load().get(type)
    settled = question_type.settle(options, generator(seed, "form", type))
    return Job(question_type, settled, (seed, "single", type)).run()


def build(
    *,
    types: str | Iterable[str] = (),
    questions: int | None = None,
    versions: int = 1,
    seed: int | None = None,
    formats: str | Iterable[str] = DEFAULT,
    output: str | Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Path:
    """Build an exam and return its folder. The arguments are the flags of `quizgen build`."""
    seed = fresh_seed() if seed is None else seed
    limits.check_range("The seed", seed, 0, limits.MAX_SEED)
    limits.check_range("The number of versions", versions, 1, limits.MAX_PAPERS)
    if questions is not None:
        limits.check_range("The number of questions", questions, 1, limits.MAX_QUESTIONS)
    wanted = parse_formats(formats)
    exam = from_patterns(registry.load(), [types] if isinstance(types, str) else list(types), questions, seed)
    seats = [Seat(number) for number in range(1, versions + 1)]
    folder = None if output is None else Path(output)
    return build_exam(exam, seats, wanted, folder, force, _workers(jobs, progress)).folders[0]


def export(
    folder: str | Path,
    formats: str | Iterable[str],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Write more formats from a build's record, without drawing any question again."""
    return export_exam(Path(folder), parse_formats(formats), _workers(jobs, progress)).folders[0]


def _workers(jobs: int | None, progress: Progress | None) -> Workers:
    return Workers(jobs, progress) if progress else Workers(jobs)

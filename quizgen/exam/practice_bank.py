"""Questions for students to practise on, which give away nothing of the exam."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.errors import QuizgenError
from quizgen.exam.plan import Plan
from quizgen.exam.workers import Workers
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest
from quizgen.writers.lms.pools import Pool, variant_of


def draw_bank(plan: Plan, size: int, on_the_exam: set[bytes], workers: Workers) -> list[Pool]:
    """A pool for every type that the exam names or could have picked, in forms drawn afresh."""
    if not plan.practice:
        raise QuizgenError("A practice deck holds generated questions only, and this exam has none. Add a type.")
    seed = digest(plan.exam.seed, "practice").hex()  # one-way, so the exam's seed cannot be worked out
    jobs = [(*entry, seed, size, on_the_exam, plan.folders) for entry in sorted(plan.practice.items())]
    return list(workers.map("Drawing practice questions", _pool, jobs, len(jobs) * size))


def _pool(
    type_id: str, options: Mapping[str, OptionValue], seed: str, size: int, avoid: set[bytes], folders: Sequence[Path]
) -> Pool:
    question_type, used, variants = registry.load(folders).get(type_id), set(avoid), []
    for number in range(size):
        stream = seed, number, type_id
        job = Job(question_type, question_type.settle(options, generator(*stream, "form")), stream, avoid=used)
        variants.append(variant_of(job.run(), digest(*stream).hex()[:16]))
        used.add(job.tally.fingerprint)
    return Pool(type_id, tuple(variants))

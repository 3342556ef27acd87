"""Questions for students to practise on, which give away nothing of the exam."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.errors import QuizgenError
from quizgen.exam.plan import Plan
from quizgen.exam.workers import Workers
from quizgen.model.labels import Labels
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest
from quizgen.writers import site
from quizgen.writers.files import File
from quizgen.writers.lms.anki import anki_files
from quizgen.writers.lms.pools import Pool, variant_of


def student_files(
    plan: Plan, size: int, formats: Sequence[str], on_the_exam: set[bytes], workers: Workers
) -> Iterator[File]:
    """`size` variants of every type that the exam names or could have picked, in forms drawn afresh."""
    if not plan.practice:
        raise QuizgenError("Practice material holds generated questions only, and this exam has none. Add a type.")
    sheet, ids = plan.exam.sheet, sorted(plan.practice)
    seed = digest(plan.exam.seed, "practice").hex()  # one-way, so the exam's seed cannot be worked out
    bank = _Bank(seed, size, formats, on_the_exam, plan.folders, sheet.labels)
    pools = []
    jobs = [(type_id, plan.practice[type_id]) for type_id in ids]
    for pool, files in workers.map("Drawing practice questions", bank.draw, jobs, len(jobs) * size):
        pools.append(pool)
        yield from files
    if "anki" in formats:
        yield from anki_files(sheet, pools)
    if "site" in formats:
        types = [found.summary() for found in registry.load(plan.folders).select(ids)]
        app = site.app_files(sheet.course or "Machine learning", types, size, sheet.labels)
        yield from ((f"site/{name}", content) for name, content in app.items())


@attrs.frozen
class _Bank:
    seed: str
    size: int
    formats: Sequence[str]
    avoid: set[bytes]
    folders: Sequence[Path]
    labels: Labels

    def draw(self, type_id: str, options: Mapping[str, OptionValue]) -> tuple[Pool, list[File]]:
        question_type, used = registry.load(self.folders).get(type_id), set(self.avoid)
        variants = []
        files: list[File] = []
        for number in range(self.size):
            stream = self.seed, number, type_id
            job = Job(question_type, question_type.settle(options, generator(*stream, "form")), stream, avoid=used)
            question = job.run()
            used.add(job.tally.fingerprint)
            if "anki" in self.formats:
                variants.append(variant_of(question, digest(*stream).hex()[:16]))
            if "site" in self.formats:
                files += site.bank_files(question, number, job.sweeps(), self.labels)
        return Pool(type_id, tuple(variants)), files

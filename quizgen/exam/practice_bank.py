"""Questions for students to practise on, which give away nothing of the exam."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.errors import QuizgenError
from quizgen.exam.folder import Staging
from quizgen.exam.plan import Plan
from quizgen.exam.workers import Workers
from quizgen.model.labels import Labels
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest
from quizgen.practice import site
from quizgen.writers.files import File
from quizgen.writers.lms.anki import write_anki
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant, variant_of

USUAL_SIZE, LARGEST_SIZE = 10, 200


def write_practice(
    stage: Staging, plan: Plan, versions: int | None, formats: Sequence[str], on_the_exam: set[bytes], workers: Workers
) -> None:
    """Variants of every type that the exam names or could have picked, in forms drawn afresh."""
    if not plan.practice:
        raise QuizgenError("Practice material holds generated questions only, and this exam has none. Add a type.")
    sheet, ids, size = plan.exam.sheet, sorted(plan.practice), min(versions or USUAL_SIZE, LARGEST_SIZE)
    seed = digest(plan.exam.seed, "practice").hex()  # one-way, so the exam's seed cannot be worked out
    bank = _Bank(seed, size, formats, on_the_exam, plan.folders, sheet.labels)
    pools = [Pool(type_id, stage.scratch / type_id) for type_id in ids]
    jobs = [(type_id, plan.practice[type_id]) for type_id in ids]
    drawn = workers.map("Drawing practice questions", bank.draw, jobs, len(jobs) * size)
    for pool, (variants, files) in zip(pools, drawn, strict=True):
        stage.write(files)
        for variant in variants:
            pool.add(variant)
    if "anki" in formats:
        write_anki(sheet, pools, stage.root)
    if "site" in formats:
        types = [found.summary() for found in registry.load(plan.folders).select(ids)]
        app = site.app_files(sheet.course or "Machine learning", types, size, sheet.labels)
        stage.write((f"site/{name}", content) for name, content in app.items())


@attrs.frozen
class _Bank:
    seed: str
    size: int
    formats: Sequence[str]
    avoid: set[bytes]
    folders: Sequence[Path]
    labels: Labels

    def draw(self, type_id: str, options: Mapping[str, OptionValue]) -> tuple[list[Variant], list[File]]:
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
        return variants, files

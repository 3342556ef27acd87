"""Questions for students to practise on, which give away nothing of the exam."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.engine.translation.own import warn_of_shortfall
from quizgen.engine.voice import Voice
from quizgen.errors import QuizgenError
from quizgen.exam.folder import Staging
from quizgen.exam.plan import Plan
from quizgen.exam.workers import Workers
from quizgen.model.labels import Labels
from quizgen.model.question import OptionValue
from quizgen.model.serial import digest
from quizgen.practice import site
from quizgen.practice.pictures import topic_picture
from quizgen.practice.sliders import sliders
from quizgen.practice.texts import practice_entries
from quizgen.writers.files import File
from quizgen.writers.html import check_of
from quizgen.writers.lms.anki import write_anki
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant, variant_of

USUAL_SIZE = 10
LARGEST_SIZE = 200


def write_practice(
    stage: Staging, plan: Plan, versions: int | None, formats: Sequence[str], on_the_exam: set[bytes], workers: Workers
) -> None:
    """Variants of every type that the exam names or could have picked, in forms drawn afresh."""
    if not plan.practice:
        raise QuizgenError("Practice material holds generated questions only, and this exam has none. Add a type.")
    sheet = plan.exam.sheet
    voice = Voice.of(plan.exam)
    ids = sorted(plan.practice)
    size = min(versions or USUAL_SIZE, LARGEST_SIZE)
    seed = digest(plan.exam.seed, "practice").hex()  # one-way, so the exam's seed cannot be worked out
    bank = _Bank(seed, size, formats, on_the_exam, plan.folders, sheet.labels, voice)
    pools = [Pool(type_id, stage.scratch / type_id) for type_id in ids]
    jobs = [(type_id, plan.practice[type_id]) for type_id in ids]
    drawn = workers.map("Drawing practice questions", bank.draw, jobs, len(jobs) * size)
    checks = {}
    for type_id, pool, (variants, files, own_checks) in zip(ids, pools, drawn, strict=True):
        checks[type_id] = own_checks
        stage.write(files)
        for variant in variants:
            pool.add(variant)
    if "anki" in formats:
        write_anki(sheet, pools, stage.root)
    if "site" in formats:
        known = registry.load(plan.folders)
        types = known.select(ids)
        summaries = [site.summary_of(found, voice) for found in types]
        app = site.app_files(sheet.course, summaries, checks, sheet.labels, voice.translation)
        if voice.translation.exists:
            warn_of_shortfall(voice.translation, practice_entries())
        for topic in sorted({found.topic for found in types}):
            of_topic = [found for found in types if found.topic == topic]
            app[f"pictures/{topic}.svg"] = topic_picture(of_topic, known, voice, avoid=on_the_exam)
        stage.write((f"site/{name}", content) for name, content in app.items())


@attrs.frozen
class _Bank:
    seed: str
    size: int
    formats: Sequence[str]
    avoid: set[bytes]
    folders: Sequence[Path]
    labels: Labels
    voice: Voice

    def draw(self, type_id: str, options: Mapping[str, OptionValue]) -> tuple[list[Variant], list[File], list[str]]:
        """The variants for a deck, and for a site their files and their checks."""
        question_type = registry.load(self.folders).get(type_id)
        used = set(self.avoid)
        variants = []
        files: list[File] = []
        checks = []
        for number in range(self.size):
            stream = self.seed, number, type_id
            settled = question_type.settle(options, generator(*stream, "form"), site.deep_share(number))
            job = Job(question_type, settled, stream, avoid=used, voice=self.voice)
            question = job.run()
            used.add(job.tally.fingerprint)
            if "anki" in self.formats:
                variants.append(variant_of(question, self.labels, digest(*stream).hex()[:16]))
            if "site" in self.formats:
                files += site.bank_files(question, number, sliders(question, job.sweeps(), self.labels), self.labels)
                checks.append(check_of(question))
        return variants, files, checks

"""Draw one paper from an exam's plan. It depends on the exam and the seat alone."""

from quizgen.engine.generate import Job
from quizgen.engine.registry import Registry
from quizgen.exam.codes import version_code
from quizgen.model.exam import Exam, Paper, Seat


def draw_paper(exam: Exam, seat: Seat, registry: Registry) -> Paper:
    questions = []
    used: set[bytes] = set()
    for slot in exam.slots:
        job = Job(registry.get(slot.type), slot.options, (exam.seed, seat.stream, slot.stream), avoid=used)
        questions.append(job.run())
        used.add(job.tally.fingerprint)
    code = version_code(exam.seed, seat.stream, questions)
    return Paper(seat, code, tuple(questions), tuple(range(len(questions))))

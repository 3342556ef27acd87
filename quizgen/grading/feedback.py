"""Write everyone's feedback PDF. Typesetting is the slow step of grading, so unchanged results keep theirs."""

import hashlib
from collections.abc import Mapping, Sequence
from importlib.metadata import version

from quizgen.exam.folder import Staging
from quizgen.exam.workers import Workers
from quizgen.grading.identify import Register
from quizgen.model.record import Listed, Record
from quizgen.model.results import Result
from quizgen.model.serial import digest
from quizgen.writers.files import File
from quizgen.writers.names import paper_name
from quizgen.writers.pdf.feedback import feedback_pdf


def feedback_file(result: Result) -> str:
    """Students who are on no roster can share a version, and their IDs may differ only in what a file name loses."""
    student = result.student
    name = paper_name(student, result.code)
    if not student.name and name != f"{student.student_id}-{result.code}":
        name = f"{name.removesuffix(result.code)}{digest(student.student_id).hex()[:8]}-{result.code}"
    return f"feedback/{name}.pdf"


def write_feedback(
    stage: Staging, record: Record, results: Sequence[Result], seals: Mapping[str, str], workers: Workers | None
) -> dict[str, str]:
    """Return each file's seal, which ties its bytes to the result that it shows. `seals` are those of the last run.

    Without `workers`, the files that are still current are kept, and no others are written.
    """
    release = version("quizgen")

    def seal(result: Result, pdf: bytes) -> str:
        return hashlib.sha256(digest(release, result) + pdf).hexdigest()[:32]

    register = Register(record.index)
    jobs = []
    for result in results:
        name = feedback_file(result)
        pdf = (stage.folder / name).read_bytes() if (stage.folder / name).is_file() else b""
        if seal(result, pdf) == seals.get(name):
            stage.write([(name, pdf)])
        else:
            jobs.append((record.unlisted(), register.paper(result.code), result))
    if workers:
        stage.write(workers.map("Writing feedback", _typeset, jobs, len(jobs) * len(record.exam.slots)))
    staged = [each for each in results if (stage.root / feedback_file(each)).exists()]
    return {feedback_file(each): seal(each, (stage.root / feedback_file(each)).read_bytes()) for each in staged}


def _typeset(record: Record, listed: Listed, result: Result) -> File:
    return feedback_file(result), feedback_pdf(record.exam, record.paper(listed), result)

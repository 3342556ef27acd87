"""The real PDF pages of one paper and of its solutions."""

from io import BytesIO

import attrs
import flask
import pypdfium2

from quizgen.engine import registry
from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.exam.papers import draw_paper
from quizgen.exam.plan import Plan
from quizgen.exam.workers import Progress
from quizgen.model.exam import Seat
from quizgen.model.language_names import language_name
from quizgen.studio import exam_file
from quizgen.studio.composing.shared import asked_number, blueprint, exam_page, shows_an_exam
from quizgen.studio.exam_file import Loaded
from quizgen.studio.jobs import Job
from quizgen.studio.pages import done
from quizgen.studio.workspace import workspace
from quizgen.writers.pdf.handout import handout_pdf
from quizgen.writers.pdf.solutions import solutions_pdf

# Up to here, typesetting is over sooner than another process could start.
_MOST_TYPESET_AT_ONCE = 12
_PIXELS_PER_POINT = 2
_TITLE = "Typesetting a sample paper"


@attrs.frozen
class _Sample:
    """`job` has the PDFs as its result, by their kind."""

    exam: Loaded
    seat: Seat
    job: Job


def typeset(plan: Plan, seat: Seat, progress: Progress) -> dict[str, bytes]:
    progress("Drawing the questions", 0, 3)
    paper, _ = draw_paper(plan.exam, seat, registry.load(plan.folders), proofread=False)
    exam = plan.exam.in_language(seat.language)
    progress("Setting the paper", 1, 3)
    handout = handout_pdf(exam, paper)
    progress("Setting the solutions", 2, 3)
    return {"paper": handout, "solutions": solutions_pdf(exam, paper)}


@blueprint.get("/sample")
@shows_an_exam
def sample(exam: Loaded) -> str:
    seat = _seat(exam)
    job = _job(exam)
    kind = "solutions" if flask.request.args.get("kind") == "solutions" else "paper"
    sizes = []
    if job and job.state == "done":
        with engine_lock:  # pdfium serves one thread at a time
            document = pypdfium2.PdfDocument(job.result[kind])
            sizes = [document.get_page_size(index) for index in range(len(document))]
            document.close()
    asked = {"copy": seat.number, "language": seat.language or None}
    latest = workspace().jobs.latest
    values = {"sample": job, "kind": kind, "sizes": sizes, "asked": asked, "is_busy": latest and latest.is_running}
    return exam_page("composing/sample.html", exam, language_name=language_name, **values)


@blueprint.post("/sample")
def make_sample() -> flask.Response:
    exam = exam_file.current()
    seat = _seat(exam)
    if not exam.plan.exam.slots:
        raise QuizgenError("Add a question first.")
    job = Job(_TITLE, flask.request.script_root + flask.request.full_path)
    if len(exam.plan.exam.slots) > _MOST_TYPESET_AT_ONCE:
        workspace().jobs.start(job, typeset, exam.plan, seat)
    else:
        _typeset_at_once(job, exam.plan, seat)
    flask.current_app.extensions["sample"] = _Sample(exam, seat, job)
    return done("")


@blueprint.get("/sample/<any(paper, solutions):kind>.pdf")
def sample_pdf(kind: str) -> flask.Response:
    return flask.send_file(BytesIO(_pdf(kind)), as_attachment=True, download_name=f"sample-{kind}.pdf")


@blueprint.get("/sample/<any(paper, solutions):kind>/<int:number>.png")
def sample_page(kind: str, number: int) -> flask.Response:
    content = _pdf(kind)
    with engine_lock:
        document = pypdfium2.PdfDocument(content)
        try:
            if number not in range(1, len(document) + 1):
                flask.abort(404, "The sample has no such page.")
            image = document[number - 1].render(scale=_PIXELS_PER_POINT).to_pil().copy()
        finally:
            document.close()
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return flask.Response(file.getvalue(), mimetype="image/png")


def _typeset_at_once(job: Job, plan: Plan, seat: Seat) -> None:
    try:
        with engine_lock:
            job.result = typeset(plan, seat, lambda *_: None)
        job.state = "done"
    except QuizgenError as error:
        job.error = str(error)
        job.state = "failed"


def _seat(exam: Loaded) -> Seat:
    language = flask.request.args.get("language", "")
    return Seat(asked_number("copy", 1), language=language if language in exam.plan.exam.other_languages else "")


def _job(exam: Loaded) -> Job | None:
    """That of the sample which the address asks for, unless the exam has changed since."""
    latest: _Sample | None = flask.current_app.extensions.get("sample")
    return latest.job if latest and latest.exam is exam and latest.seat == _seat(exam) else None


def _pdf(kind: str) -> bytes:
    job = _job(exam_file.current())
    if not job or job.state != "done":
        flask.abort(404, "The exam has changed since this sample was made. Open the sample paper again.")
    content: bytes = job.result[kind]
    return content

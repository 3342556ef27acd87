"""Moodle XML: a category for each exam entry, holding its variants."""

from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.builder import E

from quizgen.model.answers import Multiple
from quizgen.model.exam import Exam
from quizgen.writers.files import save
from quizgen.writers.lms import notes, settings
from quizgen.writers.lms.moodle.bank_question import question_element
from quizgen.writers.lms.moodle.differences import marking_differences
from quizgen.writers.lms.moodle.questions import moodle_portions
from quizgen.writers.lms.moodle.separators import language_to_force
from quizgen.writers.lms.moodle.text import as_name
from quizgen.writers.lms.pools import Pool, total_points
from quizgen.writers.lms.portions import Portion
from quizgen.writers.lms.xml_files import DECLARATION

MAX_BYTES = 1_900_000  # unconfigured PHP accepts uploads of 2 MB
_OPENING = DECLARATION + b"<quiz>\n"
_CLOSING = b"</quiz>\n"


def write_moodle(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    # The first version code sets this build's categories apart from an earlier import of the same exam.
    top = f"{as_name(exam.sheet.title, most=100)} {pools[0].variant_names[0]}".strip()
    portions = [portion for pool in pools for portion in moodle_portions(pool)]
    for count, volume in enumerate(_volumes(exam, top, portions), start=1):
        save(folder, [("lms/moodle.xml" if count == 1 else f"lms/moodle-{count}.xml", volume)])
    names = {1: "moodle.xml", 2: "moodle.xml and moodle-2.xml"}.get(count, f"moodle.xml to moodle-{count}.xml")
    steps = [
        "This format fills a question bank. For a whole quiz in one upload, export the format moodle-quiz instead.",
        f"In the course's question bank choose Import and Moodle XML format, and upload {names}. "
        "Upload each file once: a second import doubles its questions.",
        *_quiz_steps(exam, pools),
        f'Add one random question from each subcategory of "{unescape(top)}".',
        f"Set the quiz's Maximum grade, which starts at 10, to {total_points(pools):g}.",
        "Moodle gives each random question 1 mark. Set these maximum marks instead:",
    ]
    marks = [f"{portion.name}: {portion.points:g}" for portion in portions]
    save(folder, [notes.note("moodle", steps, _differences(exam, pools), marks)])


def _quiz_steps(exam: Exam, pools: Sequence[Pool]) -> list[str]:
    minutes = settings.time_limit(exam)
    return notes.applying(
        (settings.is_practice(exam), "Make a quiz, and set How questions behave to Immediate feedback."),
        (
            not settings.is_practice(exam),
            "Make a quiz. Left as it is, it shows every solution after a blank attempt and then allows another. So "
            'set Attempts allowed to 1 and a closing date, and under Review options clear every box in "Immediately '
            'after the attempt" and "Later, while the quiz is still open".',
        ),
        (minutes, f"Set its Time limit to {minutes} minutes."),
        (notes.has_decimals(pools), language_to_force(exam)),
    )


def _volumes(exam: Exam, top: str, portions: Iterable[Portion]) -> Iterator[bytes]:
    body = bytearray()
    for portion in portions:
        path = "/".join(["$course$", "top", top.replace("/", "//"), portion.name])
        heading = _xml(E.question(E.category(E.text(path)), type="category"))
        pending = heading  # it goes before the first question of the category in each volume
        for variant in portion.pool:
            question = _xml(question_element(exam, portion, variant))
            if body and sum(map(len, [_OPENING, body, pending, question, _CLOSING])) > MAX_BYTES:
                yield _OPENING + body + _CLOSING
                body = bytearray()
                pending = heading
            body += pending + question
            pending = b""
    yield _OPENING + body + _CLOSING


def _xml(element: Any) -> bytes:
    return bytes(etree.tostring(element, encoding="utf-8", xml_declaration=False)) + b"\n"


def _differences(exam: Exam, pools: Sequence[Pool]) -> list[str]:
    has_ticks = any(isinstance(answer, Multiple) for answer in notes.answers_in(pools))
    of_this_format = notes.applying(
        (
            any(len(pool.form.parts) > 1 for pool in pools),
            "A question of several parts is a cloze, whose default mark is a sum of whole weights and may be a "
            "multiple of its points. The maximum mark that you set in the quiz is what counts.",
        ),
        (
            has_ticks or exam.sheet.scoring.penalty,
            "Within a cloze, the loss for a wrong tick or choice is rounded to a whole percent.",
        ),
    )
    return marking_differences(exam, pools) + of_this_format + notes.layout_differences(exam)

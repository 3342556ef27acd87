"""Moodle XML: a category for each exam entry, holding its variants."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs
from lxml import etree
from lxml.builder import E

from quizgen.model.answers import Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Question
from quizgen.writers.files import save
from quizgen.writers.lms import notes
from quizgen.writers.lms.moodle_question import nearest_grade, needs_cloze, question_element
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant

MAX_BYTES = 1_900_000  # unconfigured PHP accepts uploads of 2 MB
_OPENING, _CLOSING = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', b"</quiz>\n"


@attrs.frozen
class _Category:
    name: str
    points: float
    variants: Iterable[Variant]


def write_moodle(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    # The first version code sets this build's categories apart from an earlier import of the same exam.
    top = f"{' '.join(exam.sheet.title.split())[:100]} {pools[0].variant_names[0]}".strip()
    categories = [category for pool in pools for category in _categories(pool)]
    for count, volume in enumerate(_volumes(exam, top, categories), start=1):
        save(folder, [("lms/moodle.xml" if count == 1 else f"lms/moodle-{count}.xml", volume)])
    names = {1: "moodle.xml", 2: "moodle.xml and moodle-2.xml"}.get(count, f"moodle.xml to moodle-{count}.xml")
    steps = [
        f"In the course's question bank choose Import and Moodle XML format, and upload {names}. "
        "Upload each file once: a second import doubles its questions.",
        f'Make a quiz, and add one random question from each subcategory of "{top}".',
        "Moodle gives each random question 1 mark. Set these maximum marks instead:",
    ]
    marks = [f"{category.name}: {category.points:g}" for category in categories]
    save(folder, [notes.note("moodle", steps, _differences(exam, pools), marks)])


def _categories(pool: Pool) -> Iterator[_Category]:
    form = pool.form
    if not _has_open_part(form):
        yield _Category(pool.name, form.points, pool)
        return
    for letter, part in form.lettered_parts():  # a cloze cannot hold an essay
        alone = Variant(attrs.evolve(form, parts=(part,)), pool.variant_names[0])
        yield _Category(f"{pool.name} {letter}".strip(), part.points, [alone])


def _volumes(exam: Exam, top: str, categories: Iterable[_Category]) -> Iterator[bytes]:
    body = bytearray()
    for category in categories:
        path = "/".join(["$course$", "top", top.replace("/", "//"), category.name])
        heading = pending = _xml(E.question(E.category(E.text(path)), type="category"))
        for variant in category.variants:
            question = _xml(question_element(exam, category.name, variant))
            if body and sum(map(len, [_OPENING, body, pending, question, _CLOSING])) > MAX_BYTES:
                yield _OPENING + body + _CLOSING
                body, pending = bytearray(), heading
            body += pending + question
            pending = b""
    yield _OPENING + body + _CLOSING


def _xml(element: Any) -> bytes:
    return bytes(etree.tostring(element, encoding="utf-8", xml_declaration=False)) + b"\n"


def _has_open_part(question: Question) -> bool:
    return any(isinstance(part.answer, Open) for part in question.parts)


def _differences(exam: Exam, pools: Sequence[Pool]) -> list[str]:
    scoring, questions = exam.sheet.scoring, [pool.form for pool in pools]
    answers = notes.answers_in(pools)
    in_cloze = [part.answer for q in questions if needs_cloze(q) and not _has_open_part(q) for part in q.parts]
    partly = any(isinstance(a, Multiple | Matching) for a in answers) or any(isinstance(a, Ordering) for a in in_cloze)
    return notes.applying(
        (
            scoring.rule != "partial" and partly,
            "Moodle gives partial credit for ticking several options and for matching, and for ordering within a "
            "question of several parts. It has no all-or-nothing setting for these.",
        ),
        (
            scoring.penalty,
            "Only single choices carry the penalty. On its own, such a question costs "
            f"{nearest_grade(100 * scoring.penalty):g}%, the nearest grade that Moodle accepts. No floor is applied, "
            "so a question can score below zero.",
        ),
        (
            any(isinstance(answer, Multiple) for answer in in_cloze),
            "Within a question of several parts, the loss for a wrong tick is rounded up to a whole percent.",
        ),
        (
            any(isinstance(answer, Ordering) and answer not in in_cloze for answer in answers),
            "Ordering questions need Moodle 4.4 or newer, or the ordering plug-in.",
        ),
        (
            any(isinstance(answer, Numeric) for answer in answers),
            "Moodle reads 0.75 but not 3/4, and 0,75 only where the site's language uses a comma.",
        ),
        (
            any(map(_has_open_part, questions)),
            "Open questions are marked by hand. A question with an open part is split into one for each part.",
        ),
    ) + notes.layout_differences(exam)

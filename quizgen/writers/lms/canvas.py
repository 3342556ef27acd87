"""A Canvas Classic quiz in QTI 1.2. Canvas recognises patterns, so this keeps to those that it exports itself."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree
from lxml.builder import E

from quizgen.model.exam import Exam
from quizgen.model.serial import digest
from quizgen.writers.files import save
from quizgen.writers.lms import notes
from quizgen.writers.lms.canvas_item import ItemWriter
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.package import IMAGES, Package, packaging
from quizgen.writers.lms.pools import Pool

LONGEST_EDITABLE_FEEDBACK, SLOW_IMPORT = 5_120, 1_500
_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"

_Group = tuple[str, float, Iterable[Any]]  # its name, its points and its items


def write_canvas(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    ident = f"quiz{digest([name for pool in pools for name in pool.variant_names]).hex()[:20]}"
    path, draft = f"{ident}/{ident}.xml", folder / "lms" / f"{ident}.xml"
    with packaging(folder / "lms/canvas.zip", ident) as package:
        writer = ItemWriter(Markup(exam.sheet.labels, exam.assets, f"$IMS-CC-FILEBASE$/{IMAGES}"))
        # An archive takes one file at a time, and the images arrive while the quiz is being written.
        with draft.open("wb") as file:
            _write_quiz(file, ident, exam.sheet.title, _groups(pools, writer, package))
        package.archive.copy(path, draft)
        draft.unlink()
        package.declare(ident, "imsqti_xmlv1p2", path)
        for name in package.images:
            package.declare(name.removesuffix(".png"), "webcontent", IMAGES + name)
    steps = [
        "In the course's Settings choose Import Course Content and QTI .zip file, and upload canvas.zip.",
        'It makes a Classic quiz with a question group for each pool. Leave "Shuffle Answers" off, since the '
        "solutions refer to options by letter. Preview the quiz, then publish it.",
    ]
    save(folder, [notes.note("canvas", steps, _differences(exam, pools, writer.longest_feedback))])


def _write_quiz(file: BinaryIO, ident: str, title: str, groups: Iterable[_Group]) -> None:
    with etree.xmlfile(file, encoding="UTF-8") as xml:
        xml.write_declaration()
        with (
            xml.element("questestinterop", nsmap={None: _NAMESPACE}),
            xml.element("assessment", ident=ident, title=title),
            xml.element("section", ident="root_section"),
        ):
            for name, points, items in groups:
                with xml.element("section", ident=f"group{digest(ident, name).hex()[:20]}", title=name):
                    worth = E.selection_extension(E.points_per_item(f"{points:g}"))
                    xml.write(E.selection_ordering(E.selection(E.selection_number("1"), worth)))
                    for item in items:
                        xml.write(item)


def _groups(pools: Sequence[Pool], writer: ItemWriter, package: Package) -> Iterator[_Group]:
    """One for each part, since a Canvas question has only one."""

    def items(pool: Pool, name: str, index: int) -> Iterator[Any]:
        for variant in pool:
            yield writer.item(name, variant, *variant.question.lettered_parts()[index])
            package.add_images(writer.markup.take_images())

    for pool in pools:
        for index, (letter, part) in enumerate(pool.form.lettered_parts()):
            name = f"{pool.name} {letter}".strip()
            yield name, part.points, items(pool, name, index)


def _differences(exam: Exam, pools: Sequence[Pool], longest_feedback: int) -> list[str]:
    scoring, kinds = exam.sheet.scoring, {answer.kind for answer in notes.answers_in(pools)}
    items = sum(len(pool.form.parts) * len(pool.variant_names) for pool in pools)
    return notes.applying(
        (
            any(len(pool.form.parts) > 1 for pool in pools),
            "A Canvas question has one part, so each part is a group of its own that repeats the stem and figure. "
            "A student may get the parts of one question from different variants.",
        ),
        (
            "multiple" in kinds,
            "With k right options, Canvas adds 1/k for each right tick and takes 1/k for each wrong one, so ticking "
            "everything can earn points.",
        ),
        (
            scoring.rule != "partial" and kinds & {"multiple", "ordering", "matching"},
            "Canvas has no all-or-nothing rule: ticking, ordering and matching earn partial credit.",
        ),
        (scoring.penalty, "Canvas has no negative marks, so the penalty is not applied."),
        ("ordering" in kinds, "Ordering is asked as matching places to letters."),
        ("open" in kinds, "Open questions are marked by hand."),
        (
            longest_feedback > LONGEST_EDITABLE_FEEDBACK,
            "Some solutions are too long for Canvas's editor to save, so leave them unedited.",
        ),
        (
            items >= SLOW_IMPORT,
            f"This quiz holds {items:,} questions, and imports of that size can hang. If so, use fewer versions.",
        ),
    ) + notes.layout_differences(exam)

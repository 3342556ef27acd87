"""The package of a Canvas quiz: its groups of questions, its settings and its images."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lxml.builder import E, ElementMaker

from quizgen.model.exam import Exam, Section
from quizgen.model.serial import digest
from quizgen.writers.files import save
from quizgen.writers.lms import notes, settings
from quizgen.writers.lms.canvas.advice import differences, steps
from quizgen.writers.lms.canvas.items import ItemWriter, can_join
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.package import IMAGES, Package, packaging
from quizgen.writers.lms.pools import Pool, build_ident, total_points
from quizgen.writers.lms.portions import Portion, portions
from quizgen.writers.lms.xml_files import add_xml, streamed_xml

_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_SETTINGS_NAMESPACE = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_UNLIMITED = "-1"
_LONGEST_TITLE = 255


def write_canvas(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    ident = f"quiz{build_ident(pools)}"
    quiz_path = f"{ident}/{ident}.xml"
    settings_path = f"{ident}/assessment_meta.xml"  # Canvas finds it by this very path
    split = [portions(pool, can_join) for pool in pools]
    points = total_points(pools)
    writer = ItemWriter(Markup(exam.sheet.labels, exam.assets, f"$IMS-CC-FILEBASE$/{IMAGES}"))
    with packaging(folder / "lms/canvas.zip", ident) as package:
        add_xml(package.archive, settings_path, _settings(exam, ident, writer.markup, points))
        with (
            streamed_xml(package.archive, quiz_path, folder / "lms") as xml,
            xml.element("questestinterop", nsmap={None: _NAMESPACE}),
            xml.element("assessment", ident=ident, title=exam.sheet.title[:_LONGEST_TITLE]),
            xml.element("section", ident="root_section"),
        ):
            for heading, entry in zip(_headings(exam), split, strict=True):
                if heading:
                    xml.write(writer.heading(heading, f"text{digest(ident, entry[0].name).hex()[:20]}"))
                for portion in entry:
                    _write_group(xml, ident, portion, writer, package)
        package.declare(ident, "imsqti_xmlv1p2", quiz_path, needs=[f"{ident}_settings"])
        package.declare(f"{ident}_settings", _SETTINGS_RESOURCE, settings_path)
        for name in package.images:
            package.declare(name.removesuffix(".png"), "webcontent", IMAGES + name)
    save(folder, [notes.note("canvas", steps(exam, points), differences(exam, split, writer.longest_feedback))])


def _headings(exam: Exam) -> Iterable[Section | None]:
    """For each entry, the section that it opens, if that has anything to say."""
    previous = None
    for slot in exam.slots:
        section = exam.sections[slot.section]
        yield section if slot.section != previous and section != Section() else None
        previous = slot.section


def _write_group(xml: Any, quiz: str, portion: Portion, writer: ItemWriter, package: Package) -> None:
    with xml.element("section", ident=f"group{digest(quiz, portion.name).hex()[:20]}", title=portion.name):
        worth = E.selection_extension(E.points_per_item(f"{portion.points:g}"))
        xml.write(E.selection_ordering(E.selection(E.selection_number("1"), worth)))
        for variant in portion.pool:
            xml.write(writer.item(portion, variant))
            package.add_images(writer.markup.take_images())


def _settings(exam: Exam, ident: str, markup: Markup, points: float) -> Any:
    practice = settings.is_practice(exam)
    fields = {
        "title": exam.sheet.title[:_LONGEST_TITLE],
        "description": markup.block(exam.sheet.instructions),
        "quiz_type": "practice_quiz" if practice else "assignment",
        "points_possible": f"{points:g}",
        "allowed_attempts": _UNLIMITED if practice else "1",
        "scoring_policy": "keep_highest",
        "show_correct_answers": "true" if practice else "false",
        "shuffle_answers": "false",  # the solutions speak of options by letter
        "available": "false",
    }
    if not practice:
        # A worked solution is a comment, which Canvas shows with the responses even if it hides the right answers.
        fields["hide_results"] = "always"
    if minutes := settings.time_limit(exam):
        fields["time_limit"] = str(minutes)
    maker = ElementMaker(namespace=_SETTINGS_NAMESPACE, nsmap={None: _SETTINGS_NAMESPACE})
    return maker.quiz(*(maker(name, value) for name, value in fields.items()), identifier=ident)

"""A Canvas Classic quiz in QTI 1.2. Canvas recognises patterns, so this keeps to those that it exports itself."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import attrs
from lxml import etree
from lxml.builder import E

from quizgen.errors import QuizgenError
from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.serial import digest
from quizgen.writers.files import save
from quizgen.writers.lms import notes
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.package import IMAGES, Package, packaging
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant

LONGEST_STEM, LONGEST_EDITABLE_FEEDBACK, MOST_DECIMALS, SLOW_IMPORT = 16_384, 5_120, 4, 1_500
_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_RESPONSE = "response1"
_TYPES = {
    "single": "multiple_choice_question",
    "multiple": "multiple_answers_question",
    "ordering": "matching_question",
    "matching": "matching_question",
    "numeric": "numerical_question",
    "open": "essay_question",
}


def write_canvas(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    ident = f"quiz{digest([name for pool in pools for name in pool.variant_names]).hex()[:20]}"
    path, draft = f"{ident}/{ident}.xml", folder / "lms" / f"{ident}.xml"
    with packaging(folder / "lms/canvas.zip", ident) as package:
        writer = _Writer(Markup(exam.sheet.labels, exam.assets, f"$IMS-CC-FILEBASE$/{IMAGES}"), package)
        # An archive takes one file at a time, and the images arrive while the quiz is being written.
        with draft.open("wb") as file:
            writer.write_quiz(file, ident, exam.sheet.title, pools)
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


def _material(text: str, kind: str = "text/html") -> Any:
    return E.material(E.mattext(text, texttype=kind))


def _score(condition: Any, value: str = "100", action: str = "Set") -> Any:
    attributes = {"continue": "No"} if action == "Set" else {}
    return E.respcondition(E.conditionvar(*condition), E.setvar(value, action=action, varname="SCORE"), attributes)


@attrs.define
class _Writer:
    markup: Markup
    package: Package
    longest_feedback: int = 0
    # Canvas takes the first run of digits in an option's ident as its id, so they are plain, distinct integers.
    _numbers: Iterator[int] = attrs.field(factory=lambda: count(1001))

    def write_quiz(self, file: BinaryIO, ident: str, title: str, pools: Sequence[Pool]) -> None:
        with etree.xmlfile(file, encoding="UTF-8") as xml:
            xml.write_declaration()
            with (
                xml.element("questestinterop", nsmap={None: _NAMESPACE}),
                xml.element("assessment", ident=ident, title=title),
                xml.element("section", ident="root_section"),
            ):
                for pool in pools:
                    self._write_groups(xml, pool)

    def _write_groups(self, xml: Any, pool: Pool) -> None:
        """One group for each part, since a Canvas question has only one."""
        for index, (letter, part) in enumerate(pool.form.lettered_parts()):
            name, points = f"{pool.name} {letter}".strip(), E.points_per_item(f"{part.points:g}")
            with xml.element("section", ident=f"group{digest(name, pool.variant_names[0]).hex()[:20]}", title=name):
                xml.write(E.selection_ordering(E.selection(E.selection_number("1"), E.selection_extension(points))))
                for variant in pool:
                    xml.write(self._item(name, variant, letter, variant.question.parts[index]))
                    self.package.add_images(self.markup.take_images())

    def _item(self, name: str, variant: Variant, letter: str, part: Part) -> Any:
        answer, markup = part.answer, self.markup
        stem = markup.lone_part(variant, letter, part)
        stem += markup.option_list(answer) if isinstance(answer, Ordering | Matching) else ""
        if len(stem) > LONGEST_STEM:
            raise QuizgenError(f"Question {name} is over Canvas's limit of {LONGEST_STEM:,} characters. Shorten it.")
        if isinstance(answer, Numeric) and answer.decimals > MOST_DECIMALS:
            raise QuizgenError(
                f"Question {name}: Canvas keeps only {MOST_DECIMALS} decimals. Ask for fewer, or rescale the answer."
            )
        feedback = markup.solution(variant, [(letter, part)])
        self.longest_feedback = max(self.longest_feedback, len(feedback))
        responses, conditions = self._interaction(part)
        fields = {"question_type": _TYPES[answer.kind], "points_possible": f"{part.points:g}"}
        always = E.respcondition(
            E.conditionvar(E.other()),
            E.displayfeedback(feedbacktype="Response", linkrefid="general_fb"),
            {"continue": "Yes"},
        )
        outcomes = E.outcomes(E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"))
        return E.item(
            E.itemmetadata(
                E.qtimetadata(*(E.qtimetadatafield(E.fieldlabel(k), E.fieldentry(v)) for k, v in fields.items()))
            ),
            E.presentation(_material(stem), *responses),
            E.resprocessing(outcomes, always, *conditions),
            E.itemfeedback(E.flow_mat(_material(feedback)), ident="general_fb"),
            ident=f"q{digest(name, variant.ident).hex()[:24]}",
            title=f"{name} {variant.name}",
        )

    def _interaction(self, part: Part) -> tuple[list[Any], list[Any]]:
        answer, markup = part.answer, self.markup
        if isinstance(answer, Numeric | Open):
            blank = E.render_fib(
                E.response_label(ident="answer1"), {"fibtype": "Decimal"} if isinstance(answer, Numeric) else {}
            )
            response = E.response_str(blank, ident=_RESPONSE, rcardinality="Single")
            if isinstance(answer, Open):
                return [response], []
            low, high = (f"{bound:f}" for bound in answer.bounds())
            return [response], [_score([E.vargte(low, respident=_RESPONSE), E.varlte(high, respident=_RESPONSE)])]
        ids = {letter: str(next(self._numbers)) for letter in answer.letters}
        if isinstance(answer, Choice | Multiple):
            labels = (E.response_label(_material(markup.option(answer, letter)), ident=ids[letter]) for letter in ids)
            cardinality = "Single" if isinstance(answer, Choice) else "Multiple"
            ticked = {letter: E.varequal(ids[letter], respident=_RESPONSE) for letter in ids}
            condition = ticked[answer.key[0]]
            if isinstance(answer, Multiple):
                condition = E(
                    "and", *(tick if letter in answer.key else E("not", tick) for letter, tick in ticked.items())
                )
            response = E.response_lid(E.render_choice(*labels), ident=_RESPONSE, rcardinality=cardinality)
            return [response], [_score([condition])]
        # Canvas has no ordering, so places are matched to letters.
        prompts = markup.places(answer) if isinstance(answer, Ordering) else list(map(markup.inline, answer.prompts))
        responses, conditions = [], []
        for prompt, key in zip(prompts, answer.key, strict=True):
            ident = f"response_{next(self._numbers)}"
            labels = (E.response_label(_material(letter, "text/plain"), ident=ids[letter]) for letter in ids)
            responses.append(E.response_lid(_material(prompt), E.render_choice(*labels), ident=ident))
            conditions.append(_score([E.varequal(ids[key], respident=ident)], f"{100 / len(prompts):.2f}", "Add"))
        return responses, conditions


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

"""A Canvas Classic quiz in QTI 1.2. Canvas recognises patterns, so this keeps to those that it exports itself."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import attrs

from quizgen.errors import QuizgenError
from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.serial import digest
from quizgen.writers.files import File
from quizgen.writers.lms import notes
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.package import IMAGES, maker, package, resource
from quizgen.writers.lms.pools import Pool, Variant

LONGEST_STEM, LONGEST_EDITABLE_FEEDBACK, MOST_DECIMALS, SLOW_IMPORT = 16_384, 5_120, 4, 1_500
_E = maker("http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
_RESPONSE = "response1"
_TYPES = {
    "single": "multiple_choice_question",
    "multiple": "multiple_answers_question",
    "ordering": "matching_question",
    "matching": "matching_question",
    "numeric": "numerical_question",
    "open": "essay_question",
}


def canvas_files(exam: Exam, pools: Sequence[Pool]) -> list[File]:
    writer = _Writer(Markup(exam.sheet.labels, exam.assets, f"$IMS-CC-FILEBASE$/{IMAGES}"))
    groups = [group for pool in pools for group in writer.groups(pool)]
    ident = f"quiz{digest([variant.name for pool in pools for variant in pool.variants]).hex()[:20]}"
    quiz = _E.questestinterop(
        _E.assessment(_E.section(*groups, ident="root_section"), ident=ident, title=exam.sheet.title)
    )
    images, path = writer.markup.images, f"{ident}/{ident}.xml"
    resources = [resource(ident, "imsqti_xmlv1p2", path)]
    resources += [resource(name.removesuffix(".png"), "webcontent", IMAGES + name) for name in images]
    steps = [
        "In the course's Settings choose Import Course Content and QTI .zip file, and upload canvas.zip.",
        'It makes a Classic quiz with a question group for each pool. Leave "Shuffle Answers" off, since the '
        "solutions refer to options by letter. Preview the quiz, then publish it.",
    ]
    differences = _differences(exam, pools, writer.longest_feedback)
    return [
        ("lms/canvas.zip", package(f"{ident}_manifest", resources, {path: quiz}, images)),
        notes.note("canvas", steps, differences),
    ]


def _material(text: str, kind: str = "text/html") -> Any:
    return _E.material(_E.mattext(text, texttype=kind))


def _score(condition: Any, value: str = "100", action: str = "Set") -> Any:
    attributes = {"continue": "No"} if action == "Set" else {}
    return _E.respcondition(_E.conditionvar(*condition), _E.setvar(value, action=action, varname="SCORE"), attributes)


@attrs.define
class _Writer:
    markup: Markup
    longest_feedback: int = 0
    # Canvas takes the first run of digits in an option's ident as its id, so they are plain, distinct integers.
    _numbers: Iterator[int] = attrs.field(factory=lambda: count(1001))

    def groups(self, pool: Pool) -> Iterator[Any]:
        """One group for each part, since a Canvas question has only one."""
        for index, (letter, part) in enumerate(pool.variants[0].question.lettered_parts()):
            name = f"{pool.name} {letter}".strip()
            selection = _E.selection(
                _E.selection_number("1"), _E.selection_extension(_E.points_per_item(f"{part.points:g}"))
            )
            items = [self._item(name, variant, letter, variant.question.parts[index]) for variant in pool.variants]
            ident = f"group{digest(name, pool.variants[0].name).hex()[:20]}"
            yield _E.section(_E.selection_ordering(selection), *items, ident=ident, title=name)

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
        always = _E.respcondition(
            _E.conditionvar(_E.other()),
            _E.displayfeedback(feedbacktype="Response", linkrefid="general_fb"),
            {"continue": "Yes"},
        )
        outcomes = _E.outcomes(_E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"))
        return _E.item(
            _E.itemmetadata(
                _E.qtimetadata(*(_E.qtimetadatafield(_E.fieldlabel(k), _E.fieldentry(v)) for k, v in fields.items()))
            ),
            _E.presentation(_material(stem), *responses),
            _E.resprocessing(outcomes, always, *conditions),
            _E.itemfeedback(_E.flow_mat(_material(feedback)), ident="general_fb"),
            ident=f"q{digest(name, variant.ident).hex()[:24]}",
            title=f"{name} {variant.name}",
        )

    def _interaction(self, part: Part) -> tuple[list[Any], list[Any]]:
        answer, markup = part.answer, self.markup
        if isinstance(answer, Numeric | Open):
            blank = _E.render_fib(
                _E.response_label(ident="answer1"), {"fibtype": "Decimal"} if isinstance(answer, Numeric) else {}
            )
            response = _E.response_str(blank, ident=_RESPONSE, rcardinality="Single")
            if isinstance(answer, Open):
                return [response], []
            low, high = (f"{bound:f}" for bound in answer.bounds())
            return [response], [_score([_E.vargte(low, respident=_RESPONSE), _E.varlte(high, respident=_RESPONSE)])]
        ids = {letter: str(next(self._numbers)) for letter in answer.letters}
        if isinstance(answer, Choice | Multiple):
            labels = (_E.response_label(_material(markup.option(answer, letter)), ident=ids[letter]) for letter in ids)
            cardinality = "Single" if isinstance(answer, Choice) else "Multiple"
            ticked = {letter: _E.varequal(ids[letter], respident=_RESPONSE) for letter in ids}
            condition = ticked[answer.key[0]]
            if isinstance(answer, Multiple):
                condition = _E(
                    "and", *(tick if letter in answer.key else _E("not", tick) for letter, tick in ticked.items())
                )
            return [_E.response_lid(_E.render_choice(*labels), ident=_RESPONSE, rcardinality=cardinality)], [
                _score([condition])
            ]
        # Canvas has no ordering, so places are matched to letters.
        prompts = markup.places(answer) if isinstance(answer, Ordering) else list(map(markup.inline, answer.prompts))
        responses, conditions = [], []
        for prompt, key in zip(prompts, answer.key, strict=True):
            ident = f"response_{next(self._numbers)}"
            labels = (_E.response_label(_material(letter, "text/plain"), ident=ids[letter]) for letter in ids)
            responses.append(_E.response_lid(_material(prompt), _E.render_choice(*labels), ident=ident))
            conditions.append(_score([_E.varequal(ids[key], respident=ident)], f"{100 / len(prompts):.2f}", "Add"))
        return responses, conditions


def _differences(exam: Exam, pools: Sequence[Pool], longest_feedback: int) -> list[str]:
    scoring, kinds = exam.sheet.scoring, {answer.kind for answer in notes.answers_in(pools)}
    items = sum(len(variant.question.parts) for pool in pools for variant in pool.variants)
    conditions = {
        "A Canvas question has one part, so each part is a group of its own that repeats the stem and figure. "
        "A student may get the parts of one question from different variants.": any(
            len(pool.variants[0].question.parts) > 1 for pool in pools
        ),
        "With k right options, Canvas adds 1/k for each right tick and takes 1/k for each wrong one, so ticking "
        "everything can earn points.": "multiple" in kinds,
        "Canvas has no all-or-nothing rule: ticking, ordering and matching earn partial credit.": scoring.rule
        != "partial"
        and bool(kinds & {"multiple", "ordering", "matching"}),
        "Canvas has no negative marks, so the penalty is not applied.": scoring.penalty > 0,
        "Ordering is asked as matching places to letters.": "ordering" in kinds,
        "Open questions are marked by hand.": "open" in kinds,
        "Some solutions are too long for Canvas's editor to save, so leave them unedited.": longest_feedback
        > LONGEST_EDITABLE_FEEDBACK,
        f"This quiz holds {items:,} questions, and imports of that size can hang. If so, use fewer versions.": items
        >= SLOW_IMPORT,
    }
    return [text for text, applies in conditions.items() if applies] + notes.layout_differences(exam)

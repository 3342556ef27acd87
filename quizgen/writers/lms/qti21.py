"""A QTI 2.1 test: a section for each exam entry, which selects one of its variants."""

from collections.abc import Sequence
from html import escape
from typing import Any

from lxml import etree

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.serial import digest
from quizgen.render import mathml
from quizgen.writers.files import File
from quizgen.writers.lms import notes
from quizgen.writers.lms import qti21_scoring as rules
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.package import IMAGES, package, resource
from quizgen.writers.lms.pools import Pool, Variant
from quizgen.writers.lms.qti21_scoring import E

_NAMESPACE = etree.QName(E.div()).namespace


def qti21_files(exam: Exam, pools: Sequence[Pool]) -> list[File]:
    images: dict[str, bytes] = {}
    documents, resources, sections = {}, [], []
    for number, pool in enumerate(pools, start=1):
        references = []
        for variant in pool.variants:
            markup = Markup(exam.sheet.labels, exam.assets, IMAGES, mathml.markup)
            ident = f"{variant.ident}_{number}"
            documents[f"{ident}.xml"] = _item(exam, markup, variant, ident, f"{pool.name} {variant.name}")
            images |= markup.images
            resources.append(
                resource(ident, "imsqti_item_xmlv2p1", f"{ident}.xml", (IMAGES + name for name in markup.images))
            )
            references.append(E.assessmentItemRef(identifier=ident, href=f"{ident}.xml"))
        title = exam.sheet.labels.question.replace("{number}", str(number))
        sections.append(
            E.assessmentSection(
                E.selection(select="1"), *references, identifier=f"pool{number}", title=title, visible="true"
            )
        )
    total = E.sum(E.testVariables(variableIdentifier="SCORE"))
    below_zero = E.outcomeIf(
        E.lt(E.variable(identifier="SCORE"), rules.number(0)), rules.set_outcome("SCORE", rules.number(0))
    )
    ident = f"test{digest(list(documents)).hex()[:20]}"
    test = E.assessmentTest(
        rules.outcome("SCORE", 0),
        E.testPart(*sections, identifier="part", navigationMode="nonlinear", submissionMode="individual"),
        E.outcomeProcessing(rules.set_outcome("SCORE", total), E.outcomeCondition(below_zero)),
        identifier=ident,
        title=exam.sheet.title,
    )
    listing = resource(
        ident, "imsqti_test_xmlv2p1", "test.xml", needs=(name.removesuffix(".xml") for name in documents)
    )
    archive = package(f"{ident}_manifest", [listing, *resources], {"test.xml": test, **documents}, images)
    steps = [
        "Import qti21.zip as a QTI 2.1 test. Canvas misreads it, so use the canvas format there.",
        "Each item's worked solution is modal feedback. For an exam, set the platform to hold feedback back.",
        "The items carry the exam's marking rules. Platforms that replace them with their own may score "
        "differently, so try one wrong and one partly right answer.",
    ]
    by_hand = ["Open parts are marked by hand."] * any(isinstance(answer, Open) for answer in notes.answers_in(pools))
    return [("lms/qti21.zip", archive), notes.note("qti21", steps, by_hand + notes.layout_differences(exam))]


def _xhtml(html: str, tag: str = "div", **attributes: str) -> Any:
    """Markup as real elements, without the attributes that QTI's subset of XHTML lacks."""
    element = etree.fromstring(f'<{tag} xmlns="{_NAMESPACE}">{html}</{tag}>')
    etree.strip_attributes(element, "style", "start")
    element.attrib.update(attributes)
    return element


def _item(exam: Exam, markup: Markup, variant: Variant, ident: str, title: str) -> Any:
    question, scoring = variant.question, exam.sheet.scoring
    declarations, body, processing = (
        [],
        [_xhtml(markup.statement(variant))],
        [rules.set_outcome("SCORE", rules.number(0))],
    )
    for letter, part in question.lettered_parts():
        name = f"RESPONSE_{letter}" if letter else "RESPONSE"
        declarations.append(rules.declaration(name, part.answer, part.points))
        body += [_xhtml(markup.prompt(letter, part)), _interaction(markup, name, part.answer)]
        if not isinstance(part.answer, Open):
            processing += rules.part_rules(name, part.answer, part.points, scoring)
    if scoring.penalty and scoring.floor == "question":
        processing.append(rules.floor_at_zero())
    solution = _xhtml(markup.solution(variant, question.lettered_parts()))
    return E.assessmentItem(
        *declarations,
        rules.outcome("SCORE", 0),
        rules.outcome("MAXSCORE", question.points),
        rules.outcome("PART", 0),
        E.outcomeDeclaration(identifier="FEEDBACK", cardinality="single", baseType="identifier"),
        E.itemBody(*body),
        E.responseProcessing(
            *processing, rules.set_outcome("FEEDBACK", E.baseValue("solution", baseType="identifier"))
        ),
        E.modalFeedback(solution, outcomeIdentifier="FEEDBACK", identifier="solution", showHide="show"),
        identifier=ident,
        title=title,
        adaptive="false",
        timeDependent="false",
    )


def _interaction(markup: Markup, name: str, answer: Answer) -> Any:
    def options(lettered: Lettered, tag: str, **attributes: str) -> list[Any]:
        return [
            _xhtml(markup.option(lettered, letter), tag, identifier=letter, **attributes) for letter in lettered.letters
        ]

    settings = {"responseIdentifier": name, "shuffle": "false"}
    match answer:
        case Choice() | Multiple():
            return E.choiceInteraction(
                *options(answer, "simpleChoice"), settings, maxChoices=str(int(isinstance(answer, Choice)))
            )
        case Ordering():
            return E.orderInteraction(*options(answer, "simpleChoice"), settings)
        case Matching():
            items = (
                _xhtml(markup.inline(item), "simpleAssociableChoice", identifier=rules.item_id(index), matchMax="1")
                for index, item in enumerate(answer.prompts)
            )
            sets = E.simpleMatchSet(*items), E.simpleMatchSet(*options(answer, "simpleAssociableChoice", matchMax="0"))
            return E.matchInteraction(*sets, settings, maxAssociations=str(len(answer.prompts)))
        case Numeric():
            line = _xhtml(
                f"{markup.inline(f'${answer.symbol} =$') if answer.symbol else escape(markup.labels.answer)} ", "p"
            )
            line.append(E.textEntryInteraction(responseIdentifier=name, expectedLength="10"))
            return line
        case Open():
            return E.extendedTextInteraction(responseIdentifier=name, expectedLines=str(answer.lines))

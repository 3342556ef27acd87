"""A QTI 2.1 test: a section for each exam entry, which selects one of its variants."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from quizgen.model.answers import Answer, Choice, Closed, Lettered, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.exam import Exam
from quizgen.model.labels import fill
from quizgen.render.maths import mathml
from quizgen.writers.files import save
from quizgen.writers.lms import notes
from quizgen.writers.lms import qti21_scoring as rules
from quizgen.writers.lms.markup import Markup, is_sketch
from quizgen.writers.lms.package import IMAGES, Package, packaging
from quizgen.writers.lms.pools import Pool, build_ident
from quizgen.writers.lms.qti21_scoring import E
from quizgen.writers.lms.solutions import solution_html
from quizgen.writers.lms.variants import Variant
from quizgen.writers.lms.xml_files import add_xml

_STYLE_SHEET = "style.css"
_ANY_NUMBER = "0"  # of choices
_FLATTENED = 'xmlns:quizgen="urn:quizgen" quizgen:flattened=""'  # explained in qti21.css


def write_qti21(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    ident = f"test{build_ident(pools)}"
    with packaging(folder / "lms/qti21.zip", ident) as package:
        package.archive.add(_STYLE_SHEET, (files("quizgen.writers.lms") / "qti21.css").read_bytes())
        items = [[_add_item(package, exam, pool, variant) for variant in pool] for pool in pools]
        add_xml(package.archive, "test.xml", _test(exam, ident, items))
        package.declare(ident, "imsqti_test_xmlv2p1", "test.xml", needs=chain(*items))
    steps = [
        "Import qti21.zip as a QTI 2.1 test. Canvas misreads it, so use the canvas format there.",
        "Formulas are MathML. A player without MathML gets a plainer layout from the package's style sheet, so "
        "preview a question with a fraction.",
        "Each item's worked solution is modal feedback. For an exam, set the platform to hold feedback back.",
        "The items carry the exam's marking rules. Platforms that replace them with their own may score "
        "differently, so try one wrong and one partly right answer.",
    ]
    has_open_part = any(isinstance(answer, Open) for answer in notes.answers_in(pools))
    differences = notes.applying(
        (has_open_part, "Open parts are marked by hand."),
        notes.no_follow_through(exam, pools),
        notes.tables_by_cell(exam, notes.answers_in(pools)),
    )
    differences += notes.layout_differences(exam)
    save(folder, [notes.note("qti21", steps, differences)])


def _add_item(package: Package, exam: Exam, pool: Pool, variant: Variant) -> str:
    markup = Markup(exam.sheet.labels, exam.assets, IMAGES, _formula)
    ident = f"{variant.ident}_{pool.name.partition(' ')[0]}"
    add_xml(package.archive, f"{ident}.xml", _item(exam, markup, variant, ident, f"{pool.name} {variant.name}"))
    package.add_images(markup.images)
    used = [_STYLE_SHEET, *(IMAGES + name for name in markup.images)]
    package.declare(ident, "imsqti_item_xmlv2p1", f"{ident}.xml", used)
    return ident


def _formula(tex: str, display: bool) -> str:
    return mathml.markup(tex, display).replace("<math ", f"<math {_FLATTENED} ", 1)


def _test(exam: Exam, ident: str, items: Sequence[Sequence[str]]) -> Any:
    """`items` holds the identifiers of each pool's items."""
    sections = (
        E.assessmentSection(
            E.selection(select="1"),
            *(E.assessmentItemRef(identifier=item, href=f"{item}.xml") for item in pool),
            identifier=f"pool{number}",
            title=fill(exam.sheet.labels.question, number=number),
            visible="true",
        )
        for number, pool in enumerate(items, start=1)
    )
    total = rules.set_outcome("SCORE", E.sum(E.testVariables(variableIdentifier="SCORE")))
    below_zero = E.lt(E.variable(identifier="SCORE"), rules.number(0))
    floor = E.outcomeCondition(E.outcomeIf(below_zero, rules.set_outcome("SCORE", rules.number(0))))
    return E.assessmentTest(
        rules.outcome("SCORE", 0),
        E.testPart(*sections, identifier="part", navigationMode="nonlinear", submissionMode="individual"),
        E.outcomeProcessing(total, floor),
        identifier=ident,
        title=exam.sheet.title,
    )


def _xhtml(html: str, tag: str = "div", **attributes: str) -> Any:
    """Markup as real elements, without the attributes that QTI's subset of XHTML lacks."""
    element = etree.fromstring(f'<{tag} xmlns="{rules.NAMESPACE}">{html}</{tag}>')
    etree.strip_attributes(element, "style", "start")
    element.attrib.update(attributes)
    return element


def _item(exam: Exam, markup: Markup, variant: Variant, ident: str, title: str) -> Any:
    question = variant.question
    scoring = exam.sheet.scoring
    declarations = []
    body = [_xhtml(markup.reference(variant) + markup.statement(variant))]
    processing = [rules.set_outcome("SCORE", rules.number(0))]
    for letter, part in question.lettered_parts():
        name = f"RESPONSE_{letter}" if letter else "RESPONSE"
        prompt = markup.prompt(letter, part) + markup.ends(part.answer) + markup.sketch(variant, part)
        body += [_xhtml(prompt), _interaction(markup, name, part.answer)]
        responses = _responses(name, part.answer)
        for response, answer in responses.items():
            declarations.append(rules.declaration(response, answer, part.points))
            if not isinstance(answer, Open):
                processing += rules.part_rules(response, answer, part.points / len(responses), scoring)
    if scoring.penalty and scoring.floor == "question":
        processing.append(rules.floor_at_zero())
    processing.append(rules.set_outcome("FEEDBACK", E.baseValue("solution", baseType="identifier")))
    solution = _xhtml(solution_html(markup, variant, question.lettered_parts()))
    return E.assessmentItem(
        *declarations,
        rules.outcome("SCORE", 0),
        rules.outcome("MAXSCORE", question.points),
        rules.outcome("PART", 0),
        E.outcomeDeclaration(identifier="FEEDBACK", cardinality="single", baseType="identifier"),
        E.stylesheet(href=_STYLE_SHEET, type="text/css"),
        E.itemBody(*body),
        E.responseProcessing(*processing),
        E.modalFeedback(solution, outcomeIdentifier="FEEDBACK", identifier="solution", showHide="show"),
        identifier=ident,
        title=title,
        adaptive="false",
        timeDependent="false",
    )


def _responses(name: str, answer: Answer) -> dict[str, Closed | Open]:
    if isinstance(answer, Table):
        return {f"{name}_{number}": cell for number, cell in enumerate(answer.cells, start=1)}
    return {name: answer}


def _interaction(markup: Markup, name: str, answer: Answer) -> Any:
    def options(lettered: Lettered, tag: str, **attributes: str) -> list[Any]:
        return [
            _xhtml(markup.option(lettered, letter), tag, identifier=letter, **attributes) for letter in lettered.letters
        ]

    settings = {"responseIdentifier": name, "shuffle": "false"}
    match answer:
        case Choice() | Multiple():
            most = "1" if isinstance(answer, Choice) else _ANY_NUMBER
            return E.choiceInteraction(*options(answer, "simpleChoice"), settings, maxChoices=most)
        case Ordering():
            return E.orderInteraction(*options(answer, "simpleChoice"), settings)
        case Matching():
            items = (
                _xhtml(markup.inline(item), "simpleAssociableChoice", identifier=rules.item_id(index), matchMax="1")
                for index, item in enumerate(answer.prompts)
            )
            targets = options(answer, "simpleAssociableChoice", matchMax=_ANY_NUMBER)
            sets = E.simpleMatchSet(*items), E.simpleMatchSet(*targets)
            return E.matchInteraction(*sets, settings, maxAssociations=str(len(answer.prompts)))
        case Numeric():
            line = _xhtml(f"{markup.number_caption(answer)} ", "p")
            line.append(E.textEntryInteraction(responseIdentifier=name, expectedLength="10"))
            return line
        case Table():
            names = _responses(name, answer)
            boxes = [f'<textEntryInteraction responseIdentifier="{each}" expectedLength="6"/>' for each in names]
            rows = ""
            for row in markup.grid(answer, boxes):
                cells = "".join(f"<td>{cell}</td>" for cell in row)
                rows += f"<tr>{cells}</tr>"
            return _xhtml(f"<tbody>{rows}</tbody>", "table")
        case Open() if is_sketch(answer):
            return E.uploadInteraction(responseIdentifier=name)
        case Open():
            return E.extendedTextInteraction(responseIdentifier=name, expectedLines=str(answer.lines))

import operator
import re
from functools import cache
from itertools import product

import attrs
import pytest
from each_type import every_type, jobs_of
from export_support import ESSAY, HOSTILE, alone, export, unzipped, with_figure, without_namespaces
from lxml import etree
from support import CHAIN, EVERY_KIND, ROOT, SHARED, shared
from validity import assert_valid_qti21

from quizgen.model.scoring import Scoring
from quizgen.writers.lms.qti21 import write_qti21

RICH = f"# Title\n\n{HOSTILE}\n\n| a | $b$ |\n|:-:|--:|\n| 1 | 2 |\n\n3. *x*\n4. `y`\n\n> $$\\min_w \\bar{{x}}$$\n\n---"


@cache
def schema(name):
    return etree.XMLSchema(etree.parse(shared(f"qti-schemas/{name}")))


def package(*questions, **settings):
    return unzipped(export(write_qti21, *questions, **settings)["lms/qti21.zip"])


def assert_the_standard_accepts(files):
    for name, content in files.items():
        if name.endswith(".xml"):
            standard = "imscp_v1p1.xsd" if name == "imsmanifest.xml" else "qtiv2p1/imsqti_v2p1.xsd"
            schema(standard).assertValid(etree.fromstring(content))


@pytest.fixture(scope="module")
def everything():
    """Every kind of part, rich text, and the formulas of lecture notes."""
    formulas = (ROOT / "tests/render/formulas.txt").read_text(encoding="utf-8").splitlines()
    notes = attrs.evolve(ESSAY, stem="\n\n".join(f"$${tex}$$" for tex in formulas))
    rich = attrs.evolve(EVERY_KIND, stem=RICH)
    return package(rich, CHAIN, with_figure(), notes, title=HOSTILE, scoring=Scoring(penalty=0.5))


def test_the_package_is_valid(everything):
    assert_valid_qti21(everything)


def test_the_package_follows_the_standards_own_schemas(everything):
    assert_the_standard_accepts(everything)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (b"<p>", b'<p style="margin: 0">'),
        (b"<p>", b"<p><div/>"),
        (b"<mfrac>", b"<mfrac><mn>1</mn>"),
        (b'responseIdentifier="RESPONSE_a"', b'responseIdentifier="RESPONSE_z"'),
        (b"<value>B</value>", b"<value>Z</value>"),
        (b'src="images/', b'src="elsewhere/'),
    ],
)
def test_a_damaged_package_is_noticed(everything, right, wrong):
    damaged = {name: content.replace(right, wrong) for name, content in everything.items()}
    with pytest.raises((AssertionError, etree.DocumentInvalid)):
        assert_valid_qti21(damaged)


@every_type
def test_every_type_is_valid(type_id):
    files = package(jobs_of(type_id)[0].run())
    assert_valid_qti21(files)
    if SHARED.exists():  # the standard also knows the attributes of formulas
        assert_the_standard_accepts(files)


def test_the_manifest_lists_every_file_and_each_pool_selects_one_item():
    files = package(with_figure(), EVERY_KIND, copies=2)
    assert set(without_namespaces(files["imsmanifest.xml"]).xpath("//file/@href")) == set(files) - {"imsmanifest.xml"}
    sections = without_namespaces(files["test.xml"]).xpath("//assessmentSection[selection/@select='1']")
    references = [section.xpath("assessmentItemRef/@href") for section in sections]
    assert list(map(len, references)) == [2, 2]
    assert set(without_namespaces(files[references[0][0]]).xpath("//img[@alt!='']/@src")) < set(files)
    assert all(name.count(".") == 1 and name[0].isalpha() and " " not in name for name in files)


def score(item, responses):
    """Follows the standard's response processing, for the operators that the export uses."""
    values = dict(responses)

    def declared(node, path):
        return item.xpath(f"responseDeclaration[@identifier='{node.get('identifier')}']/{path}")

    def evaluate(node):
        operands, name = [evaluate(child) for child in node], node.get("identifier")
        match node.tag:
            case "baseValue":
                return float(node.text) if node.get("baseType") == "float" else [node.text]
            case "variable":
                return values.get(name)
            case "correct":
                key = declared(node, "correctResponse/value/text()")
                return set(key) if declared(node, "@cardinality") == ["multiple"] else key
            case "mapResponse":
                entries = declared(node, "mapping/mapEntry")
                earned = sum(float(e.get("mappedValue")) for e in entries if e.get("mapKey") in values[name])
                return max(float(declared(node, "mapping/@lowerBound")[0]), earned)
            case "isNull":
                return operands[0] is None
            case "and":
                return all(operands)
            case "gte" | "lte" if operands[0] is None:
                operands[0] = 0  # against the standard, as one real player does
            case _ if None in operands:
                return None
            case "index":
                return [operands[0][int(node.get("n")) - 1]]
        binary = {"match": operator.eq, "gte": operator.ge, "lte": operator.le, "lt": operator.lt, "sum": operator.add}
        return (binary | {"not": operator.not_})[node.tag](*operands)

    for rule in item.find("responseProcessing"):
        condition, action = rule[0] if rule.tag == "responseCondition" else (None, rule)
        if condition is None or evaluate(condition):
            values[action.get("identifier")] = evaluate(action[0])
    return values["SCORE"]


@pytest.mark.parametrize("scoring", [Scoring(), Scoring(penalty=0.25), Scoring("all-or-nothing", 0.5)])
def test_items_score_as_the_exam_does(scoring):
    files = package(EVERY_KIND, scoring=scoring)
    item = without_namespaces(next(content for name, content in files.items() if name.startswith("q")))
    readers = [list, set, list, lambda text: {f"item{n} {letter}" for n, letter in enumerate(text, start=1)}, float]
    tries = [("B", "A", ""), ("AC", "A", "ABCD"), ("CAB", "CBA", "ABC", ""), ("DA", "DB", "AD"), ("0.76", "0.77")]
    for typed in product(*tries):
        responses = {f"RESPONSE_{n}": read(text) for n, read, text in zip("abcde", readers, typed, strict=True) if text}
        parts = [
            scoring.part(part.answer, part.points, text) for part, text in zip(EVERY_KIND.parts, typed, strict=True)
        ]
        assert score(item, responses) == pytest.approx(scoring.total([parts]))


@pytest.mark.parametrize(
    ("kind", "right", "partly"),
    [("ordering", list("CAB"), list("BAC")), ("matching", {"item1 D", "item2 A"}, {"item1 D"})],
)
def test_a_part_that_is_marked_as_a_whole_earns_no_share(kind, right, partly):
    files = package(alone(kind, whole=True))
    item = without_namespaces(next(content for name, content in files.items() if name.startswith("q")))
    assert [score(item, {"RESPONSE": right}), score(item, {"RESPONSE": partly})] == [1, 0]


def test_a_blank_earns_nothing_where_the_key_is_zero():
    files = package(alone("numeric", value=0))
    item = without_namespaces(next(content for name, content in files.items() if name.startswith("q")))
    assert [score(item, {}), score(item, {"RESPONSE": 0.0})] == [0, 1]


# As such a player builds its page: every element and attribute by its local name.
WITHOUT_NAMESPACES = """xml => {
    const copy = node => {
        if (!node.localName) return node.cloneNode();
        const element = document.createElement(node.localName);
        for (const each of node.attributes) element.setAttribute(each.localName, each.value);
        element.append(...[...node.childNodes].map(copy));
        return element;
    };
    document.body.append(copy(new DOMParser().parseFromString(xml, "text/xml").querySelector("itemBody")));
}"""


def test_a_fraction_stays_one_in_a_player_that_drops_namespaces(page):
    files = package(attrs.evolve(ESSAY, stem=r"$\frac{1}{2}$"))
    item = next(content for name, content in files.items() if re.fullmatch(r"q\w+\.xml", name))
    page.add_style_tag(content=files[without_namespaces(item).find("stylesheet").get("href")].decode())
    page.evaluate(WITHOUT_NAMESPACES, item.decode())
    above, below = (digit.bounding_box() for digit in page.locator("mn").all())
    assert above["y"] + above["height"] <= below["y"] + 3
    assert not without_namespaces(item).xpath("//@flattened")  # so working MathML is left alone

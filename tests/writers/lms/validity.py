"""Whether a Canvas or QTI 2.1 package holds together. The standards' own schemas are not part of the project."""

from functools import cache
from pathlib import Path

from export_support import without_namespaces
from lxml import etree

MANIFEST = "{http://www.imsglobal.org/xsd/imscp_v1p1}manifest"
QTI12 = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
QTI21 = "http://www.imsglobal.org/xsd/imsqti_v2p1"
MATHML = "http://www.w3.org/1998/Math/MathML"


@cache
def grammar(name):
    return etree.DTD(Path(__file__).with_name(name))


def assert_valid_qti21(files):
    for path in resources(files, "imsqti_test_xmlv2p1", "imsqti_item_xmlv2p1"):
        for element in etree.fromstring(files[path]).iter():
            is_maths = element.xpath("ancestor-or-self::*[local-name() = 'math']")
            assert etree.QName(element).namespace == (MATHML if is_maths else QTI21)
        root = without_namespaces(files[path])
        for element in root.xpath("//math/descendant-or-self::*"):
            element.attrib.clear()
        etree.cleanup_namespaces(root)
        grammar("qti21.dtd").assertValid(root)
        assert set(root.xpath("//@href | //@src")) <= set(files)
        _assert_variables_are_declared(root)
        for declaration in root.iter("responseDeclaration"):
            _assert_the_key_can_be_given(root, declaration)


def _assert_variables_are_declared(root):
    responses = root.xpath("responseDeclaration/@identifier")
    outcomes = root.xpath("outcomeDeclaration/@identifier")
    _assert_distinct(responses + outcomes)
    assert sorted(root.xpath("//@responseIdentifier")) == sorted(responses)
    assert set(root.xpath("(//correct | //mapResponse)/@identifier")) <= set(responses)
    assert set(root.xpath("//setOutcomeValue/@identifier | //@outcomeIdentifier")) <= set(outcomes)
    assert set(root.xpath("//variable/@identifier")) <= {*responses, *outcomes}


def _assert_the_key_can_be_given(item, declaration):
    (interaction,) = item.xpath("//*[@responseIdentifier = $name]", name=declaration.get("identifier"))
    choices = interaction.xpath(".//@identifier")
    _assert_distinct(choices)
    for value in declaration.xpath("correctResponse/value/text() | mapping/mapEntry/@mapKey"):
        if declaration.get("baseType") == "float":
            float(value)
        else:
            assert set(value.split()) <= set(choices)


def assert_valid_canvas(files):
    (path,) = resources(files, "imsqti_xmlv1p2")
    assert {etree.QName(element).namespace for element in etree.fromstring(files[path]).iter()} == {QTI12}
    quiz = without_namespaces(files[path])
    grammar("canvas.dtd").assertValid(quiz)
    _assert_distinct(quiz.xpath("//section/@ident | //item/@ident"))
    for item in quiz.iter("item"):
        responses = item.xpath("presentation/*/@ident")
        _assert_distinct(responses)
        assert set(item.xpath(".//@respident")) <= set(responses)
        assert set(item.xpath(".//@linkrefid")) <= set(item.xpath("itemfeedback/@ident"))
        for response in item.iter("response_lid"):
            choices = response.xpath(".//response_label/@ident")
            _assert_distinct(choices)
            assert set(item.xpath(".//varequal[@respident = $name]/text()", name=response.get("ident"))) <= set(choices)


def resources(files, *kinds):
    """The paths that the manifest gives for these kinds. It must list every file, and nothing that is missing."""
    assert etree.fromstring(files["imsmanifest.xml"]).tag == MANIFEST
    manifest = without_namespaces(files["imsmanifest.xml"])
    assert [child.tag for child in manifest] == ["organizations", "resources"]
    assert set(manifest.xpath("//file/@href")) == set(files) - {"imsmanifest.xml"}
    identifiers = manifest.xpath("//@identifier")
    _assert_distinct(identifiers)
    assert set(manifest.xpath("//@identifierref")) <= set(identifiers)
    paths = [resource.get("href") for resource in manifest.iter("resource") if resource.get("type") in kinds]
    assert paths
    return paths


def _assert_distinct(identifiers):
    assert sorted(identifiers) == sorted(set(identifiers))

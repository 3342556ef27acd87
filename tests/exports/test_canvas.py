"""Canvas cannot run in CI, so each way in which its importer rejects or misreads a file is a test."""

import re

import attrs
import pytest
from export_support import ESSAY, HOSTILE, alone, export, note, unzipped, with_figure, without_namespaces
from lxml import etree
from support import EVERY_KIND, shared

import quizgen as qg
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.canvas import write_canvas


def package(*questions, **settings):
    files = unzipped(export(write_canvas, *questions, **settings)["lms/canvas.zip"])
    (path,) = without_namespaces(files["imsmanifest.xml"]).xpath("//resource[@type='imsqti_xmlv1p2']/@href")
    return files, without_namespaces(files[path])


def item(question):
    return package(question)[1].find(".//item")


def letters(found, idents):
    texts = [found.xpath(f"string(.//response_label[@ident='{ident}']//mattext)") for ident in idents]
    return "".join(re.sub("<[^>]*>", "", text)[0] for text in texts)


def test_the_quiz_follows_the_dtd_but_for_canvas_s_own_extension():
    dtd, (_, quiz) = etree.DTD(shared("qti-schemas/ims_qtiasiv1p2p1.dtd")), package(EVERY_KIND, ESSAY, with_figure())
    etree.strip_elements(quiz, "points_per_item")
    assert dtd.validate(quiz), dtd.error_log


def test_each_part_is_a_group_that_picks_one_variant_and_never_shuffles():
    files, quiz = package(EVERY_KIND, ESSAY, copies=3)
    groups = quiz.xpath("assessment/section/section")
    assert [group.findtext(".//points_per_item") for group in groups] == ["1", "2", "1", "1", "1", "2"]
    assert {(group.findtext(".//selection_number"), len(group.findall("item"))) for group in groups} == {("1", 3)}
    kinds = ["multiple_choice", "multiple_answers", "matching", "matching", "numerical", "essay"]
    assert [group.findtext(".//fieldentry") for group in groups] == [f"{kind}_question" for kind in kinds]
    assert quiz.xpath("//order") == []
    assert not re.search(rb"qti_?v2", files["imsmanifest.xml"])


def test_idents_are_plain_and_distinct():
    _, quiz = package(EVERY_KIND, EVERY_KIND, copies=2)
    idents = quiz.xpath("//item/@ident | //section/@ident")
    assert len(set(idents)) == len(idents)
    assert all(re.fullmatch(r"[a-z]\w*", ident) for ident in idents)
    options = quiz.xpath("//response_lid[1]//response_label/@ident")
    assert len(set(map(int, options))) == len(options)
    assert set(quiz.xpath("//itemfeedback/@ident")) == {"general_fb"}


def test_choices_name_each_right_option_and_deny_each_wrong_one():
    single, multiple = item(alone("single")), item(alone("multiple"))
    assert letters(single, single.xpath(".//conditionvar/varequal/text()")) == "B"
    assert letters(multiple, multiple.xpath(".//and/varequal/text()")) == "AC"
    assert letters(multiple, multiple.xpath(".//and/not/varequal/text()")) == "BD"
    assert multiple.xpath(".//@rcardinality") == ["Multiple"]


@pytest.mark.parametrize(("kind", "key"), [("ordering", "CAB"), ("matching", "DA")])
def test_matching_adds_a_score_for_each_pair_and_has_plain_options(kind, key):
    found = item(alone(kind))
    right = [
        found.xpath(f".//varequal[@respident='{ident}']/text()")[0] for ident in found.xpath(".//response_lid/@ident")
    ]
    assert letters(found, right) == key
    assert set(found.xpath(".//setvar/@action")) == {"Add"}
    assert set(found.xpath(".//response_label//@texttype")) == {"text/plain"}
    assert "slack" in found.findtext("presentation/material/mattext")


def test_numbers_use_inclusive_bounds_worked_out_in_decimal():
    found = item(alone("numeric", value=0.3, tolerance=0.1, decimals=1))
    assert [(bound.tag, bound.text) for bound in found.xpath(".//conditionvar/*[@respident]")] == [
        ("vargte", "0.2"),
        ("varlte", "0.4"),
    ]


def test_images_are_files_listed_in_the_manifest():
    files, quiz = package(with_figure())
    sources = set(re.findall(r'src="([^"]*)"', "".join(quiz.itertext())))
    listed = without_namespaces(files["imsmanifest.xml"]).xpath("//resource[@type='webcontent']/file/@href")
    assert sources == {f"$IMS-CC-FILEBASE$/{name}" for name in listed}
    assert len(listed) == 2
    assert all(re.fullmatch(r"images/\w+\.png", name) and name in files for name in listed)


def test_text_stays_text_and_display_maths_triggers_mathjax():
    _, quiz = package(attrs.evolve(alone("single"), stem=f"{HOSTILE}\n\n$$a < b$$"), title=HOSTILE)
    assert quiz[0].get("title") == HOSTILE
    assert "&lt;b&gt;&amp;=1+1" in quiz.findtext(".//mattext")
    assert r"\(\displaystyle a &lt; b\)" in quiz.findtext(".//mattext")


def test_what_canvas_would_silently_spoil_is_refused():
    with pytest.raises(qg.QuizgenError, match="16,384"):
        package(attrs.evolve(ESSAY, stem="word " * 4000))
    with pytest.raises(qg.QuizgenError, match="only 4 decimals"):
        package(alone("numeric", value=0.00005, decimals=5))


def test_the_note_names_each_difference_in_scoring():
    long = attrs.evolve(EVERY_KIND, solution="word " * 1100)
    said = note(export(write_canvas, long, copies=300, scoring=Scoring("all-or-nothing", 0.5)))
    for words in ("different variants", "1/k", "all-or-nothing", "negative marks", "too long", "1,500 questions"):
        assert words in said

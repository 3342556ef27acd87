"""Canvas cannot run in CI, so each way in which its importer rejects or misreads a file is a test."""

import re

import attrs
import pytest
from export_support import ESSAY, HOSTILE, alone, export, export_exam, note, unzipped, with_figure, without_namespaces
from lxml import etree
from support import CHAIN, EVERY_KIND, exam_of, shared
from validity import assert_valid_canvas

import quizgen as qg
from quizgen.model.exam import LmsQuiz, Section
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.canvas.quiz import write_canvas

SINGLE, MULTIPLE, ORDERING, MATCHING, NUMERIC = EVERY_KIND.parts


def made_of(*parts):
    return attrs.evolve(EVERY_KIND, parts=parts)


JOINED = made_of(SINGLE, attrs.evolve(ORDERING, points=3), attrs.evolve(MATCHING, points=2))


def package(*questions, **settings):
    return opened(export(write_canvas, *questions, **settings))


def changed(*questions, **changes):
    exam, _ = exam_of(*questions)
    return opened(export_exam(write_canvas, attrs.evolve(exam, **changes), questions))


def quiz_settings(files):
    """Found as Canvas finds them."""
    manifest = without_namespaces(files["imsmanifest.xml"])
    (resource,) = (each for each in manifest.iter("resource") if each.get("type").endswith("application-resource"))
    (quiz,) = manifest.xpath("//resource[@type='imsqti_xmlv1p2']/@href")
    path = f"{without_namespaces(files[quiz]).find('assessment').get('ident')}/assessment_meta.xml"
    assert resource.xpath("file/@href") == [path]
    return {field.tag: field.text for field in without_namespaces(files[path])}


def opened(exported):
    files = unzipped(exported["lms/canvas.zip"])
    (path,) = without_namespaces(files["imsmanifest.xml"]).xpath("//resource[@type='imsqti_xmlv1p2']/@href")
    return files, without_namespaces(files[path])


def item(question):
    return package(question)[1].find(".//item")


def letters(found, idents):
    texts = [found.xpath(f"string(.//response_label[@ident='{ident}']//mattext)") for ident in idents]
    return "".join(re.sub("<[^>]*>", "", text)[0] for text in texts)


def everything():
    return changed(EVERY_KIND, CHAIN, ESSAY, JOINED, with_figure(), sections=(Section("Part one"),))


def test_the_package_is_valid():
    files, _ = everything()
    assert_valid_canvas(files)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (b"<outcomes>", b"<outcomes><other/>"),
        (b'respident="', b'respident="another'),
        (b'linkrefid="', b'linkrefid="another'),
        (b"</varequal>", b"0</varequal>"),
        (b'<file href="images/', b'<file href="elsewhere/'),
    ],
)
def test_a_damaged_package_is_noticed(right, wrong):
    files, _ = package(EVERY_KIND, with_figure())
    with pytest.raises((AssertionError, etree.DocumentInvalid)):
        assert_valid_canvas({name: content.replace(right, wrong) for name, content in files.items()})


def test_the_quiz_follows_the_standards_own_dtd_but_for_canvas_s_extension():
    dtd = etree.DTD(shared("qti-schemas/ims_qtiasiv1p2p1.dtd"))
    _, quiz = everything()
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


def test_an_exam_is_unpublished_allows_one_attempt_and_holds_answers_and_solutions_back():
    files, _ = package(EVERY_KIND, duration="2 hours", instructions="Closed *book*.")
    assert quiz_settings(files) == {
        "title": "Machine Learning Exam",
        "description": "<p>Closed <em>book</em>.</p>",
        "quiz_type": "assignment",
        "points_possible": "6",
        "allowed_attempts": "1",
        "scoring_policy": "keep_highest",
        "show_correct_answers": "false",
        "hide_results": "always",
        "shuffle_answers": "false",
        "available": "false",
        "time_limit": "120",
    }


def test_a_practice_quiz_has_many_attempts_and_shows_its_answers():
    settings = quiz_settings(changed(EVERY_KIND, lms=LmsQuiz("practice"))[0])
    assert (settings["quiz_type"], settings["allowed_attempts"]) == ("practice_quiz", "-1")
    assert settings["show_correct_answers"] == "true"
    assert not {"hide_results", "time_limit"} & set(settings)


def test_a_section_is_one_text_before_its_groups():
    _, quiz = changed(ESSAY, ESSAY, sections=(Section("A <b>", "Read *this*."),))
    root = quiz.find("assessment/section")
    assert [child.tag for child in root] == ["item", "section", "section"]
    assert root[0].findtext(".//fieldentry") == "text_only_question"
    assert root[0].findtext(".//mattext") == "<h4>A &lt;b&gt;</h4><p>Read <em>this</em>.</p>"


def test_parts_whose_drop_downs_weigh_the_same_are_one_question():
    found = item(JOINED)
    assert found.xpath(".//fieldentry/text()") == ["multiple_dropdowns_question", "6"]
    stem = found.findtext("presentation/material/mattext")
    responses = found.xpath(".//response_lid/@ident")
    assert responses == [f"response_{name}" for name in re.findall(r"\[(\w+)\]", stem)]
    right = [found.findtext(f".//varequal[@respident='{ident}']") for ident in responses]
    assert letters(found, right) == "BCABDA"
    assert set(found.xpath(".//setvar/@action")) == {"Add"}
    options = found.xpath(".//response_label/@ident")
    assert len(set(options)) == len(options)
    assert "Ref. V0/1" in stem


@pytest.mark.parametrize(
    ("parts", "cuts"),
    [
        ((SINGLE, SINGLE, NUMERIC), "ab|c"),
        ((SINGLE, ORDERING), "a|b"),  # joined, the choice would be worth a quarter and not a half
        ((MULTIPLE, MULTIPLE), "a|b"),
        ((SINGLE, SINGLE), ""),
    ],
)
def test_parts_that_canvas_would_weigh_wrongly_stay_apart_and_the_note_names_them(parts, cuts):
    exported = export(write_canvas, made_of(*parts), copies=2)
    points = opened(exported)[1].xpath("//points_per_item/text()")
    assert len(points) == cuts.count("|") + 1
    assert sum(map(float, points)) == made_of(*parts).points
    assert re.findall(r"every-kind \((.*?)\)", note(exported)) == ([cuts] if cuts else [])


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
    assert len(listed) == 3
    assert all(re.fullmatch(r"images/\w+\.png", name) and name in files for name in listed)


def test_text_stays_text_and_display_maths_triggers_mathjax():
    _, quiz = package(attrs.evolve(alone("single"), stem=f"{HOSTILE}\n\n$$a < b$$"), title=HOSTILE)
    assert quiz[0].get("title") == HOSTILE
    assert "&lt;b&gt;&amp;=1+1" in quiz.findtext(".//mattext")
    assert r"\(\displaystyle a &lt; b\)" in quiz.findtext(".//mattext")


def test_what_canvas_would_silently_spoil_is_refused():
    with pytest.raises(qg.QuizgenError, match="16,384"):
        package(attrs.evolve(ESSAY, stem="word " * 4000))
    with pytest.raises(qg.QuizgenError, match=r"Entry 1 of the exam file \(“.+”\): Canvas keeps only 4 decimals"):
        package(alone("numeric", value=0.00005, decimals=5))


def test_the_note_names_each_difference_in_scoring():
    long = attrs.evolve(EVERY_KIND, solution="word " * 1100)
    said = note(export(write_canvas, long, copies=300, scoring=Scoring("all-or-nothing", 0.5)))
    for words in ("different variants", "1/k", "all-or-nothing", "negative marks", "too long", "1,500 questions"):
        assert words in said


@pytest.mark.parametrize(("copies", "is_repeated"), [(1, False), (2, True)])
def test_an_own_part_brings_the_earlier_prompts_if_it_may_come_from_another_variant(copies, is_repeated):
    first = attrs.evolve(NUMERIC, prompt="With a rate of 0.3, find the step.")
    own = attrs.evolve(made_of(first, NUMERIC), type="fixed")
    _, quiz = package(own, copies=copies)
    last = quiz.xpath("//item")[-1].findtext("presentation/material/mattext")
    assert ("a rate of 0.3" in last) == is_repeated

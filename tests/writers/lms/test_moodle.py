"""Moodle cannot run in CI, so each way in which its importer rejects or misreads a file is a test."""

import re
from base64 import b64decode

import attrs
import pytest
from export_support import ESSAY, HOSTILE, alone, export, note, with_figure
from lxml import etree
from support import EVERY_KIND

from quizgen.model.answers import Option
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.moodle import bank as moodle

ACCEPTED = [0, 5, 12.5, 25, 30, 40, 60, 70, 75, 80, 90, 200 / 3, 500 / 6, *(100 / n for n in range(1, 11))]
GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)\}")


def questions(*written, **settings):
    root = etree.fromstring(export(moodle.write_moodle, *written, **settings)["lms/moodle.xml"])
    return root.xpath("question[@type!='category']")


def fractions(question):
    return [float(value) for value in question.xpath("answer/@fraction")]


def test_each_kind_gets_a_known_type_with_html_as_text():
    kinds = ["single", "multiple", "ordering", "matching", "numeric"]
    found = questions(*map(alone, kinds), ESSAY, EVERY_KIND)
    expected = ["multichoice", "multichoice", "matching", "matching", "numerical", "essay", "cloze"]
    assert [question.get("type") for question in found] == expected
    assert [question.findtext("single") for question in found[:2]] == ["true", "false"]
    assert not any(question.xpath(".//text/*") for question in found)
    assert "The worked reasoning." in found[0].findtext("generalfeedback/text")


def test_maths_uses_the_delimiters_of_the_filter_and_is_escaped():
    (question,) = questions(alone("single"))
    assert r"\(k &lt; 3\)" in question.findtext("answer/text")
    assert "$" not in "".join(question.itertext())
    assert fractions(question) == [0, 100, 0, 0]
    assert question.findtext("shuffleanswers") == "false"


@pytest.mark.parametrize(("right", "wrong"), [(1, 3), (3, 7), (6, 9), (10, 10)])
def test_fractions_are_on_the_list_and_ticking_everything_earns_nothing(right, wrong):
    options = tuple(Option(f"option {n}") for n in range(right + wrong))
    (question,) = questions(alone("multiple", options=options, key="ABCDEFGHIJ"[:right]))
    assert all(min(abs(abs(value) - grade) for grade in ACCEPTED) < 0.001 for value in fractions(question))
    assert sum(fractions(question)[:right]) == pytest.approx(100, abs=0.01)
    assert sum(fractions(question)) == pytest.approx(0, abs=0.01)


def test_shares_that_are_off_the_list_become_a_cloze():
    (question,) = questions(alone("multiple", options=tuple(Option(f"o{n}") for n in range(12)), key="A"))
    assert question.get("type") == "cloze"


def test_a_penalty_that_is_off_the_list_becomes_a_cloze():
    assert fractions(questions(alone("single"), scoring=Scoring(penalty=0.25, floor="exam"))[0]) == [-25, 100, -25, -25]
    (question,) = questions(alone("single"), scoring=Scoring(penalty=0.27, floor="exam"))
    assert "MULTICHOICE:%-27%A~=B~%-27%C~%-27%D}" in question.findtext("questiontext/text")


def test_the_note_says_where_marking_differs():
    said = note(export(moodle.write_moodle, EVERY_KIND, scoring=Scoring("all-or-nothing", 0.25)))
    for words in ("no all-or-nothing", "no floor", "whole percent", "multiple of its points"):
        assert words in said
    assert "differs" not in note(export(moodle.write_moodle, alone("single")))


def test_the_note_s_quiz_holds_solutions_back_and_has_the_exam_s_maximum():
    said = note(export(moodle.write_moodle, EVERY_KIND, duration="2 hours"))
    for words in ("Attempts allowed to 1", "Review options", "starts at 10, to 6", "120 minutes", "Force language"):
        assert words in said


def test_an_ordering_is_asked_by_place_so_that_an_untouched_one_earns_nothing():
    (question,) = questions(alone("ordering"))
    pairs = [(sub.findtext("text"), sub.findtext("answer/text")) for sub in question.findall("subquestion")]
    assert pairs == [("1 (first)", "C"), ("2", "A"), ("3 (last)", "B")]


def test_html_is_cdata_so_that_spaces_between_tags_survive():
    files = export(moodle.write_moodle, attrs.evolve(alone("single"), stem="It is **not** *linear* ]]>"))
    blocks = re.findall(r"<!\[CDATA\[(.*?)\]\]>", files["lms/moodle.xml"].decode(), re.DOTALL)
    assert "<strong>not</strong> <em>linear</em> ]]&gt;" in blocks[0]


@pytest.mark.parametrize(
    ("points", "weights"),
    [((2, 4), [2, 4]), ((0.5, 1.5), [1, 3]), ((1 / 3, 2 / 3), [1, 2]), ((0.01, 1000), [1, 90000])],
)
def test_cloze_weights_are_the_points_if_they_can_be_and_else_in_proportion(points, weights):
    parts = tuple(attrs.evolve(EVERY_KIND.parts[0], points=each) for each in points)
    (question,) = questions(attrs.evolve(EVERY_KIND, parts=parts))
    assert [int(weight) for weight, _, _ in GAP.findall(question.findtext("questiontext/text"))] == weights


def test_matching_menus_hold_plain_letters_and_distractors_have_no_prompt():
    (question,) = questions(alone("matching"))
    pairs = [(sub.findtext("text"), sub.findtext("answer/text")) for sub in question.findall("subquestion")]
    assert pairs == [("one", "D"), (r"\(x_2\)", "A"), ("", "B"), ("", "C")]
    assert "slack" in question.findtext("questiontext/text")


def test_numbers_have_an_absolute_tolerance_an_ascii_minus_and_a_stated_format():
    (question,) = questions(alone("numeric", value=-0.5, tolerance=1e-5))
    assert (question.findtext("answer/text"), question.findtext("answer/tolerance")) == ("-0.50", "0.00001")
    assert "decimal point" in question.findtext("questiontext/text")


def test_cloze_gaps_carry_the_keys_and_the_points_and_no_tex():
    (question,) = questions(attrs.evolve(EVERY_KIND, stem=HOSTILE))
    gaps = GAP.findall(question.findtext("questiontext/text"))
    assert [int(weight) for weight, _, _ in gaps] == [6, 12, 2, 2, 2, 3, 3, 6]
    assert "".join(re.search("=(.)", gap)[1] for _, kind, gap in gaps if "CHOICE" in kind) == "BCABDA"
    assert gaps[1][1:] == ("MULTIRESPONSE_H", "%50%A~%-50%B~%50%C~%-50%D")
    assert gaps[-1][1:] == ("NUMERICAL", "=0.75:0.01~999999999999:0")
    assert gaps[0][1] == "MULTICHOICE"  # a drop-down, which can be cleared
    assert "&lt;b&gt;&amp;=1+1" in question.findtext("questiontext/text")


def test_every_field_carries_the_images_that_it_shows():
    (question,) = questions(with_figure())
    for field in ("questiontext", "generalfeedback"):
        names = re.findall(r'src="@@PLUGINFILE@@/(\w+\.png)"', question.findtext(f"{field}/text"))
        files = question.findall(f"{field}/file")
        assert len(names) == 2
        assert [dict(file.attrib) for file in files] == [
            {"name": name, "path": "/", "encoding": "base64"} for name in names
        ]
        assert all(b64decode(file.text).startswith(b"\x89PNG") for file in files)


def test_pools_are_categories_and_survive_being_split_by_size(monkeypatch):
    monkeypatch.setattr(moodle, "MAX_BYTES", 9000)
    files = export(moodle.write_moodle, alone("single"), alone("multiple"), copies=7, title="A/B " + "x" * 300)
    volumes = [data for name, data in files.items() if name.endswith(".xml")]
    assert len(volumes) > 2
    assert max(map(len, volumes)) <= 9000
    filed = []
    for volume in map(etree.fromstring, volumes):
        assert volume[0].get("type") == "category"
        for question in volume.xpath("question[@type!='category']"):
            filed.append(question.xpath("preceding-sibling::*[@type='category'][1]/category/text/text()")[0])
    assert [filed.count(category) for category in dict.fromkeys(filed)] == [7, 7]
    assert filed[0].startswith("$course$/top/A//B")
    assert len(filed[0]) < 255
    assert "02 test.every-kind: 2" in note(files)
    assert f"moodle.xml to moodle-{len(volumes)}.xml" in note(files)

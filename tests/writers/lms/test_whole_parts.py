"""A part that is marked as a whole earns nothing for its reversed order on any platform."""

import json
import re

import attrs
import pytest
from export_support import alone, export, note
from test_canvas import item, made_of
from test_moodle import GAP, questions

from quizgen.model.answers import Option
from quizgen.writers.lms.canvas.quiz import write_canvas
from quizgen.writers.lms.moodle.bank import write_moodle
from quizgen.writers.lms.plain_json import write_json

PANELS = {"options": tuple(map(Option, "PQR")), "first_letter": "P", "whole": True, "key": "RPQ"}
ORDERING = alone("ordering", **PANELS)
MATCHING = alone("matching", prompts=("low", "middle", "high"), **PANELS)
both_kinds = pytest.mark.parametrize(("question", "key"), [(ORDERING, "R → P → Q"), (MATCHING, "R, P, Q")])


@both_kinds
def test_moodle_gets_one_drop_down_of_every_arrangement(question, key):
    (written,) = questions(question)
    ((_, _, replies),) = GAP.findall(written.findtext("questiontext/text"))
    paying = [reply for reply in replies.split("~") if reply.startswith(("=", "%100%"))]
    assert len(replies.split("~")) == 6
    assert [re.sub("^(=|%100%)", "", reply) for reply in paying] == [key]


@both_kinds
def test_canvas_gets_one_drop_down_of_every_arrangement(question, key):
    written = item(question)
    (menu,) = written.iter("response_lid")
    (right,) = written.xpath(".//respcondition[setvar='100.00']//varequal/text()")
    assert len(menu.xpath(".//response_label")) == 6
    assert menu.xpath(f"string(.//response_label[@ident='{right}']//mattext)") == key
    assert f"[{menu.get('ident').removeprefix('response_')}]" in written.findtext("presentation/material/mattext")


def test_canvas_weighs_it_as_one_drop_down_beside_a_choice():
    written = item(made_of(ORDERING.parts[0], alone("single").parts[0]))
    assert written.xpath(".//setvar/text()") == ["50.00", "50.00"]


def test_a_matching_shows_which_item_each_place_stands_for():
    (written,) = questions(MATCHING)
    assert re.findall(r"\d\. (\w+)", written.findtext("questiontext/text")) == ["low", "middle", "high"]


@pytest.mark.parametrize("writer", [write_moodle, write_canvas])
def test_the_notes_say_when_it_is_too_long_for_that(writer):
    too_long = alone("ordering", options=tuple(map(Option, "ABCDEF")), key="FEDCBA", whole=True)
    assert "over 120 possible answers" in note(export(writer, too_long))
    assert "over 120 possible answers" not in note(export(writer, ORDERING))


def test_json_declares_it():
    def part_of(question):
        return json.loads(export(write_json, question)["questions.json"])["pools"][0]["variants"][0]["parts"][0]

    shared = attrs.evolve(ORDERING.parts[0].answer, whole=False)
    assert part_of(ORDERING)["whole"]
    assert "whole" not in part_of(made_of(attrs.evolve(ORDERING.parts[0], answer=shared)))

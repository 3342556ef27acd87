"""What the static site holds."""

import json
import re

import attrs
import pytest
from students import SEED
from support import EVERY_KIND, contents

from quizgen.engine import registry
from quizgen.engine.voice import Voice
from quizgen.model.answers import Slip
from quizgen.model.labels import Labels
from quizgen.model.record import Record
from quizgen.practice.pictures import topic_picture
from quizgen.practice.site import card

NUMBER = re.compile(r"[\d.]+")


def test_the_site_gives_away_nothing_of_the_exam(built):
    everything = b"".join(contents(built / "site").values()).decode("utf-8", "ignore")
    papers = list(Record.open(built).papers())
    eigenvalues = [" ".join(NUMBER.findall(paper.questions[0].stem.split("$$")[1])) for paper in papers]
    typeset = " ".join(re.findall(r"<mn>([\d.]+)</mn>", everything))
    assert re.search(r"(\d+\.\d ){4}", typeset)  # the site's own eigenvalues read like those of the papers
    assert [secret for secret in eigenvalues if secret in typeset] == []
    assert [secret for secret in (str(SEED), *(paper.code for paper in papers)) if secret in everything] == []


def with_number(**changes):
    *others, number = EVERY_KIND.parts
    changed = attrs.evolve(number, answer=attrs.evolve(number.answer, **changes))
    return card(attrs.evolve(EVERY_KIND, parts=(*others, changed)), 0, Labels(), False)


def test_the_check_follows_the_key_and_not_the_feedback():
    assert with_number(slips=())["check"] == with_number()["check"] != with_number(value=0.5)["check"]


def test_a_misconception_goes_by_its_id_or_else_by_its_words_without_numbers(tab, site):
    page = tab(site)

    def id_of(slip):
        script = "([card, typed]) => attemptAt(card, {responses: ['', '', '', '', typed]}).misconceptions[0].id"
        return page.evaluate(script, [with_number(slips=(slip,)), str(slip.value)])

    assert id_of(Slip(2, "Divides by $3$.", "divisor")) == id_of(Slip(3, "Teilt durch $4$.", "divisor")) == "divisor"
    assert id_of(Slip(2, "Takes A and $3$.")) == id_of(Slip(-3, "Takes B and $-0.5$.")) != id_of(Slip(2, "Adds $3$."))


def test_every_text_of_the_app_is_used(built):
    scripts = {path.name: path.read_text(encoding="utf-8") for path in (built / "site").glob("*.js")}
    catalogue = json.loads(scripts.pop("catalogue.js").removeprefix("const catalogue = ").rstrip(";\n"))
    names = catalogue["texts"].keys() - {"course"}  # it stands in for the title
    assert len(names) > 100
    assert [name for name in names if f'"{name}"' not in "".join(scripts.values())] == []


@pytest.mark.parametrize("topic", ["softmax", "lda"])
def test_a_topic_whose_usual_form_draws_nothing_still_has_a_picture(topic):
    known = registry.load()
    assert topic_picture(known.select([topic]), known, Voice()).count(b"<path") > 3

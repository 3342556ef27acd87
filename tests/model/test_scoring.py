import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EVERY_KIND, ROOT

from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Option, Ordering, Unreadable
from quizgen.model.scoring import Scoring

CASES = json.loads((ROOT / "tests/scoring_cases.json").read_bytes())
RESPONSES = [(case["answer"], *pair) for case in CASES["credit"] for pair in case["responses"].items()]


def answer_from(data):
    if data["kind"] == "numeric":
        return Numeric(data["value"], data["tolerance"], data["decimals"], unit=data["unit"])
    options = tuple(map(Option, data["letters"]))
    marking = {"first_letter": data["letters"][0], "whole": data.get("whole", False)}
    if data["kind"] == "matching":
        return Matching(options, data["key"], ("item",) * len(data["key"]), **marking)
    kind = {"single": Choice, "multiple": Multiple, "ordering": Ordering}[data["kind"]]
    return kind(options, data["key"], **marking)


@pytest.mark.parametrize(("answer", "response", "credit"), RESPONSES)
def test_credit(answer, response, credit):
    if credit is None:
        with pytest.raises(Unreadable):
            answer_from(answer).credit(response)
    else:
        assert answer_from(answer).credit(response) == pytest.approx(credit)


@pytest.mark.parametrize("case", CASES["totals"])
def test_totals(case):
    scoring = Scoring(**case["scoring"])
    parts = [[scoring.part(answer_from(answer), *rest) for answer, *rest in parts] for parts in CASES["questions"]]
    assert scoring.total(parts) == pytest.approx(case["total"])


def test_the_page_scores_the_same_cases_alike(page):
    page.add_script_tag(path=ROOT / "quizgen/writers/assets/scoring.js")
    credits = page.evaluate("cases => cases.map(([answer, text]) => credit(answer, text))", list(map(list, RESPONSES)))
    assert credits == pytest.approx([credit for _, _, credit in RESPONSES])
    totals = page.evaluate(
        """({totals, questions}) => totals.map(({scoring}) =>
            scoreTotal(scoring, questions.map(parts => parts.map(part => scorePart(scoring, ...part)))))""",
        CASES,
    )
    assert totals == pytest.approx([case["total"] for case in CASES["totals"]])


@pytest.mark.parametrize("part", EVERY_KIND.parts)
def test_a_key_as_spelt_earns_full_credit(part):
    assert part.answer.credit(part.answer.spelling()) == 1


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from(EVERY_KIND.parts), st.text("ABCDEabc0123456789.,;/ e-−%", max_size=8))
def test_any_response_is_unreadable_or_within_the_points(part, response):
    try:
        points = Scoring(penalty=0.5).part(part.answer, part.points, response)
    except Unreadable as error:
        assert str(error)
    else:
        assert -0.5 * part.points <= points <= part.points

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EVERY_KIND, ROOT

from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Option, Ordering, Slip, Table, Unreadable
from quizgen.model.expressions.scalars import STEPS
from quizgen.model.following import followed
from quizgen.model.scoring import Scoring
from quizgen.writers.html import marking_data

CASES = json.loads((ROOT / "tests/scoring_cases.json").read_bytes())
RESPONSES = [(case["answer"], *pair) for case in CASES["credit"] for pair in case["responses"].items()]


def answer_from(data):
    if data["kind"] == "numeric":
        written = {"unit": data["unit"], "decimal_mark": data.get("decimal_mark", ".")}
        return Numeric(data["value"], data["tolerance"], data["decimals"], **written)
    options = tuple(map(Option, data["letters"]))
    marking = {"first_letter": data["letters"][0], "whole": data.get("whole", False)}
    if data["kind"] == "matching":
        return Matching(options, data["key"], ("item",) * len(data["key"]), **marking)
    kind = {"single": Choice, "multiple": Multiple, "ordering": Ordering}[data["kind"]]
    return kind(options, data["key"], **marking)


def add_scripts(page):
    for name in ("scoring.js", "following.js"):
        page.add_script_tag(path=ROOT / "quizgen/writers/assets" / name)


def number(value, decimals, slips, follows=""):
    return Numeric(value, 0.01 if decimals else 0, decimals, tuple(Slip(slip, "") for slip in slips), follows=follows)


def chains():
    """The later part, its response, the earlier ones with theirs, and what kind of numbers it follows from."""
    for case in CASES["following"]:
        earlier = {address: number(*facts) for address, facts in case["earlier"].items()}
        for *texts, response, outcome in case["responses"]:
            written = dict(zip(earlier, zip(earlier.values(), texts, strict=True), strict=True))
            yield number(*case["later"], case["follows"]), response, written, outcome


@pytest.mark.parametrize(("later", "response", "written", "outcome"), list(chains()))
def test_follow_through(later, response, written, outcome):
    found = followed(later, response, written)
    assert (found and ("trivial" if found.is_trivial else "right" if found.is_from_right else "wrong")) == outcome


def test_the_page_follows_through_alike(page):
    add_scripts(page)
    cases = [
        [
            marking_data(later),
            response,
            {address: [marking_data(each), text] for address, (each, text) in written.items()},
        ]
        for later, response, written, _ in chains()
    ]
    outcomes = page.evaluate(
        """cases => cases.map(each => followed(...each))
            .map(found => found && (found.isTrivial ? "trivial" : found.isFromRight ? "right" : "wrong"))""",
        cases,
    )
    assert outcomes == [outcome for *_, outcome in chains()]


def test_the_page_knows_every_step(page):
    add_scripts(page)
    arguments = {
        name: [2.345, 2] if name in ("+", "-", "*", "/", "**", "max", "min", "round") else [2.345] for name in STEPS
    }
    results = page.evaluate("steps => Object.entries(steps).map(([name, values]) => STEPS[name](...values))", arguments)
    assert results == pytest.approx([STEPS[name](*values) for name, values in arguments.items()])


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
    add_scripts(page)
    credits = page.evaluate("cases => cases.map(([answer, text]) => credit(answer, text))", list(map(list, RESPONSES)))
    assert credits == pytest.approx([credit for _, _, credit in RESPONSES])
    totals = page.evaluate(
        """({totals, questions}) => totals.map(({scoring}) =>
            scoreTotal(scoring, questions.map(parts => parts.map(part => scorePart(scoring, ...part)))))""",
        CASES,
    )
    assert totals == pytest.approx([case["total"] for case in CASES["totals"]])


def test_a_right_table_earns_exactly_its_points_on_the_page(page):
    """The page compares the two to tell "Right" from "Partly right"."""
    add_scripts(page)
    table = marking_data(Table((number(1, 0, []),) * 3, width=3))
    worths = [0.1, 0.7, 0.8, 2]
    scores = page.evaluate(
        "([table, worths]) => worths.map(points => scorePart({rule: 'partial'}, table, points, '1;1;1'))",
        [table, worths],
    )
    assert scores == worths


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

"""The schedule and the levels, on simulated students."""

from itertools import pairwise

import pytest
from practice import SIMULATION

DAY = 86_400_000


@pytest.fixture(scope="module")
def run(browser):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        for script in SIMULATION:
            page.add_script_tag(path=script)
        yield page.evaluate


def simulate(run, **settings):
    return run("settings => simulateClass(settings)", {"students": 15, "questions": 150} | settings)


@pytest.mark.parametrize(("types", "weak"), [(2, 1), (9, 9), (81, 1), (150, 15), (150, 150)])
def test_a_failed_type_returns_within_eight_questions(run, types, weak):
    result = simulate(run, types=types, weakTypes=weak, learning=0)
    assert result["failures"] > 100
    assert result["longestWait"] <= 8


def test_time_goes_to_weak_types_and_new_ones_are_still_met(run):
    result = simulate(run, types=150, weakTypes=15, learning=0.1)
    assert result["shareOnWeakTypes"] > 2 * 15 / 150
    assert result["questionsPerWeakType"] > 3 * result["questionsPerStrongType"]
    assert result["typesMet"] > 50


def test_after_a_failure_the_intervals_grow(run):
    script = """() => {
        const types = Array.from({length: 300}, (_, index) => `type-${index}`);
        const turns = [{type: "type-0", time: 0, credit: 0}];
        while (turns.length < 100) turns.push({type: chooseType(types, turns, 0), time: 0, credit: 1});
        return turns.flatMap(({type}, position) => type === "type-0" ? [position] : []);
    }"""
    gaps = [later - earlier for earlier, later in pairwise(run(script))]
    assert gaps == pytest.approx([4, 12, 36], abs=1)


def test_days_make_a_type_due_as_questions_do(run):
    turns = [{"type": "old", "time": 0, "credit": 1}, {"type": "last", "time": 0, "credit": 1}]
    script = "([turns, now]) => chooseType(['old', 'last', 'new'], turns, now)"
    assert [run(script, [turns, days * DAY]) for days in (1, 10)] == ["new", "old"]


@pytest.mark.parametrize(
    ("credits", "level"),
    [
        ([], "untried"),
        ([0], "weak"),
        ([0, 1], "weak"),
        ([1, 1, 1, 0], "weak"),
        ([1], "learning"),
        ([0, 1, 1], "learning"),
        ([1, 1], "mastered"),
        ([0, 1, 1, 1], "mastered"),
    ],
)
def test_levels(run, credits, level):
    assert run("credits => levelOf(standings(credits.map(credit => ({type: 't', credit}))).get('t'))", credits) == level

"""How a type declares follow-through, tables and sketches, and what the engine checks of them."""

import numpy as np
import pytest

import quizgen as qg
from quizgen.engine.auditing.report import report
from quizgen.engine.auditing.trials import run_trials
from quizgen.engine.generate import Job
from quizgen.model.expressions import parsed

TEXT = qg.Messages(
    title="Thirds",
    stem="Let $x = {{ x | vec }}$.",
    hint="Divide first.",
    thirds="Find $x / 3$.",
    working="$({{ x[0] }} / 3, {{ x[1] }} / 3) = {{ (x / 3) | vec(2) }}$",
    vague="Divide.",
    kept="Does not divide.",
    total="Find {{ factor }} times the sum of $x / 3$.",
    summed=r"${{ factor }} \cdot ({{ x | terms }}) / 3 = {{ answer }}$",
    sketch={"ask": "Mark the mean.", "alt": "Points.", "explain": "It is central.", "rubric": {"place": "Is central."}},
)


def thirds(shown):
    return qg.Computed(shown["x"] / 3)


def reversed_thirds(shown):
    return qg.Computed(shown["x"][::-1] / 3)


def total(shown):
    return qg.Computed(shown["factor"] * sum(shown["x"]) / 3)


def chain(follows="factor * sum(t)", factor=2, working=TEXT.working, check=thirds, reveal=True):
    @qg.question_type("test.thirds", TEXT, style="calculation")
    def sampler(draw):
        x = draw.rng.choice(np.arange(4, 400), 2, replace=False)
        table = qg.table(TEXT.thirds, x / 3, slips={TEXT.kept: x}, name="t", explain=working, check=check)
        prompt, summed = TEXT.total(factor=factor), TEXT.summed(factor=factor)
        number = qg.numeric(prompt, factor * x.sum() / 3, slips={}, follows=follows, explain=summed, check=total)
        panel = qg.Panel(qg.View((0, 1), (0, 1)), [qg.Points([(0.5, 0.5)], "centre", reveal=reveal)])
        return qg.Draft([table, number], given={"x": x}, sketch=lambda: qg.Sketch(TEXT.sketch, panel))

    return sampler


def test_the_formula_is_over_the_earlier_answers_alone():
    table, number = qg.generate(chain(), seed=1).parts
    assert number.answer.follows == "(2 * (a1 + a2))"
    assert list(table.answer.slips()) == [("Does not divide.", "kept")]


def test_the_printed_keys_always_lead_to_the_later_key():
    for seed in range(12):
        table, number = qg.generate(chain(factor=30), seed=seed).parts
        keys = {f"a{place}": cell.value for place, cell in enumerate(table.answer.cells, start=1)}
        assert number.answer.accepts(parsed(number.answer.follows).value(keys))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"follows": "factor * t[0]"}, "what it follows from gives"),
        ({"follows": "factor * sum(u)"}, "no value called 'u'"),
        ({"follows": "t"}, "gives 2 numbers"),
        ({"working": TEXT.vague}, "no step of the working ends in"),
        ({"check": reversed_thirds}, "the check finds"),
        ({"reveal": False}, "needs marks with reveal"),
    ],
)
def test_a_wrong_declaration_stops_the_build(settings, complaint):
    with pytest.raises(qg.QuizgenError, match=complaint):
        qg.generate(chain(**settings), seed=1, sketch=True)


def test_nothing_follows_from_a_dropped_part_and_its_working_stays():
    (number,) = Job(chain(), {}, (1,), dropped=[0]).run().parts
    assert number.answer.follows == ""
    assert number.explanation.count("=") + number.explanation.count("approx") == 2


def test_a_reason_and_a_sketch_are_added_and_change_nothing_else():
    plain = qg.generate(chain(), seed=1)
    *same, reason, sketch = qg.generate(chain(), seed=1, justify=True, sketch=True).parts
    assert tuple(same) == plain.parts
    assert "(a)" in reason.prompt
    assert [item.code for item in reason.answer.rubric] == ["a", "b"]
    assert (sketch.points, sketch.answer.sketch.unsolved().panels[0].marks) == (1, ())


def test_the_audit_guesses_at_each_cell():
    trials = run_trials(chain(), range(10))
    assert [len(trial.parts) for trial in trials] == [3] * 10
    assert report(chain(), trials).problems == []

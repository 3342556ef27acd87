import warnings
from collections import Counter
from typing import Literal

import pytest
from sklearn.exceptions import ConvergenceWarning

import quizgen as qg
from quizgen.engine.generate import Job


def run(sampler, verifier=lambda shown: qg.Computed(2), stem="A stem.", seed=0, **options):
    question_type = qg.question_type("test.type", title="Test", stem=stem)(sampler)
    question_type.verifier(verifier)
    job = Job(question_type, options, (seed,))
    return job.run(), job.tally


def two(**settings):
    return qg.numeric("How many?", 2, slips={"Too few.": 1}, **settings)


def test_keys_hold_through_retries_while_data_changes():
    seen = []

    def sampler(draw):
        seen.append((draw.key(range(1000)), tuple(draw.shuffled("ABCD")), draw.rng.random()))
        qg.require(len(seen) == 5, "not yet")
        return qg.Draft([two()])

    assert run(sampler)[1].rejections == {"not yet": 4}
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [1, 1, 5]


def test_giving_up_lists_the_reasons_with_counts():
    with pytest.raises(qg.QuizgenError, match=r"400 attempts: hopeless \(400\)"):
        run(lambda draw: qg.require(False, "hopeless"))


def test_a_calculation_that_disagrees_raises():
    with pytest.raises(qg.QuizgenError, match=r"the key is 2\.0, but the check finds 2\.005"):
        run(lambda draw: qg.Draft([two()]), lambda shown: qg.Computed(2.005))


def test_thin_margins_are_redrawn_and_the_accepted_one_is_stored():
    widths = iter([0.5, 3])
    question, tally = run(lambda draw: qg.Draft([two()]), lambda shown: qg.Seen(2, qg.Margin("gap", next(widths), 1)))
    assert tally.rejections == {"thin margin: gap": 1}
    assert question.parts[0].margins == (qg.Margin("gap", 3, 1),)


def test_an_unconverged_fit_is_redrawn_without_a_warning():
    unconverged = iter([True, False])

    def sampler(draw):
        if next(unconverged):
            warnings.warn("slow", ConvergenceWarning, stacklevel=1)
        return qg.Draft([two()])

    assert run(sampler)[1].rejections == {"a fit did not converge": 1}


def test_the_verifier_gets_only_what_the_student_sees():
    marks = [qg.Points([(0.2, 0.2)]), qg.Points([(0.5, 0.5)], "ring", reveal=True)]
    figure = qg.Figure([qg.Panel(qg.View((0, 1), (0, 1)), marks, note="secret")], "A point.")
    got = []

    def verifier(shown):
        got.append(shown)
        return qg.Computed(shown["x"])

    run(lambda draw: qg.Draft([two()], figure, {"x": 2}, {"secret": 2}), verifier, "It is {{ x }}.")
    assert got[0].panel.marks == (marks[0],)
    assert "secret" not in repr(got[0])


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        (lambda: qg.Draft([two(theory=True)], given={"x": 1}), "cannot stand alone"),
        (lambda: qg.Draft([two()], given={"x": 1, "hidden": 2}), "'hidden' is given but never printed"),
        (lambda: qg.Draft([two()], given={"x": 1 / 3}), "round it"),
        (lambda: qg.Draft([two()], given={"y": 1}), "'x' is undefined"),
        (lambda: qg.Draft([two()], given={"x": [2, 3]}), "a list is printed without a filter"),
        (lambda: qg.Draft([qg.choice("?", {"a": "", "b": "No."}, 0)]), "the key 0 is not the text of an option"),
        (lambda: qg.Points([(0, 0)], "point"), "role cannot be 'point'; choose from data"),
        (lambda: qg.Points([(0, 0), (1, 1)], group=[0, 1]), "a mark has one group"),
        (lambda: qg.View((0, 1), (0, 1), axes="tick"), "axes cannot be 'tick'"),
        (lambda: qg.Draft([two(), two()], given={"x": 1}), "answered 1 parts of 2"),
        (lambda: qg.Draft([qg.choice("?", {"a": "", "b": ""}, "a")]), "say why the option 'b' is wrong"),
        (lambda: qg.Draft([qg.choice("?", [("a", ""), ("a", "")], "a")]), "two options read the same"),
        (lambda: qg.Draft([qg.numeric("?", 2, slips={"Close.": 2.02})]), "a slip gives the right answer"),
    ],
)
def test_unfair_drafts_are_refused(draft, message):
    with pytest.raises(qg.QuizgenError, match=message):
        run(lambda draw: draft(), stem="It is {{ x }}.")


@pytest.mark.parametrize(
    ("stem", "value", "lost"),
    [
        ("{{ x | dp(1) }}", 0.1234, "0.1234"),
        ("{{ x | table(0) }}", [[2.25], [3]], "2.25"),
        ("{{ x[:2] | vec }}", [4, 5, 6], "6"),
    ],
)
def test_the_verifier_cannot_know_a_number_that_the_paper_rounds_or_omits(stem, value, lost):
    with pytest.raises(qg.QuizgenError, match=f"'x' holds {lost}, which is rounded or left out"):
        run(lambda draw: qg.Draft([two()], given={"x": value}), stem=stem)


def test_a_type_that_is_in_no_file_can_be_drawn_and_its_prints_stay_out_of_the_output(capsys):
    @qg.question_type("test.type", title="Test", stem="The rate is {{ rate }}.")
    def sampler(draw, *, rate: Literal[0.5, 1.0]):
        print("debugging")
        return qg.Draft([two(symbol="$n$")])

    sampler.verifier(lambda shown: qg.Computed(2))
    question = qg.generate(sampler, rate=0.5)
    assert (question.stem, question.parts[0].answer.symbol) == ("The rate is 0.5.", "n")
    assert capsys.readouterr() == ("", "debugging\n")


@pytest.mark.parametrize("mark", [qg.Points([(2, 0.5)]), qg.Arrow((0, 0), (2, 0.5), reveal=True)])
def test_a_point_or_a_tip_outside_its_panel_is_redrawn(mark):
    figure = qg.Figure([qg.Panel(qg.View((0, 1), (0, 1)), [mark])], "A mark.")
    with pytest.raises(qg.QuizgenError, match="outside its panel"):
        run(lambda draw: qg.Draft([two()], figure))


def test_a_number_asked_as_a_choice_has_its_key_at_every_rank():
    def sampler(draw):
        x = round(draw.rng.uniform(1, 9), 1)
        return qg.Draft([qg.numeric("Twice?", 2 * x, slips={"Forgets to double.": x})], given={"x": x})

    ranks = Counter()
    for seed in range(80):
        question, _ = run(sampler, lambda shown: qg.Computed(shown["x"] * 2), "{{ x }}", seed, numeric_as_choice=True)
        answer = question.parts[0].answer
        assert float(answer.option(answer.key).text.strip("$")) == 2 * float(question.stem)
        assert answer.key == "A" or "Forgets to double." in [option.why for option in answer.options]
        ranks[answer.key] += 1
    assert min(ranks[letter] for letter in "ABCD") >= 10


def test_a_ladder_does_not_pick_panels_by_the_direction_of_its_cue():
    ladder = qg.Ladder("height", "h", [qg.Cue("level", lambda panel: panel.points()[0, 1], rises=True, gap=0.2)])

    def sampler(draw):
        fits = {h: qg.Panel(qg.View((0, 1), (0, 1)), [qg.Points([(0.5, 1 - h)])]) for h in (0.1, 0.2, 0.5, 0.9)}
        rungs = ladder.pick(draw, fits)
        assert list(rungs.values.values()) == [0.1, 0.5, 0.9]
        return qg.Draft([rungs.ask("largest")], qg.Figure(rungs.panels, "Points."))

    with pytest.raises(qg.QuizgenError, match=r"3 draws, last in part 1: the key is '.', but the check finds '.'"):
        run(sampler, lambda shown: ladder.read(shown, "largest"))


def test_lettered_panels_print_in_order_whichever_was_made_first():
    panels = [qg.Panel(qg.View((0, 1), (0, 1)), [], label) for label in ("", "C", "A", "B")]
    assert [panel.label for panel in qg.Figure(panels, "Panels.").panels] == ["", "A", "B", "C"]


def test_options_must_be_enumerable():
    def sampler(draw, *, size: Literal[1, 2] = 1, noise: float = 0.1): ...

    with pytest.raises(ValueError, match="annotate the option 'noise'"):
        qg.question_type("test.type", title="Test", stem="")(sampler)


def test_a_default_must_be_one_of_the_values():
    def sampler(draw, *, size: Literal[1, 2] = 3): ...

    with pytest.raises(ValueError, match="its default among them"):
        qg.question_type("test.type", title="Test", stem="")(sampler)


def test_generate_repeats_for_a_seed_and_takes_options():
    first = qg.generate("svm.order-c", seed=3, ask="match", panels=4)
    assert first == qg.generate("svm.order-c", seed=3, ask="match", panels=4)
    assert first != qg.generate("svm.order-c", seed=4, ask="match", panels=4)
    assert sorted(first.key[0]) == list("PQRS")
    with pytest.raises(qg.QuizgenError, match="Did you mean 'panels'"):
        qg.generate("svm.order-c", panel=4)
    with pytest.raises(qg.QuizgenError, match="Choose from 3, 4"):
        qg.generate("svm.order-c", panels=9)


@pytest.mark.parametrize(("value", "key"), [(0.625, "0.63"), (-0.675, "-0.68"), (1.005, "1.01"), (0.62499, "0.62")])
def test_halves_are_rounded_as_students_round_them(value, key):
    assert qg.numeric("?", value, slips={}).answer.spelling() == key == qg.text("{{ x | dp }}", x=value)

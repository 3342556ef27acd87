"""The regression and descent types on bundled datasets, their sketches, and their follow-through."""

from pathlib import Path

import pytest

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.generate import Job
from quizgen.engine.inventory import forms_of
from quizgen.exam.file.own_data import read_data
from quizgen.exam.file.schema import DataTable
from quizgen.model.expressions import parsed

WITH_DATA = [
    ("ols.fit", "prediction", "curve"),
    ("lwr.width", "match", "curve"),
    ("svr.what-changed", "rings", "curve"),
    ("probability.covariance", "sample", "points"),
]
WITH_SKETCH = ["ols.fit", "ols.perturb", "wls.weights", "lwr.width", "svr.tube", "gmr.components", "gd.step-size"]
CHAINED = [
    ("evaluation.bias-variance", "refits"),
    ("evaluation.bias-variance", "estimator"),
    ("gd.linear-step", "stochastic"),
    ("gd.linear-step", "clipped"),
    ("probability.covariance", "sample"),
    *(("probability.mle", family) for family in ("exponential", "geometric", "gaussian", "uniform")),
]


@pytest.mark.parametrize("name", ["iris", "diabetes"])
@pytest.mark.parametrize(("type_id", "ask", "kind"), WITH_DATA)
def test_a_bundled_dataset_gives_a_question_that_names_its_variables(type_id, ask, kind, name):
    dataset = read_data(DataTable(name=name), kind, Path()).dataset
    question_type = registry.load().get(type_id)
    form = next(form for form in forms_of(question_type) if form["ask"] == ask)
    question = Job(question_type, form, (1,), data=dataset, attempts=100).run()
    assert any(feature in question.stem for feature in dataset.features)
    if question.figure:
        across, up = (label.removesuffix(", standardised") for label in question.figure.panels[0].view.labels)
        assert across in dataset.features
        assert up == dataset.target


def test_the_sliders_of_an_svr_on_a_dataset_keep_the_window_of_its_panels():
    dataset = read_data(DataTable(name="iris"), "curve", Path()).dataset
    question_type = registry.load().get("svr.what-changed")
    job = Job(question_type, next(forms_of(question_type)), (1,), data=dataset, attempts=100)
    window = job.run().figure.panels[0].view.xlim
    assert [slider.fit(slider.values[0]).view.xlim for slider in job.sliders] == [window, window]


@pytest.mark.parametrize("type_id", WITH_SKETCH)
def test_a_sketch_leaves_the_other_parts_as_they_are(type_id):
    for seed in range(3):
        *others, _ = qg.generate(type_id, seed=seed, sketch=True).parts
        assert tuple(others) == qg.generate(type_id, seed=seed).parts


def test_the_sketched_tube_is_held_by_two_points_and_has_room_for_the_rest():
    for seed in range(8):
        panel = qg.generate("svr.tube", seed=seed, sketch=True).parts[-1].answer.sketch.panels[0]
        (left, low), (right, high) = panel.paths()[0]
        x, y = panel.points().T
        *inside, second, first = sorted(abs(y - low - (x - left) * (high - low) / (right - left)))
        assert (first, second) == pytest.approx((2, 2))
        assert max(inside) < 1.01
        assert len(panel.points("ring")) == 2


@pytest.mark.parametrize(("type_id", "ask"), CHAINED)
def test_the_second_number_follows_from_the_first(type_id, ask):
    first, second = (part.answer for part in qg.generate(type_id, seed=1, ask=ask).parts)
    (name,) = parsed(second.follows).names
    assert second.accepts(round(parsed(second.follows).value({name: first.value}), second.decimals))


def test_each_step_with_momentum_follows_from_those_before():
    trace = qg.generate("gd.steps", seed=1, ask="momentum").parts[0].answer
    assert [len(parsed(cell.follows).names) for cell in trace.cells[1:]] == [1, 2]

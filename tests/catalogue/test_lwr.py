"""Locally weighted regression, against one fit per query and against repeated training sets."""

import numpy as np
import pytest

import quizgen as qg
from question_templates.lwr import _remedy, predict, width
from question_templates.lwr._local import KERNEL, smoother
from quizgen.engine.draw import Draw
from quizgen.kit import curves, regression

POINTS = curves.sample(np.random.default_rng(0), np.sin, 40, 0.3)
QUERIES = np.linspace(0, 10, 7)


def table_row(question, name):
    [row] = [line for line in question.stem.splitlines() if line.startswith(f"| {name} |")]
    return np.array(row.split("|")[2:-1], dtype=float)


@pytest.mark.parametrize("sigma", [0.15, 0.6, 3])
def test_the_smoother_agrees_with_one_fit_per_query(sigma):
    x, y = POINTS.T
    expected = [regression.fit(POINTS, np.exp(-0.5 * ((x - query) / sigma) ** 2)).at(query) for query in QUERIES]
    assert smoother(x, QUERIES, sigma) @ y == pytest.approx(np.array(expected), abs=1e-6)


def test_a_very_wide_kernel_gives_the_ordinary_line():
    x, y = POINTS.T
    assert smoother(x, QUERIES, 1e5) @ y == pytest.approx(regression.fit(POINTS).at(QUERIES))


@pytest.mark.parametrize("sigma", [0.2, 3])
def test_bias_and_variance_are_those_of_many_training_sets(sigma):
    data = width.sample(Draw((0,), 0), width.OWN_DATA)
    noisy = data.truth + np.random.default_rng(1).normal(0, width.NOISE, (4000, len(data.x)))
    predictions = noisy @ smoother(data.x, data.x, sigma).T
    fit = width.Fit(data, sigma)
    squared_bias = np.mean((predictions.mean(axis=0) - data.truth) ** 2)
    assert width.TRENDS.rising["bias"](fit) == pytest.approx(squared_bias, rel=0.02, abs=5e-5)
    assert width.TRENDS.falling["variance"](fit) == pytest.approx(predictions.var(axis=0).mean(), rel=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_printed_weights_follow_the_printed_width(seed):
    question = qg.generate("lwr.predict", seed=seed)
    query, sigma = (float(question.stem.split(f"${name} = ")[1].split("$")[0]) for name in ("x_q", r"\sigma"))
    weights = table_row(question, r"$\beta_i$")
    assert weights == pytest.approx(KERNEL(table_row(question, "$x_i$"), query, sigma), abs=0.05)
    assert np.count_nonzero(weights) == predict.COUNTED


def test_a_nudge_worked_by_hand():
    """The weighted mean of x is 4.4 and the denominator 2.28, so the slope gains 0.8 · 0.6 · 6 / 2.28."""
    points = np.array([(1, 8), (4, 5), (5, 2), (7, 1), (9, 7)], dtype=float)
    problem = predict.Problem(points, np.array([0.1, 1, 0.8, 0.1, 0]), query=4, ask="slope")
    assert predict.nudge_part(problem, index=2, amount=6).answer.value == 1.26


@pytest.mark.parametrize("degree", [1, 2])
def test_a_remedy_is_judged_by_the_errors_of_many_training_sets(degree):
    x = np.linspace(*curves.X_RANGE, _remedy.COUNT)
    noisy = np.sin(x)[:, None] + np.random.default_rng(2).normal(0, _remedy.NOISE, (len(x), 2000))
    predictions = np.array([np.polyfit(x - at, noisy, degree, w=KERNEL(x, at, 1.5) ** 0.5)[-1] for at in x])
    errors = _remedy.Model(width=3, scale=2, degree=degree).errors(np.sin)
    assert errors["bias"] == pytest.approx(np.mean((predictions.mean(axis=1) - np.sin(x)) ** 2), rel=0.05)
    assert errors["variance"] == pytest.approx(predictions.var(axis=1).mean(), rel=0.05)

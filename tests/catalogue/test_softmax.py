"""The softmax: published examples, its invariances, and the regions of fitted models."""

from contextlib import suppress

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import entr, softmax
from sklearn.linear_model import LogisticRegression

import quizgen as qg
from question_templates.softmax import (
    _borders,
    _cross_entropy,
    _equivalent,
    _logits,
    _partitions,
    _temperature,
    probabilities,
    shift,
)
from quizgen.engine.draw import Redraw
from quizgen.kit import classifiers, datasets


def fitted_model(seed):
    points, labels = datasets.blobs(np.random.default_rng(seed), 90, 3, 2.5)
    points = (points - points.mean(axis=0)) / 3
    return points, labels, LogisticRegression(max_iter=500).fit(points, labels)


def test_the_probabilities_of_the_cs231n_notes():
    """Stanford's CS231n notes on linear classification: the scores (1, -2, 0) give (0.7, 0.04, 0.26)."""
    assert [_logits.from_odds([1, -2, 0], index) for index in range(3)] == pytest.approx([0.7, 0.04, 0.26], abs=0.006)
    model = np.array([[1.0, 0, 1], [0, -1, 0], [1, 1, -1]])
    part = probabilities.probability_part(model, np.array([2.0, -1, 1]), asked=2)
    assert part.answer.value == 0.26


def test_halved_scores_as_in_the_cs231n_notes():
    """The same page halves those scores, which gives (0.55, 0.12, 0.33)."""
    p = softmax([1, -2, 0])
    assert [_temperature.scale_part(p, index, temperature=2).answer.value for index in (0, 1, 2)] == [0.55, 0.12, 0.33]


@pytest.mark.parametrize("change", ["shifted", *_equivalent.TEXT.change])
def test_only_a_shared_term_keeps_a_fitted_model(change):
    points, _, model = fitted_model(0)
    before = np.column_stack([model.coef_, model.intercept_])
    after = _equivalent.changed(qg.Draw((1, "test"), 0), before, change)
    is_kept = np.allclose(_partitions.classifier(after).predict_proba(points), model.predict_proba(points))
    assert is_kept == (change == "shifted")


def test_two_classes_are_logistic_regression_on_the_difference():
    rows = np.array([[2.0, -1, 0.5], [-1, 3, 2]])
    binary = LogisticRegression()
    binary.coef_, binary.intercept_, binary.classes_ = np.diff(rows[:, :2], axis=0), np.diff(rows[:, 2]), np.arange(2)
    points = np.random.default_rng(0).normal(size=(20, 2))
    assert binary.predict_proba(points) == pytest.approx(softmax(points @ rows[:, :2].T + rows[:, 2], axis=1))


def test_the_overflow_form_defeats_the_plain_formula():
    logits = []
    for seed in range(10):
        with suppress(Redraw):
            logits.append(shift.overflow(qg.Draw((seed, "test"), 0)).given["z"])
    with np.errstate(all="ignore"):
        exponentials = np.exp(logits)
        assert np.isnan(exponentials / exponentials.sum(axis=1, keepdims=True)).all()


def test_the_mean_loss_takes_the_true_classes():
    p = np.array([[0.5, 0.25, 0.25]] * 5)
    assert _cross_entropy.mean_part(p, np.array([0, 1, 2, 1, 0]), np.log(2)).answer.value == 1.6


def test_the_lowest_cross_entropy_is_the_entropy_of_the_target():
    target = np.array([0.7, 0.2, 0.1])
    best = minimize(lambda z: -target @ np.log(softmax(z)), np.zeros(3))
    assert softmax(best.x) == pytest.approx(target, abs=1e-3)
    assert best.fun == pytest.approx(entr(target).sum())


def test_probability_minus_target_vanishes_at_the_optimum():
    points, labels, model = fitted_model(1)
    errors = model.predict_proba(points) - np.eye(3)[labels]
    assert errors.T @ points == pytest.approx(-model.coef_, abs=0.02)  # the default penalty is 1


def test_a_class_has_half_the_probability_at_the_asked_bias():
    model = np.array([[2.0, -1, 1], [-1, 2, 3], [-2, -1, -2]])
    x = np.array([2.0, 1.0])
    model[2, 2] = _borders.takeover_part(model, x).answer.value
    assert _partitions.classifier(model).predict_proba([x])[0, 2] == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("seed", range(3))
def test_fitted_regions_are_convex(seed):
    *_, model = fitted_model(seed)
    view = _partitions.PLAIN
    scores = _partitions.logits_over(view, np.column_stack([model.coef_, model.intercept_]))
    assert _partitions.dent(qg.Panel(view, _partitions.regions(view, scores))) < _partitions.TRACING_ERROR


@pytest.mark.parametrize("kind", ["fan", "bands", "reflex", "split", "curved"])
def test_softmax_regression_can_learn_just_the_possible_partitions(kind):
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (400, 2))
    labels = _partitions.scores_of(rng, kind, points).argmax(axis=1)
    accuracy = classifiers.unpenalised_logistic(1e-4, 2000).fit(points, labels).score(points, labels)
    assert (accuracy > 0.99) == (kind in _partitions.POSSIBLE)


def test_the_mean_loss_is_that_of_scikit_learns_example():
    """The docstring of `log_loss`. A row has the sample, its probabilities and its class."""
    rows = [[1, 0.1, 0.9, 2], [2, 0.9, 0.1, 1], [3, 0.8, 0.2, 1], [4, 0.35, 0.65, 2]]
    shown = qg.Shown({"samples": [[], *rows], "logarithm": "natural"}, (), None)
    assert _cross_entropy.by_likelihood(shown).answer == pytest.approx(0.21616, abs=1e-5)

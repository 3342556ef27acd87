"""Logistic regression: the fit and the losses behind its questions, and what their handouts must not print."""

import warnings

import numpy as np
import pytest
from scipy.optimize import brentq, minimize
from sklearn.linear_model import LogisticRegression

import quizgen as qg
from question_templates.logistic import _losses
from question_templates.logistic._model import library_model, loss_tolerance
from question_templates.logistic.versus_svm import logistic_fit
from quizgen.kit import classifiers

# Wikipedia's study-hours example, with the coefficients that R's glm reports for it.
HOURS = np.array([0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5])
PASSED = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1])
SLOPE, INTERCEPT = 1.504645, -4.077713


def test_study_hours_match_the_published_unpenalised_fit():
    f = logistic_fit((HOURS[:, None], PASSED))
    assert (f.w[0], f.b) == pytest.approx((SLOPE, INTERCEPT), abs=1e-4)


def test_the_printed_log_loss_is_least_at_the_published_fit():
    def total(line):
        return _losses.LOG(classifiers.signs(PASSED) * (line[0] * HOURS + line[1])).sum()

    assert minimize(total, [0, 0]).x == pytest.approx([SLOPE, INTERCEPT], abs=1e-3)


def test_a_case_worked_by_hand():
    # The score is ln 3, so the odds are 3 to 1.
    assert library_model([1, -1], np.log(3)).predict_proba([[2, 2]])[0] == pytest.approx([0.25, 0.75])
    assert _losses.by_library("log", np.log(3), -1) == pytest.approx([np.log(4)])
    assert _losses.by_library("hinge", [-2, -0.5, 0.5], -1) == pytest.approx([0, 0.5, 1.5])


def test_the_two_losses_cross_once_and_where_the_solution_says():
    def lead(level):
        return _losses.HINGE(level) - _losses.LOG(level)

    crossing = brentq(lead, 0, 1)
    levels = np.linspace(-6, 6, 241)
    assert ((lead(levels) > 0) == (levels < crossing)).all()
    assert rf"\approx {crossing:.2f}" in _losses.TEXT.compare.working.template


def test_the_loss_tolerance_admits_a_rounded_probability():
    for p in np.linspace(0.09, 0.91, 500):
        assert abs(round(-np.log(round(p, 2)), 2) - round(-np.log(p), 2)) <= loss_tolerance(p) + 1e-9


def test_an_unconverged_fit_is_redrawn_in_silence(monkeypatch):
    usual = qg.generate("logistic.versus-svm", seed=1, ask="boundaries")
    fits = []

    def cut_short(**settings):
        fits.append(settings)
        return LogisticRegression(**settings | {"max_iter": 1} if len(fits) <= 8 else settings)

    monkeypatch.setattr(classifiers, "LogisticRegression", cut_short)
    with warnings.catch_warnings(record=True) as leaked:
        warnings.simplefilter("always")
        redrawn = qg.generate("logistic.versus-svm", seed=1, ask="boundaries")
    assert not leaked
    assert redrawn != usual


@pytest.mark.parametrize(
    ("type_id", "ask", "giveaways"),
    [
        ("logistic.cost", "single", [r"\ln", "e^"]),
        ("logistic.weights", "panel", ["e^", "z > 0"]),
        ("logistic.versus-svm", "curves", ["hinge"]),
        ("logistic.versus-svm", "boundaries", ["hinge", "outside", "correct side"]),
    ],
)
def test_the_handout_leaves_the_knowledge_to_the_student(type_id, ask, giveaways):
    question = qg.generate(type_id, seed=0, ask=ask)
    handout = " ".join([question.stem, *(part.prompt for part in question.parts)])
    assert [words for words in giveaways if words in handout] == []

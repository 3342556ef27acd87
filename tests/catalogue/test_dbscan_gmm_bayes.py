from itertools import pairwise
from math import exp, log

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

import quizgen as qg
from question_templates._ml import em
from question_templates._two_gaussians import posterior_by_hand
from question_templates.bayes import posterior
from question_templates.gmm import choose_model, em_step
from quizgen.engine.verify import Shown


def key_text(part):
    return part.answer.option(part.answer.key).text


# Deisenroth, Faisal and Ong, Mathematics for Machine Learning, chapter 11.
BOOK_POINTS = [-3, -2.5, -1, 0, 2, 4, 5]
BOOK_START = em.Mixture.on_a_line([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3])
BOOK_SHARES = [[1, 0, 0], [1, 0, 0], [0.057, 0.943, 0], [0.001, 0.999, 0], [0, 0.066, 0.934], [0, 0, 1], [0, 0, 1]]
BOOK_STEP = {"weight": [0.29, 0.29, 0.42], "mean": [-2.7, -0.4, 3.7], "variance": [0.14, 0.44, 1.53]}


def test_em_matches_the_book():
    assert BOOK_START.posteriors(BOOK_POINTS) == pytest.approx(np.array(BOOK_SHARES), abs=2e-3)
    step = BOOK_START.after(1, np.reshape(BOOK_POINTS, (-1, 1)))
    for found, published in zip(step, BOOK_STEP.values(), strict=True):
        assert found.ravel() == pytest.approx(published, abs=0.006)
    losses = [-logsumexp(mixture.log_joint(BOOK_POINTS), axis=1).sum() for mixture in (BOOK_START, step)]
    assert losses == pytest.approx([28.3, 14.4], abs=0.05)


def test_the_hand_calculation_matches_the_book():
    printed = {"weights": [1 / 3] * 3, "means": [-4, 0, 8], "variances": [1, 0.2, 3], "x": 2, "k": 3}
    assert posterior_by_hand(printed).answer == pytest.approx(0.934, abs=1e-3)
    for k, shares in enumerate(zip(*BOOK_SHARES, strict=True)):
        published = {name: values[k] for name, values in BOOK_STEP.items()}
        assert em_step.m_step(BOOK_POINTS, shares) == pytest.approx(published, abs=0.01)


def test_em_in_instalments_is_one_run():
    points = np.reshape(BOOK_POINTS, (-1, 1))
    assert BOOK_START.after(1, points).after(2, points).means == pytest.approx(BOOK_START.after(3, points).means)


@pytest.mark.parametrize("kind", choose_model.KINDS)
def test_parameter_counts_match_scikit_learn(kind):
    points = np.random.default_rng(0).normal(size=(80, 4))
    model = GaussianMixture(3, covariance_type=choose_model.KINDS[kind], random_state=0).fit(points)
    count = round(model.aic(points) / 2 + len(points) * model.score(points))
    assert em.free_parameters(3, 4, kind) == choose_model.count_one_by_one(3, 4, kind) == count


def test_any_model_can_have_the_best_bic():
    questions = (qg.generate("gmm.choose-model", seed=seed, criterion="BIC") for seed in range(20))
    assert len({key_text(question.parts[0]) for question in questions}) == 4


def test_bayes_rule_matches_the_berkeley_midterm():
    """UC Berkeley CS189, Spring 2024, question 3."""
    priors, means = [8 / 13, 5 / 13], [28, 20]
    boundary = posterior.threshold(priors, means, 10)
    assert boundary == pytest.approx(23.41, abs=0.005)
    classes = em.Mixture.on_a_line(priors, means, [10, 10])
    assert classes.log_odds([boundary]) == pytest.approx([0], abs=1e-9)
    published = 1 / (1 + exp(-(4 * 25 / 5 - 96 / 5 + log(8 / 5))))
    printed = {"weights": priors, "means": means, "variances": [10, 10], "x": 25, "k": 1}
    assert posterior_by_hand(printed).answer == pytest.approx(published)
    assert classes.posteriors([25])[0, 0] == pytest.approx(published)


def test_unequal_variances_give_two_thresholds_or_none():
    xs, seen = np.linspace(-100, 100, 4001), set()
    regions = {
        (True, False): posterior.BELOW,
        (False, True): posterior.ABOVE,
        (False, True, False): posterior.BETWEEN,
        (True, False, True): posterior.OUTSIDE,
        (True,): posterior.ALWAYS,
        (False,): posterior.NEVER,
    }
    for seed in range(30):
        question = qg.generate("bayes.posterior", seed=seed, ask="region")
        p1, m1, v1, p2, m2, v2 = Shown.numbers(question.stem)[-6:]
        wins = log(p1) + norm.logpdf(xs, m1, v1**0.5) > log(p2) + norm.logpdf(xs, m2, v2**0.5)
        runs = (wins[0], *(after for before, after in pairwise(wins) if before != after))
        assert (len(runs) == 2) == (v1 == v2)
        assert key_text(question.parts[1]) == regions[runs]
        seen.add(runs)
    assert seen == set(regions)

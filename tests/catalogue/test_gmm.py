import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

import quizgen as qg
from question_templates.gmm import _extra_parameters, choose_model
from question_templates.gmm._covariances import KINDS
from quizgen.kit import datasets, mixtures, posteriors
from quizgen.kit.mixtures import Mixture

# Deisenroth, Faisal and Ong, Mathematics for Machine Learning, chapter 11.
BOOK_POINTS = np.array([[-3], [-2.5], [-1], [0], [2], [4], [5]])
BOOK_START = Mixture.on_a_line([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3])
BOOK_SHARES = [[1, 0, 0], [1, 0, 0], [0.057, 0.943, 0], [0.001, 0.999, 0], [0, 0.066, 0.934], [0, 0, 1], [0, 0, 1]]
BOOK_STEP = [[0.29, 0.29, 0.42], [-2.7, -0.4, 3.7], [0.14, 0.44, 1.53]]


@pytest.fixture
def groups():
    rng = np.random.default_rng(0)
    return [datasets.gaussian(rng, 60, (0, 0), (1.5, 0.6), 20), datasets.gaussian(rng, 40, (3, 2), (1.2, 0.5), 100)]


def round_components(*means):
    return Mixture(
        np.full(len(means), 1 / len(means)), np.array(means, dtype=float), np.array([np.eye(2)] * len(means))
    )


def test_em_matches_the_book():
    assert BOOK_START.posteriors(BOOK_POINTS) == pytest.approx(np.array(BOOK_SHARES), abs=2e-3)
    step = BOOK_START.after(1, BOOK_POINTS)
    for found, published in zip(step, BOOK_STEP, strict=True):
        assert found.ravel() == pytest.approx(published, abs=0.006)
    losses = [-mixture.log_density(BOOK_POINTS).sum() for mixture in (BOOK_START, step)]
    assert losses == pytest.approx([28.3, 14.4], abs=0.05)


def test_a_responsibility_from_the_odds_matches_the_book():
    assert posteriors.posterior_from_odds([1 / 3, 1 / 3], [0, 8], [0.2, 3], 2, 1) == pytest.approx(0.934, abs=1e-3)


def test_em_matches_scikit_learn(groups):
    points = np.vstack(groups)
    start = round_components((-1, 1), (1, 0))
    with pytest.warns(ConvergenceWarning):
        model = mixtures._fit_from(points, *start, max_iter=3, tol=0, reg_covar=0)
    theirs = model.weights_, model.means_, model.covariances_
    for found, expected in zip(start.after(3, points), theirs, strict=True):
        assert found == pytest.approx(expected)


def test_an_iteration_raises_the_total_likelihood_but_not_that_of_every_point(groups):
    points = np.vstack(groups)
    start = round_components((-1, 1), (1, 0))
    gains = np.diff([start.after(iterations, points).log_density(points) for iterations in range(8)], axis=0)
    assert (gains.sum(axis=1) > 0).all()
    assert (gains.min(axis=1) < 0).all()


def test_identical_components_stay_identical(groups):
    end = round_components((1, 0), (1, 0)).after(10, np.vstack(groups))
    assert end.means[0] == pytest.approx(end.means[1])
    assert end.means[0] != pytest.approx([1, 0], abs=0.1)


def test_a_point_of_one_component_enters_the_mean_of_the_other(groups):
    points = np.vstack(groups)
    start = round_components((0, 0), (3, 2))
    assert start.posteriors(points)[0].argmax() == 0
    assert (start.after(1, points).means != start.after(1, points[1:]).means).all()


@pytest.mark.parametrize("kind", ["spherical", "diagonal", "tied", "full"])
def test_the_free_entries_of_each_covariance_type_match_scikit_learn(kind):
    points = np.random.default_rng(0).normal(size=(80, 4))
    model = GaussianMixture(3, covariance_type=KINDS.get(kind, kind), random_state=0).fit(points)
    size = model.aic(points) / 2 + len(points) * model.score(points)
    weights_and_means = 2 + 3 * 4
    assert _extra_parameters.by_naming_entries(kind, 3, 4) == round(size) - weights_and_means


@pytest.mark.parametrize("kind", KINDS)
def test_parameter_counts_and_criteria_match_scikit_learn(kind):
    points = np.random.default_rng(0).normal(size=(80, 4))
    model = GaussianMixture(3, covariance_type=KINDS[kind], random_state=0).fit(points)
    size = sum(choose_model.parameter_counts(3, 4, kind))
    fit = len(points) * model.score(points)
    assert choose_model.CRITERIA["AIC"](fit, size, len(points)) == pytest.approx(model.aic(points))
    assert choose_model.CRITERIA["BIC"](fit, size, len(points)) == pytest.approx(model.bic(points))


@pytest.mark.parametrize("criterion", ["AIC", "BIC"])
def test_any_model_but_the_most_likely_can_be_selected(criterion):
    ranks = set()
    for seed in range(12):
        question = qg.generate("gmm.choose-model", seed=seed, criterion=criterion)
        rows = [line.strip("| ").split(" | ") for line in question.stem.splitlines() if "−" in line]
        by_likelihood = sorted(rows, key=lambda row: float(row[-1].replace("−", "-")))
        ranks.add([row[0] for row in by_likelihood].index(question.parts[0].answer.key))
    assert ranks == {0, 1, 2}


@pytest.mark.parametrize("seed", range(4))
def test_after_one_iteration_the_nearest_component_has_not_taken_the_spare_cloud(seed):
    question = qg.generate("gmm.em-order", seed=seed, ask="next-step")
    panel = question.figure.labelled()[question.parts[0].answer.key]
    # The spare cloud is at the origin.
    before, after = (
        [np.linalg.norm(each.centre) for each in panel.find(qg.Ellipse, role)] for role in ("dashed", "main")
    )
    assert np.argmax(np.subtract(before, after)) != np.argmin(before)

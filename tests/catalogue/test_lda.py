import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestCentroid

from question_templates.lda import _fisher_by_hand, fit
from quizgen.engine.verify import Shown, ShownPart
from quizgen.kit import classifiers, datasets, geometry
from quizgen.kit.conventions import Divisor
from quizgen.kit.mixtures import Mixture

LABELS = np.repeat([0, 1], [30, 50])


@pytest.fixture
def points():
    rng = np.random.default_rng(0)
    return np.vstack(
        [datasets.gaussian(rng, 30, (0, 0), (2, 0.6), 0), datasets.gaussian(rng, 50, (2, 1), (2, 0.9), 10)]
    )


def lda(points, labels=LABELS, **settings):
    return LinearDiscriminantAnalysis(solver="lsqr", **settings).fit(points, labels)


def scatter(points, labels=LABELS):
    """Within the classes, and the difference of the means."""
    first, second = points[labels == 0], points[labels == 1]
    return sum(len(each) * np.cov(each.T, ddof=0) for each in (first, second)), second.mean(axis=0) - first.mean(axis=0)


def direction(points):
    return _fisher_by_hand.fisher_direction(*scatter(points))


def is_parallel(first, second):
    return geometry.angle_between(first, second) < 0.01


def test_the_direction_and_the_pooled_variance_match_fishers_irises():
    """Fisher, The Use of Multiple Measurements in Taxonomic Problems (1936), from the copy in raskumandrin/fisher."""
    flowers, species = (each[:100] for each in load_iris(return_X_y=True))
    found = _fisher_by_hand.fisher_direction(*scatter(flowers, species))
    assert found / found[0] == pytest.approx([1, 5.9037, -7.1299, -10.1036], abs=1e-3)
    lengths = Shown({"classes": flowers[:, 0].reshape(2, 50), "divisor": Divisor.ONE_LESS}, (), None)
    assert fit.variance_by_statistics(lengths).answer == pytest.approx(19.1434 / 98)


def test_the_threshold_matches_the_berkeley_midterm():
    """CS 189, spring 2024, question 3, from the official solution."""
    classes = [[15, 18, 21, 22, 24], [21, 26, 27, 28, 30, 30, 31, 31]]
    sample = Shown({"classes": classes, "divisor": Divisor.SAMPLES}, (), None)
    assert fit.variance_by_statistics(sample).answer == pytest.approx(10)
    assert fit.threshold_by_root(sample).answer == pytest.approx(23.41, abs=0.005)


def test_the_posterior_changes_sides_at_the_threshold():
    classes = [[3, 4, 8], [6, 8, 9, 10, 12]]
    threshold = fit.threshold_by_root(Shown({"classes": classes, "divisor": Divisor.SAMPLES}, (), None)).answer
    model = lda(np.concatenate(classes)[:, None], [0] * 3 + [1] * 5)
    assert model.predict_proba([[threshold]])[0] == pytest.approx([0.5, 0.5])


def test_separate_variances_give_the_posterior_of_qda():
    classes = [[4, 5, 6], [6, 7, 7, 8, 12]]
    model = QuadraticDiscriminantAnalysis(store_covariance=True).fit(
        np.concatenate(classes)[:, None], [0] * 3 + [1] * 5
    )
    # The divisor depends on the release of scikit-learn.
    divisor = Divisor.ONE_LESS if model.covariance_[0].item() == pytest.approx(1) else Divisor.SAMPLES
    found = fit.posterior_by_odds(Shown({"classes": classes, "divisor": divisor, "query": 7, "label": 1}, (), None))
    assert found.answer == pytest.approx(model.predict_proba([[7]])[0, 0])


def test_the_claims_about_the_linear_boundary(points):
    model = lda(points)
    normal = model.coef_[0]
    within, gap = scatter(points)
    assert not is_parallel(normal, gap)
    for priors in ([0.1, 0.9], [0.8, 0.2]):
        pair = Mixture(np.array(priors), model.means_, np.array([within / len(points)] * 2))
        assert is_parallel(LinearRegression().fit(points, pair.log_odds(points)).coef_, normal)
    assert model.predict_proba(points)[:, 1] == pytest.approx(expit(points @ normal + model.intercept_))
    assert not is_parallel(classifiers.unpenalised_logistic(1e-4, 100).fit(points, LABELS).coef_[0], normal)
    assert lda(points * [100, 1]).predict_proba(points * [100, 1]) == pytest.approx(model.predict_proba(points))
    assert not is_parallel(lda(np.vstack([points, [9, 9]]), [*LABELS, 1]).coef_[0], normal)
    is_nearer_second = (points - model.means_.mean(axis=0)) @ gap > 0
    assert (NearestCentroid().fit(points, LABELS).predict(points) == is_nearer_second).all()


def test_the_claims_about_qda(points):
    separate = Mixture.of_shares(points, np.eye(2)[LABELS])
    shared = Mixture(separate.weights, separate.means, np.array([scatter(points)[0] / len(points)] * 2))
    rows = np.arange(len(points))
    assert separate.log_joint(points)[rows, LABELS].sum() > shared.log_joint(points)[rows, LABELS].sum()

    rng = np.random.default_rng(0)
    nested = QuadraticDiscriminantAnalysis().fit(rng.normal(size=(80, 2)) * (1 + 4 * LABELS[:, None]), LABELS)
    assert nested.predict([[0, 0]]) == 0
    assert nested.predict([10 * geometry.direction(degrees) for degrees in range(0, 360, 10)]).all()

    labels = np.tile([0, 1], 1010)
    wide = rng.normal(size=(len(labels), 8)) + labels[:, None]
    scores = [model.fit(wide[:20], labels[:20]).score(wide[20:], labels[20:]) for model in (nested, lda(points))]
    assert scores[0] < scores[1]


def test_no_direction_beats_fishers(points):
    classes = np.array([points[:30], points[30:60]])
    best = _fisher_by_hand.fisher_direction(*scatter(points[:60], LABELS[:60]))

    def criterion(heading):
        part = ShownPart("", (), ())
        return _fisher_by_hand.by_scatter_matrices(
            Shown({"classes": classes, "heading": heading}, (part,), None)
        ).answer

    assert criterion(best) >= max(criterion(geometry.direction(degrees)) for degrees in range(180))
    assert criterion(2 * best) == pytest.approx(criterion(best))
    classes -= classes.mean(axis=1, keepdims=True)
    assert criterion(best) == pytest.approx(0)


def test_the_claims_about_fishers_direction(points):
    best = direction(points)
    assert is_parallel(best, lda(points).coef_[0])
    assert is_parallel(best, LinearRegression().fit(points, LABELS).coef_)
    assert is_parallel(best, direction(points + np.array([5, -3])))
    assert not is_parallel(best, direction(points + np.outer(LABELS, [5, -3])))
    assert is_parallel(_fisher_by_hand.fisher_direction(3 * np.eye(2), np.array([2, 1])), np.array([2, 1]))

    wide = np.random.default_rng(0).normal(size=(90, 10))
    shares = LinearDiscriminantAnalysis(solver="eigen").fit(wide, np.arange(90) % 3).explained_variance_ratio_
    assert shares[:2].sum() == pytest.approx(1)
    assert np.linalg.matrix_rank(scatter(wide[:8], np.arange(8) % 2)[0]) < 10

"""k-means, the scores of clusterings and classifiers, and the conventions that their keys depend on."""

from fractions import Fraction
from math import exp

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_validate

import quizgen as qg
from question_templates._ml import kmeans, soft_kmeans
from question_templates.clustering._external_scores import WORKINGS
from question_templates.clustering.external_score import clustering_f1, score_by_counting
from question_templates.evaluation.confusion import measures
from question_templates.evaluation.cross_validation import number_of_fits
from question_templates.kmeans import _by_hand
from question_templates.kmeans.norm import best_centre
from quizgen.engine.draw import Draw, Redraw
from quizgen.numerics import geometry

# DTU course 02450, exam of spring 2019, question 12, with its official solution.
DTU_POINTS = np.array([1.0, 1.2, 1.8, 2.3, 2.6, 3.4, 4.0, 4.1, 4.2, 4.6])[:, None]
DTU_START = np.array([1.8, 3.3, 3.6])[:, None]
DTU_CENTRES = {1: (1.575, 3, 4.225), 100: (1.33333, 2.76667, 4.225)}


@pytest.mark.parametrize("iterations", DTU_CENTRES)
def test_every_route_reproduces_the_dtu_example(iterations):
    routes = [
        kmeans.fit_from(DTU_POINTS, DTU_START, iterations).cluster_centers_,
        kmeans.trace(DTU_POINTS, DTU_START)[: iterations + 1][-1],
        _by_hand.iterate(DTU_POINTS.tolist(), DTU_START.tolist(), iterations).centres,
    ]
    for centres in routes:
        assert np.ravel(centres) == pytest.approx(DTU_CENTRES[iterations], abs=1e-5)


def test_rss_adds_squared_distances():
    points = np.array([(0.0, 0.0), (6.0, 8.0)])
    assert kmeans.rss(points, points.mean(axis=0)) == _by_hand.scatter(points.tolist()) == 50
    assert kmeans.best_fit(points, 1).inertia_ == pytest.approx(50)


def test_the_number_of_runs_is_never_left_to_the_library():
    assert kmeans.fit_from(DTU_POINTS, DTU_START).n_init == 1
    assert kmeans.best_fit(DTU_POINTS, 3).n_init == 10


def test_a_tie_has_no_clearance():
    points, centres = [[1, 5], [0, 1]], [[0, 0], [2, 0]]
    assert kmeans.clearances(np.array(points, dtype=float), np.array(centres, dtype=float)).tolist() == [0, 1]
    assert _by_hand.iterate(points, centres, 1).clearance == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_step_question_has_no_tie(seed):
    panel = qg.generate("kmeans.step", seed=seed, ask="iteration").figure.panels[0]
    squared = np.sort(((panel.points()[:, None] - panel.points("start")) ** 2).sum(axis=2))
    assert (squared[:, 1] - squared[:, 0]).min() >= 1


def test_borders_are_equally_far_from_the_two_nearest_centres():
    centres = np.random.default_rng(0).normal(size=(5, 2))
    samples = np.vstack([geometry.resample(border, 0.1) for border in kmeans.borders(centres)])
    assert kmeans.clearances(samples, centres).max() < 1e-9


def accepted(sample, count):
    """What `sample` makes of the first seeds, without the draws that it rejects."""
    for seed in range(count):
        try:
            yield sample(Draw((seed,), 0))
        except Redraw:
            continue


def test_the_mean_is_the_best_centre_only_for_squared_distances():
    seen = set()
    for part, given, _ in accepted(best_centre, 12):
        values, squared = given["members"][:, 0], "squared" in given["cost"]
        best = minimize_scalar(lambda c, x, p: (np.abs(x - c) ** p).sum(), args=(values, 1 + squared)).x
        assert part.answer.accepts(round(best, 1))
        assert part.answer.accepts(round(values.mean(), 1)) == squared
        seen.add(squared)
    assert seen == {True, False}


@pytest.mark.parametrize(("distance", "lead"), [("squared", 8), ("halved", 4), ("plain", 2)])
def test_the_three_soft_distances_give_different_responsibilities(distance, lead):
    r = soft_kmeans.responsibilities(np.array([[0.0]]), np.array([[1.0], [3.0]]), 0.25, distance)
    assert r[0, 0] == pytest.approx(1 / (1 + exp(-0.25 * lead)))
    answer = qg.generate("soft-kmeans.responsibility", seed=1, distance=distance).parts[0].answer
    others = [slip.value for slip in answer.slips if "distance" in slip.why]
    assert len(others) == 2
    assert not any(map(answer.accepts, others))


def expanded(counts):
    return [(c, k) for c, row in enumerate(counts) for k, count in enumerate(row) for _ in range(count)]


def test_clustering_f1_takes_the_best_cluster_of_each_class_weighted_by_size():
    counts = [[4, 2, 0], [0, 1, 1]]
    expected = (6 * Fraction(8, 10) + 2 * Fraction(2, 3)) / 8
    assert score_by_counting("f1", expanded(counts)) == expected
    assert clustering_f1(*np.transpose(expanded(counts))) == pytest.approx(expected)
    assert WORKINGS["f1"](np.array(counts)).score == pytest.approx(expected)


@pytest.mark.parametrize(("ask", "expected"), [("purity", Fraction(12, 17)), ("rand", Fraction(92, 136))])
def test_purity_and_rand_index_of_a_textbook_example(ask, expected):
    # Manning, Raghavan and Schütze, Introduction to Information Retrieval, section 16.3.
    counts = [[5, 1, 2], [1, 4, 0], [0, 1, 3]]
    assert score_by_counting(ask, expanded(counts)) == expected
    assert WORKINGS[ask](np.array(counts)).score == pytest.approx(expected)


def test_measures_of_a_confusion_matrix():
    cells = [6, 2, 4, 8]  # TP, FP, FN, TN
    found = measures(np.repeat([1, 0, 1, 0], cells), np.repeat([1, 1, 0, 0], cells))
    expected = {
        "precision": 0.75,
        "recall": 0.6,
        "false positive rate": 0.2,
        "error rate": 0.3,
        "F1 score": 2 / 3,
    }
    assert {name: found[name][0] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("ask", ["grid", "leave-one-out", "nested"])
def test_the_number_of_fits_is_what_a_real_search_makes(ask, monkeypatch):
    part, given, _ = min(accepted(lambda draw: number_of_fits(draw, ask), 100), key=lambda found: found[0].answer.value)
    fits = []
    monkeypatch.setattr(DummyClassifier, "fit", lambda model, *_: fits.append(model))
    grid = {"constant": range(given["grid"][0]), "random_state": range(given["grid"][1])}
    inner = LeaveOneOut() if ask == "leave-one-out" else KFold(given["inner"])
    search = GridSearchCV(DummyClassifier(), grid, cv=inner, scoring=lambda *_: 0.0)
    data = np.zeros((given["size"], 1)), np.arange(given["size"]) % 2
    if ask == "nested":
        cross_validate(search, *data, cv=KFold(given["outer"]))
    else:
        search.fit(*data)
    assert len(fits) == part.answer.value

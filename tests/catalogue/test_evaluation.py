"""Measures, searches and diagnoses, against worked cases and real fits."""

from functools import partial

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures

import quizgen as qg
from question_templates.evaluation import _leakage, _methods, confusion, cross_validation, mse, which_model
from question_templates.evaluation._polynomials import Task, smoother
from quizgen.engine.draw import Draw, Redraw
from quizgen.engine.generate import single_job
from quizgen.kit.elimination import only_pairing

T = np.linspace(0, 1, 200)
LINE = np.column_stack([55 * T, 10 + 30 * T])
PARABOLA = np.column_stack([55 * T, 5 + 160 * (T - 0.5) ** 2])
WAVE = np.column_stack([55 * T, 27 + 15 * np.sin(8 * T)])
CIRCLE = np.round(27 + 14 * np.column_stack([np.cos(2 * np.pi * T), np.sin(2 * np.pi * T)]), 4)
SQUARE = np.array([(10, 10), (40, 10), (40, 40), (10, 40), (10, 10)])
ZIGZAG = np.array([(0, 40), (20, 5), (35, 45), (55, 45)])


def drawn(path):
    return qg.Panel(qg.View((0, 55), (0, 55)), [qg.Lines([path])])


def accepted(sample, count):
    """What `sample` makes of the first seeds, without the draws that it rejects."""
    for seed in range(count):
        try:
            yield sample(Draw((seed,), 0))
        except Redraw:
            continue


def test_measures_of_a_confusion_matrix():
    counts = confusion.Counts(tp=6, fp=2, fn=4, tn=8)
    expected = {"precision": 0.75, "recall": 0.6, "tpr": 0.6, "fpr": 0.2, "error": 0.3, "f1": 2 / 3}
    assert {name: np.divide(*counts.fractions(name)[0]) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("ask", ["grid", "leave-one-out", "nested"])
def test_the_number_of_fits_is_what_a_real_search_makes(ask, monkeypatch):
    searches = accepted(partial(cross_validation.search_part, ask=ask, text=cross_validation.TEXT), 100)
    part, given = min(searches, key=lambda found: found[0].answer.value)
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


def test_only_the_steps_that_are_fitted_to_the_data_leak():
    assert {step for step in _leakage.TEXT.step if _leakage.leaks(step)} == set(_leakage.LEAKING)


def test_only_adding_up_the_folds_finds_the_winner():
    tables = list(accepted(partial(cross_validation.error_counts, winner=1, lure=2, folds=4), 20))
    assert len(tables) > 10
    for errors, tests in tables:
        assert errors.sum(axis=1).argmin() == 1
        assert 1 not in (tests.argmin(), errors.min(axis=1).argmin(), (errors.sum(axis=1) + tests).argmin())


@pytest.mark.parametrize(("winner", "lure"), [(0, 1), (1, 0), (2, 1), (3, 2)])
def test_the_errors_have_one_valley_and_the_test_set_stays_near_the_folds(winner, lure):
    tables = list(accepted(partial(cross_validation.error_counts, winner=winner, lure=lure, folds=5), 10))
    assert tables
    for errors, tests in tables:
        rates = np.array([errors.sum(axis=1) / cross_validation.COUNT, tests / cross_validation.TESTED])
        assert (np.diff(np.sign(np.diff(rates))) >= 0).all()
        assert np.ptp(rates, axis=0).max() < 0.021


def test_refitting_the_intercept_by_hand():
    seen = np.array([2.0, 0, 1, 1])
    unseen = np.array([3.0, 1, -1, 2, 3])
    assert mse.estimate_part(seen, unseen, slope=1).answer.value == 4.8
    assert mse.refit_part(seen, unseen).answer.value == 2.6


@pytest.mark.parametrize("penalty", [0, 0.01, 10])
def test_a_polynomial_fit_agrees_with_scikit_learn(penalty):
    x, y = Task(np.sin, 0.3, 15).sample(np.random.default_rng(0)).T
    queries = np.linspace(0, 10, 9)

    def powers(at):
        return PolynomialFeatures(9, include_bias=False).fit_transform(at[:, None] / 5 - 1)

    expected = Ridge(alpha=penalty, solver="svd").fit(powers(x), y).predict(powers(queries))
    assert smoother(x, queries, 9, penalty) @ y == pytest.approx(expected, abs=1e-6)


def test_expected_errors_are_the_means_over_many_samples():
    rng = np.random.default_rng(0)
    task = Task(np.sin, 0.5, 15)
    unseen_x = np.linspace(0, 10, 121)
    seen, unseen = (np.sin(x)[:, None] + 0.5 * rng.standard_normal((len(x), 4000)) for x in (task.x, unseen_x))
    fit = np.polynomial.polynomial.polyfit(task.x, seen, 4)
    training = np.mean((np.polynomial.polynomial.polyval(task.x, fit).T - seen) ** 2)
    validation = np.mean((np.polynomial.polynomial.polyval(unseen_x, fit).T - unseen) ** 2)
    assert task.errors(4)[:2] == pytest.approx((training, validation), rel=0.02)


def test_each_remedy_cures_its_own_fault_and_not_the_other():
    def gains(degree, penalty):
        """The share of the validation error that each change takes away."""
        task = Task(np.sin, 0.3, 15)
        changed = {
            "freer": [task.errors(degree + 2, penalty), task.errors(degree, penalty / 100)],
            "stiffer": [task.errors(degree - 2, penalty), task.errors(degree, penalty * 100)],
            "data": [task._replace(size=45).errors(degree, penalty)],
        }
        before = task.errors(degree, penalty).validation
        return {name: [1 - each.validation / before for each in errors] for name, errors in changed.items()}

    overfitted = gains(12, 1e-7)
    assert min(overfitted["stiffer"] + overfitted["data"]) > 0.1
    assert max(overfitted["freer"]) < 0
    underfitted = gains(4, 0.1)
    assert min(underfitted["freer"]) > 0.1
    assert max(underfitted["stiffer"]) < 0


@pytest.mark.parametrize("k", [1, 3, 4])
def test_regression_steps_jump_where_the_prediction_does(k):
    samples = 10 * np.random.default_rng(1).random((15, 2))
    x = np.linspace(0, 10, 500)
    expected = KNeighborsRegressor(k).fit(samples[:, :1], samples[:, 1]).predict(x[:, None])
    assert np.interp(x, *_methods.neighbour_steps(samples, k).T) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("limit", "within", "beyond"),
    [
        (which_model.STRAIGHT, LINE, PARABOLA),
        (which_model.ONE_WAY, PARABOLA, WAVE),
        (which_model.ONE_WAY, CIRCLE, WAVE),
        (which_model.STEPS, SQUARE, LINE),
        (which_model.TWO_CORNERS, ZIGZAG, WAVE),
    ],
)
def test_each_limit_tells_its_shapes_apart(limit, within, beyond):
    assert not limit.breach(drawn(within)).met
    assert limit.breach(drawn(beyond)).met


def test_a_flexible_model_that_imitates_a_simple_one_is_not_verified():
    pair = partial(only_pairing, {"linear": which_model.STRAIGHT, "quadratic": which_model.ONE_WAY, "kernel": None})
    clear = pair({"A": drawn(WAVE), "B": drawn(LINE), "C": drawn(PARABOLA)})
    assert clear.answer == {"linear": "B", "quadratic": "C", "kernel": "A"}
    assert clear.margins[0].met
    assert not pair({"A": drawn(CIRCLE), "B": drawn(LINE), "C": drawn(PARABOLA)}).margins[0].met
    assert pair({"A": drawn(WAVE), "B": drawn(CIRCLE), "C": drawn(PARABOLA)}).answer == {}


@pytest.mark.parametrize("seed", range(4))
def test_only_the_nearest_neighbour_panel_is_free_of_mistakes(seed):
    for panel in qg.generate("evaluation.which-model", seed=seed, ask="boundaries").figure.panels:
        assert (len(which_model.clear_mistakes(panel)) == 0) == (panel.note == "1-NN")


def test_counting_one_kind_of_error_never_earns_the_error_rate():
    for seed in range(25):
        job = single_job(confusion.confusion, seed, {"ask": "error-f1", "data": "table"})
        error_rate = job.run().parts[0].answer
        draft = job.accepted.draft
        for cell in ("fp", "fn"):
            assert not error_rate.accepts(round(draft.work[cell] / draft.given["count"], 2))

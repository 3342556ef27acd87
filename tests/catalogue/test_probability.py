from itertools import product
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import stats
from scipy.integrate import trapezoid

from question_templates.probability import (
    _covariance_sums,
    _estimates,
    _families,
    _kde_by_hand,
    _shrinkage,
    events,
    map_coin,
    map_prior,
    mle,
)
from quizgen.engine.arithmetic import evaluate, tokens_of
from quizgen.engine.draw import Draw, Redraw
from quizgen.engine.verify import Shown, ShownPart
from quizgen.kit.conventions import Divisor


def shown(prompt="", options=(), **values):
    return Shown(values, (ShownPart(prompt, options, ()),), None)


def test_events_match_the_dentist_example():
    """Russell and Norvig, AIMA, figure 13.3, from the copy in aima-python. Z is cavity, X toothache and Y catch."""
    counts = np.array([[[576, 144], [64, 16]], [[8, 72], [12, 108]]])
    table = shown(rows=events.tabled(counts))
    assert float(events.chance(table, (1, 1, None)) / events.chance(table, (None, 1, None))) == 0.6
    assert events.by_definition(table).answer == events.TEXT.verdict.conditional
    assert all(map(events.is_independent, counts))
    assert not events.is_independent(counts.sum(axis=0))


def test_mle_matches_the_hardy_weinberg_answer():
    """The accepted answer to "Mle estimation in hardy Weinberg", from the copy at math.techqa.club."""
    cells = [tex for tex, *_ in mle.TABLES[0]]
    table = shown(rows=[["x", 1, 2, 3], ["p", *cells], ["count", 2, 1, 0]])
    assert mle.by_cells(table).answer == pytest.approx(5 / 6)


@pytest.mark.parametrize("table", mle.TABLES)
def test_each_table_is_a_distribution_and_is_printed_as_it_is_computed(table):
    theta = 0.3
    assert sum(factor * theta**up * (1 - theta) ** down for _, factor, up, down in table) == pytest.approx(1)
    for tex, factor, up, down in table:
        printed = evaluate(tokens_of(tex.strip("$").replace(r"\theta", f"({theta})")))
        assert printed.value == pytest.approx(factor * theta**up * (1 - theta) ** down)


@pytest.mark.parametrize("family", mle.DENSITIES)
def test_no_parameter_beats_the_fitted_likelihood(family):
    for attempt in range(50):
        try:
            fit = _families.FAMILIES[family](Draw((1, family), attempt), 6)
            break
        except Redraw:
            continue
    heights = mle.DENSITIES[family](fit.data[:, None], np.geomspace(0.01, 50, 4000)).prod(axis=0)
    assert np.log(heights.max()) == pytest.approx(fit.log_densities.sum(), abs=1e-4)


def test_the_claims_about_maximum_likelihood():
    samples = np.random.default_rng(0).normal(2, 1, (40000, 4))
    assert samples.var(axis=1).mean() == pytest.approx(3 / 4, abs=0.01)
    assert (samples.mean(axis=1) ** 2).mean() == pytest.approx(2**2 + 1 / 4, abs=0.03)

    def likelihood(theta):
        return theta**3 * (1 - theta)

    peak, height = mle.grid_maximum(likelihood, top=1)
    assert mle.grid_maximum(lambda square: likelihood(np.sqrt(square)), top=1)[0] == pytest.approx(peak**2)
    assert mle.grid_maximum(lambda theta: np.log(likelihood(theta)), top=0.99)[0] == pytest.approx(peak)
    assert stats.bernoulli.logpmf([1, 1, 1, 0] * 2, peak).sum() == pytest.approx(2 * np.log(height))
    theta = map_coin.THETA
    assert trapezoid(likelihood(theta), theta) == pytest.approx(1 / 20)
    assert np.average(theta, weights=likelihood(theta)) < peak - 0.05
    assert stats.expon.logpdf([0.1, 0.2], scale=0.15).sum() > 0
    every_sample = list(product((0, 1), repeat=4))
    assert stats.bernoulli.pmf(every_sample, peak).prod(axis=1).sum() == pytest.approx(1)


@pytest.mark.parametrize("families", map_prior.PAIRS)
def test_the_objective_is_the_negative_log_posterior_up_to_scale_and_a_constant(families):
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(6, 2)), rng.normal(size=6), rng.normal(size=(20, 2))
    model = map_prior.Model(families, 3, 0.4)
    residuals = y - weights @ x.T

    def log_density(family, width, values):
        frozen = stats.norm(scale=width**0.5) if family == "gaussian" else stats.laplace(scale=width)
        return frozen.logpdf(values).sum(axis=1)

    log_posterior = log_density(families[0], 3, residuals) + log_density(families[1], 0.4, weights)
    loss, penalty = (map_prior.POWERS[family] for family in families)
    objective = (abs(residuals) ** loss).sum(axis=1) + model.loss / model.penalty * (abs(weights) ** penalty).sum(
        axis=1
    )
    assert np.ptp(objective / model.loss + log_posterior) < 1e-9


@pytest.mark.parametrize("families", map_prior.PAIRS)
def test_a_printed_objective_has_the_powers_of_its_densities(families):
    """The checks know an objective only by its id, so nothing else ties its formula to the densities."""
    noise, prior = families
    terms = map_prior.TEXT.objective[noise][prior].template.split("+")
    for term, family in zip(terms, families, strict=True):
        power, _ = map_prior.power_and_price(family, 1)
        assert ("^2" in term, "|" in term) == (power == 2, power == 1)


def test_the_shrunken_mean_matches_the_iq_example():
    """The example "Jeremy's IQ" at areding.github.io/6420-pymc: one score of 98, and then five with that mean."""
    assert _shrinkage.fitted_mean(np.array([98]), 80 / 120, 110) == pytest.approx(102.8)
    assert _shrinkage.fitted_mean(np.full(5, 98), 80 / 120, 110) == pytest.approx(99.4, abs=0.05)
    # In tens of points above 100, to fit the check's grid. The published posterior variance is 48.
    scaled = shown(data=[-0.2], noise=0.8, centre=1, spread=1.2)
    assert _shrinkage.mean_on_grid(scaled).answer == pytest.approx(0.28)
    assert _shrinkage.variance_on_grid(scaled).answer == pytest.approx(0.48 + 0.8)


@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
def test_each_change_moves_the_slope_as_claimed(prior):
    slopes = np.linspace(0, 5, 5001)[:, None]
    x = np.array([-1, 1, 2])
    y = np.array([-2, 3, 4])

    def best_slope(tau=0.7, sigma=1.0, fit=1.0, penalty=1.0, targets=1.0):
        log_likelihood = stats.norm.logpdf(targets * y - slopes * x, scale=sigma).sum(axis=1)
        log_prior = (stats.norm if prior == "gaussian" else stats.laplace).logpdf(slopes.ravel(), scale=tau)
        return slopes[np.argmax(fit * log_likelihood + penalty * log_prior)].item()

    settings = {"prior": ("tau", 0.7), "noise": ("sigma", 1)}
    for name in _shrinkage.TEXT.move:
        keyword, value = settings.get(name, (name, 1))
        factor = 2 if _shrinkage.TEXT.move[name].closer.template.startswith("Doubling") else 0.5
        assert best_slope(**{keyword: value * factor}) < best_slope() < best_slope(**{keyword: value / factor})


def test_the_coin_matches_the_closed_forms():
    """The formulas of "Demo: Bayesian Estimation" for the course ESE 531, at yousef-ellaham.com, on its example."""
    values = {"ask": "beta", "prior": [2, 2], "count": 20, "heads": 9}
    assert map_coin.on_a_grid(shown(map_coin.TEXT.mode.ask, **values)).answer == pytest.approx(10 / 22, abs=1e-4)
    assert map_coin.on_a_grid(shown(map_coin.TEXT.mean.ask, **values)).answer == pytest.approx(11 / 24)


def test_covariance_matches_the_python_documentation():
    """The examples of `statistics.covariance` and `statistics.correlation`."""
    rising = list(range(1, 10))
    text = _covariance_sums.TEXT.sample

    def found(prompt, other):
        values = {"rows": [["x", *rising], ["y", *other]], "count": 9, "denominator": Divisor.ONE_LESS.formula}
        return _covariance_sums.by_pairs(shown(prompt, **values)).answer

    assert found(text.covariance, [1, 2, 3] * 3) == pytest.approx(0.75)
    assert found(text.covariance, rising[::-1]) == pytest.approx(-7.5)
    assert found(text.correlation, rising[::-1]) == pytest.approx(-1)


def test_the_conditional_mean_is_that_of_a_slice_of_samples():
    covariance = [[4, 3, 1], [3, 9, -2], [1, -2, 5]]
    samples = np.random.default_rng(0).multivariate_normal([0, 0, 0], covariance, 200000)
    found = _covariance_sums.by_precision(shown(covariance=covariance, wanted=1, known=2, value=3)).answer
    assert samples[abs(samples[:, 1] - 3) < 0.2, 0].mean() == pytest.approx(found, abs=0.06)


def test_the_kernel_sum_matches_the_scikit_learn_guide():
    """Its section on kernel density estimation. The points lie so far apart that each sees only its own kernel."""
    along_each_axis = _kde_by_hand.by_formula([0], 0, 0.2, "gaussian")
    assert np.log(along_each_axis**2 / 6) == pytest.approx(-0.41076071, abs=1e-6)


@pytest.mark.parametrize("kernel", _estimates.KERNELS)
def test_every_estimate_has_area_one(kernel):
    x = np.linspace(-10, 10, 4001)
    assert trapezoid(_estimates.density(np.array([0, 0.7, 3]), x, 1.5, kernel), x) == pytest.approx(1, abs=0.005)


def test_the_claims_about_kernel_estimates():
    data, x = np.array([0, 0.2, 0.5, 4]), np.linspace(-6, 10, 1601)
    heights = _estimates.density(data, x, 0.8)
    assert np.average(x, weights=heights) == pytest.approx(data.mean())
    assert np.cov(x, aweights=heights, ddof=0) == pytest.approx(data.var() + 0.8**2)
    assert abs(x[heights.argmax()] - data.mean()) > 0.5
    assert heights.min() > 0
    assert np.sum(np.diff(np.sign(np.diff(heights))) < 0) == 2
    assert _estimates.density(np.tile(data, 2), x, 0.8) == pytest.approx(heights)
    assert _estimates.density(data, data, 1e-4).min() > 900
    many = stats.norm.ppf(np.linspace(0, 1, 5002)[1:-1])
    assert _estimates.density(many, 0, 1)[0] == pytest.approx(stats.norm.pdf(0, scale=2**0.5), abs=0.002)


def test_the_leave_one_out_score_is_that_of_the_dtu_exam():
    """DTU 02450, spring 2019, question 25, with its official solution."""
    data = np.array([3.918, -6.35, -2.677, -3.003])
    scores = [_estimates.density(np.delete(data, index), x, 2)[0] for index, x in enumerate(data)]
    assert scores == pytest.approx([0, 0.029, 0.078, 0.082], abs=5e-4)
    # The printed observations are rounded, which can move the last digit.
    assert -_kde_by_hand.left_out_by_formula(shown(data=data, width=2)).answer / 4 == pytest.approx(4.073, abs=1e-3)


def test_the_conditional_mean_matches_the_maseno_notes():
    """Maseno University, MAS 209, worked example 1, from a copy: X = 7 moves the mean of Y from 10 to 11.8."""
    draw = Mock(pick=Mock(return_value=7 - 5))
    draw.rng.choice.return_value = (1, 0)
    shared = 0.6 * 2 * 3
    part = _covariance_sums.conditional_part(draw, np.array([[2**2, shared], [shared, 3**2]]))
    assert 10 + part.unrounded == pytest.approx(11.8)

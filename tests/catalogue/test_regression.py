"""Least squares, LWR, GMR and fit diagnosis, against published figures or a second method."""

import numpy as np
import pytest

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from quizgen.kit import curves

# Dataset I of Anscombe, "Graphs in Statistical Analysis" (1973), from copies that quote it: y = 0.5x + 3.
ANSCOMBE = np.column_stack(
    [
        [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5],
        [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68],
    ]
)


def noisy_sine():
    return curves.sample(np.random.default_rng(0), np.sin, 40, 0.3)


def table_row(question, name):
    [row] = [line for line in question.stem.splitlines() if line.startswith(f"| {name} |")]
    return np.array(row.split("|")[2:-1], dtype=float)


def test_both_solvers_find_anscombes_line():
    assert least_squares.fit(ANSCOMBE) == pytest.approx((0.5, 3), abs=1e-3)
    assert _regression.solve_exactly(*ANSCOMBE.T.tolist()) == pytest.approx((0.5, 3), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_printed_points_give_the_key_with_an_intercept(seed):
    question = qg.generate("ols.fit", seed=seed, ask="intercept")
    _, intercept = np.polyfit(table_row(question, "$x$"), table_row(question, "$y$"), 1)
    assert question.parts[0].answer.accepts(intercept)
    assert not question.parts[0].answer.accepts(0)


@pytest.mark.parametrize("ask", ["add", "remove"])
def test_the_printed_line_is_the_fit_to_the_drawn_points(ask):
    panel = qg.generate("ols.perturb", seed=1, ask=ask).figure.unsolved().panels[0]
    assert np.polyfit(*panel.points().T, 1) == pytest.approx(np.polyfit(*panel.paths()[0].T, 1), abs=1e-3)


def test_a_weight_multiplies_the_squared_error_like_copies_of_the_point():
    weights = np.arange(1, 12)
    copied = np.polyfit(*np.repeat(ANSCOMBE, weights, axis=0).T, 1)
    assert least_squares.fit(ANSCOMBE, weights) == pytest.approx(copied)
    assert _regression.solve_exactly(*ANSCOMBE.T.tolist(), weights.tolist()) == pytest.approx(copied)
    moments = least_squares.moments(ANSCOMBE, weights)
    assert moments.xy / moments.xx == pytest.approx(copied[0])


@pytest.mark.parametrize("seed", range(4))
def test_each_method_shows_in_its_distance_from_the_short_bars(seed):
    misses = {}
    for panel in qg.generate("wls.versus-ols", seed=seed, panels=3).figure.panels:
        spreads = np.ptp(np.array(panel.paths("thin"))[..., 1], axis=1) / 2
        misses[panel.note] = _regression.mean_miss(panel, panel.points()[spreads < 1])
        if panel.note == "WLS":
            # polyfit's weights multiply the residuals before squaring.
            likeliest = np.polyfit(*panel.points().T, 1, w=1 / spreads)
            assert np.polyfit(*panel.paths()[0].T, 1) == pytest.approx(likeliest, abs=1e-3)
    assert misses["WLS"] + 2 <= misses["OLS"] <= misses["reciprocal weights"] - 2


def test_local_weights_have_the_rbf_form_with_width_sigma():
    assert least_squares.local_weights([1, 4, 7], 1, 3) == pytest.approx(np.exp([0, -0.5, -2]))


@pytest.mark.parametrize("seed", range(5))
def test_the_printed_local_weights_follow_the_printed_width(seed):
    question = qg.generate("lwr.predict", seed=seed)
    query, width = (float(question.stem.split(f"${name} = ")[1].split("$")[0]) for name in ("x_q", r"\sigma"))
    exact = np.exp(-0.5 * ((table_row(question, "$x_i$") - query) / width) ** 2)
    assert table_row(question, r"$\beta_i$") == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("width", [0.15, 0.6, 3])
def test_lwr_agrees_with_one_scikit_learn_fit_per_query(width):
    points, queries = noisy_sine(), np.linspace(0, 10, 7)
    expected = [least_squares.fit(points, np.exp(-0.5 * ((points[:, 0] - q) / width) ** 2)).at(q) for q in queries]
    assert least_squares.local_predictions(points, queries, width) == pytest.approx(np.array(expected), abs=1e-6)


def test_a_very_wide_kernel_gives_the_ordinary_line():
    points, queries = noisy_sine(), np.array([0.0, 10.0])
    assert least_squares.local_predictions(points, queries, 1e5) == pytest.approx(least_squares.fit(points).at(queries))

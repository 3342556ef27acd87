from itertools import combinations

import attrs
import numpy as np
import pytest

import quizgen as qg
from question_templates._ml import sources
from question_templates._ml.components import independent, principal
from question_templates._spread import spread
from question_templates.ica import _recordings, _scatter
from question_templates.ica.kurtosis import by_peak_and_moments
from question_templates.ica.mixing import look_alikes, matrices
from question_templates.ica.sources import by_shape_or_conditions, traces
from question_templates.pca.by_hand import in_fractions
from question_templates.pca.reconstruction import digits
from quizgen.numerics.geometry import angle_between

# L. Smith, "A tutorial on Principal Components Analysis", which divides by M - 1.
SMITH = np.column_stack(
    [[2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2.0, 1.0, 1.5, 1.1], [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]]
)
SMITH_AXIS = [0.677873399, 0.735178656]
SEEDS = range(6)


def plot(points):
    return qg.Panel(qg.View.around(points), [qg.Points(points)])


def mixed(family):
    rng = np.random.default_rng(0)
    true, columns = sources.cloud(rng, _scatter.FAMILIES[family].kinds), sources.oblique_columns(rng, 70)
    return true, columns, true @ columns + (4, -7)


def test_components_match_smith():
    fit = principal(SMITH)
    assert fit.axes[0] == pytest.approx(SMITH_AXIS)
    assert fit.variances * 10 / 9 == pytest.approx([1.28402771, 0.0490833989])
    assert angle_between(spread(plot(SMITH)).axes[0], SMITH_AXIS) < 1


@pytest.mark.parametrize(("divisor", "expected"), [("M-1", [0.615444444, 1.28402771]), ("M", [0.5539, 1.155625])])
def test_hand_calculation_matches_smith(divisor, expected):
    rows = [[""], ["", *SMITH[:, 0]], ["", *SMITH[:, 1]]]
    shown = qg.Shown(
        {"ask": "variance", "divisor": divisor, "i": 1, "j": 2, "rows": rows, "mean": [1.81, 1.91], "axis": SMITH_AXIS},
        (),
        None,
    )
    assert [finding.answer for finding in in_fractions(shown)] == pytest.approx(expected)


def test_data_are_centred_first():
    near, far = principal(SMITH), principal(SMITH + np.array([50, -80]))
    assert far.axes == pytest.approx(near.axes)
    assert far.scores(SMITH + np.array([50, -80])) == pytest.approx(near.scores(SMITH))
    assert near.rebuilt(near.scores(SMITH)) == pytest.approx(SMITH)


def test_signs_are_canonical():
    assert principal(-SMITH).axes == pytest.approx(principal(SMITH).axes)
    for rows in (digits()[2].axes[:40], independent(mixed("both uniform")[2]).directions):
        assert (rows.max(axis=1) >= -rows.min(axis=1)).all()


@pytest.mark.parametrize("divisor", ["M", "M-1"])
def test_divisor_is_stated(divisor):
    assert f"divisor ${divisor}$" in qg.generate("pca.by-hand", seed=0, ask="variance", divisor=divisor).stem


@pytest.mark.parametrize("seed", SEEDS)
def test_opposite_signs_are_never_rivals(seed):
    arrows = qg.generate("pca.direction", seed=seed).figure.panels[0].find(qg.Arrow)
    assert all(angle_between(a.end - a.start, b.end - b.start) > 44 for a, b in combinations(arrows, 2))
    strips = qg.generate("pca.projection", seed=seed).figure.labelled().values()
    orders = [strip.points("centre")[:, 1].argsort().tolist() for strip in strips]
    assert all(one not in (other, other[::-1]) for one, other in combinations(orders, 2))


@pytest.mark.parametrize(
    "id", ["pca.direction", "pca.projection", "pca.separability", "ica.versus-pca", "ica.preprocessing", "ica.mixing"]
)
def test_axes_are_equal_and_shared(id):
    figure = qg.generate(id, seed=0).figure
    across, up = figure.panels[0].view.scale
    assert across == pytest.approx(up, rel=1e-3)
    assert len({panel.view for panel in figure.labelled().values()}) <= 1


@pytest.mark.parametrize("family", _scatter.FAMILIES)
def test_whitening_gives_identity_covariance(family):
    points = mixed(family)[2]
    for white in (principal(points).whitened(points), independent(points).sources):
        assert white.T @ white / len(white) == pytest.approx(np.eye(2), abs=1e-8)


@pytest.mark.parametrize("family", _scatter.FAMILIES)
def test_ica_and_the_eye_find_the_mixing_directions(family):
    true, columns, points = mixed(family)
    fit = independent(points)
    assert np.abs(np.corrcoef(true.T, fit.sources.T)[:2, 2:]).max(axis=1).min() > 0.99
    assert _scatter.misfit(fit.directions, columns) < 5
    assert _scatter.misfit(_scatter.seen_directions(plot(points), family), columns) < 5


def test_outputs_count_up_to_order_sign_and_scale():
    figure = qg.generate("ica.sources", seed=0, ask="outputs").figure
    true = np.column_stack([path[:, 1] for path in figure.panels[0].paths("thin")])
    matrices = {"A": [[0, -1], [1, 0]], "B": [[1, 1], [1, -1]], "C": [[1, -1], [0, 0]], "D": [[-1, 0], [0, 1]]}
    panels = [qg.Panel(figure.panels[0].view, traces(true @ m, 0.7), label) for label, m in matrices.items()]
    shown = qg.Shown({"ask": "outputs"}, (), attrs.evolve(figure, panels=[figure.panels[0], *panels]))
    assert by_shape_or_conditions(shown).answer == ["A", "D"]


def test_no_two_matrices_on_offer_are_equivalent():
    for matrix in matrices():
        for one, other in combinations(look_alikes(matrix), 2):
            # Equivalent mixing matrices differ by a scaled permutation, which has two zeros.
            assert (np.abs(np.linalg.solve(one, other)) > 1e-9).sum() > 2


def test_one_gaussian_source_is_allowed_but_not_two():
    table = [
        [],
        ["1", "Gaussian", "uniform", "$s_1 - s_2$", "$-s_1 + 2s_2$"],
        ["2", "Gaussian", "Gaussian", "$s_1 - s_2$", "$-s_1 + 2s_2$"],
        ["3", "Laplace", "uniform", "$s_1 - 2s_2$", "$-3s_1 + 6s_2$"],
    ]
    assert _recordings.separable(table) == ["Recording 1"]


@pytest.mark.parametrize(("fourth", "expected"), [([1.4, 16, 3], "Projection 1"), ([2, 18.4, 3], "Projection 2")])
def test_ica_seeks_the_largest_absolute_excess(fourth, expected):
    values = {"ask": "largest", "moments": [["", 1, 2, 3], ["", 1, 2, 1], ["", *fourth]]}
    shown = qg.Shown(values, (), qg.generate("ica.kurtosis", seed=0).figure)
    assert by_peak_and_moments(shown)[1].answer == expected


def test_digits_lose_the_variance_of_the_dropped_components():
    pixels, _, fit = digits()
    errors = ((pixels - fit.rebuilt(fit.scores(pixels)[:, :10])) ** 2).sum(axis=1)
    assert errors.mean() == pytest.approx(fit.variances[10:].sum())
    assert digits() is digits()

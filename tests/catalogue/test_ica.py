"""The experiments behind what the ICA questions claim."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import quizgen as qg
from question_templates.ica import _recordings, _scatter, _shapes, mixing
from question_templates.ica._unmixing import independent, standardised
from quizgen.kit.components import principal

COLUMNS = np.array([[1.0, 0.0], [0.47, 0.65]])


def mixed(family, seed=0):
    sources = standardised(_scatter.sample(np.random.default_rng(seed), family))
    return sources, sources @ COLUMNS + (4, -7)


def likeness(outputs, others):
    """It is 1 if the two are the same up to order, sign and scale."""
    return np.abs(np.corrcoef(outputs.T, others.T)[:2, 2:]).max(axis=1).min()


def pca_outputs(points):
    return principal(points).scores(points)


@pytest.mark.parametrize("family", _scatter.FAMILIES)
def test_whitened_and_unmixed_data_have_the_identity_covariance(family):
    _, points = mixed(family)
    for white in (principal(points).whitened(points), independent(points).sources):
        assert white.T @ white / len(white) == pytest.approx(np.eye(2), abs=1e-8)


@pytest.mark.parametrize("family", _scatter.FAMILIES)
def test_ica_and_the_eye_find_the_mixing_directions(family):
    _, points = mixed(family)
    directions = independent(points).directions
    plot = qg.Panel(qg.View.around(points), [qg.Points(points)])
    assert _scatter.misfit(directions, COLUMNS) < 5
    assert _scatter.misfit(_scatter.seen_directions(plot), COLUMNS) < 5
    assert (directions.max(axis=1) >= -directions.min(axis=1)).all()


@pytest.mark.parametrize("family", ["uniform", "unlike", "bimodal"])
def test_only_ica_gives_independent_outputs_whatever_the_units(family):
    sources, points = mixed(family)
    assert likeness(independent(points).sources, sources) > 0.99
    assert np.corrcoef(pca_outputs(points).T ** 2)[0, 1] < -0.2
    rescaled = points * (1, 3)
    assert likeness(independent(rescaled).sources, independent(points).sources) > 0.999
    assert likeness(pca_outputs(rescaled), pca_outputs(points)) < 0.95


def test_only_pca_is_determined_by_the_covariance():
    """Sources that are turned before they are mixed leave the covariance as it is."""
    sources, points = mixed("uniform")
    turned = sources @ np.array([[0.8, 0.6], [-0.6, 0.8]]) @ COLUMNS
    assert _scatter.misfit(principal(turned).axes, principal(points).axes) < 2
    assert _scatter.misfit(independent(turned).directions, independent(points).directions) > 15


def test_only_pca_has_an_order():
    _, points = mixed("unlike")
    assert np.diff(pca_outputs(points).var(axis=0)) < -0.5
    assert independent(points).sources.var(axis=0) == pytest.approx([1, 1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_one_gaussian_source_does_no_harm_but_two_leave_ica_adrift():
    rng = np.random.default_rng(0)
    with_one = []
    with_two = []
    for _ in range(8):
        gaussians = rng.standard_normal((3000, 2))
        one = standardised(np.column_stack([gaussians[:, 0], rng.random(3000)]))
        with_one.append(_scatter.misfit(independent(one @ COLUMNS).directions, COLUMNS))
        with_two.append(_scatter.misfit(independent(gaussians @ COLUMNS).directions, COLUMNS))
        assert _scatter.misfit(principal(gaussians @ COLUMNS).axes, principal(one @ COLUMNS).axes) < 4
    assert max(with_one) < 8 < 20 < max(with_two)


def test_a_recording_needs_an_inverse_and_at_most_one_gaussian():
    text = _recordings.TEXT

    def row(letter, *kinds):
        return [letter, *(text.distribution[kind] for kind in kinds)]

    table = [[], row("A", "uniform", "gaussian", "uniform"), row("B", "gaussian", "laplace", "gaussian")]
    assert _recordings.by_contrast(qg.Shown({"table": table}, (), None)).answer == ["A"]


def test_no_two_matrices_on_offer_are_equivalent():
    for matrix in mixing.matrices():
        for one, other in combinations(mixing.look_alikes(matrix).values(), 2):
            # Equivalent mixing matrices differ by a scaled permutation, which has two zeros.
            assert (np.abs(np.linalg.solve(one, other)) > 1e-9).sum() > 2


def test_an_artefact_is_removed_as_by_hand():
    """The sources are 0.3 and -1.1. Without the second, the sample is 0.3 times the first column."""
    values = {"b": np.array([[2.0, 3.0], [-3.0, 4.0]]), "x": [-2.7, -5.3], "index": 2, "channel": 2}
    assert mixing.cleaning_by_projecting(qg.Shown(values, (), None)).answer == pytest.approx(-0.9)


def test_a_second_mode_lowers_the_kurtosis_only_at_a_similar_weight():
    rng = np.random.default_rng(0)
    assert stats.kurtosis(_shapes.SHAPES["bimodal"](rng)) < -1.5
    assert stats.kurtosis(_shapes.SHAPES["lopsided"](rng)) > 2.5


@pytest.mark.parametrize("seed", range(4))
def test_a_tall_central_peak_comes_with_either_sign_of_kurtosis(seed):
    question = qg.generate("ica.kurtosis", seed=seed, ask="sign")
    ticked = set()
    for label, panel in question.figure.labelled().items():
        places, heights = panel.find(qg.Bars)[0].xy.T
        if abs(places[heights.argmax()]) < 0.1 and heights.max() > 0.55:
            ticked.add(label in question.parts[0].answer.key)
    assert ticked == {True, False}


@pytest.mark.parametrize("layout", _recordings.LAYOUTS)
def test_no_pattern_in_the_recordings_singles_out_the_gaussian(layout):
    assert all(len(set(recording)) == 2 for recording in layout)
    assert sorted(each.count(0) for each in layout) == sorted(each.count(1) for each in layout)


@pytest.mark.parametrize("seed", range(3))
def test_projecting_onto_the_rows_of_the_key_gives_the_sources(seed):
    question = qg.generate("ica.versus-pca", seed=seed, ask="unmixing")
    for label, panel in question.figure.labelled().items():
        points = panel.points("faint")
        signals = points @ np.array([arrow.end for arrow in panel.find(qg.Arrow)]).T
        assert (likeness(signals, independent(points).sources) > 0.99) == (label == question.parts[0].answer.key[1])


def test_each_line_up_starts_with_its_answer():
    rng = np.random.default_rng(0)
    excesses = {name: stats.kurtosis(shape(rng)) for name, shape in _shapes.SHAPES.items()}
    for (ask, count), line_ups in _shapes.LINE_UPS.items():
        for shapes in line_ups:
            assert len(shapes) == count
            assert sorted(shapes, key=excesses.get, reverse=ask == "largest")[0] == shapes[0]


@pytest.mark.parametrize("type_id", ["ica.versus-pca", "ica.preprocessing", "ica.mixing"])
def test_both_axes_have_one_scale(type_id):
    for panel in qg.generate(type_id, seed=0).figure.panels:
        across, up = panel.view.scale
        assert across == pytest.approx(up, rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_the_sources_are_uncorrelated_as_drawn(seed):
    wave, pulses = qg.generate("ica.sources", seed=seed, ask="outputs").figure.panels[0].paths("thin")
    assert abs(np.corrcoef(wave[:, 1], pulses[:, 1])[0, 1]) < 0.1


@pytest.mark.parametrize("layout", _recordings.LAYOUTS)
def test_every_table_has_recordings_with_one_and_with_two_gaussians(layout):
    assert {recording.count(0) for recording in layout} >= {1, 2}

"""Kernel SVMs and SVR: the arithmetic, and the traps that the question types must avoid."""

import re
from functools import partial

import numpy as np
import pytest
from sklearn.svm import SVC

import quizgen as qg
from question_templates import _kernel_sums
from question_templates._ml.quadratics import monomials, unavoidable_errors
from question_templates._ml.transversals import most_crossings
from question_templates.svm import c_and_width, feature_map, kernel_predict, kernel_type, landmarks
from question_templates.svr import tube
from quizgen.engine.draw import Draw
from quizgen.engine.verify import Shown
from quizgen.kit import cues as _cues
from quizgen.kit import curves, datasets, kernels

# The textbook example "XOR problem (revisited)", usually credited to Haykin: k = (1 + x·x')², every α is 1/8.
XOR, XOR_LABELS = np.array([(-1.0, -1), (-1, 1), (1, -1), (1, 1)]), np.array([-1, 1, 1, -1])


def variants(type_id, count=3, **options):
    return [qg.generate(type_id, seed=seed, **options) for seed in range(count)]


def key_texts(part):
    return [part.answer.option(letter).text for letter in part.answer.key]


def test_xor_has_the_published_gram_matrix_and_multipliers():
    matrix = kernel_predict.Kernel(rbf=False, size=1).matrix(XOR, XOR)
    model = SVC(kernel="precomputed", C=1e3, tol=1e-8).fit(matrix, XOR_LABELS)
    weights = _kernel_sums.rounded_multipliers(model, 3)
    assert matrix == pytest.approx(8 * np.eye(4) + 1)
    assert weights == pytest.approx(XOR_LABELS / 8)
    assert weights @ matrix @ weights == pytest.approx(1 / 2)


@pytest.mark.parametrize(("ask", "expected"), [("value", -2 * 3), ("offset", 0)])
def test_the_verifier_finds_the_published_xor_function(ask, expected):
    rows = [["x", *(f"({a}, {b})" for a, b in XOR)], ["y", *map(str, XOR_LABELS)], ["α", *[1 / 8] * 4]]
    printed = {"kernel": "polynomial", "size": 1, "rows": rows, "b": 0, "query": (2, 3), "anchor": 2}
    findings = kernel_predict.term_by_term(Shown(printed | {"ask": ask, "index": 1, "u": XOR[1]}, (), None))
    assert [finding.answer for finding in findings] == pytest.approx([1, expected])


def test_only_the_product_feature_separates_xor():
    for feature, extra in feature_map.EXTRA.items():
        lifted = np.column_stack([XOR, extra(*XOR.T)])
        errors = unavoidable_errors(lifted[XOR_LABELS > 0], lifted[XOR_LABELS < 0], 1)
        assert errors == (feature != feature_map.PRODUCT)


def test_a_real_svm_separates_with_the_keyed_feature_and_no_other():
    for panel in (
        panel for question in variants("svm.feature-map", 2, ask="match") for panel in question.figure.panels
    ):
        points = panel.points()
        labels = np.arange(len(points)) >= len(panel.points(group=0))
        for feature, extra in feature_map.EXTRA.items():
            lifted = np.column_stack([points, extra(*points.T)])
            errors = (SVC(kernel="linear", C=10).fit(lifted, labels).predict(lifted) != labels).sum()
            assert errors == 0 if feature == panel.note else errors >= feature_map.ERRORS_OF_A_RIVAL


def test_monomials_come_in_the_order_that_the_stem_prints():
    assert monomials(np.array([(2.0, 3.0)])).tolist() == [[1, 2, 3, 4, 6, 9]]


def test_the_support_vector_count_is_u_shaped_in_the_width():
    points, labels = datasets.moons(np.random.default_rng(0), 64, noise=0.3)
    narrow, middle, wide = (len(kernels.fit_svc(points, labels, 10, width).support_) for width in (0.15, 1.2, 15))
    assert middle < min(narrow, wide) - 10


@pytest.mark.parametrize("type_id", ["svm.kernel-width", "svm.c-and-width", "svm.kernel-type"])
def test_no_explanation_offers_the_support_vector_count(type_id):
    counting = re.compile(
        r"(more|fewer|fewest|most|many|few|number of|count\w*( the)?) (support vectors|ring)|\| support v"
    )
    for question in variants(type_id):
        reasons = [option.why for part in question.parts for option in part.answer.options]
        texts = [question.hint, question.solution, *reasons, *(part.explanation for part in question.parts)]
        assert not counting.search(" ".join(" ".join(texts).lower().split()))


def test_penalty_and_width_each_have_a_cue_that_the_other_does_not_mimic():
    for question in variants("svm.c-and-width", ask="match"):
        panels = question.figure.labelled()
        soft_narrow, soft_wide, hard_narrow, hard_wide = (panels[letter] for letter in question.parts[0].answer.key)
        bends, slack = partial(_cues.bending, role="dashed"), c_and_width.violators
        assert min(bends(soft_narrow), bends(hard_narrow)) >= 2 * max(bends(soft_wide), bends(hard_wide))
        assert min(slack(soft_narrow), slack(soft_wide)) > max(slack(hard_narrow), slack(hard_wide))
        assert _cues.training_errors(soft_narrow) >= _cues.training_errors(hard_narrow) + 2


def test_crossings_of_known_curves():
    t = np.linspace(-1, 1, 101)
    loop = np.round(20 * np.column_stack([np.cos(np.pi * t), np.sin(np.pi * t)]), 3) + 0.0
    shapes = [[25 * np.column_stack([t, y])] for y in (t, t**2, 4 * t**3 - 3 * t)] + [[loop], [loop, loop + 50]]
    assert [most_crossings(paths, 2).crossings for paths in shapes] == [1, 2, 3, 2, 4]


def test_each_kernel_panel_is_beyond_every_simpler_kernel():
    for question in variants("svm.kernel-type", ask="match", panels=4):
        panels = question.figure.labelled()
        *polynomials, rbf = (kernel_type.transversal(panels[x]).crossings for x in question.parts[0].answer.key)
        assert polynomials == [1, 2, 3]
        assert rbf >= 4


def test_a_landmark_model_is_not_a_kernel_svm():
    points, labels = datasets.moons(np.random.default_rng(1), 30, noise=0.4)
    similar = landmarks.features(points, points, 1.0)[:, 1:]
    on_features, dual = SVC(kernel="linear", C=1).fit(similar, labels), kernels.fit_svc(points, labels, 1, 1.0)
    assert np.abs(on_features.decision_function(similar) - dual.decision_function(points)).max() > 0.2
    assert not re.search("SVM|support vector|kernel", qg.generate("svm.landmarks", seed=0).stem)


def test_svr_meets_its_optimality_conditions_and_balances_sums_not_counts():
    rng = np.random.default_rng(4)
    points, c, epsilon = curves.sample(rng, curves.curve(rng, "bump"), 30, 0.2), 1.0, 0.15
    model = kernels.fit_svr(points, c, epsilon, 1.0)
    weights = kernels.signed_multipliers(model)
    gram = np.array([[_kernel_sums.gaussian([a], [b], 1.0) for a in points[:, 0]] for b in points[:, 0]])
    residuals = points[:, 1] - gram @ weights - model.intercept_[0]
    size, excess = np.abs(weights), np.abs(residuals) - epsilon
    assert weights.sum() == pytest.approx(0, abs=1e-9)
    assert (weights > 0).sum() != (weights < 0).sum()
    assert size.max() <= c
    assert (weights * residuals >= 0).all()
    assert (excess[size < c] < 1e-4).all()
    assert (excess[size > 0] > -1e-4).all()


@pytest.mark.parametrize("seed", range(4))
def test_no_other_line_beats_the_one_printed_with_a_tube(seed):
    x, y = tube.lay_out(Draw((seed,), 0), w=0.5, b=2, epsilon=1, price=2, outside=3).T
    w, b = np.meshgrid(np.linspace(0, 1, 101), np.linspace(0, 4, 201))
    cost = w**2 / 2 + 2 * np.maximum(0, np.abs(y - w[..., None] * x - b[..., None]) - 1).sum(axis=2)
    best = cost < cost.min() + 1e-9
    assert [*w[best], *b[best]] == pytest.approx([0.5, 2])


def test_equal_counts_neither_make_nor_break_admissible_multipliers():
    seen = set()
    for question in variants("svr.kernel-predict", 8):
        part = question.parts[1]
        for option in part.answer.options:
            seen.add((np.sign(Shown.numbers(option.text)).sum() == 0, option.text in key_texts(part)))
    assert len(seen) == 4


def test_far_away_svr_gives_b_and_gmr_follows_the_wider_component():
    for question in variants("svr.far-prediction", 4):
        (panel,) = question.figure.panels
        lines = dict(zip("ABCDE", panel.paths(group=None), strict=True))
        _, svr, gmr = (lines[letter] for letter in key_texts(question.parts[0]))
        b = float(re.search(r"\$b = (.*?)\$", question.stem)[1])
        assert svr[:, 1] == pytest.approx(b, abs=0.07)
        assert abs(b - panel.points()[:, 1].mean()) * panel.view.scale[1] > 3
        nearest, farthest = sorted(panel.find(qg.Ellipse), key=lambda ellipse: abs(ellipse.centre[0] - gmr[0, 0]))
        (variance, covariance), (x, y) = farthest.covariance[0], farthest.centre
        assert variance > 4 * nearest.covariance[0, 0]
        assert gmr[:, 1] == pytest.approx(y + covariance / variance * (gmr[:, 0] - x), abs=0.02)

"""Kernel SVMs: the arithmetic, the facts that the questions rest on, and the traps that they must avoid."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import quizgen as qg
from question_templates.svm import (
    _monomials,
    _reach,
    _remedy,
    _valid_kernels,
    c_and_width,
    feature_map,
    kernel_predict,
    kernel_type,
    landmarks,
    polynomial_boundary,
)
from question_templates.svm._quadratics import about, evaluate
from question_templates.svm._transversals import most_crossings
from quizgen.engine import registry
from quizgen.engine.draw import Draw, Redraw
from quizgen.engine.generate import single_job
from quizgen.engine.lookup import ORIGINAL
from quizgen.engine.verify import Shown
from quizgen.kit import cues, datasets, geometry, kernels
from quizgen.kit.conventions import RBF, Rbf

# The textbook example "XOR problem (revisited)", usually credited to Haykin: k = (1 + x·x')², every α is 1/8.
XOR = np.array([(-1.0, -1), (-1, 1), (1, -1), (1, 1)])
XOR_LABELS = np.array([-1, 1, 1, -1])


def variants(type_id, count=3, **options):
    return [qg.generate(type_id, seed=seed, **options) for seed in range(count)]


def accepted(make, attempts=40):
    """What a step of a sampler gives in those attempts that it does not reject."""
    found = []
    for attempt in range(attempts):
        try:
            found.append(make(Draw((attempt,), 0)))
        except Redraw:
            continue
    assert len(found) >= 3
    return found


def test_xor_has_the_published_gram_matrix_multipliers_and_function():
    kernel = kernel_predict.Kernel("polynomial", 1)
    gram = kernel.matrix(XOR, XOR)
    weights = kernels.rounded_multipliers(SVC(kernel="precomputed", C=1e3, tol=1e-8).fit(gram, XOR_LABELS), 3)
    assert gram == pytest.approx(8 * np.eye(4) + 1)
    assert weights == pytest.approx(XOR_LABELS / 8)
    shown = Shown({"kernel": "polynomial", "size": 1}, (), None)
    w = weights @ [kernel_predict.features(shown, point) for point in XOR]
    assert w @ kernel_predict.features(shown, (2, 3)) == pytest.approx(-2 * 3)


@pytest.mark.parametrize("kernel", [kernel_predict.Kernel("rbf", 1.5), kernel_predict.Kernel("polynomial", 2)])
def test_training_on_all_five_points_gives_the_printed_multipliers(kernel):
    for model in accepted(lambda draw: kernel_predict.trained(draw, kernel)):
        gram = kernel.matrix(model.points, model.points)
        fit = SVC(kernel="precomputed", C=1e3, tol=1e-8).fit(gram, model.labels)
        assert kernels.signed_multipliers(fit) == pytest.approx(model.weights, abs=0.02)


@pytest.mark.parametrize("centre", [(-2, 1), (1, 2)])
def test_only_the_product_feature_separates_xor_wherever_it_is_centred(centre):
    for kind in feature_map.KINDS:
        lifted = np.column_stack([XOR, feature_map.formula_of(kind, centre)(*XOR.T)])
        errors = feature_map.unavoidable_errors(lifted[XOR_LABELS > 0], lifted[XOR_LABELS < 0], 1)
        assert errors == (kind != "product")


@pytest.mark.parametrize("kind", feature_map.KINDS)
def test_the_plane_in_the_solution_separates_the_classes_and_no_rival_feature_does(kind):
    feature = feature_map.Feature(kind, (2, -1))
    dataset = feature_map.dataset(Draw((0,), 0), feature, (-1, 1), side=60)
    points = dataset.panel.points()
    labels = np.arange(len(points)) >= len(dataset.panel.points(group=0))
    scores = np.column_stack([feature.formula(*points.T), points, np.ones(len(points))]) @ dataset.plane
    assert len(set((scores > 0) == labels)) == 1
    for rival in set(feature_map.KINDS) - {kind}:
        lifted = np.column_stack([points, feature_map.formula_of(rival, (-1, 1))(*points.T)])
        assert (SVC(kernel="linear", C=1).fit(lifted, labels).predict(lifted) != labels).sum() >= 3


def test_a_circle_worked_by_hand():
    assert about((1, -2), (1, 0, 1), level=9) == (-4, -2, 4, 1, 0, 1)
    assert evaluate((-4, -2, 4, 1, 0, 1), np.array([(4, -2), (1, -2)])).tolist() == [0, -9]


@pytest.mark.parametrize("family", [polynomial_boundary.circles, polynomial_boundary.parabolas])
def test_the_equation_in_the_solution_has_the_zeros_of_the_weights(family):
    points = datasets.crossings((-6, 6))
    for curve in (curve for pair in accepted(family, 8) for curve in pair):
        (tex,) = re.findall(r"\$([^$f]*x[^$]*=[^$]*)\$", ORIGINAL.fill(curve.description))[:1]
        sides = re.sub(r"(\d)x", r"\1*x", tex).replace("^", "**").replace("=", "==")
        holds = eval(sides, {"x_1": points[:, 0], "x_2": points[:, 1]})
        assert holds.any()
        assert (holds == (evaluate(curve.theta, points) == 0)).all()


def test_the_support_vector_count_is_u_shaped_in_the_width():
    points, labels = datasets.moons(np.random.default_rng(0), 64, noise=0.3)
    narrow, middle, wide = (len(kernels.fit_svc(points, labels, 10, width).support_) for width in (0.15, 1.2, 15))
    assert middle < min(narrow, wide) - 10


@pytest.mark.parametrize("type_id", ["svm.kernel-width", "svm.c-and-width", "svm.kernel-type"])
def test_no_explanation_offers_the_support_vector_count(type_id):
    counting = re.compile(r"(more|fewer|fewest|most|many|few|number of|count\w*( the)?) support vectors|\| support v")
    for question in variants(type_id):
        parts = question.parts
        reasons = [option.why for part in parts for option in getattr(part.answer, "options", ())]
        texts = [question.hint, question.solution, *reasons, *(part.explanation for part in parts)]
        assert not counting.search(" ".join(" ".join(texts).lower().split()))


def test_penalty_and_width_each_have_a_cue_that_the_other_does_not_mimic():
    for question in variants("svm.c-and-width", ask="match"):
        panels = question.figure.labelled()
        assert "C" not in panels
        settings = [Shown.numbers(item) for item in question.parts[0].answer.prompts]
        in_order = [panels[letter] for _, letter in sorted(zip(settings, question.parts[0].answer.key, strict=True))]
        bends = np.reshape([cues.bending(panel, "dashed") for panel in in_order], (2, 2))
        slack = np.reshape([len(c_and_width.off_the_lines(panel)) for panel in in_order], (2, 2))
        assert bends[:, 0].min() >= 2 * bends[:, 1].max()
        assert slack[0].min() > slack[1].max()


def test_the_sliders_for_penalty_and_width_stop_at_the_printed_values():
    job = single_job(registry.load().get("svm.c-and-width"), 0, {})
    given = job.accepted.draft.given
    at_each_width = [given["penalties"]] * len(given["widths"])
    for sweep, printed in zip(job.sweeps(), [*at_each_width, given["widths"]], strict=True):
        assert set(printed) < set(map(float, sweep.stops))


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


def test_a_round_boundary_points_to_the_polynomial_kernel_more_often_than_to_the_rbf_kernel():
    loops = np.zeros(3)
    for question in variants("svm.kernel-type", 12, ask="match"):
        panels = question.figure.labelled()
        loops += [any(map(geometry.is_closed, panels[letter].paths())) for letter in question.parts[0].answer.key]
    assert loops[1] > loops[2]


def test_the_dimension_of_the_feature_space_is_the_rank_of_the_gram_matrix():
    part = min((kernel_type.dimension_part(Draw((seed,), 0)) for seed in range(9)), key=lambda part: part.unrounded)
    points = np.random.default_rng(0).normal(size=(int(part.unrounded) + 20, part.prompt.values["inputs"]))
    assert np.linalg.matrix_rank((1 + points @ points.T) ** 2) == part.unrounded


def test_the_nearest_landmark_gives_the_wrong_class_for_half_the_candidates():
    def candidates(draw):
        model = landmarks.sample(draw, "classes", Rbf.SIGMA)
        return model, landmarks.add_candidates(draw, model, model.centres)[3:]

    for model, points in accepted(candidates, 80):
        nearest = np.linalg.norm(points[:, None] - model.centres, axis=2).argmin(axis=1)
        assert (model.theta[1:][nearest] * model.scores(points) < 0).sum() == 2


def test_a_landmark_model_is_not_a_kernel_svm():
    points, labels = datasets.moons(np.random.default_rng(1), 30, noise=0.4)
    similar = RBF(cdist(points, points), 1.0)
    on_features = SVC(kernel="linear", C=1).fit(similar, labels)
    dual = kernels.fit_svc(points, labels, 1, 1.0)
    assert np.abs(on_features.decision_function(similar) - dual.decision_function(points)).max() > 0.2
    assert not re.search("SVM|support vector|kernel", qg.generate("svm.landmarks", seed=0).stem)


@pytest.mark.parametrize(
    ("kernel", "shape", "is_within_reach"),
    [("homogeneous", "ellipse", True), ("homogeneous", "shifted", False), ("quadratic", "line", True)],
)
def test_a_trained_svm_reaches_the_shapes_that_its_kernel_is_said_to(kernel, shape, is_within_reach):
    heights = _reach.SHAPES[shape](*_reach.PROBES.T, 1)
    points = _reach.PROBES[np.abs(heights) > 0.1]
    labels = heights[np.abs(heights) > 0.1] > 0
    gram = _reach.KERNELS[kernel].formula(points @ points.T)
    accuracy = SVC(kernel="precomputed", C=1000).fit(gram, labels).score(gram, labels)
    assert (accuracy == 1) == is_within_reach == (shape in _reach.KERNELS[kernel].within)


def test_the_quick_scores_are_scikit_learns():
    points, labels = datasets.moons(np.random.default_rng(0), 40, noise=0.4)
    model = kernels.fit_svc(points, labels, 10, 0.5)
    assert _remedy.scores(model, points) == pytest.approx(model.decision_function(points))


def test_scaling_the_inputs_up_is_the_same_as_narrowing_the_kernel():
    data = datasets.moons(np.random.default_rng(0), 40, noise=0.4)
    scaled, narrowed = (_remedy.slack_after(data, 3, setting, "tighter") for setting in ("scale", "width"))
    assert scaled == pytest.approx(narrowed, abs=0.01)
    assert scaled < _remedy.total_slack(data, kernels.fit_svc(*data, _remedy.PENALTY, 3)) - 1


def test_a_model_that_training_is_said_to_give_predicts_both_classes():
    for draft in accepted(polynomial_boundary.by_margin, 60):
        scores = evaluate(draft.stem.values["weights"].values["theta"], datasets.crossings((-20, 20)))
        assert scores.min() < 0 < scores.max()


def test_the_printed_features_give_the_published_gram_matrix_of_xor():
    rows = _monomials.printed_features(_monomials.spelt([1, 1, 2, 2, 2, 1]), XOR)
    assert rows @ rows.T == pytest.approx(1 + 8 * np.eye(4))


@pytest.mark.parametrize("name", _valid_kernels.CONSTRUCTIONS)
def test_a_construction_is_valid_just_as_long_as_its_coefficient_is_not_negative(name):
    build, _, (per_first, per_second) = _valid_kernels.CONSTRUCTIONS[name]
    borderline = -3 * per_first // per_second
    for features in np.random.default_rng(0).normal(scale=0.4, size=(20, 2, 8, 2)):
        first, second = (rows @ rows.T for rows in features)
        assert _valid_kernels.is_semidefinite(build(first, second, 3, borderline))
    assert not _valid_kernels.is_semidefinite(build(*_valid_kernels.PROBES, 3, borderline - per_second))

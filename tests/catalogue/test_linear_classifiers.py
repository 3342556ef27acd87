"""Linear SVMs and logistic regression: the algorithms, and the traps that their questions must avoid."""

import warnings
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import quizgen
from question_templates._ml.exact_svm import Separator, hard_margin, satisfies_kkt, soft_multipliers
from question_templates._ml.linear_classifiers import (
    Line,
    logistic,
    multipliers,
    one_versus_all,
    separable,
    svm,
    widest_gap,
)
from question_templates.logistic._model import loss_by_hand, loss_tolerance
from question_templates.svm._grid import Reading
from question_templates.svm._problems import PROBLEMS
from quizgen.kit import classifiers, datasets

# ziamath loads its font through a deprecated call.

# Wikipedia's study-hours example, with the coefficients that R's glm reports for it.
HOURS = np.array([0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5])
PASSED = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1])
SLOPE, INTERCEPT = 1.504645, -4.077713

SQUARE, SQUARE_SIGNS = [(1, 0), (1, 2), (-1, 0), (-1, 2)], [1, 1, -1, -1]
UPRIGHT = Separator(Fraction(1), Fraction(0), Fraction(0))
HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)


def variants(type_id, count=8, **options):
    return [quizgen.generate(type_id, seed=seed, **options) for seed in range(count)]


def on_margin(read):
    f = read.hard_margin()
    return {name for name, point in zip(read.names, read.points, strict=True) if abs(f(point)) == 1}


def test_study_hours_match_the_published_unpenalised_fit():
    f = Line.of(logistic(HOURS[:, None], PASSED))
    assert (f.w[0], f.b) == pytest.approx((SLOPE, INTERCEPT), abs=1e-4)


def test_the_loss_by_hand_is_least_at_the_published_fit():
    def total(slope, intercept):
        return sum(loss_by_hand(slope * x + intercept, y) for x, y in zip(HOURS, PASSED, strict=True))

    nearby = product(*((value - 0.01, value, value + 0.01) for value in (SLOPE, INTERCEPT)))
    assert min(nearby, key=lambda pair: total(*pair)) == (SLOPE, INTERCEPT)


def test_separable_classes_get_no_logistic_fit():
    assert logistic(HOURS[:, None], (HOURS > 2.6).astype(int)) is None


@pytest.mark.parametrize(("type_id", "ask"), [("logistic.cost", "mean"), ("logistic.versus-svm", "boundaries")])
def test_an_unconverged_fit_is_redrawn_in_silence(monkeypatch, type_id, ask):
    usual, fits = quizgen.generate(type_id, seed=1, ask=ask), []

    def cut_short(**settings):
        fits.append(settings)
        return LogisticRegression(**settings | {"max_iter": 1} if len(fits) <= 3 else settings)

    monkeypatch.setattr(classifiers, "LogisticRegression", cut_short)
    with warnings.catch_warnings(record=True) as leaked:
        warnings.simplefilter("always")
        redrawn = quizgen.generate(type_id, seed=1, ask=ask)
    assert len(fits) > 3 and not leaked and redrawn != usual


def test_the_loss_tolerance_admits_a_rounded_probability():
    for p in np.linspace(0.09, 0.91, 500):
        assert abs(round(-np.log(round(p, 2)), 2) - round(-np.log(p), 2)) <= loss_tolerance(p) + 1e-9


def test_three_routes_agree_on_separability_and_width():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(60):
        xy, labels = datasets.lattice(rng, 6, (0, 6), (0, 6)), np.array([0, 0, 0, 1, 1, 1])
        exact = hard_margin(xy[3:].astype(int).tolist(), xy[:3].astype(int).tolist())
        seen.add(exact is None)
        assert separable(xy, labels) == (exact is not None) == (widest_gap(xy[3:], xy[:3]) > 1e-9)
        if exact:
            f = Line.of(svm(xy, labels))
            assert [*f.w, f.b] == pytest.approx([float(value) for value in exact], abs=1e-4)
            assert widest_gap(xy[3:], xy[:3]) == pytest.approx(f.width, abs=0.06)
    assert seen == {True, False}


def test_four_margin_points_leave_the_multipliers_open():
    for alphas in ([HALF, 0, HALF, 0], [0, HALF, 0, HALF], [QUARTER] * 4):
        assert satisfies_kkt(SQUARE, SQUARE_SIGNS, alphas, UPRIGHT)
    assert soft_multipliers(SQUARE, SQUARE_SIGNS, UPRIGHT, Fraction(1)) is None


@pytest.mark.parametrize(
    "alphas",
    [[1, 0, 1, 0, 0], [HALF, 0, 0, HALF, 0], [1, 0, 0, 0, 0], [1, -HALF, 1, -HALF, 0], [0, 0, QUARTER, 0, QUARTER]],
    ids=["too large", "wrong direction", "unbalanced", "negative", "off the margin"],
)
def test_each_kkt_condition_is_checked(alphas):
    assert not satisfies_kkt([*SQUARE, (3, 0)], [*SQUARE_SIGNS, 1], alphas, UPRIGHT)


def test_dual_keeps_to_three_margin_points_of_which_one_may_be_idle():
    supports = set()
    for question in variants("svm.dual", 12, ask="weights"):
        panel = question.figure.panels[0]
        assert len(on_margin(Reading.of(panel))) == 3
        supports.add(len(panel.points("ring")))
    assert supports == {2, 3}


def test_not_every_margin_point_matters_when_removed():
    for question in variants("svm.perturb", ask="remove"):
        assert set(question.parts[0].answer.key) < on_margin(Reading.of(question.figure.panels[0]))


def test_without_a_free_support_vector_the_offset_is_open():
    points, signs, c = [(1, 0), (-1, 0)], [1, -1], QUARTER
    for b in (-QUARTER, 0, QUARTER):
        f = Separator(HALF, Fraction(0), b)
        assert satisfies_kkt(points, signs, [c, c], f, c)
        assert soft_multipliers(points, signs, f, c) is None


@pytest.mark.parametrize(("penalty", "divisor"), [("C", 1), ("C/M", 10)])
def test_slack_prints_the_c_of_its_convention_and_has_free_support_vectors(penalty, divisor):
    for question in variants("svm.slack", ask="objective", penalty=penalty):
        c = quizgen.Shown.numbers(question.stem.split("For $C =")[1])[0] / divisor
        read = Reading.of(question.figure.panels[0])
        xy, y = np.array(read.points, dtype=float), np.array(read.signs)
        model = svm(xy, y, c)
        f, alphas = Line.of(model), multipliers(model)
        assert ((alphas > 0) & (alphas < c)).sum() == 3
        objective = f.w @ f.w / 2 + c * np.maximum(0, 1 - y * f(xy)).sum()
        assert question.parts[0].answer.value == pytest.approx(objective, abs=0.0051)


def test_the_soft_dual_is_capped_by_the_price_of_its_convention():
    for penalty, cap in [("C", r"\leq C$"), ("C/M", r"\leq \frac{C}{M}$")]:
        answer = quizgen.generate("svm.formulation", seed=0, ask="dual", margin="soft", penalty=penalty).parts[1].answer
        assert cap in answer.option(answer.key).text


def test_every_slot_has_a_place_in_its_formula():
    assert all(f"<{name}>" in problem.formula for problem in PROBLEMS.values() for name in problem.slots)


def test_a_question_on_the_size_of_the_margin_says_which_it_means():
    assert "widest empty band" in quizgen.generate("svm.best-margin", seed=0, ask="order").stem
    question = quizgen.generate("svm.perturb", seed=0, ask="rescale")
    assert r"2/\|\mathbf{w}\|" in question.stem
    factor = quizgen.Shown.numbers(question.parts[0].prompt)[0]
    panel = question.figure.panels[0]
    gap = widest_gap(panel.points(group=1), panel.points(group=0))
    assert question.parts[0].answer.value == pytest.approx(factor * gap, rel=0.03)


def test_one_versus_all_is_not_what_svc_trains():
    xy, labels = datasets.discs(np.random.default_rng(0), 40, groups=4, apart=5)
    models = one_versus_all(xy, labels)
    assert (len(models), len(SVC(kernel="linear").fit(xy, labels).coef_)) == (4, 6)
    assert all(((f(xy) > 0) == (labels == label)).all() for label, f in enumerate(models))


def test_an_offset_worked_out_from_rounded_weights_is_accepted():
    inexact = 0
    for seed in range(40):
        question = quizgen.generate("svm.solve-by-hand", seed=seed, ask="all")
        numbers = {part.answer.symbol: part.answer for part in question.parts if part.answer.kind == "numeric"}
        w, b = np.array([numbers["w_1"].value, numbers["w_2"].value]), numbers["b"]
        for score in question.figure.panels[0].points("ring") @ w:
            found = round(np.sign(score + b.value) - score, 2)
            assert b.accepts(found)
            inexact += abs(found - b.value) > 0.011
    assert inexact

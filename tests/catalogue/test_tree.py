"""Decision trees: published examples, and the experiments behind the statements."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import quizgen as qg
from question_templates.tree import (
    _gain_ratio,
    _greedy,
    _impurity,
    _layouts,
    _partitions,
    _pruning,
    _whole_tree,
    regression,
)
from question_templates.tree._tree import Box, Tree
from quizgen.engine import registry
from quizgen.engine.draw import Draw
from quizgen.engine.generate import Job
from quizgen.exam.file.own_data import read_data
from quizgen.exam.file.schema import DataTable
from quizgen.kit import cues, trees

# PlayTennis, from Mitchell's Machine Learning, as Clayton Cafiero's notes for CS 2510 at the University of Vermont
# reprint it: one letter for each day.
OUTLOOK, TEMPERATURE, HUMIDITY, WIND, PLAYS = (
    np.array(list(days))
    for days in ("SSORRROSSRSOOR", "HHHMCCCMCMMMHM", "HHHHNNNHNNNHNH", "WSWWWSSWWWSSWS", "NNYYYNYNYYYYYN")
)
# Example 8.2 of Li Hang's Statistical Learning Methods, as several public sets of study notes quote it.
TARGETS = np.array([5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05])
SQUARED_ERRORS = [15.72, 12.07, 8.36, 5.78, 3.91, 1.93, 8.01, 11.73, 15.74]
CRITERIA = ("entropy", "gini", "error")


def draws(count):
    return (Draw((seed, "test"), 0) for seed in range(count))


@pytest.mark.parametrize("route", [_impurity.fitted_gain, _impurity.dependence, _impurity.gain])
def test_the_gains_of_play_tennis(route):
    at_root = [route(_impurity.tally(column, PLAYS), "entropy") for column in (OUTLOOK, HUMIDITY, WIND, TEMPERATURE)]
    assert at_root == pytest.approx([0.246, 0.151, 0.048, 0.029], abs=0.001)
    sunny = OUTLOOK == "S"
    below = [route(_impurity.tally(column[sunny], PLAYS[sunny]), "entropy") for column in (HUMIDITY, TEMPERATURE, WIND)]
    assert below == pytest.approx([0.971, 0.571, 0.020], abs=0.001)


def test_the_gain_ratio_of_outlook():
    """As worked out in Stack Overflow question 28919094, on the split point that C4.5 selects."""
    part = _gain_ratio.part(_impurity.tally(OUTLOOK, PLAYS), 1, list("abc"))
    assert part.unrounded == pytest.approx(0.1564, abs=1e-4)


def test_the_recursion_grows_scikit_learns_tree_unless_gains_tie():
    compared = 0
    for groups, criterion in product(_whole_tree.tables(next(draws(1))), CRITERIA[:2]):
        tree, lead = _greedy.grow(groups, criterion, 3, {})
        if lead > 1e-6:
            assert tree == _whole_tree.fitted(groups, criterion, 3)
            compared += 1
    assert compared > 15


def test_zero_gain_can_be_the_first_step_to_no_errors():
    inputs = np.array(list(product((0, 1), repeat=2)))
    labels = inputs[:, 0] ^ inputs[:, 1]
    assert [_impurity.gain(_impurity.tally(column, labels), "entropy") for column in inputs.T] == [0, 0]
    assert trees.classifier(inputs, labels, "entropy").score(inputs, labels) == 1


def test_a_path_can_test_one_feature_twice():
    assert trees.classifier(np.array([[1], [2], [3]]), np.array([0, 1, 0])).get_depth() == 2


def test_an_increasing_transformation_keeps_the_best_gain():
    rng = np.random.default_rng(0)
    x, labels = rng.uniform(0.01, 0.1, (40, 1)), rng.integers(0, 2, 40)
    fits = [trees.classifier(each, labels, max_depth=1).tree_ for each in (x, np.log(x), (x - x.mean()) / x.std())]
    assert len({tuple(fit.impurity) for fit in fits}) == 1


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_split_has_a_negative_gain(criterion):
    splits = np.random.default_rng(0).integers(1, 9, (200, 2, 3)).tolist()
    parents = np.array([_impurity.impurity(_impurity.totals(split), criterion) for split in splits])
    assert (np.array([_impurity.remaining(split, criterion) for split in splits]) <= parents + 1e-12).all()


@pytest.mark.parametrize("criterion", CRITERIA[:2])
def test_a_split_that_gains_can_have_a_less_pure_child(criterion):
    assert _impurity.fitted_gain([[6, 0], [2, 2]], criterion) > 0.1
    assert _impurity.impurity([2, 2], criterion) > _impurity.impurity([8, 2], criterion)


def test_numbering_the_samples_gains_all_of_the_entropy():
    assert _impurity.fitted_gain(_impurity.tally(range(14), PLAYS), "entropy") == pytest.approx(0.940, abs=0.001)


def test_the_links_of_a_published_tree():
    """From the page "Cost-Complexity Pruning" of Alexey Grigorev's ML Wiki, which divides by its 16 samples."""
    shape = Tree()
    for _ in range(3):
        shape = Tree(children=(Tree(), shape))
    tree = _layouts.with_counts(shape, [(4, 0), (0, 6), (4, 0), (0, 2)])
    assert [_pruning._strength(node) / 16 for node in tree.splits.values()] == pytest.approx([1 / 6, 1 / 8, 1 / 8])


def test_the_whole_tree_is_the_cheapest_up_to_its_weakest_link_and_no_further():
    for draw in draws(20):
        tree = _layouts.with_counts(_layouts.random_tree(draw, 6, 3, 100), _pruning._counts(draw))
        alpha = min(map(_pruning._strength, tree.splits.values()))
        errors, leaves = np.array([pruning[1:] for pruning in _pruning._prunings(tree)]).T
        assert leaves[(errors + (alpha - 0.01) * leaves).argmin()] == 6
        assert leaves[(errors + (alpha + 0.01) * leaves).argmin()] < 6


def test_the_squared_errors_of_li_hangs_stump():
    xs = np.arange(1, 11)
    exact = trees.squared_errors(xs.tolist(), TARGETS.tolist())
    assert list(map(float, exact.values())) == pytest.approx(SQUARED_ERRORS, abs=0.02)
    assert regression.squared_errors(TARGETS) == pytest.approx(SQUARED_ERRORS, abs=0.02)
    stump = trees.regressor(xs, TARGETS, max_depth=1)
    steps = trees.staircase((0, 11), [stump], stump.predict)
    assert steps == pytest.approx(np.array([(0, 6.24), (6.5, 6.24), (6.5, 8.91), (11, 8.91)]), abs=0.005)


def test_paths_boxes_and_regions_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    points, labels, queries = rng.uniform(1, 9, (80, 2)).round(1), rng.integers(0, 2, 80), rng.uniform(0, 10, (300, 2))
    model = trees.classifier(points, labels)
    tree, whole = Tree.of(model), Box((0, 0), (10, 10))
    paths, leaves, boxes = list(map(tree.path, queries)), tree.leaves, tree.boxes(whole)
    assert [leaves[path].label for path in paths] == model.predict(queries).tolist()
    assert all(
        (boxes[path].low < x).all() and (x < boxes[path].high).all() for path, x in zip(paths, queries, strict=True)
    )
    view = qg.View((0, 10), (0, 10))
    panel = qg.Panel(view, trees.regions(view, [model], model.predict))
    assert (cues.tinted(panel, points) == labels).all()
    assert (cues.tinted(panel, queries) == model.predict(queries)).mean() > 0.99


@pytest.mark.parametrize("flaw", _partitions.FLAWS)
def test_no_tree_draws_a_flaw(flaw):
    lines = _partitions._flaw(next(draws(1)), flaw, _partitions.WHOLE)
    assert _partitions.least_depth(lines, _partitions.WHOLE) == np.inf


def test_parallel_cuts_need_only_a_balanced_tree():
    lines = [np.array([(x, 0), (x, 10)]) for x in (2, 4, 6)]
    assert _partitions.least_depth(lines, _partitions.WHOLE) == 2


@pytest.mark.parametrize("name", ["wine", "breast-cancer"])
@pytest.mark.parametrize("setting", ["depth", "leaf-size"])
def test_trees_of_three_sizes_are_fitted_to_a_bundled_dataset(setting, name):
    dataset = read_data(DataTable(name=name), "classes", Path()).dataset
    form = {"ask": "match", "setting": setting}
    question = Job(registry.load().get("tree.depth"), form, (1,), data=dataset, attempts=100).run()
    assert any(feature in question.stem for feature in dataset.features)
    assert "mislabelled" not in question.stem


@pytest.mark.parametrize("route", [_impurity.fitted_gain, _impurity.gain])
def test_the_gini_and_error_gains_of_two_dtu_exams(route):
    """DTU 02450 with its official solutions: autumn 2017, question 6, and autumn 2020, question 18."""
    assert route([[6, 9, 3], [4, 6, 10], [8, 3, 5]], "gini") == pytest.approx(0.0505, abs=5e-5)
    assert route([[146, 119, 0], [0, 0, 68]], "error") == pytest.approx(68 / 333)


def test_guessing_one_bit_never_earns_the_entropy_of_the_root():
    for seed in range(15):
        assert not qg.generate("tree.split-gain", seed=seed, ask="gain").parts[0].answer.accepts(1)

"""Points on a grid with AdaBoost's first stump: which stump comes second."""

from fractions import Fraction
from itertools import combinations, compress
from typing import Any

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry, marks, trees

from . import _stumps
from ._stumps import Stump

TEXT = qg.Messages(
    "second_round",
    stem=r"""AdaBoost with decision stumps starts with equal weights on the points in the figure. The stump of the first
        round predicts $+1$ where $x_{{ feature }} {{ '>' if side > 0 else '\\le' }} {{ threshold }}$, and $-1$ elsewhere.""",
    alt="Points of two classes on a grid, divided by one line.",
    ask="Which of these stumps is the best choice in the second round?",
    look=r"""The first stump misclassifies the {{ wrong }} ringed points. The update gives them half of the total weight, which
        is $1/{{ 2 * wrong }}$ each, and leaves $1/{{ 2 * right }}$ for each of the other {{ right }}. The second round
        minimises the sum of these weights over the points that its stump misclassifies.""",
    why=r"""It misclassifies {{ heavy }} of the ringed points and {{ light }} of the others:
        ${{ heavy }}/{{ 2 * wrong }} + {{ light }}/{{ 2 * right }} = {{ error | dp(3) }}$.""",
    ringed="misclassified in the first round",
)
LIMITS = (1, 7)
VIEW = qg.View.squared(LIMITS, LIMITS, cell=7)
LAYOUTS_TRIED = 20
CLEAR_LEAD = 0.04


def _rivals(points: Floats, labels: Ints) -> list[Stump]:
    """The first stump, the second, and two others, one of which makes no more mistakes than the second. Or nothing."""
    stumps = _stumps.all_stumps(points)
    misses = np.array([stump.misses(points, labels) for stump in stumps])
    counts = misses.sum(axis=1)
    by_count = np.argsort(counts, kind="stable")
    first, runner_up = by_count[:2]
    if not 2 <= counts[first] < counts[runner_up]:
        return []
    errors = misses @ np.where(misses[first], 1 / counts[first], 1 / (len(labels) - counts[first])) / 2
    second = errors.round(9).argmin()
    if (errors < errors[second] + 1e-9).sum() > 1:
        return []
    others = [at for at in by_count if at != first and errors[at] > errors[second] + CLEAR_LEAD]
    for pair in combinations(others, 2):
        chosen = [stumps[at] for at in (first, second, *pair)]
        # One of each feature and direction, so that no option reads differently from the rest.
        if counts[pair[0]] <= counts[second] and len({(stump.feature, stump.sign) for stump in chosen}) == len(chosen):
            return chosen
    return []


def _sample(draw: qg.Draw) -> tuple[Floats, Ints, list[Stump]]:
    count = draw.per_entry([9, 11, 13]) + draw.pick([0, 1])
    for _ in range(LAYOUTS_TRIED):
        points = datasets.lattice(draw.rng, count, LIMITS, LIMITS)
        labels = draw.rng.permutation(np.resize([-1, 1], count))
        if stumps := _rivals(points, labels):
            break
    qg.require(stumps, "no layout has a tempting stump")
    return points, labels, stumps


def _errors_from_the_picture(shown: qg.Shown) -> dict[Any, Fraction]:
    classes = [shown.panel.points(group=group) for group in (0, 1)]
    points = np.vstack(classes)
    labels = np.repeat([-1, 1], list(map(len, classes)))
    is_positive = geometry.contains(shown.panel.find(qg.Region, group=1)[0].paths, points)
    weights = _stumps.halved([Fraction(1)] * len(labels), is_positive != (labels > 0))
    return {
        option: sum(compress(weights, Stump.read(option).misses(points, labels)), Fraction(0))
        for option in shown.part.options
    }


def _by_weighing_each(shown: qg.Shown) -> qg.Computed:
    errors = _errors_from_the_picture(shown)
    best, rival, *_ = sorted(errors, key=errors.__getitem__)
    return qg.Computed(best, qg.Margin("lead in weighted error", float(errors[rival] - errors[best]), CLEAR_LEAD))


def draft(draw: qg.Draw) -> qg.Draft:
    points, labels, stumps = _sample(draw)
    model = _stumps.boosted(points, labels, rounds=2)
    first, second = map(Stump.of, model.estimators_)
    qg.require([first, second] == stumps[:2], "the Gini impurity prefers another stump than the error does")
    ringed = first.misses(points, labels)
    equal = np.full(len(labels), 1 / len(labels))
    weights = _stumps.reweighted(equal, ringed, model.estimator_weights_[0])

    def mistakes(stump: Stump) -> dict[str, Any]:
        misses = stump.misses(points, labels)
        return {"heavy": (misses & ringed).sum(), "light": (misses & ~ringed).sum(), "error": weights @ misses}

    options = {stump.message: TEXT.why(**mistakes(stump)) for stump in stumps}
    which = qg.choice(TEXT.ask, options, second.message, explain=TEXT.look, points=3, check=_by_weighing_each)
    drawn = [
        *trees.regions(VIEW, model.estimators_[:1], model.estimators_[0].predict),
        *marks.classes(points, (labels > 0).astype(int), marks.SIGNED_CLASSES),
        qg.Points(points[ringed], "ring", legend=TEXT.ringed, reveal=True),
    ]
    figure = qg.Figure([qg.Panel(VIEW, drawn)], TEXT.alt)
    stem = TEXT.stem(**first.message.values, side=first.sign)
    return qg.Draft([which], figure, work={"wrong": ringed.sum(), "right": (~ringed).sum()}, stem=stem)

from fractions import Fraction
from functools import partial
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, rounding, trees

from . import _boosted_steps, _pseudo_residuals

TEXT = qg.Messages(
    title="Gradient boosting",
    stem=r"""Gradient boosting fits regression stumps to these points, under the loss $\frac{1}{2}(y - F(x))^2$ and with the
        learning rate $\rate = {{ rate }}$.""",
    start={
        "first": "It starts from the best constant $F_0$. {{ rows | table }}",
        "second": "The last row has its predictions $F_1(x)$ after one round. {{ rows | table }}",
        "picture": "The line shows its prediction $F_1(x)$ after one round.",
    },
    hint="What is left for the new stump to explain, and how much of the stump is added?",
    ask={
        "first": "The first stump splits at $x = {{ threshold }}$. Compute the prediction $F_1({{ query }})$ after that round.",
        "picture": "The second stump splits at $x = {{ threshold }}$. Compute the prediction $F_2({{ query }})$ after that round.",
        "second": "Find the second stump, and compute the prediction $F_2({{ query }})$ after that round.",
    },
    constant="The best constant is the mean, $F_0 = ({{ ys | terms }}) / {{ ys | length }} = {{ mean }}$.",
    residuals="The stump is fitted to the residuals $y - F_{{ round - 1 }}(x)$, which are ${{ residuals | vec }}$.",
    search="""Their squared error about the mean of each side is least for a split at {{ threshold }}. {{ errors | table }}""",
    heading={"threshold": "Threshold", "error": "Sum of squared errors"},
    result=r"""The leaf of $x = {{ query }}$ predicts the mean of its residuals, and the model adds $\rate$ times that:
        $$F_{{ round }}({{ query }}) = {{ before }} + {{ rate }} \cdot \frac{ {{ in_leaf | terms }} }{ {{ in_leaf | length }} }
        = {{ answer }}.$$""",
    slip={
        "rate": "Leaves out the learning rate.",
        "targets": "Fits the stump to $y$ again, and not to the residuals.",
        "own": "Adds a share of the point's own residual, and not of its leaf's mean.",
        "sign": "Subtracts the stump.",
        "zero": "Starts from 0.",
        "average": "Averages the old prediction and the stump, instead of adding a share of the stump.",
    },
)
RATES = (0.2, 0.3, 0.4, 0.6, 0.8)
COUNT = 6
# The best split leads by this much squared error.
CLEAR_LEAD = 1.0


def sample(draw: qg.Draw) -> tuple[Ints, Ints]:
    """Three levels, so that two stumps have work to do. The mean is whole."""
    x = np.sort(draw.rng.choice(np.arange(1, 10), COUNT, replace=False))
    levels = draw.rng.choice(np.arange(3, 17), 3, replace=False)
    lengths = draw.pick([(2, 2, 2), (1, 2, 3), (3, 2, 1), (2, 1, 3), (3, 1, 2)])
    y = levels.repeat(lengths) + draw.rng.integers(-2, 3, COUNT)
    y[draw.rng.choice(COUNT, -y.sum() % COUNT, replace=False)] += 1
    return x, y


def by_exact_stumps(shown: qg.Shown) -> qg.Computed:
    rows = _boosted_steps.read(shown.panel) if shown["ask"] == "picture" else [row[1:] for row in shown["rows"]]
    xs, ys, *later = (list(map(rounding.exact, row)) for row in rows)
    before = later[0] if later else [Fraction(sum(ys), len(ys))] * len(ys)
    residuals = [y - old for y, old in zip(ys, before, strict=True)]
    errors = trees.squared_errors(map(float, xs), map(float, residuals))
    best, rival, *_ = sorted(errors, key=errors.__getitem__)
    lead = qg.Margin("lead in squared error", float(errors[rival] - errors[best]), CLEAR_LEAD)
    threshold = best if shown["ask"] == "second" else shown["threshold"]
    query = shown["query"]
    in_leaf = [each for x, each in zip(xs, residuals, strict=True) if (x < threshold) == (query < threshold)]
    value = before[xs.index(query)] + rounding.exact(shown["rate"]) * sum(in_leaf) / len(in_leaf)
    return qg.Computed(float(value), lead)


def search(x: Ints, residuals: Floats, threshold: float) -> Any:
    counts = range(1, COUNT)
    errors = [sum(len(side) * side.var() for side in np.split(residuals, [count])) for count in counts]
    rows = [
        [TEXT.heading.threshold, *(x[:-1] + x[1:]) / 2],
        [TEXT.heading.error, *(f"{error:.1f}" for error in errors)],
    ]
    return TEXT.search(threshold=threshold, errors=rows)


def ask_prediction(draw: qg.Draw, x: Ints, y: Ints, rate: float, form: str) -> tuple[qg.Ask, Floats]:
    """The part, and the predictions from which its round starts."""
    number = 1 if form == "first" else 2
    model = _boosted_steps.fitted(x, y, number, rate)
    stages: list[Floats] = [np.full(len(y), y.mean()), *model.staged_predict(x[:, None])]
    before = stages[-2].round(1)
    after = stages[-1]
    qg.require(np.allclose(before, stages[-2], atol=1e-9, rtol=0), "the predictions are too long to print")
    thresholds = [float(stump.tree_.threshold[0]) for stump in model.estimators_[:, 0]]
    qg.require(len(set(thresholds)) == number, "the second stump splits where the first did")
    is_left = x < thresholds[-1]
    leaf_sizes = np.where(is_left, is_left.sum(), (~is_left).sum())
    point = draw.pick(np.flatnonzero(leaf_sizes > 1))
    leaf = is_left == is_left[point]
    qg.require(round(after[point], 2) % 1, "a whole answer is easier than other papers have")

    residuals = (y - before).round(1)
    step = residuals[leaf].mean()
    old = before[point]
    query = int(x[point])
    # Only a student who has to find the split can move it.
    refitted = trees.regressor(x, y, max_depth=1).predict([[query]])[0] if form == "second" else y[leaf].mean()
    slips = {
        TEXT.slip.rate: old + step,
        TEXT.slip.targets: old + rate * refitted,
        TEXT.slip.own: old + rate * residuals[point],
        TEXT.slip.sign: old - rate * step,
        TEXT.slip.average: (old + step) / 2,
    }
    method = TEXT.residuals(round=number, residuals=residuals)
    prompt = TEXT.ask[form](query=query)
    if form == "second":
        method = qg.sentences(method, search(x, residuals, thresholds[-1]))
    else:
        prompt = prompt(threshold=thresholds[-1])
    if form == "first":
        slips[TEXT.slip.zero] = rate * y[leaf].mean()
        method = qg.sentences(TEXT.constant(ys=y, mean=y.mean()), method)
    working = qg.paragraphs(method, TEXT.result(round=number, query=query, before=old, in_leaf=residuals[leaf]))
    points = 3 if form == "second" else 2
    part = qg.numeric(
        prompt, after[point], tolerance=0.02, slips=slips, explain=working, points=points, check=by_exact_stumps
    )
    return part, before


def from_a_table(draw: qg.Draw, form: str) -> qg.Draft:
    x, y = sample(draw)
    rate = draw.pick(RATES if form == "first" else RATES[2:])
    part, before = ask_prediction(draw, x, y, rate, form)
    rows = [["$x$", *x.tolist()], ["$y$", *y.tolist()]]
    if form == "second":
        rows.append(["$F_1(x)$", *before.tolist()])
    return qg.Draft([part], given={"rows": rows, "rate": rate}, stem=qg.sentences(TEXT.stem, TEXT.start[form]))


def from_a_picture(draw: qg.Draw) -> qg.Draft:
    x, y = _boosted_steps.sample(draw)
    part, before = ask_prediction(draw, x, y, _boosted_steps.RATE, "picture")
    qg.require(not (before % 1).any(), "the steps lie between the lines of the grid")
    refit = partial(_boosted_steps.panel, x, y)
    slider = qg.Slider(_boosted_steps.TEXT.setting, _boosted_steps.STOPS, refit, {1: ""})
    figure = qg.Figure([refit(1)], _boosted_steps.TEXT.alt)
    stem = qg.sentences(TEXT.stem, TEXT.start.picture)
    return qg.Draft([part], figure, given={"rate": _boosted_steps.RATE}, explore=[slider], stem=stem)


@qg.question_type("ensemble.gradient-boosting", TEXT, style="calculation", difficulty="medium", minutes=5)
def gradient_boosting(draw: qg.Draw, *, ask: Literal["first", "second", "loss", "picture"]) -> qg.Draft:
    if ask == "loss":
        return _pseudo_residuals.draft(draw)
    return from_a_picture(draw) if ask == "picture" else from_a_table(draw, ask)

from fractions import Fraction
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Ints, answers, trees

from . import _staircases

TEXT = qg.Messages(
    title="A regression tree",
    stem="""A regression tree is grown greedily under the squared error on these training points. Each threshold lies
        midway between two neighbouring values of $x$. {{ rows | table }}""",
    hint="A leaf predicts one number. Which number has the least squared error on the leaf's points?",
    method="""A leaf predicts the mean of its targets. A split is rated by the squared deviations from those means, summed
        over both sides (SSE).""",
    table="{{ rows | table }}",
    heading={"threshold": "Threshold", "left": "Left mean", "right": "Right mean", "error": "SSE"},
    split={
        "ask": "Which of these thresholds is the best for the root?",
        "option": "${{ threshold }}$",
        "worse": "Its SSE is {{ error | dp(2) }}, against {{ least | dp(2) }}.",
        "jump": "The largest jump between neighbours lies here, but all points of each side count.",
    },
    error={
        "ask": "Suppose that the tree stops after that split. Compute its mean squared error on the training points.",
        "working": r"""The sides have the means {{ means[0] | dp(2) }} and {{ means[1] | dp(2) }}, and their squared deviations
            sum to {{ sums[0] }} and {{ sums[1] }}. So the mean squared error is
            $({{ sums | terms }}) / {{ count }} = {{ answer }}$.""",
        "sum": "Gives the sum of the squared errors.",
        "variances": "Adds the variances of the two sides without weighting them.",
        "medians": "Predicts the median of each side.",
        "root": "Gives the error before the split.",
    },
    predict={
        "ask": "The depth is limited to 2, so a path has at most two splits. What does the tree predict at $x = {{ query }}$?",
        "root": "At the root, the threshold {{ threshold }} has the least SSE.",
        "child": "Only the side that holds $x = {{ query }}$ matters. Among its points, {{ threshold }} is the best threshold.",
        "result": "The mean in the leaf of $x = {{ query }}$ is $({{ targets | terms }}) / {{ targets | length }} = {{ answer }}$.",
        "stump": "Stops after the root's split.",
        "nearest": "Copies the nearest training point, as a fully grown tree would.",
        "median": "Gives the median of the leaf, which belongs to the absolute error.",
        "line": "Interpolates between the neighbouring points, but a leaf predicts a constant.",
    },
)
COUNT = 7
# The number of points to the left of each threshold on offer.
OFFERED = (2, 3, 4, 5)
# The best split leads by this much SSE, which means rounded to one decimal cannot overturn.
CLEAR_LEAD = 1.5
TARGETS_TRIED = 60
LARGEST_TARGET = 15


def squared_errors(y: Ints) -> list[float]:
    """With one point on the left, with two, and so on."""
    return [count * y[:count].var() + (len(y) - count) * y[count:].var() for count in range(1, len(y))]


def places(draw: qg.Draw) -> Ints:
    """Even numbers, so that the thresholds are whole."""
    return np.sort(draw.rng.choice(2 * np.arange(1, COUNT + 4), COUNT, replace=False))


def targets(draw: qg.Draw, left: int, misleads: bool) -> Ints:
    """The best split has `left` points on its left. If it `misleads`, the largest jump lies elsewhere."""
    levels = np.where(np.arange(COUNT) < left, *draw.rng.permutation([4, 9]))
    for _ in range(TARGETS_TRIED):
        y: Ints = (levels + draw.rng.integers(-4, 5, COUNT)).clip(0, LARGEST_TARGET)
        jumps = np.abs(np.diff(y))
        if (jumps[left - 1] < jumps.max()) == misleads and np.argmin(squared_errors(y)) == left - 1:
            break
    qg.require(np.argmin(squared_errors(y)) == left - 1, "another split is the best")
    return y


def comparison(x: Ints, y: Ints) -> Any:
    counts = range(1, len(y))
    rows = [
        [TEXT.heading.threshold, *((x[count - 1] + x[count]) // 2 for count in counts)],
        [TEXT.heading.left, *(f"{y[:count].mean():.2f}" for count in counts)],
        [TEXT.heading.right, *(f"{y[count:].mean():.2f}" for count in counts)],
        [TEXT.heading.error, *(f"{error:.2f}" for error in squared_errors(y))],
    ]
    return TEXT.table(rows=rows)


def best_split(xs: list[int], ys: list[int]) -> tuple[float, Fraction, qg.Margin]:
    errors = trees.squared_errors(xs, ys)
    best, rival, *_ = sorted(errors, key=errors.__getitem__)
    return best, errors[best], qg.Margin("lead in squared error", float(errors[rival] - errors[best]), CLEAR_LEAD)


def printed(shown: qg.Shown) -> tuple[list[int], list[int]]:
    xs, ys = shown["rows"]
    return xs[1:], ys[1:]


def by_every_midpoint(shown: qg.Shown) -> qg.Computed:
    threshold, _, lead = best_split(*printed(shown))
    return qg.Computed(TEXT.split.option(threshold=int(threshold)), lead)


def by_sums_of_squares(shown: qg.Shown) -> qg.Computed:
    xs, ys = printed(shown)
    return qg.Computed(float(best_split(xs, ys)[1] / len(xs)))


def by_descending(shown: qg.Shown) -> qg.Computed:
    xs, ys = printed(shown)
    leads = []
    for _ in range(2):
        threshold, _error, lead = best_split(xs, ys)
        kept = [(x, y) for x, y in zip(xs, ys, strict=True) if (x < threshold) == (shown["query"] < threshold)]
        xs = [x for x, _ in kept]
        ys = [y for _, y in kept]
        leads.append(lead)
    return qg.Computed(sum(ys) / len(ys), *leads)


def threshold_part(x: Ints, y: Ints, threshold: float) -> qg.Ask:
    errors = squared_errors(y)
    jumps = np.abs(np.diff(y))
    options = {}
    for count in OFFERED:
        worse = TEXT.split.worse(error=errors[count - 1], least=min(errors))
        is_the_jump = (jumps >= jumps[count - 1]).sum() == 1
        option = TEXT.split.option(threshold=int(x[count - 1] + x[count]) // 2)
        options[option] = qg.sentences(worse, TEXT.split.jump if is_the_jump else "")
    key = TEXT.split.option(threshold=int(threshold))
    working = qg.paragraphs(TEXT.method, comparison(x, y))
    return qg.choice(
        TEXT.split.ask, options | {key: ""}, key, shuffle=False, explain=working, points=2, check=by_every_midpoint
    )


def first_split(draw: qg.Draw) -> tuple[Ints, Ints, list[qg.Ask]]:
    left = draw.key(OFFERED)
    x = places(draw)
    y = targets(draw, left, misleads=draw.key([True, True, True, False]))
    model = trees.regressor(x, y, max_depth=1)
    error = np.mean((model.predict(x[:, None]) - y) ** 2)
    answers.require_fraction(error)
    sides = y[:left], y[left:]
    slips = {
        TEXT.error.sum: COUNT * error,
        TEXT.error.variances: sum(side.var() for side in sides),
        TEXT.error.medians: sum(((side - np.median(side)) ** 2).sum() for side in sides) / COUNT,
        TEXT.error.root: y.var(),
    }
    sums = [len(side) * side.var() for side in sides]
    working = TEXT.error.working(means=[side.mean() for side in sides], sums=sums, count=COUNT)
    fit = qg.numeric(TEXT.error.ask, error, tolerance=0.03, slips=slips, explain=working, check=by_sums_of_squares)
    return x, y, [threshold_part(x, y, model.tree_.threshold[0]), fit]


def prediction(draw: qg.Draw) -> tuple[Ints, Ints, list[qg.Ask]]:
    x = places(draw)
    y = targets(draw, draw.pick(OFFERED), misleads=True)
    stump, model = (trees.regressor(x, y, max_depth=depth) for depth in (1, 2))
    leaves = model.apply(x[:, None])
    # Between two points of a leaf of three or more, where mean, median and interpolation differ.
    starts = [at for at in range(COUNT - 1) if leaves[at] == leaves[at + 1] and (leaves == leaves[at]).sum() >= 3]
    qg.require(starts, "no leaf has three points")
    start = draw.pick(starts)
    query = x[start] + 0.5
    value = model.predict([[query]])[0]
    answers.require_fraction(value)
    in_leaf = y[leaves == leaves[start]]
    slips = {
        TEXT.predict.stump: stump.predict([[query]])[0],
        TEXT.predict.nearest: y[start],
        TEXT.predict.median: np.median(in_leaf),
        TEXT.predict.line: np.interp(query, x, y),
    }
    root = stump.tree_.threshold[0]
    side = (x < root) == (query < root)
    child = trees.regressor(x[side], y[side], max_depth=1).tree_.threshold[0]
    working = qg.paragraphs(
        qg.sentences(TEXT.method, TEXT.predict.root(threshold=root)),
        comparison(x, y),
        TEXT.predict.child(threshold=child, query=query),
        comparison(x[side], y[side]),
        TEXT.predict.result(targets=in_leaf, query=query),
    )
    prompt = TEXT.predict.ask(query=query)
    return x, y, [qg.numeric(prompt, value, slips=slips, explain=working, points=3, check=by_descending)]


@qg.question_type("tree.regression", TEXT, style="calculation", difficulty="medium", minutes=6)
def regression(draw: qg.Draw, *, ask: Literal["split", "predict", "curve"]) -> qg.Draft:
    if ask == "curve":
        return _staircases.draft(draw)
    x, y, parts = first_split(draw) if ask == "split" else prediction(draw)
    return qg.Draft(parts, given={"rows": [["$x$", *x.tolist()], ["$y$", *y.tolist()]]})

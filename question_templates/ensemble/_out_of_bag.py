"""Out-of-bag predictions, from the printed bootstrap samples of a real ensemble."""

from itertools import combinations, product
from statistics import mean
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import quizgen as qg
from quizgen.kit import Floats, answers

TEXT = qg.Messages(
    "out_of_bag",
    stem={
        "vote": """Bagging trains {{ count }} small classification trees on {{ size }} points, and combines them by majority
            vote.""",
        "mean": "Bagging trains {{ count }} small regression trees on {{ size }} points.",
    },
    data="""The table lists the numbers of the points in each tree's bootstrap sample, and what the tree predicts for each point. Its last
        row has the true values. {{ rows | table }}""",
    heading={"tree": "Tree", "sample": "Bootstrap sample", "truth": "true $y$", "point": "$P_{{ number }}$"},
    sample="{{ points | join(', ') }}",
    method="A point's out-of-bag prediction comes from just those trees whose bootstrap sample lacks it.",
    vote={
        "ask": "Which of these points count as errors in the out-of-bag estimate?",
        "one": "Only tree {{ trees[0] }} has not seen it. That tree predicts {{ vote }}, and the label is {{ label }}.",
        "several": "Trees {{ trees | listing }} have not seen it. Their vote gives {{ vote }}, and the label is {{ label }}.",
    },
    mean={
        "ask": "What does point $P_{{ number }}$ add to the out-of-bag sum of squared errors?",
        "working": r"""Here these are trees {{ trees | listing }}. The ensemble predicts their mean, so the squared error is
            $$\left({{ y }} - \frac{ {{ values | terms }} }{ {{ values | length }} }\right)^2 = {{ answer }}.$$""",
        "all": "Averages all the trees.",
        "in_bag": "Averages the trees that were trained on the point.",
        "squared_first": "Averages the squared errors of the out-of-bag trees, and not their predictions.",
        "unsquared": "Leaves out the square.",
    },
)
TREES = 7
POINTS = 8
OFFERED = 4


def _bagged(draw: qg.Draw, ensemble: Any, member: Any, y: Any) -> tuple[Any, Floats, list[list[Any]]]:
    """Which trees have not seen which points, their predictions, and the table."""
    x = np.column_stack([draw.rng.permutation(POINTS) for _ in range(2)])
    seed = int(draw.rng.integers(2**31))
    model = ensemble(member, n_estimators=TREES, bootstrap=True, random_state=seed).fit(x, y)
    # Whole numbers keep the table narrow. The key comes from these, as printed.
    predictions = np.array([tree.predict(x) for tree in model.estimators_]).round().astype(int)
    is_out = np.array([~np.isin(np.arange(POINTS), sample) for sample in model.estimators_samples_])
    rows = [[TEXT.heading.tree, TEXT.heading.sample, *map(_name, range(POINTS))]]
    for tree, sample in enumerate(model.estimators_samples_):
        members = TEXT.sample(points=sorted((sample + 1).tolist()))
        rows.append([tree + 1, members, *predictions[tree].tolist()])
    return is_out, predictions, [*rows, ["", TEXT.heading.truth, *y.tolist()]]


def _name(point: int) -> Any:
    return TEXT.heading.point(number=point + 1)


def _unseen(shown: qg.Shown, number: int) -> tuple[list[int], int]:
    """The printed out-of-bag predictions for a point, and its true value."""
    _, *trees, truth = shown["rows"]
    return [row[number + 1] for row in trees if number not in row[1].values["points"]], truth[number + 1]


def _by_tallying(shown: qg.Shown) -> qg.Computed:
    leads = {}
    for option in shown.part.options:
        votes, label = _unseen(shown, option.values["number"])
        leads[option] = 2 * votes.count(label) - len(votes)
    no_tie = qg.Margin("votes by which a class leads", min(map(abs, leads.values())), 1)
    return qg.Computed([option for option, lead in leads.items() if lead < 0], no_tie)


def _by_averaging(shown: qg.Shown) -> qg.Computed:
    values, y = _unseen(shown, shown["number"])
    return qg.Computed(mean(y - value for value in values) ** 2)


def _draft(part: qg.Ask, form: str, rows: list[list[Any]]) -> qg.Draft:
    stem = qg.sentences(TEXT.stem[form], TEXT.data)
    return qg.Draft([part], given={"rows": rows, "count": TREES, "size": POINTS}, stem=stem)


def vote(draw: qg.Draw) -> qg.Draft:
    wrong_count = draw.per_entry([1, 2])
    y = draw.rng.permutation(np.arange(POINTS) % 2)
    is_out, predictions, rows = _bagged(draw, BaggingClassifier, DecisionTreeClassifier(max_depth=1), y)
    leads = np.where(predictions == y, 1, -1)
    out_of_bag = (leads * is_out).sum(axis=0)
    dissent = (leads < 0).sum(axis=0)
    candidates = product(
        combinations(np.flatnonzero(out_of_bag < 0).tolist(), wrong_count),
        combinations(np.flatnonzero(out_of_bag > 0).tolist(), OFFERED - wrong_count),
    )
    # Neither the vote of all trees nor a ranking by wrong votes may give the key.
    telling = [
        (wrong, right)
        for wrong, right in candidates
        if dissent.take(wrong).min() <= min(TREES // 2, dissent.take(right).max())
    ]
    qg.require(telling, "the trees that have seen a point do not mislead")
    wrong, right = draw.pick(telling)

    options = {}
    for point in sorted([*wrong, *right]):
        trees = (np.flatnonzero(is_out[:, point]) + 1).tolist()
        reason = TEXT.vote.one if len(trees) == 1 else TEXT.vote.several
        predicted = 1 - y[point] if point in wrong else y[point]
        options[_name(point)] = reason(trees=trees, vote=predicted, label=y[point])
    key = map(_name, wrong)
    part = qg.multiple(TEXT.vote.ask, options, key, shuffle=False, explain=TEXT.method, points=2, check=_by_tallying)
    return _draft(part, "vote", rows)


def squared_error(draw: qg.Draw) -> qg.Draft:
    voters = draw.per_entry([2, 3])
    y = draw.rng.choice(np.arange(1, 20), POINTS, replace=False)
    is_out, predictions, rows = _bagged(draw, BaggingRegressor, DecisionTreeRegressor(max_depth=1), y)
    # With the right number of voters, and a mean that is not whole.
    sums = (predictions * is_out).sum(axis=0)
    fitting = np.flatnonzero((is_out.sum(axis=0) == voters) & (sums % voters > 0))
    qg.require(len(fitting), "no point has the right number of voters")
    point = int(draw.pick(fitting))
    column = predictions[:, point]
    out = is_out[:, point]
    miss = y[point] - column[out].mean()
    answers.require_fraction(miss**2)
    slips = {
        TEXT.mean.all: (y[point] - column.mean()) ** 2,
        TEXT.mean.in_bag: (y[point] - column[~out].mean()) ** 2,
        TEXT.mean.squared_first: ((y[point] - column[out]) ** 2).mean(),
        TEXT.mean.unsquared: abs(miss),
    }
    trees = (np.flatnonzero(out) + 1).tolist()
    working = TEXT.mean.working(trees=trees, values=column[out], y=y[point])
    part = qg.numeric(
        TEXT.mean.ask(number=point + 1),
        miss**2,
        # Admits a mean that was rounded to two decimals.
        tolerance=0.15,
        slips=slips,
        explain=qg.sentences(TEXT.method, working),
        points=2,
        check=_by_averaging,
    )
    return _draft(part, "mean", rows)

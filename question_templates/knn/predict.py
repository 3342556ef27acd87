from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import nearest_neighbours as knn
from question_templates.knn import _on_the_grid as grid
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = f"""
A $K$-nearest-neighbour classifier is trained on two classes, the circles and the triangles. It uses
{grid.DISTANCE}. The stars P and Q are new points.
All points lie on grid crossings, and no tie affects an answer.
"""
SOLUTION = """
Rank the training points by their distance from the query; only the first $K$ have a say. In the figure, the outlines
enclose the voters for each $K$.
"""
VOTES = """
With $K = 1$, 3 and 5, the triangles get {{ triangles | listing }} of the votes. The neighbours of P are:
{{ tables[0] | table }}
"""
SHARE = """
With $K = {{ k }}$, what probability does the classifier estimate for Q being a **{{ wanted }}**?
"""
WEIGHTED = """
Now each of the $K = {{ k }}$ nearest neighbours votes with the weight $1/d{{ "^2" if metric == "euclidean" else "" }}$.
What share of the total weight at Q goes to the class **{{ wanted }}**?
"""
SHARE_WORKING = """
The class {{ wanted }} has {{ votes }} of the {{ k }} nearest neighbours of Q:
{{ tables[1] | table }}
"""
WEIGHTED_WORKING = r"""
The share is $({{ own }}) \,/\, ({{ every }}) = {{ share | dp }}$, from the neighbours of Q:
{{ tables[1] | table }}
"""
KS = (1, 3, 5)
VERDICTS = [verdicts for verdicts in product((0, 1), repeat=len(KS)) if len(set(verdicts)) > 1]
INNER = datasets.crossings((2, 6)).astype(float)


def place_queries(draw: qg.Draw, points: Floats, k: int, metric: grid.Metric) -> Floats:
    free = INNER[geometry.nearest_distances(INNER, points) > 0]
    for_p, for_q = (free[knn.gaps_after(free, points, ranks, metric) > grid.CLEAR_GAP] for ranks in (KS, [k]))
    pairs = [(p, q) for p in for_p for q in for_q if np.abs(p - q).sum() >= 4]
    qg.require(pairs, "no two queries without a tie")
    return np.array(draw.pick(pairs))


def outline(query: Floats, ranked: Floats, k: int, metric: grid.Metric) -> Floats:
    """The circle or diamond that passes between the last voter and the next point."""
    corners = np.array([geometry.direction(angle) for angle in range(0, 361, 10 if metric == "euclidean" else 90)])
    return np.asarray(query + ranked[k - 1 : k + 1].mean() * corners).round(2)


def weighted_share(distances: Floats, agree: Floats, share: float, power: int) -> qg.Ask:
    slips = {
        "Counts the votes without their weights.": agree.mean(),
        "Gives the other class's share.": 1 - share,
        "Weights by the distance, so that far points count most.": np.average(agree, weights=distances**power),
    }
    return qg.numeric(WEIGHTED, share, slips=slips, tolerance=0.02, explain=WEIGHTED_WORKING)


def plain_share(votes: int, k: int, counts: range) -> qg.Ask:
    miscounted = f"The class has {votes} of the {k} nearest neighbours, not {{}}."
    options = {
        f"${n}/{k}$": ""
        if n == votes
        else "That is the other class's share."
        if n == k - votes
        else miscounted.format(n)
        for n in counts
    }
    return qg.choice(SHARE, options, f"${votes}/{k}$", shuffle=False, explain=SHARE_WORKING)


@qg.question_type(
    "knn.predict",
    title="k-NN predictions by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="List the training points around each star from the nearest outwards, and stop after $K$ of them.",
    style="calculation",
    difficulty="easy",
    minutes=4,
)
def predict(
    draw: qg.Draw, *, ask: Literal["probability", "weighted"], metric: grid.Metric, points: Literal[10, 12, 14] = 12
) -> qg.Draft:
    verdicts, wanted = draw.key(VERDICTS), draw.key([0, 1])
    k = draw.key([5, 7]) if ask == "probability" else 3
    counts = range(max(1, k // 2 - 1), min(k, k // 2 + 3))
    votes, power = draw.key(counts), int(knn.POWERS[metric])
    xy = datasets.lattice(draw.rng, points, grid.LIMITS, grid.LIMITS)
    queries = place_queries(draw, xy, k, metric)
    distances = knn.distances(queries, xy, metric)
    order, ranked = np.argsort(distances, axis=1, kind="stable"), np.sort(distances, axis=1)
    near_p, near_q = order[0, : KS[-1]], order[1, :k]
    fitting = (
        labels
        for labels in knn.likely_labellings(draw.rng, xy)
        if (labels[near_q] == wanted).sum() == votes and tuple(labels[near_p[:n]].mean() > 0.5 for n in KS) == verdicts
    )
    labels = next(fitting, np.array([], dtype=int))
    qg.require(len(labels), "no labels give these votes")

    key = {f"$K = {n}$": grid.CLASSES[knn.classifier(xy, labels, n, metric).predict(queries[:1])[0]] for n in KS}
    weights = "uniform" if ask == "probability" else lambda d: d**-power
    share = knn.classifier(xy, labels, k, metric, weights).predict_proba(queries[1:])[0, wanted]
    agree, fractions = labels[near_q] == wanted, np.array([rf"\frac{{1}}{{{d**power:.0f}}}" for d in ranked[1, :k]])
    parts = [
        qg.matching(
            "Which class does the vote give to P for each $K$? A class may come up more than once.", key, explain=VOTES
        ),
        plain_share(round(share * k), k, counts)
        if ask == "probability"
        else weighted_share(ranked[1, :k], agree, share, power),
    ]

    marks: list[qg.Mark] = [
        *_drawing.classes(xy, labels),
        qg.Points(queries, "query", names="PQ", legend="new point"),
        qg.Lines([outline(queries[0], ranked[0], n, metric) for n in KS], "accent", legend="around P", reveal=True),
        qg.Lines([outline(queries[1], ranked[1], k, metric)], "dashed", legend="around Q", reveal=True),
    ]
    tables = [
        [
            ["Point", *(f"({x:.0f}, {y:.0f})" for x, y in xy[near])],
            ["$d$", *(grid.printed(d, metric) for d in row[near])],
            ["Class", *(grid.CLASSES[label] for label in labels[near])],
        ]
        for near, row in zip((near_p, near_q), distances, strict=True)
    ]
    work = {"tables": tables, "triangles": [labels[near_p[:n]].sum() for n in KS], "votes": votes, "share": share}
    return qg.Draft(
        parts,
        qg.Figure([qg.Panel(qg.View.squared(grid.LIMITS, grid.LIMITS), marks)], "Two classes on squared paper."),
        given={"k": k, "wanted": grid.CLASSES[wanted]},
        work=work | {"own": " + ".join(fractions[agree]), "every": " + ".join(fractions)},
    )


@predict.verifier
def by_counting(shown: qg.Shown) -> list[qg.Computed]:
    metric, k, stars = shown["metric"], shown["k"], shown.panel.find(qg.Points, "query")[0]
    near_p, near_q = (grid.neighbours(shown.panel, stars.xy[stars.names.index(name)], metric) for name in "PQ")
    ks = {item: int(shown.numbers(item)[0]) for item in shown.parts[0].items}
    verdicts = {item: grid.CLASSES[grid.majority(near_p, n)] for item, n in ks.items()}
    weights = {voter: 1 / voter.distance ** (2 if metric == "euclidean" else 1) for voter in near_q[:k]}
    own = [weights[voter] for voter in near_q[:k] if grid.CLASSES[voter.group] == shown["wanted"]]
    share = sum(own) / sum(map(weights.__getitem__, near_q[:k])) if shown["ask"] == "weighted" else f"${len(own)}/{k}$"
    return [
        qg.Computed(verdicts, grid.no_tie(*((near_p, n) for n in ks.values()))),
        qg.Computed(share, grid.no_tie((near_q, k))),
    ]

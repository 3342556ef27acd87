from math import dist, exp
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._centres import named_centres, written
from question_templates._conventions import SOFT_RESPONSIBILITY, Distance
from quizgen.ml import datasets, soft_kmeans

STEM = rf"""
Soft k-means with $K = 3$ and $\beta = {{{{ beta }}}}$ uses the responsibilities {SOFT_RESPONSIBILITY}. Each point's
responsibilities add up to 1. The centres are now {{{{ centres | listing }}}}. The table holds all the data, and the
responsibilities of centre {{{{ moved }}}}.
{{{{ table | table }}}}
"""
SHARE = r"""
Find $r_{ {{ point }},{{ asked }} }$, the responsibility of centre {{ asked }} for $\mathbf{x}_{{ point }}$.
Keep at least three decimals in each $\exp(-\beta\, d_{ik})$.
"""
SHARE_WORKING = r"""
Weigh all three centres for $\mathbf{x}_{{ point }}$, and divide by the sum of the weights.
{{ weighing | table }}
$r_{ {{ point }},{{ asked }} } = {{ weights[asked - 1] | dp(3) }} / ({{ weights | terms(3) }}) = {{ share | dp }}$.
"""
UPDATE = r"""
The update moves each centre to the responsibility-weighted mean of the data. From the table, find the new
{% if dimensions == 2 %}{{ coordinate }} coordinate of {% endif %}$\boldsymbol{\mu}_{{ moved }}$.
"""
UPDATE_WORKING = r"""
Every point pulls on the centre in proportion to its responsibility:
$$\frac{ {% for r, x in pulls %}{{ r | dp }} \cdot {{ x }}{{ " + " if not loop.last }}{% endfor %} }
{ {{ column | terms(2) }} } = {{ position | dp }}.$$
"""
BETAS: dict[int, dict[Distance, tuple[float, ...]]] = {
    1: {"squared": (0.1, 0.2, 0.25), "halved": (0.2, 0.4, 0.5), "plain": (0.4, 0.5, 0.8)},
    2: {"squared": (0.1, 0.2, 0.3), "halved": (0.2, 0.4, 0.6), "plain": (0.4, 0.5, 0.8)},
}
OTHER_DISTANCE: dict[Distance, str] = {
    "squared": "Uses the squared distance.",
    "halved": "Uses half the squared distance.",
    "plain": "Uses the distance without squaring it.",
}
COORDINATES = ("first", "second")
COUNT = 4


@qg.question_type(
    "soft-kmeans.responsibility",
    title="One step of soft k-means by hand",
    stem=STEM,
    hint="Responsibilities are normalised over the centres. A new centre is normalised over the points.",
    style="calculation",
    minutes=5,
    text_only=True,
)
def responsibility(draw: qg.Draw, *, dimensions: Literal[1, 2], distance: Distance = "squared") -> qg.Draft:
    # With three centres, the printed responsibilities of one do not give away those of another.
    asked, moved, _ = draw.shuffled(range(3))
    beta, axis = draw.key(BETAS[dimensions][distance]), draw.key(range(dimensions))
    spots = datasets.lattice(draw.rng, COUNT + 3, *([(0, 9), (0, 0)] if dimensions == 1 else [(0, 5), (0, 5)]))
    points, centres = np.array(sorted(spots[:COUNT, :dimensions].tolist())), spots[COUNT:, :dimensions]
    r = soft_kmeans.responsibilities(points, centres, beta, distance)
    d = soft_kmeans.distances(points, centres, distance)
    weights = np.exp(-beta * d)
    rivals = {
        why: soft_kmeans.responsibilities(points, centres, beta, other)[:, asked]
        for other, why in OTHER_DISTANCE.items()
        if other != distance
    } | {
        "Does not divide by the sum of the weights.": weights[:, asked],
        "Drops the minus sign in the exponent.": (1 / weights[:, asked]) / (1 / weights).sum(axis=1),
    }
    telling = (np.abs(np.array(list(rivals.values())) - r[:, asked]) > 0.03).all(axis=0)
    telling &= np.abs(r[:, moved] - r[:, asked]) > 0.03  # or the table would print the answer
    usable = np.flatnonzero(telling & (np.abs(r[:, asked] - 0.5) < 0.42) & (weights.sum(axis=1) > 0.3))
    qg.require(len(usable), "no point tells the right formula from the slips")
    point = int(draw.pick(usable))

    column, values = np.round(r[:, moved], 2), points[:, axis]
    qg.require(column.sum() > 0.7 and column.min() > 0, "the centre has too little responsibility")
    position = np.average(values, weights=column)
    unrounded = soft_kmeans.step(points, centres, beta, distance)[moved, axis]
    qg.require(abs(position - unrounded) < 0.015, "rounding the table moves the centre")
    slips = {
        "Takes the plain mean of the data.": values.mean(),
        "Divides by the number of points.": column @ values / COUNT,
        "Does not divide by the sum of the responsibilities.": column @ values,
    }
    share_slips = {why: shares[point] for why, shares in rivals.items()}
    return qg.Draft(
        [
            qg.numeric(SHARE, r[point, asked], slips=share_slips, explain=SHARE_WORKING),
            qg.numeric(UPDATE, position, tolerance=0.02, slips=slips, explain=UPDATE_WORKING),
        ],
        given={"beta": beta, "point": point + 1, "asked": asked + 1, "moved": moved + 1}
        | {"coordinate": COORDINATES[axis], "centres": named_centres(centres)}
        | {
            "table": [
                ["$i$", *range(1, COUNT + 1)],
                [r"$\mathbf{x}_i$", *(f"${written(x)}$" for x in points)],
                [f"$r_{{i{moved + 1}}}$", *(f"{share:.2f}" for share in column)],
            ]
        },
        work={"weights": weights[point], "share": r[point, asked], "column": column, "position": position}
        | {"pulls": list(zip(column, values, strict=True))}
        | {"weighing": [["Centre", 1, 2, 3], ["$d$", *d[point]], [r"$\exp(-\beta d)$", *weights[point]]]},
    )


@responsibility.verifier
def by_hand(shown: qg.Shown) -> list[qg.Computed]:
    points, column = [shown.numbers(cell) for cell in shown["table"][1][1:]], list(map(float, shown["table"][2][1:]))
    factor, power = {"squared": (1, 2), "halved": (0.5, 2), "plain": (1, 1)}[shown["distance"]]
    gaps = [dist(points[shown["point"] - 1], shown.numbers(centre)) for centre in shown["centres"]]
    weights = [exp(-shown["beta"] * factor * gap**power) for gap in gaps]
    pull = sum(r * x[COORDINATES.index(shown["coordinate"])] for r, x in zip(column, points, strict=True))
    return [qg.Computed(weights[shown["asked"] - 1] / sum(weights)), qg.Computed(pull / sum(column))]

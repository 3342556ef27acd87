from fractions import Fraction
from itertools import pairwise
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._centres import named_centres, written
from question_templates._ml import kmeans
from question_templates.kmeans import _by_hand
from quizgen.kit import datasets
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
{% if ask == "iteration" %}The points shown lie on grid crossings. Carry out **one iteration** of k-means with $K = 3$
{% else %}Run k-means with $K = 3$ on the one-dimensional data below **until nothing changes**,
{% endif %}from the centres {{ starts | listing }}. An iteration assigns each point to the nearest centre by Euclidean
distance, and then moves each centre to the mean of its points. The RSS is the sum of the squared distances from the
points to their centres.
{% if ask == "convergence" %}{{ table | table }}{% endif %}
"""
SOLUTION = r"""
{% if ask == "iteration" %}The dashed lines run halfway between the starting centres. For a point close to one, compare
the squared distances.{% else %}In one dimension, the border between two clusters is the midpoint of their centres. The
third assignment repeats the second, so the centres stay where they are.{% endif %}
{{ steps | table }}
"""
CENTRE = r"$({{ coordinates | terms }}) / {{ coordinates | length }} = {{ position | dp }}$."
SCATTER = r"The squared distances to its new centre add up to ${{ squares | terms(3) }} = {{ squares.sum() | dp }}$."
LIMITS = (0, 8)
LATTICE = datasets.crossings(LIMITS).astype(float)
# The cluster whose RSS is asked comes last. With four or five points, its mean is a short decimal.
SIZES = {10: [(3, 3, 4), (2, 4, 4), (2, 3, 5)], 12: [(4, 4, 4), (3, 4, 5), (4, 3, 5)]}
SYMBOLS = [rf"$\boldsymbol{{\mu}}_{k}$" for k in (1, 2, 3)]
CLEARANCE = {"iteration": 0.2, "convergence": 0.04}


def on_grid(draw: qg.Draw, owners: list[int]) -> tuple[Floats, Floats]:
    """Starting centres, and one point for each of `owners` that is clearly nearest to that centre."""
    start = np.round(4 + datasets.polygon(draw.rng, 3, 4.5, 1.0))
    taken, nearest = start, kmeans.assign(LATTICE, start)
    clear = kmeans.clearances(LATTICE, start) > CLEARANCE["iteration"]
    for owner in owners:
        spots = LATTICE[clear & (nearest == owner) & (geometry.nearest_distances(LATTICE, taken) > 1)]
        qg.require(len(spots), "no room for a point")
        taken = np.vstack([taken, draw.pick(spots)])
    return taken[3:], start


def on_line(draw: qg.Draw, count: int, roles: list[int]) -> tuple[Floats, Floats]:
    """Points and starts that settle after two updates, of which the second changes the first two of `roles`."""
    usable = False
    for _ in range(400):
        points, start = (np.sort(draw.rng.choice(100, size, replace=False))[:, None] / 10 for size in (count, 3))
        path = kmeans.trace(points, start)
        if len(path) == 3 and (path[1] != path[2])[roles[:2]].all():
            clear = min(kmeans.clearances(points, centres).min() for centres in path) > CLEARANCE["convergence"]
            if usable := clear and all(np.bincount(kmeans.assign(points, path[1]))[roles] >= (2, 2, 3)):
                break
    qg.require(usable, "no run of the right length")
    return points, start


def steps_table(points: Floats, names: list[str], path: list[Floats]) -> list[list[str]]:
    rows = [["Iteration", "Cluster 1", "Cluster 2", "Cluster 3"]]
    for number, (old, new) in enumerate(pairwise(path), start=1):
        members = [", ".join(sorted(np.array(names)[kmeans.assign(points, old) == k])) for k in range(3)]
        rows += [[f"{number}: assign", *members], [f"{number}: move to", *(f"${written(c)}$" for c in new)]]
    return rows


@qg.question_type(
    "kmeans.step",
    title="k-means by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="Assign every point before you move any centre. The old centre is not one of the points.",
    style="calculation",
    difficulty="easy",
    minutes=5,
)
def step(draw: qg.Draw, *, ask: Literal["iteration", "convergence"], points: Literal[10, 12] = 10) -> qg.Draft:
    # Each part is about another cluster, so that a slip in one leaves the others standing.
    listed, moved, scored = roles = draw.shuffled(range(3))
    once, names = ask == "iteration", list(ascii_uppercase[:points])
    if once:
        names, axis = draw.shuffled(names), draw.key([0, 1])
        data, start = on_grid(draw, np.repeat(roles, draw.key(SIZES[points])).tolist())
    else:
        (data, start), axis = on_line(draw, points, roles), 0
    path = [start, *(kmeans.fit_from(data, start, n).cluster_centers_ for n in ([1] if once else [1, 300]))]
    labels, centres = kmeans.assign(data, path[-2]), path[-1]
    coordinates, squares = data[labels == moved, axis], ((data[labels == scored] - centres[scored]) ** 2).sum(axis=1)

    options = {n: "" if k == listed else f"It goes to cluster {k + 1}." for n, k in zip(names, labels, strict=True)}
    centre_slips = {
        "Counts the old centre as a point." if once else "Stops after one iteration.": (
            np.mean([*coordinates, start[moved, axis]]) if once else path[1][moved, 0]
        ),
        "Leaves the centre where it started.": start[moved, axis],
    }
    rss_slips = (
        {"Counts only the differences in $x_1$.": data[labels == scored, 0].var() * len(squares)} if once else {}
    )
    rss_slips |= {
        "Adds the distances without squaring them.": np.sqrt(squares).sum(),
        "Averages the squared distances.": squares.mean(),
        "Measures from the starting centre.": kmeans.rss(data[labels == scored], start[scored]),
    }
    prompts = [
        "Which points are assigned to cluster {{ listed }}?",
        r"What is the $x_{{ axis }}$-coordinate of $\boldsymbol{\mu}_{{ moved }}$ after the move?",
        "How much do the points assigned to cluster {{ scored }} add to the RSS, measured from their **moved** centre?",
    ]
    if not once:
        prompts = [
            "Which points end in cluster {{ listed }}?",
            r"Where does $\boldsymbol{\mu}_{{ moved }}$ end?",
            "How much does cluster {{ scored }} add to the final RSS?",
        ]
    parts = [
        qg.multiple(prompts[0], options, [name for name, why in options.items() if not why]),
        qg.numeric(prompts[1], centres[moved, axis], slips=centre_slips, tolerance=0.02, explain=CENTRE),
        qg.numeric(prompts[2], squares.sum(), slips=rss_slips, tolerance=0.05, explain=SCATTER),
    ]
    marks: list[qg.Mark] = []
    if once:
        marks += [
            qg.Points(data, names=names, legend="data"),
            qg.Points(start, "start", group=2, names=SYMBOLS, legend="starting centre"),
            qg.Lines(kmeans.borders(start), "dashed", reveal=True),
            qg.Points(centres, "centre", legend="moved centre", reveal=True),
        ]
    panel = qg.Panel(qg.View.squared(LIMITS, LIMITS), marks)
    return qg.Draft(
        parts,
        qg.Figure([panel], "Named points and three starting centres on squared paper.") if once else None,
        given={"listed": listed + 1, "moved": moved + 1, "scored": scored + 1}
        | {"starts": named_centres(start)}
        | ({"axis": axis + 1} if once else {"table": [["Point", *names], ["$x$", *(f"{x:.1f}" for x in data[:, 0])]]}),
        work={"steps": steps_table(data, names, path), "coordinates": coordinates, "squares": squares}
        | {"position": centres[moved, axis]},
    )


@step.verifier
def in_exact_arithmetic(shown: qg.Shown) -> list[qg.Computed]:
    if shown["ask"] == "iteration":
        (mark,) = shown.panel.find(qg.Points, "data")
        names, rows, axis, iterations = mark.names, mark.xy.tolist(), shown["axis"] - 1, 1
    else:
        names, rows, axis, iterations = shown["table"][0][1:], [[x] for x in shown["table"][1][1:]], 0, 100
    points = [list(map(Fraction, row)) for row in rows]
    start = [list(map(Fraction, shown.numbers(text))) for text in shown["starts"]]
    clusters, centres, clearance = _by_hand.iterate(points, start, iterations)
    no_tie = qg.Margin("distance from a point to a border", clearance, CLEARANCE[shown["ask"]])
    return [
        qg.Computed([names[index] for index in clusters[shown["listed"] - 1]], no_tie),
        qg.Computed(float(centres[shown["moved"] - 1][axis])),
        qg.Computed(_by_hand.scatter([points[index] for index in clusters[shown["scored"] - 1]])),
    ]

from collections.abc import Sequence
from string import ascii_uppercase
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
A $K$-nearest-neighbour classifier tells circles from triangles by a majority vote, using {grid.DISTANCE}.
Its $M = {{{{ points }}}}$ training points lie on grid crossings, and no tie affects an answer.
"""
SOLUTION = """
In leave-one-out validation, each point is classified by the others. In measuring the training error, it stays in the
set and is its own nearest neighbour. That flatters the classifier: with $K = 1$, the training error is always zero.
The table lists each point's nearest other points, with those of the opposite class in bold.
{{ table | table }}
"""
LEFT_OUT = "Which points are misclassified in **leave-one-out** cross-validation with $K = {{ neighbours }}$?"
LEFT_OUT_WORKING = """
A point is misclassified if {{ "its nearest other point is" if neighbours == 1 else
"at least two of its three nearest other points are" }} of the opposite class. The leave-one-out error is
${{ missed | length }}/{{ points }}$.
"""
TRAINING = "What is the **training** error with $K = 3$, where each point counts as one of its own neighbours?"
TRAINING_WORKING = """
A point votes for itself, so it loses only if both of its two nearest other points are of the opposite class. That
holds for {{ (outvoted | listing) if outvoted else "no point" }}.
"""
MISTAKES = range(4)


def lay_out(draw: qg.Draw, count: int, ranks: Sequence[int], metric: grid.Metric) -> Floats:
    """Add points one by one, skipping any that would cause a tie. A point's own rank is 1."""
    xy = np.empty((0, 2))
    for spot in datasets.lattice(draw.rng, 81, grid.LIMITS, grid.LIMITS):
        more = np.vstack([xy, spot])
        roomy = not len(xy) or geometry.smallest_gap(more) > 1
        if roomy and knn.gaps_after(more, more, ranks, metric).min() > grid.CLEAR_GAP:
            xy = more
        if len(xy) == count:
            break
    qg.require(len(xy) == count, "no room for a point without a tie")
    return xy


@qg.question_type(
    "knn.leave-one-out",
    title="Training and leave-one-out error of k-NN",
    stem=STEM,
    solution=SOLUTION,
    hint="Find each point's nearest other points once. The two errors differ in whether the point itself votes.",
    style="calculation",
    minutes=6,
)
def leave_one_out(
    draw: qg.Draw, *, neighbours: Literal[1, 3], metric: grid.Metric, points: Literal[7, 8, 9] = 8
) -> qg.Draft:
    mistakes, names = draw.key(MISTAKES), np.array(draw.shuffled(ascii_uppercase[:points]))
    xy = lay_out(draw, points, (neighbours + 1, 3), metric)
    distances = knn.distances(xy, xy, metric)
    others = np.argsort(distances, axis=1, kind="stable")[:, 1 : 1 + max(neighbours, 2)]
    labellings = knn.likely_labellings(draw.rng, xy)
    opposed = labellings[:, others] != labellings[..., None]
    lost_with, lost_without = opposed[..., :2].all(axis=2), opposed[..., :neighbours].mean(axis=2) > 0.5
    # The two errors must differ, or confusing them would cost nothing.
    telling = (mistakes < lost_without.sum(axis=1)) & (lost_without.sum(axis=1) <= points // 2 + 1)
    fitting = labellings[telling & (lost_with.sum(axis=1) == mistakes)]
    qg.require(len(fitting), "no labels give this training error")
    labels = fitting[0]

    # Given no queries, scikit-learn leaves each training point out of its own vote.
    missed = knn.classifier(xy, labels, neighbours, metric).predict(None) != labels
    outvoted = knn.classifier(xy, labels, 3, metric).predict(xy) != labels
    voted = "It is classified correctly, as a {{ own }}, by the vote of {{ voters | listing }}."
    options = {
        name: "" if miss else qg.text(voted, own=grid.CLASSES[label], voters=names[near[:neighbours]])
        for name, miss, label, near in zip(names, missed, labels, others, strict=True)
    }
    reasons = {missed.sum(): "That is the leave-one-out error of the first part.", outvoted.sum(): ""}
    reasons.setdefault(0, "A point's own vote is sure to win only with $K = 1$.")
    miscounted = "The number of points outvoted by their two nearest others is {}, not {}."
    errors = {f"${n}/{points}$": reasons.get(n, miscounted.format(outvoted.sum(), n)) for n in MISTAKES}
    parts = [
        qg.multiple(LEFT_OUT, options, names[missed].tolist(), explain=LEFT_OUT_WORKING),
        qg.choice(TRAINING, errors, f"${outvoted.sum()}/{points}$", shuffle=False, explain=TRAINING_WORKING),
    ]

    def entry(point: int, other: int) -> str:
        name = names[other] if labels[other] == labels[point] else f"**{names[other]}**"
        return f"{name} ({grid.printed(distances[point, other], metric)})"

    table = [["Point", "Nearest ($d$)", "Second ($d$)", "Third ($d$)"][: 1 + others.shape[1]]]
    table += [[names[point], *(entry(point, other) for other in others[point])] for point in np.argsort(names)]
    marks = [
        *_drawing.classes(xy, labels, names=names.tolist()),
        qg.Points(xy[missed], "ring", legend="misclassified when left out", reveal=True),
    ]
    return qg.Draft(
        parts,
        qg.Figure([qg.Panel(qg.View.squared(grid.LIMITS, grid.LIMITS), marks)], "Named points on squared paper."),
        work={"table": table, "missed": names[missed], "outvoted": sorted(names[outvoted])},
    )


@leave_one_out.verifier
def point_by_point(shown: qg.Shown) -> list[qg.Computed]:
    k = shown["neighbours"]
    rankings = [grid.neighbours(shown.panel, point, shown["metric"]) for point in shown.panel.points().tolist()]
    missed = [own.name for own, *others in rankings if grid.majority(others, k) != own.group]
    outvoted = sum(grid.majority(ranked, 3) != ranked[0].group for ranked in rankings)
    return [
        qg.Computed(missed, grid.no_tie(*((ranked[1:], k) for ranked in rankings))),
        qg.Computed(f"${outvoted}/{len(rankings)}$", grid.no_tie(*((ranked, 3) for ranked in rankings))),
    ]

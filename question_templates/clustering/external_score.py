from fractions import Fraction
from itertools import combinations
from math import dist
from typing import Literal

import numpy as np
from sklearn.metrics import f1_score, precision_score, rand_score, recall_score
from sklearn.metrics.cluster import contingency_matrix

import quizgen as qg
from question_templates.clustering._external_scores import CLASSES, CLUSTERS, PROMPTS, WORKINGS
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Ints

STEM = """
A dataset was divided into three clusters. The true class is known for {{ labelled }} of its points, and only these
count in any score. {% if data == "figure" %}Each outline encloses one cluster.
{% else %}The table says how many of them lie in each cluster.
{{ table | table }}{% endif %}
"""
SOLUTION = """{% if data == "figure" %}Count the labelled points first.\n{{ counts | table }}{% endif %}"""
SHARE = """
Of the {{ whole }} {{ "labelled points in the cluster" if measure == "precision" else "points of the class" }},
{{ both }} {{ "is" if both == 1 else "are" }} {{ "of the class" if measure == "precision" else "in the cluster" }}:
${{ both }}/{{ whole }} = {{ (both / whole) | dp }}$.
"""
PER_CLUSTER, RADIUS = 8, 1.3
TOLERANCE = 0.006  # admits terms that were rounded to two decimals


def clustering_f1(classes: Ints, clusters: Ints) -> float:
    best = [max(f1_score(classes == c, clusters == k) for k in np.unique(clusters)) for c in np.unique(classes)]
    return float(np.average(best, weights=np.bincount(classes)))


def purity(classes: Ints, clusters: Ints) -> float:
    return float(contingency_matrix(classes, clusters).max(axis=0).sum() / len(classes))


def telling_counts(draw: qg.Draw, ask: str, most: int) -> Ints:
    """A table, indexed [class, cluster], on which no slip comes near the right score."""
    kinds = 2 if ask == "f1" else draw.key([2, 3])
    shares = 0.5 * np.eye(kinds)[draw.rng.permutation(np.arange(3) % kinds)] + 0.5 / kinds
    for counts in draw.rng.multinomial(draw.rng.integers(most // 2, most + 1, (50, 3)), shares).transpose(0, 2, 1):
        score, slips, *_ = WORKINGS[ask](counts)
        # Totals that divide by three would make 2/3 a good guess.
        varied = counts.sum(axis=1).min() >= 3 and counts.sum() % 3 > 0
        if telling := varied and all(abs(s - score) > 3 * TOLERANCE for s in slips.values()):
            break
    qg.require(telling, "a slip gives the right answer")
    return np.asarray(counts)


def drawn(draw: qg.Draw, classes: Ints, clusters: Ints) -> qg.Figure:
    middles = np.array([(-1.45, 0), (1.45, 0), (0, -2.5)]) * (1, draw.pick([1, -1]))
    patterns = [np.vstack([datasets.polygon(draw.rng, PER_CLUSTER - 1, 0.68, 0.12), (0, 0)]) for _ in middles]
    spots = [middle + draw.rng.permutation(pattern) for middle, pattern in zip(middles, patterns, strict=True)]
    labelled = np.vstack([spots[k][: sum(clusters == k)] for k in range(3)])
    unlabelled = np.vstack([spots[k][sum(clusters == k) :] for k in range(3)])
    names = middles + np.outer(np.sign(middles[:, 1] - middles[:, 1].mean()), (0, RADIUS + 0.25))
    marks: list[qg.Mark] = [
        *_drawing.classes(labelled, classes[np.argsort(clusters, kind="stable")], CLASSES),
        qg.Points(unlabelled, "noise", legend="unlabelled"),
        *(qg.Ellipse(middle, np.eye(2), "thin", sigmas=RADIUS) for middle in middles),
        *(map(qg.Label, names, CLUSTERS)),
    ]
    view = qg.View.around([*names, *(middles + RADIUS), *(middles - RADIUS)], (62, 62), pad=0.04, axes="none")
    return qg.Figure([qg.Panel(view, marks)], "Three outlined clusters, in which some points carry a class.")


@qg.question_type(
    "clustering.external-score",
    title="Scoring a clustering against known classes",
    stem=STEM,
    solution=SOLUTION,
    hint="Work from a table of classes against clusters, with its row and column totals.",
    style="calculation",
    minutes=5,
)
def external_score(
    draw: qg.Draw, *, ask: Literal["f1", "purity", "rand"], data: Literal["figure", "table"]
) -> qg.Draft:
    measure, counts = draw.key(["precision", "recall"]), telling_counts(draw, ask, 7 if data == "figure" else 13)
    classes, clusters = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), 3)
    score = {"f1": clustering_f1, "purity": purity, "rand": rand_score}[ask](classes, clusters)
    _, slips, working, work = WORKINGS[ask](counts)
    overall = qg.numeric(PROMPTS[ask], score, decimals=3, tolerance=TOLERANCE, slips=slips, explain=working, points=2)

    c, k = draw.pick(np.argwhere(counts > 0))
    shares = {
        "precision": precision_score(classes == c, clusters == k),
        "recall": recall_score(classes == c, clusters == k),
    }
    share_slips = {f"Gives the {name}.": value for name, value in shares.items() if name != measure}
    share_slips["Divides by the number of all labelled points."] = counts[c, k] / len(classes)
    prompt = "Take cluster {{ cluster }} as a prediction of {{ kind }}. What is its {{ measure }}?"
    table = [
        ["", *CLUSTERS],
        *([name, *row] for name, row in zip(CLASSES, counts, strict=False)),
    ]
    whole = counts[:, k].sum() if measure == "precision" else counts[c].sum()
    return qg.Draft(
        [qg.numeric(prompt, shares[measure], slips=share_slips, explain=SHARE), overall],
        drawn(draw, classes, clusters) if data == "figure" else None,
        given={"labelled": len(classes), "measure": measure, "kind": CLASSES[c], "cluster": k + 1}
        | ({"table": table} if data == "table" else {}),
        work=work | {"score": score, "counts": table, "both": counts[c, k], "whole": whole},
    )


def labelled_points(shown: qg.Shown) -> tuple[list[tuple[str, int]], list[qg.Margin]]:
    """Each labelled point's class and cluster."""
    if shown["data"] == "table":
        return [
            (name, k) for name, *row in shown["table"][1:] for k, n in enumerate(row, start=1) for _ in range(n)
        ], []
    panel, points, depths = shown.panel, [], list[float]()
    for outline in panel.find(qg.Ellipse):
        middle = outline.centre.tolist()
        name = min(panel.find(qg.Label), key=lambda label: dist(label.xy.tolist(), middle)).text
        for mark in panel.find(qg.Points, "data"):
            inside = [outline.sigmas - dist(point, middle) for point in mark.xy.tolist()]
            points += [(mark.legend, int(shown.numbers(name)[0])) for depth in inside if depth > 0]
            depths += map(abs, inside)
    return points, [qg.Margin("mm from a point to an outline", min(depths) * panel.view.scale[0], 1.5)]


def score_by_counting(ask: str, points: list[tuple[str, int]]) -> Fraction:
    classes, clusters = [c for c, _ in points], [k for _, k in points]
    if ask == "rand":
        agree = [(one[0] == other[0]) == (one[1] == other[1]) for one, other in combinations(points, 2)]
        return Fraction(sum(agree), len(agree))
    if ask == "purity":
        return Fraction(sum(max(points.count((c, k)) for c in classes) for k in set(clusters)), len(points))
    best = (
        max(Fraction(2 * points.count((c, k)), classes.count(c) + clusters.count(k)) for k in clusters) for c in classes
    )
    return sum(best, Fraction()) / len(points)


@external_score.verifier
def by_counting(shown: qg.Shown) -> list[qg.Computed]:
    points, margins = labelled_points(shown)
    kind, cluster = shown["kind"], shown["cluster"]
    whole = sum(k == cluster if shown["measure"] == "precision" else c == kind for c, k in points)
    share = points.count((kind, cluster)) / whole
    return [qg.Computed(share, *margins), qg.Computed(float(score_by_counting(shown["ask"], points)))]

from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from question_templates.clustering._methods import (
    BREAKS,
    CURVED,
    FAILS,
    GOOD,
    SEPARATE,
    SHAPES,
    best_clustering,
    can_recover,
)
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry

STEM = """
Each project needs a clustering method. Its panel shows the groups to be found, and the table lists two further needs.
{{ needs | table }}
Choose a method that meets the needs and, when well tuned, finds the groups, except for a few points where they meet.
Where several would do, choose the simplest: k-means, then soft k-means, then a GMM (with full covariances), then
DBSCAN. A method that gives degrees of membership can also put each point in its likeliest cluster. No separate step
for finding outliers may be added.
"""
SOLUTION = r"""
From the simplest model to the largest:

| Method | Finds | Must be told | Gives each point | Stores |
|:-|:-|:-|:-|:-|
| k-means | round groups | $K$ | one cluster | $K$ centres |
| soft k-means | round groups | $K$, $\beta$ | degrees | $K$ centres, $\beta$ |
| GMM | ellipses | $K$ | degrees | $K$ Gaussians, weights |
| DBSCAN | separate shapes | $\varepsilon$, minPts | one cluster or none | all core points |
"""
METHODS = ("k-means", "soft k-means", "GMM", "DBSCAN")
KNOWN, UNKNOWN = "is known in advance", "must be found in a single run"
HARD, SOFT, OUTLIERS = (
    "a cluster; degrees are not needed",
    "a degree of membership in each cluster",
    "a cluster, or the mark “outlier”",
)
CANNOT = {
    UNKNOWN: (METHODS[:3], "It must be told the number of clusters."),
    SOFT: (("k-means", "DBSCAN"), "It gives no degrees of membership."),
    OUTLIERS: (METHODS[:3], "It shares out every point among the clusters, outliers too."),
}
ROUND, LONG = ("touching discs", *SEPARATE), ("crossing ellipses", "long parallel ellipses")
POOR = 0.55


class Project(NamedTuple):
    shapes: tuple[str, ...]
    number: str
    output: str


PROJECTS = {
    "k-means": [Project(ROUND, KNOWN, HARD)],
    "soft k-means": [Project(ROUND, KNOWN, SOFT)],
    "GMM": [Project(LONG, KNOWN, HARD), Project(LONG, KNOWN, SOFT)],
    "DBSCAN": [
        Project(CURVED, KNOWN, HARD),
        Project((*SEPARATE, LONG[1]), UNKNOWN, HARD),
        Project((*SEPARATE, LONG[1]), KNOWN, OUTLIERS),
    ],
}


def pose(draw: qg.Draw, key: str, project: Project, shape: str, name: str) -> tuple[qg.Ask, qg.Panel]:
    points, truth = SHAPES[shape](draw.rng, 108)
    if project.output == OUTLIERS:
        spots = np.round(datasets.disc(draw.rng, 24, (0, 0), np.abs(points).max() + 0.5), 2)
        spots = draw.rng.permutation(spots[geometry.nearest_distances(spots, points) > 0.9])[:4]
        qg.require(len(spots) > 2, "no room for outliers")
        points, truth = np.vstack([points, spots]), np.append(truth, [-1] * len(spots))
    options: dict[str, str] = {}
    for method in METHODS:
        unmet = [why for need, (methods, why) in CANNOT.items() if need in project[1:] and method in methods]
        if method == "DBSCAN" and shape in FAILS[method]:
            unmet.append(f"{BREAKS[method].capitalize()}.")
        if unmet or key in options:
            options[method] = " ".join(unmet) or f"The job is already done by {key}, which is simpler."
            continue
        fitted = method.removeprefix("soft ")  # a stiff soft k-means draws the same borders as k-means
        score = best_clustering(fitted, points, truth)[1]
        qg.require(score >= GOOD[fitted] if method == key else score < POOR, "no clear success or failure")
        limit = "Ellipses" if method == "GMM" else "Its borders halfway between centres"
        options[method] = "" if method == key else f"{limit} cannot follow these {shape}."
    explain = f"The panel shows {shape}, which {key} finds while meeting both needs."
    part = qg.choice(f"Which method suits {name.lower()}?", options, key, explain=explain, shuffle=False)
    return part, qg.Panel(qg.View.around(points, (48, 48)), _drawing.classes(points, truth), caption=name)


@qg.question_type(
    "clustering.properties",
    title="A clustering method for stated needs",
    stem=STEM,
    solution=SOLUTION,
    hint="Strike out methods by what they must be told, by what they return, and by the shapes they can express.",
    style="concept",
    minutes=4,
)
def properties(draw: qg.Draw, *, projects: Literal[2, 3] = 3) -> qg.Draft:
    parts, panels, needs = [], [], [["Project", "The number of groups", "Each point must get"]]
    shapes: list[str] = []
    # A method may come up twice, so that one answer does not rule out another.
    for number, key in enumerate(draw.shuffled(METHODS * 2)[:projects], start=1):
        project = draw.key(PROJECTS[key])
        shapes.append(min(draw.shuffled(project.shapes), key=shapes.count))
        part, panel = pose(draw, key, project, shapes[-1], f"Project {number}")
        parts.append(part)
        panels.append(panel)
        needs.append([str(number), project.number, project.output])
    figure = qg.Figure(panels, "One scatter plot for each project, in which markers show the groups.")
    return qg.Draft(parts, figure, given={"needs": needs})


@properties.verifier
def by_elimination(shown: qg.Shown) -> list[qg.Seen]:
    findings = []
    for panel, (_, count, output) in zip(shown.figure.panels, shown["needs"][1:], strict=True):
        left = ["soft k-means", "GMM"] if output.startswith("a degree") else ["k-means", "GMM", "DBSCAN"]
        if "known" not in count or "outlier" in output:
            left = [method for method in left if method == "DBSCAN"]
        margins, answer = [], ""
        for method in left:
            able, margin = can_recover(method.removeprefix("soft "), panel)
            margins.append(margin)
            if able:
                answer = method
                break
        findings.append(qg.Seen(answer, *margins))
    return findings

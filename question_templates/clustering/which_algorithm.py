from itertools import permutations
from typing import Literal

import numpy as np
from sklearn.cluster import DBSCAN

import quizgen as qg
from question_templates.clustering._methods import (
    BREAKS,
    CURVED,
    FAILS,
    GOOD,
    METHODS,
    SEPARATE,
    SHAPES,
    best_clustering,
    can_recover,
    drawn_groups,
    strays,
)
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry

STEM = """
{% if ask == "produced" %}One dataset was clustered three times: by k-means, by a Gaussian mixture (GMM) with full
covariances, and by DBSCAN. In each panel, points with the same marker are in the same cluster.
{% else %}Each panel shows a dataset whose true groups have different markers. A clustering method sees only the
positions. Assume that it is well tuned: k-means and the Gaussian mixture (GMM, full covariances) get one cluster per
group, and DBSCAN gets a suitable $\\varepsilon$. A few mistakes where groups meet do not count as failure.
{% endif %}
"""
SOLUTION = """
k-means gives each point to the nearest mean, so its borders are straight. A GMM can fit any filled ellipses, even ones
that overlap. DBSCAN follows chains of close points: it handles any shape, but needs a gap between groups, and it alone
may leave points out.
{% for line in findings %}
- {{ line }}{% endfor %}
"""
SUITS = {"k-means": ("touching discs",), "GMM": ("crossing ellipses",), "DBSCAN": CURVED}
COPES = {
    "k-means": ("touching discs", *SEPARATE),
    "GMM": ("crossing ellipses", "long parallel ellipses", "touching discs", SEPARATE[1]),
    "DBSCAN": (*CURVED, "long parallel ellipses", SEPARATE[1]),
}
WORKS = {
    "k-means": "points are nearest to their own group's mean",
    "GMM": "each group is a filled ellipse",
    "DBSCAN": "a clear gap surrounds each group",
}
SIGNS = {
    "k-means": "every point is in the cluster whose mean is nearest",
    "GMM": "every point has a cluster, but many are nearer to another cluster's mean, which k-means never allows",
    "DBSCAN": "some points are in no cluster",
}
LEAD = 0.25


def sample_panel(draw: qg.Draw, shape: str, letter: str, methods: tuple[str, ...]) -> tuple[qg.Panel, dict[str, float]]:
    points, truth = SHAPES[shape](draw.rng, 120)
    panel = qg.Panel(qg.View.around(points), _drawing.classes(points, truth), letter)
    return panel, {method: best_clustering(method, points, truth)[1] for method in methods}


def which_suits(draw: qg.Draw, letters: dict[str, str]) -> tuple[qg.Ask, list[qg.Panel], list[str]]:
    panels, findings = [], []
    # Each dataset must defeat the methods that would otherwise allow a second pairing.
    for method, rivals in [("k-means", ()), ("GMM", ("k-means", "DBSCAN")), ("DBSCAN", ("k-means", "GMM"))]:
        shape = draw.key(SUITS[method])
        panel, scores = sample_panel(draw, shape, letters[method], (method, *rivals))
        qg.require(
            scores[method] >= max([GOOD[method], *(scores[rival] + LEAD for rival in rivals)]),
            "no clear winner",
        )
        against = (
            "".join(f" For {rival}, {BREAKS[rival]}." for rival in rivals)
            or " A GMM would do too, but it is needed elsewhere."
        )
        findings.append(f"Panel {panel.label} ({shape}) goes to {method}: {WORKS[method]}.{against}")
        panels.append(panel)
    prompt = "Give each method a different dataset, so that all three recover the true groups."
    return qg.matching(prompt, letters), panels, findings


def which_fails(draw: qg.Draw, letters: list[str], method: str) -> tuple[qg.Ask, list[qg.Panel], list[str]]:
    shapes = [draw.key(FAILS[method]), *draw.shuffled(COPES[method])[:2]]
    drawn = [sample_panel(draw, shape, letter, (method,)) for shape, letter in zip(shapes, letters, strict=True)]
    worst, *others = sorted(drawn, key=lambda pair: pair[1][method])
    qg.require(others[0][1][method] >= max(GOOD[method], worst[1][method] + LEAD), "no clear failure")
    options = {panel.label: f"{method} succeeds: {WORKS[method]}." for panel, _ in others} | {worst[0].label: ""}
    ask = qg.choice("On which dataset does **{{ method }}** fail to recover the true groups?", options, worst[0].label)
    return ask, [panel for panel, _ in drawn], [f"In panel {worst[0].label}, {BREAKS[method]}."]


def which_produced(draw: qg.Draw, letters: dict[str, str]) -> tuple[qg.Ask, list[qg.Panel], list[str]]:
    points, truth = SHAPES[draw.key(["crossing ellipses", "long parallel ellipses"])](draw.rng, 110)
    scattered = np.round(datasets.disc(draw.rng, 14, (0, 0), 3.3), 2)
    scattered = draw.rng.permutation(scattered[geometry.nearest_distances(scattered, points) > 1.0])[:4]
    truth = np.concatenate([truth, [truth[np.linalg.norm(points - p, axis=1).argmin()] for p in scattered]]).astype(int)
    points = np.vstack([points, scattered])
    view, panels = qg.View.around(points), []
    for method in METHODS:
        labels = (
            best_clustering(method, points, truth)[0]
            if method != "DBSCAN"
            else DBSCAN(0.555, min_samples=4).fit_predict(points)
        )
        qg.require(0 <= labels.max() < 4, "DBSCAN finds no cluster, or too many")
        labels = np.where(labels < 0, -1, draw.rng.permutation(labels.max() + 1)[labels])
        panels.append(qg.Panel(view, _drawing.classes(points, labels), letters[method], note=method))
    findings = [f"Panel {letters[method]} is {method}: {SIGNS[method]}." for method in METHODS]
    return qg.matching("Which panel did each method produce?", letters), panels, findings


@qg.question_type(
    "clustering.which-algorithm",
    title="k-means, GMM or DBSCAN",
    stem=STEM,
    solution=SOLUTION,
    hint="What shape of cluster can each method express, and what does each need between two clusters?",
)
def which_algorithm(draw: qg.Draw, *, ask: Literal["suits", "fails", "produced"]) -> qg.Draft:
    letters, method = draw.shuffled("ABC"), draw.key(METHODS)
    if ask == "fails":
        part, panels, findings = which_fails(draw, letters, method)
    else:
        part, panels, findings = (which_suits if ask == "suits" else which_produced)(
            draw, dict(zip(METHODS, letters, strict=True))
        )
    figure = qg.Figure(panels, "Three scatter plots in which markers show groups.", shared_axes=ask == "produced")
    return qg.Draft(
        [part],
        figure,
        given={"method": method} if ask == "fails" else {},
        work={"findings": sorted(findings)},
    )


@which_algorithm.verifier
def by_shape(shown: qg.Shown) -> qg.Seen:
    panels = shown.panels
    if shown["ask"] == "produced":
        dbscan = max(panels, key=lambda label: len(panels[label].points("noise")))
        shares = {label: strays(drawn_groups(panel)) for label, panel in panels.items() if label != dbscan}
        kmeans, gmm = sorted(shares, key=shares.__getitem__)
        left_out = qg.Margin("points in no cluster", len(panels[dbscan].points("noise")), 3)
        return qg.Seen(
            [kmeans, gmm, dbscan],
            left_out,
            qg.Margin("share of points nearer another mean", shares[gmm], 0.15),
        )
    methods = METHODS if shown["ask"] == "suits" else (shown["method"],)
    looks = {(method, label): can_recover(method, panel) for method in methods for label, panel in panels.items()}
    margins = [margin for _, margin in looks.values()]
    if shown["ask"] == "fails":
        return qg.Seen("".join(label for (_, label), (can, _) in looks.items() if not can), *margins)
    pairings = [
        order for order in permutations(panels) if all(looks[pair][0] for pair in zip(METHODS, order, strict=True))
    ]
    return qg.Seen(pairings[0] if len(pairings) == 1 else (), *margins)

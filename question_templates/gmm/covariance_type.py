from functools import partial
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import datasets, mixtures
from quizgen.kit.mixtures import KINDS
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = """
Three Gaussian mixtures with $K = {{ components }}$ components were fitted to the same data by maximum likelihood: one
with spherical, one with diagonal and one with full covariance matrices. Each ellipse shows one component at two
standard deviations. Both axes have the same scale.
"""
SOLUTION = """
A spherical covariance has one variance for all directions, so it draws circles (panel {{ panel.spherical }}).
A diagonal one has a variance per axis but no correlation, so its ellipses stretch only along the axes
(panel {{ panel.diagonal }}). Only a full covariance can tilt an ellipse (panel {{ panel.full }}).
"""
LIKELIHOOD = """
Every spherical matrix is diagonal, and every diagonal one is a special full one, so each step can only raise the best
likelihood on the training data. The mean log-likelihoods per point here are ${{ score.spherical | dp }}$ (spherical),
${{ score.diagonal | dp }}$ (diagonal) and ${{ score.full | dp }}$ (full).
"""
LOOKS = {
    "spherical": "All its contours are circles: spherical.",
    "diagonal": "Its ellipses are stretched, but only along the axes: diagonal.",
    "full": "It has a tilted ellipse: full.",
}
MATRICES = {
    "spherical": r"$\begin{pmatrix} a & 0 \\ 0 & a \end{pmatrix}$",
    "diagonal": r"$\begin{pmatrix} a & 0 \\ 0 & b \end{pmatrix}$",
    "full": r"$\begin{pmatrix} a & c \\ c & b \end{pmatrix}$",
}
RANKS = {
    MATRICES["spherical"]: "Spherical, the most constrained.",
    MATRICES["diagonal"]: "Diagonal, which lies between the other two.",
    MATRICES["full"]: "Full, the least constrained.",
}


def fit_in_turn(points: Floats, means: Floats) -> dict[str, tuple[Any, Floats]]:
    """Each model with its covariance matrices. Each starts from the one before, so none can end up worse."""
    count = len(means)
    weights: Floats = np.full(count, 1 / count)
    matrices: Floats = np.tile(np.eye(2), (count, 1, 1))
    fits = {}
    for name, kind in KINDS.items():
        model = mixtures.fit_from(points, weights, means, matrices, kind)
        weights, means, matrices = model.weights_, model.means_, mixtures.covariance_matrices(model)
        fits[name] = model, matrices
    return fits


def refitted(view: qg.View, data: qg.Points, components: int) -> qg.Panel:
    model = mixtures.fit_from_groups(np.array_split(data.xy, components), reg_covar=0.02)
    return qg.Panel(
        view, [data, *(qg.Ellipse(*shape, group=0) for shape in zip(model.means_, model.covariances_, strict=True))]
    )


@qg.question_type(
    "gmm.covariance-type",
    title="Spherical, diagonal and full covariances",
    stem=STEM,
    solution=SOLUTION,
    hint="Which entries of a covariance matrix stretch an ellipse, and which tilt it?",
    difficulty="easy",
    minutes=2,
)
def covariance_type(draw: qg.Draw, *, ask: Literal["match", "identify"], components: Literal[2, 3, 4]) -> qg.Draft:
    panel = dict(zip(KINDS, draw.shuffled("ABC"), strict=True))
    wanted, extreme = draw.key(KINDS), draw.key(["largest", "smallest"])
    middles = datasets.polygon(draw.rng, components, draw.key([4.4, 5.5]), jitter=0.7)
    tilts = [
        draw.pick([0, 90]),
        *(draw.pick([-1, 1]) * draw.rng.uniform(30, 60) for _ in range(components - 1)),
    ]
    spreads = np.outer(draw.rng.uniform(0.85, 1.25, components), (1.3, 0.42))
    clouds = [
        datasets.gaussian(draw.rng, 120 // components, *shape) for shape in zip(middles, spreads, tilts, strict=True)
    ]
    points, _ = datasets.labelled(clouds)
    fits = fit_in_turn(points, middles)
    score = {name: model.score(points) for name, (model, _) in fits.items()}
    qg.require(np.abs(np.diff(list(score.values()))).min() >= 0.05, "two likelihoods are too close")

    ellipses = {
        name: [
            qg.Ellipse(mean, matrix, group=0, legend="component")
            for mean, matrix in zip(model.means_, matrices, strict=True)
        ]
        for name, (model, matrices) in fits.items()
    }
    view = qg.View.around(np.vstack([points, *(e.outline() for group in ellipses.values() for e in group)]), pad=0.03)
    data = qg.Points(points, "faint", legend="data")
    panels = [qg.Panel(view, [data, *ellipses[name]], panel[name], note=name) for name in KINDS]
    if ask == "match":
        first = qg.matching("Which panel shows each covariance type?", panel)
    else:
        options = {panel[name]: LOOKS[name] for name in KINDS}
        first = qg.choice("Which panel shows the model with **{{ wanted }}** covariances?", options, panel[wanted])
    best = (max if extreme == "largest" else min)(score, key=score.__getitem__)
    prompt = "Which form of covariance matrix gives the **{{ extreme }}** likelihood on this training data?"
    return qg.Draft(
        [first, qg.choice(prompt, RANKS, MATRICES[best], theory=True, explain=LIKELIHOOD)],
        qg.Figure(panels, "Three Gaussian mixtures on one dataset, each component drawn as an ellipse."),
        given={"extreme": extreme} | ({"wanted": wanted} if ask == "identify" else {}),
        work={"panel": panel, "score": score},
        explore=[qg.Slider("Number of full components $K$", range(1, 10), partial(refitted, view, data))],
    )


@covariance_type.verifier
def by_ellipse_shape(shown: qg.Shown) -> list[qg.Finding]:
    shapes = {
        label: [geometry.ellipse_shape(panel.view.mm(ellipse.outline())) for ellipse in panel.find(qg.Ellipse)]
        for label, panel in shown.panels.items()
    }
    stretch = {label: max(aspect for aspect, _ in found) for label, found in shapes.items()}
    tilt = {label: max((tilt for aspect, tilt in found if aspect >= 1.8), default=0) for label, found in shapes.items()}
    full = max(tilt, key=tilt.__getitem__)
    spherical, diagonal = sorted(set(shapes) - {full}, key=stretch.__getitem__)
    seen = {"spherical": spherical, "diagonal": diagonal, "full": full}
    margins = (
        qg.Margin("degrees of tilt", tilt[full], 20),
        qg.Margin("aspect of the diagonal model", stretch[diagonal], 1.5),
    )
    nested = "full" if shown["extreme"] == "largest" else "spherical"
    return [
        qg.Seen(seen if shown["ask"] == "match" else seen[shown["wanted"]], *margins),
        qg.Computed(MATRICES[nested]),
    ]

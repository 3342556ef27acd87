from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._conventions import SOFT_RESPONSIBILITY, Distance
from question_templates._ml import soft_kmeans
from quizgen.kit import datasets
from quizgen.numerics.geometry import smallest_gap
from quizgen.numerics.rounding import geometric

STEM = rf"""
Soft k-means with $K = {{{{ clusters }}}}$ was run to convergence on the same data with a different stiffness $\beta$
for each panel. The responsibilities are {SOFT_RESPONSIBILITY}. Each point is shaded by its largest
responsibility, from white for $1/K$ to black for $1$.
"""
SOLUTION = r"""
The stiffness multiplies every distance before the exponential. With a large $\beta$, a slightly nearer centre takes
almost all of a point's responsibility, so the points are dark. With a small $\beta$, all centres share each point, so
the points are pale.
{{ table }}
"""
LADDER = qg.Ladder(
    "stiffness",
    r"\beta",
    [
        qg.Cue(
            "average darkness",
            lambda panel: panel.find(qg.Points, "data")[0].shade.mean(),
            True,
            gap=0.2,
            show="{:.0%}",
        )
    ],
)
CENTRES_APART_MM = 5


@qg.question_type(
    "soft-kmeans.beta",
    title="Soft k-means by its stiffness β",
    stem=STEM,
    solution=SOLUTION,
    hint="A point is slightly nearer to one centre. What does a larger $\\beta$ do to its responsibilities?",
    difficulty="easy",
)
def beta(
    draw: qg.Draw,
    *,
    ask: Literal["match", "increasing", "decreasing", "largest", "smallest"],
    clusters: Literal[2, 3, 4],
    distance: Distance = "squared",
) -> qg.Draft:
    sampler, apart = draw.key([(datasets.blobs, 4.2), (datasets.blobs, 5.5), (datasets.discs, 2.4)])
    to_infinity = draw.key([True, False])
    points, labels = sampler(draw.rng, 60, clusters, apart)
    view, critical = qg.View.around(points), soft_kmeans.critical_beta(points, distance)
    start = np.array([points[labels == label].mean(axis=0) for label in range(clusters)])

    def fit(stiffness: float) -> qg.Panel | None:
        centres = soft_kmeans.converge(points, start, stiffness, distance)
        if centres is None:
            return None
        top = soft_kmeans.responsibilities(points, centres, stiffness, distance).max(axis=1)
        shade = np.round((top - 1 / clusters) / (1 - 1 / clusters), 2)
        shaded = qg.Points(points, shade=shade, legend="largest responsibility, from $1/K$ to $1$")
        return qg.Panel(view, [shaded, qg.Points(centres, "centre", legend="centre")])

    fits = {
        stiffness: panel
        for stiffness in [*geometric(1.05 * critical, 3.2 * critical, 9), *geometric(6 * critical, 40 * critical, 2, 1)]
        if (panel := fit(stiffness)) and smallest_gap(view.mm(panel.points("centre"))) >= CENTRES_APART_MM
    }
    rungs = LADDER.pick(draw, fits)
    why = two_claims(
        r"What happens in the limit $\beta \to " + (r"\infty$?" if to_infinity else "0$?"),
        Claim.either(
            "The responsibilities tend to %s",
            ("$0$ or $1$", "$1/K$ each"),
            to_infinity,
            r"For large $\beta$ the nearest centre's term dwarfs the rest; for $\beta$ near 0 all $K$ terms are equal.",
        ),
        Claim.either(
            "each centre ends at the mean of %s",
            ("its nearest points", "the whole dataset"),
            to_infinity,
            "A centre is a weighted mean: hard weights count only its nearest points, equal weights count all.",
        ),
    )
    figure = qg.Figure(rungs.panels, "Soft k-means results on one dataset, with points in shades of grey.")
    slider = qg.Slider(r"Stiffness $\beta$", geometric(0.6 * critical, 15 * critical, 9), fit)
    return qg.Draft([rungs.ask(ask), why], figure, {"clusters": clusters}, {"table": rungs.table}, [slider])


@beta.verifier
def by_darkness(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]

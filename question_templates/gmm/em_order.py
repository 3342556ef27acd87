from itertools import permutations
from typing import Literal

import numpy as np
from scipy.special import logsumexp

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml.em import Mixture
from question_templates.gmm._clouds import clearance, clouds
from quizgen.kit import datasets
from quizgen.numerics.geometry import hausdorff

STEM = """
A Gaussian mixture with $K = {{ components }}$ components and full covariance matrices was fitted by EM. The panels show
one run after different numbers of iterations. Each ellipse is one component at two standard deviations.
"""
SOLUTION = r"""
No EM iteration lowers the log-likelihood $\ln L$, so a later snapshot fits the data better. Early on, the components
share many points, and their ellipses take in empty space between the clouds. As the responsibilities sharpen, each
ellipse closes in on one cloud.
{{ table | table }}
"""
ITERATIONS = (1, 2, 3, 4, 6, 8, 11, 15, 20)
SETTLED_MM = 1.5


def misfit(panel: qg.Panel) -> float:
    """How far the ellipses stray from the outlines of the clouds, in mm on average, when best paired."""
    drawn = [panel.view.mm(ellipse.outline()) for ellipse in panel.find(qg.Ellipse)]
    outlines = [qg.Ellipse(c.mean(axis=0), np.cov(c.T)).outline() for c in clouds(panel, len(drawn), "faint")]
    gaps = np.array([[hausdorff(ellipse, outline) for outline in outlines] for ellipse in drawn])
    return float(min(gaps[:, pairing].trace() for pairing in permutations(range(len(drawn)))) / len(drawn))


def area(panel: qg.Panel) -> float:
    """The total area of the ellipses in mm²."""
    roots = [ellipse.sigmas**2 * np.sqrt(np.linalg.det(ellipse.covariance)) for ellipse in panel.find(qg.Ellipse)]
    return float(np.pi * sum(roots) * panel.view.scale.prod())


LADDER = qg.Ladder(
    "iteration",
    "t",
    [
        qg.Cue("mm from ellipses to clouds", misfit, rises=False, ratio=1.4, gap=2.5),
        qg.Cue("area of the ellipses", area, rises=False, ratio=1.15),
    ],
)


def theory(draw: qg.Draw) -> qg.Ask:
    step, negated = draw.key("EM"), draw.key([True, False])
    return two_claims(
        "Which statement about EM is true?",
        Claim.either(
            f"The {step}-step recomputes the %s",
            ("responsibilities", "model parameters"),
            step == "E",
            "The E-step finds the responsibilities, and the M-step the parameters.",
        ),
        Claim.either(
            f"no iteration %s the {'negative ' * negated}log-likelihood",
            ("raises", "lowers"),
            negated,
            r"Each iteration raises $\ln L$ or leaves it unchanged.",
        ),
    )


@qg.question_type(
    "gmm.em-order",
    title="Snapshots of an EM run",
    stem=STEM,
    solution=SOLUTION,
    hint="What can an EM iteration never do to the likelihood? Look for empty space inside the ellipses.",
    difficulty="easy",
)
def em_order(draw: qg.Draw, *, ask: Literal["order", "likelihood"], components: Literal[2, 3]) -> qg.Draft:
    radii, why = draw.key([(1.9, 0.75), (1.3, 1.1), (1.7, 0.9)]), theory(draw)
    centres = datasets.polygon(draw.rng, components, 5.2, 0.4)
    sizes = draw.rng.uniform(0.85, 1.15, components)
    groups = [
        datasets.gaussian(draw.rng, 105 // components, centre, size * np.array(radii) / 2, draw.rng.uniform(0, 180))
        for centre, size in zip(centres, sizes, strict=True)
    ]
    points, _ = datasets.labelled(groups)
    means = np.round(datasets.polygon(draw.rng, components, 2.2) + draw.rng.uniform(-1, 1, 2), 2)
    run = {0: Mixture(np.full(components, 1 / components), means, np.tile(4 * np.eye(2), (components, 1, 1)))}
    for iteration in ITERATIONS:
        run[iteration] = run[max(run)].after(iteration - max(run), points)
    del run[0]

    ellipses = {
        iteration: [qg.Ellipse(*shape, group=k) for k, shape in enumerate(zip(fit.means, fit.covariances, strict=True))]
        for iteration, fit in run.items()
    }
    view = qg.View.around(np.vstack([points, *(e.outline() for some in ellipses.values() for e in some)]), pad=0.02)

    def snapshot(iteration: int) -> qg.Panel:
        return qg.Panel(view, [qg.Points(points, "faint"), *ellipses[iteration]])

    fits: dict[float, qg.Panel] = {}
    for iteration in ITERATIONS:
        fits[iteration] = snapshot(iteration)
        if misfit(fits[iteration]) < SETTLED_MM:
            break
    else:
        qg.require(False, "the run has not settled on the clouds")
    rungs = LADDER.pick(draw, fits)
    scores = {
        letter: round(logsumexp(run[int(iteration)].log_joint(points), axis=1).sum())
        for letter, iteration in rungs.values.items()
    }
    qg.require(np.abs(np.diff(list(scores.values()))).min() >= 0.05 * len(points), "two likelihoods are too close")
    if ask == "order":
        part = qg.ordering("Put the snapshots in the order in which they were taken.", rungs.order, ("first", "last"))
    else:
        pairs = {rf"$\ln L = {score}$": letter for letter, score in scores.items()}
        part = qg.matching("Which panel has each log-likelihood?", pairs)
    table = [["Panel", *scores], ["Iteration $t$", *rungs.values.values()], [r"$\ln L$", *scores.values()]]
    figure = qg.Figure(rungs.panels, "One dataset under three Gaussian mixtures, each component drawn as an ellipse.")
    return qg.Draft(
        [part, why], figure, work={"table": table}, explore=[qg.Slider("EM iteration", ITERATIONS, snapshot)]
    )


@em_order.verifier
def by_closeness_of_fit(shown: qg.Shown) -> list[qg.Seen | None]:
    seen = LADDER.read(shown, "increasing" if shown["ask"] == "order" else "match")
    return [qg.Seen(seen.answer, clearance(clouds(shown.panel, shown["components"], "faint")), *seen.margins), None]

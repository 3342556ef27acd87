from functools import partial
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml.em import Mixture
from question_templates.bayes._classes import ELLIPSES, RULE, covariance, densities
from quizgen.kit import contours
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry

STEM = rf"""
{RULE}. The two class densities are the same in every panel; only the priors $\pi_1$ and $\pi_2 = 1 - \pi_1$ differ.
{ELLIPSES}
"""
SOLUTION = r"""
Class 1 is predicted where $p(\mathbf{x} \mid 1) / p(\mathbf{x} \mid 2) > \pi_2 / \pi_1$. The more probable a class is
beforehand, the less evidence it needs, so its region grows and the boundary is pushed into the other class's side.
{% if shared %}The covariances are equal, so the boundary stays straight and keeps its direction.
{% else %}The covariances differ, so the boundary is curved and its shape changes as it moves.
{% endif %}{{ table }}
"""
PRIORS: dict[int, list[tuple[float, ...]]] = {
    3: [(0.1, 0.5, 0.9), (0.05, 0.3, 0.8), (0.2, 0.7, 0.95), (0.1, 0.4, 0.85), (0.15, 0.6, 0.9)],
    4: [(0.05, 0.3, 0.7, 0.95), (0.05, 0.25, 0.6, 0.9), (0.1, 0.4, 0.75, 0.95)],
}
VIEW = qg.View((-3.6, 3.6), (-3.6, 3.6))


def share(panel: qg.Panel, group: int) -> float:
    """The percentage of the panel in which this group is predicted. Group 1 is tinted over group 0."""
    return float(100 * np.mean(_cues.tint_mask(panel) == group))


def ladder(k: int) -> qg.Ladder:
    cue = qg.Cue(f"region of class {k}", partial(share, group=k - 1), rises=True, gap=8, show="{:.0f}%")
    return qg.Ladder("prior", rf"\pi_{k}", [cue], [qg.Contrast("mm between boundaries", _cues.curve_distance, 4)])


def consequences(draw: qg.Draw) -> qg.Ask:
    raised, missed, judged = (draw.key([1, 2]) for _ in range(3))
    return two_claims(
        rf"The prior $\pi_{raised}$ is raised, and the densities stay as they are. What follows?",
        Claim.either(
            f"Points of class {missed} are misclassified %s often",
            ("less", "more"),
            missed == raised,
            f"Class {raised} is predicted more often, whatever the true class.",
        ),
        Claim.either(
            f"the posterior of class {judged} %s everywhere",
            ("rises", "falls"),
            judged == raised,
            "A posterior rises with its own class's prior, and the two sum to 1.",
        ),
    )


@qg.question_type(
    "bayes.prior-shift",
    title="Bayes boundaries by their class priors",
    stem=STEM,
    solution=SOLUTION,
    hint="Does a class that is more frequent need more evidence to be predicted, or less?",
    difficulty="easy",
)
def prior_shift(
    draw: qg.Draw,
    *,
    ask: Literal["match", "increasing", "decreasing", "largest", "smallest"],
    panels: Literal[3, 4] = 3,
) -> qg.Draft:
    k, priors, why = draw.key([1, 2]), draw.key(PRIORS[panels]), consequences(draw)
    family, angle = draw.key(["round", "slanted", "unequal"]), draw.rng.uniform(0, 360)
    tilt = angle + draw.pick([-1, 1]) * draw.rng.uniform(40, 70)
    shapes = {
        "round": [covariance((1.1, 1.1), 0)] * 2,
        "slanted": [covariance((1.6, 0.9), tilt)] * 2,
        "unequal": [covariance((1.7, 1.0), angle + 90), covariance((1.15, 0.95), tilt)][:: draw.pick([1, -1])],
    }[family]
    means = np.round(np.outer([-1, 1], geometry.direction(angle)) * draw.rng.uniform(1.15, 1.35), 2)
    grid, fits = VIEW.grid(50), {}
    for prior in priors:
        classes = Mixture(np.array([prior, 1 - prior][:: 1 if k == 1 else -1]), means, np.array(shapes))
        regions = _drawing.decision_regions(grid, contours.evaluate(classes.log_odds, grid))
        keys = [qg.Region([], group=group, legend=f"class {group + 1} predicted") for group in range(2)]
        fits[prior] = qg.Panel(VIEW, [*densities(classes), *keys, *regions])
        qg.require(fits[prior].paths(), "one class fills a panel")
    rungs = ladder(k).pick(draw, fits, panels)
    return qg.Draft(
        [rungs.ask(ask), why],
        qg.Figure(rungs.panels, "Two Gaussian classes, with different decision regions in each panel."),
        work={"table": rungs.table, "shared": family != "unequal"},
    )


@prior_shift.verifier
def by_region_size(shown: qg.Shown) -> list[qg.Seen | None]:
    return [ladder(1 if r"\pi_1" in shown.parts[0].prompt else 2).read(shown, shown["ask"]), None]

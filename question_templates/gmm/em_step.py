from collections.abc import Sequence
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture
from question_templates._two_gaussians import (
    DENSITY,
    PARAMETERS,
    SHARE_TOLERANCE,
    posterior_by_hand,
    posterior_part,
)

STEM = rf"""
A mixture of two components is fitted to $M = {{{{ points }}}}$ points by EM. Each has a Gaussian density
{DENSITY}. The current weights, means and variances are {PARAMETERS}
The E-step gives these responsibilities. Use them as printed for the M-step.
{{{{ table | table }}}}
"""
SOLUTION = r"""
The E-step shares each point among the components in proportion to $\pi_k\, \mathcal{N}(x \mid \mu_k, \sigma_k^2)$.
The M-step refits each component to all the points, weighted by its responsibilities. These add up to
$M_1 = {{ totals[0] | dp }}$ and $M_2 = {{ totals[1] | dp }}$.
"""
WEIGHT = r"$\pi_{{ k }} = M_{{ k }} / M = {{ totals[k - 1] | dp }} / {{ points }} = {{ weight | dp }}$."
WORKING = r"""
{% if ask == "mean" %}$\mu_{{ j }} = \sum_i r_{i{{ j }}}\, x_i / M_{{ j }}
{% else %}$\sigma_{{ j }}^2 = \sum_i r_{i{{ j }}} (x_i - {{ centre }})^2 / M_{{ j }}
{% endif %}= ({{ terms | terms(2 if ask == "mean" else 3) }}) / {{ totals[j - 1] | dp }} = {{ value | dp }}$.
"""
PROMPTS = {
    "mean": "Find the mean of component {{ j }} after the M-step.",
    "variance": "The M-step moves the mean of component {{ j }} to {{ centre }}. Find its new variance.",
}
TOLERANCE = {"mean": 0.02, "variance": 0.03}


@qg.question_type(
    "gmm.em-step",
    title="One EM iteration by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="A responsibility is a posterior. In the M-step, each point counts as much as its responsibility.",
    style="calculation",
    minutes=7,
    text_only=True,
)
def em_step(draw: qg.Draw, *, ask: Literal["mean", "variance"], points: Literal[4, 5, 6] = 5) -> qg.Draft:
    k, first = draw.key([0, 1]), draw.pick([0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7, 0.75, 0.8])
    j, left = 1 - k, draw.pick([2, 3, 4])
    weights, means = [first, round(1 - first, 2)], [left, left + draw.pick([2, 3, 4])]
    variances = draw.pick([[1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [2, 5], [3, 5]])[:: draw.pick([1, -1])]
    start = Mixture.on_a_line(weights, means, variances)
    xs = np.sort(draw.rng.choice(np.arange(means[0] - 2, means[1] + 3), points, replace=False))
    column = np.round(start.posteriors(xs)[:, 0], 2)
    r = np.array([column, 1 - column])
    totals = r.sum(axis=1)
    qg.require(totals.min() >= 1 and (r.min(axis=0) >= 0.05).sum() >= 2, "the components share too little")
    places = np.arange(10 * means[0] - 15, 10 * means[1] + 16) / 10
    unreadable = np.abs(np.interp(places, xs, column) - start.posteriors(places)[:, 0]) > 1.5 * SHARE_TOLERANCE
    qg.require(unreadable.any(), "interpolating in the table gives every responsibility")
    responsibility, x = posterior_part(
        draw,
        "With the current parameters, what responsibility would component {{ k }} take for a point at $x = {{ x }}$?",
        start,
        places[unreadable].tolist(),
        k,
    )

    weight, centre = totals[k] / points, round(float(np.average(xs, weights=r[j])), 2)
    weight_slips = {
        "Keeps the old weight.": weights[k],
        "Adds up the other component's responsibilities.": 1 - weight,
    }
    averaged = xs if ask == "mean" else (xs - centre) ** 2
    value = np.average(averaged, weights=r[j])
    slips = {
        "Divides by $M$, not by the sum of the responsibilities.": r[j] @ averaged / points,
        "Gives every point the same weight.": averaged.mean(),
    }
    if ask == "mean":
        slips["Uses the other component's responsibilities."] = np.average(xs, weights=r[k])
    else:
        slips["Measures from the old mean."] = np.average((xs - means[j]) ** 2, weights=r[j])
        slips["Gives the standard deviation."] = np.sqrt(value)
    parts = [
        responsibility,
        qg.numeric(
            "Find the weight of component {{ k }} after the M-step.", weight, slips=weight_slips, explain=WEIGHT
        ),
        qg.numeric(PROMPTS[ask], value, tolerance=TOLERANCE[ask], slips=slips, explain=WORKING),
    ]
    exact = start.after(1, xs[:, None] * 1.0)
    drift = value - (exact.means if ask == "mean" else exact.covariances).ravel()[j]
    qg.require(abs(drift) <= TOLERANCE[ask] - 0.005, "unrounded responsibilities give another answer")
    table = [["$x_i$", *xs.tolist()], *([f"$r_{{i{n}}}$", *(f"{v:.2f}" for v in row)] for n, row in enumerate(r, 1))]
    given = {"weights": weights, "means": means, "variances": variances, "table": table, "x": x, "k": k + 1, "j": j + 1}
    return qg.Draft(
        parts,
        given=given | ({"centre": centre} if ask == "variance" else {}),
        work={"totals": totals, "weight": weight, "terms": r[j] * averaged, "value": value},
    )


def m_step(xs: Sequence[float], shares: Sequence[float]) -> dict[str, float]:
    """One component's update, from the first two moments."""
    total, first, second = (sum(r * x**power for x, r in zip(xs, shares, strict=True)) for power in range(3))
    return {"weight": total / len(xs), "mean": first / total, "variance": second / total - (first / total) ** 2}


@em_step.verifier
def by_hand(shown: qg.Shown) -> list[qg.Computed]:
    rows = [[float(cell) for cell in row[1:]] for row in shown["table"]]
    weighed, moved = (m_step(rows[0], rows[shown[name]]) for name in "kj")
    return [posterior_by_hand(shown), qg.Computed(weighed["weight"]), qg.Computed(moved[shown["ask"]])]

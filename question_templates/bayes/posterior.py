from collections.abc import Sequence
from itertools import product
from math import log
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture
from question_templates._two_gaussians import DENSITY, PARAMETERS, posterior_by_hand, posterior_part

STEM = rf"""
A Bayes classifier predicts the more probable of two classes from one feature $x$. Class $k$ has the prior $\pi_k$ and a
Gaussian density {DENSITY}, with {PARAMETERS}
"""
SOLUTION = r"""
By Bayes' rule, each posterior is proportional to prior times density. Class 1 is predicted where the log of the ratio
of these products is positive:
$$g(x) = \ln\frac{\pi_1 \sigma_2}{\pi_2 \sigma_1} - \frac{(x - \mu_1)^2}{2\sigma_1^2} +
\frac{(x - \mu_2)^2}{2\sigma_2^2}
= {% if a %}{{ a | round(4) }}\, x^2 {{ b | round(4) | signed }}{% else %}{{ b | round(4) }}{% endif %}\,
x {{ c | signed(4) }}.$$
"""
THRESHOLD = r"""
The variances are equal, so $x^2$ cancels and $g$ has one root, $x = {{ roots[0] | dp }}$. That is the midpoint
{{ (means[0] + means[1]) / 2 }} of the means, moved so that the more frequent class gains ground.
"""
REGION = r"""
{% if not a %}The variances are equal, so $g$ is a straight line. It {{ "rises" if b > 0 else "falls" }} through zero at
$x = {{ roots[0] | dp }}$.
{% else %}The variances differ, so $g$ is a parabola, and class {{ 1 if a > 0 else 2 }}, the wider, wins far out on both
sides. {% if roots %}The roots are ${{ roots[0] | dp }}$ and ${{ roots[1] | dp }}$, and the other class wins between
them.{% else %}The discriminant is negative, so there is no root: the other class is too rare to win
anywhere.{% endif %}
{% endif %}
"""
BELOW, ABOVE, BETWEEN, OUTSIDE, ALWAYS, NEVER = REGIONS = (
    "Only below one threshold",
    "Only above one threshold",
    "Only between two thresholds",
    "Everywhere except between two thresholds",
    "For every $x$",
    "For no $x$",
)
NEEDS = (
    "That needs equal variances, with class 1 on the left.",
    "That needs equal variances, with class 1 on the right.",
    "That needs class 1 to be narrower, and frequent enough to win somewhere.",
    "That needs class 2 to be narrower, and frequent enough to win somewhere.",
    "That needs class 2 to be narrower, and too rare to win anywhere.",
    "That needs class 1 to be narrower, and too rare to win anywhere.",
)
PRIORS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7, 0.75, 0.8)


def parameters(draw: qg.Draw, region: str) -> tuple[list[float], list[int], list[int]]:
    """Priors, means and variances that are likely to give this region."""
    prior, left, apart = draw.pick(PRIORS), draw.pick(range(9)), draw.pick([2, 3, 4])
    if region in (BELOW, ABOVE):
        means, variances = [left, left + apart][:: 1 if region == BELOW else -1], [draw.pick([2, 3, 4, 5, 6])] * 2
        return [prior, round(1 - prior, 2)], means, variances
    # The narrow class comes first here. It is often rare in both cases, so that its prior does not settle the answer.
    vanishes, order = region in (ALWAYS, NEVER), 1 if region in (BETWEEN, NEVER) else -1
    prior = draw.pick([0.15, 0.2, 0.25] if vanishes else [0.2, 0.25, 0.3, 0.4, 0.6])
    means = [left, left + draw.pick([1, 2] if vanishes else [2, 3, 4])][:: draw.pick([1, -1])]
    spreads = draw.pick(pair for pair in product([1, 2, 3, 4], [4, 5, 8, 9]) if 2 <= pair[1] / pair[0] <= 5)
    return [prior, round(1 - prior, 2)][::order], means[::order], list(spreads)[::order]


@qg.question_type(
    "bayes.posterior",
    title="Posterior and threshold of a Gaussian Bayes classifier",
    stem=STEM,
    solution=SOLUTION,
    hint="Compare prior times density. For the thresholds, set the two equal and take logarithms.",
    style="calculation",
    minutes=6,
    text_only=True,
)
def posterior(draw: qg.Draw, *, ask: Literal["threshold", "region"]) -> qg.Draft:
    region, k = draw.key(REGIONS[:2] if ask == "threshold" else REGIONS), draw.key([0, 1])
    weights, means, variances = parameters(draw, region)
    classes = Mixture.on_a_line(weights, means, variances)
    places = [tenths / 10 for tenths in range(10 * min(means) - 20, 10 * max(means) + 21)]
    first, x = posterior_part(
        draw, r"Find the posterior probability of class {{ k }} at $x = {{ x }}$.", classes, places, k
    )
    a, b, c = np.round(np.polyfit([-1, 0, 1], -classes.log_odds([-1, 0, 1]), 2), 9) + 0.0
    roots = sorted(root.real for root in np.roots([a, b, c]) if root.imag == 0)

    if ask == "threshold":
        middle = sum(means) / 2
        shift = roots[0] - middle
        qg.require(abs(roots[0] - x) > 0.3, "the point of the first part gives the threshold away")
        slips = {
            "Ignores the priors and takes the midpoint.": middle,
            "Moves the threshold towards the more frequent class.": middle - shift,
            r"Uses $\sigma$ in place of $\sigma^2$.": middle + shift / np.sqrt(variances[0]),
            "Drops the 2 in the exponent.": middle + shift / 2,
        }
        prompt = "At which $x$ does the prediction change from one class to the other?"
        second = qg.numeric(prompt, roots[0], symbol="x", tolerance=0.03, slips=slips, explain=THRESHOLD)
    else:
        wins_far_left = -classes.log_odds([-1e6])[0] > 0
        found = [(NEVER, ALWAYS), (ABOVE, BELOW), (BETWEEN, OUTSIDE)][len(roots)][int(wins_far_left)]
        qg.require(found == region, "the parameters give another region")
        options = dict(zip(REGIONS, NEEDS, strict=True)) | {region: ""}
        second = qg.choice(
            "Where on the real line is **class 1** predicted?", options, found, shuffle=False, explain=REGION
        )
    return qg.Draft(
        [first, second],
        given={"weights": weights, "means": means, "variances": variances, "x": x, "k": k + 1},
        work={"a": a, "b": b, "c": c, "roots": roots},
    )


def threshold(priors: Sequence[float], means: Sequence[float], variance: float) -> float:
    return (means[0] + means[1]) / 2 + variance * log(priors[0] / priors[1]) / (means[1] - means[0])


@posterior.verifier
def in_closed_form(shown: qg.Shown) -> list[qg.Computed]:
    (p1, p2), (m1, m2), (v1, v2) = shown["weights"], shown["means"], shown["variances"]
    if shown["ask"] == "threshold":
        second = qg.Computed(threshold((p1, p2), (m1, m2), v1))
    elif v1 == v2:
        second = qg.Computed(BELOW if m1 < m2 else ABOVE)
    else:
        vertex = log(p1 / p2) + log(v2 / v1) / 2 + (m1 - m2) ** 2 / (2 * (v2 - v1))
        region = (BETWEEN if vertex > 0 else NEVER) if v1 < v2 else (ALWAYS if vertex > 0 else OUTSIDE)
        second = qg.Computed(region, qg.Margin("log-odds at the vertex", abs(vertex), 0.3))
    return [posterior_by_hand(shown), second]

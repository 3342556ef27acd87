from fractions import Fraction
from itertools import permutations
from math import exp, sqrt
from typing import Literal

import numpy as np
from scipy.stats import norm

import quizgen as qg
from question_templates._ml.em import Mixture
from question_templates._regression import AXES
from question_templates._two_gaussians import SHARE_TOLERANCE
from question_templates.gmr import _candidates
from quizgen.kit import mixtures as gmr

STEM = r"""
Gaussian mixture regression uses this mixture over $(x, y)$, drawn at two standard deviations. The weight $h_k(x)$
of component $k$ is its responsibility given $x$ alone, and $\pi_k$ is its prior.
{% for k in (0, 1) %}
$$\pi_{{ k + 1 }} = {{ priors[k] }}, \quad \boldsymbol{\mu}_{{ k + 1 }} = {{ means[k] | matrix }}, \quad
\boldsymbol{\Sigma}_{{ k + 1 }} = {{ covariances[k] | matrix }}$$
{% endfor %}
"""
SOLUTION = r"""
Conditioning on $x$ gives a mixture over $y$ with weights
$h_k(x) \propto \pi_k\, \mathcal{N}(x \mid \mu_{k,x}, \Sigma_{k,xx})$.
Component $k$ contributes a Gaussian in $y$ with mean and variance
$$m_k = \mu_{k,y} + \frac{\Sigma_{k,xy}}{\Sigma_{k,xx}} (x - \mu_{k,x}), \qquad
v_k = \Sigma_{k,yy} - \frac{\Sigma_{k,xy}^2}{\Sigma_{k,xx}}.$$
"""
WEIGHT = r"""
The densities of $x$ under the two components are {{ densities[0] | dp(4) }} and {{ densities[1] | dp(4) }}, so
$$h_1 = \frac{ {{ priors[0] }} \cdot {{ densities[0] | dp(4) }} }{ {{ priors[0] }} \cdot {{ densities[0] | dp(4) }} +
{{ priors[1] }} \cdot {{ densities[1] | dp(4) }} } = {{ weight | dp }}.$$
"""
AT_QUERY = "At $x = {{ query }}$ the weights are $h_1 = {{ h[0] }}$ and $h_2 = {{ h[1] }}$"
PROMPTS = {
    "mean": AT_QUERY + r". Find the prediction $\mathrm{E}[y \mid x]$ there.",
    "variance": AT_QUERY + ", and the components' own conditional means of $y$ are ${{ m[0] }}$ and ${{ m[1] }}$. "
    r"Find the variance $\mathrm{Var}[y \mid x]$ of the whole mixture there.",
}
WORKINGS = {
    "mean": r"""
The components predict{% for k in (0, 1) %}
$m_{{ k + 1 }} = {{ means[k][1] }} {{ slopes[k] | signed }} \cdot ({{ query }} - {{ means[k][0] }})
= {{ m[k] }}${{ [" and", "."][k] }}{% endfor %} Their weighted mean is
${{ h[0] }} \cdot {{ m[0] | paren }} + {{ h[1] }} \cdot {{ m[1] | paren }} = {{ mean }}$.
""",
    "variance": r"""
Here $v_1 = {{ v[0] }}$ and $v_2 = {{ v[1] }}$, whose weighted mean is $\sum_k h_k v_k = {{ within }}$. The components
also disagree about the mean, $m = \sum_k h_k m_k = {{ mean }}$, which adds
$\sum_k h_k (m_k - m)^2 = {{ variance - within }}$. The variance is the sum, {{ variance | dp }}.
""",
}
# Equally many standard deviations from both centres, h is proportional to π / sd. These make it a short decimal.
FRIENDLY = [
    (percent / 100, first, second)
    for percent in (25, 40, 60, 75)
    for first, second in permutations((1, 2, 3), 2)
    if Fraction(100 * percent * second, percent * second + (100 - percent) * first) in range(20, 81)
]


@qg.question_type(
    "gmr.predict",
    title="Gaussian mixture regression by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="Condition each component on $x$, then combine the two as a mixture, not as a sum of random variables.",
    style="calculation",
    difficulty="hard",
    minutes=7,
)
def predict(draw: qg.Draw, *, ask: Literal["mean", "variance"]) -> qg.Draft:
    prior, *deviations = draw.pick(FRIENDLY)
    priors, sd = np.round([prior, 1 - prior], 2), np.array(deviations)
    query, h = int(sd[0] + draw.rng.integers(1, 5)), np.round(priors / sd / (priors / sd).sum(), 2)
    slopes = np.array([draw.pick([1, -1]) * draw.pick([1, 2] if s == 1 else [0.5, 1]) for s in sd])
    v, offsets = np.array([draw.pick([0.5, 1, 1.5, 2, 2.5, 3]) for _ in sd]), sd * (1, -1)
    covariances = np.array([[sd**2, slopes * sd**2], [slopes * sd**2, v + (slopes * sd) ** 2]]).T
    heights = draw.rng.integers(4, 7) + np.array([0, draw.pick([-4, -3, -2, 2, 3, 4])]) - slopes * offsets
    means = np.column_stack([query - offsets, np.round(heights)]).astype(int)
    m = means[:, 1] + slopes * offsets
    [mean], [variance] = gmr.conditional(priors, means, covariances, np.array([query]))

    spots = np.arange(means[0, 0] - 1, means[1, 0] + 1, 0.1).round(1)
    shares = _candidates.shares(Mixture(priors, means, covariances), spots)[:, 0]
    probe, weight = draw.pick(
        (x, share) for x, share in zip(spots, shares, strict=True) if 0.1 < share < 0.9 and abs(share - h[0]) > 0.05
    )
    densities = norm.pdf(probe, means[:, 0], sd)
    mistaken = {
        "Leaves out the priors.": densities,
        r"Leaves out each density's factor $1/\sqrt{\Sigma_{xx}}$.": priors * densities * sd,
        "Takes the variances for standard deviations.": priors * norm.pdf(probe, means[:, 0], sd**2),
        "Gives the prior, whatever $x$ is.": priors,
    }
    slips = {why: scores[0] / scores.sum() for why, scores in mistaken.items()}
    first = qg.numeric(
        "Find $h_1(x)$ at $x = {{ probe }}$.",
        weight,
        tolerance=SHARE_TOLERANCE,
        symbol="h_1",
        slips=slips,
        explain=WEIGHT,
    )
    between = variance - h @ v
    slips = {
        "mean": {
            "Averages the centres and ignores the covariances.": h @ means[:, 1],
            "Weights the components by their priors.": priors @ m,
            r"Takes $\mu_x - x$ for $x - \mu_x$.": h @ (2 * means[:, 1] - m),
        },
        "variance": {
            "Leaves out the spread between the components' means.": h @ v,
            "Squares the weights, as for a sum of independent variables.": h**2 @ v,
            r"Uses $\Sigma_{yy}$ instead of the conditional variance.": h @ covariances[:, 1, 1] + between,
            "Does not subtract the square of the mean.": variance + mean**2,
        },
    }[ask]
    value = mean if ask == "mean" else variance
    second = qg.numeric(PROMPTS[ask], value, tolerance=0.02, slips=slips, explain=WORKINGS[ask])

    ellipses = [qg.Ellipse(means[k], covariances[k], group=k, legend=f"component {k + 1}") for k in range(2)]
    outlines = np.vstack([ellipse.outline() for ellipse in ellipses])
    view = qg.View.around(outlines, (56, 44), equal=False, pad=0.1, axes="ticks", labels=AXES)
    x = np.linspace(*view.xlim, 81)
    curve = np.column_stack([x, gmr.conditional(priors, means, covariances, x)[0]])
    marks: list[qg.Mark] = [
        *ellipses,
        qg.Lines([curve], "accent", legend=r"$\mathrm{E}[y \mid x]$", reveal=True),
        qg.Points([(query, mean)], "query", legend="part (b)", reveal=True),
    ]
    given = {"priors": priors, "means": means, "covariances": covariances, "probe": probe, "query": query, "h": h}
    work = {"densities": densities, "weight": weight, "slopes": slopes, "m": m, "v": v, "within": h @ v}
    return qg.Draft(
        [first, second],
        qg.Figure([qg.Panel(view, marks)], "The two components as ellipses at two standard deviations."),
        given=given | ({"m": m} if ask == "variance" else {}),
        work=work | {"mean": mean, "variance": variance},
    )


@predict.verifier
def by_hand(shown: qg.Shown) -> list[qg.Computed]:
    scores, mean, mean_square = [], 0.0, 0.0
    for k in range(2):
        (centre_x, centre_y), ((xx, xy), (_, yy)) = shown["means"][k].tolist(), shown["covariances"][k].tolist()
        scores.append(shown["priors"][k] * exp(-((shown["probe"] - centre_x) ** 2) / (2 * xx)) / sqrt(xx))
        local = shown["m"][k] if shown["ask"] == "variance" else centre_y + xy / xx * (shown["query"] - centre_x)
        mean += shown["h"][k] * local
        mean_square += shown["h"][k] * (yy - xy**2 / xx + local**2)
    return [
        qg.Computed(scores[0] / sum(scores)),
        qg.Computed(mean if shown["ask"] == "mean" else mean_square - mean**2),
    ]

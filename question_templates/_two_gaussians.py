"""Bayes' rule for two Gaussians on a line. A responsibility and a class posterior are the same calculation."""

from math import exp, pi, sqrt

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture

DENSITY = r"$\mathcal{N}(x \mid \mu, \sigma^2) = \exp(-(x - \mu)^2 / (2\sigma^2)) / \sqrt{2\pi\sigma^2}$"
PARAMETERS = r"""
$$\pi_1 = {{ weights[0] }},\quad \mu_1 = {{ means[0] }},\quad \sigma_1^2 = {{ variances[0] }}, \qquad
\pi_2 = {{ weights[1] }},\quad \mu_2 = {{ means[1] }},\quad \sigma_2^2 = {{ variances[1] }}.$$
"""
WORKING = r"""
The products $\pi_k\, \mathcal{N}({{ x }} \mid \mu_k, \sigma_k^2)$ are
${{ weights[0] }} \cdot {{ density[0] | dp(4) }} = {{ joint[0] | dp(4) }}$ and
${{ weights[1] }} \cdot {{ density[1] | dp(4) }} = {{ joint[1] | dp(4) }}$. Dividing by their sum gives
${{ joint[k] | dp(4) }} / {{ joint.sum() | dp(4) }} = {{ share | dp }}$.
"""
# With the floor on the evidence, this admits products rounded to three decimals.
SHARE_TOLERANCE, LEAST_EVIDENCE = 0.02, 0.04


def posterior_part(draw: qg.Draw, prompt: str, mixture: Mixture, places: list[float], k: int) -> tuple[qg.Ask, float]:
    """Asks for the posterior of Gaussian `k`, counted from 0, at one of `places`, which it returns too."""
    joints, shares = np.exp(mixture.log_joint(places)), mixture.posteriors(places)[:, k]
    usable = np.flatnonzero((joints.sum(axis=1) >= LEAST_EVIDENCE) & (np.abs(shares - 0.5) <= 0.42))
    qg.require(len(usable), "no point at which both Gaussians count")
    index = draw.pick(usable)
    x, joint, share = places[index], joints[index], shares[index]
    density, sd = joint / mixture.weights, np.sqrt(mixture.covariances.ravel())
    slips = {
        r"Leaves out $\pi_1$ and $\pi_2$.": density[k] / density.sum(),
        "Does not divide by the sum of the two products.": joint[k],
        "Gives the value for the other Gaussian.": 1 - share,
    }
    if sd[0] != sd[1]:
        slips[r"Drops the factor $1/\sqrt{2\pi\sigma^2}$, which does not cancel."] = (joint * sd)[k] / (joint @ sd)
    working = qg.text(WORKING, x=x, k=k, weights=mixture.weights, density=density, joint=joint, share=share)
    return qg.numeric(prompt, share, tolerance=SHARE_TOLERANCE, slips=slips, explain=working), x


def posterior_by_hand(shown: qg.Shown) -> qg.Computed:
    products = [
        weight * exp(-((shown["x"] - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
        for weight, mean, variance in zip(shown["weights"], shown["means"], shown["variances"], strict=True)
    ]
    return qg.Computed(products[shown["k"] - 1] / sum(products))

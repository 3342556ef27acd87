from collections.abc import Collection
from itertools import combinations, permutations
from typing import Any, Literal

import numpy as np

import quizgen as qg
from question_templates.gmm._clouds import clearance, clouds
from quizgen.kit import datasets
from quizgen.kit.marks import AXES
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
{% if ask == "parameters" %}The {{ count }} points shown were drawn from one of these Gaussian mixtures.
{% elif ask == "sample" %}One of the panels shows {{ count }} points drawn from this Gaussian mixture.
{% else %}Each panel shows {{ count }} points drawn from one of these Gaussian mixtures.
{% endif %}Component $k$ has the weight $\pi_k$, the mean $\boldsymbol{\mu}_k$ and the covariance matrix
$\boldsymbol{\Sigma}_k$.

|{% if mixtures | length > 1 %} Mixture |{% endif %}
{%- for k in (1, 2) %} $\pi_{{ k }}$ | $\boldsymbol{\mu}_{{ k }}$ | $\boldsymbol{\Sigma}_{{ k }}$ |{% endfor %}
|{% if mixtures | length > 1 %}:-:|{% endif %}:-:|:-:|:-:|:-:|:-:|:-:|
{% for mixture in mixtures %}|{% if mixtures | length > 1 %} {{ loop.index }} |{% endif %}
{%- for weight, mean, ((a, c), (_, b)) in mixture %} {{ weight }} | ${{ mean | vec }}$ |
{{- "" }} $\begin{pmatrix} {{ a }} & {{ c }} \\ {{ c }} & {{ b }} \end{pmatrix}$ |
{%- endfor %}
{% endfor %}
"""
SOLUTION = """
A mean is the centre of a cloud, and a weight its share of the points. The diagonal of a covariance matrix holds the
variances along $x_1$ and $x_2$. A positive entry off the diagonal makes the cloud rise to the right, and a negative
one makes it fall. The candidates differ in {{ differences[0] }}, and in {{ differences[1] }}.
{% for name, text in looks.items() %}
- {{ name }}: {{ text }}.
{%- endfor %}
"""
FEATURES = {
    "weights": "which cloud has more points",
    "means": "where the clouds lie",
    "tilt": "which way the slanted cloud leans",
    "stretch": "the axis along which the other cloud is stretched",
}
COUNT = 100
# Each component's weight, mean and covariance matrix, the slanted component first.
Parameters = list[tuple[float, list[float], list[list[float]]]]


def candidates(draw: qg.Draw, varied: Collection[str]) -> list[Parameters]:
    """Four mixtures that cross two changes, so that none is closer to the rest than another."""
    heavy, up = draw.pick([0.75, 0.8]), draw.pick([1, -1])
    xs, ys = draw.rng.integers(3, 5, 2).tolist(), draw.rng.integers(2, 5, 2).tolist()
    variance, covariance = draw.pick([(2, 1.6), (1.5, 1.2), (2.5, 2), (2, 1.7)])
    long, short = draw.pick([(3, 0.3), (4, 0.4), (3, 0.4), (4, 0.5)])
    signs = {feature: draw.pick([1, -1]) for feature in FEATURES}
    found = []
    for flipped in (chosen for size in range(3) for chosen in combinations(varied, size)):
        sign = {feature: -value if feature in flipped else value for feature, value in signs.items()}
        weights, (a, b) = [heavy, round(1 - heavy, 2)][:: sign["weights"]], [long, short][:: sign["stretch"]]
        c, side = covariance * sign["tilt"], sign["means"]
        slanted = weights[0], [side * xs[0], up * ys[0]], [[variance, c], [c, variance]]
        found.append([slanted, (weights[1], [-side * xs[1], -up * ys[1]], [[a, 0], [0, b]])])
    return found


def looks(mixture: Parameters, features: Collection[str]) -> str:
    (weight, mean, slanted), (_, other, aligned) = mixture
    phrases = {
        "weights": f"{weight:.0%} of the points are in the slanted cloud",
        "means": qg.text("the clouds lie at ${{ mean | vec }}$ and ${{ other | vec }}$", mean=mean, other=other),
        "tilt": f"the slanted cloud {'rises' if slanted[0][1] > 0 else 'falls'} to the right",
        "stretch": f"the unslanted cloud is stretched along $x_{1 if aligned[0][0] > aligned[1][1] else 2}$",
    }
    return ", and ".join(phrases[feature] for feature in features)


def sample(rng: np.random.Generator, mixture: Parameters) -> qg.Points:
    groups = [
        mean + datasets.gaussian(rng, round(weight * COUNT), (0, 0)) @ np.linalg.cholesky(covariance).T
        for weight, mean, covariance in mixture
    ]
    return qg.Points(rng.permutation(datasets.labelled(groups)[0]))


@qg.question_type(
    "gmm.match-parameters",
    title="A Gaussian mixture and its sample",
    stem=STEM,
    solution=SOLUTION,
    hint="Find what differs between the candidates: a cloud's place, share of the points, slant or stretch.",
)
def match_parameters(draw: qg.Draw, *, ask: Literal["parameters", "sample", "match"]) -> qg.Draft:
    varied, order = draw.key(combinations(FEATURES, 2)), draw.key([1, -1])
    letters, wanted = draw.shuffled("ABCD"), draw.key(range(4))
    pool = candidates(draw, varied)
    mixtures = [pool[index] for index in draw.shuffled(range(4))]
    names = [f"Mixture {number}" for number in range(1, 5)]
    side = 62 if ask == "parameters" else 46
    view = qg.View((-9, 9), (-9, 9), (side, side), "ticks", AXES, (4, 4))

    panels = []
    for index in [wanted] if ask == "parameters" else np.argsort(letters).tolist():
        outlines = [
            qg.Ellipse(mean, matrix, "accent", legend="two standard deviations", reveal=True)
            for _, mean, matrix in mixtures[index]
        ]
        label, note = "" if ask == "parameters" else letters[index], "" if ask == "sample" else names[index]
        panels.append(qg.Panel(view, [sample(draw.rng, mixtures[index]), *outlines], label, note=note))
    described = [looks(mixture, varied) for mixture in mixtures]
    options = letters if ask == "sample" else names
    reasons = {option: f"Here {text}." for option, text in zip(options, described, strict=True)}
    if ask == "match":
        part = qg.matching("Which panel belongs to each mixture?", dict(zip(names, letters, strict=True)))
        listed = dict(zip(names, described, strict=True))
    else:
        prompt = "Which panel is it?" if ask == "sample" else "Which mixture is it?"
        part = qg.choice(prompt, reasons, options[wanted], shuffle=False)
        listed = {"The given mixture" if ask == "sample" else "The sample shown": described[wanted]}
    printed = [mixture[::order] for mixture in ([mixtures[wanted]] if ask == "sample" else mixtures)]
    return qg.Draft(
        [part],
        qg.Figure(panels, "Points that form two clouds, on numbered axes."),
        given={"mixtures": printed, "count": COUNT},
        work={"differences": [FEATURES[feature] for feature in varied], "looks": listed},
    )


def long_axis(covariance: Any) -> Floats:
    return np.asarray(np.linalg.eigh(covariance)[1][:, -1])


def misfit(view: qg.View, found: list[Floats], mixture: Parameters) -> float:
    """The worst mismatch of place, share or direction, in units of what could pass unnoticed."""
    return min(
        max(
            max(
                float(np.linalg.norm(cloud.mean(axis=0) - view.mm(mean))) / 3,
                abs(len(cloud) / sum(map(len, found)) - weight) / 0.1,
                geometry.angle_between(long_axis(np.cov(cloud.T)), long_axis(covariance)) / 12,
            )
            for cloud, (weight, mean, covariance) in zip(paired, mixture, strict=True)
        )
        for paired in permutations(found)
    )


@match_parameters.verifier
def by_place_share_and_direction(shown: qg.Shown) -> qg.Seen:
    seen = {panel.label: clouds(panel, 2) for panel in shown.figure.panels}
    misfits = {
        (f"Mixture {number}", label): misfit(shown.panel.view, found, mixture)
        for number, mixture in enumerate(shown["mixtures"], start=1)
        for label, found in seen.items()
    }
    ranked = sorted(misfits, key=misfits.__getitem__)
    pairs = 4 if shown["ask"] == "match" else 1
    answers = {"match": dict(ranked[:pairs]), "parameters": ranked[0][0], "sample": ranked[0][1]}
    return qg.Seen(
        answers[shown["ask"]],
        qg.Margin("closeness of the match", 1 / misfits[ranked[pairs - 1]], 1),
        qg.Margin("misfit of the nearest rival", misfits[ranked[pairs]], 3),
        min(map(clearance, seen.values()), key=lambda margin: margin.measured),
    )

from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.stats import norm

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from quizgen.kit import cues as _cues
from quizgen.numerics.arrays import Floats

STEM = f"""
Each measurement $y_i$ of a linear relation has independent Gaussian noise of a known standard deviation $s_i$, drawn as
a bar from $y_i - s_i$ to $y_i + s_i$. One panel shows ordinary least squares (OLS). Another shows weighted least
squares (WLS), which minimises {_regression.WEIGHTED_COST} with weights that make it the maximum-likelihood fit.
{{% if panels == 3 %}}A third uses the reciprocals of those weights by mistake.{{% endif %}}
"""
SOLUTION = r"""
The negative log-likelihood is $\sum_i (y_i - w x_i - b)^2 / (2 s_i^2)$ plus a constant, so the right weights are
$\beta_i \propto 1/s_i^2$. WLS therefore keeps close to the points with short bars. OLS treats all points alike, and the
noisy ones drag it away.{% if panels == 3 %} The reciprocal weights $s_i^2$ trust the noisy points most.{% endif %}
{{ table | table(2) }}
"""
SUITED = """
The WLS weights are fixed only up to a common factor. If a point with $s_i = {{ known }}$ has the weight {{ weight }},
what is the weight of a point with $s_i = {{ other }}$?
"""
SCALED = r"${{ weight }} \cdot ({{ known }} / {{ other }})^2 = {{ suited | dp }}$"
POWERS = {"WLS": -2, "OLS": 0, "reciprocal weights": 2}
LOOKS = {
    "WLS": "It keeps closest to the points with short bars: WLS.",
    "OLS": "It is pulled off the points with short bars, as all points count alike: OLS.",
    "reciprocal weights": "It strays furthest from the points with short bars: the reciprocal weights.",
}
COUNT = 12
# From left to right, "|" is a noisy measurement and "." a precise one.
LAYOUTS = (".|.|.|.|.|.|", "..||..||..||", "|||......|||", "...||||||...", "...|.|.||.||", "||.||.|.|...")


def measurements(draw: qg.Draw) -> tuple[Floats, Floats]:
    """Points and their standard deviations. Of several samples, the one whose noise tilts or lifts a line most."""
    x = np.round(np.linspace(-5, 5, COUNT) + draw.rng.uniform(-0.15, 0.15, COUNT), 2)
    noisy = np.array(list(draw.key(LAYOUTS))) == "|"
    spreads = np.round(np.where(noisy, draw.rng.uniform(1.4, 2, COUNT), draw.rng.uniform(0.3, 0.4, COUNT)), 1)
    samples = spreads * draw.rng.standard_normal((40, COUNT)).clip(-1.9, 1.9)
    trends = np.vander(x, 2) @ np.polyfit(x, samples.T, 1)
    noise = samples[np.abs(trends[~noisy]).mean(axis=0).argmax()]
    slope = draw.key([1, -1]) * draw.rng.uniform(0.15, 0.4)
    return np.round(np.column_stack([x, slope * x + noise]), 2), spreads


@qg.question_type(
    "wls.versus-ols",
    title="Weighted or ordinary least squares",
    stem=STEM,
    solution=SOLUTION,
    hint="Write down the log-likelihood of one point. What multiplies its squared residual?",
    minutes=3,
)
def versus_ols(draw: qg.Draw, *, ask: Literal["WLS", "OLS", "match"], panels: Literal[2, 3] = 3) -> qg.Draft:
    methods = dict(zip("ABC", draw.shuffled(list(POWERS)[:panels]), strict=False))
    points, spreads = measurements(draw)
    bars = np.array([[(x, y - s), (x, y + s)] for (x, y), s in zip(points, spreads, strict=True)])
    view = qg.View.around(bars, (80, 55) if panels == 2 else (55, 55), equal=False, pad=0.05)
    data: list[qg.Mark] = [qg.Lines(bars, "thin"), qg.Points(points)]
    lines = {method: least_squares.fit(points, spreads ** POWERS[method]) for method in methods.values()}
    drawn = [
        qg.Panel(view, [*data, _regression.across(view, lines[method])], letter, note=method)
        for letter, method in methods.items()
    ]
    letters = {method: letter for letter, method in methods.items()}
    if ask == "match":
        first = qg.matching("Which panel shows each fit?", {name: letters[name] for name in POWERS if name in letters})
    else:
        options = {letter: LOOKS[method] for letter, method in methods.items()}
        first = qg.choice("Which panel shows **{{ ask }}**?", options, letters[ask])

    precise, weight = draw.pick([0.2, 0.4, 0.5, 0.8, 1]), draw.pick(range(2, 13))
    known, other = draw.shuffled([precise, round(precise * draw.rng.uniform(1.4, 3.5), 1)])
    suited = weight * (known / other) ** 2
    slips = {
        "Weights by $1/s_i$, although the weight multiplies a squared residual.": weight * known / other,
        "Weights by the variance $s_i^2$.": weight * (other / known) ** 2,
        "Weights by $1/s_i^4$.": weight * (known / other) ** 4,
    }
    second = qg.numeric(SUITED, suited, tolerance=max(0.02, round(0.015 * suited, 2)), slips=slips, explain=SCALED)
    x, y = points[spreads < 1].T
    rows = [[letter, method, np.abs(y - lines[method].at(x)).mean()] for letter, method in methods.items()]
    return qg.Draft(
        [first, second],
        qg.Figure(drawn, "Straight lines through the same points, which have long or short error bars."),
        given={"known": known, "weight": weight, "other": other},
        work={"table": [["Panel", "Fit", "Mean distance from the precise points"], *rows], "suited": suited},
    )


@versus_ols.verifier
def by_the_precise_points(shown: qg.Shown) -> list[qg.Finding]:
    bars = np.array(shown.panel.paths("thin"))
    lengths = np.ptp(bars[..., 1], axis=1)
    precise = bars[lengths < lengths.max() / 2].mean(axis=1)
    misses = {label: _regression.mean_miss(panel, precise) for label, panel in shown.panels.items()}
    order = sorted(misses, key=misses.__getitem__)
    steps = list(pairwise(order))
    margins = [
        qg.Margin("mm further from the precise points", min(misses[b] - misses[a] for a, b in steps), 2),
        qg.Margin("mm between lines", min(_cues.curve_distance(*map(shown.panels.__getitem__, s)) for s in steps), 3),
    ]
    found = dict(zip(["WLS", "OLS", "reciprocal weights"], order, strict=False))
    # What a residual of 1 costs in log-likelihood.
    known, other = (norm.logpdf(0, scale=shown[s]) - norm.logpdf(1, scale=shown[s]) for s in ("known", "other"))
    return [
        qg.Seen(found if shown["ask"] == "match" else found[shown["ask"]], *margins),
        qg.Computed(shown["weight"] * other / known),
    ]

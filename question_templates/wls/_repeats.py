"""Two measurements at each of two x, so that the maximum-likelihood line can be found from the picture."""

from typing import NamedTuple

import attrs
import numpy as np
from scipy.optimize import minimize

import quizgen as qg
from quizgen.kit import Floats, marks, regression
from quizgen.kit.answers import require_fraction
from quizgen.kit.conventions import GAUSSIAN

from ._powers import slider

TEXT = qg.Messages(
    "wls_repeats",
    setting="The figure shows all four measurements. Every $x_i$, $y_i$ and $s_i$ is an integer.",
    alt="Two pairs of measurements with error bars, on squared paper.",
    ask="Find the slope of the WLS line.",
    working=r"""
        With only two values of $x$, the line is free to pass through the best height at each, which is the weighted
        mean of the two measurements there. Within a pair, only the ratio of the weights matters.
    """,
    mean=r"""At $x = {{ x }}$ the bars give $s_i = 1$ and $s_i = {{ spread }}$, so the weights are in the ratio
        {{ ratio }} to 1, and the weighted mean is
        $$\frac{ {{ ratio }} \cdot {{ precise }} + {{ noisy }} }{ {{ ratio }} + 1 } = {{ mean }}.$$""",
    slope=r"The slope is then $({{ right }} - {{ left }}) / {{ run }} = {{ answer }}$.",
    slip={
        "equal": "Gives all measurements the same weight, as ordinary least squares does.",
        "unsquared": "Uses the weights $1/s_i$.",
        "variance": "Uses the weights $s_i^2$.",
        "precise": "Uses only the more precise measurement of each pair.",
    },
    fit="WLS line",
    weighted_mean="weighted mean",
)
WIDTH = 9
HEIGHT = 14
VIEW = attrs.evolve(qg.View.squared((0, WIDTH), (0, HEIGHT), 4.4), labels=marks.CURVE_AXES)
# By the noisy measurement's s, its distance from the precise one: the bars stay apart, yet the two are compatible.
GAPS = {2: (4, 5), 3: (5, 6, 7)}
# The power of s by which each mistake weights.
MISTAKES = {"equal": 0, "unsquared": -1, "variance": 2}


class Pair(NamedTuple):
    """At `x`, a `precise` measurement with s = 1, and a `noisy` one whose s is `spread`."""

    x: int
    precise: int
    noisy: int
    spread: int

    def mean(self, power: int) -> float:
        return float(np.average([self.precise, self.noisy], weights=[1, self.spread**power]))


def pair_at(draw: qg.Draw, x: int, spread: int, side: int) -> Pair:
    gap = side * draw.pick(GAPS[spread])
    precise = draw.pick(y for y in range(1, HEIGHT) if spread <= y + gap <= HEIGHT - spread)
    return Pair(x, precise, precise + gap, spread)


def error_bars(points: Floats, spreads: Floats) -> qg.Lines:
    """Heavy and with caps, to stand out from the grid line on which each lies."""
    stems = [[(x, y - spread), (x, y + spread)] for (x, y), spread in zip(points, spreads, strict=True)]
    caps = [[(x - 0.3, y), (x + 0.3, y)] for stem in stems for x, y in stem]
    return qg.Lines([*stems, *caps])


def repeats_form(draw: qg.Draw, noise: str, likelihood: str) -> qg.Draft:
    """`noise` opens the stem, and `likelihood` the solution."""
    left_spread, right_spread = draw.shuffled(GAPS)
    # The noisy measurements err in opposite directions, so that the weights turn the line and do not just lift it.
    side = draw.key([1, -1])
    run = draw.pick([4, 5])
    left = pair_at(draw, draw.pick([1, 2, 3]), left_spread, side)
    right = pair_at(draw, left.x + run, right_spread, -side)
    points = np.array([(pair.x, y) for pair in (left, right) for y in (pair.precise, pair.noisy)], dtype=float)
    spreads = np.array([1.0, left.spread, 1.0, right.spread])
    line = regression.fit(points, spreads**-2)
    require_fraction(line.slope)

    heights = {name: (left.mean(power), right.mean(power)) for name, power in MISTAKES.items()}
    heights["precise"] = (left.precise, right.precise)
    slips: dict[str, float] = {}
    for name, (start, end) in heights.items():
        slips[qg.sentences(TEXT.slip[name], TEXT.slope(left=start, right=end, run=run))] = (end - start) / run
    means = [TEXT.mean(ratio=pair.spread**2, mean=pair.mean(-2), **pair._asdict()) for pair in (left, right)]
    result = TEXT.slope(left=left.mean(-2), right=right.mean(-2), run=run)
    working = qg.paragraphs(qg.sentences(likelihood, TEXT.working), qg.sentences(*means, result))
    part = qg.numeric(TEXT.ask, line.slope, slips=slips, explain=working, points=2, check=by_climbing_the_likelihood)

    drawn: list[qg.Mark] = [
        error_bars(points, spreads),
        qg.Points(points),
        marks.regression_line(VIEW, *line, role="dashed", legend=TEXT.fit, reveal=True),
        qg.Points([(pair.x, pair.mean(-2)) for pair in (left, right)], "ring", legend=TEXT.weighted_mean, reveal=True),
    ]
    figure = qg.Figure([qg.Panel(VIEW, drawn)], TEXT.alt)
    explore = [slider(VIEW, points, spreads, error_bars(points, spreads), {-2: ""})]
    return qg.Draft([part], figure, explore=explore, stem=qg.sentences(noise, TEXT.setting))


def by_climbing_the_likelihood(shown: qg.Shown) -> qg.Computed:
    bars = np.array([path for path in shown.panel.paths() if path[0, 0] == path[1, 0]])
    x, y = bars.mean(axis=1).T
    variances = (np.ptp(bars[..., 1], axis=1) / 2) ** 2

    def surprise(line: Floats) -> float:
        return float(-np.log(GAUSSIAN(y, np.polyval(line, x - x.mean()), variances)).sum())

    return qg.Computed(minimize(surprise, [0, y.mean()]).x[0])

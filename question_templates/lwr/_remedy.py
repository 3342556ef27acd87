"""One fit whose error is mostly bias or mostly variance, and changes that may or may not reduce it."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, curves, marks

from ._local import KERNEL, METHOD, smoother

TEXT = qg.Messages(
    "lwr_remedy",
    stem="The figure shows its predictions and the training data.",
    alt="A regression curve through noisy points.",
    truth="true function",
    setting=r"Kernel width $\sigma$",
    ask="""This model suffers from either high bias or high variance. Which changes, each on its own, would
        substantially reduce that problem?""",
    fault={
        "variance": """The curve follows the noise of single points, so another sample would give other wiggles: this
            is high variance. It falls when each prediction averages over more points.""",
        "bias": """The curve misses whole stretches of points on the same side, as it would for other samples too: this
            is high bias. It falls when the local model can follow the true function more closely.""",
    },
    change={
        "wider": r"Triple $\sigma$.",
        "narrower": r"Divide $\sigma$ by 3.",
        "squeezed": r"Divide all $x$ by 3, queries included, and keep $\sigma$.",
        "stretched": r"Multiply all $x$ by 3, queries included, and keep $\sigma$.",
        "denser": "Train on four times as many points from the same range.",
        "parabolas": "Fit a local parabola instead of a local line.",
    },
    effect={
        "wider": "Each line averages over more points and a longer stretch: less variance, but more bias.",
        "narrower": "Each line serves a shorter stretch and rests on fewer points: less bias, but more variance.",
        "squeezed": r"All distances shrink, which acts like a larger $\sigma$: less variance, but more bias.",
        "stretched": r"All distances grow, which acts like a smaller $\sigma$: less bias, but more variance.",
        "denser": """More points average out more noise, so the variance falls. Each line still spans the same stretch,
            so the bias stays about the same.""",
        "parabolas": "A parabola can follow a bend, but has one more parameter to fit: less bias, but more variance.",
    },
)
X = np.linspace(*curves.X_RANGE, 161)
VIEW = qg.View((-0.3, 10.3), (-2, 2), (84, 52), "ticks", marks.CURVE_AXES, (2, 1))
NOISE = 0.22
COUNT = 50
# By the larger part of the error.
WIDTHS = {"variance": (0.15, 0.18), "bias": (1.4, 1.6, 1.8)}
STOPS = (0.15, 0.25, 0.4, 0.7, 1.2, 3, 6)
# Of each pair, the first reduces the variance and the second the bias.
PAIRS = (("wider", "narrower"), ("squeezed", "stretched"), ("denser", "parabolas"))
# What is left of an error after a remedy, at most, and after any other change, at least.
CURED = 0.6
UNCURED = 0.85
# How many times the larger part of the error exceeds the smaller.
DOMINANCE = 10
# In degrees. A curve that bends by more follows the noise.
WIGGLY = 600


class Model(NamedTuple):
    """It is trained on `size` evenly spaced x, which are first multiplied by `scale`."""

    width: float
    scale: float = 1
    size: int = COUNT
    degree: int = 1

    def errors(self, function: curves.Curve) -> dict[str, float]:
        """The squared bias and the variance, averaged along x."""
        x = np.linspace(*curves.X_RANGE, self.size)
        queries = np.linspace(*curves.X_RANGE, COUNT)
        distances = self.scale * (x - queries[:, None])
        roots = np.sqrt(KERNEL(distances, 0, self.width))
        design = roots[..., None] * distances[..., None] ** np.arange(self.degree + 1)
        shares = np.linalg.pinv(design)[:, 0] * roots
        return {
            "bias": float(np.mean((shares @ function(x) - function(queries)) ** 2)),
            "variance": float(NOISE**2 * (shares**2).sum(axis=1).mean()),
        }


def changed(width: float) -> dict[str, Model]:
    return {
        "wider": Model(3 * width),
        "narrower": Model(width / 3),
        "squeezed": Model(width, scale=1 / 3),
        "stretched": Model(width, scale=3),
        "denser": Model(width, size=4 * COUNT),
        "parabolas": Model(width, degree=2),
    }


def picture(points: Floats, function: curves.Curve, width: float) -> qg.Panel:
    curve = smoother(points[:, 0], X, width) @ points[:, 1]
    qg.require(np.abs([*curve, *points[:, 1]]).max() < VIEW.ylim[1], "the curve or a point leaves the panel")
    drawn: list[qg.Mark] = [
        qg.Points(points, legend=marks.LEGENDS.data),
        qg.Lines([np.column_stack([X, curve]).round(3)], legend=marks.LEGENDS.prediction),
        qg.Lines([np.column_stack([X, function(X)]).round(3)], "dashed", legend=TEXT.truth, reveal=True),
    ]
    return qg.Panel(VIEW, drawn)


def remedies(draw: qg.Draw) -> qg.Draft:
    fault = draw.key(WIDTHS)
    # One of the first two changes always helps, so that "more data" or "a parabola" is never the whole answer.
    sides = draw.shuffled([0, 1])
    # The last two changes are both offered, since neither is the other's opposite.
    offered = [PAIRS[0][sides[0]], PAIRS[1][sides[1]], *PAIRS[2]]
    function = curves.curve(draw.rng, draw.pick(curves.FAMILIES))
    width = draw.pick(WIDTHS[fault])
    before = Model(width).errors(function)
    qg.require(before[fault] > DOMINANCE * min(before.values()), "neither part of the error dominates")

    left = {name: changed(width)[name].errors(function)[fault] / before[fault] for name in offered}
    qg.require(not any(CURED < share < UNCURED for share in left.values()), "a change helps only a little")
    options = {TEXT.change[name]: TEXT.effect[name] for name in offered}
    key = [TEXT.change[name] for name in offered if left[name] <= CURED]
    part = qg.multiple(TEXT.ask, options, key, explain=TEXT.fault[fault], points=2, check=by_diagnosis)

    points = curves.sample(draw.rng, function, COUNT, NOISE)
    slider = qg.Slider(TEXT.setting, sorted({width, *STOPS}), lambda stop: picture(points, function, stop))
    figure = qg.Figure([picture(points, function, width)], TEXT.alt)
    return qg.Draft([part], figure, explore=[slider], stem=qg.sentences(METHOD, TEXT.stem))


def by_diagnosis(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    bending = cues.bending(panel)
    if bending > WIGGLY:
        cures = [pair[0] for pair in PAIRS]
        margin = qg.Margin("degrees by which the curve bends", bending, 1.5 * WIGGLY)
    else:
        cures = [pair[1] for pair in PAIRS]
        margin = qg.Margin("mm by which the curve misses the points", cues.mean_miss(panel, panel.points()), 4)
    return qg.Seen([option for option in shown.part.options if option.name in cures], margin)

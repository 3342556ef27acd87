from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml import least_squares
from question_templates.lwr._wording import METHOD
from quizgen.kit import cues as _cues
from quizgen.kit import curves

STEM = METHOD + r" Each panel shows the predictions for the same data with a different kernel width $\sigma$."
SOLUTION = r"""
Only points within about $2\sigma$ of a query have much say in its line. With a narrow kernel these are a handful, so
the curve follows their noise and bends often. A wide kernel averages over many points, which smooths away first the
noise and then the shape of the data. The table adds up how far each curve turns, left or right, along its length.
{{ table }}
"""
LADDER = qg.Ladder(
    "kernel width",
    r"\sigma",
    [qg.Cue("total bending", _cues.bending, rises=False, ratio=1.5, gap=55, show="{:.0f}°")],
    [qg.Contrast("mm between curves", _cues.curve_distance, 2)],
)
X = np.linspace(*curves.X_RANGE, 161)
UP_OR_DOWN = ("rises", "falls")


def theory(draw: qg.Draw) -> qg.Ask:
    change = draw.key(["limit", "raised", "lowered"])
    variance = Claim.either(
        "the variance across training sets %s",
        UP_OR_DOWN,
        change == "lowered",
        "The wider the kernel, the more points share each prediction, so the less their noise moves it.",
    )
    if change == "limit":
        limit = Claim(
            "The curve tends to the ordinary least-squares line",
            "The curve tends to a constant, the mean of all $y_i$",
            "All weights tend to 1, so every query gets the ordinary least-squares line, slope included.",
        )
        return two_claims(r"What happens as $\sigma$ grows without bound?", limit, variance)
    error = Claim.either(
        "The training error %s",
        UP_OR_DOWN,
        change == "raised",
        "The narrower the kernel, the more a training point dominates its own prediction.",
    )
    return two_claims(
        rf"On data like these, what happens when $\sigma$ is {change} by a large factor?", error, variance
    )


@qg.question_type(
    "lwr.width",
    title="Locally weighted regression by its kernel width",
    stem=STEM,
    solution=SOLUTION,
    hint="How many points have a noticeable weight at one query when the kernel is narrow?",
    difficulty="easy",
)
def width(draw: qg.Draw, *, ask: Literal["increasing", "decreasing", "largest", "smallest", "match"]) -> qg.Draft:
    why = theory(draw)
    function = curves.curve(draw.rng, draw.key(curves.FAMILIES))
    points = curves.sample(draw.rng, function, draw.key([45, 55]), draw.key([0.22, 0.3]))
    view = qg.View.around(points, (55, 48), equal=False, pad=0.06)
    data = qg.Points(points, "faint", legend="data")

    def fit(sigma: float) -> qg.Panel:
        curve = np.round(np.column_stack([X, least_squares.local_predictions(points, X, sigma)]), 3)
        qg.require(view.ylim[0] < curve[:, 1].min() and curve[:, 1].max() < view.ylim[1], "a curve leaves the panel")
        return qg.Panel(view, [data, qg.Lines([curve], legend="prediction")])

    fits = {sigma: fit(sigma) for sigma in map(draw.pick, [(0.12, 0.15, 0.18), (0.5, 0.6, 0.8), (2.5, 3, 4, 5)])}
    rungs = LADDER.pick(draw, fits)
    figure = qg.Figure(rungs.panels, "Three regression curves through the same noisy points.")
    slider = qg.Slider(r"Kernel width $\sigma$", (0.12, 0.2, 0.3, 0.5, 0.8, 1.2, 2, 4, 10), fit)
    return qg.Draft([rungs.ask(ask), why], figure, work={"table": rungs.table}, explore=[slider])


@width.verifier
def by_bending(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]

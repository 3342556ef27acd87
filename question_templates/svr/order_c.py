from typing import Any, Literal

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, curves, marks, rounding
from quizgen.kit.conventions import SoftMargin
from quizgen.kit.rungs import Rungs

from ._tubes import OBJECTIVES, Fit, curve_in_tube, slack_strokes, view_of

TEXT = qg.Messages(
    title="SVR fits by their regularisation",
    stem=r"""Each panel shows support vector regression (SVR) with an RBF kernel, fitted to the same
        $\samples = {{ count }}$ points by minimising $${{ objective }}.$$ Only the penalty $C$ differs.""",
    hint="Which curve would the objective choose if points outside the tube cost almost nothing?",
    ladder={
        "own_data": r"""Each panel shows support vector regression (SVR) with an RBF kernel, fitted to its own sample
            of $\samples = {{ count }}$ points by minimising $${{ objective }}.$$ The samples have about the same
            scale and noise. Of the settings, only the penalty $C$ differs.""",
        "alt": "Regression curves through noisy points, each inside a tube.",
        "setting": "Penalty $C$",
        "look": r"""Look at the highest and the lowest points of each panel, and at how far the tube falls short of
            them. That distance is their slack, and $C$ is its price. A small $C$ makes slack cheap, so $\weights$
            stays short and the curve stays close to a constant, as in panel {{ lowest }}. A large $C$ makes it
            worth following the data up and down, as in panel {{ highest }}.""",
        "lower": "Its points lie farther outside the tube than those of panel {{ key }}, so its $C$ is smaller.",
        "higher": "Its points lie closer to the tube than those of panel {{ key }}, so its $C$ is larger.",
    },
    swing="Rise from trough to peak",
    slack="Mean slack",
    trend={
        "raised": r"""On the data of one panel, $C$ is **raised** from the smallest of the panels' values to the
            largest. Which statements about the optimum are true?""",
        "lowered": r"""On the data of one panel, $C$ is **lowered** from the largest of the panels' values to the
            smallest. Which statements about the optimum are true?""",
        "explain": r"""The objective trades a short $\weights$ against little slack, and $C$ is the rate of exchange.
            The numbers below are for the data of panel {{ source }}.""",
        "norm": {
            "rises": r"$\|\weights\|$ increases.",
            "falls": r"$\|\weights\|$ decreases.",
            "why": r"""A larger $C$ makes slack dearer, so a longer $\weights$ is worth its cost: from {{ low | dp }} to
                {{ high | dp }}.""",
            "why_lowered": r"""A smaller $C$ makes slack cheaper, so $\weights$ can be shorter: from {{ high | dp }} to
                {{ low | dp }}.""",
        },
        "multiplier": {
            "rises": "The maximum of the multipliers increases.",
            "falls": "The maximum of the multipliers decreases.",
            "why": "A larger $C$ raises the bound on every multiplier: the maximum goes from {{ low }} to {{ high }}.",
            "why_lowered": r"""A smaller $C$ lowers the bound on every multiplier: the maximum goes from {{ high }} to
                {{ low }}.""",
        },
        "support": {
            "rises": "The number of support vectors increases.",
            "falls": "The number of support vectors decreases.",
            "why": """Only points on or outside the tube are support vectors, and with a larger $C$ the tube takes in
                more of the data: from {{ low }} support vectors to {{ high }}.""",
            "why_lowered": r"""Only points on or outside the tube are support vectors, and at the smallest $C$ the tube
                misses much of the data: from {{ high }} support vectors to {{ low }}.""",
        },
        "loss": {
            "rises": r"The $\varepsilon$-insensitive loss on the training set increases.",
            "falls": r"The $\varepsilon$-insensitive loss on the training set decreases.",
            "why": """This loss is the total slack, of which a larger $C$ accepts less: from {{ low | dp(1) }} to
                {{ high | dp(1) }}.""",
            "why_lowered": r"""This loss is the total slack, of which a smaller $C$ accepts more: from
                {{ high | dp(1) }} to {{ low | dp(1) }}.""",
        },
    },
    weight={
        "own_data": r"""Each panel shows support vector regression (SVR) with an RBF kernel, fitted to its own sample
            of $\samples = {{ count }}$ points by minimising $${{ objective }}.$$ The samples have about the same
            scale and noise. Of the settings, only $\lambda$ differs.""",
        "alt": "Regression curves through noisy points, each inside a tube.",
        "setting": r"Regularisation weight $\lambda$",
        "look": r"""Here $\lambda$ is the price of a long $\weights$, so it acts in the opposite way to the usual $C$,
            which is the price of slack. Look at how far each tube falls short of the highest and the lowest points. A
            large $\lambda$ keeps $\weights$ short and the curve close to a constant, as in panel {{ highest }}. A small
            one lets the curve follow the data up and down, as in panel {{ lowest }}.""",
    },
    weight_trend={
        "raised": r"""On the data of one panel, $\lambda$ is **raised** from the smallest of the panels' values to the
            largest. Which statements about the optimum are true?""",
        "lowered": r"""On the data of one panel, $\lambda$ is **lowered** from the largest of the panels' values to the
            smallest. Which statements about the optimum are true?""",
        "explain": r"""The objective trades a short $\weights$ against little slack. The numbers below are for
            the data of panel {{ source }}.""",
        "norm": {
            "rises": r"$\|\weights\|$ increases.",
            "falls": r"$\|\weights\|$ decreases.",
            "why": r"A larger $\lambda$ charges more for a long $\weights$: from {{ low | dp }} to {{ high | dp }}.",
            "why_lowered": r"""A smaller $\lambda$ charges less for a long $\weights$: from {{ high | dp }} to
                {{ low | dp }}.""",
        },
        "support": {
            "rises": "The number of support vectors increases.",
            "falls": "The number of support vectors decreases.",
            "why": r"""Only points on or outside the tube are support vectors, and with a larger $\lambda$ the tube
                misses more of the data: from {{ low }} support vectors to {{ high }}.""",
            "why_lowered": r"""Only points on or outside the tube are support vectors, and at the smallest $\lambda$ the
                tube takes in much more of the data: from {{ high }} support vectors to {{ low }}.""",
        },
        "loss": {
            "rises": r"The $\varepsilon$-insensitive loss on the training set increases.",
            "falls": r"The $\varepsilon$-insensitive loss on the training set decreases.",
            "why": r"""This loss is the total slack, of which a larger $\lambda$ accepts more: from {{ low | dp(1) }}
                to {{ high | dp(1) }}.""",
            "why_lowered": r"""This loss is the total slack, of which a smaller $\lambda$ accepts less: from
                {{ high | dp(1) }} to {{ low | dp(1) }}.""",
        },
    },
)
REGULARISED = qg.Formula(
    r"\tfrac{\lambda}{2} \|\weights\|^2 + \sum_i (\xi_i + \xi_i^*)",
    lambda norm, slack, weight: weight * norm**2 / 2 + slack,
    norm=r"\|\weights\|",
    slack=r"\sum_i (\xi_i + \xi_i^*)",
    weight=r"\lambda",
)
# All but the last are small, since the curve stops changing once it has reached the data.
PRICES = (0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 10)
# For the slider only.
PRICES_BETWEEN = (0.5, 2)
NOISE = 0.14
SIZES = {3: (50, 46), 4: (68, 44)}


def edges_at_points(panel: qg.Panel) -> list[Floats]:
    return [np.interp(panel.points()[:, 0], *edge.T) for edge in panel.paths("dashed")]


def swing(panel: qg.Panel) -> float:
    return float(np.ptp(cues.on_paper(panel)[0][:, 1]))


def mean_slack(panel: qg.Panel) -> float:
    heights = panel.points()[:, 1]
    return float(np.abs(heights - heights.clip(*edges_at_points(panel))).mean() * panel.view.scale[1])


def slack_marks(panel: qg.Panel) -> list[qg.Mark]:
    return slack_strokes(panel.points(), *edges_at_points(panel))


LADDER = qg.Ladder(
    TEXT.ladder,
    "C",
    [
        qg.Cue(TEXT.swing, swing, rises=True, ratio=1.25, gap=4.5, show=""),
        qg.Cue(TEXT.slack, mean_slack, rises=False, ratio=1.4, gap=0.7, show="", mark=slack_marks),
    ],
    [qg.Contrast("mm between the curves", cues.curve_distance, 2)],
)
TRENDS = qg.Trends(
    TEXT.trend,
    rising={"norm": lambda fit: fit.norm, "multiplier": lambda fit: np.abs(fit.model.dual_coef_).max()},
    falling={"loss": lambda fit: fit.total_slack, "support": lambda fit: len(fit.model.support_)},
)
# Common sense expects a closer fit of a higher penalty. Which way λ acts has to be read from the objective.
WEIGHT_LADDER = qg.Ladder(
    TEXT.weight, r"\lambda", [attrs.evolve(cue, rises=not cue.rises) for cue in LADDER.cues], LADDER.contrasts
)
WEIGHT_TRENDS = qg.Trends(TEXT.weight_trend, rising=TRENDS.falling, falling={"norm": TRENDS.rising["norm"]})


def weights_at(prices: tuple[float, ...]) -> list[float]:
    return [rounding.significant(1 / price) for price in prices]


def draft(rungs: Rungs, trends: qg.Ask, given: dict[str, Any]) -> qg.Draft:
    """Without the ladder's table, which would only repeat the notes on the panels."""
    lowest, *_, highest = rungs.order
    first = rungs.ask(rungs.form, explain=rungs.ladder.text.look(lowest=lowest, highest=highest))
    return attrs.evolve(rungs.draft(given=given, work={"source": lowest}), parts=[first, trends])


@qg.question_type("svr.order-c", TEXT, difficulty="easy", deep=["lambda"])
def order_c(
    draw: qg.Draw, *, ask: Literal[qg.LadderForm, "lambda"], panels: Literal[3, 4] = 3, penalty: SoftMargin
) -> qg.Draft:
    count = draw.per_entry([30, 40])
    epsilon = draw.pick([0.15, 0.18, 0.2])
    width = draw.pick([0.8, 1.0, 1.2])

    def sample(draw: qg.Draw) -> Floats:
        return curves.sample(draw.rng, curves.curve(draw.rng, draw.key(curves.FAMILIES)), count, NOISE)

    def fit(points: Floats, c: float) -> Fit:
        return Fit.of(points, penalty.price(c, count), epsilon, width)

    def fit_at_weight(points: Floats, weight: float) -> Fit:
        return Fit.of(points, 1 / weight, epsilon, width)

    def picture(points: Floats, fitted: Fit) -> qg.Panel:
        view = view_of(points, SIZES[panels], epsilon, "box")
        return qg.Panel(view, [qg.Points(points, legend=marks.LEGENDS.data), *curve_in_tube(fitted, steps=61)])

    if ask == "lambda":
        weights = weights_at(PRICES)
        stops = weights_at(PRICES_BETWEEN)
        rungs = WEIGHT_LADDER.climb(
            draw, "own-data", sample, weights, fit_at_weight, picture, count=panels, stops=stops
        )
        return draft(rungs, WEIGHT_TRENDS.ask(draw, *rungs.ends), {"count": count, "objective": REGULARISED})

    penalties = [penalty.printed_c(price, count) for price in PRICES]
    stops = [penalty.printed_c(price, count) for price in PRICES_BETWEEN]
    rungs = LADDER.climb(draw, ask, sample, penalties, fit, picture, count=panels, stops=stops)
    trends = TRENDS.ask(draw, *rungs.ends, first_letter="W")  # no option C beside the penalty C
    return draft(rungs, trends, {"count": count, "objective": OBJECTIVES[penalty]})

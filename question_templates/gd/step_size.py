from collections.abc import Callable
from typing import Literal

import attrs
import numpy as np
from scipy.optimize import brentq

import quizgen as qg

from . import _curvatures, _sketches, _step_pictures
from ._bowl import Bowl

TEXT = qg.Messages(
    title="The learning rate of gradient descent",
    stem=r"Gradient descent is run with a constant learning rate $\rate > 0$.",
    hint="By what factor does one step multiply the distance from the minimum?",
    limit={
        "ask": r"""The loss is $L(\weight) = {{ terms | linear(['\\weight^2', '\\weight', '']) }}$. The iterates converge
            from every start if and only if $\rate < \rate_{\max}$. Find $\rate_{\max}$.""",
        "working": r"""A step subtracts $\rate L'(\weight)$. On a parabola, this multiplies the signed distance from the
            minimiser by $1 - \rate L''$, and here $L'' = {{ steep }}$. The distance shrinks as long as the factor is
            above $-1$, so $\rate_{\max} = 2 / {{ steep }} = {{ answer }}$.""",
        "oscillates": "Stops where the iterates begin to oscillate, though they still converge: $1 / {{ steep }} = {{ answer }}$.",
        "coefficient": "Takes the coefficient of a square for the curvature: $2 / {{ coefficient }} = {{ answer }}$.",
    },
    one_step={
        "ask": r"""Now the model $\hat{y} = \weight x$ is fitted to the points $(x, y) = {{ points[0] | vec }}$,
            ${{ points[1] | vec }}$ and ${{ points[2] | vec }}$. The loss is the mean squared error, with no factor
            $\frac{1}{2}$. Which $\rate$ reaches the minimum in a single step from every start?""",
        "working": r"""The distance from the minimiser vanishes if $1 - \rate L'' = 0$. The loss is
            $\frac{1}{3} \sum_i (\weight x_i - y_i)^2$, so $L'' = \frac{2}{3} \sum_i x_i^2$, whatever the targets are. Hence
            $$\rate = \frac{3}{2 \cdot ({{ inputs | squares }})} = {{ answer }}.$$""",
        "doubled": r"Loses the factor 2 from the square, which gives the limit of convergence: $3 / {{ total }} = {{ answer }}$.",
        "summed": r"Uses the sum of the squared errors: $1 / (2 \cdot {{ total }}) = {{ answer }}$.",
        "slope": "Gives the best weight, not the learning rate: ${{ moment }} / {{ total }} = {{ answer }}$.",
    },
    sketch={
        "ask": r"""Another run has the loss $L = {{ squares | linear(['\\weight_1^2', '\\weight_2^2']) }}$ and $\rate = {{ pace }}$.
            Draw its first three steps on the grid below, from the start at ${{ path[0] | vec }}$.""",
        "alt": "Squared paper for two weights, with the start and the minimum.",
        "explain": r"""Each step multiplies a weight by $1 - \rate\, \partial^2 L / \partial \weight_i^2$, which is
            ${{ factors[0] }}$ for $\weight_1$ and ${{ factors[1] }}$ for $\weight_2$. So the path zigzags across the valley while it
            creeps along it, through ${{ path[1] | vec }}$, ${{ path[2] | vec }}$ and ${{ path[3] | vec }}$.""",
        "rubric": {
            "first": "The first step ends at ${{ path[1] | vec }}$, within half a square.",
            "zigzag": "In the next two steps, of any length, both weights shrink in size, and only $\\weight_{{ 1 if factors[0] < 0 else 2 }}$ changes its sign each time.",
        },
    },
    growth={
        "ask": r"""Another loss is a parabola in one weight, and its smallest value is 0. With $\rate = {{ rate }}$, each step
            multiplies this loss by {{ growth }}. Which $\rate$ would reach the minimum in a single step?""",
        "working": r"""A step multiplies the signed distance from the minimiser by $1 - \rate L''$, and the loss by the square
            of that. Since $1 - \rate L''$ is below 1, it is the negative root, $-\sqrt{ {{ growth }} } = -{{ size }}$.
            That makes $\rate L'' = 1 + {{ size }}$. A single step needs $\rate L'' = 1$, and so
            $\rate = {{ rate }} / (1 + {{ size }}) = {{ answer }}$.""",
        "unrooted": "Takes the factor of the loss for that of the distance: ${{ rate }} / (1 + {{ growth }}) = {{ answer }}$.",
        "limit": r"Gives the limit of convergence: $2 \cdot {{ rate }} / (1 + {{ size }}) = {{ answer }}$.",
        "divided": "Divides by the factor of the loss: ${{ rate }} / {{ growth }} = {{ answer }}$.",
    },
)
DECIMALS = 3


def limit_part(draw: qg.Draw) -> qg.Ask:
    square = draw.pick([1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12])
    terms = [square, 2 * square * draw.pick([-3, -2, -1, 1, 2, 3]), draw.pick(range(1, 10))]
    steep = Bowl.of(2 * square).curvatures[-1]
    slips = {
        TEXT.limit.oscillates(steep=steep): 1 / steep,
        TEXT.limit.coefficient(coefficient=square): 2 / square,
    }
    return qg.numeric(
        TEXT.limit.ask(terms=terms),
        2 / steep,
        decimals=DECIMALS,
        symbol=r"\rate_{\max}",
        slips=slips,
        explain=TEXT.limit.working(steep=steep),
        points=2,
        check=by_an_equal_loss,
    )


def after_one_step(loss: Callable[[float], float], start: float, rate: float) -> float:
    """A central difference is exact on a parabola."""
    return start - rate * (loss(start + 1) - loss(start - 1)) / 2


def by_an_equal_loss(shown: qg.Shown) -> qg.Computed:
    """At the limit, a step lands as high on the other side."""
    loss = np.poly1d(shown["terms"])
    return qg.Computed(brentq(lambda rate: loss(after_one_step(loss, 10, rate)) - loss(10), 1e-4, 10))


def one_step_part(draw: qg.Draw) -> qg.Ask:
    inputs = np.sort(draw.rng.choice([-3, -2, -1, 1, 2, 3, 4], 3, replace=False))
    targets = draw.pick([-2, -1, 1, 2]) * inputs + draw.rng.integers(-1, 2, 3)
    total = inputs @ inputs
    moment = inputs @ targets
    slips = {
        TEXT.one_step.doubled(total=total): 3 / total,
        TEXT.one_step.summed(total=total): 1 / (2 * total),
        TEXT.one_step.slope(total=total, moment=moment): moment / total,
    }
    return qg.numeric(
        TEXT.one_step.ask(points=np.column_stack([inputs, targets])),
        1 / (2 * np.mean(inputs**2)),
        decimals=DECIMALS,
        symbol=r"\rate",
        slips=slips,
        explain=TEXT.one_step.working(inputs=inputs),
        points=2,
        check=by_two_starts,
    )


def by_two_starts(shown: qg.Shown) -> qg.Computed:
    """Only at the wanted rate do two starts land on the same weight."""

    def loss(weight: float) -> float:
        return float(np.mean([(weight * x - y) ** 2 for x, y in shown["points"]]))

    return qg.Computed(brentq(lambda rate: after_one_step(loss, 0, rate) - after_one_step(loss, 1, rate), 0, 10))


def growth_part(draw: qg.Draw) -> qg.Ask:
    size = draw.pick([1.2, 1.3, 1.4, 1.5, 1.8, 2, 2.5, 3])
    rate = draw.pick(range(2, 10)) / 10
    growth = round(size**2, 2)
    values = {"rate": rate, "growth": growth, "size": size}
    mistaken = {"unrooted": rate / (1 + growth), "limit": 2 * rate / (1 + size), "divided": rate / growth}
    return qg.numeric(
        TEXT.growth.ask(rate=rate, growth=growth),
        rate / (1 + size),
        decimals=DECIMALS,
        symbol=r"\rate",
        slips={TEXT.growth[name](**values): value for name, value in mistaken.items()},
        explain=TEXT.growth.working(**values),
        points=2,
        check=by_finding_the_parabola,
    )


def by_finding_the_parabola(shown: qg.Shown) -> qg.Computed:
    def excess(curvature: float) -> float:
        bowl = Bowl.of(curvature)
        before, after = bowl.loss(bowl.descend(1, shown["rate"], 1))
        return float(after / before - shown["growth"])

    return qg.Computed(1 / brentq(excess, 0.01, 100))


def draft_of(draw: qg.Draw, ask: str) -> qg.Draft:
    if ask == "range":
        return qg.Draft([limit_part(draw), one_step_part(draw)])
    if ask == "traces":
        return _step_pictures.traces(draw)
    if ask == "contours":
        return _step_pictures.contours(draw)
    if ask == "curves":
        return _step_pictures.curves(draw, growth_part(draw))
    return _curvatures.draft(draw, is_coupled=ask == "coupled")


@qg.question_type(
    "gd.step-size", TEXT, style="calculation", minutes=4, deep=["range", "two-weights", "coupled", "traces", "contours"]
)
def step_size(
    draw: qg.Draw, *, ask: Literal["range", "two-weights", "coupled", "traces", "contours", "curves"]
) -> qg.Draft:
    return attrs.evolve(draft_of(draw, ask), sketch=lambda: _sketches.first_steps(draw, TEXT.sketch))

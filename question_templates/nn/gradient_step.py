from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking
from quizgen.kit.answers import require_fraction

from . import _diagram
from ._network import Activation, Network, with_sums

TEXT = qg.Messages(
    title="One step of backpropagation",
    forward=r"""For the input $\mathbf{x} = {{ x | vec }}$, the forward pass gives $h_1 = {{ h[0] }}$, $h_2 = {{ h[1] }}$
        and $y = {{ y }}$. The target is $t = {{ target }}$, and the loss is $E = {{ loss }}$.""",
    descent=r"One step of gradient descent updates all weights at once, with learning rate $\rate = {{ rate }}$.",
    derivative="Recall that $g' = {{ formula }}$.",
    hint="Follow the path from the weight to the loss, and multiply the derivatives along it.",
    outer={
        "gradient": r"Compute $\partial E / \partial v_{{ outer }}$, where $v_{{ outer }}$ is the weight from $h_{{ outer }}$ to $y$.",
        "update": "What is the weight $v_{{ outer }}$ from $h_{{ outer }}$ to $y$ after the step?",
    },
    inner={
        "gradient": r"""Compute $\partial E / \partial \weight_{ {{ inner }}{{ source }} }$, where
            $\weight_{ {{ inner }}{{ source }} }$ is the weight from $x_{{ source }}$ to $h_{{ inner }}$.""",
        "update": r"""What is the weight $\weight_{ {{ inner }}{{ source }} }$ from $x_{{ source }}$ to $h_{{ inner }}$
            after the step?""",
    },
    outer_chain=r"""The error at the output is $\partial E / \partial y = y - t = {{ y }} - {{ target | paren }} = {{ error }}$.
        The weight $v_{{ outer }}$ multiplies $h_{{ outer }}$, so by the chain rule
        $\partial E / \partial v_{{ outer }} = (y - t)\, h_{{ outer }}$.""",
    inner_chain=r"""Let $z$ be the weighted sum that enters $h_{{ inner }}$, and $v_{{ inner }}$ the weight from
        $h_{{ inner }}$ to $y$. By the chain rule,
        $$\frac{\partial E}{\partial \weight_{ {{ inner }}{{ source }} } }
        = \frac{\partial E}{\partial y} \frac{\partial y}{\partial h_{{ inner }} }
        \frac{\partial h_{{ inner }} }{\partial z} \frac{\partial z}{\partial \weight_{ {{ inner }}{{ source }} } }
        = (y - t)\, v_{{ inner }}\, g'(z)\, x_{{ source }}.$$""",
    slope={
        "relu": "The unit $h_{{ inner }}$ is active, so $g' = 1$.",
        "sigmoid": r"Here $g' = {{ value }} \cdot (1 - {{ value }}) = {{ slope }}$.",
        "tanh": "Here $g' = 1 - {{ value | paren }}^2 = {{ slope }}$.",
    },
    downhill=r"""To three decimals, the gradient is ${{ gradient | dp(3) }}$. Gradient descent subtracts $\rate$ times the gradient
        from the weight.""",
    result={
        "gradient": r"""That gives ${{ factors | map("paren") | join(" \\cdot ") }} = {{ answer }}$.""",
        "update": r"""The step then gives
            ${{ start }} - {{ factors | map("paren") | join(" \\cdot ") }} = {{ answer }}$.""",
    },
    slip={
        "doubled": r"Forgets that the $\frac{1}{2}$ in the loss cancels the 2.",
        "own_weight": "Multiplies by the weight itself, not by the hidden unit's value.",
        "slope_for_value": "Multiplies by the hidden unit's slope $g'$, not by its value.",
        "no_input": "Leaves out the input.",
        "no_onward": "Leaves out the weight from the hidden unit to the output.",
        "no_slope": "Leaves out the slope of the activation.",
        "sign": "Takes $t - y$ for the error, which reverses the sign.",
        "no_rate": "Leaves out the learning rate.",
    },
)
LOSS = qg.Formula(r"\tfrac{1}{2}(y - t)^2", lambda y, target: (y - target) ** 2 / 2, y="y", target="t")
# In terms of the unit's value.
SLOPES = {
    "sigmoid": qg.Formula(r"g\,(1 - g)", lambda g: g * (1 - g), g="g"),
    "tanh": qg.Formula("1 - g^2", lambda g: 1 - g**2, g="g"),
}
# A factor of ±1 could be left out unnoticed.
FACTORS = (-3.0, -2.0, 2.0, 3.0)
# With fewer in the forward pass, the product of four factors would not be right to two.
DECIMALS = 4
# Admits a slope that was rounded to three decimals.
INNER_TOLERANCE = 0.04
# The outer weight's gradient has only two factors, and both are printed.
OUTER_TOLERANCE = 0.01
# The error y - t is a factor of both gradients, so a slip in it changes both in the same proportion.
FOLLOWS = {
    "gradient": "outer_answer * proportion",
    # The step is a divisor, so that nothing follows from copying a weight out of the figure.
    "update": "inner_start - proportion / (1 / (outer_start - outer_answer))",
}


class Chain(NamedTuple):
    """A weight, and the factors of its gradient, of which the first is the error. `mistaken` has others by name."""

    weight: float
    factors: list[float]
    mistaken: dict[str, list[float]]

    @property
    def gradient(self) -> float:
        return prod(self.factors)


def sample(draw: qg.Draw, x: Floats, inner: int, activation: Activation) -> Network:
    """The unit `inner` passes a gradient back: it is the active ReLU, or else far from saturation."""
    if activation == "relu":
        own = draw.pick(range(2, 7))
        other = -draw.pick(range(1, 6))
    else:
        own = draw.pick([-1, 1])
        other = draw.pick([-2, 1, 2] if own < 0 else [-2, 2])
    sums = np.roll([own, other], inner)
    return with_sums(draw.rng, x, sums, draw.rng.choice(FACTORS, 2, replace=False), activation)


def part(
    prompt: str, method: str, chain: Chain, rate: float | None, tolerance: float | None, **settings: Any
) -> qg.Ask:
    """Asks for the gradient, or with a `rate` for the weight after the step. No `tolerance` if nothing is rounded."""
    error, *rest = chain.factors
    mistaken = chain.mistaken | {"doubled": [2, error, *rest], "sign": [-error, *rest]}
    right = chain.factors
    result = TEXT.result.gradient
    if rate:
        mistaken = {name: [rate, *factors] for name, factors in mistaken.items()} | {"no_rate": right}
        right = [rate, *right]
        method = qg.sentences(method, TEXT.downhill(gradient=round(chain.gradient, 3)))
        result = TEXT.result.update(start=chain.weight)

    def outcome(factors: list[float]) -> float:
        return float(chain.weight - prod(factors) if rate else prod(factors))

    slips: dict[str, float] = {}
    for name, factors in mistaken.items():
        printed = np.round(factors, DECIMALS).tolist()
        slips[qg.sentences(TEXT.slip[name], result(factors=printed))] = outcome(printed)
    is_whole = tolerance is None and not rate
    if not is_whole:
        require_fraction(outcome(right))
    return qg.numeric(
        prompt,
        outcome(right),
        decimals=0 if is_whole else 2,
        tolerance=tolerance,
        slips=slips,
        explain=qg.paragraphs(method, result(factors=np.round(right, DECIMALS).tolist())),
        check=by_nudging_the_weight,
        **settings,
    )


def by_nudging_the_weight(shown: qg.Shown) -> qg.Computed:
    net = _diagram.read(shown)
    inputs = _diagram.printed_inputs(shown)
    printed = {"h_1": shown["h"][0], "h_2": shown["h"][1], "y": shown["y"]}
    if any(abs(net.value(unit, inputs) - value) > 10**-DECIMALS for unit, value in printed.items()):
        raise ValueError("the printed forward pass is not that of the drawn network")
    if shown.part.prompt in (TEXT.outer.gradient, TEXT.outer.update):
        arrow = (f"h_{shown['outer']}", "y")
    else:
        arrow = (f"x_{shown['source']}", f"h_{shown['inner']}")

    def loss(nudge: float) -> float:
        nudged = net._replace(weights=net.weights | {arrow: net.weights[arrow] + nudge})
        return float(LOSS(nudged.value("y", inputs), shown["target"]))

    gradient = checking.slope(loss)
    if shown.part.prompt.name == "gradient":
        return qg.Computed(gradient)
    return qg.Computed(net.weights[arrow] - shown["rate"] * gradient)


@qg.question_type("nn.gradient-step", TEXT, style="calculation", minutes=5)
def gradient_step(draw: qg.Draw, *, ask: Literal["gradient", "update"], activation: Activation) -> qg.Draft:
    is_relu = activation == "relu"
    source = draw.key([0, 1])
    inner = draw.key([0, 1])
    # An inactive ReLU would make the first answer a plain zero.
    outer = inner if is_relu else 1 - inner
    rates = [0.1, 0.2] if is_relu else [0.3, 0.4]
    rate = draw.pick(rates) if ask == "update" else None
    x = draw.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], 2)
    x[source] = draw.pick(FACTORS)
    net = sample(draw, x, inner, activation)
    h = net.hidden(x)
    y = float(net.predict(x))
    target = round(y) + draw.pick([-4, -3, -2, 2, 3, 4])
    error = y - target
    slope = 1.0 if is_relu else float(SLOPES[activation](h[inner]))
    onward = net.v[inner]

    effect_of_h = abs(error * (1 - abs(h[outer]))) * (rate or 1)
    qg.require(is_relu or effect_of_h > 4 * OUTER_TOLERANCE, "leaving out a saturated unit's value gives the key too")
    mix_ups = {"own_weight": [error, net.v[outer]]}
    omissions = {"no_input": [error, onward, slope], "no_onward": [error, slope, x[source]]}
    if not is_relu:
        omissions["no_slope"] = [error, onward, x[source]]
        mix_ups["slope_for_value"] = [error, float(SLOPES[activation](h[outer]))]
        effect_of_slope = abs(error * h[outer] - prod(mix_ups["slope_for_value"])) * (rate or 1)
        qg.require(effect_of_slope > 4 * OUTER_TOLERANCE, "a unit's slope is nearly its value")
    last = Chain(net.v[outer], [error, h[outer]], mix_ups)
    first = Chain(net.w[source, inner], [error, onward, slope, x[source]], omissions)
    inner_method = qg.sentences(TEXT.inner_chain, TEXT.slope[activation](value=h[inner].round(DECIMALS)))
    parts = [
        part(TEXT.outer[ask], TEXT.outer_chain, last, rate, None if is_relu else OUTER_TOLERANCE, name="outer_answer"),
        part(
            TEXT.inner[ask],
            inner_method,
            first,
            rate,
            None if is_relu else INNER_TOLERANCE,
            follows=FOLLOWS[ask],
            points=2,
        ),
    ]

    recall = "" if is_relu else qg.reminder(TEXT.derivative(formula=SLOPES[activation]))
    stem = qg.paragraphs(
        qg.sentences(_diagram.introduction(activation), recall),
        qg.sentences(TEXT.forward(loss=LOSS), TEXT.descent if rate else ""),
    )
    given = {"x": x, "h": h.round(DECIMALS), "y": round(y, DECIMALS), "target": target}
    given |= {"outer": outer + 1, "inner": inner + 1, "source": source + 1}
    if rate:
        given["rate"] = rate
    chains = {"v": last, "w": first}
    work = {
        "error": round(error, DECIMALS),
        "slope": round(slope, DECIMALS),
        "proportion": first.gradient / last.gradient,
        "outer_start": last.weight,
        "inner_start": first.weight,
        # For an instructor's own wording.
        "onward": onward,
        "before": {symbol: chain.weight for symbol, chain in chains.items()},
        "after": {symbol: chain.weight - (rate or 0) * chain.gradient for symbol, chain in chains.items()},
        "gradients": {symbol: round(chain.gradient, 2) for symbol, chain in chains.items()},
    }
    figure = qg.Figure([_diagram.diagram(net)], _diagram.TEXT.alt)
    return qg.Draft(parts, figure, given=given, work=work, stem=stem)

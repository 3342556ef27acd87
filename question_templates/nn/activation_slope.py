from collections.abc import Callable
from itertools import pairwise
from math import prod
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import checking, diagrams
from quizgen.kit.answers import require_fraction

from . import _gradient_by_layer, _relu_slopes, _squashing
from ._squashing import FUNCTIONS, INVERSES, PEAKS, RIVALS, Squashing, mistaken_slopes, slope_at

Check = Callable[[qg.Shown], qg.Finding]

TEXT = qg.Messages(
    title="The slope of an activation, and vanishing gradients",
    hint="Every activation on a path multiplies the gradient by its slope. Can you get that slope from the unit's value?",
    product=r"""That gives ${{ factors | map("paren") | join(" \\cdot ") }} = {{ answer }}$.""",
    unit={
        "stem": "A hidden unit has the pre-activation $z$ and the value $h = g(z)$.",
        "ask": r"""For one sample, the forward pass gives $h = {{ h }}$, and the backward pass gives
            $\partial E / \partial h = {{ upstream }}$ for the loss $E$. Compute $\partial E / \partial z$.""",
        "working": r"Here it is ${{ slope }}$, and the chain rule multiplies $\partial E / \partial h$ by it.",
    },
    steepest={
        "ask": r"""Now let $z = {{ line | linear(["x", ""]) }}$, and let the output be $y = {{ outer }} \, h$. What is the largest
            value of $|\mathrm{d}y / \mathrm{d}x|$ over all $x$?""",
        "working": """By the chain rule, the derivative is $g'(z)$ times the two weights. The bias only moves the steepest
            point, and signs do not matter here.""",
        "at_zero": "Evaluates the slope at $x = 0$, not at $z = 0$.",
        "no_inner": "Leaves out the weight of $x$.",
    },
    chain={
        "stem": """The diagram shows a chain of units, with the weights on the arrows and each unit's value in a forward pass
            beside it. Each unit also has a bias, which is not shown.""",
        "sigmoid": "The activation is the logistic sigmoid.",
        "tanh": "The activation is tanh.",
        "alt": "A chain from the input x through three units.",
        "value": "${{ value }}$",
        "ask": r"Compute $\partial h_3 / \partial x$ for this forward pass.",
        "working": """The three slopes are ${{ slopes | vec }}$. Each unit multiplies the gradient by its incoming weight and by
            its slope.""",
        "no_weights": "Leaves out the weights.",
        "last": "Includes the slope of the last unit only.",
    },
    deep={
        "ask": r"""Another chain has {{ depth }} such units, and each has the incoming weight ${{ weight }}$. What is the largest
            derivative of its last unit with respect to $x$ that any biases can give?""",
        "working": """Biases can put every unit at its steepest point. Each unit then multiplies the gradient by the same factor,
            so the gradient vanishes with depth if that factor is below 1, and explodes if it is above.""",
        "result": r"That gives $({{ weight }} \cdot {{ peak }})^{ {{ depth }} } = {{ answer }}$.",
        "added": r"Adds the factors up: ${{ depth }} \cdot {{ weight }} \cdot {{ peak }} = {{ answer }}$.",
    },
)
VALUES = {"sigmoid": (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9), "tanh": (-0.9, -0.8, -0.7, -0.6, 0.6, 0.7, 0.8, 0.9)}
# Large enough for a gradient of several units to keep two decimals.
CHAIN_WEIGHTS = {"sigmoid": (-6, -5, -4, -3, 3, 4, 5, 6), "tanh": (-4, -3, -2, 2, 3, 4)}
DEEP_WEIGHTS = {
    "sigmoid": (2.8, 3, 3.2, 3.4, 3.6, 4.4, 4.8, 5, 6),
    "tanh": (0.7, 0.75, 0.8, 0.85, 0.9, 1.1, 1.2, 1.25, 1.5),
}
SMALLEST_GRADIENT = 0.1
CHAIN = ("x", "h_1", "h_2", "h_3")


def product_part(
    prompt: str, method: str, factors: list[float], mistaken: dict[str, list[float]], check: Check, points: int = 1
) -> qg.Ask:
    slips: dict[str, float] = {
        qg.sentences(why, TEXT.product(factors=each)): prod(each) for why, each in mistaken.items()
    }
    working = qg.sentences(method, TEXT.product(factors=factors))
    require_fraction(prod(factors))
    return qg.numeric(prompt, prod(factors), slips=slips, explain=working, points=points, check=check)


def by_inverting(shown: qg.Shown) -> qg.Computed:
    z = INVERSES[shown["activation"]](shown["h"])
    return qg.Computed(shown["upstream"] * checking.slope(FUNCTIONS[shown["activation"]], at=z))


def by_sweeping(shown: qg.Shown) -> qg.Computed:
    weight, bias = shown["line"]
    x = np.linspace(-3, 3, 12_001)
    y = shown["outer"] * FUNCTIONS[shown["activation"]](weight * x + bias)
    return qg.Computed(np.abs(np.gradient(y, x)).max())


def unit(draw: qg.Draw, activation: Squashing) -> qg.Draft:
    h = np.array(draw.pick(VALUES[activation]))
    upstream = draw.pick([-8, -7, -6, -4, -3, -2, 2, 3, 4, 6, 7, 8])
    slope = float(slope_at(activation, h))
    mistaken = {why: [upstream, float(each)] for why, each in mistaken_slopes(activation, h).items()}
    method = qg.sentences(_squashing.TEXT.rule[activation], TEXT.unit.working(slope=slope))
    first = product_part(TEXT.unit.ask, method, [upstream, slope], mistaken, by_inverting)

    text = TEXT.steepest
    outer = draw.pick([0.6, 0.8, 1.2, 1.4, 1.6, 1.8, 2.2, 2.4])
    inner = draw.pick([-7, -6, -3, -2, 2, 3, 6, 7])
    bias = draw.pick([-2, -1, 1, 2])
    at_zero = float(slope_at(activation, FUNCTIONS[activation](bias)))
    mistaken = {
        _squashing.TEXT.wrong_peak[activation]: [outer, abs(inner), PEAKS[RIVALS[activation]]],
        text.at_zero: [outer, abs(inner), at_zero],
        text.no_inner: [outer, PEAKS[activation]],
    }
    method = qg.sentences(text.working, _squashing.TEXT.peak[activation])
    second = product_part(text.ask, method, [outer, abs(inner), PEAKS[activation]], mistaken, by_sweeping)
    given = {"h": float(h), "upstream": upstream, "line": [inner, bias], "outer": outer}
    return qg.Draft(
        [first, second], given=given, stem=qg.sentences(TEXT.unit.stem, _squashing.TEXT.activation[activation])
    )


def through(shown: qg.Shown, weights: list[float], values: list[float]) -> float:
    """The numerical slope of a chain, with the biases that give its units these values at x = 0."""
    g = FUNCTIONS[shown["activation"]]
    sums = INVERSES[shown["activation"]](values)
    biases = sums - np.multiply(weights, [0, *values[:-1]])

    def last_unit(signal: float) -> float:
        for weight, bias in zip(weights, biases, strict=True):
            signal = g(weight * signal + bias)
        return signal

    return checking.slope(last_unit)


def by_rebuilding(shown: qg.Shown) -> qg.Computed:
    drawn = diagrams.Structure.of(shown.panel.marks)
    weights = [shown.numbers(drawn.entering(name)[0].text)[0] for name in CHAIN[1:]]
    values = [shown.numbers(drawn.nodes[name].note)[0] for name in CHAIN[1:]]
    return qg.Computed(through(shown, weights, values))


def by_centring(shown: qg.Shown) -> qg.Computed:
    middle = float(FUNCTIONS[shown["activation"]](0))
    return qg.Computed(through(shown, [shown["weight"]] * shown["depth"], [middle] * shown["depth"]))


def deep_part(activation: Squashing, weight: float, depth: int) -> qg.Ask:
    text = TEXT.deep
    peak = PEAKS[activation]
    rival = PEAKS[RIVALS[activation]]
    slips = {
        qg.sentences(_squashing.TEXT.wrong_peak[activation], text.result(peak=rival)): (weight * rival) ** depth,
        text.added(peak=peak): depth * weight * peak,
    }
    working = qg.sentences(_squashing.TEXT.peak[activation], text.working, text.result(peak=peak))
    return qg.numeric(text.ask, (weight * peak) ** depth, slips=slips, explain=working, check=by_centring)


def chain(draw: qg.Draw, activation: Squashing) -> qg.Draft:
    weights = draw.rng.choice(CHAIN_WEIGHTS[activation], 3).tolist()
    values = draw.rng.choice(VALUES[activation], 3, replace=False)
    slopes = slope_at(activation, values)
    qg.require(abs(prod(weights) * slopes.prod()) > SMALLEST_GRADIENT, "the gradient is too small for two decimals")
    mistaken = {why: [*weights, *each] for why, each in mistaken_slopes(activation, values).items()}
    mistaken |= {TEXT.chain.no_weights: [*slopes], TEXT.chain.last: [*weights, slopes[-1]]}
    method = qg.sentences(_squashing.TEXT.rule[activation], TEXT.chain.working(slopes=slopes))
    first = product_part(TEXT.chain.ask, method, [*weights, *slopes], mistaken, by_rebuilding, points=2)
    weight = draw.pick(DEEP_WEIGHTS[activation])
    depth = draw.pick([4, 5, 6])

    units = zip(CHAIN[1:], values, strict=True)
    nodes = [
        qg.Node("x", "$x$"),
        *(qg.Node(name, f"${name}$", note=TEXT.chain.value(value=value)) for name, value in units),
    ]
    edges = [qg.Edge(*arrow, f"${each:+g}$") for arrow, each in zip(pairwise(CHAIN), weights, strict=True)]
    panel = diagrams.placed(nodes, edges, {name: (19 * place, 0) for place, name in enumerate(CHAIN)}, (6, 10))
    stem = qg.sentences(TEXT.chain.stem, TEXT.chain[activation])
    parts = [first, deep_part(activation, weight, depth)]
    return qg.Draft(parts, qg.Figure([panel], TEXT.chain.alt), {"weight": weight, "depth": depth}, stem=stem)


@qg.question_type("nn.activation-slope", TEXT, style="calculation", minutes=4, deep=["chain", "relu", "by-layer"])
def activation_slope(
    draw: qg.Draw, *, ask: Literal["unit", "chain", "relu", "by-layer"], activation: Squashing
) -> qg.Draft:
    """The form "relu" does not follow `activation`."""
    if ask == "relu":
        return _relu_slopes.draft(draw)
    if ask == "by-layer":
        return _gradient_by_layer.draft(draw, activation)
    return unit(draw, activation) if ask == "unit" else chain(draw, activation)

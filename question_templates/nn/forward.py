from itertools import pairwise, product
from math import exp, prod
from typing import Literal

import numpy as np
from scipy.special import expit

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction

from . import _diagram
from ._network import SMALL_WEIGHTS, Activation, Network, activate, definition, with_sums

TEXT = qg.Messages(
    title="A forward pass through a small network",
    lookup="{{ lookup | table }}",
    symmetry="For a negative sum, use the table with $g(-z) = -g(z)$.",
    hint="For each hidden unit, add up the arrows that enter it and its bias, and only then apply $g$.",
    output={
        "ask": r"Compute the output $y$ for the input $\mathbf{x} = {{ x | vec }}$.",
        "method": "Each hidden unit adds its bias to the weighted sum of its inputs, and applies $g$ to the total.",
        "unit": r"""$$z_{{ number }} = {{ incoming | products(x) }} {{ bias | signed }} = {{ total }}, \qquad
            h_{{ number }} = g({{ total }}) = {{ value }}$$""",
        "last": "The output unit does the same with the hidden values, but applies no activation.",
        "result": "So $y = {{ outgoing | products(hidden) }} {{ bias | signed }} = {{ answer }}$.",
    },
    probability={
        "ask": r"""The network is a binary classifier, and $y$ is the logit of the positive class. Compute the
            probability of that class for the input $\mathbf{x} = {{ x | vec }}$.""",
        "result": r"""So $y = {{ outgoing | products(hidden) }} {{ bias | signed }} = {{ logit | dp(3) }}$. The logistic
            sigmoid turns this logit into the probability $1 / (1 + e^{ {{ (-logit) | dp(3) }} }) = {{ answer }}$.""",
    },
    output_slip={
        "linear": "Leaves out the activation.",
        "output_bias": "Leaves out the output's bias.",
        "hidden_biases": "Leaves out the hidden units' biases.",
        "late_biases": "Adds the hidden units' biases after the activation.",
    },
    count={
        "one": """Another network is a standard multilayer perceptron with biases, and has one hidden layer of
            {{ layers[1] }} units. Its data have {{ layers[0] }} features and {{ layers[2] }} classes, and it has a
            softmax output. How many trainable parameters does it have?""",
        "two": """Another network is a standard multilayer perceptron with biases, and has hidden layers of
            {{ layers[1] }} and {{ layers[2] }} units, in that order. Its data have {{ layers[0] }} features and
            {{ layers[3] }} classes, and it has a softmax output. How many trainable parameters does it have?""",
    },
    count_working="""There is one input per feature and one output unit per class, and the softmax itself has no
        parameters. Each hidden or output unit has one weight for every unit in the layer before it, and one bias. That
        makes ${{ layers[:-1] | products(layers[1:]) }} = {{ arrows }}$ weights, and
        ${{ arrows }} + {{ layers[1:] | terms }} = {{ answer }}$ parameters in all.""",
    count_slip={
        "no_biases": "Leaves out the biases: ${{ layers[:-1] | products(layers[1:]) }} = {{ answer }}$.",
        "one_output": """Uses a single output unit:
            ${{ narrowed[:-1] | products(narrowed[1:]) }} + {{ narrowed[1:] | terms }} = {{ answer }}$.""",
        "per_layer": "Counts one bias per layer, not one per unit: ${{ arrows }} + {{ layers | length - 1 }} = {{ answer }}$.",
        "inputs": "Gives the inputs biases too: ${{ arrows }} + {{ layers | terms }} = {{ answer }}$.",
        "paths": r"""Multiplies all the layer sizes, which counts paths and not weights, and then adds the biases:
            ${{ layers | join(" \\cdot ") }} + {{ layers[1:] | terms }} = {{ answer }}$.""",
        "bias_units": """Adds a bias unit to every layer, and lets it receive weights as well:
            ${{ padded[:-1] | products(padded[1:]) }} = {{ answer }}$.""",
    },
)
# Only positive ones, so that a negative sum needs the shape of the activation.
ARGUMENTS = np.array([1, 2, 3])
# Admits hidden values that were rounded to two decimals.
TOLERANCE = 0.04
PROBABILITY_TOLERANCE = 0.02
# Beyond this, the probability is so near 0 or 1 that it could be guessed.
LARGEST_LOGIT = 2


def sample(draw: qg.Draw, x: Floats, units: int, activation: Activation) -> Network:
    """The hidden units' sums differ, and one of them is negative, so that the activation matters."""
    largest = 5 if activation == "relu" else ARGUMENTS.max()
    sizes = draw.rng.choice(np.arange(1, largest + 1), units, replace=False)
    sums = draw.rng.permutation(sizes * np.resize([1, -1], units))
    outgoing = draw.rng.choice(SMALL_WEIGHTS, units, replace=False)
    return with_sums(draw.rng, x, sums, outgoing, activation)


def output_part(net: Network, x: Floats) -> qg.Ask:
    """Tanh can be looked up without any knowledge of networks, so there the output has to be read as a logit."""
    is_logit = net.activation == "tanh"
    text = TEXT.probability if is_logit else TEXT.output

    def outcome(values: Floats, bias: float) -> tuple[qg.Message, float]:
        y = float(values @ net.v + bias)
        result = text.result(outgoing=net.v, hidden=values, bias=bias)
        return (result(logit=y), float(expit(y))) if is_logit else (result, y)

    hidden = net.hidden(x).round(3)
    unbiased = activate(net.activation, x @ net.w).round(3)
    mistaken = {
        "linear": (net.sums(x), net.c),
        "output_bias": (hidden, 0),
        "hidden_biases": (unbiased, net.c),
        "late_biases": (unbiased + net.b, net.c),
    }
    slips: dict[str, float] = {}
    for name, (values, bias) in mistaken.items():
        result, value = outcome(values, bias)
        slips[qg.sentences(TEXT.output_slip[name], result)] = value
    units = [
        TEXT.output.unit(number=unit + 1, incoming=net.w[:, unit], bias=net.b[unit], total=total, value=hidden[unit])
        for unit, total in enumerate(net.sums(x))
    ]
    symmetry = TEXT.symmetry if net.activation == "tanh" else ""
    method = qg.sentences(TEXT.output.method, definition(net.activation), symmetry, *units, TEXT.output.last)
    is_whole = net.activation == "relu"
    y = float(net.predict(x))
    if not is_whole:
        require_fraction(y)
    qg.require(not is_logit or abs(y) < LARGEST_LOGIT, "the probability is nearly 0 or 1")
    qg.require(not is_logit or abs(y - expit(y)) > 2 * PROBABILITY_TOLERANCE, "the logit passes for the probability")
    result, _ = outcome(hidden, net.c)
    return qg.numeric(
        text.ask,
        expit(y) if is_logit else y,
        decimals=0 if is_whole else 2,
        tolerance={"relu": 0, "sigmoid": TOLERANCE, "tanh": PROBABILITY_TOLERANCE}[net.activation],
        symbol="" if is_logit else "y",
        slips=slips,
        explain=qg.paragraphs(method, result),
        points=2,
        check=arrow_by_arrow,
    )


def arrow_by_arrow(shown: qg.Shown) -> qg.Computed:
    y = _diagram.read(shown).value("y", _diagram.printed_inputs(shown))
    odds = exp(y)
    return qg.Computed(odds / (1 + odds) if shown.part.prompt == TEXT.probability.ask else y)


def count_part(layers: list[int]) -> qg.Ask:
    arrows = int(np.dot(layers[:-1], layers[1:]))
    biases = sum(layers[1:])
    padded = [size + 1 for size in layers]
    narrowed = [*layers[:-1], 1]
    slips = {
        TEXT.count_slip.no_biases: arrows,
        TEXT.count_slip.one_output(narrowed=narrowed): np.dot(narrowed[:-1], narrowed[1:]) + sum(narrowed[1:]),
        TEXT.count_slip.per_layer(arrows=arrows): arrows + len(layers) - 1,
        TEXT.count_slip.inputs(arrows=arrows): arrows + sum(layers),
        TEXT.count_slip.paths: prod(layers) + biases,
        TEXT.count_slip.bias_units(padded=padded): np.dot(padded[:-1], padded[1:]),
    }
    prompt = TEXT.count.one if len(layers) == 3 else TEXT.count.two
    working = TEXT.count_working(arrows=arrows)
    return qg.numeric(prompt, arrows + biases, decimals=0, slips=slips, explain=working, check=by_listing_them)


def by_listing_them(shown: qg.Shown) -> qg.Computed:
    parameters: list[tuple[object, int]] = []
    for before, after in pairwise(shown["layers"]):
        parameters += product([*range(before), "bias"], range(after))
    return qg.Computed(len(parameters))


@qg.question_type("nn.forward", TEXT, style="calculation", difficulty="easy", minutes=4)
def forward(draw: qg.Draw, *, activation: Activation, units: Literal[2, 3]) -> qg.Draft:
    widths = draw.rng.choice(np.arange(4, 13), draw.per_entry([1, 2]), replace=False).tolist()
    layers = [draw.pick([3, 4, 5, 6, 8, 10, 16, 20]), *widths, draw.pick([3, 4, 5, 6])]
    x = draw.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], 2, replace=False)
    net = sample(draw, x, units, activation)
    output = output_part(net, x)
    count = count_part(layers)

    given: dict[str, object] = {"x": x, "layers": layers}
    stem = _diagram.introduction(activation)
    lookup = [["$z$", *ARGUMENTS], ["$g(z)$", *(f"{value:.3f}" for value in activate(activation, ARGUMENTS))]]
    # For an instructor's own wording.
    work = {
        "net": net,
        "sums": net.sums(x),
        "h": net.hidden(x),
        "y": float(net.predict(x)),
        "decimals": 0 if activation == "relu" else 2,
        "parameters": count.unrounded,
    }
    # A table of the sigmoid would leave nothing to know.
    if activation == "tanh":
        given["lookup"] = lookup
        stem = qg.paragraphs(stem, TEXT.lookup)
    else:
        work["lookup"] = lookup
    figure = qg.Figure([_diagram.diagram(net)], _diagram.TEXT.alt)
    return qg.Draft([output, count], figure, given=given, work=work, stem=stem)

"""A network with one hidden layer as a diagram: drawing it, and reading it back as a student would."""

from collections.abc import Mapping
from itertools import product
from math import exp, tanh
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import diagrams

from . import _network
from ._network import Activation, Network

TEXT = qg.Messages(
    "nn_diagram",
    setting="The diagram shows a neural network, with its weights on the arrows and each bias beside its unit.",
    bias=r"$\offset_{{ unit }} = { {{ value }} }$",
    output_bias="$v_0 = { {{ value }} }$",
    alt="A network diagram.",
)
# In millimetres.
ROW = 18.0
BORDER = (6.5, 9.0)
BY_HAND = {"relu": lambda z: max(0, z), "sigmoid": lambda z: 1 / (1 + exp(-z)), "tanh": tanh}


def introduction(activation: Activation) -> str:
    return qg.sentences(TEXT.setting, _network.TEXT.activation[activation])


def diagram(network: Network, width: float = 72) -> qg.Panel:
    count, units = network.w.shape
    inputs = [f"x_{index + 1}" for index in range(count)] if count > 1 else ["x"]
    hidden = [f"h_{index + 1}" for index in range(units)]
    nodes = [qg.Node(name, f"${name}$") for name in inputs]
    for name, bias in zip(hidden, network.b, strict=True):
        nodes.append(qg.Node(name, f"${name}$", note=TEXT.bias(unit=name.removeprefix("h_"), value=bias)))
    nodes.append(qg.Node("y", "$y$", note=TEXT.output_bias(value=network.c)))
    weights = dict(zip(product(inputs, hidden), network.w.ravel(), strict=True))
    weights |= dict(zip(product(hidden, ["y"]), network.v, strict=True))
    # With its sign always printed, a weight cannot be misread where its arrow runs into it.
    edges = [qg.Edge(source, target, f"${weight:+g}$") for (source, target), weight in weights.items()]

    # The inputs spread as far as the hidden units, which keeps the crossing arrows steep and their weights apart.
    half = ROW * (units - 1) / 2 if units > 2 else 0.75 * ROW
    span = width - 2 * BORDER[0]
    places = column(inputs, 0, half) | column(hidden, span * (0.58 if count > 1 else 0.48), half) | {"y": (span, 0)}
    return diagrams.placed(nodes, edges, places, BORDER)


def column(names: list[str], x: float, half: float) -> dict[str, tuple[float, float]]:
    heights = np.linspace(half, -half, len(names)) if len(names) > 1 else [0]
    return {name: (x, y) for name, y in zip(names, heights, strict=True)}


class Reading(NamedTuple):
    """A network as printed. `weights` is keyed by the names of two units, such as ("x_1", "h_2")."""

    weights: dict[tuple[str, str], float]
    biases: dict[str, float]
    activation: str

    def value(self, unit: str, inputs: Mapping[str, float]) -> float:
        if unit in inputs:
            return inputs[unit]
        incoming = (weight * self.value(source, inputs) for (source, to), weight in self.weights.items() if to == unit)
        total = self.biases[unit] + sum(incoming)
        return total if unit == "y" else float(BY_HAND[self.activation](total))


def read(shown: qg.Shown, activation: str = "") -> Reading:
    """By default, the activation is the type's option of that name."""
    drawn = diagrams.Structure.of(shown.panel.marks)
    weights = {(edge.source, edge.target): shown.numbers(edge.text)[-1] for edge in drawn.edges}
    biases = {name: shown.numbers(node.note)[-1] for name, node in drawn.nodes.items() if node.note}
    return Reading(weights, biases, activation or shown["activation"])


def printed_inputs(shown: qg.Shown) -> dict[str, float]:
    return {f"x_{number}": float(value) for number, value in enumerate(shown["x"], start=1)}

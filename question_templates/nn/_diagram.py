"""A network with one hidden layer as a diagram: drawing it, and reading it back as a student would."""

from collections.abc import Mapping
from itertools import product
from math import exp, tanh
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, geometry

from . import _network
from ._network import Activation, Network

TEXT = qg.Messages(
    "nn_diagram",
    setting="The diagram shows a neural network, with its weights on the arrows and each bias beside its unit.",
    bias=r"$\offset_{{ unit }} = { {{ value }} }$",
    alt="A network diagram.",
    alt_unit="""Hidden unit {{ number }} has the bias {{ bias }}, receives the input with weight {{ incoming | listing }},
        and feeds the output with weight {{ outgoing }}.""",
    alt_output="The output has the bias {{ bias }}.",
)
# In millimetres, which are the panel's units.
NODE_RADIUS = 3.5
ROW = 18.0
BIAS_ABOVE = 6.2
LIFT = 2.0
BY_HAND = {"relu": lambda z: max(0, z), "sigmoid": lambda z: 1 / (1 + exp(-z)), "tanh": tanh}


def introduction(activation: Activation) -> str:
    return qg.sentences(TEXT.setting, _network.TEXT.activation[activation])


def diagram(network: Network, width: float = 72) -> qg.Panel:
    count, units = network.w.shape
    half = ROW * (units - 1) / 2 if units > 2 else 0.75 * ROW
    if count > 1:
        inputs = np.array([(4, y) for y in np.linspace(half, -half, count)])
        names = [f"$x_{index + 1}$" for index in range(count)]
        hidden_x = 0.57 * width
        along = 0.32  # before the arrows first cross
    else:
        inputs = np.array([(4, 0)])
        names = ["$x$"]
        hidden_x = 0.46 * width
        along = 0.47
    hidden = np.array([(hidden_x, y) for y in np.linspace(half, -half, units)])
    output = np.array([width - 7, 0])
    names += [f"$h_{index + 1}$" for index in range(units)]

    drawn: list[qg.Mark] = [qg.Points([*inputs, *hidden, output], "node", names=[*names, "$y$"])]
    for source, unit in product(range(count), range(units)):
        drawn += _edge(inputs[source], hidden[unit], network.w[source, unit], along)
    for position, weight in zip(hidden, network.v, strict=True):
        drawn += _edge(position, output, weight, 0.45)
    subscripts = [*range(1, units + 1), "y"]
    for (x, y), subscript, bias in zip([*hidden, output], subscripts, [*network.b, network.c], strict=True):
        drawn.append(
            qg.Label((x + 1, y - BIAS_ABOVE if y < 0 else y + BIAS_ABOVE), TEXT.bias(unit=subscript, value=bias))
        )
    top = half + BIAS_ABOVE + 2.5
    return qg.Panel(qg.View((0, width), (-top, top), (width, 2 * top), "none"), drawn)


def _edge(source: Floats, target: Floats, weight: float, along: float) -> list[qg.Mark]:
    rim = (target - source) * NODE_RADIUS / np.linalg.norm(target - source)
    # A level arrow that ran into its weight would read as a minus sign.
    lift = np.copysign(LIFT, source[1]) if source[1] == target[1] else 0
    spot = source + along * (target - source) + (0, lift)
    return [qg.Arrow(source + rim, target - rim, "thin"), qg.Label(spot, f"${weight:+g}$")]


def described(network: Network) -> str:
    """All that the diagram says, for a reader who cannot see it."""
    units = [
        TEXT.alt_unit(number=unit + 1, bias=bias, incoming=network.w[:, unit], outgoing=network.v[unit])
        for unit, bias in enumerate(network.b)
    ]
    return qg.sentences(TEXT.alt, *units, TEXT.alt_output(bias=network.c))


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


def read(shown: qg.Shown) -> Reading:
    """A signed number is the weight of the arrow on which it sits, and a bias belongs to the nearest unit."""
    [nodes] = shown.panel.find(qg.Points, "node")

    def unit_at(spot: Floats) -> str:
        return nodes.names[int(np.linalg.norm(nodes.xy - spot, axis=1).argmin())].strip("$")

    reading = Reading({}, {}, shown["activation"])
    for label in shown.panel.find(qg.Label):
        number = shown.numbers(label.text)[-1]
        if label.text.startswith(("$+", "$-")):
            [arrow] = [arrow for arrow in shown.panel.find(qg.Arrow) if _sits_on(label.xy, arrow)]
            reading.weights[unit_at(arrow.start), unit_at(arrow.end)] = number
        else:
            reading.biases[unit_at(label.xy)] = number
    return reading


def _sits_on(spot: Floats, arrow: qg.Arrow) -> bool:
    if not arrow.start[0] < spot[0] < arrow.end[0]:
        return False
    return bool(abs(geometry.distances_to_line(spot, np.array([arrow.start, arrow.end]))) < LIFT + 0.1)


def printed_inputs(shown: qg.Shown) -> dict[str, float]:
    return {f"x_{number}": float(value) for number, value in enumerate(shown["x"], start=1)}

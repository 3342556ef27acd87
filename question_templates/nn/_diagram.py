"""A network with one hidden layer as a diagram: drawing it, and reading it back as a student would."""

from itertools import product
from math import exp, tanh
from typing import NamedTuple

import numpy as np

import quizgen as qg
from question_templates._ml.small_networks import Network
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import distances_to_line

ACTIVATION = r"""{% if activation == "relu" %}the ReLU $g(a) = \max(0, a)$
{%- elif activation == "sigmoid" %}the sigmoid $g(a) = 1/(1 + e^{-a})${% else %}$g(a) = \tanh(a)${% endif %}"""
HOW_TO_READ = f"""The numbers on the arrows are weights, and each $b$ is a unit's bias. A hidden unit adds its bias to
the weighted sum of its inputs and applies {ACTIVATION}. The output $y$ is a weighted sum plus a bias, with no
activation."""
NODE_RADIUS_MM, ROW_MM, BIAS_ABOVE_MM, LIFT_MM = 3.5, 18.0, 6.2, 2.0
_BY_HAND = {"relu": lambda a: max(0, a), "sigmoid": lambda a: 1 / (1 + exp(-a)), "tanh": tanh}


def diagram(network: Network, width: float = 72) -> qg.Panel:
    """The panel's units are millimetres."""
    count, units = network.w.shape
    half = ROW_MM * (units - 1) / 2 if units > 2 else 0.75 * ROW_MM
    inputs = np.array([(4, y) for y in (np.linspace(half, -half, count) if count > 1 else [0])])
    hidden = np.array([(width * (0.57 if count > 1 else 0.46), y) for y in np.linspace(half, -half, units)])
    output = np.array([width - 7, 0])
    names = [f"$x_{i + 1}$" if count > 1 else "$x$" for i in range(count)] + [f"$h_{j + 1}$" for j in range(units)]
    marks: list[qg.Mark] = [qg.Points([*inputs, *hidden, output], "node", names=[*names, "$y$"])]
    # Where arrows cross, their weights go before the first crossing.
    for i, j in product(range(count), range(units)):
        marks += _edge(inputs[i], hidden[j], network.w[i, j], 0.32 if count > 1 else 0.47)
    for unit, weight in zip(hidden, network.v, strict=True):
        marks += _edge(unit, output, weight, 0.45)
    for (x, y), bias in zip([*hidden, output], [*network.b, network.c], strict=True):
        marks.append(qg.Label((x + 1, y + BIAS_ABOVE_MM * (-1 if y < 0 else 1)), f"$b = {{{bias:g}}}$"))
    top = half + BIAS_ABOVE_MM + 2.5
    return qg.Panel(qg.View((0, width), (-top, top), (width, 2 * top), "none"), marks)


def _edge(source: Floats, target: Floats, weight: float, along: float) -> list[qg.Mark]:
    rim = (target - source) * NODE_RADIUS_MM / np.linalg.norm(target - source)
    # A level arrow that ran into its weight would read as a minus sign.
    lift = np.copysign(LIFT_MM, source[1]) if source[1] == target[1] else 0
    spot = source + along * (target - source) + (0, lift)
    return [qg.Arrow(source + rim, target - rim, "thin"), qg.Label(spot, f"${weight:+g}$")]


def described(network: Network) -> str:
    """All that the diagram says, for a reader who cannot see it."""
    sentences = """A network diagram.{% for j in range(network.b | length) %} Hidden unit {{ j + 1 }} has the bias
    {{ network.b[j] }}, receives the input with weight {{ network.w.T[j] | listing }}, and feeds the output with weight
    {{ network.v[j] }}.{% endfor %} The output has the bias {{ network.c }}."""
    return " ".join(qg.text(sentences, network=network).split())


class Reading(NamedTuple):
    """A network as printed. `weights` is keyed by the names of two units, such as ("x_1", "h_2")."""

    weights: dict[tuple[str, str], float]
    biases: dict[str, float]
    activation: str

    def value(self, unit: str, inputs: dict[str, float]) -> float:
        if unit in inputs:
            return inputs[unit]
        incoming = (weight * self.value(source, inputs) for (source, to), weight in self.weights.items() if to == unit)
        total = self.biases[unit] + sum(incoming)
        return total if unit == "y" else float(_BY_HAND[self.activation](total))


def read(shown: qg.Shown) -> Reading:
    """A weight belongs to the arrow on which it sits, and a bias to the nearest unit."""
    (nodes,), arrows = shown.panel.find(qg.Points, "node"), shown.panel.find(qg.Arrow)

    def unit_at(spot: Floats) -> str:
        return nodes.names[int(np.linalg.norm(nodes.xy - spot, axis=1).argmin())].strip("$")

    reading = Reading({}, {}, shown["activation"])
    for label in shown.panel.find(qg.Label):
        (number,) = shown.numbers(label.text)
        if "b" in label.text:
            reading.biases[unit_at(label.xy)] = number
            continue
        (arrow,) = (
            arrow
            for arrow in arrows
            if arrow.start[0] < label.xy[0] < arrow.end[0]
            and abs(distances_to_line(label.xy, np.array([arrow.start, arrow.end]))) < LIFT_MM + 0.1
        )
        reading.weights[unit_at(arrow.start), unit_at(arrow.end)] = number
    return reading

from itertools import pairwise
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.small_networks import Activation, activate, with_whole_numbers
from question_templates.nn import _diagram

STEM = f"""
The figure shows a neural network. {_diagram.HOW_TO_READ}
{{% if activation != "relu" %}}{{{{ lookup | table }}}}{{% endif %}}
"""
SOLUTION = """
A forward pass works from left to right, one layer at a time. Each unit has one weight for every unit in the layer
before it, and one bias.
"""
OUTPUT = r"Compute the output $y$ for the input $\mathbf{x} = {{ x | vec }}$."
OUTPUT_WORKING = r"""
The hidden units come first:
{% for a in sums %}{% set j = loop.index0 %}
$$h_{{ j + 1 }} = g({{ net.w[0, j] }} \cdot {{ x[0] | paren }} {{ net.w[1, j] | signed }} \cdot {{ x[1] | paren }}
{{ net.b[j] | signed }}) = g({{ a }}) = {{ h[j] }}$$
{% endfor %}
$$y = {% for v in net.v %}{{ v if loop.first else v | signed }} \cdot {{ h[loop.index0] | paren }} {% endfor %}
{{ net.c | signed }} = {{ y | dp(decimals) }}$$
"""
COUNT = """
Another fully connected network has {{ layers[0] }} inputs,
{% if layers | length == 3 %}one hidden layer of{% else %}two hidden layers of{% endif %} {{ layers[1:-1] | listing }}
units, and {{ layers[-1] }} outputs. Every hidden and output unit has a bias. How many parameters does it have in all?
"""
COUNT_WORKING = r"""
Layer by layer, weights and biases come to
${% for before, units in zip(layers, layers[1:]) %}({{ before }} + 1) \cdot {{ units }} {{ "=" if loop.last else "+" }}
{% endfor %}{{ parameters }}$.
"""
ARGUMENTS = np.array([-3, -2, -1, 1, 2, 3])


def count_parameters(layers: list[int]) -> qg.Ask:
    weights, biases = int(np.dot(layers[:-1], layers[1:])), sum(layers[1:])
    slips = {
        "Leaves out the biases.": weights,
        "Counts one bias per layer, not one per unit.": weights + len(layers) - 1,
        "Gives the inputs biases too.": weights + sum(layers),
        "Multiplies all the layer sizes, which counts paths and not arrows.": float(np.prod(layers)) + biases,
        "Lets a bias unit in each layer receive weights as well.": sum((a + 1) * (b + 1) for a, b in pairwise(layers)),
    }
    return qg.numeric(COUNT, weights + biases, decimals=0, slips=slips, explain=COUNT_WORKING)


@qg.question_type(
    "nn.forward",
    title="A forward pass through a small network",
    stem=STEM,
    solution=SOLUTION,
    hint="For each hidden unit, add up the arrows that enter it and its bias, and only then apply $g$.",
    style="calculation",
    difficulty="easy",
    minutes=4,
)
def forward(draw: qg.Draw, *, activation: Activation, units: Literal[2, 3]) -> qg.Draft:
    widths = draw.rng.choice(np.arange(4, 13), draw.key([1, 2]), replace=False).tolist()
    layers = [draw.pick([3, 4, 5, 6, 8, 10, 16, 20]), *widths, draw.pick([2, 3, 4, 5])]
    x = draw.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], 2, replace=False)
    net = with_whole_numbers(draw.rng, x, units, activation)
    y, sums, decimals = net.predict(x[None])[0], x @ net.w + net.b, 0 if activation == "relu" else 2
    slips = {
        "Leaves out the activation.": sums @ net.v + net.c,
        "Leaves out the output's bias.": y - net.c,
        "Leaves out the hidden units' biases.": activate(activation, x @ net.w) @ net.v + net.c,
        "Adds the hidden units' biases after the activation.": (activate(activation, x @ net.w) + net.b) @ net.v
        + net.c,
    }
    tolerance = 0.04 if decimals else 0  # admits hidden values rounded to two decimals
    output = qg.numeric(
        OUTPUT, y, decimals=decimals, tolerance=tolerance, symbol="y", slips=slips, explain=OUTPUT_WORKING
    )
    count = count_parameters(layers)
    lookup = [["$a$", *ARGUMENTS], ["$g(a)$", *(f"{value:.3f}" for value in activate(activation, ARGUMENTS))]]
    work = {"net": net, "sums": sums, "h": net.hidden(x), "y": y, "decimals": decimals}
    return qg.Draft(
        [output, count],
        qg.Figure([_diagram.diagram(net)], _diagram.described(net)),
        given={"x": x, "layers": layers} | ({"lookup": lookup} if decimals else {}),
        work=work | {"parameters": count.unrounded},
    )


@forward.verifier
def arrow_by_arrow(shown: qg.Shown) -> list[qg.Computed]:
    y = _diagram.read(shown).value("y", dict(zip(("x_1", "x_2"), shown["x"].tolist(), strict=True)))
    per_unit = [before + 1 for before, units in pairwise(shown["layers"]) for _ in range(units)]
    return [qg.Computed(y), qg.Computed(sum(per_unit))]

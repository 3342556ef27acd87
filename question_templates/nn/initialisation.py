from math import exp, log
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking

from . import _clones, _diagram, _weight_scale
from ._network import FORMULAS, SMALL_WEIGHTS, Activation, Network

TEXT = qg.Messages(
    title="Initial weights",
    hint="Do the forward pass from the initial weights. Then write a gradient as a product, and look at each factor.",
    training=r"""These are the values before training. The hidden units have the activation $g(z) = {{ formula }}$, and the output
        unit is linear. The first step of gradient descent on $E = \tfrac{1}{2}(y - t)^2$ uses the sample
        $\mathbf{x} = {{ x | vec }}$, $t = {{ target }}$.""",
    moves={
        "ask": "Which **weights** change in this step? Ignore the biases.",
        "working": r"""A weight into the output has the gradient $(y - t) \, h_j$, and a weight into a hidden unit has
            $(y - t) \, v_j \, g'(z_j) \, x_i$, where $v_j$ is that unit's outgoing weight. Here $y$ differs from $t$, and
            neither an input nor a slope is zero.""",
    },
    option={
        "both": "Those of both layers",
        "hidden": "Those of the hidden layer only",
        "output": "Those of the output layer only",
        "neither": "Those of neither layer",
    },
    hidden={
        "moves": "The outgoing weights are not zero, so the error reaches the hidden layer's weights.",
        "stays": "The outgoing weights are zero, so no error reaches the hidden layer's weights.",
    },
    output={
        "moves": "The hidden values are ${{ h | vec }}$, so the output layer's weights have a non-zero gradient.",
        "stays": r"The hidden values are $\tanh 0 = 0$, so the output layer's weights have a zero gradient.",
    },
    logistic={
        "ask": r"""For comparison, logistic regression starts with all its weights and its bias at zero. It takes one step
            of gradient descent with $\rate = {{ rate }}$ on the cross-entropy loss (natural logarithm), with the same
            input $\mathbf{x}$. The classes are 0 and 1, and this sample is in class {{ label }}. What is the weight of $x_{{ feature }}$ afterwards?""",
        "working": r"""With no hidden units there is no symmetry to break, and zero is a sound start. The logit is zero, so
            the predicted probability is $0.5$. The gradient is that probability minus the label, times the input.""",
        "result": r"That gives $0 - {{ rate }} \cdot {{ error | paren }} \cdot {{ x[feature - 1] | paren }} = {{ answer }}$.",
        "blocked": "Assumes that zero weights get a zero gradient.",
        "uphill": "Steps along the gradient.",
        "squared": "Multiplies by the sigmoid's slope, which the cross-entropy cancels.",
    },
)
# For each answer: the activation, and whether the hidden layer and the output layer start at zero.
STARTS: dict[str, list[tuple[Activation, bool, bool]]] = {
    "both": [("sigmoid", True, False)],
    "hidden": [("tanh", True, False)],
    "output": [("sigmoid", True, True), ("sigmoid", True, True), ("tanh", False, True)],
    "neither": [("tanh", True, True)],
}
ANSWERS = {(True, True): "both", (True, False): "hidden", (False, True): "output", (False, False): "neither"}
# The most that a numerical slope shows where the true one is zero.
ROUNDING_ERROR = 1e-6


def gradients(net: Network, x: Floats, target: float) -> tuple[Floats, Floats]:
    """Of the hidden layer's weights and the output layer's, by backpropagation."""
    h = net.hidden(x)
    error = net.predict(x) - target
    slopes = h * (1 - h) if net.activation == "sigmoid" else 1 - h**2
    return np.outer(x, error * net.v * slopes), error * h


def moves_part(net: Network, x: Floats, target: float) -> qg.Ask:
    qg.require(net.predict(x) != target, "there is no error")
    hidden_moves, output_moves = (bool(each.any()) for each in gradients(net, x, target))
    about_hidden = TEXT.hidden.moves if hidden_moves else TEXT.hidden.stays
    about_output = TEXT.output.moves(h=net.hidden(x).round(2)) if output_moves else TEXT.output.stays
    options = {
        TEXT.option[name]: qg.sentences(
            about_hidden if hidden != hidden_moves else "", about_output if output != output_moves else ""
        )
        for (hidden, output), name in ANSWERS.items()
    }
    key = TEXT.option[ANSWERS[hidden_moves, output_moves]]
    working = qg.sentences(TEXT.moves.working, about_hidden, about_output)
    return qg.choice(TEXT.moves.ask, options, key, explain=working, points=2, check=by_nudging_each_weight)


def by_nudging_each_weight(shown: qg.Shown) -> qg.Computed:
    (activation,) = (name for name, formula in FORMULAS.items() if formula is shown["formula"])
    net = _diagram.read(shown, activation)
    inputs = _diagram.printed_inputs(shown)

    def moves(arrow: tuple[str, str]) -> bool:
        def loss(weight: float) -> float:
            changed = net._replace(weights=net.weights | {arrow: weight})
            return float((changed.value("y", inputs) - shown["target"]) ** 2 / 2)

        return abs(checking.slope(loss, at=net.weights[arrow])) > ROUNDING_ERROR

    moved = {arrow[1] for arrow in net.weights if moves(arrow)}
    return qg.Computed(TEXT.option[ANSWERS[bool(moved - {"y"}), "y" in moved]])


def logistic_part(feature_value: float, label: int, rate: float) -> qg.Ask:
    text = TEXT.logistic
    error = 0.5 - label
    mistaken = {text.uphill: -error, text.squared: error / 4}
    slips = {qg.sentences(why, text.result(error=each)): -rate * each * feature_value for why, each in mistaken.items()}
    working = qg.sentences(text.working, text.result(error=error))
    after = -rate * error * feature_value
    return qg.numeric(text.ask, after, slips=slips | {text.blocked: 0}, explain=working, check=by_nudging_the_logit)


def by_nudging_the_logit(shown: qg.Shown) -> qg.Computed:
    def loss(weight: float) -> float:
        margin = (2 * shown["label"] - 1) * weight * shown["x"][shown["feature"] - 1]
        return log(1 + exp(-margin))

    return qg.Computed(-shown["rate"] * checking.slope(loss))


def diagram(net: Network) -> qg.Panel:
    """Without a sign before a weight of zero."""
    plain = _diagram.diagram(net)
    edges = [qg.Edge(edge.source, edge.target, edge.text.replace("+0$", "0$")) for edge in plain.find(qg.Edge)]
    return qg.Panel(plain.view, [*plain.find(qg.Node), *edges])


def zeros(draw: qg.Draw) -> qg.Draft:
    activation, is_hidden_zero, is_output_zero = draw.key(STARTS[draw.key(STARTS)])
    label = draw.key([0, 1])
    feature = draw.key([0, 1])
    x = draw.rng.choice([-3.0, -2.0, 2.0, 3.0, 4.0], 2, replace=False)
    target = draw.pick([-3, -2, 2, 3, 4])
    rate = draw.pick([0.1, 0.2, 0.3, 0.4, 0.6])
    w = np.zeros((2, 2)) if is_hidden_zero else draw.rng.choice([-0.4, -0.3, -0.2, 0.2, 0.3, 0.4], (2, 2))
    v = np.zeros(2) if is_output_zero else draw.rng.choice(SMALL_WEIGHTS, 2, replace=False)
    net = Network(w, np.zeros(2), v, 0.0, activation)
    qg.require(is_hidden_zero or np.abs(net.sums(x)).min() > 0.05, "a hidden unit is zero by accident")

    parts = [moves_part(net, x, target), logistic_part(x[feature], label, rate)]
    given = {"x": x, "target": target, "label": label, "rate": rate, "feature": feature + 1}
    stem = qg.sentences(_diagram.TEXT.setting, TEXT.training(formula=FORMULAS[activation]))
    return qg.Draft(parts, qg.Figure([diagram(net)], _diagram.TEXT.alt), given, stem=stem)


FORMS = {"zeros": zeros, "clones": _clones.draft, "scale": _weight_scale.scale, "histogram": _weight_scale.histogram}


@qg.question_type("nn.initialisation", TEXT, style="calculation", minutes=4)
def initialisation(draw: qg.Draw, *, ask: Literal["zeros", "clones", "scale", "histogram"]) -> qg.Draft:
    return FORMS[ask](draw)

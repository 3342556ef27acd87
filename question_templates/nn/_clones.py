"""A network whose parameters all start at one value: its first step, and the symmetry that training never breaks."""

import numpy as np
from scipy.special import expit

import quizgen as qg
from quizgen.kit import Floats, checking

TEXT = qg.Messages(
    "nn_clones",
    stem=r"""A network has two inputs, one hidden layer of {{ units }} ReLU units, and a linear output $y$. Every weight and
        every bias starts at {{ start }}. The loss is $E = \tfrac{1}{2}(y - t)^2$.""",
    step={
        "ask": r"""One step of gradient descent is taken on the sample $\mathbf{x} = {{ x | vec }}$, $t = {{ target }}$, with
            learning rate $\rate = {{ rate }}$. What is the weight from $x_1$ to the first hidden unit afterwards?""",
        "working": r"""The hidden units are copies of each other, and will all take the same step. Each has the value
            $h = {{ start }} \cdot ({{ x | terms }}) + {{ start }} = {{ h }}$, so
            $y = {{ units }} \cdot {{ start }} \cdot {{ h }} + {{ start }} = {{ y }}$. The weight's gradient is the error
            $y - t = {{ error }}$, times the unit's outgoing weight, the slope 1 and $x_1$.""",
        "result": r"""That gives ${{ start }} - {{ factors | map("paren") | join(" \\cdot ") }} = {{ answer }}$.""",
        "stuck": "Takes equal weights to give no gradient.",
        "no_onward": "Leaves out the outgoing weight.",
        "all_units": "Adds up the paths through all hidden units, but this weight feeds only one.",
        "uphill": "Steps along the gradient.",
    },
    values={
        "ask": """Another network has {{ layers[0] }} inputs, {{ layers[1] }} sigmoid hidden units and {{ layers[2] }} linear
            outputs, with biases. Its parameters also all start with the same value. After many steps of gradient descent, how many
            **different** values can they have at most?""",
        "working": """Hidden units with the same incoming and outgoing weights get the same gradients, so they stay copies of
            each other. Inputs and outputs are told apart by the data. So there is one value for each input's weights, one
            for the hidden biases, one for each output's weights and one for each output's bias:
            ${{ layers[0] }} + 1 + {{ layers[2] }} + {{ layers[2] }} = {{ answer }}$.""",
        "one": "Takes all parameters to stay equal, but different inputs and outputs give different gradients.",
        "groups": "Allows one value for each layer's weights and one for its biases.",
        "all": r"""Lets the hidden units drift apart:
            $({{ layers[0] }} + 1) \cdot {{ layers[1] }} + ({{ layers[1] }} + 1) \cdot {{ layers[2] }} = {{ answer }}$.""",
        "no_biases": "Leaves out the biases: ${{ layers[0] }} + {{ layers[2] }} = {{ answer }}$.",
    },
)
# Enough for every difference that training can make to show.
STEPS = 3


def step_part(units: int, start: float, x: Floats, target: int, rate: float) -> qg.Ask:
    text = TEXT.step
    h = round(start * x.sum() + start, 4)
    y = round(units * start * h + start, 4)
    error = round(y - target, 4)
    right = [rate, error, start, x[0]]
    mistaken = {
        text.no_onward: [rate, error, x[0]],
        text.all_units: [*right, units],
        text.uphill: [rate, -error, start, x[0]],
    }
    slips: dict[str, float] = {
        qg.sentences(why, text.result(factors=each)): start - np.prod(each) for why, each in mistaken.items()
    }
    slips[text.stuck] = start
    working = qg.sentences(text.working(h=h, y=y, error=error), text.result(factors=right))
    return qg.numeric(text.ask, start - np.prod(right), slips=slips, explain=working, points=2, check=by_nudging)


def by_nudging(shown: qg.Shown) -> qg.Computed:
    start = shown["start"]

    def loss(nudge: float) -> float:
        weights = np.full((2, shown["units"]), start)
        weights[0, 0] += nudge
        y = start * np.maximum(shown["x"] @ weights + start, 0).sum() + start
        return float((y - shown["target"]) ** 2 / 2)

    return qg.Computed(start - shown["rate"] * checking.slope(loss))


def by_training(shown: qg.Shown) -> qg.Computed:
    """On arbitrary data. The last row of each matrix holds the biases."""
    inputs, units, outputs = shown["layers"]
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=(8, inputs)), np.ones(8)])
    targets = rng.normal(size=(8, outputs))
    first = np.full((inputs + 1, units), 0.1)
    second = np.full((units + 1, outputs), 0.1)
    for _ in range(STEPS):
        h = expit(x @ first)
        with_bias = np.column_stack([h, np.ones(len(x))])
        errors = with_bias @ second - targets
        first -= 0.05 * x.T @ (errors @ second[:-1].T * h * (1 - h))
        second -= 0.05 * with_bias.T @ errors
    gaps = np.diff(np.sort(np.append(first, second)))
    return qg.Computed(1 + np.count_nonzero(gaps > 1e-12))


def draft(draw: qg.Draw) -> qg.Draft:
    units = draw.pick([3, 4, 5, 6])
    start = draw.pick([0.2, 0.3, 0.4, 0.5])
    x = np.array([draw.pick([2, 3, 4]), draw.pick([-1, 1, 2])])
    target = draw.pick([-3, -2, -1, 1, 2, 5, 6, 7])
    rate = draw.pick([0.1, 0.2])
    layers = [draw.pick(range(3, 17)), draw.pick([5, 8, 10, 12, 20]), draw.pick([2, 3, 4])]
    inputs, hidden, outputs = layers
    text = TEXT.values
    total = (inputs + 1) * hidden + (hidden + 1) * outputs
    slips = {text.one: 1, text.groups: 4, text.all: total, text.no_biases: inputs + outputs}
    count = inputs + 1 + 2 * outputs
    qg.require(count not in layers, "the answer copies the size of a layer")
    values = qg.numeric(text.ask, count, decimals=0, slips=slips, explain=text.working, check=by_training)
    given = {"units": units, "start": start, "x": x, "target": target, "rate": rate, "layers": layers}
    return qg.Draft([step_part(units, start, x, target, rate), values], given=given, stem=TEXT.stem)

"""The gradient through ReLU units, and a unit that no training input switches on."""

import numpy as np

import quizgen as qg
from quizgen.kit import checking

from . import _diagram
from ._network import SMALL_WEIGHTS, Network

TEXT = qg.Messages(
    "nn_relu_slopes",
    units="The hidden units are ReLUs, and the output unit is linear.",
    slope={
        "ask": r"Compute $\mathrm{d}y / \mathrm{d}x$ at $x = {{ x }}$.",
        "working": """The pre-activations there are ${{ sums | vec }}$. A ReLU has the slope 1 where its input is positive and
            0 where it is negative, whatever its value. Each path contributes the product of its first weight, that slope
            and its second weight.""",
        "result": r"""That gives ${% for path in paths %}{{ path | map("paren") | join(" \\cdot ") }}{{ ' + ' if not loop.last }}{% endfor %}
            = {{ answer }}$.""",
        "all": "Lets the inactive unit pass the gradient too.",
        "value": "Takes each unit's value for its slope.",
        "outer": "Leaves out the first weights.",
    },
    dead={
        "ask": r"""All training inputs lie in ${{ span[0] }} \le x \le {{ span[1] }}$. Which hidden unit's incoming weight
            gets a zero gradient from every such input, whatever the targets?""",
        "option": "$h_{{ number }}$",
        "working": """A ReLU passes no gradient while its pre-activation is negative. The pre-activation is linear in $x$,
            so it is enough to try both ends of the range. A unit that is inactive at both is dead: its incoming weight and its bias get no
            gradient.""",
        "ends": "Its pre-activation runs from ${{ ends[0] }}$ to ${{ ends[1] }}$.",
    },
)
UNITS = 3
BIASES = np.array([*range(-9, 0), *range(1, 10)], dtype=float)
# How far from zero a pre-activation may be at its highest, so that no unit is dead or alive at a glance.
CLOSE = 4


def slope_part(net: Network, x: int) -> qg.Ask:
    text = TEXT.slope
    sums = net.sums(np.array([x]))
    active = (sums > 0).astype(int)
    right = np.column_stack([net.w[0], active, net.v])
    mistaken = {
        text.all: right[:, [0, 2]],
        text.value: np.column_stack([net.w[0], sums * active, net.v]),
        text.outer: right[:, 1:],
    }
    slips: dict[str, float] = {
        qg.sentences(why, text.result(paths=paths.tolist())): paths.prod(axis=1).sum()
        for why, paths in mistaken.items()
    }
    working = qg.sentences(text.working(sums=sums), text.result(paths=right.tolist()))
    slope = right.prod(axis=1).sum()
    return qg.numeric(text.ask, slope, decimals=0, slips=slips, explain=working, points=2, check=by_nudging)


def by_nudging(shown: qg.Shown) -> qg.Computed:
    net = _diagram.read(shown, "relu")
    return qg.Computed(checking.slope(lambda x: net.value("y", {"x": x}), at=shown["x"]))


def by_sweeping(shown: qg.Shown) -> qg.Computed:
    """For the unit whose value stays zero over the whole range."""
    net = _diagram.read(shown, "relu")
    low, high = shown["span"]
    inputs = np.linspace(low, high, 9)
    (dead,) = (number for number in (1, 2, 3) if not any(net.value(f"h_{number}", {"x": x}) for x in inputs))
    return qg.Computed(TEXT.dead.option(number=dead))


def draft(draw: qg.Draw) -> qg.Draft:
    dead = draw.key(range(UNITS))
    low = draw.pick([-5, -4, -3, 1, 2, 3])
    span = [low, low + 2]
    weights = draw.rng.choice(SMALL_WEIGHTS, UNITS)
    biases = np.zeros(UNITS)
    for unit, weight in enumerate(weights):
        highest = (weight * np.array(span)).max() + BIASES
        is_as_wanted = highest < 0 if unit == dead else highest > 0
        fitting = BIASES[is_as_wanted & (np.abs(highest) <= CLOSE)]
        qg.require(len(fitting), "no small bias fits")
        biases[unit] = draw.pick(fitting)
    net = Network(weights[None], biases, draw.rng.choice(SMALL_WEIGHTS, UNITS), draw.pick(SMALL_WEIGHTS), "relu")
    # Outside the training range, or the first part would show which unit is dead.
    outside = [x for x in range(-6, 7) if not span[0] <= x <= span[1]]
    inputs = [x for x in outside if sorted(np.sign(weights * x + biases)) == [-1, 1, 1]]
    qg.require(inputs, "no input has exactly one inactive unit")
    x = draw.pick(inputs)

    text = TEXT.dead
    ends = net.sums(np.array(span)[:, None]).T
    options = {text.option(number=unit + 1): text.ends(ends=ends[unit]) for unit in range(UNITS)}
    key = text.option(number=dead + 1)
    second = qg.choice(text.ask, options, key, explain=text.working, shuffle=False, check=by_sweeping)
    figure = qg.Figure([_diagram.diagram(net)], _diagram.TEXT.alt)
    return qg.Draft(
        [slope_part(net, x), second],
        figure,
        {"x": x, "span": span},
        stem=qg.sentences(_diagram.TEXT.setting, TEXT.units),
    )

"""Networks of threshold units: what they compute, and which part of the plane they select."""

from itertools import product

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking, contours, cues, datasets, diagrams, geometry, marks

from . import _diagram
from ._network import SMALL_WEIGHTS, Network

TEXT = qg.Messages(
    "nn_threshold",
    unit="Each unit is a threshold unit: it outputs 1 if its pre-activation is positive, and 0 otherwise.",
    alt="A network diagram, and four panels that each shade a part of the input plane.",
    ask="The inputs are real numbers. Which panel shades the region in which $y = 1$?",
    unit_on=r"""The unit $h_{{ number }}$ is on in the half-plane ${{ line | linear(["x_1", "x_2", ""]) }} > 0$.""",
    gate={
        "and": """The output's pre-activation, ${{ line | linear(["h_1", "h_2", ""]) }}$, is positive only for
            $(h_1, h_2) = {{ case | vec }}$. So the region is the single wedge in which the hidden units have those values.""",
        "or": """The output's pre-activation, ${{ line | linear(["h_1", "h_2", ""]) }}$, is positive except for
            $(h_1, h_2) = {{ case | vec }}$. So the region is everything but the wedge in which the hidden units have those
            values.""",
    },
    swapped={
        "and": "Lets one hidden unit switch the output on by itself, but that takes both.",
        "or": "Needs both hidden units to be in the state that favours the output, but one is enough.",
    },
    side="Takes the wrong side of the line of $h_{{ number }}$.",
    sign="Subtracts the hidden units' biases, which moves their lines.",
    shaded="$y = 1$",
    setting="Bias of the output unit",
)
VIEW = qg.View((-4.4, 4.4), (-4.4, 4.4), (33, 33), "ticks", marks.AXES, (2, 2))
BITS = np.array(list(product([0.0, 1.0], repeat=2)))
# Off the lattice, since the lines pass through it.
PROBES = datasets.crossings((-4, 3)) + np.array([0.43, 0.61])
# In degrees, between the hidden units' lines.
SMALLEST_ANGLE = 50


def hidden(net: Network, x: Floats) -> Floats:
    return (net.sums(x) > 0).astype(float)


def output(net: Network, x: Floats) -> Floats:
    return (hidden(net, x) @ net.v + net.c > 0).astype(float)


def network(w: Floats, b: Floats, v: Floats, c: float) -> Network:
    """Only its weights and sums are used, so the activation that it names plays no part."""
    return Network(w, b, v, c, "relu")


def gate(weights: Floats, is_and: bool) -> float:
    """A bias with which a unit needs all of its inputs to agree with the signs of their weights, or else any one."""
    half_step = 0.5
    return float(half_step - weights.clip(min=0).sum() if is_and else -half_step - weights.clip(max=0).sum())


def drawn_output(shown: qg.Shown, points: Floats) -> Floats:
    """Arrow by arrow through the diagram, for each row of `points`."""
    drawn = diagrams.Structure.of(shown.panel.marks)

    def value(unit: str) -> Floats:
        if unit in drawn.roots:
            return points[:, sorted(drawn.roots).index(unit)]
        total = sum(shown.numbers(edge.text)[-1] * value(edge.source) for edge in drawn.entering(unit))
        return np.heaviside(total + shown.numbers(drawn.nodes[unit].note)[-1], 0)

    return value("y")


def picture(net: Network) -> qg.Panel:
    """Each wedge is outlined by the smaller of two linear functions, which keeps its sides straight."""
    grid = VIEW.grid(60)
    sums = contours.evaluate(net.sums, grid)
    wedges = [(sums * (2 * case - 1)).min(axis=2) for case in BITS if case @ net.v + net.c > 0]
    rings = [ring for depth in wedges for ring in contours.above(grid, depth)]
    lines = [marks.straight(VIEW, net.w[:, unit], net.b[unit], role="thin") for unit in range(2)]
    return qg.Panel(VIEW, [qg.Region(rings, group=0, legend=TEXT.shaded), *lines])


def by_probing(shown: qg.Shown) -> qg.Seen:
    wanted = drawn_output(shown, PROBES) == 1
    misses = {letter: float(np.mean(cues.tinted(panel, PROBES) != wanted)) for letter, panel in shown.panels.items()}
    return checking.closest(misses, "share of the plane that rules out a rival", 0.15)


def region(draw: qg.Draw) -> qg.Draft:
    """The panels cross two mistakes, so each has as many look-alikes as the key."""
    is_and = draw.key([True, False])
    flipped = draw.key([0, 1])
    mistake = draw.per_entry(["side", "sign"])
    w = draw.rng.choice(SMALL_WEIGHTS, (2, 2))
    qg.require(geometry.angle_between(w[:, 0], w[:, 1]) > SMALLEST_ANGLE, "the lines are nearly parallel")
    b = -draw.rng.choice([-2.0, -1.0, 1.0, 2.0], 2) @ w
    qg.require(b.all() and np.abs(b).max() < 8, "a bias is zero or large")
    v = draw.rng.choice(SMALL_WEIGHTS, 2)
    net = network(w, b, v, gate(v, is_and))

    signs = np.where(np.arange(2) == flipped, -1, 1)
    misread = net._replace(w=w * signs, b=b * signs) if mistake == "side" else net._replace(b=-b)
    swapped_bias = gate(v, not is_and)
    nets = {
        "right": net,
        "swapped": net._replace(c=swapped_bias),
        "misread": misread,
        "both": misread._replace(c=swapped_bias),
    }
    kind = "and" if is_and else "or"
    why = {"swapped": TEXT.swapped[kind], "misread": TEXT.side(number=flipped + 1) if mistake == "side" else TEXT.sign}
    why["both"] = qg.sentences(*why.values())

    steps = [TEXT.unit_on(number=unit + 1, line=[*w[:, unit], b[unit]]) for unit in range(2)]
    working = qg.sentences(*steps, TEXT.gate[kind](line=[*v, net.c], case=((v > 0) == is_and).astype(int)))
    candidates = qg.Candidates(draw, nets)
    part = candidates.pick_one(TEXT.ask, "right", why, explain=working, points=2, check=by_probing)
    panels = [
        _diagram.diagram(net),
        *candidates.panels({name: picture(each) for name, each in nets.items()}),
    ]
    biases = np.arange(-v.clip(min=0).sum() + 0.5, -v.clip(max=0).sum()).tolist()
    slider = qg.Slider(TEXT.setting, biases, lambda c: picture(net._replace(c=c)), own={net.c: candidates["right"]})
    stem = qg.sentences(_diagram.TEXT.setting, TEXT.unit)
    return qg.Draft([part], qg.Figure(panels, TEXT.alt), explore=[slider], stem=stem)

"""A part that asks which networks can separate two classes. Their sizes are no guide, and nor is any one word."""

from itertools import combinations, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import datasets, geometry, marks

TEXT = qg.Messages(
    "separating_networks",
    stem="""The figure shows a training set. Each option lists the hidden layers of a fully connected network with two
        inputs, biases, and one sigmoid output that is thresholded at 0.5.""",
    alt={
        "bands": "Three parallel bands of points, of alternating classes.",
        "ring": "One class in a ring around the other.",
    },
    ask="With suitable weights, which networks can classify every point correctly?",
    network={
        "relu_relu": "ReLU layer of width {{ widths[0] }}, then ReLU layer of width {{ widths[1] }}",
        "tanh_tanh": "Tanh layer of width {{ widths[0] }}, then tanh layer of width {{ widths[1] }}",
        "relu_identity": "ReLU layer of width {{ widths[0] }}, then identity layer of width {{ widths[1] }}",
        "tanh_identity": "Tanh layer of width {{ widths[0] }}, then identity layer of width {{ widths[1] }}",
        "identity_relu": "Identity layer of width {{ widths[0] }}, then ReLU layer of width {{ widths[1] }}",
        "identity_tanh": "Identity layer of width {{ widths[0] }}, then tanh layer of width {{ widths[1] }}",
    },
    needs={
        "bands": """No single line separates the classes, but two parallel lines do. That takes two nonlinear units side
            by side, and one direction of the input is enough.""",
        "ring": r"""The outer class surrounds the inner one, so the boundary has to close around it. For the networks
            listed, that takes both directions of the input, and more than two nonlinear units side by side. Two units
            can mark out a strip, so with four, make two strips at right angles to each other, and add
            them. If $s$ and $t$ are the positions across them, ReLU units give $|s| + |t|$. A threshold on that cuts out a
            square like the one drawn, with its diagonals along the strips. Tanh units give a rounded shape.""",
    },
    strip=r"""To see how two units make a strip, let $s$ be the position across it. Two ReLU units can add up to
        $\max(0, s) + \max(0, -s) = |s|$, which is small only near $s = 0$. Two tanh units can give
        $\tanh(s + 1) - \tanh(s - 1)$, which is large only near $s = 0$. A threshold on either cuts out a strip,
        which is open at both ends.""",
    method="""An identity layer is linear, so it bends nothing, however wide it is. A second layer of width 1 takes
        nothing away from the first, since the output needs only one weighted sum of the first layer's units.""",
    narrow_first={
        "bands": "So a first layer of width 1 will do, provided that two or more nonlinear units follow it.",
        "ring": "A first layer of width 1 passes on only one direction of the input, which is not enough here.",
    },
    narrow_second={
        "single": "Its identity layer bends nothing, and its nonlinear second layer has width 1.",
        "enough": "Its second layer only has to pass on their weighted sum, for which width 1 is enough.",
    },
    why={
        "single": """It has no two nonlinear units side by side, so its output is monotonic in one weighted sum of the inputs.
            It can draw only one straight line.""",
        "bottleneck": """Its first layer passes on one direction only. The second can cut that in several places, which
            gives parallel lines but no closed curve.""",
        "two": "Its two nonlinear hidden units can make a strip or a wedge, but no closed curve.",
        "enough": "It has {{ units }} nonlinear units side by side that see both inputs, enough for a strip or a closed curve.",
    },
    boundary="one possible boundary",
)
VIEW = qg.View((-2.9, 2.9), (-2.9, 2.9), (51, 51), labels=marks.AXES)
OFFERED = 4
TICKS = 2
# Widths. No network has three nonlinear units, for which the answer would hang on the room between the classes.
WIDE = (6, 7, 8, 9)
FEW = (4, 5)
# The room between the classes that shows a strip or a loop to be enough, in millimetres.
CLEAR = 3


class Network(NamedTuple):
    """`kind` names the message that says what it can draw."""

    kind: str
    activations: tuple[str, ...]
    widths: tuple[int, ...]

    @property
    def option(self) -> qg.Message:
        message: qg.Message = TEXT.network["_".join(self.activations)](widths=self.widths)
        return message

    @property
    def reason(self) -> str:
        bending = [width for width, name in zip(self.widths, self.activations, strict=True) if name != "identity"]
        why: qg.Message = TEXT.why[self.kind](units=max(bending))
        if self.widths[0] == 1 or self.widths[1] > 1:
            return why
        narrow = TEXT.narrow_second[self.kind]
        return qg.sentences(why, narrow) if self.kind == "enough" else qg.sentences(narrow, why)


ABLE = {"bands": {"bottleneck", "two", "enough"}, "ring": {"enough"}}


def pool(draw: qg.Draw, bent: str) -> list[Network]:
    """With `bent` as the nonlinear activation. Each order of activations occurs in weak networks and in strong ones."""
    return [
        Network("single", ("identity", bent), (draw.pick(WIDE), 1)),
        Network("bottleneck", ("identity", bent), (1, draw.pick(WIDE))),
        Network("two", ("identity", bent), (draw.pick(WIDE), 2)),
        Network("enough", ("identity", bent), (2, draw.pick(FEW))),
        Network("enough", ("identity", bent), (draw.pick(WIDE), 4)),
        Network("single", (bent, "identity"), (1, draw.pick(WIDE))),
        Network("two", (bent, "identity"), (2, draw.pick(WIDE))),
        Network("enough", (bent, "identity"), (draw.pick(FEW + WIDE), 1)),
        Network("single", (bent, bent), (1, 1)),
        Network("bottleneck", (bent, bent), (1, draw.pick(WIDE))),
        Network("enough", (bent, bent), (draw.pick(FEW + WIDE), 1)),
    ]


def is_misleading(able: tuple[Network, ...], unable: tuple[Network, ...]) -> bool:
    """Whether it fails to tick the largest networks, those without an identity layer, or to go by a width of 1."""
    largest_fails = max(sum(each.widths) for each in unable) > max(sum(each.widths) for each in able)
    narrow_on_both_sides = all(any(1 in each.widths for each in side) for side in (able, unable))
    return largest_fails and narrow_on_both_sides and any("identity" in each.activations for each in able)


def offer(draw: qg.Draw, shape: str) -> tuple[tuple[Network, ...], tuple[Network, ...]]:
    """The networks that can separate the classes, and those that cannot. No two have the same activations."""
    # Sorted by their widths, the able networks may stand anywhere.
    places = sorted(draw.shuffled(range(OFFERED))[:TICKS])
    networks = pool(draw, "relu") + pool(draw, "tanh")
    strong = combinations([each for each in networks if each.kind in ABLE[shape]], TICKS)
    weak = combinations([each for each in networks if each.kind not in ABLE[shape]], OFFERED - TICKS)
    usable = []
    for able, unable in product(strong, weak):
        ranked = sorted(able + unable, key=attrgetter("widths"))
        is_varied = len({each.activations for each in ranked}) == len({each.widths for each in ranked}) == OFFERED
        if is_varied and all(ranked[place] in able for place in places) and is_misleading(able, unable):
            usable.append((able, unable))
    qg.require(usable, "the sizes of the networks give the answer")
    # Left alone, a network without an identity layer would be able far more often than not.
    if draw.key([True, True, False]):
        usable = [pair for pair in usable if all("identity" in each.activations for each in pair[0])] or usable
    return draw.pick(usable)


def sample(rng: np.random.Generator, shape: str) -> tuple[datasets.Labelled, qg.Mark]:
    """The data, and for the solution a boundary that ReLU units can draw."""
    if shape == "ring":
        inner = datasets.disc(rng, 26, (0, 0), 0.8)
        outer = datasets.arc(rng, 48, 2.2, (0, 360), 0.1)
        paths = [np.array([(1.2, 1.2), (-1.2, 1.2), (-1.2, -1.2), (1.2, -1.2), (1.2, 1.2)])]
    else:
        inner = datasets.disc(rng, 30, (0, 0), (0.4, 2.0))
        outer = np.vstack([datasets.disc(rng, 22, (side, 0), (0.4, 1.8)) for side in (-1.6, 1.6)])
        paths = [np.array([(side, -2.6), (side, 2.6)]) for side in (-0.8, 0.8)]
    turn = geometry.rotation(rng.uniform(0, 180))
    points, labels = datasets.labelled([outer, inner])
    boundary = qg.Lines([path @ turn for path in paths], "accent", legend=TEXT.boundary, reveal=True)
    return (np.round(points @ turn, 2), labels), boundary


def ask(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure, datasets.Labelled]:
    shape = draw.key(ABLE)
    right, wrong = offer(draw, shape)
    data, boundary = sample(draw.rng, shape)
    options: dict[str, str] = {each.option: each.reason for each in right + wrong}
    working = qg.paragraphs(qg.sentences(TEXT.needs[shape], TEXT.narrow_first[shape], TEXT.method), TEXT.strip)
    key = [each.option for each in right]
    part = qg.multiple(TEXT.ask, options, key, explain=working, points=2, check=by_reading_the_layers)
    panel = qg.Panel(VIEW, [*marks.classes(*data, marks.NUMBERED_CLASSES), boundary])
    return part, qg.Figure([panel], TEXT.alt[shape]), data


def by_reading_the_layers(shown: qg.Shown) -> qg.Seen:
    """Looks for a strip that holds the inner class alone, and failing that for a disc."""
    outer, inner = (shown.panel.view.mm(shown.panel.points(group=group)) for group in (0, 1))
    centre = inner.mean(axis=0)
    directions = np.array([geometry.direction(angle) for angle in range(180)]).T
    outer_starts = np.abs((outer - centre) @ directions).min(axis=0)
    inner_ends = np.abs((inner - centre) @ directions).max(axis=0)
    strip = (outer_starts - inner_ends).max()
    disc = np.linalg.norm(outer - centre, axis=1).min() - np.linalg.norm(inner - centre, axis=1).max()
    able = []
    for option in shown.part.options:
        widths = shown.numbers(option)
        layers = zip(widths, option.name.split("_"), strict=True)
        side_by_side = max(width for width, name in layers if name != "identity")
        makes_a_strip = side_by_side >= 2
        closes_a_loop = side_by_side >= 3 and widths[0] >= 2
        if closes_a_loop or (makes_a_strip and strip > 0):
            able.append(option)
    return qg.Seen(able, qg.Margin("mm between the classes", max(strip, disc), CLEAR))

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.neural_network import MLPClassifier

import quizgen as qg
from quizgen.kit import contours, datasets
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.kit.elimination import STRAIGHT, Limit, bends, only_pairing, ruled_out
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = """
Three neural networks were trained on the same two-dimensional data; the panels show their decision boundaries. All
have biases and a single sigmoid output, thresholded at 0.5.
{% if ask == "activation" %}Each has one hidden layer of four units; only their activation $g$ differs.
{% else %}They differ in their hidden layers. An identity unit has the activation $g(a) = a$.{% endif %}
"""
SOLUTION = """
Ask what each network **cannot** draw; only one pairing survives.
{% for line in findings %}
- {{ line }}{% endfor %}
"""
COMPOSED = "Layers of identity units compose to one linear map, whatever their size, so the boundary is straight."


def loop_width(panel: qg.Panel) -> float:
    loops = filter(geometry.is_closed, _cues.on_paper(panel))
    return max((float(np.ptp(loop, axis=0).min()) for loop in loops), default=0.0)


def curved_share(panel: qg.Panel) -> float:
    return float(np.mean(np.abs(np.concatenate(bends(panel))) > 1.5))


def sharpest_corner(panel: qg.Panel) -> float:
    """The most degrees turned in two steps, since a corner can fall between them."""
    return max(float(np.abs(turns[1:] + turns[:-1]).max(initial=0)) for turns in bends(panel, 0.75))


OPEN = Limit("mm across a closed loop", loop_width, 10)
POLYGON = Limit("share of the boundary that curves", curved_share, 0.65)
SMOOTH = Limit("degrees at the sharpest corner", sharpest_corner, 45)


class Design(NamedTuple):
    name: str
    layers: tuple[int, ...]
    activation: str
    limit: Limit | None
    because: str


LINEAR = [
    Design("No hidden layer", (), "identity", STRAIGHT, "This is logistic regression, whose boundary is straight."),
    Design("One layer of 20 identity units", (20,), "identity", STRAIGHT, COMPOSED),
    Design("Two layers of 10 identity units", (10, 10), "identity", STRAIGHT, COMPOSED),
    Design("Three layers of 5 identity units", (5, 5, 5), "identity", STRAIGHT, COMPOSED),
]
WEDGE = "Each unit changes across one line only. Two can make a wedge or a strip, but enclosing an area takes three."
LOOP = "This is the only network of the three that can close a loop."
NARROW, WIDE = (
    [
        Design(f"One layer of {units} {name} units", (units,), name.lower(), limit, because)
        for units in counts
        for name in ("ReLU", "tanh")
    ]
    for counts, limit, because in [((2,), OPEN, WEDGE), ((6, 8), None, LOOP)]
)
ACTIVATIONS = [
    Design("Identity, $g(a) = a$", (4,), "identity", STRAIGHT, COMPOSED),
    Design(r"ReLU, $g(a) = \max(0, a)$", (4,), "relu", POLYGON, "Four ReLUs give a few straight pieces, never an arc."),
    Design(r"Tanh, $g(a) = \tanh(a)$", (4,), "tanh", SMOOTH, "Smooth units give a boundary without corners."),
]
LIMITS = {design.name: design.limit for design in (*LINEAR, *NARROW, *WIDE, *ACTIVATIONS)}


def surrounded(rng: np.random.Generator, outside: str, stretch: float) -> datasets.Labelled:
    """An off-centre core within the other class, so that only a closed boundary separates the two."""
    core = datasets.disc(rng, 42, (rng.uniform(0.15, 0.3), 0), 0.85)
    if outside == "ring":
        rest = datasets.arc(rng, 44, 1.75, (0, 360), 0.13)
    elif outside == "clumps":
        rest = np.vstack([datasets.disc(rng, 9, centre, 0.42) for centre in datasets.polygon(rng, 5, 2.1)])
    else:
        field = datasets.disc(rng, 72, (0, 0), 2.3)
        rest = field[geometry.nearest_distances(field, core) > 0.55]
    return datasets.turned(rng, datasets.labelled([core * (stretch, 1), rest * (stretch, 1)]))


def trained(design: Design, data: datasets.Labelled, seed: int) -> Callable[[Floats], Floats]:
    """The network's log-odds. The weight decay keeps tanh units from sharpening into steps."""
    settings = {"solver": "lbfgs", "alpha": 0.8, "tol": 2e-3, "max_iter": 150, "random_state": seed}
    model = MLPClassifier(hidden_layer_sizes=design.layers, activation=design.activation, **settings).fit(*data)
    return lambda rows: logit(model.predict_proba(rows)[:, 1].clip(1e-12, 1 - 1e-12))


@qg.question_type(
    "nn.capacity",
    title="What a network's architecture lets it draw",
    stem=STEM,
    solution=SOLUTION,
    hint="Counting units is not enough. Which of the networks can bend its boundary at all, and in what way?",
)
def capacity(draw: qg.Draw, *, ask: Literal["architecture", "activation"]) -> qg.Draft:
    designs = ACTIVATIONS if ask == "activation" else [draw.key(pool) for pool in (LINEAR, NARROW, WIDE)]
    letters, listed = draw.shuffled("ABC"), draw.shuffled(range(3))
    data = surrounded(draw.rng, draw.key(["ring", "clumps", "field"]), draw.key([0.85, 1.0, 1.2]))
    view = qg.View.around(data[0])
    grid, points, panels = view.grid(100), _drawing.classes(*data, ("class 1", "class 2")), []
    for design, letter in zip(designs, letters, strict=True):
        log_odds = contours.evaluate(trained(design, data, int(draw.rng.integers(2**31))), grid)
        note = design.name.partition(",")[0]
        panels.append(qg.Panel(view, [*points, *_drawing.decision_regions(grid, log_odds)], letter, note=note))
        paths = _cues.on_paper(panels[-1])
        qg.require(paths and min(map(geometry.length, paths)) > 6, "a boundary is missing, or only clips a corner")
    findings = [
        f"**{panel.note}: panel {panel.label}.** {design.because} {qg.text('{{ s }}', s=ruled_out(design.limit, panels))}"
        for design, panel in zip(designs, panels, strict=True)
    ]
    part = qg.matching("Which panel belongs to each network?", {designs[i].name: letters[i] for i in listed})
    figure = qg.Figure(panels, "Three decision boundaries on one dataset.")
    return qg.Draft([part], figure, work={"findings": findings})


@capacity.verifier
def by_elimination(shown: qg.Shown) -> qg.Seen:
    margins = []
    if shown["ask"] == "activation":
        *_, rounder, sharper = sorted(map(sharpest_corner, shown.panels.values()))
        margins = [
            qg.Margin(SMOOTH.feature, sharper, SMOOTH.needed),
            qg.Margin("sharpest corner, ratio", sharper / max(rounder, 1), 2),
            max(map(POLYGON.breach, shown.panels.values()), key=lambda margin: margin.measured),
        ]
    return only_pairing({item: LIMITS[item] for item in shown.parts[0].items}, shown.panels, *margins)

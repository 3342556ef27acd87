"""What runs of gradient descent look like at different learning rates."""

from functools import partial
from typing import Any

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, rounding
from quizgen.kit.checking import closest

from ._bowl import WEIGHT_AXES, Bowl, path_marks

TEXT = qg.Messages(
    "step_size_pictures",
    rate=r"Learning rate $\rate$",
    step="step",
    traces={
        "stem": r"""Each panel shows a weight during {{ steps }} steps of gradient descent with a constant learning rate
            $\rate$. The dotted line marks the minimiser of the loss.""",
        "alt": "Four plots of a weight against the number of steps.",
        "ask": "Match each loss and learning rate to its panel.",
        "run": r"$L = {{ terms | linear(['\\weight^2', '\\weight']) }}$ with $\rate = {{ rate }}$",
        "method": r"""A step subtracts $\rate L'(\weight)$. On a parabola, this multiplies the signed distance from the
            minimiser by $r = 1 - \rate L''$.""",
        "factor": r"""For $\rate = {{ rate }}$ and $L'' = {{ curvature }}$, the factor is
            $r = 1 - {{ rate }} \cdot {{ curvature }} = {{ factor }}$.""",
        "panel": "That is panel {{ letter }}.",
    },
    contours={
        "stem": r"""Each panel shows {{ steps }} steps of gradient descent on the loss
            $L = {{ terms | linear(['\\weight_1^2', '\\weight_2^2']) }}$, from the same start. Each has its own constant
            learning rate $\rate$.""",
        "alt": "Four paths of gradient descent on the same elliptical contours.",
        "ask": r"Which panel has $\rate = {{ rate }}$?",
        "method": r"""Each step multiplies a weight by $1 - \rate\, \partial^2 L / \partial \weight_i^2$. The panels
            differ most plainly in the steep direction, $\weight_2$, where the second derivative is {{ curvature }} and the factor is
            $r = 1 - {{ rate }} \cdot {{ curvature }} = {{ factor }}$.""",
        "other": r"Here $\rate = {{ other }}$, so the factor in the steep direction is ${{ factor }}$.",
        "note": r"$\rate = {{ other }}$",
    },
    behaviour={
        "creeps": "With $0 < r < 1$, the weight approaches its best value from one side.",
        "lands": "With $r = 0$, the weight reaches its best value in one step.",
        "settles": "With $-1 < r < 0$, the weight overshoots at every step, but still converges.",
        "bounces": "With $r = -1$, the weight jumps between two values for ever.",
        "diverges": "With $r < -1$, the weight overshoots by more and more.",
    },
    curves={
        "stem": """Gradient descent is run three times on one quadratic loss, from the same start. The panels show the
            loss after each step, on the same axes. Only the constant learning rate differs.""",
        "alt": "Three plots of the loss against the number of steps.",
        "axis": "loss",
        "ask": "Match each learning rate to its panel.",
        "item": r"$\rate = {{ rate }}$",
        "why": """A small learning rate lowers the loss at every step, but slowly (panel {{ order[0] }}). A larger one
            is faster (panel {{ order[1] }}). Beyond a limit, the steps overshoot the minimum by more and more, and the
            loss soon grows (panel {{ order[2] }}).""",
    },
)
# Learning rate times curvature.
PRODUCTS = {"creeps": (0.3, 0.4), "lands": (1.0,), "settles": (1.6, 1.7), "bounces": (2.0,), "diverges": (2.2,)}
STOPS = (0.1, 0.3, 0.6, 1.0, 1.4, 1.7, 1.9, 2.0, 2.2)
# Each divides every product into a short decimal.
CURVATURES = (1, 2, 4, 5, 8, 10, 20)
STEPS = 6
CURVE_STEPS = 12
CLEAR_MM = 1.5


def four_behaviours(draw: qg.Draw) -> dict[str, float]:
    return {name: draw.pick(PRODUCTS[name]) for name in draw.shuffled(PRODUCTS)[:4]}


def trace(bowl: Bowl, start: float, rate: float) -> qg.Panel:
    centre = bowl.centre[0]
    reach = 3.3 * abs(start - centre)
    # Off centre, or the label of the axis would seem to name the dotted line.
    ylim = (centre - reach, centre + 1.4 * reach)
    view = qg.View((-0.4, STEPS + 0.4), ylim, (36, 48), "box", (TEXT.step, r"$\weight$"))
    path = np.column_stack([np.arange(STEPS + 1), bowl.descend(start, rate, STEPS)])
    level = qg.Lines([[(x, centre) for x in view.xlim]], "dotted")
    return qg.Panel(view, [level, qg.Lines([path], "thin"), qg.Points(path)])


def traces(draw: qg.Draw) -> qg.Draft:
    products = four_behaviours(draw)
    letters = qg.Candidates(draw, products)
    centre = draw.pick([-3, -2, -1, 1, 2, 3])
    start = centre + draw.pick([-1, 1])
    curvatures = dict(zip(products, draw.rng.choice(CURVATURES, 4, replace=False).tolist(), strict=True))
    rates = {name: round(products[name] / curvatures[name], 4) for name in products}
    bowls = {name: Bowl.of(curvatures[name], centre) for name in products}
    panels = {name: trace(bowls[name], start, rates[name]) for name in products}

    asked = list(products)[:2]
    runs = {}
    working = [TEXT.traces.method]
    for name in asked:
        curvature = curvatures[name]
        rate = rates[name]
        runs[TEXT.traces.run(terms=[curvature / 2, -curvature * centre], rate=rate)] = name
        factor = TEXT.traces.factor(rate=rate, curvature=curvature, factor=round(1 - products[name], 2))
        working.append(qg.sentences(factor, TEXT.behaviour[name], TEXT.traces.panel(letter=letters[name])))
    part = letters.match(TEXT.traces.ask, runs, explain=qg.paragraphs(*working), points=2, check=by_drawn_factors)

    first = asked[0]
    stops = [round(product / curvatures[first], 4) for product in STOPS]
    slider = qg.Slider(TEXT.rate, stops, partial(trace, bowls[first], start))
    figure = qg.Figure(letters.panels(panels), TEXT.traces.alt)
    return qg.Draft([part], figure, given={"steps": STEPS}, explore=[slider], stem=TEXT.traces.stem)


def panel_with_factor(distances: dict[str, Floats], factor: float) -> qg.Seen:
    """The panel whose signed distances shrink by this factor."""
    powers = factor ** np.arange(STEPS + 1)
    misses = {label: float(np.abs(drawn - drawn[0] * powers).max()) for label, drawn in distances.items()}
    return closest(misses, "mm by which another panel differs", CLEAR_MM)


def by_drawn_factors(shown: qg.Shown) -> qg.Computed:
    view = shown.panel.view
    level = shown.panel.paths("dotted")[0][0, 1]
    distances = {label: (panel.points()[:, 1] - level) * view.scale[1] for label, panel in shown.panels.items()}
    factors = [1 - 2 * run.values["terms"][0] * run.values["rate"] for run in shown.part.items]
    found = [panel_with_factor(distances, factor) for factor in factors]
    return qg.Computed([each.answer for each in found], *(each.margins[0] for each in found))


def on_contours(bowl: Bowl, start: Floats, rate: float) -> qg.Panel:
    view = qg.View((-4.6, 4.6), (-3.5, 3.5), (63, 48), "box", WEIGHT_AXES)
    marks = [*bowl.contours_around(start), *path_marks(bowl.descend(start, rate, STEPS))]
    return qg.Panel(view, marks, note=TEXT.contours.note(other=rate))


def contours(draw: qg.Draw) -> qg.Draft:
    products = four_behaviours(draw)
    letters = qg.Candidates(draw, products)
    key = next(iter(products))
    curvature = draw.pick([4, 5, 8, 10, 20, 40])
    diagonal = np.array([curvature / draw.pick([5, 8, 10] if curvature % 8 == 0 else [5, 10]), curvature])
    # So near the valley that even the diverging path stays inside the panel.
    start = draw.rng.uniform((3.6, 1.05), (4.1, 1.15)) * draw.rng.choice([-1, 1], 2)
    picture = partial(on_contours, Bowl.of(np.diag(diagonal)), start.round(2))
    rates = {name: round(product / curvature, 4) for name, product in products.items()}

    factors = {name: round(1 - product, 2) for name, product in products.items()}
    why = {name: TEXT.contours.other(other=rates[name], factor=factors[name]) for name in products if name != key}
    method = TEXT.contours.method(curvature=curvature, factor=factors[key])
    explain = qg.sentences(method, TEXT.behaviour[key])
    part = letters.pick_one(TEXT.contours.ask, key, why, explain=explain, points=2, check=by_the_steep_direction)

    own = {rates[name]: letters[name] for name in products}
    stops = sorted({*own, *(round(product / curvature, 4) for product in STOPS)})
    figure = qg.Figure(letters.panels({name: picture(rate) for name, rate in rates.items()}), TEXT.contours.alt)
    given: dict[str, Any] = {"steps": STEPS, "terms": diagonal / 2, "rate": rates[key]}
    slider = qg.Slider(TEXT.rate, stops, picture, own)
    return qg.Draft([part], figure, given=given, explore=[slider], stem=TEXT.contours.stem)


def by_the_steep_direction(shown: qg.Shown) -> qg.Computed:
    steep = int(np.argmax(shown["terms"]))
    scale = shown.panel.view.scale[steep]
    distances = {label: panel.paths()[0][:, steep] * scale for label, panel in shown.panels.items()}
    found = panel_with_factor(distances, 1 - 2 * shown["terms"][steep] * shown["rate"])
    return qg.Computed(found.answer, *found.margins)


def loss_curve(bowl: Bowl, start: Floats, rate: float) -> qg.Panel:
    losses = bowl.loss(bowl.descend(start, rate, CURVE_STEPS)) / bowl.loss(start)
    view = qg.View((0, CURVE_STEPS), (-0.08, 2.5), (48, 32), "box", (TEXT.step, TEXT.curves.axis))
    return qg.Panel(view, [qg.Lines([np.column_stack([np.arange(CURVE_STEPS + 1), losses])])])


def curves(draw: qg.Draw, second_part: qg.Ask) -> qg.Draft:
    letters = qg.Candidates(draw, range(3))
    limit = draw.pick([0.02, 0.04, 0.05, 0.1, 0.2, 0.4, 0.5])
    # The largest rate diverges only just, so that its curve rises gradually.
    curvature = draw.rng.uniform(2.03, 2.06) / limit
    bowl = Bowl.of(np.diag([curvature, curvature / draw.rng.uniform(2, 4)]))
    picture = partial(loss_curve, bowl, np.array([1, draw.rng.uniform(0.5, 1)]))
    shares = (draw.pick([0.01, 0.02]), draw.pick([0.2, 0.25]), 1)
    rates = [rounding.significant(limit * share, 2) for share in shares]
    items = {TEXT.curves.item(rate=rate): rank for rank, rate in enumerate(rates)}
    why = TEXT.curves.why(order=[letters[rank] for rank in range(3)])
    part = letters.match(TEXT.curves.ask, items, explain=why, one_bit=True, check=by_the_last_loss)

    own = {rate: letters[rank] for rank, rate in enumerate(rates)}
    stops = sorted({*rates, *(rounding.significant(limit * share, 2) for share in (0.05, 0.1, 0.5, 0.8, 0.95))})
    figure = qg.Figure(letters.panels(dict(enumerate(map(picture, rates)))), TEXT.curves.alt)
    slider = qg.Slider(TEXT.rate, stops, picture, own)
    return qg.Draft([part, second_part], figure, explore=[slider], stem=TEXT.curves.stem)


def by_the_last_loss(shown: qg.Shown) -> qg.Seen:
    ends = {label: panel.view.mm(panel.paths()[0])[-1, 1] for label, panel in shown.panels.items()}
    fast, slow, diverging = sorted(ends, key=ends.__getitem__)
    return qg.Seen([slow, fast, diverging], qg.Margin("mm between the last losses", ends[slow] - ends[fast], 3))

from itertools import product
from math import gcd
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.preprocessing import PolynomialFeatures

import quizgen as qg
from quizgen.kit import Floats, contours, cues

from ._quadratics import Theta, about, equation, evaluate, on_grid, swapped

TEXT = qg.Messages(
    title="Decision regions from polynomial weights",
    stem=r"""
        A linear SVM works on the features
        $$\boldsymbol{\phi}(\mathbf{x}) = (1,\ x_1,\ x_2,\ x_1^2,\ x_1 x_2,\ x_2^2).$$
        Its weight vector $\weights$ has one entry for each feature, in this order. The first is the bias.
        The shaded region is where the SVM predicts $y = +1$.
    """,
    hint="Write out the decision function. What is its value at the edge of the region, and at a simple test point?",
    alt="Shaded regions with curved borders on a grid.",
    weights=r"$\weights = {{ theta | vec }}$",
    test_point="test point",
    positive="predicted $y = +1$",
    prompt={
        "region": "Which panel shows the SVM with {{ weights }}?",
        "weights": "Which weights give the region shown?",
        "match": "Match each weight vector to its panel.",
    },
    method=r"""The SVM predicts $y = +1$ where $f(\mathbf{x}) = \weights \cdot \boldsymbol{\phi}(\mathbf{x})$
        is positive. Solve $f = 0$ to find the boundary. That leaves the side open, since $-\weights$ has the
        same boundary, so evaluate $f$ at one test point too.""",
    heading="**Panel {{ label }}.**",
    function="Here $f = {{ f }}$.",
    curve={
        "circle": r"""Both squares have the same weight. Divide by it and complete the squares, and $f = 0$ becomes
            $({{ [1, -x] | linear(['x_1', '']) }})^2 + ({{ [1, -y] | linear(['x_2', '']) }})^2 = {{ radius**2 }}$, the
            circle of radius {{ radius }} about ${{ [x, y] | vec }}$.""",
        "product": r"""Solving $f = 0$ gives $x_1 x_2 = {{ level }}$, a hyperbola through
            ${{ [1, level] | vec }}$ whose asymptotes are the axes.""",
        "parabola": r"""Solving $f = 0$ gives
            ${{ [flatness] | linear(['x_%d' % along]) }} = {{ [opens, flatness * tip] | linear(['x_%d^2' % (3 - along), '']) }}$,
            a parabola with its vertex at $x_{{ along }} = {{ tip }}$ on the $x_{{ along }}$ axis.""",
        "ellipse": r"""There is no term in $x_1 x_2$, and the two squares have weights of the same sign, so $f = 0$ is
            an ellipse. Setting one input to 0 at a time shows
            that it meets the axes at $(\pm {{ x }}, 0)$ and $(0, \pm {{ y }})$.""",
        "hyperbola": r"""There is no term in $x_1 x_2$, and the two squares have weights of opposite signs, so $f = 0$
            is a hyperbola. Setting one input to 0 at a time shows
            that it meets only the $x_{{ along }}$ axis, at $\pm {{ tip }}$.""",
    },
    side={
        "positive": "As $f{{ point | vec }} = {{ value }} > 0$, that point is shaded.",
        "negative": "As $f{{ point | vec }} = {{ value }} < 0$, that point is not shaded.",
    },
    soft={
        "stem": r"""
            A soft-margin linear SVM works on the features
            $$\boldsymbol{\phi}(\mathbf{x}) = (1,\ x_1,\ x_2,\ x_1^2,\ x_1 x_2,\ x_2^2).$$
            Training gave {{ weights }}, with one entry for each feature, in this order. The first is the bias.
        """,
        "slack": r"Which panel shades the region where a training point with $y = {{ '%+d' % y }}$ has slack $\xi > 0$?",
        "idle": r"""Which panel shades the region where a training point with $y = {{ '%+d' % y }}$ must have the
            multiplier $\alpha = 0$?""",
        "working": r"""Here $f = {{ f }}$. The region ends at the margin of this class, $f = {{ y }}$, which is the curve
            ${{ curve }} = {{ height }}$.""",
        "side": r"""It has the right curve, but the wrong side: it shades ${{ point | vec }}$, where
            $y f = {{ product }}$.""",
        "test": r"""To find the side, test a point: at ${{ point | vec }}$, $y f = {{ product }}$, so the region contains
            that point.""",
        "level": "Its curve is $f = {{ level }}$, which is not the margin of this class.",
    },
    condition={
        "slack": r"A point has slack where $y f < 1$, even if it is classified correctly.",
        "idle": r"A multiplier must be 0 where the point lies beyond its margin, that is where $y f > 1$.",
    },
    refuted={
        "positive": "The weights give $f{{ point | vec }} = {{ value }} > 0$, but the panel leaves that point unshaded.",
        "negative": "The weights give $f{{ point | vec }} = {{ value }} < 0$, but the panel shades that point.",
    },
)
# From the origin outwards, so that the first suitable test point is the easiest to compute.
TEST_POINTS = np.array(
    sorted(product(range(-4, 5), repeat=2), key=lambda xy: (abs(xy[0]) + abs(xy[1]), -xy[0], -xy[1]))
)
NUDGES = 0.45 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
# A point any closer to the boundary cannot be seen to lie on one side of it.
CLEAR_MM = 1.5
REFUTING_POINTS = 8
# A quadratic, and its values on two curves. They differ by 4, 8 or 10, which gives weights with few decimals.
CURVE_PAIRS: list[tuple[Theta, int, int]] = [
    ((0, 0, 0, 1, 0, 1), 1, 9),
    ((0, 0, 0, 1, 0, 1), 4, 14),
    ((0, 0, 0, 1, 0, 2), 1, 9),
    ((0, 0, 0, 0, 1, 0), -1, 3),
    ((0, 0, 0, 0, 1, 0), -6, 2),
    ((0, 0, 2, 1, 0, 0), -2, 6),
    ((0, 0, -2, 1, 0, 0), -2, 6),
    ((0, 0, 0, 1, 0, -1), -1, 9),
]


class Curve(NamedTuple):
    theta: Theta
    description: str


class Model(NamedTuple):
    theta: Theta
    description: str
    label: str

    @property
    def printed(self) -> str:
        message: str = TEXT.weights(theta=self.theta)
        return message


# Each family gives two curves that one misreading turns into each other.
def circles(draw: qg.Draw) -> list[Curve]:
    shift = draw.rng.permutation([draw.pick([1, 2]), draw.pick([-2, -1, 1, 2])])
    radius = draw.pick([2, 3])
    centres = [shift.tolist(), (-shift).tolist()]
    return [Curve(about((x, y), (1, 0, 1), radius**2), TEXT.curve.circle(x=x, y=y, radius=radius)) for x, y in centres]


def products(draw: qg.Draw) -> list[Curve]:
    size = draw.pick([1, 2, 3, 4])
    return [Curve((-level, 0, 0, 0, 1, 0), TEXT.curve.product(level=level)) for level in (size, -size)]


def parabolas(draw: qg.Draw) -> list[Curve]:
    opens = draw.pick([1, -1])
    tip = -opens * draw.pick([1, 2, 3])
    flatness = draw.pick([1, 2, 3])
    theta = (flatness * tip, 0, -flatness, opens, 0, 0)
    description = TEXT.curve.parabola(opens=opens, tip=tip, flatness=flatness)
    return [Curve(theta, description(along=2)), Curve(swapped(theta), description(along=1))]


def ellipses(draw: qg.Draw) -> list[Curve]:
    short, long = draw.pick([(1, 3), (1, 4), (2, 4)])
    common = gcd(short, long) ** 2
    theta = (-((short * long) ** 2) // common, 0, 0, long**2 // common, 0, short**2 // common)
    description = TEXT.curve.ellipse
    return [Curve(theta, description(x=short, y=long)), Curve(swapped(theta), description(x=long, y=short))]


def hyperbolas(draw: qg.Draw) -> list[Curve]:
    tip = draw.pick([1, 2, 3])
    theta = (-(tip**2), 0, 0, 1, 0, -draw.pick([1, 2, 3, 4]))
    description = TEXT.curve.hyperbola(tip=tip)
    return [Curve(theta, description(along=1)), Curve(swapped(theta), description(along=2))]


def models_of(draw: qg.Draw) -> list[Model]:
    """Two curves, each with either side shaded, in random order."""
    # A circle takes more work than the rest, since its squares have to be completed.
    the_rest = [products, parabolas, parabolas, ellipses, hyperbolas]
    families = draw.per_entry([[circles], the_rest, the_rest])
    curves = draw.key(families)(draw)
    scale = draw.pick([1, 2, 3, 4])
    pairs = draw.shuffled(product(curves, [scale, -scale]))
    return [
        Model([int(factor * weight) for weight in curve.theta], curve.description, label)
        for (curve, factor), label in zip(pairs, draw.shuffled("ABCD"), strict=True)
    ]


def verdict(group: qg.Messages, theta: Theta, point: Floats) -> str:
    (value,) = evaluate(theta, point[None])
    message: str = group["positive" if value > 0 else "negative"](point=point, value=value)
    return message


def clear_signs(model: Model) -> Floats:
    """The sign of f at each test point, or 0 where the boundary passes so near that the shading is hard to read."""
    signs = np.array([np.sign(evaluate(model.theta, TEST_POINTS + nudge)) for nudge in NUDGES])
    return np.where((signs == signs[0]).all(axis=0), signs[0], 0)


def refutation(weights: Model, drawn: Model) -> str:
    """By the simplest point at which the two functions have opposite signs."""
    disagree = clear_signs(weights) * clear_signs(drawn) < 0
    qg.require(disagree.any(), "no clear point tells two curves apart")
    return verdict(TEXT.refuted, weights.theta, TEST_POINTS[disagree][0])


def point_to_test(model: Model) -> Floats:
    return np.asarray(TEST_POINTS[clear_signs(model) != 0][0])


def steps(model: Model, is_named: bool) -> str:
    return qg.sentences(
        TEXT.heading(label=model.label) if is_named else "",
        TEXT.function(f=equation(model.theta)),
        model.description,
        verdict(TEXT.side, model.theta, point_to_test(model)),
    )


def shaded(theta: Theta, cell: float, legend: str = "") -> qg.Panel:
    view = qg.View.squared((-4, 4), (-4, 4), cell)
    grid, values = on_grid(theta, view)
    region = qg.Region(contours.above(grid, values), group=0, legend=legend)
    return qg.Panel(view, [region, qg.Lines(contours.level(grid, values))])


def picture(model: Model, cell: float, is_named: bool, is_tested: bool) -> qg.Panel:
    panel = shaded(model.theta, cell, TEXT.positive)  # where both classes are tinted, this tint is that of y = -1
    drawn = list(panel.marks)
    if is_tested:
        drawn.append(qg.Points([point_to_test(model)], "query", legend=TEXT.test_point, reveal=True))
    return qg.Panel(panel.view, drawn, model.label if is_named else "")


def by_test_points(shown: qg.Shown) -> qg.Computed:
    """A weight vector fits a panel if its sign agrees with the shading at every point that is clear of the boundary."""
    part = shown.part
    asked = part.prompt.name
    vectors = {"region": [part.prompt], "weights": part.options, "match": part.items}[asked]
    features = PolynomialFeatures(degree=2, include_bias=True).fit_transform(TEST_POINTS)
    is_positive = {vector: features @ shown.numbers(vector) > 0 for vector in vectors}
    conflicts = {}
    for panel in shown.figure.panels:
        is_clear = cues.clearance(panel, TEST_POINTS) > CLEAR_MM
        is_shaded = cues.tinted(panel, TEST_POINTS)
        for vector in vectors:
            conflicts[vector, panel.label] = int((is_positive[vector] != is_shaded)[is_clear].sum())
    fitting = [pair for pair, count in conflicts.items() if count == 0]
    margin = qg.Margin("points that refute a rival", min(filter(None, conflicts.values())), REFUTING_POINTS)
    if asked == "match":
        return qg.Computed(dict(fitting), margin)
    ((vector, label),) = fitting
    return qg.Computed(vector if asked == "weights" else label, margin)


def which_region(models: list[Model], key: Model) -> qg.Ask:
    options = {model.label: "" if model is key else refutation(key, model) for model in models}
    explain = qg.paragraphs(TEXT.method, steps(key, is_named=False))
    prompt = TEXT.prompt.region(weights=key.printed)
    return qg.choice(prompt, options, key.label, explain=explain, check=by_test_points)


def which_weights(models: list[Model], key: Model) -> qg.Ask:
    options = {model.printed: "" if model is key else refutation(model, key) for model in models}
    explain = qg.paragraphs(TEXT.method, steps(key, is_named=False))
    return qg.choice(TEXT.prompt.weights, options, key.printed, explain=explain, check=by_test_points)


def match(models: list[Model]) -> qg.Ask:
    key = {model.printed: model.label for model in models}
    explain = qg.paragraphs(TEXT.method, *(steps(model, is_named=True) for model in models))
    return qg.matching(TEXT.prompt.match, key, explain=explain, check=by_test_points, points=2)


def tested(theta: Floats, y: int, side: int) -> dict[str, Any]:
    """The simplest point that is clearly on this side of the margin f = y, and its y f."""
    is_clear = np.all([side * (evaluate(list(theta), TEST_POINTS + nudge) - y) > 0 for nudge in NUDGES], axis=0)
    qg.require(is_clear.any(), "no point is clearly on one side of the margin")
    point = TEST_POINTS[is_clear][0]
    return {"point": point, "product": round(float(y * evaluate(list(theta), point[None])[0]), 4) + 0.0}


def by_margin(draw: qg.Draw) -> qg.Draft:
    """The four panels shade either side of the margin, and of another level of f.

    That lies beyond the margin as often as before it, or the key would always be the smallest or the largest region.
    """
    asked = draw.key(TEXT.condition)
    y = draw.key([-1, 1])
    quadratic, *heights = draw.pick(CURVE_PAIRS)
    quadratic = draw.pick([quadratic, swapped(quadratic)])
    height, other_height = draw.rng.permutation(heights).tolist()
    other_level = y * draw.key([-1, 0, 2, 2])
    slope = (other_level - y) / (other_height - height)
    constant = np.eye(len(quadratic))[0]
    theta = np.round(slope * np.array(quadratic) + (y - slope * height) * constant, 4) + 0.0
    scores = evaluate(list(theta), 2 * TEST_POINTS)  # the boundary may lie outside the picture
    qg.require(scores.min() < 0 < scores.max(), "the model predicts one class everywhere")

    regions = list(product([y, other_level], [-1, 1]))
    letters = qg.Candidates(draw, regions)
    pictures = {(level, side): shaded(list(side * (theta - level * constant)), cell=3.4) for level, side in regions}
    key = (y, -y if asked == "slack" else y)
    why = {(level, side): TEXT.soft.level(level=level) for level, side in regions if level != y}
    why[y, -key[1]] = TEXT.soft.side(**tested(theta, y, -key[1]))
    working = TEXT.soft.working(f=equation(theta), y=y, curve=equation(quadratic), height=height)
    explain = qg.sentences(TEXT.condition[asked], working, TEXT.soft.test(**tested(theta, *key)))
    part = letters.pick_one(TEXT.soft[asked](y=y), key, why, explain=explain, check=by_hinge_loss)
    stem = TEXT.soft.stem(weights=TEXT.weights(theta=theta))
    return qg.Draft([part], qg.Figure(letters.panels(pictures), TEXT.alt), stem=stem)


def by_hinge_loss(shown: qg.Shown) -> qg.Computed:
    features = PolynomialFeatures(degree=2, include_bias=True).fit_transform(TEST_POINTS)
    losses = np.maximum(0, 1 - shown["y"] * features @ shown.numbers(shown["weights"]))
    wanted = losses > 0 if shown.part.prompt.name == "slack" else losses == 0
    conflicts = {
        letter: int((cues.tinted(panel, TEST_POINTS) != wanted)[cues.clearance(panel, TEST_POINTS) > CLEAR_MM].sum())
        for letter, panel in shown.panels.items()
    }
    (fitting,) = (letter for letter, count in conflicts.items() if count == 0)
    least = min(filter(None, conflicts.values()))
    return qg.Computed(fitting, qg.Margin("points that refute a rival", least, REFUTING_POINTS))


@qg.question_type("svm.polynomial-boundary", TEXT, style="calculation", deep=["margin"])
def polynomial_boundary(draw: qg.Draw, *, ask: Literal["region", "weights", "match", "margin"]) -> qg.Draft:
    if ask == "margin":
        return by_margin(draw)
    models = models_of(draw)
    key = models[0]
    explained = models if ask == "match" else [key]
    if ask == "weights":
        part = which_weights(models, key)
        panels = [picture(key, cell=6, is_named=False, is_tested=True)]
    else:
        part = match(models) if ask == "match" else which_region(models, key)
        panels = [picture(model, cell=3.4, is_named=True, is_tested=model in explained) for model in models]

    # For an instructor's own wording.
    rows = []
    for model in explained:
        point = point_to_test(model)
        (value,) = evaluate(model.theta, point[None])
        rows.append(("" if ask == "weights" else model.label, equation(model.theta), model.description, point, value))
    return qg.Draft([part], qg.Figure(panels, TEXT.alt), work={"steps": rows})

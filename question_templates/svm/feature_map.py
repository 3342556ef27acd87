from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.quadratics import unavoidable_errors
from question_templates.svm._quadratics import Theta, circle, evaluate, formula, on_grid, swapped
from quizgen.kit import contours
from quizgen.kit import marks as _drawing
from quizgen.kit.marks import AXES
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
No straight line separates the two classes{% if ask != "feature" %} in any of these datasets{% endif %}. **One** extra
feature $z$ is therefore computed for each point, and a linear SVM with an offset is trained on $(x_1, x_2, z)$.
"""
SOLUTION = r"""
The boundary is $b + w_1 x_1 + w_2 x_2 + w_3 z = 0$. The feature $z$ sets the kind of curve; the linear terms let it
move away from the origin. Besides straight lines, the features offer these boundaries:

{% for feature, shape in offers.items() %}- {{ feature }}: {{ shape }}.
{% endfor %}
{% for letter, feature, equation in separators %}
{% if letter %}In **dataset {{ letter }}**, the{% else %}The{% endif %} curve ${{ equation }} = 0$
separates the classes, and its only non-linear part is {{ feature }}.
{% endfor %}
"""
ACROSS, UP, PRODUCT, RADIUS = "$z = x_1^2$", "$z = x_2^2$", "$z = x_1 x_2$", "$z = x_1^2 + x_2^2$"
OFFERS = {
    ACROSS: "two vertical lines, or a parabola that opens up or down",
    UP: "two horizontal lines, or a parabola that opens left or right",
    PRODUCT: "a vertical and a horizontal line that cross, or a hyperbola with such asymptotes",
    RADIUS: "a circle with any centre",
}
EXTRA = {
    ACROSS: lambda x1, x2: x1**2,
    UP: lambda x1, x2: x2**2,
    PRODUCT: lambda x1, x2: x1 * x2,
    RADIUS: lambda x1, x2: x1**2 + x2**2,
}
LATTICE = np.array([(x, y) for x in np.linspace(-3.4, 3.4, 10) for y in np.linspace(-3.4, 3.4, 10)])
CLEAR_OF_THE_CURVE = 0.38
ERRORS_OF_A_RIVAL, GAP_MM = 3, 3.0


def separator(draw: qg.Draw, feature: str) -> Theta:
    """A curve that this feature allows, often off centre. No parabolas: a large circle would do as well."""
    plain, sign = draw.key([True, False]), draw.pick([1, -1])
    x, y = draw.pick([-1, -0.5, 0, 0.5, 1]), draw.pick([-0.5, 0, 0.5])
    if feature == RADIUS:
        return circle(0, 0, draw.pick([4, 5])) if plain else circle(sign * 0.5, y, 4)
    if feature == PRODUCT:
        return (x * y, -y, -x, 0, 1, 0) if plain else (sign * draw.pick([1.5, 2]), 0, 0, 0, 1, 0)
    middle, half_width = 0 if plain else sign * 0.5, draw.pick([1, 1.5, 2] if plain else [1, 1.5])
    strip = (middle**2 - half_width**2, -2 * middle, 0, 1, 0, 0)
    return strip if feature == ACROSS else swapped(strip)


def dataset(draw: qg.Draw, theta: Theta, view: qg.View) -> list[qg.Mark]:
    curve = contours.level(*on_grid(theta, view))
    points = np.round(LATTICE + draw.rng.uniform(-0.15, 0.15, LATTICE.shape), 2)
    distances = geometry.nearest_distances(points, geometry.samples_along(curve, 0.1))
    points = points[distances > CLEAR_OF_THE_CURVE]
    labels = (draw.pick([1, -1]) * evaluate(theta, points) > 0).astype(int)
    boundary = qg.Lines(curve, "accent", legend="a separating curve", reveal=True)
    return [*_drawing.classes(points, labels, _drawing.SIGNED_CLASSES), boundary]


@qg.question_type(
    "svm.feature-map",
    title="Features that make classes separable",
    stem=STEM,
    solution=SOLUTION,
    hint="Sketch a curve between the classes and write down its equation. Which non-linear term does it need?",
)
def feature_map(draw: qg.Draw, *, ask: Literal["feature", "dataset", "match"]) -> qg.Draft:
    letters = {"feature": [""], "dataset": list("ABC"), "match": list("123")}[ask]
    features = dict(zip(letters, draw.shuffled(OFFERS), strict=False))
    key, side = draw.key(letters), 60 if ask == "feature" else 47
    view = qg.View((-4, 4), (-4, 4), (side, side), "ticks", AXES, (2, 2))
    curves = {letter: separator(draw, feature) for letter, feature in features.items()}
    panels = [qg.Panel(view, dataset(draw, curves[letter], view), letter, note=features[letter]) for letter in letters]
    if ask == "feature":
        options = {feature: f"This gives {shape}, and no such curve fits." for feature, shape in OFFERS.items()}
        part = qg.choice(
            "Which feature makes the classes linearly separable?", options | {features[key]: ""}, features[key]
        )
    elif ask == "dataset":
        options = {letter: "" if letter == key else f"This dataset needs {features[letter]}." for letter in letters}
        part = qg.choice("Which dataset becomes linearly separable with {{ feature }}?", options, key)
    else:
        pairs = {f"Dataset {letter}": feature for letter, feature in features.items()}
        part = qg.matching("Which feature makes each dataset linearly separable?", pairs, OFFERS)
    return qg.Draft(
        [part],
        qg.Figure(panels, "Points of two classes that no straight line separates."),
        given={"feature": features[key]} if ask == "dataset" else {},
        work={"offers": OFFERS, "separators": [(x, features[x], formula(curves[x])) for x in letters]},
    )


def errors(panel: qg.Panel, feature: str) -> int:
    def lifted(points: Floats) -> Floats:
        return np.column_stack([points, EXTRA[feature](*points.T)])

    return unavoidable_errors(lifted(panel.points(group=0)), lifted(panel.points(group=1)), ERRORS_OF_A_RIVAL)


@feature_map.verifier
def by_convex_hulls(shown: qg.Shown) -> qg.Seen:
    best, margins = {}, []
    for panel in shown.figure.panels:
        ranked = sorted((errors(panel, feature), feature) for feature in EXTRA)
        best[panel.label] = ranked[0][1] if ranked[0][0] == 0 else None
        gap = geometry.nearest_distances(*(panel.view.mm(panel.points(group=group)) for group in (0, 1))).min()
        margins += [
            qg.Margin("points that the next best feature gets wrong", ranked[1][0], ERRORS_OF_A_RIVAL),
            qg.Margin("mm between the classes", gap, GAP_MM),
        ]
    if shown["ask"] == "match":
        return qg.Seen(list(best.values()), *margins)
    if shown["ask"] == "dataset":
        return qg.Seen("".join(letter for letter in best if best[letter] == shown["feature"]), *margins)
    return qg.Seen(best[""], *margins)

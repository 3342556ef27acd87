from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates.svm._quadratics import Theta, circle, evaluate, formula, on_grid, swapped
from quizgen.kit import contours
from quizgen.kit import cues as _cues

STEM = r"""
A linear SVM on polynomial features predicts the positive class in the shaded region, where
$$f(\mathbf{x}) = \theta_0 + \theta_1 x_1 + \theta_2 x_2 + \theta_3 x_1^2 + \theta_4 x_1 x_2 + \theta_5 x_2^2 \geq 0.$$
Its weights are written $\boldsymbol{\theta} = (\theta_0, \theta_1, \dots, \theta_5)$.
"""
SOLUTION = r"""
Setting $f = 0$ gives the boundary, and the sign of $f$ at one test point gives the shaded side. Negating
$\boldsymbol{\theta}$ keeps the boundary and swaps the sides.

{% for letter, f, shape, point, value in steps %}- {% if letter %}**{{ letter }}:** {% endif %}$f = {{ f }}$ is zero on
{{ shape }}. As $f{{ point | vec }} = {{ value }}$, that point is {{ "shaded" if value > 0 else "not shaded" }}.
{% endfor %}
"""
Curve = tuple[Theta, str]
# From the origin outwards, so that the first suitable test point is the easiest to compute.
CROSSINGS = np.array(sorted(product(range(-4, 5), repeat=2), key=lambda p: (abs(p[0]) + abs(p[1]), -p[0], -p[1])))
CLEAR_MM, CROSSINGS_APART = 1.5, 8


def confusable_curves(draw: qg.Draw) -> list[Curve]:
    """Two curves that one misreading turns into each other, each with its description."""
    family = draw.key(["circle", "circle", "ellipse", "parabola", "parabola", "hyperbola", "product"])
    if family == "circle":
        x, y, r = draw.pick([1, 2]), draw.pick([-2, -1, 0, 1, 2]), draw.pick([2, 3])
        centres = [(x, y), (-x, -y)] if draw.pick([True, False]) else [(y, x), (-y, -x)]
        return [(circle(*centre, r**2), f"the circle of radius {r} about ${centre}$") for centre in centres]
    if family == "product":
        c = draw.pick([1, 2, 3, 4, 5, 6])
        return [((-k, 0, 0, 0, 1, 0), f"the hyperbola $x_1 x_2 = {k}$") for k in (c, -c)]
    if family == "parabola":
        vertex, opens, flat = draw.pick([1, 2, 3]), draw.pick([1, -1]), draw.pick([1, 2, 3])
        theta: Theta = (-flat * vertex, 0, -flat * opens, 1, 0, 0)
        ways = ("up", "to the right") if opens > 0 else ("down", "to the left")
        tips = (0, -opens * vertex), (-opens * vertex, 0)
        shapes = [f"a parabola that opens {way} from ${tip}$" for way, tip in zip(ways, tips, strict=True)]
    elif family == "ellipse":
        a, b = draw.pick([(1, 3), (1, 4), (2, 4)])
        theta = (-(b**2), 0, 0, (b // a) ** 2, 0, 1)
        shapes = [rf"the ellipse through $(\pm {x}, 0)$ and $(0, \pm {y})$" for x, y in [(a, b), (b, a)]]
    else:
        a = draw.pick([1, 2, 3])
        theta = (-(a**2), 0, 0, 1, 0, -draw.pick([1, 2, 3, 4]))
        shapes = [f"a hyperbola through ${tips}$" for tips in (rf"(\pm {a}, 0)", rf"(0, \pm {a})")]
    return list(zip([theta, swapped(theta)], shapes, strict=True))


def region(theta: Theta, view: qg.View) -> list[qg.Mark]:
    grid, values = on_grid(theta, view)
    return [qg.Region(contours.above(grid, values), group=0), qg.Lines(contours.level(grid, values))]


def printed(theta: Theta) -> str:
    return qg.text(r"$\boldsymbol{\theta} = {{ theta | vec }}$", theta=theta)


def refuting_point(theta: Theta, other: Theta) -> tuple[list[int], float]:
    """The simplest grid crossing at which the two functions have opposite signs, and the first one's value there."""
    values = evaluate(theta, CROSSINGS)
    index = np.flatnonzero(values * evaluate(other, CROSSINGS) < 0)[0]
    return CROSSINGS[index].tolist(), float(values[index])


@qg.question_type(
    "svm.polynomial-boundary",
    title="Decision regions from polynomial weights",
    stem=STEM,
    solution=SOLUTION,
    hint="Work out the sign of $f$ at the origin, and then at a few points on the axes or diagonals.",
    style="calculation",
)
def polynomial_boundary(draw: qg.Draw, *, ask: Literal["region", "weights", "match"]) -> qg.Draft:
    letters, key, curves = draw.shuffled("ABCD"), draw.key("ABCD"), confusable_curves(draw)
    scale = draw.pick([1, 2, 3])
    models = [([int(sign * scale * t) for t in theta], shape) for theta, shape in curves for sign in (1, -1)]
    thetas = {letter: theta for letter, (theta, _) in sorted(zip(letters, models, strict=True))}
    shapes = {letter: shape for letter, (_, shape) in zip(letters, models, strict=True)}
    view = qg.View.squared((-4, 4), (-4, 4), 6 if ask == "weights" else 3.7)
    if ask == "weights":
        panels = [qg.Panel(view, region(thetas[key], view))]
        why = "This gives $f{{ t[0] | vec }} = {{ t[1] }}$, but that point is {{ 'not ' * (t[1] > 0) }}shaded."
        options = {
            printed(theta): "" if x == key else qg.text(why, t=refuting_point(theta, thetas[key]))
            for x, theta in thetas.items()
        }
        part = qg.choice("Which weights give the region shown?", options, printed(thetas[key]))
    else:
        panels = [qg.Panel(view, region(theta, view), letter) for letter, theta in thetas.items()]
        why = "$f{{ t[0] | vec }} = {{ t[1] }}$, but here that point is {{ 'not ' * (t[1] > 0) }}shaded."
        options = {
            x: "" if x == key else qg.text(why, t=refuting_point(thetas[key], theta)) for x, theta in thetas.items()
        }
        part = qg.choice(f"Which panel belongs to {printed(thetas[key])}?", options, key)
    if ask == "match":
        part = qg.matching("Which panel belongs to each weight vector?", {printed(thetas[x]): x for x in letters})
    steps = [
        (x * (ask != "weights"), formula(theta), shapes[x], *refuting_point(theta, [-t for t in theta]))
        for x, theta in thetas.items()
        if ask == "match" or x == key
    ]
    return qg.Draft(
        [part], qg.Figure(panels, "Shaded regions with curved borders on squared paper."), work={"steps": steps}
    )


def contradictions(theta: list[float], panel: qg.Panel) -> int:
    """The grid crossings, clear of the drawn boundary, whose shading is at odds with the sign of f."""
    clear = CROSSINGS[_cues.clearance(panel, CROSSINGS) > CLEAR_MM]
    (t0, t1, t2, t3, t4, t5), (x, y) = theta, clear.T
    positive = t0 + t1 * x + t2 * y + t3 * x * x + t4 * x * y + t5 * y * y >= 0
    return int((positive != _cues.tinted(panel, clear)).sum())


@polynomial_boundary.verifier
def by_test_points(shown: qg.Shown) -> qg.Computed:
    part, ask = shown.parts[0], shown["ask"]
    texts = {"region": [part.prompt], "weights": part.options, "match": part.items}[ask]
    counts = {
        (text, panel.label): contradictions(shown.numbers(text), panel)
        for text in texts
        for panel in shown.figure.panels
    }
    fitting = [pair for pair, count in counts.items() if count == 0]
    margin = qg.Margin("grid crossings that refute a rival", min(filter(None, counts.values())), CROSSINGS_APART)
    if ask == "match":
        return qg.Computed([label for _, label in fitting], margin)
    return qg.Computed("".join(text if ask == "weights" else label for text, label in fitting), margin)

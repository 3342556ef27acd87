from collections.abc import Callable
from math import gcd
from typing import Literal

import numpy as np
from scipy.special import expit

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._conventions import Labels
from question_templates._linear_models import across, exact_score
from question_templates._ml.linear_classifiers import Line
from question_templates.logistic._model import MODEL, POSITIVE, label_text
from quizgen.kit import contours
from quizgen.numerics.geometry import inside

STEM = f"""
A logistic regression model has {MODEL} with $z = w_1 x_1 + w_2 x_2 + b$. It predicts $y = {POSITIVE}$ in the shaded
region, where this probability exceeds 0.5. The boundary cuts both axes at whole numbers.
"""
SOLUTION = r"""
The probability exceeds 0.5 exactly where $z > 0$. The boundary $z = 0$ cuts the axes at $x_1 = -b/w_1$ and
$x_2 = -b/w_2$. At the origin $z = b$, so the origin is shaded if $b > 0$. The arrow shows the direction of
$(w_1, w_2)$, which points into the shaded side.
{{ table | table }}
"""
Weights = tuple[int, int, int]
CUTS = [(p, q) for p in range(-4, 5) for q in range(-4, 5) if p and q and abs(p) != abs(q)]
# Each mistake changes (w1, w2, b), and undoes itself when made twice.
MISTAKES: dict[str, Callable[[int, int, int], Weights]] = {
    "side": lambda w1, w2, b: (-w1, -w2, -b),
    "swap": lambda w1, w2, b: (w2, w1, b),
    "offset": lambda w1, w2, b: (w1, w2, -b),
    "slope": lambda w1, w2, b: (-w1, w2, b),
}
# Two mistakes whose order does not matter give four models of which none is the odd one out.
PAIRS = [("side", "swap"), ("side", "offset"), ("side", "slope"), ("swap", "offset"), ("offset", "slope")]


def written(weights: Weights) -> str:
    return qg.text("$(w_1, w_2, b) = {{ weights | vec }}$", weights=weights)


def facts(weights: Weights) -> list[str]:
    w1, w2, b = weights
    return [f"$x_1 = {-b // w1}$", f"$x_2 = {-b // w2}$", "shaded" if b > 0 else "white"]


def picture(weights: Weights, cell: float, legend: str, letter: str = "") -> qg.Panel:
    f, view = Line(np.array(weights[:2], dtype=float), weights[2]), qg.View.squared((-4, 4), (-4, 4), cell)
    grid, foot = view.grid(2), -f.b * f.w / (f.w @ f.w)
    marks: list[qg.Mark] = [
        qg.Region(contours.above(grid, contours.evaluate(f, grid)), legend=legend),
        qg.Lines(across(view, f)),
        qg.Arrow(foot, foot + 0.8 * f.width * f.w, "accent", reveal=True),
    ]
    return qg.Panel(view, marks, letter, note=qg.text("${{ weights | vec }}$", weights=weights) if letter else "")


def effect_of_change(draw: qg.Draw) -> qg.Ask:
    scaled, up = draw.key([True, False]), draw.key([True, False])
    if scaled:
        change = f"$w_1$, $w_2$ and $b$ are all {'doubled' if up else 'halved'}"
        boundary, score = "Scaling $z$ does not change where it is 0.", 4 if up else 1
    else:
        change = f"$b$ is {'raised' if up else 'lowered'} by 1"
        boundary, score = "A new $b$ shifts the line $z = 0$ parallel to itself.", 3 if up else 1
    return two_claims(
        f"A point has $z = 2$. What happens to the boundary and to that point's sigmoid output if {change}?",
        Claim.either("The boundary %s", ("stays", "moves"), scaled, boundary),
        Claim.either(
            "the output %s",
            ("rises", "falls"),
            up,
            f"Its $z$ becomes {score}, so the output goes from {expit(2):.2f} to {expit(score):.2f}.",
        ),
    )


@qg.question_type(
    "logistic.weights",
    title="Logistic regression: weights and boundary",
    stem=STEM,
    solution=SOLUTION,
    hint="Set $z = 0$ to find where the boundary cuts each axis. Then test the origin.",
    style="calculation",
    difficulty="easy",
)
def weights(draw: qg.Draw, *, ask: Literal["panel", "weights", "match"], labels: Labels = "-1/+1") -> qg.Draft:
    letters, (first, second) = draw.shuffled("ABCD"), (MISTAKES[name] for name in draw.key(PAIRS))
    (p, q), factor = draw.pick(CUTS), draw.pick([-3, -2, -1, 1, 2, 3])
    true = (factor * q // gcd(p, q), factor * p // gcd(p, q), -factor * p * q // gcd(p, q))
    models: list[Weights] = [true, first(*true), second(*true), first(*second(*true))]
    qg.require(abs(true[2]) <= 12, "the weights are large")
    legend, lettered = f"predicts $y = {label_text(True, labels)}$", dict(sorted(zip(letters, models, strict=True)))
    reasons = {
        model: ""
        if model == true
        else "Its boundary cuts the axes at {} and {}; the origin is {}.".format(*facts(model))
        for model in models
    }
    panels = [picture(model, 3.7, legend, letter) for letter, model in lettered.items()]
    if ask == "panel":
        options = {letter: reasons[model] for letter, model in lettered.items()}
        part = qg.choice(f"Which panel shows the model with {written(true)}?", options, letters[0])
    elif ask == "weights":
        panels = [picture(true, 6, legend)]
        part = qg.choice("Which weights give this picture?", {written(m): reasons[m] for m in models}, written(true))
    else:
        key = {written(model): letter for letter, model in draw.shuffled(lettered.items())[:3]}
        part = qg.matching("Which panel belongs to each model? One panel is left over.", key, "ABCD")
    listed = [model for model in lettered.values() if (written(model) in key if ask == "match" else model == true)]
    table = [["$w_1$", "$w_2$", "$b$", "Cuts at", "and at", "Origin"], *([*model, *facts(model)] for model in listed)]
    figure = qg.Figure(panels, "Straight decision boundaries on squared paper, each shaded on one side.")
    return qg.Draft([part, effect_of_change(draw)], figure, work={"table": table})


def shows(panel: qg.Panel, text: str) -> bool:
    """Whether the grid crossings with z > 0 under the printed weights are the shaded ones."""
    *w, b = qg.Shown.numbers(text)
    axis = np.arange(-4.0, 5.0)
    shaded = inside(panel.find(qg.Region)[0].paths, axis, axis)
    scores = ((exact_score(w, b, (x1, x2)), shaded[x2 + 4, x1 + 4]) for x1 in range(-4, 5) for x2 in range(-4, 5))
    return all(z == 0 or (z > 0) == bool(shade) for z, shade in scores)


@weights.verifier
def at_grid_crossings(shown: qg.Shown) -> list[qg.Computed | None]:
    part = shown.parts[0]
    if shown["ask"] == "weights":
        (answer,) = (text for text in part.options if shows(shown.panel, text))
        return [qg.Computed(answer), None]
    found = {}
    for text in part.items or [part.prompt]:
        (found[text],) = (letter for letter, panel in shown.panels.items() if shows(panel, text))
    return [qg.Computed(found if part.items else found[part.prompt]), None]

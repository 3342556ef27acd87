"""Hinge loss and log loss, as curves to recognise and as numbers to work out."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit
from sklearn.metrics import hinge_loss, log_loss

import quizgen as qg
from question_templates._linear_models import exact_score, score_working
from question_templates._ml.linear_classifiers import Line
from question_templates.logistic._model import loss_by_hand, loss_tolerance
from quizgen.kit import contours, datasets
from quizgen.numerics.arrays import Floats

# Each as a function of y f, with y = ±1.
CURVES: dict[str, Callable[[Floats], Floats]] = {
    "hinge loss": lambda m: np.maximum(0, 1 - m),
    "log loss": lambda m: np.logaddexp(0, -m),
    "perceptron loss": lambda m: np.maximum(0, -m),
    "exponential loss": lambda m: np.exp(-m),
}
ASKED = ("hinge loss", "log loss")
CLASS = {1: "positive", -1: "negative"}
VIEW = qg.View((-3, 3), (-0.3, 4.2), (32, 32), "grid", ("$f$", "loss"), (1, 1))


def which_curves(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure]:
    y, mirrored = draw.key(CLASS), draw.key([True, False])
    shown = [(name, side) for name in ASKED for side in CLASS] if mirrored else [(name, y) for name in CURVES]
    lettered, scores = dict(zip("ABCD", draw.shuffled(shown), strict=True)), np.linspace(-3, 3, 61)
    panels = []
    for letter, (name, side) in lettered.items():
        path = contours.thinned(np.column_stack([scores, CURVES[name](side * scores)]), VIEW.grid(2))
        note = f"{name.split()[0]}, {CLASS[side]}" if mirrored else name
        panels.append(qg.Panel(VIEW, [qg.Lines([path])], letter, note=note))
    letters = {curve: letter for letter, curve in lettered.items()}
    part = qg.matching(
        f"Which panel shows each loss for an example of the **{CLASS[y]}** class, as a function of its score $f$?",
        {name: letters[name, y] for name in ASKED},
        lettered,
        explain=f"Both losses fall as $f$ {'rises' if y > 0 else 'falls'}. The hinge loss is 1 at $f = 0$ and "
        f"exactly 0 beyond its kink at $f = {y}$. "
        r"The log loss is smooth, and is $\ln 2 \approx 0.69$ at $f = 0$.",
    )
    return part, qg.Figure(panels, "Four loss curves, plotted against the score.")


def read_curves(shown: qg.Shown) -> qg.Seen:
    """Hold each curve against the two formulas at the whole-number scores."""
    positive, scores = "positive" in shown.parts[0].prompt, range(-2, 3)
    expected = {name: [by_hand(name, score, positive) for score in scores] for name in ASKED}
    found, leads = {}, []
    for name, heights in expected.items():
        (best, found[name]), (second, _), *_ = sorted(
            (np.abs(np.interp(scores, *panel.paths()[0].T) - heights).max() * panel.view.scale[1], letter)
            for letter, panel in shown.panels.items()
        )
        assert best < 0.3, "no panel shows this loss"
        leads.append(second - best)
    return qg.Seen(found, qg.Margin("mm to the next most similar curve", min(leads), 2.5))


def by_hand(name: str, score: float, positive: bool) -> float:
    return loss_by_hand(score, positive) if name == "log loss" else max(0, 1 - score if positive else 1 + score)


def loss_of_example(draw: qg.Draw, name: str, f: Line) -> qg.Ask:
    points, y = datasets.crossings((-3, 4)), draw.pick(CLASS)
    margins = np.round(y * f(points), 1)
    points = points[
        (margins > -2.25) & (margins < 1.45) & (np.abs(margins) > 0.15) & (np.abs(margins) != 1) & points.all(axis=1)
    ]
    qg.require(len(points), "no example near the boundary")
    x = draw.pick(points)
    score = float(f(x))
    if name == "hinge loss":
        value, tolerance = hinge_loss([y, -y], [score, 0], sample_weight=[1, 0]), 0.01
        formula = r"\max(0,\, 1 - {{ m | paren }})"
        slips = {
            "Uses the loss of the other class.": max(0, 1 + y * score),
            "Gives the log loss.": np.logaddexp(0, -y * score),
        }
        if y * score < 1:
            slips["Puts the kink at $y f = 0$."] = max(0, -y * score)
        else:
            slips["Leaves out the maximum with 0."] = 1 - y * score
    else:
        value, tolerance = log_loss([y], [expit(score)], labels=[-1, 1]), loss_tolerance(expit(y * score))
        formula = r"\ln(1 + e^{ {{ -m }} })"
        slips = {
            "Uses the loss of the other class.": value + y * score,
            "Takes the logarithm to base 10.": value / np.log(10),
        }
    prompt = qg.text(
        r"Find the **{{ name }}** of the {{ kind }} example $\mathbf{x} = {{ x | vec }}$.",
        name=name,
        kind=CLASS[y],
        x=x,
    )
    filled = qg.text(formula, m=round(y * score, 1))
    working = f"$f = {score_working(f, x)}$ and $y = {y}$, so the loss is ${filled} = {value:.2f}$."
    return qg.numeric(prompt, value, tolerance=tolerance, slips=slips, explain=working)


def recompute(shown: qg.Shown, prompt: str) -> qg.Computed:
    score = float(exact_score(shown["w"], shown["b"], shown.numbers(prompt)))
    return qg.Computed(by_hand(next(name for name in ASKED if name in prompt), score, "positive" in prompt))

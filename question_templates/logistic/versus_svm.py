from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._linear_models import across, spaced
from question_templates._ml.linear_classifiers import Line, logistic, signs, svm
from question_templates.logistic import _losses
from quizgen.kit import cues as _cues
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics.geometry import distances_to_line, nearest_distances, rotation

STEM = r"""
{% if ask == "boundaries" %}
A soft-margin linear SVM and unpenalised logistic regression were trained on the same data. Then the ringed points were
added and both were trained again, the SVM with its cost per unit of slack unchanged.
The new points all lie outside the SVM's
margin, on the correct side. Each panel shows one method. Where only one line is visible, the two boundaries coincide.
{% else %}
A soft-margin SVM is trained with the hinge loss, and logistic regression with the log loss (natural logarithm). Both
use a score $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + b$, and predict the positive class where $f > 0$. Let
$\mathbf{w} = {{ w | vec }}$ and $b = {{ b }}$.
{% endif %}
"""
SOLUTION = r"""
With $y = \pm 1$, the SVM's hinge loss is $\max(0,\, 1 - y f)$ and the log loss of logistic regression is
$\ln(1 + e^{-y f})$. Both grow linearly far on the wrong side. They differ on the correct side: the hinge loss is
exactly 0 once $y f \geq 1$, whereas the log loss only tends to 0, so every point keeps some pull on the boundary.
"""
METHODS = ("the SVM", "logistic regression")
PRICE, ADDED = 10.0, 14
MOVED_MM, STILL_MM = 3.0, 0.3


def before_and_after(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure]:
    letters, asked, joined = draw.shuffled("AB"), draw.key([0, 1]), draw.key([0, 1])
    clouds = [datasets.disc(draw.rng, 13, (x, 0), (1.7, 1.9), draw.rng.uniform(0, 180)) for x in (-0.9, 0.9)]
    xy, labels = spaced(datasets.turned(draw.rng, datasets.labelled(clouds)), 0.25)
    first_fit = logistic(xy, labels)
    qg.require(first_fit, "the classes do not overlap")
    f = Line.of(svm(xy, labels, PRICE))

    # A flat cloud just beyond the margin line and off to one side, where the log loss has the most leverage.
    outwards = (2 * joined - 1) * f.w * f.width / 2
    foot, along = -f.b * f.w / (f.w @ f.w), outwards @ rotation(draw.pick([-90, 90]))
    cloud = datasets.disc(draw.rng, ADDED, (f.width / 2 + 0.85, 3.1), (0.7, 1.6))
    new = np.round(foot + cloud @ np.array([outwards, along]), 2)
    more = spaced((np.vstack([xy, new]), np.append(labels, [joined] * ADDED)), 0.25)
    new = more[0][len(xy) :]
    qg.require((signs(more[1]) * f(more[0]))[len(xy) :].min() > 1.02, "a new point is inside the margin")
    view = qg.View.around(more[0], (70, 70))
    qg.require(nearest_distances(new, xy).min() * view.scale[0] > 2, "a ring covers an old point")

    fits = [(f, Line.of(svm(*more, PRICE))), (Line.of(first_fit), Line.of(logistic(*more)))]
    data = [*_drawing.classes(*more, _drawing.SIGNED_CLASSES), qg.Points(new, "ring", legend="added")]
    panels = {}
    for letter, method, (before, after) in zip(letters, METHODS, fits, strict=True):
        lines = [
            qg.Lines(across(view, before), "dashed", legend="boundary before"),
            qg.Lines(across(view, after), legend="boundary after"),
        ]
        panels[letter] = qg.Panel(view, [*data, *lines], letter, note=method.removeprefix("the "))
    reasons = [
        "Its two boundaries coincide, as only the SVM's can here.",
        "Its boundary moves, which the SVM's cannot here.",
    ]
    part = qg.choice(f"Which panel shows **{METHODS[asked]}**?", zip(letters, reasons, strict=True), letters[asked])
    return part, qg.Figure([panels["A"], panels["B"]], "Two linear classifiers before and after points are added.")


def two_examples(draw: qg.Draw) -> qg.Ask:
    p, q = draw.key([0.3, 0.5, 0.8, 1.5, 2, 3]), draw.key([-2, -1, -0.5, 0.5, 1, 2])
    hinge, log = (
        float(_losses.CURVES[name](np.array(score))) for name, score in zip(_losses.ASKED, (p, q), strict=True)
    )
    return two_claims(
        rf"For two positive examples P and Q, $\mathbf{{w}} \cdot \mathbf{{x}} + b$ is ${p}$ and ${q}$. Which holds?",
        Claim.either("P's hinge loss is %s", ("zero", "positive"), hinge == 0, f"P's hinge loss is {hinge:.2g}."),
        Claim.either(
            r"Q's log loss is %s $\ln 2$",
            ("below", "above"),
            log < np.log(2),
            rf"Q's log loss is {log:.2f}; on the boundary it would be $\ln 2 \approx 0.69$.",
        ),
        theory=False,
    )


@qg.question_type(
    "logistic.versus-svm",
    title="Log loss against hinge loss",
    stem=STEM,
    solution=SOLUTION,
    hint="Write both losses as functions of $y f$. What does each charge for a point well on the correct side?",
    style="calculation",
)
def versus_svm(draw: qg.Draw, *, ask: Literal["curves", "values", "boundaries"]) -> qg.Draft:
    if ask == "boundaries":
        part, figure = before_and_after(draw)
        return qg.Draft([part, two_examples(draw)], figure)
    numbers = draw.rng.choice([-1, 1], 3) * draw.rng.integers(2, 13, 3) / 10
    f = Line(numbers[:2], float(numbers[2]))
    log_loss, given = _losses.loss_of_example(draw, "log loss", f), {"w": f.w, "b": f.b}
    if ask == "values":
        return qg.Draft([_losses.loss_of_example(draw, "hinge loss", f), log_loss], given=given)
    part, figure = _losses.which_curves(draw)
    return qg.Draft([part, log_loss], figure, given=given)


def by_movement(shown: qg.Shown) -> qg.Seen:
    moved = {}
    for letter, panel in shown.panels.items():
        (before,), (after,) = _cues.on_paper(panel, "dashed"), _cues.on_paper(panel)
        moved[letter] = float(np.abs(distances_to_line(after, before)).max())
    still, moving = sorted(moved, key=moved.__getitem__)
    return qg.Seen(
        still if "SVM" in shown.parts[0].prompt else moving,
        qg.Margin("mm that one boundary moves", moved[moving], MOVED_MM),
        qg.Margin("mm by which the other stays within a line's width", STILL_MM - moved[still], 0),
    )


@versus_svm.verifier
def by_the_formulas(shown: qg.Shown) -> list[qg.Finding]:
    if shown["ask"] == "boundaries":
        p, q = shown.numbers(shown.parts[1].prompt)
        hinge = "zero" if p >= 1 else "positive"
        log = "below" if _losses.by_hand("log loss", q, True) < _losses.by_hand("log loss", 0, True) else "above"
        return [by_movement(shown), qg.Computed(rf"P's hinge loss is {hinge}, and Q's log loss is {log} $\ln 2$.")]
    return [_losses.read_curves(shown) if part.items else _losses.recompute(shown, part.prompt) for part in shown.parts]

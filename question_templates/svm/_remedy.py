"""A question that shows an RBF SVM which overfits or underfits, and asks which changes would help."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import classifiers, cues, datasets, kernels
from quizgen.kit.conventions import Rbf

from . import _in_gamma
from ._rbf_fits import FAMILIES, PENALTY, WIDTHS, WIDTHS_BETWEEN, fit, picture, scores, widths

TEXT = qg.Messages(
    "rbf_remedy",
    stem=r"""
        The figure shows a soft-margin SVM with its training data. It has the usual parameter $C$, and the RBF kernel
        $$k(\mathbf{x}, \mathbf{x}') = {{ kernel }}.$$
    """,
    alt="The decision regions of an RBF SVM on data with two classes.",
    ask="The model either overfits or underfits. Which of these changes, each made on its own, would reduce the problem?",
    setting=r"Kernel width $\sigma$",
    fault={
        "overfits": """The boundary curls around single points or small groups, and so follows the noise: the model
            overfits. It has to become less flexible.""",
        "underfits": """The boundary bends too little to follow the classes, and leaves many training points on the
            wrong side: the model underfits. It has to become more flexible.""",
    },
    ringed={"overfits": "stray point, classified correctly", "underfits": "training error"},
    tighter={
        "width": r"Decrease $\sigma$.",
        "penalty": "Increase $C$.",
        "scale": r"Multiply all inputs by 5, and keep $\sigma$.",
    },
    looser={
        "width": r"Increase $\sigma$.",
        "penalty": "Decrease $C$.",
        "scale": r"Divide all inputs by 5, and keep $\sigma$.",
    },
    effect={
        "tighter": {
            "width": "Narrower bumps allow tighter bends, so the model becomes more flexible.",
            "penalty": "Slack costs more, so the model bends more readily to the training points.",
            "scale": r"All distances grow, which acts like a smaller $\sigma$: the model becomes more flexible.",
        },
        "looser": {
            "width": "Wider bumps smooth the boundary, so the model becomes less flexible.",
            "penalty": "Slack costs less, so the model bends less readily to single training points.",
            "scale": r"All distances shrink, which acts like a larger $\sigma$: the model becomes less flexible.",
        },
    },
)
# For each fault, the width as a multiple of the median distance, and the families in which it is plain to see.
FAULTS = {"overfits": (0.08, (FAMILIES[0], FAMILIES[3])), "underfits": (2.5, FAMILIES[1:3])}
# In degrees. An underfitting boundary bends by less than the first, and an overfitting one by more than the second.
NEARLY_STRAIGHT = 90
CURLY = (1500, 4000)  # with more, an overfit would be far plainer than an underfit is
MANY_ERRORS = 10  # of the 64 points, for an underfit
# A change in the total slack by less than this is no remedy.
CLEAR_SLACK = 1
# A point is a stray if most of this many nearest neighbours are of the other class.
NEIGHBOURS = 5


def is_right(data: datasets.Labelled, model: Any) -> Any:
    points, labels = data
    return classifiers.signs(labels) * scores(model, points) > 0


def total_slack(data: datasets.Labelled, model: Any) -> float:
    points, labels = data
    return float(np.maximum(0, 1 - classifiers.signs(labels) * scores(model, points)).sum())


def slack_after(data: datasets.Labelled, width: float, setting: str, direction: str) -> float:
    power = 1 if direction == "tighter" else -1
    points, labels = data
    penalty: float = PENALTY
    if setting == "width":
        width /= 5**power
    elif setting == "penalty":
        penalty *= 100.0**power
    else:
        points = points * 5.0**power
    return total_slack((points, labels), kernels.fit_svc(points, labels, penalty, width))


def symptoms(data: datasets.Labelled, model: Any, fault: str) -> list[qg.Mark]:
    """For the solution: the strays that an overfitting model gets right, or the errors of an underfitting one."""
    points, labels = data
    right = is_right(data, model)
    neighbours = cdist(points, points).argsort(axis=1, kind="stable")[:, 1 : NEIGHBOURS + 1]
    is_stray = (labels[neighbours] != labels[:, None]).mean(axis=1) > 0.5
    ringed = points[is_stray & right if fault == "overfits" else ~right]
    return [qg.Points(ringed, "ring", legend=TEXT.ringed[fault], reveal=True)] if len(ringed) else []


def remedies(draw: qg.Draw, rbf: Rbf) -> qg.Draft:
    """A change acts against overfitting if the new fit keeps less closely to the training data, and conversely."""
    text = rbf.text(TEXT, _in_gamma.REMEDY)
    fault = draw.key(FAULTS)
    multiple, families = FAULTS[fault]
    cure, harm = ("looser", "tighter") if fault == "overfits" else ("tighter", "looser")
    cures = draw.per_entry([1, 2])
    changes = dict(zip(draw.shuffled(TEXT.tighter), [cure] * cures + [harm] * (3 - cures), strict=True))
    data = draw.key(families)(draw.rng, 64)
    (width,) = widths(data, (multiple,), rbf)
    model = fit(data, width, rbf)
    errors = (~is_right(data, model)).sum()
    qg.require(fault == "overfits" or errors >= MANY_ERRORS, "too few training errors")
    panel = picture(data, model)
    qg.require(panel, "the model predicts one class everywhere")
    assert panel
    _, plainness = diagnosis(panel)
    qg.require(plainness.met, "neither fault is plain to see")  # before the three refits

    before = total_slack(data, model)
    options = {}
    key = []
    for setting, direction in changes.items():
        options[text[direction][setting]] = text.effect[direction][setting]
        rise = slack_after(data, rbf.sigma(width), setting, direction) - before
        qg.require(direction == harm or abs(rise) > CLEAR_SLACK, "a change hardly matters")
        if (rise if fault == "overfits" else -rise) > CLEAR_SLACK:
            key.append(text[direction][setting])
    part = qg.multiple(TEXT.ask, options, key, explain=TEXT.fault[fault], first_letter="P", check=by_diagnosis)

    stops = sorted({width, *widths(data, (*WIDTHS[3], *WIDTHS_BETWEEN), rbf)})
    slider = qg.Slider(text.setting, stops, lambda stop: picture(data, fit(data, stop, rbf)))
    figure = qg.Figure([qg.Panel(panel.view, [*panel.marks, *symptoms(data, model, fault)])], TEXT.alt)
    return qg.Draft([part], figure, given={"kernel": rbf.kernel}, explore=[slider], stem=TEXT.stem)


def diagnosis(panel: qg.Panel) -> tuple[str, qg.Margin]:
    """Whether the picture calls for a looser or a tighter fit, and how plainly."""
    bending = cues.bending(panel)
    if bending > NEARLY_STRAIGHT:
        return "looser", qg.Margin("degrees by which the boundary bends", bending, *CURLY)
    return "tighter", qg.Margin("training errors", cues.training_errors(panel), MANY_ERRORS)


def by_diagnosis(shown: qg.Shown) -> qg.Seen:
    cure, margin = diagnosis(shown.panel)
    cures = shown["rbf"].text(TEXT, _in_gamma.REMEDY)[cure]
    return qg.Seen([option for option in shown.part.options if option == cures[option.name]], margin)

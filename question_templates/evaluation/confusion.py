from collections import Counter
from typing import Literal

import numpy as np
from sklearn import metrics

import quizgen as qg
from quizgen.kit import contours, datasets
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats, Ints

STEM = """
{% if data == "figure" %}A classifier predicts “positive” in the shaded region and “negative” elsewhere. The markers
show the true classes of {{ count }} test points.
{% else %}A classifier that sorts {{ things }} gave this confusion matrix on {{ count }} test cases. The positive class
is “{{ positive }}”.
{{ table | table }}{% endif %}
"""
SOLUTION = r"""
Of the truly positive cases, $\mathrm{TP} = {{ tp }}$ are found and $\mathrm{FN} = {{ fn }}$ missed. Of the truly
negative ones, $\mathrm{TN} = {{ tn }}$ are classified correctly and $\mathrm{FP} = {{ fp }}$ called positive.
"""
ASKED = {
    "precision-recall": ("precision", "recall"),
    "error-f1": ("error rate", "F1 score"),
    "rates": ("true positive rate", "false positive rate"),
}
# Each measure in words, and as a fraction of the four counts.
FOUND = ("The share of the truly positive cases that are found", "TP", "TP + FN")
FORMULAS = {
    "precision": ("The share of the positive predictions that are right", "TP", "TP + FP"),
    "recall": FOUND,
    "true positive rate": FOUND,
    "false positive rate": ("The share of the truly negative cases that are called positive", "FP", "FP + TN"),
    "error rate": ("The share of all predictions that are wrong", "FP + FN", "TP + FP + FN + TN"),
    "F1 score": ("The harmonic mean of precision and recall", "2 TP", "2 TP + FP + FN"),
}
TASKS = [
    ("e-mails", "spam", "genuine"),
    ("welds", "faulty", "sound"),
    ("a robot's grasps", "slipping", "stable"),
    ("patients", "ill", "healthy"),
]
VIEW = qg.View((-3, 3), (-3, 3), (60, 60))
CLEAR_MM = 2.5


def measures(truth: Ints, predicted: Ints) -> dict[str, tuple[float, dict[str, float]]]:
    """Each measure's value, and its slips."""
    (precision_0, precision), (specificity, recall), (f1_0, f1), _ = metrics.precision_recall_fscore_support(
        truth, predicted, average=None
    )
    accuracy, other_class = metrics.accuracy_score(truth, predicted), "Takes the other class as the positive one."
    found = recall, {"Divides by the positive predictions, as precision does.": precision, other_class: specificity}
    false_alarms = {
        "Divides by the positive predictions.": 1 - precision,
        "Gives the share of the positive class that is missed.": 1 - recall,
        "Gives the share of the negative class that is classified correctly.": specificity,
    }
    errors = {"Gives the accuracy.": accuracy, "Counts only the false positives.": float(np.mean(predicted > truth))}
    return {
        "precision": (
            precision,
            {"Divides by the truly positive cases, as recall does.": recall, other_class: precision_0},
        ),
        "recall": found,
        "true positive rate": found,
        "false positive rate": (1 - specificity, false_alarms),
        "error rate": (1 - accuracy, errors),
        "F1 score": (f1, {"Leaves out the factor 2.": f1 / 2, other_class: f1_0}),
    }


def working(name: str, counts: dict[str, int], value: float) -> str:
    meaning, above, below = FORMULAS[name]
    symbols = numbers = rf"\dfrac{{{above}}}{{{below}}}"
    for symbol, count in counts.items():
        symbols = symbols.replace(symbol, rf"\mathrm{{{symbol}}}")
        numbers = numbers.replace(f"2 {symbol}", rf"2 \cdot {symbol}").replace(symbol, str(count))
    return f"{meaning}: $${symbols} = {numbers} = {value:.3f}.$$"


def drawn(draw: qg.Draw, truth: Ints, predicted: Ints) -> qg.Figure:
    """A boundary, and test points of which the misclassified ones tend to lie near it."""
    shape, sign = draw.key(["line", "wave", "parabola", "circle"]), draw.pick([1, -1])
    turn, shift = geometry.rotation(draw.rng.uniform(0, 360)), draw.rng.uniform(-0.3, 0.3, 2)

    def score(points: Floats) -> Floats:
        x, y = (points @ turn + shift).T
        curves = {"line": y, "wave": y - 0.7 * np.sin(1.3 * x), "parabola": y + 0.8 - 0.3 * x**2}
        return np.asarray(sign * (curves | {"circle": np.hypot(x, y) - 2.1})[shape])

    grid = VIEW.grid(50)
    values = contours.evaluate(score, grid)
    boundary = contours.level(grid, values)
    spots = np.round(datasets.disc(draw.rng, 70, (0, 0), 3.8), 2)
    depth = geometry.nearest_distances(spots, geometry.samples_along(boundary, 0.05))
    order = np.argsort(depth + draw.rng.uniform(0, 2.5, len(spots)))
    spots = spots[order][((depth > 0.3) & (np.abs(spots).max(axis=1) < 2.8))[order]]
    points = np.zeros((len(truth), 2))
    for side in (0, 1):
        free, own = spots[(score(spots) > 0) == side], np.flatnonzero(predicted == side)
        qg.require(len(free) >= len(own), "no room on one side of the boundary")
        points[own[np.argsort(truth[own] == side, kind="stable")]] = free[: len(own)]
    marks: list[qg.Mark] = [
        qg.Region(contours.above(grid, values), legend="predicted positive"),
        qg.Lines(boundary),
        *_drawing.classes(points, truth, ("truly negative", "truly positive")),
        qg.Points(points[truth != predicted], "ring", legend="misclassified", reveal=True),
    ]
    return qg.Figure([qg.Panel(VIEW, marks)], "Test points of two classes, and a classifier's shaded region.")


@qg.question_type(
    "evaluation.confusion",
    title="Measures from a confusion matrix",
    stem=STEM,
    solution=SOLUTION,
    hint="Write down TP, FP, FN and TN first. Which of them make up each denominator?",
    style="calculation",
    difficulty="easy",
)
def confusion(
    draw: qg.Draw, *, ask: Literal["precision-recall", "error-f1", "rates"], data: Literal["figure", "table"]
) -> qg.Draft:
    low, high = ((4, 1, 1, 3), (11, 6, 6, 11)) if data == "figure" else ((15, 3, 3, 30), (70, 40, 40, 160))
    tp, fp, fn, tn = cells = draw.rng.integers(low, high).tolist()
    qg.require(tp * tn > 3 * fp * fn and (data == "table" or sum(cells) <= 24), "a poor classifier, or many points")
    truth, predicted = np.repeat([1, 0, 1, 0], cells), np.repeat([1, 1, 0, 0], cells)
    counts, known, parts = {"TP": tp, "FP": fp, "FN": fn, "TN": tn}, measures(truth, predicted), []
    for name in ASKED[ask]:
        value, slips = known[name]
        prompt = f"Find the {name}, as a number from 0 to 1."
        parts.append(qg.numeric(prompt, value, slips=slips, explain=working(name, counts, value)))
    work = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    if data == "figure":
        return qg.Draft(parts, drawn(draw, truth, predicted), given={"count": len(truth)}, work=work)

    (things, positive, negative), order = draw.key(TASKS), draw.shuffled([0, 1])
    names = [(negative, positive)[label] for label in order]
    matrix = metrics.confusion_matrix(truth, predicted, labels=order)
    rows = [["", *(f"Predicted {name}" for name in names)]]
    rows += [[f"Truly {name}", *row] for name, row in zip(names, matrix.tolist(), strict=True)]
    # Courses differ on which way round the matrix goes, so the headings have to be read.
    table = rows if draw.key([True, False]) else list(zip(*rows, strict=True))
    return qg.Draft(
        parts, given={"count": len(truth), "things": things, "positive": positive, "table": table}, work=work
    )


def tally(shown: qg.Shown) -> tuple[Counter[tuple[bool, bool]], list[qg.Margin]]:
    """Counts by (truly positive, predicted positive)."""
    counts = Counter[tuple[bool, bool]]()
    if shown["data"] == "table":
        (_, *columns), *rows = shown["table"]
        for row, *cells in rows:
            for column, cell in zip(columns, cells, strict=True):
                headings = {row, column}
                counts[f"Truly {shown['positive']}" in headings, f"Predicted {shown['positive']}" in headings] = cell
        return counts, []
    panel = shown.panel
    for mark in panel.find(qg.Points):
        counts.update((mark.legend == "truly positive", shaded) for shaded in _cues.tinted(panel, mark.xy).tolist())
    points = panel.view.mm(panel.points())
    return counts, [
        qg.Margin("mm from a point to the boundary", _cues.clearance(panel, panel.points()).min(), CLEAR_MM),
        qg.Margin("mm between points", geometry.smallest_gap(points), 3),
    ]


@confusion.verifier
def by_counting(shown: qg.Shown) -> list[qg.Computed]:
    counts, margins = tally(shown)
    tp, fn, fp, tn = counts[True, True], counts[True, False], counts[False, True], counts[False, False]
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    first, second = {
        "precision-recall": (precision, recall),
        "error-f1": ((fp + fn) / shown["count"], 2 * precision * recall / (precision + recall)),
        "rates": (recall, fp / (fp + tn)),
    }[shown["ask"]]
    return [qg.Computed(first, *margins), qg.Computed(second)]

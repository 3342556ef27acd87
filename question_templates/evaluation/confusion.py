from fractions import Fraction
from typing import Any, Literal

import numpy as np
from sklearn import metrics

import quizgen as qg
from quizgen.kit import cues, geometry

from . import _test_points
from ._matrices import Counts, telling_counts

TEXT = qg.Messages(
    title="Measures from a confusion matrix",
    stem="""A classifier predicts “positive” in the shaded region and “negative” elsewhere. The markers show the
        actual classes of {{ count }} test points.""",
    hint="Write down TP, FP, FN and TN first. Which of them make up each denominator?",
    counts=r"""The actual positives divide into detections, $\mathrm{TP} = {{ tp }}$, and misses,
        $\mathrm{FN} = {{ fn }}$. The actual negatives divide into correct rejections, $\mathrm{TN} = {{ tn }}$, and
        false alarms, $\mathrm{FP} = {{ fp }}$.""",
    matrix="{{ table | table }}",
    task={
        "mail": {
            "stem": "A filter gave this confusion matrix on {{ count }} test e-mails. The positive class is “spam”.",
            "things": "e-mails",
            "positive": "spam",
            "actual": {1: "Actually spam", 0: "Actually genuine"},
            "predicted": {1: "Predicted spam", 0: "Predicted genuine"},
        },
        "welds": {
            "stem": "A classifier gave this confusion matrix on {{ count }} test welds. The positive class is “faulty”.",
            "things": "welds",
            "positive": "faulty",
            "actual": {1: "Actually faulty", 0: "Actually sound"},
            "predicted": {1: "Predicted faulty", 0: "Predicted sound"},
        },
        "grasps": {
            "stem": """A robot's classifier gave this confusion matrix on {{ count }} test grasps. The positive class
                is “slipping”.""",
            "things": "a robot's grasps",
            "positive": "slipping",
            "actual": {1: "Actually slipping", 0: "Actually stable"},
            "predicted": {1: "Predicted slipping", 0: "Predicted stable"},
        },
        "patients": {
            "stem": "A classifier gave this confusion matrix on {{ count }} test patients. The positive class is “ill”.",
            "things": "patients",
            "positive": "ill",
            "actual": {1: "Actually ill", 0: "Actually healthy"},
            "predicted": {1: "Predicted ill", 0: "Predicted healthy"},
        },
    },
    ask={
        "precision": "Find the precision, as a number from 0 to 1.",
        "recall": "Find the recall, as a number from 0 to 1.",
        "error": "Find the error rate, as a number from 0 to 1.",
        "f1": "Find the $F_1$ score, as a number from 0 to 1.",
        "specificity": "Find the specificity, as a number from 0 to 1.",
        "tpr": "Find the true positive rate, as a number from 0 to 1.",
        "fpr": "Find the false positive rate, as a number from 0 to 1.",
    },
    working={
        "precision": r"""Precision is the share of the positive predictions that are right:
            $$\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}} = \frac{ {{ tp }} }{ {{ tp }} + {{ fp }} } = {{ answer }}.$$""",
        "recall": r"""Recall is the share of the actual positives that are detected:
            $$\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}} = \frac{ {{ tp }} }{ {{ tp }} + {{ fn }} } = {{ answer }}.$$""",
        "error": r"""Both false alarms and misses are errors:
            $$\frac{\mathrm{FP} + \mathrm{FN}}{ {{ count }} } = \frac{ {{ fp }} + {{ fn }} }{ {{ count }} } = {{ answer }}.$$""",
        "f1": r"""The $F_1$ score is the harmonic mean of precision and recall, which comes to
            $$\frac{2\,\mathrm{TP}}{2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN}}
            = \frac{2 \cdot {{ tp }} }{2 \cdot {{ tp }} + {{ fp }} + {{ fn }} } = {{ answer }}.$$""",
        "specificity": r"""Specificity is the share of the actual negatives that are rejected:
            $$\frac{\mathrm{TN}}{\mathrm{TN} + \mathrm{FP}} = \frac{ {{ tn }} }{ {{ tn }} + {{ fp }} } = {{ answer }}.$$""",
        "tpr": r"""The true positive rate is the share of the actual positives that are detected:
            $$\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}} = \frac{ {{ tp }} }{ {{ tp }} + {{ fn }} } = {{ answer }}.$$""",
        "fpr": r"""The false positive rate is the share of the actual negatives that are false alarms:
            $$\frac{\mathrm{FP}}{\mathrm{FP} + \mathrm{TN}} = \frac{ {{ fp }} }{ {{ fp }} + {{ tn }} } = {{ answer }}.$$""",
    },
    slip={
        "as_recall": "Divides by the actual positives, as recall does: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "by_predictions": "Divides by the positive predictions: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "by_all": "Divides by all test cases: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "other_class": "Takes the other class as the positive one: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "accuracy": "Gives the accuracy: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "alarms_only": "Counts only the false positives: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "misses_only": "Counts only the false negatives: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "by_rejections": "Divides by the negative predictions: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "precision": "Gives the precision: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "sensitivity": "Gives the sensitivity: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "halved": "Leaves out the factor 2 in the numerator: ${{ top }}/{{ bottom }} = {{ answer }}$.",
        "mean": r"""Takes the arithmetic mean of precision and recall:
            $({{ tp }}/{{ tp + fp }} + {{ tp }}/{{ tp + fn }}) / 2 = {{ answer }}$.""",
        "specificity": "Gives the true negative rate: ${{ top }}/{{ bottom }} = {{ answer }}$.",
    },
)
ASKED = {
    "precision-recall": ("precision", "recall"),
    "error-f1": ("error", "f1"),
    "rates": ("tpr", "fpr"),
    "specificity-f1": ("specificity", "f1"),
}
CLEAR_MM = 2.5


def measure_part(counts: Counts, measure: str, is_first: bool) -> qg.Ask:
    (numerator, denominator), mistaken = counts.fractions(measure)
    slips = {TEXT.slip[name](top=top, bottom=bottom): top / bottom for name, (top, bottom) in mistaken.items()}
    if measure == "f1":
        slips[TEXT.slip.mean] = counts.mean_of_precision_and_recall
    qg.require(Fraction(100 * numerator, denominator).denominator != 2, "the answer is half-way between two roundings")
    value = numerator / denominator
    working = qg.paragraphs(TEXT.counts if is_first else "", TEXT.working[measure])
    return qg.numeric(TEXT.ask[measure], value, slips=slips, explain=working, check=by_scikit_learn)


def cases_in_table(table: list[list[Any]]) -> list[tuple[int, int]]:
    (_, *columns), *rows = table
    cases = []
    for row, *cells in rows:
        for column, cell in zip(columns, cells, strict=True):
            actual, predicted = (row, column) if ".actual." in row.id else (column, row)
            cases += [(int(actual.name), int(predicted.name))] * cell
    return cases


def cases_in_panel(panel: qg.Panel) -> list[tuple[int, int]]:
    cases = []
    for mark in panel.find(qg.Points):
        actual = int(mark.legend == _test_points.TEXT.positive)
        cases += [(actual, int(is_shaded)) for is_shaded in cues.tinted(panel, mark.xy)]
    return cases


def by_scikit_learn(shown: qg.Shown) -> qg.Computed:
    margins = []
    if shown["data"] == "table":
        cases = cases_in_table(shown["table"])
    else:
        panel = shown.panel
        cases = cases_in_panel(panel)
        margins = [
            qg.Margin("mm from a point to the boundary", cues.clearance(panel, panel.points()).min(), CLEAR_MM),
            qg.Margin("mm between points", geometry.smallest_gap(panel.view.mm(panel.points())), 3),
        ]
    actual, predicted = np.array(cases).T
    precisions, recalls, f1_scores, _ = metrics.precision_recall_fscore_support(actual, predicted, average=None)
    values = {
        "precision": precisions[1],
        "recall": recalls[1],
        "tpr": recalls[1],
        "fpr": 1 - recalls[0],
        "specificity": recalls[0],
        "error": np.mean(actual != predicted),
        "f1": f1_scores[1],
    }
    return qg.Computed(values[shown.part.prompt.name], *margins)


def matrix(draw: qg.Draw, counts: Counts, task: qg.Messages) -> list[list[Any]]:
    """Courses differ on which way round it goes, so the headings have to be read."""
    order = draw.shuffled([0, 1])
    cells = {(1, 1): counts.tp, (0, 1): counts.fp, (1, 0): counts.fn, (0, 0): counts.tn}
    rows = [["", *(task.predicted[label] for label in order)]]
    rows += [[task.actual[actual], *(cells[actual, predicted] for predicted in order)] for actual in order]
    return rows if draw.key([True, False]) else [list(column) for column in zip(*rows, strict=True)]


@qg.question_type(
    "evaluation.confusion",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=3,
    deep=["precision-recall", "rates", "specificity-f1"],
)
def confusion(
    draw: qg.Draw,
    *,
    ask: Literal["precision-recall", "error-f1", "rates", "specificity-f1"],
    data: Literal["figure", "table"],
) -> qg.Draft:
    count = draw.per_entry([20, 22, 24] if data == "figure" else [150, 200, 250])
    counts = telling_counts(draw, count, data, ASKED[ask])
    parts = [measure_part(counts, measure, is_first=place == 0) for place, measure in enumerate(ASKED[ask])]
    if data == "figure":
        figure = _test_points.figure(draw, *counts.cases())
        return qg.Draft(parts, figure, given={"count": count}, work=counts._asdict())

    task = TEXT.task[draw.key(TEXT.task)]
    given = {"count": count, "table": matrix(draw, counts, task)}
    # For an instructor's own wording.
    names = {"things": task.things, "positive": task.positive}
    return qg.Draft(parts, given=given, work=counts._asdict() | names, stem=qg.paragraphs(task.stem, TEXT.matrix))

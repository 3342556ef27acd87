"""The precision-recall curve of a ranking, and the average precision of another."""

from functools import cache

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

import quizgen as qg
from quizgen.kit import Floats, Ints

from . import _ranked

TEXT = qg.Messages(
    "recall_curves",
    alt="Four jagged curves in the unit square.",
    axis={"across": "recall", "up": "precision"},
    curve={
        "ask": "Which is the precision-recall curve? Straight lines join the points of successive thresholds.",
        "method": """Lower the threshold past one sample at a time. A positive sample raises the recall, and the precision too unless
            that is 1. A negative one leaves the recall as it is, so the curve drops straight down. The precision after each
            sample is {{ fractions }}.""",
        "other": "It belongs to the order {{ signs }}.",
    },
    average={
        "ask": """A second classifier ranks the samples, highest score first, as {{ signs }}. What is its average precision, without
            interpolation?""",
        "working": r"""Take the precision at each positive sample, where the recall rises, and average these:
            $$\frac{1}{ {{ ranks | length }} } \left({% for rank in ranks %}{{ "+" if not loop.first }}
            \frac{ {{ loop.index }} }{ {{ rank }} }{% endfor %}\right) = {{ answer }}.$$""",
        "everywhere": "Averages the precision over all the thresholds.",
        "roc": "Gives the area under the ROC curve.",
    },
)
COUNT = 8
POSITIVES = 4


def curve_of(labels: Ints) -> Floats:
    """Rows of recall and precision, for labels in the order of falling score."""
    return cached_curve(tuple(labels.tolist())).copy()


@cache
def cached_curve(labels: tuple[int, ...]) -> Floats:
    """There are few orders of so few labels, and most attempts meet them again."""
    precision, recall, _ = precision_recall_curve(labels, -np.arange(len(labels)), drop_intermediate=False)
    # The last point belongs to no threshold.
    return np.column_stack([recall, precision])[-2::-1]


def draft(draw: qg.Draw) -> qg.Draft:
    letters = qg.Candidates(draw, range(4))
    # All four come from one distribution, so the right one is no better or worse than the rest.
    rankings = [np.append(1, _ranked.ranking(draw.rng, COUNT - 1, POSITIVES - 1)) for _ in range(4)]
    qg.require(len(np.unique(rankings, axis=0)) == len(rankings), "two orders are the same")
    view = qg.View((-0.06, 1.06), (-0.06, 1.06), (31, 31), "grid", (TEXT.axis.across, TEXT.axis.up), (0.25, 0.25))
    panels = {index: qg.Panel(view, [qg.Lines([curve_of(labels)])]) for index, labels in enumerate(rankings)}
    why = {index: TEXT.curve.other(signs=_ranked.spelt(rankings[index])) for index in (1, 2, 3)}
    fractions = ", ".join(f"${hits}/{rank}$" for rank, hits in enumerate(rankings[0].cumsum(), start=1))
    method = TEXT.curve.method(fractions=fractions)
    part = letters.pick_one(TEXT.curve.ask, 0, why, explain=method, points=2, check=by_every_cut)
    given = _ranked.given(_ranked.falling_scores(draw.rng, COUNT), rankings[0])
    figure = qg.Figure(letters.panels(panels), TEXT.alt)
    return qg.Draft([part, average_part(draw, rankings)], figure, given=given)


def by_every_cut(shown: qg.Shown) -> qg.Computed:
    wanted = [(cut.recall, cut.precision) for cut in _ranked.every_cut(shown)]
    curves = {label: panel.paths()[0] for label, panel in shown.panels.items()}
    same = "".join(label for label, curve in curves.items() if np.allclose(curve, wanted, atol=1e-3))
    return qg.Computed(same, _ranked.curves_apart(shown))


def average_part(draw: qg.Draw, drawn: list[Ints]) -> qg.Ask:
    labels = draw.rng.permutation(drawn[0])
    qg.require(not any(np.array_equal(labels, each) for each in drawn), "the second classifier's curve is drawn")
    scores = -np.arange(COUNT)
    mistaken = {"everywhere": curve_of(labels)[:, 1].mean(), "roc": roc_auc_score(labels, scores)}
    return qg.numeric(
        TEXT.average.ask(signs=_ranked.spelt(labels)),
        average_precision_score(labels, scores),
        slips={TEXT.average[name]: value for name, value in mistaken.items()},
        explain=TEXT.average.working(ranks=(np.flatnonzero(labels) + 1).tolist()),
        check=by_counting_signs,
    )


def by_counting_signs(shown: qg.Shown) -> qg.Computed:
    signs = shown["signs"].split(", ")
    plus = _ranked.SIGNS[1]
    precisions = [signs[:rank].count(plus) / rank for rank, sign in enumerate(signs, start=1) if sign == plus]
    return qg.Computed(np.mean(precisions))

from itertools import combinations
from typing import Any, Literal

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

import quizgen as qg
from quizgen.kit import Floats, Ints

from ._ranked import SCORES, SIGNS, curves_apart, spelt

TEXT = qg.Messages(
    title="ROC curves from scores",
    stem="""
        Two classifiers, $f$ and $g$, give scores to the same {{ samples }} test samples. A sample is predicted to be
        positive if its score is greater than or equal to the threshold.
    """,
    scores="{{ table | table }}",
    definition="A ROC curve plots the true positive rate (TPR) against the false positive rate (FPR).",
    hint="Sort the samples by decreasing score. Which way does the curve move at a positive one, and which at a negative?",
    alt="Four staircase curves in the unit square.",
    actual="Actual class",
    axis={"FPR": "FPR", "TPR": "TPR"},
    step="threshold at one of the scores",
    curve={
        "ask": "Which is the ROC curve of $f$?",
        "working": """Lower the threshold past one sample at a time. By decreasing score of $f$, the classes are
            {{ ranked_f }}. From $(0, 0)$, go up by $1/{{ half }}$ for each $+$, and right by $1/{{ half }}$ for each $-$.""",
        "why": {
            "mirrored": "It starts from the lowest score, and steps up for each $-$.",
            "unsorted": "It goes through the table from left to right, without sorting by score.",
            "both": "It goes through the table from right to left, without sorting, and steps up for each $-$.",
        },
    },
    area={
        "ask": "What is the area under the ROC curve of $g$?",
        "working": r"""
            The area is the share of the pairs of a positive and a negative sample in which the positive one scores
            higher. By decreasing score of $g$, the classes are {{ ranked_g }}. Count the negatives after each positive:
            $$\frac{ {{ beaten | terms }} }{ {{ half }} \cdot {{ half }} } = {{ answer }}.$$
        """,
        "reversed": "Sorts by increasing score: $({{ counts | terms }}) / {{ half ** 2 }} = {{ answer }}$.",
        "unsorted": "Keeps the order of the table: $({{ counts | terms }}) / {{ half ** 2 }} = {{ answer }}$.",
    },
    at_threshold={
        "TPR": "What is the TPR of $g$ at the threshold {{ threshold | dp }}?",
        "FPR": "What is the FPR of $g$ at the threshold {{ threshold | dp }}?",
    },
    rate_working={
        "TPR": """The TPR concerns the positive samples alone, whose scores are ${{ own | vec(2) }}$. The number of
            scores at or above the threshold is {{ called }}, which gives ${{ called }}/{{ half }} = {{ called / half }}$.""",
        "FPR": """The FPR concerns the negative samples alone, whose scores are ${{ own | vec(2) }}$. The number of
            scores at or above the threshold is {{ called }}, which gives ${{ called }}/{{ half }} = {{ called / half }}$.""",
    },
    share="${{ value }}$",
    other_rate={"TPR": "That is the FPR.", "FPR": "That is the TPR."},
    complement={
        "TPR": "That is the share of the positive samples that stay below the threshold.",
        "FPR": "That is the share of the negative samples that stay below the threshold.",
    },
    strict="That leaves out the sample whose score equals the threshold.",
    too_few="That would take a threshold above {{ score | dp }}.",
    too_many="That would take a threshold of {{ score | dp }} or less.",
)
ORDERS_TRIED = 400


def scores_with(draw: qg.Draw, labels: Ints, fewest: int, most: int) -> Floats:
    """Distinct scores that put from `fewest` to `most` of the (positive, negative) pairs in the right order."""
    values = draw.rng.choice(SCORES, len(labels), replace=False)
    tries = draw.rng.permuted(np.tile(values, (ORDERS_TRIED, 1)), axis=1)
    right = (tries[:, labels == 1, None] > tries[:, None, labels == 0]).sum(axis=(1, 2))
    usable = tries[(fewest <= right) & (right <= most)]
    qg.require(len(usable), "no scores of that quality")
    return np.asarray(usable[0])


def staircase(labels: Ints, scores: Floats) -> Floats:
    return np.column_stack(roc_curve(labels, scores, drop_intermediate=False)[:2])


def curve_part(draw: qg.Draw, labels: Ints, f: Floats) -> tuple[qg.Ask, qg.Figure]:
    """The wrong curves pair off as mirror images, like the right one, so that none stands out."""
    right = staircase(labels, f)
    unsorted = staircase(labels, -np.arange(len(labels), dtype=float))
    curves = {"right": right, "mirrored": 1 - right[::-1, ::-1], "unsorted": unsorted, "both": 1 - unsorted[::-1, ::-1]}
    letters = qg.Candidates(draw, curves)
    step = 2 / len(labels)
    view = qg.View((-0.06, 1.06), (-0.06, 1.06), (31, 31), "grid", (TEXT.axis.FPR, TEXT.axis.TPR), (step, step))
    panels = {name: qg.Panel(view, [qg.Lines([curve.round(2)])]) for name, curve in curves.items()}
    panels["right"] = qg.Panel(view, [*panels["right"].marks, qg.Points(right[1:], legend=TEXT.step, reveal=True)])
    part = letters.pick_one(
        TEXT.curve.ask, "right", TEXT.curve.why, explain=TEXT.curve.working, points=2, check=by_walking
    )
    return part, qg.Figure(letters.panels(panels), TEXT.alt)


def ranking(shown: qg.Shown, row: int) -> list[tuple[float, bool]]:
    """Each sample's score in that row of the table and whether it is positive, by falling score."""
    is_positive = [sign == SIGNS[1] for sign in shown["table"][0][1:]]
    return sorted(zip(map(float, shown["table"][row][1:]), is_positive, strict=True), reverse=True)


def by_walking(shown: qg.Shown) -> qg.Computed:
    walk = [[0, 0]]
    for _, is_positive in ranking(shown, 1):
        right, up = walk[-1]
        walk.append([right, up + 1] if is_positive else [right + 1, up])
    curves = {label: panel.paths()[0] for label, panel in shown.panels.items()}
    same = "".join(label for label, curve in curves.items() if np.round(curve * walk[-1]).tolist() == walk)
    return qg.Computed(same, curves_apart(shown))


def negatives_after(ranked: Ints) -> list[int]:
    """For each positive sample."""
    return [int((ranked[place:] == 0).sum()) for place in np.flatnonzero(ranked)]


def area_part(labels: Ints, g: Floats) -> tuple[qg.Ask, dict[str, Any]]:
    area = roc_auc_score(labels, g)
    ranked = labels[np.argsort(-g)]
    pairs = (len(labels) // 2) ** 2
    mistaken = {"reversed": negatives_after(ranked[::-1]), "unsorted": negatives_after(labels)}
    slips = {TEXT.area[name](counts=counts): sum(counts) / pairs for name, counts in mistaken.items()}
    part = qg.numeric(TEXT.area.ask, area, slips=slips, explain=TEXT.area.working, points=2, check=by_comparing_pairs)
    return part, {"area": area, "beaten": negatives_after(ranked)}


def by_comparing_pairs(shown: qg.Shown) -> qg.Computed:
    mixed = [first for (_, first), (_, second) in combinations(ranking(shown, 2), 2) if first != second]
    return qg.Computed(sum(mixed) / len(mixed))


def rate_part(draw: qg.Draw, labels: Ints, g: Floats) -> tuple[qg.Ask, dict[str, Any]]:
    rate = draw.key(["TPR", "FPR"])
    half = len(labels) // 2
    counts = range(1, half + 1) if rate == "TPR" else range(half)
    called = draw.key(counts)
    fpr, tpr, thresholds = (each[1:-1] for each in roc_curve(labels, g, drop_intermediate=False))
    asked, other = np.round(half * np.array([tpr, fpr] if rate == "TPR" else [fpr, tpr]))
    fitting = np.flatnonzero((asked == called) & (other != called))
    qg.require(len(fitting), "no threshold gives that rate, and another for the other class")
    chosen = draw.pick(fitting)

    own = sorted(g[labels == (rate == "TPR")], reverse=True)
    reasons = {count: TEXT.too_few(score=own[count]) for count in range(called)}
    reasons |= {count: TEXT.too_many(score=own[count - 1]) for count in range(called + 1, half + 1)}
    # Where two mistakes give one option, the later and likelier one is named.
    reasons |= {half - called: TEXT.complement[rate], int(other[chosen]): TEXT.other_rate[rate]}
    if thresholds[chosen] in own:
        reasons[called - 1] = TEXT.strict
    options = {TEXT.share(value=count / half): "" if count == called else reasons[count] for count in counts}
    prompt = TEXT.at_threshold[rate](threshold=thresholds[chosen])
    key = TEXT.share(value=called / half)
    part = qg.choice(prompt, options, key, shuffle=False, explain=TEXT.rate_working[rate], check=by_counting)
    # `rate` is for an instructor's own wording.
    return part, {"own": own, "called": called, "rate": TEXT.axis[rate]}


def by_counting(shown: qg.Shown) -> qg.Computed:
    wants_positives = shown.part.prompt.name == "TPR"
    scores = [score for score, is_positive in ranking(shown, 2) if is_positive == wants_positives]
    return qg.Computed(TEXT.share(value=sum(score >= shown["threshold"] for score in scores) / len(scores)))


@qg.question_type("evaluation.roc", TEXT, style="calculation", minutes=5, deep=["area"])
def roc(draw: qg.Draw, *, ask: Literal["area", "rate"], samples: Literal[8, 10] = 8) -> qg.Draft:
    half = samples // 2
    pairs = half**2
    fair_quality = (pairs // 2 + 1, pairs - 2)
    # The table's own order is as good a ranking as f, so that the best-looking curve is no better a guess.
    labels = np.repeat([1, 0], half)
    labels = labels[np.argsort(-scores_with(draw, labels, *fair_quality))]
    f = scores_with(draw, labels, *fair_quality)
    right_pairs = draw.pick(range(pairs // 4, pairs))
    g = scores_with(draw, labels, right_pairs, right_pairs)
    second, work = area_part(labels, g) if ask == "area" else rate_part(draw, labels, g)
    first, figure = curve_part(draw, labels, f)

    table = [[TEXT.actual, *(SIGNS[label] for label in labels)]]
    for name, scores in [("f", f), ("g", g)]:
        table.append([f"${name}$", *(f"{score:.2f}" for score in scores)])
        work[f"ranked_{name}"] = spelt(labels[np.argsort(-scores)])
    stem = qg.paragraphs(qg.sentences(TEXT.stem, qg.reminder(TEXT.definition)), TEXT.scores)
    return qg.Draft([first, second], figure, given={"table": table}, work=work | {"half": half}, stem=stem)

from itertools import combinations
from typing import Literal

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

import quizgen as qg
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats, Ints

STEM = """
Two classifiers, $f$ and $g$, give scores to the same {{ samples }} test samples. A sample is predicted to be positive
if its score is at least a threshold. A ROC curve plots the true positive rate (TPR) against the false positive rate
(FPR) for all thresholds.
{{ table | table }}
"""
CURVE = r"""
Lower the threshold past one sample at a time. By falling score of $f$, the classes are {{ ranked_f }}. From $(0, 0)$,
go up by $1/{{ half }}$ for each $+$ and right by $1/{{ half }}$ for each $-$.
"""
AREA = r"""
By falling score of $g$, the classes are {{ ranked_g }}. The area is the share of the pairs of a positive and a negative
sample in which the positive one scores higher. Counting the negatives after each positive gives
$({{ beaten | terms }}) / ({{ half }} \cdot {{ half }}) = {{ area }}$.
"""
RATE = r"""
The {{ "positive" if rate == "TPR" else "negative" }} samples have the scores {{ own | listing }} under $g$. Those of at
least {{ threshold }} are called positive, so the {{ rate }} is ${{ called }}/{{ half }} = {{ (called / half) | dp }}$.
"""
MISTAKES = (
    "",
    "It treats $-$ as the class to be found, starting from the lowest score.",
    "It goes through the table from left to right, without sorting by score.",
    "It goes through the table from right to left, without sorting, and steps up for $-$.",
)
CLEAR_MM = 4


def scores_with(draw: qg.Draw, labels: Ints, fewest: int, most: int) -> Floats:
    """Distinct scores that put from `fewest` to `most` of the (positive, negative) pairs in the right order."""
    values = draw.rng.choice(np.arange(1, 20) / 20, len(labels), replace=False)
    tries = draw.rng.permuted(np.tile(values, (400, 1)), axis=1)
    right = (tries[:, labels == 1, None] > tries[:, None, labels == 0]).sum(axis=(1, 2))
    usable = tries[(fewest <= right) & (right <= most)]
    qg.require(len(usable), "no scores of that quality")
    return np.asarray(usable[0])


def signs(labels: Ints) -> list[str]:
    return ["$+$" if label else "$-$" for label in labels]


def rate_at_threshold(draw: qg.Draw, labels: Ints, g: Floats) -> tuple[qg.Ask, dict[str, object], dict[str, object]]:
    rate, half = draw.key(["TPR", "FPR"]), len(labels) // 2
    called = draw.key(range(1, half + 1) if rate == "TPR" else range(half))
    fpr, tpr, thresholds = roc_curve(labels, g, drop_intermediate=False)
    fitting = thresholds[1:-1][np.round(half * (tpr if rate == "TPR" else fpr)[1:-1]) == called]
    qg.require(len(fitting), "no threshold gives that rate")
    counts = range(1, half + 1) if rate == "TPR" else range(half)
    reached = f"{called} of the {half} {'positive' if rate == 'TPR' else 'negative'} samples reach the threshold"
    options = {f"${n / half:g}$": "" if n == called else f"{reached}, not {n}." for n in counts}
    prompt = "What is the {{ rate }} of $g$ at the threshold {{ threshold }}?"
    part = qg.choice(prompt, options, f"${called / half:g}$", shuffle=False, explain=RATE)
    own = sorted(g[labels == (rate == "TPR")], reverse=True)
    return part, {"rate": rate, "threshold": draw.pick(fitting)}, {"own": own, "called": called}


@qg.question_type(
    "evaluation.roc",
    title="ROC curves from scores",
    stem=STEM,
    hint="Sort the samples by falling score. Which way does the curve move at a positive one, and which at a negative?",
    style="calculation",
    minutes=5,
)
def roc(draw: qg.Draw, *, ask: Literal["area", "rate"], samples: Literal[8, 10] = 8) -> qg.Draft:
    letters, half = draw.shuffled("ABCD"), samples // 2
    pairs = half**2
    right_pairs = draw.pick(range(pairs // 4, pairs))
    # The table's own order is as good a ranking as f, so that the best-looking curve is no better a guess.
    labels = np.repeat([1, 0], half)
    labels = labels[np.argsort(-scores_with(draw, labels, pairs // 2 + 1, pairs - 2))]
    f, g = scores_with(draw, labels, pairs // 2 + 1, pairs - 2), scores_with(draw, labels, right_pairs, right_pairs)
    unsorted = -np.arange(samples, dtype=float)
    rankings = [(labels, f), (1 - labels, -f), (labels, unsorted), (1 - labels, -unsorted)]
    curves = [np.column_stack(roc_curve(*ranking, drop_intermediate=False)[:2]) for ranking in rankings]
    view = qg.View((-0.06, 1.06), (-0.06, 1.06), (31, 31), "grid", ("FPR", "TPR"), (1 / half, 1 / half))
    panels = [qg.Panel(view, [qg.Lines([curve])], letter) for letter, curve in zip(letters, curves, strict=True)]
    first = qg.choice(
        "Which is the ROC curve of $f$?", dict(zip(letters, MISTAKES, strict=True)), letters[0], explain=CURVE
    )

    given: dict[str, object] = {}
    if ask == "area":
        area = roc_auc_score(labels, g)
        slips = {"Sorts by rising score.": 1 - area, "Does not sort by score.": roc_auc_score(labels, unsorted)}
        second = qg.numeric("What is the area under the ROC curve of $g$?", area, slips=slips, explain=AREA)
        work = {"area": area, "beaten": [sum(g[labels == 0] < score) for score in sorted(g[labels == 1])[::-1]]}
    else:
        second, given, work = rate_at_threshold(draw, labels, g)
    table = [
        ["True class", *signs(labels)],
        ["$f$", *(f"{score:.2f}" for score in f)],
        ["$g$", *(f"{score:.2f}" for score in g)],
    ]
    ranked = {
        name: ", ".join(signs(labels[np.argsort(-scores)])) for name, scores in [("ranked_f", f), ("ranked_g", g)]
    }
    return qg.Draft(
        [first, second],
        qg.Figure(panels, "Four staircase curves in the unit square."),
        given=given | {"table": table},
        work=work | ranked | {"half": half},
    )


@roc.verifier
def by_walking_the_ranking(shown: qg.Shown) -> list[qg.Computed]:
    positive = [sign == "$+$" for sign in shown["table"][0][1:]]
    f, g = (sorted(zip(map(float, row[1:]), positive, strict=True), reverse=True) for row in shown["table"][1:])
    half, walk = sum(positive), [[0, 0]]
    for _, up in f:
        walk.append([walk[-1][0] + (not up), walk[-1][1] + up])
    curves = {label: panel.paths()[0] for label, panel in shown.panels.items()}
    same = "".join(label for label, curve in curves.items() if np.round(curve * half).tolist() == walk)
    apart = min(geometry.hausdorff(*map(shown.panel.view.mm, pair)) for pair in combinations(curves.values(), 2))
    curve = qg.Computed(same, qg.Margin("mm between two curves", apart, CLEAR_MM))
    if shown["ask"] == "area":
        return [curve, qg.Computed(sum(one[1] and not other[1] for one, other in combinations(g, 2)) / half**2)]
    called = sum(score >= shown["threshold"] and up == (shown["rate"] == "TPR") for score, up in g)
    return [curve, qg.Computed(f"${called / half:g}$")]

from typing import Any, Literal

import numpy as np
from sklearn.metrics import confusion_matrix

import quizgen as qg
from quizgen.kit import Floats, Ints

from . import _operating_points, _ranked, _recall_curves

TEXT = qg.Messages(
    title="Choosing a decision threshold",
    stem="""A classifier gives these scores to {{ count }} test samples. A sample is predicted to be positive if its score is
        greater than or equal to the threshold. {{ table | table }}""",
    hint="Lower the threshold past one sample at a time, and keep count of the true and the false positives.",
    sweep="{{ sweep | table }}",
    row={"threshold": "Threshold", "hits": "True positives", "called": "Predicted positives"},
    precision={
        "ask": "The recall must be at least {{ floor }}. What is the highest precision that a threshold can then give?",
        "working": """Only thresholds at the scores of positive samples need be tried, since any other adds false positives
            alone. A recall of {{ floor }} takes at least {{ needed }} of the {{ positives }} positive samples. Precision need not fall as the
            threshold is lowered, so try them all from {{ first | dp }} down. The best threshold is {{ best | dp }}, where the precision is
            ${{ hits }} / {{ called }} = {{ answer }}$.""",
        "first": "Takes the highest threshold with enough recall, as if precision could only fall from there.",
        "unbound": "Ignores the condition on the recall.",
    },
    f1={
        "ask": "What is the highest $F_1$ score that any threshold gives?",
        "working": r"""The $F_1$ score is the harmonic mean of precision and recall, which is twice the true positives over the sum of
            the predicted and the actual positives. In the same table, the best threshold is {{ best | dp }},
            which gives $2 \cdot {{ hits }} / ({{ called }} + {{ positives }}) = {{ answer }}$.""",
        "arithmetic": "Maximises the arithmetic mean of precision and recall.",
        "default": "Keeps to the threshold 0.5.",
    },
    change={
        "ask": """The threshold is moved from {{ before | dp }} to {{ after | dp }}. Match each measure to what happens to it. A
            letter may be used more than once.""",
        "item": {"precision": "Precision", "recall": "Recall", "specificity": "Specificity", "accuracy": "Accuracy"},
        "option": {"rises": "It increases.", "falls": "It decreases.", "stays": "It stays the same."},
        "method": """Only the samples between the two thresholds change their predictions. The recall can move only against
            the threshold, and the specificity only with it. Precision and accuracy can go either way. {{ rows | table }}""",
    },
)
COUNT = 10
# The positive and the negative samples that lie between two thresholds.
CROSSINGS = ((2, 0), (0, 2), (1, 1), (2, 1), (1, 2))


def sweep(scores: Floats, labels: Ints) -> qg.Message:
    """The counts at the score of each positive sample."""
    cuts = np.flatnonzero(labels)
    rows = [
        [TEXT.row.threshold, *(f"{score:.2f}" for score in scores[cuts])],
        [TEXT.row.hits, *labels.cumsum()[cuts]],
        [TEXT.row.called, *(cuts + 1)],
    ]
    return qg.sentences(TEXT.sweep(sweep=rows))


def best_cuts(draw: qg.Draw) -> qg.Draft:
    positives = draw.per_entry([4, 5])
    scores = _ranked.falling_scores(draw.rng, COUNT)
    labels = _ranked.ranking(draw.rng, COUNT, positives)
    hits = labels.cumsum()
    qg.require(hits[1], "the classifier is too poor")
    recall, precision = _recall_curves.curve_of(labels).T

    def working(message: qg.Message, cut: int) -> qg.Message:
        return message(best=scores[cut], hits=hits[cut], called=cut + 1, positives=positives)

    # The recalls at which the highest threshold that reaches them is not the most precise.
    firsts = [cut for cut in np.flatnonzero(labels)[1:] if precision[cut:].max() > precision[cut] + 0.03]
    qg.require(firsts, "precision only falls")
    first = draw.pick(firsts)
    best = first + int(precision[first:].argmax())
    slips = {TEXT.precision.first: precision[first]}
    if precision.max() > precision[best]:
        slips[TEXT.precision.unbound] = precision.max()
    floor = round(recall[first], 2)
    method = working(TEXT.precision.working, best)(needed=hits[first], first=scores[first], floor=floor)
    explain = qg.paragraphs(sweep(scores, labels), method)
    prompt = TEXT.precision.ask(floor=floor)
    constrained = qg.numeric(prompt, precision[best], slips=slips, explain=explain, points=2, check=by_trying_every_cut)

    f1 = 2 * hits / (np.arange(1, COUNT + 1) + positives)
    peak = int(f1.argmax())
    qg.require(abs(f1[peak] - precision[best]) > 0.02, "copying the first answer earns the second")
    default = np.count_nonzero(scores >= 0.5) - 1
    slips = {TEXT.f1.default: f1[default]}
    if (arithmetic := (precision + recall).max() / 2) > f1[peak] + 0.03:
        slips[TEXT.f1.arithmetic] = arithmetic
    highest = qg.numeric(
        TEXT.f1.ask, f1[peak], slips=slips, explain=working(TEXT.f1.working, peak), points=2, check=by_trying_every_cut
    )
    return qg.Draft([constrained, highest], given=_ranked.given(scores, labels))


def by_trying_every_cut(shown: qg.Shown) -> qg.Computed:
    cuts = [cut for cut in _ranked.every_cut(shown) if cut.hits]
    if shown.part.prompt == TEXT.f1.ask:
        return qg.Computed(max(2 / (1 / cut.precision + 1 / cut.recall) for cut in cuts))
    return qg.Computed(max(cut.precision for cut in cuts if cut.recall >= shown["floor"] - 1e-9))


def measures(scores: Floats, labels: Ints, threshold: float) -> dict[str, tuple[int, int]]:
    """Each as a numerator and a denominator."""
    (rejections, alarms), (misses, hits) = confusion_matrix(labels, scores >= threshold).tolist()
    return {
        "precision": (hits, hits + alarms),
        "recall": (hits, hits + misses),
        "specificity": (rejections, rejections + alarms),
        "accuracy": (hits + rejections, len(labels)),
    }


def direction(change: float) -> Any:
    name = {-1: "falls", 0: "stays", 1: "rises"}[int(np.sign(round(change, 9)))]
    return TEXT.change.option[name]


def moved_threshold(draw: qg.Draw) -> qg.Draft:
    crossing = draw.rng.permutation(np.repeat([1, 0], draw.key(CROSSINGS)))
    is_raised = draw.key([False, True])
    above = draw.pick(range(2, 5))
    rest = _ranked.ranking(draw.rng, COUNT - len(crossing), 5 - crossing.sum())
    labels = np.insert(rest, above, crossing)
    qg.require(0 < labels[:above].sum() < above, "the precision at the higher threshold is 0 or 1")
    scores = _ranked.falling_scores(draw.rng, COUNT)
    thresholds = scores[[above - 1, above - 1 + len(crossing)]]
    before, after = thresholds[::-1] if is_raised else thresholds

    old = measures(scores, labels, before)
    new = measures(scores, labels, after)
    key = {TEXT.change.item[name]: direction(np.divide(*new[name]) - np.divide(*old[name])) for name in old}
    rows = [[TEXT.row.threshold, *key]]
    rows += [
        [f"{cut:.2f}", *(f"${top}/{bottom}$" for top, bottom in each.values())]
        for cut, each in [(before, old), (after, new)]
    ]
    options = [TEXT.change.option[name] for name in TEXT.change.option]
    prompt = TEXT.change.ask(before=before, after=after)
    part = qg.matching(prompt, key, options, explain=TEXT.change.method(rows=rows), points=2, check=by_recounting)
    return qg.Draft([part], given=_ranked.given(scores, labels))


def by_recounting(shown: qg.Shown) -> qg.Computed:
    """The denominators of the other measures are fixed, so their counts decide."""
    old, new = (_ranked.printed_counts(shown, shown[name]) for name in ("before", "after"))
    hits = new.hits - old.hits
    rejections = new.rejections - old.rejections
    return qg.Computed(list(map(direction, [new.precision - old.precision, hits, rejections, hits + rejections])))


@qg.question_type("evaluation.threshold", TEXT, style="calculation", minutes=5, deep=["best", "curve", "cost"])
def threshold(draw: qg.Draw, *, ask: Literal["best", "change", "curve", "cost"]) -> qg.Draft:
    forms = {
        "best": best_cuts,
        "change": moved_threshold,
        "curve": _recall_curves.draft,
        "cost": _operating_points.draft,
    }
    return forms[ask](draw)

"""The cross-entropy of printed probabilities: over a batch, and against a soft target."""

from math import log, prod
from typing import Literal

import numpy as np
from scipy.special import entr, xlogy
from sklearn.metrics import log_loss

import quizgen as qg
from quizgen.kit import Floats, Ints

Logarithm = Literal["natural", "base-2"]

TEXT = qg.Messages(
    "softmax_cross_entropy",
    logarithm={"natural": "Losses use the natural logarithm.", "base-2": "Losses use the logarithm to base 2."},
    heading={"sample": "Sample", "true": "True class"},
    batch={
        "stem": "The table shows a softmax classifier's probabilities for three classes, on five samples.",
        "table": "{{ samples | table }}",
    },
    mean={
        "ask": "Compute the **mean** cross-entropy loss.",
        "working": """A sample's loss is minus the logarithm of the probability of its true class, whichever class is
            predicted. The other probabilities do not enter.""",
        "result": r"""$$-({% for each in picked %} {{ log }} {{ each }} {{ '+' if not loop.last }} {% endfor %})
            / {{ divisor }} = {{ answer }}$$""",
        "predicted": "Uses the predicted class in place of the true one.",
        "summed": "Gives the sum, not the mean.",
        "all_classes": "Lets every class enter: for each wrong class, subtracts the logarithm of one minus its probability.",
        "entropy": "Gives the mean entropy of the predictions, which ignores the true classes.",
    },
    accuracy={
        "ask": "What is the classifier's accuracy on these samples?",
        "option": r"${{ 20 * hits }}\%$",
        "working": """The predicted class is the most probable one, even if its probability is below one half. The
            predictions are {{ predicted | listing }}, which agree with the true class for {{ hits }} of the five samples.""",
        "threshold": "Counts a sample as right only if its true class has a probability above one half.",
        "miscounted": "That would need {{ hits }} of the five predictions to be right.",
    },
    soft={
        "stem": r"""A softmax classifier with three classes is trained on soft targets, as in label smoothing or
            distillation. For one sample, the target is $\mathbf{t} = {{ t | vec }}$ and the prediction is
            $\mathbf{p} = {{ p | vec }}$.""",
        "ask": "Compute the cross-entropy loss of this sample.",
        "working": "Each class contributes minus the logarithm of its predicted probability, weighted by its target.",
        "result": r"""$$-({% for factor, each in zip(factors, inside) %} {{ factor }} \cdot {{ log }} {{ each }}
            {{ '+' if not loop.last }} {% endfor %}) = {{ answer }}$$""",
        "swapped": "Swaps the target and the prediction.",
        "hard": "Keeps only the class with the largest target: $-{{ log }} {{ p[top] }} = {{ answer }}$.",
        "divergence": "Gives the Kullback–Leibler divergence, which is the loss minus the entropy of the target.",
    },
    floor={
        "ask": "What is the lowest loss that any prediction could have on this sample?",
        "working": "The cross-entropy is lowest where the prediction equals the target, and is then the target's entropy.",
        "zero": "The loss can approach zero only if the target is one-hot.",
        "uniform": "Gives the loss of a uniform prediction: ${{ log }} 3 = {{ answer }}$.",
        "hard": "Keeps only the class with the largest target: $-{{ log }} {{ t[top] }} = {{ answer }}$.",
    },
)
SYMBOLS = {"natural": r"\ln", "base-2": r"\log_2"}
# The natural logarithm of each base.
UNITS = {"natural": 1.0, "base-2": log(2)}
SAMPLES = 5
# Admits logarithms that were rounded to two decimals.
TOLERANCE = 0.02
# Each has a clear winner, which in the timid ones has less than one half.
TIMID = ((0.4, 0.35, 0.25), (0.45, 0.3, 0.25), (0.45, 0.35, 0.2), (0.45, 0.4, 0.15))
BOLD = ((0.6, 0.3, 0.1), (0.7, 0.2, 0.1), (0.8, 0.15, 0.05), (0.55, 0.25, 0.2), (0.65, 0.2, 0.15), (0.75, 0.2, 0.05))


def mean_part(p: Floats, labels: Ints, unit: float) -> qg.Ask:
    text = TEXT.mean
    picked = p[np.arange(SAMPLES), labels]
    loss = log_loss(labels, p, labels=range(3)) / unit
    wrong_classes = np.log(1 - p).sum(axis=1) - np.log(1 - picked)
    top = p.max(axis=1)
    slips = {
        qg.sentences(text.predicted, text.result(picked=top, divisor=SAMPLES)): -np.log(top).mean() / unit,
        text.summed: SAMPLES * loss,
        text.all_classes: loss - wrong_classes.mean() / unit,
        text.entropy: entr(p).sum(axis=1).mean() / unit,
    }
    working = qg.sentences(text.working, text.result(picked=picked, divisor=SAMPLES))
    return qg.numeric(text.ask, loss, tolerance=TOLERANCE, slips=slips, explain=working, points=2, check=by_likelihood)


def by_likelihood(shown: qg.Shown) -> qg.Computed:
    """From the product of the true classes' probabilities."""
    rows = shown["samples"][1:]
    likelihood = prod(row[row[-1]] for row in rows)
    return qg.Computed(-log(likelihood) / len(rows) / UNITS[shown["logarithm"]])


def accuracy_part(p: Floats, labels: Ints) -> qg.Ask:
    text = TEXT.accuracy
    predicted = p.argmax(axis=1)
    hits = int((predicted == labels).sum())
    confident = (p[np.arange(SAMPLES), labels] > 0.5).sum()
    reasons = {count: text.miscounted(hits=count) for count in range(1, SAMPLES)} | {hits: ""}
    if confident:
        reasons[confident] = text.threshold
    options = {text.option(hits=count): why for count, why in reasons.items()}
    working = text.working(predicted=predicted + 1, hits=hits)
    return qg.choice(
        text.ask, options, text.option(hits=hits), explain=working, points=0.5, shuffle=False, check=by_rivals
    )


def by_rivals(shown: qg.Shown) -> qg.Computed:
    """A sample is right if no other class has as much probability as its true one."""
    hits = sum(sum(each >= row[row[-1]] for each in row[1:-1]) == 1 for row in shown["samples"][1:])
    return qg.Computed(TEXT.accuracy.option(hits=int(hits)))


def batch(draw: qg.Draw, logarithm: Logarithm) -> qg.Draft:
    """The first sample to be built is right, but with a probability below one half."""
    hits = draw.key(range(1, SAMPLES))
    rows = [draw.pick(TIMID), *(draw.pick(BOLD) for _ in range(SAMPLES - 2)), draw.pick(TIMID + BOLD)]
    shuffled = np.array([draw.rng.permutation(row) for row in rows])
    # By how many classes, counted round, each label is off the prediction.
    misses = draw.rng.integers(1, 3, SAMPLES)
    misses[:hits] = 0
    order = draw.rng.permutation(SAMPLES)
    p = shuffled[order]
    labels = ((shuffled.argmax(axis=1) + misses) % 3)[order]

    header = [TEXT.heading.sample, "$p_1$", "$p_2$", "$p_3$", TEXT.heading.true]
    samples = [header, *([index + 1, *p[index], labels[index] + 1] for index in range(SAMPLES))]
    stem = qg.paragraphs(qg.sentences(TEXT.batch.stem, TEXT.logarithm[logarithm]), TEXT.batch.table)
    parts = [mean_part(p, labels, UNITS[logarithm]), accuracy_part(p, labels)]
    return qg.Draft(parts, given={"samples": samples}, work={"log": SYMBOLS[logarithm]}, stem=stem)


def distribution(draw: qg.Draw) -> Floats:
    """Over three classes, in whole per cent, and at least a tenth for each."""
    return (10 + draw.rng.multinomial(70, draw.rng.dirichlet([1, 1, 1]))) / 100


def soft(draw: qg.Draw, logarithm: Logarithm) -> qg.Draft:
    unit = UNITS[logarithm]
    small = draw.rng.integers(2, 21, 2)
    t = draw.rng.permutation([*small, 100 - small.sum()]) / 100
    p = distribution(draw)
    top = int(t.argmax())
    loss = -xlogy(t, p).sum() / unit
    entropy = entr(t).sum() / unit

    text = TEXT.soft
    slips = {
        qg.sentences(text.swapped, text.result(factors=p, inside=t)): -xlogy(p, t).sum() / unit,
        text.hard: -log(p[top]) / unit,
        text.divergence: loss - entropy,
    }
    working = qg.sentences(text.working, text.result(factors=t, inside=p))
    first = qg.numeric(text.ask, loss, tolerance=TOLERANCE, slips=slips, explain=working, check=by_a_hundred_labels)

    floor = TEXT.floor
    slips = {floor.zero: 0, floor.uniform: log(3) / unit, floor.hard: -log(t[top]) / unit}
    working = qg.sentences(floor.working, text.result(factors=t, inside=t))
    second = qg.numeric(floor.ask, entropy, tolerance=TOLERANCE, slips=slips, explain=working, check=by_trying_all)
    stem = qg.sentences(text.stem, TEXT.logarithm[logarithm])
    return qg.Draft([first, second], given={"t": t, "p": p}, work={"log": SYMBOLS[logarithm], "top": top}, stem=stem)


def by_a_hundred_labels(shown: qg.Shown) -> qg.Computed:
    """The mean loss of hard labels that occur in the target's proportions."""
    picked = np.repeat(shown["p"], np.rint(100 * shown["t"]).astype(int))
    return qg.Computed(-np.log(picked).mean() / UNITS[shown["logarithm"]])


def by_trying_all(shown: qg.Shown) -> qg.Computed:
    """Every prediction in whole per cent."""
    percents = np.array([(one, two, 100 - one - two) for one in range(1, 99) for two in range(1, 100 - one)])
    return qg.Computed((-np.log(percents / 100) @ shown["t"]).min() / UNITS[shown["logarithm"]])

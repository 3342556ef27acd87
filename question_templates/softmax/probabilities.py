from math import log
from typing import Literal

import numpy as np
from scipy.special import expit, log_softmax, softmax

import quizgen as qg
from quizgen.kit import Floats, checking

from . import _cross_entropy, _logits
from ._cross_entropy import SYMBOLS, UNITS, Logarithm, distribution

TEXT = qg.Messages(
    title="Softmax probabilities and the cross-entropy",
    hint="The softmax works on the exponentials of the logits. The loss asks how much probability the target gets.",
    model={
        "stem": r"""The table shows the weights and biases of a softmax regression model. The input is
            $\mathbf{x} = {{ x | vec }}$.""",
        "table": "{{ model | table }}",
    },
    probability={
        "ask": "Compute the probability of class {{ asked }}.",
        "logits": "A class's logit is the weighted sum of the inputs plus its bias.",
        "logit": "$$z_{{ number }} = {{ row[:2] | products(x) }} {{ row[2] | signed }} = {{ total }}$$",
        "raw": "Divides the logit by the sum of the logits: ${{ z[asked - 1] }} / ({{ z | terms }}) = {{ answer }}$.",
        "sigmoid": "Applies a sigmoid to the class's own logit: $1 / (1 + e^{ {{ -z[asked - 1] }} }) = {{ answer }}$.",
        "no_biases": "Leaves out the biases.",
    },
    loss={
        "ask": "The true class is class {{ true_class }}. Compute the cross-entropy loss.",
        "working": r"""The loss is minus the logarithm of the true class's probability. The other classes enter only through
            the denominator:
            $$-{{ log }} \frac{ e^{ {{ z[true_class - 1] }} } }{ {% for each in z %} e^{ {{ each }} }
            {{ '+' if not loop.last }} {% endfor %} } = {{ answer }}$$""",
        "predicted": "Uses the predicted class in place of the true one.",
        "all_classes": "Lets every class enter: for each wrong class, subtracts the logarithm of one minus its probability.",
        "weighted": "Multiplies the logarithm by the probability, as in an entropy.",
        "sign": "Leaves out the minus sign.",
    },
    gradient={
        "stem": r"""A softmax regression model has three classes. For the input $\mathbf{x} = {{ x | vec }}$, it computes the
            logits $z_1, z_2, z_3$ and from them the probabilities ${{ p | vec }}$. The true class is class
            {{ true_class }}, and $E$ is the cross-entropy loss of this sample, with the natural logarithm.""",
    },
    error={
        "ask": r"Compute $\partial E / \partial z_{{ true_class }}$.",
        "working": r"""The loss is $E = \ln \sum_j e^{z_j} - z_{{ true_class }}$, and the derivative of the first term with respect to a
            logit is that class's probability. So each logit's gradient is its probability minus its one-hot target. For the
            true class, that is ${{ p[true_class - 1] }} - 1 = {{ answer }}$.""",
        "sign": "Subtracts the probability from the target: $1 - {{ p[true_class - 1] }} = {{ answer }}$.",
        "by_probability": "Differentiates with respect to the probability: $-1 / {{ p[true_class - 1] }} = {{ answer }}$.",
        "softmax_only": r"""Differentiates the probability, not the loss:
            ${{ p[true_class - 1] }} \cdot (1 - {{ p[true_class - 1] }}) = {{ answer }}$.""",
    },
    update={
        "ask": r"""In the logit of class {{ other }}, the weight of $x_{{ feature }}$ is ${{ start }}$. What is it after one step of
            gradient descent on $E$, with learning rate $\rate = {{ rate }}$?""",
        "working": r"""Class {{ other }} has the target 0, so its logit's gradient is its probability. The weight multiplies
            $x_{{ feature }}$, and the step goes against the gradient.""",
        "result": r"""That gives ${{ start }} - {{ rate }} \cdot {{ error | paren }} \cdot {{ factor | paren }} = {{ answer }}$.""",
        "unchanged": "Takes only the true class's weights to change, but every logit is in the denominator.",
        "uphill": "Steps along the gradient.",
        "as_true": "Subtracts 1 from the probability, as for the true class.",
        "no_input": "Leaves out the input.",
    },
)
WEIGHTS = (-2, -1, -0.5, 0.5, 1, 2)
# The logits are small enough for no probability to be nearly 0 or 1.
LOGITS = np.arange(5, 31) / 10
LARGEST_BIAS = 4


def probability_part(model: Floats, z: Floats, asked: int) -> qg.Ask:
    text = TEXT.probability
    unbiased = (z - model[:, 2]).round(1)
    slips = {
        text.raw: z[asked] / z.sum(),
        text.sigmoid: expit(z[asked]),
        qg.sentences(text.no_biases, _logits.share(unbiased, unbiased[asked])): softmax(unbiased)[asked],
    }
    steps = [text.logit(number=index + 1, row=row, total=z[index]) for index, row in enumerate(model)]
    working = qg.sentences(text.logits, *steps, _logits.TEXT.method, _logits.share(z, z[asked]))
    return qg.numeric(text.ask, softmax(z)[asked], slips=slips, explain=working, points=2, check=by_odds)


def printed_probability(shown: qg.Shown, number: int) -> float:
    x1, x2 = shown["x"]
    return _logits.from_odds([w1 * x1 + w2 * x2 + b for _, w1, w2, b in shown["model"][1:]], number - 1)


def by_odds(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(printed_probability(shown, shown["asked"]))


def loss_part(z: Floats, true: int, unit: float) -> qg.Ask:
    text = TEXT.loss
    p = softmax(z)
    loss = -log_softmax(z)[true] / unit
    slips = {
        text.predicted: -log(p.max()) / unit,
        text.all_classes: loss - np.log(1 - np.delete(p, true)).sum() / unit,
        text.weighted: p[true] * loss,
        text.sign: -loss,
    }
    # Admits a probability that was rounded to two decimals.
    tolerance = 0.01 + round(0.005 / p[true] / unit, 2)
    qg.require(p[true] > 0.1, "the true class is too improbable for rounded working")
    return qg.numeric(text.ask, loss, tolerance=tolerance, slips=slips, explain=text.working, check=loss_by_odds)


def loss_by_odds(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(log(1 / printed_probability(shown, shown["true_class"])) / UNITS[shown["logarithm"]])


def from_weights(draw: qg.Draw, logarithm: Logarithm) -> qg.Draft:
    """The true class is not the predicted one, or the loss could be taken from either."""
    asked, true, _ = draw.shuffled(range(3))
    x = draw.rng.choice([-2.0, -1.0, 1.0, 2.0], 2, replace=False)
    z = draw.rng.choice(LOGITS, 3, replace=False)
    if z.argmax() == true:
        z = np.roll(z, draw.pick([1, 2]))
    weights = draw.rng.choice(WEIGHTS, (3, 2))
    biases = (z - weights @ x).round(1)
    qg.require(np.abs(biases).max() <= LARGEST_BIAS, "a bias is large")
    model = np.column_stack([weights, biases])

    parts = [probability_part(model, z, asked), loss_part(z, true, UNITS[logarithm])]
    table = _logits.model_table(model)
    given = {"model": table, "x": x, "asked": asked + 1, "true_class": true + 1}
    stem = qg.paragraphs(qg.sentences(TEXT.model.stem, _cross_entropy.TEXT.logarithm[logarithm]), TEXT.model.table)
    return qg.Draft(parts, given=given, work={"z": z, "log": SYMBOLS[logarithm]}, stem=stem)


def gradient(draw: qg.Draw) -> qg.Draft:
    true, other, _ = draw.shuffled(range(3))
    feature = draw.key([0, 1])
    p = distribution(draw)
    x = draw.rng.choice([-4, -3, -2, 2, 3, 4], 2, replace=False)
    start = draw.pick([-1.5, -1, -0.5, 0.5, 1, 1.5, 2])
    rate = draw.pick([0.2, 0.4])
    errors = (p - np.eye(3)[true]).round(2)

    text = TEXT.error
    slips = {text.sign: -errors[true], text.by_probability: -1 / p[true], text.softmax_only: p[true] * (1 - p[true])}
    first = qg.numeric(text.ask, errors[true], slips=slips, explain=text.working, check=by_nudging_the_logit)

    text = TEXT.update
    mistaken = {
        text.uphill: (-errors[other], x[feature]),
        text.as_true: (round(errors[other] - 1, 2), x[feature]),
        text.no_input: (errors[other], 1),
    }
    slips = {text.unchanged: start}
    for why, (error, factor) in mistaken.items():
        slips[qg.sentences(why, text.result(error=error, factor=factor))] = start - rate * error * factor
    working = qg.sentences(text.working, text.result(error=errors[other], factor=x[feature]))
    after = start - rate * errors[other] * x[feature]
    second = qg.numeric(text.ask, after, slips=slips, explain=working, points=2, check=by_nudging_the_weight)
    given = {"x": x, "p": p, "true_class": true + 1, "other": other + 1, "feature": feature + 1}
    return qg.Draft([first, second], given=given | {"start": start, "rate": rate}, stem=TEXT.gradient.stem)


def slope(shown: qg.Shown, number: int, factor: float) -> float:
    """Of the loss, along a parameter that moves this class's logit by `factor` per unit."""

    def loss(nudge: float) -> float:
        logits = [log(each) for each in shown["p"]]
        logits[number - 1] += factor * nudge
        return -log(_logits.from_odds(logits, shown["true_class"] - 1))

    return checking.slope(loss)


def by_nudging_the_logit(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(slope(shown, shown["true_class"], 1))


def by_nudging_the_weight(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(shown["start"] - shown["rate"] * slope(shown, shown["other"], shown["x"][shown["feature"] - 1]))


@qg.question_type(
    "softmax.probabilities", TEXT, style="calculation", minutes=4, deep=["model", "soft-target", "gradient"]
)
def probabilities(
    draw: qg.Draw, *, ask: Literal["model", "batch", "soft-target", "gradient"], logarithm: Logarithm = "natural"
) -> qg.Draft:
    if ask == "gradient":
        return gradient(draw)
    forms = {"model": from_weights, "batch": _cross_entropy.batch, "soft-target": _cross_entropy.soft}
    return forms[ask](draw, logarithm)

from decimal import Decimal
from math import log
from typing import Literal

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_softmax, logit, softmax

import quizgen as qg

from . import _equivalent, _logits, _temperature

TEXT = qg.Messages(
    title="What changes a softmax, and what does not",
    hint="Write down the ratio of two classes' probabilities. What is left of the logits?",
    sigmoid={
        "stem": r"""A softmax regression model has one feature $x$ and two classes, with the logits
            $z_1 = {{ model[0] | linear(["x", ""]) }}$ and $z_2 = {{ model[1] | linear(["x", ""]) }}$.""",
    },
    weight={
        "ask": r"""A logistic regression model with the weight $\weight$ and the bias $\offset$ gives the same probabilities
            for every $x$. Its positive class is class {{ positive }}. What is $\weight$?""",
        "working": r"""Divide the numerator and the denominator of the softmax by the exponential of the positive class:
            $$p_{{ positive }} = \frac{ e^{z_{{ positive }} } }{e^{z_1} + e^{z_2}} = \frac{1}{1 + e^{-(z_{{ positive }} - z_{{ negative }})} }.$$
            That is the sigmoid of the difference between the logits, so
            $\weight = {{ own[0] }} - {{ rival[0] | paren }} = {{ answer }}$.""",
        "own": "Keeps the positive class's weight, and ignores the other class.",
        "reversed": "Subtracts the other way round: ${{ rival[0] }} - {{ own[0] | paren }} = {{ answer }}$.",
        "added": "Adds the weights: ${{ [own[0], rival[0]] | terms }} = {{ answer }}$.",
    },
    place={
        "ask": "At which $x$ does class {{ positive }} have the probability {{ level }}?",
        "working": r"""The log-odds of class {{ positive }} are the difference between the logits,
            ${{ lead | linear(["x", ""]) }}$. They must equal $\ln({{ level }} / {{ rest }})$.""",
        "result": r"So $x = (\ln({{ level }} / {{ rest }}) {{ (-line[1]) | signed }}) / {{ line[0] | paren }} = {{ answer }}$.",
        "own": "Applies the sigmoid to the class's own logit.",
        "log": r"""Takes the logarithm of the probability, not of the odds. So
            $x = (\ln {{ level }} {{ (-lead[1]) | signed }}) / {{ lead[0] | paren }} = {{ answer }}$.""",
        "reversed": "Subtracts the logits the other way round.",
    },
    overflow={
        "stem": r"""A classifier with a softmax output has three classes. For one input, its logits are ${{ z | vec }}$.
            Their exponentials lie outside the range of a calculator, and of 64-bit floating-point numbers.""",
    },
    probability={
        "ask": "What is the probability of class {{ asked }}?",
        "working": """Subtracting one number from every logit changes no probability. Subtract the largest, which leaves
            ${{ shifted | vec }}$. No exponential now exceeds 1, and one that underflows to 0 is too small to matter.""",
        "divided": "Divides the logits by the largest in size, which shrinks their differences.",
        "winner": "Gives the top class all the probability.",
        "unnormalised": "Shifts the logits, but does not normalise: $e^{ {{ shifted[asked - 1] }} } = {{ answer }}$.",
    },
    loss={
        "ask": "The true class is class {{ true_class }}. What is the cross-entropy loss, with the natural logarithm?",
        "working": r"""The probability of class {{ true_class }} underflows, so simplify its logarithm first. With the
            shifted logits, $-\ln p_{{ true_class }} = \ln \sum_j e^{z_j} - z_{{ true_class }}$, which is
            $$\ln({% for each in shifted %} e^{ {{ each }} } {{ '+' if not loop.last }} {% endfor %})
            + {{ -shifted[true_class - 1] }} = {{ answer }}.$$""",
        "maximum": "Takes the largest logit for the logarithm of the sum.",
        "unshifted": "Shifts the logits in the sum, but not that of the true class.",
        "sign": "Gives the logarithm of the probability, without the minus sign.",
    },
)
COEFFICIENTS = (-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)
# The smallest positive 64-bit number is about exp(-745), and the largest about exp(710).
OUT_OF_RANGE = 800


def sigmoid(draw: qg.Draw) -> qg.Draft:
    positive = draw.key([0, 1])
    model = np.column_stack([draw.rng.choice(COEFFICIENTS, 2, replace=False) for _ in range(2)])
    level = draw.pick([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
    own = model[positive]
    rival = model[1 - positive]
    lead = own - rival
    rest = round(1 - level, 2)

    text = TEXT.weight
    slips = {text.own: own[0], text.reversed: -lead[0], text.added: own[0] + rival[0]}
    weight = qg.numeric(
        text.ask, lead[0], decimals=0, name="w", slips=slips, explain=text.working, check=by_the_log_odds
    )

    text = TEXT.place
    slips = {
        qg.sentences(text.own, text.result(line=own)): (logit(level) - own[1]) / own[0],
        text.log: (log(level) - lead[1]) / lead[0],
        qg.sentences(text.reversed, text.result(line=-lead)): (-logit(level) - lead[1]) / lead[0],
    }
    working = qg.sentences(text.working, text.result(line=lead))
    x = (logit(level) - lead[1]) / lead[0]
    follows = "(ln(level / rest) - lead[1]) / w"
    place = qg.numeric(text.ask, x, follows=follows, slips=slips, explain=working, points=2, check=by_search)
    given = {"model": model, "positive": positive + 1, "level": level}
    work = {"own": own, "rival": rival, "lead": lead, "rest": rest, "negative": 2 - positive}
    return qg.Draft([weight, place], given=given, work=work, stem=TEXT.sigmoid.stem)


def by_the_log_odds(shown: qg.Shown) -> qg.Computed:
    """By how much they rise from x = 0 to x = 1."""
    at_zero, at_one = (logit(positive_probability(shown, x)) for x in (0, 1))
    return qg.Computed(at_one - at_zero)


def by_search(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(brentq(lambda x: positive_probability(shown, x) - shown["level"], -20, 20))


def positive_probability(shown: qg.Shown, x: float) -> float:
    return float(softmax(shown["model"] @ [x, 1])[shown["positive"] - 1])


def overflow(draw: qg.Draw) -> qg.Draft:
    """Two logits are close together, and the true class's lies far below them."""
    top, asked, true = draw.shuffled(range(3))
    gap = draw.pick(range(3, 24)) / 10
    shifted = np.zeros(3)
    shifted[asked] = -gap
    shifted[true] = -draw.pick(range(OUT_OF_RANGE, 1000))
    z = (shifted + draw.pick([*range(1800, 3000), *range(-2000, -OUT_OF_RANGE)])).round(1)
    # Half of the papers ask for the winner, so that the size of the answer is not known beforehand.
    asked = draw.key([asked, top])

    text = TEXT.probability
    scaled = z / np.abs(z).max()
    slips = {text.divided: softmax(scaled)[asked]}
    slips |= {text.winner: 1} if asked == top else {text.winner: 0, text.unnormalised: np.exp(-gap)}
    working = qg.sentences(text.working, _logits.share(shifted, shifted[asked]))
    probability = qg.numeric(text.ask, softmax(z)[asked], slips=slips, explain=working, check=with_wide_exponents)

    text = TEXT.loss
    value = -log_softmax(z)[true]
    slips = {text.maximum: -shifted[true], text.unshifted: value - z.max(), text.sign: -value}
    loss = qg.numeric(text.ask, value, slips=slips, explain=text.working, points=2, check=loss_with_wide_exponents)
    given = {"z": z, "asked": asked + 1, "true_class": true + 1}
    return qg.Draft([probability, loss], given=given, work={"shifted": shifted}, stem=TEXT.overflow.stem)


def unshifted_probability(shown: qg.Shown, number: int) -> Decimal:
    """Decimal numbers have room for these exponentials, so they need no shift."""
    exponentials = [Decimal(each).exp() for each in shown["z"]]
    return exponentials[number - 1] / sum(exponentials)


def with_wide_exponents(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(float(unshifted_probability(shown, shown["asked"])))


def loss_with_wide_exponents(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(-float(unshifted_probability(shown, shown["true_class"]).ln()))


FORMS = {
    "logits": _equivalent.logits,
    "weights": _equivalent.weights,
    "sigmoid": sigmoid,
    "overflow": overflow,
    "temperature": _temperature.draft,
}


@qg.question_type("softmax.shift", TEXT, style="calculation", minutes=4)
def shift(draw: qg.Draw, *, ask: Literal["logits", "weights", "sigmoid", "overflow", "temperature"]) -> qg.Draft:
    return FORMS[ask](draw)

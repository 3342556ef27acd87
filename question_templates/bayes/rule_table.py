from collections import Counter
from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, answers

from . import _discrete, _hypotheses, _screening

TEXT = qg.Messages(
    title="Bayes’ rule with discrete probabilities",
    stem=r"""A feature $x$ takes the values 1, 2 and 3. The table gives the prior of each class $y$, and the distribution
        of $x$ within that class. {{ rows | table }}""",
    hint="Multiply each prior by its likelihood. Posteriors, decisions and errors all follow from these joint probabilities.",
    posterior={
        "ask": r"Find $P(y = {{ label }} \mid x = {{ value }})$.",
        "working": r"""Multiply each class's prior by its probability of $x = {{ value }}$. The sum of these products is
            $P(x = {{ value }}) = {{ priors | products(column) }}$. The posterior is the share of class {{ label }} in it:""",
        "reversed": r"Reverses the condition, and gives $P(x = {{ value }} \mid y = {{ label }})$.",
    },
    error={
        "ask": "Find the Bayes error rate.",
        "working": r"""The Bayes classifier predicts the class with the largest joint probability $P(x, y)$ at each $x$:
            {{ joint | table }} Its accuracy is the sum of the column maxima, so its error rate is
            $1 - ({{ hits | terms }}) = {{ answer }}$.""",
        "accuracy": "Gives the accuracy: ${{ hits | terms }} = {{ answer }}$.",
        "likelihood": "Predicts the class with the largest likelihood, whatever its prior.",
        "majority": "Ignores $x$, and always predicts the most frequent class.",
    },
    loss={
        "stem": """It costs ${{ costs[1] }}$ to predict class 1 when the truth is class 2. It costs ${{ costs[0] }}$ to predict
            class 2 when the truth is class 1. A correct prediction costs nothing.""",
        "rule": "For which values of $x$ does the rule of least expected cost predict **class 1**?",
        "value": "$x = {{ value }}$",
        "method": """A prediction costs something only if the other class is true. So at each $x$, multiply the other class's
            prior and likelihood by the cost of that mistake, and choose the cheaper prediction.""",
        "compare": r"""Predicting class 1 adds ${{ second | join(" \\cdot ") }} = {{ risks[1] }}$ to the expected cost, and
            predicting class 2 adds ${{ first | join(" \\cdot ") }} = {{ risks[0] }}$.""",
        "ask": "Find the expected cost of that rule, which is the Bayes risk.",
        "working": """The products already include how often each $x$ occurs, so add the smaller one of each pair:
            ${{ least | terms }} = {{ answer }}$.""",
        "most_probable": "Uses the rule that predicts the more probable class, which ignores the costs.",
        "error_rate": "Gives the error rate of the rule, without the costs.",
        "no_prior": "Leaves out the priors, both in choosing the rule and in adding up its cost.",
    },
)
VALUES = (1, 2, 3)
OPTIONS = [TEXT.loss.value(value=value) for value in VALUES]
POPULATION = 1000
TRIES = 40


def tabled(priors: Floats, likelihoods: Floats) -> list[list[object]]:
    header: list[object] = ["$y$", "$P(y)$", *(rf"$P(x = {value} \mid y)$" for value in VALUES)]
    return [header, *([index + 1, priors[index], *row] for index, row in enumerate(likelihoods))]


def sample(draw: qg.Draw, classes: int) -> tuple[Floats, Floats]:
    likelihoods = np.array([_discrete.distribution(draw.rng, len(VALUES)) for _ in range(classes)])
    return _discrete.distribution(draw.rng, classes), likelihoods


def posterior_and_error(draw: qg.Draw) -> qg.Draft:
    priors, likelihoods = sample(draw, 3)
    qg.require(len(np.unique(likelihoods, axis=0)) == 3, "two classes have the same distribution")
    joint = priors[:, None] * likelihoods
    label = draw.key(range(3))
    value = draw.key(range(3))
    column = likelihoods[:, value]
    posterior = _discrete.share_part(
        TEXT.posterior.ask,
        joint[:, value],
        label,
        TEXT.posterior.working(priors=priors, column=column),
        {_discrete.TEXT.no_prior: column},
        {TEXT.posterior.reversed: column[label], _discrete.TEXT.undivided: joint[label, value]},
        check=posterior_by_counting,
    )
    runners_up, winners = np.sort(likelihoods, axis=0)[-2:]
    qg.require((runners_up < winners).all(), "two classes tie for the largest likelihood")
    hits = joint.max(axis=0)
    slips = {
        TEXT.error.accuracy(hits=hits): hits.sum(),
        TEXT.error.likelihood: 1 - joint[likelihoods.argmax(axis=0), range(3)].sum(),
        TEXT.error.majority: 1 - priors.max(),
    }
    table = [["$y$", *(f"$P(x = {each}, y)$" for each in VALUES)], *([k + 1, *row] for k, row in enumerate(joint))]
    working = TEXT.error.working(joint=table, hits=hits)
    # The key is exact in two decimals, and the slips lie close to it.
    error = qg.numeric(
        TEXT.error.ask, 1 - hits.sum(), tolerance=0.004, slips=slips, explain=working, points=2, check=error_by_trying
    )
    given = {"rows": tabled(priors, likelihoods), "label": label + 1, "value": value + 1}
    return qg.Draft([posterior, error], given=given)


def least_cost(draw: qg.Draw) -> qg.Draft:
    wanted = np.array(draw.shuffled(range(3))) < draw.per_entry([1, 2])
    for _ in range(TRIES):
        priors, likelihoods = sample(draw, 2)
        costs = draw.rng.choice([1, 2, 3, 4, 5, 8], 2, replace=False)
        joint = priors[:, None] * likelihoods
        # Row k is what is lost by overlooking class k.
        risks = (costs[:, None] * joint).round(4)
        shortcuts = (joint, likelihoods, costs[:, None] * likelihoods)
        is_telling = all(((scores[0] > scores[1]) != wanted).any() for scores in shortcuts)
        has_tie = np.isclose(*joint).any()
        decides_as_wanted = np.where(wanted, risks[0] > risks[1], risks[0] < risks[1]).all()
        if is_telling and not has_tie and decides_as_wanted:
            break
    else:
        qg.require(False, "the costs and the priors do not both matter")
    options = {}
    for index, option in enumerate(OPTIONS):
        first, second = ([priors[k], likelihoods[k, index], costs[k]] for k in range(2))
        options[option] = TEXT.loss.compare(first=first, second=second, risks=risks[:, index])
    key = [OPTIONS[index] for index in np.flatnonzero(wanted)]
    rule = qg.multiple(
        TEXT.loss.rule, options, key, shuffle=False, explain=TEXT.loss.method, points=2, check=rule_by_trying
    )
    least = risks.min(axis=0)
    answers.require_fraction(least.sum())
    slips = {
        TEXT.loss.most_probable: risks[joint.argmin(axis=0), range(3)].sum(),
        TEXT.loss.error_rate: joint[risks.argmin(axis=0), range(3)].sum(),
        TEXT.loss.no_prior: (costs[:, None] * likelihoods).min(axis=0).sum(),
    }
    risk = qg.numeric(
        TEXT.loss.ask, least.sum(), slips=slips, explain=TEXT.loss.working(least=least), check=risk_by_trying
    )
    given = {"rows": tabled(priors, likelihoods), "costs": costs}
    return qg.Draft([rule, risk], given=given, stem=qg.paragraphs(TEXT.stem, TEXT.loss.stem))


def population(shown: qg.Shown) -> Counter[tuple[int, int]]:
    """Head counts by class and by value of x."""
    _, *rows = shown["rows"]
    return Counter({(y, x): round(POPULATION * prior * row[x - 1]) for y, prior, *row in rows for x in VALUES})


def posterior_by_counting(shown: qg.Shown) -> qg.Computed:
    labels = [y for y, x in population(shown).elements() if x == shown["value"]]
    return qg.Computed(labels.count(shown["label"]) / len(labels))


def best_rule(shown: qg.Shown, costs: list[int]) -> tuple[float, tuple[int, ...]]:
    """Of all maps from x to a class. `costs` has the price of overlooking each class."""
    counts = population(shown)
    return min(
        (sum(count * costs[y - 1] for (y, x), count in counts.items() if rule[x - 1] != y) / POPULATION, rule)
        for rule in product(range(1, len(costs) + 1), repeat=len(VALUES))
    )


def error_by_trying(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(best_rule(shown, [1, 1, 1])[0])


def rule_by_trying(shown: qg.Shown) -> qg.Computed:
    _, rule = best_rule(shown, shown["costs"])
    return qg.Computed([option for option, label in zip(OPTIONS, rule, strict=True) if label == 1])


def risk_by_trying(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(best_rule(shown, shown["costs"])[0])


FORMS = {"error": posterior_and_error, "cost": least_cost, "test": _screening.draft, "hypotheses": _hypotheses.draft}


@qg.question_type(
    "bayes.rule-table", TEXT, style="calculation", minutes=6, text_only=True, deep=["error", "cost", "hypotheses"]
)
def rule_table(draw: qg.Draw, *, ask: Literal["error", "cost", "test", "hypotheses"]) -> qg.Draft:
    return FORMS[ask](draw)

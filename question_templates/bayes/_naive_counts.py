"""Naive Bayes fitted to a small table: categorical features, or words by presence or by count."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

import numpy as np
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

import quizgen as qg
from quizgen.kit import Floats, Ints

TEXT = qg.Messages(
    "naive_counts",
    stem={
        "table": r"""A naive Bayes classifier is trained on these examples, one to a column. The feature $x_1$ takes the
            values 0, 1 and 2, and the others are binary. {{ rows | table }}""",
        "presence": """A Bernoulli naive Bayes classifier is trained on these messages, one to a column. The class $y = 1$ is
            spam, and the vocabulary is $t_1$, $t_2$ and $t_3$. A 1 means that the message contains the word. {{ rows | table }}""",
        "counts": """A multinomial naive Bayes classifier is trained on these messages, one to a column. The class $y = 1$ is
            spam, and the vocabulary is $t_1$, $t_2$ and $t_3$. The table counts each word in each message. {{ rows | table }}""",
    },
    smoothing={
        "laplace": "The class-conditional probabilities use add-one (Laplace) smoothing, and the class priors are not smoothed.",
        "none": "All probabilities are maximum-likelihood estimates, without smoothing.",
    },
    ask={
        "table": r"Find $P(y = 1 \mid \mathbf{x})$ for $\mathbf{x} = {{ query | vec }}$.",
        "presence": "A new message consists of the words {{ words | listing }}. Find the probability that it is spam.",
        "counts": "A new message has three words: {{ words | listing }}. Find the probability that it is spam.",
    },
    method={
        "table": "For each class, multiply the prior by one factor per feature: the share of that class's examples with the new value.",
        "presence": """For each class, multiply the prior by one factor per word of the vocabulary: the share of that class's
            messages that contain it or, for the word that is absent, that lack it.""",
        "counts": """For each class, multiply the prior by one factor per word of the new message, repeats included: the
            share of that word among all the words in that class's messages.""",
    },
    smoothed={
        "table": "Smoothing adds 1 to each count, and so adds the feature's number of values to the denominator.",
        "presence": "Smoothing adds 1 to the counts of both presence and absence, and so adds 2 to the denominator.",
        "counts": "Smoothing adds 1 to the count of each word, and so adds the size of the vocabulary to the denominator.",
    },
    product=r"""For class {{ label }}, the product is $$P(y = {{ label }}, \mathbf{x}) = {% for top, bottom in factors %}\frac{ {{ top }} }{ {{ bottom }} }
        {{ "" if loop.last else "\\cdot" }} {% endfor %} = {{ score | dp(5) }}$$""",
    result="Then normalise: ${{ scores[1] | dp(5) }} / ({{ scores | terms(5) }}) = {{ answer }}$.",
    slip={
        "no_prior": "Leaves out the class priors.",
        "undivided": "Gives the product for class 1, and does not normalise it.",
        "unsmoothed": "Does not smooth.",
        "denominator": "Adds 1 to the counts, but leaves the denominators as they were.",
        "absent": "Skips the absent word, although its absence is evidence too.",
        "once": "Counts the repeated word only once.",
        "other": "Gives the posterior of class 0.",
    },
)
FEATURES = 3
WORDS = ["$t_1$", "$t_2$", "$t_3$"]
# Admits products that were rounded to three decimals.
TOLERANCE = 0.015
LEAST_EVIDENCE = 0.04
TRIES = 30


class Data(NamedTuple):
    form: str
    x: Ints
    y: Ints
    query: Ints

    def factors(self, label: int, alpha: int, widened: bool = True) -> list[tuple[int, int]]:
        """Numerators and denominators: of the prior, and then of each piece of evidence."""
        own = self.x[self.y == label]
        if self.form == "counts":
            said = np.repeat(range(FEATURES), self.query)
            shares = [(own[:, word].sum(), own.sum(), FEATURES) for word in said]
        else:
            levels = [3 if self.form == "table" else 2, 2, 2]
            shares = [
                (hits, len(own), size) for hits, size in zip((own == self.query).sum(axis=0), levels, strict=True)
            ]
        smoothed = [(int(top + alpha), int(bottom + alpha * size * widened)) for top, bottom, size in shares]
        return [(len(own), len(self.y)), *smoothed]

    def scores(self, alpha: int, widened: bool = True, without: int | None = None) -> Floats:
        shares = np.array([[top / bottom for top, bottom in self.factors(k, alpha, widened)] for k in (0, 1)])
        return np.asarray(np.delete(shares, [] if without is None else without, axis=1).prod(axis=1))


def sample(draw: qg.Draw, form: str, count: int) -> Data:
    # The classes differ in size, so that the priors matter.
    smaller = 2 if form == "counts" else draw.pick([3, (count - 1) // 2])
    y = draw.rng.permutation(np.arange(count) < draw.pick([smaller, count - smaller])).astype(np.int64)
    levels = {"table": [3, 2, 2], "presence": [2, 2, 2], "counts": [4, 4, 4]}[form]
    x = draw.rng.integers(levels, size=(count, FEATURES))
    queries = {"table": draw.rng.integers(levels), "presence": draw.rng.permutation([1, 1, 0])}
    if form != "table":
        # A message has at least one word.
        x[x.sum(axis=1) == 0, draw.rng.integers(FEATURES)] = 1
    return Data(form, x, y, queries.get(form, draw.rng.permutation([2, 1, 0])))


def mistakes(data: Data, alpha: int) -> dict[str, float]:
    scores = data.scores(alpha)
    wrong = {"no_prior": data.scores(alpha, without=0), "other": scores[::-1]}
    if alpha:
        wrong |= {"unsmoothed": data.scores(0), "denominator": data.scores(alpha, widened=False)}
    if data.form == "presence":
        wrong["absent"] = data.scores(alpha, without=1 + int(data.query.argmin()))
    if data.form == "counts":
        wrong["once"] = data._replace(query=np.minimum(data.query, 1)).scores(alpha)
    shares = {name: values[1] / values.sum() for name, values in wrong.items() if values.sum()}
    return shares | {"undivided": scores[1]}


def is_telling(data: Data, alpha: int) -> bool:
    scores = data.scores(alpha)
    if scores.sum() < LEAST_EVIDENCE or scores.min() < 0.08 * scores.sum():
        return False
    return all(abs(slip - scores[1] / scores.sum()) > 2.5 * TOLERANCE for slip in mistakes(data, alpha).values())


def fitted_posterior(data: Data, alpha: int) -> float:
    # scikit-learn takes logarithms of the counts, so a trace of smoothing stands in for none.
    settings: dict[str, Any] = {"alpha": alpha or 1e-10, "fit_prior": True}
    model = {
        "table": CategoricalNB(min_categories=[3, 2, 2], **settings),
        "presence": BernoulliNB(**settings),
        "counts": MultinomialNB(**settings),
    }[data.form]
    return round(float(model.fit(data.x, data.y).predict_proba([data.query])[0, 1]), 8)


def posterior_part(draw: qg.Draw, form: str, smoothing: str) -> tuple[qg.Ask, list[list[object]]]:
    """With the table of training data."""
    alpha = int(smoothing == "laplace")
    count = draw.per_entry([5, 6] if form == "counts" else [8, 9, 10])
    for _ in range(TRIES):
        data = sample(draw, form, count)
        if is_telling(data, alpha):
            break
    else:
        qg.require(False, "no table tells the posterior from the slips")
    scores = data.scores(alpha)
    products = [TEXT.product(label=k, factors=data.factors(k, alpha), score=scores[k]) for k in (0, 1)]
    working = qg.sentences(
        TEXT.method[form], TEXT.smoothed[form] if alpha else "", *products, TEXT.result(scores=scores)
    )
    if form == "table":
        names: Sequence[str] = ["$x_1$", "$x_2$", "$x_3$"]
        prompt = TEXT.ask.table(query=data.query)
    else:
        names = WORDS
        said = draw.rng.permutation(np.repeat(range(FEATURES), data.query))
        prompt = TEXT.ask[form](words=[WORDS[word] for word in said])
    slips = {TEXT.slip[name]: value for name, value in mistakes(data, alpha).items()}
    part = qg.numeric(
        prompt,
        fitted_posterior(data, alpha),
        tolerance=TOLERANCE,
        slips=slips,
        explain=working,
        points=3,
        check=by_fractions,
    )
    return part, [["$y$", *data.y], *([name, *values] for name, values in zip(names, data.x.T, strict=True))]


def counted_posterior(tallies: Sequence[Sequence[Sequence[Any]]], query: Sequence[Any], priors: Sequence[int]) -> float:
    """`tallies` lists, for each class and each piece of the query, the values seen, made-up ones included."""
    weights = [
        prior * prod(Fraction(list(seen).count(value), len(seen)) for seen, value in zip(lists, query, strict=True))
        for prior, lists in zip(priors, tallies, strict=True)
    ]
    return float(weights[1] / sum(weights))


def by_fractions(shown: qg.Shown) -> qg.Computed:
    """Smooths by writing down one made-up observation of every value."""
    (_, *labels), *rows = shown["rows"]
    form = shown["ask"]
    extra = int(shown["smoothing"] == "laplace")
    tallies = []
    for wanted in (0, 1):
        own = {
            name: [cell for cell, label in zip(cells, labels, strict=True) if label == wanted] for name, *cells in rows
        }
        if form == "counts":
            text = [word for word, counts in own.items() for _ in range(sum(counts) + extra)]
            tallies.append([text] * len(shown["words"]))
        else:
            tallies.append([seen + extra * ([0, 1, 2] if name == "$x_1$" else [0, 1]) for name, seen in own.items()])
    query = shown["query" if form == "table" else "words"]
    if form == "presence":
        query = [int(word in query) for word in WORDS]
    return qg.Computed(counted_posterior(tallies, query, [labels.count(0), labels.count(1)]))

from fractions import Fraction
from math import exp
from typing import Literal

import numpy as np
from scipy.stats import binom, hypergeom

import quizgen as qg
from quizgen.kit import answers, rounding

from . import _facts, _out_of_bag

TEXT = qg.Messages(
    title="Bagging and random forests",
    stem=r"""A standard random forest with {{ trees }} trees is trained on $\samples = {{ size }}$ points with
        $\dimensions = {{ features }}$ features. Its bootstrap samples have the usual size, and its random
        subsets of the features have size {{ offered }}.""",
    hint="What does each tree get to see, and what do the trees have in common?",
    unseen={
        "ask": r"""For how many of the trees is a given point out of bag, on average? Use the exact probability for this
            $\samples$.""",
        "working": r"""A bootstrap sample consists of $\samples$ independent draws with replacement. Each misses the point with
            probability $1 - 1/\samples$, so all of them do with probability
            $(1 - 1/{{ size }})^{ {{ size }} } = {{ chance | dp(4) }}$. That makes
            ${{ trees }} \cdot {{ chance | dp(4) }} = {{ answer }}$ trees.""",
        "in_bag": "Counts the trees whose sample contains the point.",
        "limit": r"Uses $1/e$, which is the limit for a large $\samples$.",
        "one_draw": "Uses the chance that a single draw misses the point.",
        "no_replacement": "Draws without replacement, which leaves no point out.",
    },
    feature={
        "ask": """A path in one tree has {{ splits }} splits. What is the probability that a given feature is a candidate in
            at least one of them?""",
        "working": """A forest draws a new subset of distinct features at every split. One subset lacks the feature with
            probability $1 - {{ offered }}/{{ features }}$, so the answer is
            $1 - (1 - {{ offered }}/{{ features }})^{{ splits }} = {{ answer }}$.""",
        "per_tree": "Draws one subset for the whole tree: ${{ offered }}/{{ features }} = {{ answer }}$.",
        "never": "Gives the probability that it is a candidate in none of them.",
        "added": r"Adds the probabilities: ${{ splits }} \cdot {{ offered }}/{{ features }} = {{ answer }}$.",
    },
    variance={
        "stem": r"""A random forest for regression averages {{ trees }} trees. Over random training sets, each tree's prediction
            at a certain point has the variance {{ variance }}, and any two of these predictions have the correlation
            {{ correlation }}.""",
        "ask": "Compute the variance of the forest's prediction at that point.",
        "working": r"""Take $T$ trees with the variance $\sigma^2$ and the correlation $\rho$. The variance of their mean adds
            $T$ variances and $T(T - 1)$ covariances $\rho\sigma^2$, and divides by $T^2$. So more trees shrink only the
            part that they do not share:
            $$\rho\sigma^2 + \frac{1 - \rho}{T}\sigma^2 = {{ correlation }} \cdot {{ variance }}
            + \frac{1 - {{ correlation }} }{ {{ trees }} } \cdot {{ variance }} = {{ answer }}.$$""",
        "independent": "Treats the trees as independent: ${{ variance }} / {{ trees }} = {{ answer }}$.",
        "limit": r"Gives the limit for very many trees: ${{ correlation }} \cdot {{ variance }} = {{ answer }}$.",
        "swapped": r"Exchanges $\rho$ and $1 - \rho$.",
        "pairs_once": "Counts the covariance of each pair once, and not twice.",
    },
)


def unseen_part(trees: int, size: int) -> qg.Ask:
    chance = binom.pmf(0, size, 1 / size)
    answers.require_fraction(trees * chance, 1)
    as_printed = rounding.half_up(trees * round(chance, 4), 1)
    qg.require(as_printed == rounding.half_up(trees * chance, 1), "the printed probability gives another last digit")
    slips = {
        TEXT.unseen.in_bag: trees * (1 - chance),
        TEXT.unseen.limit: trees * exp(-1),
        TEXT.unseen.one_draw: trees * (1 - 1 / size),
        TEXT.unseen.no_replacement: 0,
    }
    working = TEXT.unseen.working(chance=chance)
    # Admits a probability that was rounded to three decimals.
    tolerance = max(0.1, round(trees * 0.0005 + 0.05, 1))
    return qg.numeric(
        TEXT.unseen.ask,
        trees * chance,
        decimals=1,
        tolerance=tolerance,
        slips=slips,
        explain=working,
        check=by_occupancy,
    )


def by_occupancy(shown: qg.Shown) -> qg.Computed:
    """From the expected number of distinct points in a sample, which grows draw by draw."""
    size = shown["size"]
    distinct = Fraction(0)
    for _ in range(size):
        distinct += 1 - distinct / size
    return qg.Computed(float(shown["trees"] * (1 - distinct / size)))


def feature_part(features: int, offered: int, splits: int) -> qg.Ask:
    once = hypergeom.pmf(1, features, 1, offered)
    never = binom.pmf(0, splits, once)
    slips = {
        TEXT.feature.per_tree: once,
        TEXT.feature.never: never,
    }
    if splits * once < 1:
        slips[TEXT.feature.added] = splits * once
    return qg.numeric(TEXT.feature.ask, 1 - never, slips=slips, explain=TEXT.feature.working, check=by_first_success)


def by_first_success(shown: qg.Shown) -> qg.Computed:
    share = Fraction(shown["offered"], shown["features"])
    return qg.Computed(float(sum(share * (1 - share) ** earlier for earlier in range(shown["splits"]))))


def chances(draw: qg.Draw) -> qg.Draft:
    trees = draw.pick(range(50, 401, 10))
    # Enough points for the longest path, and so few that 1/e is not exact.
    size = draw.pick(range(10, 21))
    features = draw.pick(range(8, 31))
    offered = draw.pick(range(2, 2 + features // 4))
    splits = draw.pick([2, 3, 4])
    given = {"trees": trees, "size": size, "features": features, "offered": offered, "splits": splits}
    return qg.Draft([unseen_part(trees, size), feature_part(features, offered, splits)], given=given)


def averaging(draw: qg.Draw) -> qg.Draft:
    facts = _facts.part(draw, "bagging")
    trees = draw.pick([4, 5, 6, 8, 10, 12])
    variance = draw.pick(range(3, 25))
    correlation = draw.pick([0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.7])
    value = variance * (correlation + (1 - correlation) / trees)
    qg.require(round(value, 2) % 1, "a whole answer is easier than other papers have")
    slips = {
        TEXT.variance.independent: variance / trees,
        TEXT.variance.limit: correlation * variance,
        TEXT.variance.swapped: variance * (1 - correlation + correlation / trees),
        TEXT.variance.pairs_once: variance * (1 + correlation * (trees - 1) / 2) / trees,
    }
    part = qg.numeric(
        TEXT.variance.ask, value, slips=slips, explain=TEXT.variance.working, points=2, check=by_covariances
    )
    given = {"trees": trees, "variance": variance, "correlation": correlation}
    return qg.Draft([part, facts], given=given, stem=TEXT.variance.stem)


def by_covariances(shown: qg.Shown) -> qg.Computed:
    correlations = np.where(np.eye(shown["trees"]), 1, shown["correlation"])
    return qg.Computed(shown["variance"] * correlations.mean())


@qg.question_type("ensemble.bootstrap", TEXT, style="calculation", difficulty="medium", minutes=4, text_only=True)
def bootstrap(draw: qg.Draw, *, ask: Literal["vote", "regression", "chance", "variance"]) -> qg.Draft:
    forms = {
        "vote": _out_of_bag.vote,
        "regression": _out_of_bag.squared_error,
        "chance": chances,
        "variance": averaging,
    }
    return forms[ask](draw)

from itertools import product
from math import prod
from typing import Literal

import numpy as np
from scipy.stats import norm

import quizgen as qg

from . import _discrete, _naive_counts, _naive_parameters

TEXT = qg.Messages(
    title="Naive Bayes",
    hint="Given the class, the features count as independent. Multiply the prior by one factor for each, and normalise.",
    stem=r"""A naive Bayes classifier for two classes has three binary features and these parameters. {{ rows | table }}""",
    missing={
        "ask": r"""An example has $x_{{ seen[0] }} = {{ values[0] }}$ and $x_{{ seen[1] }} = {{ values[1] }}$, and its remaining
            feature is missing at random. Find the posterior probability of $y = 1$.""",
        "working": r"""Summing over the values of the missing feature turns its factor into 1, so it drops out. A feature that
            is 0 contributes one minus its entry. The products are ${{ factors[0] | join(" \\cdot ") }} = {{ scores[0] }}$
            for class 0 and ${{ factors[1] | join(" \\cdot ") }} = {{ scores[1] }}$ for class 1. The posterior is""",
        "zero": "Treats the missing feature as 0:",
        "skipped": "Skips the feature that is 0, although it is evidence too:",
    },
    copied={
        "mistake": {
            "twice": "By mistake, the column $x_{{ seen[0] }}$ is stored twice.",
            "thrice": "By mistake, the column $x_{{ seen[0] }}$ is stored three times.",
        },
        "ask": "The classifier is trained again in the same way. What posterior of $y = 1$ does it now give for the same example?",
        "working": r"""The copies get the same parameters, and naive Bayes takes them for independent evidence. So each extra
            copy multiplies the odds of class 1 by that feature's ratio once more. The odds become
            $({{ scores[1] }} / {{ scores[0] }}){% for _ in range(copies - 1) %} \cdot ({{ own[1] }} / {{ own[0] }}){% endfor %}
            = {{ odds | dp(3) }}$, and the posterior is ${{ odds | dp(3) }} / (1 + {{ odds | dp(3) }}) = {{ answer }}$.""",
        "harmless": "Assumes that copies change nothing. They add no information, but naive Bayes counts them anyway.",
        "everything": "Repeats all the evidence, not just that of the copied feature.",
        "odds": "Gives the odds instead of the probability.",
    },
    gaussian={
        "stem": r"""A Gaussian naive Bayes classifier for two classes has two features. The table gives the priors, and
            the mean and variance of each feature in each class. {{ rows | table }}""",
        "ask": r"Find $P(y = 1 \mid \mathbf{x})$ for $\mathbf{x} = {{ query | vec }}$.",
        "method": r"""For each class, multiply the prior by one Gaussian density per feature. The factors $\sqrt{2\pi}$ are
            the same for both classes, so leave them out.""",
        "product": r"""For class {{ label }}, that gives $$\frac{ {{ prior }} }{\sqrt{ {{ variances[0] }} \cdot {{ variances[1] }} } }
            \exp\left(-\frac{ {{ gaps[0] | paren }}^2 }{2 \cdot {{ variances[0] }} }
            - \frac{ {{ gaps[1] | paren }}^2 }{2 \cdot {{ variances[1] }} }\right) = {{ score | dp(4) }}$$""",
        "result": "The posterior of class 1 is ${{ scores[1] | dp(4) }} / ({{ scores | terms(4) }}) = {{ answer }}$.",
        "no_factor": "Drops the factors in front of the exponentials, which differ between the classes.",
        "added": "Adds the densities of the two features instead of multiplying them.",
    },
)
COPIES = {"twice": 2, "thrice": 3}
MODELS = {"table": "categorical", "presence": "bernoulli", "counts": "multinomial", "gaussian": "gaussian"}


def missing_and_copied(draw: qg.Draw) -> qg.Draft:
    priors = _discrete.distribution(draw.rng, 2)
    chances = draw.rng.integers(1, 10, (2, 3)) / 10
    *seen, hidden = draw.rng.permutation(3)
    values = draw.rng.permutation(2)
    mistake = draw.per_entry(COPIES)
    copies = COPIES[mistake]
    evidence = np.where(values, chances[:, seen], 1 - chances[:, seen]).round(1)
    factors = np.column_stack([priors, evidence])
    scores = factors.prod(axis=1)
    mistaken = {
        _discrete.TEXT.no_prior: scores / priors,
        TEXT.missing.zero: scores * (1 - chances[:, hidden]),
        TEXT.missing.skipped: priors * evidence[:, values.argmax()],
    }
    lead = TEXT.missing.working(factors=factors)
    missing = _discrete.share_part(
        TEXT.missing.ask, scores, 1, lead, mistaken, {}, name="posterior", points=2, check=by_full_table
    )

    ratio = (evidence[1, 0] / evidence[0, 0]) ** (copies - 1)
    odds = scores[1] / scores[0] * ratio
    qg.require(0.05 < odds < 20, "the posterior is nearly 0 or 1")
    everything = priors * evidence.prod(axis=1) ** copies
    slips = {
        TEXT.copied.harmless: scores[1] / scores.sum(),
        TEXT.copied.everything: everything[1] / everything.sum(),
        TEXT.copied.odds: odds,
    }
    working = TEXT.copied.working(copies=copies, own=evidence[:, 0], odds=odds)
    prompt = qg.sentences(TEXT.copied.mistake[mistake], TEXT.copied.ask)
    copied = qg.numeric(
        prompt,
        odds / (1 + odds),
        follows=_discrete.UPDATED,
        slips=slips,
        explain=working,
        points=2,
        check=by_full_table,
    )
    header = ["$y$", "$P(y)$", *(rf"$P(x_{number} = 1 \mid y)$" for number in (1, 2, 3))]
    rows = [header, *([label, priors[label], *chances[label]] for label in (0, 1))]
    given = {"rows": rows, "seen": np.add(seen, 1), "values": values}
    return qg.Draft([missing, copied], given=given, work={"scores": scores, "ratio": ratio})


def by_full_table(shown: qg.Shown) -> qg.Computed:
    """Write out the model's joint distribution, with any copies as further features, and add the rows that fit."""
    columns = [1, 2, 3]
    if shown.part.prompt != TEXT.missing.ask:
        columns += [shown["seen"][0]] * (COPIES[shown.part.prompt.pieces[0].name] - 1)
    known = dict(zip(shown["seen"], shown["values"], strict=True))
    totals = [0.0, 0.0]
    for (label, prior, *chances), row in product(shown["rows"][1:], product((0, 1), repeat=len(columns))):
        cells = list(zip(columns, row, strict=True))
        if all(known.get(column, value) == value for column, value in cells):
            factors = [chances[column - 1] if value else 1 - chances[column - 1] for column, value in cells]
            totals[label] += prior * prod(factors)
    return qg.Computed(totals[1] / sum(totals))


def gaussian_features(draw: qg.Draw) -> qg.Draft:
    priors = _discrete.distribution(draw.rng, 2)
    query = draw.rng.integers(2, 7, 2)
    gaps = draw.rng.integers(-2, 3, (2, 2))
    variances = draw.rng.choice([1, 2, 4, 9], (2, 2))
    qg.require(np.count_nonzero(gaps) >= 3, "the example lies on the means")
    densities = norm.pdf(gaps, scale=np.sqrt(variances))
    scores = 2 * np.pi * priors * densities.prod(axis=1)
    qg.require(scores.sum() > 0.06 and scores.min() > 0.08 * scores.sum(), "a product is tiny")
    alone = priors[:, None] * densities
    misses = np.abs(alone[1] / alone.sum(axis=0) - scores[1] / scores.sum())
    qg.require(misses.min() > 0.03, "one feature alone gives the key")
    text = TEXT.gaussian
    mistaken = {
        _naive_counts.TEXT.slip.no_prior: scores / priors,
        text.no_factor: scores * np.sqrt(variances.prod(axis=1)),
        text.added: priors * densities.sum(axis=1),
    }
    slips = {why: values[1] / values.sum() for why, values in mistaken.items()}
    products = [
        text.product(label=k, prior=priors[k], variances=variances[k], gaps=gaps[k], score=scores[k]) for k in (0, 1)
    ]
    working = qg.sentences(text.method, *products, text.result(scores=scores))
    posterior = qg.numeric(
        text.ask, scores[1] / scores.sum(), slips=slips, explain=working, points=3, check=by_log_odds
    )
    means = query - gaps
    rows: list[list[object]] = [["$y$", "$P(y)$", r"$\mu_1$", r"$\sigma_1^2$", r"$\mu_2$", r"$\sigma_2^2$"]]
    rows += [[k, priors[k], means[k, 0], variances[k, 0], means[k, 1], variances[k, 1]] for k in (0, 1)]
    return qg.Draft(
        [posterior, _naive_parameters.part(draw, "gaussian")], given={"rows": rows, "query": query}, stem=text.stem
    )


def by_log_odds(shown: qg.Shown) -> qg.Computed:
    logs = []
    for _, prior, *moments in shown["rows"][1:]:
        gap = np.subtract(shown["query"], moments[::2])
        covariance = np.diag(moments[1::2])
        logs.append(np.log(prior) - (np.linalg.slogdet(covariance)[1] + gap @ np.linalg.solve(covariance, gap)) / 2)
    return qg.Computed(1 / (1 + np.exp(logs[0] - logs[1])))


@qg.question_type("bayes.naive", TEXT, style="calculation", minutes=7, text_only=True)
def naive(
    draw: qg.Draw,
    *,
    ask: Literal["table", "presence", "counts", "gaussian", "copies"],
    smoothing: Literal["laplace", "none"] = "laplace",
) -> qg.Draft:
    if ask == "copies":
        return missing_and_copied(draw)
    if ask == "gaussian":
        return gaussian_features(draw)
    posterior, rows = _naive_counts.posterior_part(draw, ask, smoothing)
    stem = qg.paragraphs(_naive_counts.TEXT.stem[ask], _naive_counts.TEXT.smoothing[smoothing])
    return qg.Draft([posterior, _naive_parameters.part(draw, MODELS[ask])], given={"rows": rows}, stem=stem)

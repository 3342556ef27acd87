"""Calculations with a covariance matrix: from a sample, of a combination, and of a conditional mean."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction
from quizgen.kit.conventions import Divisor

TEXT = qg.Messages(
    "covariance_sums",
    combination={
        "ask": r"""For the Gaussian with the covariance matrix $\boldsymbol{\Sigma}_{{ number }}$, find the variance of
            ${{ factors | linear(["x_1", "x_2"]) }}$.""",
        "working": r"""The variance of $\mathbf{a}^\top \mathbf{x}$ is $\mathbf{a}^\top \boldsymbol{\Sigma}\, \mathbf{a}$. Each
            variance gets its factor squared, and the covariance counts twice:
            $${{ a | paren }}^2 \cdot {{ first }} + {{ c | paren }}^2 \cdot {{ second }}
            + 2 \cdot {{ a | paren }} \cdot {{ c | paren }} \cdot {{ shared | paren }} = {{ answer }}.$$""",
        "independent": "Leaves out the covariance, as if the variables were independent.",
        "once": "Counts the covariance only once.",
        "sign": "Gives the covariance term the wrong sign.",
    },
    conditional={
        "ask": r"Find $\mathbb{E}[x_{{ wanted }} \mid x_{{ known }} = {{ value }}]$.",
        "working": r"""The remaining variable can be ignored, since the two that are named are Gaussian with their own entries of
            $\boldsymbol{\Sigma}$. With zero means, the
            conditional mean is the known value times the covariance, divided by the variance of the known variable:
            ${{ value }} \cdot {{ shared }} / {{ variance }} = {{ answer }}$.""",
        "other": "Divides by the variance of the wrong variable.",
        "correlation": "Takes the correlation for the slope, which holds only for equal variances.",
        "undivided": "Takes the covariance for the slope.",
    },
    sample={
        "stem": r"""The table lists $\samples = {{ count }}$ observations of two variables. Variances and covariances use the
            divisor ${{ denominator }}$. {{ rows | table }}""",
        "covariance": "Find the covariance of $x_1$ and $x_2$.",
        "working": r"""The means are ${{ means[0] }}$ and ${{ means[1] }}$. Subtract them, multiply each observation's two
            deviations, and add: $$\frac{ {% for deviation in first %}{{ " + " if not loop.first }}{{ deviation | paren }}
            \cdot {{ second[loop.index0] | paren }}{% endfor %} }{ {{ parts }} } = {{ answer }}.$$""",
        "uncentred": "Does not subtract the means.",
        "divisor": "Uses the other divisor: ${{ cross }} / {{ other }} = {{ answer }}$.",
        "absolute": "Drops the signs of the deviations.",
        "correlation": "Find their correlation coefficient.",
        "scaling": r"""Divide the covariance by both standard deviations. The divisor cancels, which leaves the sums of products
            and of squares of the deviations: ${{ cross }} / \sqrt{ {{ squares[0] }} \cdot {{ squares[1] }} } = {{ answer }}$.""",
        "variances": "Divides the covariance by the variances, not by the standard deviations.",
        "slope": "Divides by the variance of $x_1$ alone, which gives a regression slope.",
        "unscaled": "Gives the covariance, which depends on the units.",
    },
)
SAMPLES_TRIED = 15


def combination_part(draw: qg.Draw, covariance: Floats, number: int) -> qg.Ask:
    factors = np.array([draw.pick([1, 2, 3]), draw.pick([-3, -2, -1, 2, 3])])
    variance = round(factors @ covariance @ factors, 9)
    require_fraction(variance, 1)
    alone = factors**2 @ covariance.diagonal()
    text = TEXT.combination
    slips = {text.independent: alone, text.once: (alone + variance) / 2, text.sign: 2 * alone - variance}
    (first, shared), (_, second) = covariance
    working = text.working(a=factors[0], c=factors[1], first=first, second=second, shared=shared)
    prompt = text.ask(factors=factors, number=number)
    return qg.numeric(prompt, variance, decimals=1, slips=slips, explain=working, check=by_independent_sources)


def by_independent_sources(shown: qg.Shown) -> qg.Computed:
    """Write x as a mix of independent variables of variance one."""
    loadings = shown["factors"] @ np.linalg.cholesky(shown["matrices"][shown["number"] - 1])
    return qg.Computed(np.sum(loadings**2))


def conditional_part(draw: qg.Draw, covariance: Floats) -> qg.Ask:
    wanted, known = draw.rng.choice(len(covariance), 2, replace=False)
    value = draw.pick([-6, -4, -3, -2, 2, 3, 4, 6])
    shared = covariance[wanted, known]
    variance = covariance[known, known]
    other = covariance[wanted, wanted]
    mean = round(value * shared / variance, 9)
    require_fraction(mean)
    text = TEXT.conditional
    slips = {
        text.other: value * shared / other,
        text.correlation: value * shared / np.sqrt(variance * other),
        text.undivided: value * shared,
    }
    prompt = text.ask(wanted=wanted + 1, known=known + 1, value=value)
    working = text.working(value=value, shared=shared, variance=variance)
    return qg.numeric(prompt, mean, slips=slips, explain=working, check=by_precision)


def by_precision(shown: qg.Shown) -> qg.Computed:
    """Minimise the exponent of the joint density over the two unknown variables."""
    precision = np.linalg.inv(shown["covariance"])
    known = shown["known"] - 1
    free = [index for index in range(3) if index != known]
    peak = np.linalg.solve(precision[np.ix_(free, free)], -precision[free, known] * shown["value"])
    return qg.Computed(peak[free.index(shown["wanted"] - 1)])


def invented(draw: qg.Draw, count: int) -> Floats:
    """A row for each variable, with a whole mean."""
    deviations = draw.rng.integers(-3, 4, (2, count))
    deviations[:, -1] -= deviations.sum(axis=1)
    both_vary = deviations.any(axis=1).all()
    qg.require(np.abs(deviations).max() <= 5 and both_vary, "the deviations are too large or too small")
    return np.asarray(deviations + draw.rng.integers(3, 8, 2)[:, None], dtype=float)


def has_short_numbers(data: Floats) -> bool:
    values = np.append(data, data.mean(axis=1))
    return bool(np.allclose(values, values.round(1), rtol=0))


def measured(draw: qg.Draw, count: int) -> Floats:
    """A row for each variable, whose mean and deviations have at most one decimal."""
    assert draw.data
    samples = [draw.data.points(count, steps=10).T for _ in range(SAMPLES_TRIED)]
    short = list(filter(has_short_numbers, samples))
    qg.require(short, "no sample has short means")
    return short[0]


def from_a_sample(draw: qg.Draw, divisor: Divisor) -> qg.Draft:
    count = 5
    data = measured(draw, count) if draw.data else invented(draw, count)
    means = data.mean(axis=1).round(1)
    deviations = (data - means[:, None]).round(1)
    parts = int(divisor.formula(count))
    other = count - 1 if parts == count else count
    matrix = np.cov(data, ddof=count - parts).round(9)
    shared = matrix[0, 1]
    correlation = np.corrcoef(*data)[0, 1]
    qg.require(shared % 1, "a whole answer is easier than other papers have")
    qg.require(abs(correlation) < 0.98, "the points lie nearly on a line")
    first, second = deviations
    text = TEXT.sample
    slips = {text.uncentred: data[0] @ data[1] / parts, text.divisor(other=other): shared * parts / other}
    if (first * second < 0).any():
        slips[text.absolute] = np.abs(first * second).sum() / parts
    working = text.working(means=means, first=first, second=second, parts=parts)
    covariance = qg.numeric(
        text.covariance, shared, slips=slips, name="covariance", explain=working, points=2, check=by_pairs
    )
    slips = {
        text.variances: shared / matrix.diagonal().prod(),
        text.slope: shared / matrix[0, 0],
        text.unscaled: shared,
    }
    working = text.scaling(squares=(deviations**2).sum(axis=1), parts=parts)
    follows = "covariance * parts / sqrt(squares[0] * squares[1])"
    scaled = qg.numeric(text.correlation, correlation, slips=slips, follows=follows, explain=working, check=by_pairs)
    given = {"rows": [["$x_1$", *data[0]], ["$x_2$", *data[1]]], "count": count, "denominator": divisor.formula}
    return qg.Draft([covariance, scaled], given=given, work={"cross": first @ second}, stem=text.stem)


def by_pairs(shown: qg.Shown) -> qg.Computed:
    """From the differences between observations, which need no mean."""
    first, second = (np.subtract.outer(values, values) for _, *values in shown["rows"])
    if shown.part.prompt == TEXT.sample.correlation:
        return qg.Computed(np.sum(first * second) / np.sqrt(np.sum(first**2) * np.sum(second**2)))
    return qg.Computed(np.sum(first * second) / (2 * shown["count"] * shown["denominator"](shown["count"])))

from itertools import combinations, product
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, datasets, marks
from quizgen.kit.components import principal
from quizgen.kit.conventions import Divisor

from . import _covariance_sums, _densest

TEXT = qg.Messages(
    title="Reading a covariance matrix",
    stem=r"""Each panel shows a sample from a Gaussian with mean zero and one of these covariance matrices:
        $${% for matrix in matrices %}\boldsymbol{\Sigma}_{{ loop.index }} = {{ matrix | matrix }}{{ "." if loop.last else ",\\quad" }}
        {% endfor %}$$""",
    hint="The diagonal holds the variances. How closely two variables move together depends on their covariance relative to these.",
    alt="Clouds of points around the origin.",
    contour="two standard deviations",
    matrix=r"$\boldsymbol{\Sigma}_{{ number }}$",
    match={
        "ask": "Match each matrix to its panel.",
        "method": """The diagonal holds the variances of $x_1$ and $x_2$, whose square roots are the spreads along the axes. A
            positive covariance makes the cloud rise to the right, and a negative one makes it fall.""",
        "rising": {
            "wide": "The cloud in panel {{ letter }} rises and is wider than it is tall, as {{ matrix }} says.",
            "tall": "The cloud in panel {{ letter }} rises and is taller than it is wide, as {{ matrix }} says.",
        },
        "falling": {
            "wide": "The cloud in panel {{ letter }} falls and is wider than it is tall, as {{ matrix }} says.",
            "tall": "The cloud in panel {{ letter }} falls and is taller than it is wide, as {{ matrix }} says.",
        },
    },
    correlation={
        "stem": r"""A Gaussian vector $(x_1, x_2, x_3)$ has mean zero and the covariance matrix
            $$\boldsymbol{\Sigma} = {{ covariance | matrix }}.$$ Each panel plots a sample of two of the variables against each
            other, after both have been standardised.""",
        "ask": "Match each pair of variables to its panel.",
        "pair": "$(x_{{ first }}, x_{{ second }})$",
        "method": """Standardising divides each variable by its standard deviation, which turns a covariance into a
            correlation. The nearer its absolute value is to 1, the thinner the cloud.
            A large covariance may only reflect large variances.""",
        "value": r"""The pair {{ pair }} has the correlation ${{ shared }} / \sqrt{ {{ variances[0] }} \cdot {{ variances[1] }} }
            = {{ value }}$, and is in panel {{ letter }}.""",
    },
)
COUNT = 120
# The larger variance, the covariance and the smaller variance.
SHAPES = ((4, 1.6, 1), (6, 1.9, 1), (5, 1.8, 1), (6, 2.4, 1.5), (5, 2.1, 1.3), (4, 1.4, 0.8))
# Far enough apart to be seen, and possible together.
CORRELATIONS = (0.9, 0.5, 0.1)
PAIRS = list(combinations(range(3), 2))
MATRICES = [TEXT.matrix(number=number) for number in range(1, 5)]
PAIR_NAMES = [TEXT.correlation.pair(first=first + 1, second=second + 1) for first, second in PAIRS]


def cloud(rng: np.random.Generator, covariance: Floats, view: qg.View, note: str) -> qg.Panel:
    """A sample that has exactly this covariance, so that chance cannot blur the answer."""
    points = datasets.gaussian(rng, COUNT, (0, 0))
    points = principal(points).whitened(points) @ np.linalg.cholesky(covariance).T
    contour = qg.Ellipse((0, 0), covariance, "accent", legend=TEXT.contour, reveal=True)
    return qg.Panel(view, [qg.Points(points.round(3), "faint"), contour], note=note)


def match(draw: qg.Draw) -> qg.Draft:
    looks = draw.shuffled(product(("rising", "falling"), ("wide", "tall")))
    letters = qg.Candidates(draw, MATRICES)
    larger, size, smaller = draw.pick(SHAPES)
    view = qg.View((-7.5, 7.5), (-7.5, 7.5), (32, 32), "ticks", marks.AXES, (5, 5))
    matrices = []
    panels = {}
    reasons = []
    for name, (tilt, stretch) in zip(MATRICES, looks, strict=True):
        first, second = (larger, smaller) if stretch == "wide" else (smaller, larger)
        shared = size if tilt == "rising" else -size
        matrices.append(np.array([[first, shared], [shared, second]]))
        panels[name] = cloud(draw.rng, matrices[-1], view, name)
        reasons.append(TEXT.match[tilt][stretch](letter=letters[name], matrix=name))
    explain = qg.sentences(TEXT.match.method, *reasons)
    part = letters.match(TEXT.match.ask, {name: name for name in MATRICES}, explain=explain, check=by_moments)
    index = draw.pick(range(4))
    variance = _covariance_sums.combination_part(draw, matrices[index], index + 1)
    return qg.Draft([part, variance], qg.Figure(letters.panels(panels), TEXT.alt), given={"matrices": matrices})


def by_moments(shown: qg.Shown) -> qg.Seen:
    found = {}
    leads = []
    for name, matrix in zip(MATRICES, shown["matrices"], strict=True):
        misses = {
            letter: np.abs(np.cov(panel.points("faint").T) - matrix).max() for letter, panel in shown.panels.items()
        }
        found[name], rival, *_ = sorted(misses, key=misses.__getitem__)
        leads.append(misses[rival] - misses[found[name]])
    return qg.Seen(found, qg.Margin("difference in a second moment", min(leads), 2))


def correlation(draw: qg.Draw) -> qg.Draft:
    values = draw.shuffled(CORRELATIONS)
    letters = qg.Candidates(draw, PAIR_NAMES)
    matrix = np.eye(3)
    for (first, second), value in zip(PAIRS, values, strict=True):
        matrix[first, second] = value
        matrix[second, first] = value
    deviations = draw.rng.choice([1, 2, 3, 4, 5, 6, 8, 10], 3, replace=False)
    covariance = (matrix * np.outer(deviations, deviations)).round(4)
    shared = [covariance[pair] for pair in PAIRS]
    qg.require(max(shared) > shared[np.argmax(values)], "the largest covariance is also the largest correlation")
    view = qg.View((-3.2, 3.2), (-3.2, 3.2), (44, 44), "ticks", step=(2, 2))
    text = TEXT.correlation
    panels = {}
    reasons = []
    for name, pair, value in zip(PAIR_NAMES, PAIRS, values, strict=True):
        panels[name] = cloud(draw.rng, matrix[np.ix_(pair, pair)], view, name)
        variances = covariance.diagonal()[list(pair)]
        reasons.append(
            text.value(pair=name, shared=covariance[pair], variances=variances, value=value, letter=letters[name])
        )
    explain = qg.sentences(text.method, *reasons)
    part = letters.match(text.ask, {name: name for name in PAIR_NAMES}, explain=explain, points=2, check=by_thinness)
    parts = [part, _covariance_sums.conditional_part(draw, covariance)]
    return qg.Draft(
        parts, qg.Figure(letters.panels(panels), TEXT.alt), given={"covariance": covariance}, stem=text.stem
    )


def by_thinness(shown: qg.Shown) -> qg.Seen:
    """Rank the clouds by their elongation, and the pairs by the share of one variance that the other variable leaves."""
    variances = {letter: principal(panel.points("faint")).variances for letter, panel in shown.panels.items()}
    elongation = {letter: float(np.sqrt(long / short)) for letter, (long, short) in variances.items()}
    blocks = [np.asarray(shown["covariance"])[np.ix_(pair, pair)] for pair in PAIRS]
    left = {
        name: np.linalg.det(block) / block.diagonal().prod() for name, block in zip(PAIR_NAMES, blocks, strict=True)
    }
    roundest_first = sorted(elongation, key=elongation.__getitem__)
    found = dict(zip(sorted(left, key=left.__getitem__, reverse=True), roundest_first, strict=True))
    ratio = np.exp(np.diff(np.log(sorted(elongation.values()))).min())
    return qg.Seen(found, qg.Margin("ratio of elongations", ratio, 1.5))


@qg.question_type(
    "probability.covariance", TEXT, minutes=4, deep=["correlation", "density"], data="points", data_forms=["sample"]
)
def covariance(
    draw: qg.Draw, *, ask: Literal["match", "correlation", "density", "sample"], divisor: Divisor
) -> qg.Draft:
    if ask == "sample":
        return _covariance_sums.from_a_sample(draw, divisor)
    return {"match": match, "correlation": correlation, "density": _densest.draft}[ask](draw)

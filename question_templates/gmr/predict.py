from fractions import Fraction
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks, mixtures, posteriors
from quizgen.kit.answers import require_fraction
from quizgen.kit.mixtures import Mixture

from ._conditioning import over_x, own_variances, slopes, through_centres

TEXT = qg.Messages(
    title="Gaussian mixture regression by hand",
    stem=r"""
        Gaussian mixture regression uses this mixture over $(x, y)$, drawn at two standard deviations. Component $k$ has
        the prior $\pi_k$. Its weight $h_k(x)$ is its responsibility given $x$ alone.
        $$\pi_1 = {{ priors[0] }}, \quad \boldsymbol{\mu}_1 = {{ means[0] | matrix }}, \quad
        \boldsymbol{\Sigma}_1 = {{ covariances[0] | matrix }}$$
        $$\pi_2 = {{ priors[1] }}, \quad \boldsymbol{\mu}_2 = {{ means[1] | matrix }}, \quad
        \boldsymbol{\Sigma}_2 = {{ covariances[1] | matrix }}$$
    """,
    hint="Condition each component on $x$. Then combine the two as a mixture, and not as a sum of random variables.",
    marginal=r"""The weights use $x$ alone, so component $k$ enters them as the Gaussian with the mean $\mu_{k,x}$ and the
        variance $\Sigma_{k,xx}$. The entries that involve $y$ play no part. In the densities, $\pi$ without a
        subscript is the usual constant, not a prior.""",
    alt="The two components as ellipses at two standard deviations.",
    component="component {{ number }}",
    curve=r"$\mathbb{E}[y \mid x]$",
    at_query="prediction at $x = {{ query }}$",
    weight="Find $h_1(x)$ at $x = {{ probe }}$.",
    ask={
        "mean": r"""At $x = {{ query }}$ the weights are $h_1 = {{ h[0] }}$ and $h_2 = {{ h[1] }}$. Find the prediction
            $\mathbb{E}[y \mid x]$ there.""",
        "variance": r"""At $x = {{ query }}$ the weights are $h_1 = {{ h[0] }}$ and $h_2 = {{ h[1] }}$, and the
            components' own conditional means of $y$ are ${{ m[0] }}$ and ${{ m[1] }}$. Find the variance
            $\mathrm{Var}[y \mid x]$ of the whole mixture there.""",
    },
    mean={
        "working": r"""
            Conditioned on $x$, component $k$ has the mean
            $$m_k = \mu_{k,y} + \frac{\Sigma_{k,xy}}{\Sigma_{k,xx}} (x - \mu_{k,x}).$$ Here
            $m_1 = {{ means[0][1] }} {{ slopes[0] | signed }} \cdot ({{ query }} - {{ means[0][0] }}) = {{ m[0] }}$ and
            $m_2 = {{ means[1][1] }} {{ slopes[1] | signed }} \cdot ({{ query }} - {{ means[1][0] }}) = {{ m[1] }}$.
            Their weighted mean is ${{ h | products(m) }} = {{ answer }}$.
        """,
        "centres": "Averages the centres, and ignores the covariances: ${{ by | products(of) }} = {{ answer }}$.",
        "priors": "Weights the components by their priors: ${{ by | products(of) }} = {{ answer }}$.",
        "inverted": r"Takes $\Sigma_{k,xx} / \Sigma_{k,xy}$ for the slope: ${{ by | products(of) }} = {{ answer }}$.",
        "no_slope": r"Leaves out the factor $\Sigma_{k,xy} / \Sigma_{k,xx}$: ${{ by | products(of) }} = {{ answer }}$.",
        "sign": r"Takes $\mu_{k,x} - x$ for $x - \mu_{k,x}$: ${{ by | products(of) }} = {{ answer }}$.",
    },
    variance={
        "working": r"""
            Conditioned on $x$, component $k$ has a mean $m_k$ and the variance
            $$v_k = \Sigma_{k,yy} - \frac{\Sigma_{k,xy}^2}{\Sigma_{k,xx}}.$$ Here
            $v_1 = {{ yy[0] }} - {{ xy[0] | paren }}^2 / {{ xx[0] }} = {{ v[0] }}$ and
            $v_2 = {{ yy[1] }} - {{ xy[1] | paren }}^2 / {{ xx[1] }} = {{ v[1] }}$,
            with the weighted mean ${{ h | products(v) }} = {{ within }}$. The components also disagree about the
            prediction, which is ${{ h | products(m) }} = {{ mean }}$. That adds the spread
            $$\sum_k h_k (m_k - {{ mean | paren }})^2 = {{ h[0] }} \cdot {{ (m[0] - mean) | paren }}^2
            + {{ h[1] }} \cdot {{ (m[1] - mean) | paren }}^2 = {{ (variance - within) | dp(3) }}.$$
            The variance is ${{ within }} + {{ (variance - within) | dp(3) }} = {{ answer }}$.
        """,
        "no_spread": "Leaves out the spread between the components' means: ${{ h | products(v) }} = {{ answer }}$.",
        "squared": r"""Squares the weights, as for a sum of independent variables:
            ${{ h[0] }}^2 \cdot {{ v[0] }} + {{ h[1] }}^2 \cdot {{ v[1] }} = {{ answer }}$.""",
        "marginal": r"""Uses $\Sigma_{k,yy}$ for the conditional variance:
            ${{ h | products(yy) }} + {{ (variance - within) | dp(3) }} = {{ answer }}$.""",
        "uncentred": """Gives the mean of $y^2$, without subtracting the squared prediction:
            ${{ h | products(squares) }} = {{ answer }}$.""",
    },
)
# Equally many standard deviations from both centres, h is proportional to π / sd. These make it a short decimal.
FRIENDLY = [
    (percent / 100, first, second)
    for percent in (25, 40, 60, 75)
    for first, second in permutations((1, 2, 3), 2)
    if Fraction(100 * percent * second, percent * second + (100 - percent) * first) in range(20, 81)
]
TOLERANCE = 0.02
# The weight that is asked for differs by this much from the one that the second part prints.
OFF_THE_PRINTED_WEIGHT = 0.05


class AtQuery(NamedTuple):
    """By component: the weights, and the conditional means and variances of y. Then those of the whole mixture."""

    h: Floats
    m: Floats
    v: Floats
    mean: float
    variance: float

    @classmethod
    def of(cls, mixture: Mixture, query: int) -> "AtQuery":
        x = np.array([query])
        [h] = over_x(mixture).posteriors(x).round(2)
        [m] = through_centres(mixture, x, slopes(mixture))
        [mean], [variance] = mixtures.conditional(*mixture, x)
        return cls(h, m, own_variances(mixture), mean, variance)


def sample(draw: qg.Draw) -> tuple[Mixture, int]:
    """A mixture, and the x that lies one standard deviation from both of its centres."""
    prior, *deviations = draw.pick(FRIENDLY)
    sd = np.array(deviations)
    query = int(sd[0] + draw.rng.integers(1, 5))
    slope = np.array([draw.pick([1, -1]) * draw.pick([1, 2] if each == 1 else [0.5, 1]) for each in sd])
    qg.require((np.abs(slope) != 1).any(), "both slopes are their own reciprocals")
    own_variance = np.array([draw.pick([0.5, 1, 1.5, 2, 2.5, 3]) for _ in sd])
    covariances = np.array([[sd**2, slope * sd**2], [slope * sd**2, own_variance + (slope * sd) ** 2]]).T
    offsets = sd * (1, -1)
    predictions = draw.rng.integers(4, 7) + np.array([0, draw.pick([-4, -3, -2, 2, 3, 4])])
    means = np.column_stack([query - offsets, np.round(predictions - slope * offsets)]).astype(int)
    return Mixture(np.round([prior, 1 - prior], 2), means, covariances), query


def weight_part(draw: qg.Draw, mixture: Mixture, printed: float) -> tuple[qg.Ask, float]:
    marginal = over_x(mixture)
    left, right = mixture.means[:, 0]
    places = np.arange(10 * left - 10, 10 * right + 10) / 10
    places = places[np.abs(marginal.posteriors(places)[:, 0] - printed) > OFF_THE_PRINTED_WEIGHT]
    return posteriors.ask_posterior(
        draw, TEXT.weight, marginal, places, 0, points=2, explain=TEXT.marginal, check=weight_by_integrating
    )


def mean_slips(mixture: Mixture, at: AtQuery) -> dict[str, float]:
    centres = mixture.means[:, 1]
    slope = slopes(mixture)
    offsets = (at.m - centres) / slope
    averages = {
        "centres": (at.h, centres),
        "priors": (mixture.weights, at.m),
        "sign": (at.h, 2 * centres - at.m),
        "inverted": (at.h, centres + offsets / slope),
        "no_slope": (at.h, centres + offsets),
    }
    return {TEXT.mean[name](by=by, of=of): float(by @ of) for name, (by, of) in averages.items()}


def variance_slips(mixture: Mixture, at: AtQuery) -> dict[str, float]:
    heights = mixture.covariances[:, 1, 1]
    squares = at.v + at.m**2
    spread = at.variance - at.h @ at.v
    return {
        TEXT.variance.no_spread: float(at.h @ at.v),
        TEXT.variance.squared: float(at.h**2 @ at.v),
        TEXT.variance.marginal: float(at.h @ heights + spread),
        TEXT.variance.uncentred(squares=squares): float(at.h @ squares),
    }


def moment_part(ask: str, mixture: Mixture, at: AtQuery) -> qg.Ask:
    value = at.mean if ask == "mean" else at.variance
    require_fraction(value)
    slips = mean_slips(mixture, at) if ask == "mean" else variance_slips(mixture, at)
    working = TEXT[ask].working
    return qg.numeric(
        TEXT.ask[ask], value, tolerance=TOLERANCE, slips=slips, explain=working, points=2, check=moment_by_integrating
    )


def vertical_cut(shown: qg.Shown, x: float) -> tuple[Floats, Floats]:
    """Heights along the line at this x, and each component's share of the joint density at each of them."""
    y = np.linspace(-25, 35, 301)
    mixture = Mixture(shown["priors"], shown["means"], shown["covariances"])
    joint = np.exp(mixture.log_joint(np.column_stack([np.full_like(y, x), y])))
    return y, joint / joint.sum()


def weight_by_integrating(shown: qg.Shown) -> qg.Computed:
    _, shares = vertical_cut(shown, shown["probe"])
    return qg.Computed(shares[:, 0].sum())


def moment_by_integrating(shown: qg.Shown) -> qg.Computed:
    y, shares = vertical_cut(shown, shown["query"])
    if not np.allclose(shares.sum(axis=0), shown["h"]):
        raise ValueError("the printed weights are not those of the mixture")
    density = shares.sum(axis=1)
    mean = density @ y
    return qg.Computed(mean if shown.part.prompt.name == "mean" else density @ (y - mean) ** 2)


def picture(mixture: Mixture, query: int, prediction: float) -> qg.Panel:
    ellipses = [
        qg.Ellipse(mixture.means[k], mixture.covariances[k], group=k, legend=TEXT.component(number=k + 1))
        for k in range(2)
    ]
    outlines = np.vstack([ellipse.outline() for ellipse in ellipses])
    view = qg.View.around(outlines, (56, 44), equal=False, pad=0.1, axes="ticks", labels=marks.CURVE_AXES)
    x = np.linspace(*view.xlim, 81)
    curve = np.column_stack([x, mixtures.conditional(*mixture, x)[0]])
    pointers: list[qg.Mark] = [
        qg.Lines([curve], "accent", legend=TEXT.curve, reveal=True),
        qg.Points([(query, prediction)], "query", legend=TEXT.at_query, reveal=True),
    ]
    return qg.Panel(view, [*ellipses, *pointers])


@qg.question_type("gmr.predict", TEXT, style="calculation", difficulty="hard", minutes=8)
def predict(draw: qg.Draw, *, ask: Literal["mean", "variance"]) -> qg.Draft:
    mixture, query = sample(draw)
    at = AtQuery.of(mixture, query)
    moment = moment_part(ask, mixture, at)
    weight, probe = weight_part(draw, mixture, at.h[0])
    given = {"priors": mixture.weights, "means": mixture.means, "covariances": mixture.covariances}
    given_numbers = {"probe": probe, "query": query, "h": at.h} | ({"m": at.m} if ask == "variance" else {})
    xx, xy, _, yy = mixture.covariances.reshape(-1, 4).T
    work = at._asdict() | {"slopes": slopes(mixture), "within": at.h @ at.v, "xx": xx, "xy": xy, "yy": yy}
    # For an instructor's own wording.
    work |= {"weight": weight.unrounded, "densities": np.exp(over_x(mixture).log_joint([probe])[0]) / mixture.weights}
    figure = qg.Figure([picture(mixture, query, at.mean)], TEXT.alt)
    return qg.Draft([weight, moment], figure, given={**given, **given_numbers}, work=work)

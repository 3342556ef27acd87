"""MAP estimates of a single number under a Gaussian likelihood: a mean, or the slope of a line."""

import numpy as np
from scipy import stats
from scipy.integrate import trapezoid
from sklearn.linear_model import Lasso, Ridge

import quizgen as qg
from quizgen.kit import Floats, Ints
from quizgen.kit.answers import require_fraction

TEXT = qg.Messages(
    "shrinkage",
    mean={
        "stem": r"""The observations ${{ data | join(",\\ ") }}$ are drawn independently from a Gaussian with unknown mean
            $\mu$ and variance $\sigma^2 = {{ noise }}$. The prior on $\mu$ is Gaussian, with mean $\mu_0 = {{ centre }}$
            and variance $\tau^2 = {{ spread }}$.""",
        "ask": r"Find the MAP estimate of $\mu$.",
        "working": r"""The log posterior is $-\sum_i (x_i - \mu)^2 / (2\sigma^2) - (\mu - \mu_0)^2 / (2\tau^2)$ plus a
            constant. Its derivative is zero at an average in which each observation and the prior mean count by their
            precision, the reciprocal of the variance:""",
        "result": r"""$$\frac{ {{ total }} / {{ noise }} + {{ centre | paren }} / {{ spread }} }{ {{ count }} / {{ noise }}
            + 1 / {{ spread }} } = {{ answer }}.$$""",
        "swapped": "Swaps the two variances, so that a wider prior pulls harder.",
        "single": "Counts the sample mean as a single observation.",
        "centred": "Shrinks towards 0 instead of the prior mean.",
    },
    variance={
        "ask": r"Find the variance of the posterior predictive distribution of the next observation.",
        "working": r"""Precisions add, so the posterior of $\mu$ has the variance $1 / (\samples / \sigma^2 + 1 / \tau^2)$
            after $\samples = {{ count }}$ observations. A new observation adds its own noise to that uncertainty:
            ${{ noise }} + 1 / ({{ count }} / {{ noise }} + 1 / {{ spread }}) = {{ answer }}$.""",
        "posterior": r"Gives the posterior variance of $\mu$, without the new observation's noise.",
        "plug_in": r"Treats the estimate of $\mu$ as certain, which leaves $\sigma^2$.",
        "prior": r"Adds the prior variance, as if nothing had been observed: ${{ noise }} + {{ spread }} = {{ answer }}$.",
    },
    slope={
        "stem": r"""A line through the origin, $y = \weight x + \varepsilon$, is fitted to the points below. The noise
            $\varepsilon$ is independent and Gaussian, with mean 0 and variance $\sigma^2 = {{ noise }}$. {{ prior }}
            {{ rows | table }}""",
        "ask": r"Find the MAP estimate of $\weight$.",
        "sums": r"""Here $\sum_i x_i y_i = {{ x | products(y) }} = {{ cross }}$ and
            $\sum_i x_i^2 = {{ x | squares }} = {{ square }}$.""",
    },
    gaussian={
        "prior": r"The prior on $\weight$ is Gaussian, with mean 0 and variance $\tau^2 = {{ spread }}$.",
        "working": r"""Times $2\sigma^2$, the negative log posterior is
            $\sum_i (y_i - \weight x_i)^2 + (\sigma^2 / \tau^2) \weight^2$ plus a constant, as in ridge regression. Its
            derivative is zero at $\weight = {{ cross }} / ({{ square }} + {{ noise }} / {{ spread }}) = {{ answer }}$.""",
        "inverted": r"Inverts the ratio: ${{ cross }} / ({{ square }} + {{ spread }} / {{ noise }}) = {{ answer }}$.",
        "no_noise": r"Leaves out the noise variance: ${{ cross }} / ({{ square }} + 1 / {{ spread }}) = {{ answer }}$.",
    },
    laplace={
        "prior": r"The prior on $\weight$ is a Laplace distribution, with mean 0 and scale $\tau = {{ spread }}$.",
        "working": r"""The prior is proportional to $e^{-|\weight| / \tau}$. Times $2\sigma^2$, the negative log posterior is
            $\sum_i (y_i - \weight x_i)^2 + (2\sigma^2 / \tau) |\weight|$ plus a constant, as in the lasso. This convex
            function has a zero derivative at the positive value
            $\weight = ({{ cross }} - {{ noise }} / {{ spread }}) / {{ square }} = {{ answer }}$.""",
        "inverted": r"Inverts the ratio: $({{ cross }} - {{ spread }} / {{ noise }}) / {{ square }} = {{ answer }}$.",
        "ridge": r"Squares the weight, as a Gaussian prior with that number as its variance would: ${{ cross }} / ({{ square }} + {{ noise }} / {{ spread }}) = {{ answer }}$.",
    },
    laplace_density=r"A Laplace distribution with mean 0 and scale $\tau$ has the density $e^{-|z| / \tau} / (2\tau)$.",
    no_prior="Ignores the prior, and gives the maximum-likelihood estimate.",
    change={
        "closer": "Which of these changes, each made alone, move the MAP estimate **closer to 0**?",
        "farther": "Which of these changes, each made alone, move the MAP estimate **farther from 0**?",
        "explain": """The estimate is a compromise between the least-squares slope and the prior mean, 0. It moves towards 0
            when the prior gains weight against the data.""",
    },
    move={
        "prior": {
            "closer": r"Halving $\tau$",
            "farther": r"Doubling $\tau$",
            "why": "A narrower prior pulls harder towards 0, and a wider one pulls less.",
        },
        "noise": {
            "closer": r"Doubling $\sigma$",
            "farther": r"Halving $\sigma$",
            "why": "Noisier data count for less against the prior, and more precise data count for more.",
        },
        "fit": {
            "closer": "Halving the log-likelihood",
            "farther": "Doubling the log-likelihood",
            "why": "Doubling it is like using every point twice, which weakens the prior's pull. Halving it does the opposite.",
        },
        "penalty": {
            "closer": "Doubling the log-prior",
            "farther": "Halving the log-prior",
            "why": "The negative log-prior is the penalty, and a larger penalty shrinks the estimate more.",
        },
        "targets": {
            "closer": "Halving every $y_i$",
            "farther": "Doubling every $y_i$",
            "why": r"The estimate grows with $\sum_i x_i y_i$, and nothing else in it depends on the $y_i$.",
        },
    },
)
LAPLACE = qg.reminder(TEXT.laplace_density)
POINTS = 3
GRID = np.linspace(-15, 15, 60001)


def fitted_mean(values: Ints, ratio: float, towards: float) -> float:
    """Ridge regression on a constant feature. `ratio` is the noise variance over the prior's."""
    ridge = Ridge(alpha=ratio, fit_intercept=False).fit(np.ones((len(values), 1)), values - towards)
    return round(float(towards + ridge.coef_[0]), 9)


def of_a_mean(draw: qg.Draw) -> qg.Draft:
    count = draw.per_entry([3, 4])
    noise = draw.pick([2, 3, 4, 5, 6, 8, 9])
    spread = draw.pick([0.5, 1, 2, 4, 5])
    data = draw.rng.integers(2, 11, count)
    # Within a few standard deviations of the data, as a sensible prior would be.
    centre = round(data.mean()) + draw.pick([-4, -3, -2, 2, 3, 4])
    qg.require(centre, "the prior mean is 0")
    estimate = fitted_mean(data, noise / spread, centre)
    slips = {
        TEXT.no_prior: data.mean(),
        TEXT.mean.swapped: fitted_mean(data, spread / noise, centre),
        TEXT.mean.single: fitted_mean(data, count * noise / spread, centre),
        TEXT.mean.centred: fitted_mean(data, noise / spread, 0),
    }
    working = qg.sentences(TEXT.mean.working, TEXT.mean.result)
    mode = qg.numeric(
        TEXT.mean.ask, estimate, tolerance=0.02, slips=slips, explain=working, points=2, check=mean_on_grid
    )
    doubt = 1 / (count / noise + 1 / spread)
    require_fraction(estimate)
    require_fraction(doubt)
    slips = {TEXT.variance.posterior: doubt, TEXT.variance.plug_in: noise, TEXT.variance.prior: noise + spread}
    variance = qg.numeric(
        TEXT.variance.ask, noise + doubt, slips=slips, explain=TEXT.variance.working, check=variance_on_grid
    )
    given = {"data": data, "noise": noise, "centre": centre, "spread": spread}
    return qg.Draft([mode, variance], given=given, work={"total": data.sum(), "count": count}, stem=TEXT.mean.stem)


def posterior_of_mean(shown: qg.Shown) -> Floats:
    misses = sum((x - GRID) ** 2 for x in shown["data"]) / shown["noise"]
    heights = np.exp(-(misses + (GRID - shown["centre"]) ** 2 / shown["spread"]) / 2)
    return np.asarray(heights / trapezoid(heights, GRID))


def mean_on_grid(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(GRID[posterior_of_mean(shown).argmax()])


def variance_on_grid(shown: qg.Shown) -> qg.Computed:
    density = posterior_of_mean(shown)
    mean = trapezoid(GRID * density, GRID)
    return qg.Computed(trapezoid((GRID**2 + shown["noise"]) * density, GRID) - mean**2)


def fitted_slope(x: Floats, y: Floats, prior: str, ratio: float) -> float:
    """`ratio` is the noise variance over the prior's variance or scale. `Lasso` averages half the squared errors."""
    model = Ridge(ratio, fit_intercept=False) if prior == "gaussian" else Lasso(ratio / len(x), fit_intercept=False)
    return round(float(model.fit(x[:, None], y).coef_[0]), 9)


def changes_part(draw: qg.Draw) -> qg.Ask:
    direction, opposite = draw.shuffled(["closer", "farther"])
    right_count = draw.per_entry([1, 2, 3])
    # Each quantity is offered once, since a pair of opposite changes would hold exactly one right answer.
    moves = [TEXT.move[name] for name in draw.shuffled(TEXT.move)[:4]]
    right = {move[direction]: move.why for move in moves[:right_count]}
    wrong = {move[opposite]: move.why for move in moves[right_count:]}
    return qg.multiple(TEXT.change[direction], right | wrong, right, explain=TEXT.change.explain, theory=True)


def of_a_slope(draw: qg.Draw) -> qg.Draft:
    prior = draw.per_entry(["gaussian", "laplace"])
    x = np.sort(draw.rng.choice([-2, -1, 1, 2, 3], POINTS, replace=False))
    y = np.round(x * draw.rng.uniform(1, 3)).astype(int) + draw.rng.integers(-2, 3, POINTS)
    noise = draw.pick([2, 3, 4, 6])
    spread = draw.pick([0.25, 0.5, 2])
    estimate = fitted_slope(x, y, prior, noise / spread)
    qg.require(estimate > 0.2, "the prior leaves little of the slope")
    require_fraction(estimate)
    text = TEXT[prior]
    slips = {TEXT.no_prior: x @ y / (x @ x), text.inverted: fitted_slope(x, y, prior, spread / noise)}
    if prior == "gaussian":
        slips[text.no_noise] = fitted_slope(x, y, prior, 1 / spread)
    else:
        slips[text.ridge] = fitted_slope(x, y, "gaussian", noise / spread)
    working = qg.sentences(TEXT.slope.sums(x=x, y=y), text.working)
    slope = qg.numeric(TEXT.slope.ask, estimate, slips=slips, explain=working, points=2, check=slope_on_grid)

    given = {"rows": [["$x$", *x], ["$y$", *y]], "noise": noise, "spread": spread, "prior": text.prior}
    stem = qg.sentences(TEXT.slope.stem, LAPLACE if prior == "laplace" else "")
    return qg.Draft([slope, changes_part(draw)], given=given, work={"cross": x @ y, "square": x @ x}, stem=stem)


def slope_on_grid(shown: qg.Shown) -> qg.Computed:
    (_, *xs), (_, *ys) = shown["rows"]
    slopes = GRID[np.abs(GRID) < 6]
    if shown["prior"] == TEXT.gaussian.prior:
        heights = stats.norm.logpdf(slopes, scale=np.sqrt(shown["spread"]))
    else:
        heights = stats.laplace.logpdf(slopes, scale=shown["spread"])
    for x, y in zip(xs, ys, strict=True):
        heights += stats.norm.logpdf(y - slopes * x, scale=np.sqrt(shown["noise"]))
    return qg.Computed(slopes[heights.argmax()])

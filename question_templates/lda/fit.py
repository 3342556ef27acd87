import statistics
from itertools import combinations_with_replacement
from math import log
from typing import Literal

import numpy as np
from scipy.optimize import brentq
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import quizgen as qg
from quizgen.kit import Floats, answers, posteriors
from quizgen.kit.conventions import Divisor
from quizgen.kit.mixtures import Mixture

from . import _plane

TEXT = qg.Messages(
    title="Fitting Gaussian discriminant analysis",
    hint="Estimate each class's prior and mean, and the variance about those means. Then compare prior times density.",
    stem={
        "threshold": "Linear discriminant analysis (LDA) is fitted to one feature $x$.",
        "separate": "Quadratic discriminant analysis (QDA) is fitted to one feature $x$.",
    },
    data=r"""Class 1 has the values ${{ classes[0] | join(",\\ ") }}$, and class 2 has ${{ classes[1] | join(",\\ ") }}$. The priors
        are the class frequencies.""",
    estimator={
        "M": "A variance is estimated by maximum likelihood: its sum of squares is divided by the number of terms.",
        "M-1": """A variance is estimated without bias: its sum of squares is divided by the number of terms, less one for each
            fitted mean in it.""",
    },
    variance={
        "ask": r"Find the variance $\sigma^2$ that the model uses for class 1.",
        "working": r"""LDA gives both classes one variance. Measure each value from the mean of its own class,
            $\mu_1 = {{ means[0] }}$ or $\mu_2 = {{ means[1] }}$. The squared deviations add up to ${{ squares[0] }}$ and
            ${{ squares[1] }}$.""",
        "M": "Divide their total by the number of values: $({{ squares | terms }}) / {{ parts }} = {{ answer }}$.",
        "M-1": "Divide their total by the number of values, less one for each fitted mean: $({{ squares | terms }}) / {{ parts }} = {{ answer }}$.",
        "overall": "Measures from the overall mean, which includes the gap between the classes.",
        "own": "Uses class 1 alone, as QDA would.",
        "unweighted": "Averages the two classes' variances without regard to their sizes.",
        "divisor": "Mixes up the unbiased and the maximum-likelihood estimate: $({{ squares | terms }}) / {{ other }} = {{ answer }}$.",
    },
    threshold={
        "ask": "At which $x$ does the predicted class change?",
        "working": r"""Set prior times density equal for the two classes, and take logarithms. The terms in $x^2$ cancel, which
            leaves the midpoint of the means, moved towards the rarer class:
            $$\frac{\mu_1 + \mu_2}{2} + \frac{\sigma^2}{\mu_2 - \mu_1} \ln\frac{\pi_1}{\pi_2}
            = {{ middle }} + \frac{ {{ variance }} }{ {{ means[1] - means[0] }} } \ln\frac{ {{ sizes[0] }} }{ {{ sizes[1] }} }
            = {{ answer }}.$$""",
        "midpoint": "Ignores the priors, and takes the midpoint of the means.",
        "reversed": "Moves the threshold towards the more frequent class.",
        "overall": "Uses the variance about the overall mean.",
    },
    separate={
        "ask": "Find the posterior probability of class {{ label }} at $x = {{ query }}$.",
        "fit": r"""QDA gives each class a variance of its own. Class 1 has the mean ${{ means[0] }}$ and the variance
            ${{ squares[0] }} / {{ parts[0] }} = {{ variances[0] }}$. Class 2 has the mean ${{ means[1] }}$ and the variance
            ${{ squares[1] }} / {{ parts[1] }} = {{ variances[1] }}$. The priors $q_1$ and $q_2$ are the class frequencies.""",
    },
    count={
        "ask": """Another problem has {{ features }} features and {{ labels }} classes. How many more free parameters does QDA
            estimate for it than linear discriminant analysis does?""",
        "working": r"""Both estimate the same priors and means. A covariance matrix is symmetric, so it has
            ${{ features }} \cdot {{ features + 1 }} / 2 = {{ entries }}$ free entries. QDA has one matrix per class and the
            linear model has one in all, so the difference is $({{ labels }} - 1) \cdot {{ entries }} = {{ answer }}$.""",
        "square": "Counts every entry of a matrix, although it is symmetric.",
        "every": "Forgets that the linear model has a covariance matrix too.",
        "diagonal": "Counts only the variances.",
        "off_diagonal": "Leaves out the variances on the diagonal.",
    },
)
# Admits a variance and a logarithm that were rounded to two decimals.
THRESHOLD_TOLERANCE = 0.02


def around(rng: np.random.Generator, mean: int, size: int, reach: int) -> Floats:
    """Whole numbers with exactly this mean."""
    deviations = rng.integers(-reach, reach + 1, (40, size))
    usable = deviations[(deviations.sum(axis=1) == 0) & deviations.any(axis=1)]
    qg.require(len(usable), "the mean is not a whole number")
    return np.sort(mean + usable[0])


def pooled(draw: qg.Draw, divisor: Divisor, stem: str) -> qg.Draft:
    sizes = np.array(draw.shuffled(draw.per_entry([(3, 5), (3, 6), (2, 5)])))
    means = draw.rng.integers(3, 7) + np.array([0, draw.rng.integers(3, 7)])
    classes = [around(draw.rng, mean, size, 3) for mean, size in zip(means, sizes, strict=True)]
    values = np.concatenate(classes)
    count = sizes.sum()
    own_parts = np.array([divisor.formula(size) for size in sizes])
    parts = int(own_parts.sum())
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(values[:, None], np.repeat([1, 2], sizes))
    # This solver divides by the number of values, and the threshold's distance from the midpoint grows with the variance.
    variance = round(model.covariance_.item() * count / parts, 9)
    middle = means.mean()
    shift = (-model.intercept_.item() / model.coef_.item() - middle) * count / parts
    answers.require_fraction(variance)

    squares = np.array([len(each) * each.var() for each in classes]).round()
    overall = values.var(ddof=count - int(divisor.formula(count)))
    other = count - 2 if parts == count else count
    text = TEXT.variance
    slips = {
        text.overall: overall,
        text.own: squares[0] / own_parts[0],
        text.unweighted: np.mean(squares / own_parts),
        text.divisor(other=other): squares.sum() / other,
    }
    working = qg.sentences(text.working, text[divisor](parts=parts))
    first = qg.numeric(
        text.ask, variance, name="variance", slips=slips, explain=working, points=2, check=variance_by_statistics
    )
    text = TEXT.threshold
    slips = {text.midpoint: middle, text.reversed: middle - shift, text.overall: middle + shift * overall / variance}
    working = text.working(middle=middle, variance=variance, sizes=sizes)
    second = qg.numeric(
        text.ask,
        middle + shift,
        tolerance=THRESHOLD_TOLERANCE,
        follows="middle + variance / (means[1] - means[0]) * ln(sizes[0] / sizes[1])",
        slips=slips,
        explain=working,
        points=2,
        check=threshold_by_root,
    )
    return qg.Draft([first, second], given={"classes": classes}, work={"means": means, "squares": squares}, stem=stem)


def fitted(shown: qg.Shown) -> tuple[list[float], list[float], list[float], float]:
    """The priors, means and variances of the classes, and the pooled variance."""
    classes = [list(map(float, values)) for values in shown["classes"]]
    is_unbiased = shown["divisor"] == Divisor.ONE_LESS
    estimator = statistics.variance if is_unbiased else statistics.pvariance
    variances = [estimator(values) for values in classes]
    priors = [len(values) / sum(map(len, classes)) for values in classes]
    divisors = [len(values) - 1 if is_unbiased else len(values) for values in classes]
    shared = statistics.fmean(variances, divisors)
    return priors, list(map(statistics.fmean, classes)), variances, shared


def variance_by_statistics(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(fitted(shown)[-1])


def threshold_by_root(shown: qg.Shown) -> qg.Computed:
    priors, means, _, shared = fitted(shown)
    first, second = (statistics.NormalDist(mean, shared**0.5) for mean in means)
    return qg.Computed(
        brentq(lambda x: log(priors[0] * first.pdf(x)) - log(priors[1] * second.pdf(x)), means[0] - 5, means[1] + 5)
    )


def separate(draw: qg.Draw, divisor: Divisor, stem: str) -> qg.Draft:
    sizes = np.array(draw.shuffled([3, 5]))
    means = draw.rng.integers(4, 8) + np.array([0, draw.rng.integers(2, 5)])
    reaches = draw.rng.permutation([2, 4])
    classes = [around(draw.rng, *each) for each in zip(means, sizes, reaches, strict=True)]
    parts = np.array([int(divisor.formula(size)) for size in sizes])
    squares = np.array([len(each) * each.var() for each in classes]).round()
    variances = squares / parts
    qg.require(variances.max() > 1.8 * variances.min(), "the variances are alike")
    label = draw.key([0, 1])
    pair = Mixture.on_a_line(sizes / sizes.sum(), means, variances)
    fit = TEXT.separate.fit(means=means, squares=squares, parts=parts, variances=variances)
    places = np.setdiff1d(np.arange(means[0] - 3, means[1] + 4), means)
    part, query = posteriors.ask_posterior(
        draw, TEXT.separate.ask, pair, places, label, "q", explain=fit, points=3, check=posterior_by_odds
    )
    given = {"classes": classes, "label": label + 1, "query": query}
    return qg.Draft([part, count_part(draw)], given=given, stem=stem)


def posterior_by_odds(shown: qg.Shown) -> qg.Computed:
    priors, means, variances, _ = fitted(shown)
    return qg.Computed(posteriors.posterior_from_odds(priors, means, variances, shown["query"], shown["label"] - 1))


def count_part(draw: qg.Draw) -> qg.Ask:
    features = draw.pick(range(4, 13))
    labels = draw.pick(range(3, 8))
    entries = features * (features + 1) // 2
    extra = labels - 1
    text = TEXT.count
    slips = {
        text.square: extra * features**2,
        text.every: labels * entries,
        text.diagonal: extra * features,
        text.off_diagonal: extra * (entries - features),
    }
    sizes = {"features": features, "labels": labels}
    working = text.working(entries=entries, **sizes)
    return qg.numeric(text.ask(**sizes), extra * entries, decimals=0, slips=slips, explain=working, check=by_listing)


def by_listing(shown: qg.Shown) -> qg.Computed:
    matrix = list(combinations_with_replacement(range(shown["features"]), 2))
    return qg.Computed(len(matrix * shown["labels"]) - len(matrix))


@qg.question_type("lda.fit", TEXT, style="calculation", minutes=7, text_only=True, fallbacks={"m": "c"})
def fit(draw: qg.Draw, *, ask: Literal["threshold", "separate", "plane"], divisor: Divisor) -> qg.Draft:
    if ask == "plane":
        return _plane.draft(draw)
    stem = qg.sentences(TEXT.stem[ask], TEXT.data, TEXT.estimator[divisor])
    return pooled(draw, divisor, stem) if ask == "threshold" else separate(draw, divisor, stem)

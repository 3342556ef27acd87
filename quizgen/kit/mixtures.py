"""Gaussian mixtures: their posteriors, their regression, and fits from an explicit start, which no default decides."""

from collections.abc import Sequence
from math import exp, log
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax
from sklearn.mixture import GaussianMixture

import quizgen as qg
from quizgen.engine.parts import Settings
from quizgen.kit.conventions import GAUSSIAN
from quizgen.numerics.arrays import Floats

KINDS = {"spherical": "spherical", "diagonal": "diag", "full": "full"}  # ours, and scikit-learn's names
_TEXT = qg.Messages(
    "posterior",
    product=r"""$$\pi_{{ number }}\, p_{{ number }}(x) = \frac{ {{ weight }} }{\sqrt{2\pi \cdot {{ variance }} }}
        \exp\left(-\frac{({{ x }} {{ (-mean) | signed }})^2}{2 \cdot {{ variance }} }\right)
        = {{ product | dp(4) }}$$""",
    working=r"""
        Use Bayes' rule. Multiply each $\pi_k$ by the density $p_k(x)$ of its Gaussian:
        {{ products[0] }} {{ products[1] }} Then divide by the sum of the two products:
        ${{ own | dp(4) }} / ({{ both | terms(4) }}) = {{ answer }}$.
    """,
    slip={
        "no_priors": r"Leaves out $\pi_1$ and $\pi_2$: ${{ own | dp(4) }} / ({{ both | terms(4) }}) = {{ answer }}$.",
        "no_density": r"Leaves out the densities, and gives $\pi_{{ number }} = {{ answer }}$.",
        "other": "Takes the other Gaussian's product: ${{ own | dp(4) }} / ({{ both | terms(4) }}) = {{ answer }}$.",
        "no_factor": """Drops the factor in front of each exponential, which cancels only if the variances are equal:
            ${{ own | dp(4) }} / ({{ both | terms(4) }}) = {{ answer }}$.""",
        "undivided": r"Does not divide by the sum of the two products: ${{ own | dp(4) }} \approx {{ answer }}$.",
    },
)
# With the floor on the sum of the products, the tolerance admits products that are rounded to three decimals.
_POSTERIOR_TOLERANCE = 0.02
_LEAST_EVIDENCE = 0.04
# A posterior nearer to 0 or 1 could be guessed.
_LEAST_POSTERIOR = 0.08


def fit_from(
    points: Floats, weights: Floats, means: Floats, covariances: Floats, kind: str = "full", **settings: Any
) -> Any:
    """A fitted `GaussianMixture` of this `covariance_type`. The starting covariances are full matrices."""
    inverse = np.linalg.inv(covariances)
    precisions = {
        "spherical": inverse[:, 0, 0],
        "diag": inverse.diagonal(axis1=1, axis2=2),
        "tied": inverse[0],
        "full": inverse,
    }
    start = {"weights_init": weights, "means_init": means, "precisions_init": precisions[kind]}
    settings = {"tol": 1e-4, "max_iter": 400, "init_params": "random_from_data", "random_state": 0} | settings
    return GaussianMixture(len(means), covariance_type=kind, **start, **settings).fit(points)


def fit_from_groups(groups: Sequence[Floats], **settings: Any) -> Any:
    """A mixture fitted to all the groups together, with one component starting on each."""
    points = np.concatenate(groups)
    weights = np.array([len(group) / len(points) for group in groups])
    means = np.array([group.mean(axis=0) for group in groups])
    return fit_from(points, weights, means, np.array([np.cov(group.T) for group in groups]), **settings)


def covariance_matrices(model: Any) -> Floats:
    """Each component's covariance as a full matrix, whatever the model's type."""
    if model.covariance_type == "full":
        return np.asarray(model.covariances_)
    if model.covariance_type == "tied":
        return np.tile(model.covariances_, (model.n_components, 1, 1))
    return np.asarray(model.covariances_.reshape(model.n_components, -1, 1) * np.eye(model.means_.shape[1]))


class Mixture(NamedTuple):
    """Components with their weights, or classes with their priors."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def on_a_line(cls, weights: ArrayLike, means: ArrayLike, variances: ArrayLike) -> Self:
        return cls(np.array(weights), np.reshape(means, (-1, 1)) * 1.0, np.reshape(variances, (-1, 1, 1)) * 1.0)

    @classmethod
    def of_shares(cls, points: Floats, shares: Floats) -> Self:
        """The M-step of EM, from responsibilities that are indexed [point, component]."""
        totals = shares.sum(axis=0)
        means = shares.T @ points / totals[:, None]
        offsets = points - means[:, None]
        scatter = np.einsum("ik,kia,kib->kab", shares, offsets, offsets)
        return cls(totals / len(points), means, scatter / totals[:, None, None])

    def log_joint(self, points: ArrayLike) -> Floats:
        """ln(weight × density), indexed [point, component]."""
        offsets = np.reshape(points, (1, -1, self.means.shape[1])) - self.means[:, None]
        squared_distances = (offsets @ np.linalg.inv(self.covariances) * offsets).sum(axis=2)
        log_volumes = np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        return np.asarray(np.log(self.weights) - (squared_distances.T + log_volumes) / 2)

    def log_density(self, points: ArrayLike) -> Floats:
        return np.asarray(logsumexp(self.log_joint(points), axis=1))

    def posteriors(self, points: ArrayLike) -> Floats:
        return np.asarray(softmax(self.log_joint(points), axis=1))

    def log_odds(self, points: ArrayLike) -> Floats:
        """Positive where the second of two components is the more probable."""
        return np.diff(self.log_joint(points), axis=1)[:, 0]

    def after(self, iterations: int, points: Floats) -> "Mixture":
        """The mixture after exactly this many iterations of EM."""
        mixture = self
        for _ in range(iterations):
            mixture = self.of_shares(points, mixture.posteriors(points))
        return mixture


def conditional(weights: Floats, means: Floats, covariances: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of y at each x. The variance includes the spread between components."""
    var_x, cov_xy, _, var_y = covariances.reshape(-1, 4).T
    offset = x[:, None] - means[:, 0]
    share = softmax(np.log(weights) - 0.5 * (np.log(var_x) + offset**2 / var_x), axis=1)
    local_mean = means[:, 1] + cov_xy / var_x * offset
    mean = (share * local_mean).sum(axis=1)
    return mean, (share * (var_y - cov_xy**2 / var_x + (local_mean - mean[:, None]) ** 2)).sum(axis=1)


def ask_posterior(
    draw: qg.Draw, prompt: qg.Message, pair: Mixture, places: ArrayLike, asked: int, **settings: Unpack[Settings]
) -> tuple[qg.Ask, float]:
    """Asks for the posterior of one of two Gaussians on a line, counted from 0, at one of `places`, which it returns.

    The prompt prints that place from `given`. Any `explain` comes before the working.
    """
    xs = np.asarray(places)
    variances = pair.covariances.ravel()
    densities = GAUSSIAN(xs[:, None], pair.means.ravel(), variances)
    products = pair.weights * densities
    mistaken = {"no_priors": densities, "other": products[:, ::-1]}
    if variances[0] != variances[1]:
        mistaken["no_factor"] = products * np.sqrt(2 * np.pi * variances)

    def share(scores: Floats) -> Floats:
        return np.asarray(scores[..., asked] / scores.sum(axis=-1))

    rivals = [*map(share, mistaken.values()), products[:, asked], np.full(len(xs), pair.weights[asked])]
    is_telling = (np.abs(rivals - share(products)) > 2.5 * _POSTERIOR_TOLERANCE).all(axis=0)
    evidence = products.sum(axis=1)
    is_shared = (evidence >= _LEAST_EVIDENCE) & (products.min(axis=1) >= _LEAST_POSTERIOR * evidence)
    usable = np.flatnonzero(is_telling & is_shared)
    qg.require(len(usable), "no point tells Bayes' rule from the slips")
    place = draw.pick(usable)

    x = float(xs[place])
    both = products[place]
    slips = {
        _TEXT.slip[name](own=scores[place, asked], both=scores[place]): share(scores[place])
        for name, scores in mistaken.items()
    }
    slips[_TEXT.slip.no_density(number=asked + 1)] = pair.weights[asked]
    slips[_TEXT.slip.undivided(own=both[asked])] = both[asked]
    lines = [
        _TEXT.product(
            number=k + 1, weight=pair.weights[k], mean=pair.means[k, 0], variance=variances[k], x=x, product=both[k]
        )
        for k in range(2)
    ]
    working = _TEXT.working(products=lines, own=both[asked], both=both)
    settings["explain"] = qg.sentences(settings["explain"], working) if "explain" in settings else working
    return qg.numeric(prompt, share(both), tolerance=_POSTERIOR_TOLERANCE, slips=slips, **settings), x


def posterior_from_odds(
    weights: Sequence[float], means: Sequence[float], variances: Sequence[float], x: float, asked: int
) -> float:
    """For a check of `ask_posterior`: the sigmoid of the log-odds, with no density computed."""
    other = 1 - asked
    log_odds = log(weights[asked] / weights[other]) - log(variances[asked] / variances[other]) / 2
    log_odds += (x - means[other]) ** 2 / (2 * variances[other]) - (x - means[asked]) ** 2 / (2 * variances[asked])
    return 1 / (1 + exp(-log_odds))

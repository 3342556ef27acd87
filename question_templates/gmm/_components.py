"""Mixture components that are not Gaussian: their wording, their samples, and the two steps of EM."""

from math import comb, exp, factorial, prod
from typing import NamedTuple

import numpy as np
from scipy import stats

import quizgen as qg
from quizgen.kit import Floats

TEXT = qg.Messages(
    "other_components",
    model={
        "binomial": r"""For each observation, one of two coins is picked and tossed 4 times, and $x$ is the number of heads. Coin
            $k$ is component $k$ of a mixture: it is picked with probability $\pi_k$, and shows heads with probability
            $\theta_k$.""",
        "bernoulli": r"""Vectors of three bits are modelled as a mixture of two components. Component $k$ has the weight $\pi_k$,
            and sets bit $j$ to 1 with probability $\theta_{kj}$, independently of the other bits.""",
        "poisson": r"""Counts are modelled as a mixture of two Poisson distributions. Component $k$ has the weight $\pi_k$ and the
            rate $\theta_k$.""",
        "exponential": r"""Waiting times are modelled as a mixture of two exponential distributions. Component $k$ has the weight
            $\pi_k$ and the rate $\theta_k$.""",
    },
    formula={
        "binomial": r"A component gives $x$ the probability $p_k(x) = \frac{4!}{x!\,(4 - x)!} \theta_k^x (1 - \theta_k)^{4 - x}$.",
        "bernoulli": r"A component's $p_k(x)$ has the factor $\theta_{kj}$ for each 1 and the factor $1 - \theta_{kj}$ for each 0.",
        "poisson": r"A component gives $x$ the probability $p_k(x) = \frac{1}{x!} \theta_k^x e^{-\theta_k}$.",
        "exponential": r"A component has the density $p_k(x) = \theta_k e^{-\theta_k x}$.",
    },
    update={
        "binomial": "The new probability is the weighted number of heads over the weighted number of tosses.",
        "bernoulli": "The new probability is the weighted share of the vectors in which that bit is 1.",
        "poisson": "The new rate is the weighted mean of the counts.",
        "exponential": "The new rate is the reciprocal of the weighted mean of the waiting times.",
    },
    result={
        "binomial": r"$$\frac{ {{ shares | products(values) }} }{4 \cdot {{ total }} } = {{ answer }}$$",
        "bernoulli": r"$$\frac{ {{ shares | products(values) }} }{ {{ total }} } = {{ answer }}$$",
        "poisson": r"$$\frac{ {{ shares | products(values) }} }{ {{ total }} } = {{ answer }}$$",
        "exponential": r"$$\frac{ {{ total }} }{ {{ shares | products(values) }} } = {{ answer }}$$",
    },
)
TOSSES = 4
BITS = 3


class Model(NamedTuple):
    """`thetas` is indexed [component, column], and data [observation, column]. Only vectors of bits have several columns."""

    family: str
    weights: Floats
    thetas: Floats

    def likelihoods(self, data: Floats) -> Floats:
        """Indexed [observation, component]."""
        x = data[:, None]
        if self.family == "exponential":
            factors = stats.expon.pdf(x, scale=1 / self.thetas)
        elif self.family == "poisson":
            factors = stats.poisson.pmf(x, self.thetas)
        else:
            factors = stats.binom.pmf(x, TOSSES if self.family == "binomial" else 1, self.thetas)
        return np.asarray(factors.prod(axis=2))

    def shares(self, data: Floats) -> Floats:
        joint = self.weights * self.likelihoods(data)
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))


def theta_of(family: str, mean: float) -> float:
    """The parameter of the component that has this mean."""
    if family == "exponential":
        return 1 / mean
    return mean / TOSSES if family == "binomial" else mean


def sample(draw: qg.Draw, family: str, count: int) -> tuple[Model, Floats]:
    """A model, and distinct observations."""
    rng = draw.rng
    weight = draw.pick([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    if family == "bernoulli":
        thetas = rng.integers(2, 9, (2, BITS)) / 10
        # The binary digits of distinct numbers.
        data = rng.choice(2**BITS, count, replace=False)[:, None] >> np.arange(BITS) & 1
    else:
        low, high, values = {
            "binomial": ([0.2, 0.3, 0.4], [0.6, 0.7, 0.8], np.arange(TOSSES + 1)),
            "poisson": ([1, 1.5, 2], [3, 3.5, 4], np.arange(6)),
            "exponential": ([0.4, 0.5, 0.6], [1.5, 2, 3], np.array([0.1, 0.2, 0.4, 0.5, 0.8, 1, 1.5, 2, 2.5])),
        }[family]
        thetas = rng.permutation([[draw.pick(low)], [draw.pick(high)]])
        data = rng.choice(values, (count, 1), replace=False)
    return Model(family, np.array([weight, round(1 - weight, 1)]), thetas), data


def printed_likelihood(family: str, x: float, theta: float) -> float:
    """For the checks: of one column, written out from the definition."""
    if family == "exponential":
        return theta * exp(-theta * x)
    if family == "poisson":
        return float(theta**x * exp(-theta) / factorial(int(x)))
    tosses = TOSSES if family == "binomial" else 1
    return float(comb(tosses, int(x)) * theta**x * (1 - theta) ** (tosses - x))


def printed_joint(shown: qg.Shown, observation: Floats) -> list[float]:
    """For the checks: weight times likelihood for each component."""
    joint = []
    for weight, thetas in zip(shown["weights"], shown["thetas"], strict=True):
        columns = zip(np.ravel(observation).tolist(), np.ravel(thetas).tolist(), strict=True)
        joint.append(weight * prod(printed_likelihood(shown["family"], x, theta) for x, theta in columns))
    return joint

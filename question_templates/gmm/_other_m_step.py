"""The M-step for a mixture that is not Gaussian: one component's new weight and parameter."""

from math import log, prod

import numpy as np
from scipy.optimize import minimize_scalar

import quizgen as qg
from quizgen.kit import Floats, answers

from . import _components

TEXT = qg.Messages(
    "other_m_step",
    weight={
        "ask": r"Find $\pi_{{ component }}$ after the M-step.",
        "complement": "The responsibilities for an observation sum to 1, so those of component 2 are $1 - r_1$.",
        "working": "The new weight is the mean responsibility: $({{ shares | terms }}) / {{ shares | length }} = {{ answer }}$.",
        "hard": "Assigns each observation wholly to its more probable component.",
        "other": "Gives the weight of the other component.",
    },
    theta={
        "number": r"Find $\theta_{{ component }}$ after the M-step.",
        "vector": r"Find $\theta_{ {{ component }}{{ bit }} }$, the parameter of component {{ component }} for bit {{ bit }}, after the M-step.",
        "method": r"""The M-step maximises the log-likelihood in which each observation is weighted by the component's
            responsibility for it. These weights add up to ${{ total }}$, the sum that gave the new $\pi_{{ component }}$.""",
        "count": "Divides the weighted sum by the number of observations, not by the sum of the responsibilities.",
        "unweighted": "Ignores the responsibilities.",
        "other": "Uses the responsibilities of the other component.",
        "mean": "Gives the weighted mean of the observations, and does not turn it into the parameter.",
    },
)
LEAST_TOTAL = 0.5
# The sum of the responsibilities is the number of observations times the new weight.
WEIGHTED_MEAN = "weighted_sum / (observations * weight)"
FROM_THE_WEIGHT = {
    "binomial": f"{WEIGHTED_MEAN} / {_components.TOSSES}",
    "bernoulli": WEIGHTED_MEAN,
    "poisson": WEIGHTED_MEAN,
    "exponential": "observations * weight / weighted_sum",
}


def parts(draw: qg.Draw, family: str, data: Floats, shares: Floats, lead: str, is_given: bool) -> list[qg.Ask]:
    """`shares` are those of the component in question. Where they are not given, the working prints them rounded."""
    return [weight_part(shares, lead, is_given), theta_part(draw, family, data, shares, is_given)]


def weight_part(shares: Floats, lead: str, is_given: bool) -> qg.Ask:
    text = TEXT.weight
    slips = {text.hard: np.mean(shares > 0.5), text.other: 1 - shares.mean()}
    working = qg.sentences(lead, text.working(shares=shares.round(3)))
    return qg.numeric(
        text.ask,
        round(shares.mean(), 9),
        decimals=3,  # with two, it would not give the parameter
        tolerance=0.001 if is_given else 0.01,
        slips=slips,
        name="weight",
        explain=working,
        points=1 if is_given else 3,
        check=weight_by_search,
    )


def theta_part(draw: qg.Draw, family: str, data: Floats, shares: Floats, is_given: bool) -> qg.Ask:
    printed = shares.round(3)
    tolerance = 0.01 if is_given else 0.02
    bit = draw.pick(range(data.shape[1]))
    values = data[:, bit]
    qg.require(np.count_nonzero(values) > 1 and np.ptp(values), "the bit is hardly ever or always set")
    mean = float(np.average(values, weights=shares))
    text = TEXT.theta
    means = {
        text.count: np.mean(shares * values),
        text.unweighted: values.mean(),
        text.other: np.average(values, weights=1 - shares),
    }
    slips = {why: _components.theta_of(family, float(value)) for why, value in means.items()}
    if family in ("binomial", "exponential"):
        slips[text.mean] = mean
    sums = {"shares": printed, "values": values, "total": printed.sum()}
    method = text.method(total=printed.sum(), weighted_sum=shares @ values, observations=len(values))
    working = qg.sentences(method, _components.TEXT.update[family], _components.TEXT.result[family](**sums))
    prompt = text.vector(bit=bit + 1) if family == "bernoulli" else text.number
    theta = round(_components.theta_of(family, mean), 9)
    qg.require(shares.sum() > LEAST_TOTAL, "the component has hardly any of the data")
    from_rounded = _components.theta_of(family, float(np.average(values, weights=shares.round(2))))
    qg.require(abs(from_rounded - theta) <= tolerance / 2, "rounded responsibilities would be marked wrong")
    answers.require_fraction(theta)
    return qg.numeric(
        prompt,
        theta,
        tolerance=tolerance,
        slips=slips,
        follows=FROM_THE_WEIGHT[family],
        explain=working,
        points=2,
        check=theta_by_search,
    )


def weighted_data(shown: qg.Shown) -> list[tuple[Floats, float]]:
    """Each observation, with the responsibility of the component in question."""
    if shown["ask"] == "m-step":
        (_, *items), (_, *firsts) = shown["rows"]
    else:
        items = shown["items"]
        joints = [_components.printed_joint(shown, each.values["value"]) for each in items]
        firsts = [first / (first + second) for first, second in joints]
    shares = [first if shown["component"] == 1 else 1 - first for first in firsts]
    return [(each.values["value"], share) for each, share in zip(items, shares, strict=True)]


def weight_by_search(shown: qg.Shown) -> qg.Computed:
    shares = [share for _, share in weighted_data(shown)]

    def cost(weight: float) -> float:
        return -log(prod(weight**share * (1 - weight) ** (1 - share) for share in shares))

    return qg.Computed(round(minimize_scalar(cost, bounds=(0, 1), options={"xatol": 1e-9}).x, 6))


def theta_by_search(shown: qg.Shown) -> qg.Computed:
    """Maximise the expected log-likelihood numerically."""
    family = shown["family"]
    data = weighted_data(shown)
    column = shown["bit"] - 1 if family == "bernoulli" else 0

    def cost(theta: float) -> float:
        return -sum(share * log(_components.printed_likelihood(family, x[column], theta)) for x, share in data)

    top = 1 if family in ("bernoulli", "binomial") else 12
    return qg.Computed(round(minimize_scalar(cost, bounds=(0, top), options={"xatol": 1e-9}).x, 6))

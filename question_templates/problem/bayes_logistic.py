import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints
from quizgen.kit.conventions import SIGMOID

from . import _bayes_logistic_checks as checks
from . import _shared
from ._bayes_logistic_data import CELLS, Fit, sample
from ._bayes_logistic_text import TEXT

GRADIENT_TOLERANCE = 0.05


def second_share(pair: Floats | Ints) -> float:
    return float(pair[1] / pair.sum())


def conditionals_part(fit: Fit) -> qg.Ask:
    text = TEXT.conditionals
    ones = fit.counts @ CELLS
    sizes = fit.sizes[:, None]
    return qg.table(
        text.ask,
        fit.theta,
        rows=["$y = 0$", "$y = 1$"],
        columns=["$j = 1$", "$j = 2$"],
        tolerance=0.005,
        slips={text.unsmoothed: ones / sizes, text.denominator: (ones + 1) / sizes},
        name="theta",
        explain=text.working,
        points=2,
        check=checks.conditionals,
    )


def posterior_part(fit: Fit, column: int) -> qg.Ask:
    text = TEXT.posterior
    query = CELLS[column]
    posterior = second_share(fit.joint(query))
    slips = {
        text.no_prior: second_share(fit.joint(query) / fit.sizes),
        text.counted: second_share(fit.counts[:, column]),
        text.other: 1 - posterior,
    }
    return qg.numeric(
        text.ask(query=query),
        posterior,
        slips=slips,
        name="posterior",
        # The factor of a feature is θ where it is 1, and 1 - θ where it is 0.
        follows="1 / (1 + sizes[0] / sizes[1] * exp(sum(ln((1 - query - theta[0]) / (1 - query - theta[1])))))",
        explain=text.working(factors=fit.factors(query)),
        points=2,
        check=checks.posterior,
    )


def weights_part(fit: Fit) -> qg.Ask:
    text = TEXT.weights
    parameters = np.append(fit.weights, fit.log_odds[0])
    _shared.require_fractional(parameters)
    present = np.log(np.append(fit.theta[1] / fit.theta[0], fit.sizes[1] / fit.sizes[0]))
    return qg.table(
        text.ask,
        parameters,
        columns=[TEXT.heading.across, TEXT.heading.up, TEXT.heading.bias],
        tolerance=0.02,
        slips={text.present: present, text.base: parameters / np.log(10)},
        name="fit",
        follows=[
            "ln(theta[1] * (1 - theta[0]) / (1 - theta[1]) / theta[0])",
            "ln(sizes[1] / sizes[0]) + sum(ln((1 - theta[1]) / (1 - theta[0])))",
        ],
        explain=text.working(fit=parameters),
        points=3,
        check=checks.weights,
    )


def require_roundable(fit: Fit, cells: Ints, totals: Ints, p: Floats) -> None:
    """Each p is multiplied by up to a dozen examples. Carrying it, or the weights, to two decimals must cost no marks."""
    from_rounded = SIGMOID(cells @ fit.weights.round(2) + fit.log_odds[0].round(2))
    drifts = (np.array([p.round(2), from_rounded, from_rounded.round(2)]) - p) @ totals
    qg.require(abs(drifts).max() < GRADIENT_TOLERANCE - 0.005, "rounding moves the gradient too far")


def gradient_part(fit: Fit, feature: int) -> qg.Ask:
    text = TEXT.gradient
    is_on = CELLS[:, feature - 1] == 1
    cells = CELLS[is_on]
    totals = fit.counts[:, is_on].sum(axis=0)
    p = SIGMOID(fit.log_odds[is_on])
    gradient = fit.gradient[feature - 1]
    _shared.require_fractional(gradient)
    qg.require(abs(abs(gradient) - 0.5) > GRADIENT_TOLERANCE + 0.005, "writing one half would earn the points")
    require_roundable(fit, cells, totals, p)
    return qg.numeric(
        text.ask(feature=feature),
        gradient,
        tolerance=GRADIENT_TOLERANCE,
        slips={text.sign: -gradient, text.once: np.sum(2 * p - 1)},
        follows="dot(totals, sigmoid(dot(cells, [fit[0], fit[1]]) + fit[2])) - ones[1][feature - 1]",
        explain=text.working(feature=feature, cells=cells, totals=totals, p=p),
        points=3,
        check=checks.gradient,
    )


def copied_part(fit: Fit, query: Ints, feature: int) -> qg.Ask:
    text = TEXT.copied
    joint = fit.joint(query)
    repeated = fit.factors(query)[:, feature - 1]
    posterior = second_share(joint * repeated)
    qg.require(0.05 < posterior < 0.95, "the posterior is nearly certain")
    ratio = "(1 - query[feature - 1] - theta[0][feature - 1]) / (1 - query[feature - 1] - theta[1][feature - 1])"
    return qg.numeric(
        text.ask(feature=feature, longer=np.append(query, query[feature - 1])),
        posterior,
        slips={text.unchanged: second_share(joint), text.squared: second_share(joint**2)},
        follows=f"posterior / (posterior + (1 - posterior) * {ratio})",
        explain=text.working(feature=feature, repeated=repeated, query=query),
        points=2,
        check=checks.copied,
    )


@qg.question_type("problem.bayes-logistic", TEXT, style="calculation", difficulty="hard", minutes=20, text_only=True)
def bayes_logistic(draw: qg.Draw) -> qg.Draft:
    column = draw.per_entry([1, 2])
    feature = draw.key([1, 2])
    fit = sample(draw, column, feature)
    parts = [
        conditionals_part(fit),
        posterior_part(fit, column),
        copied_part(fit, CELLS[column], draw.pick([1, 2])),
        weights_part(fit),
        gradient_part(fit, feature),
        _shared.claims_part(draw, TEXT.ideas, checks.claims),
    ]
    work = {
        "sizes": fit.sizes,
        "ones": fit.counts @ CELLS,
        "theta": fit.theta,
        "joint": fit.joint(CELLS[column]),
    }
    return qg.Draft(parts, given={"counts": fit.counts.tolist()}, work=work)

"""The gradient of linear and logistic regression, from scikit-learn and from the printed loss."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import SGDClassifier, SGDRegressor

import quizgen as qg
from quizgen.kit import Floats, checking

Model = Literal["linear", "logistic"]
PARAMETERS = (-0.8, -0.5, -0.4, -0.2, 0.2, 0.4, 0.5, 0.8)
BIAS = 2
ONE_STEP = {
    "penalty": None,
    "learning_rate": "constant",
    "eta0": 1.0,
    "max_iter": 1,
    "tol": None,
    "shuffle": False,
    "random_state": 0,
}


class Problem(NamedTuple):
    """Parameters are (w₁, w₂, b), and `inputs` end in a 1 to match. `factor` is the 2 of a square that has no ½."""

    model: Model
    inputs: Floats
    targets: Floats
    start: Floats
    factor: int

    def predictions(self, parameters: Floats) -> Floats:
        scores = self.inputs @ parameters
        return np.asarray(expit(scores) if self.model == "logistic" else scores)

    def errors(self, parameters: Floats) -> Floats:
        """As a solution prints them."""
        return np.round(self.predictions(parameters) - self.targets, 3)

    def gradient(self, parameters: Floats, row: int) -> Floats:
        """Of one sample's loss: it is what scikit-learn subtracts at a learning rate of 1."""
        inputs = self.inputs[[row], :BIAS]
        targets = self.targets[[row]]
        start = {"coef_init": parameters[:BIAS].copy(), "intercept_init": parameters[BIAS:].copy()}
        if self.model == "linear":
            learner = SGDRegressor(loss="squared_error", **ONE_STEP).fit(inputs, targets, **start)
        else:
            # A classifier wants to see both classes, so the other one comes with a weight of zero.
            learner = SGDClassifier(loss="log_loss", **ONE_STEP)
            learner.fit(inputs[[0, 0]], np.append(targets, 1 - targets), sample_weight=[1, 0], **start)
        return np.asarray(self.factor * (parameters - np.append(learner.coef_, learner.intercept_)))


def printed_loss(shown: qg.Shown, parameters: Floats, row: int) -> float:
    _, first, second, target = shown["table"][row + 1]
    score = parameters[0] * first + parameters[1] * second + parameters[2]
    if shown["model"] == "logistic":
        return float(np.log1p(np.exp(-score if target else score)))
    return float((score - target) ** 2 / shown["divisor"])


def by_differences(shown: qg.Shown, parameters: Floats, row: int) -> Floats:
    """The gradient of one sample's printed loss."""

    def slope_along(direction: Floats) -> float:
        return checking.slope(lambda step: printed_loss(shown, parameters + step * direction, row))

    return np.array([slope_along(axis) for axis in np.eye(len(parameters))])


def from_the_printed_loss(shown: qg.Shown) -> qg.Computed:
    start = np.array([*shown["weights"], shown["bias"]], dtype=float)
    rate = shown["rate"]
    asked = shown.part.prompt.name
    index = BIAS if asked in ("bias", "first") else shown["index"] - 1
    if shown["ask"] == "stochastic":
        for row in range(1 if asked == "first" else 2):
            start = start - rate * by_differences(shown, start, row)
        return qg.Computed(start[index])
    gradients = [by_differences(shown, start, row) for row in range(len(shown["table"]) - 1)]
    is_sum = shown["ask"] == "batch" and shown["total"] == "sum"
    gradient = np.sum(gradients, axis=0) if is_sum else np.mean(gradients, axis=0)
    if asked in ("slope", "norm"):
        return qg.Computed(gradient[index] if asked == "slope" else np.linalg.norm(gradient))
    if shown["ask"] == "penalised":
        gradient[:BIAS] += 2 * shown["penalty"] * start[:BIAS]
    if shown["ask"] == "clipped":
        gradient *= min(1, shown["threshold"] / np.linalg.norm(gradient))
    return qg.Computed(start[index] - rate * gradient[index])


def sample(draw: qg.Draw, model: Model, count: int) -> Problem:
    factor = draw.per_entry([1, 2]) if model == "linear" else 1
    inputs = np.column_stack([draw.rng.choice([-3, -2, -1, 1, 2, 3], (count, 2)), np.ones(count)])
    qg.require(len(np.unique(inputs, axis=0)) == count, "two samples have the same input")
    start = draw.rng.choice(PARAMETERS, 3)
    scores = inputs @ start
    if model == "linear":
        return Problem(model, inputs, np.floor(scores) + draw.rng.choice([-2, -1, 2, 3], count), start, factor)
    qg.require(np.abs(scores).min() > 0.1, "a probability of one half needs no sigmoid")
    labels = (draw.pick([0, 1]) + draw.rng.permutation(count)) % 2
    return Problem(model, inputs, labels.astype(float), start, factor)


def wrong_slopes(problem: Problem, rows: list[int], index: int, slope: float, count: int = 1) -> dict[str, float]:
    """What the mistakes that any form allows make of a derivative at the start."""
    if problem.model == "logistic":
        raw_errors = (problem.inputs @ problem.start - problem.targets)[rows]
        return {"sign": -slope, "score": float(raw_errors @ problem.inputs[rows, index] / count)}
    return {"sign": -slope} | ({"halved": slope / 2} if problem.factor == 2 else {"doubled": 2 * slope})

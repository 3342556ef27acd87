"""Networks with one hidden layer and a linear output, small enough to be evaluated by hand."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.conventions import SIGMOID

Activation = Literal["relu", "sigmoid", "tanh"]

TEXT = qg.Messages(
    "nn_units",
    activation={
        "relu": "The hidden units have the ReLU activation $g$, and the output unit is linear.",
        "sigmoid": "The hidden units have the logistic sigmoid activation $g$, and the output unit is linear.",
        "tanh": "The hidden units have the tanh activation $g$, and the output unit is linear.",
    },
    definition="The activation is $g(z) = {{ formula }}$.",
)
FORMULAS = {
    "relu": qg.Formula(r"\max(0, z)", lambda z: np.maximum(0, z), z="z"),
    "sigmoid": SIGMOID,
    "tanh": qg.Formula(r"\tanh(z)", lambda z: np.tanh(z), z="z"),
}
SMALL_WEIGHTS = (-3.0, -2.0, -1.0, 1.0, 2.0, 3.0)
# Tried for each unit's incoming weights, of which the set with the smallest bias is kept.
TRIES = 60


def activate(activation: Activation, z: ArrayLike) -> Floats:
    return np.asarray(FORMULAS[activation](np.asarray(z)))


def definition(activation: Activation) -> str:
    """For the solution. In the question, it would leave nothing to know."""
    message: qg.Message = TEXT.definition(formula=FORMULAS[activation])
    return message


class Network(NamedTuple):
    """y = v · g(x w + b) + c, with `w` indexed [input, hidden unit]."""

    w: Floats
    b: Floats
    v: Floats
    c: float
    activation: Activation

    def sums(self, x: Floats) -> Floats:
        return x @ self.w + self.b

    def hidden(self, x: Floats) -> Floats:
        return activate(self.activation, self.sums(x))

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.hidden(x) @ self.v + self.c)


def with_sums(rng: np.random.Generator, x: Floats, sums: Floats, v: Floats, activation: Activation) -> Network:
    """Small whole weights and biases, none of them zero, under which the hidden units have these sums at `x`."""
    columns = []
    for wanted in sums:
        candidates = rng.choice(SMALL_WEIGHTS, (TRIES, len(x)))
        biases = wanted - candidates @ x
        awkwardness = np.where(biases == 0, np.inf, np.maximum(np.abs(biases), max(SMALL_WEIGHTS)))
        columns.append(candidates[awkwardness.argmin()])
    w = np.column_stack(columns)
    return Network(w, sums - x @ w, v, float(rng.choice(SMALL_WEIGHTS)), activation)

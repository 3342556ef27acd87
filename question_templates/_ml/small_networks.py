"""Networks with one hidden layer and a linear output, evaluated and trained by scikit-learn."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from quizgen.numerics.arrays import Floats

Activation = Literal["relu", "sigmoid", "tanh"]


def activate(activation: Activation, a: ArrayLike) -> Floats:
    return np.asarray({"relu": np.maximum(a, 0), "sigmoid": expit(a), "tanh": np.tanh(a)}[activation])


class Network(NamedTuple):
    """y = v · g(x w + b) + c, with `w` indexed [input, hidden unit]."""

    w: Floats
    b: Floats
    v: Floats
    c: float
    activation: Activation

    def hidden(self, x: Floats) -> Floats:
        return activate(self.activation, x @ self.w + self.b)

    def predict(self, rows: Floats) -> Floats:
        return np.asarray(self._estimator().predict(rows))

    def stepped(self, x: Floats, target: float, rate: float) -> "Network":
        """The network after one step of gradient descent on (y - target)² / 2."""
        model = self._estimator(rate).partial_fit([x], [target])
        (w, v), (b, c) = model.coefs_, model.intercepts_
        return Network(w, b, v[:, 0], float(c[0]), self.activation)

    def _estimator(self, rate: float = 1.0) -> Any:
        name = "logistic" if self.activation == "sigmoid" else self.activation
        plain_descent = {"solver": "sgd", "learning_rate": "constant", "momentum": 0.0, "alpha": 0.0, "shuffle": False}
        model = MLPRegressor(
            hidden_layer_sizes=(len(self.b),), activation=name, learning_rate_init=rate, random_state=0, **plain_descent
        )
        # An estimator has no weights to overwrite until it has seen a sample.
        model.partial_fit(np.zeros((1, len(self.w))), [0.0])
        values = (self.w, self.v[:, None], self.b, self.c)
        for array, value in zip([*model.coefs_, *model.intercepts_], values, strict=True):
            array[:] = value
        return model


def with_whole_numbers(rng: np.random.Generator, x: Floats, units: int, activation: Activation) -> Network:
    """Small non-zero weights under which, at `x`, the units' weighted sums differ, with both signs among them."""
    sizes = np.arange(1, 6 if activation == "relu" else 4)
    sums = rng.permutation(rng.choice(sizes, units, replace=False) * np.resize([1, -1], units))
    candidates = rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0], (units, 60, len(x)))
    biases = sums[:, None] - candidates @ x
    best = np.argmin(np.maximum(np.abs(biases), 3) + 9 * (biases == 0), axis=1)
    w, b = candidates[np.arange(units), best].T, biases[np.arange(units), best]
    v = rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0], units, replace=False)
    return Network(w, b, v, float(rng.choice([-3, -2, -1, 1, 2, 3])), activation)

"""What the questions on logistic regression share: how labels are written, and scikit-learn's account of a model."""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from quizgen.kit import classifiers
from quizgen.kit.conventions import Labels

# Sizes of a score at which the probability is neither a half, nor so small that rounding it spoils the loss.
LEAST_SCORE = 0.25
MOST_SCORE = 2.25


def written(is_positive: bool, labels: Labels) -> str:
    negative, positive = labels.value.split("/")
    return positive if is_positive else negative


def loss_tolerance(probability: float) -> float:
    """Wide enough for a student who rounds the true class's probability to two decimals."""
    return ceil(100 * (0.01 + 0.005 / probability)) / 100


def library_model(w: ArrayLike, b: float) -> Any:
    """A `LogisticRegression` for the labels 0 and 1 with these weights, for checks that use none of our formulas."""
    model = classifiers.unpenalised_logistic(tolerance=1e-4, iterations=1)
    model.coef_ = np.array([w], dtype=float)
    model.intercept_ = np.array([b], dtype=float)
    model.classes_ = np.array([0, 1])
    return model

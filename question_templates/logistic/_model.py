"""How the questions on logistic regression state the model and its loss."""

from math import ceil, exp, log

POSITIVE = "{% if labels == '0/1' %}1{% else %}+1{% endif %}"
MODEL = r"$P(y = " + POSITIVE + r" \mid \mathbf{x}) = 1/(1 + e^{-z})$"


def label_text(positive: bool, labels: str) -> str:
    return labels.split("/")[positive]


def loss_by_hand(score: float, positive: bool) -> float:
    """Minus the natural logarithm of the probability of the true class."""
    p = 1 / (1 + exp(-score))
    return -log(p if positive else 1 - p)


def loss_tolerance(probability: float) -> float:
    """Wide enough for a student who rounds the true class's probability to two decimals."""
    return ceil(100 * (0.01 + 0.005 / probability)) / 100

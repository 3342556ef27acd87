"""Locally weighted regression: how every stem defines it, and its predictions."""

import numpy as np
from numpy.typing import ArrayLike

import quizgen as qg
from quizgen.kit import Floats, regression

TEXT = qg.Messages(
    "lwr",
    method=r"""For each query $x_q$, locally weighted regression fits the line that minimises
        $$\sum_i {{ error }}, \qquad \beta_i = {{ kernel }}.$$""",
)
KERNEL = qg.Formula(
    r"\exp\left(-\frac{(x_i - x_q)^2}{2\sigma^2}\right)",
    lambda x, query, width: np.exp(-((x - query) ** 2) / (2 * width**2)),
    x="x_i",
    query="x_q",
    width=r"\sigma",
)
METHOD = TEXT.method(error=regression.WEIGHTED_ERROR, kernel=KERNEL)


def smoother(x: Floats, queries: ArrayLike, width: float) -> Floats:
    """The matrix that turns the training y into the predictions. A curve needs too many lines to fit one by one."""
    column = np.reshape(queries, (-1, 1))
    weights = KERNEL(x, column, width)
    shares = weights / weights.sum(axis=1, keepdims=True)
    means = (shares @ x)[:, None]
    variances = (shares * (x - means) ** 2).sum(axis=1, keepdims=True)
    return np.asarray(shares * (1 + (x - means) * (column - means) / variances))

"""Linear models on the monomials of two inputs up to degree two, and whether such a model can split two classes."""

import numpy as np
from scipy.optimize import nnls
from sklearn.preprocessing import PolynomialFeatures

from quizgen.numerics.arrays import Floats


def monomials(points: Floats) -> Floats:
    """The columns 1, x₁, x₂, x₁², x₁x₂ and x₂²."""
    return np.asarray(PolynomialFeatures(degree=2, include_bias=True).fit_transform(points))


def unavoidable_errors(first: Floats, second: Floats, enough: int) -> int:
    """A lower bound, up to `enough`, on the rows of two classes that any hyperplane gets wrong; 0 if separable.

    Where the classes' convex hulls meet, one of the few rows that span the meeting point must be wrong.
    Those are set aside, and the search is repeated.
    """
    rows = np.vstack(
        [
            np.column_stack([sign * part, np.tile(tag, (len(part), 1))])
            for sign, part, tag in [(1, first, (1, 0)), (-1, second, (0, 1))]
        ]
    )
    target = np.concatenate([np.zeros(first.shape[1]), (1, 1)])
    for found in range(enough):
        weights, residual = nnls(rows.T, target, maxiter=1000)
        if residual > 1e-7:
            return found
        rows = rows[weights == 0]
    return enough

"""Classifiers for the labels 0 and 1, fitted by scikit-learn with every setting explicit."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

from quizgen.kit.kernels import MOST_ITERATIONS
from quizgen.numerics.arrays import Floats, Ints

_HARD = 1e6
# scikit-learn 1.10 replaced C by alpha.
_NO_PENALTY = {"alpha": 0.0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}


@attrs.frozen(eq=False)
class Score:
    """The score w · x + b, which is positive for label 1."""

    w: Floats
    b: float

    @classmethod
    def of(cls, model: Any) -> "Score":
        return cls(model.coef_[0], float(model.intercept_[0]))

    def __call__(self, points: ArrayLike) -> Floats:
        return np.asarray(np.dot(points, self.w) + self.b)

    @property
    def width(self) -> float:
        """The distance between the lines on which the score is ±1."""
        return float(2 / np.linalg.norm(self.w))

    def rounded(self, decimals: int) -> "Score":
        return Score(np.round(self.w, decimals) + 0.0, round(self.b, decimals) + 0.0)

    def margin(self, points: Floats, labels: Ints) -> float:
        """The distance to the nearest point, or a negative number if a point is on the wrong side."""
        return float((signs(labels) * self(points)).min() * self.width / 2)


def signs(labels: Ints) -> Ints:
    return np.where(labels, 1, -1)


def separable(points: Floats, labels: Ints) -> bool:
    """Whether some w and b give y (w · x + b) ≥ 1 at every point."""
    rows = signs(labels)[:, None] * np.column_stack([points, np.ones(len(points))])
    result = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None), method="highs")
    return bool(result.success)


def svm(points: Floats, labels: Ints, c: float = _HARD) -> Any:
    """A fitted linear `SVC`. The default C gives a hard margin, for which the classes must be separable."""
    return SVC(kernel="linear", C=c, tol=1e-9, max_iter=MOST_ITERATIONS).fit(points, labels)


def unpenalised_logistic(tolerance: float, iterations: int) -> Any:
    return LogisticRegression(**_NO_PENALTY, solver="lbfgs", tol=tolerance, max_iter=iterations)


def neighbour_leads(
    points: Floats, labels: Ints, queries: Floats, largest_k: int = 1, metric: str = "euclidean"
) -> Floats:
    """Positive where class 1 wins the vote; column K // 2 is for the odd number K.

    The class that first collects (K + 1) / 2 neighbours wins. Unlike the vote, the difference between the distances
    at which the two classes do so is continuous, so its zero contour is the boundary without a staircase.
    """
    search = NearestNeighbors(n_neighbors=largest_k // 2 + 1, algorithm="kd_tree", metric=metric)
    to_first, to_second = (search.fit(points[labels == label]).kneighbors(queries)[0] for label in (0, 1))
    return np.asarray(to_first - to_second)

"""Linear SVMs and logistic regression for labels 0 and 1, and the geometry of separating lines."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from quizgen.ml.arrays import Floats, Ints

_HARD = 1e6
# scikit-learn 1.10 replaced C by alpha.
_NO_PENALTY = {"alpha": 0.0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
_ANGLES = np.radians(np.arange(360))
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@attrs.frozen(eq=False)
class Line:
    """The score w · x + b, which is positive for label 1."""

    w: Floats
    b: float

    @classmethod
    def of(cls, model: Any) -> "Line":
        return cls(model.coef_[0], float(model.intercept_[0]))

    def __call__(self, points: ArrayLike) -> Floats:
        return np.asarray(np.dot(points, self.w) + self.b)

    @property
    def width(self) -> float:
        """The distance between the lines on which the score is ±1."""
        return float(2 / np.linalg.norm(self.w))

    def rounded(self, decimals: int) -> "Line":
        return Line(np.round(self.w, decimals) + 0.0, round(self.b, decimals) + 0.0)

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
    return SVC(kernel="linear", C=c, tol=1e-9).fit(points, labels)


def multipliers(model: Any) -> Floats:
    """α for every training point of a two-class `SVC`."""
    alphas = np.zeros(model.shape_fit_[0])
    alphas[model.support_] = np.abs(model.dual_coef_[0])
    return np.round(alphas, 6)


def one_versus_all(points: Floats, labels: Ints) -> list[Line]:
    """A hard-margin SVM for each class against the rest. Given all the labels, `SVC` would train one per pair."""
    return [Line.of(svm(points, (labels == label).astype(int))) for label in np.unique(labels)]


def logistic(points: Floats, labels: Ints) -> Any | None:
    """Unpenalised logistic regression, or None for separable classes, whose weights would grow without end."""
    if separable(points, labels):
        return None
    return unpenalised_logistic(1e-7, 100).fit(points, labels)


def facing_edges(positive: Floats, negative: Floats) -> tuple[Floats, Floats]:
    """Along each of `DIRECTIONS`, where the negative points end and where the positive ones begin."""
    return (negative @ DIRECTIONS.T).max(axis=0), (positive @ DIRECTIONS.T).min(axis=0)


def widest_gap(positive: Floats, negative: Floats) -> float:
    """The widest empty band between two sets. If their convex hulls overlap, minus the depth of the overlap."""
    end, start = facing_edges(positive, negative)
    return float((start - end).max())


def unpenalised_logistic(tolerance: float, iterations: int) -> Any:
    return LogisticRegression(**_NO_PENALTY, solver="lbfgs", tol=tolerance, max_iter=iterations)

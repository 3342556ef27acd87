"""Linear SVMs and logistic regression for labels 0 and 1, and the geometry of separating lines."""

from typing import Any

import numpy as np

from quizgen.kit.classifiers import Score as Line
from quizgen.kit.classifiers import separable, signs, svm, unpenalised_logistic
from quizgen.numerics.arrays import Floats, Ints

__all__ = ["Line", "separable", "signs", "svm", "unpenalised_logistic"]

_ANGLES = np.radians(np.arange(360))
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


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

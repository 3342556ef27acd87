"""The RBF kernel exp(-‖x - x'‖² / 2σ²), always in terms of its width σ."""

from typing import Any

import numpy as np
from sklearn.svm import SVC, SVR

from quizgen.engine.draw import require
from quizgen.kit.contours import Grid
from quizgen.kit.conventions import gamma
from quizgen.numerics.arrays import Floats, Ints

# For every SVM. Without a limit, libsvm can go round for ever; at the limit it warns, which repeats the draw.
MOST_ITERATIONS = 1_000_000


def fit_svc(points: Floats, labels: Ints, c: float, width: float) -> Any:
    return SVC(kernel="rbf", C=c, gamma=gamma(width), tol=1e-5, max_iter=MOST_ITERATIONS).fit(points, labels)


def fit_svr(points: Floats, c: float, epsilon: float, width: float) -> Any:
    """An `SVR` fitted to (x, y) rows."""
    model = SVR(kernel="rbf", C=c, epsilon=epsilon, gamma=gamma(width), tol=1e-6, max_iter=MOST_ITERATIONS)
    return model.fit(points[:, :1], points[:, 1])


def signed_multipliers(model: Any) -> Floats:
    """Each training point's weight in the kernel sum: α y for an `SVC`, α - α* for an `SVR`."""
    weights = np.zeros(model.shape_fit_[0])
    weights[model.support_] = model.dual_coef_[0]
    return weights


def decision_on_grid(model: Any, grid: Grid) -> Floats:
    """A fitted two-class RBF `SVC`'s decision function, indexed [y, x].

    The kernel factorises by axis, which makes this some thirty times faster than `decision_function`.
    """
    across, up = (
        np.exp(-model.gamma * (axis[:, None] - sv) ** 2)
        for axis, sv in zip(grid, model.support_vectors_.T, strict=True)
    )
    return np.asarray((up * model.dual_coef_[0]) @ across.T + model.intercept_[0])


def rounded_multipliers(model: object, decimals: int) -> Floats:
    """A fitted model's signed multipliers as printed, still balanced and with the same support."""
    exact = signed_multipliers(model)
    rounded = exact.round(decimals) + 0.0
    largest = np.abs(rounded).argmax()
    rounded[largest] = round(rounded[largest] - rounded.sum(), decimals)
    require((np.abs(rounded[exact != 0]) >= 5 * 10.0**-decimals).all(), "a multiplier is too small to print")
    return rounded

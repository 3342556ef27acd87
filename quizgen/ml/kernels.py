"""The RBF kernel exp(-‖x - x'‖² / 2σ²), always in terms of its width σ."""

from typing import Any

import numpy as np

from quizgen.ml.arrays import Floats
from quizgen.ml.contours import Grid


def gamma(width: float) -> float:
    """scikit-learn's parameter for a kernel of this width."""
    return 1 / (2 * width**2)


def decision_on_grid(model: Any, grid: Grid) -> Floats:
    """A fitted two-class RBF `SVC`'s decision function, indexed [y, x].

    The kernel factorises by axis, which makes this some thirty times faster than `decision_function`.
    """
    across, up = (
        np.exp(-model.gamma * (axis[:, None] - sv) ** 2)
        for axis, sv in zip(grid, model.support_vectors_.T, strict=True)
    )
    return np.asarray((up * model.dual_coef_[0]) @ across.T + model.intercept_[0])

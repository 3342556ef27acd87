"""Wording and panels that the SVR types share."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import curves, kernels
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats

KERNEL = r"$k(x, x') = \exp(-(x - x')^2 / (2\sigma^2))$"
_SLACK_PRICE = r"{% if penalty == 'C' %}C{% else %}\frac{C}{M}{% endif %}"
OBJECTIVE = rf"$\frac{{1}}{{2}}\|\mathbf{{w}}\|^2 + {_SLACK_PRICE} \sum_i (\xi_i + \xi_i^*)$"
TUBE = r"$\varepsilon$-tube"


def tube_panels(
    points: Floats,
    models: Sequence[Any],
    size: tuple[float, float],
    axes: Literal["box", "ticks"],
    rings: bool,
    steps: int,
) -> list[qg.Panel]:
    """Each fitted `SVR` in its tube, on one view. Without `rings`, only the solution marks support vectors."""
    x = np.linspace(*curves.X_RANGE, steps)
    predictions = [model.predict(x[:, None]) for model in models]
    reach = [y + side * model.epsilon for y, model in zip(predictions, models, strict=True) for side in (-1, 1)]
    extent = np.vstack([points, [(x[0], np.min(reach)), (x[-1], np.max(reach))]])
    labels = ("$x$", "$y$") if axes == "ticks" else ("", "")
    view = qg.View.around(extent, size, equal=False, pad=0.03, axes=axes, labels=labels)
    return [_in_tube(view, points, model, x, y, rings) for model, y in zip(models, predictions, strict=True)]


def refitted(view: qg.View, points: Floats, c: float, epsilon: float, width: float) -> qg.Panel:
    """One stop of a slider."""
    model, x = kernels.fit_svr(points, c, epsilon, width), np.linspace(*curves.X_RANGE, 141)
    return _in_tube(view, points, model, x, model.predict(x[:, None]), rings=True)


def _in_tube(view: qg.View, points: Floats, model: Any, x: Floats, y: Floats, rings: bool) -> qg.Panel:
    support = _drawing.support_vectors(points[model.support_], reveal=not rings)
    tube = _drawing.banded_curve(x, y, model.epsilon, "edge of the tube")
    return qg.Panel(view, [qg.Points(points, legend="data"), *tube, support])

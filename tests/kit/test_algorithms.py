"""Our own algorithms and measurements, each against a second method."""

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.svm import SVC

from quizgen.kit import contours, conventions, datasets, kernels
from quizgen.numerics import geometry

GRID = (np.linspace(-4, 4, 80), np.linspace(-3, 3, 60))


def test_the_factorised_kernel_equals_decision_function():
    model = SVC(gamma=conventions.gamma(0.7)).fit(*datasets.moons(np.random.default_rng(0), 40))
    assert kernels.decision_on_grid(model, GRID) == pytest.approx(contours.evaluate(model.decision_function, GRID))


def test_contours_and_measurements_of_an_ellipse():
    values = contours.evaluate(lambda xy: 1 - (((xy @ geometry.rotation(30)) / (3, 1)) ** 2).sum(axis=1), GRID)
    (outline,) = contours.level(GRID, values)
    assert geometry.turning([outline], 0.2) == pytest.approx(2 * np.pi, rel=0.02)
    assert geometry.ellipse_shape(outline) == pytest.approx((3, 30), rel=0.05)
    expected = contours.evaluate(Path(outline).contains_points, GRID)
    assert (geometry.inside(contours.above(GRID, values), *GRID) != expected).mean() < 0.002

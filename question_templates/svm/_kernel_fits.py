"""Datasets that suit one kernel or another, and the picture of an SVM's fit to them."""

from collections.abc import Callable

import numpy as np
from sklearn.svm import SVC

import quizgen as qg
from quizgen.kit import Floats, contours, datasets, geometry, kernels, marks

# The data fill a square of about this half-width, at which the polynomial kernels train quickly.
HALF = 1.0
LATTICE = np.array([(x, y) for x in np.linspace(-0.88, 0.88, 9) for y in np.linspace(-0.88, 0.88, 9)])
SIZE = (50, 50)
JITTER = 0.06
CLEAR_OF_THE_CURVE = 0.05
RBF_WIDTH = 0.45
PENALTY = 100
# Real classes overlap, and at a higher penalty the solver would take very long.
REAL_PENALTY = 3

Shape = Callable[[np.random.Generator, Floats, Floats], Floats]


# Each shape is positive on one class, and changes by about 1 in a unit of distance from its boundary.
def half_plane(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    return y - rng.uniform(-0.3, 0.3)


def oval(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    return np.asarray(np.hypot(x / rng.uniform(1, 1.4), y) - rng.uniform(0.48, 0.58))


def hyperbola(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    return np.asarray(np.abs(y) - np.hypot(rng.uniform(0.25, 0.4), rng.uniform(0.6, 0.9) * x))


def wave(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    """With one crest and one trough."""
    return np.asarray(0.7 * (y - rng.uniform(0.35, 0.45) * np.sin(rng.uniform(3.0, 3.6) * x)))


def ripple(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    """With two crests."""
    return np.asarray(0.6 * (y + rng.uniform(0.3, 0.38) * np.cos(rng.uniform(5.0, 5.6) * x)))


def island(rng: np.random.Generator, x: Floats, y: Floats) -> Floats:
    """Off a shore."""
    return np.asarray(np.minimum(np.hypot(x / 1.3, y - 0.35) - rng.uniform(0.32, 0.38), y + 0.55))


# The round, "radial" boundary is a polynomial's, and the one that looks like a polynomial's graph is the RBF kernel's.
SHAPES: dict[int, dict[str, list[Shape]]] = {
    3: {"linear": [half_plane], "quadratic": [oval, oval, hyperbola], "RBF": [wave, wave, ripple, island]},
    4: {"linear": [half_plane], "quadratic": [oval, oval, hyperbola], "cubic": [wave, island], "RBF": [ripple]},
}


def sample(draw: qg.Draw, shape: Shape) -> datasets.Labelled:
    points = np.round(LATTICE + draw.rng.uniform(-JITTER, JITTER, LATTICE.shape), 2)
    turned = (points - draw.rng.uniform(-0.12, 0.12, 2)) @ geometry.rotation(draw.rng.uniform(0, 360))
    heights = draw.pick([1, -1]) * shape(draw.rng, *turned.T)
    is_clear = np.abs(heights) > CLEAR_OF_THE_CURVE
    return points[is_clear], (heights[is_clear] > 0).astype(int)


def polynomial_values(
    data: datasets.Labelled, degree: int, grid: contours.Grid, is_homogeneous: bool, c: float
) -> Floats:
    constant = int(degree > 1 and not is_homogeneous)
    model = SVC(kernel="poly", degree=degree, gamma=1, coef0=constant, C=c, tol=1e-3, max_iter=kernels.MOST_ITERATIONS)
    model.fit(*data)

    def decision(points: Floats) -> Floats:
        values = (constant + points @ model.support_vectors_.T) ** degree
        return np.asarray(values @ model.dual_coef_[0] + model.intercept_[0])

    return contours.evaluate(decision, grid)


def fitted_in(
    view: qg.View, data: datasets.Labelled, degree: int | None, c: float, width: float, is_homogeneous: bool
) -> qg.Panel:
    grid = view.grid(50)
    if degree:
        values = polynomial_values(data, degree, grid, is_homogeneous, c)
    else:
        values = kernels.decision_on_grid(kernels.fit_svc(*data, c, width), grid)
    return qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *marks.decision_regions(grid, values)])


def picture(
    data: datasets.Labelled, degree: int | None, width: float = RBF_WIDTH, is_homogeneous: bool = False
) -> qg.Panel:
    """Without a `degree`, the kernel is the RBF kernel."""
    view = qg.View((-HALF, HALF), (-HALF, HALF), SIZE, "box", marks.AXES)
    return fitted_in(view, data, degree, PENALTY, width, is_homogeneous)


def real_picture(data: datasets.Labelled, degree: int | None) -> qg.Panel:
    """As `picture`, for a standardised sample of a course's own data."""
    view = qg.View.around(data[0], SIZE, labels=marks.AXES)
    return fitted_in(view, data, degree, REAL_PENALTY, RBF_WIDTH, is_homogeneous=False)

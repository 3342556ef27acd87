"""Classifiers and regression methods, each drawn on a dataset of its own."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, product

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers, contours, curves, datasets, kernels, marks

TEXT = qg.Messages("fitted_methods", data="training point")
X = np.linspace(*curves.X_RANGE, 81)


def _hook(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Two interlocking arcs of unequal size. Equal ones would have one covariance, and a straight Bayes boundary."""
    large = datasets.arc(rng, count // 2, 2.6, (-20, 200), 0.3)
    small = (2.3, 0.5) - datasets.arc(rng, count // 2, 1.7, (0, 170), 0.3)
    return datasets.turned(rng, datasets.labelled([large, small]))


FAMILIES: tuple[datasets.Sampler, ...] = (partial(datasets.wave, noise=0.15), _hook)


def _scores(method: str, points: Floats, labels: Ints, grid: contours.Grid) -> Floats:
    function: Callable[[Floats], Floats]
    match method:
        case "logistic":
            function = classifiers.unpenalised_logistic(1e-6, 200).fit(points, labels).decision_function
        case "bayes":
            function = QuadraticDiscriminantAnalysis(reg_param=0.0).fit(points, labels).decision_function
        case "nearest":
            return contours.evaluate(partial(classifiers.neighbour_leads, points, labels), grid)[..., 0]
        case _:
            return kernels.decision_on_grid(kernels.fit_svc(points, labels, 3, 1.2), grid)
    return contours.evaluate(function, grid)


def boundary(draw: qg.Draw, method: str, size: tuple[int, int]) -> qg.Panel:
    """A few labels are flipped, which only the nearest-neighbour rule will follow."""
    points, labels = datasets.mislabelled(draw.rng, draw.pick(FAMILIES)(draw.rng, 60), 3)
    view = qg.View.around(points, size, labels=marks.AXES)
    grid = view.grid()
    regions = marks.decision_regions(grid, _scores(method, points, labels, grid))
    panel = qg.Panel(view, [*marks.classes(points, labels, marks.NUMBERED_CLASSES), *regions])
    qg.require(panel.paths(), "a classifier predicts one class everywhere")
    return panel


def neighbour_steps(samples: Floats, k: int) -> Floats:
    """The corners of the k-NN regression curve through (x, y) rows."""
    x = np.sort(samples[:, 0])
    edges = np.array([X[0], *(x[:-k] + x[k:]) / 2, X[-1]])
    model = KNeighborsRegressor(k, weights="uniform", algorithm="kd_tree").fit(samples[:, :1], samples[:, 1])
    heights = model.predict((edges[:-1, None] + edges[1:, None]) / 2)
    return np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)])


def _two_relus(samples: Floats) -> Floats:
    """The best such network whose units switch on at whole numbers. Trying them all leaves no local optimum."""
    units = np.array(list(product(combinations(range(2, 9), 2), product([-1, 1], repeat=2))))
    kinks = units[:, :1]
    signs = units[:, 1:]

    def features(x: Floats) -> Floats:
        """Indexed [network, point, feature]."""
        hidden = np.maximum(0, signs * (x[:, None] - kinks))
        return np.dstack([hidden, np.ones(hidden.shape[:2])])

    x, y = samples.T
    weights = (np.linalg.pinv(features(x)) @ y)[..., None]
    best = (((features(x) @ weights)[..., 0] - y) ** 2).sum(axis=1).argmin()
    return np.column_stack([X, features(X)[best] @ weights[best]])


def prediction(draw: qg.Draw, method: str, size: tuple[int, int]) -> qg.Panel:
    # With equal counts, the straight line would always be the picture with the least ink.
    count = draw.pick(range(18, 25) if method == "ridge" else range(13, 25))
    samples = curves.sample(draw.rng, curves.curve(draw.rng, draw.pick(curves.FAMILIES)), count, 0.2)
    match method:
        case "ridge":
            ridge = Ridge(alpha=1, solver="svd").fit(samples[:, :1], samples[:, 1])
            path = np.column_stack([X, ridge.predict(X[:, None])])
        case "network":
            path = _two_relus(samples)
        case "neighbours":
            path = neighbour_steps(samples, draw.pick([3, 4]))
        case _:
            path = np.column_stack([X, kernels.fit_svr(samples, 10, 0.1, 1.6).predict(X[:, None])])
    view = qg.View.around(np.vstack([samples, path]), size, equal=False, pad=0.04, labels=marks.CURVE_AXES)
    curve = qg.Lines([path.round(3)], legend=marks.LEGENDS.prediction)
    return qg.Panel(view, [qg.Points(samples, legend=TEXT.data), curve])

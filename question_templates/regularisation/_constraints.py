"""Ridge regression and the lasso as the lowest squared error within a disc or a diamond."""

import numpy as np
from sklearn.linear_model import Lasso, Ridge

import quizgen as qg
from quizgen.kit import Floats, geometry

from . import _ridge_trends

TEXT = qg.Messages(
    "constraint_regions",
    stem="""Both panels show contours of the squared error of one linear model with two weights. Ridge regression and the
        lasso each confine the weights to one of the two shaded regions.""",
    alt="Elliptical contours around the least-squares weights, beside a disc in one panel and a diamond in the other.",
    unpenalised="least squares",
    ask="Match each method to its solution.",
    method={"ridge": "Ridge regression", "lasso": "Lasso"},
    working=r"""Ridge regression bounds $\weight_1^2 + \weight_2^2$, which gives the disc. The lasso bounds
        $|\weight_1| + |\weight_2|$, which gives the diamond. The solution is the point of the region with the lowest error
        (ringed), which need not be the one nearest to the least-squares weights. For the lasso it is often a corner, where
        one weight is zero, but it can also lie on an edge.""",
)
ORDERS = {"ridge": 2, "lasso": 1}
CANDIDATES = 3
# How far the panels reach on the side of the least-squares weights, and beyond the larger region on the other side.
REACH = 3.7
BORDER = 0.25
# Between neighbouring candidates, as seen from the origin.
DEGREES_APART = 42
# In millimetres, from a candidate to the contour that separates the solution from the others.
LEAST_CLEARANCE = 1.0


def on_border(degrees: Floats, order: int, radius: float) -> Floats:
    directions = np.array([geometry.direction(each) for each in degrees])
    return np.asarray(radius * directions / np.linalg.norm(directions, order, axis=1, keepdims=True))


def solution(method: str, x: Floats, centre: Floats) -> Floats:
    """At a strength that takes roughly half off the weights."""
    steepest = np.abs(x.T @ x @ centre).max()
    if method == "ridge":
        model = Ridge(0.35 * steepest, fit_intercept=False)
    else:
        model = Lasso(0.2 * steepest, fit_intercept=False)
    return np.asarray(model.fit(x, x @ centre).coef_)


def view_of(x: Floats, centre: Floats) -> qg.View:
    radius = max(np.linalg.norm(solution(method, x, centre), order) for method, order in ORDERS.items())
    behind = float(radius) + BORDER
    xlim, ylim = ((-behind, REACH) if weight > 0 else (-REACH, behind) for weight in centre)
    return qg.View(xlim, ylim, (70, 70), "box", (r"$\weight_1$", r"$\weight_2$"))


def picture(draw: qg.Draw, view: qg.View, method: str, x: Floats, centre: Floats, names: list[str]) -> qg.Panel:
    """The first of the `names` is the solution's."""
    best = solution(method, x, centre)
    radius = float(np.linalg.norm(best, ORDERS[method]))
    qg.require(radius > 1, "a region is too small for its points")
    offsets = np.array(draw.key([(-2, -1), (-1, 1), (1, 2)])) * DEGREES_APART
    degrees = np.degrees(np.arctan2(best[1], best[0])) + offsets
    if method == "lasso" and best.all():
        # A corner is on offer even where it is wrong.
        corners = 90 * np.round(degrees / 90)
        nearest = np.abs(corners - degrees).argmin()
        degrees[nearest] = corners[nearest]
    points = np.vstack([best, on_border(degrees, ORDERS[method], radius)])
    qg.require(geometry.smallest_gap(view.mm(points)) > 5, "two candidates are close together")

    # The outermost contour passes between the solution and the next best candidate.
    lowest, second, _ = np.sort(np.linalg.norm((points - centre) @ x.T, axis=1))
    levels = (lowest + second) / 2 * np.array([1, 2, 3]) / 3
    circle = on_border(np.arange(0.0, 361, 3), 2, 1)
    drawn: list[qg.Mark] = [
        qg.Region([on_border(np.arange(0.0, 360, 5), ORDERS[method], radius)], group=0),
        qg.Lines([[(edge, 0) for edge in view.xlim], [(0, edge) for edge in view.ylim]], "guide"),
        qg.Lines([centre + level * circle @ np.linalg.inv(x).T for level in levels], "thin"),
        qg.Points([centre], "centre", legend=TEXT.unpenalised),
        qg.Points(points[np.argsort(names)], names=sorted(names)),
        qg.Points([best], "ring", reveal=True),
    ]
    return qg.Panel(view, drawn)


def draft(draw: qg.Draw) -> qg.Draft:
    centre = draw.rng.uniform(2.7, 3.3) * geometry.direction(draw.key([0, 90, 180, 270]) + draw.rng.uniform(20, 70))
    x = (np.diag([1, draw.rng.uniform(1.6, 2.2)]) @ geometry.rotation(draw.rng.uniform(0, 180))).round(2)
    letters = qg.Candidates(draw, [(method, place) for method in ORDERS for place in range(CANDIDATES)])
    view = view_of(x, centre)
    panels = [
        picture(draw, view, method, x, centre, [letters[method, place] for place in range(CANDIDATES)])
        for method in draw.shuffled(ORDERS)
    ]
    key = {TEXT.method[method]: (method, 0) for method in ORDERS}
    parts = [
        letters.match(TEXT.ask, key, explain=TEXT.working, one_bit=True, check=read_contours),
        _ridge_trends.part(draw, x, x @ centre, x @ centre),
    ]
    return qg.Draft(parts, qg.Figure(panels, TEXT.alt), stem=TEXT.stem)


def read_contours(shown: qg.Shown) -> qg.Seen:
    """The solution is the only candidate inside the innermost contour that holds any."""
    found = {}
    clearances = []
    for panel in shown.figure.panels:
        radii = np.linalg.norm(panel.find(qg.Region)[0].paths[0], axis=1)
        [candidates] = panel.find(qg.Points, "data")
        contour = next(path for path in panel.paths("thin") if geometry.contains([path], candidates.xy).any())
        inside = geometry.contains([contour], candidates.xy)
        qg.require(inside.sum() == 1, "no contour sets one candidate apart")
        found[TEXT.method["ridge" if np.ptp(radii) < 0.01 else "lasso"]] = candidates.names[inside.argmax()]
        ink = geometry.resample(panel.view.mm(contour), 0.3)
        clearances.append(geometry.nearest_distances(panel.view.mm(candidates.xy), ink).min())
    return qg.Seen(found, qg.Margin("mm from a candidate to the contour", min(clearances), LEAST_CLEARANCE))

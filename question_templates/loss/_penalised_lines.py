"""Lines through data with outliers, to be matched to the objectives that they minimise."""

from functools import partial
from itertools import combinations

import numpy as np
from sklearn.linear_model import QuantileRegressor, Ridge

import quizgen as qg
from quizgen.kit import Floats, cues, marks, regression
from quizgen.kit.regression import Line

TEXT = qg.Messages(
    "penalised_lines",
    stem=r"""Each panel shows a line $f(x) = \weight x + \offset$ that was fitted to the same data by minimising some
        objective. The residuals are $r_i = y_i - f(x_i)$.""",
    alt="Four straight lines, each drawn over the same points, of which a few lie far from the rest.",
    ask=r"Match each objective to its line. Take $\lambda$ to be very large.",
    objective={
        "squared": r"$\sum_i r_i^2$",
        "absolute": r"$\sum_i |r_i|$",
        "flat_squared": r"$\sum_i r_i^2 + \lambda \weight^2$",
        "flat_absolute": r"$\sum_i |r_i| + \lambda \weight^2$",
        "origin_squared": r"$\sum_i r_i^2 + \lambda \offset^2$",
    },
    why={
        "squared": """Under the squared loss alone, the outliers pull in proportion to their residuals, and drag the line
            away from the other points (panel {{ letter }}).""",
        "absolute": """Under the absolute loss alone, a point's pull does not grow with its residual, so the line
            follows the majority (panel {{ letter }}).""",
        "flat_squared": """With the slope penalised away, the squared loss puts a level line at the mean
            of $y$, which the outliers pull their way (panel {{ letter }}).""",
        "flat_absolute": """With the slope penalised away, the absolute loss puts a level line at the
            median of $y$, with as many points above it as below (panel {{ letter }}).""",
        "origin_squared": "A heavy penalty on the intercept forces the line through the origin (panel {{ letter }}).",
    },
    strength=r"Penalty $\lambda$ on the slope, with the squared loss",
)
VIEW = qg.View((0, 10), (0, 20), (33, 42), "ticks", marks.CURVE_AXES, (5, 5))
COUNT = 15
OUTLIERS = 3
ITEMS = 3
PANELS = 4
HEAVY = 1e6
STRENGTHS = (0, 10, 30, 100, 300, 1000, 10_000)
# In millimetres, at the end of the panel where two lines differ most.
LEAST_GAP = 3.0


def sample(draw: qg.Draw) -> Floats:
    """The outliers lie high, where the others do too or where those are low. The others keep clear of the origin."""
    x = np.linspace(0.6, 9.4, COUNT) + draw.rng.uniform(-0.15, 0.15, COUNT)
    slope = draw.key([-1, 1]) * draw.rng.uniform(0.3, 0.45)
    y = draw.rng.uniform(4.5, 5.5) + slope * (x - 5) + draw.rng.normal(0, 0.35, COUNT)
    end = np.arange(COUNT // 3) if slope > 0 else COUNT - 1 - np.arange(COUNT // 3)
    places = draw.rng.choice(draw.key([end, COUNT - 1 - end]), OUTLIERS, replace=False)
    y[places] = draw.rng.uniform(16, 19, OUTLIERS)
    return np.column_stack([x, y]).round(2)


def ridge_line(points: Floats, strength: float) -> Line:
    model = Ridge(strength).fit(points[:, :1], points[:, 1])
    return Line(model.coef_[0], model.intercept_)


def fitted(name: str, points: Floats) -> Line:
    """A heavily penalised parameter is fixed at zero."""
    if name == "absolute":
        model = QuantileRegressor(quantile=0.5, alpha=0, solver="highs").fit(points[:, :1], points[:, 1])
        return Line(model.coef_[0], model.intercept_)
    if name.startswith("flat"):
        level = np.mean(points[:, 1]) if name == "flat_squared" else np.median(points[:, 1])
        return Line(0, float(level))
    return regression.fit(points, intercept=name == "squared")


def picture(points: Floats, line: Line) -> qg.Panel:
    return qg.Panel(VIEW, [qg.Points(points), marks.regression_line(VIEW, *line)])


def ridge_picture(points: Floats, strength: float) -> qg.Panel:
    return picture(points, ridge_line(points, strength))


def draft(draw: qg.Draw) -> qg.Draft:
    points = sample(draw)
    names = draw.shuffled(TEXT.objective)[:PANELS]
    letters = qg.Candidates(draw, names)
    pictures = {name: picture(points, fitted(name, points)) for name in names}
    if "absolute" in pictures:
        misses = np.sort(np.abs(cues.heights_above(pictures["absolute"], points)))
        qg.require(misses[-OUTLIERS - 1] < LEAST_GAP, "the outliers tilt even the line of the absolute loss")
    key = {TEXT.objective[name]: name for name in names[:ITEMS]}
    working = qg.sentences(*(TEXT.why[name](letter=letters[name]) for name in names[:ITEMS]))
    part = letters.match(TEXT.ask, key, explain=working, points=2, check=by_lowest_objective)
    slider = qg.Slider(TEXT.strength, STRENGTHS, partial(ridge_picture, points))
    return qg.Draft([part], qg.Figure(letters.panels(pictures), TEXT.alt), explore=[slider], stem=TEXT.stem)


def objective_of(name: str, panel: qg.Panel) -> float:
    [[(_, intercept), (right, top)]] = panel.paths()
    slope = (top - intercept) / right
    x, y = panel.points().T
    loss = np.sum(np.abs(y - slope * x - intercept) ** (2 if name.endswith("squared") else 1))
    penalised = {"flat": slope, "origin": intercept}.get(name.partition("_")[0], 0)
    return float(loss + HEAVY * penalised**2)


def by_lowest_objective(shown: qg.Shown) -> qg.Seen:
    found = {}
    for item in shown.part.items:
        values = {letter: objective_of(item.name, panel) for letter, panel in shown.panels.items()}
        found[item] = min(values, key=values.__getitem__)
    ends = [VIEW.mm(panel.paths()[0])[:, 1] for panel in shown.panels.values()]
    gap = min(np.abs(first - second).max() for first, second in combinations(ends, 2))
    # Only a line that is meant to be level, or to pass through the origin, may look it.
    tilts = [abs(right - left) for left, right in ends if left != right]
    heights = [abs(left) for left, _ in ends if left != 0]
    clearest = min(gap, *tilts, *heights, 2 * LEAST_GAP)
    return qg.Seen(found, qg.Margin("mm between the lines, and from level or the origin", clearest, LEAST_GAP))

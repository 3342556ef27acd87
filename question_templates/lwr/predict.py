from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks, regression
from quizgen.kit.answers import require_fraction
from quizgen.kit.regression import Line, Moments

from ._local import KERNEL, METHOD

TEXT = qg.Messages(
    title="Locally weighted regression by hand",
    data=r"""
        The table gives the weights for $x_q = {{ query }}$ and $\sigma = {{ sigma }}$. They are rounded; use them as
        printed.

        {{ [["$i$", 1, 2, 3, 4, 5], ["$x_i$"] + xs, ["$y_i$"] + ys, ["$\\beta_i$"] + weights] | table }}
    """,
    hint="Fit a least-squares line as usual, but weight every term of every sum, the means included.",
    alt="The points of the table on squared paper, with the query marked.",
    local_line="local line",
    ask={
        "prediction": "What is the prediction at $x_q = {{ query }}$?",
        "slope": r"What is the slope $\weight$ of the local line?",
    },
    sums=r"""
        This is least squares with every sum weighted, so points of weight 0 drop out. The weights add up to
        {{ total }}, and the line passes through the weighted means
        $$\bar{x} = \frac{ {{ counted | products(counted_xs) }} }{ {{ total }} } = {{ mean_x }},$$
        $$\bar{y} = \frac{ {{ counted | products(counted_ys) }} }{ {{ total }} } = {{ mean_y }}.$$
        For its slope, first add up
        $$\sum_i \beta_i x_i y_i = {{ counted | products(counted_xys) }} = {{ raw_xy }},$$
        $$\sum_i \beta_i x_i^2 = {{ counted | products(counted_xxs) }} = {{ raw_xx }}.$$
        The slope is the ratio of the same two sums for the centred data:
        $$\sum_i \beta_i (x_i - \bar{x})(y_i - \bar{y}) = \sum_i \beta_i x_i y_i - \bar{x} \bar{y} \sum_i \beta_i
        = {{ raw_xy }} - {{ mean_x }} \cdot {{ mean_y }} \cdot {{ total }} = {{ sum_xy }},$$
        $$\sum_i \beta_i (x_i - \bar{x})^2 = \sum_i \beta_i x_i^2 - \bar{x}^2 \sum_i \beta_i
        = {{ raw_xx }} - {{ mean_x }}^2 \cdot {{ total }} = {{ sum_xx }}.$$
    """,
    result={
        "prediction": r"""So the prediction is
            ${{ y }} + \frac{ {{ xy }} }{ {{ xx }} } \cdot ({{ query }} - {{ x }}) = {{ answer }}$.""",
        "slope": r"So $\weight = \frac{ {{ xy }} }{ {{ xx }} } = {{ answer }}$.",
    },
    slip={
        "unweighted": "Ignores the weights.",
        "squared": r"Multiplies the residuals by the weights before squaring, which makes the weights $\beta_i^2$.",
        "plain_means": "Uses weighted sums, but centres the data on its unweighted means.",
    },
    constant=r"""Stops at the weighted mean of $y$, which is a local constant and not a line:
        $\frac{ {{ counted | products(counted_ys) }} }{ {{ total }} } = {{ answer }}$.""",
    nudge={
        "prediction": """If $y_{{ point }}$ were larger by {{ amount }}, by how much would the prediction change? A
            decrease counts as negative.""",
        "slope": """If $y_{{ point }}$ were larger by {{ amount }}, by how much would the slope change? A
            decrease counts as negative.""",
    },
    linear=r"""
        The weights depend on $x$ alone, so they stay the same, and so do $\bar{x}$ and the slope's denominator. Since
        $\sum_i \beta_i (x_i - \bar{x}) = 0$, the mean $\bar{y}$ drops out of the numerator, which leaves
        $\sum_i \beta_i (x_i - \bar{x})\, y_i$. Only the term of point {{ point }} changes, by
        $\beta_{{ point }} (x_{{ point }} - \bar{x})\, \Delta y$, where $\Delta y = {{ amount }}$ and
        $x_{{ point }} - \bar{x} = {{ own_x }} - {{ mean_x }} = {{ arm }}$. The denominator is {{ sum_xx }}, as in the first part.
    """,
    change={
        "slope": r"""So the slope changes by
            $\frac{ {{ beta }} \cdot {{ arm | paren }} \cdot {{ amount }} }{ {{ sum_xx }} } = {{ answer }}$.""",
        "prediction": r"""The prediction is $\bar{y} + \weight (x_q - \bar{x})$, and $\bar{y}$ changes by the point's weight
            times $\Delta y$, over the total weight. So the prediction changes by
            $$\frac{ {{ beta }} \cdot {{ amount }} }{ {{ total }} }
            + \frac{ {{ beta }} \cdot {{ arm | paren }} \cdot {{ amount }} }{ {{ sum_xx }} } \cdot ({{ query }} - {{ mean_x }})
            = {{ answer }}.$$""",
    },
    change_slip={
        "unchanged": "Assumes that nothing changes, because the weights stay the same.",
        "undivided": r"Takes the weight for the point's share: ${{ beta }} \cdot {{ amount }} = {{ answer }}$.",
        "unturned": r"""Lifts the line, but does not turn it:
            $\frac{ {{ beta }} \cdot {{ amount }} }{ {{ total }} } = {{ answer }}$.""",
        "unlifted": r"""Turns the line, but does not lift it:
            $\frac{ {{ beta }} \cdot {{ arm | paren }} \cdot {{ amount }} }{ {{ sum_xx }} } \cdot ({{ query }} - {{ mean_x }})
            = {{ answer }}$.""",
        "unweighted": r"""Leaves out the point's weight:
            $\frac{ {{ arm }} \cdot {{ amount }} }{ {{ sum_xx }} } = {{ answer }}$.""",
        "from_query": r"""Measures the point's $x$ from the query, and not from $\bar{x}$:
            $\frac{ {{ beta }} \cdot ({{ own_x }} - {{ query }}) \cdot {{ amount }} }{ {{ sum_xx }} } = {{ answer }}$.""",
        "numerator": r"""Gives the change of the numerator:
            ${{ beta }} \cdot {{ arm | paren }} \cdot {{ amount }} = {{ answer }}$.""",
    },
)
COUNT = 5
# The points whose weight does not round to zero. They drive the work.
COUNTED = 4
LARGEST = 10
VIEW = attrs.evolve(qg.View.squared((0, LARGEST), (0, LARGEST), 4.2), labels=marks.CURVE_AXES)
EASY_TOTALS = (1, 2, 2.5)
# From the query to the weighted mean of x. With less, the line would predict little else than the weighted mean of y.
LEAST_LOPSIDEDNESS = 0.2
# Admits sums that were rounded to two decimals.
TOLERANCE = 0.02


class Problem(NamedTuple):
    points: Floats
    weights: Floats
    query: int
    ask: str

    @property
    def sums(self) -> Moments:
        return regression.moments(self.points, self.weights)

    def asked_of(self, line: Line) -> float:
        return line.slope if self.ask == "slope" else float(line.at(self.query))


@cache
def layouts(sigma: float) -> list[tuple[int, ...]]:
    """Distances from the query at which `COUNTED` rounded weights remain, on both sides of it and easy to divide by."""
    found = []
    for distances in combinations(range(-7, 8), COUNT):
        if distances[-1] - distances[0] > LARGEST:
            continue
        weights = KERNEL(np.array(distances), 0, sigma).round(1)
        total = round(weights.sum(), 1)
        near = np.array(distances)[weights > 0]
        is_easy = total in EASY_TOTALS and len(near) == COUNTED
        if is_easy and near[0] < 0 < near[-1] and abs(weights @ distances) >= LEAST_LOPSIDEDNESS * total:
            found.append(distances)
    return found


def sample(draw: qg.Draw, sigma: float, ask: str) -> Problem:
    distances = np.array(draw.pick(layouts(sigma)))
    query = int(draw.rng.integers(-distances[0], LARGEST - distances[-1] + 1))
    x = query + distances
    wave = draw.key([1, -1]) * 3.5 * np.cos(0.6 * (x - draw.rng.uniform(2, 8)))
    y = np.round(LARGEST / 2 + wave + draw.rng.normal(0, 1, COUNT)).clip(0, LARGEST)
    return Problem(np.column_stack([x, y]), KERNEL(x, query, sigma).round(1), query, ask)


def about_plain_means(problem: Problem) -> Moments:
    means = problem.points.mean(axis=0)
    across, up = (problem.points - means).T
    sums = problem.weights @ np.column_stack([across**2, across * up, up**2])
    return Moments(*means, *sums)


def line_part(problem: Problem, line: Line) -> qg.Ask:
    result = TEXT.result[problem.ask]
    mistaken = {
        "unweighted": regression.moments(problem.points, np.ones(COUNT)),
        "squared": regression.moments(problem.points, problem.weights**2),
        "plain_means": about_plain_means(problem),
    }
    slips: dict[str, float] = {}
    for name, sums in mistaken.items():
        wrong = sums.line_of_slope(sums.xy / sums.xx)
        slips[qg.sentences(TEXT.slip[name], result(**sums._asdict()))] = problem.asked_of(wrong)
    if problem.ask == "prediction":
        slips[TEXT.constant] = problem.sums.y
    return qg.numeric(
        TEXT.ask[problem.ask],
        problem.asked_of(line),
        tolerance=TOLERANCE,
        slips=slips,
        explain=qg.sentences(TEXT.sums, result(**problem.sums._asdict())),
        points=3,
        check=by_normal_equations,
    )


def solved(shown: qg.Shown, ys: list[float]) -> float:
    """With x measured from the query, the local line's intercept is the prediction."""
    distances = [x - shown["query"] for x in shown["xs"]]
    slope, prediction = regression.solve_exactly(distances, ys, shown["weights"])
    return slope if shown.part.prompt.name == "slope" else prediction


def by_normal_equations(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(solved(shown, shown["ys"]))


def nudge_part(problem: Problem, index: int, amount: float) -> qg.Ask:
    sums = problem.sums
    beta = problem.weights[index]
    own_x = problem.points[index, 0]
    arm = own_x - sums.x
    turn = beta * arm * amount / sums.xx
    lift = beta * amount / problem.weights.sum()
    if problem.ask == "slope":
        change = turn
        mistaken = {
            "unweighted": turn / beta,
            "from_query": beta * (own_x - problem.query) * amount / sums.xx,
            "numerator": turn * sums.xx,
        }
    else:
        swing = turn * (problem.query - sums.x)
        change = lift + swing
        mistaken = {"undivided": beta * amount, "unturned": lift, "unlifted": swing}
    mistaken["unchanged"] = 0
    values = {"beta": beta, "arm": arm, "own_x": own_x, "amount": amount}
    return qg.numeric(
        TEXT.nudge[problem.ask](point=index + 1, amount=amount),
        change,
        tolerance=TOLERANCE,
        slips={TEXT.change_slip[name](**values): value for name, value in mistaken.items()},
        explain=qg.sentences(TEXT.linear(point=index + 1, **values), TEXT.change[problem.ask](**values)),
        points=2,
        check=by_fitting_twice,
    )


def by_fitting_twice(shown: qg.Shown) -> qg.Computed:
    nudged = list(shown["ys"])
    nudged[shown["point"] - 1] += shown["amount"]
    return qg.Computed(solved(shown, nudged) - solved(shown, shown["ys"]))


def figure(problem: Problem, line: Line) -> qg.Figure:
    query = problem.query
    drawn: list[qg.Mark] = [
        qg.Points(problem.points),
        qg.Lines([[(query, end) for end in VIEW.ylim]], "dashed", legend="$x_q$"),
        marks.regression_line(VIEW, *line, legend=TEXT.local_line, reveal=True),
        qg.Points([(query, float(line.at(query)))], "query", legend=marks.LEGENDS.prediction, reveal=True),
    ]
    return qg.Figure([qg.Panel(VIEW, drawn)], TEXT.alt)


@qg.question_type("lwr.predict", TEXT, style="calculation", minutes=10, fallbacks={r"\beta": "w"})
def predict(draw: qg.Draw, *, ask: Literal["prediction", "slope"]) -> qg.Draft:
    sigma = draw.key([1.5, 2, 2.5])
    problem = sample(draw, sigma, ask)
    points, weights, query, _ = problem
    index = int(draw.pick(np.flatnonzero((weights > 0) & (weights < 1))))
    nudge = nudge_part(problem, index, amount=draw.pick(range(21, 70)) / 10)
    line = regression.fit(points, weights)
    qg.require(0 <= line.at(query) <= LARGEST, "the prediction is off the grid")
    parts = [line_part(problem, line), nudge]
    for part in parts:
        require_fraction(part.unrounded)

    answer = parts[0].unrounded
    qg.require(abs(answer - round(answer, 1)) > TOLERANCE + 0.005, "an estimate from the plot would be accepted")

    x, y = points.T
    sums = problem.sums
    counts = weights > 0
    given = {"xs": x.tolist(), "ys": y.tolist(), "weights": weights.tolist(), "query": query, "sigma": sigma}
    work = {
        "total": weights.sum(),
        "counted": weights[counts],
        "counted_xs": x[counts],
        "counted_ys": y[counts],
        "counted_xys": (x * y)[counts],
        "counted_xxs": (x**2)[counts],
        "mean_x": sums.x,
        "mean_y": sums.y,
        "raw_xy": weights @ (x * y),
        "raw_xx": weights @ x**2,
        "sum_xy": sums.xy,
        "sum_xx": sums.xx,
        # For an instructor's own wording.
        "m": sums,
        "line": line,
        "value": parts[0].unrounded,
        "moved": query,
        "other": sigma,
        "distance": abs(x[index] - query),
        "weight": KERNEL(x[index], query, sigma),
    }
    return qg.Draft(parts, figure(problem, line), given=given, work=work, stem=qg.sentences(METHOD, TEXT.data))

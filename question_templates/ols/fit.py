from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from question_templates._ml.least_squares import Line
from quizgen.numerics.arrays import Floats

STEM = r"""
Ordinary least squares fits the line $f(x) = wx + b$ to these $M = {{ points }}$ points by minimising
$\sum_i (y_i - f(x_i))^2$.
{{ [["Point"] + range(1, points + 1) | list, ["$x$"] + xs, ["$y$"] + ys] | table }}
"""
SOLUTION = r"""
Centre the data on its means, $\bar{x} = {{ m.x }}$ and $\bar{y} = {{ m.y }}$.
{{ table | table }}
The slope is
$$w = \frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2}
= \frac{ {{ m.xy }} }{ {{ m.xx }} } = {{ line.slope }}.$$
"""
THROUGH_MEANS = r"The line passes through $(\bar{x}, \bar{y})$, so "
ASKED = {
    "slope": ("Find the slope $w$.", "w", ""),
    "intercept": (
        "Find the intercept $b$.",
        "b",
        THROUGH_MEANS + r"$b = {{ m.y }} - {{ line.slope | paren }} \cdot {{ m.x }} = {{ line.intercept }}$.",
    ),
    "prediction": (
        "What does the line predict at $x = {{ query }}$?",
        "f(x)",
        THROUGH_MEANS + r"$f({{ query }}) = {{ m.y }} {{ line.slope | signed }} \cdot ({{ query }} - {{ m.x }})"
        "= {{ value }}$.",
    ),
}
NO_INTERCEPT = r"""
Without $b$ the line is tied to the origin instead of the means, so nothing is centred:
$v = \sum_i x_i y_i / \sum_i x_i^2 = {{ raw_xy }} / {{ raw_xx }} = {{ (raw_xy / raw_xx) | dp }}$.
"""
LIMITS = (0, 10)
# Deviations from the mean of x whose squares add up to a number that is easy to divide by.
DEVIATIONS = {
    count: [
        row
        for row in combinations_with_replacement(range(-5, 6), count)
        if sum(row) == 0 and sum(d * d for d in row) in (10, 20, 40, 50) and len(set(row)) >= max(4, count - 1)
    ]
    for count in (4, 5, 6)
}


def points_with_whole_means(draw: qg.Draw, count: int) -> Floats:
    deviations = np.array(draw.pick(DEVIATIONS[count]))
    x = deviations + draw.rng.integers(-deviations[0], LIMITS[1] - deviations[-1] + 1)
    rise = draw.key([1, 1, -1]) * draw.rng.uniform(3, 7) / np.ptp(x)
    y = np.round(rise * deviations + draw.rng.normal(0, 1, count))
    y[draw.rng.permutation(count)[: int(y.sum()) % count]] -= 1
    qg.require(np.ptp(y) <= LIMITS[1], "the points do not fit on the grid")
    points = np.column_stack([x, y - y.min() + draw.rng.integers(LIMITS[1] - np.ptp(y) + 1)])
    qg.require(len(np.unique(points, axis=0)) == count, "two points coincide")
    return points


@qg.question_type(
    "ols.fit",
    title="A least-squares line by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="A line with an intercept passes through the mean of the points. Centre the data there first.",
    style="calculation",
    difficulty="easy",
    minutes=5,
)
def fit(draw: qg.Draw, *, ask: Literal["slope", "intercept", "prediction"], points: Literal[4, 5, 6] = 5) -> qg.Draft:
    xy = points_with_whole_means(draw, points)
    (x, y), m = xy.T, least_squares.moments(xy, np.ones(points))
    qg.require(abs(m.xy) > 0.6 * np.sqrt(m.xx * m.yy), "the points show no clear trend")
    qg.require(100 * m.xy % m.xx == 0, "the slope would have to be rounded")
    line, tied = least_squares.fit(xy), least_squares.fit(xy, intercept=False)
    query = draw.pick(value for value in range(1, LIMITS[1] + 1) if value not in x and abs(value - m.x) > 1)

    def asked(candidate: Line) -> float:
        return {"slope": candidate.slope, "intercept": candidate.intercept}.get(ask, float(candidate.at(query)))

    slopes = {
        "Minimises horizontal distances, not vertical ones.": m.yy / m.xy,
        "Takes the slope between the first and the last point.": (y[-1] - y[0]) / (x[-1] - x[0]),
        "Divides by the spread of $y$ instead of that of $x$.": m.xy / m.yy,
    }
    slips = {why: asked(Line(slope, m.y - slope * m.x)) for why, slope in slopes.items()}
    slips["Does not centre the data, which ties the line to the origin."] = asked(tied)
    prompt, symbol, working = ASKED[ask]
    parts = [
        qg.numeric(prompt, asked(line), symbol=symbol, slips=slips, explain=working),
        qg.numeric(
            "Find the least-squares slope $v$ of the model $g(x) = vx$, which has no intercept.",
            tied.slope,
            symbol="v",
            slips={
                "Keeps the slope of the line that has an intercept.": line.slope,
                "Joins the origin to the mean of the points.": m.y / m.x,
                r"Divides by $\sum_i y_i^2$.": x @ y / (y @ y),
            },
            explain=NO_INTERCEPT,
        ),
    ]
    view = _regression.squared_paper(LIMITS, LIMITS, 4.2)
    marks: list[qg.Mark] = [
        qg.Points(xy),
        _regression.across(view, line, legend="$f$", reveal=True),
        _regression.across(view, tied, role="dashed", legend="$g$", reveal=True),
        _regression.residual_marks(xy, line),
    ]
    table = [["Point", *range(1, points + 1)], [r"$x - \bar{x}$", *(x - m.x)], [r"$y - \bar{y}$", *(y - m.y)]]
    return qg.Draft(
        parts,
        qg.Figure([qg.Panel(view, marks)], "The points of the table on squared paper."),
        given={"xs": x.tolist(), "ys": y.tolist()} | ({"query": query} if ask == "prediction" else {}),
        work={"m": m, "line": line, "value": asked(line), "table": table, "raw_xy": x @ y, "raw_xx": x @ x},
    )


@fit.verifier
def by_normal_equations(shown: qg.Shown) -> list[qg.Computed]:
    xs, ys = shown["xs"], shown["ys"]
    w, b = _regression.solve_exactly(xs, ys)
    first = w * shown["query"] + b if shown["ask"] == "prediction" else {"slope": w, "intercept": b}[shown["ask"]]
    return [qg.Computed(first), qg.Computed(sum(x * y for x, y in zip(xs, ys, strict=True)) / sum(x * x for x in xs))]

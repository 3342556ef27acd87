from functools import cache
from itertools import combinations
from math import exp
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from question_templates._ml.least_squares import Line
from question_templates.lwr._wording import METHOD

STEM = (
    METHOD
    + r"""
The table gives the weights for $x_q = {{ query }}$ and $\sigma = {{ sigma }}$, rounded to one decimal.
{{ [["Point", 1, 2, 3, 4, 5], ["$x_i$"] + xs, ["$y_i$"] + ys, ["$\\beta_i$"] + weights] | table }}
"""
)
SOLUTION = r"""
The local line is a least-squares line in which every sum is weighted. The weights add up to {{ total }}, so the
weighted means are $\bar{x} = {{ m.x * total }} / {{ total }} = {{ m.x }}$ and
$\bar{y} = {{ m.y * total }} / {{ total }} = {{ m.y }}$. The slope is
$$w = \frac{\sum_i \beta_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i \beta_i (x_i - \bar{x})^2}
= \frac{ {{ m.xy }} }{ {{ m.xx }} } = {{ line.slope | dp(3) }}.$$
"""
LOCAL = {
    "prediction": "With the weights as printed, what is the prediction at $x_q = {{ query }}$?",
    "slope": "With the weights as printed, what is the slope $w$ of the local line?",
}
PREDICTION = r"""
The line passes through the weighted means, so it predicts
${{ m.y }} {{ line.slope | signed(3) }} \cdot ({{ query }} - {{ m.x }}) = {{ value | dp }}$.
"""
REWEIGH = r"What weight would point {{ point }} get with $x_q = {{ moved }}$ and $\sigma = {{ other }}$ instead?"
REWEIGHED = r"$\exp(-{{ distance }}^2 / (2 \cdot {{ other }}^2)) = {{ weight | dp }}$"
LIMITS = (0, 10)


@cache
def layouts(sigma: float) -> list[tuple[int, ...]]:
    """Offsets from the query at which three or four rounded weights remain and give short weighted means."""
    found: list[tuple[int, ...]] = []
    for offsets in combinations(range(-7, 8), 5):
        weights = np.round(least_squares.local_weights(offsets, 0, sigma), 1)
        total, counted = round(weights.sum(), 1), np.array(offsets)[weights > 0]
        friendly = total in (1, 2, 2.5) and len(counted) in (3, 4) and np.ptp(offsets) <= LIMITS[1]
        # Around the query, but lopsided, or the local line would predict just the weighted mean.
        if friendly and counted[0] < 0 < counted[-1] and abs(weights @ offsets) >= 0.2 * total:
            found.append(offsets)
    return found


@qg.question_type(
    "lwr.predict",
    title="Locally weighted regression by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="Fit a least-squares line as usual, but weight every term of every sum, the means included.",
    style="calculation",
    minutes=7,
)
def predict(draw: qg.Draw, *, ask: Literal["prediction", "slope"]) -> qg.Draft:
    sigma, bend = draw.key([1.5, 2]), draw.key([1, -1])
    offsets = np.array(draw.pick(layouts(sigma)))
    query = int(draw.rng.integers(-offsets[0], LIMITS[1] - offsets[-1] + 1))
    x = query + offsets
    y = np.round(5 + bend * 3.5 * np.cos(0.6 * (x - draw.rng.uniform(2, 8))) + draw.rng.normal(0, 1, 5)).clip(*LIMITS)
    points, weights = np.column_stack([x, y]), np.round(least_squares.local_weights(x, query, sigma), 1)
    line, m = least_squares.fit(points, weights), least_squares.moments(points, weights)
    qg.require(LIMITS[0] <= line.at(query) <= LIMITS[1], "the prediction is off the grid")

    def asked(candidate: Line) -> float:
        return candidate.slope if ask == "slope" else float(candidate.at(query))

    mistaken = {
        "Ignores the weights.": least_squares.fit(points),
        "Multiplies the residuals by the weights before squaring.": least_squares.fit(points, weights**2),
        "Leaves out the intercept.": least_squares.fit(points, weights, intercept=False),
    }
    if ask == "prediction":
        mistaken["Takes the weighted mean of $y$, which is a local constant and not a line."] = Line(0, m.y)
    slips = {why: asked(other) for why, other in mistaken.items()}
    working = PREDICTION if ask == "prediction" else ""
    first = qg.numeric(LOCAL[ask], asked(line), tolerance=0.02, slips=slips, explain=working)

    index, other = draw.pick(range(5)), draw.pick(range(12, 31)) / 10
    distance = round(other * draw.rng.uniform(0.5, 1.8), 1)
    moved = round(x[index] + distance * (1 if x[index] < 5 else -1), 1)
    qg.require(other != sigma, "the table may give the weight away")
    weight = float(least_squares.local_weights(x[index], moved, other))
    slips = {
        "Leaves out the factor 2.": weight**2,
        "Does not square the distance.": weight ** (1 / distance),
        r"Does not square $\sigma$.": weight**other,
    }
    second = qg.numeric(REWEIGH, weight, symbol=r"\beta", slips=slips, explain=REWEIGHED)

    view = _regression.squared_paper(LIMITS, LIMITS, 4.2)
    marks: list[qg.Mark] = [
        qg.Points(points),
        qg.Lines([[(query, end) for end in view.ylim]], "dashed", legend="$x_q$"),
        _regression.across(view, line, legend="local line", reveal=True),
        qg.Points([(query, float(line.at(query)))], "query", legend="prediction", reveal=True),
    ]
    columns = {"xs": x.tolist(), "ys": y.tolist(), "weights": weights.tolist()}
    return qg.Draft(
        [first, second],
        qg.Figure([qg.Panel(view, marks)], "The points of the table on squared paper, with the query marked."),
        given=columns | {"query": query, "sigma": sigma, "moved": moved, "other": other, "point": index + 1},
        work={
            "m": m,
            "total": weights.sum(),
            "line": line,
            "value": asked(line),
            "distance": distance,
            "weight": weight,
        },
    )


@predict.verifier
def by_normal_equations(shown: qg.Shown) -> list[qg.Computed]:
    # Measured from the query, the local line's intercept is the prediction.
    offsets = [x - shown["query"] for x in shown["xs"]]
    slope, prediction = _regression.solve_exactly(offsets, shown["ys"], shown["weights"])
    weight = exp(-0.5 * ((shown["xs"][shown["point"] - 1] - shown["moved"]) / shown["other"]) ** 2)
    return [qg.Computed(slope if shown["ask"] == "slope" else prediction), qg.Computed(weight)]

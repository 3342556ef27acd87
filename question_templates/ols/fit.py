from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks, regression
from quizgen.kit.answers import require_fraction
from quizgen.kit.regression import Line, Moments

from . import _ridge, _samples, _sketches

TEXT = qg.Messages(
    title="A least-squares line by hand",
    stem=r"""
        The line $f(x) = \weight x + \offset$ is fitted to these {{ points }} points by ordinary least
        squares.

        {{ [["$i$"] + range(1, points + 1) | list, ["$x_i$"] + xs, ["$y_i$"] + ys] | table }}
    """,
    hint="A least-squares line with a free intercept passes through the mean of the points. Centre the data there first.",
    alt="The points of the table on squared paper.",
    digits="Do not round before the last step.",
    sketch={
        "ask": """The figure below shows another dataset. Draw its ordinary least-squares line by eye. Then draw, for each of the
            points U and V, the distance whose square it adds to the cost.""",
        "alt": "A sloping cloud of points, with one named point well above it and one well below.",
        "explain": """The line runs through the middle of the cloud. Least squares measures the error in the target alone, so
            each distance is vertical, and not at a right angle to the line.""",
        "rubric": {
            "line": "The line is straight, and stays within the shaded band from the first point to the last.",
            "errors": "Both distances run vertically, within about 15°, from the point to the student's line.",
        },
    },
    ask={
        "slope": r"Find the slope $\weight$.",
        "intercept": r"Find the intercept $\offset$.",
        "prediction": "What does the line predict at $x = {{ query }}$?",
    },
    centring=r"""
        The line passes through the means, $\bar{x} = {{ xs | sum }} / {{ points }} = {{ mean_x }}$ and
        $\bar{y} = {{ ys | sum }} / {{ points }} = {{ mean_y }}$. Centre the data there.

        {{ table | table }}

        The slope is the sum of the products of the two rows, over the sum of the squares of the centred $x$:
        $$\weight = \frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2}
        = \frac{ {{ products | terms }} }{ {{ squares | terms }} } = {{ fitted_slope }}.$$
    """,
    result={
        "slope": r"So $\weight = \frac{ {{ rise }} }{ {{ run }} } = {{ answer }}$.",
        "intercept": r"""So $\offset = \bar{y} - \weight \bar{x}
            = {{ mean_y }} - \frac{ {{ rise }} }{ {{ run }} } \cdot {{ mean_x }} = {{ answer }}$.""",
        "prediction": r"""So $f({{ query }})
            = {{ mean_y }} + \frac{ {{ rise }} }{ {{ run }} } \cdot ({{ query }} - {{ mean_x }}) = {{ answer }}$.""",
    },
    wrong_slope={
        "horizontal": "Minimises the horizontal distances to the line, not the vertical ones.",
        "ends": "Takes the slope between the two outermost points.",
        "swapped": r"Divides by $\sum_i (y_i - \bar{y})^2$.",
        "uncentred": r"Does not centre the data, and takes $\sum_i x_i y_i / \sum_i x_i^2$ as the slope.",
    },
    origin={
        "ask": "The model $y = vx$ has no intercept. Find its least-squares slope $v$ on the same points.",
        "unpenalised": "The model $y = vx$ has no intercept and no penalty. Find its least-squares slope $v$ on the same points.",
        "working": r"""
            This line passes through the origin, and need not pass through the means, so nothing is centred. The
            derivative of $\sum_i (y_i - v x_i)^2$ is zero at
            $$v = \frac{\sum_i x_i y_i}{\sum_i x_i^2} = \frac{ {{ xs | products(ys) }} }{ {{ xs | squares }} }
            = \frac{ {{ raw_xy }} }{ {{ raw_xx }} } = {{ answer }}.$$
        """,
        "kept": "Takes the least-squares slope of a line with an intercept: ${{ rise }} / {{ run }} = {{ answer }}$.",
        "means": "Joins the origin to the mean of the points: ${{ mean_y }} / {{ mean_x }} = {{ answer }}$.",
        "swapped": r"Divides by $\sum_i y_i^2$: ${{ raw_xy }} / {{ raw_yy }} = {{ answer }}$.",
    },
)
# From the answer to the nearest number with one decimal. It exceeds the tolerance.
BEYOND_THE_EYE = 0.015


def asked_of(line: Line, ask: str, query: float) -> float:
    return {"slope": line.slope, "intercept": line.intercept, "prediction": float(line.at(query))}[ask]


def line_part(xy: Floats, sums: Moments, line: Line, ask: str, query: float) -> qg.Ask:
    x, y = xy.T
    wrong_slopes = {
        "horizontal": (sums.yy, sums.xy),
        "ends": (y[-1] - y[0], x[-1] - x[0]),
        "swapped": (sums.xy, sums.yy),
        "uncentred": (x @ y, x @ x),
    }
    slips: dict[str, float] = {}
    for name, (rise, run) in wrong_slopes.items():
        slip = qg.sentences(TEXT.wrong_slope[name], TEXT.result[ask](rise=rise, run=run))
        slips[slip] = asked_of(sums.line_of_slope(rise / run), ask, query)
    working = qg.paragraphs(TEXT.centring, TEXT.result[ask](rise=sums.xy, run=sums.xx))
    value = asked_of(line, ask, query)
    return qg.numeric(TEXT.ask[ask], value, slips=slips, explain=working, points=2, check=by_normal_equations)


def by_normal_equations(shown: qg.Shown) -> qg.Computed:
    slope, intercept = regression.solve_exactly(shown["xs"], shown["ys"])
    match shown.part.prompt.name:
        case "slope":
            return qg.Computed(slope)
        case "intercept":
            return qg.Computed(intercept)
    return qg.Computed(slope * shown["query"] + intercept)


def origin_part(xy: Floats, sums: Moments, slope: float, prompt: str) -> qg.Ask:
    x, y = xy.T
    slips = {
        TEXT.origin.kept(rise=sums.xy, run=sums.xx): sums.xy / sums.xx,
        TEXT.origin.means: sums.y / sums.x,
        TEXT.origin.swapped(raw_yy=y @ y): x @ y / (y @ y),
    }
    return qg.numeric(prompt, slope, slips=slips, explain=TEXT.origin.working, points=2, check=by_mirroring)


def by_mirroring(shown: qg.Shown) -> qg.Computed:
    """With each point's mirror image added, the means are at the origin, and so the ordinary line passes through it."""
    xs = [sign * x for sign in (1, -1) for x in shown["xs"]]
    ys = [sign * y for sign in (1, -1) for y in shown["ys"]]
    slope, _ = regression.solve_exactly(xs, ys)
    return qg.Computed(slope)


def figure(view: qg.View, xy: Floats, line: Line, through_origin: Line) -> qg.Figure:
    drawn: list[qg.Mark] = [
        qg.Points(xy),
        marks.regression_line(view, *line, legend="$f$", reveal=True),
        marks.regression_line(view, *through_origin, role="dashed", legend="$y = vx$", reveal=True),
        marks.residuals(xy, line.at(xy[:, 0])),
        qg.Points([xy.mean(axis=0)], "ring", legend=r"$(\bar{x}, \bar{y})$", reveal=True),
    ]
    return qg.Figure([qg.Panel(view, drawn)], TEXT.alt)


@qg.question_type(
    "ols.fit",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=6,
    deep=["ridge"],
    data="curve",
    data_forms=["slope", "intercept", "prediction"],
)
def fit(
    draw: qg.Draw, *, ask: Literal["slope", "intercept", "prediction", "ridge"], points: Literal[4, 5, 6] = 5
) -> qg.Draft:
    sample = _samples.measured if draw.data else _samples.invented
    xy, query, view = sample(draw, points)
    x, y = xy.T
    sums = regression.moments(xy, np.ones(points))
    through_origin = regression.fit(xy, intercept=False)

    given: dict[str, Any] = {"xs": x.tolist(), "ys": y.tolist()}
    if ask == "ridge":
        penalty = _ridge.easy_penalty(draw, sums)
        given["penalty"] = penalty
        line = _ridge.ridge_line(sums, penalty)
        first = _ridge.ridge_part(xy, sums, penalty, query)
        stem = _ridge.TEXT.stem
        origin_prompt = TEXT.origin.unpenalised
    else:
        line = regression.fit(xy)
        first = line_part(xy, sums, line, ask, query)
        stem = TEXT.stem
        origin_prompt = TEXT.origin.ask
    parts = [first, origin_part(xy, sums, through_origin.slope, origin_prompt)]
    for part in parts:
        require_fraction(part.unrounded)
    answer = parts[0].unrounded
    qg.require(abs(answer - round(answer, 1)) > BEYOND_THE_EYE, "an estimate from the plot would be accepted")
    across = x - sums.x
    up = y - sums.y
    work = {
        "mean_x": sums.x,
        "mean_y": sums.y,
        "table": [["$i$", *range(1, points + 1)], [r"$x_i - \bar{x}$", *across], [r"$y_i - \bar{y}$", *up]],
        "fitted_slope": line.slope,
        "products": across * up,
        "squares": across**2,
        "raw_xy": x @ y,
        "raw_xx": x @ x,
        # For an instructor's own wording.
        "m": sums,
        "line": line,
        "value": parts[0].unrounded,
    }
    asked_at = {"query": query} if ask in ("prediction", "ridge") else {}
    return qg.Draft(
        parts,
        figure(view, xy, line, through_origin),
        given=given | asked_at,
        work=work,
        sketch=lambda: _sketches.line_and_errors(draw, TEXT.sketch),
        stem=qg.paragraphs(stem, TEXT.digits) if draw.data else stem,
    )

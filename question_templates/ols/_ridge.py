"""A part on a line whose slope is shrunk by a ridge penalty."""

import quizgen as qg
from quizgen.kit import Floats, regression
from quizgen.kit.regression import Line, Moments

TEXT = qg.Messages(
    "ols_ridge",
    stem=r"""
        The line $f(x) = \weight x + \offset$ is fitted to these {{ points }} points by ridge regression, which adds the
        penalty ${{ penalty }} \weight^2$ to the sum of squared residuals.

        {{ [["$i$"] + range(1, points + 1) | list, ["$x_i$"] + xs, ["$y_i$"] + ys] | table }}
    """,
    working=r"""
        The intercept is not penalised, so the line still passes through the means,
        $\bar{x} = {{ xs | sum }} / {{ points }} = {{ mean_x }}$ and $\bar{y} = {{ ys | sum }} / {{ points }} = {{ mean_y }}$.
        Centre the data there.

        {{ table | table }}

        That leaves the cost
        $$\sum_i \left((y_i - \bar{y}) - \weight (x_i - \bar{x})\right)^2 + {{ penalty }} \weight^2.$$
        Set its derivative with respect to $\weight$ to zero, and solve. The factor {{ penalty }} ends up in the denominator,
        which shrinks the slope towards zero:
        $$\weight = \frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2 + {{ penalty }} }
        = \frac{ {{ products | terms }} }{ {{ squares | sum }} + {{ penalty }} } = {{ fitted_slope }}.$$
    """,
    ask="What does the line predict at $x = {{ query }}$?",
    result=r"""So $f({{ query }})
        = {{ mean_y }} + \frac{ {{ rise }} }{ {{ run }} } \cdot ({{ query }} - {{ mean_x }}) = {{ answer }}$.""",
    wrong_slope={
        "ordinary": "Leaves out the penalty.",
        "averaged": "Adds the penalty to the mean of the squared residuals, not to their sum.",
        "uncentred": r"Does not centre the data, and uses $\sum_i x_i y_i$ and $\sum_i x_i^2$ for the slope.",
    },
    old_intercept=r"""Shrinks the slope, but keeps the intercept of ordinary least squares:
        ${{ slope }} \cdot {{ query }} {{ intercept | signed }} = {{ answer }}$.""",
)
# The penalty tops the sum of squares up to one of these, so that the slope needs no rounding.
EASY_TOTALS = (20, 25, 50, 100)
# The least share of the ordinary slope that is left. With less, the line no longer follows the points.
LEAST_SHARE = 0.4


def easy_penalty(draw: qg.Draw, sums: Moments) -> int:
    return draw.pick(round(total - sums.xx) for total in EASY_TOTALS if LEAST_SHARE <= sums.xx / total < 1)


def ridge_line(sums: Moments, penalty: int) -> Line:
    return sums.line_of_slope(sums.xy / (sums.xx + penalty))


def ridge_part(xy: Floats, sums: Moments, penalty: int, query: float) -> qg.Ask:
    x, y = xy.T
    line = ridge_line(sums, penalty)
    wrong_slopes = {
        "ordinary": (sums.xy, sums.xx),
        "averaged": (sums.xy, sums.xx + len(xy) * penalty),
        "uncentred": (x @ y, x @ x + penalty),
    }
    slips: dict[str, float] = {}
    for name, (rise, run) in wrong_slopes.items():
        slip = qg.sentences(TEXT.wrong_slope[name], TEXT.result(rise=rise, run=run))
        slips[slip] = float(sums.line_of_slope(rise / run).at(query))
    unmoved = Line(line.slope, ridge_line(sums, 0).intercept)
    slips[TEXT.old_intercept(**unmoved._asdict())] = float(unmoved.at(query))
    working = qg.paragraphs(TEXT.working, TEXT.result(rise=sums.xy, run=sums.xx + penalty))
    return qg.numeric(TEXT.ask, float(line.at(query)), slips=slips, explain=working, points=2, check=by_level_points)


def by_level_points(shown: qg.Shown) -> qg.Computed:
    """Two more points at the mean height, one unit to each side of the mean, cost just what the penalty does."""
    xs = shown["xs"]
    ys = shown["ys"]
    mean_x = sum(xs) / len(xs)
    mean_y = sum(ys) / len(ys)
    weights = [1] * len(xs) + [shown["penalty"] / 2] * 2
    slope, intercept = regression.solve_exactly([*xs, mean_x - 1, mean_x + 1], [*ys, mean_y, mean_y], weights)
    return qg.Computed(slope * shown["query"] + intercept)

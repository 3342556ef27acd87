from fractions import Fraction
from itertools import combinations, pairwise
from typing import Literal

import numpy as np
from sklearn.metrics import mean_squared_error

import quizgen as qg
from question_templates import _regression
from question_templates._ml.least_squares import Line
from quizgen.numerics.arrays import Floats

STEM = r"""
{% if ask == "rank" %}Each panel shows a different model $f$ on the same five test points.
{% else %}The model shown is evaluated on a training set ({{ shapes[0] }}) and a test set ({{ shapes[1] }}).
{% endif %}All points lie on grid crossings. The mean squared error (MSE) on $M$ points is
$\frac{1}{M} \sum_i (y_i - f(x_i))^2$.
"""
SOLUTION = r"""
A residual $y_i - f(x_i)$ is measured vertically. Squaring lets the large residuals dominate.
{{ table | table }}
{% if ask == "rank" %}By the mean absolute residual, {{ misleading[0] }} would beat {{ misleading[1] }}, but its errors
are less even.{% endif %}
"""
LIMITS = (0, 8)
X = np.arange(LIMITS[1] + 1)
LINES = [Line(slope, middle - 4 * slope) for slope in (-1, -0.5, 0, 0.5, 1) for middle in range(2, 7)]
LINES = [line for line in LINES if LIMITS[0] <= line.at(LIMITS).min() and line.at(LIMITS).max() <= LIMITS[1]]
HEADER = ["Residuals, left to right", "Sum of squares", "MSE"]


def scattered(draw: qg.Draw, line: Line, x: Floats, noise: float) -> Floats:
    return np.column_stack([x, np.round(line.at(x) + draw.rng.normal(0, noise, len(x))).clip(*LIMITS)])


def residuals(points: Floats, line: Line) -> Floats:
    return np.asarray(points[:, 1] - line.at(points[:, 0]))


def error(points: Floats, line: Line) -> float:
    return float(mean_squared_error(points[:, 1], line.at(points[:, 0])))


def row(name: str, points: Floats, line: Line) -> list[object]:
    misses = residuals(points, line)
    return [name, qg.text("${{ misses | vec }}$", misses=misses), misses @ misses, f"{error(points, line):.2f}"]


def panel(view: qg.View, line: Line, data: list[qg.Points], label: str = "") -> qg.Panel:
    strokes = _regression.residual_marks(np.vstack([mark.xy for mark in data]), line)
    return qg.Panel(
        view, [*data, _regression.across(view, line), strokes], label, f"$f(x) = {_regression.equation(line)}$"
    )


def compute(draw: qg.Draw) -> qg.Draft:
    line, order = draw.key([line for line in LINES if line.slope]), draw.rng.permutation(X)
    sets = {
        "training": scattered(draw, line, np.sort(order[:5]), 1.3),
        "test": scattered(draw, line, np.sort(order[5:]), 2),
    }
    qg.require(abs(residuals(sets["training"], line).mean()) <= 0.5, "the line does not look fitted to its data")
    parts = []
    for name, points in sets.items():
        value, misses = error(points, line), residuals(points, line)
        slips = {
            "Does not divide by $M$.": value * len(points),
            "Divides by $M - 1$.": value * len(points) / (len(points) - 1),
            "Averages the absolute residuals.": np.abs(misses).mean(),
            "Measures at right angles to the line.": value / (1 + line.slope**2),
            "Squares the mean residual.": misses.mean() ** 2,
        }
        parts.append(qg.numeric(f"Find the MSE on the {name} set.", value, slips=slips))
    data = [qg.Points(points, group=group, legend=name) for group, (name, points) in enumerate(sets.items())]
    figure = qg.Figure(
        [panel(_regression.squared_paper(LIMITS, LIMITS, 6), line, data)], "A line and two sets of points."
    )
    table = [["Set", *HEADER], *(row(name, points, line) for name, points in sets.items())]
    return qg.Draft(parts, figure, work={"table": table})


def rank(draw: qg.Draw) -> qg.Draft:
    letters, rising = draw.shuffled("ABC"), draw.key([True, False])
    points = scattered(draw, draw.key(LINES), X[::2].astype(float), 2)
    squared = {line: (residuals(points, line) ** 2).sum() for line in LINES}
    absolute = {line: np.abs(residuals(points, line)).sum() for line in LINES}
    # Only squaring may give the order: judged by plain distances, two neighbours swap.
    triples = [
        triple
        for triple in combinations(sorted(LINES, key=squared.__getitem__)[:8], 3)
        if all(squared[b] - squared[a] >= 2 for a, b in pairwise(triple))
        and any(absolute[b] < absolute[a] for a, b in pairwise(triple))
    ]
    qg.require(triples, "absolute and squared errors rank all lines alike")
    lines = dict(zip(letters, sorted(draw.pick(triples), key=lambda line: error(points, line)), strict=True))
    misleading = next((b, a) for a, b in pairwise(letters) if absolute[lines[b]] < absolute[lines[a]])
    step, view = 1 if rising else -1, _regression.squared_paper(LIMITS, LIMITS, 5.3)
    first, last = ["smallest MSE", "largest MSE"][::step]
    prompt = f"Sort the models by **{'increasing' if rising else 'decreasing'}** MSE."
    panels = [panel(view, lines[letter], [qg.Points(points)], letter) for letter in "ABC"]
    return qg.Draft(
        [qg.ordering(prompt, letters[::step], (first, last), points=2)],
        qg.Figure(panels, "The same five points with three different lines."),
        work={
            "table": [["Model", *HEADER], *(row(letter, points, line) for letter, line in lines.items())],
            "misleading": misleading,
        },
    )


@qg.question_type(
    "evaluation.mse",
    title="Mean squared error",
    stem=STEM,
    solution=SOLUTION,
    hint="Read each residual vertically, and square it before you add.",
    style="calculation",
    difficulty="easy",
    minutes=4,
)
def mse(draw: qg.Draw, *, ask: Literal["compute", "rank"]) -> qg.Draft:
    return compute(draw) if ask == "compute" else rank(draw)


def exact_error(drawn: qg.Panel, points: Floats) -> float:
    (x0, y0), (x1, y1) = (map(Fraction, end) for end in drawn.paths()[0].tolist())
    squares = [(y - y0 - (x - x0) * (y1 - y0) / (x1 - x0)) ** 2 for x, y in points.astype(int).tolist()]
    return float(sum(squares) / len(squares))


@mse.verifier
def from_the_grid(shown: qg.Shown) -> list[qg.Computed]:
    if shown["ask"] == "compute":
        return [qg.Computed(exact_error(shown.panel, shown.panel.points(group=group))) for group in (0, 1)]
    errors = {label: exact_error(drawn, drawn.points()) for label, drawn in shown.panels.items()}
    return [qg.Computed(sorted(errors, key=errors.__getitem__, reverse="decreasing" in shown.parts[0].prompt))]

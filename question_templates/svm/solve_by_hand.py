from math import sqrt
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.linear_classifiers import Line, svm
from question_templates.svm import _grid
from quizgen.kit import marks as _drawing
from quizgen.numerics.rounding import half_up

STEM = r"""
A hard-margin linear SVM $f(\mathbf{x}) = w_1 x_1 + w_2 x_2 + b$ is trained on the points shown, which all lie on grid
crossings. The {{ shapes[1] }} have $y = +1$ and the {{ shapes[0] }} $y = -1$. As usual, $f$ is scaled so that
$y\, f(\mathbf{x}) = 1$ for the points closest to the boundary.
"""
SOLUTION = r"""
{% if pair %}The classes come closest between {{ lone }} and the segment from {{ pair[0] }} to {{ pair[1] }},
so the boundary runs parallel to that segment, halfway to {{ lone }}.
{% else %}The classes come closest at {{ support | listing }}, so the boundary is their perpendicular bisector.
{% endif %}Its normal, pointing to the {{ shapes[1] }}, is $\mathbf{n} = {{ normal | vec }}$.

On the positive margin line $\mathbf{n} \cdot \mathbf{x} = {{ high }}$, and on the negative one
$\mathbf{n} \cdot \mathbf{x} = {{ low }}$. Across this gap of {{ high - low }}, $f$ must change by 2, so
$$\mathbf{w} = \frac{2}{ {{ high - low }} }\, \mathbf{n} = {{ w | vec(2) }}.$$
"""
OFFSET = r"""
On the positive margin line $f = 1$, so $b = 1 - \frac{2}{ {{ high - low }} } \cdot {{ high | paren }} = {{ b | dp }}$.
"""
WIDTH = r"""
$2/\|\mathbf{w}\| = {{ high - low }}/\|\mathbf{n}\|
= {{ high - low }}/\sqrt{ {{ (normal**2).sum() }} } = {{ width | dp }}$.
"""
# Steps in n · x between the margin lines, by ‖n‖² and the number of support vectors.
GAPS = {(2, 2): (2, 4, 6), (2, 3): (2, 3, 4, 5), (5, 2): (5, 10), (5, 3): (4, 5, 8)}
NORMALS = [(a * x, b * y) for x, y in [(1, 1), (1, 1), (1, 2), (2, 1)] for a in (1, -1) for b in (1, -1)]


@qg.question_type(
    "svm.solve-by-hand",
    title="A hard-margin SVM by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="Find where the two classes' convex hulls come closest. The boundary halves that gap at a right angle.",
    style="calculation",
    minutes=6,
)
def solve_by_hand(
    draw: qg.Draw, *, ask: Literal["weights", "offset-and-margin", "all"], points: Literal[6, 8, 10] = 8
) -> qg.Draft:
    normal, supports = np.array(draw.key(NORMALS)), draw.key([2, 3, 3])
    names = draw.shuffled(ascii_uppercase[:points])
    xy, labels = _grid.lay_out(draw, normal, GAPS[int(normal @ normal), supports], supports, points)
    low, high = sorted((xy[:2] @ normal).astype(int).tolist())
    model = svm(xy, labels)
    w, b, values = model.coef_[0], model.intercept_[0], np.abs(model.decision_function(xy))
    width, support = 2 / np.linalg.norm(w), sorted(names[index] for index in model.support_)

    outside = "Here $y\\, f = {{ value | dp }} > 1$: it lies outside the margin, and removing it changes nothing."
    options = {
        name: "" if name in support else qg.text(outside, value=v) for name, v in zip(names, values, strict=True)
    }
    flipped, halved = "Takes the circles as the positive class.", "Lets $f$ change by 1 across the margin, not by 2."
    weights = [
        qg.numeric(
            f"Find the weight $w_{axis + 1}$.",
            w[axis],
            symbol=f"w_{axis + 1}",
            slips={
                flipped: -w[axis],
                halved: w[axis] / 2,
                "Lets $f$ change by 4 across the margin.": 2 * w[axis],
            },
        )
        for axis in range(2)
    ]
    offset_slips = {
        flipped: -b,
        "Sets $f = 0$ at a positive support vector.": b - 1,
        "Sets $f = 0$ at a negative support vector.": b + 1,
    }
    # A student who goes on with w rounded to two decimals may use any support vector.
    carried = np.abs(model.support_vectors_ @ ([half_up(each, 2) for each in w] - w)).max()
    tolerance = 0.01 + np.ceil(100 * carried - 1e-3) / 100
    offset = qg.numeric("Find the offset $b$.", b, tolerance=tolerance, symbol="b", slips=offset_slips, explain=OFFSET)
    margin = qg.numeric(
        r"How far apart are the two margin lines, $2/\|\mathbf{w}\|$?",
        width,
        tolerance=0.04,  # admits a w that was rounded to two decimals
        slips={
            "Measures from the boundary to one margin line.": width / 2,
            r"Divides by $\|\mathbf{w}\|^2$.": width**2 / 2,
        },
        explain=WIDTH,
    )
    asked = {"weights": weights, "offset-and-margin": [offset, margin], "all": [*weights, offset, margin]}

    marks: list[qg.Mark] = [
        *_grid.data(xy, labels, names),
        *_grid.margin_lines(Line.of(model), reveal=True),
        _drawing.support_vectors(model.support_vectors_, reveal=True),
    ]
    work = {"normal": normal, "low": low, "high": high, "w": w, "b": b, "width": width, "support": support}
    return qg.Draft(
        [qg.multiple("Which points are support vectors?", options, support), *asked[ask]],
        _grid.figure(marks),
        work=work | {"lone": names[0], "pair": sorted(names[1:3]) if supports == 3 else None},
    )


@solve_by_hand.verifier
def in_exact_arithmetic(shown: qg.Shown) -> list[qg.Computed]:
    read = _grid.Reading.of(shown.panel)
    f = read.hard_margin()
    assert f is not None
    weights, rest = [float(f.w1), float(f.w2)], [float(f.b), 2 / sqrt(f.squared_norm)]
    numbers = {"weights": weights, "offset-and-margin": rest, "all": [*weights, *rest]}[shown["ask"]]
    support = [name for name, point in zip(read.names, read.points, strict=True) if abs(f(point)) == 1]
    return [qg.Computed(support), *map(qg.Computed, numbers)]

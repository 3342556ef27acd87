from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import marks
from quizgen.kit.answers import require_fraction
from quizgen.kit.regression import Line

TEXT = qg.Messages(
    title="Residuals of a line",
    stem=r"""
        A model predicts $f(x) = {{ slope }} x$. These are its $\samples = 3$ test points:

        {{ rows | table }}
    """,
    hint="Subtract each prediction from its target.",
    reminder="A residual is $y - f(x)$.",
    residuals={
        "ask": "Find the residuals.",
        "working": "They are ${{ y | vec }} - {{ predicted | vec }} = {{ misses | vec }}$.",
        "reversed": "Subtracts the target from the prediction.",
    },
    error={
        "ask": "Find the mean squared error.",
        "working": "It is $({{ misses | squares }}) / 3 = {{ answer }}$.",
        "undivided": "Does not divide: ${{ misses | squares }} = {{ answer }}$.",
    },
    sketch={
        "ask": "Draw the model.",
        "alt": "The points on squared paper.",
        "explain": "It passes through the origin with slope {{ slope }}.",
        "rubric": {"origin": "The line passes through the origin.", "slope": "Its slope is {{ slope }}."},
    },
)


def misses_in(shown):
    x, y = np.array([row[1:] for row in shown["rows"]], dtype=float)
    return y - shown["slope"] * x


def each_residual(shown):
    return qg.Computed(misses_in(shown))


def their_mean_square(shown):
    return qg.Computed(float(np.mean(misses_in(shown) ** 2)))


def sketch(line, points):
    view = qg.View.squared((0, 8), (0, 8), cell=4)
    drawn = [qg.Points(points), marks.regression_line(view, *line, reveal=True)]
    return qg.Sketch(TEXT.sketch, qg.Panel(view, drawn), {"slope": line.slope})


@qg.question_type("course.residuals", TEXT, style="calculation", minutes=2, text_only=True)
def residuals(draw, *, ask: Literal["both", "residuals"] = "both"):
    line = Line(draw.key([0.5, 1.5]), 0)
    x = np.sort(draw.rng.choice(np.arange(1, 6), 3, replace=False))
    y = draw.rng.integers(1, 8, 3)
    misses = y - line.at(x)
    qg.require(np.all(misses != 0), "a point lies on the line")
    error = float(np.mean(misses**2))
    require_fraction(error, 2)
    parts = [
        qg.table(
            TEXT.residuals.ask,
            misses,
            slips={TEXT.residuals.reversed: -misses},
            decimals=1,
            explain=TEXT.residuals.working,
            name="r",
            points=3,
            check=each_residual,
        ),
        qg.numeric(
            TEXT.error.ask,
            error,
            slips={TEXT.error.undivided: 3 * error},
            explain=TEXT.error.working,
            follows="mean(r^2)",
            points=2,
            check=their_mean_square,
        ),
    ]
    return qg.Draft(
        parts if ask == "both" else parts[:1],
        given={"slope": line.slope, "rows": [["$x$", *x.tolist()], ["$y$", *y.tolist()]]},
        work={"y": y, "predicted": line.at(x), "misses": misses},
        sketch=lambda: sketch(line, np.column_stack([x, y])),
    )

"""Three ways to picture an underfitted, a good and an overfitted model.

Each takes the letters of those three, in that order, and returns the panels and each model's setting and errors.
"""

from collections.abc import Sequence

import numpy as np

import quizgen as qg
from question_templates._ml import polynomials
from quizgen.kit import curves
from quizgen.kit.curves import Curve
from quizgen.numerics.arrays import Floats

Picture = tuple[list[qg.Panel], list[tuple[str, Floats]]]
TRAINING, VALIDATION = 0, 1
X = np.linspace(*curves.X_RANGE, 121)


def error_lines(x: Sequence[float], errors: Floats) -> list[qg.Mark]:
    return [
        qg.Lines([np.column_stack([x, errors[:, group]])], group=group, legend=legend)
        for group, legend in [(TRAINING, "training error"), (VALIDATION, "validation error")]
    ]


def fits(draw: qg.Draw, function: Curve, letters: Sequence[str]) -> Picture:
    noise = 0.25
    x = np.round(np.linspace(*curves.X_RANGE, 15), 2)
    y = np.round(function(x) + noise * draw.rng.standard_normal(len(x)), 2)
    unseen = function(X) + noise * draw.rng.standard_normal(len(X))
    degrees = (1, draw.pick([4, 5]), draw.pick([12, 13]))
    fitted = [np.split(polynomials.predictions(x, y, np.concatenate([x, X]), d), [len(x)]) for d in degrees]
    rows = [
        (f"degree {degree}", np.array([np.mean((seen - y) ** 2), np.mean((curve - unseen) ** 2)]))
        for degree, (seen, curve) in zip(degrees, fitted, strict=True)
    ]
    points, lines = np.column_stack([x, y]), [np.round(np.column_stack([X, curve]), 3) for _, curve in fitted]
    qg.require(np.ptp(lines[-1][:, 1]) < 2 * np.ptp(y), "a fit swings far beyond the data")
    view = qg.View.around(np.vstack([points, *lines]), (55, 48), equal=False, pad=0.05)
    panels = [
        qg.Panel(view, [qg.Points(points, legend="training data"), qg.Lines([line], legend="fit")], letter, note=row[0])
        for letter, line, row in zip(letters, lines, rows, strict=True)
    ]
    return panels, rows


def learning_curves(draw: qg.Draw, function: Curve, letters: Sequence[str]) -> Picture:
    noise, counts = draw.pick([0.35, 0.4]), range(16, 25, 2)
    degrees = (1, draw.pick([4, 5]), 14)
    errors = [np.array([polynomials.errors(draw.rng, function, noise, m, d) for m in counts]) for d in degrees]
    top = 1.35 * max(errors[0].max(), errors[2][-1].max())
    view = qg.View((counts[0], counts[-1]), (0, top), (45, 48), "ticks", ("training points", "MSE"), (2, 0))
    rows = [(f"degree {degree}", both[-1]) for degree, both in zip(degrees, errors, strict=True)]
    panels = [
        qg.Panel(view, error_lines(counts, both), letter, note=row[0])
        for letter, both, row in zip(letters, errors, rows, strict=True)
    ]
    return panels, rows


def validation_curve(draw: qg.Draw, function: Curve, letters: Sequence[str]) -> Picture:
    """Flexibility rises along the axis with the degree, and falls along it with the penalty."""
    noise, by_degree = draw.pick([0.3, 0.35]), draw.key([True, False])
    if by_degree:
        axis, values = "degree", np.arange(1.0, 13)
        errors = np.array([polynomials.errors(draw.rng, function, noise, 15, int(degree)) for degree in values])
    else:
        axis, values = r"weight penalty, $\log_{10} \lambda$", np.arange(2.0, -9, -1)
        errors = np.array([polynomials.errors(draw.rng, function, noise, 15, 13, 10**power) for power in values])
    best = int(errors[:, VALIDATION].argmin())
    worse = np.flatnonzero(errors[:, VALIDATION] > 1.8 * errors[best, VALIDATION])
    qg.require(len(worse) and worse[0] < best < worse[-1], "the validation error does not rise on both sides")
    chosen = [worse[worse < best][-1], best, worse[worse > best][0]]
    top = 1.5 * errors[chosen].max()
    below_the_letters = errors[:, VALIDATION] < 0.88 * top
    xlim = (values[below_the_letters].min() - 0.5, values[below_the_letters].max() + 0.5)
    view = qg.View(xlim, (0, top), (62, 56), "ticks", (axis, "MSE"), (1, 0))
    marks = error_lines(values[below_the_letters].tolist(), errors[below_the_letters])
    for letter, index in sorted(zip(letters, chosen, strict=True)):
        upright = [(values[index], 0), (values[index], 0.88 * top)]
        marks += [qg.Lines([upright], "guide"), qg.Label((values[index], 0.94 * top), letter)]
    setting = "degree {:g}" if by_degree else r"$\log_{{10}} \lambda = {:g}$"
    return [qg.Panel(view, marks)], [(setting.format(values[index]), errors[index]) for index in chosen]

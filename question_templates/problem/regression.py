import numpy as np
from sklearn.linear_model import Ridge

import quizgen as qg
from quizgen.kit import Floats, marks, regression
from quizgen.kit.regression import Line, Moments

from . import _regression_checks as checks
from . import _shared
from ._regression_text import TEXT

# Deviations of x from its mean, whose squares add up to 10, 20 and 40.
SPACINGS = ((-2, -1, 0, 1, 2), (-3, -1, 0, 1, 3), (-4, -2, 0, 2, 4))
PENALTIES = (2, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40)
# The share of the slope that the penalty leaves, so that the two lines plainly differ and both follow the points.
SHARES_KEPT = (0.4, 0.8)
HIGHEST_Y = 16
SETS_TRIED = 60
COLUMNS = (TEXT.heading.slope, TEXT.heading.intercept)


def training_set(draw: qg.Draw) -> Floats:
    """Whole numbers with whole means, and a least-squares slope of one decimal."""
    dx = np.array(draw.per_entry(SPACINGS))
    trend = draw.key([-1, 1]) * draw.rng.uniform(0.6, 2.6 if dx.max() < 4 else 1.8)
    dy = np.round(trend * dx + draw.rng.normal(0, 1.3, (SETS_TRIED, len(dx))))
    is_friendly = (dy.sum(axis=1) == 0) & (10 * (dy @ dx) % (dx @ dx) == 0)
    qg.require(is_friendly.any(), "no targets are friendly")
    return np.column_stack([dx + dx.max() + draw.pick([0, 1, 2]), dy[is_friendly][0] + draw.pick(range(6, 11))])


def friendly_penalty(draw: qg.Draw, sums: Moments) -> int:
    """One under which the slope still has one decimal."""
    least, most = SHARES_KEPT
    moderate = [penalty for penalty in PENALTIES if least <= sums.xx / (sums.xx + penalty) <= most]
    friendly = [penalty for penalty in moderate if 10 * sums.xy % (sums.xx + penalty) == 0]
    qg.require(friendly, "no penalty is friendly")
    return draw.pick(friendly)


def validation_set(draw: qg.Draw, points: Floats, line: Line) -> Floats:
    unused = np.setdiff1d(np.arange(max(points[0, 0] - 2, 0), points[-1, 0] + 4), points[:, 0])
    x = np.sort(draw.rng.choice(unused, 3, replace=False))
    return np.column_stack([x, np.round(line.at(x) + draw.rng.normal(0, 1.3, len(x)))])


def misses_of(line: Line, points: Floats) -> Floats:
    return np.asarray((points[:, 1] - line.at(points[:, 0])).round(9) + 0.0)


def ordinary_part(line: Line, points: Floats, sums: Moments) -> qg.Ask:
    text = TEXT.ordinary
    uncentred = regression.fit(points, intercept=False).slope
    return qg.table(
        text.ask,
        line,
        columns=COLUMNS,
        slips={text.uncentred: sums.line_of_slope(uncentred), text.added: [line.slope, sums.y + line.slope * sums.x]},
        name="ordinary",
        follows=["", "mean_y - ordinary[0] * mean_x"],
        explain=text.working,
        points=3,
        check=checks.ordinary_line,
    )


def training_part(misses: Floats) -> qg.Ask:
    error = np.mean(misses**2)
    qg.require(error > 0.3, "the line fits almost perfectly")
    _shared.require_fractional(error)
    return qg.numeric(
        TEXT.training.ask,
        error,
        slips={TEXT.error.summed: misses @ misses, TEXT.error.absolute: np.mean(abs(misses))},
        follows="mean((ys - ordinary[0] * xs - ordinary[1])^2)",
        explain=TEXT.training.working(misses=misses),
        points=2,
        check=checks.training_error,
    )


def ridge_part(ridge: Line, ordinary: Line, sums: Moments, total_penalty: int) -> qg.Ask:
    text = TEXT.ridge
    averaged = sums.line_of_slope(sums.xy / (sums.xx + total_penalty))
    return qg.table(
        text.ask,
        ridge,
        columns=COLUMNS,
        slips={text.unmoved: [ridge.slope, ordinary.intercept], text.averaged: averaged},
        name="ridge",
        follows=["ordinary[0] * xx / (xx + penalty)", "mean_y - ridge[0] * mean_x"],
        explain=text.working,
        points=2,
        check=checks.ridge_line,
    )


def validation_part(misses: Floats, winner: str) -> qg.Ask:
    """`misses` has a row for least squares, and one for ridge regression."""
    errors = np.mean(misses**2, axis=1)
    ridge_lead = errors[0] - errors[1]
    qg.require((ridge_lead if winner == "ridge" else -ridge_lead) > 0.3, "the chosen line does not clearly win")
    _shared.require_fractional(errors)
    working = TEXT.validation.working(held_misses=misses, errors=errors)
    return qg.table(
        TEXT.validation.ask,
        errors,
        columns=[TEXT.name.ordinary, TEXT.name.ridge],
        slips={TEXT.error.summed: (misses**2).sum(axis=1), TEXT.error.absolute: abs(misses).mean(axis=1)},
        follows=[f"mean((held_ys - {line}[0] * held_xs - {line}[1])^2)" for line in ("ordinary", "ridge")],
        explain=qg.sentences(working, TEXT.validation.verdict[winner]),
        points=2,
        check=checks.validation_errors,
    )


def limit_part(targets: Floats, sums: Moments, ordinary: Line) -> qg.Ask:
    text = TEXT.limit
    misses = targets - sums.y
    error = np.mean(misses**2)
    _shared.require_fractional(error)
    constants = {text.zero: 0, text.unmoved: ordinary.intercept, text.peeking: targets.mean()}
    slips = {why: np.mean((targets - constant) ** 2) for why, constant in constants.items()}
    working = text.working(misses=misses)
    return qg.numeric(text.ask, error, slips=slips, explain=working, points=2, check=checks.limiting_error)


def figure(points: Floats, held: Floats, ordinary: Line, ridge: Line) -> qg.Figure:
    view = qg.View.around(np.vstack([points, held]), (52, 46), equal=False, axes="ticks", labels=marks.CURVE_AXES)
    drawn: list[qg.Mark] = [
        qg.Points(points, group=0, legend=TEXT.name.training),
        qg.Points(held, group=1, legend=TEXT.name.validation),
        marks.regression_line(view, *ordinary, legend=TEXT.name.ordinary, reveal=True),
        marks.regression_line(view, *ridge, role="dashed", legend=TEXT.name.ridge, reveal=True),
    ]
    return qg.Figure([qg.Panel(view, drawn)], TEXT.alt)


@qg.question_type("problem.regression", TEXT, style="calculation", difficulty="hard", minutes=18)
def regression_problem(draw: qg.Draw) -> qg.Draft:
    winner = draw.key(["ordinary", "ridge"])
    points = training_set(draw)
    sums = regression.moments(points, np.ones(len(points)))
    penalty = friendly_penalty(draw, sums)
    ordinary = regression.fit(points)
    model = Ridge(alpha=penalty, solver="cholesky").fit(points[:, :1], points[:, 1])
    ridge = Line(float(model.coef_[0]), float(model.intercept_))
    _shared.require_fractional([ordinary, ridge])
    held = validation_set(draw, points, ridge if winner == "ridge" else ordinary)
    targets = np.concatenate([points[:, 1], held[:, 1]])
    qg.require(targets.min() >= 0 and targets.max() <= HIGHEST_Y, "a target is out of range")

    parts = [
        ordinary_part(ordinary, points, sums),
        training_part(misses_of(ordinary, points)),
        ridge_part(ridge, ordinary, sums, len(points) * penalty),
        validation_part(np.array([misses_of(ordinary, held), misses_of(ridge, held)]), winner),
        limit_part(held[:, 1], sums, ordinary),
        _shared.claims_part(draw, TEXT.ideas, checks.claims),
    ]
    xs, ys = points.T.astype(int).tolist()
    held_xs, held_ys = held.T.astype(int).tolist()
    given = {"xs": xs, "ys": ys, "held_xs": held_xs, "held_ys": held_ys, "penalty": penalty}
    work = {
        "mean_x": sums.x,
        "mean_y": sums.y,
        "dx": points[:, 0] - sums.x,
        "dy": points[:, 1] - sums.y,
        "xx": sums.xx,
        "xy": sums.xy,
        "ordinary": np.array(ordinary),
        "ridge": np.array(ridge),
    }
    return qg.Draft(parts, figure(points, held, ordinary, ridge), given=given, work=work)

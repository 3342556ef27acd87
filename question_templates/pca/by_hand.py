from fractions import Fraction
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, rounding
from quizgen.kit.components import Principal, principal
from quizgen.kit.conventions import Divisor

from ._friendly_points import CROSS_TERM_FACTOR, friendly_points

TEXT = qg.Messages(
    title="PCA by hand",
    stem=r"""
        PCA is applied to these $\samples = {{ points }}$ points, whose mean is $\boldsymbol{\mu} = {{ mean | vec }}$.

        {{ rows | table }}

        The first principal component is the unit vector $\mathbf{e}_1 = {{ axis | vec }}$.
    """,
    setting={
        "reconstruction": r"""Only this component is kept: a point is centred and stored as its score $y$, from which
            it is reconstructed as $\hat{\mathbf{x}}$.""",
        "variance": r"The covariance matrix $\boldsymbol{\Sigma}$ is computed with the divisor ${{ divisor.formula }}$.",
    },
    hint="Subtract the mean before anything else. A score is a dot product with the unit vector.",
    heading="Point",
    score={
        "ask": "Find the score of point P.",
        "working": r"""Subtract the mean from P, and take the dot product with $\mathbf{e}_1$:
            $y = {{ axis | products(centred[0]) }} = {{ answer }}$.""",
        "uncentred": "Does not subtract the mean: ${{ axis | products(point) }} = {{ answer }}$.",
        "backwards": "Subtracts the point from the mean: ${{ axis | products(-centred[0]) }} = {{ answer }}$.",
        "other": "Projects onto the second component: ${{ other | products(centred[0]) }} = {{ answer }}$.",
    },
    rebuild={
        "ask": r"A new point has the score $y = {{ stored }}$. Find the coordinate $\hat{x}_{{ coordinate }}$ of its reconstruction.",
        "working": r"""Start at the mean and step along the component, $\hat{\mathbf{x}} = \boldsymbol{\mu} + y\, \mathbf{e}_1$:
            $$\hat{x}_{{ coordinate }} = {{ start }} {{ stored | signed }} \cdot {{ step | paren }} = {{ answer }}.$$""",
        "no_mean": r"Does not add the mean back: ${{ stored }} \cdot {{ step | paren }} = {{ answer }}$.",
        "backwards": r"Steps along $-\mathbf{e}_1$: ${{ start }} - {{ stored | paren }} \cdot {{ step | paren }} = {{ answer }}$.",
        "bare": "Adds the score itself to the mean: ${{ start }} {{ stored | signed }} = {{ answer }}$.",
    },
    error={
        "ask": r"""Another new point is $\mathbf{x} = {{ fresh | vec }}$. Find its squared reconstruction error
            $\|\mathbf{x} - \hat{\mathbf{x}}\|^2$.""",
        "working": r"""
            Its score is ${{ axis | products(fresh - mean) }} = {{ along }}$, so it is reconstructed as
            ${{ mean | vec }} {{ along | signed }} \cdot {{ axis | vec }} = {{ image | vec }}$. That leaves
            $\mathbf{x} - \hat{\mathbf{x}} = {{ residual | vec }}$, of squared length
            ${{ residual | squares }} = {{ answer }}$.
        """,
        "unsquared": r"Gives the distance, not its square: $\sqrt{ {{ residual | squares }} } = {{ answer }}$.",
        "unprojected": "Measures from the mean, not from the reconstruction: ${{ (fresh - mean) | squares }} = {{ answer }}$.",
        "kept": "Gives the squared score, which is the part that is kept: ${{ along | paren }}^2 = {{ answer }}$.",
        "origin": "Projects onto a line through the origin, not the mean: ${{ missed | squares }} = {{ answer }}$.",
    },
    entry={
        "ask": r"Find the entry $\Sigma_{ {{ i }}{{ j }} }$ of the covariance matrix.",
        "working": r"""
            Subtract the mean from every point.

            {{ deviations | table }}

            For each point, find $(x_{{ i }} - \mu_{{ i }})(x_{{ j }} - \mu_{{ j }})$. Add up, and divide:
            $$\frac{ {{ products | terms }} }{ {{ over }} } = {{ answer }}.$$
        """,
    },
    eigenvalue={
        "ask": r"Find the eigenvalue of $\boldsymbol{\Sigma}$ that corresponds to $\mathbf{e}_1$.",
        "working": r"""
            It is the variance of the scores $y = \mathbf{e}_1 \cdot (\mathbf{x} - \boldsymbol{\mu})$, which are
            ${{ scores | join(",\\ ") }}$. Their mean is zero, so add up their squares, and divide:
            $$\frac{ {{ scores | squares }} }{ {{ over }} } = {{ answer }}.$$
            With a whole row of $\boldsymbol{\Sigma}$ at hand, $\boldsymbol{\Sigma}\mathbf{e}_1 = \lambda_1 \mathbf{e}_1$
            gives the same value.
        """,
    },
    average={
        "divisor": "Divides by {{ by }}, not by {{ over }}: ${{ total }} / {{ by }} = {{ answer }}$.",
        "uncentred": "Does not subtract the mean: $({{ terms | terms }}) / {{ over }} = {{ answer }}$.",
        "undivided": "Does not divide: ${{ terms | terms }} = {{ answer }}$.",
    },
)
NAMES = "PQRSTU"
STORED_SCORES = (-4.5, -3.5, -2.5, -2, -1.5, 1.5, 2, 2.5, 3.5, 4.5)


def is_whole(value: float) -> bool:
    return round(float(value), 6).is_integer()


def printed_axis(shown: qg.Shown) -> tuple[Fraction, Fraction]:
    return rounding.exact(shown["axis"][0]), rounding.exact(shown["axis"][1])


def printed_points(shown: qg.Shown) -> list[tuple[Fraction, Fraction]]:
    _, across, up = (row[1:] for row in shown["rows"])
    return [(rounding.exact(x1), rounding.exact(x2)) for x1, x2 in zip(across, up, strict=True)]


def score_part(point: Floats, fit: Principal) -> qg.Ask:
    first, second = fit.scores(point)
    qg.require(not is_whole(first), "the score is a whole number")
    slips = {
        TEXT.score.uncentred(point=point): point @ fit.axes[0],
        TEXT.score.backwards: -first,
        TEXT.score.other(other=fit.axes[1]): second,
    }
    working = TEXT.score.working
    return qg.numeric(
        TEXT.score.ask, first, symbol="y", decimals=1, tolerance=0.05, slips=slips, explain=working, check=score_last
    )


def score_last(shown: qg.Shown) -> qg.Computed:
    """Project all the points first, and centre the projections."""
    e1, e2 = printed_axis(shown)
    projections = [e1 * x1 + e2 * x2 for x1, x2 in printed_points(shown)]
    return qg.Computed(float(projections[0] - sum(projections) / len(projections)))


def rebuild_part(fit: Principal, stored: float, index: int) -> qg.Ask:
    rebuilt = fit.rebuilt(np.array([stored]))[index]
    qg.require(not is_whole(rebuilt), "the reconstruction is a whole number")
    start = fit.mean[index]
    step = fit.axes[0, index]
    slips = {
        TEXT.rebuild.no_mean(step=step): stored * step,
        TEXT.rebuild.backwards(start=start, step=step): start - stored * step,
        TEXT.rebuild.bare(start=start): start + stored,
    }
    return qg.numeric(
        TEXT.rebuild.ask,
        rebuilt,
        symbol=rf"\hat{{x}}_{index + 1}",
        decimals=1,
        tolerance=0.05,
        slips=slips,
        explain=TEXT.rebuild.working(start=start, step=step),
        check=rebuild_by_solving,
    )


def rebuild_by_solving(shown: qg.Shown) -> qg.Computed:
    """The point that has this score on the first component, and the score of the mean on the second."""
    e1, e2 = shown["axis"]
    projection = np.array([[e1, e2], [-e2, e1]])
    point = np.linalg.solve(projection, projection @ shown["mean"] + [shown["stored"], 0])
    return qg.Computed(point[shown["coordinate"] - 1])


def error_part(fit: Principal, fresh: Floats, residual: Floats) -> qg.Ask:
    error = float(residual @ residual)
    qg.require(error > 0.1 and not is_whole(error), "the error is tiny, or a whole number")
    qg.require(abs(fit.scores(fresh)[0]) >= 1, "the reconstruction is nearly the mean")
    missed = fresh - (fresh @ fit.axes[0]) * fit.axes[0]
    slips = {
        TEXT.error.unsquared: np.sqrt(error),
        TEXT.error.unprojected: ((fresh - fit.mean) ** 2).sum(),
        TEXT.error.kept: fit.scores(fresh)[0] ** 2,
        TEXT.error.origin(missed=missed): missed @ missed,
    }
    working = TEXT.error.working
    return qg.numeric(TEXT.error.ask, error, slips=slips, explain=working, points=2, check=error_by_area)


def error_by_area(shown: qg.Shown) -> qg.Computed:
    """The centred point and the unit vector span a parallelogram whose area is the distance from the line."""
    e1, e2 = printed_axis(shown)
    d1, d2 = map(rounding.exact, np.subtract(shown["fresh"], shown["mean"]))
    return qg.Computed(float((d1 * e2 - d2 * e1) ** 2))


def reconstruction_form(draw: qg.Draw, points: Floats, fit: Principal) -> qg.Draft:
    """Three parts about three different points, so that no answer needs another."""
    index = draw.key([0, 1])
    stored = draw.pick(STORED_SCORES)
    # The fitted points all lie near the component, so their errors take too few values to be asked for.
    fresh = np.round(fit.mean) + draw.rng.integers(-6, 7, size=2)
    qg.require((fresh != points).any(axis=1).all(), "the new point is in the table")
    along = fit.scores(fresh)[0]
    image = fit.rebuilt(np.array([along]))
    parts = [score_part(points[0], fit), rebuild_part(fit, stored, index), error_part(fit, fresh, fresh - image)]
    work = {"along": along, "image": image, "residual": fresh - image}
    # For an instructor's own wording.
    work |= {"y": parts[0].unrounded, "rebuilt": fit.rebuilt(np.array([stored]))}
    return qg.Draft(parts, given={"stored": stored, "coordinate": index + 1, "fresh": fresh}, work=work)


def averaging_slips(terms: Floats, uncentred: Floats, divisor: Divisor) -> dict[str, float]:
    count = len(terms)
    wrong = next(other for other in Divisor if other != divisor).formula(count)
    return {
        TEXT.average.divisor(total=terms.sum(), by=wrong): terms.sum() / wrong,
        TEXT.average.uncentred(terms=uncentred): uncentred.sum() / divisor.formula(count),
        TEXT.average.undivided(terms=terms): terms.sum(),
    }


def printed_covariance(shown: qg.Shown, i: int, j: int) -> Fraction:
    """From the differences between all pairs of points, which needs no mean."""
    points = printed_points(shown)
    total = sum((one[i] - other[i]) * (one[j] - other[j]) for one in points for other in points)
    over = len(points) - 1 if shown["divisor"] == Divisor.ONE_LESS else len(points)
    return Fraction(total, 2 * len(points) * over)


def entry_by_pairs(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(float(printed_covariance(shown, shown["i"] - 1, shown["j"] - 1)))


def eigenvalue_by_definition(shown: qg.Shown) -> qg.Computed:
    """The factor by which the covariance matrix stretches the component."""
    e1, e2 = printed_axis(shown)
    return qg.Computed(float((printed_covariance(shown, 0, 0) * e1 + printed_covariance(shown, 0, 1) * e2) / e1))


def variance_form(draw: qg.Draw, points: Floats, fit: Principal, divisor: Divisor) -> qg.Draft:
    i, j = draw.per_entry([(1, 1), (1, 2), (2, 2)])
    over = divisor.formula(len(points))
    eigenvalues = fit.variances * len(points) / over
    entry = (fit.axes.T * eigenvalues @ fit.axes)[i - 1, j - 1]
    is_always_whole = i != j and CROSS_TERM_FACTOR % over == 0
    qg.require(is_always_whole or not is_whole(entry), "the entry is a whole number")
    qg.require(not is_whole(eigenvalues[0]), "the eigenvalue is a whole number")

    pair = [i - 1, j - 1]
    products = (points - fit.mean)[:, pair].prod(axis=1)
    scores = fit.scores(points)[:, 0]
    entry_part = qg.numeric(
        TEXT.entry.ask,
        entry,
        symbol=rf"\Sigma_{{{i}{j}}}",
        tolerance=0.02,
        slips=averaging_slips(products, points[:, pair].prod(axis=1), divisor),
        explain=TEXT.entry.working,
        check=entry_by_pairs,
    )
    eigenvalue_part = qg.numeric(
        TEXT.eigenvalue.ask,
        eigenvalues[0],
        symbol=r"\lambda_1",
        tolerance=0.02,
        slips=averaging_slips(scores**2, (points @ fit.axes[0]) ** 2, divisor),
        explain=TEXT.eigenvalue.working,
        points=2,
        check=eigenvalue_by_definition,
    )
    work = {"products": products, "scores": scores.round(4) + 0.0, "squares": scores**2, "over": over}
    return qg.Draft([entry_part, eigenvalue_part], given={"i": i, "j": j}, work=work)


@qg.question_type("pca.by-hand", TEXT, style="calculation", minutes=6, text_only=True)
def by_hand(
    draw: qg.Draw, *, ask: Literal["reconstruction", "variance"], points: Literal[4, 5, 6] = 5, divisor: Divisor
) -> qg.Draft:
    centred = friendly_points(draw.rng, points)
    mean = draw.rng.integers(2, 8, size=2)
    xy = centred + mean
    fit = principal(xy)
    form = variance_form(draw, xy, fit, divisor) if ask == "variance" else reconstruction_form(draw, xy, fit)

    header = [TEXT.heading, *NAMES[:points]]
    rows = [header, ["$x_1$", *xy[:, 0]], ["$x_2$", *xy[:, 1]]]
    deviations = [header, [r"$x_1 - \mu_1$", *centred[:, 0]], [r"$x_2 - \mu_2$", *centred[:, 1]]]
    # For an instructor's own wording.
    table = [*deviations, ["$y$", *fit.scores(xy)[:, 0].round(4)]]
    given = {**form.given, "rows": rows, "mean": mean, "axis": fit.axes[0].round(4)}
    work = {**form.work, "deviations": deviations, "table": table, "centred": centred}
    return qg.Draft(form.parts, given=given, work=work, stem=qg.sentences(TEXT.stem, TEXT.setting[ask]))

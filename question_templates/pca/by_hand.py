from fractions import Fraction
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._conventions import Divisor
from question_templates._ml.components import Principal, principal
from quizgen.numerics.arrays import Floats
from quizgen.numerics.rounding import exact

STEM = r"""
PCA is applied to these $M = {{ points }}$ points, whose mean is $\boldsymbol{\mu} = {{ mean | vec }}$.
{{ rows | table }}
The first principal component is the unit vector $\mathbf{e}_1 = {{ axis | vec }}$.
{% if ask == "variance" -%}
The covariance matrix $\boldsymbol{\Sigma}$ is computed with the divisor ${{ divisor }}$.
{%- else -%}
Only this component is kept: each point is stored as its score $y$, the coordinate of the centred point along
$\mathbf{e}_1$, and is reconstructed from it as $\hat{\mathbf{x}}$.
{%- endif %}
"""
SOLUTION = r"""
Centre first. The score of a point is then $y = \mathbf{e}_1 \cdot (\mathbf{x} - \boldsymbol{\mu})$
{%- if ask == "variance" %}.{% else %}, and its reconstruction is
$\hat{\mathbf{x}} = \boldsymbol{\mu} + y\, \mathbf{e}_1$.
{%- endif %}
{{ table | table }}
"""
SCORE = r"""
$y = {{ axis[0] }} \cdot {{ centred[0][0] | paren }} {{ axis[1] | signed }} \cdot
{{ centred[0][1] | paren }} = {{ y }}$.
"""
REBUILT = r"$\hat{\mathbf{x}} = {{ mean | vec }} {{ stored | signed }} \cdot {{ axis | vec }} = {{ rebuilt | vec }}$."
ERROR = r"""
Its score is ${{ along }}$, so it is reconstructed as ${{ image | vec }}$, which leaves
$\mathbf{x} - \hat{\mathbf{x}} = {{ residual | vec }}$, of squared length ${{ (residual**2).sum() }}$.
"""
SUM = r"%s: $({{ %s | terms }}) / {{ over }} = {{ (%s.sum() / over) | dp }}$."
NAMES = list("PQRSTU")
UNCENTRED = "Does not subtract the mean."


def friendly_points(rng: np.random.Generator, count: int) -> Floats:
    """Centred whole-number points whose components run along the sides of a 3-4-5 triangle."""
    tried = rng.integers(-5, 6, size=(4000, count, 2))
    tried[:, -1] = -tried[:, :-1].sum(axis=1)
    x, y = tried[..., 0], tried[..., 1]
    xx, xy, yy = (x * x).sum(axis=1), (x * y).sum(axis=1), (y * y).sum(axis=1)
    # The tilt t of the components has tan 2t = 2 xy / (xx - yy), which is 24/7 for such a triangle.
    fitting = (7 * abs(xy) == 12 * abs(xx - yy)) & (4 * abs(xy) > xx + yy) & (abs(tried).max(axis=(1, 2)) <= 6)
    distinct = [points for points in tried[fitting] if len(np.unique(points, axis=0)) == count]
    qg.require(distinct, "no points have friendly components")
    return np.asarray(rng.permutation(distinct[0]), dtype=float)


def about_points(draw: qg.Draw, points: Floats, fit: Principal) -> qg.Draft:
    """Three parts about three different points, so that no answer needs another."""
    (e, other), scores = fit.axes, fit.scores(points)
    index, stored = draw.key([0, 1]), draw.pick([-4.5, -3.5, -2.5, -2, -1.5, 1.5, 2, 2.5, 3.5, 4.5])
    # The fitted points all lie near the component, so their errors take too few values to be asked for.
    fresh = np.round(fit.mean) + draw.rng.integers(-6, 7, size=2)
    along, across = fit.scores(fresh)
    rebuilt, image = fit.rebuilt(np.array([stored])), fit.rebuilt(np.array([along]))
    residual = fresh - image
    qg.require(abs(across) > 0.3, "the point lies on the component")
    parts = [
        qg.numeric(
            "Find the score of point P.",
            scores[0, 0],
            symbol="y",
            decimals=1,
            tolerance=0.05,
            slips={
                UNCENTRED: points[0] @ e,
                "Subtracts the point from the mean.": -scores[0, 0],
                "Projects onto the second component.": scores[0, 1],
            },
            explain=SCORE,
        ),
        qg.numeric(
            r"A new point has the score $y = {{ stored }}$. Find the coordinate $\hat{x}_{{ coordinate }}$ of its "
            "reconstruction.",
            rebuilt[index],
            symbol=rf"\hat{{x}}_{index + 1}",
            decimals=1,
            tolerance=0.05,
            slips={
                "Does not add the mean back.": stored * e[index],
                r"Steps along $-\mathbf{e}_1$.": fit.mean[index] - stored * e[index],
                "Adds the score itself to the mean.": fit.mean[index] + stored,
            },
            explain=REBUILT,
        ),
        qg.numeric(
            r"Another new point is $\mathbf{x} = {{ fresh | vec }}$. Find its squared reconstruction error "
            r"$\|\mathbf{x} - \hat{\mathbf{x}}\|^2$.",
            float(residual @ residual),
            tolerance=0.05,
            slips={
                "Gives the distance, not its square.": abs(across),
                "Gives the squared score, which is the part that is kept.": along**2,
                "Projects onto a line through the origin, not the mean.": (fresh @ other) ** 2,
            },
            explain=ERROR,
        ),
    ]
    work = {"y": scores[0, 0], "rebuilt": rebuilt, "along": along, "image": image, "residual": residual}
    return qg.Draft(parts, given={"stored": stored, "coordinate": index + 1, "fresh": fresh}, work=work)


def about_variance(draw: qg.Draw, points: Floats, fit: Principal, divisor: Divisor) -> qg.Draft:
    count, (i, j) = len(points), draw.key([(1, 1), (1, 2), (2, 2)])
    pair = [i - 1, j - 1]
    over, wrong = (count, count - 1) if divisor == "M" else (count - 1, count)
    scatter = count * fit.axes.T * fit.variances @ fit.axes

    def averaged(prompt: str, symbol: str, total: float, uncentred: float, explain: str) -> qg.Ask:
        slips = {"Uses the other divisor.": total / wrong, UNCENTRED: uncentred / over, "Does not divide.": total}
        return qg.numeric(prompt, total / over, symbol=symbol, tolerance=0.02, slips=slips, explain=explain)

    parts = [
        averaged(
            r"Find the entry $\Sigma_{ {{ i }}{{ j }} }$ of the covariance matrix.",
            rf"\Sigma_{{{i}{j}}}",
            scatter[i - 1, j - 1],
            points[:, pair].prod(axis=1).sum(),
            SUM
            % (
                "Multiply the centred $x_{{ i }}$ by the centred $x_{{ j }}$, add up and divide",
                "products",
                "products",
            ),
        ),
        averaged(
            r"Find the eigenvalue of $\boldsymbol{\Sigma}$ that belongs to $\mathbf{e}_1$.",
            r"\lambda_1",
            count * fit.variances[0],
            ((points @ fit.axes[0]) ** 2).sum(),
            SUM % ("It is the variance of the scores, whose mean is zero", "squares", "squares"),
        ),
    ]
    work = {
        "products": (points - fit.mean)[:, pair].prod(axis=1),
        "squares": fit.scores(points)[:, 0] ** 2,
        "over": over,
    }
    return qg.Draft(parts, given={"i": i, "j": j}, work=work)


@qg.question_type(
    "pca.by-hand",
    title="PCA by hand",
    stem=STEM,
    solution=SOLUTION,
    hint="Subtract the mean before anything else. A score is a dot product with the unit vector.",
    style="calculation",
    minutes=5,
    text_only=True,
)
def by_hand(
    draw: qg.Draw,
    *,
    ask: Literal["reconstruction", "variance"],
    points: Literal[4, 5, 6] = 5,
    divisor: Divisor = "M",
) -> qg.Draft:
    centred, mean = friendly_points(draw.rng, points), draw.rng.integers(2, 8, size=2)
    xy = centred + mean
    fit = principal(xy)
    asked = about_variance(draw, xy, fit, divisor) if ask == "variance" else about_points(draw, xy, fit)
    header = ["Point", *NAMES[:points]]
    rows = [header, ["$x_1$", *xy[:, 0]], ["$x_2$", *xy[:, 1]]]
    table = [header, [r"$x_1 - \mu_1$", *centred[:, 0]], [r"$x_2 - \mu_2$", *centred[:, 1]]]
    table.append(["$y$", *np.round(fit.scores(xy)[:, 0], 4) + 0.0])
    given = {**asked.given, "rows": rows, "mean": mean, "axis": np.round(fit.axes[0], 4)}
    return qg.Draft(asked.parts, given=given, work={**asked.work, "table": table, "centred": centred})


@by_hand.verifier
def in_fractions(shown: qg.Shown) -> list[qg.Computed]:
    (m1, m2), (e1, e2) = ([exact(value) for value in shown[name]] for name in ("mean", "axis"))
    _, across, up = (row[1:] for row in shown["rows"])
    centred = [(Fraction(x1) - m1, Fraction(x2) - m2) for x1, x2 in zip(across, up, strict=True)]
    scores = [e1 * d1 + e2 * d2 for d1, d2 in centred]
    if shown["ask"] == "variance":
        over, i, j = len(centred) - (shown["divisor"] == "M-1"), shown["i"] - 1, shown["j"] - 1
        answers = [sum(d[i] * d[j] for d in centred) / over, sum(y * y for y in scores) / over]
    else:
        start, step = [(m1, e1), (m2, e2)][shown["coordinate"] - 1]
        d1, d2 = Fraction(shown["fresh"][0]) - m1, Fraction(shown["fresh"][1]) - m2
        pythagoras = d1**2 + d2**2 - (e1 * d1 + e2 * d2) ** 2
        answers = [scores[0], start + Fraction(shown["stored"]) * step, pythagoras]
    return [qg.Computed(float(answer)) for answer in answers]

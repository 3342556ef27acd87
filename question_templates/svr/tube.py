from fractions import Fraction
from typing import Literal

import numpy as np
from sklearn.svm import SVR

import quizgen as qg
from question_templates._conventions import Penalty, penalty_factor
from question_templates.svr._tubes import OBJECTIVE, TUBE
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats

STEM = rf"""
Linear support vector regression minimises {OBJECTIVE}, where the slacks are the $\varepsilon$-insensitive losses.
On the $M = 8$ points shown, which lie on grid crossings, with $C = {{{{ c }}}}$ and
$\varepsilon = {{{{ epsilon }}}}$, the optimum is $f(x) = {{{{ {{1: "", -1: "-"}}.get(w, w) }}}}x {{{{ b | signed }}}}$.
Exactly two multipliers lie strictly between 0 and their upper bound.
"""
SOLUTION = r"""
The tube reaches $\varepsilon$ above and below the line, measured vertically. A point's loss is
$\max(0, |y - f(x)| - \varepsilon)$. Points outside the tube are support vectors with the largest multiplier allowed.
A multiplier strictly between its bounds needs a point on the tube's edge. Only two points lie there, so they are
support vectors too, although they cost nothing.
{{ table | table }}
"""
LOSS = r"The losses add up to ${{ losses | terms }}{% if losses | length > 1 %} = {{ loss }}{% endif %}$."
COST = LOSS + (
    r" The objective is $\frac{1}{2} \cdot {{ w | paren }}^2 + {% if penalty == 'C' %}{{ c }}{% else %}"
    r"\frac{ {{ c }} }{8}{% endif %} \cdot {{ loss }} = {{ cost }}$."
)
COUNT, TOP = 8, 9
LAYOUTS_TRIED = 2000


def lay_out(draw: qg.Draw, w: float, b: float, epsilon: float, price: float, outside: int) -> Floats:
    """Grid points for which this line is the only optimum, with two on the tube's edge and `outside` beyond it."""
    x = np.sort(draw.rng.choice(TOP + 1, COUNT, replace=False))
    y = np.floor(w * x + b + draw.rng.normal(0.5, 1.2 * epsilon + 0.3, (LAYOUTS_TRIED, COUNT)))
    residuals = y - w * x - b
    excess = np.abs(residuals) - epsilon
    wanted = (
        ((excess == 0).sum(axis=1) == 2) & ((excess > 0).sum(axis=1) == outside) & ((y >= 0) & (y <= TOP)).all(axis=1)
    )
    for heights, sides, beyond in zip(y[wanted], np.sign(residuals[wanted]), excess[wanted], strict=True):
        # The edge points' multipliers follow from Σβ = 0 and w = Σβx, and must lie strictly within their bounds.
        bound = price * sides * (beyond > 0)
        free = np.linalg.solve([(1, 1), x[beyond == 0]], [-bound.sum(), w - bound @ x]) * sides[beyond == 0]
        if (np.abs(free / price - 0.5) < 0.47).all():
            return np.column_stack([x, heights])
    return np.empty((0, 2))


@qg.question_type(
    "svr.tube",
    title="Support vectors and loss in an ε-tube",
    stem=STEM,
    solution=SOLUTION,
    hint="Compare each point's vertical distance from the line with $\\varepsilon$. Only the excess is charged.",
    style="calculation",
    minutes=4,
)
def tube(
    draw: qg.Draw, *, ask: Literal["loss", "objective"], draw_tube: bool = True, penalty: Penalty = "C"
) -> qg.Draft:
    names, outside, w = draw.shuffled("ABCDEFGH"), draw.key([2, 3, 4]), draw.key([0.5, -0.5])
    epsilon, price = draw.pick([1.0, 1.5]), draw.pick([0.5, 1.0, 2.0])
    b = draw.pick([1.5, 2, 2.5, 3]) + (w < 0) * 4.5
    points = lay_out(draw, w, b, epsilon, price, outside)
    qg.require(len(points), "no layout makes this line optimal")
    # Stretching y, with ε and C in proportion, keeps the line optimal and varies the numbers.
    unit = draw.key([1, 2, 3, 4])
    points, w, b, epsilon, price = points * (1, unit), w * unit, b * unit, epsilon * unit, price * unit
    model = SVR(kernel="linear", C=price, epsilon=epsilon, tol=1e-9).fit(points[:, :1], points[:, 1])
    fitted = model.predict(points[:, :1]).round(3)
    residuals = points[:, 1] - fitted
    losses = np.maximum(0, np.abs(residuals) - epsilon)
    support = [names[index] for index in model.support_]
    inside = (
        r"Here $|y - f(x)| = {{ gap }} < \varepsilon$: it is strictly inside the tube, so its multipliers are zero."
    )
    options = {
        name: "" if name in support else qg.text(inside, gap=abs(r)) for name, r in zip(names, residuals, strict=True)
    }

    loss, c = losses.sum(), price * penalty_factor(penalty, COUNT)
    slips = {
        r"Charges a point outside the tube its whole residual, without subtracting $\varepsilon$.": loss
        + outside * epsilon,
        "Counts only the points above the tube.": losses[residuals > 0].sum(),
        "Adds the absolute residuals of all points.": np.abs(residuals).sum(),
        r"Takes $\varepsilon$ as the tube's full height.": np.maximum(0, np.abs(residuals) - epsilon / 2).sum(),
    }
    regulariser = float(model.coef_[0, 0].round(3)) ** 2 / 2
    cost = regulariser + price * loss
    if ask == "loss":
        prompt = r"What is the total $\varepsilon$-insensitive loss $\sum_i (\xi_i + \xi_i^*)$?"
        second = qg.numeric(prompt, loss, decimals=2, slips=slips, explain=LOSS)
    else:
        slips = {why: regulariser + price * slip for why, slip in slips.items()}
        slips |= {
            r"Leaves out $\frac{1}{2}\|\mathbf{w}\|^2$.": price * loss,
            r"Forgets to halve $\|\mathbf{w}\|^2$.": cost + regulariser,
        }
        second = qg.numeric(
            "What is the value of the objective?", cost, decimals=3, tolerance=0.005, slips=slips, explain=COST
        )

    ends = np.array([-0.5, TOP + 0.5])
    view = qg.View(ends, ends * unit, (65, 65), "grid", ("$x$", "$y$"), (1, unit))
    line, lower, upper = (np.column_stack([ends, w * ends + b + side * epsilon]) for side in (0, -1, 1))
    stems = [
        [(x, y), (x, y - np.sign(r) * slack)]
        for (x, y), r, slack in zip(points, residuals, losses, strict=True)
        if slack
    ]
    marks: list[qg.Mark] = [
        qg.Points(points, names=names),
        qg.Lines([line], legend="$f(x)$"),
        qg.Lines([lower, upper], "dashed", legend=TUBE, reveal=not draw_tube),
        qg.Lines(stems, "accent", legend="loss", reveal=True),
        _drawing.support_vectors(points[model.support_], reveal=True),
    ]
    table = [["Point", *names], ["$y$", *points[:, 1]], ["$f(x)$", *fitted], ["Loss", *losses]]
    return qg.Draft(
        [qg.multiple("Which points are support vectors (have a non-zero multiplier)?", options, support), second],
        qg.Figure([qg.Panel(view, marks)], "Named points and a regression line on squared paper."),
        given={"w": w, "b": b, "epsilon": epsilon, "c": c},
        work={"table": table, "losses": losses[losses > 0], "loss": loss, "cost": cost},
    )


@tube.verifier
def in_exact_arithmetic(shown: qg.Shown) -> list[qg.Computed]:
    w, b, epsilon, c = (Fraction(shown[name]) for name in ("w", "b", "epsilon", "c"))
    (named,) = shown.panel.find(qg.Points)
    excess = {
        name: abs(y - w * x - b) - epsilon
        for name, (x, y) in zip(named.names, named.xy.astype(int).tolist(), strict=True)
    }
    loss = sum(value for value in excess.values() if value > 0)
    cost = w**2 / 2 + c / (len(excess) if shown["penalty"] == "C/M" else 1) * loss
    support = [name for name, value in excess.items() if value >= 0]
    return [qg.Computed(support), qg.Computed(float(loss if shown["ask"] == "loss" else cost))]

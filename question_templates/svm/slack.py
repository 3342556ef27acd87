from fractions import Fraction
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._conventions import SOFT_MARGIN, Penalty, penalty_factor
from question_templates._linear_models import score_working
from question_templates._ml.exact_svm import soft_multipliers
from question_templates._ml.linear_classifiers import Line, multipliers, signs, svm
from question_templates.svm import _grid
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.rounding import exact

STEM = f"""
A soft-margin SVM {_grid.SCORE} minimises {SOFT_MARGIN} on the $M = 10$ points shown, which lie on grid crossings.
For $C = {{{{ c }}}}$ the optimum is {_grid.WEIGHTS}. Exactly three of the dual's multipliers $\\alpha_i$ lie strictly
between 0 and ${{{{ penalty }}}}$.
"""
SOLUTION = r"""
The slack is $\xi = \max(0,\, 1 - y f(\mathbf{x}))$. By the KKT conditions, $y f > 1$ forces $\alpha = 0$, and
$y f < 1$ forces $\alpha = {{ penalty }}$, even on the correct side of the boundary. A multiplier in between needs
$y f = 1$. Only three points have that, so they are the three.
{{ table | table }}
"""
PROMPTS = {
    "point": r"Find the slack $\xi$ of point {{ point }}.",
    "total": r"Find the total slack $\sum_i \xi_i$.",
    "objective": "Find the value of the objective at the optimum.",
}
WORKING = {
    "point": r"$f = {{ score }}$ and $y = {{ y }}$, so $\xi = \max(0,\, 1 - {{ margin | paren }}) = {{ value }}$.",
    "total": "${{ slacks | terms }} = {{ value }}$.",
    "objective": r"$\frac{1}{2} \cdot {{ squared }} + {{ price }} \cdot ({{ slacks | terms }}) = {{ value }}$.",
}
COUNT = 10
PRICES = np.array([0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 1, 2])
TRIES = 500
RANGES = {"zero": r"\alpha_i = 0", "free": r"0 < \alpha_i < %s", "bound": r"\alpha_i = %s"}
REASONS = {
    "zero": r"It lies beyond its margin line, so $\alpha = 0$.",
    "free": r"It is one of the three points on their own margin line, so $0 < \alpha < %s$.",
    "bound": r"It needs slack, so $\alpha = %s$.",
}


def add_violators(draw: qg.Draw, xy: Floats, labels: Ints) -> tuple[Floats, Ints, float]:
    """Fill up with points that need slack, and find a price of slack at which the hard-margin solution stays optimal.

    The first three points keep multipliers clear of both bounds, which makes b unique.
    """
    f = Line.of(svm(xy, labels)).rounded(4)
    spots = _grid.LATTICE[np.abs(f(_grid.LATTICE)) < 1.45]
    spots = spots[(np.abs(f(spots)) > 0.01) & ~(spots[:, None] == xy).all(axis=2).any(axis=1)]
    picked = spots[draw.rng.random((TRIES, len(spots))).argsort(axis=1)[:, : COUNT - len(xy)]]
    y = draw.rng.choice([-1, 1], picked.shape[:2])
    values = y * f(picked)
    mixed = (values.max(axis=1) > 0) & (values.max(axis=1) < 0.99) & (values.min(axis=1) < 0)

    # Solve Σ α y (x, 1) = (w, 0) for the three free multipliers, as shares of each price.
    inverse = np.linalg.inv(signs(labels[:3])[:, None] * np.column_stack([xy[:3], np.ones(3)]))
    pull = np.column_stack([(y[..., None] * picked).sum(axis=1), y.sum(axis=1)])
    shares = (np.append(f.w, 0) / PRICES[:, None, None] - pull) @ inverse
    found = np.argwhere(mixed & (np.abs(shares - 0.5) < 0.46).all(axis=2))
    qg.require(len(found), "no price of slack keeps the boundary")
    price, row = draw.pick(found)
    return np.vstack([xy, picked[row]]), np.append(labels, y[row] > 0), float(PRICES[price])


@qg.question_type(
    "svm.slack",
    title="Slack and multipliers of a soft-margin SVM",
    stem=STEM,
    solution=SOLUTION,
    hint=r"Draw the lines $f = \pm 1$. Which points fail to reach the line of their own class, and by how much in $f$?",
    style="calculation",
    minutes=6,
)
def slack(draw: qg.Draw, *, ask: Literal["point", "total", "objective"], penalty: Penalty = "C") -> qg.Draft:
    wanted, violators, names = draw.key(RANGES), draw.key([2, 3, 4]), draw.shuffled(ascii_uppercase[:COUNT])
    normal, gap = _grid.friendly_margin(draw, 3, least_gap=draw.pick([4, 5, 5]))
    xy, labels, price = add_violators(draw, *_grid.lay_out(draw, normal, [gap], 3, COUNT - violators))
    model = svm(xy, labels, price)
    f, alphas = Line.of(model).rounded(4), multipliers(model)
    values = np.round(signs(labels) * f(xy), 4) + 0.0
    xi = np.round(np.maximum(0, 1 - values), 4)

    # One point that needs no slack may be asked about too, so that being named says nothing of its multiplier.
    asked = draw.pick(range(COUNT - violators - 1, COUNT))
    counted = [asked] if ask == "point" else slice(None)
    mistaken = {
        "Measures slack as a distance, not in units of $f$.": xi * f.width / 2,
        "Gives slack to misclassified points only.": xi * (values < 0),
    }
    if ask == "point":
        mistaken["Measures from the boundary, not from the margin line."] = np.abs(values) * (xi > 0)
        mistaken["Measures to the nearer margin line, whatever the label."] = np.maximum(0, 1 - np.abs(values))
        mistaken["Lets the slack be negative beyond the margin line."] = 1 - values
    start, rate = (f.w @ f.w / 2, price) if ask == "objective" else (0, 1)
    value = start + rate * xi[counted].sum()
    slips = {why: start + rate * wrong[counted].sum() for why, wrong in mistaken.items()}
    slips = {why: slip for why, slip in slips.items() if abs(slip - value) > 1e-6}
    if ask == "objective":
        slips[r"Leaves out the factor $\frac{1}{2}$."] = value + start
        confused = {"C": ("$C/M$", price / COUNT), "C/M": ("$C$", price * COUNT)}[penalty]
        slips[f"Charges {confused[0]} for each unit of slack."] = start + confused[1] * xi.sum()
    number = qg.numeric(PROMPTS[ask], value, slips=slips, explain=WORKING[ask])

    kinds = dict(zip(names, np.select([alphas == 0, alphas == price], ["zero", "bound"], "free"), strict=True))
    options = {name: "" if kind == wanted else REASONS[kind].replace("%s", penalty) for name, kind in kinds.items()}
    key = [name for name in names if kinds[name] == wanted]
    which = qg.multiple(f"Which points have ${RANGES[wanted].replace('%s', penalty)}$?", options, key)

    boundary, margins = _grid.margin_lines(f)[0], _grid.margin_lines(f, reveal=True)[1]
    rings = _drawing.support_vectors(xy[alphas > 0], reveal=True)
    near = [index for index in np.argsort(names) if alphas[index] > 0]
    table = [["Point", "$y f$", r"$\xi$", r"$\alpha$"], *([names[i], values[i], xi[i], alphas[i]] for i in near)]
    given = {"w": f.w, "b": f.b, "c": round(price * penalty_factor(penalty, COUNT), 4)}
    work = {"table": [*table, ["the rest", "$> 1$", 0, 0]], "value": value, "price": price, "squared": f.w @ f.w}
    work |= {"score": score_working(f, xy[asked]), "y": signs(labels)[asked], "margin": values[asked]}
    return qg.Draft(
        [number, which],
        _grid.figure([*_grid.data(xy, labels, names), boundary, margins, rings]),
        given=given | ({"point": names[asked]} if ask == "point" else {}),
        work=work | {"slacks": [xi[index] for index in near if xi[index]]},
    )


@slack.verifier
def by_kkt_conditions(shown: qg.Shown) -> list[qg.Computed]:
    (names, points, ys), f = _grid.Reading.of(shown.panel), _grid.printed_separator(shown)
    price = exact(shown["c"]) / (1 if shown["penalty"] == "C" else len(points))
    alphas = soft_multipliers(points, ys, f, price)
    assert alphas is not None, "the printed w and b are not the optimum"
    assert sum(0 < alpha < price for alpha in alphas) == 3, "the stem miscounts the free support vectors"
    xi = {name: max(Fraction(0), 1 - y * f(point)) for name, point, y in zip(names, points, ys, strict=True)}
    value = xi[shown["point"]] if shown["ask"] == "point" else sum(xi.values(), Fraction(0))
    if shown["ask"] == "objective":
        value = f.squared_norm / 2 + price * value
    prompt = shown.parts[1].prompt
    end = 0 if "= 0" in prompt else price
    key = [name for name, a in zip(names, alphas, strict=True) if (0 < a < price if "<" in prompt else a == end)]
    return [qg.Computed(float(value)), qg.Computed(key)]

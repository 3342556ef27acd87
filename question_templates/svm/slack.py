from fractions import Fraction
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, classifiers, geometry, kernels, marks, rounding
from quizgen.kit.answers import require_fraction
from quizgen.kit.classifiers import Score
from quizgen.kit.conventions import SoftMargin

from . import _exact, _grid
from ._grid import LATTICE, SUPPORTS, Band, Layout

TEXT = qg.Messages(
    title="Slack and multipliers of a soft-margin SVM",
    stem=r"""
        A soft-margin SVM $f(\mathbf{x}) = \weights \cdot \mathbf{x} + \offset$ minimises $${{ penalty.objective }}$$
        on the $\samples = 10$ points shown, which have integer coordinates. For $C = {{ c }}$ the optimum is
        $\weights = {{ w | vec }}$ and $\offset = {{ b }}$. Exactly three of the multipliers $\alpha_i$ of the dual
        problem lie strictly between 0 and ${{ penalty.price }}$.
    """,
    hint=r"Draw the lines $f = \pm 1$. Which points fail to reach the line of their own class, and by how much in $f$?",
    setting="Penalty $C$",
    has_slack="point with slack",
    ask={
        "point": r"Find the slack $\xi$ of point {{ point }}.",
        "total": r"Find the total slack $\sum_i \xi_i$.",
        "objective": "Find the value of the objective at the optimum.",
    },
    method=r"""
        A point's slack is the amount by which $y f$ falls short of 1. Draw the margin lines $f = \pm 1$, and work out
        $y f$ for each point that is not clearly beyond the line of its own class. All others have no slack.

        {{ table | table }}
    """,
    point={
        "working": r"""
            A point's slack is the amount by which $y f$ falls short of 1. Point {{ point }} has $y = {{ y }}$ and
            $f = {{ w | products(x) }} {{ b | signed }} = {{ score }}$, so
            $\xi = 1 - {{ margin | paren }} = {{ answer }}$.
        """,
        "distance": r"""Measures a distance, not a difference in $f$:
            ${{ value }} / \sqrt{ {{ w | squares }} } = {{ answer }}$.""",
        "from_boundary": r"Measures from the boundary, not from the margin line: $|{ {{ score }} }| = {{ answer }}$.",
    },
    total={
        "working": r"$$\sum_i \xi_i = {{ slacks | terms }} = {{ answer }}$$",
        "distance": r"""Measures distances, not differences in $f$:
            $({{ slacks | terms }}) / \sqrt{ {{ w | squares }} } = {{ answer }}$.""",
        "errors_only": r"Gives slack to misclassified points only: ${{ counted | terms }} = {{ answer }}$.",
        "from_boundary": r"Measures from the boundary, not from the margin lines: ${{ counted | terms }} = {{ answer }}$.",
    },
    objective={
        "working": r"""
            A unit of slack costs ${{ penalty.price }} = {{ price }}$, so the objective is
            $$\tfrac{1}{2} ({{ w | squares }}) + {{ price }} \cdot ({{ slacks | terms }}) = {{ answer }}.$$
        """,
        "errors_only": r"""Gives slack to misclassified points only:
            $\tfrac{1}{2} \cdot {{ squared }} + {{ price }} \cdot {{ total }} = {{ answer }}$.""",
        "no_half": r"""Leaves out the factor $\tfrac{1}{2}$:
            ${{ squared }} + {{ price }} \cdot {{ total }} = {{ answer }}$.""",
        "other_price": r"""Charges ${{ other.price }}$ for a unit of slack:
            $\tfrac{1}{2} \cdot {{ squared }} + {{ charged }} \cdot {{ total }} = {{ answer }}$.""",
    },
    which={
        "zero": r"Which points have $\alpha_i = 0$?",
        "free": r"Which points have $0 < \alpha_i < {{ penalty.price }}$?",
        "bound": r"Which points have $\alpha_i = {{ penalty.price }}$?",
    },
    conditions=r"""
        By the KKT conditions, a point with $y f > 1$ has $\alpha_i = 0$. A point with slack has
        $\alpha_i = {{ penalty.price }}$, even if it is classified correctly. A multiplier in between needs $y f = 1$.
        Only {{ free | listing }} have that, so they are the three.
    """,
    because={
        "zero": r"It has $y f = {{ level }} > 1$, so $\alpha_i = 0$.",
        "free": r"It has $y f = 1$, and is one of the three.",
        "bound": r"It has $y f = {{ level }} < 1$, so $\alpha_i = {{ penalty.price }}$.",
    },
)
COUNT = 10
# Those wide enough to hold several points.
BANDS = (Band((1, 2), 5), Band((1, 2), 8), Band((1, 2), 10), Band((1, 3), 8), Band((1, 3), 10), Band((2, 3), 10))
PRICES = np.array([0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1.5, 2])
# Sets of violators tried at once, of which a few in a thousand leave the boundary where it is.
TRIES = 500
# The least y f of a violator, so that none lies deep among the other class.
DEEPEST = -1.45
# As a share of the price, how far the free multipliers keep from both bounds. That makes the bias unique.
CLEAR_OF_BOUNDS = 0.04


def with_violators(draw: qg.Draw, layout: Layout) -> tuple[Layout, float]:
    """Fill up with points that need slack, and find a price of slack at which the boundary stays optimal."""
    points, labels, f = layout
    sizes = np.abs(f(LATTICE))
    spots = LATTICE[(sizes > 0.01) & (sizes < -DEEPEST) & (geometry.nearest_distances(LATTICE, points) > 1)]
    qg.require(len(spots) >= COUNT - len(points), "no room for the violators")
    picked = spots[draw.rng.random((TRIES, len(spots))).argsort(axis=1)[:, : COUNT - len(points)]]
    signs = draw.rng.choice([-1, 1], picked.shape[:2])
    levels = signs * f(picked)
    has_both_kinds = (levels.max(axis=1) > 0) & (levels.max(axis=1) < 0.99) & (levels.min(axis=1) < 0)

    # Each violator has the price as its multiplier. Solve Σ α y (x, 1) = (w, 0) for the other three.
    free_rows = layout.signs[:, None] * np.column_stack([points, np.ones(len(points))])
    pull = np.column_stack([(signs[..., None] * picked).sum(axis=1), signs.sum(axis=1)])
    shares = (np.append(f.w, 0) / PRICES[:, None, None] - pull) @ np.linalg.inv(free_rows[list(SUPPORTS)])
    are_free = ((shares > CLEAR_OF_BOUNDS) & (shares < 1 - CLEAR_OF_BOUNDS)).all(axis=2)
    # Next to each other, two points would leave it open whose name is whose.
    gaps = np.linalg.norm(picked[:, :, None] - picked[:, None], axis=3)
    have_room = (gaps != 1).all(axis=(1, 2))
    found = np.argwhere(has_both_kinds & have_room & are_free)
    qg.require(len(found), "no price of slack keeps the boundary")
    price, row = draw.pick(found)
    return Layout(np.vstack([points, picked[row]]), np.append(labels, signs[row] > 0), f), float(PRICES[price])


def slacks_of(layout: Layout) -> Floats:
    return np.asarray(np.round(np.maximum(0, 1 - layout.levels), 4))


def point_part(layout: Layout, asked: int) -> qg.Ask:
    level = layout.levels[asked]
    slips = {
        TEXT.point.distance: (1 - level) / np.linalg.norm(layout.f.w),
        TEXT.point.from_boundary: abs(level),
    }
    return qg.numeric(TEXT.ask.point, 1 - level, slips=slips, explain=TEXT.point.working, check=exact_value)


def total_part(layout: Layout) -> qg.Ask:
    slacks = slacks_of(layout)
    of_errors = slacks[layout.levels < 0]
    from_boundary = np.abs(layout.levels[slacks > 0])
    slips = {
        TEXT.total.distance: slacks.sum() / np.linalg.norm(layout.f.w),
        TEXT.total.errors_only(counted=of_errors): of_errors.sum(),
        TEXT.total.from_boundary(counted=from_boundary): from_boundary.sum(),
    }
    working = qg.paragraphs(TEXT.method, TEXT.total.working)
    return qg.numeric(TEXT.ask.total, slacks.sum(), slips=slips, explain=working, points=2, check=exact_value)


def objective_part(layout: Layout, c: float, penalty: SoftMargin) -> qg.Ask:
    norm = np.linalg.norm(layout.f.w)
    total = slacks_of(layout).sum()
    of_errors = slacks_of(layout)[layout.levels < 0].sum()
    (other,) = set(SoftMargin) - {penalty}
    value = penalty.objective(norm, total, c, COUNT)
    other_price = TEXT.objective.other_price(other=other, charged=other.price(c, COUNT), total=total)
    slips = {
        TEXT.objective.errors_only(total=of_errors): penalty.objective(norm, of_errors, c, COUNT),
        TEXT.objective.no_half(total=total): value + norm**2 / 2,
        other_price: other.objective(norm, total, c, COUNT),
    }
    working = qg.paragraphs(TEXT.method, TEXT.objective.working)
    return qg.numeric(TEXT.ask.objective, value, slips=slips, explain=working, points=2, check=exact_value)


def exact_multipliers(shown: qg.Shown) -> tuple[dict[_exact.Example, Fraction], Fraction]:
    """The multipliers, and their upper bound. That they exist proves the printed solution optimal."""
    examples = _exact.examples_in(shown.panel)
    price = rounding.exact(shown["c"]) / {"C": 1, "C/M": len(examples)}[shown["penalty"]]
    alphas = _exact.multipliers(examples, _exact.printed_separator(shown), price)
    assert alphas, "the printed weights and bias are not optimal"
    assert sum(0 < alpha < price for alpha in alphas) == 3, "the stem miscounts the free multipliers"
    return dict(zip(examples, alphas, strict=True)), price


def exact_value(shown: qg.Shown) -> qg.Computed:
    """At the optimum the primal objective equals the dual one, which gives the total slack without adding any up."""
    alphas, price = exact_multipliers(shown)
    f = _exact.printed_separator(shown)
    objective = sum(alphas.values()) - f.squared_norm / 2
    match shown.part.prompt.name:
        case "objective":
            return qg.Computed(float(objective))
        case "total":
            return qg.Computed(float((objective - f.squared_norm / 2) / price))
    shortfalls = [1 - f.level(example) for example in alphas if example.name == shown["point"]]
    return qg.Computed(float(max(Fraction(0), *shortfalls)))


def multiplier_part(layout: Layout, price: float, names: qg.Candidates, wanted: str) -> qg.Ask:
    model = classifiers.svm(layout.points, layout.labels, price)
    alphas = np.abs(kernels.signed_multipliers(model))
    kinds = np.select([np.isclose(alphas, 0, atol=1e-6), np.isclose(alphas, price)], ["zero", "bound"], "free")
    key = np.flatnonzero(kinds == wanted)
    why = {index: TEXT.because[kind](level=layout.levels[index]) for index, kind in enumerate(kinds)}
    working = TEXT.conditions(free=sorted(names[index] for index in SUPPORTS))
    return names.pick_all(TEXT.which[wanted], key, why, explain=working, points=2, check=by_kkt_conditions)


def by_kkt_conditions(shown: qg.Shown) -> qg.Computed:
    alphas, price = exact_multipliers(shown)
    kinds = {
        example.name: {Fraction(0): "zero", price: "bound"}.get(alpha, "free") for example, alpha in alphas.items()
    }
    return qg.Computed([name for name, kind in kinds.items() if kind == shown.part.prompt.name])


def slider(layout: Layout, c: float, penalty: SoftMargin) -> qg.Slider:
    def refit(value: float) -> qg.Panel | None:
        model = classifiers.svm(layout.points, layout.labels, penalty.price(value, COUNT))
        refitted = layout._replace(f=Score.of(model))
        if np.allclose(refitted.f.w, 0, atol=1e-3):
            return None
        rings = marks.support_vectors(model.support_vectors_)
        return qg.Panel(_grid.VIEW, [*refitted.classes(), *refitted.lines(shows=2), rings])

    stops = [round(c * factor, 4) for factor in (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 20)]
    return qg.Slider(TEXT.setting, stops, refit, {round(c, 4): ""})


def quantities(layout: Layout, names: qg.Candidates, asked: int) -> dict[str, Any]:
    """What the working prints."""
    slacks = slacks_of(layout)
    near = sorted(np.flatnonzero(layout.levels <= 1), key=names.__getitem__)
    table = [
        [_grid.TEXT.point, *(names[index] for index in near)],
        ["$y f$", *layout.levels[near]],
        [r"$\xi$", *slacks[near]],
    ]
    return {
        "table": table,
        "slacks": [slacks[index] for index in near if slacks[index]],
        "squared": layout.f.w @ layout.f.w,
        "x": layout.points[asked],
        "y": layout.signs[asked],
        "score": layout.signs[asked] * layout.levels[asked],
        "margin": layout.levels[asked],
    }


@qg.question_type("svm.slack", TEXT, style="calculation", minutes=6)
def slack(draw: qg.Draw, *, ask: Literal["point", "total", "objective"], penalty: SoftMargin) -> qg.Draft:
    names = qg.Candidates(draw, range(COUNT), first_letter="P")
    wanted = draw.per_entry(TEXT.which)
    violators = draw.per_entry([3, 4])
    asks_about_an_error = draw.per_entry([True, False])
    layout, price = with_violators(draw, _grid.lay_out(draw, BANDS, COUNT - violators))
    c = penalty.printed_c(price, COUNT)
    asked = int(draw.pick(np.flatnonzero((layout.levels < 1) & ((layout.levels < 0) == asks_about_an_error))))

    given = {"w": layout.f.w, "b": layout.f.b, "c": c}
    match ask:
        case "point":
            number = point_part(layout, asked)
            given["point"] = names[asked]
        case "total":
            number = total_part(layout)
        case "objective":
            number = objective_part(layout, c, penalty)
    require_fraction(number.unrounded)

    parts = [number, multiplier_part(layout, price, names, wanted)]
    rings = qg.Points(layout.points[layout.levels < 1], "ring", legend=TEXT.has_slack, reveal=True)
    figure = _grid.figure([*layout.classes(list(names.letters.values())), *layout.lines(shows=1), rings])
    work = quantities(layout, names, asked) | {"price": price, "value": number.unrounded}
    return qg.Draft(parts, figure, given=given, work=work, explore=[slider(layout, c, penalty)])

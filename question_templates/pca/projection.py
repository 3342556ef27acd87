from collections.abc import Callable
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.components import principal
from question_templates._spread import COMPASS, middle, revealed_axis, spread
from quizgen.kit import datasets
from quizgen.kit.marks import AXES
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.geometry import angle_between, rotation

STEM = r"""
The plot shows a dataset, with equal scales on both axes and four of its points named. Each of the panels A to D shows
the same points projected onto one direction. Every projection is stretched to fill its panel, and may run either way
up.
"""
SOLUTION = r"""
The first principal component runs through the mean along the long axis of the cloud, and the second at a right angle to
it. Drop a perpendicular from each named point onto the {{ ask }} component. Their feet come in the order
{{ order | join(", ") }} or its reverse, since the sign of a component is arbitrary. Only panel {{ key }} has this
order.
"""
ERRORS = r"""
A point is reconstructed at the foot of its perpendicular, so its error is its distance from the line, not along it:
{{ errors | listing }}.
"""
NAMES = "PQRS"
DIRECTIONS = {"first": "first component", "second": "second component", "x1": "$x_1$ axis", "x2": "$x_2$ axis"}
STRIP = qg.View((-1, 1), (-0.07, 1.07), (21, 69))


def tilted_cloud(draw: qg.Draw) -> Floats:
    rng, half_width = draw.rng, draw.rng.uniform(1.25, 1.4)
    families: dict[str, Callable[[], Floats]] = {
        "ellipse": lambda: datasets.disc(rng, 64, (0, 0), (3, half_width)),
        "band": lambda: (np.indices((12, 5)).reshape(2, -1).T + rng.random((60, 2))) * (0.5, 0.4 * half_width),
        "groups": lambda: np.vstack([datasets.disc(rng, 32, (x, 0), (1.1, 1.15 * half_width)) for x in (-1.7, 1.7)]),
    }
    return np.round(families[draw.key(families)]() @ rotation(draw.key([1, -1]) * rng.uniform(38, 52)), 2)


def telling_points(rng: np.random.Generator, heights: Floats, errors: Floats) -> Ints:
    """Four points that lie apart in every projection, in another order in each, by falling error."""
    tried = rng.integers(len(heights), size=(3000, 4))
    gaps = np.diff(np.sort(heights[tried], axis=1), axis=1).min(axis=(1, 2))
    leads = np.diff(np.sort(errors[tried], axis=1))[:, -1]
    for chosen in tried[(gaps > 0.08) & (leads > 0.4)]:
        if len({min(tuple(order), tuple(order[::-1])) for order in heights[chosen].argsort(axis=0).T}) == 4:
            return np.asarray(chosen[np.argsort(-errors[chosen])])
    return np.empty(0, dtype=int)


def named(xy: Floats, chosen: Ints, names: list[str]) -> list[qg.Mark]:
    marked = (qg.Points(xy[chosen[names.index(n)]], "centre", group=g, names=[n]) for g, n in enumerate(NAMES))
    return [qg.Points(np.delete(xy, chosen, axis=0), "faint"), *marked]


@qg.question_type(
    "pca.projection",
    title="Points projected onto a principal component",
    stem=STEM,
    solution=SOLUTION,
    hint="Sketch the component through the mean, and drop a perpendicular onto it from each named point.",
    minutes=3,
)
def projection(draw: qg.Draw, *, ask: Literal["first", "second"]) -> qg.Draft:
    onto, names = dict(zip("ABCD", draw.shuffled(DIRECTIONS), strict=True)), draw.shuffled(NAMES)
    points = tilted_cloud(draw)
    fit = principal(points)
    axes = dict(zip(DIRECTIONS, [*fit.axes, *np.eye(2)], strict=True))
    along = np.column_stack([points @ axes[name] * draw.pick([1, -1]) for name in onto.values()])
    heights = np.round((along - along.min(axis=0)) / np.ptp(along, axis=0), 3)
    feet = fit.mean + np.outer((points - fit.mean) @ axes[ask], axes[ask])
    errors = np.hypot(*(points - feet).T)
    chosen = telling_points(draw.rng, heights, errors)
    qg.require(len(chosen), "no four points tell the projections apart")

    key = next(letter for letter, name in onto.items() if name == ask)
    view = qg.View.around(points, (62, 62), axes="ticks", labels=AXES, step=(1, 1))
    solved = [
        revealed_axis(fit.mean, axes[ask], DIRECTIONS[ask]),
        qg.Lines(list(np.stack([points[chosen], feet[chosen]], axis=1)), "dashed", reveal=True),
    ]
    panels = [qg.Panel(view, [*named(points, chosen, names), *solved])]
    for (letter, name), height in zip(onto.items(), heights.T, strict=True):
        marks = named(np.column_stack([np.zeros_like(height), height]), chosen, names)
        panels.append(qg.Panel(STRIP, marks, letter, note=DIRECTIONS[name].replace("component", "PC")))
    error = dict(zip(names, errors[chosen], strict=True))
    parts = [
        qg.choice(
            f"Which panel shows the projection onto the **{ask}** principal component?",
            {letter: f"This projects onto the {DIRECTIONS[name]}." for letter, name in onto.items()} | {key: ""},
            key,
        ),
        qg.choice(
            f"Only the {ask} component is kept. Which named point has the **largest** reconstruction error?",
            {f"Point {n}": "" if n == names[0] else f"It lies nearer to the line than {names[0]}." for n in NAMES},
            f"Point {names[0]}",
            shuffle=False,
            explain=ERRORS,
        ),
    ]
    order = [names[index] for index in np.argsort(points[chosen] @ axes[ask])]
    return qg.Draft(
        parts,
        qg.Figure(panels, "A cloud with four named points, and four projections of it onto a line."),
        work={"key": key, "order": order, "errors": [f"{error[name]:.1f} for {name}" for name in NAMES]},
    )


def named_on_paper(panel: qg.Panel) -> Floats:
    """P, Q, R and S, in millimetres from the mean of all the points."""
    return np.asarray(panel.view.mm(panel.points("centre")) - middle(panel))


@projection.verifier
def by_order_along_the_axis(shown: qg.Shown) -> list[qg.Seen]:
    cloud, spots = spread(shown.panel), named_on_paper(shown.panel)
    axis, across = cloud.axes[:: 1 if shown["ask"] == "first" else -1]
    orders = (spots @ COMPASS.T).argsort(axis=0).T
    turns = []
    for label, panel in shown.panels.items():
        order = named_on_paper(panel)[:, 1].argsort()
        fitting = COMPASS[(orders == order).all(axis=1) | (orders == order[::-1]).all(axis=1)]
        turns.append((min((angle_between(axis, line) for line in fitting), default=90), label))
    (_, nearest), (rival, _), *_ = sorted(turns)
    *_, (runner_up, _), (largest, name) = sorted(zip(np.abs(spots @ across), NAMES, strict=True))
    return [
        qg.Seen(
            nearest,
            cloud.margin(),
            qg.Margin("mm between the projected points", np.diff(np.sort(spots @ axis)).min(), 2.5),
            qg.Margin("degrees to a direction that fits a wrong panel", rival, 15),
        ),
        qg.Seen(
            f"Point {name}",
            qg.Margin("lead in distance from the line, mm", largest - runner_up, 4),
            qg.Margin("lead in distance from the line, ratio", largest / runner_up, 1.4),
        ),
    ]

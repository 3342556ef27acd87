from collections.abc import Callable
from functools import partial
from math import hypot
from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from question_templates._ml import nearest_neighbours as knn
from question_templates.knn._on_the_grid import CLASSES, LIMITS
from quizgen.kit import contours, datasets
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.kit.elimination import Limit, only_pairing
from quizgen.numerics.arrays import Floats, Ints

STEM = r"""
Each panel shows the decision regions of a 1-nearest-neighbour classifier on the same circles and triangles, which lie
on grid crossings. {% if ask == "norm" %}Only the distance differs. $\Delta x_1$ and $\Delta x_2$ are the
differences between two points' coordinates.
{% else %}All three use the Euclidean distance, but two of them first multiply one feature by
{{ factor }}. The regions are drawn in the original units.{% endif %}
"""
SOLUTION = r"""
{% if ask == "norm" %}A Euclidean border is made of perpendicular bisectors, which can have any slope. Manhattan and
maximum borders run only along the axes or at 45°.
{% else %}A stretched feature dominates the distance. Stretching $x_1$ turns the borders towards the vertical, since
$x_2$ then matters little; stretching $x_2$ turns them towards the horizontal. This is why features are standardised
before k-NN is used.
{% endif %}To be sure, test crossings at which the panels disagree, such as $P = {{ probes[0] | vec }}$ and
$Q = {{ probes[1] | vec }}$. The table gives their distances to the nearest circle and the nearest triangle.
{{ table | table }}
"""
CROSSINGS = datasets.crossings(LIMITS).astype(float)
VIEW = qg.View.squared(LIMITS, LIMITS, cell=5.2)
CLEAR_MM = 2.0


class Rule(NamedTuple):
    name: str
    metric: str = "euclidean"
    stretch: tuple[int, int] = (1, 1)


def rules(ask: str, factor: int) -> list[Rule]:
    if ask == "norm":
        return [
            Rule(r"Manhattan, $|\Delta x_1| + |\Delta x_2|$", "manhattan"),
            Rule(r"Euclidean, $\sqrt{(\Delta x_1)^2 + (\Delta x_2)^2}$"),
            Rule(r"Maximum, $\max(|\Delta x_1|, |\Delta x_2|)$", "chebyshev"),
        ]
    return [
        Rule(f"$x_1$ multiplied by {factor}", stretch=(factor, 1)),
        Rule("Neither multiplied"),
        Rule(f"$x_2$ multiplied by {factor}", stretch=(1, factor)),
    ]


def lead(rule: Rule, xy: Floats, labels: Ints, queries: Floats) -> Floats:
    return knn.leads(xy * rule.stretch, labels, queries * rule.stretch, metric=rule.metric)[:, 0]


def lay_out(draw: qg.Draw, count: int) -> tuple[Floats, Ints]:
    """Opposite points share no row, column or diagonal: whole areas would tie under one of the norms."""
    labels, xy = np.arange(count) % 2, np.empty((0, 2))
    for spot in datasets.lattice(draw.rng, 49, (1, 7), (1, 7)):
        if len(xy) == count:
            break
        apart = np.abs(xy - spot)
        opposite = apart[labels[: len(xy)] != len(xy) % 2]
        if (apart.sum(axis=1) > 2).all() and opposite.all() and np.diff(opposite).all():
            xy = np.vstack([xy, spot])
    return xy, labels[: len(xy)]


def singled_out(compared: list[Rule], xy: Floats, labels: Ints) -> Floats:
    """For the first rule and the last, a mask of the crossings at which it alone gives its class."""
    distances = (knn.distances(CROSSINGS * rule.stretch, xy * rule.stretch, rule.metric) for rule in compared)
    first, middle, last = (np.sign(d[:, labels == 0].min(axis=1) - d[:, labels == 1].min(axis=1)) for d in distances)
    return np.array([(first * middle < 0) & (middle == last), (last * middle < 0) & (middle == first)])


@qg.question_type(
    "knn.metric",
    title="1-NN under different distances",
    stem=STEM,
    solution=SOLUTION,
    hint="Pick a grid crossing at which the panels disagree, and find its nearest training point under each distance.",
    style="calculation",
    minutes=4,
)
def metric(draw: qg.Draw, *, ask: Literal["norm", "scaling"], points: Literal[3, 4, 5] = 4) -> qg.Draft:
    letters, factor = draw.shuffled("ABC"), draw.key([3, 4, 5])
    grid, compared, panels = VIEW.grid(73), rules(ask, factor), []
    layouts = [layout for layout in (lay_out(draw, points) for _ in range(12)) if len(layout[0]) == points]
    qg.require(layouts, "no room for a point without a tie")
    xy, labels = max(layouts, key=lambda layout: singled_out(compared, *layout).sum(axis=1).min())
    for rule, letter in zip(compared, letters, strict=True):
        regions = _drawing.decision_regions(grid, contours.evaluate(partial(lead, rule, xy, labels), grid))
        marks = [*_drawing.classes(xy, labels), *regions]
        panels.append(qg.Panel(VIEW, marks, letter, note=rule.name.partition(",")[0]))

    scores = singled_out(compared, xy, labels) * np.min([_cues.clearance(panel, CROSSINGS) for panel in panels], axis=0)
    qg.require(scores.max(axis=1).min() > 1, "no crossing that singles out a rule")
    probes = CROSSINGS[scores.argmax(axis=1)]
    table = [["Distance", "P to circle, triangle", "P is a", "Q to circle, triangle", "Q is a", "Panel"]]
    for rule, panel in zip(compared, panels, strict=True):
        cells = []
        for row in knn.distances(probes * rule.stretch, xy * rule.stretch, rule.metric):
            circle, triangle = (row[labels == label].min() for label in (0, 1))
            cells += [f"{round(circle, 2):g}, {round(triangle, 2):g}", CLASSES[int(triangle < circle)]]
        table.append([panel.note, *cells, panel.label])
    stars = qg.Points(probes, "query", names="PQ", reveal=True)
    panels = [qg.Panel(VIEW, [*panel.marks, stars], panel.label, note=panel.note) for panel in panels]
    key = {rule.name: letter for rule, letter in zip(compared, letters, strict=True)}
    return qg.Draft(
        [qg.matching(f"Which panel belongs to each {'distance' if ask == 'norm' else 'scaling'}?", key)],
        qg.Figure(panels, "Three 1-NN maps of one dataset on squared paper."),
        given={"factor": factor} if ask == "scaling" else {},
        work={"probes": probes, "table": table},
    )


def contradictions(distance: Callable[[float, float], float], panel: qg.Panel) -> float:
    """The crossings, clear of the boundary, whose tint is not that of their nearest point under this distance."""
    tinted = _cues.tinted(panel, CROSSINGS)
    classes, clear = (
        [panel.points(group=group).tolist() for group in (0, 1)],
        _cues.clearance(panel, CROSSINGS) >= CLEAR_MM,
    )
    wrong = 0
    for (x, y), tint in zip(CROSSINGS[clear].tolist(), tinted[clear], strict=True):
        nearest = [min(distance(abs(x - u), abs(y - v)) for u, v in own) for own in classes]
        wrong += nearest[int(tint)] > nearest[1 - int(tint)]
    return wrong


@metric.verifier
def by_testing_crossings(shown: qg.Shown) -> qg.Seen:
    formulas: dict[str, Callable[[float, float], float]] = {
        "Manhattan": lambda across, up: across + up,
        "Maximum": max,
        "$x_1$": lambda across, up: hypot(shown["factor"] * across, up),
        "$x_2$": lambda across, up: hypot(across, shown["factor"] * up),
    }
    limits = {
        item: Limit("crossings of the wrong class", partial(contradictions, formulas.get(name, hypot)), 2)
        for item in shown.parts[0].items
        for name in [item.split()[0].rstrip(",")]
    }
    return only_pairing(limits, shown.panels)

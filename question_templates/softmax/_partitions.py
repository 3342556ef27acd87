"""Partitions of the plane into three classes, and which of them softmax regression can draw."""

import numpy as np
from scipy.spatial import ConvexHull
from sklearn.linear_model import LogisticRegression

import quizgen as qg
from quizgen.kit import Floats, contours, geometry, marks

TEXT = qg.Messages(
    "softmax_partitions",
    stem="Each panel shows a part of the plane, divided among three numbered classes.",
    alt="Four partitions of the plane into regions of three classes.",
    ask="Which of these could be the decision regions of softmax regression whose features are the two coordinates?",
    working="""A class wins where its logit exceeds each of the others. The logits are linear, so each comparison is a
        half-plane, and the class's region is the intersection of those. Such a region is convex: it contains the segment
        between any two of its points.""",
    why={
        "fan": "Three straight boundaries meet in a point, and each region's angle there is less than a straight angle.",
        "bands": """The middle class wins between two straight boundaries. The other two classes need not meet within the
            picture.""",
        "reflex": "The boundaries are straight, but one region has a reflex angle, so it is not convex.",
        "split": "The boundaries are straight, but one class has two separate pieces, so its region is not convex.",
        "curved": "The boundaries are curved, but two linear logits are equal along a straight line.",
    },
)
PLAIN = qg.View((-1, 1), (-1, 1), (39, 39))
POSSIBLE = ("fan", "bands")
# As shares of the panel: the least that a piece covers, and by how much a region that is not convex misses its hull.
SMALLEST_PIECE = 0.06
CLEAR_DENT = 0.03
# What tracing a convex region on a grid may lose.
TRACING_ERROR = 0.005


def classifier(model: Floats) -> LogisticRegression:
    """`model` has a row for each class: two weights and a bias."""
    fitted = LogisticRegression()
    fitted.coef_ = model[:, :2]
    fitted.intercept_ = model[:, 2]
    fitted.classes_ = np.arange(len(model))
    return fitted


def regions(view: qg.View, scores: Floats, names: str = "123", reveal: bool = False) -> list[qg.Mark]:
    """Tinted and named. `scores` is indexed [y, x, class], on an even grid over the view."""
    *tints, borders = marks.winning_regions(view.grid(len(scores)), scores)
    assert isinstance(borders, qg.Lines)
    drawn: list[qg.Mark] = []
    labels: list[qg.Mark] = []
    for group, tint in enumerate(tints):
        assert isinstance(tint, qg.Region)
        drawn.append(qg.Region(tint.paths, group=group, reveal=reveal))
        labels += [qg.Label(place_of_name(view, ring), names[group], reveal=reveal) for ring in tint.paths]
    return [*drawn, qg.Lines(borders.paths, reveal=reveal), *labels]


def place_of_name(view: qg.View, ring: Floats) -> Floats:
    """On squared paper it is the middle of a cell, where no axis runs through it."""
    middle = centroid(ring)
    return np.floor(middle) + 0.5 if view.axes == "grid" else middle


def logits_over(view: qg.View, model: Floats) -> Floats:
    return contours.evaluate(classifier(model).decision_function, view.grid(100))


def _crosses(ring: Floats) -> Floats:
    following = np.roll(ring, -1, axis=0)
    return np.asarray(ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0])


def area(ring: Floats) -> float:
    return float(abs(_crosses(ring).sum()) / 2)


def centroid(ring: Floats) -> Floats:
    qg.require(area(ring) > 0, "a region is a sliver")
    crosses = _crosses(ring)
    return np.asarray(crosses @ (ring + np.roll(ring, -1, axis=0)) / (3 * crosses.sum()))


def fan(rng: np.random.Generator, points: Floats) -> Floats:
    angles = np.radians(120 * np.arange(3) + rng.uniform(-22, 22, 3))
    return np.asarray(points @ [np.cos(angles), np.sin(angles)])


def sectors(rng: np.random.Generator, points: Floats) -> Floats:
    """One sector has a reflex angle. Each score is the distance into its sector, which is linear near a border."""
    half = np.radians(rng.uniform(55, 68))
    middle = rng.uniform(-0.2, 0.2)
    above, below, between = (points @ [np.sin(angle), -np.cos(angle)] for angle in (half, -half, middle))
    inside = np.minimum(above, -below)
    return np.column_stack([-inside, np.minimum(inside, between), np.minimum(inside, -between)])


def scores_of(rng: np.random.Generator, kind: str, points: Floats) -> Floats:
    """Indexed [point, class], for points about the origin."""
    x, y = points.T
    if kind == "fan":
        return fan(rng, points)
    if kind == "reflex":
        return sectors(rng, points)
    if kind == "curved":
        turn = rng.choice([-1, 1]) * rng.uniform(0.9, 1.2) * np.hypot(x, y)
        return fan(rng, np.column_stack([x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)]))
    left, right = rng.uniform(-0.22, 0.22, 2)
    if kind == "bands":
        width = rng.uniform(0.3, 0.42)
        return np.column_stack([-x + left * y - width, 0 * x, x + right * y - width])
    # Four bands, of which the first and the third belong to one class.
    across = x + left * y
    lines = [-2 * across - 0.55, -across, 0 * across, across - 0.55]
    return np.column_stack([np.maximum(lines[0], lines[2]), lines[1], lines[3]])


def partition(draw: qg.Draw, kind: str) -> qg.Panel:
    turn = geometry.rotation(draw.rng.uniform(0, 360))
    centre = draw.rng.uniform(-0.15, 0.15, 2)
    scores = contours.evaluate(lambda points: scores_of(draw.rng, kind, (points - centre) @ turn), PLAIN.grid(90))
    panel = qg.Panel(PLAIN, regions(PLAIN, scores[..., draw.rng.permutation(3)]))
    pieces = [area(ring) / 4 for region in panel.find(qg.Region) for ring in region.paths]
    qg.require(min(pieces) > SMALLEST_PIECE, "a region is small")
    return panel


def dent(panel: qg.Panel) -> float:
    """The most by which a class's region falls short of its convex hull, as a share of the panel."""
    tints = panel.find(qg.Region)
    return float(max(ConvexHull(np.vstack(tint.paths)).volume - sum(map(area, tint.paths)) for tint in tints) / 4)


def by_convexity(shown: qg.Shown) -> qg.Seen:
    dents = {letter: dent(panel) for letter, panel in shown.panels.items()}
    convex = [letter for letter, size in dents.items() if size < TRACING_ERROR]
    faintest = min(size for letter, size in dents.items() if letter not in convex)
    return qg.Seen(convex, qg.Margin("share of the panel by which a region misses its hull", faintest, CLEAR_DENT))


def possible(draw: qg.Draw) -> qg.Draft:
    right = draw.shuffled(POSSIBLE)[: draw.per_entry([1, 2])]
    # The reflex angle is always on offer, since it looks as tidy as a right answer.
    kinds = [*right, "reflex", *draw.shuffled(["split", "curved"])][:4]
    candidates = qg.Candidates(draw, range(len(kinds)))
    panels = candidates.panels({place: partition(draw, kind) for place, kind in enumerate(kinds)})
    why = {place: TEXT.why[kind] for place, kind in enumerate(kinds)}
    part = candidates.pick_all(TEXT.ask, range(len(right)), why, explain=TEXT.working, check=by_convexity)
    return qg.Draft([part], qg.Figure(panels, TEXT.alt), stem=TEXT.stem)

"""Does a row of points carry a cluster? One row bridges two large groups, and another lies on its own.

Each point of a row is within ε of the next, and the lone row has more than minPts points. So whoever takes minPts for
the least size of a cluster expects both rows to hold, although a loose one has no core point.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry

from . import _fits
from ._layouts import packed

TEXT = qg.Messages(
    "dbscan_chains",
    stem=r"""
        The panels show the same points. Each panel has its own markers for its clusters, and a scale bar. In DBSCAN, a
        point counts as one of its own neighbours.
    """,
    ask=r"Which panel shows the result of DBSCAN with $\varepsilon = {{ radius }}$ and $\mathrm{minPts} = {{ least }}$?",
    alt="Clusterings of two large groups, a line of points between them and a lone line, each with a scale.",
    look=r"""
        Only core points start or extend a cluster. So hold the bar against the middle of each line of points, and count the
        points within its reach on both sides, itself included (circles). This count must reach $\mathrm{minPts}$, however
        long the line is.
    """,
    bridge={
        "tight": "In the bridge there are 5, which is enough: a chain of core points joins the large groups.",
        "loose": "In the bridge there are 3, which is too few: the chain of core points breaks, and the large groups stay apart.",
    },
    lone={
        "tight": "In the lone line there are 5, so it has core points and is a cluster.",
        "loose": "In the lone line there are 3, so it has no core point and is noise.",
    },
    wrong_bridge={
        "tight": "It joins the large groups, although the points in the middle of the bridge are not core points.",
        "loose": "It parts the large groups, although a chain of core points runs along the bridge.",
    },
    wrong_lone={
        "tight": "It makes a cluster of the lone line, which has no core point.",
        "loose": "It makes noise of the lone line, which has core points.",
    },
)
# Lengths are multiples of ε. A point reaches two points on either side in a tight row, and one in a loose row.
STEPS = {"tight": 0.41, "loose": 0.69}
# Both bridges are about equally long.
BRIDGE_POINTS = {"tight": 9, "loose": 5}
LONE_POINTS = 7
GROUP_RADIUS = 1.0
# With the first minPts every row holds, and with the second none does.
LEAST_FOR = {"tight": 3, "loose": 7}
CLEAR_RATIO = 1.15


class Rows(NamedTuple):
    """Whether each row is tight or loose, or is clustered as if it were."""

    bridge: str
    lone: str


ALL_ROWS = [Rows(*pair) for pair in product(STEPS, repeat=2)]
# That both rows hold is what anyone would expect, so it is the rarest outcome.
TRUE_ROWS = [ALL_ROWS[0], *ALL_ROWS[1:] * 3]


def row(count: int, step: float) -> Floats:
    return np.outer(np.arange(count) - (count - 1) / 2, (step, 0))


def lay_out(rng: np.random.Generator, rows: Rows, radius: float) -> datasets.Labelled:
    """The two large groups, the bridge and the lone row."""
    step = STEPS[rows.bridge]
    bridge = row(BRIDGE_POINTS[rows.bridge], step)
    large = []
    for side in (-1, 1):
        group = packed(rng, (GROUP_RADIUS, GROUP_RADIUS), STEPS["tight"])
        large.append(side * (group - group[group[:, 0].argmin()] + bridge[-1] + (step, 0)))
    lone = row(LONE_POINTS, STEPS[rows.lone]) @ geometry.rotation(rng.uniform(-12, 12)) + (rng.uniform(-0.5, 0.5), 3.1)
    turn = geometry.rotation(rng.uniform(0, 360))
    return datasets.labelled([radius * (group - (0, 0.6)) @ turn for group in [*large, bridge, lone]])


def middles(data: datasets.Labelled) -> list[Floats]:
    rows = [data[0][data[1] == group] for group in (2, 3)]
    return [points[len(points) // 2] for points in rows]


def labels_as_if(claimed: Rows, rows: Rows, data: datasets.Labelled, radius: float, least: int) -> Ints:
    """Each half of the data is clustered by a real fit, with another minPts where the claim is wrong."""
    points, groups = data
    halves = []
    for claim, truth, members in zip(claimed, rows, (groups < 3, groups == 3), strict=True):
        needed = least if claim == truth else LEAST_FOR[claim]
        halves.append(_fits.required(points[members], radius, needed).labels)
    linked, lone = halves
    clusters = 2 if claimed.bridge == "loose" else 1
    qg.require(linked.max() + 1 == clusters, "the bridge does not act as planned")
    qg.require((linked[groups[groups < 3] < 2] >= 0).all(), "a large group frays")
    return np.concatenate([linked, np.where(lone < 0, -1, 2)])


def by_counting_neighbours(shown: qg.Shown) -> qg.Seen:
    """Count around the middle of each row, and look for the panel in which just the crowded ones are clustered."""
    reach = geometry.length(shown.panel.view.mm(shown.panel.paths()[0]))
    points, _ = _fits.drawn_labels(shown.panel)
    table = cdist(points, points)
    _, pieces = connected_components(table < reach)
    members = [np.flatnonzero(pieces == piece) for piece in range(2)]
    central = [own[cdist(points[own], [points[own].mean(axis=0)]).argmin()] for own in members]
    is_core = (table[central] < reach).sum(axis=1) >= shown["least"]
    fitting = [
        letter
        for letter, panel in shown.panels.items()
        if ((_fits.drawn_labels(panel)[1][central] >= 0) == is_core).all()
    ]
    ratios = table[central][table[central] > 0] / reach
    margin = qg.Margin("ratio of the bar and a distance", np.maximum(ratios, 1 / ratios).min(), CLEAR_RATIO)
    return qg.Seen("".join(fitting), margin)


def objection(claimed: Rows, rows: Rows) -> str:
    about_bridge = TEXT.wrong_bridge[claimed.bridge] if claimed.bridge != rows.bridge else ""
    about_lone = TEXT.wrong_lone[claimed.lone] if claimed.lone != rows.lone else ""
    return qg.sentences(about_bridge, about_lone)


def chains_draft(draw: qg.Draw, count: int, view: qg.View, bars: Callable[[list[float]], list[qg.Mark]]) -> qg.Draft:
    rows = draw.key(TRUE_ROWS)
    # What anyone would expect is always on offer.
    offered = list(dict.fromkeys([rows, ALL_ROWS[0], *draw.shuffled(ALL_ROWS)]))[:count]
    candidates = qg.Candidates(draw, offered)
    radius = draw.key([0.9, 1.0, 1.1])
    least = draw.key([4, 5])
    data = lay_out(draw.rng, rows, radius)
    points, groups = data
    scale = bars([radius])
    reaches = [_fits.neighbourhood(middle, radius) for middle in middles(data)]

    pictures = {}
    for claimed in offered:
        labels = labels_as_if(claimed, rows, data, radius, least)
        drawn = _fits.shuffled_marks(draw.rng, points, labels)
        pictures[claimed] = qg.Panel(view, [*drawn, *scale, *reaches])
    why = {claimed: objection(claimed, rows) for claimed in offered[1:]}
    explain = qg.sentences(TEXT.look, TEXT.bridge[rows.bridge], TEXT.lone[rows.lone])
    prompt = TEXT.ask(radius=radius, least=least)
    part = candidates.pick_one(prompt, rows, why, explain=explain, check=by_counting_neighbours)
    anchors = [int(np.flatnonzero(groups == group)[0]) for group in (0, 1, 3)]

    def refit(radius: float, least: int) -> qg.Panel | None:
        found = _fits.cluster(points, radius, least)
        drawn = _fits.steady_marks(points, found, anchors) if found else []
        return qg.Panel(view, [*drawn, *scale]) if drawn else None

    radii = [round(factor * radius, 2) for factor in (0.3, 0.5, 0.75, 1, 1.3, 1.5, 2.2, 3.3)]
    key = candidates[rows]
    sliders = [
        qg.Slider(_fits.TEXT.radius_at(least=least), radii, partial(refit, least=least), {radius: key}),
        qg.Slider(_fits.TEXT.least(radius=radius), [2, 3, 4, 5, 6, 8, 12, 16], partial(refit, radius), {least: key}),
    ]
    return qg.Draft([part], qg.Figure(candidates.panels(pictures), TEXT.alt), explore=sliders, stem=TEXT.stem)

from collections.abc import Mapping, Sequence
from math import dist
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

from . import _fits
from ._grid_layouts import LIMITS, Goal, lay_out

TEXT = qg.Messages(
    title="Core, border and noise points",
    stem=r"""
        DBSCAN is run with the Euclidean distance, $\varepsilon = {{ eps }}$ and $\mathrm{minPts} = {{ least }}$ on the
        points shown, which have integer coordinates. A point counts as one of its own neighbours.
    """,
    manhattan=r"""
        DBSCAN is run with the **Manhattan** distance, $\varepsilon = {{ eps }}$ and $\mathrm{minPts} = {{ least }}$ on
        the points shown, which have integer coordinates. A point counts as one of its own neighbours.
    """,
    hint=r"Work out which grid steps are within $\varepsilon$, then write each point's number of neighbours beside it.",
    alt="Named points on squared paper.",
    legend={"link": r"within $\varepsilon$", "core": "core point"},
    heading={"point": "Point", "count": "Neighbours"},
    ask={
        "core": "Which points are **core** points?",
        "border": "Which points are **border** points?",
        "noise": "Which points are **noise** points?",
    },
    roles=r"""
        The figure joins the points that lie within $\varepsilon$ of each other. Count each point's neighbours, itself
        included.

        {{ table | table }}

        A point with at least {{ least }} is a core point (ringed). Any other point that is joined to a core point is a
        border point, and the rest are noise.
    """,
    why={
        "core": "Core: it has {{ count }} neighbours.",
        "border": "Border: it has only {{ count }} neighbours, but one of them is the core point {{ core }}.",
        "noise": "Noise: it has only {{ count }} neighbours, and none of them is a core point.",
        "alone": "Noise: no other point is within its reach.",
    },
    how_many="How many clusters does DBSCAN find?",
    count={1: "One", 2: "Two", 3: "Three"},
    clusters=r"""
        Core points within $\varepsilon$ of each other share a cluster. Border points join it but do not extend it, and a
        group without a core point is no cluster. This gives {{ members | listing }}.
    """,
    too_few=r"That is too few: clusters merge only where two core points lie within $\varepsilon$ of each other.",
    too_many="That is too many: every cluster needs a core point, and a chain of core points is a single cluster.",
)
# With a Manhattan radius of 1.5 no three points are all neighbours, and three clusters would not fit.
RADII = {"euclidean": (1.5, 1.5, 2.1), "manhattan": (2.5,)}
# By the number of points. There has to be room for this many clusters of minPts points, and for two noise points.
CLUSTER_COUNTS = {10: (1, 2), 12: (1, 2, 3), 14: (1, 2, 3)}
LEAST = {10: (3, 4), 12: (3,), 14: (3,)}
TICKS = {"core": (4, 5), "border": (3, 4), "noise": (2, 3)}


def role_part(found: _fits.Clustering, names: list[str], asked: str) -> qg.Ask:
    options = {}
    for index, name in enumerate(names):
        count = found.near[index].sum()
        core = names[found.core[found.near[index, found.core].argmax()]]
        options[name] = TEXT.why[found.role(index)](count=count, core=core) if count > 1 else TEXT.why.alone
    key = [name for index, name in enumerate(names) if found.role(index) == asked]
    return qg.multiple(TEXT.ask[asked], options, key, explain=TEXT.roles, points=2, check=roles_by_counting)


def count_part(clusters: int, offered: Sequence[int]) -> qg.Ask:
    options = {TEXT.count[count]: TEXT.too_few if count < clusters else TEXT.too_many for count in offered}
    options[TEXT.count[clusters]] = ""
    return qg.choice(
        TEXT.how_many,
        options,
        TEXT.count[clusters],
        shuffle=False,
        first_letter="P",  # A to N are points
        one_bit=len(offered) == 2,
        explain=TEXT.clusters,
        check=clusters_by_counting,
    )


def figure(points: Floats, found: _fits.Clustering, names: list[str]) -> qg.Figure:
    links = points[np.argwhere(np.triu(found.near, 1))]
    marks: list[qg.Mark] = [
        qg.Points(points, names=names),
        qg.Lines(list(links), "thin", legend=TEXT.legend.link, reveal=True),
        qg.Points(points[found.core], "ring", legend=TEXT.legend.core, reveal=True),
    ]
    return qg.Figure([qg.Panel(qg.View.squared(LIMITS, LIMITS, 7), marks)], TEXT.alt)


def by_definition(
    places: Mapping[str, Sequence[float]], eps: float, least: int, metric: str
) -> tuple[dict[str, set[str]], int]:
    """The names in each role, and the number of clusters."""

    def distance(p: Sequence[float], q: Sequence[float]) -> float:
        return abs(p[0] - q[0]) + abs(p[1] - q[1]) if metric == "manhattan" else dist(p, q)

    near = {name: {other for other, q in places.items() if distance(p, q) <= eps} for name, p in places.items()}
    core = {name for name in places if len(near[name]) >= least}
    border = {name for name in places if near[name] & core} - core
    chains: list[set[str]] = []
    for name in sorted(core):
        touched = [chain for chain in chains if chain & near[name]]
        chains = [*(chain for chain in chains if chain not in touched), {name}.union(*touched)]
    return {"core": core, "border": border, "noise": set(places) - core - border}, len(chains)


def from_the_figure(shown: qg.Shown) -> tuple[dict[str, set[str]], int]:
    (mark,) = shown.panel.find(qg.Points)
    places = dict(zip(mark.names, mark.xy.tolist(), strict=True))
    return by_definition(places, shown["eps"], shown["least"], shown["metric"])


def roles_by_counting(shown: qg.Shown) -> qg.Computed:
    roles, _ = from_the_figure(shown)
    return qg.Computed(roles[shown.part.prompt.name])


def clusters_by_counting(shown: qg.Shown) -> qg.Computed:
    _, clusters = from_the_figure(shown)
    return qg.Computed(TEXT.count[clusters])


@qg.question_type("dbscan.point-roles", TEXT, style="calculation", minutes=5)
def point_roles(
    draw: qg.Draw,
    *,
    ask: Literal["core", "border", "noise"],
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    points: Literal[10, 12, 14] = 12,
) -> qg.Draft:
    eps = draw.per_entry(RADII[metric])
    least = draw.per_entry(LEAST[points])
    ticks = draw.per_entry(TICKS[ask])
    offered = CLUSTER_COUNTS[points]
    if ask == "noise":
        ticks = min(ticks, points - least * max(offered))
    clusters = draw.key(offered)
    xy = lay_out(draw.rng, Goal(points, least, clusters, ask, ticks), eps, metric)
    found = _fits.required(xy, eps, least, metric)

    names = list(ascii_uppercase[:points])
    members = sorted(", ".join(np.array(names)[found.labels == label]) for label in range(found.clusters))
    work = {
        "table": [[TEXT.heading.point, *names], [TEXT.heading.count, *found.near.sum(axis=1)]],
        "members": [f"{{{group}}}" for group in members],
        # For an instructor's own wording.
        "role": {role: [name for index, name in enumerate(names) if found.role(index) == role] for role in TICKS},
    }
    parts = [role_part(found, names, ask), count_part(found.clusters, offered)]
    given = {"eps": eps, "least": least}
    stem = TEXT.manhattan if metric == "manhattan" else TEXT.stem
    return qg.Draft(parts, figure(xy, found, names), given=given, work=work, stem=stem)

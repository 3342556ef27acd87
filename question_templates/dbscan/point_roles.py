from collections.abc import Mapping, Sequence
from math import dist
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import dbscan
from question_templates.dbscan._rules import CORE_RULE, MIN_POINTS
from quizgen.kit import datasets
from quizgen.numerics.arrays import Floats

STEM = rf"""
DBSCAN is run on the points shown, which all lie on grid crossings, with $\varepsilon = {{{{ eps }}}}$,
${MIN_POINTS} = {{{{ least }}}}$ and the
{{% if metric == "manhattan" %}}Manhattan distance $|\Delta x_1| + |\Delta x_2|${{% else %}}Euclidean
distance{{% endif %}}. {CORE_RULE}
"""
SOLUTION = r"""
The figure joins the points that lie within $\varepsilon$ of each other. Count them for each point, itself included:
{{ table | table }}
A count of {{ least }} or more makes a core point: {{ role.core | listing }}. Any other point within $\varepsilon$ of a
core point is a border point: {{ role.border | listing }}. The rest is noise: {{ role.noise | listing }}.
"""
CLUSTERS = r"""
Core points within $\varepsilon$ of each other share a cluster. Border points join it but do not extend it. This gives
{{ members | listing }}.
"""
WHY = {
    "core": "A core point: its count is {count}.",
    "border": "A border point: its count is only {count}, but the core point {core} is within reach.",
    "noise": "Noise: its count is only {count}, and no core point is within reach.",
}
RADII = {"euclidean": (1.5, 1.5, 2.1, 2.5), "manhattan": (1.5, 2.5, 2.5)}
COUNTS = (1, 2, 3)
LIMITS = (0, 8)
LATTICE = datasets.crossings(LIMITS).astype(float)


def lay_out(draw: qg.Draw, sizes: Sequence[int], eps: float, metric: str) -> Floats:
    """Groups of these sizes, each grown in steps within ε and just out of the others' reach."""
    table = dbscan.distances(LATTICE, LATTICE, metric)
    placed: list[int] = []
    for size in sizes:
        away = table[:, placed].min(axis=1) if placed else np.full(len(LATTICE), eps + 1)
        free, spots = away > eps, away <= eps + 2
        for grown in range(size):
            qg.require((free & spots).any(), "no room for a group")
            placed.append(draw.pick(np.flatnonzero(free & spots).tolist()))
            free[placed[-1]] = False
            spots = (table[placed[-1]] <= eps) | (spots if grown else False)
    return LATTICE[placed]


@qg.question_type(
    "dbscan.point-roles",
    title="Core, border and noise points",
    stem=STEM,
    solution=SOLUTION,
    hint=r"Work out which grid steps are within $\varepsilon$, then write each point's count beside it.",
    style="calculation",
    minutes=5,
)
def point_roles(
    draw: qg.Draw,
    *,
    ask: Literal["core", "border", "noise"],
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    points: Literal[10, 12, 14] = 12,
) -> qg.Draft:
    clusters, names = draw.key(COUNTS), draw.shuffled(ascii_uppercase[:points])
    eps, least = draw.key(RADII[metric]), draw.pick(n for n in (3, 4) if n * clusters < points)
    # Groups too small for a core point keep the number of clusters from being the number of groups.
    strays = draw.pick(s for s in [(1,), (2,), (2, 1), (least - 1, 1), (2, 2)] if sum(s) + least * clusters <= points)
    sizes = least + draw.rng.multinomial(points - sum(strays) - least * clusters, [1 / clusters] * clusters)
    xy = lay_out(draw, [*sizes, *strays], eps, metric)
    fit = dbscan.cluster(xy, eps, least, metric)
    qg.require(fit, "two clusters reach one border point")
    assert fit
    qg.require(fit.clusters == clusters, "the groups give another number of clusters")
    role = {kind: sorted(name for i, name in enumerate(names) if fit.role(i) == kind) for kind in WHY}
    qg.require(all(role.values()), "a role is missing")

    counts = dict(zip(names, fit.near.sum(axis=1).tolist(), strict=True))
    options = {
        name: WHY[fit.role(i)].format(count=counts[name], core=names[fit.core[fit.near[i, fit.core].argmax()]])
        for i, name in enumerate(names)
    }
    too_few = r"Too few: clusters merge only where two core points lie within $\varepsilon$ of each other."
    too_many = "Too many: a cluster needs a core point, and a chain of core points is a single cluster."
    numbers = {str(n): too_few if n < clusters else too_many if n > clusters else "" for n in COUNTS}
    parts = [
        qg.multiple("Which points are **{{ ask }}** points?", options | dict.fromkeys(role[ask], ""), role[ask]),
        qg.choice("How many clusters does DBSCAN find?", numbers, str(clusters), shuffle=False, explain=CLUSTERS),
    ]
    order = np.argsort(names)
    marks: list[qg.Mark] = [
        qg.Points(xy[order], names=sorted(names)),
        qg.Lines(list(xy[np.argwhere(np.triu(fit.near, 1))]), "thin", legend=r"within $\varepsilon$", reveal=True),
        qg.Points(xy[fit.core], "ring", legend="core point", reveal=True),
    ]
    members = sorted(", ".join(sorted(np.array(names)[fit.labels == label])) for label in range(clusters))
    table = [["Point", *sorted(names)], ["Count", *(counts[name] for name in sorted(names))]]
    return qg.Draft(
        parts,
        qg.Figure([qg.Panel(qg.View.squared(LIMITS, LIMITS, 7), marks)], "Named points on squared paper."),
        given={"eps": eps, "least": least},
        work={"role": role, "table": table, "members": [f"{{{group}}}" for group in members]},
    )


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


@point_roles.verifier
def by_counting(shown: qg.Shown) -> list[qg.Computed]:
    (mark,) = shown.panel.find(qg.Points)
    places = dict(zip(mark.names, mark.xy.tolist(), strict=True))
    role, clusters = by_definition(places, shown["eps"], shown["least"], shown["metric"])
    return [qg.Computed(role[shown["ask"]]), qg.Computed(str(clusters))]

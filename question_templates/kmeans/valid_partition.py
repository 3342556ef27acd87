from math import dist
from typing import Literal

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters, marks

from . import _partitions
from ._marks import next_assignment
from ._partitions import COUNT, FAMILIES, MOST_TRESPASSERS, TRESPASS_MM, TRESPASSERS

TEXT = qg.Messages(
    title="Partitions at which k-means can stop",
    stem=r"""
        Each panel divides the same points into $\clusters = {{ clusters }}$ clusters, shown by their markers.
        Consider k-means with the Euclidean distance, from any starting centres.
    """,
    hint="Imagine one more assignment step from the crosses. Would any point change cluster?",
    alt="Partitions of one dataset, with the clusters' means.",
    ask={
        "possible": "Exactly one of these partitions is a **possible** result of k-means at convergence. Which?",
        "impossible": "Exactly one of these partitions is **impossible** as a result of k-means at convergence. Which?",
    },
    method="""
        k-means stops only when every point is nearest to its own cluster's mean. So in each panel, imagine the
        perpendicular bisectors between the crosses (dashed), and look for points on the wrong side (ringed).
    """,
    caveat="Whether the clusters follow the gaps in the data does not matter.",
    verdict={
        "possible": "Only panel {{ key }} has no such point.",
        "impossible": "Only panel {{ key }} has such points.",
    },
    stable="Every point is nearest to its own cluster's mean, so another iteration would change nothing.",
    unstable="Its {{ count }} ringed points are nearer to another cluster's mean, so k-means would reassign them.",
    note={"stable": "converged", "unstable": "not converged"},
)


def choose_partitions(
    draw: qg.Draw, view: qg.View, points: Floats, groups: Ints, count: int, kinds: list[str]
) -> list[Ints]:
    """One partition of each kind: "stable", or else unstable and either "natural" or "cut"."""
    # Left to chance, the key tends to look like a blend of the others. So the last, wrong, panel is often that blend.
    has_go_between = draw.key([True, False])
    pools = {}
    if "natural" in kinds:
        pools["natural"] = _partitions.clearly_unstable(view, points, _partitions.along_gaps(groups, count), count)
        qg.require(len(pools["natural"]), "the natural groups are nearly stable")
    pools["stable"] = _partitions.converged(draw.rng, points, count)
    pools["cut"] = _partitions.clearly_unstable(view, points, _partitions.straight_cuts(draw.rng, points, count), count)
    chosen: list[Ints] = []
    for kind in kinds:
        pool = _partitions.legible(view, points, pools[kind], count)
        if has_go_between and len(chosen) == len(kinds) - 1:
            pool = _partitions.most_typical_first(points, pool, chosen, count)
        chosen.append(_partitions.unlike(pool, chosen))
    return [draw.rng.permutation(count)[labels] for labels in chosen]


def trespasses(panel: qg.Panel) -> list[float]:
    """For each point, how many millimetres nearer it is to another cross than to its own."""
    crosses = panel.view.mm(panel.points("centre")).tolist()
    return [
        dist(point, crosses[mark.group or 0]) - min(dist(point, cross) for cross in crosses)
        for mark in panel.find(qg.Points, "data")
        for point in panel.view.mm(mark.xy).tolist()
    ]


def by_nearest_cross(shown: qg.Shown) -> qg.Seen:
    depths = {label: trespasses(panel) for label, panel in shown.panels.items()}
    unstable = [label for label in depths if max(depths[label]) > 0.01]
    stable = [label for label in depths if label not in unstable]
    fewest = min((sum(depth >= TRESPASS_MM for depth in depths[label]) for label in unstable), default=0)
    answers = unstable if shown.part.prompt.name == "impossible" else stable
    return qg.Seen(
        "".join(answers), qg.Margin("points clearly nearer another cross", fewest, TRESPASSERS, MOST_TRESPASSERS)
    )


@qg.question_type("kmeans.valid-partition", TEXT, minutes=2)
def valid_partition(draw: qg.Draw, *, ask: Literal["possible", "impossible"], panels: Literal[3, 4] = 3) -> qg.Draft:
    # The key comes first. The tidiest partition, which follows the gaps in the data, is never the one that k-means finds.
    if ask == "possible":
        kinds = ["stable", "natural", "cut", "cut"][:panels]
    else:
        kinds = [draw.key(["natural", "natural", "cut"]), "stable", "stable", "stable"][:panels]
    sampler, count = draw.key(FAMILIES[kinds.count("stable")])
    candidates = qg.Candidates(draw, range(panels))
    points, groups = sampler(draw.rng, COUNT)
    view = qg.View.around(points)

    pictures = {}
    why = {}
    for place, labels in enumerate(choose_partitions(draw, view, points, groups, count, kinds)):
        movers = (clusters.nearest(points, clusters.means(points, labels, count)) != labels).sum()
        drawn = [*marks.classes(points, labels), *next_assignment(points, labels, count)]
        pictures[place] = qg.Panel(view, drawn, note=TEXT.note.unstable if movers else TEXT.note.stable)
        why[place] = TEXT.unstable(count=movers) if movers else TEXT.stable
    working = qg.sentences(TEXT.method, TEXT.verdict[ask](key=candidates[0]), TEXT.caveat)
    part = candidates.pick_one(TEXT.ask[ask], 0, why, explain=working, check=by_nearest_cross)
    return qg.Draft([part], qg.Figure(candidates.panels(pictures), TEXT.alt), given={"clusters": count})

from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import dist
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import kmeans
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats, Ints

STEM = """
Each panel divides the same points into $K = {{ clusters }}$ clusters, shown by their markers. The crosses are the
clusters' means. k-means uses the Euclidean distance, may start anywhere, and runs until nothing changes.
"""
SOLUTION = """
k-means stops only when every point is nearer to its own cluster's mean than to any other. Each border is then straight,
halfway between two means, and at a right angle to the line that joins them (dashed). A ringed point is on the wrong
side, and would change cluster in the next iteration. Whether the clusters look natural does not matter.
"""
PROMPTS = {
    "possible": "k-means could have converged to exactly one of these partitions. Which?",
    "impossible": "k-means could have converged to all these partitions but one. Which one is **impossible**?",
}
COUNT, MOVERS, DIFFERENT = 60, 9, 0.17
CLEAR_MM = 3


def cloud(rng: np.random.Generator, count: int) -> datasets.Labelled:
    return datasets.turned(rng, datasets.labelled([datasets.disc(rng, count, (0, 0), (3, rng.uniform(2.7, 3)))]))


def unequal_discs(rng: np.random.Generator, count: int) -> datasets.Labelled:
    groups = [datasets.disc(rng, count - count // 6, (0, 0), 2.6), datasets.disc(rng, count // 6, (3.9, 0), 0.9)]
    return datasets.turned(rng, datasets.labelled(groups))


# These have many stable partitions, which "impossible" needs.
ROUND: list[tuple[datasets.Sampler, int]] = [(cloud, 2), (cloud, 3), (datasets.rings, 2), (datasets.rings, 3)]
SHAPED: list[tuple[datasets.Sampler, int]] = [
    (datasets.moons, 2),
    (datasets.spirals, 2),
    (unequal_discs, 2),
    (partial(datasets.discs, groups=4, apart=2.3), 3),
]


def stable_partitions(draw: qg.Draw, points: Floats, clusters: int) -> Iterator[Ints]:
    for _ in range(25):
        yield kmeans.fit_from(points, draw.rng.permutation(points)[:clusters]).labels_


def unstable_partitions(draw: qg.Draw, points: Floats, clusters: int, flaw: str, natural: Ints) -> Iterator[Ints]:
    """The natural groups, or borders with the given flaw, where k-means would move many points at once."""
    unit = (points - points.mean(axis=0)) / points.std(axis=0).max()
    for attempt in range(140):
        x, y = (unit @ geometry.rotation(draw.rng.uniform(0, 360))).T
        warped = {
            "shifted": (x + draw.rng.uniform(0.6, 1.2), y),
            "slanted": (x + draw.rng.uniform(1, 2.5) * y + draw.rng.uniform(0, 1), y),
            "curved": (x + np.sin(draw.rng.uniform(1.2, 2.2) * y + draw.rng.uniform(0, 6)), y),
        }[flaw if attempt < 70 else "curved"]  # some data allow no straight border that is clearly wrong
        labels = kmeans.assign(np.column_stack(warped), datasets.polygon(draw.rng, clusters, 1.5))
        if attempt == 0 and flaw == "curved" and natural.max() + 1 == clusters:
            labels = natural
        if np.bincount(labels, minlength=clusters).min() >= COUNT // 8:
            centres = kmeans.means(points, labels)
            if (kmeans.assign(points, centres) != labels).sum() >= MOVERS and geometry.smallest_gap(centres) > 0.7:
                yield labels


@qg.question_type(
    "kmeans.valid-partition",
    title="Partitions at which k-means can stop",
    stem=STEM,
    solution=SOLUTION,
    hint="Imagine one more assignment step from the crosses. Would any point change cluster?",
)
def valid_partition(draw: qg.Draw, *, ask: Literal["possible", "impossible"], panels: Literal[3, 4] = 3) -> qg.Draft:
    letters, flaws = draw.shuffled("ABCD"[:panels]), draw.shuffled(["shifted", "slanted", "curved"])
    sampler, clusters = draw.key(ROUND + SHAPED if ask == "possible" else ROUND)
    points, natural = sampler(draw.rng, COUNT)
    stable = 1 if ask == "possible" else panels - 1
    sources = [stable_partitions(draw, points, clusters)] * stable
    sources += [unstable_partitions(draw, points, clusters, flaw, natural) for flaw in flaws[: panels - stable]]
    partitions: list[Ints] = []
    for source in sources:
        fresh = (new for new in source if all(kmeans.disagreement(new, old) >= DIFFERENT for old in partitions))
        found = list(islice(fresh, 1))
        qg.require(found, "too few different partitions")
        partitions.append(draw.rng.permutation(clusters)[found[0]])

    view, drawn, options = qg.View.around(points), [], {}
    for letter, labels in zip(letters, partitions, strict=True):
        centres = kmeans.means(points, labels)
        movers = points[kmeans.assign(points, centres) != labels]
        marks: list[qg.Mark] = [
            *_drawing.classes(points, labels),
            qg.Points(centres, "centre", legend="cluster mean"),
            qg.Lines(kmeans.borders(centres), "dashed", legend="halfway between means", reveal=True),
            qg.Points(movers, "ring", legend="nearer another mean", reveal=True),
        ]
        drawn.append(qg.Panel(view, marks, letter, note=f"{len(movers)} points move" if len(movers) else "stable"))
        options[letter] = (
            f"{len(movers)} points are nearer to another cluster's mean, so k-means would go on."
            if len(movers)
            else "Every point is nearest to its own cluster's mean, so k-means would stop here."
        )
    return qg.Draft(
        [qg.choice(PROMPTS[ask], options, letters[0 if ask == "possible" else -1])],
        qg.Figure(drawn, "Partitions of one dataset, with the clusters' means."),
        given={"clusters": clusters},
    )


def trespasses(panel: qg.Panel) -> list[float]:
    """For each point, how many millimetres nearer it is to another cross than to its own."""
    crosses = panel.view.mm(panel.points("centre")).tolist()
    return [
        dist(point, crosses[mark.group or 0]) - min(dist(point, cross) for cross in crosses)
        for mark in panel.find(qg.Points, "data")
        for point in panel.view.mm(mark.xy).tolist()
    ]


@valid_partition.verifier
def by_nearest_cross(shown: qg.Shown) -> qg.Seen:
    depths = {label: trespasses(panel) for label, panel in shown.panels.items()}
    unstable = [label for label in depths if max(depths[label]) > 0.01]
    clearest = min((sum(depth >= CLEAR_MM for depth in depths[label]) for label in unstable), default=0)
    answers = unstable if shown["ask"] == "impossible" else [label for label in depths if label not in unstable]
    return qg.Seen("".join(answers), qg.Margin("points clearly nearer another cross", clearest, 5))

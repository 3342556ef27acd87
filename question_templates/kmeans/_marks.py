"""What a solution draws on a partition to show whether k-means would stop there."""

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters

LEGENDS = qg.Messages(
    "kmeans_legend",
    mean="cluster mean",
    border="halfway between centres",
    mover="nearer to another mean",
)


def next_assignment(points: Floats, labels: Ints, count: int, hide_means: bool = False) -> list[qg.Mark]:
    centres = clusters.means(points, labels, count)
    movers = points[clusters.nearest(points, centres) != labels]
    marks: list[qg.Mark] = [
        qg.Points(centres, "centre", legend=LEGENDS.mean, reveal=hide_means),
        qg.Lines(clusters.borders(centres), "dashed", legend=LEGENDS.border, reveal=True),
    ]
    if len(movers):
        marks.append(qg.Points(movers, "ring", legend=LEGENDS.mover, reveal=True))
    return marks

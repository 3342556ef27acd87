"""The decision regions of a Euclidean k-NN classifier."""

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers, contours, marks

TEXT = qg.Messages("neighbour_regions", ringed="training error")


def panel(view: qg.View, points: Floats, labels: Ints, k: int, steps: int = 70) -> qg.Panel | None:
    """None if one class wins everywhere. The solution rings the training errors."""

    def lead(queries: Floats) -> Floats:
        return classifiers.neighbour_leads(points, labels, queries, k)[:, -1]

    grid = view.grid(steps)
    drawn: list[qg.Mark] = [
        *marks.classes(points, labels, marks.NUMBERED_CLASSES),
        *marks.decision_regions(grid, contours.evaluate(lead, grid)),
    ]
    errors = points[(lead(points) > 0) != labels]
    if len(errors):
        drawn.append(qg.Points(errors, "ring", legend=TEXT.ringed, reveal=True))
    pictured = qg.Panel(view, drawn)
    return pictured if pictured.paths() else None

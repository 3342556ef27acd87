"""Fresh clouds, on which a student draws the components of a mixture with diagonal covariance matrices."""

import numpy as np

import quizgen as qg
from quizgen.kit import datasets, geometry, mixtures

from ._covariances import covariance_matrices

LEGENDS = qg.Messages("gmm_sketch", component="component")
# Not x₁ and x₂, which belong to the question's own dataset.
AXES = ("$z_1$", "$z_2$")
# Degrees from an axis: plainly tilted, yet about twice as spread out along that axis as along the other.
TILTS = (24, 28)


def diagonal_ellipses(draw: qg.Draw, text: qg.Messages) -> qg.Sketch:
    """One cloud is nearer to the horizontal, and the other to the vertical."""
    offset = 3 * geometry.direction(draw.pick([45, 135, 225, 315]) + draw.rng.uniform(-15, 15))
    groups = []
    for centre, axis in [(offset, 0), (-offset, 90)]:
        tilt = axis + draw.pick([-1, 1]) * draw.rng.uniform(*TILTS)
        groups.append(datasets.disc(draw.rng, 36, centre, (2.5, 0.55), tilt).round(2))
    model = mixtures.fit_from_groups(groups, kind="diag")
    shapes = zip(model.means_, covariance_matrices(model), strict=True)
    ellipses = [qg.Ellipse(*shape, "accent", legend=LEGENDS.component, reveal=True) for shape in shapes]
    points = np.vstack(groups)
    view = qg.View.around(points, (65, 65), pad=0.12, labels=AXES)
    return qg.Sketch(text, qg.Panel(view, [qg.Points(points, "faint"), *ellipses]))

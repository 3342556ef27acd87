"""Principal and independent components, with signs that are the same on every machine."""

from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA, FastICA

from quizgen.ml.arrays import Floats


class Principal(NamedTuple):
    """`axes` has one unit row per component, by falling variance. `variances` divide by M."""

    mean: Floats
    axes: Floats
    variances: Floats

    def scores(self, points: Floats) -> Floats:
        return np.asarray((points - self.mean) @ self.axes.T)

    def whitened(self, points: Floats) -> Floats:
        return np.asarray(self.scores(points) / np.sqrt(self.variances))

    def rebuilt(self, scores: Floats) -> Floats:
        """The points that have these scores on the leading components, and zero on the rest."""
        return np.asarray(self.mean + scores @ self.axes[: scores.shape[-1]])


class Independent(NamedTuple):
    """`sources` have unit variance. `directions` has the columns of the mixing matrix as its rows."""

    sources: Floats
    directions: Floats


def canonical_signs(rows: Floats) -> Floats:
    """For each row, the sign that makes its largest entry positive. Of tied entries, the first counts."""
    return np.asarray(np.sign(rows[np.arange(len(rows)), np.abs(rows).round(9).argmax(axis=1)]))


def principal(points: Floats) -> Principal:
    model = PCA(svd_solver="full", whiten=False).fit(points)
    axes = model.components_ * canonical_signs(model.components_)[:, None]
    return Principal(model.mean_, axes, model.explained_variance_ * (len(points) - 1) / len(points))


def independent(points: Floats) -> Independent:
    """FastICA with the kurtosis contrast, which has no spurious optima on sources with several peaks."""
    white = principal(points).whitened(points)
    model = FastICA(algorithm="parallel", whiten=False, fun="cube", max_iter=200, tol=1e-9, random_state=0)
    sources = model.fit_transform(white)
    directions = sources.T @ (points - points.mean(axis=0)) / len(points)
    signs = canonical_signs(directions)
    return Independent(sources * signs, directions * signs[:, None])

"""ICA, with signs that are the same on every machine."""

from typing import NamedTuple

import numpy as np
from sklearn.decomposition import FastICA

from quizgen.kit import Floats
from quizgen.kit.components import canonical_signs, principal


class Independent(NamedTuple):
    """`sources` have unit variance. `directions` has the columns of the mixing matrix as its rows."""

    sources: Floats
    directions: Floats


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def independent(points: Floats) -> Independent:
    """FastICA with the kurtosis contrast, which has no spurious optima on multimodal sources."""
    white = principal(points).whitened(points)
    model = FastICA(algorithm="parallel", whiten=False, fun="cube", max_iter=200, tol=1e-9, random_state=0)
    sources = model.fit_transform(white)
    directions = sources.T @ (points - points.mean(axis=0)) / len(points)
    signs = canonical_signs(directions)
    return Independent(sources * signs, directions * signs[:, None])

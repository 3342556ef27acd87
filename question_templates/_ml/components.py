"""Principal and independent components, with signs that are the same on every machine."""

from typing import NamedTuple

from sklearn.decomposition import FastICA

from quizgen.kit.components import Principal as Principal
from quizgen.kit.components import canonical_signs as canonical_signs
from quizgen.kit.components import principal as principal
from quizgen.numerics.arrays import Floats


class Independent(NamedTuple):
    """`sources` have unit variance. `directions` has the columns of the mixing matrix as its rows."""

    sources: Floats
    directions: Floats


def independent(points: Floats) -> Independent:
    """FastICA with the kurtosis contrast, which has no spurious optima on sources with several peaks."""
    white = principal(points).whitened(points)
    model = FastICA(algorithm="parallel", whiten=False, fun="cube", max_iter=200, tol=1e-9, random_state=0)
    sources = model.fit_transform(white)
    directions = sources.T @ (points - points.mean(axis=0)) / len(points)
    signs = canonical_signs(directions)
    return Independent(sources * signs, directions * signs[:, None])

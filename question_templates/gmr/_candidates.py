"""The right regression curve and band for a drawn mixture, and those that misconceptions lead to."""

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture
from quizgen.kit import marks as _drawing
from quizgen.kit import mixtures as gmr
from quizgen.numerics.arrays import Floats

RIGHT = "GMR"
WHY_NOT = {
    "long axes": "It follows each ellipse's long axis, which is the first principal component and too steep.",
    "no covariance": "It is level inside each ellipse, as if $x$ and $y$ were uncorrelated there.",
    "no blending": "It jumps from one component to the next, but the weights $h_k(x)$ change smoothly.",
    "one line": "It is one straight line, the regression of a single Gaussian fitted to everything.",
    "no spread": "It does not swell between components, so it leaves out the spread between their means.",
    "not conditioned": r"At each centre it is as tall as the whole ellipse: it uses $\Sigma_{yy}$ as it stands.",
    "both mistakes": "It is as tall as each whole ellipse, and it does not swell between components.",
}


def shares(mixture: Mixture, x: Floats) -> Floats:
    """Each component's posterior given x alone, indexed [x, component]."""
    return Mixture.on_a_line(mixture.weights, mixture.means[:, 0], mixture.covariances[:, 0, 0]).posteriors(x)


def _lines(mixture: Mixture, x: Floats, slopes: Floats) -> Floats:
    """A line through each centre, indexed [x, component]."""
    return np.asarray(mixture.means[:, 1] + slopes * (x[:, None] - mixture.means[:, 0]))


def predictions(mixture: Mixture, x: Floats) -> Floats:
    """Each component's own conditional mean, indexed [x, component]."""
    return _lines(mixture, x, mixture.covariances[:, 0, 1] / mixture.covariances[:, 0, 0])


def curves(mixture: Mixture, x: Floats) -> dict[str, list[qg.Mark]]:
    priors, means, covariances = mixture
    h, long_axes = shares(mixture, x), np.linalg.eigh(covariances)[1][..., -1]
    own = predictions(mixture, x)
    overall = covariances.T @ priors + np.cov(means.T, aweights=priors, bias=True)
    heights = {
        RIGHT: gmr.conditional(*mixture, x)[0],
        "long axes": (h * _lines(mixture, x, long_axes[:, 1] / long_axes[:, 0])).sum(axis=1),
        "no covariance": h @ means[:, 1],
        "one line": gmr.conditional(np.ones(1), (priors @ means)[None], overall[None], x)[0],
    }
    paths = {name: [np.column_stack([x, y])] for name, y in heights.items()}
    paths["no blending"] = [np.column_stack([x, y])[h.argmax(axis=1) == k] for k, y in enumerate(own.T)]
    return {name: [qg.Lines([np.round(path, 3) for path in pieces])] for name, pieces in paths.items()}


def bands(mixture: Mixture, x: Floats) -> dict[str, list[qg.Mark]]:
    mean, variance = gmr.conditional(*mixture, x)
    h, (xx, xy, _, yy) = shares(mixture, x), mixture.covariances.reshape(-1, 4).T
    within, marginal = h @ (yy - xy**2 / xx), h @ yy
    variances = {
        RIGHT: variance,
        "no spread": within,
        "not conditioned": variance - within + marginal,
        "both mistakes": marginal,
    }
    # The mean itself is the same in all four, and would only crowd the ellipses.
    return {
        name: _drawing.banded_curve(x, mean.round(2), np.round(2 * np.sqrt(v), 2), "")[:2]
        for name, v in variances.items()
    }

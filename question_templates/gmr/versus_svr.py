from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import cues as _cues
from quizgen.kit import curves, kernels, mixtures
from quizgen.kit import marks as _drawing
from quizgen.kit import mixtures as gmr
from quizgen.numerics.arrays import Floats

STEM = r"""
Each panel shows a fit to the same data, either by Gaussian mixture regression (GMR) or by support vector regression
(SVR) with an RBF kernel. For GMR, the band is the conditional mean plus and minus two standard deviations. For SVR,
it is the $\varepsilon$-tube.
"""
SOLUTION = r"""
SVR has a single $\varepsilon$, so its tube has the same height at every $x$, measured vertically. GMR models the
variance of $y$ given $x$, so its band follows the noise, which here is largest {{ noisiest }}.
{{ table | table(2) }}
"""
NOISE = {
    "on the right": lambda x: x / 10,
    "on the left": lambda x: 1 - x / 10,
    "in the middle": lambda x: np.exp(-((x - 5) ** 2) / 6),
}
NEEDS = {
    "GMR": {
        "an error bar that reflects the noise near each $x$": "SVR returns no variance: its tube is set by hand.",
        "one fit that also gives the distribution of $x$ for a given $y$": "SVR learns no joint density.",
    },
    "SVR": {
        "a convex training problem, with no poor local optimum": "GMR is trained by EM, which depends on its start.",
        "a prediction that is built from only the points on or outside the band": "Every point enters GMR's means.",
    },
}
X = np.linspace(*curves.X_RANGE, 81)


def fit_gmr(points: Floats, components: int) -> tuple[Floats, Floats]:
    model = mixtures.fit_from_groups(np.array_split(points, components), tol=1e-3)
    mean, variance = gmr.conditional(model.weights_, model.means_, model.covariances_, X)
    return mean, 2 * np.sqrt(variance)


def fit_svr(points: Floats, epsilon: float, width: float) -> tuple[Floats, Floats]:
    model = kernels.fit_svr(points, 3, epsilon, width)
    return model.predict(X[:, None]), np.full(len(X), epsilon)


@qg.question_type(
    "gmr.versus-svr",
    title="GMR or SVR",
    stem=STEM,
    solution=SOLUTION,
    hint="Which of the two methods can make its band taller in one place than in another?",
)
def versus_svr(draw: qg.Draw, *, ask: Literal["GMR", "SVR"], panels: Literal[2, 3]) -> qg.Draft:
    methods = draw.shuffled(["GMR", "SVR", draw.key(["GMR", "SVR"])][:panels])
    noisiest, suited = draw.key(NOISE), draw.key(NEEDS)
    need = draw.key(NEEDS[suited])
    function = curves.curve(draw.rng, draw.key(curves.FAMILIES))
    points = curves.sample(draw.rng, function, 140, lambda x: 0.06 + 0.48 * NOISE[noisiest](x))
    components = iter(draw.shuffled([3, 6]) if methods.count("GMR") == 2 else [draw.pick([4, 5])])
    tubes = iter(draw.shuffled([(0.3, 1.0), (0.6, 1.6)]))
    fits = [
        fit_gmr(points, next(components)) if method == "GMR" else fit_svr(points, *next(tubes)) for method in methods
    ]

    edges = [np.column_stack([X, mean + side * half]) for mean, half in fits for side in (-1, 1)]
    view = qg.View.around(np.vstack([points, *edges]), (80, 48) if panels == 2 else (55, 48), equal=False, pad=0.03)
    data = qg.Points(points, legend="data")
    drawn = [
        qg.Panel(view, [data, *_drawing.banded_curve(X, *fit, "edge of the band")], letter, note=method)
        for letter, method, fit in zip("ABC", methods, fits, strict=False)
    ]
    looks = {"GMR": "Its band swells with the noise: GMR.", "SVR": "Its band has a constant height: SVR."}
    options = {panel.label: looks[panel.note] for panel in drawn}
    key = [panel.label for panel in drawn if panel.note == ask]
    if panels == 2:
        first = qg.choice("Which panel shows **{{ ask }}**?", options, key[0])
    else:
        first = qg.multiple("Which panels show **{{ ask }}**?", options, key)
    other, lack = "SVR" if suited == "GMR" else "GMR", NEEDS[suited][need]
    offers = {
        f"Only {suited}": "",
        f"Only {other}": lack,
        "Both": f"{other} does not.",
        "Neither": f"{suited} does.",
    }
    second = qg.choice("You need {{ need }}. Which method offers this?", offers, f"Only {suited}", theory=True)
    rows = [[p.label, p.note, 2 * half.min(), 2 * half.max()] for p, (_, half) in zip(drawn, fits, strict=True)]
    return qg.Draft(
        [first, second],
        qg.Figure(drawn, "Regression curves on the same noisy points, each inside a band."),
        given={"need": need},
        work={
            "noisiest": noisiest,
            "table": [["Panel", "Method", "Least band height", "Greatest band height"], *rows],
        },
    )


@versus_svr.verifier
def by_band_height(shown: qg.Shown) -> list[qg.Seen | None]:
    found, margins = [], []
    for label, panel in shown.panels.items():
        heights = _cues.band_heights(panel)
        varies = bool(np.ptp(heights) > 0.2)
        found += [label] * (varies == (shown["ask"] == "GMR"))
        if varies:
            (x, y), curve = panel.points().T, panel.paths()[0]
            scatter = np.abs(y - np.interp(x, *curve.T))
            margins += [
                qg.Margin("ratio of band heights", heights.max() / heights.min(), 2.5),
                qg.Margin("mm of band height", np.ptp(heights), 3),
                qg.Margin(
                    "correlation of band and scatter",
                    np.corrcoef(scatter, np.interp(x, curve[:, 0], heights))[0, 1],
                    0.3,
                ),
            ]
    return [qg.Seen("".join(found) if shown["panels"] == 2 else found, *margins), None]

from itertools import combinations
from typing import Literal

import numpy as np
from sklearn.linear_model import LinearRegression

import quizgen as qg
from quizgen.kit import kernels, mixtures
from quizgen.kit import mixtures as gmr
from quizgen.numerics.arrays import Floats

STEM = r"""
Three models were fitted to the data shown, whose mean $y$ is $\bar{y} = {{ mean }}$: a straight line by ordinary least
squares (OLS); support vector regression (SVR) with an RBF kernel of width $\sigma = {{ width }}$, which found the
offset $b = {{ b }}$; and Gaussian mixture regression (GMR) with the components drawn as ellipses. The lines A to E are
candidates for their predictions far from the data.
"""
SOLUTION = r"""
- **OLS: {{ letters["OLS"] }}.** It is one straight line everywhere, here with slope ${{ slope | dp }}$, set by the
  trend of all the points together.
- **SVR: {{ letters["SVR"] }}.** Several $\sigma$ away from the data, every kernel value is practically 0, which leaves
  $f(x) = b = {{ b }}$. That is not the mean of $y$ (line {{ letters["mean"] }}): $b$ is set by the support vectors on
  the tube's edge, however many points lie inside it.
- **GMR: {{ letters["GMR"] }}.** The responsibilities sum to 1 at every $x$, and far away the density that decays
  most slowly takes all of it. So GMR follows the line of the component that is widest in $x$ (standard deviation
  {{ spreads[0] | dp(1) }}), not of the nearest one ({{ spreads[1] | dp(1) }}, line {{ letters["nearest"] }}).
"""
METHODS = ("OLS", "SVR", "GMR")
LINES = {
    "OLS": "This line continues the trend of all the points, as OLS does.",
    "SVR": "This is the constant $b$, to which SVR tends.",
    "GMR": "This line continues the component that is widest in $x$, as GMR does.",
    "mean": "This is the mean of $y$, to which none of the three tends.",
    "nearest": "This line continues the nearest component, whose responsibility dies out because it is narrow in $x$.",
}
X, FAR = np.linspace(0, 18, 109), np.linspace(14, 18, 5)
EPSILON, WIDTH = 0.3, 1.0
LEVELS_APART_MM, SLOPES_APART_MM = 4.0, 9.0


def pieces(draw: qg.Draw) -> list[Floats]:
    """A long sparse stretch, then a short dense one at another height, next to the far region."""
    slope, jump, turn = draw.key([(0.25, -3.5, 0.6), (0.25, -3.5, -0.9), (-0.3, -3.0, 0.7), (0.45, -2.0, 1.0)])
    wide, narrow = np.linspace(0, draw.rng.uniform(6, 6.8), 24), np.linspace(draw.rng.uniform(7.8, 8.2), 10, 40)
    slope, jump, turn = np.array([slope, jump, turn]) * draw.rng.uniform(0.8, 1.2, 3)
    stretches = [(wide, slope * (wide - wide.mean())), (narrow, jump + turn * (narrow - narrow.mean()))]
    return [np.column_stack(stretch) + draw.rng.normal(0, (0.1, 0.28), (len(stretch[0]), 2)) for stretch in stretches]


@qg.question_type(
    "svr.far-prediction",
    title="Predictions far from the data",
    stem=STEM,
    solution=SOLUTION,
    hint="What becomes of each kernel value far away? And which of two Gaussians has the heavier tail?",
    difficulty="hard",
)
def far_prediction(draw: qg.Draw, *, ask: Literal["match", "OLS", "SVR", "GMR"] = "match") -> qg.Draft:
    letters = dict(zip(LINES, draw.shuffled("ABCDE"), strict=True))
    across, up, level = draw.key([1, -1]), draw.key([1, -1]), draw.rng.uniform(-3, 6)
    groups = [np.round(piece * (across, up) + (9 - 9 * across, level), 2) for piece in pieces(draw)]
    points, far = np.vstack(groups), 9 + across * (FAR - 9)
    svr, mixture = kernels.fit_svr(points, 10, EPSILON, WIDTH), mixtures.fit_from_groups(groups)
    ols = LinearRegression(fit_intercept=True).fit(points[:, :1], points[:, 1])

    def predictions(x: Floats) -> dict[str, Floats]:
        mean, _ = gmr.conditional(mixture.weights_, mixture.means_, mixture.covariances_, x)
        return {"OLS": ols.predict(x[:, None]), "SVR": svr.predict(x[:, None]), "GMR": mean}

    nearest, _ = gmr.conditional(np.ones(1), mixture.means_[1:], mixture.covariances_[1:], far)
    heights = predictions(far) | {"mean": np.full(len(far), points[:, 1].mean()), "nearest": nearest}
    paths = dict(sorted((letters[source], np.column_stack([far, y])) for source, y in heights.items()))
    extent = np.vstack([points, *paths.values()])
    view = qg.View.around(extent, (130, 80), equal=False, pad=0.06, axes="grid", labels=("$x$", "$y$"), step=(2, 1))
    components = zip(mixture.means_, mixture.covariances_, strict=True)
    marks: list[qg.Mark] = [
        qg.Points(points, legend="data"),
        *(qg.Ellipse(mean, covariance, "thin", legend="GMR component") for mean, covariance in components),
        qg.Lines(paths.values()),
        *(qg.Label(np.add(path[-1], (0.5 * across, 0)), letter) for letter, path in paths.items()),
    ]
    for group, (method, y) in enumerate(predictions(X).items(), start=1):
        marks.append(qg.Lines([np.column_stack([X, y]).round(2)], group=group, legend=method, reveal=True))
    if ask == "match":
        part = qg.matching(
            "Which line does each model follow?", {method: letters[method] for method in METHODS}, "ABCDE"
        )
    else:
        options = {letter: LINES[source] for source, letter in letters.items()}
        part = qg.choice("Which line does **{{ ask }}** follow?", options, letters[ask])
    return qg.Draft(
        [part],
        qg.Figure([qg.Panel(view, marks)], "Points with two ellipses, and five lettered lines well beyond the points."),
        given={"mean": round(points[:, 1].mean(), 1), "b": round(svr.intercept_[0], 1), "width": WIDTH},
        work={"letters": letters, "slope": ols.coef_[0], "spreads": np.sqrt(mixture.covariances_[:, 0, 0])},
    )


@far_prediction.verifier
def by_extending_the_picture(shown: qg.Shown) -> qg.Seen:
    panel, mm = shown.panel, shown.panel.view.scale[1]
    lines = {
        label.text: min(panel.paths(), key=lambda path: abs(path[-1, 1] - label.xy[1]))
        for label in panel.find(qg.Label)
    }
    far, (x, y) = panel.paths()[0][:, 0], panel.points().T
    narrow, wide = sorted(panel.find(qg.Ellipse), key=lambda ellipse: np.ptp(ellipse.outline()[:, 0]))
    tips = wide.outline()[[wide.outline()[:, 0].argmin(), wide.outline()[:, 0].argmax()]]
    expected = {
        "OLS": y.mean() + (x - x.mean()) @ y / ((x - x.mean()) ** 2).sum() * (far - x.mean()),
        "SVR": shown["b"],
        "GMR": tips[0, 1] + (tips[1, 1] - tips[0, 1]) / (tips[1, 0] - tips[0, 0]) * (far - tips[0, 0]),
    }
    found, margins = {}, []
    for method, heights in expected.items():
        misses = {letter: np.abs(line[:, 1] - heights).mean() * mm for letter, line in lines.items()}
        found[method], rival = sorted(misses, key=misses.__getitem__)[:2]
        needed = LEVELS_APART_MM if method == "SVR" else SLOPES_APART_MM
        margins.append(qg.Margin(f"mm lead of the {method} line", misses[rival] - misses[found[method]], needed))
    gaps = [(one[:, 1] - other[:, 1]) * mm for one, other in combinations(lines.values(), 2)]
    margins += [
        qg.Margin("mm between two lines", min(max(gap.min(), -gap.max()) for gap in gaps), 3.5),
        qg.Margin("ratio of the ellipses' widths", np.ptp(tips[:, 0]) / np.ptp(narrow.outline()[:, 0]), 2),
    ]
    return qg.Seen(found if shown["ask"] == "match" else found[shown["ask"]], *margins)

from functools import partial
from typing import Literal

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

import quizgen as qg
from quizgen.kit import Floats, contours, geometry
from quizgen.kit.answers import require_fraction
from quizgen.kit.checking import closest

from . import _arrows

TEXT = qg.Messages(
    title="The loss as a function of the weights",
    stem=r"""A linear regression with one weight $\weight$ and **no bias** is fitted to these samples. The loss $L$ is the mean
        squared error, with no factor $\frac{1}{2}$. {{ table | table }}""",
    with_bias=r"""A linear regression with weight $\weight$ and bias $\offset$ is fitted to these samples. The loss $L$ is the mean
        squared error, with no factor $\frac{1}{2}$. {{ table | table }}""",
    hint="The data are fixed, and the parameters are the variables. Where is the loss smallest, and how fast does it rise?",
    curve={
        "alt": "Four parabolas of the loss against the weight.",
        "ask": r"Which panel shows $L$ as a function of $\weight$?",
        "working": r"""The loss $\frac{1}{3} \sum_i (\weight x_i - y_i)^2$ is a parabola in $\weight$. Its vertex is at
            $\weight = \sum_i x_i y_i / \sum_i x_i^2 = {{ moment }} / {{ total }} = {{ best }}$. The residuals there are
            ${{ residuals | vec }}$, so the smallest loss is $({{ residuals | squares }}) / 3 = {{ lowest | dp }}$.""",
        "why": {
            "height": "Its minimum has the wrong height. The smallest loss is 0 only if the model fits every sample exactly.",
            "place": "Its minimum is at the wrong weight.",
            "both": "Its minimum is at the wrong weight, and has the wrong height.",
        },
    },
    contours={
        "alt": "Four sets of elliptical contours about the same centre.",
        "ask": "Which panel shows the contours of $L$?",
        "working": r"""The shape depends on the inputs alone. Raising $\weight$ by 1 changes each prediction by its $x$, and
            raising $\offset$ by 1 changes it by 1. From the minimum, the first raises $L$ by the mean of $x^2$, which is
            {{ mean_square | dp }}, and the second by 1.""",
        "steep": {
            "weight": r"So the contours are narrower in $\weight$ than in $\offset$.",
            "bias": r"So the contours are narrower in $\offset$ than in $\weight$.",
        },
        "tilt": {
            "positive": r"""The mean of $x$ is positive, so a lower $\offset$ partly makes up for a higher $\weight$: the valley
                runs from the upper left to the lower right.""",
            "negative": r"""The mean of $x$ is negative, so a higher $\offset$ partly makes up for a higher $\weight$: the valley
                runs from the lower left to the upper right.""",
        },
        "why": {
            "mirrored": "Its tilt belongs to inputs whose mean has the other sign.",
            "swapped": "It is narrow in the wrong parameter.",
            "both": "It is narrow in the wrong parameter, and tilts the wrong way.",
        },
        "scale": "In each panel, both axes have the same scale, and increase to the right and upwards.",
        "shift": "Number added to every input",
    },
    lowest={
        "ask": "What is the value of $L$ at the centre of the contours?",
        "working": r"""The centre is the least-squares fit. About the means $\bar{x} = {{ mean_x }}$ and $\bar{y} = {{ mean_y }}$,
            $$\weight = \frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2}
            = \frac{ {{ across | products(up) }} }{ {{ across | squares }} } = {{ weight }},$$
            and $\offset = {{ mean_y }} - {{ weight | paren }} \cdot {{ mean_x | paren }} = {{ bias }}$. No line passes through
            all three samples. The residuals are ${{ residuals | vec }}$, so $L = ({{ residuals | squares }}) / 3 = {{ answer }}$.""",
        "zero": "Assumes that the best line fits every sample.",
        "sum": "Adds up the squared errors, and does not average them.",
        "absolute": "Averages the absolute errors.",
    },
)
CLEAR_MM = 2.5
# The contours reach this far from their centre.
REACHES = (1.0, 1.8, 2.6)
# Degrees between the valley and the nearer axis: enough to see the tilt, and to see which axis is the nearer.
TILTS = (14, 30)
# Three evenly spaced inputs, as (first, gap), by the parameter in which they make the loss steeper.
SPACINGS = {
    "weight": [(0, 1.5), (0, 2), (0.5, 1), (0.5, 1.5), (1, 1), (-0.5, 2)],
    "bias": [(0, 0.3), (0, 0.4), (0, 0.5), (-0.2, 0.5), (-0.1, 0.4), (0.1, 0.3)],
}
# Each wrong panel is the right one, reflected or turned about its centre.
MOVES = {
    "right": [[1, 0], [0, 1]],
    "mirrored": [[-1, 0], [0, 1]],
    "swapped": [[0, 1], [1, 0]],
    "both": [[0, -1], [1, 0]],
}


def losses(x: Floats, y: Floats, parameters: Floats) -> Floats:
    """For each row (w, b)."""
    predictions = np.outer(x, parameters[:, 0]) + parameters[:, 1]
    targets = np.broadcast_to(y[:, None], predictions.shape)
    return np.asarray(mean_squared_error(targets, predictions, multioutput="raw_values"))


def residuals_for(draw: qg.Draw, x: Floats) -> Floats:
    """Whole numbers that are orthogonal to the inputs, so that they leave the best weight alone."""
    tries = draw.rng.integers(-4, 5, (200, len(x)))
    usable = tries[(tries @ x == 0) & np.isin((tries**2).sum(axis=1), range(12, 27))]
    qg.require(len(usable), "no residuals of that size")
    return np.asarray(usable[0])


def curve(draw: qg.Draw) -> qg.Draft:
    is_exact = draw.key([False, False, True])
    letters = qg.Candidates(draw, ["right", "height", "place", "both"])
    best, decoy = draw.key([-1, 1]) * np.array(draw.shuffled([1, 2, 3])[:2])
    x = np.sort(draw.rng.choice([-3, -2, -1, 1, 2, 3], 3, replace=False))
    noise = residuals_for(draw, x)
    residuals = 0 * noise if is_exact else noise
    y = best * x + residuals
    view = qg.View((-0.4, 4.4) if best > 0 else (-4.4, 0.4), (-1, 21), (31, 36), "grid", (r"$\weight$", "$L$"), (1, 5))
    weights = np.linspace(*view.xlim, 49)
    datasets = {
        "right": (best, residuals),
        "height": (best, noise - residuals),
        "place": (decoy, residuals),
        "both": (decoy, noise - residuals),
    }
    panels = {}
    for name, (vertex, errors) in datasets.items():
        heights = losses(x, vertex * x + errors, np.column_stack([weights, 0 * weights]))
        panels[name] = qg.Panel(view, [qg.Lines([np.column_stack([weights, heights])])])
    part = letters.pick_one(
        TEXT.curve.ask, "right", TEXT.curve.why, explain=TEXT.curve.working, points=2, check=by_coefficients
    )
    work = {"moment": x @ y, "total": x @ x, "best": best, "residuals": residuals, "lowest": np.mean(residuals**2)}
    figure = qg.Figure(letters.panels(panels), TEXT.curve.alt)
    return qg.Draft([part], figure, given={"table": [["$x$", *x], ["$y$", *y]]}, work=work)


def printed_samples(shown: qg.Shown) -> Floats:
    return np.array([row[1:] for row in shown["table"]], dtype=float)


def by_coefficients(shown: qg.Shown) -> qg.Computed:
    x, y = printed_samples(shown)
    parabola = np.poly1d([x @ x, -2 * x @ y, y @ y]) / len(x)
    misses = {}
    for label, panel in shown.panels.items():
        weights, heights = panel.paths()[0].T
        misses[label] = np.abs(parabola(weights) - heights).max() * panel.view.scale[1]
    found = closest(misses, "mm by which another curve differs", CLEAR_MM)
    return qg.Computed(found.answer, *found.margins)


def contour_panel(x: Floats, y: Floats, shift: float = 0) -> qg.Panel:
    inputs = x + shift
    centre = np.polyfit(inputs, y, 1).round(6)
    xlim, ylim = centre[:, None] + [-3, 3]
    view = qg.View(xlim, ylim, (36, 36), "box", (r"$\weight$", r"$\offset$"))
    grid = view.grid(110)
    values = contours.evaluate(partial(losses, inputs, y), grid)
    flattest = np.linalg.eigvalsh(np.array([[np.mean(inputs**2), inputs.mean()], [inputs.mean(), 1]]))[0]
    heights = losses(inputs, y, centre[None])[0] + flattest * np.square(REACHES)
    rings = [ring for height in heights for ring in contours.level(grid, values, height)]
    return qg.Panel(view, [qg.Lines(rings, "thin")])


def ellipses(draw: qg.Draw) -> qg.Draft:
    steep = draw.key(SPACINGS)
    tilt = draw.key(["positive", "negative"])
    letters = qg.Candidates(draw, MOVES)
    first, gap = draw.pick(SPACINGS[steep])
    x = np.sort((1 if tilt == "positive" else -1) * (first + gap * np.arange(3))).round(1) + 0.0
    weight = draw.pick([-3, -2, -1, 1, 2, 3])
    bias = draw.pick(range(-3, 4))
    # At evenly spaced inputs, these residuals leave the best line alone.
    residuals = draw.pick([-1, 1]) * draw.pick(range(3, 30)) / 10 * np.array([1, -2, 1])
    require_fraction(residuals[0])
    y = (weight * x + bias + residuals).round(2) + 0.0

    right = contour_panel(x, y)
    centre = np.array([weight, bias])
    rings = [ring - centre for ring in right.paths("thin")]
    panels = {
        name: qg.Panel(right.view, [qg.Lines([centre + ring @ move for ring in rings], "thin")])
        for name, move in MOVES.items()
    }
    explain = qg.sentences(TEXT.contours.working, TEXT.contours.steep[steep], TEXT.contours.tilt[tilt])
    shape = letters.pick_one(
        TEXT.contours.ask, "right", TEXT.contours.why, explain=explain, points=2, check=by_level_rings
    )
    fitted = LinearRegression().fit(x[:, None], y).predict(x[:, None])
    mistaken = {"zero": 0, "sum": residuals @ residuals, "absolute": np.abs(residuals).mean()}
    lowest = qg.numeric(
        TEXT.lowest.ask,
        mean_squared_error(y, fitted),
        slips={TEXT.lowest[name]: value for name, value in mistaken.items()},
        explain=TEXT.lowest.working(mean_x=x.mean(), mean_y=y.mean(), across=x - x.mean(), up=y - y.mean()),
        points=2,
        check=by_unexplained_variance,
    )
    shifts = sorted({0.0, *(np.round(-x.mean() * np.arange(0.5, 2.6, 0.25), 2))})
    slider = qg.Slider(TEXT.contours.shift, shifts, partial(contour_panel, x, y), {0.0: letters["right"]})
    work = {"mean_square": np.mean(x**2), "weight": weight, "bias": bias, "residuals": residuals}
    figure = qg.Figure(letters.panels(panels), TEXT.contours.alt)
    given = {"table": [["$x$", *x], ["$y$", *y]]}
    stem = qg.sentences(TEXT.with_bias, TEXT.contours.scale)
    return qg.Draft([shape, lowest], figure, given=given, work=work, explore=[slider], stem=stem)


def by_level_rings(shown: qg.Shown) -> qg.Computed:
    """On a true contour the loss is the same all the way round."""
    x, y = printed_samples(shown)
    rings = {label: panel.paths("thin")[-1] for label, panel in shown.panels.items()}
    swings = {
        label: np.ptp(((np.outer(ring[:, 0], x) + ring[:, 1:] - y) ** 2).mean(axis=1)) for label, ring in rings.items()
    }
    best = min(swings, key=swings.__getitem__)
    _, tilt = geometry.ellipse_shape(geometry.resample(shown.panel.view.mm(rings[best]), 0.5))
    return qg.Computed(best, qg.Margin("degrees of tilt", tilt, *TILTS))


def by_unexplained_variance(shown: qg.Shown) -> qg.Computed:
    x, y = printed_samples(shown)
    return qg.Computed(y.var() * (1 - np.corrcoef(x, y)[0, 1] ** 2))


@qg.question_type("gd.loss-surface", TEXT, style="calculation", minutes=4, deep=["contours", "direction"])
def loss_surface(draw: qg.Draw, *, ask: Literal["curve", "contours", "direction"]) -> qg.Draft:
    return {"curve": curve, "contours": ellipses, "direction": _arrows.draft}[ask](draw)

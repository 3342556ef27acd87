"""Pictures of bias and variance: refits to many training sets, and the terms of the error against a setting."""

from functools import partial
from itertools import permutations

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, curves, marks

from ._polynomials import DENSE_X, Task, smoother

TEXT = qg.Messages(
    "decomposition",
    refits={
        "stem": r"""Each panel shows {{ refits }} fits of a polynomial of degree {{ degree }}, each to its own noisy training set of
            $\samples$ points. A fit minimises the mean squared error plus $\lambda \|\weights\|^2$. The intercept is not penalised.""",
        "alt": "Four bundles of fitted curves, each with the same true function.",
        "truth": "true function",
        "fit": "one fit",
        "mean": "mean of the fits",
        "ask": "Match each setting to its panel.",
        "item": r"$\lambda = {{ penalty }}$, $\samples = {{ size }}$",
        "why": r"""Bias is the gap between the mean of the fits and the true function, and variance is their spread about that mean.
            The strong penalty flattens every fit in the same way, which is bias (panels {{ strong | listing }}). More data lower the
            variance with or without the penalty (panels {{ many | listing }}), but do not remove that bias.""",
        "setting": r"Penalty $\lambda$",
    },
    terms={
        "stem": """The five curves show the squared bias, the variance, the variance of the noise, the expected training error and the
            expected test error. Errors are mean squared errors.""",
        "model": {
            "degree": "A polynomial is fitted by least squares to noisy samples of a function.",
            "penalty": r"A polynomial of high degree is fitted by ridge regression to noisy samples of a function.",
            "neighbours": r"A $\neighbours$-NN regression is fitted to noisy samples of a function.",
        },
        "axis": {"degree": "degree", "penalty": r"$\log \lambda$", "neighbours": r"$\neighbours$"},
        "error": "error",
        "rising": {
            "degree": "The degree increases to the right.",
            "penalty": r"The penalty $\lambda$ increases to the right.",
            "neighbours": r"The number $\neighbours$ increases to the right.",
        },
        "alt": "Five named curves against a setting of the model.",
        "ask": "Match each quantity to its curve.",
        "item": {"bias": "Squared bias", "variance": "Variance", "training": "Training error"},
        "flexible": {
            "degree": "A higher degree makes the model more flexible.",
            "penalty": r"A smaller $\lambda$ makes the model more flexible.",
            "neighbours": r"A smaller $\neighbours$ makes the model more flexible.",
        },
        "why": """Flexibility raises the variance ({{ variance }}), and lowers both the squared bias ({{ bias }}) and the training error
            ({{ training }}). Of these two, the training error is the higher one for an inflexible model, since it also includes most of the noise.
            The noise ({{ noise }}) does not depend on the model. The test error ({{ test }}) is the sum of squared bias, variance and
            noise.""",
    },
)
DEGREE = 7
REFITS = 10
WEAK = 0
STRONG = 0.5
PENALTIES = (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.5, 2)
SIZES = (14, 150)


def bundle(task: Task, seed: int, penalty: float) -> qg.Panel:
    noise = task.noise * np.random.default_rng(seed).standard_normal((task.size, REFITS))
    x = DENSE_X[::2]
    fits = smoother(task.x, x, DEGREE, penalty * task.size) @ (task.function(task.x)[:, None] + noise)
    view = qg.View(curves.X_RANGE, np.mean(task.function(x)) + np.array([-2.3, 2.3]), (37, 37), "box", marks.CURVE_AXES)
    lines = [
        qg.Lines([np.column_stack([x, fit]) for fit in fits.T], "guide", legend=TEXT.refits.fit),
        qg.Lines([np.column_stack([x, task.function(x)])], "dashed", legend=TEXT.refits.truth),
        qg.Lines([np.column_stack([x, fits.mean(axis=1)])], legend=TEXT.refits.mean, reveal=True),
    ]
    return qg.Panel(view, lines)


def refits(draw: qg.Draw, second_part: qg.Ask) -> qg.Draft:
    settings = [(penalty, size) for penalty in (WEAK, STRONG) for size in SIZES]
    letters = qg.Candidates(draw, settings)
    function = curves.curve(draw.rng, draw.key(curves.FAMILIES))
    seed = int(draw.rng.integers(2**31))
    pictures = {size: partial(bundle, Task(function, 0.7, size), seed) for size in SIZES}
    items = {TEXT.refits.item(penalty=penalty, size=size): (penalty, size) for penalty, size in settings}
    strong = sorted(letters[STRONG, size] for size in SIZES)
    many = sorted(letters[penalty, SIZES[1]] for penalty in (WEAK, STRONG))
    why = TEXT.refits.why(strong=strong, many=many)
    part = letters.match(TEXT.refits.ask, items, explain=why, one_bit=True, check=by_gap_and_spread)
    panels = {(penalty, size): pictures[size](penalty) for penalty, size in settings}
    figure = qg.Figure(letters.panels(panels), TEXT.refits.alt)
    own = {penalty: letters[penalty, SIZES[0]] for penalty in (WEAK, STRONG)}
    slider = qg.Slider(TEXT.refits.setting, PENALTIES, pictures[SIZES[0]], own)
    given = {"refits": REFITS, "degree": DEGREE}
    return qg.Draft([part, second_part], figure, given=given, explore=[slider], stem=TEXT.refits.stem)


def by_gap_and_spread(shown: qg.Shown) -> qg.Seen:
    gap = {}
    spread = {}
    for label, panel in shown.panels.items():
        fits = np.array([panel.view.mm(path)[:, 1] for path in panel.paths("guide")])
        gap[label] = np.abs(fits.mean(axis=0) - panel.view.mm(panel.paths("dashed")[0])[:, 1]).mean()
        spread[label] = fits.std(axis=0).mean()
    by_gap = sorted(gap, key=gap.__getitem__)
    order = [label for pair in (by_gap[:2], by_gap[2:]) for label in sorted(pair, key=spread.__getitem__, reverse=True)]
    ratio = min(spread[order[0]] / spread[order[1]], spread[order[2]] / spread[order[3]])
    return qg.Seen(
        order, qg.Margin("mm of bias", gap[by_gap[2]] - gap[by_gap[1]], 2), qg.Margin("ratio of spreads", ratio, 2)
    )


def smoothers(setting: str, x: Floats) -> list[Floats]:
    """By rising setting, the matrices that take the training targets to the fit at the training inputs."""
    if setting == "degree":
        return [smoother(x, x, degree) for degree in range(13)]
    if setting == "penalty":
        return [smoother(x, x, 12, penalty) for penalty in np.logspace(-8, 0.5, 25)]
    ranks = np.abs(x - x[:, None]).argsort(axis=1, kind="stable").argsort(axis=1)
    return [(ranks < count) / count for count in range(1, 11, 2)]


def error_terms(task: Task, matrix: Floats) -> dict[str, float]:
    """Exact means over the noise, at the training inputs."""
    truth = task.function(task.x)
    noise = task.noise**2
    bias = float(np.mean((matrix @ truth - truth) ** 2))
    variance = noise * (matrix**2).sum() / task.size
    training = bias + noise * ((np.eye(task.size) - matrix) ** 2).sum() / task.size
    return {"bias": bias, "variance": variance, "training": training, "noise": noise, "test": bias + variance + noise}


def terms(draw: qg.Draw) -> qg.Draft:
    setting = draw.key(TEXT.terms.model)
    letters = qg.Candidates(draw, ["bias", "variance", "training", "noise", "test"])
    task = Task(curves.curve(draw.rng, draw.pick(curves.FAMILIES)), round(draw.rng.uniform(0.5, 0.7), 2), 18)
    rows = [error_terms(task, matrix) for matrix in smoothers(setting, task.x)]
    places = np.linspace(0, 1, len(rows))
    top = max(row["test"] for row in rows)
    view = qg.View(
        (-0.04, 1.08), (-0.05 * top, 1.08 * top), (70, 58), "box", (TEXT.terms.axis[setting], TEXT.terms.error)
    )
    # A dash pattern follows the letter, so that it says nothing about the quantity.
    lines = []
    names = []
    for group, name in enumerate(sorted(letters.letters, key=letters.__getitem__)):
        heights = [row[name] for row in rows]
        lines.append(qg.Lines([np.column_stack([places, heights])], group=group))
        names.append(qg.Label((1.045, heights[-1]), letters[name]))
    items = {TEXT.terms.item[name]: name for name in TEXT.terms.item}
    why = qg.sentences(TEXT.terms.flexible[setting], TEXT.terms.why(**letters.letters))
    part = letters.match(TEXT.terms.ask, items, explain=why, points=2, check=by_adding_curves)
    stem = qg.sentences(TEXT.terms.model[setting], TEXT.terms.stem, TEXT.terms.rising[setting])
    return qg.Draft([part], qg.Figure([qg.Panel(view, [*lines, *names])], TEXT.terms.alt), stem=stem)


def by_adding_curves(shown: qg.Shown) -> qg.Seen:
    view = shown.panel.view
    heights = {}
    for label in shown.panel.find(qg.Label):
        beside = min(shown.panel.paths(), key=lambda path: abs(path[-1, 1] - label.xy[1]))
        heights[label.text] = beside[:, 1] * view.scale[1]
    stiff, flexible = (0, -1) if view.labels[0] == TEXT.terms.axis.degree else (-1, 0)
    noise = min(heights, key=lambda name: np.ptp(heights[name]))

    def misfit(names: tuple[str, ...]) -> float:
        bias, variance, _, test = (heights[name] for name in names)
        is_rising = variance[flexible] > variance[stiff]
        return float(np.abs(bias + variance + heights[noise] - test).max()) if is_rising else np.inf

    bias, variance, training, _ = min(permutations(set(heights) - {noise}), key=misfit)
    ends = np.sort([height[-1] for height in heights.values()])
    return qg.Seen(
        [bias, variance, training],
        qg.Margin("mm from bias to training error", heights[training][stiff] - heights[bias][stiff], 8),
        qg.Margin("mm by which the bias falls", heights[bias][stiff] - heights[bias][flexible], 10),
        qg.Margin("mm between the curves' ends", np.diff(ends).min(), 3),
    )

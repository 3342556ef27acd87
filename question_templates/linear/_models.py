"""Which of several simple models fits a few points of squared paper exactly."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers, contours, marks

from . import _lines
from ._in_the_plane import ALL_NORMALS, VIEW, drawn_set, scattered

TEXT = qg.Messages(
    "separable_models",
    alt="Points of two classes on squared paper.",
    stem="The figure shows a training set with two classes. All points have integer coordinates.",
    ask="Which model can classify every training point correctly?",
    method="Ask which boundaries each model can form, and whether one of them divides the classes.",
    option={
        "origin": "A perceptron without a bias, on $x_1$ and $x_2$",
        "line": "Logistic regression with a bias, on $x_1$ and $x_2$",
        "stump": "A decision stump on $x_1$ or $x_2$",
        "tree": "A decision tree with two levels of splits, each on $x_1$ or $x_2$",
        "radial": "A perceptron with a bias, on the single feature $x_1^2 + x_2^2$",
        "product": "Logistic regression with a bias, on the single feature $x_1 x_2$",
    },
    shape={
        "origin": "Its boundary is a straight line through the origin.",
        "line": "Its boundary is a straight line.",
        "stump": "Its boundary is a horizontal or a vertical line.",
        "tree": "It cuts the plane along a horizontal or a vertical line, and each half once more in that way.",
        "radial": "It puts a threshold on the feature, so its boundary is a circle about the origin.",
        "product": "It puts a threshold on the feature, so its boundary is a hyperbola or the two axes.",
    },
    values="The feature takes the values ${{ positive | join(', ') }}$ at positive points, and ${{ negative | join(', ') }}$ at negative ones.",
    fits="The boundary that is drawn divides the classes.",
    fails="Every such boundary leaves a point in the wrong class.",
)
COUNT = 12
TRIES = 80
# What a model fits, these others fit too.
INCLUDED_IN = {"origin": {"line"}, "stump": {"line", "tree"}}
FEATURES: dict[str, Callable[[Floats], Floats]] = {
    "radial": lambda points: (points**2).sum(axis=1, keepdims=True),
    "product": lambda points: points.prod(axis=1, keepdims=True),
}
# Every right model with three that can be wrong beside it. Drawn evenly, no set of options favours one of its possible keys.
OFFERS = [
    (key, rivals)
    for key in TEXT.option
    for rivals in combinations(TEXT.option, 3)
    if not {key, *INCLUDED_IN.get(key, ())}.intersection(rivals)
]


def rule_of(rng: np.random.Generator, model: str) -> Callable[[Floats], Floats]:
    """A random score that this model can form. No point of the grid has a score near zero but for the slanted lines."""
    if model in FEATURES:
        level = rng.choice([5.5, 8.5, 9.5] if model == "radial" else [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5])
        return lambda points: FEATURES[model](points)[:, 0] - level
    if model in ("origin", "line"):
        offset = 0 if model == "origin" else rng.choice([-1, 1]) * rng.uniform(0.7, 1.5)
        return classifiers.Score(rng.choice(ALL_NORMALS), offset)
    axis = rng.integers(2)
    root, low, high = rng.choice([-1.5, -0.5, 0.5, 1.5], 3)
    if model == "stump":
        return lambda points: points[:, axis] - root
    return lambda points: (points[:, axis] - root) * (points[:, 1 - axis] - np.where(points[:, axis] > root, high, low))


def fits(model: str, points: Floats, labels: Ints) -> bool:
    if model in FEATURES:
        return _lines.best_stump(FEATURES[model](points), labels).errors == 0
    if model == "tree":
        halves = (points[:, axis] > cut for axis in (0, 1) for cut in np.unique(points[:, axis])[:-1])
        return any(all(fits("stump", points[side], labels[side]) for side in (half, ~half)) for half in halves)
    best = _lines.best_stump(points, labels) if model == "stump" else _lines.best_line(points, labels, model == "line")
    return best.errors == 0


def reason(model: str, points: Floats, labels: Ints, verdict: str) -> qg.Message:
    if model not in FEATURES:
        return qg.sentences(TEXT.shape[model], verdict)
    feature = FEATURES[model](points)[:, 0].astype(int)
    values = TEXT.values(
        positive=np.unique(feature[labels == 1]).tolist(), negative=np.unique(feature[labels == 0]).tolist()
    )
    return qg.sentences(TEXT.shape[model], values, verdict)


def centred(model: str, points: Floats, labels: Ints) -> Callable[[Floats], Floats]:
    """A score on the model's feature with the threshold midway between the classes, so that it grazes no point."""
    cut = _lines.best_stump(FEATURES[model](points), labels)
    return lambda places: cut.score(FEATURES[model](places))


def draft(draw: qg.Draw) -> qg.Draft:
    key, rivals = draw.key(OFFERS)
    for _ in range(TRIES):
        points = scattered(draw.rng, COUNT)
        rule = rule_of(draw.rng, key)
        labels = (rule(points) * draw.pick([-1, 1]) > 0).astype(int)
        is_plain = np.abs(rule(points)).min() > 0.2 and abs(labels.sum() - COUNT / 2) <= 1
        is_fit = is_plain and not any(fits(rival, points, labels) for rival in rivals)
        if is_fit:
            break
    qg.require(is_fit, "another model fits too")

    options = {TEXT.option[model]: reason(model, points, labels, TEXT.fails) for model in rivals}
    options[TEXT.option[key]] = reason(key, points, labels, TEXT.fits)
    part = qg.choice(TEXT.ask, options, TEXT.option[key], explain=TEXT.method, points=2, check=by_linear_programs)
    grid = VIEW.grid(120)
    outline = contours.level(grid, contours.evaluate(centred(key, points, labels) if key in FEATURES else rule, grid))
    boundary = qg.Lines(outline, "thin", legend=marks.LEGENDS.boundary, reveal=True)
    panel = qg.Panel(VIEW, [boundary, *marks.classes(points, labels, marks.SIGNED_CLASSES)])
    return qg.Draft([part], qg.Figure([panel], TEXT.alt), stem=TEXT.stem)


def grows_pure(points: Floats, labels: Ints, depth: int) -> bool:
    """Whether some tree of this depth has pure leaves."""
    if len(set(labels)) < 2 or depth == 0:
        return len(set(labels)) < 2
    halves = (column > cut for column in points.T for cut in np.unique(column))
    return any(all(grows_pure(points[side], labels[side], depth - 1) for side in (half, ~half)) for half in halves)


def by_linear_programs(shown: qg.Shown) -> qg.Computed:
    points, labels = drawn_set(shown.panel)

    def is_exact(model: str) -> bool:
        if model in ("stump", "tree"):
            return grows_pure(points, labels, 1 if model == "stump" else 2)
        if model == "origin":
            # With each point's mirror image in the other class, a bias is of no use.
            return classifiers.separable(np.vstack([points, -points]), np.append(labels, 1 - labels))
        return classifiers.separable(FEATURES[model](points) if model in FEATURES else points, labels)

    (only,) = [option for option in shown.part.options if is_exact(option.name)]
    return qg.Computed(only)

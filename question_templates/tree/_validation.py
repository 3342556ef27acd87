"""Reading a validation curve whose two lines are not named."""

import numpy as np
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier

import quizgen as qg
from quizgen.kit import Floats, datasets

from . import _noisy
from ._noisy import Setting

TEXT = qg.Messages(
    "tree_validation",
    stem="""Decision trees are fitted to the same noisy training data, with one limit on their growth. The figure shows
        their error rates on the training set and on a validation set, without saying which curve is which.""",
    alt="Two curves of error rates against a setting of a decision tree.",
    axis={"depth": "maximum depth $d$", "leaf-size": "minimum leaf size $m$", "error": "error rate"},
    chosen="least validation error",
    curve={"training": "training error", "validation": "validation error"},
    ask={
        "depth": """Which statements are true of the tree for $d = {{ value }}$, compared with the one that model selection
            would choose?""",
        "leaf-size": """Which statements are true of the tree for $m = {{ value }}$, compared with the one that model selection
            would choose?""",
    },
    larger={
        "fit": "It overfits.",
        "bias": "It has less bias.",
        "variance": "It has more variance.",
    },
    smaller={
        "fit": "It underfits.",
        "bias": "It has more bias.",
        "variance": "It has less variance.",
    },
    look="""The training error is the curve that keeps falling as the tree gets more freedom. Model
        selection goes by the other curve, whose minimum is at {{ best }}.""",
    side={
        "larger": "The tree in question fits the training data better than that one, so it is the more flexible of the two.",
        "smaller": "The tree in question fits the training data worse than that one, so it is the less flexible of the two.",
    },
    why={
        "larger": {
            "fit": "It does better on the training set but worse on the validation set, which is overfitting.",
            "bias": "More leaves let a tree follow the classes more closely, which lowers the bias.",
            "variance": "Smaller leaves depend on fewer labels, which raises the variance.",
        },
        "smaller": {
            "fit": "It does worse on both sets, which is underfitting.",
            "bias": "Fewer leaves cannot follow the classes as closely, which raises the bias.",
            "variance": "Larger leaves average more labels, which lowers the variance.",
        },
    },
)
VALUES = {"depth": (1, 2, 3, 4, 5, 6, 7, 8, 9, 10), "leaf-size": (1, 3, 5, 10, 15, 20, 30, 40, 50, 60)}
TRAINING = 200
VALIDATION = 1000
NOISE = 0.16
SIZE = (72, 52)
# In millimetres.
CLEAR_GAP = 3.0
CLEAR_RISE = 4.0
STEEPEST_RISE = 12.0
LOOKS_LEVEL = 1.0


def _sample(draw: qg.Draw) -> datasets.Labelled:
    points = draw.rng.uniform(0.1, _noisy.SIDE - 0.1, (TRAINING + VALIDATION, 2)).round(2)
    return points, _noisy.true_classes(draw.rng, points) ^ (draw.rng.random(len(points)) < NOISE)


def _errors(data: datasets.Labelled, setting: Setting) -> Floats:
    """A row for the training set, and one for the validation set."""
    tree = DecisionTreeClassifier(criterion="gini", random_state=0)
    split = np.split(np.arange(TRAINING + VALIDATION), [TRAINING])
    scores = validation_curve(tree, *data, param_name=_noisy.LIMITS[setting], param_range=VALUES[setting], cv=[split])
    return np.asarray(1 - np.hstack(scores).T)


def _by_the_curves(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    training, validation = sorted(panel.paths(), key=lambda path: path[:, 1].min())
    asked = training[:, 0].tolist().index(shown["value"])
    best = validation[:, 1].argmin()
    fitted, tested = (panel.view.mm(path)[:, 1] for path in (training, validation))
    holding = TEXT.larger if fitted[asked] < fitted[best] else TEXT.smaller
    return qg.Seen(
        [option for option in shown.part.options if option == holding[option.name]],
        qg.Margin("mm above the least validation error", tested[asked] - tested[best], CLEAR_RISE, STEEPEST_RISE),
        qg.Margin("mm between the training errors", abs(fitted[asked] - fitted[best]), CLEAR_GAP),
    )


def _panel(errors: Floats, setting: Setting, groups: list[int]) -> qg.Panel:
    values = VALUES[setting]
    step = 1 if setting == "depth" else 10
    limits = (values[0] - step / 2, values[-1] + step / 2), (-0.01, errors.max() + 0.06)
    view = qg.View(*limits, SIZE, "ticks", (TEXT.axis[setting], TEXT.axis.error), (step, 0.1))
    drawn: list[qg.Mark] = []
    for name, heights, group in zip(TEXT.curve, errors, groups, strict=True):
        path = np.column_stack([values, heights])
        drawn += [qg.Lines([path], group=group), qg.Lines([path], group=group, legend=TEXT.curve[name], reveal=True)]
    best = errors[1].argmin()
    return qg.Panel(
        view, [*drawn, qg.Points([(values[best], errors[1, best])], "ring", legend=TEXT.chosen, reveal=True)]
    )


def draft(draw: qg.Draw, setting: Setting) -> qg.Draft:
    side = draw.key(TEXT.side)
    names = draw.shuffled(TEXT.larger)
    true_count = draw.per_entry([1, 2])
    data = _sample(draw)
    errors = _errors(data, setting)
    panel = _panel(errors, setting, draw.shuffled([0, 1]))
    values = VALUES[setting]
    best = values[errors[1].argmin()]
    rises = (errors[1] - errors[1].min()) * panel.view.scale[1]
    qg.require(min(rises[[0, -1]]) > CLEAR_RISE, "the validation error is not U-shaped")
    is_larger = np.greater(values, best) == (setting == "depth")
    clear = np.compress((rises > CLEAR_RISE) & (rises < STEEPEST_RISE) & (is_larger == (side == "larger")), values)
    qg.require(len(clear), "no value is clearly worse")
    value = int(draw.pick(clear))
    lowest = np.compress(rises < LOOKS_LEVEL, values)
    qg.require(not lowest.min() < value < lowest.max(), "there seems to be a minimum on either side")

    training = data[0][:TRAINING], data[1][:TRAINING]
    asked = _noisy.fit(training, value, setting).get_n_leaves()
    chosen = _noisy.fit(training, best, setting).get_n_leaves()
    qg.require(asked != chosen, "the two trees are equally large")
    found, opposite = ("larger", "smaller") if asked > chosen else ("smaller", "larger")
    statements = {TEXT[found if place < true_count else opposite][name]: name for place, name in enumerate(names)}
    options = {statement: TEXT.why[found][name] for statement, name in statements.items()}
    working = qg.sentences(TEXT.look(best=best), TEXT.side[side])
    prompt = TEXT.ask[setting](value=value)
    part = qg.multiple(prompt, options, list(options)[:true_count], explain=working, check=_by_the_curves)
    slider = _noisy.slider(training, setting, value, 72)
    return qg.Draft([part], qg.Figure([panel], TEXT.alt), explore=[slider], stem=TEXT.stem)

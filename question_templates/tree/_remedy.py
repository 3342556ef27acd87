"""A tree that overfits or underfits, and which changes would help."""

import quizgen as qg
from quizgen.kit import cues, datasets, trees

from . import _noisy
from ._noisy import Setting

TEXT = qg.Messages(
    "tree_remedy",
    stem="The figure shows the leaves of a decision tree with its training data, in which some labels are wrong.",
    alt="Points of two classes, and the rectangles into which a decision tree divides them.",
    ask="Decide whether this tree suffers mainly from bias or from variance. Which changes work against that fault?",
    fault={
        "overfits": """Many small leaves are cut out around single points, which another sample would place elsewhere. The
            tree has high variance, and has to become smaller.""",
        "underfits": """A few large leaves cannot follow the border between the classes, on this sample or any other. The
            tree has high bias, and has to become larger.""",
    },
    larger={
        "depth": "Raise the maximum depth.",
        "leaf": "Lower the minimum number of samples in a leaf.",
        "pruning": r"Lower the cost-complexity parameter $\alpha$.",
        "gain": "Lower the minimum gain for a split.",
    },
    smaller={
        "depth": "Lower the maximum depth.",
        "leaf": "Raise the minimum number of samples in a leaf.",
        "pruning": r"Raise the cost-complexity parameter $\alpha$.",
        "gain": "Raise the minimum gain for a split.",
    },
    effect={
        "larger": {
            "depth": "Paths may be longer, which allows a larger tree.",
            "leaf": "Splits that set a few points apart become possible, which allows a larger tree.",
            "pruning": "Each leaf costs less, so less of the tree is pruned.",
            "gain": "Weaker splits are accepted, which allows a larger tree.",
        },
        "smaller": {
            "depth": "Paths end sooner, which favours a smaller tree.",
            "leaf": "Splits that set a few points apart are ruled out, which favours a smaller tree.",
            "pruning": "Each leaf costs more, so more of the tree is pruned.",
            "gain": "Weak splits are refused, which favours a smaller tree.",
        },
    },
)
# A low and a high value of each of scikit-learn's settings.
CHANGES = {
    "depth": ("max_depth", 1, 8),
    "leaf": ("min_samples_leaf", 1, 30),
    "pruning": ("ccp_alpha", 0.0, 0.08),
    "gain": ("min_impurity_decrease", 0.0, 0.08),
}
RAISES = {TEXT.larger.depth, TEXT.smaller.leaf, TEXT.smaller.pruning, TEXT.smaller.gain}
VALUES = {"overfits": {"depth": 14, "leaf-size": 1}, "underfits": {"depth": 1, "leaf-size": 35}}
MANY_RECTANGLES = 16
MANY_ERRORS = 22
SIZE = 62


def _grows_when_raised(data: datasets.Labelled, name: str) -> bool:
    setting, *values = CHANGES[name]
    at_low, at_high = (
        trees.classifier(data[0], data[1], "gini", **{setting: value}).get_n_leaves() for value in values
    )
    qg.require(at_low != at_high, "a change does nothing")
    return bool(at_high > at_low)


def _by_diagnosis(shown: qg.Shown) -> qg.Seen:
    errors = cues.training_errors(shown.panel)
    if errors:
        cures = TEXT.larger
        margin = qg.Margin("training errors", errors, MANY_ERRORS)
    else:
        cures = TEXT.smaller
        margin = qg.Margin("rectangles", _noisy.rectangles(shown.panel), MANY_RECTANGLES)
    return qg.Seen([option for option in shown.part.options if option == cures[option.name]], margin)


def draft(draw: qg.Draw, setting: Setting) -> qg.Draft:
    fault = draw.key(VALUES)
    cure, harm = ("smaller", "larger") if fault == "overfits" else ("larger", "smaller")
    cures = draw.per_entry([1, 2, 3])
    changes = dict(zip(draw.shuffled(CHANGES), [cure] * cures + [harm] * (len(CHANGES) - cures), strict=True))
    data = _noisy.sample(draw)
    value = VALUES[fault][setting]
    model = _noisy.fit(data, value, setting)
    qg.require(fault == "underfits" or model.score(*data) == 1, "the tree is not fully grown")

    options = {}
    key = []
    for name, direction in changes.items():
        option = TEXT[direction][name]
        options[option] = TEXT.effect[direction][name]
        grows = _grows_when_raised(data, name) == (option in RAISES)
        if grows == (fault == "underfits"):
            key.append(option)
    part = qg.multiple(TEXT.ask, options, key, explain=TEXT.fault[fault], points=2, check=_by_diagnosis)
    figure = qg.Figure([_noisy.picture(data, model, SIZE)], TEXT.alt)
    return qg.Draft([part], figure, explore=[_noisy.slider(data, setting, value, SIZE)], stem=TEXT.stem)

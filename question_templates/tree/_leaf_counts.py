"""What a drawn tree predicts, from the class counts in its leaves."""

from fractions import Fraction

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, trees

from . import _impurity, _layouts, _tree
from ._tree import Tree

TEXT = qg.Messages(
    "leaf_counts",
    stem="""The figure shows a decision tree for three classes. Each leaf gives its numbers of training samples in
        classes 1, 2 and 3.""",
    alt="A decision tree on two features, with three counts in each leaf.",
    probability={
        "ask": r"""Without any smoothing, what probability does the tree give to class {{ label }} at
            $\mathbf{x} = {{ x | vec }}$?""",
        "working": r"""The tests lead along the marked path. The
            estimate is the class's share of the training samples in that one leaf:
            ${{ count }} / ({{ counts | terms }}) = {{ answer }}$.""",
        "sibling": "Takes the wrong branch at the last test.",
        "of_class": "Divides by the samples of this class in all leaves: ${{ count }} / {{ total }} = {{ answer }}$.",
        "of_all": "Divides by all training samples: ${{ count }} / {{ total }} = {{ answer }}$.",
    },
    error={
        "ask": "What is the tree's error rate on its training data?",
        "working": """Each leaf predicts its most frequent class, and misclassifies its other samples. From left to right,
            that gives $({{ wrong | terms }}) / {{ total }} = {{ answer }}$.""",
        "rarest": "Counts only the rarest class of each leaf: $({{ wrong | terms }}) / {{ total }} = {{ answer }}$.",
        "accuracy": "Gives the accuracy.",
        "unweighted": "Averages the error rates of the leaves without weighting them by size.",
    },
)
SIDE = 10
LEAVES = 5


def _counts(draw: qg.Draw) -> list[tuple[int, ...]]:
    """Large leaves are the purer ones, so that weighting them matters."""
    majorities = np.cumsum(draw.rng.integers(1, _layouts.CLASSES, LEAVES))
    largest = draw.rng.permutation([6, 7, 9, 20, 35]) + draw.rng.integers(0, 6, LEAVES)
    rows = np.column_stack([largest, draw.rng.integers(1, 6, (LEAVES, _layouts.CLASSES - 1))])
    return [tuple(np.roll(row, turn).tolist()) for row, turn in zip(rows, majorities, strict=True)]


def _by_rectangles(shown: qg.Shown) -> qg.Computed:
    tree = _tree.read(shown.panel)
    boxes = tree.boxes(_layouts.square(SIDE))
    x = np.array(shown["x"])
    (counts,) = (
        leaf.counts for path, leaf in tree.leaves.items() if ((boxes[path].low < x) & (x <= boxes[path].high)).all()
    )
    return qg.Computed(float(Fraction(counts[shown["label"] - 1], sum(counts))))


def _by_majorities(shown: qg.Shown) -> qg.Computed:
    counts = np.array([leaf.counts for leaf in _tree.read(shown.panel).leaves.values()])
    return qg.Computed(1 - counts.max(axis=1).sum() / counts.sum())


def _probability_part(tree: Tree, path: str, x: Floats, label: int, probability: float) -> qg.Ask:
    counts = tree.nodes[path].counts
    sibling = tree.nodes[f"{path[:-1]}{1 - int(path[-1])}"].counts
    count = counts[label]
    text = TEXT.probability
    slips = {
        text.sibling: sibling[label] / sum(sibling),
        text.of_class(count=count, total=tree.counts[label]): count / tree.counts[label],
        text.of_all(count=count, total=sum(tree.counts)): count / sum(tree.counts),
    }
    working = text.working(count=count, counts=counts)
    prompt = text.ask(label=label + 1, x=x)
    return qg.numeric(
        prompt, probability, decimals=3, tolerance=0.005, slips=slips, explain=working, check=_by_rectangles
    )


def _error_part(counts: Ints, error: float) -> qg.Ask:
    wrong = counts.sum(axis=1) - counts.max(axis=1)
    total = int(counts.sum())
    slips = {
        TEXT.error.rarest(wrong=counts.min(axis=1), total=total): counts.min(axis=1).sum() / total,
        TEXT.error.accuracy: 1 - error,
        TEXT.error.unweighted: np.mean(wrong / counts.sum(axis=1)),
    }
    working = TEXT.error.working(wrong=wrong, total=total)
    return qg.numeric(
        TEXT.error.ask, error, decimals=3, tolerance=0.005, slips=slips, explain=working, check=_by_majorities
    )


def draft(draw: qg.Draw) -> qg.Draft:
    counts = _counts(draw)
    tree = _layouts.with_counts(_layouts.random_tree(draw, LEAVES, 3, SIDE), counts)
    leaves, classes = _impurity.samples_of(counts)
    # Each sample's leaf is its only feature.
    data = leaves[:, None], classes
    model = trees.classifier(*data)
    path = draw.pick(path for path in tree.leaves if len(path) == tree.depth)
    box = tree.boxes(_layouts.square(SIDE))[path]
    low, high = np.array(box, dtype=int)
    x = draw.rng.integers(low, high, size=2) + 0.5
    label = draw.pick(range(_layouts.CLASSES))
    probability = model.predict_proba([[list(tree.leaves).index(tree.path(x))]])[0, label]
    parts = [
        _probability_part(tree, path, x, label, probability),
        _error_part(np.array(counts), 1 - model.score(*data)),
    ]
    panel = _tree.diagram(tree, _tree.with_counts, followed=path, pitch=(21, 16))
    return qg.Draft(parts, qg.Figure([panel], TEXT.alt), stem=TEXT.stem)

"""Random trees on two features with whole-number thresholds, and pictures of their rectangles."""

from dataclasses import replace

import numpy as np

import quizgen as qg
from quizgen.kit import marks

from . import _tree
from ._tree import Box, Tree

CLASSES = 3


def square(side: int) -> Box:
    return Box((0, 0), (side, side))


def _shape(draw: qg.Draw, leaves: int, depth: int, feature: int) -> Tree:
    """The features take turns, so that a picture of the cuts tells their order."""
    if leaves == 1:
        return Tree()
    fitting = [count for count in range(1, leaves) if max(count, leaves - count) <= 2 ** (depth - 1)]
    count = draw.pick(fitting)
    children = tuple(_shape(draw, each, depth - 1, 1 - feature) for each in (count, leaves - count))
    return Tree(feature=feature, children=children)


def _room(node: Tree, feature: int) -> int:
    """How many rectangles the node needs side by side along this feature."""
    needs = [_room(child, feature) for child in node.children] or [1]
    return sum(needs) if node.feature == feature else max(needs)


def random_tree(draw: qg.Draw, leaves: int, depth: int, side: int, gap: int = 1) -> Tree:
    """Its depth is exactly `depth`, and its thresholds on one feature are at least `gap` apart."""
    while (tree := _shape(draw, leaves, depth, draw.pick([0, 1]))).depth != depth:
        pass
    used: dict[int, list[int]] = {0: [], 1: []}
    for path, node in tree.splits.items():
        box = tree.boxes(square(side))[path]
        below, above = (gap * _room(child, node.feature) for child in node.children)
        places = range(int(box.low[node.feature]) + below, int(box.high[node.feature]) - above + 1)
        free = [place for place in places if all(abs(place - other) >= gap for other in used[node.feature])]
        qg.require(free, "no room for a cut")
        threshold = draw.pick(free)
        used[node.feature].append(threshold)
        tree = tree.grafted(path, replace(node, threshold=threshold))
    return tree


def with_classes(draw: qg.Draw, tree: Tree) -> Tree:
    """Neighbouring leaves of the diagram differ, so that every split matters."""
    labels = np.cumsum(draw.rng.integers(1, CLASSES, len(tree.leaves))) % CLASSES + 1
    qg.require(len(set(labels)) == CLASSES, "a class has no leaf")
    for path, label in zip(tree.leaves, labels.tolist(), strict=True):
        tree = tree.grafted(path, Tree(label))
    return tree


def with_counts(tree: Tree, counts: list[tuple[int, ...]]) -> Tree:
    """The leaves get `counts` from left to right, and each inner node their sums."""
    if not tree.children:
        (own,) = counts
        return Tree(own.index(max(own)), own)
    left, right = tree.children
    on_the_left = len(left.leaves)
    children = with_counts(left, counts[:on_the_left]), with_counts(right, counts[on_the_left:])
    total = tuple(map(sum, zip(*counts, strict=True)))
    return replace(tree, label=total.index(max(total)), counts=total, children=children)


def view(side: int, size: float) -> qg.View:
    return qg.View((0, side), (0, side), (size, size), "ticks", marks.AXES, (1, 1))


def regions(tree: Tree, side: int, size: float) -> qg.Panel:
    """One rectangle for each leaf, with its class written in it."""
    boxes = tree.boxes(square(side))
    tints = [qg.Region([boxes[path].ring], group=leaf.label - 1) for path, leaf in tree.leaves.items()]
    labels = [qg.Label(boxes[path].centre, _tree.TEXT.label(label=leaf.label)) for path, leaf in tree.leaves.items()]
    return qg.Panel(view(side, size), [*tints, qg.Lines(tree.cuts(square(side))), *labels])


def disagreement(tree: Tree, panel: qg.Panel) -> int:
    """For a check: the number of unit squares in which the tree predicts another class than the tint shows."""
    leaves = tree.leaves
    wrong = 0
    for region in panel.find(qg.Region):
        low = region.paths[0].min(axis=0)
        high = region.paths[0].max(axis=0)
        centres = [(x, y) for x in np.arange(low[0] + 0.5, high[0]) for y in np.arange(low[1] + 0.5, high[1])]
        wrong += sum(leaves[tree.path(centre)].label - 1 != region.group for centre in centres)
    return wrong

"""Cost-complexity pruning: the penalty at which the weakest link of a drawn tree gives way."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

import quizgen as qg

from . import _layouts, _tree
from ._tree import Tree

TEXT = qg.Messages(
    "pruning",
    stem=r"""The figure shows a decision tree for two classes. Each leaf gives its number of training samples in each
        class. The tree is to be cut back by cost-complexity pruning with the parameter $\alpha$, where a tree's error is its
        **number** of misclassified training samples.""",
    cost=r"The cost of a tree is its error plus $\alpha$ times its number of leaves.",
    alt="A decision tree with two counts in each leaf.",
    ask=r"As $\alpha$ rises from 0, at which value does a pruned tree first cost as little as this one?",
    method=r"""Pruning minimises the errors plus $\alpha$ times the number of leaves. Turning a node into a leaf adds errors
        and saves leaves, and pays once $\alpha$ reaches the ratio of the two. Try every inner node, and not just the
        lowest ones. {{ rows | table }}""",
    heading={
        "node": "Node",
        "merged": "Errors as a leaf",
        "below": "Errors of its leaves",
        "saved": "Leaves saved",
        "ratio": "Ratio",
    },
    result=r"""The weakest link is the node $x_{{ feature }} \le {{ threshold }}$, with
        $\alpha = ({{ merged }} - {{ below }}) / {{ saved }} = {{ answer }}$.""",
    slip={
        "lowest": "Tries only the nodes whose children are both leaves.",
        "all_leaves": "Divides by the number of leaves below the node, although the node itself becomes a leaf.",
        "root": "Tries only the root, which prunes the tree to a single leaf.",
    },
)
LEAVES = 6
DEPTH = 3
SIDE = 10
COUNTS_TRIED = 10


class Pruning(NamedTuple):
    """A tree that has been cut back. `counts` are those of all its samples, by class."""

    counts: list[int]
    errors: int
    leaves: int


def _link(node: Tree) -> tuple[int, int, int]:
    """The node's errors as a leaf, those of its leaves, and how many leaves are saved."""
    return min(node.counts), sum(min(leaf.counts) for leaf in node.leaves.values()), len(node.leaves) - 1


def _strength(node: Tree) -> float:
    merged, below, saved = _link(node)
    return (merged - below) / saved


def _counts(draw: qg.Draw) -> list[tuple[int, ...]]:
    """The majorities alternate, so that no split at the bottom is idle."""
    first = draw.pick([0, 1])
    pairs = zip(draw.rng.integers(10, 61, LEAVES).tolist(), draw.rng.integers(0, 9, LEAVES).tolist(), strict=True)
    return [pair[::-1] if place % 2 == first else pair for place, pair in enumerate(pairs)]


def _prunings(tree: Tree) -> list[Pruning]:
    """Each way to cut the tree back. The whole tree comes last."""
    if not tree.children:
        return [Pruning(list(tree.counts), min(tree.counts), 1)]
    lefts, rights = map(_prunings, tree.children)
    counts = np.add(lefts[0].counts, rights[0].counts).tolist()
    found = [Pruning(counts, min(counts), 1)]
    for left, right in product(lefts, rights):
        found.append(Pruning(counts, left.errors + right.errors, left.leaves + right.leaves))
    return found


def _by_trying_every_subtree(shown: qg.Shown) -> qg.Computed:
    *smaller, whole = _prunings(_tree.read(shown.panel))
    ties = [Fraction(pruned.errors - whole.errors, whole.leaves - pruned.leaves) for pruned in smaller]
    return qg.Computed(float(min(ties)))


def _is_telling(tree: Tree) -> bool:
    """The weakest link is neither the root nor a lowest node, and is worth something."""
    first, second, *_ = sorted(tree.splits.values(), key=_strength)
    return first is not tree and first.depth > 1 and 0 < _strength(first) < _strength(second)


def draft(draw: qg.Draw) -> qg.Draft:
    is_whole = draw.per_entry([True, False])
    shape = _layouts.random_tree(draw, LEAVES, DEPTH, SIDE)
    candidates = (_layouts.with_counts(shape, _counts(draw)) for _ in range(COUNTS_TRIED))
    tree = next(filter(_is_telling, candidates), None)
    qg.require(tree, "the weakest link is where a slip would look")
    assert tree
    nodes = list(tree.splits.values())
    weakest = min(nodes, key=_strength)
    qg.require(_strength(weakest).is_integer() == is_whole, "the answer is rounder than on other papers, or less so")
    merged, below, saved = _link(weakest)
    slips = {
        TEXT.slip.lowest: min(_strength(node) for node in nodes if node.depth == 1),
        TEXT.slip.all_leaves: (merged - below) / (saved + 1),
        TEXT.slip.root: _strength(tree),
    }
    rows = [[_tree.rule(node), *_link(node), f"{_strength(node):.2f}"] for node in nodes]
    method = TEXT.method(rows=[[TEXT.heading[name] for name in TEXT.heading], *rows])
    result = TEXT.result(
        feature=weakest.feature + 1, threshold=weakest.threshold, merged=merged, below=below, saved=saved
    )
    part = qg.numeric(
        TEXT.ask,
        _strength(weakest),
        symbol=r"\alpha",
        slips=slips,
        explain=qg.paragraphs(method, result),
        points=3,
        check=_by_trying_every_subtree,
    )
    figure = qg.Figure([_tree.diagram(tree, _tree.with_counts, pitch=(18, 16))], TEXT.alt)
    return qg.Draft([part], figure, stem=qg.sentences(TEXT.stem, qg.reminder(TEXT.cost)))
